//! Interfaces, aliases, enums and namespaces.

use oxc_ast::ast::{self as js, TSSignature as Signature};
use oxc_span::{GetSpan, Span};
use seamline_lang_model::{Base, BaseKind, DeclId, DeclKind, Expr, ExprId, ScopeKind, Space};
use seamline_model::Modifiers;

use super::functions::{Callable, Code};
use super::{Lower, This, range};
use crate::{CALL, INDEX};

impl Lower<'_> {
    /// The declaration beside this one that has its name, and of which it is a further part.
    pub(super) fn merged_with(&self, name: &str, space: Space) -> Option<DeclId> {
        let earlier = self.declared(self.b.bound(name, space)?)?;
        let merges = !matches!(
            self.b[earlier].kind,
            DeclKind::Variable | DeclKind::Parameter | DeclKind::TypeParameter | DeclKind::Alias
        );
        (merges && self.b[earlier].parent == self.b.within()).then_some(earlier)
    }

    fn bind_or_merge(&mut self, decl: DeclId, space: Space) -> ExprId {
        let Some(earlier) = self.merged_with(&self.b[decl].name, space) else { return self.b.bind(decl, space) };
        let value = self.b.add(Expr::Decl(decl));
        self.b[earlier].bases.push(Base { value, kind: BaseKind::Lends });
        value
    }

    pub(super) fn interface(&mut self, it: &js::TSInterfaceDeclaration, start: u32) -> ExprId {
        let interface = self.b.declare(DeclKind::Interface, it.id.name.as_str(), start..it.span.end);
        let value = self.bind_or_merge(interface, Space::Type);
        let outer = self.b.enter(interface, ScopeKind::Block);
        self.type_parameters(interface, it.type_parameters.as_deref());
        for base in &it.extends {
            let value = self.reference(&base.type_name, base.type_arguments.as_deref());
            self.b[interface].bases.push(Base { value, kind: BaseKind::Extends });
        }
        self.with_this(Some(This::Object(interface)), |lower| lower.signatures(interface, &it.body.body, true));
        self.b.leave(outer);
        value
    }

    pub(super) fn alias(&mut self, it: &js::TSTypeAliasDeclaration, start: u32) {
        let alias = self.b.declare(DeclKind::Alias, it.id.name.as_str(), start..it.span.end);
        self.b.bind(alias, Space::Type);
        let outer = self.b.enter(alias, ScopeKind::Block);
        self.type_parameters(alias, it.type_parameters.as_deref());
        self.b[alias].ty = Some(self.ty(&it.type_annotation));
        self.b.leave(outer);
    }

    /// Its members are symbols where it is a part of a named type.
    pub(super) fn type_literal(&mut self, it: &js::TSTypeLiteral) -> DeclId {
        let around = &self.b[self.b.within()];
        let has_symbols = around.is_symbol && matches!(around.kind, DeclKind::Alias | DeclKind::Variable);
        let literal = self.b.declare(DeclKind::Interface, "", range(it.span));
        self.attributed(literal, |lower| lower.signatures(literal, &it.members, has_symbols));
        literal
    }

    fn signatures(&mut self, owner: DeclId, signatures: &[Signature], are_symbols: bool) {
        for signature in signatures {
            let (name, kind, callable) = match signature {
                Signature::TSIndexSignature(it) => {
                    self.index_signature(owner, it.span, &it.type_annotation.type_annotation);
                    continue;
                }
                Signature::TSPropertySignature(it) => {
                    self.property_signature(owner, it, are_symbols);
                    continue;
                }
                Signature::TSMethodSignature(it) => {
                    let kind = if it.kind == js::TSMethodSignatureKind::Method {
                        DeclKind::Function
                    } else {
                        DeclKind::Getter
                    };
                    (self.key(&it.key), kind, (&it.type_parameters, &it.params, &it.return_type))
                }
                Signature::TSCallSignatureDeclaration(it) => {
                    (CALL.into(), DeclKind::Function, (&it.type_parameters, &it.params, &it.return_type))
                }
                Signature::TSConstructSignatureDeclaration(it) => {
                    ("@new".into(), DeclKind::Function, (&it.type_parameters, &it.params, &it.return_type))
                }
            };
            let (type_params, params, result) = (callable.0.as_deref(), &**callable.1, callable.2.as_deref());
            let callable = Callable { type_params, params, result, code: Code::None };
            if self.b[owner].members.last().is_some_and(|&last| self.b[last].name == *name) {
                self.overload(callable);
                continue;
            }
            let method = self.b.declare_member(owner, kind, &name, range(signature.span()));
            self.b[method].is_symbol = are_symbols && !name.starts_with('@');
            self.b[method].modifiers = Modifiers::PUBLIC | Modifiers::ABSTRACT;
            self.function(method, callable, None);
        }
    }

    fn property_signature(&mut self, owner: DeclId, it: &js::TSPropertySignature, is_symbol: bool) {
        let name = self.key(&it.key);
        let field = self.b.declare_member(owner, DeclKind::Variable, &name, range(it.span));
        self.b[field].is_symbol = is_symbol;
        self.b[field].modifiers = Modifiers::PUBLIC;
        self.b[field].signature = self.typed_name(&name, it.type_annotation.as_deref());
        self.initialize(field, it.type_annotation.as_deref(), None);
    }

    pub(super) fn index_signature(&mut self, owner: DeclId, span: Span, value: &js::TSType) {
        let index = self.b.declare_member(owner, DeclKind::Variable, INDEX, range(span));
        self.b[index].is_symbol = false;
        self.b[index].ty = Some(self.ty(value));
    }

    pub(super) fn enumeration(&mut self, it: &js::TSEnumDeclaration, start: u32) {
        let enumeration = self.b.declare(DeclKind::Enum, it.id.name.as_str(), start..it.span.end);
        self.bind_or_merge(enumeration, Space::Both);
        let outer = self.b.enter(enumeration, ScopeKind::Block);
        for member in &it.body.members {
            let constant = self.b.declare_member(
                enumeration,
                DeclKind::Variable,
                member.id.static_name().as_str(),
                range(member.span),
            );
            self.b[constant].modifiers = Modifiers::PUBLIC | Modifiers::STATIC | Modifiers::FINAL;
            self.b.bind(constant, Space::Value);
            let value = self
                .initialize(constant, None, member.initializer.as_ref())
                .unwrap_or_else(|| self.global_value("Number"));
            self.b[constant].values.push(value);
        }
        self.b.leave(outer);
    }

    pub(super) fn namespace(&mut self, it: &js::TSNamespaceDeclaration, start: u32) {
        let namespace = self.b.declare(DeclKind::Object, it.id.name.as_str(), start..it.span.end);
        self.bind_or_merge(namespace, Space::Value);
        self.fill_namespace(namespace, |lower| match &it.body {
            js::TSNamespaceDeclarationBody::TSModuleBlock(block) => _ = lower.statements(&block.body),
            js::TSNamespaceDeclarationBody::TSNamespaceDeclaration(inner) => {
                lower.nested(inner.span, |lower| lower.namespace(inner, inner.span.start));
            }
        });
    }

    /// `declare global` and `declare module`. What they declare is listed, but no name outside leads to it.
    pub(super) fn ambient(&mut self, name: &str, span: Span, body: &js::TSModuleBlock) {
        let namespace = self.b.declare(DeclKind::Object, name, range(span));
        self.fill_namespace(namespace, |lower| _ = lower.statements(&body.body));
    }

    fn fill_namespace(&mut self, namespace: DeclId, walk: impl FnOnce(&mut Self)) {
        let (outer, first) = (self.b.enter(namespace, ScopeKind::Function), self.b.unit.decls.len() as u32);
        walk(self);
        self.b.leave(outer);
        let declared = (first..self.b.unit.decls.len() as u32).map(DeclId);
        let mut members: Vec<_> =
            declared.filter(|&it| self.b[it].parent == namespace && self.b[it].is_symbol).collect();
        // Of a value and a type with one name, a lookup finds the first.
        members.sort_by_key(|&it| matches!(self.b[it].kind, DeclKind::Interface | DeclKind::Alias));
        self.b[namespace].members = members;
    }
}
