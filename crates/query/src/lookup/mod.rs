//! Finds the nodes that an identifier names. `resolve` is this lookup, and every id argument goes through it.

mod by_file;
mod gateway;
mod near;
mod seams;
mod symbols;

use seamline_model::{Node, NodeId, NodeKind};
use seamline_store::Stored;
use serde::Serialize;

use crate::failure::{Cause, Failure, Result};
use crate::gaps;
use crate::graph::{Graph, in_module, is_test, names_by_file, names_of, split_package};
use crate::notes::{Notes, Omitted};
use crate::row::{NodeRef, SITE_PREFIX};
use crate::spelling::quoted;
use crate::text::Names;

pub(crate) use near::near_matches;
pub(crate) use symbols::ends_with_name;

/// A node, as an identifier names it.
#[derive(Clone)]
pub(crate) struct Target {
    pub(crate) node: Stored<Node>,
    /// Set where a library method is named through the project's type that inherits it: `Owners#findById`.
    pub(crate) receiver: Option<Stored<Node>>,
}

impl From<Stored<Node>> for Target {
    fn from(node: Stored<Node>) -> Self {
        Self { node, receiver: None }
    }
}

impl Target {
    fn member(&self) -> &str {
        self.node.fqn.rsplit_once('#').map_or("", |(_, member)| member)
    }

    /// The exact identifier, for the arguments of a hint.
    pub(crate) fn identifier(&self) -> String {
        self.receiver.as_ref().map_or_else(|| self.node.id.to_string(), |ty| format!("{}#{}", ty.fqn, self.member()))
    }

