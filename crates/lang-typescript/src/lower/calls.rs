//! Calls, and the types that a place expects of the lambdas and literals in it.

use oxc_ast::ast::{self as js, Expression as E};
use oxc_span::GetSpan;
use seamline_lang_model::{Argument, Call, DeclKind, Expr, ExprId, Part, Space};

use super::Lower;

/// How far an expected type is carried into nested literals.
const DEEPEST_CONTEXT: u8 = 8;

impl Lower<'_> {
    pub(super) fn call(&mut self, it: &js::CallExpression) -> ExprId {
        if let Some(required) = self.require(it) {
            return required;
        }
        let mut callee = self.expression(&it.callee);
        if it.callee.is_super() {
            callee = self.b.add(Expr::TypeOf(callee));
        }
        let (type_args, args) = (self.type_arguments(it.type_arguments.as_deref()), self.arguments(&it.arguments));
        self.mark_test(it, &args);
        let awaited = self.all_awaited(it, &args);
        let call = self.invoke(Call { callee, args, type_args, is_new: false }, it.callee.span().start);
        self.calls.extend((!it.arguments.is_empty()).then_some((it.span, call)));
        awaited.unwrap_or(call)
    }

    /// `Promise.all([a, b])` keeps the type of each position, which no stub can say.
    fn all_awaited(&mut self, call: &js::CallExpression, args: &[Argument]) -> Option<ExprId> {
        let Some(js::Argument::ArrayExpression(array)) = call.arguments.first() else { return None };
        let Expr::List(items) = &self.b.unit[args.first()?.value] else { return None };
        let has_spread = array.elements.iter().any(js::ArrayExpressionElement::is_spread);
        if has_spread || !call.callee.is_specific_member_access("Promise", "all") {
            return None;
        }
        let items = items.clone().into_iter().map(|item| self.part(item, Part::Awaited)).collect();
        let tuple = self.b.add(Expr::Tuple(items));
        Some(self.promise(tuple))
    }

    pub(super) fn promise(&mut self, value: ExprId) -> ExprId {
        self.b.builtin("__promise", &[value])
    }

    pub(super) fn construction(&mut self, it: &js::NewExpression) -> ExprId {
        let callee = self.expression(&it.callee);
        let (type_args, args) = (self.type_arguments(it.type_arguments.as_deref()), self.arguments(&it.arguments));
        self.invoke(Call { callee, args, type_args, is_new: true }, it.callee.span().start)
    }

    pub(super) fn tagged_template(&mut self, it: &js::TaggedTemplateExpression) -> ExprId {
        let (callee, type_args) = (self.expression(&it.tag), self.type_arguments(it.type_arguments.as_deref()));
        let text = self.template(&it.quasi);
        let args = vec![self.b.add(text).into()];
        self.invoke(Call { callee, args, type_args, is_new: false }, it.span.start)
    }

    pub(super) fn dynamic_import(&mut self, it: &js::ImportExpression) -> ExprId {
        let module = if let E::StringLiteral(specifier) = &it.source {
            self.b.import(specifier.value.as_str(), it.span.start)
        } else {
            self.expression(&it.source);
            self.unknown
        };
        self.promise(module)
    }

    fn arguments(&mut self, arguments: &[js::Argument]) -> Vec<Argument> {
        let lower = |argument: &js::Argument| {
            let value = match argument {
                js::Argument::SpreadElement(it) => self.spread(it),
                _ => argument.as_expression().map_or(self.unknown, |it| self.expression(it)),
            };
            self.dissolve_callbacks(value);
            value.into()
        };
        arguments.iter().map(lower).collect()
    }

    /// The functions of a literal that a function passes on are callbacks, and a part of that function as lambdas are.
    pub(super) fn dissolve_callbacks(&mut self, value: ExprId) {
        if self.body.is_some() {
            self.dissolve(value, DEEPEST_CONTEXT);
        }
    }

    fn dissolve(&mut self, value: ExprId, depth: u8) {
        let Some(depth) = depth.checked_sub(1) else { return };
        if let Expr::List(values) | Expr::Either(values) = &self.b.unit[value] {
            return values.clone().into_iter().for_each(|inner| self.dissolve(inner, depth));
        }
        let Some(object) = self.declared_as(value, DeclKind::Object) else { return };
        for member in self.b[object].members.clone() {
            self.b[member].is_symbol = false;
            if let (DeclKind::Variable, &[inner]) = (self.b[member].kind, &self.b[member].values[..]) {
                self.dissolve(inner, depth);
            }
        }
    }

    pub(super) fn invoke(&mut self, call: Call, at: u32) -> ExprId {
        let values: Vec<_> = call.args.iter().map(|it| it.value).collect();
        let call = self.b.call(call, at);
        for (index, value) in (0..=u16::MAX).zip(values) {
            self.expect(value, Expr::Expected { call, index }, DEEPEST_CONTEXT);
        }
        call
    }

    pub(super) fn expect_type(&mut self, value: ExprId, ty: ExprId) {
        self.expect_like(value, Expr::Cast { value: self.unknown, ty });
    }

    pub(super) fn expect_like(&mut self, value: ExprId, like: Expr) {
        self.expect(value, like, DEEPEST_CONTEXT);
    }

    /// Tells each lambda and literal in a value what is wanted of it.
    fn expect(&mut self, value: ExprId, like: Expr, depth: u8) {
        let Some(depth) = depth.checked_sub(1) else { return };
        match &self.b.unit[value] {
            Expr::Either(values) => values.clone().into_iter().for_each(|it| self.expect(it, like.clone(), depth)),
            Expr::List(items) if items.iter().any(|&it| self.declared(it).is_some()) => {
                let (items, list) = (items.clone(), self.b.add(like));
                for item in items {
                    self.expect(item, Expr::Part(list, Part::Item), depth);
                }
            }
            &Expr::Decl(decl) if matches!(self.b[decl].kind, DeclKind::Function | DeclKind::Object) => {
                self.b.expect(value, like);
                let Some(context) = self.b[decl].context else { return };
                if self.b[decl].ty.is_none() {
                    let result = Call { callee: context, args: Vec::new(), type_args: Vec::new(), is_new: false };
                    for returned in self.b[decl].values.clone() {
                        self.expect(returned, Expr::Call(Box::new(result.clone())), depth);
                    }
                }
                for member in self.b[decl].members.clone() {
                    let like = Expr::Member { object: context, name: self.b[member].name.clone(), space: Space::Value };
                    let held = match (self.b[member].kind, &self.b[member].values[..]) {
                        (DeclKind::Variable, &[held]) => held,
                        _ => self.b.add(Expr::Decl(member)),
                    };
                    self.expect(held, like, depth);
                }
            }
            _ => {}
        }
    }
}
