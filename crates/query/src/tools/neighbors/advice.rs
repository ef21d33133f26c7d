//! What `neighbors` says beside its rows: why a hop is empty, and where to go next.

use seamline_model::{CallStrategy, EdgeAttrs, EdgeKind, Match, NodeKind, Role, SourceLayer};
use seamline_store::Direction;

use super::escalation::HIGH_FAN_OUT;
use super::{Neighbors, Step};
use crate::connection::{is_placeholder, route_of};
use crate::edge_key::{EdgeKey, End};
use crate::failure::Result;
use crate::gaps;
use crate::graph::{Graph, is_type, members};
use crate::hop::{Hop, hops};
use crate::lookup::Target;
use crate::notes::{Hint, Notes};
use crate::spelling::count;

/// `reached` counts the edges before any filter.
pub(super) fn give(
    request: &Neighbors,
    graph: &Graph,
    origins: &[Target],
    steps: &[Step],
    reached: usize,
    notes: &mut Notes,
) -> Result<()> {
    let asks_calls = request.edge_types.0.contains(&EdgeKey::CALLS);
    if asks_calls && request.is_inward() {
        for origin in origins {
            notes.note_entry_point(&origin.node);
        }
    }
    on_filters(request, graph, steps, reached, notes);
    if steps.iter().filter_map(Step::hop).any(is_uncertain) {
        notes.advise("Some rows are not certain: see their confidence, strategy and match.");
    }
    for origin in origins {
        for &key in &request.edge_types.0 {
            count_member_edges(graph, origin, request.direction, key, notes)?;
        }
    }
    // Any route may be called from code in another language. Only where that leaves none would it pass for unused.
    let is_endpoint = |origin: &Target| route_of(&origin.node).is_some_and(|route| route.path.is_some());
    let http = EdgeKey::Stored(EdgeKind::HttpCalls);
    let asks_clients = request.is_inward() && request.edge_types.0.contains(&http) && origins.iter().any(is_endpoint);
    if asks_clients && steps.iter().all(|step| step.key != http) {
        notes.gaps.extend(gaps::of_other_languages(graph)?);
    }
    let ([origin], 0) = (origins, request.offset.unwrap_or(0)) else { return Ok(()) };
    if reached == 0 {
        on_empty_hop(request, origin, notes);
    } else if let ([key], Some(first)) = (request.edge_types.0.as_slice(), steps.first().and_then(Step::hop)) {
        notes.hints(onward(origin, request.direction, *key, first));
    }
    if asks_calls && !request.is_inward() && !request.include_unresolved {
        let calls = steps.iter().filter(|step| step.key == EdgeKey::CALLS).count();
        if calls >= HIGH_FAN_OUT && request.edge_filter.is_none() {
            notes
                .hint(Hint::step("high fanout", origin.identifier(), Direction::Out, EdgeKey::CALLS, "").high_fanout());
        }
        if let sites @ 1.. = gaps::own_sites(&origin.node).count() {
            notes.advise(format!("include_unresolved lists {} among the rows.", count(sites, "unresolved call")));
        }
    }
    Ok(())
}

fn is_uncertain(hop: &Hop) -> bool {
    match &hop.edge.attrs {
        EdgeAttrs::Call(call) => call.strategy == CallStrategy::SoleCandidate,
        EdgeAttrs::Link(link) => {
            matches!(link.matched, Some(Match::Ambiguous | Match::Unresolved))
                || matches!(link.strategy.parse(), Ok(SourceLayer::LayerCSource | SourceLayer::LayerBFqn))
        }
        EdgeAttrs::None | EdgeAttrs::Injection(_) => false,
    }
}

fn on_filters(request: &Neighbors, graph: &Graph, steps: &[Step], reached: usize, notes: &mut Notes) {
    let is_emptied = steps.is_empty() && reached > 0;
    if let Some(filter) = &request.filter {
        filter.advise_on_values(graph, notes);
        let wants_role = filter.role.as_deref().is_some_and(|role| role != <&str>::from(Role::Other));
        if wants_role && request.edge_types.0.contains(&EdgeKey::CALLS) {
            notes.advise(
                "filter.role tests the method, whose role is OTHER. For its type's role use filter.declaring_role or \
                 edge_filter.callee_declaring_role.",
            );
        }
    }
    if let Some(filter) = &request.edge_filter {
        filter.advise_on_values(notes);
    }
    if is_emptied && notes.omitted.is_empty() {
        notes.advise(format!("The filters dropped all of {}.", count(reached, "edge")));
    }
}

