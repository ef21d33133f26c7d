//! Follows one relationship of a pattern, or every trail of them.

use rustc_hash::FxHashSet;

use super::{ENOUGH, Flow, MORE, Machine, Row, Sink, each};
use crate::memory::Charge;
use crate::plan::{Expansion, Walk};
use crate::{Direction, Node, Relationship, Result, Value};

/// About what a read of the graph costs.
const STEPS_PER_READ: usize = 20;

impl Machine<'_> {
    pub(super) fn expand(&self, expansion: &Expansion, row: &mut Row, sink: Sink) -> Flow {
        let Value::Node(start) = row[expansion.from] else { return MORE };
        match expansion.walk {
            Walk::Single => each(self.ways(expansion, start, row)?, |way| {
                if !expansion.arrive(way.other_end(start), row) {
                    return MORE;
                }
                row[expansion.slot] = way.into();
                sink(row)
            }),
            Walk::Trails => self.trails(expansion, start, row, sink),
            Walk::Ends | Walk::Shortest | Walk::AllShortest => self.breadth_first(expansion, start, row, sink),
        }
    }

    /// The relationships that the pattern may take from `node`.
    pub(super) fn ways(&self, expansion: &Expansion, node: Node, row: &mut Row) -> Result<Vec<Relationship>> {
        let mut ways =
            self.graph.relationships(node, expansion.direction.unwrap_or(Direction::Out), expansion.types)?;
        if expansion.direction.is_none() {
            let incoming = self.graph.relationships(node, Direction::In, expansion.types)?;
            ways.extend(incoming.into_iter().filter(|way| way.from != way.to));
        }
        self.spend(STEPS_PER_READ + ways.len())?;
        for &slot in &expansion.taken {
            let taken = row[slot].as_items();
            ways.retain(|&way| !taken.contains(&way.into()));
        }
        let Some((slot, test)) = &expansion.condition else { return Ok(ways) };
        let mut passing = Vec::new();
        for way in ways {
            row[*slot] = way.into();
            passing.extend(self.passes(test, row)?.then_some(way));
        }
        Ok(passing)
    }

    /// Depth first, on a stack of its own, since a trail can be as long as the graph.
    fn trails(&self, expansion: &Expansion, start: Node, row: &mut Row, sink: Sink) -> Flow {
        let (mut trail, mut used) = (Vec::new(), FxHashSet::default());
        let mut forks = Vec::new();
        let mut node = start;
        loop {
            if trail.len() >= expansion.least && self.emit(expansion, node, &trail, row, sink)?.is_break() {
                return ENOUGH;
            }
            let ways = if trail.len() < expansion.most { self.ways(expansion, node, row)? } else { Vec::new() };
            forks.push((node, Charge::of(size_of_val(&*ways)), ways.into_iter()));
            node = loop {
                let Some((fork, _, ways)) = forks.last_mut() else { return MORE };
                if let Some(way) = ways.find(|&way| used.insert(way)) {
                    trail.push(way);
                    break way.other_end(*fork);
                }
                forks.pop();
                trail.pop().inspect(|way| _ = used.remove(way));
            };
        }
    }

    /// Gives the row for a path that ends at `end`, if the pattern may end there.
    pub(super) fn emit(
        &self,
        expansion: &Expansion,
        end: Node,
        path: &[Relationship],
        row: &mut Row,
        sink: Sink,
    ) -> Flow {
        if path.len() > expansion.most || !expansion.arrive(end, row) {
            return MORE;
        }
        let path = path.iter().copied();
        row[expansion.slot] =
            self.admit(if expansion.is_reversed { Value::list(path.rev()) } else { Value::list(path) })?;
        sink(row)
    }
}

impl Expansion {
    /// Puts the far end in the row, or tells whether it is the one that is there.
    fn arrive(&self, end: Node, row: &mut Row) -> bool {
        if !self.is_to_bound {
            row[self.to] = Value::Node(end);
        }
        matches!(row[self.to], Value::Node(node) if node == end)
    }
}
