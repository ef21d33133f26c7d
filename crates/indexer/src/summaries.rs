//! Ordered summaries for a query. Like the plain ones they are made when needed, and never stored.

use std::iter;
use std::sync::OnceLock;

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use seamline_model::summary::OrderedSummary;
use seamline_store::{FileEntry, Snapshot};

use crate::error::Result;
use crate::java::{Binder, Units};
use crate::polyglot::{Dialects, Modules};
use crate::source::Texts;
use crate::state::State;
use crate::{Error, Indexer};

impl Indexer {
    /// `work` gets a function that summarizes Java files, except those that have changed since `snapshot`.
    pub fn with_summaries(
        &self,
        snapshot: &Snapshot,
        work: impl FnOnce(&dyn Fn(&[&FileEntry]) -> Vec<Option<OrderedSummary>>),
    ) -> Result<()> {
        let environment = State::load(snapshot)?.ok_or(Error::OtherVersion)?.environment;
        let (workspace, pool) = (self.workspace()?, self.pool()?);
        let texts = Texts::new(&workspace, &environment.layout, false);
        let (outdated, dialects) = (FxHashSet::default(), Dialects::new(&environment.manifests));
        let units = Units::new(&environment, iter::empty(), Some(snapshot), &outdated);
        let modules = Modules::new(&dialects, iter::empty(), Some(snapshot), &outdated);
        let binder = Binder::new(&units, &modules, &self.jars);
        let failure = OnceLock::new();
        let summarize = |file: &&FileEntry| {
            let source = texts.recall(file).ok()?;
            let summary = binder.summarize_in_order(snapshot, file, source.text.as_ref().ok()?);
            summary.map_err(|error| failure.get_or_init(|| error)).ok()?
        };
        // Binding needs the large stacks of the workers.
        work(&|files| pool.install(|| files.par_iter().map(summarize).collect()));
        drop(binder);
        units.finish(self.pool()?)?;
        failure.into_inner().map_or(Ok(()), |error| Err(error.into()))
    }
}
