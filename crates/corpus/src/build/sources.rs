//! Opens the folders of a build, and names them.

use std::path::{Path, PathBuf};

use seamline_workspace::{Root, RootError};

use crate::{Error, Result};

/// Distinct, and sorted by name, so that the order in which they were given changes nothing.
pub(super) fn open(folders: &[PathBuf]) -> Result<Vec<(String, Root)>> {
    let mut roots: Vec<Root> = Vec::new();
    for folder in folders {
        let root = roots.first().map_or_else(|| Root::open(folder), |first| first.beside(folder)).map_err(|error| {
            let cause = match error {
                RootError::Unreadable { cause, .. } => format!("{cause}."),
                _ => "it is not a folder.".to_owned(),
            };
            Error::Source { path: folder.clone(), cause }
        })?;
        if !roots.contains(&root) {
            roots.push(root);
        }
    }
    let mut named: Vec<_> = roots.iter().map(|root| (name(root, &roots), root.clone())).collect();
    named.sort_by(|a, b| a.0.cmp(&b.0));
    Ok(named)
}

/// The folder's name, and as many of its parents' as tell it from the others.
fn name(root: &Root, all: &[Root]) -> String {
    let mut names = (1..root.path().iter().count()).map(|parts| (parts, last_parts(root.path(), parts)));
    let is_unique = |(parts, name): &(usize, String)| {
        all.iter().all(|other| other == root || last_parts(other.path(), *parts) != *name)
    };
    names.find(is_unique).map_or_else(|| root.path().display().to_string(), |(_, name)| name)
}

fn last_parts(path: &Path, count: usize) -> String {
    let parts: Vec<_> = path.iter().map(|part| part.to_string_lossy()).collect();
    parts[parts.len().saturating_sub(count)..].join("/")
}
