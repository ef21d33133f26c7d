//! Turns a file's uses of names into edges, or into sites that say what is not known.

use rustc_hash::FxHashSet;
use seamline_lang_model::{Call as Invocation, DeclId, DeclKind, Expr, ExprId, Use, UseKind};
use seamline_model::{
    Call, CallStrategy, Detail, Edge, EdgeAttrs, EdgeKind, Extent, FileGraph, Node, NodeId, Reach, Receiver, Symbol,
    SymbolKind, UnresolvedReason, UnresolvedSite,
};

use crate::nodes::last_name;
use crate::ty::{DeclRef, FileId, Ty};
use crate::{Binder, inheritance};

pub(crate) struct Edges<'a> {
    binder: &'a Binder<'a>,
    graph: &'a mut FileGraph,
    pairs: FxHashSet<(EdgeKind, NodeId, NodeId)>,
    library: FxHashSet<NodeId>,
}

pub(crate) fn add(binder: &Binder, graph: &mut FileGraph) {
    let mut edges = Edges { binder, graph, pairs: FxHashSet::default(), library: FxHashSet::default() };
    inheritance::add(binder, &mut edges);
    for used in &binder.own.unit.uses {
        let from = binder.own.id_around(used.within);
        match (used.kind, &binder.own.unit[used.expr]) {
            (UseKind::Call, Expr::Call(call)) => edges.call(from, used, call),
            (UseKind::Import, _) => edges.import(used),
            (_, Expr::Local { .. }) => {}
            _ => edges.mention(from, used),
        }
    }
    for (within, field, _) in binder.field_writes() {
        edges.plain(EdgeKind::WritesField, binder.own.id_around(within), field, binder.own.unit[within].extent.line);
    }
}

impl Binder<'_> {
    /// Absent for what is no symbol of the project.
    pub(crate) fn node(&self, DeclRef(file, id): DeclRef) -> Option<NodeId> {
        self.source(file)?.id(id)
    }

    pub(crate) fn kind(&self, DeclRef(file, id): DeclRef) -> DeclKind {
        self.unit(file)[id].kind
    }
}

