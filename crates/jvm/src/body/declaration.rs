//! Class bodies and their members.

use seamline_java_syntax::ast::{self, ExprKind, Member, MethodKind, Stmt};
use seamline_model::Key;

use super::{Checker, Declares, Paired, Results, pair_members};
use crate::ty::{ClassId, ClassTy, FieldId, MethodId};
use crate::world::{LocalTypes, NamedType, Symbol};

impl<'a> Checker<'a> {
    pub(super) fn type_declaration(&mut self, decl: &'a ast::TypeDecl<'a>, class: ClassId) {
        self.class_scope(class, |checker| {
            checker.annotations(decl.modifiers.annotations);
            checker.written_types(decl.permits);
            decl.components.iter().for_each(|component| checker.annotations(component.modifiers.annotations));
            checker.members(decl.members, decl.components.len());
        });
    }

    pub(super) fn local_class(&mut self, decl: &'a ast::TypeDecl<'a>) {
        let class =
            self.world.local_class(self.lowering.local_type(decl), self.env.class, self.env.types.clone(), None);
        let named = (Key::of(decl.name.text), NamedType::Class { id: class, member_of: None });
        self.env.types = self.env.types.iter().copied().chain([named]).collect();
        self.bindings.local_classes.push((class, self.env.owner));
        self.type_declaration(decl, class);
    }

    pub(super) fn anonymous_class(&mut self, body: &'a ast::ClassBody<'a>, supertype: ClassTy) -> ClassId {
        let decl = self.lowering.anonymous_type(body);
        let class = self.world.local_class(decl, self.env.class, self.env.types.clone(), Some(supertype));
        self.bindings.local_classes.push((class, self.env.owner));
        self.class_scope(class, |checker| checker.members(body.members, 0));
        class
    }

    fn class_scope(&mut self, class: ClassId, walk: impl FnOnce(&mut Self)) {
        self.scoped(|checker| {
            // The class itself knows the local types around it, which its own members hide.
            checker.env.types = LocalTypes::default();
            checker.env.class = class;
            checker.env.owner = Symbol::Class(class);
            checker.types.touch(class);
            checker.declare(Declares::FieldsOf(class));
            walk(checker);
        });
    }

    fn member_scope(&mut self, member: Symbol, walk: impl FnOnce(&mut Self)) {
        self.scoped(|checker| {
            checker.env.owner = member;
            walk(checker);
        });
    }

    fn members(&mut self, members: &'a [Member<'a>], components: usize) {
        let world = self.world;
        for member in pair_members(&world[self.env.class], members, components) {
            match member {
                Paired::EnumConstant(constant, field) => {
                    self.member_scope(Symbol::Field(field), |checker| checker.enum_constant(constant));
                }
                Paired::Field(variables, declarator, field) => self.field_declaration(variables, declarator, field),
                Paired::Method(method, id) => {
                    self.member_scope(Symbol::Method(id), |checker| checker.method_declaration(method, id));
                }
                Paired::Generated(method) if world.method(method).name == seamline_jvm_decl::CONSTRUCTOR => {
                    let at = world.method(method).extent.start_byte;
                    self.member_scope(Symbol::Method(method), |checker| checker.implicit_super(at));
                }
                Paired::Generated(_) | Paired::GeneratedType(_) => {}
                Paired::Initializer(body) => self.block(body),
                Paired::Type(decl, class) => self.type_declaration(decl, class),
            }
        }
    }

    fn field_declaration(
        &mut self,
        variables: &'a ast::Variables<'a>,
        declarator: &'a ast::Declarator<'a>,
        id: FieldId,
    ) {
        self.member_scope(Symbol::Field(id), |checker| {
            checker.annotations(variables.modifiers.annotations);
            if let Some(init) = declarator.init {
                checker.expect(init, checker.world.field_type(id));
            }
        });
    }

    fn method_declaration(&mut self, method: &'a ast::Method<'a>, id: MethodId) {
        let world = self.world;
        if !method.type_params.is_empty() {
            self.env.types = world.method_vars(id).into();
        }
        self.annotations(method.modifiers.annotations);
        method.params.iter().for_each(|param| self.annotations(param.modifiers.annotations));
        if let Some(default) = method.default {
            self.standalone(default);
        }
        let Some(body) = method.body else { return };
        let signature = world.signature(id);
        for (param, ty) in world.method(id).params.iter().zip(&signature.params) {
            self.declare_local(&param.name, ty.clone());
        }
        let calls_constructor =
            |stmt: &Stmt| matches!(stmt, Stmt::Expr(ast::Expr { kind: ExprKind::ConstructorCall(_), .. }));
        if method.kind != MethodKind::Method && !body.stmts.iter().any(calls_constructor) {
            self.implicit_super(method.name.at);
        }
        let outer = std::mem::replace(&mut self.returns, Results::Expected(signature.returns.clone()));
        self.block(body);
        self.returns = outer;
    }

    /// Binds the arguments. The annotation's own type is read from the declaration that carries it.
    pub(super) fn annotations(&mut self, annotations: &'a [ast::Annotation<'a>]) {
        for (_, value) in annotations.iter().flat_map(|annotation| annotation.args) {
            self.standalone(value);
        }
    }
}
