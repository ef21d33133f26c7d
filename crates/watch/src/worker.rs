//! The thread that takes the backlog into the index.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};

use seamline_indexer::{Indexer, Options, Update};
use seamline_workspace::Workspace;

use crate::Method;
use crate::backlog::{Backlog, Work};
use crate::events::Events;

/// Watches that fail again this soon are not set again until as long has passed. Scans serve meanwhile.
const RETRY: Duration = Duration::from_secs(20);

struct Worker<'a> {
    indexer: &'a Indexer,
    backlog: &'a Arc<Backlog>,
    events: Option<Events>,
    /// When the watches were last set, and the time before.
    starts: [Option<Instant>; 2],
}

pub(crate) fn run(indexer: &Indexer, backlog: &Arc<Backlog>, method: Method) {
    let mut worker = Worker { indexer, backlog, events: None, starts: [None; 2] };
    while let Some((mut work, number)) = backlog.next() {
        let update = catch_unwind(AssertUnwindSafe(|| {
            if method == Method::Events {
                worker.watch(&mut work);
            }
            worker.update(work)
        }));
        backlog.finish(
            number,
            update.unwrap_or_else(|_| Err("a bug in Seamline stopped it; please report it".to_owned())),
        );
        if backlog.stays_idle() {
            // A later commit does it, if this can't.
            let _ = indexer.store().trim_log();
        }
    }
}

impl Worker<'_> {
    /// Sets the watches before the update reads anything, so that no edit falls between the two.
    fn watch(&mut self, work: &mut Work) {
        // A broken `seamline.toml` fails the update, with its own message. The watches stay as they were.
        let Ok(workspace) = Workspace::open(self.indexer.root().clone()) else { return };
        let kept = self.events.take().filter(|_| self.backlog.is_listening());
        self.events = kept.and_then(|mut events| events.refresh(&workspace, &mut work.paths).is_ok().then_some(events));
        if self.events.is_some() {
            return;
        }
        self.backlog.stop_listening();
        work.scan = true;
        if self.starts[1].is_none_or(|earlier| earlier.elapsed() > RETRY) {
            self.starts = [Some(Instant::now()), self.starts[0]];
            // Taking the lock makes the index's folder.
            drop(self.indexer.store().try_lock());
            self.events = Events::start(&workspace, self.backlog).ok();
            if self.events.is_some() {
                self.backlog.start_listening();
            }
        }
    }

    fn update(&self, work: Work) -> Result<Update, String> {
        let touched: Vec<String> = work.paths.into_iter().collect();
        let report = |progress| self.backlog.report(progress);
        let options =
            Options { full: work.rebuild, touched: &touched, is_watched: !work.scan, progress: Some(&report) };
        let mut update = self.indexer.update(&options).map_err(|error| error.to_string())?;
        if work.rebuild {
            update.notice = Some("rebuilt the index, which was damaged".to_owned());
        }
        Ok(update)
    }
}
