//! A list of evidence with a budget and a cursor of its own, so that no list can crowd out another.

use std::cmp::Reverse;

use seamline_model::Key;
use serde::ser::{Serialize, SerializeMap, Serializer};

use super::comment;
use super::evidence::Evidence;
use crate::excerpt::Excerpt;
use crate::failure::{Failure, Result};
use crate::notes::Omitted;
use crate::page::{Limit, Window};
use crate::spelling::quoted;
use crate::text::{Text, group};

#[derive(Debug, Clone, Copy, Default, PartialEq, strum::VariantArray, strum::VariantNames)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Mode {
    #[default]
    Compact,
    Detailed,
}

choices!(Mode);

/// What a request says of the size and place of its pages.
pub(crate) struct Paging<'a> {
    pub(crate) mode: Option<Mode>,
    pub(crate) limit: Option<Limit>,
    pub(crate) cursor: Option<&'a str>,
}

pub(crate) struct Section {
    name: &'static str,
    /// Its part of a reply that is over the budget, against those of the others.
    share: usize,
    rows: Vec<Evidence>,
    offset: usize,
    total: usize,
    /// Of the whole list, so that a cursor into another list is refused.
    fingerprint: u32,
}

impl Section {
    /// `rows` are all that there are, the best first.
    pub(crate) fn new(name: &'static str, share: usize, rows: Vec<Evidence>) -> Self {
        let fingerprint = Key::of(&rows.iter().map(|row| row.key.as_str()).collect::<String>()).0 as u32;
        Self { name, share, total: rows.len(), rows, offset: 0, fingerprint }
    }

    fn cursor(&self, offset: usize) -> String {
        format!("{}.{offset}.{:08x}", self.name, self.fingerprint)
    }

    fn end(&self) -> usize {
        self.offset + self.rows.len()
    }

    /// One row always stays, so that paging always advances.
    fn shrink(&mut self) -> bool {
        match self.rows.as_mut_slice() {
            [] => false,
            [only] => only.source.as_mut().is_some_and(Excerpt::shrink),
            _ => self.rows.pop().is_some(),
        }
    }

    /// In JSON, which is never shorter than the text.
    fn bytes(&self) -> usize {
        serde_json::to_vec(&self.rows).map_or(0, |json| json.len())
    }
}

pub(crate) struct Sections {
    all: Vec<Section>,
    /// The only one with rows, in the reply to a cursor.
    continued: Option<&'static str>,
    budgeted: bool,
}

impl Sections {
    pub(crate) fn new(mut all: Vec<Section>, paging: &Paging) -> Result<Self> {
        let is_detailed = paging.mode == Some(Mode::Detailed);
        let window = Window::new(None, paging.limit, if is_detailed { 50 } else { 10 });
        let cursor = paging.cursor.map(str::trim).filter(|cursor| !cursor.is_empty());
        let continued = cursor.map(|cursor| resume(&all, cursor)).transpose()?;
        for section in &mut all {
            match continued {
                Some((name, offset)) if name == section.name => section.offset = offset,
                Some(_) => section.rows.clear(),
                None => {}
            }
            section.rows = section.rows.drain(..).skip(section.offset).take(window.end()).collect();
        }
        Ok(Self { all, continued: continued.map(|(name, _)| name), budgeted: window.budgeted && !is_detailed })
    }

