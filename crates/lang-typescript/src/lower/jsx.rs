//! JSX. An element is a call of its component, with its attributes as one literal.

use oxc_ast::ast::{
    self as js, JSXAttributeItem, JSXAttributeValue, JSXChild, JSXElementName, JSXMemberExpressionObject,
};
use oxc_span::{GetSpan, Span};
use seamline_lang_model::{Call, DeclId, DeclKind, Expr, ExprId, Space};

use super::{Lower, range};

impl Lower<'_> {
    pub(super) fn element(&mut self, it: &js::JSXElement) -> ExprId {
        self.nested(it.span, |lower| lower.element_within(it));
        self.global_value("JSX")
    }

    pub(super) fn fragment(&mut self, it: &js::JSXFragment) -> ExprId {
        self.nested(it.span, |lower| lower.children(&it.children));
        self.global_value("JSX")
    }

    fn element_within(&mut self, it: &js::JSXElement) {
        let opening = &it.opening_element;
        let component = match &opening.name {
            JSXElementName::IdentifierReference(id) => Some(self.identifier(id)),
            JSXElementName::MemberExpression(member) => Some(self.component_member(member)),
            _ => None,
        };
        let type_args = self.type_arguments(opening.type_arguments.as_deref());
        let props = self.b.declare(DeclKind::Object, "", range(opening.span));
        for attribute in &opening.attributes {
            self.attribute(props, attribute);
        }
        if let Some(render) = self.children(&it.children) {
            self.prop(props, "children", render, it.span);
        }
        if let Some(callee) = component {
            let args = vec![self.b.add(Expr::Decl(props)).into()];
            self.invoke(Call { callee, args, type_args, is_new: false }, opening.name.span().start);
        }
    }

    fn component_member(&mut self, it: &js::JSXMemberExpression) -> ExprId {
        let object = match &it.object {
            JSXMemberExpressionObject::IdentifierReference(id) => self.identifier(id),
            JSXMemberExpressionObject::ThisExpression(_) => self.this(),
            JSXMemberExpressionObject::MemberExpression(inner) => {
                self.nested(inner.span, |lower| lower.component_member(inner)).unwrap_or(self.unknown)
            }
        };
        self.b.member(object, it.property.name.as_str(), Space::Value, it.property.span.start)
    }

    fn attribute(&mut self, props: DeclId, attribute: &JSXAttributeItem) {
        match attribute {
            JSXAttributeItem::SpreadAttribute(it) => {
                let value = self.expression(&it.argument);
                self.lend(props, value);
            }
            JSXAttributeItem::Attribute(it) => {
                let value = match &it.value {
                    None => self.b.add(Expr::Literal("true".into())),
                    Some(JSXAttributeValue::StringLiteral(text)) => self.b.add(Expr::Text(text.value.as_str().into())),
                    Some(JSXAttributeValue::ExpressionContainer(inner)) => self.container(inner),
                    Some(JSXAttributeValue::Element(inner)) => self.element(inner),
                    Some(JSXAttributeValue::Fragment(inner)) => self.fragment(inner),
                };
                self.prop(props, self.source(it.name.span()), value, it.span);
            }
        }
    }

    fn prop(&mut self, props: DeclId, name: &str, value: ExprId, span: Span) {
        let prop = self.b.declare_member(props, DeclKind::Variable, name, range(span));
        self.b[prop].values.push(value);
        self.dissolve_callbacks(value);
    }

    fn container(&mut self, it: &js::JSXExpressionContainer) -> ExprId {
        it.expression.as_expression().map_or(self.null, |inner| self.expression(inner))
    }

    /// Gives the child that is a function, if there is one.
    fn children(&mut self, children: &[JSXChild]) -> Option<ExprId> {
        let mut render = None;
        for child in children {
            let value = match child {
                JSXChild::Text(_) => continue,
                JSXChild::Element(it) => self.element(it),
                JSXChild::Fragment(it) => self.fragment(it),
                JSXChild::ExpressionContainer(it) => self.container(it),
                JSXChild::Spread(it) => self.expression(&it.expression),
            };
            render = self.declared_as(value, DeclKind::Function).map(|_| value).or(render);
        }
        render
    }
}
