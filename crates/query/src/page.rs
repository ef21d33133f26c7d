//! One page of a tool's rows.

use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::Value;

use crate::Shape;
use crate::argument::Argument;
use crate::failure::Result;
use crate::notes::Omitted;
use crate::reply::BUDGET;
use crate::text::Text;

/// A number of rows that the caller asked for. Asking lifts the budget of the reply.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Limit(usize);

impl Argument for Limit {
    fn shape() -> Shape {
        Shape::Integer
    }

    fn decode(value: Value) -> Result<Self, String> {
        match usize::decode(value) {
            Ok(rows @ 1..=100_000) => Ok(Self(rows)),
            _ => Err("takes a whole number from 1 to 100000.".into()),
        }
    }
}

/// The rows that a request asks for.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Window {
    pub(crate) offset: usize,
    limit: usize,
    pub(crate) budgeted: bool,
}

impl Window {
    pub(crate) fn new(offset: Option<usize>, limit: Option<Limit>, default_limit: usize) -> Self {
        let budgeted = limit.is_none();
        Self { offset: offset.unwrap_or(0), limit: limit.map_or(default_limit, |Limit(rows)| rows), budgeted }
    }

    pub(crate) fn end(self) -> usize {
        self.offset.saturating_add(self.limit)
    }

    /// Makes rows of only those items that are on the page.
    pub(crate) fn page<T, R>(
        self,
        items: impl IntoIterator<Item = T>,
        total: usize,
        row: impl FnMut(T) -> Result<R>,
    ) -> Result<Page<R>> {
        let rows = items.into_iter().skip(self.offset).take(self.limit).map(row).collect::<Result<_>>()?;
        Ok(self.holding(rows, total))
    }

    /// `rows` are those of the window, and no others.
    pub(crate) fn holding<R>(self, rows: Vec<R>, total: usize) -> Page<R> {
        Page { rows, total, window: self, cut: 0 }
    }
}

pub(crate) struct Page<R> {
    pub(crate) rows: Vec<R>,
    pub(crate) total: usize,
    pub(crate) window: Window,
    /// The rows that the budget took.
    cut: usize,
}

impl<R> Page<R> {
    pub(crate) fn next_offset(&self) -> Option<usize> {
        Some(self.window.offset.saturating_add(self.rows.len())).filter(|&next| next < self.total)
    }

    /// One row always stays, so that paging always advances.
    pub(crate) fn shrink(&mut self) -> bool {
        let can_shrink = self.window.budgeted && self.rows.len() > 1;
        if can_shrink {
            self.rows.pop();
            self.cut += 1;
        }
        can_shrink
    }

    pub(crate) fn omitted(&self) -> Vec<Omitted> {
        self.omitted_by("limit")
    }

    /// For a tool whose argument for the number of rows is named `limit`.
    pub(crate) fn omitted_by(&self, limit: &str) -> Vec<Omitted> {
        let how = format!("cut to fit 10 KB; pass next_offset as offset, or set {limit}");
        (self.cut > 0).then_some(Omitted { what: "results", count: self.cut, how }).into_iter().collect()
    }

    pub(crate) fn write_position(&self, text: &mut Text) {
        self.write_position_by("limit", text);
    }

    pub(crate) fn write_position_by(&self, limit: &str, text: &mut Text) {
        match self.next_offset() {
            Some(next) => text.line(format_args!("{} more: set offset={next}, or a higher {limit}", self.total - next)),
            None if self.rows.is_empty() && self.total > 0 => text.line("the offset is past the last row"),
            None => {}
        }
    }
}

impl<R: Serialize> Page<R> {
    /// Drops as many rows as surely must go from a reply of this size. A row is never longer than its JSON.
    pub(crate) fn shrink_from(&mut self, bytes: usize) -> bool {
        let (before, mut left) = (self.rows.len(), bytes);
        while left >= BUDGET {
            let last = self.rows.last().and_then(|row| serde_json::to_vec(row).ok());
            left = if self.shrink() { left.saturating_sub(last.map_or(0, |json| json.len()) + 1) } else { 0 };
        }
        self.rows.len() < before
    }
}

impl<R: Serialize> Serialize for Page<R> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("results", &self.rows)?;
        map.serialize_entry("limit", &self.window.limit)?;
        map.serialize_entry("offset", &self.window.offset)?;
        map.serialize_entry("total", &self.total)?;
        if let Some(next) = self.next_offset() {
            map.serialize_entry("next_offset", &next)?;
        }
        map.end()
    }
}
