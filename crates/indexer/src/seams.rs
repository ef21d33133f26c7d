//! The link pass: works out the ends of the files whose inputs changed, joins all ends, and writes the layers that differ.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use seamline_frameworks::Context;
use seamline_link::{Crossing, FileEnds};
use seamline_model::ends::Ends;
use seamline_model::summary::FileSummary;
use seamline_model::{FileGraph, Key};
use seamline_service_config::Estate;
use seamline_store::{FileEntry, Layout, Snapshot, Writer};
use serde::{Deserialize, Serialize};

use crate::configuration::Configuration;
use crate::environment::Environment;
use crate::error::{Interruption, contain, failure};
use crate::java::Binder;
use crate::program::{Fact, Inquiry, Project};
use crate::source::Texts;
use crate::state::{decode, encode};
use crate::survey::Tree;

type Result<T> = std::result::Result<T, Interruption>;

/// What is stored for each source file that has seams.
#[derive(PartialEq, Serialize, Deserialize)]
struct Extraction {
    file: FileEntry,
    ends: Ends,
    /// The keys of the facts that `ends` rests on, besides the file itself.
    facts: Vec<Key>,
}

/// By path.
type Extractions = BTreeMap<String, Extraction>;

pub(crate) struct LinkPass<'a> {
    pub(crate) tree: &'a Tree,
    pub(crate) environment: &'a Environment,
    pub(crate) applications: &'a BTreeSet<String>,
    /// Absent in a full build.
    pub(crate) base: Option<&'a Snapshot>,
    pub(crate) binder: &'a Binder<'a>,
    pub(crate) texts: &'a Texts<'a>,
    /// The files that this update wrote, which leaves them without a seam layer, or removed.
    pub(crate) replaced: FxHashSet<&'a str>,
    /// Whether the stored configuration may no longer hold.
    pub(crate) is_reconfigured: bool,
}

