//! The work trees that share a git repository, read from git's own files so that no program runs.

use std::fs;
use std::path::{Path, PathBuf};

/// The work trees of the repository whose top is `top`, which may be one of them. Each is canonical.
pub(crate) fn of(top: &Path) -> Vec<PathBuf> {
    let Some(common) = common_dir(top) else { return Vec::new() };
    let entries = common.join("worktrees").read_dir().into_iter().flatten().flatten();
    let linked = entries.filter_map(|entry| Some(pointer(&entry.path(), "gitdir", "")?.parent()?.to_owned()));
    let main = common.parent().map(Path::to_owned);
    // A tree counts only if it points back, so a repository's files can't name a folder that is not its own.
    let mut trees: Vec<PathBuf> =
        linked.chain(main).filter(|tree| common_dir(tree).as_ref() == Some(&common)).collect();
    trees.sort();
    trees.dedup();
    trees
}

/// The `.git` folder that all of a repository's work trees share.
fn common_dir(top: &Path) -> Option<PathBuf> {
    let own = pointer(top, ".git", "gitdir:")
        .or_else(|| dunce::canonicalize(top.join(".git")).ok().filter(|git| git.is_dir()))?;
    Some(pointer(&own, "commondir", "").unwrap_or(own))
}

/// The path that a one-line file in `folder` holds.
fn pointer(folder: &Path, file: &str, label: &str) -> Option<PathBuf> {
    let path = folder.join(file);
    let is_small_file = path.symlink_metadata().is_ok_and(|found| found.is_file() && found.len() < 8_192);
    let text = is_small_file.then(|| fs::read_to_string(path).ok())??;
    dunce::canonicalize(folder.join(text.strip_prefix(label)?.trim())).ok()
}
