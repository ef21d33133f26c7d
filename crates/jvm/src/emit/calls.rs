//! `CALLS` edges and unresolved sites.

use seamline_java_syntax::ast::Span;
use seamline_jvm_decl::CONSTRUCTOR;
use seamline_model::{
    Call, CallStrategy, Detail, Edge, EdgeAttrs, EdgeKind, Extent, Modifiers, Node, NodeId, Reach, Receiver, Str,
    UnresolvedSite,
};

use super::{Emitter, callable_kind};
use crate::body::{BoundCall, Callee};
use crate::ty::ClassId;
use crate::world::Symbol;

/// How many characters of a receiver are kept. Its end says the most.
const RECEIVER_LENGTH: usize = 60;

impl Emitter<'_> {
    pub(super) fn call(&mut self, call: &BoundCall) {
        let world = self.world;
        let caller = world.node_id(call.from);
        let line = self.lines.line(call.at);
        let (to, class, strategy) = match call.callee.clone() {
            Callee::Method(method, strategy) => (self.node(Symbol::Method(method)), method.class, strategy),
            Callee::Opaque(class, name) => {
                (Some(self.opaque_method(class, name)), class, CallStrategy::ExternalReceiver)
            }
            Callee::Unresolved { name, receiver, reason, candidates } => {
                let ids =
                    |methods: Vec<_>| methods.into_iter().map(|method| world.node_id(Symbol::Method(method))).collect();
                return self.graph.unresolved.push(UnresolvedSite {
                    caller,
                    line,
                    byte: call.at,
                    callee_simple: name,
                    arg_count: call.arg_count,
                    receiver_expr: self.excerpt(receiver),
                    reason,
                    reach: candidates.map_or(Reach::AnyReceiver, |methods| Reach::Candidates(ids(methods))),
                });
            }
        };
        let heir = call.receiver.filter(|receiver| world[*receiver].is_source() && !world[class].is_source());
        let receiver_type = heir.and_then(|heir| self.node(Symbol::Class(heir)));
        let receiver = self.receiver(call).map(Box::new);
        let attrs =
            EdgeAttrs::Call(Call { byte: call.at, arg_count: call.arg_count, strategy, receiver_type, receiver });
        self.graph.edges.extend(to.map(|to| Edge { kind: EdgeKind::Calls, from: caller, to, line, attrs }));
    }

    fn receiver(&mut self, call: &BoundCall) -> Option<Receiver> {
        let world = self.world;
        let Callee::Method(method, _) = call.callee else { return None };
        let (decl, class) = (world.method(method), &world[method.class]);
        if decl.modifiers.intersects(Modifiers::STATIC | Modifiers::PRIVATE) || decl.name == CONSTRUCTOR {
            return None;
        }
        let heir = call.receiver.filter(|receiver| *receiver != method.class && world[*receiver].is_source());
        // Most fields hold a string or a collection, which no bean of the project stands behind.
        let may_be_bean = heir.is_some() || !class.package.starts_with("java.");
        let receiver = Receiver {
            is_super: call.is_super,
            subtype: heir.and_then(|heir| self.node(Symbol::Class(heir))),
            field: call.field.filter(|_| may_be_bean).map(|field| world.field(field).name.clone()),
        };
        Some(receiver).filter(|receiver| *receiver != Receiver::default())
    }

    fn opaque_method(&mut self, class: ClassId, name: Str) -> NodeId {
        self.types.touch(class);
        let fqn = format!("{}#{name}(?)", self.world.class_fqn(class));
        let id = NodeId::library(&fqn);
        if self.library_ids.insert(id) {
            let symbol = seamline_model::Symbol {
                modifiers: Modifiers::PUBLIC,
                ..seamline_model::Symbol::new(callable_kind(&name), name)
            };
            self.graph.library_nodes.push(Node { id, fqn, extent: Extent::default(), detail: Detail::Symbol(symbol) });
        }
        id
    }

    fn excerpt(&self, span: Span) -> Str {
        let text = self.text.get(span.start as usize..span.end as usize).unwrap_or_default();
        let mut kept: Vec<char> = Vec::new();
        for c in text.chars().rev() {
            if kept.len() == RECEIVER_LENGTH {
                kept.push('…');
                break;
            }
            if !c.is_whitespace() {
                kept.push(c);
            } else if !matches!(kept.last(), Some(' ' | '.')) {
                kept.push(' ');
            }
        }
        kept.into_iter().rev().collect()
    }
}
