//! Readies a file for parsing: decodes escapes, blanks what can't be split into tokens, and pairs braces.

mod braces;
pub(crate) mod escapes;
pub(crate) mod extent;
mod repair;
mod survey;

use std::borrow::Cow;
use std::ops::Range;

use bumpalo::Bump;

pub(crate) use self::braces::Group;
use self::escapes::Offsets;
use crate::ast::{Span, Unread};

/// Offsets are 32 bits wide, and the highest values mark unpaired tokens.
const MAX_LENGTH: usize = i32::MAX as usize;

/// An `Unread` in the offsets of the decoded text.
pub(crate) struct Gap {
    pub range: Range<u32>,
    pub reason: &'static str,
}

pub(crate) struct Source<'a> {
    /// The decoded text, to which tokens, groups and gaps refer.
    pub text: &'a str,
    pub offsets: Offsets,
    /// In the order of their opening braces.
    pub groups: Vec<Group>,
    pub gaps: Vec<Gap>,
}

impl<'a> Source<'a> {
    pub(crate) fn new(arena: &'a Bump, written: &'a str) -> Self {
        if written.len() > MAX_LENGTH {
            let gap = Gap { range: 0..u32::try_from(written.len()).unwrap_or(u32::MAX), reason: "file too large" };
            return Self { gaps: vec![gap], ..Self::new(arena, "") };
        }
        let (decoded, offsets) = escapes::decode(written);
        let survey = survey::survey(&decoded);
        let text = match survey.blank_damage(decoded) {
            Cow::Borrowed(text) => text,
            Cow::Owned(text) => arena.alloc_str(&text),
        };
        let mut gaps = survey.damage;
        let groups = braces::pair(text, &survey.braces, &mut gaps);
        Self { text, offsets, groups, gaps }
    }

    /// Gaps with nothing but white space between them become one, with the reason of the first. The limit on depth
    /// comes before that, since it causes the errors around it.
    pub(crate) fn into_unread(mut self) -> Vec<Unread> {
        self.gaps.sort_by_key(|gap| gap.range.start);
        self.gaps.dedup_by(|next, kept| {
            let between = self.text.get(kept.range.end as usize..next.range.start as usize);
            let joins = between.is_none_or(|between| between.trim_start().is_empty());
            if joins && kept.range.is_empty() && !next.range.is_empty() {
                kept.range = next.range.clone();
            } else if joins && !next.range.is_empty() {
                kept.range.end = kept.range.end.max(next.range.end);
            }
            if joins && next.reason == crate::parser::TOO_DEEP.0 {
                kept.reason = next.reason;
            }
            joins
        });
        self.gaps.iter().map(|gap| Unread { span: self.span(gap.range.clone()), reason: gap.reason.into() }).collect()
    }

    #[inline]
    pub(crate) fn span(&self, range: Range<u32>) -> Span {
        Span { start: self.offsets.written(range.start), end: self.offsets.written(range.end) }
    }
}
