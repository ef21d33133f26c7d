//! A tree as it was at a commit, beside one generation of its index.

use std::sync::Arc;

use crate::Snapshot;

#[derive(Default)]
pub struct Past {
    /// Empty outside git.
    pub origins: Vec<Origin>,
    /// Sorted by path.
    pub files: Arc<[ChangedFile]>,
    /// Absent where no file that shapes the graph differs.
    pub snapshot: Option<Snapshot>,
}

/// The commit that one repository is compared with.
#[derive(Debug, Clone)]
pub struct Origin {
    /// The part of the root that it holds. Empty for all of it.
    pub folder: String,
    /// Absent in a repository with no commit.
    pub commit: Option<String>,
    /// Whether the revision has moved on since `HEAD` left it at this commit.
    pub is_merge_base: bool,
    /// The revision means something only in other repositories, so `HEAD` stands for it here.
    pub lacks_revision: bool,
}

#[derive(Debug)]
pub struct ChangedFile {
    pub path: String,
    pub existed: bool,
    pub exists: bool,
    /// The two texts, of a file that shapes the graph and can be read.
    pub before: Option<String>,
    pub after: Option<String>,
}
