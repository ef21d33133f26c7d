//! Puts a search in order: it starts at what is known or can be looked up, and tests each condition as early as it can.

use open_cypher::Span;
use open_cypher::ast::BinaryOperator;

use crate::graph::among;
use crate::plan::{Anchor, Expansion, Expr, Slot, Stage, Walk};
use crate::{Direction, Error, Result, Schema, Set};

/// Beyond this, ordering would take longer than running, and each stage takes stack.
const MOST_PARTS: usize = 500;

/// What one or more patterns ask for.
#[derive(Default)]
pub(super) struct Search {
    /// The slots before this one are filled when the search starts.
    first: Slot,
    nodes: Vec<(Slot, Set)>,
    pub(super) links: Vec<Link>,
    pub(super) conditions: Vec<Condition>,
    /// A named path's slot, its first node and its relationships.
    pub(super) paths: Vec<(Slot, Slot, Vec<Slot>)>,
    pub(super) clauses: usize,
    /// The slots that it has still to fill.
    open: Vec<Slot>,
}

pub(super) struct Link {
    /// From left to right.
    pub(super) expansion: Expansion,
    /// No relationship occurs twice in one clause.
    pub(super) clause: usize,
    /// Whether the query can see its relationships.
    pub(super) is_named: bool,
    /// What its own condition reads.
    pub(super) reads: Vec<Slot>,
    pub(super) span: Span,
}

pub(super) struct Condition {
    pub(super) test: Expr,
    /// Once for each mention.
    pub(super) reads: Vec<Slot>,
}

impl Search {
    pub(super) fn after(first: Slot) -> Self {
        Self { first, ..Self::default() }
    }

    pub(super) fn add_node(&mut self, slot: Slot, labels: Set) {
        match self.nodes.iter_mut().find(|(known, _)| *known == slot) {
            Some((_, known)) => *known &= labels,
            None => self.nodes.push((slot, labels)),
        }
    }

    pub(super) fn stages(mut self, schema: &Schema, ignores_repeats: bool) -> Result<Vec<Stage>> {
        if self.nodes.len() + self.links.len() + self.conditions.len() > MOST_PARTS {
            return Err(Error::invalid(format!("a MATCH has over {MOST_PARTS} nodes, relationships and conditions")));
        }
        self.prepare(schema, ignores_repeats)?;
        let (mut stages, mut followed) = (Vec::new(), Vec::<(usize, Set, Slot)>::new());
        loop {
            self.add_ready(&mut stages);
            if let Some(at) = self.next_link(schema) {
                let Link { expansion, clause, .. } = self.links.remove(at);
                let mut expansion = if self.is_open(expansion.from) { expansion.reversed() } else { expansion };
                expansion.is_to_bound = !self.is_open(expansion.to);
                let rivals =
                    followed.iter().filter(|&&(other, types, _)| other == clause && types & expansion.types != 0);
                expansion.taken = rivals.map(|&(_, _, slot)| slot).collect();
                followed.push((clause, expansion.types, expansion.slot));
                self.open.retain(|&slot| slot != expansion.to && slot != expansion.slot);
                stages.push(Stage::Expand(Box::new(expansion)));
            } else if let Some((slot, labels, anchors)) = self.best_start(schema) {
                self.open.retain(|&open| open != slot);
                stages.push(Stage::Scan { slot, labels, anchors });
            } else {
                return self.links.first().map_or(Ok(stages), |link| {
                    Err(Error::unsupported("A condition on each relationship that depends on the path", link.span))
                });
            }
        }
    }

    fn prepare(&mut self, schema: &Schema, ignores_repeats: bool) -> Result<()> {
        let nodes = self.nodes.iter().map(|&(slot, _)| slot).filter(|&slot| slot >= self.first);
        let links = self.links.iter().map(|link| link.expansion.slot);
        self.open = nodes.chain(links).chain(self.paths.iter().map(|path| path.0)).collect();
        let tests = self.nodes.iter().filter(|&&(slot, labels)| labels != Set::MAX || slot < self.first);
        let tests = tests.map(|&(slot, labels)| Condition {
            test: Expr::IsAmong { value: Box::new(Expr::Slot(slot)), labels, types: 0 },
            reads: vec![slot],
        });
        self.conditions.splice(..0, tests);
        for at in 0..self.links.len() {
            let Link { ref expansion, clause, is_named, span, .. } = self.links[at];
            let Expansion { from, to, direction, types, walk, least, .. } = *expansion;
            if least > 0 {
                let ends = among(&schema.types, types).fold([0, 0], |ends, it| [ends[0] | it.from, ends[1] | it.to]);
                let [left, right] = match direction {
                    Some(Direction::Out) => ends,
                    Some(Direction::In) => [ends[1], ends[0]],
                    None => [ends[0] | ends[1]; 2],
                };
                for (slot, labels) in [(from, left), (to, right)] {
                    let is_excluded = |&(node, known): &(Slot, Set)| node == slot && known != 0 && known & labels == 0;
                    if types != Set::MAX && types != 0 && self.nodes.iter().any(is_excluded) {
                        return Err(misdirected(schema, types).at(span));
                    }
                    self.add_node(slot, labels);
                }
            }
            // A shortest way to a node is a trail, except the way back along the same relationship.
            let rivals = self.links.iter().filter(|it| it.clause == clause && it.expansion.types & types != 0);
            let is_free = !is_named && rivals.count() == 1 && (least == 0 || (least == 1 && direction.is_some()));
            if walk == Walk::Trails && ignores_repeats && is_free {
                self.links[at].expansion.walk = Walk::Ends;
            }
        }
        Ok(())
    }