    pub(crate) fn name(&self, names: &Names) -> String {
        match &self.receiver {
            Some(ty) => format!("{}#{}", split_package(ty).1, self.member()),
            None => names.of(&self.node),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Reason {
    ExactId,
    ExactFqn,
    FileLine,
    RouteMethodPath,
    ClientTargetPath,
    FqnSuffix,
    RouteTemplate,
    /// `Type#method` without parameters, or in another spelling.
    MemberName,
    InheritedMember,
    ShortName,
    ClientTarget,
    ProducerTopic,
    RouteTopic,
    ProducerTopicPrefix,
    /// A path with values in place of the route's variables.
    RouteMatch,
    /// A path that a gateway rewrites and sends to the route.
    GatewayPath,
    /// A client's verb and path. The same words name the route that it calls, which comes first.
    ClientRequest,
}

impl Reason {
    /// A match hides all those of a higher rank.
    fn rank(self) -> u8 {
        match self {
            Self::ExactId | Self::ExactFqn | Self::FileLine => 0,
            Self::RouteMethodPath | Self::ClientTargetPath => 1,
            Self::FqnSuffix | Self::RouteTemplate => 2,
            Self::MemberName | Self::InheritedMember => 3,
            Self::ShortName | Self::ClientTarget | Self::ProducerTopic | Self::RouteTopic => 4,
            Self::ProducerTopicPrefix | Self::RouteMatch | Self::GatewayPath => 5,
            Self::ClientRequest => 6,
        }
    }

    pub(crate) fn is_exact(self) -> bool {
        self.rank() == 0
    }
}

pub(crate) struct Match {
    pub(crate) target: Target,
    pub(crate) reason: Reason,
}

impl Match {
    fn new(node: Stored<Node>, reason: Reason) -> Self {
        Self { target: node.into(), reason }
    }
}

/// All that an identifier could name, however weakly.
pub(crate) struct Matches(Vec<Match>);

impl Matches {
    pub(crate) fn find(graph: &Graph, identifier: &str, kind: Option<NodeKind>) -> Result<Self> {
        let identifier = identifier.trim();
        if identifier.is_empty() {
            return Err(Failure::new("The identifier is blank. Give an id, a name such as `Type#method`, or a route."));
        }
        if identifier.starts_with(SITE_PREFIX) {
            return Err(Failure::new(format!(
                "{} is an unresolved call site, not a node. `neighbors` with include_unresolved lists those of a method.",
                quoted(identifier)
            )));
        }
        let mut matches = Self(unfiltered(graph, identifier, kind)?);
        matches.0.retain(|it| kind.is_none_or(|kind| it.target.node.id.kind() == kind));
        Ok(matches)
    }

    /// Keeps the matches that pass, unless none does.
    fn prefer(&mut self, passes: impl Fn(&Match) -> bool) {
        if self.0.iter().any(&passes) {
            self.0.retain(passes);
        }
    }

    /// Drops the matches in tests, except those that are named exactly, and counts the ones that would have shown.
    pub(crate) fn leave_out_tests(&mut self) -> usize {
        let is_left_out = |it: &Match| is_test(&it.target.node) && !it.reason.is_exact();
        let best_kept = self.0.iter().filter(|it| !is_left_out(it)).map(|it| it.reason.rank()).min().unwrap_or(u8::MAX);
        self.0.extract_if(.., |it| is_left_out(it)).filter(|it| it.reason.rank() <= best_kept).count()
    }

    /// An exact match hides weaker ones, and the project's nodes hide those of libraries.
    pub(crate) fn best(mut self) -> Vec<Match> {
        self.prefer(|it| it.reason.is_exact() || it.target.receiver.is_some() || it.target.node.file().is_some());
        let best = self.0.iter().map(|it| it.reason.rank()).min();
        self.0.retain(|it| Some(it.reason.rank()) == best);
        self.0
    }
}

fn unfiltered(graph: &Graph, identifier: &str, kind: Option<NodeKind>) -> Result<Vec<Match>> {
    // The text rendering writes the id after a name that is not unique, and the two may come back together.
    if let Some(id) = identifier.rsplit(' ').next().and_then(NodeId::parse) {
        return Ok(graph.node(id)?.map(|node| Match::new(node, Reason::ExactId)).into_iter().collect());
    }
    let mut matches = symbols::at_line(graph, identifier)?;
    if !matches.is_empty() {
        return Ok(matches);
    }
    let (place, name) = split_place(graph, identifier);
    if kind.is_none_or(|kind| kind == NodeKind::Symbol) {
        matches = symbols::named(graph, name)?;
        matches.retain(|it| !names_by_file(&it.target.node));
        matches.extend(by_file::named(graph, name)?);
    }
    if kind != Some(NodeKind::Symbol) && !name.contains('#') && !matches.iter().any(|it| it.reason.is_exact()) {
        matches.extend(seams::named(graph, name)?);
    }
    if let Some(place) = place {
        let home = |it: &Match| it.target.receiver.clone().unwrap_or_else(|| it.target.node.clone());
        matches
            .retain(|it| home(it).file().is_some_and(|file| in_module(file, place) || graph.in_service(file, place)));
    }
    Ok(matches)
}

/// Splits the module or service off `orders:OrderService`.
fn split_place<'a>(graph: &Graph, identifier: &'a str) -> (Option<&'a str>, &'a str) {
    let is_place = |name: &str| {
        graph.layout().modules.iter().any(|module| {
            names_of(module)
                .chain([module.path.as_str()])
                .chain(module.path.rsplit('/').next())
                .any(|known: &str| known == name)
        })
    };
    match identifier.split_once(':') {
        Some((place, name)) if !name.starts_with(':') && is_place(place) => (Some(place), name.trim_start()),
        _ => (None, identifier),
    }
}

/// What a tool knows of the node that an id argument must name.
#[derive(Clone, Copy)]
pub(crate) struct Wanted<'a> {
    pub(crate) kind: Option<NodeKind>,
    pub(crate) include_tests: bool,
    /// Nodes that make no sense for the question give way to those that do: a field has no callers.
    pub(crate) suits: &'a dyn Fn(&Node) -> bool,
}

/// The one node that an id argument names.
pub(crate) fn locate(graph: &Graph, identifier: &str, wanted: Wanted, notes: &mut Notes) -> Result<Target> {
    let mut matches = Matches::find(graph, identifier, wanted.kind)?;
    matches
        .prefer(|it| (wanted.suits)(&it.target.node) || (it.reason.rank() <= 2 && !it.target.node.fqn.contains('#')));
    if !wanted.include_tests {
        matches.prefer(|it| it.reason.is_exact() || !is_test(&it.target.node));
    }
    let mut best = matches.best();
    if best.len() > 1 {
        let message = format!("{} names {} nodes. Pass one of them.", quoted(identifier), best.len());
        return Err(Failure::caused(Cause::Ambiguous(Candidates::new(graph, &best)), message));
    }
    best.pop().map(|only| only.target).map_or_else(|| Err(unknown(graph, identifier.trim(), notes)?), Ok)
}

fn unknown(graph: &Graph, identifier: &str, notes: &mut Notes) -> Result<Failure> {
    doubt_absence(graph, identifier, true, notes)?;
    let near_matches = near_matches(graph, identifier)?;
    let next = match near_matches.first() {
        Some(nearest) => format!("Did you mean {}?", quoted(split_package(nearest).1)),
        None if NodeId::parse(identifier).is_some() => "It may have been renamed or moved: `resolve` its name.".into(),
        None => "Try `search`.".into(),
    };
    let message = format!("Nothing in the index is named {}. {next}", quoted(identifier));
    Ok(Failure::caused(Cause::UnknownName { near_matches }, message))
}

/// Notes the unread text that could declare a symbol which was not found.
pub(crate) fn doubt_absence(graph: &Graph, identifier: &str, include_tests: bool, notes: &mut Notes) -> Result<()> {
    let doubts = if identifier.contains('/') && !identifier.contains("::") {
        gaps::of_listing(graph, NodeKind::Route, None)?
    } else {
        gaps::of_listing(graph, NodeKind::Symbol, Some(&symbols::Pattern::parse(identifier).name))?
    };
    notes.doubt(doubts, include_tests);
    // An id is of the index, and a `#` is of the JVM.
    if !identifier.contains('#') && NodeId::parse(identifier).is_none() {
        notes.gaps.extend(gaps::of_other_languages(graph)?);
    }
    Ok(())
}

/// The first few of the nodes that fit an identifier equally well.
#[derive(Serialize)]
pub(crate) struct Candidates {
    candidates: Vec<Candidate>,
    pub(crate) total: usize,
}

#[derive(Serialize)]
struct Candidate {
    node: NodeRef,
    score: f64,
    reason: Reason,
}

impl Candidates {
    const MOST: usize = 10;

    pub(crate) fn new(graph: &Graph, matches: &[Match]) -> Self {
        let candidate = |Match { target, reason }: &Match| Candidate {
            node: NodeRef::new(graph, &target.node),
            score: f64::from(10 - reason.rank()) / 10.0,
            reason: *reason,
        };
        Self { candidates: matches.iter().take(Self::MOST).map(candidate).collect(), total: matches.len() }
    }

    pub(crate) fn nodes(&self) -> impl Iterator<Item = &NodeRef> {
        self.candidates.iter().map(|candidate| &candidate.node)
    }

    pub(crate) fn shrink(&mut self) -> bool {
        self.candidates.len() > 2 && self.candidates.pop().is_some()
    }

    pub(crate) fn omitted(&self) -> Option<Omitted> {
        let count = self.total - self.candidates.len();
        let how = "add the type, package or parameters, or a service or module as in `orders:Type`";
        (count > 0).then(|| Omitted { what: "candidates", count, how: how.into() })
    }
}
