//! Snapshots of commits.
//!
//! - `revision` finds the commits that a name stands for, in git or among the snapshots.
//! - `capture` reads one from git's objects into the `archive`, as a `manifest` and the sources that it names. That
//!   form is the user's data, and every later release must read it.
//! - `graphs` makes a snapshot's graph from that form alone. A graph is a cache.

mod archive;
mod capture;
mod error;
mod graphs;
mod manifest;
mod revision;

use std::sync::{Arc, Mutex};

use seamline_indexer::{Indexer, Options, Update};

use crate::archive::Archive;
pub use crate::error::Error;
use crate::error::Result;
pub use crate::graphs::Opened;
pub use crate::manifest::Summary;
pub use crate::revision::Revision;

/// The snapshots of one root.
pub struct History {
    /// That of the work tree.
    indexer: Arc<Indexer>,
    archive: Archive,
    /// The latest last.
    opened: Mutex<Vec<Arc<Opened>>>,
}

impl History {
    /// Touches nothing until it is used.
    pub fn new(indexer: Arc<Indexer>) -> Self {
        Self { archive: Archive::new(indexer.root().index_dir()), indexer, opened: Mutex::default() }
    }

    /// Stores a snapshot in each repository that has the revision, or mends the one that is there, and builds its
    /// graph. The work tree and its index are left alone.
    pub fn take(&self, revision: Revision<'_>, options: &Options<'_>) -> Result<Vec<(Summary, Update)>> {
        let take = |commit| {
            self.capture(&commit)?;
            let opened = self.recall(&commit, revision)?;
            Ok((opened.summary().clone(), self.build(&opened, options)?))
        };
        self.commits(revision)?.into_iter().map(take).collect()
    }

    /// The stored snapshot of one commit.
    pub fn find(&self, revision: Revision<'_>) -> Result<Arc<Opened>> {
        self.recall(&self.commit(revision)?, revision)
    }

    pub fn find_or_take(&self, revision: Revision<'_>) -> Result<Arc<Opened>> {
        let commit = self.commit(revision)?;
        if self.archive.name(&commit.sha, &commit.repo)?.is_none() {
            self.capture(&commit)?;
        }
        self.recall(&commit, revision)
    }

    /// The newest commit first. One that cannot be read has the reason.
    pub fn list(&self) -> Result<Vec<Summary>> {
        let summary = |name: &String| match self.archive.manifest(name) {
            Ok(manifest) => manifest.summary(),
            Err(error) => Summary::unreadable(archive::sha_of(name), &error),
        };
        let mut summaries: Vec<_> = self.archive.names()?.iter().map(summary).collect();
        summaries.sort_by(|one, other| other.committed_at.cmp(&one.committed_at));
        Ok(summaries)
    }

    /// Removes these snapshots, or without any all of them, and the sources that no other needs. Counts them.
    /// If one is not found, none is removed.
    pub fn remove(&self, revisions: &[Revision<'_>]) -> Result<usize> {
        let mut names = if revisions.is_empty() { self.archive.names()? } else { Vec::new() };
        for &revision in revisions {
            let commit = self.commit(revision)?;
            names.push(self.archive.name(&commit.sha, &commit.repo)?.ok_or_else(|| commit.missing(revision))?);
        }
        names.sort();
        names.dedup();
        if self.archive.exists() {
            self.archive.lock(self.indexer.store())?.remove(&names)?;
        }
        Ok(names.len())
    }
}
