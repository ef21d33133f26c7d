//! What the names in `sources`, `sinks` or `sanitizers` stand for.

use rustc_hash::FxHashMap;
use seamline_model::{Detail, EdgeKind, Node, NodeId, NodeKind};
use seamline_store::{Direction, Stored};
use seamline_taint::Danger;

use crate::failure::{Cause, Failure, Result};
use crate::graph::{Graph, is_callable, is_type, members, sender, simple_name};
use crate::hierarchy::Hierarchy;
use crate::lookup::{Matches, Target, Wanted, locate};
use crate::notes::Notes;
use crate::spelling::{did_you_mean, quoted};

/// No method is taken with more overriders than this.
pub(super) const WIDEST: usize = 200;

pub(super) fn dangers() -> [&'static str; 4] {
    Danger::ALL.map(Danger::name)
}

/// A library's member as its owner and its name.
pub(super) fn owner_and_name(member: &Node) -> (&str, &str) {
    (member.fqn.split('#').next().unwrap_or_default(), simple_name(member))
}

#[derive(Default)]
pub(super) struct Selection {
    pub(super) categories: Vec<&'static str>,
    pub(super) targets: Vec<Target>,
    /// The members that the targets come to, each with the only type of receiver that counts.
    members: FxHashMap<NodeId, Option<NodeId>>,
}

