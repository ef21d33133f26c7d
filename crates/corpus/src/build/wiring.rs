//! The graph as an architect draws it: whole types, known by their roles, with one edge for each pair.

use rustc_hash::FxHashMap;
use seamline_analysis::{Edge, Graph, Node, Schema};
use seamline_model::{EdgeKind, Role};
use strum::VariantArray;

use super::{Gathered, gather};
use crate::Result;

pub(super) const NODE_KINDS: u8 = Role::VARIANTS.len() as u8;

/// Of the edges between two types, the first in this list stands for all.
const KINDS: [EdgeKind; 6] = [
    EdgeKind::HttpCalls,
    EdgeKind::AsyncCalls,
    EdgeKind::Injects,
    EdgeKind::Extends,
    EdgeKind::Constructs,
    EdgeKind::Calls,
];

/// It has the same nodes as the graph of symbols, and most of them have no edges.
pub(super) fn graph(gathered: &Gathered) -> Result<Graph> {
    let (graph, units) = (&gathered.graph, units(gathered));
    // Nearly everything touches a DTO, so those would bury the rest.
    let has_role = |at: u32| !matches!(gathered.symbols[at as usize].role, Role::Other | Role::Dto);
    let mut ranks: FxHashMap<[u32; 2], usize> = FxHashMap::default();
    for edge in graph.edges() {
        let Some(rank) = KINDS.iter().position(|kind| *kind as u8 == edge.kind) else { continue };
        let ends = [edge.from, edge.to].map(|end| units[end as usize]);
        if matches!(KINDS[rank], EdgeKind::HttpCalls | EdgeKind::AsyncCalls) || ends.into_iter().all(has_role) {
            ranks.entry(ends).and_modify(|best| *best = rank.min(*best)).or_insert(rank);
        }
    }
    let edges = ranks.into_iter().map(|([from, to], rank)| Edge { from, to, kind: KINDS[rank] as u8, weight: 1.0 });
    let nodes = graph.nodes().iter().zip(&gathered.symbols).map(|(node, it)| Node { kind: it.role as u8, ..*node });
    let schema = Schema { node_kinds: NODE_KINDS, type_kinds: (0..NODE_KINDS).collect(), ..gather::schema() };
    Ok(Graph::new(schema, nodes.collect(), edges.collect(), Vec::new())?)
}

/// What stands for each symbol: its innermost type, or for an interface the one class with a role that implements it.
fn units(Gathered { graph, symbols, .. }: &Gathered) -> Vec<u32> {
    let of_kind = |kind: EdgeKind| graph.edges().iter().filter(move |edge| edge.kind == kind as u8);
    let parents: FxHashMap<u32, u32> = of_kind(EdgeKind::Declares).map(|edge| (edge.to, edge.from)).collect();
    let mut implementers: FxHashMap<u32, Vec<u32>> = FxHashMap::default();
    for edge in of_kind(EdgeKind::Implements).filter(|edge| symbols[edge.from as usize].role != Role::Other) {
        implementers.entry(edge.to).or_default().push(edge.from);
    }
    let unit = |at: u32| {
        let mut enclosing = std::iter::successors(Some(at), |at| parents.get(at).copied()).take(symbols.len());
        let owner = enclosing.find(|&at| symbols[at as usize].kind.is_type()).unwrap_or(at);
        match implementers.get(&owner).map(Vec::as_slice) {
            Some(&[sole]) => sole,
            _ => owner,
        }
    };
    (0..symbols.len() as u32).map(unit).collect()
}
