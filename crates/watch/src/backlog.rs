//! The work that the index is behind by, and the waiting for it.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};
use seamline_indexer::{Phase, Progress, Update};
use seamline_model::Generation;

use crate::Delay;

/// An update that nobody waits for starts after this long without an event, so that a checkout is one update.
const QUIET: Duration = Duration::from_millis(25);

/// No event tells of a jar that arrives in a cache, so a reader has the tree checked this often, without waiting.
const RECHECK: Duration = Duration::from_secs(30);

/// More paths than this are not kept one by one.
const MAX_PATHS: usize = 10_000;

#[derive(Default, Clone)]
pub(crate) struct Work {
    /// Files and folders, relative to the root.
    pub(crate) paths: BTreeSet<String>,
    /// Anything may have changed.
    pub(crate) scan: bool,
    pub(crate) rebuild: bool,
}

impl Work {
    fn is_empty(&self) -> bool {
        self.paths.is_empty() && !self.scan && !self.rebuild
    }

    fn add(&mut self, more: Self) {
        self.scan |= more.scan || self.paths.len() > MAX_PATHS;
        self.rebuild |= more.rebuild;
        if self.paths.len() <= MAX_PATHS {
            self.paths.extend(more.paths);
        }
    }
}

pub(crate) struct Backlog {
    state: Mutex<State>,
    changed: Condvar,
    /// Apart, so that a barrier does not wake the worker.
    cookie_changed: Condvar,
}

struct State {
    pending: Work,
    running: Work,
    /// Counts the additions to `pending` that a reader must wait for, and says up to which the index has got.
    added: u64,
    finished: u64,
    outcome: Result<Generation, String>,
    progress: Progress,
    notice: Option<String>,
    last_added: Instant,
    last_scan: Instant,
    readers: usize,
    /// The highest cookie heard of. Absent while events can't be relied on.
    cookie: Option<u64>,
    is_closed: bool,
}

impl State {
    fn add(&mut self, work: Work) {
        self.pending.add(work);
        // The paths that are dropped may be of folders, whose watches must then be set anew.
        self.cookie = self.cookie.filter(|_| self.pending.paths.len() <= MAX_PATHS);
        self.added += 1;
        self.last_added = Instant::now();
    }
}

const STARTING: Progress = Progress { phase: Phase::Scanning, done: 0, total: 0 };

impl Backlog {
    pub(crate) fn new() -> Self {
        let state = State {
            pending: Work { scan: true, ..Work::default() },
            running: Work::default(),
            added: 1,
            finished: 0,
            outcome: Ok(Generation::default()),
            progress: STARTING,
            notice: None,
            last_added: Instant::now(),
            last_scan: Instant::now(),
            readers: 0,
            cookie: None,
            is_closed: false,
        };
        Self { state: Mutex::new(state), changed: Condvar::new(), cookie_changed: Condvar::new() }
    }

    fn change(&self, change: impl FnOnce(&mut State)) {
        change(&mut self.state.lock());
        self.changed.notify_all();
        self.cookie_changed.notify_all();
    }

    pub(crate) fn add(&self, work: Work) {
        self.change(|state| state.add(work));
    }

    pub(crate) fn close(&self) {
        self.change(|state| state.is_closed = true);
    }

    pub(crate) fn is_listening(&self) -> bool {
        self.state.lock().cookie.is_some()
    }

    /// From now on every change brings an event. Earlier ones are in the scan that is running, which the next reader
    /// must therefore wait for, even if nobody asked for it.
    pub(crate) fn start_listening(&self) {
        self.change(|state| {
            state.cookie = Some(0);
            state.add(Work::default());
        });
    }

    /// Events were lost, or may be from now on, until the worker has set its watches again.
    pub(crate) fn stop_listening(&self) {
        self.change(|state| {
            if state.cookie.take().is_some() {
                state.add(Work { scan: true, ..Work::default() });
            }
        });
    }

    pub(crate) fn hear_cookie(&self, number: u64) {
        self.state.lock().cookie.iter_mut().for_each(|heard| *heard = number.max(*heard));
        self.cookie_changed.notify_all();
    }

    pub(crate) fn wait_for_cookie(&self, number: u64, limit: Duration) -> bool {
        let mut state = self.state.lock();
        self.cookie_changed.wait_while_for(&mut state, |state| state.cookie.is_some_and(|heard| heard < number), limit);
        state.cookie.is_some_and(|heard| heard >= number)
    }

    /// Adds `work`, and waits until all that has been added so far is in the index.
    pub(crate) fn wait_for(&self, work: Work, deadline: Instant) -> Result<Generation, Delay> {
        let mut state = self.state.lock();
        if !work.is_empty() || state.outcome.is_err() {
            state.add(work);
        }
        let target = state.added;
        if state.finished < target {
            state.readers += 1;
            self.changed.notify_all();
            self.changed.wait_while_until(&mut state, |state| state.finished < target, deadline);
            state.readers -= 1;
        } else if state.last_scan.elapsed() > RECHECK {
            (state.pending.scan, state.last_scan) = (true, Instant::now());
            self.changed.notify_all();
        }
        if state.finished < target {
            Err(Delay::Updating(state.progress))
        } else {
            state.outcome.clone().map_err(Delay::Failed)
        }
    }

    /// What the worker's last update led to, unless it failed.
    pub(crate) fn latest(&self) -> Option<Generation> {
        self.state.lock().outcome.as_ref().ok().copied()
    }

    pub(crate) fn take_notice(&self) -> Option<String> {
        self.state.lock().notice.take()
    }

    pub(crate) fn unsettled_paths(&self) -> Vec<String> {
        let state = self.state.lock();
        state.pending.paths.union(&state.running.paths).cloned().collect()
    }

    /// The next batch, and the number to give `finish`. Absent once the watcher is gone.
    pub(crate) fn next(&self) -> Option<(Work, u64)> {
        let mut state = self.state.lock();
        loop {
            if state.is_closed {
                return None;
            }
            // After a failure the work stays pending, and is tried again only when something more is asked.
            let is_due = state.added > state.finished || state.outcome.is_ok() && !state.pending.is_empty();
            let quiet_at = state.last_added + QUIET;
            if !is_due {
                self.changed.wait(&mut state);
            } else if state.readers == 0 && state.finished > 0 && Instant::now() < quiet_at {
                self.changed.wait_until(&mut state, quiet_at);
            } else {
                state.running = std::mem::take(&mut state.pending);
                state.progress = STARTING;
                return Some((state.running.clone(), state.added));
            }
        }
    }

    /// Waits a moment, for the readers of the last update to have their replies. False if more work comes first.
    pub(crate) fn stays_idle(&self) -> bool {
        let is_idle = |state: &mut State| state.added == state.finished && !state.is_closed;
        self.changed.wait_while_for(&mut self.state.lock(), is_idle, QUIET).timed_out()
    }

    pub(crate) fn report(&self, progress: Progress) {
        self.state.lock().progress = progress;
    }

    pub(crate) fn finish(&self, number: u64, update: Result<Update, String>) {
        self.change(|state| {
            let work = std::mem::take(&mut state.running);
            state.finished = number;
            state.outcome = match update {
                Ok(update) => {
                    if work.scan {
                        state.last_scan = Instant::now();
                    }
                    state.notice = update.notice.or(state.notice.take());
                    Ok(update.generation)
                }
                Err(cause) => {
                    state.pending.add(Work { scan: true, ..work });
                    Err(cause)
                }
            };
        });
    }
}
