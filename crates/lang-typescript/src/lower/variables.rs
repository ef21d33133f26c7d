//! Variables, and the patterns that declare them.

use oxc_ast::ast::{self as js, BindingPattern as P, Expression as E, VariableDeclarationKind as Kind};
use oxc_span::{GetSpan, Span};
use seamline_lang_model::{DeclId, DeclKind, Expr, ExprId, Part, Space};
use seamline_model::Modifiers;

use super::functions::Callable;
use super::{Lower, range};

impl Lower<'_> {
    pub(super) fn variables(&mut self, it: &js::VariableDeclaration, start: u32) {
        for declarator in &it.declarations {
            let span = if it.declarations.len() == 1 { Span::new(start, it.span.end) } else { declarator.span };
            if self.required_names(declarator) {
                continue;
            }
            if let P::BindingIdentifier(id) = &declarator.id {
                self.named_variable(id.name.as_str(), declarator, it.kind, span);
                continue;
            }
            let ty = self.annotation(declarator.type_annotation.as_deref());
            let value = declarator.init.as_ref().map_or(self.unknown, |init| self.expression(init));
            let value = ty.map_or(value, |ty| self.b.add(Expr::Cast { value, ty }));
            self.destructure(&declarator.id, value, it.kind);
        }
    }

    fn named_variable(&mut self, name: &str, it: &js::VariableDeclarator, kind: Kind, span: Span) {
        let (annotation, is_fixed) = (it.type_annotation.as_deref(), kind != Kind::Let);
        self.forget(name);
        match &it.init {
            Some(init) if is_fixed && let Some(callable) = Callable::of(init) => {
                let value = self.named_function(name, span, callable);
                let function = self.declared(value).unwrap_or_default();
                if let Some(ty) = self.attributed(function, |lower| lower.annotation(annotation)) {
                    self.expect_type(value, ty);
                }
            }
            Some(E::ClassExpression(class)) if is_fixed => {
                let class = self.class(class, name, span);
                self.b.bind(class, Space::Both);
            }
            init => {
                let variable = self.variable(name, kind, span);
                self.b[variable].signature =
                    self.b.one_line(it.span.start..annotation.map_or(it.id.span(), |it| it.span).end);
                // `null` stands in until some other place, which may be a lambda, assigns the real value.
                if let Some(value) = self.initialize(variable, annotation, init.as_ref()).filter(|it| *it != self.null)
                {
                    self.b.set(variable, value);
                }
            }
        }
    }

    /// Gives a variable or a field its type, and walks its first value.
    pub(super) fn initialize(
        &mut self,
        variable: DeclId,
        annotation: Option<&js::TSTypeAnnotation>,
        init: Option<&js::Expression>,
    ) -> Option<ExprId> {
        let owner = if self.b[variable].is_symbol { variable } else { self.b.within() };
        self.attributed(owner, |lower| {
            let ty = lower.annotation(annotation);
            lower.b[variable].ty = ty.or(lower.b[variable].ty);
            let value = lower.expression(init?);
            if let Some(ty) = ty {
                lower.expect_type(value, ty);
            }
            Some(value)
        })
    }

    fn variable(&mut self, name: &str, kind: Kind, span: Span) -> DeclId {
        if let Some(earlier) = self.b.variable(name).filter(|_| kind.is_var()) {
            return earlier;
        }
        let variable = self.b.declare(DeclKind::Variable, name, range(span));
        let around = &self.b[self.b.within()];
        let is_in_namespace = around.kind == DeclKind::Object && around.is_symbol;
        self.b[variable].is_symbol |= is_in_namespace;
        self.b[variable].modifiers.set(Modifiers::FINAL, kind.is_const());
        if kind.is_var() {
            self.b.bind_in_function(variable, Space::Value);
        } else {
            self.b.bind(variable, Space::Value);
        }
        variable
    }

    pub(super) fn destructure(&mut self, pattern: &js::BindingPattern, value: ExprId, kind: Kind) {
        self.nested(pattern.span(), |lower| lower.destructure_within(pattern, value, kind));
    }

    fn destructure_within(&mut self, pattern: &js::BindingPattern, value: ExprId, kind: Kind) {
        match pattern {
            P::BindingIdentifier(id) => {
                self.forget(id.name.as_str());
                let variable = self.variable(id.name.as_str(), kind, id.span);
                self.b.set(variable, value);
            }
            P::AssignmentPattern(it) => {
                let default = self.expression(&it.right);
                let value = self.b.add(Expr::Either(vec![value, default]));
                self.destructure(&it.left, value, kind);
            }
            P::ObjectPattern(it) => {
                for property in &it.properties {
                    let name = self.key(&property.key);
                    let member = self.b.member(value, &name, Space::Value, property.span.start);
                    self.destructure(&property.value, member, kind);
                }
                it.rest.iter().for_each(|rest| self.destructure(&rest.argument, value, kind));
            }
            P::ArrayPattern(it) => {
                for (position, element) in (0..=u16::MAX).zip(&it.elements) {
                    let item = self.part(value, Part::Nth(position));
                    if let Some(element) = element {
                        self.destructure(element, item, kind);
                    }
                }
                it.rest.iter().for_each(|rest| self.destructure(&rest.argument, value, kind));
            }
        }
    }
}
