//! `ORDER BY`.

use std::cmp::Ordering;

use super::{MORE, Machine, Row};
use crate::memory::Charge;
use crate::plan::{Slot, SortKey, Stage};
use crate::{Result, Value};

/// Rows that can no longer be among the first are dropped in batches of at least this many.
const BATCH: usize = 1024;

pub(super) struct Sorted {
    keys: Vec<Value>,
    pub(super) kept: Vec<Value>,
    _charge: Charge,
}

impl Machine<'_> {
    /// The first `most` rows. Equal ones stay in the order in which they came.
    pub(super) fn sorted(
        &self,
        before: &[Stage],
        keys: &[SortKey],
        kept: &[Slot],
        most: usize,
        row: &mut Row,
    ) -> Result<Vec<Sorted>> {
        let settle = |rows: &mut Vec<Sorted>| {
            rows.sort_by(|a, b| order(keys, &a.keys, &b.keys));
            rows.truncate(most);
        };
        let mut rows = Vec::new();
        _ = self.run(before, row, &mut |row| {
            let keys = keys.iter().map(|key| self.evaluate(&key.value, row)).collect::<Result<Vec<_>>>()?;
            let mut charge = Charge::of(size_of::<Sorted>() + kept.len() * size_of::<Value>());
            self.hold(&mut charge, &keys)?;
            rows.push(Sorted { keys, kept: self.pick(row, kept)?, _charge: charge });
            if rows.len() > most.saturating_mul(2).saturating_add(BATCH) {
                settle(&mut rows);
            }
            MORE
        })?;
        settle(&mut rows);
        Ok(rows)
    }
}

fn order(keys: &[SortKey], a: &[Value], b: &[Value]) -> Ordering {
    let orders = keys.iter().zip(a.iter().zip(b)).map(|(key, (a, b))| {
        let is_reversed = if a.is_null() || b.is_null() { key.nulls_first } else { key.is_descending };
        if is_reversed { b.cmp(a) } else { a.cmp(b) }
    });
    orders.into_iter().find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
}
