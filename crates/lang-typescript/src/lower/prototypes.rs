//! Classes and objects that are put together by assignment: `Queue.prototype.push = function () {}`.

use oxc_ast::ast::{self as js, Expression as E, Statement as S};
use oxc_span::Span;
use rustc_hash::FxHashSet;
use seamline_lang_model::{Base, BaseKind, DeclId, DeclKind, Expr, ExprId, Space};
use seamline_model::Modifiers;

use super::functions::Callable;
use super::{Lower, This, range};

/// The names whose prototype a file assigns, or assigns to.
pub(super) fn constructors(statements: &[js::Statement]) -> FxHashSet<String> {
    let constructor = |statement: &js::Statement| {
        let S::ExpressionStatement(statement) = statement else { return None };
        let E::AssignmentExpression(assignment) = &statement.expression else { return None };
        let target = assignment.left.as_member_expression()?;
        prototype_of(target).or_else(|| prototype_of(target.object().as_member_expression()?)).map(str::to_owned)
    };
    statements.iter().filter_map(constructor).collect()
}

fn prototype_of<'a>(member: &js::MemberExpression<'a>) -> Option<&'a str> {
    let E::Identifier(class) = member.object() else { return None };
    (member.static_property_name() == Some("prototype")).then_some(class.name.as_str())
}

impl Lower<'_> {
    pub(super) fn constructor_function(&mut self, name: &str, span: Span, callable: Callable) -> ExprId {
        let class = self.b.declare(DeclKind::Class, name, range(span));
        let value = self.b.bind(class, Space::Both);
        let constructor = self.method(class, DeclKind::Constructor, "constructor", span);
        self.function(constructor, callable, Some(This::Object(class)));
        value
    }

    /// Absent, with nothing walked, for an assignment that declares no member.
    pub(super) fn assigned_member(&mut self, it: &js::AssignmentExpression) -> Option<ExprId> {
        let target = it.left.as_member_expression().filter(|_| self.b.within() == DeclId::FILE)?;
        if let Some(class) = prototype_of(target).and_then(|name| self.owner_named(name)) {
            return Some(self.assigned_prototype(class, &it.right));
        }
        let (name, callable) = (target.static_property_name()?, Callable::of(&it.right)?);
        let (owner, is_static) = match target.object() {
            E::Identifier(id) => (self.owner_named(id.name.as_str()), true),
            object => (object.as_member_expression().and_then(prototype_of).and_then(|it| self.owner_named(it)), false),
        };
        let Some(owner) = owner else {
            self.expression(target.object());
            let function = self.b.declare(DeclKind::Function, name, range(it.span));
            self.b[function].modifiers = Modifiers::PUBLIC;
            self.function(function, callable, None);
            return Some(self.b.add(Expr::Decl(function)));
        };
        let is_static = is_static && self.b[owner].kind == DeclKind::Class;
        let method = self.method(owner, DeclKind::Function, name, it.span);
        self.b[method].modifiers.set(Modifiers::STATIC, is_static);
        self.function(method, callable, Some(if is_static { This::Class(owner) } else { This::Object(owner) }));
        Some(self.b.add(Expr::Decl(method)))
    }

    fn assigned_prototype(&mut self, class: DeclId, prototype: &js::Expression) -> ExprId {
        let value = self.attributed(class, |lower| lower.expression(prototype));
        let parent = match prototype {
            E::CallExpression(it) if it.callee.is_specific_member_access("Object", "create") => {
                it.arguments.first().and_then(|it| prototype_of(it.as_expression()?.as_member_expression()?))
            }
            _ => None,
        };
        let base = match parent {
            Some(parent) => Base { value: self.b.hidden_name(parent, Space::Value), kind: BaseKind::Extends },
            None => Base { value, kind: BaseKind::Lends },
        };
        self.b[class].bases.push(base);
        value
    }

    /// The class or the literal of this file that a name holds.
    fn owner_named(&self, name: &str) -> Option<DeclId> {
        let named = self.declared(self.b.bound(name, Space::Value)?)?;
        match self.b[named].kind {
            DeclKind::Class | DeclKind::Object => Some(named),
            DeclKind::Variable if self.b[named].ty.is_none() => {
                self.declared_as(*self.b[named].values.last()?, DeclKind::Object)
            }
            _ => None,
        }
    }
}
