//! Turns a file's declarations and bindings into its graph, its facts and its dependencies.

mod calls;
mod declarations;
mod dependencies;
mod facts;
mod overrides;
mod signature_text;

use std::collections::hash_map::Entry;

use rustc_hash::{FxHashMap, FxHashSet};
use seamline_java_syntax::ast;
use seamline_model::{
    Detail, Edge, EdgeKind, Extent, FileGraph, Gap, GapKind, LineIndex, Mentions, Node, NodeId, SymbolKind,
};

use crate::Bound;
use crate::body::Bindings;
use crate::ty::ClassId;
use crate::types::Types;
use crate::world::{SourceFile, Symbol, World, distinct};

struct Emitter<'a> {
    world: &'a World<'a>,
    file: &'a SourceFile,
    text: &'a str,
    lines: &'a LineIndex,
    types: Types<'a>,
    graph: FileGraph,
    /// Where in `graph.edges` each edge of a kind that is kept once lies.
    edge_positions: FxHashMap<(EdgeKind, NodeId, NodeId), usize>,
    library_ids: FxHashSet<NodeId>,
}

/// `imports` are the offsets of the file's imports.
pub(crate) fn emit<'a>(
    file: &'a SourceFile,
    imports: impl Iterator<Item = Option<u32>>,
    unread: &[ast::Unread],
    text: &'a str,
    lines: &'a LineIndex,
    bindings: &mut Bindings,
    types: Types<'a>,
) -> Bound {
    let world = types.world;
    let mut emitter = Emitter {
        world,
        file,
        text,
        lines,
        types,
        graph: FileGraph::default(),
        edge_positions: FxHashMap::default(),
        library_ids: FxHashSet::default(),
    };
    bindings.local_classes.sort_by_key(|(class, _)| world[*class].decl.extent.start_byte);
    name_local_classes(world, &bindings.local_classes);

    let mut named = Vec::new();
    file.types().iter().for_each(|class| emitter.declare_class(*class, None, &mut named));
    for (class, owner) in &bindings.local_classes {
        emitter.declare_class(*class, Some(world.node_id(*owner)), &mut Vec::new());
    }
    emitter.imports(imports);
    for found in &bindings.uses {
        emitter.link(found.kind, found.from, found.to, lines.line(found.at));
    }
    bindings.calls.sort_by_key(|call| call.at);
    for call in &bindings.calls {
        emitter.call(call);
    }
    emitter.graph.gaps = unread.iter().map(|unread| gap(unread, text, lines)).collect();

    let facts: Vec<_> = named.iter().map(|class| emitter.type_facts(*class)).collect();
    let dependencies = emitter.dependencies(&named, &facts);
    Bound { graph: emitter.graph, facts, dependencies }
}

/// `Outer.<anon:1>` and `Outer.Local`, counted within the class around them. `classes` are in source order.
fn name_local_classes(world: &World, classes: &[(ClassId, Symbol)]) {
    let mut counts: FxHashMap<(u32, &str), usize> = FxHashMap::default();
    for (id, owner) in classes {
        let (class, outer) = (&world[*id], owner.class());
        let member_namesakes =
            || world[outer].member_classes().iter().filter(|member| world[**member].name == class.name).count();
        let earlier = counts.entry((outer.slot, &class.decl.name)).or_insert_with(member_namesakes);
        let outer = world.class_fqn(outer);
        let fqn = match class.decl.name.as_str() {
            "" => format!("{outer}.<anon:{}>", *earlier + 1),
            name => distinct(format!("{outer}.{name}"), *earlier),
        };
        *earlier += 1;
        world.name_local_class(*id, fqn);
    }
}

fn gap(unread: &ast::Unread, text: &str, lines: &LineIndex) -> Gap {
    let Extent { line, end_line, .. } = lines.extent(unread.span.start, unread.span.end);
    let mentions =
        text.get(unread.span.start as usize..unread.span.end as usize).map_or(Mentions::Anything, Mentions::in_text);
    Gap { kind: GapKind::Syntax, line, end_line, reason: unread.reason.clone(), mentions }
}

impl Emitter<'_> {
    /// The node of any symbol, which is added to the graph if it is a library's. A class whose very package is
    /// unknown has none.
    fn node(&mut self, symbol: Symbol) -> Option<NodeId> {
        let world = self.world;
        let class = &world[symbol.class()];
        self.types.touch(class.id);
        if class.is_nameless() {
            return None;
        }
        let id = world.node_id(symbol);
        if !class.is_source() && self.library_ids.insert(id) {
            let detail = Detail::Symbol(self.bare_symbol(symbol));
            self.graph.library_nodes.push(Node { id, fqn: world.fqn(symbol), extent: Extent::default(), detail });
        }
        Some(id)
    }

    /// What a symbol has whether it comes from source or from a library.
    fn bare_symbol(&self, symbol: Symbol) -> seamline_model::Symbol {
        let world = self.world;
        let (kind, name, modifiers, arity) = match symbol {
            Symbol::Class(class) => {
                let decl = &world[class].decl;
                (decl.kind, &decl.name, decl.modifiers, 0)
            }
            Symbol::Method(method) => {
                let decl = world.method(method);
                (callable_kind(&decl.name), &decl.name, decl.modifiers, decl.params.len())
            }
            Symbol::Field(field) => {
                let decl = world.field(field);
                (
                    if decl.is_enum_constant { SymbolKind::EnumConstant } else { SymbolKind::Field },
                    &decl.name,
                    decl.modifiers,
                    0,
                )
            }
        };
        let arity = u16::try_from(arity).unwrap_or(u16::MAX);
        seamline_model::Symbol { modifiers, arity, ..seamline_model::Symbol::new(kind, name.clone()) }
    }

    /// Adds an edge of a kind that is kept once for each pair of nodes.
    fn link(&mut self, kind: EdgeKind, from: Symbol, to: Symbol, line: u32) {
        let (Some(from), Some(to)) = (self.node(from), self.node(to)) else { return };
        match self.edge_positions.entry((kind, from, to)) {
            Entry::Occupied(at) => {
                let first = &mut self.graph.edges[*at.get()].line;
                *first = line.min(*first);
            }
            Entry::Vacant(vacant) => {
                vacant.insert(self.graph.edges.len());
                self.graph.edges.push(Edge::plain(kind, from, to, line));
            }
        }
    }
}

fn callable_kind(name: &str) -> SymbolKind {
    if name == seamline_jvm_decl::CONSTRUCTOR { SymbolKind::Constructor } else { SymbolKind::Method }
}