impl Selection {
    /// No names stand for all the categories.
    pub(super) fn read(
        graph: &Graph,
        names: &[String],
        categories: &[&'static str],
        notes: &mut Notes,
    ) -> Result<Self> {
        let mut selection = Self::default();
        if names.is_empty() {
            selection.categories.extend(categories);
        }
        for name in rejoined(names) {
            match categories.iter().find(|category| name.trim() == **category || name.trim() == category.to_uppercase())
            {
                Some(category) => selection.categories.push(category),
                None => selection.targets.extend(named(graph, &name, categories, notes)?),
            }
        }
        let mut hierarchy = Hierarchy::new(graph, WIDEST);
        for Target { node, receiver } in &selection.targets {
            for member in stands_for(graph, node)? {
                let overriders = hierarchy.overriders(&member)?.filter(|_| receiver.is_none()).unwrap_or_default();
                selection.members.extend(overriders.iter().map(|overrider| (overrider.id, None)));
                selection.members.insert(member.id, receiver.as_ref().map(|ty| ty.id));
            }
        }
        Ok(selection)
    }

    pub(super) fn require_methods(&self) -> Result<()> {
        match self.targets.iter().find(|it| !is_callable(&it.node) && !is_type(&it.node)) {
            Some(other) => {
                Err(Failure::new(format!("The sanitizer {} is not a method or a type.", quoted(&other.node.fqn))))
            }
            None => Ok(()),
        }
    }

    pub(super) fn has(&self, member: NodeId) -> bool {
        self.members.contains_key(&member)
    }

    /// `receiver` is the project's type through which a library's method is called.
    pub(super) fn has_callee(&self, callee: &Stored<Node>, receiver: Option<NodeId>) -> bool {
        let is_owner = |ty: &Stored<Node>| Some(ty.id) == receiver || ty.fqn == owner_and_name(callee).0;
        self.members.get(&callee.id).is_some_and(|only| only.is_none() || *only == receiver)
            || (callee.file().is_none() && self.targets.iter().any(|it| is_type(&it.node) && is_owner(&it.node)))
    }

    /// Whether a client or a producer that is named stands at this call.
    pub(super) fn has_site(&self, caller: NodeId, byte: u32) -> bool {
        let is_here =
            |node: &Stored<Node>| node.extent.start_byte == byte && sender(node).is_some_and(|it| it.id == caller);
        self.targets.iter().any(|it| is_here(&it.node))
    }
}

/// The command line parts a list at each comma, even in `run(String,int)`.
fn rejoined(names: &[String]) -> Vec<String> {
    let mut whole: Vec<String> = Vec::new();
    for name in names {
        match whole.last_mut().filter(|last| last.contains('(') && !last.contains(')')) {
            Some(open) => open.extend([",", name]),
            None => whole.push(name.clone()),
        }
    }
    whole
}

/// The methods of a type, the handlers of a route, the method of a declared client, or a member itself.
pub(super) fn stands_for(graph: &Graph, node: &Stored<Node>) -> Result<Vec<Stored<Node>>> {
    Ok(match node.detail {
        Detail::Symbol(_) if is_type(node) => members(node).filter(|member| is_callable(member)).collect(),
        Detail::Symbol(_) => vec![node.clone()],
        Detail::Route(_) => {
            let edges = graph.edges(node.id, Direction::In, &[EdgeKind::Exposes])?;
            edges
                .iter()
                .filter_map(|edge| graph.node_from(edge.holder(), edge.from).transpose())
                .collect::<Result<_>>()?
        }
        Detail::Client(_) | Detail::Producer(_) => {
            sender(node).filter(|member| member.extent.start_byte == node.extent.start_byte).into_iter().collect()
        }
    })
}

/// A name stands for all the overloads of a method, and for all the listeners of a topic.
fn named(graph: &Graph, name: &str, categories: &[&str], notes: &mut Notes) -> Result<Vec<Target>> {
    let mut matches = Matches::find(graph, name, None)?;
    matches.leave_out_tests();
    let mut targets: Vec<_> = matches.best().into_iter().map(|it| it.target).collect();
    if targets.iter().any(|it| it.node.id.kind() == NodeKind::Route) {
        targets.retain(|it| it.node.id.kind() == NodeKind::Route);
    }
    let family = |Target { node, .. }: &Target| match &node.detail {
        Detail::Symbol(_) if node.file().is_none() => None,
        Detail::Symbol(symbol) if is_callable(node) => symbol.parent.map(|parent| parent.to_string()),
        Detail::Route(route) if route.path.is_none() => Some(node.fqn.clone()),
        _ => Some(node.id.to_string()),
    };
    if targets.is_empty() {
        targets = inherited_by_library(graph, name, notes)?;
    }
    if targets.first().is_some_and(|first| targets.iter().all(|it| family(it) == family(first))) {
        return Ok(targets);
    }
    let wanted = Wanted { kind: None, include_tests: false, suits: &|_| true };
    locate(graph, name, wanted, notes).map(|only| vec![only]).map_err(|mut failure| {
        if matches!(failure.cause, Cause::UnknownName { .. }) {
            let library =
                if name.contains(['#', '.']) { " A library's method is known only if the code calls it." } else { "" };
            let nearest = did_you_mean(name, categories.iter().copied());
            let listed = if categories.is_empty() {
                String::new()
            } else {
                format!(" The categories are {}.", categories.join(", "))
            };
            failure.message = format!("{}{library}{listed}{nearest}", failure.message);
        }
        failure
    })
}

/// The index has no supertypes of libraries, but those that people leave out end their subtypes' names:
/// `HttpServletRequest#getParameter` is `ServletRequest`'s.
fn inherited_by_library(graph: &Graph, name: &str, notes: &mut Notes) -> Result<Vec<Target>> {
    let head = name.split('(').next().unwrap_or_default().trim().replace("::", "#");
    let Some((ty, method)) = head.rsplit_once(['#', '.']) else { return Ok(Vec::new()) };
    let ty = ty.rsplit('.').next().unwrap_or(ty);
    if !graph.named(ty)?.iter().any(|it| it.file().is_none() && is_type(it)) {
        return Ok(Vec::new());
    }
    let is_above = |it: &Stored<Node>| owner_and_name(it).0.rsplit('.').next().is_some_and(|owner| ty.ends_with(owner));
    let found: Vec<_> = graph.named(method)?.into_iter().filter(|it| it.file().is_none() && is_above(it)).collect();
    if let Some(first) = found.first() {
        notes.advise(format!("{} is taken as `{}#{method}`.", quoted(name), owner_and_name(first).0));
    }
    Ok(found.into_iter().map(Target::from).collect())
}
