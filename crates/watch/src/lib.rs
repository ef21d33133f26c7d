//! Keeps an index up to date while its tree is edited, and gives each reader a snapshot that has every edit which
//! was saved before it asked.
//!
//! - `events` hears of changes from the system, and is the barrier: a reader makes a cookie file, and since events
//!   come in order, hearing of the cookie means having heard of all that came before.
//! - `worker` is the one thread that updates the index.
//! - `backlog` is what they and the readers share.
//!
//! Where events can't be had or trusted, each reader has the tree scanned instead.

mod backlog;
mod events;
mod worker;

use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use seamline_indexer::{Indexer, Progress};
use seamline_store::Snapshot;

use backlog::{Backlog, Work};
use events::Barrier;

/// The worker ends with it.
pub struct Watcher {
    indexer: Arc<Indexer>,
    backlog: Arc<Backlog>,
    barrier: Barrier,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Method {
    /// Falls back to `Scans` by itself.
    Events,
    /// For a file system whose changes bring no events, such as one that another machine writes to.
    Scans,
}

/// What a reader needs of its snapshot.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    /// How long to wait for the index to catch up.
    pub patience: Duration,
    /// To be compared by content, whether or not they were heard of.
    pub paths: &'a [String],
    /// The last snapshot turned out to be damaged.
    pub rebuild: bool,
}

pub struct View {
    /// Absent until a first index is there.
    pub snapshot: Option<Snapshot>,
    /// The files that have changed since the snapshot. Empty if it is current.
    pub changed_files: Vec<String>,
    pub delay: Option<Delay>,
    /// Why the index was rebuilt. One reader is told.
    pub notice: Option<String>,
}

/// Why a view is not current.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Delay {
    Updating(Progress),
    /// With the cause. The next reader has the update tried again.
    Failed(String),
}

impl Watcher {
    /// Returns at once, and indexes in the background.
    pub fn start(indexer: Arc<Indexer>, method: Method) -> std::io::Result<Self> {
        let backlog = Arc::new(Backlog::new());
        let barrier = Barrier::new(indexer.root());
        let work = (Arc::clone(&indexer), Arc::clone(&backlog));
        thread::Builder::new().name("watch".to_owned()).spawn(move || worker::run(&work.0, &work.1, method))?;
        Ok(Self { indexer, backlog, barrier })
    }

    pub fn view(&self, request: Request<'_>) -> Result<View, seamline_indexer::Error> {
        let deadline = Instant::now() + request.patience;
        let mut work = Work { rebuild: request.rebuild, ..Work::default() };
        let mut unchecked = request.paths;
        let delay = loop {
            let earlier = self.backlog.latest();
            work.scan |= !self.barrier.pass(&self.backlog);
            let generation = match self.backlog.wait_for(std::mem::take(&mut work), deadline) {
                Ok(generation) => generation,
                Err(delay) => break delay,
            };
            // An update reads one file after another, so during a checkout it can put together a tree that never
            // was. A generation stands once the changes up to a later barrier have left it as it is.
            if earlier != Some(generation) {
                continue;
            }
            match self.indexer.store().snapshot() {
                Ok(snapshot) if snapshot.generation() == generation => {
                    let is_current = |path: &String| {
                        let file = snapshot.entry(path).ok().flatten();
                        file.is_some_and(|file| self.indexer.source(&snapshot, &file).is_some())
                    };
                    work.paths.extend(std::mem::take(&mut unchecked).iter().filter(|it| !is_current(it)).cloned());
                    if !work.paths.is_empty() {
                        continue;
                    }
                    let notice = self.backlog.take_notice();
                    return Ok(View { snapshot: Some(snapshot), changed_files: Vec::new(), delay: None, notice });
                }
                Ok(snapshot) if self.backlog.latest() == Some(snapshot.generation()) => {}
                // Another process has written the index or removed it, and may have seen another tree.
                _ => work.scan = true,
            }
        };
        let snapshot = match self.indexer.store().snapshot() {
            Ok(snapshot) => Some(snapshot).filter(|_| !request.rebuild),
            Err(error) if error.needs_rebuild() || matches!(error, seamline_store::Error::Missing { .. }) => None,
            Err(error) => return Err(error.into()),
        };
        let unsettled = [&self.backlog.unsettled_paths()[..], unchecked].concat();
        let changed_files = snapshot.as_ref().map(|snapshot| self.indexer.changed_files(snapshot, &unsettled));
        Ok(View {
            changed_files: changed_files.transpose()?.unwrap_or_default(),
            snapshot,
            delay: Some(delay),
            notice: None,
        })
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        self.backlog.close();
    }
}
