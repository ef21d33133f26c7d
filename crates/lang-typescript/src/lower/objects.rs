//! Literals of objects.

use oxc_ast::ast::{self as js, Expression as E, ObjectPropertyKind as Property};
use oxc_span::Span;
use seamline_lang_model::{Base, BaseKind, DeclId, DeclKind, ExprId};
use seamline_model::Modifiers;

use super::functions::Callable;
use super::{Lower, This, range};

impl Lower<'_> {
    pub(super) fn object(&mut self, it: &js::ObjectExpression) -> DeclId {
        let holder = &self.b[self.b.within()];
        let is_held = holder.is_symbol && holder.kind == DeclKind::Variable;
        let object = self.b.declare(DeclKind::Object, "", range(it.span));
        for property in &it.properties {
            match property {
                Property::ObjectProperty(it) => self.property(object, it, is_held),
                Property::SpreadProperty(it) => {
                    let value = self.expression(&it.argument);
                    self.lend(object, value);
                }
            }
        }
        object
    }

    /// What is lent later hides what was lent before.
    pub(super) fn lend(&mut self, owner: DeclId, value: ExprId) {
        self.b[owner].bases.insert(0, Base { value, kind: BaseKind::Lends });
    }

    fn property(&mut self, object: DeclId, it: &js::ObjectProperty, is_held: bool) {
        let name = self.key(&it.key);
        if let Some(callable) = Callable::of(&it.value) {
            let kind = if it.kind.is_accessor() { DeclKind::Getter } else { DeclKind::Function };
            let method = self.method(object, kind, &name, it.span);
            self.function(method, callable, Some(This::Object(object)));
            return;
        }
        let field = self.b.declare_member(object, DeclKind::Variable, &name, range(it.span));
        // Plain data is no symbol, but a group of functions is, and so is a function in a wrapper.
        self.b[field].is_symbol = is_held && holds_code(&it.value, 4);
        self.b[field].modifiers = Modifiers::PUBLIC;
        let value = self.initialize(field, None, Some(&it.value));
        self.b[field].values.extend(value);
    }

    /// Declares a public member with code.
    pub(super) fn method(&mut self, owner: DeclId, kind: DeclKind, name: &str, span: Span) -> DeclId {
        let method = self.b.declare_member(owner, kind, name, range(span));
        self.b[method].modifiers = Modifiers::PUBLIC;
        self.mark_protocol(owner, method);
        method
    }
}

fn holds_code(value: &js::Expression, depth: u8) -> bool {
    match value.get_inner_expression() {
        E::ObjectExpression(it) if depth > 0 => {
            it.properties.iter().filter_map(Property::as_property).any(|it| holds_code(&it.value, depth - 1))
        }
        E::CallExpression(it) => it.arguments.iter().filter_map(js::Argument::as_expression).any(E::is_function),
        other => other.is_function(),
    }
}