    fn is_open(&self, slot: Slot) -> bool {
        self.open.contains(&slot)
    }

    fn add_ready(&mut self, stages: &mut Vec<Stage>) {
        let open = &mut self.open;
        let is_ready = |(_, first, rest): &mut (Slot, Slot, Vec<Slot>)| {
            !open.contains(first) && !rest.iter().any(|slot| open.contains(slot))
        };
        for (slot, first, rest) in self.paths.extract_if(.., is_ready).collect::<Vec<_>>() {
            open.retain(|&other| other != slot);
            stages.push(Stage::Let(slot, Expr::Path(first, rest)));
        }
        let ready = self.conditions.extract_if(.., |it| !it.reads.iter().any(|slot| open.contains(slot)));
        stages.extend(ready.map(|condition| Stage::Filter(condition.test)));
    }

    /// Of the links with a known end, the one that is likely to give the fewest rows.
    fn next_link(&self, schema: &Schema) -> Option<usize> {
        let cost = |link: &Link| {
            let Expansion { from, to, walk, .. } = link.expansion;
            let far = match (self.is_open(from), self.is_open(to)) {
                (true, true) => return None,
                (false, false) => None,
                (is_left_open, _) => Some(if is_left_open { from } else { to }),
            };
            let is_anchored = far.is_some_and(|far| self.anchors(far, schema).is_some());
            // A search for shortest paths ends early once it knows its goal.
            let waits = is_anchored && matches!(walk, Walk::Shortest | Walk::AllShortest);
            let is_ready = !waits && !link.reads.iter().any(|&slot| self.is_open(slot));
            is_ready.then_some((walk != Walk::Single, far.is_some(), !is_anchored))
        };
        self.links.iter().enumerate().filter_map(|(at, link)| Some((cost(link)?, at))).min().map(|(_, at)| at)
    }

    fn best_start(&self, schema: &Schema) -> Option<(Slot, Set, Vec<Anchor>)> {
        let starts = self.nodes.iter().filter(|&&(slot, _)| self.is_open(slot)).map(|&(slot, labels)| {
            let (cost, anchors) = self.anchors(slot, schema).unwrap_or((u8::MAX, Vec::new()));
            let owners = anchors.iter().map(|anchor| schema.node_properties[anchor.property].owners);
            let labels = labels & owners.reduce(|a, b| a | b).unwrap_or(Set::MAX);
            let is_large = among(&schema.labels, labels).any(|label| label.is_large);
            let narrows =
                |it: &&Condition| matches!(it.test, Expr::Binary(..)) && it.reads.iter().all(|&it| it == slot);
            let conditions = self.conditions.iter().filter(narrows).count();
            ((cost, is_large, std::cmp::Reverse(conditions)), (slot, labels, anchors))
        });
        starts.min_by_key(|&(cost, _)| cost).map(|(_, start)| start)
    }

    /// The cheapest way to look a node up by what is known so far, and its cost.
    fn anchors(&self, node: Slot, schema: &Schema) -> Option<(u8, Vec<Anchor>)> {
        let of = |condition: &Condition| {
            let mentions = condition.reads.iter().filter(|&&slot| slot == node).count();
            if mentions == 0 || condition.reads.iter().any(|&slot| slot != node && self.is_open(slot)) {
                return None;
            }
            // With one mention for each anchor, none of the values depends on the node itself.
            let anchors = alternatives(&condition.test, node).filter(|anchors| anchors.len() == mentions)?;
            let mut costs = anchors.iter().map(|anchor| schema.node_properties[anchor.property].lookup_cost);
            Some((costs.try_fold(0, |most, cost| Some(cost?.max(most)))?, anchors))
        };
        self.conditions.iter().filter_map(of).min_by_key(|&(cost, _)| cost)
    }
}

/// Such a pattern could only give no rows, which would pass for an answer.
fn misdirected(schema: &Schema, types: Set) -> Error {
    let labels = |set| among(&schema.labels, set).map(|label| label.name).collect::<Vec<_>>().join("|");
    let forms =
        among(&schema.types, types).map(|it| format!("(:{})-[:{}]->(:{})", labels(it.from), it.name, labels(it.to)));
    Error::invalid(format!(
        "the pattern does not fit the schema, which has {}",
        forms.collect::<Vec<_>>().join(" and ")
    ))
}

/// For a test such as `node.a = x OR node.b IN y`.
fn alternatives(test: &Expr, node: Slot) -> Option<Vec<Anchor>> {
    let Expr::Binary(operator, sides) = test else { return None };
    let [left, right] = &**sides;
    let property = |side: &Expr| match side {
        Expr::Property(of, key) if matches!(**of, Expr::Slot(slot) if slot == node) => key.of_node,
        _ => None,
    };
    let equal =
        |side, value: &Expr| Some(vec![Anchor { property: property(side)?, values: Expr::List(vec![value.clone()]) }]);
    match operator {
        BinaryOperator::Or => Some(alternatives(left, node)?.into_iter().chain(alternatives(right, node)?).collect()),
        BinaryOperator::Equal => equal(left, right).or_else(|| equal(right, left)),
        BinaryOperator::In => Some(vec![Anchor { property: property(left)?, values: right.clone() }]),
        _ => None,
    }
}

impl Expansion {
    fn reversed(self) -> Self {
        let direction = self.direction.map(|it| if it == Direction::In { Direction::Out } else { Direction::In });
        Self { from: self.to, to: self.from, direction, is_reversed: true, ..self }
    }
}
