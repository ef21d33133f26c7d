//! Classes, their members, and local declarations.

use seamline_jvm_decl::kotlin::Role;
use seamline_kotlin_syntax::ast::{self, Declaration, Expr, ExprKind, Ident};
use seamline_model::{CallStrategy, EdgeKind, Key};

use super::scope::Link;
use super::{Checker, Exit, Paired, pair_members, top_level_classes};
use crate::body::{BoundCall, Callee};
use crate::ty::{ClassId, FieldId, MethodId, Ty};
use crate::world::{NamedType, Symbol};

impl<'a> Checker<'a> {
    pub(super) fn file(&mut self, tree: &'a ast::File<'a>) {
        for (syntax, id) in top_level_classes(tree, self.file) {
            self.class(id, syntax, syntax.map_or(&tree.declarations, |class| &class.members));
        }
    }

    fn class(&mut self, id: ClassId, syntax: Option<&'a ast::Class<'a>>, members: &'a [Declaration<'a>]) {
        let outer = (!self.world.is_local(id)).then(|| std::mem::take(&mut self.scope));
        self.scoped(|this| {
            this.owner = Symbol::Class(id);
            syntax.inspect(|syntax| this.header(id, syntax));
            this.enter_class(id);
            syntax.inspect(|syntax| this.entries(id, syntax));
            for member in pair_members(this.world, id, members) {
                this.scoped(|this| match member {
                    Paired::Function(function, method) => this.function(function, method),
                    Paired::Property(variable, field) => this.property(variable, field),
                    Paired::Class(class, id) => this.class(id, Some(class), &class.members),
                    Paired::Initializer(body) => {
                        this.declare_constructor_params();
                        this.expr(body);
                    }
                });
            }
            this.overloads(id);
        });
        if let Some(outer) = outer {
            self.scope = outer;
        }
    }

    /// The annotations, the primary constructor and the supertypes, where the instance is not yet in scope.
    fn header(&mut self, id: ClassId, class: &'a ast::Class<'a>) {
        let world = self.world;
        self.scoped(|this| {
            this.enter_class(id);
            this.annotations(&class.modifiers);
            this.scope.pop();
            world[id].primary_constructor().inspect(|constructor| this.enter_method(*constructor));
            class.constructor.as_ref().inspect(|constructor| this.params(constructor, world[id].primary_constructor()));
            for supertype in &class.supertypes {
                if let Some(args) = &supertype.args {
                    this.delegate(world.superclass(id).id, supertype.ty.at(), args);
                }
                supertype.delegate.as_ref().map(|delegate| this.expr(delegate));
            }
        });
    }

    fn entries(&mut self, id: ClassId, class: &'a ast::Class<'a>) {
        for (entry, field) in class.entries.iter().zip(self.world[id].fields()) {
            self.scoped(|this| {
                this.owner = Symbol::Field(field);
                this.annotations(&entry.modifiers);
                this.delegate(id, entry.name.at, &entry.args);
                let created = entry.body.as_ref().and_then(|body| this.local_class(body, Some(id)));
                this.record(EdgeKind::Constructs, Symbol::Class(created.unwrap_or(id)), entry.name.at);
            });
        }
    }

    /// What `@JvmOverloads` adds calls what was written.
    fn overloads(&mut self, id: ClassId) {
        for method in self.world[id].methods() {
            let decl = self.world.method(method);
            let Some(Role::Overload(index)) = decl.role() else { continue };
            let callee = Callee::Method(MethodId { index, ..method }, CallStrategy::ThisSuper);
            self.bindings.calls.push(BoundCall::plain(Symbol::Method(method), decl.extent.start_byte, None, callee));
        }
    }

    fn annotations(&mut self, modifiers: &'a ast::Modifiers<'a>) {
        // Their arguments name constants, and call nothing.
        let calls = self.bindings.calls.len();
        for arg in modifiers.annotations.iter().flat_map(|annotation| &annotation.args) {
            self.expr(&arg.value);
        }
        self.bindings.calls.truncate(calls);
    }

    fn params(&mut self, function: &'a ast::Function<'a>, method: Option<MethodId>) {
        let types = method.map_or(&[][..], |method| &self.world.signature(method).params);
        let types = types.iter().skip(function.receiver.iter().count()).chain(std::iter::repeat(&Ty::Unknown));
        self.annotations(&function.modifiers);
        for (param, ty) in function.params.iter().zip(types) {
            self.annotations(&param.modifiers);
            param.value.as_ref().map(|default| self.expect(default, ty));
        }
    }

    fn function(&mut self, function: &'a ast::Function<'a>, method: MethodId) {
        let world = self.world;
        self.enter_method(method);
        self.params(function, Some(method));
        if let Some((keyword, args)) = &function.delegation {
            let supertypes = world.supertypes(method.class);
            let superclass = supertypes.iter().map(|ty| ty.id).find(|id| !world[*id].is_interface());
            let class = if keyword.text == "this" { Some(method.class) } else { superclass };
            self.delegate(class.unwrap_or_else(|| world.superclass(method.class).id), keyword.at, args);
        }
        let Some(body) = &function.body else { return };
        let ty = self.function_body(function.name, body, &world.signature(method).returns);
        if world.is_local(method.class) {
            let member = world.accessed_field(method).map_or(Symbol::Method(method), Symbol::Field);
            world.set_local_type(member, self.denotable(&ty));
        }
    }

    fn function_body(&mut self, name: Ident<'a>, body: &'a Expr<'a>, expected: &Ty) -> Ty {
        let is_block = matches!(body.kind, ExprKind::Block(_));
        self.exits.push(Exit { label: name.text, is_function: true, expected: expected.clone(), results: Vec::new() });
        let ty = self.expect(body, if is_block { &Ty::Unknown } else { expected });
        self.exits.pop();
        if is_block { Ty::Void } else { ty }
    }

    fn property(&mut self, variable: &'a ast::Variable<'a>, field: FieldId) {
        self.owner = Symbol::Field(field);
        self.annotations(&variable.modifiers);
        let Some(value) = &variable.value else { return };
        self.declare_constructor_params();
        let expected = if variable.ty.is_some() { self.world.field_type(field) } else { &Ty::Unknown };
        let ty = self.value(value, expected, variable.modifiers.has("by"));
        if self.world.is_local(field.class) {
            self.world.set_local_type(self.owner, self.denotable(&ty));
        }
    }

    /// What a variable gets from its initializer or from its delegate.
    pub(super) fn value(&mut self, value: &'a Expr<'a>, expected: &Ty, is_delegate: bool) -> Ty {
        if !is_delegate {
            return self.expect(value, expected);
        }
        let delegate = self.expr(value);
        self.operator(delegate, "getValue", value.span.end, &[Ty::Unknown, Ty::Unknown])
    }

    /// `entry_of` is the enum whose entry has this body.
    pub(super) fn local_class(&mut self, syntax: &'a ast::Class<'a>, entry_of: Option<ClassId>) -> Option<ClassId> {
        let supertype = entry_of.map(|id| self.world[id].this_type());
        let id = self.world.local_class(self.lowering?.class(syntax), self.class, self.local_types.clone(), supertype);
        let named = (Key::of(syntax.name.text), NamedType::Class { id, member_of: None });
        self.local_types = self.local_types.iter().copied().chain([named]).collect();
        self.bindings.local_classes.push((id, self.owner));
        self.class(id, Some(syntax), &syntax.members);
        Some(id)
    }

    pub(super) fn local(&mut self, declaration: &'a Declaration<'a>) {
        match declaration {
            Declaration::Class(class) => drop(self.local_class(class, None)),
            Declaration::Function(function) => self.local_function(function),
            Declaration::Initializer(body) => drop(self.expr(body)),
            Declaration::Property(property) => {
                let variable = &property.variable;
                let written = variable.ty.as_ref().map(|ty| self.written_type(ty));
                let (expected, is_delegate) = (written.as_ref().unwrap_or(&Ty::Unknown), variable.modifiers.has("by"));
                let found = variable.value.as_ref().map(|value| self.value(value, expected, is_delegate));
                self.declare(variable, written.or(found).unwrap_or(Ty::Unknown));
            }
        }
    }

    /// A variable whose type may be written, or else is `given`.
    pub(super) fn declare_given(&mut self, variable: &'a ast::Variable<'a>, given: Ty) -> Ty {
        let ty = variable.ty.as_ref().map_or(given, |ty| self.written_type(ty));
        let ty = if variable.modifiers.has("vararg") { ty.array() } else { ty };
        self.declare(variable, ty.clone());
        ty
    }

    fn declare(&mut self, variable: &'a ast::Variable<'a>, ty: Ty) {
        for (component, number) in variable.components.iter().zip(1..).filter(|(it, _)| it.name.text != "_") {
            let name = COMPONENTS.get(number - 1).unwrap_or(&"component");
            let part = self.operator(ty.clone(), name, component.name.at, &[]);
            self.declare_given(component, part);
        }
        self.scope.push(Link::Local(variable.name.text, ty));
    }

    /// It has no symbol: its calls are those of the member around it.
    fn local_function(&mut self, function: &'a ast::Function<'a>) {
        let at = self.scope.len();
        self.scope.push(Link::Function(function.name.text, Ty::Unknown));
        self.scoped(|this| {
            let receiver = function.receiver.as_ref().map(|ty| this.written_type(ty));
            let mut params: Vec<Ty> = receiver.iter().cloned().collect();
            if let Some(receiver) = receiver {
                this.introduce(function.name.text, receiver, function.span.start);
            }
            params.extend(function.params.iter().map(|param| this.declare_given(param, Ty::Unknown)));
            this.params(function, None);
            let written = function.returns.as_ref().map(|ty| this.written_type(ty));
            let declare = |this: &mut Self, returns: &Ty| {
                let ty = this.function_type(function.receiver.is_some(), &params, returns);
                this.scope[at] = Link::Function(function.name.text, ty);
            };
            let expected = written.clone().unwrap_or(Ty::Unknown);
            declare(this, &expected);
            let found = function.body.as_ref().map(|body| this.function_body(function.name, body, &expected));
            declare(this, &written.or(found).unwrap_or(Ty::Unknown));
        });
    }
}

#[rustfmt::skip]
const COMPONENTS: [&str; 9] = [
    "component1", "component2", "component3", "component4", "component5", "component6", "component7", "component8",
    "component9",
];
