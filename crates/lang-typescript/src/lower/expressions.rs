//! Expressions, other than calls, assignments and literals with members.

use oxc_ast::ast::{self as js, Expression as E};
use oxc_span::GetSpan;
use seamline_lang_model::{DeclId, Expr, ExprId, Part, Space};

use super::{Lower, This};

impl Lower<'_> {
    pub(super) fn expression(&mut self, expression: &js::Expression) -> ExprId {
        let span = expression.span();
        let value = self.nested(span, |it| it.expression_within(expression)).unwrap_or(self.unknown);
        self.as_proved(value, span)
    }

    fn expression_within(&mut self, expression: &js::Expression) -> ExprId {
        let value = match expression {
            E::NullLiteral(_) => return self.null,
            E::Identifier(it) => return self.identifier(it),
            E::StringLiteral(it) => Expr::Text(it.value.as_str().into()),
            E::NumericLiteral(it) => Expr::Literal(it.value.to_string().into()),
            E::BooleanLiteral(_) | E::BigIntLiteral(_) => Expr::Literal(self.source(expression.span()).into()),
            E::RegExpLiteral(_) => return self.global_value("RegExp"),
            E::TemplateLiteral(it) => self.template(it),
            E::ThisExpression(_) => return self.this(),
            E::Super(_) => match self.this {
                Some(This::Object(class) | This::Class(class)) => Expr::Super(class),
                _ => return self.unknown,
            },
            E::ImportMeta(_) => Expr::Free("import.meta".into(), Space::Value),
            E::ArrayExpression(it) => Expr::List(self.items(it)),
            E::ObjectExpression(it) => Expr::Decl(self.object(it)),
            E::ArrowFunctionExpression(_) | E::FunctionExpression(_) => return self.lambda(expression),
            E::ClassExpression(it) => {
                Expr::Decl(self.class(it, it.id.as_ref().map_or("", |id| id.name.as_str()), it.span))
            }
            E::AssignmentExpression(it) => return self.assignment(it),
            E::UpdateExpression(it) => {
                let number = self.global_value("Number");
                self.assign_simple(&it.argument, number);
                return number;
            }
            E::AwaitExpression(it) => Expr::Part(self.expression(&it.argument), Part::Awaited),
            E::YieldExpression(it) => return self.yielded(it),
            E::UnaryExpression(it) => {
                self.expression(&it.argument);
                return if it.operator.is_void() { self.null } else { self.global_value("Number") };
            }
            E::BinaryExpression(it) if it.operator == js::BinaryOperator::Addition => return self.addition(it),
            E::BinaryExpression(it) => {
                self.expression(&it.left);
                self.expression(&it.right);
                return self.global_value("Number");
            }
            E::PrivateInExpression(it) => {
                self.expression(&it.right);
                return self.global_value("Boolean");
            }
            E::LogicalExpression(it) => return self.logical(it),
            E::ConditionalExpression(it) => self.conditional(it),
            E::SequenceExpression(it) => return it.expressions.iter().fold(self.unknown, |_, it| self.expression(it)),
            E::CallExpression(it) => return self.call(it),
            E::NewExpression(it) => return self.construction(it),
            E::TaggedTemplateExpression(it) => return self.tagged_template(it),
            E::ImportExpression(it) => return self.dynamic_import(it),
            E::ChainExpression(it) => {
                return match &it.expression {
                    js::ChainElement::CallExpression(call) => self.call(call),
                    js::ChainElement::TSNonNullExpression(inner) => self.expression(&inner.expression),
                    other => other.as_member_expression().map_or(self.unknown, |member| self.access(member)),
                };
            }
            E::JSXElement(it) => return self.element(it),
            E::JSXFragment(it) => return self.fragment(it),
            E::TSAsExpression(it) => return self.cast(&it.expression, &it.type_annotation),
            E::TSTypeAssertion(it) => return self.cast(&it.expression, &it.type_annotation),
            E::TSSatisfiesExpression(it) => {
                let (value, ty) = (self.expression(&it.expression), self.ty(&it.type_annotation));
                self.expect_type(value, ty);
                return value;
            }
            E::ParenthesizedExpression(it) => return self.expression(&it.expression),
            E::TSNonNullExpression(it) => return self.expression(&it.expression),
            E::TSInstantiationExpression(it) => Expr::Apply {
                base: self.expression(&it.expression),
                args: self.type_arguments(Some(&it.type_arguments)),
            },
            _ => return expression.as_member_expression().map_or(self.unknown, |member| self.access(member)),
        };
        self.b.add(value)
    }

    pub(super) fn identifier(&mut self, it: &js::IdentifierReference) -> ExprId {
        match it.name.as_str() {
            "undefined" => self.null,
            "exports" if self.is_free("exports") => self.b.add(Expr::Decl(DeclId::FILE)),
            name => self.b.name(name, Space::Value, it.span.start),
        }
    }

    pub(super) fn is_free(&self, name: &str) -> bool {
        self.b.bound(name, Space::Value).is_none()
    }

    pub(super) fn this(&mut self) -> ExprId {
        match self.this {
            Some(This::Object(owner)) => self.b.add(Expr::This(owner)),
            Some(This::Class(class)) => self.b.add(Expr::Decl(class)),
            Some(This::Typed(ty)) => self.value_of_type(ty),
            None => self.unknown,
        }
    }

    /// Some value of one of the runtime's types.
    pub(super) fn global_value(&mut self, name: &str) -> ExprId {
        let ty = self.global_type(name);
        self.value_of_type(ty)
    }

    pub(super) fn access(&mut self, member: &js::MemberExpression) -> ExprId {
        if member.is_specific_member_access("module", "exports") && self.is_free("module") {
            return self.b.add(Expr::Decl(DeclId::FILE));
        }
        let object = self.expression(member.object());
        let object = self.as_guarded(object, member.object().span());
        match member {
            js::MemberExpression::StaticMemberExpression(it) => {
                self.b.member(object, it.property.name.as_str(), Space::Value, it.property.span.start)
            }
            js::MemberExpression::PrivateFieldExpression(it) => {
                self.b.member(object, &format!("#{}", it.field.name), Space::Value, it.field.span.start)
            }
            js::MemberExpression::ComputedMemberExpression(it) => {
                let index = self.expression(&it.expression);
                self.part(object, Part::Index(index))
            }
        }
    }

    pub(super) fn template(&mut self, it: &js::TemplateLiteral) -> Expr {
        let text = |at: usize| it.quasis.get(at).map_or("", |it| it.value.cooked.unwrap_or(it.value.raw).as_str());
        if it.expressions.is_empty() {
            return Expr::Text(text(0).into());
        }
        let mut parts = Vec::new();
        for at in 0..it.quasis.len() {
            parts.extend((!text(at).is_empty()).then(|| self.b.add(Expr::Text(text(at).into()))));
            parts.extend(it.expressions.get(at).map(|inner| self.expression(inner)));
        }
        Expr::Concat(parts)
    }

    pub(super) fn items(&mut self, array: &js::ArrayExpression) -> Vec<ExprId> {
        let item = |element: &js::ArrayExpressionElement| match element {
            js::ArrayExpressionElement::SpreadElement(it) => self.spread(it),
            _ => element.as_expression().map_or(self.null, |it| self.expression(it)),
        };
        array.elements.iter().map(item).collect()
    }

    pub(super) fn spread(&mut self, it: &js::SpreadElement) -> ExprId {
        let items = self.expression(&it.argument);
        self.part(items, Part::Item)
    }

    /// A long sum leans to the left, and is walked without recursion.
    fn addition(&mut self, mut it: &js::BinaryExpression) -> ExprId {
        let mut operands = vec![&it.right];
        while let E::BinaryExpression(left) = &it.left
            && left.operator == js::BinaryOperator::Addition
        {
            it = left;
            operands.push(&it.right);
        }
        operands.push(&it.left);
        let operands = operands.into_iter().rev().map(|operand| self.expression(operand)).collect();
        self.sum(operands)
    }

    pub(super) fn sum(&mut self, operands: Vec<ExprId>) -> ExprId {
        let is_text = operands.iter().any(|&it| matches!(self.b.unit[it], Expr::Text(_) | Expr::Concat(_)));
        self.b.add(if is_text { Expr::Concat(operands) } else { Expr::Sum(operands) })
    }

    fn logical(&mut self, it: &js::LogicalExpression) -> ExprId {
        let (left, mut right) = (self.expression(&it.left), self.unknown);
        let walk_right = |lower: &mut Self| {
            right = lower.expression(&it.right);
            true
        };
        if it.operator.is_and() {
            self.arms(&it.left, walk_right, |_| true);
            return right;
        }
        self.arms(&it.left, |_| true, walk_right);
        self.b.add(Expr::Either(vec![left, right]))
    }

    fn conditional(&mut self, it: &js::ConditionalExpression) -> Expr {
        let (mut then, mut otherwise) = (self.unknown, self.unknown);
        let walk = |lower: &mut Self, arm: &js::Expression, value: &mut ExprId| {
            *value = lower.expression(arm);
            true
        };
        self.branch(
            &it.test,
            |lower| walk(lower, &it.consequent, &mut then),
            |lower| walk(lower, &it.alternate, &mut otherwise),
        );
        Expr::Either(vec![then, otherwise])
    }

    fn cast(&mut self, inner: &js::Expression, ty: &js::TSType) -> ExprId {
        if ty.is_const_type_reference() {
            return match inner {
                E::ArrayExpression(array) if !array.elements.iter().any(js::ArrayExpressionElement::is_spread) => {
                    let items = self.items(array);
                    self.b.add(Expr::Tuple(items))
                }
                _ => self.expression(inner),
            };
        }
        let (value, ty) = (self.expression(inner), self.ty(ty));
        self.expect_type(value, ty);
        self.b.add(Expr::Cast { value, ty })
    }
}
