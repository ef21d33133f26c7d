//! Values to blobs and back. Every blob ends in a checksum, since SQLite notices damage only to its own structure.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use seamline_model::{Edge, EdgeAttrs, EdgeKind, FileGraph, Gap, Key, Node, NodeId, UnresolvedSite};
use serde::{Deserialize, Serialize};

use crate::{Error, Result};

pub(crate) fn encode(value: &(impl Serialize + ?Sized)) -> Vec<u8> {
    seal(postcard::to_stdvec(value).expect("stored types have a known length, and a vector takes any"))
}

pub(crate) fn decode<'a, T: Deserialize<'a>>(blob: &'a [u8]) -> Result<T> {
    postcard::from_bytes(unseal(blob)?).map_err(Error::damaged)
}

/// Reads one value off the front of `data`.
pub(crate) fn take<'a, T: Deserialize<'a>>(data: &mut &'a [u8]) -> Result<T> {
    let (value, rest) = postcard::take_from_bytes(data).map_err(Error::damaged)?;
    *data = rest;
    Ok(value)
}

pub(crate) fn append(data: &mut Vec<u8>, value: &impl Serialize) {
    postcard::to_io(value, data).expect("a vector takes any length");
}

pub(crate) fn seal(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.extend(checksum(&bytes));
    bytes
}

pub(crate) fn unseal(blob: &[u8]) -> Result<&[u8]> {
    match blob.split_last_chunk() {
        Some((bytes, sum)) if *sum == checksum(bytes) => Ok(bytes),
        _ => Err(Error::damaged("a checksum does not match")),
    }
}

fn checksum(bytes: &[u8]) -> [u8; 4] {
    (Key::of_bytes(bytes).0 as u32).to_le_bytes()
}

/// A [`FileGraph`] whose edges name their ends by number: `nodes` count first, then `library_nodes`, then `foreign`.
#[derive(Serialize, Deserialize)]
struct PackedGraph<'a> {
    nodes: Cow<'a, [Node]>,
    library_nodes: Cow<'a, [Node]>,
    foreign: Vec<NodeId>,
    edges: Vec<PackedEdge<'a>>,
    unresolved: Cow<'a, [UnresolvedSite]>,
    gaps: Cow<'a, [Gap]>,
}

#[derive(Serialize, Deserialize)]
struct PackedEdge<'a> {
    kind: EdgeKind,
    from: u32,
    to: u32,
    line: u32,
    attrs: Cow<'a, EdgeAttrs>,
}

pub(crate) fn encode_graph(graph: &FileGraph) -> Vec<u8> {
    let known = graph.nodes.len() + graph.library_nodes.len();
    let mut numbers: FxHashMap<NodeId, u32> =
        graph.nodes.iter().chain(&graph.library_nodes).map(|node| node.id).zip(0..).collect();
    let mut foreign = Vec::new();
    let mut number = |id| {
        *numbers.entry(id).or_insert_with(|| {
            foreign.push(id);
            (known + foreign.len() - 1) as u32
        })
    };
    let edges = graph.edges.iter().map(|edge| PackedEdge {
        kind: edge.kind,
        from: number(edge.from),
        to: number(edge.to),
        line: edge.line,
        attrs: Cow::Borrowed(&edge.attrs),
    });
    encode(&PackedGraph {
        edges: edges.collect(),
        foreign,
        nodes: Cow::Borrowed(&graph.nodes),
        library_nodes: Cow::Borrowed(&graph.library_nodes),
        unresolved: Cow::Borrowed(&graph.unresolved),
        gaps: Cow::Borrowed(&graph.gaps),
    })
}

pub(crate) fn decode_graph(blob: &[u8]) -> Result<FileGraph> {
    let packed: PackedGraph<'_> = decode(blob)?;
    let known = packed.nodes.iter().chain(packed.library_nodes.iter()).map(|node| node.id);
    let ids: Vec<NodeId> = known.chain(packed.foreign).collect();
    let id = |number: u32| ids.get(number as usize).copied().ok_or_else(|| Error::damaged("an edge has no end"));
    let mut edges = Vec::with_capacity(packed.edges.len() + packed.nodes.len());
    for PackedEdge { kind, from, to, line, attrs } in packed.edges {
        edges.push(Edge { kind, from: id(from)?, to: id(to)?, line, attrs: attrs.into_owned() });
    }
    Ok(FileGraph {
        nodes: packed.nodes.into_owned(),
        library_nodes: packed.library_nodes.into_owned(),
        edges,
        unresolved: packed.unresolved.into_owned(),
        gaps: packed.gaps.into_owned(),
    })
}
