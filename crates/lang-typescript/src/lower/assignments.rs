//! Assignments to variables, members and patterns.

use oxc_ast::ast::{self as js, AssignmentTarget as T, AssignmentTargetProperty, SimpleAssignmentTarget};
use oxc_span::GetSpan;
use seamline_lang_model::{Expr, ExprId, Part, Space};

use super::Lower;

impl Lower<'_> {
    pub(super) fn assignment(&mut self, it: &js::AssignmentExpression) -> ExprId {
        if it.operator.is_assign()
            && let Some(declared) = self.assigned_export(it).or_else(|| self.assigned_member(it))
        {
            return declared;
        }
        let mut value = self.expression(&it.right);
        if !it.operator.is_assign() {
            let earlier = match &it.left {
                T::AssignmentTargetIdentifier(id) => self.b.hidden_name(id.name.as_str(), Space::Value),
                _ => self.null,
            };
            value = match it.operator {
                js::AssignmentOperator::Addition => self.sum(vec![earlier, value]),
                operator if operator.is_logical() => self.b.add(Expr::Either(vec![earlier, value])),
                _ => self.global_value("Number"),
            };
        }
        self.assign(&it.left, value);
        value
    }

    pub(super) fn assign(&mut self, target: &js::AssignmentTarget, value: ExprId) {
        self.nested(target.span(), |lower| match target {
            T::ArrayAssignmentTarget(it) => {
                for (position, element) in (0..=u16::MAX).zip(&it.elements) {
                    let item = lower.part(value, Part::Nth(position));
                    if let Some(element) = element {
                        lower.assign_or_default(element, item);
                    }
                }
                it.rest.iter().for_each(|rest| lower.assign(&rest.target, value));
            }
            T::ObjectAssignmentTarget(it) => {
                it.properties.iter().for_each(|property| lower.assign_property(property, value));
                it.rest.iter().for_each(|rest| lower.assign(&rest.target, value));
            }
            _ => target.as_simple_assignment_target().into_iter().for_each(|it| lower.assign_simple(it, value)),
        });
    }

    fn assign_property(&mut self, property: &AssignmentTargetProperty, whole: ExprId) {
        match property {
            AssignmentTargetProperty::AssignmentTargetPropertyIdentifier(it) => {
                let member = self.b.member(whole, it.binding.name.as_str(), Space::Value, it.span.start);
                let values = [member].into_iter().chain(it.init.as_ref().map(|it| self.expression(it))).collect();
                let value = self.b.add(Expr::Either(values));
                self.b.assign(it.binding.name.as_str(), value, it.span.start);
            }
            AssignmentTargetProperty::AssignmentTargetPropertyProperty(it) => {
                let name = self.key(&it.name);
                let member = self.b.member(whole, &name, Space::Value, it.span.start);
                self.assign_or_default(&it.binding, member);
            }
        }
    }

    fn assign_or_default(&mut self, target: &js::AssignmentTargetMaybeDefault, value: ExprId) {
        if let js::AssignmentTargetMaybeDefault::AssignmentTargetWithDefault(it) = target {
            let default = self.expression(&it.init);
            let value = self.b.add(Expr::Either(vec![value, default]));
            self.assign(&it.binding, value);
        } else if let Some(target) = target.as_assignment_target() {
            self.assign(target, value);
        }
    }

    pub(super) fn assign_simple(&mut self, target: &SimpleAssignmentTarget, value: ExprId) {
        if let SimpleAssignmentTarget::AssignmentTargetIdentifier(id) = target {
            let name = id.name.as_str();
            if let Some(ty) = self.b.bound(name, Space::Value).and_then(|it| self.b[self.declared(it)?].ty) {
                self.expect_type(value, ty);
            }
            self.b.assign(name, value, id.span.start);
        } else if let Some(member) = target.as_member_expression() {
            let written = self.access(member);
            self.b.assign_member(written, value);
            self.note_field(written, value, target.span());
            if self.body.is_some() {
                self.expect_like(value, Expr::Alias(written, Space::Value));
            }
        } else if let Some(inner) = target.get_expression() {
            self.expression(inner);
        }
        self.forget(self.source(target.span()));
    }
}
