//! `neighbors`: one hop from one or more nodes.

mod advice;
mod escalation;
mod rows;

use rustc_hash::FxHashMap;
use seamline_model::{EdgeKind, UnresolvedSite};
use seamline_store::{Direction, Stored};

use self::rows::Neighborhood;
use crate::argument::NonEmpty;
use crate::edge_key::EdgeKey;
use crate::failure::{Failure, Result};
use crate::filter::{EdgeFilter, NodeFilter};
use crate::gaps;
use crate::graph::Graph;
use crate::hop::{Hop, hops};
use crate::host::Context;
use crate::lookup::{Target, Wanted, locate};
use crate::notes::Notes;
use crate::page::{Limit, Window};
use crate::spelling::quoted;
use crate::tool::{Command, Tool, ToolSet};

arguments! {
    pub(super) struct Neighbors {
        /// Ids, or any names that `resolve` takes, such as `Type#method`.
        ids: NonEmpty<String>,
        /// in: what points at them. out: what they point at.
        direction: Direction,
        /// `DECLARES.*` start at a type and `OVERRIDDEN_BY*` at a method, both out only.
        edge_types: NonEmpty<EdgeKey>,
        /// Tests the other end, with the keys of `find`'s filter.
        filter: Option<NodeFilter>,
        /// Tests each call; `edge_types` must be just CALLS.
        edge_filter: Option<EdgeFilter>,
        /// With CALLS out: also list calls that could not be bound.
        include_unresolved: bool,
        /// One row for each caller or callee, not for each call.
        dedup_calls: bool,
        /// Default 25.
        limit: Option<Limit>,
        /// Rows to skip.
        offset: Option<usize>,
        /// Also list test code.
        include_tests: bool,
    }
}

/// A row, before it is known to be on the page.
struct Step {
    /// The position of its origin in the request.
    origin: usize,
    key: EdgeKey,
    end: Reached,
}

enum Reached {
    /// With the line of each call that `dedup_calls` folded into it.
    Node(Hop, Vec<u32>),
    Unresolved(Stored<UnresolvedSite>),
}

impl Step {
    fn hop(&self) -> Option<&Hop> {
        if let Reached::Node(hop, _) = &self.end { Some(hop) } else { None }
    }
}

impl Tool for Neighbors {
    const NAME: &str = "neighbors";
    const SET: ToolSet = ToolSet::Core;
    const DESCRIPTION: &str = "One hop along edges that are bound as the compiler binds them. Callers: in CALLS, which \
        includes calls through an interface. Callees: out CALLS. Members: out DECLARES. Subtypes: in IMPLEMENTS, \
        EXTENDS. A route's handler: in EXPOSES; its clients: in HTTP_CALLS.";
    const COMMANDS: &[Command] = &[
        Command {
            name: "callers",
            about: "List what calls a method",
            operands: &["ids"],
            presets: &[
                ("direction", "in"),
                ("edge_types", "CALLS"),
                ("dedup_calls", "true"),
                ("include_unresolved", "false"),
            ],
        },
        Command {
            name: "callees",
            about: "List what a method calls",
            operands: &["ids"],
            presets: &[("direction", "out"), ("edge_types", "CALLS"), ("dedup_calls", "true")],
        },
        Command { name: "neighbors", about: "Take one hop along any edges", operands: &["ids"], presets: &[] },
    ];

    type Reply = Neighborhood;

    fn answer(mut self, context: &Context, notes: &mut Notes) -> Result<Neighborhood> {
        self.edge_filter.take_if(|filter| *filter == EdgeFilter::default());
        self.refuse_conflicts()?;
        let graph = context.graph()?;
        let origins = self.origins(graph, notes)?;
        let mut keys = self.edge_types.0.clone();
        keys.sort_by_key(|key| key.is_composed());

        let (mut steps, mut reached) = (Vec::new(), 0);
        for (position, origin) in origins.iter().enumerate() {
            for &key in &keys {
                let hops = hops(graph, origin, self.direction, key)?;
                reached += hops.len();
                steps.extend(self.ends(graph, origin, key, hops, notes)?.into_iter().map(|end| Step {
                    origin: position,
                    key,
                    end,
                }));
                self.doubt(graph, origin, key, notes)?;
            }
        }
        escalation::suggest(&self, &origins, &steps, context.host.hop_run(), notes);
        advice::give(&self, graph, &origins, &steps, reached, notes)?;
        Neighborhood::new(&self, graph, origins, steps, Window::new(self.offset, self.limit, 25))
    }
}

impl Neighbors {
    fn is_inward(&self) -> bool {
        matches!(self.direction, Direction::In)
    }

    fn asks_only(&self, key: EdgeKey) -> bool {
        self.edge_types.0 == [key]
    }

