//! The view of a whole project that the analyses across files are given.

use std::sync::Arc;

use crate::summary::FileSummary;
use crate::{EdgeKind, Node, NodeId, Str};

/// The production code's symbols and their edges, without tests. Lists are in a deterministic order.
///
/// An analysis must learn of other files through this alone, since an update redoes it just when an answer that it
/// was given may have changed.
pub trait CodeGraph {
    fn symbol(&self, id: NodeId) -> Option<Node>;
    /// Where the edges of this kind that end at `id` start, once each.
    fn sources(&self, id: NodeId, kind: EdgeKind) -> Vec<NodeId>;
    /// Where those that start at `id` end.
    fn targets(&self, id: NodeId, kind: EdgeKind) -> Vec<NodeId>;
    /// Absent for a library's symbol, and in a module that belongs to no service.
    fn service(&self, id: NodeId) -> Option<Str>;
    /// Whether the module of `user` can see `target`.
    fn sees(&self, user: NodeId, target: NodeId) -> bool;
}

pub trait Program: CodeGraph {
    /// Of the file that declares a symbol.
    fn summary(&self, id: NodeId) -> Option<Arc<FileSummary>>;
}
