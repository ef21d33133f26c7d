//! Ends a call that runs too long. Each read of the store through a [`Graph`] looks at the clock first.

use std::sync::Arc;
use std::time::{Duration, Instant};

use seamline_model::{Edge, EdgeKind, Node, NodeId, Str, UnresolvedSite};
use seamline_store::{Direction, FileEntry, Matches, Select, Stored, StoredFile};

use crate::failure::{Failure, Result};
use crate::graph::Graph;

/// The environment variable that sets a call's time limit, in milliseconds.
pub const TIME_LIMIT_VARIABLE: &str = "SEAMLINE_QUERY_LIMIT_MS";

pub(crate) struct Deadline {
    start: Instant,
    limit: Duration,
}

impl Deadline {
    pub(crate) fn after(limit: Duration) -> Self {
        Self { start: Instant::now(), limit }
    }
}

/// Hides each of these methods of the snapshot behind one that checks the time.
macro_rules! timed_reads {
    ($(fn $name:ident($($argument:ident: $ty:ty),*) -> $output:ty;)*) => {$(
        pub(crate) fn $name(&self, $($argument: $ty),*) -> Result<$output> {
            self.check_time()?;
            Ok(self.view.snapshot.$name($($argument),*)?)
        }
    )*};
}

impl Graph<'_> {
    /// For a loop that can run long without reading the store.
    pub(crate) fn check_time(&self) -> Result<()> {
        match self.deadline {
            Some(Deadline { start, limit }) if start.elapsed() >= limit => Err(Failure::new(format!(
                "The call was stopped at its time limit of {} ms. Ask for less, or raise {TIME_LIMIT_VARIABLE}.",
                limit.as_millis()
            ))),
            _ => Ok(()),
        }
    }

    timed_reads! {
        fn node(id: NodeId) -> Option<Stored<Node>>;
        fn nodes(select: Select<'_>) -> Vec<Stored<Node>>;
        fn edges(id: NodeId, direction: Direction, kinds: &[EdgeKind]) -> Vec<Stored<Edge>>;
        fn files_with_edges(id: NodeId, direction: Direction, kinds: &[EdgeKind]) -> usize;
        fn calls_through(receiver_type: NodeId) -> Vec<Stored<Edge>>;
        fn unresolved_named(callee_simple: &str) -> Vec<Stored<UnresolvedSite>>;
        fn file(path: &str) -> Option<StoredFile>;
        fn files() -> Vec<Arc<FileEntry>>;
        fn files_with(select: Select<'_>) -> Vec<Arc<FileEntry>>;
        fn names() -> Vec<Str>;
        fn search(terms: &[String]) -> Matches;
    }
}
