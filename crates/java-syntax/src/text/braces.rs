//! Pairs braces.

use std::ops::Range;

use super::{Gap, repair};

/// A pair of braces. One that is missing from the text has no width.
#[derive(Clone)]
pub(crate) struct Group {
    pub outer: Range<u32>,
    pub inner: Range<u32>,
    /// The index of the first group after this one and those inside it.
    pub next: u32,
}

pub(super) struct Brace {
    pub range: Range<u32>,
    pub opens: bool,
}

pub(super) fn pair(text: &str, offsets: &[u32], gaps: &mut Vec<Gap>) -> Vec<Group> {
    let written = offsets.iter().map(|&at| Brace { range: at..at + 1, opens: text.as_bytes()[at as usize] == b'{' });
    nest(written).or_else(|| nest(repair::balance(text, gaps).into_iter())).unwrap_or_default()
}

/// `None` if the braces don't balance.
fn nest(braces: impl ExactSizeIterator<Item = Brace>) -> Option<Vec<Group>> {
    let mut groups = Vec::with_capacity(braces.len() / 2);
    let mut open = Vec::new();
    for Brace { range, opens } in braces {
        if opens {
            open.push(groups.len());
            groups.push(Group { inner: range.end..range.end, outer: range, next: 0 });
        } else {
            let next = groups.len() as u32;
            let group = &mut groups[open.pop()?];
            (group.inner.end, group.outer.end, group.next) = (range.start, range.end, next);
        }
    }
    open.is_empty().then_some(groups)
}
