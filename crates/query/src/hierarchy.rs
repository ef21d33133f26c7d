//! Questions about subtypes and overriding, each answered once for a reply.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use seamline_model::{EdgeKind, Modifiers, Node, NodeId, SymbolKind};
use seamline_store::{Direction, Stored};

use crate::failure::Result;
use crate::graph::{Graph, has_modifier, members, simple_name};

pub(crate) type Nodes = Rc<[Stored<Node>]>;

pub(crate) struct Hierarchy<'g> {
    graph: &'g Graph<'g>,
    /// The most overriders or subtypes that are worth reading.
    widest: usize,
    lineages: FxHashMap<NodeId, Nodes>,
    below: FxHashMap<NodeId, Option<Nodes>>,
}

impl<'g> Hierarchy<'g> {
    pub(crate) fn new(graph: &'g Graph<'g>, widest: usize) -> Self {
        Self { graph, widest, lineages: FxHashMap::default(), below: FxHashMap::default() }
    }

    /// A type, then its supertypes in the project, the nearest first.
    pub(crate) fn lineage(&mut self, ty: &Stored<Node>) -> Result<Nodes> {
        if let Some(known) = self.lineages.get(&ty.id) {
            return Ok(known.clone());
        }
        let lineage = std::iter::once(ty.clone()).chain(self.graph.ancestors(ty)?).collect();
        Ok(self.lineages.entry(ty.id).or_insert(lineage).clone())
    }

    /// A type is a subtype of itself.
    pub(crate) fn is_subtype(&mut self, ty: &Stored<Node>, of: NodeId) -> Result<bool> {
        Ok(ty.id == of || self.lineage(ty)?.iter().any(|it| it.id == of))
    }

    pub(crate) fn are_related(&mut self, one: &Stored<Node>, other: &Stored<Node>) -> Result<bool> {
        Ok(self.is_subtype(one, other.id)? || self.is_subtype(other, one.id)?)
    }

    /// The project's code that runs when `method` is called on an object of exactly this type (JVMS 5.4.6).
    pub(crate) fn implementation(&mut self, ty: &Stored<Node>, method: &Stored<Node>) -> Result<Option<Stored<Node>>> {
        let mut lineage = self.lineage(ty)?.to_vec();
        lineage.sort_by_key(|ty| ty.symbol().is_some_and(|it| it.kind == SymbolKind::Interface));
        for member in lineage.iter().flat_map(members).filter(|it| simple_name(it) == simple_name(method)) {
            if !has_modifier(&member, Modifiers::ABSTRACT) && self.overrides(member.id, method.id)? {
                return Ok(Some(member));
            }
        }
        Ok(None)
    }

    /// A method overrides itself.
    fn overrides(&self, method: NodeId, declaration: NodeId) -> Result<bool> {
        let mut found = vec![method];
        let mut next = 0;
        while let Some(&id) = found.get(next).filter(|_| !found.contains(&declaration)) {
            let above = self.graph.edges(id, Direction::Out, &[EdgeKind::Overrides])?;
            let new: Vec<_> = above.iter().map(|edge| edge.to).filter(|id| !found.contains(id)).collect();
            found.extend(new);
            next += 1;
        }
        Ok(found.contains(&declaration))
    }

    /// However far down. Absent where there are too many to read.
    pub(crate) fn overriders(&mut self, method: &Node) -> Result<Option<Nodes>> {
        self.below(method.id, &[EdgeKind::Overrides])
    }

    /// However far down. Absent where there are too many to read.
    pub(crate) fn subtypes(&mut self, ty: &Node) -> Result<Option<Nodes>> {
        self.below(ty.id, &[EdgeKind::Extends, EdgeKind::Implements])
    }

    fn below(&mut self, top: NodeId, kinds: &[EdgeKind]) -> Result<Option<Nodes>> {
        if let Some(known) = self.below.get(&top) {
            return Ok(known.clone());
        }
        let found = self.descend(top, kinds)?;
        Ok(self.below.entry(top).or_insert(found).clone())
    }

    fn descend(&self, top: NodeId, kinds: &[EdgeKind]) -> Result<Option<Nodes>> {
        let mut found: Vec<Stored<Node>> = Vec::new();
        let (mut current, mut next) = (Some(top), 0);
        while let Some(id) = current {
            if self.graph.files_with_edges(id, Direction::In, kinds)? > self.widest {
                return Ok(None);
            }
            for edge in self.graph.edges(id, Direction::In, kinds)? {
                if edge.from != top && found.iter().all(|known| known.id != edge.from) {
                    found.extend(self.graph.node_from(edge.holder(), edge.from)?);
                }
            }
            if found.len() > self.widest {
                return Ok(None);
            }
            current = found.get(next).map(|node| node.id);
            next += 1;
        }
        Ok(Some(found.into()))
    }
}
