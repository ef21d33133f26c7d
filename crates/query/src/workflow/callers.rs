//! The members that call or use some symbols directly.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};
use seamline_model::{EdgeKind, Node, NodeId, SymbolKind};
use seamline_store::Stored;

use super::evidence::{Evidence, Provenance, few};
use super::upstream::{Upstream, Use, keys};
use crate::failure::Result;
use crate::gaps::Doubt;
use crate::graph::{Graph, is_test, parent, simple_name};
use crate::hop::Hop;
use crate::text::group;

pub(crate) const SECTION: &str = "callers";

#[derive(Default)]
pub(crate) struct Callers {
    /// Production code first, and of that what uses the most.
    pub(crate) rows: Vec<Evidence>,
    /// For each target, how many members of production code use it.
    pub(crate) counts: FxHashMap<NodeId, usize>,
    pub(crate) doubts: Vec<Doubt>,
}

/// A use from one target to another of the same file is left out, since the edit has it in sight.
pub(crate) fn of(graph: &Graph, targets: &[Stored<Node>]) -> Result<Callers> {
    let own: FxHashSet<_> = targets.iter().map(|target| target.id).collect();
    let (mut upstream, mut callers, mut uses) = (Upstream::new(graph), Callers::default(), Vec::new());
    for target in targets {
        let is_inside = |hop: &Hop| own.contains(&hop.other.id) && hop.other.file() == target.file();
        let mut members = FxHashSet::default();
        for Use { hop, .. } in upstream.uses(&target.clone().into())?.iter().map(AsRef::as_ref) {
            if !is_inside(hop) {
                members.extend((!is_test(&hop.other)).then_some(hop.other.id));
                uses.push((hop.other.id, (hop.clone(), target)));
            }
        }
        for &key in keys(target) {
            callers.doubts.extend(upstream.doubts(target, key)?);
        }
        callers.counts.insert(target.id, members.len());
    }
    let mut ranked: Vec<_> = group(uses).into_iter().map(|(_, uses)| (uses.len(), row(uses))).collect();
    ranked.sort_by_cached_key(|(uses, it)| (it.is_test(), Reverse(*uses), it.file.clone(), it.line, it.key.clone()));
    callers.rows = ranked.into_iter().map(|(_, row)| row).collect();
    Ok(callers)
}

fn row(mut uses: Vec<(Hop, &Stored<Node>)>) -> Evidence {
    uses.sort_by_key(|(hop, _)| hop.edge.line);
    let provenance = |hop: &Hop| match hop.edge.kind {
        EdgeKind::Calls if hop.is_dispatch() => Provenance::Dispatch,
        EdgeKind::Calls => Provenance::Call,
        _ => Provenance::Reference,
    };
    let best = uses.iter().map(|(hop, _)| provenance(hop)).min().unwrap_or(Provenance::Call);
    let verb = if uses.iter().all(|(hop, _)| hop.edge.kind == EdgeKind::Calls) { "calls" } else { "uses" };
    let (names, lines) = (few(uses.iter().map(|(_, it)| label(it))), few(uses.iter().map(|(it, _)| it.edge.line)));
    let through = uses.iter().find_map(|(hop, _)| parent(hop.via.node()?)).filter(|_| best != Provenance::Call);
    let through = through.map(|ty| format!(" through {}", simple_name(&ty))).unwrap_or_default();
    Evidence::of_node(SECTION, &uses[0].0.other, best, format!("{verb} {names} at {lines}{through}"))
}

/// A symbol's simple name, or `new Order`.
pub(crate) fn label(symbol: &Stored<Node>) -> String {
    let is_constructor = symbol.symbol().is_some_and(|it| it.kind == SymbolKind::Constructor);
    match parent(symbol).filter(|_| is_constructor) {
        Some(ty) => format!("new {}", simple_name(&ty)),
        None => simple_name(symbol).to_owned(),
    }
}
