//! What each stage does to the rows that reach it.

use std::ops::ControlFlow;

use rustc_hash::FxHashSet;

use super::{ENOUGH, Flow, MORE, Machine, Row, Sink, each};
use crate::memory::Charge;
use crate::plan::{Anchor, Expr, Slot, Stage, Union};
use crate::{Node, Result, Set, Value};

/// The rows that `DISTINCT` has let through.
#[derive(Default)]
struct Seen(FxHashSet<Vec<Value>>, Charge);

impl Machine<'_> {
    pub(super) fn union(&self, union: &Union, row: &mut Row, sink: &mut dyn FnMut(Vec<Value>) -> Flow) -> Result<()> {
        let mut seen = Seen::default();
        let ended = each(&union.branches, |branch| {
            self.run(&branch.stages, row, &mut |row| {
                let values = self.pick(row, &branch.outputs)?;
                if !union.is_distinct || self.is_new(&mut seen, &values)? { sink(values) } else { MORE }
            })
        });
        ended.map(drop)
    }

    /// Gives `sink` each row that comes out of the last stage.
    pub(super) fn run(&self, stages: &[Stage], row: &mut Row, sink: Sink) -> Flow {
        let Some((last, before)) = stages.split_last() else { return sink(row) };
        match last {
            Stage::Scan { slot, labels, anchors } => self.run(before, row, &mut |row| {
                let nodes = self.start(*labels, anchors, row)?;
                let _charge = Charge::of(size_of_val(&*nodes));
                self.assign(*slot, nodes.into_iter().map(Value::Node), row, sink)
            }),
            Stage::Expand(expansion) => self.run(before, row, &mut |row| self.expand(expansion, row, sink)),
            Stage::Filter(test) => {
                self.run(before, row, &mut |row| if self.passes(test, row)? { sink(row) } else { MORE })
            }
            Stage::Let(slot, value) => self.run(before, row, &mut |row| {
                row[*slot] = self.evaluate(value, row)?;
                sink(row)
            }),
            Stage::Unwind(slot, items) => self.run(before, row, &mut |row| match self.evaluate(items, row)? {
                Value::Null => MORE,
                Value::List(items) => self.assign(*slot, items.iter().cloned(), row, sink),
                lone => self.assign(*slot, [lone], row, sink),
            }),
            Stage::Optional { stages, slots } => {
                self.run(before, row, &mut |row| self.optional(stages, slots, row, sink))
            }
            Stage::Distinct(slots) => {
                let mut seen = Seen::default();
                self.run(before, row, &mut |row| {
                    if self.is_new(&mut seen, &self.pick(row, slots)?)? { sink(row) } else { MORE }
                })
            }
            Stage::Group { keys, aggregates } => self.group(before, keys, aggregates, row, sink),
            Stage::Sort { keys, kept, most } => {
                let rows = self.sorted(before, keys, kept, *most, row)?;
                each(rows, |sorted| {
                    self.spend(1)?;
                    put(row, kept, sorted.kept);
                    sink(row)
                })
            }
            Stage::Slice { skip, limit } => self.slice(before, skip.as_ref(), limit.as_ref(), row, sink),
        }
    }

    pub(super) fn pick(&self, row: &Row, slots: &[Slot]) -> Result<Vec<Value>> {
        slots.iter().map(|&slot| self.admit(row[slot].clone())).collect()
    }

    fn assign(&self, slot: Slot, values: impl IntoIterator<Item = Value>, row: &mut Row, sink: Sink) -> Flow {
        each(values, |value| {
            self.spend(1)?;
            row[slot] = value;
            sink(row)
        })
    }

    fn is_new(&self, seen: &mut Seen, values: &[Value]) -> Result<bool> {
        if seen.0.contains(values) {
            return Ok(false);
        }
        self.hold(&mut seen.1, values)?;
        Ok(seen.0.insert(values.to_vec()))
    }

    fn start(&self, labels: Set, anchors: &[Anchor], row: &mut Row) -> Result<Vec<Node>> {
        if anchors.is_empty() {
            return self.graph.nodes(labels);
        }
        let (mut nodes, mut seen) = (Vec::new(), FxHashSet::default());
        for anchor in anchors {
            let values = self.evaluate(&anchor.values, row)?;
            for value in if values.is_null() { &[] } else { values.items()? } {
                if let Value::Text(text) = value {
                    let found = self.graph.look_up(labels, anchor.property, text)?;
                    self.spend(1 + found.len())?;
                    nodes.extend(found.into_iter().filter(|&node| seen.insert(node)));
                }
            }
        }
        Ok(nodes)
    }

    fn optional(&self, stages: &[Stage], slots: &[Slot], row: &mut Row, sink: Sink) -> Flow {
        let mut is_matched = false;
        let flow = self.run(stages, row, &mut |row| {
            is_matched = true;
            sink(row)
        })?;
        if is_matched {
            return Ok(flow);
        }
        put(row, slots, std::iter::repeat(Value::Null));
        sink(row)
    }

    fn slice(&self, before: &[Stage], skip: Option<&Expr>, limit: Option<&Expr>, row: &mut Row, sink: Sink) -> Flow {
        let mut count = |count: Option<&Expr>, default| count.map_or(Ok(default), |it| self.evaluate(it, row)?.count());
        let (mut skip, mut left) = (count(skip, 0)?, count(limit, usize::MAX)?);
        // That this stage has had enough says nothing of those after it.
        let mut flow = ControlFlow::Continue(());
        if left > 0 {
            _ = self.run(before, row, &mut |row| {
                if skip > 0 {
                    skip -= 1;
                    return MORE;
                }
                left -= 1;
                flow = sink(row)?;
                if left == 0 { ENOUGH } else { Ok(flow) }
            })?;
        }
        Ok(flow)
    }
}

pub(super) fn put(row: &mut Row, slots: &[Slot], values: impl IntoIterator<Item = Value>) {
    for (&slot, value) in slots.iter().zip(values) {
        row[slot] = value;
    }
}
