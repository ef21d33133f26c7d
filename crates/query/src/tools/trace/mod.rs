//! `trace`: many hops in one call, as a tree.

mod collapse;
mod diagram;
mod noise;
mod options;
mod outline;
mod rank;
mod reach;
mod rows;
mod seams;
mod seeds;
mod shortest;
mod shown;
mod steps;
mod tree;
mod walk;

use self::noise::Noise;
pub(super) use self::options::Way;
use self::options::{Options, Unlisted};
use self::rank::RankBy;
pub(super) use self::shortest::{Arrival, Search};
use self::shown::Traced;
use crate::argument::NonEmpty;
use crate::edge_key::EdgeKey;
use crate::failure::Result;
use crate::filter::{EdgeFilter, NodeFilter};
use crate::host::Context;
use crate::notes::Notes;
use crate::page::Limit;
use crate::tool::{Command, Tool, ToolSet};
use seamline_model::Role;

arguments! {
    pub(super) struct Trace {
        /// Methods, routes, types or services, by id or name.
        ids: NonEmpty<String>,
        /// in: callers.
        direction: Way = "out",
        /// As in `neighbors`. Default: calls, requests, messages.
        edge_types: Vec<Unlisted<EdgeKey>>,
        /// Replaces `edge_types` inward.
        in_edge_types: Vec<Unlisted<EdgeKey>>,
        /// Replaces `edge_types` outward.
        out_edge_types: Vec<Unlisted<EdgeKey>>,
        /// How many calls deep, up to 16.
        max_depth: usize = 3,
        /// Go on into other services.
        cross_service: Option<bool>,
        /// How many service boundaries one path may cross. Implies `cross_service`.
        cross_service_depth: Option<usize>,
        /// Most children of a node; 0: all.
        fan_out_cap: usize = 5,
        /// Roles to show but not enter.
        prune_roles: Vec<Unlisted<Role>>,
        /// Drops the nodes that fail it, with the keys of `find`'s filter. A member has its type's role.
        filter: Option<NodeFilter>,
        /// Tests each call, as in `neighbors`.
        edge_filter: Option<EdgeFilter>,
        /// Kinds of call that are otherwise left out.
        include: Vec<Noise>,
        /// Fold short methods that only pass a call on.
        collapse_trivial: bool = true,
        /// The roles whose methods may be folded. Default: OTHER, SERVICE, COMPONENT.
        trivial_roles: Vec<Unlisted<Role>>,
        /// The fewest calls in a chain that is folded.
        trivial_chain_min_length: usize = 2,
        /// The order of `ranked_leaves`.
        rank_by: Option<RankBy>,
        /// The most `ranked_leaves`.
        max_paths: usize = 20,
        /// The walk ends when it has met this many nodes, pruned ones included.
        max_nodes_discovered: usize = 500,
        /// Doubles `max_nodes_discovered` while fewer nodes than this are left after pruning.
        min_result_nodes: Option<usize>,
        /// Nodes to show, past 10 KB.
        limit: Option<Limit>,
        /// Add numbered source lines.
        include_source: bool,
        /// Also walk test code.
        include_tests: bool,
    }
}

impl Tool for Trace {
    const NAME: &str = "trace";
    const SET: ToolSet = ToolSet::Core;
    const DESCRIPTION: &str = "Follow a whole flow in one call, as a tree: what a route or method runs, or what leads \
        to it. Goes through interfaces to the injected beans. Stops at another service, naming its route or caller.";
    const COMMANDS: &[Command] =
        &[Command { name: "trace", about: "Follow calls for several hops", operands: &["ids"], presets: &[] }];
    const TERSE: &[&str] = &[
        "in_edge_types",
        "out_edge_types",
        "max_depth",
        "cross_service_depth",
        "filter",
        "edge_filter",
        "collapse_trivial",
        "trivial_roles",
        "trivial_chain_min_length",
        "rank_by",
        "max_paths",
        "max_nodes_discovered",
        "min_result_nodes",
        "include_source",
        "include_tests",
    ];
    const HAS_DIAGRAM: bool = true;
    const OVERRULES: &[[&str; 2]] =
        &[["edge_types", "in_edge_types"], ["edge_types", "out_edge_types"], ["cross_service_depth", "cross_service"]];

    type Reply = Traced;

    fn answer(self, context: &Context, notes: &mut Notes) -> Result<Traced> {
        let options = Options::new(self, notes)?;
        let graph = context.graph()?;
        options.request.filter.iter().for_each(|filter| filter.advise_on_values(graph, notes));
        let seeds = seeds::find(graph, &options, notes)?;
        let mut tree = walk::walk(graph, &options, seeds, notes)?;
        collapse::fold_chains(&mut tree, &options);
        let traced = Traced::new(graph, &options, tree, notes)?;
        notes.walk = Some(reach::of(graph, &options, &traced.tree)?);
        Ok(traced)
    }
}