    pub(crate) fn continued(&self) -> Option<&'static str> {
        self.continued
    }

    /// The rows on the page.
    pub(crate) fn rows(&self, name: &str) -> &[Evidence] {
        self.all.iter().find(|section| section.name == name).map_or(&[], |section| &section.rows)
    }

    pub(crate) fn rows_mut(&mut self, name: &str) -> impl Iterator<Item = &mut Evidence> {
        self.all.iter_mut().filter(move |section| section.name == name).flat_map(|section| &mut section.rows)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.all.iter().all(|section| section.total == 0)
    }

    /// Takes from the section that is farthest over its share, until `excess` bytes may have gone.
    pub(crate) fn shrink(&mut self, excess: usize) -> bool {
        let mut sections: Vec<_> = self.all.iter_mut().filter(|_| self.budgeted).map(|it| (it.bytes(), it)).collect();
        let (mut freed, mut has_shrunk) = (0, false);
        while freed <= excess
            && let Some(at) = (0..sections.len()).min_by_key(|&at| Reverse(sections[at].0 / sections[at].1.share))
        {
            let (bytes, section) = &mut sections[at];
            if section.shrink() {
                freed += std::mem::replace(bytes, section.bytes()).saturating_sub(*bytes);
                has_shrunk = true;
            } else {
                sections.remove(at);
            }
        }
        has_shrunk
    }

    fn unfinished(&self) -> impl Iterator<Item = &Section> {
        self.all.iter().filter(|it| it.end() < it.total && self.continued.is_none_or(|name| name == it.name))
    }

    pub(crate) fn omitted(&self) -> Vec<Omitted> {
        let cut = self.unfinished().map(|section| Omitted {
            what: section.name,
            count: section.total - section.end(),
            how: format!("cursor={}", section.cursor(section.end())),
        });
        let sources = self.all.iter().flat_map(|section| &section.rows).filter_map(|row| row.source.as_ref());
        cut.chain(Excerpt::omitted(sources)).collect()
    }

    /// Those that have rows, with the breaks first.
    pub(super) fn to_markdown(&self) -> Vec<String> {
        let shown = self.all.iter().filter(|section| !section.rows.is_empty());
        let mut blocks: Vec<_> = shown.map(|it| comment::section(it.name, it.total - it.offset, &it.rows)).collect();
        blocks.sort_by_key(|block| !block.starts_with('#'));
        blocks
    }

    /// `after` may add lines to a section.
    pub(crate) fn write(&self, text: &mut Text, after: impl Fn(&str, &mut Text)) {
        for section in self.all.iter().filter(|it| self.continued.is_none_or(|name| name == it.name)) {
            let title = section.name.replace('_', " ");
            match section.total {
                0 => text.line(format_args!("{title}: none")),
                total => text.line(format_args!("{title} ({total}):")),
            }
            for (file, rows) in group(section.rows.iter().map(|row| (row.heading(), row))) {
                if let [only @ Evidence { line: None, node: None, .. }] = rows[..] {
                    text.line(format_args!("{file}: {}", only.reason));
                    continue;
                }
                text.line(file);
                for row in rows {
                    text.line(format_args!("  {}", row.to_line(text.names)));
                    text.lines(row.source.iter().flat_map(Excerpt::lines).map(|line| format!("    {line}")));
                }
            }
            after(section.name, text);
        }
    }
}

/// The section and the offset that a cursor stands for.
fn resume(sections: &[Section], cursor: &str) -> Result<(&'static str, usize)> {
    let cursor = cursor.strip_prefix("cursor=").unwrap_or(cursor);
    let mut parts = cursor.split('.');
    let section = parts.next().and_then(|name| sections.iter().find(|section| section.name == name));
    match section.zip(parts.next().and_then(|offset| offset.parse().ok())) {
        Some((section, offset)) if section.cursor(offset) == cursor => Ok((section.name, offset)),
        Some((section, _)) => Err(Failure::new(format!(
            "The cursor is into another list of {}: the code or the other arguments have changed. Ask again without it.",
            section.name
        ))),
        None => Err(Failure::new(format!("{} is not a cursor. Take one from a reply's `cursors`.", quoted(cursor)))),
    }
}

impl Serialize for Sections {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        for section in &self.all {
            map.serialize_entry(section.name, &section.rows)?;
        }
        let entry = |section: &Section, value| (section.name.to_owned(), value);
        let totals: serde_json::Map<_, _> = self.all.iter().map(|it| entry(it, it.total.into())).collect();
        map.serialize_entry("totals", &totals)?;
        let cursors: serde_json::Map<_, _> =
            self.unfinished().map(|it| entry(it, it.cursor(it.end()).into())).collect();
        if !cursors.is_empty() {
            map.serialize_entry("cursors", &cursors)?;
        }
        map.end()
    }
}
