//! The reply of `trace`: as much of the tree as fits, and counts of the rest.

use rustc_hash::FxHashMap;
use seamline_model::{Node, NodeId};
use seamline_store::{Direction, Stored};

use super::options::{Options, Way};
use super::rank::{self, RankBy};
use super::rows;
use super::steps::Stepper;
use super::tree::{Cut, Cuts, Stop, Tree, place};
use crate::connection::route_of;
use crate::excerpt::{Excerpt, lines_of};
use crate::failure::Result;
use crate::graph::Graph;
use crate::notes::{Notes, Omitted};
use crate::page::Window;
use crate::reply::{BUDGET, Body};
use crate::row::NodeRef;
use crate::seam_rows::handlers;
use crate::spelling::count;
use crate::text::{Names, Text};

/// More could not fit in a reply, without and with their source.
const MOST_NODES: [usize; 2] = [120, 40];
/// Source is cut to this many lines of a method before any node goes.
const FEWEST_LINES: usize = 8;

pub(crate) struct Traced {
    pub(super) tree: Tree,
    /// Every item, the most important first. The reply has the first `length`.
    order: Vec<usize>,
    /// Each item's place in `order`.
    places: Vec<usize>,
    length: usize,
    is_budgeted: bool,
    pub(super) direction: Way,
    pub(super) rank_by: RankBy,
    pub(super) max_paths: usize,
    pub(super) services: Vec<String>,
    pub(super) rows: FxHashMap<NodeId, NodeRef>,
    pub(super) sources: FxHashMap<NodeId, Excerpt>,
    handlers: FxHashMap<NodeId, Stored<Node>>,
}

impl Traced {
    pub(super) fn new(graph: &Graph, options: &Options, mut tree: Tree, notes: &mut Notes) -> Result<Self> {
        let request = &options.request;
        let order = rank::by_importance(graph, &tree);
        let window = Window::new(None, request.limit, MOST_NODES[usize::from(request.include_source)]);
        let mut places = vec![usize::MAX; tree.items.len()];
        for (position, &at) in order.iter().enumerate() {
            places[at] = position;
        }
        (tree.stats.nodes_after_pruning, tree.stats.edges_after_pruning) =
            (order.len(), order.len() - tree.roots.len());
        let mut traced = Self {
            services: services(graph, &tree, &order),
            length: order.len().min(window.end()),
            is_budgeted: window.budgeted,
            tree,
            order,
            places,
            direction: request.direction,
            rank_by: request.rank_by.unwrap_or_default(),
            max_paths: request.max_paths,
            rows: FxHashMap::default(),
            sources: FxHashMap::default(),
            handlers: FxHashMap::default(),
        };
        traced.read_details(graph, options, notes)?;
        traced.account(options, notes);
        Ok(traced)
    }

    /// What is worth reading only for the nodes that may be shown.
    fn read_details(&mut self, graph: &Graph, options: &Options, notes: &mut Notes) -> Result<()> {
        let mut stepper = Stepper::new(graph, options);
        for &at in &self.order[..self.length] {
            let item = &mut self.tree.items[at];
            if item.depth >= options.request.max_depth && item.stop.is_none() {
                item.cuts.add(Cut::MaxDepth, stepper.count_beyond(&item.step.target, item.step.direction)?);
            }
            let node = item.node();
            self.rows.extend(rows::listed(item).map(|node| (node.id, NodeRef::new(graph, node))));
            if route_of(node).is_some() {
                self.handlers.extend(handlers(graph, node)?.into_iter().take(1).map(|handler| (node.id, handler)));
            }
            let has_body = node.symbol().is_some() && !crate::graph::is_type(node);
            if let Some(file) = node.file().filter(|_| options.request.include_source && has_body) {
                match graph.source(file) {
                    Some(text) => self.sources.extend([(node.id, Excerpt::new(lines_of(&text, node.extent)))]),
                    None => {
                        notes.advise("Some source is not shown, because its file has changed since it was indexed.");
                    }
                }
            }
        }
        Ok(())
    }

    fn account(&self, options: &Options, notes: &mut Notes) {
        let items = || self.order.iter().chain(&self.tree.idle_roots).map(|&at| &self.tree.items[at]);
        let cut = |cuts: &[Cut]| items().flat_map(|item| cuts.iter().filter_map(|cut| item.cuts.0.get(cut))).sum();
        let stopped = |stop| items().filter(|item| item.stop == Some(stop)).count();
        let further = if options.crossings == 0 { "set cross_service" } else { "raise cross_service_depth" };
        notes.omit("service_boundaries", stopped(Stop::ServiceBoundary), further);
        notes.omit("fan_out", cut(&[Cut::FanOut]), "raise fan_out_cap; 0 lifts it");
        notes.omit(
            "wide_dispatch",
            items().filter(|it| it.step.is_too_wide).count(),
            "trace that method, or set fan_out_cap to 0",
        );
        notes.omit("deeper_nodes", cut(&[Cut::MaxDepth]), "raise max_depth, or trace from a leaf");
        notes.omit(
            "unexplored_nodes",
            cut(&[Cut::NodeBudget]) + stopped(Stop::NodeBudget),
            "raise max_nodes_discovered",
        );
        notes.omit("filtered_nodes", cut(&[Cut::Filter]), "loosen filter or edge_filter");
        notes.omit(
            "minor_calls",
            cut(&[Cut::Accessors, Cut::Logging, Cut::Library]),
            "include accessors, logging, library",
        );
        notes.omit_tests(cut(&[Cut::Tests]));
        if !self.tree.idle_roots.is_empty() {
            notes.advise(format!(
                "Not listed, since they lead nowhere: {}.",
                count(self.tree.idle_roots.len(), "route")
            ));
        }
        if let Some(least) = options.request.min_result_nodes.filter(|least| self.order.len() < *least) {
            notes
                .advise(format!("Pruning left {}, fewer than the {least} asked for.", count(self.order.len(), "node")));
        }
        if options.directions().contains(&Direction::In) {
            let roots = self.tree.roots.iter().map(|&at| &self.tree.items[at]);
            roots.filter(|root| root.children.is_empty()).for_each(|root| notes.note_entry_point(root.node()));
        }
    }

