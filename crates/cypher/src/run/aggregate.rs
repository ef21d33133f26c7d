//! Grouping, and the aggregates.

use rustc_hash::{FxHashMap, FxHashSet};

use super::stages::put;
use super::{Flow, MORE, Machine, Row, Sink, each};
use crate::memory::Charge;
use crate::plan::{Aggregate, Fold, Slot, Stage};
use crate::{Error, Result, Value};

/// One aggregate of one group.
#[derive(Default)]
struct Tally {
    count: usize,
    /// The sum, the extreme, or a percentile's fraction.
    value: Value,
    items: Vec<Value>,
    seen: FxHashSet<Value>,
}

impl Machine<'_> {
    /// Groups come in the order of their first rows.
    pub(super) fn group(
        &self,
        before: &[Stage],
        keys: &[Slot],
        aggregates: &[Aggregate],
        row: &mut Row,
        sink: Sink,
    ) -> Flow {
        let fresh = || aggregates.iter().map(|_| Tally::default()).collect::<Vec<_>>();
        let (mut positions, mut groups, mut charge) = (FxHashMap::default(), Vec::new(), Charge::default());
        if keys.is_empty() {
            positions.insert(Vec::new(), 0);
            groups.push((Vec::new(), fresh()));
        }
        _ = self.run(before, row, &mut |row| {
            let key = self.pick(row, keys)?;
            let at = positions.get(&key).copied().unwrap_or(groups.len());
            if at == groups.len() {
                charge.add(aggregates.len() * size_of::<Tally>() + size_of_val(&*key));
                self.hold(&mut charge, &key)?;
                positions.insert(key.clone(), at);
                groups.push((key, fresh()));
            }
            for (aggregate, tally) in aggregates.iter().zip(&mut groups[at].1) {
                self.add(aggregate, tally, &mut charge, row)?;
            }
            MORE
        })?;
        drop(positions);
        each(groups, |(key, tallies)| {
            put(row, keys, key);
            for (aggregate, tally) in aggregates.iter().zip(tallies) {
                row[aggregate.slot] = self.admit(tally.result(aggregate.fold)?)?;
            }
            sink(row)
        })
    }

    fn add(&self, aggregate: &Aggregate, tally: &mut Tally, charge: &mut Charge, row: &mut Row) -> Result<()> {
        // A growing list or table has as much room again to spare.
        const ITEM_BYTES: usize = 2 * size_of::<Value>();
        let value = self.evaluate(&aggregate.argument, row)?;
        if value.is_null() || (aggregate.is_distinct && !tally.seen.insert(value.clone())) {
            return Ok(());
        }
        charge.add(if aggregate.is_distinct { ITEM_BYTES } else { 0 });
        tally.count += 1;
        match aggregate.fold {
            Fold::Count => {}
            Fold::Sum | Fold::Average => {
                let number = value.number()?;
                tally.value = match (&tally.value, value) {
                    (Value::Null, first) => first,
                    (Value::Integer(sum), Value::Integer(next)) if aggregate.fold == Fold::Sum => {
                        sum.checked_add(next).ok_or_else(super::operators::overflow)?.into()
                    }
                    (sum, _) => (sum.number()? + number).into(),
                };
            }
            Fold::Min | Fold::Max => {
                if tally.count == 1 || (value < tally.value) == (aggregate.fold == Fold::Min) {
                    tally.value = value;
                }
            }
            _ => {
                if let Some(fraction) = aggregate.fraction.as_ref().filter(|_| tally.count == 1) {
                    tally.value = self.evaluate(fraction, row)?;
                }
                charge.add(ITEM_BYTES);
                tally.items.push(value);
            }
        }
        Ok(())
    }
}

impl Tally {
    fn result(self, fold: Fold) -> Result<Value> {
        let count = self.count as f64;
        Ok(match fold {
            Fold::Count => self.count.into(),
            Fold::Collect => Value::list(self.items),
            Fold::Sum if self.count == 0 => Value::Integer(0),
            Fold::SampleDeviation | Fold::Deviation => {
                let numbers = self.items.iter().map(Value::number).collect::<Result<Vec<_>>>()?;
                let mean = numbers.iter().sum::<f64>() / count;
                let squares: f64 = numbers.iter().map(|number| (number - mean).powi(2)).sum();
                let freedom = if fold == Fold::Deviation { count } else { count - 1.0 };
                if self.count < 2 { 0.0 } else { (squares / freedom).sqrt() }.into()
            }
            _ if self.count == 0 => Value::Null,
            Fold::Sum | Fold::Min | Fold::Max => self.value,
            Fold::Average => (self.value.number()? / count).into(),
            Fold::ContinuousPercentile | Fold::DiscretePercentile => self.percentile(fold)?,
        })
    }

    #[expect(clippy::cast_sign_loss, reason = "the fraction is not negative")]
    fn percentile(mut self, fold: Fold) -> Result<Value> {
        let (fraction, count) = (self.value.number()?, self.count as f64);
        if !(0.0..=1.0).contains(&fraction) {
            return Err(Error::invalid("a percentile takes a fraction from 0 to 1"));
        }
        self.items.iter().try_for_each(|item| item.number().map(drop))?;
        self.items.sort();
        if fold == Fold::DiscretePercentile {
            return Ok(self.items.swap_remove(((fraction * count).ceil() as usize).saturating_sub(1)));
        }
        let at = fraction * (count - 1.0);
        let (low, high) = (self.items[at as usize].number()?, self.items[at.ceil() as usize].number()?);
        Ok((low + (high - low) * at.fract()).into())
    }
}
