//! The bodies of members that the compiler or Lombok writes.
//!
//! A builder and what it builds are taken for one object: its setters write the built class's fields, and both they
//! and `build()` return `this`.

use seamline_jvm_decl::CONSTRUCTOR;
use seamline_model::Modifiers;
use seamline_model::summary::{Argument, Call, Expr, ExprId, Member};

use super::Summarizer;
use crate::ty::{ClassId, MethodId};
use crate::world::{Symbol, known};

impl Summarizer<'_> {
    pub(super) fn generated(&mut self, method: MethodId) {
        let world = self.world;
        let (class, decl) = (&world[method.class], world.method(method));
        let params = self.params(method);
        if decl.name == CONSTRUCTOR {
            let at = decl.extent.start_byte;
            if self.calls.get(&at).is_some_and(|call| call.from.class() == class.id) {
                let this = self.add(Expr::This);
                self.call(at, Some(this), &[]);
            }
            return self.assign_params(method, &params);
        }
        let result = world.erase(&world.signature(method).returns).class().map(|result| &world[result.id]);
        let is_fluent = result.is_some_and(|result| result.id == class.id);
        let value = match (world.origin_field(method), &params[..]) {
            (Some(field), []) => {
                let object = self.implicit_object(field);
                Some(self.field(field, object))
            }
            (Some(field), [value]) => {
                self.write_own(field, *value);
                is_fluent.then(|| self.add(Expr::This))
            }
            _ if decl.modifiers.contains(Modifiers::STATIC) => {
                let is_factory = is_fluent || result.is_some_and(|result| result.outer == Some(class.id));
                let created = result.filter(|_| is_factory && class.decl.kind != seamline_model::SymbolKind::Enum);
                created.map(|created| self.creation(created.id, method, &params))
            }
            _ if is_fluent => {
                self.assign_params(method, &params);
                Some(self.add(Expr::This))
            }
            _ if result.is_some_and(|result| Some(result.id) == class.outer || result.outer == Some(class.id)) => {
                Some(self.add(Expr::This))
            }
            _ => None,
        };
        let returns_value = decl.returns != seamline_jvm_decl::TypeRef::Void;
        let value = value.or_else(|| returns_value.then(|| self.add(Expr::Unknown(format!("{}()", decl.name).into()))));
        self.results.extend(value);
    }

    /// Writes each value to the field that has its parameter's name.
    pub(super) fn assign_params(&mut self, method: MethodId, values: &[ExprId]) {
        let world = self.world;
        for field in world.assigned_fields(method) {
            let mut params = world.method(method).params.iter().zip(values);
            if let Some((_, value)) = params.find(|(param, _)| param.name == world.field(field).name) {
                self.write_own(field, *value);
            }
        }
    }

    /// What a static factory, or `builder()`, does with its parameters.
    fn creation(&mut self, class: ClassId, factory: MethodId, params: &[ExprId]) -> ExprId {
        let world = self.world;
        let constructor =
            world[class].methods_named(known::INIT).find(|method| world.method(*method).params.len() == params.len());
        let id = constructor.map(|constructor| world.node_id(Symbol::Method(constructor)));
        let extent = world.method(factory).extent;
        self.add_call(Call {
            callee: Member { id, owner: world.class_fqn(class).into(), name: CONSTRUCTOR.into() },
            param_types: constructor.map(|constructor| self.param_types(constructor)),
            receiver: None,
            args: params.iter().map(|value| Argument { value: *value, ty: None }).collect(),
            is_spread: false,
            line: extent.line,
            byte: extent.start_byte,
        })
    }
}
