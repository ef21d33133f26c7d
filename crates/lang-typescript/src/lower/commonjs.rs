//! `require` and `module.exports`.

use oxc_ast::ast::{self as js, BindingPattern as P, Expression as E};
use oxc_span::Span;
use seamline_lang_model::{DeclId, DeclKind, Expr, ExprId, Space};

use super::Lower;
use crate::{DEFAULT_EXPORT, WHOLE_EXPORT};

impl Lower<'_> {
    /// Absent, with nothing walked, for any other call.
    pub(super) fn require(&mut self, call: &js::CallExpression) -> Option<ExprId> {
        let module = self.b.import(call.common_js_require()?.value.as_str(), call.span.start);
        Some(self.hidden_member(module, WHOLE_EXPORT, Space::Both))
    }

    /// Binds `a` and `{ a, b: c } = require("…")` as imports, and `a = require("…").b`. Tells whether it did.
    pub(super) fn required_names(&mut self, it: &js::VariableDeclarator) -> bool {
        let (call, member) = match &it.init {
            Some(E::CallExpression(call)) => (call, None),
            Some(E::StaticMemberExpression(member)) if let E::CallExpression(call) = &member.object => {
                (call, Some(member.property.name.as_str()))
            }
            _ => return false,
        };
        let Some(specifier) = call.common_js_require().filter(|_| it.type_annotation.is_none()) else { return false };
        let names: Option<Vec<_>> = match &it.id {
            P::BindingIdentifier(id) => Some(vec![(id.name.as_str(), member.unwrap_or(WHOLE_EXPORT).into())]),
            P::ObjectPattern(pattern) if member.is_none() && pattern.rest.is_none() => {
                let names = pattern.properties.iter().map(|it| match &it.value {
                    P::BindingIdentifier(id) => Some((id.name.as_str(), it.key.static_name()?)),
                    _ => None,
                });
                names.collect()
            }
            _ => None,
        };
        let Some(names) = names else { return false };
        let module = self.b.import(specifier.value.as_str(), call.span.start);
        for (local, exported) in names {
            let value = self.hidden_member(module, &exported, Space::Both);
            self.b.bind_alias(local, Space::Both, value);
        }
        true
    }

    /// Absent, with nothing walked, for an assignment that exports nothing.
    pub(super) fn assigned_export(&mut self, it: &js::AssignmentExpression) -> Option<ExprId> {
        let target = it.left.as_member_expression()?;
        if target.is_specific_member_access("module", "exports") && self.is_free("module") {
            return Some(self.export_whole(&it.right, it.span));
        }
        let object = target.object();
        let is_export = object.is_specific_id("exports") && self.is_free("exports")
            || object.is_specific_member_access("module", "exports") && self.is_free("module");
        let name = target.static_property_name().filter(|_| is_export)?;
        // Compilers announce each export as `void 0`.
        let value = if it.right.is_void() { return Some(self.null) } else { self.held_by(name, &it.right, it.span) };
        self.export_value(name, value, &it.right);
        Some(value)
    }

    fn export_value(&mut self, exported: &str, value: ExprId, written: &js::Expression) {
        self.b.export(exported, Space::Both, value);
        if let (E::Identifier(id), DeclId::FILE) = (written, self.b.within()) {
            self.export_name(id.name.as_str(), exported);
        }
    }

    /// A literal's members become exports, so that later assignments can add to them.
    pub(super) fn export_whole(&mut self, written: &js::Expression, span: Span) -> ExprId {
        let E::ObjectExpression(literal) = written else {
            let value = self.held_by(DEFAULT_EXPORT, written, span);
            self.export_value(WHOLE_EXPORT, value, written);
            self.export_value(DEFAULT_EXPORT, value, written);
            self.b.unit.star_exports.push(value);
            return value;
        };
        let object = self.object(literal);
        let properties = literal.properties.iter().filter_map(js::ObjectPropertyKind::as_property);
        for (member, property) in self.b[object].members.clone().into_iter().zip(properties) {
            let value = match (self.b[member].kind, &self.b[member].values[..]) {
                (DeclKind::Variable, &[value]) if !self.b[member].is_symbol => value,
                _ => self.b.add(Expr::Decl(member)),
            };
            self.export_value(&self.b[member].name.clone(), value, &property.value);
        }
        let value = self.b.add(Expr::Decl(object));
        self.b.unit.star_exports.push(value);
        value
    }
}
