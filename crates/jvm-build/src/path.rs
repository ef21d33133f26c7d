//! Paths within a tree: relative to its root, with `/` between their parts. The root is the empty string.

use std::cmp::Reverse;

pub fn name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// The root is its own parent.
pub fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(parent, _)| parent)
}

pub fn join(folder: &str, below: &str) -> String {
    if folder.is_empty() { below.to_owned() } else { [folder, below].join("/") }
}

/// The path itself, then each folder above it, and last the root.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| (!path.is_empty()).then(|| parent(path)))
}

/// Whether `path` is `folder`, or lies below it.
pub fn is_within(path: &str, folder: &str) -> bool {
    folder.is_empty() || path.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// The part of `path` below `folder`, which it must be within.
pub fn below<'a>(path: &'a str, folder: &str) -> &'a str {
    path.strip_prefix(folder).unwrap_or(path).trim_start_matches('/')
}

/// Follows a relative path, as a person wrote it, from `folder`. `None` if it is absolute or leaves the tree.
pub fn resolve(folder: &str, written: &str) -> Option<String> {
    if written.starts_with(['/', '\\']) || written.contains(':') {
        return None;
    }
    let mut parts = Vec::new();
    for part in folder.split('/').chain(written.split(['/', '\\'])) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}

/// Orders folders by nearness to `from`: the one that shares the most of its path, then the shallowest.
pub fn distance(from: &str, to: &str) -> impl Ord + use<> {
    let shared = from.split('/').zip(to.split('/')).take_while(|(a, b)| a == b).count();
    (Reverse(shared), ancestors(to).count())
}