    fn refuse_conflicts(&self) -> Result<()> {
        let keys = &self.edge_types.0;
        self.filter.iter().try_for_each(NodeFilter::refuse_wildcards)?;
        self.edge_filter.iter().try_for_each(EdgeFilter::refuse_conflicts)?;
        let of_members = keys.iter().filter(|key| matches!(key, EdgeKey::OfMembers(_))).count();
        let composed = keys.iter().filter(|key| key.is_composed()).count();
        let problem = if self.edge_filter.is_some() && !self.asks_only(EdgeKey::CALLS) {
            "`edge_filter` needs edge_types to be exactly [\"CALLS\"]. Ask for the other edge types in a second call."
        } else if self.include_unresolved && self.edge_filter.is_some() {
            "`include_unresolved` and `edge_filter` are mutually exclusive, since an unresolved call has no callee to \
             test. Keep one."
        } else if self.include_unresolved && (self.is_inward() || !keys.contains(&EdgeKey::CALLS)) {
            "`include_unresolved` needs direction \"out\" and CALLS. Unresolved calls that could be to a method are \
             always among the `gaps` of its callers."
        } else if composed > 0 && self.is_inward() {
            "DECLARES.* and OVERRIDDEN_BY* lead only in direction \"out\". For the way back, walk the stored edges."
        } else if of_members > 0 && of_members < composed {
            "DECLARES.* starts at a type and OVERRIDDEN_BY* at a method, so they cannot be mixed. Make two calls."
        } else {
            return Ok(());
        };
        Err(Failure::new(problem))
    }

    fn origins(&self, graph: &Graph, notes: &mut Notes) -> Result<Vec<Target>> {
        let keys = &self.edge_types.0;
        let suits = |node: &_| match (self.asks_only(EdgeKey::CALLS), self.direction) {
            (true, _) => EdgeKey::CALLS.ends().1.fits(node),
            (false, direction) => keys.iter().any(|key| key.walked(direction).0.fits(node)),
        };
        let wanted = Wanted { kind: None, include_tests: self.include_tests, suits: &suits };
        let mut origins: Vec<Target> = Vec::new();
        for identifier in &self.ids.0 {
            let origin = locate(graph, identifier, wanted, notes)?;
            if let Some(key) = keys.iter().find(|key| key.is_composed() && !key.ends().0.fits(&origin.node)) {
                return Err(Failure::new(format!(
                    "{key} starts at a {}, which {} is not. `describe` shows the edge types that it has.",
                    key.ends().0,
                    quoted(&origin.node.fqn),
                )));
            }
            if origins.iter().all(|known| known.identifier() != origin.identifier()) {
                origins.push(origin);
            }
        }
        Ok(origins)
    }

    /// Filters, folds and orders the hops of one origin and key.
    fn ends(
        &self,
        graph: &Graph,
        origin: &Target,
        key: EdgeKey,
        hops: Vec<Hop>,
        notes: &mut Notes,
    ) -> Result<Vec<Reached>> {
        let mut kept: Vec<(Hop, Vec<u32>)> = Vec::new();
        let mut positions = FxHashMap::default();
        for hop in hops {
            if !self.admits(graph, &hop)? {
                continue;
            }
            let Some(call) = hop.call().filter(|_| self.dedup_calls) else {
                kept.push((hop, Vec::new()));
                continue;
            };
            let receiver = call.receiver_type.filter(|_| !self.is_inward());
            let position = *positions.entry((hop.other.id, hop.is_dispatch(), receiver)).or_insert(kept.len());
            let line = hop.edge.line;
            match kept.get_mut(position) {
                Some((_, lines)) => lines.push(line),
                None => kept.push((hop, vec![line])),
            }
        }
        if !self.include_tests {
            notes.omit_tests(kept.extract_if(.., |(hop, _)| hop.leads_to_test()).count());
        }
        let mut ends: Vec<_> = kept.into_iter().map(|(hop, lines)| Reached::Node(hop, lines)).collect();
        if self.include_unresolved && key == EdgeKey::Stored(EdgeKind::Calls) {
            ends.extend(gaps::own_sites(&origin.node).map(Reached::Unresolved));
            ends.sort_by_key(|end| match end {
                Reached::Node(hop, _) => (hop.edge.line, hop.call().map(|call| call.byte)),
                Reached::Unresolved(site) => (site.line, Some(site.byte)),
            });
        }
        Ok(ends)
    }

    fn admits(&self, graph: &Graph, hop: &Hop) -> Result<bool> {
        if let Some(filter) = &self.filter {
            filter.refuse_misfits(hop.other.id.kind())?;
            if !filter.admits(graph, &hop.other) {
                return Ok(false);
            }
        }
        match (&self.edge_filter, hop.call()) {
            (Some(filter), Some(call)) => Ok(filter.admits(call, hop.callee_role(graph)?)),
            _ => Ok(true),
        }
    }

    fn doubt(&self, graph: &Graph, origin: &Target, key: EdgeKey, notes: &mut Notes) -> Result<()> {
        let mut doubts = gaps::of_hop(graph, &origin.node, self.direction, key)?;
        if let Some(filter) = &self.filter {
            doubts.retain(|doubt| doubt.could_add(|file| filter.admits_file(graph, file)));
        }
        if let Some(receiver) = origin.receiver.as_ref().and_then(|ty| ty.file()) {
            doubts.retain(|doubt| doubt.could_add(|file| graph.layout().sees(file, receiver)));
        }
        notes.doubt(doubts, self.include_tests);
        Ok(())
    }
}
