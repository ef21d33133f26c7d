//! Calls of constructors: `new` (15.9), `this(...)` and `super(...)` (8.8.7), and enum constants (8.9.1).

use seamline_java_syntax::ast;
use seamline_jvm_decl::{CONSTRUCTOR, TypeRef, type_ref};
use seamline_model::{CallStrategy, EdgeKind, Key, Modifiers};

use super::Checker;
use super::argument::Argument;
use super::call::{CallSite, Lookup};
use crate::ty::{ClassId, ClassTy, Ty};
use crate::types::Candidate;
use crate::world::{Class, Symbol, known};

/// One call of a constructor.
struct Construction<'a> {
    class: ClassTy,
    is_diamond: bool,
    /// Made for a subclass, which may use a protected constructor.
    is_for_subclass: bool,
    at: u32,
    args: &'a [ast::Expr<'a>],
    type_args: &'a [ast::Type<'a>],
    strategy: CallStrategy,
}

impl<'a> Construction<'a> {
    fn plain(class: ClassTy, at: u32, args: &'a [ast::Expr<'a>]) -> Self {
        Self {
            class,
            is_diamond: false,
            is_for_subclass: true,
            at,
            args,
            type_args: &[],
            strategy: CallStrategy::Constructor,
        }
    }
}

impl<'a> Checker<'a> {
    pub(super) fn creation(&mut self, new: &'a ast::New<'a>) -> Argument<'a> {
        let world = self.world;
        let (mut class, outer) = self.created_class(new);
        let is_diamond = new.is_diamond && !world[class.id].decl.type_params.is_empty();
        if is_diamond {
            class = ClassTy::new(class.id, world.outer_args(class.id, outer.as_ref()).unwrap_or_default());
        }
        if new.body.is_none() {
            self.record(EdgeKind::Constructs, Symbol::Class(class.id), new.at);
        }
        let result = if world[class.id].is_interface()
            || new.body.is_some() && new.args.is_empty() && world[class.id].is_missing()
        {
            new.args.iter().for_each(|arg| self.expect(arg, &Ty::Unknown));
            self.interface_instance(&class, is_diamond)
        } else {
            let plain = Construction::plain(class.clone(), new.at, new.args);
            self.construct(&Construction {
                is_diamond,
                is_for_subclass: new.body.is_some(),
                type_args: new.type_args,
                ..plain
            })
        };
        let created = match result {
            Argument::Open(ty, mut inference) => {
                inference.class_bodies.extend(new.body.map(|body| (body, ty.clone(), self.env.clone())));
                return Argument::Open(ty, inference);
            }
            Argument::Typed(Ty::Class(created)) if is_diamond => created,
            _ if is_diamond => ClassTy::new(class.id, world[class.id].params.iter().map(|_| Ty::Unknown)),
            _ => class,
        };
        let Some(body) = new.body else { return Argument::Typed(created.into()) };
        let anonymous = self.anonymous_class(body, created);
        self.record(EdgeKind::Constructs, Symbol::Class(anonymous), new.at);
        Argument::Typed(anonymous.into())
    }

    /// The class, and the type of the instance around it.
    fn created_class(&mut self, new: &'a ast::New<'a>) -> (ClassTy, Option<ClassTy>) {
        let world = self.world;
        let missing = |name: &str| ClassTy::raw(world.missing(self.file.source.scope, name));
        if let (Some(outer), ast::Type::Named([inner])) = (new.outer, new.ty) {
            let outer = self.standalone(outer);
            let name = Key::of(inner.name.text);
            self.types.names.insert(name);
            let sites = self.types.sites(&outer);
            let found = sites.classes.iter().find_map(|site| Some((world.member_class(site.id, name)?, site)));
            let Some((id, site)) = found else {
                return (ClassTy::raw(world.missing(self.file.source.scope, inner.name.text)), None);
            };
            let args: Vec<_> = inner.args.iter().map(type_ref).collect();
            for arg in &args {
                self.types.note_names(arg);
            }
            let class = world.apply(id, Some(site), &args, &self.type_scope());
            self.mention(&class.clone().into(), inner.name.at);
            return (class, Some(site.clone()));
        }
        let unknown = missing("?");
        let class = self.written_type(&new.ty).class().cloned().unwrap_or(unknown);
        let is_outer = |around: &&Class| world[class.id].outer.is_some_and(|outer| world.is_subclass(around.id, outer));
        let outer = new.is_diamond.then(|| world.enclosing(self.env.class).find(is_outer)).flatten();
        (class, outer.map(Class::this_type))
    }

    /// An anonymous class of an interface calls no constructor, and takes its arguments from the target alone.
    fn interface_instance(&mut self, interface: &ClassTy, is_diamond: bool) -> Argument<'a> {
        if !is_diamond {
            return Argument::Typed(interface.clone().into());
        }
        let world = self.world;
        let params = &world[interface.id].params;
        let inference = super::argument::Inference {
            variables: params.iter().map(|_| self.types.fresh()).collect(),
            ..Default::default()
        };
        let open = ClassTy::new(interface.id, inference.variables.iter().copied().map(Ty::Infer));
        for (param, arg) in params.iter().zip(open.args()) {
            self.types.is_subtype(arg, &world.bound(*param).replace(&mut |var| world.argument(&open, var)));
        }
        Argument::Open(open.into(), Box::new(inference))
    }

    pub(super) fn constructor_call(&mut self, call: &'a ast::ConstructorCall<'a>) -> Ty {
        call.outer.map(|outer| self.standalone(outer));
        let own = self.env.class;
        let class = if call.is_super { self.world.superclass(own) } else { self.world[own].this_type() };
        self.construct(&Construction { type_args: call.type_args, ..Construction::plain(class, call.at, call.args) });
        Ty::Void
    }

    /// Recorded only between the project's own classes. A generated constructor may pass arguments that we cannot see.
    pub(super) fn implicit_super(&mut self, at: u32) {
        let world = self.world;
        let superclass = world.superclass(self.env.class);
        self.types.names.insert(known::INIT);
        let is_written =
            world[self.env.class].decl.superclass.as_ref().is_some_and(|ty| matches!(ty, TypeRef::Named(_)));
        let mut constructors = world[superclass.id].methods_named(known::INIT);
        if is_written && world[superclass.id].is_source() && constructors.any(|constructor| self.takes(constructor, 0))
        {
            self.construct(&Construction {
                strategy: CallStrategy::ImplicitSuper,
                ..Construction::plain(superclass, at, &[])
            });
        }
    }

    pub(super) fn enum_constant(&mut self, constant: &'a ast::EnumConstant<'a>) {
        self.annotations(constant.annotations);
        let class = ClassTy::raw(self.env.class);
        self.construct(&Construction::plain(class.clone(), constant.name.at, constant.args));
        let created = constant.body.map_or(self.env.class, |body| self.anonymous_class(body, class));
        self.record(EdgeKind::Constructs, Symbol::Class(created), constant.name.at);
    }

    fn construct(&mut self, call: &Construction<'a>) -> Argument<'a> {
        let mut candidates = self.types.constructors(&call.class, call.is_diamond, self.env.class);
        if call.is_for_subclass {
            candidates.extend(self.protected_constructors(call, &candidates));
        } else {
            candidates.retain(|candidate| self.may_instantiate(candidate));
        }
        let site = CallSite { name: CONSTRUCTOR, at: call.at, arg_count: Some(call.args.len()), receiver: None };
        let lookup = Lookup { sites: call.class.clone().into(), strategy: call.strategy, is_static: true };
        let type_args = self.written_types(call.type_args);
        self.bind(&site, &lookup, &candidates, call.args, &type_args)
    }

    fn protected_constructors(&mut self, call: &Construction, known: &[Candidate]) -> Vec<Candidate> {
        let all = self.types.constructors(&call.class, call.is_diamond, call.class.id);
        let is_new = |candidate: &Candidate| known.iter().all(|other| other.method != candidate.method);
        all.into_iter().filter(|candidate| self.is_protected(candidate) && is_new(candidate)).collect()
    }

    /// Outside its package, a protected constructor serves only subclasses (6.6.2.2).
    fn may_instantiate(&self, candidate: &Candidate) -> bool {
        let package = |class: ClassId| self.world[class].package_key;
        !self.is_protected(candidate) || package(candidate.method.class) == package(self.env.class)
    }

    fn is_protected(&self, candidate: &Candidate) -> bool {
        self.world.method(candidate.method).modifiers.contains(Modifiers::PROTECTED)
    }
}
