//! Paths from the root, with `/`. The root's own is empty.

pub(super) fn folder(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

pub(super) fn name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// A folder, and each one above it.
pub(super) fn upward(from: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(from), |it| (!it.is_empty()).then(|| folder(it)))
}

/// Absent for what lies outside the root.
pub(super) fn join(folder: &str, relative: &str) -> Option<String> {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(relative.split('/')) {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop()?,
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}

pub(super) fn below<'p>(path: &'p str, folder: &str) -> Option<&'p str> {
    if folder.is_empty() { Some(path) } else { path.strip_prefix(folder)?.strip_prefix('/') }
}

/// The entry whose pattern fits best, with its pattern and the text for its `*`: an exact one, or else that with the
/// longest start.
pub(super) fn best_match<'t, 'p, T>(
    patterns: impl Iterator<Item = (&'p String, T)>,
    text: &'t str,
) -> Option<(&'p str, T, &'t str)> {
    let fits = patterns.filter_map(|(pattern, value)| match pattern.split_once('*') {
        Some((start, end)) => {
            Some((start.len(), (pattern.as_str(), value, text.strip_prefix(start)?.strip_suffix(end)?)))
        }
        None => (pattern == text).then_some((usize::MAX, (pattern.as_str(), value, ""))),
    });
    fits.max_by_key(|(rank, _)| *rank).map(|(_, found)| found)
}
