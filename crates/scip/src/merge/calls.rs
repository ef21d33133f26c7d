//! Settles each call between the document and the front end. Where the document has no answer, the front end's stands.

use rustc_hash::{FxHashMap, FxHashSet};
use seamline_model::{
    Call, CallStrategy, Edge, EdgeAttrs, EdgeKind, FileGraph, NodeId, Reach, SymbolKind, UnresolvedReason,
    UnresolvedSite,
};

use super::edges::{Meaning, Merge};
use crate::facts::{Reference, Usage};

/// What the front end made of one call.
#[derive(Clone, Default)]
struct Site {
    caller: Option<NodeId>,
    arg_count: Option<u16>,
    callees: Vec<NodeId>,
    /// Whether one of them is the project's.
    is_bound: bool,
}

/// The front end's calls, by the offset of the callee's name.
pub(super) struct Sites {
    by_byte: FxHashMap<u32, Site>,
    /// The line and callee of those that no reference starts at, which a front end may have placed otherwise.
    strays: FxHashSet<(u32, NodeId)>,
    overruled: FxHashSet<(u32, NodeId)>,
    resolved: FxHashSet<u32>,
}

impl Sites {
    pub(super) fn new(graph: &FileGraph, references: &[Reference]) -> Self {
        let libraries: FxHashSet<NodeId> = graph.library_nodes.iter().map(|node| node.id).collect();
        let (mut by_byte, mut strays) = (FxHashMap::<u32, Site>::default(), FxHashSet::default());
        for edge in &graph.edges {
            let EdgeAttrs::Call(call) = &edge.attrs else { continue };
            if call.strategy == CallStrategy::ImplicitSuper {
                continue;
            }
            let site = by_byte.entry(call.byte).or_default();
            (site.caller, site.arg_count) = (Some(edge.from), call.arg_count);
            site.callees.push(edge.to);
            site.is_bound |= !libraries.contains(&edge.to);
            if references.binary_search_by_key(&call.byte, |reference| reference.byte).is_err() {
                strays.insert((edge.line, edge.to));
            }
        }
        for unresolved in &graph.unresolved {
            let site = by_byte.entry(unresolved.byte).or_default();
            (site.caller, site.arg_count) = (Some(unresolved.caller), unresolved.arg_count);
        }
        Self { by_byte, strays, overruled: FxHashSet::default(), resolved: FxHashSet::default() }
    }

    /// Removes what was overruled or resolved.
    pub(super) fn finish(self, graph: &mut FileGraph) {
        graph.unresolved.retain(|site| !self.resolved.contains(&site.byte));
        graph.edges.retain(
            |edge| !matches!(&edge.attrs, EdgeAttrs::Call(call) if self.overruled.contains(&(call.byte, edge.to))),
        );
        let mut unused: FxHashSet<NodeId> = self.overruled.iter().map(|&(_, callee)| callee).collect();
        graph.edges.iter().for_each(|edge| _ = unused.remove(&edge.to));
        graph.library_nodes.retain(|node| !unused.contains(&node.id));
    }
}

impl<'a> Merge<'a> {
    /// `references` are all at one place in `owner`. False if they are no call.
    pub(super) fn call(&mut self, sites: &mut Sites, owner: NodeId, references: &'a [Reference]) -> bool {
        let (first, meanings) = (&references[0], references.iter().map(|it| self.meaning(&it.target)));
        let meanings: Vec<_> = meanings.collect();
        let is_accessor = meanings.iter().any(|it| matches!(it, Meaning::Project(it) if it.is_accessor));
        let written =
            references.iter().find_map(|it| if let Usage::Call(count) = it.usage { Some(count) } else { None });
        let known = sites.by_byte.get(&first.byte).cloned();
        let site = match (known, written) {
            (Some(site), _) => site,
            (None, Some(arg_count)) => Site { arg_count, ..Site::default() },
            (None, None) if is_accessor && first.usage == Usage::Read => Site { arg_count: Some(0), ..Site::default() },
            (None, None) => return false,
        };
        let from = site.caller.unwrap_or(owner);
        if site.is_bound && self.is_disturbed {
            return true;
        }

        let (mut callees, mut is_answered) = (Vec::new(), false);
        for target in meanings.iter().filter_map(|it| if let Meaning::Project(it) = it { Some(it) } else { None }) {
            let mut constructed = target.constructed.filter(|_| !["super", "this", "__init__"].contains(&&*first.name));
            match target.kind {
                kind if kind.is_callable() => callees.push(target.id),
                _ if site.is_bound => {}
                SymbolKind::Class | SymbolKind::Record => {
                    constructed = Some(target.id);
                    callees.extend(target.constructor.filter(|_| meanings.len() == 1));
                }
                SymbolKind::Field | SymbolKind::Variable | SymbolKind::EnumConstant => {
                    self.plain(EdgeKind::ReadsField, from, target.id, first.line);
                    is_answered = true;
                }
                _ => self.plain(EdgeKind::References, from, target.id, first.line),
            }
            if let Some(ty) = constructed {
                self.plain(EdgeKind::Constructs, from, ty, first.line);
                self.plain(EdgeKind::References, from, ty, first.line);
            }
        }
        let unknown = meanings.iter().find_map(|it| if let Meaning::Unknown(could) = it { Some(*could) } else { None });
        if unknown.is_none() {
            if callees.is_empty() {
                // The front end's edge stands: it has the library's signature, or has found the library's source.
                let library =
                    meanings.iter().find_map(|it| if let Meaning::Library(it) = it { Some(*it) } else { None });
                callees.extend(library.filter(|_| site.callees.is_empty()).map(|library| self.library_node(library)));
            } else {
                sites
                    .overruled
                    .extend(site.callees.iter().filter(|it| !callees.contains(it)).map(|&it| (first.byte, it)));
            }
            if is_answered || !callees.is_empty() {
                sites.resolved.insert(first.byte);
            }
        }
        let mut seen: FxHashSet<NodeId> = site.callees.iter().copied().collect();
        for to in callees.into_iter().filter(|&to| seen.insert(to) && !sites.strays.contains(&(first.line, to))) {
            let (byte, arg_count) = (first.byte, site.arg_count);
            let call = Call { byte, arg_count, strategy: CallStrategy::Scip, receiver_type: None, receiver: None };
            self.graph.edges.push(Edge {
                kind: EdgeKind::Calls,
                from,
                to,
                line: first.line,
                attrs: EdgeAttrs::Call(call),
            });
        }
        if let Some(candidates) = unknown.filter(|_| !self.cover.is_parsed) {
            self.graph.unresolved.push(unresolved(from, first, candidates));
        }
        true
    }
}

fn unresolved(caller: NodeId, reference: &Reference, candidates: &[NodeId]) -> UnresolvedSite {
    UnresolvedSite {
        caller,
        line: reference.line,
        byte: reference.byte,
        callee_simple: reference.name.clone(),
        // Whether a receiver counts among the parameters differs by language.
        arg_count: None,
        receiver_expr: "".into(),
        reason: UnresolvedReason::NotInScip,
        reach: if candidates.is_empty() { Reach::AnyReceiver } else { Reach::Candidates(candidates.to_vec()) },
    }
}