impl LinkPass<'_> {
    /// `summaries` are of the replaced files that have seams. Also returns the number of other files that were redone.
    pub(crate) fn run(
        &self,
        writer: Writer,
        summaries: &FxHashMap<String, Arc<FileSummary>>,
    ) -> Result<(Writer, Layout, usize)> {
        let mut layout = self.environment.publish(&self.tree.workspace, self.applications);
        let old = self.base.map(Configuration::load).transpose()?.unwrap_or_default();
        let (mut extractions, lost) = self.load()?;
        let (mut writer, work) = writer.preview(layout.clone(), |index| -> Result<_> {
            let project = Project::new(index, self.binder, self.texts, summaries);
            let text = |path: &str| project.text(path);
            let read = || Configuration::read(self.tree, self.environment, self.applications, &text);
            let new = self.is_reconfigured.then(read);
            let configuration = new.as_ref().unwrap_or(&old);
            let mut paths = self.affected(&extractions, index, configuration.changed_modules(&old))?;
            paths.extend(summaries.keys().map(String::as_str));
            let extract = |path| Ok(index.entry(path)?.map(|it| self.extract(&it, &project, &configuration.estate)));
            let redone: Vec<_> = paths.into_par_iter().map(extract).collect::<Result<_>>()?;
            project.finish()?;
            Ok((new, redone))
        })?;
        let (new, redone) = work?;

        let relinked = redone.len() - summaries.len();
        let mut is_changed = new.is_some() || !lost.is_empty();
        lost.iter().try_for_each(|path| writer.set_ends(path, None))?;
        for extraction in redone.into_iter().flatten() {
            let known = extractions.get(&extraction.file.path);
            is_changed |= known.is_none_or(|known| known.ends != extraction.ends);
            if known != Some(&extraction) {
                writer.set_ends(&extraction.file.path, Some(encode(&extraction)))?;
                extractions.insert(extraction.file.path.clone(), extraction);
            }
        }
        if let Some(new) = &new {
            writer.set_estate(encode(new))?;
        }
        let configuration = new.as_ref().unwrap_or(&old);
        configuration.complete(&mut layout);
        if is_changed {
            let mut layers: BTreeMap<_, _> =
                old.files.iter().map(|file| (file.path.clone(), FileGraph::default())).collect();
            layers.extend(self.link(&extractions, configuration, &layout));
            layers.iter().try_for_each(|(path, layer)| writer.set_seams(path, layer))?;
        }
        Ok((writer, layout, relinked))
    }

    /// What is stored for the files that were not replaced, and the paths of those that were.
    fn load(&self) -> Result<(Extractions, Vec<String>)> {
        let (mut kept, mut lost) = (Extractions::new(), Vec::new());
        for (path, bytes) in self.base.map(Snapshot::ends).transpose()?.unwrap_or_default() {
            if self.replaced.contains(&*path) {
                lost.push(path);
            } else {
                kept.insert(path, decode(&bytes)?);
            }
        }
        Ok((kept, lost))
    }

    /// The files whose ends rest on a fact that may have changed.
    fn affected<'e, 'm>(
        &self,
        extractions: &'e Extractions,
        index: &Snapshot,
        changed_modules: impl Iterator<Item = &'m str>,
    ) -> Result<Vec<&'e str>> {
        let Some(base) = self.base.filter(|_| !extractions.is_empty()) else { return Ok(Vec::new()) };
        let of_file = |path: &&str| Ok(Fact::of_replaced(&[base.file(path)?, index.file(path)?]));
        let of_files: Vec<_> = self.replaced.par_iter().map(of_file).collect::<Result<_>>()?;
        let of_modules = changed_modules.map(|module| Fact::Module(module).key());
        let changed: FxHashSet<Key> = of_files.into_iter().flatten().chain(of_modules).collect();
        let affected = extractions.values().filter(|it| it.facts.iter().any(|fact| changed.contains(fact)));
        Ok(affected.map(|it| &*it.file.path).collect())
    }

    fn extract(&self, file: &FileEntry, project: &Project<'_>, estate: &Estate) -> Extraction {
        let inquiry = Inquiry::new(project, file);
        let service = project.index.layout().service(file);
        let context = Context {
            program: &inquiry,
            estate,
            service,
            is_test: file.is_test,
            overrides: &self.environment.overrides,
        };
        let find =
            if file.language.names_by_file() { seamline_frameworks::scripts::ends } else { seamline_frameworks::ends };
        let ends = contain(|| project.summary(file).map(|summary| find(&summary, &context)));
        let ends = ends.unwrap_or_else(|reason| Some(Ends { gaps: vec![failure(&reason)], ..Ends::default() }));
        Extraction { file: file.clone(), ends: ends.unwrap_or_default(), facts: inquiry.into_facts() }
    }

    fn link(
        &self,
        extractions: &Extractions,
        configuration: &Configuration,
        layout: &Layout,
    ) -> Vec<(String, FileGraph)> {
        let in_production = extractions.values().filter(|it| !it.file.is_test);
        let mounts: Vec<_> = in_production.flat_map(|it| &it.ends.mounts).collect();
        let whole: Vec<_> =
            extractions.values().map(|it| seamline_link::with_mounted_routes(&it.ends, &mounts)).collect();
        let in_code = extractions.values().zip(&whole).map(|(Extraction { file, .. }, ends)| FileEnds {
            path: &file.path,
            service: layout.service(file),
            is_test: file.is_test,
            ends,
        });
        let configured = configuration.files.iter().map(|file| FileEnds {
            path: &file.path,
            service: file.service.as_deref(),
            is_test: false,
            ends: &file.ends,
        });
        let mut files: Vec<_> = in_code.chain(configured).collect();
        files.sort_by_key(|file| file.path);
        let crossing =
            if self.environment.overrides.links_only_brownfield() { Crossing::Declared } else { Crossing::All };
        let layers =
            contain(|| seamline_link::link(&files, &configuration.estate, crossing)).unwrap_or_else(|reason| {
                let layer = FileGraph { gaps: vec![failure(&reason)], ..FileGraph::default() };
                files.iter().map(|file| (file.path, layer.clone())).collect()
            });
        layers.into_iter().map(|(path, layer)| (path.to_owned(), layer)).collect()
    }
}