    pub(super) fn is_whole(&self) -> bool {
        self.length == self.order.len()
    }

    pub(super) fn shown(&self) -> &[usize] {
        &self.order[..self.length]
    }

    fn among(&self, items: &[usize]) -> impl Iterator<Item = usize> {
        items.iter().copied().filter(|&at| self.places[at] < self.length)
    }

    pub(super) fn roots(&self) -> impl Iterator<Item = usize> {
        self.among(&self.tree.roots)
    }

    pub(super) fn children(&self, at: usize) -> impl Iterator<Item = usize> {
        self.among(&self.tree.items[at].children)
    }

    pub(super) fn repeats(&self, at: usize) -> impl Iterator<Item = usize> {
        self.among(&self.tree.items[at].repeats)
    }

    pub(super) fn cuts(&self, at: usize) -> Cuts {
        let item = &self.tree.items[at];
        let (mut cuts, shown) = (item.cuts.clone(), self.children(at).chain(self.repeats(at)).count());
        cuts.add(Cut::ReplySize, item.children.len() + item.repeats.len() - shown);
        cuts
    }

    pub(super) fn has_handler(&self, at: usize) -> bool {
        self.handlers.contains_key(&self.tree.items[at].node().id)
    }

    /// A route's handler, unless it stands next to the route in the tree.
    pub(super) fn unlisted_handler(&self, at: usize) -> Option<&Stored<Node>> {
        let item = &self.tree.items[at];
        let mut adjacent = item.parent.into_iter().chain(self.children(at));
        self.handlers
            .get(&item.node().id)
            .filter(|handler| adjacent.all(|it| self.tree.items[it].node().id != handler.id))
    }

    fn shown_sources(&self) -> impl Iterator<Item = &Excerpt> {
        self.shown().iter().filter_map(|&at| self.sources.get(&self.tree.items[at].node().id))
    }

    fn shorten_sources(&mut self, fewest: usize) -> bool {
        let longest = self.shown_sources().map(Excerpt::len).max().unwrap_or(0);
        for source in self.sources.values_mut() {
            while source.len() > fewest.max(longest * 3 / 4) && source.shrink() {}
        }
        longest > fewest
    }
}

/// Those that a request or a message of the walk goes to or comes from.
fn services(graph: &Graph, tree: &Tree, order: &[usize]) -> Vec<String> {
    let entries = order.iter().map(|&at| &tree.items[at]).filter(|item| item.step.crosses());
    let mut names: Vec<_> = entries.filter_map(|it| Some(graph.owner(place(it.target()).file()?).to_owned())).collect();
    names.sort_unstable();
    names.dedup();
    names
}

impl Body for Traced {
    fn is_empty(&self) -> bool {
        self.tree
            .roots
            .iter()
            .all(|&at| self.tree.items[at].children.is_empty() && self.tree.items[at].repeats.is_empty())
    }

    fn headline(&self, names: &Names) -> String {
        let seeds = match (&self.tree.services[..], &self.tree.roots[..]) {
            ([], [only]) => self.tree.items[*only].target().name(names),
            ([only], _) => only.clone(),
            (_, roots) => count(roots.len(), "seed"),
        };
        let preposition = match self.direction {
            Way::Out => "out of",
            Way::In => "into",
            Way::Both => "around",
        };
        format!("{} {preposition} {seeds}", count(self.tree.stats.edges_after_pruning, "step"))
    }

    fn write(&self, text: &mut Text) {
        self.write_outline(text);
    }

    fn diagram(&self, names: &Names) -> Option<String> {
        Some(self.flowchart(names))
    }

    fn shrink_from(&mut self, bytes: usize) -> bool {
        if !self.is_budgeted {
            return false;
        }
        if self.shorten_sources(FEWEST_LINES) {
            return true;
        }
        if self.length <= 1 {
            return self.shorten_sources(1);
        }
        self.length = (self.length * BUDGET / bytes).clamp(1, self.length - 1);
        true
    }

    fn omitted(&self) -> Vec<Omitted> {
        let mut omitted = Vec::new();
        Omitted::add(&mut omitted, "nodes", self.order.len() - self.length, "trace from a node, or set a higher limit");
        omitted.extend(Excerpt::omitted(self.shown_sources()));
        omitted
    }
}
