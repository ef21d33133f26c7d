//! What a caller can ask of an update, and what it hears meanwhile.

#[derive(Clone, Copy, Default)]
pub struct Options<'a> {
    /// Start from nothing.
    pub full: bool,
    /// Files or folders to compare by content, whatever their size and time.
    pub touched: &'a [String],
    /// A watcher's promise that `touched` covers every change since this indexer's last update, which saves a
    /// walk of the tree.
    pub is_watched: bool,
    /// Called from any thread.
    pub progress: Option<&'a (dyn Fn(Progress) + Sync)>,
}

impl Options<'_> {
    pub(crate) fn report(&self, phase: Phase, done: usize, total: usize) {
        if let Some(progress) = self.progress {
            progress(Progress { phase, done, total });
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Progress {
    pub phase: Phase,
    /// Files, like `total`. Both are 0 while scanning and committing.
    pub done: usize,
    /// Grows while binding, as files that depend on the changed ones are found.
    pub total: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    Scanning,
    Declaring,
    Binding,
    Committing,
}
