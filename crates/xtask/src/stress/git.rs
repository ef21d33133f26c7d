//! Git, in a scratch repository.

use std::path::Path;
use std::process::Command;

use anyhow::Result;

use crate::process;

/// With one worker, a checkout writes its files in the order of their paths.
const SETTINGS: [&str; 6] = [
    "user.name=Seamline",
    "user.email=stress@example.invalid",
    "commit.gpgSign=false",
    "checkout.workers=1",
    "core.fsmonitor=false",
    "gc.auto=0",
];

pub(crate) fn command(root: &Path) -> Command {
    let mut git = Command::new("git");
    git.current_dir(root).args(SETTINGS.into_iter().flat_map(|setting| ["-c", setting]));
    git
}

pub(crate) fn run(root: &Path, arguments: &[&str]) -> Result<String> {
    process::output(command(root).args(arguments))
}

/// Commits the whole tree, and gives the commit's id.
pub(crate) fn commit(root: &Path) -> Result<String> {
    run(root, &["init", "--quiet"])?;
    run(root, &["add", "--all"])?;
    run(root, &["commit", "--quiet", "--allow-empty", "--message", "Edit"])?;
    Ok(run(root, &["rev-parse", "HEAD"])?.trim().to_owned())
}

pub(super) fn checkout(root: &Path, commit: &str) -> Result<()> {
    run(root, &["checkout", "--quiet", "--force", "--detach", commit]).map(drop)
}
