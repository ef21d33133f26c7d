//! Declared types, structs and interfaces.

use seamline_lang_model::{Base, BaseKind, DeclId, DeclKind, Expr, ExprId, ScopeKind};
use seamline_model::Modifiers;
use tree_sitter::Node;

use super::Lowering;
use crate::syntax::{children, field, fields, range};

/// A generic type's hidden member whose type is its parameter at this position. A method names the parameters anew,
/// perhaps in another file, and finds their constraints through it.
pub(super) fn argument_member(position: usize) -> String {
    format!("@{position}")
}

impl Lowering<'_> {
    pub(super) fn type_declaration(&mut self, node: Node) {
        for spec in children(node) {
            self.type_spec(spec);
        }
    }

    // Name[T any] struct { ... }
    // Name = Other
    fn type_spec(&mut self, spec: Node) {
        let (name, Some(ty)) = (self.text(field(spec, "name")), field(spec, "type")) else { return };
        let kind = match (spec.kind(), ty.kind()) {
            // An alias is the only name that such a type has, and so its members are the alias's.
            (_, "interface_type") if !children(ty).is_empty() => DeclKind::Interface,
            (_, "struct_type") => DeclKind::Class,
            ("type_alias", _) => DeclKind::Alias,
            (_, "interface_type") => DeclKind::Interface,
            _ => DeclKind::Class,
        };
        let decl = self.declare(kind, name, spec);
        let header = self.builder.one_line(range(spec).start..range(ty).start);
        self.builder[decl].signature = self.signature(&header, Some(ty));
        self.bind(decl);
        let outer = self.builder.enter(decl, ScopeKind::Block);
        self.type_parameters(decl, field(spec, "type_parameters"));
        match (kind, ty.kind()) {
            (DeclKind::Alias, _) => self.builder[decl].ty = Some(self.expression(ty)),
            (_, "struct_type" | "interface_type") => self.members(decl, ty),
            _ => _ = self.base(decl, ty, BaseKind::Lends),
        }
        if kind == DeclKind::Class {
            for (at, parameter) in self.builder[decl].type_params.clone().into_iter().enumerate() {
                let member = self.builder.declare_member(decl, DeclKind::Variable, &argument_member(at), range(spec));
                self.builder[member].is_symbol = false;
                self.builder[member].ty = Some(self.builder.add(Expr::Decl(parameter)));
            }
        }
        self.builder.leave(outer);
    }

    // [S ~[]E, E any]
    pub(super) fn type_parameters(&mut self, owner: DeclId, list: Option<Node>) {
        let mut constraints = Vec::new();
        for group in children(list) {
            for name in fields(group, "name") {
                let parameter = self.builder.declare(DeclKind::TypeParameter, self.text(name), range(name));
                self.builder[owner].type_params.push(parameter);
                self.bind(parameter);
                constraints.push((parameter, field(group, "type")));
            }
        }
        for (parameter, constraint) in constraints {
            self.builder[parameter].ty = Some(self.expression(constraint));
        }
    }

    /// A struct or an interface that is written in place.
    pub(super) fn unnamed_type(&mut self, kind: DeclKind, node: Node) -> ExprId {
        let decl = self.builder.declare(kind, "", range(node));
        let outer = self.builder.attribute_to(decl);
        self.members(decl, node);
        self.builder.attribute_to(outer);
        self.builder.add(Expr::Decl(decl))
    }

    fn members(&mut self, owner: DeclId, node: Node) {
        for member in children(node) {
            match (member.kind(), field(member, "type")) {
                ("field_declaration_list", _) => self.members(owner, member),
                ("field_declaration", Some(ty)) => self.struct_fields(owner, member, ty),
                ("method_elem", _) => {
                    let method = self.member(owner, DeclKind::Function, self.text(field(member, "name")), member);
                    self.builder[method].modifiers |= Modifiers::ABSTRACT;
                    self.function(method, member);
                }
                _ => {
                    let is_type_set = self.text(member).contains(['|', '~']);
                    self.base(owner, member, if is_type_set { BaseKind::Lends } else { BaseKind::Extends });
                }
            }
        }
    }

    // a, b int
    // *pool.Conn
    fn struct_fields(&mut self, owner: DeclId, node: Node, written: Node) {
        let names = fields(node, "name");
        if names.is_empty() {
            let plain = field(written, "type").unwrap_or(written);
            let name = self.text(field(plain, "name").unwrap_or(plain));
            let member = self.member(owner, DeclKind::Variable, name, node);
            self.builder[member].signature = self.signature("", Some(written));
            self.builder[member].ty = Some(self.base(owner, written, BaseKind::Extends));
        }
        let mut ty = None;
        for name in names {
            let member = self.member(owner, DeclKind::Variable, self.text(name), node);
            self.builder[member].signature = self.signature(self.text(name), Some(written));
            let outer = self.builder.attribute_to(member);
            self.builder[member].ty = Some(*ty.get_or_insert_with(|| self.expression(written)));
            self.builder.attribute_to(outer);
        }
    }

    fn member(&mut self, owner: DeclId, kind: DeclKind, name: &str, node: Node) -> DeclId {
        let member = self.declare(kind, name, node);
        self.builder[member].is_symbol &= self.builder[owner].is_symbol && name != "_";
        self.builder[owner].members.push(member);
        member
    }

    fn base(&mut self, owner: DeclId, node: Node, kind: BaseKind) -> ExprId {
        let value = self.expression(node);
        self.builder[owner].bases.push(Base { value, kind });
        value
    }

    pub(super) fn slice_of(&mut self, item: ExprId) -> ExprId {
        self.predeclared(crate::TRAITS.list, vec![item])
    }
}