impl Edges<'_> {
    /// Once for each pair of nodes.
    pub(crate) fn plain(&mut self, kind: EdgeKind, from: NodeId, to: NodeId, line: u32) {
        if from != to && self.pairs.insert((kind, from, to)) {
            self.graph.edges.push(Edge::plain(kind, from, to, line));
        }
    }

    pub(crate) fn library_node(&mut self, path: &str, kind: SymbolKind) -> NodeId {
        let id = NodeId::library(path);
        if self.library.insert(id) {
            let detail = Detail::Symbol(Symbol::new(kind, path.rsplit("::").next().unwrap_or(path)));
            self.graph.library_nodes.push(Node { id, fqn: path.to_owned(), extent: Extent::default(), detail });
        }
        id
    }

    fn import(&mut self, used: &Use) {
        let Ty::Module(key) = self.binder.ty(FileId::OWN, used.expr) else { return };
        let files = self.binder.files_of(&key);
        let parts = files.iter().filter_map(|&file| self.binder.source(file)).filter(|it| it.unit.module == *key);
        if let Some(imported) = parts.min_by_key(|source| !source.unit.condition.is_empty()) {
            self.plain(
                EdgeKind::Imports,
                self.binder.own.id_around(DeclId::FILE),
                imported.id_around(DeclId::FILE),
                used.line,
            );
        }
    }

    fn mention(&mut self, from: NodeId, used: &Use) {
        for decl in self.binder.meaning(FileId::OWN, used.expr).decls {
            let Some(to) = self.binder.node(decl) else { continue };
            match self.binder.kind(decl) {
                DeclKind::Variable | DeclKind::Getter if used.kind == UseKind::Write => {
                    self.plain(EdgeKind::WritesField, from, to, used.line);
                }
                DeclKind::Variable => self.plain(EdgeKind::ReadsField, from, to, used.line),
                DeclKind::Getter => self.call_edge(from, to, used, Some(0), CallStrategy::ImportMap, false),
                _ => self.plain(EdgeKind::References, from, to, used.line),
            }
        }
    }

    fn call_edge(
        &mut self,
        from: NodeId,
        to: NodeId,
        used: &Use,
        arg_count: Option<u16>,
        strategy: CallStrategy,
        is_super: bool,
    ) {
        let receiver = is_super.then(|| Box::new(Receiver { is_super, ..Receiver::default() }));
        let call = Call { byte: used.byte, arg_count, strategy, receiver_type: None, receiver };
        self.graph.edges.push(Edge { kind: EdgeKind::Calls, from, to, line: used.line, attrs: EdgeAttrs::Call(call) });
    }

    fn call(&mut self, from: NodeId, used: &Use, call: &Invocation) {
        let (binder, unit) = (self.binder, &self.binder.own.unit);
        let (callee, arg_count) = (binder.meaning(FileId::OWN, call.callee), Some(call.args.len() as u16));
        let object = if let Expr::Member { object, .. } = unit[call.callee] { Some(object) } else { None };
        let is_super = matches!(unit[object.unwrap_or(call.callee)], Expr::Super(_) | Expr::TypeOf(_));
        // A method that is called on a library's own object is the library's, whatever that object holds.
        let is_on_foreign =
            object.is_some_and(|it| binder.ty(FileId::OWN, it).alternatives().iter().all(|ty| is_foreign(binder, ty)));
        let (mut targets, mut is_open) = (Vec::new(), false);
        for ty in callee.ty.alternatives() {
            let class = if let Ty::Type(object) = ty
                && let Ty::Object(class, _) = **object
            {
                binder.node(class)
            } else {
                None
            };
            if let Some(class) = class {
                let kind = if call.is_new || binder.traits.calls_construct {
                    EdgeKind::Constructs
                } else {
                    EdgeKind::References
                };
                self.plain(kind, from, class, used.line);
                self.plain(EdgeKind::References, from, class, used.line);
            }
            let strategy = if matches!(ty, Ty::Type(_)) { CallStrategy::Constructor } else { CallStrategy::ImportMap };
            match binder.runner(ty) {
                // Go's `len` and `append` are operators in all but spelling.
                Ty::Function(DeclRef(FileId::PRELUDE, _), _) if binder.traits.has_packages && object.is_none() => {}
                Ty::Function(function, _) if binder.source(function.0).is_none() => {
                    let stub = binder.unit(function.0);
                    let names = [&stub[stub[function.1].parent].name, &stub[function.1].name];
                    let path = names
                        .into_iter()
                        .filter(|name| !name.is_empty())
                        .map(seamline_model::Str::as_str)
                        .collect::<Vec<_>>();
                    targets.push((self.library_node(&path.join("::"), SymbolKind::Function), strategy));
                }
                Ty::Function(function, _) => targets.extend(binder.node(function).map(|id| (id, strategy))),
                Ty::Library(library) if library.is_foreign || is_on_foreign => {
                    targets
                        .push((self.library_node(&library.path, SymbolKind::Function), CallStrategy::ExternalReceiver));
                }
                Ty::Nothing if matches!(ty, Ty::Type(_)) => {}
                _ => is_open = true,
            }
        }
        let variables =
            callee.decls.iter().filter(|&&decl| matches!(binder.kind(decl), DeclKind::Variable | DeclKind::Parameter));
        let variables: Vec<_> = variables.map(|&decl| binder.node(decl)).collect();
        for &variable in variables.iter().flatten() {
            if binder.traits.calls_variables && targets.iter().all(|(id, _)| self.library.contains(id)) {
                targets = vec![(variable, CallStrategy::ImportMap)];
            } else {
                self.plain(EdgeKind::ReadsField, from, variable, used.line);
            }
        }
        targets.dedup_by_key(|(id, _)| *id);
        for (to, strategy) in targets {
            self.call_edge(from, to, used, arg_count, strategy, is_super);
        }
        // A call of a variable is to whatever it holds, whose name says nothing. Its callers show as references.
        if is_open && variables.is_empty() && !matches!(unit[call.callee], Expr::Local { .. } | Expr::Call(_)) {
            self.unresolved(from, used, call, object);
        }
    }

    fn unresolved(&mut self, caller: NodeId, used: &Use, call: &Invocation, object: Option<ExprId>) {
        let unit = &self.binder.own.unit;
        let Some(callee_simple) = last_name(unit, call.callee) else { return };
        let (receiver_expr, reason) = match object.map(|it| (it, &unit[it])) {
            Some((_, Expr::This(_))) => ("this".into(), UnresolvedReason::NoApplicableMethod),
            Some((object, Expr::Call(_))) => {
                (format!("{}()", last_name(unit, object).unwrap_or_default()).into(), UnresolvedReason::ChainedReceiver)
            }
            other => (
                other.map_or(Some("".into()), |(it, _)| last_name(unit, it)).unwrap_or("_".into()),
                UnresolvedReason::PhantomUnresolvedReceiver,
            ),
        };
        let (line, byte, arg_count) = (used.line, used.byte, Some(call.args.len() as u16));
        self.graph.unresolved.push(UnresolvedSite {
            caller,
            line,
            byte,
            callee_simple,
            arg_count,
            receiver_expr,
            reason,
            reach: Reach::AnyReceiver,
        });
    }
}

fn is_foreign(binder: &Binder, ty: &Ty) -> bool {
    match ty {
        Ty::Library(library) => library.is_foreign,
        Ty::Object(..) | Ty::Type(_) | Ty::Tuple(_) | Ty::All(_) | Ty::Module(_) => true,
        Ty::Function(..) => binder.traits.calls_variables,
        _ => false,
    }
}