/// A type has no callers or routes of its own, and an empty answer must not suggest that its members have none.
fn count_member_edges(
    graph: &Graph,
    origin: &Target,
    direction: Direction,
    key: EdgeKey,
    notes: &mut Notes,
) -> Result<()> {
    let belongs_to_members = key == EdgeKey::CALLS || (!key.is_composed() && key.walked(direction).0 == End::Member);
    if !is_type(&origin.node) || !belongs_to_members {
        return Ok(());
    }
    let mut edges = 0;
    for member in members(&origin.node).filter(|member| !is_type(member)) {
        edges += hops(graph, &member.into(), direction, key)?.len();
    }
    notes.omit("edges_of_members", edges, "they belong to the type's members: pass those as ids");
    let (next, reason) = match key {
        EdgeKey::Stored(kind) if key != EdgeKey::CALLS => (EdgeKey::OfMembers(kind), "the same edges of its members"),
        _ => (EdgeKey::Stored(EdgeKind::Declares), "list its members"),
    };
    notes.hint(Hint::step("type-level requery", origin.identifier(), Direction::Out, next, reason).advisory());
    Ok(())
}

fn on_empty_hop(request: &Neighbors, origin: &Target, notes: &mut Notes) {
    let reverse = if request.is_inward() { Direction::Out } else { Direction::In };
    let is_explained = !notes.hints.is_empty();
    for &key in request.edge_types.0.iter().filter(|_| !is_explained) {
        let ((start, end), (from, to)) = (key.walked(request.direction), key.ends());
        let reason = format!("{key} goes from a {from} to a {to}");
        if start.fits(&origin.node) {
            continue;
        }
        notes.hint(if end.fits(&origin.node) {
            Hint::step("wrong direction", origin.identifier(), reverse, key, &reason).advisory()
        } else {
            let args = serde_json::json!({ "id": origin.identifier() });
            Hint::call("wrong subject kind", "describe", args, reason).advisory()
        });
    }
    let crosses_services = |key: &EdgeKey| matches!(key, EdgeKey::Stored(EdgeKind::HttpCalls | EdgeKind::AsyncCalls));
    if origin.node.id.kind() != NodeKind::Symbol
        && notes.hints.is_empty()
        && request.edge_types.0.iter().any(crosses_services)
    {
        notes.advise("The other end may be outside the indexed tree.");
    }
}

/// The steps that usually follow this one, taken from its first row.
fn onward(origin: &Target, direction: Direction, key: EdgeKey, first: &Hop) -> Vec<Hint> {
    use Direction::{In, Out};
    use EdgeKey::{OfMembers, OfOverriders, Stored};
    use EdgeKind as Kind;

    let next =
        |label, direction, kind| vec![Hint::step(label, first.other.id, direction, Stored(kind), "for the first row")];
    match (key, direction) {
        _ if is_placeholder(&first.other) => Vec::new(),
        (Stored(Kind::Declares), Out) if is_type(&origin.node) => {
            let rollup =
                |label, kind| Hint::step(label, origin.node.id, Out, OfMembers(kind), "for all members at once");
            vec![rollup("clients via members", Kind::DeclaresClient), rollup("routes via members", Kind::Exposes)]
        }
        (Stored(Kind::DeclaresClient) | OfMembers(Kind::DeclaresClient) | OfOverriders(Kind::DeclaresClient), Out) => {
            next("HTTP targets", Out, Kind::HttpCalls)
        }
        (
            Stored(Kind::DeclaresProducer) | OfMembers(Kind::DeclaresProducer) | OfOverriders(Kind::DeclaresProducer),
            Out,
        ) => next("async targets", Out, Kind::AsyncCalls),
        (OfMembers(Kind::Exposes) | Stored(Kind::HttpCalls | Kind::AsyncCalls), Out) => {
            next("handler", In, Kind::Exposes)
        }
        (Stored(Kind::Exposes), In) => next("callers", In, Kind::Calls),
        (Stored(Kind::HttpCalls), In) => next("declaring method", In, Kind::DeclaresClient),
        (Stored(Kind::AsyncCalls), In) => next("declaring method", In, Kind::DeclaresProducer),
        _ => Vec::new(),
    }
}
