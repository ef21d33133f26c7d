//! Numbered lines of source.

use std::fmt;

use seamline_model::Extent;
use serde::{Serialize, Serializer};

use crate::notes::Omitted;
use crate::spelling::clip;

/// Serializes as one string, `12: text` a line, without the indentation that all its lines share.
#[derive(Debug, Clone, Default)]
pub(crate) struct Excerpt {
    lines: Vec<(u32, String)>,
    cut: usize,
}

impl Excerpt {
    const LONGEST_LINE: usize = 200;
    /// More than this could not fit in a reply.
    const MOST_LINES: usize = 400;

    pub(crate) fn new<'a>(lines: impl IntoIterator<Item = (u32, &'a str)>) -> Self {
        let mut lines: Vec<_> = lines.into_iter().filter(|(_, text)| !text.trim().is_empty()).collect();
        let cut = lines.drain(Self::MOST_LINES.min(lines.len())..).count();
        let indent = |text: &str| text.len() - text.trim_start_matches([' ', '\t']).len();
        let shared = lines.iter().map(|(_, text)| indent(text)).min().unwrap_or(0);
        let trimmed =
            |(number, text): (u32, &str)| (number, clip(text[shared..].trim_end(), Self::LONGEST_LINE).into());
        Self { lines: lines.into_iter().map(trimmed).collect(), cut }
    }

    pub(crate) fn first_line(&self) -> Option<u32> {
        self.lines.first().map(|(number, _)| *number)
    }

    pub(crate) fn len(&self) -> usize {
        self.lines.len()
    }

    /// Drops the last lines, but never the first.
    pub(crate) fn shrink(&mut self) -> bool {
        let dropped = self.lines.len().saturating_sub(1).div_ceil(16);
        self.lines.truncate(self.lines.len() - dropped);
        self.cut += dropped;
        dropped > 0
    }

    pub(crate) fn omitted<'a>(excerpts: impl IntoIterator<Item = &'a Self>) -> Option<Omitted> {
        let count = excerpts.into_iter().map(|excerpt| excerpt.cut).sum();
        (count > 0).then(|| Omitted {
            what: "source_lines",
            count,
            how: "read the file from the last line shown".into(),
        })
    }

    pub(crate) fn lines(&self) -> impl Iterator<Item = String> {
        self.lines.iter().map(|(number, text)| format!("{number}: {text}"))
    }
}

/// The numbered lines of `text` that an extent covers.
pub(crate) fn lines_of(text: &str, extent: Extent) -> impl Iterator<Item = (u32, &str)> {
    let numbered = (1..).zip(text.lines());
    numbered
        .skip_while(move |(number, _)| *number < extent.line)
        .take_while(move |(number, _)| *number <= extent.end_line)
}

impl fmt::Display for Excerpt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.lines().collect::<Vec<_>>().join("\n"))
    }
}

impl Serialize for Excerpt {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
