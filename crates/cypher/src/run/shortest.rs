//! Searches breadth first: for shortest paths, and for the nodes that can be reached at all.

use rustc_hash::FxHashMap;

use super::{ENOUGH, Flow, MORE, Machine, Row, Sink, each};
use crate::memory::Charge;
use crate::plan::{Expansion, Walk};
use crate::{Node, Relationship, Value};

/// For each node that was reached: its distance, and the last relationships of the shortest ways to it. The start is
/// there only once a cycle leads back to it.
type Arrivals = FxHashMap<Node, (usize, Vec<Relationship>)>;

const BYTES_PER_ARRIVAL: usize = 128;

impl Machine<'_> {
    pub(super) fn breadth_first(&self, expansion: &Expansion, start: Node, row: &mut Row, sink: Sink) -> Flow {
        let goal = expansion.is_to_bound.then(|| row[expansion.to].clone());
        let is_goal = |node| goal == Some(Value::Node(node));
        if expansion.least == 0 {
            let flow = self.emit(expansion, start, &[], row, sink)?;
            if flow.is_break() || is_goal(start) {
                return Ok(flow);
            }
        }
        let may_return = expansion.least > 0 && expansion.direction.is_some();
        let (mut arrivals, mut frontier, mut charge) = (Arrivals::default(), vec![start], Charge::default());
        for distance in 1..=expansion.most {
            let mut reached = Vec::new();
            for node in frontier {
                for way in self.ways(expansion, node, row)? {
                    let next = way.other_end(node);
                    if next == start && !may_return {
                        continue;
                    }
                    let (first, ways) = arrivals.entry(next).or_insert((distance, Vec::new()));
                    if ways.is_empty() {
                        reached.push(next);
                    } else if *first < distance || expansion.walk != Walk::AllShortest {
                        continue;
                    }
                    ways.push(way);
                    charge.add(BYTES_PER_ARRIVAL);
                }
            }
            let ends = reached.iter().copied().filter(|&end| goal.is_none() || is_goal(end));
            let flow = each(ends, |end| match expansion.walk {
                Walk::Ends => self.emit(expansion, end, &[], row, sink),
                _ => self.paths_to(expansion, end, &arrivals, row, sink),
            })?;
            if flow.is_break() || reached.is_empty() || reached.iter().copied().any(is_goal) {
                return Ok(flow);
            }
            reached.retain(|&node| node != start);
            frontier = reached;
        }
        MORE
    }

    /// Reads the shortest paths backwards from their end.
    fn paths_to(&self, expansion: &Expansion, end: Node, arrivals: &Arrivals, row: &mut Row, sink: Sink) -> Flow {
        let (length, last) = &arrivals[&end];
        let (mut forks, mut backwards) = (vec![(end, last.iter())], Vec::new());
        while let Some((node, ways)) = forks.last_mut() {
            let Some(&way) = ways.next() else {
                forks.pop();
                backwards.pop();
                continue;
            };
            backwards.push(way);
            if backwards.len() < *length {
                let previous = way.other_end(*node);
                forks.push((previous, arrivals[&previous].1.iter()));
                continue;
            }
            let path: Vec<_> = backwards.iter().rev().copied().collect();
            if self.emit(expansion, end, &path, row, sink)?.is_break() {
                return ENOUGH;
            }
            backwards.pop();
        }
        MORE
    }
}
