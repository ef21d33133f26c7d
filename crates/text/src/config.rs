//! Chunks of configuration: each top-level YAML block, and each run of properties that share a prefix.

use crate::chunk::{Cutter, Subject, lines};

pub(crate) fn cut_yaml<'t>(cutter: &mut Cutter<'t>, file_stem: &'t str) {
    cut_by_key(cutter, file_stem, |line| {
        let (key, _) = line.split_once(':')?;
        (!key.starts_with([' ', '\t', '-'])).then_some(key)
    });
}

pub(crate) fn cut_properties<'t>(cutter: &mut Cutter<'t>, file_stem: &'t str) {
    cut_by_key(cutter, file_stem, |line| {
        let (key, _) = line.split_once(['=', ':']).filter(|_| !line.starts_with([' ', '\t']))?;
        let key = key.trim_end();
        let prefix_length = key.match_indices('.').take(2).last().map_or(key.len(), |(at, _)| at);
        Some(&key[..prefix_length])
    });
}

/// Starts a chunk wherever `key_of` gives a new key. Comments go with the lines below them.
fn cut_by_key<'t>(cutter: &mut Cutter<'t>, file_stem: &'t str, key_of: impl Fn(&str) -> Option<&str>) {
    let subject = |name| Subject { symbol: None, name, context: file_stem };
    let (mut start, mut content_end, mut name) = (0, 0, "");
    for (at, line) in lines(cutter.text) {
        if line.trim().is_empty() || line.trim_start().starts_with(['#', '!']) {
            continue;
        }
        if let Some(key) = if line.starts_with("---") { Some("") } else { key_of(line) }
            && key != name
        {
            cutter.push(start..content_end, subject(name));
            (start, name) = (content_end, key);
        }
        content_end = at + line.len();
    }
    cutter.push(start..cutter.text.len(), subject(name));
}
