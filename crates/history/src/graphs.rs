//! A snapshot's graph: an index like any other, of the tree that the manifest records. It starts as a copy of the
//! nearest one, so it costs what differs.

use std::path::PathBuf;
use std::sync::{Arc, PoisonError};
use std::time::SystemTime;

use seamline_indexer::{Indexer, Options, Update};
use seamline_store::{FileEntry, Snapshot, Store};
use tempfile::TempDir;

use crate::History;
use crate::error::{Error, Result};
use crate::manifest::{Manifest, Summary};
use crate::revision::{Commit, Revision};

/// How many graphs stay on disk.
const KEPT: usize = 8;

/// How many stay open.
const OPEN: usize = 4;

/// Another process may remove a graph to make room, just after it was built.
const ATTEMPTS: usize = 3;

pub struct Opened {
    name: String,
    /// When the manifest was written.
    time: Option<SystemTime>,
    manifest: Arc<Manifest>,
    summary: Summary,
    indexer: Indexer,
    /// Holds the graph, where the index folder may not be written to.
    scratch: Option<TempDir>,
}

/// Marks a generation that was found to match the manifest.
struct Verified;

impl Opened {
    pub fn summary(&self) -> &Summary {
        &self.summary
    }

    /// Whether the commit has a file at or below this path.
    pub fn exists(&self, path: &str) -> bool {
        let (files, folder) = (&self.manifest.files, format!("{}/", path.trim_end_matches('/')));
        files.contains_key(path) || files.range(folder.clone()..).next().is_some_and(|(it, _)| it.starts_with(&folder))
    }

    /// A file's text with its secrets masked.
    pub fn source(&self, snapshot: &Snapshot, file: &FileEntry) -> Option<String> {
        self.indexer.source(snapshot, file)
    }

    fn current(&self) -> Option<Snapshot> {
        let snapshot = self.indexer.store().snapshot().ok()?;
        snapshot.memo(|| self.indexer.is_fresh(&snapshot).then_some(Verified).ok_or(())).ok()?;
        Some(snapshot)
    }
}

impl History {
    pub(crate) fn recall(&self, commit: &Commit, revision: Revision<'_>) -> Result<Arc<Opened>> {
        let name = self.archive.name(&commit.sha, &commit.repo)?.ok_or_else(|| commit.missing(revision))?;
        let time = self.archive.manifest_path(&name).metadata().and_then(|file| file.modified()).ok();
        let is_it = |opened: &&Arc<Opened>| opened.name == name && opened.time == time;
        let known = self.opened.lock().unwrap_or_else(PoisonError::into_inner).iter().find(is_it).cloned();
        if let Some(known) = known {
            return Ok(known);
        }
        let (manifest, dir) = (Arc::new(self.archive.manifest(&name)?), self.archive.graph_dir(&name));
        self.keep_open(name, time, manifest, dir)
    }

    /// Without `dir`, the graph goes into a temporary folder.
    fn keep_open(
        &self,
        name: String,
        time: Option<SystemTime>,
        manifest: Arc<Manifest>,
        dir: Option<PathBuf>,
    ) -> Result<Arc<Opened>> {
        let (store, scratch) = match dir {
            Some(dir) if self.indexer.store().is_read_only() => (Store::read_only(dir), None),
            Some(dir) => (Store::open(dir), None),
            None => {
                let scratch = tempfile::Builder::new().prefix("seamline-").tempdir();
                let scratch = scratch.map_err(seamline_indexer::Error::Scratch)?;
                (Store::open(scratch.path()), Some(scratch))
            }
        };
        let indexer = self.indexer.of_recorded(Arc::new(self.recorded(&manifest)), store);
        let opened = Arc::new(Opened { name, time, summary: manifest.summary(), manifest, indexer, scratch });
        let mut all = self.opened.lock().unwrap_or_else(PoisonError::into_inner);
        all.retain(|other| other.name != opened.name);
        if all.len() == OPEN {
            all.remove(0);
        }
        all.push(opened.clone());
        Ok(opened)
    }

    /// A snapshot's graph, which is made again if it is missing or out of date, or with `rebuild`.
    pub fn graph(&self, mut opened: Arc<Opened>, rebuild: bool) -> Result<(Arc<Opened>, Snapshot)> {
        for attempt in 0..ATTEMPTS {
            let full = rebuild && attempt == 0;
            if let Some(snapshot) = opened.current().filter(|_| !full) {
                return Ok((opened, snapshot));
            }
            match self.build(&opened, &Options { full, ..Options::default() }) {
                Err(Error::Index(seamline_indexer::Error::Store(_))) if opened.scratch.is_none() => {
                    opened = self.keep_open(opened.name.clone(), opened.time, opened.manifest.clone(), None)?;
                }
                built => drop(built?),
            }
        }
        opened.current().map(|snapshot| (opened, snapshot)).ok_or(Error::Contended)
    }

    pub(crate) fn build(&self, opened: &Opened, options: &Options<'_>) -> Result<Update> {
        let store = opened.indexer.store();
        let is_kept = opened.scratch.is_none() && !store.is_read_only();
        if is_kept && matches!(store.snapshot(), Err(seamline_store::Error::NewerFormat { .. })) {
            self.archive.remove_graph(&opened.name);
        }
        if !options.full && !store.is_read_only() && store.snapshot().is_err() {
            // Without a start, the update builds all from nothing.
            let _ = self.nearest(opened).map(|start| store.start_from(&start));
        }
        let update = opened.indexer.update(options).map_err(|error| match error {
            seamline_indexer::Error::Config(cause) => Error::Config { sha: opened.summary.sha.clone(), cause },
            error => error.into(),
        })?;
        if is_kept {
            let others = self.archive.graphs().into_iter().filter(|name| *name != opened.name);
            others.skip(KEPT - 1).for_each(|name| self.archive.remove_graph(&name));
        }
        Ok(update)
    }

    /// The graph that shares the most files, if it shares half. Else the work tree's index, which may.
    fn nearest(&self, opened: &Opened) -> Option<Store> {
        let candidate = |name: String| {
            let distance = self.archive.manifest(&name).ok()?.distance(&opened.manifest);
            let dir = self.archive.graph_dir(&name).filter(|_| name != opened.name || opened.scratch.is_some())?;
            (distance * 2 <= opened.summary.files).then_some((distance, dir))
        };
        let mut near: Vec<_> = self.archive.graphs().into_iter().filter_map(candidate).collect();
        near.sort();
        let stores = near.into_iter().map(|(_, dir)| Store::read_only(dir)).chain([self.indexer.store().clone()]);
        stores.into_iter().find(|store| store.snapshot().is_ok())
    }
}
