//! The steps between services. A client or a producer is folded into the edge from its method to the route.

use seamline_model::{EdgeAttrs, EdgeKind, Match, Node, NodeKind};
use seamline_store::{Direction, Stored};

use super::steps::{Found, Stepper};
use super::tree::{Seam, Step};
use crate::connection::{self, is_placeholder};
use crate::edge_key::EdgeKey;
use crate::failure::Result;
use crate::gaps;
use crate::graph::{Graph, is_type};
use crate::hop::{Hop, hops};
use crate::lookup::Target;

/// The edge from a member to its sender, and the one from there to a route.
const SENDERS: [(EdgeKind, EdgeKind); 2] =
    [(EdgeKind::DeclaresClient, EdgeKind::HttpCalls), (EdgeKind::DeclaresProducer, EdgeKind::AsyncCalls)];

impl Stepper<'_> {
    pub(super) fn seams(&self, from: &Target, direction: Direction, found: &mut Found) -> Result<()> {
        let (node, follows) = (&from.node, |kind| self.options.follows(direction, kind));
        if node.file().is_none() || is_type(node) {
            return Ok(());
        }
        let has_links = SENDERS.iter().any(|(_, link)| follows(*link));
        let leads_along_exposes = match (node.id.kind(), direction) {
            (NodeKind::Route, Direction::Out) => true,
            (NodeKind::Symbol, Direction::In) => has_links || follows(EdgeKind::Exposes),
            _ => follows(EdgeKind::Exposes),
        };
        if leads_along_exposes {
            let along = if node.symbol().is_some() { Direction::Out } else { Direction::In };
            let ends = step(self.graph, node, along, EdgeKind::Exposes)?;
            found.steps.extend(ends.into_iter().map(|hop| Step::free(hop.other, direction, EdgeKind::Exposes)));
        }
        for (declares, link) in SENDERS {
            let is_sender = EdgeKey::Stored(link).ends().0.fits(node);
            if is_sender && direction == Direction::Out {
                self.sent(node, link, found)?;
            } else if is_sender || (follows(declares) && direction == Direction::Out) {
                let ends = step(self.graph, node, direction, declares)?;
                found.steps.extend(ends.into_iter().map(|hop| Step::free(hop.other, direction, declares)));
            } else if follows(link) && direction == Direction::Out {
                for hop in step(self.graph, node, direction, declares)? {
                    self.sent(&hop.other, link, found)?;
                }
                found.doubts.extend(gaps::of_hop(self.graph, node, direction, EdgeKey::Stored(declares))?);
            } else if follows(link) && node.id.kind() == NodeKind::Route {
                self.received(node, (declares, link), found)?;
            }
        }
        Ok(())
    }

    fn sent(&self, sender: &Stored<Node>, link: EdgeKind, found: &mut Found) -> Result<()> {
        let graph = self.graph;
        for connection in connection::of(graph, sender)? {
            let service = connection.destination(graph).filter(|_| connection.is_http()).map(str::to_owned);
            let seam = Seam {
                matched: connection.link.matched,
                dead_end: connection.problem(graph)?.map(|problem| (service, problem)),
                crosses: crosses(graph, sender, &connection.route, connection.link.matched),
            };
            found.steps.push(Step {
                confidence: connection.link.confidence,
                lines: vec![sender.extent.line],
                seam: Some(seam),
                ..Step::free(connection.route, Direction::Out, link)
            });
        }
        found.doubts.extend(gaps::of_hop(graph, sender, Direction::Out, EdgeKey::Stored(link))?);
        Ok(())
    }

    fn received(&self, route: &Stored<Node>, (declares, kind): (EdgeKind, EdgeKind), found: &mut Found) -> Result<()> {
        let graph = self.graph;
        for Hop { edge, other: sender, .. } in step(graph, route, Direction::In, kind)? {
            let EdgeAttrs::Link(link) = &edge.attrs else { continue };
            let mut owners: Vec<_> =
                step(graph, &sender, Direction::In, declares)?.into_iter().map(|it| it.other).collect();
            if owners.is_empty() || self.options.follows(Direction::In, declares) {
                owners = vec![sender.clone()];
            }
            let crosses = crosses(graph, &sender, route, link.matched);
            found.steps.extend(owners.into_iter().map(|owner| Step {
                confidence: link.confidence,
                lines: vec![sender.extent.line],
                seam: Some(Seam { matched: link.matched, dead_end: None, crosses }),
                ..Step::free(owner, Direction::In, kind)
            }));
        }
        found.doubts.extend(gaps::of_hop(graph, route, Direction::In, EdgeKey::Stored(kind))?);
        Ok(())
    }
}

fn step(graph: &Graph, node: &Stored<Node>, direction: Direction, kind: EdgeKind) -> Result<Vec<Hop>> {
    hops(graph, &node.clone().into(), direction, EdgeKey::Stored(kind))
}

fn crosses(graph: &Graph, sender: &Stored<Node>, route: &Stored<Node>, matched: Option<Match>) -> bool {
    let owners = [sender, route].map(|node| graph.owner(node.holder().entry()));
    !is_placeholder(route) && matched != Some(Match::IntraService) && owners[0] != owners[1]
}
