//! A node's role: the kinds of edge that it has, and the kinds that its neighbours have.

use crate::graph::{Edge, Graph};
use crate::lists::Lists;
use crate::matrix::{Matrix, cosine_distance, mean_direction, set_length};
use crate::units::Units;

/// The weight of a node's own kind in its profile, where all its counts weigh 1.
const KIND_WEIGHT: f32 = 0.25;
/// The weight of a node's context in its role, where its own profile and those of each side weigh 1.
const CONTEXT_WEIGHT: f32 = 0.6;

/// For each kind of edge in turn, how many come in and how many go out. Loose edges go out.
pub fn hom_profiles(graph: &Graph) -> Matrix<u32> {
    let mut counts = Matrix::zeros(graph.nodes.len(), 2 * usize::from(graph.schema.edge_kinds));
    let ends = graph.edges.iter().flat_map(|edge| [(edge.to, edge.kind, 0), (edge.from, edge.kind, 1)]);
    for (node, kind, side) in ends.chain(graph.loose.iter().map(|edge| (edge.from, edge.kind, 1))) {
        counts.row_mut(node as usize)[2 * usize::from(kind) + side] += 1;
    }
    counts
}

/// From 0 to 1, between two rows of [`role_vectors`].
pub fn role_distance(a: &[f32], b: &[f32]) -> f32 {
    cosine_distance(a, b).min(1.0)
}

/// Unit vectors of four parts: the node's profile, and the mean profiles of what it uses, of what uses it, and of its
/// context. A member's context is its owner. A type's is the types that name it in their headers, as a subclass names
/// its base and a repository its entity.
///
/// A node with no edges, or only incidental ones, has zeros. Vectors are comparable within one graph only.
pub fn role_vectors(graph: &Graph) -> Matrix<f32> {
    let graph = &graph.essential();
    let (count, units) = (graph.nodes.len(), Units::new(graph));
    let uses = graph.edges.iter().filter(|edge| edge.kind != graph.schema.containment);
    let uses: Vec<Edge> = uses.copied().chain(units.dispatched(graph)).collect();
    let sides = Sides::new(&units, &uses);
    let profiles = profiles(graph, &units, &sides);

    let in_headers = uses.iter().filter(|edge| units.is_unit(edge.from)).filter_map(|edge| units.lift(edge));
    let members = graph.indices().filter(|&node| !units.is_unit(node)).map(|node| (node, units.owner(node)));
    let parts = [
        (Lists::new(count, graph.indices().map(|node| (node, node))), 1.0),
        (Lists::new(count, sides.outgoing.iter().map(|edge| (edge.from, edge.to))), 1.0),
        (Lists::new(count, sides.incoming.iter().map(|edge| (edge.to, edge.from))), 1.0),
        (Lists::new(count, in_headers.map(|edge| (edge.to, edge.from)).chain(members)), CONTEXT_WEIGHT),
    ];
    let degrees = hom_profiles(graph);
    Matrix::from_rows(count, parts.len() * profiles.width, |node, role| {
        if degrees.row(node as usize).iter().any(|&degree| degree > 0) {
            for (part, (nodes, weight)) in role.chunks_mut(profiles.width).zip(&parts) {
                mean_direction(part, &profiles, &nodes[node]);
                set_length(part, *weight);
            }
            set_length(role, 1.0);
        }
    })
}

/// Edges as they count for their start, and for their end. A member has its own; a unit has all that cross its border.
struct Sides {
    outgoing: Vec<Edge>,
    incoming: Vec<Edge>,
}

impl Sides {
    fn new(units: &Units, uses: &[Edge]) -> Self {
        let side = |end: fn(&Edge) -> u32| {
            let of_members = uses.iter().filter(|edge| !units.is_unit(end(edge))).copied();
            of_members.chain(uses.iter().filter_map(|edge| units.lift(edge))).collect()
        };
        Self { outgoing: side(|edge| edge.from), incoming: side(|edge| edge.to) }
    }
}

/// What a column of a profile counts, for one kind of edge or node.
#[derive(Clone, Copy)]
enum Feature {
    Outgoing,
    Incoming,
    OwnLoose,
    MembersLoose,
    Members,
    OwnKind,
}

/// Unit vectors, with a column for each feature and kind that occurs.
fn profiles(graph: &Graph, units: &Units, sides: &Sides) -> Matrix<f32> {
    let loose_of_members = graph.loose.iter().filter(|edge| !units.is_unit(edge.from));
    let members = graph.indices().filter(|&node| !units.is_unit(node));
    let counted = (sides.outgoing.iter().map(|edge| (edge.from, Feature::Outgoing, edge.kind)))
        .chain(sides.incoming.iter().map(|edge| (edge.to, Feature::Incoming, edge.kind)))
        .chain(graph.loose.iter().map(|edge| (edge.from, Feature::OwnLoose, edge.kind)))
        .chain(loose_of_members.map(|edge| (units.owner(edge.from), Feature::MembersLoose, edge.kind)))
        .chain(members.map(|node| (units.owner(node), Feature::Members, graph.node(node).kind)));
    let own_kinds = graph.indices().map(|node| (node, Feature::OwnKind, graph.node(node).kind));

    let mut occurs = [[false; 256]; Feature::OwnKind as usize + 1];
    for (_, feature, kind) in counted.clone().chain(own_kinds) {
        occurs[feature as usize][usize::from(kind)] = true;
    }
    let mut width = 0;
    let columns = occurs.map(|kinds| {
        kinds.map(|occurs| {
            width += usize::from(occurs);
            width.saturating_sub(1)
        })
    });
    let column = |feature: Feature, kind: u8| columns[feature as usize][usize::from(kind)];

    let mut counts = Matrix::<f32>::zeros(graph.nodes.len(), width);
    for (node, feature, kind) in counted {
        counts.row_mut(node as usize)[column(feature, kind)] += 1.0;
    }
    Matrix::from_rows(graph.nodes.len(), width, |node, profile| {
        // Whether a node has a kind of edge tells its role; how many it has mostly tells its size.
        for (value, count) in profile.iter_mut().zip(counts.row(node as usize)) {
            *value = count.sqrt().sqrt();
        }
        set_length(profile, 1.0);
        profile[column(Feature::OwnKind, graph.node(node).kind)] = KIND_WEIGHT;
        set_length(profile, 1.0);
    })
}
