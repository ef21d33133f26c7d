//! Lists what a commit holds.

use crate::{Error, Repository};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TreeEntry {
    /// From the folder that was listed.
    pub path: String,
    pub kind: EntryKind,
    /// Of a file's contents, a link's target, or a submodule's commit.
    pub hash: String,
    pub size: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum EntryKind {
    File,
    Link,
    Submodule,
}

impl Repository {
    /// All below `folder`, which is empty for the top. `commit` is a hash.
    pub fn tree(&self, commit: &str, folder: &str) -> Result<Vec<TreeEntry>, Error> {
        let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let mut arguments = vec!["ls-tree", "-r", "-z", "--long", "--full-tree", commit, "--"];
        arguments.extend((!folder.is_empty()).then_some(&*prefix));
        let listing = self.run(&arguments)?;
        let entry = |record: &str| {
            let (header, path) = record.split_once('\t')?;
            let [mode, _, hash, size] = header.split_whitespace().collect::<Vec<_>>()[..] else { return None };
            let kind = match mode {
                "160000" => EntryKind::Submodule,
                "120000" => EntryKind::Link,
                _ => EntryKind::File,
            };
            let path = path.strip_prefix(&prefix)?.to_owned();
            Some(TreeEntry { path, kind, hash: hash.to_owned(), size: size.parse().unwrap_or(0) })
        };
        Ok(String::from_utf8_lossy(&listing).split('\0').filter_map(entry).collect())
    }

    /// Whether a commit has anything at a path. It may be any revision.
    pub fn holds(&self, commit: &str, path: &str) -> bool {
        self.run(&["ls-tree", "--full-tree", "--end-of-options", commit, path]).is_ok_and(|found| !found.is_empty())
    }

    /// When a commit was made, in ISO 8601 with the committer's offset, and its subject.
    pub fn describe(&self, commit: &str) -> Result<(String, String), Error> {
        let line = self.run(&["log", "-1", "--no-notes", "--encoding=UTF-8", "--format=%cI %s", commit, "--"])?;
        let line = String::from_utf8_lossy(&line);
        let (time, subject) = line.split_once(' ').unwrap_or_default();
        Ok((time.to_owned(), subject.trim().to_owned()))
    }
}
