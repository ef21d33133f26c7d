//! What is in scope at a point: locals, implicit receivers, and what smart casts have learnt.

use seamline_jvm_decl::kotlin::Form;
use seamline_kotlin_syntax::ast::{Expr, ExprKind};
use seamline_model::{Key, Modifiers};

use super::{Checker, Source};
use crate::ty::{ClassId, FieldId, MethodId, Ty};
use crate::world::Symbol;

const THIS: Key = Key::constant("this");

#[derive(Clone)]
pub(super) struct Receiver {
    pub(super) ty: Ty,
    pub(super) source: Source,
}

pub(super) enum Link<'a> {
    Local(&'a str, Ty),
    /// A local function, with the type that a reference to it would have.
    Function(&'a str, Ty),
    /// What `field` means in an accessor.
    Backing(FieldId),
    /// With its label.
    Receiver(&'a str, Receiver),
    /// A lambda was passed to what we cannot see, so it may have a receiver.
    UnseenReceiver,
    /// The static members of a class.
    Statics(ClassId),
    /// A path is known to have a type too. With an unknown type, what was known of it no longer holds.
    Narrowed(Key, Ty),
}

impl Checker<'_> {
    /// What `walk` declares goes out of scope after it.
    pub(super) fn scoped<T>(&mut self, walk: impl FnOnce(&mut Self) -> T) -> T {
        let outer = (self.scope.len(), self.local_types.clone(), self.class, self.owner);
        let result = walk(self);
        self.scope.truncate(outer.0);
        (self.local_types, self.class, self.owner) = (outer.1, outer.2, outer.3);
        result
    }

    /// A local class adds to the scope around it. Any other starts from nothing.
    pub(super) fn enter_class(&mut self, id: ClassId) {
        let world = self.world;
        let mut has_instance = true;
        let mut chain = Vec::new();
        for class in world.enclosing(id).take(if world.is_local(id) { 1 } else { usize::MAX }) {
            chain.push((class, has_instance));
            has_instance &= !class.decl.modifiers.contains(Modifiers::STATIC);
        }
        for (class, has_instance) in chain.into_iter().rev().filter(|(it, _)| it.decl.kotlin != Some(Form::Facade)) {
            self.types.touch(class.id);
            for above in world.ancestors(class.id).iter().rev().map(|ancestor| &world[ancestor.id]) {
                if let Some(companion) =
                    above.companion(world).filter(|_| above.id == class.id || !above.is_interface())
                {
                    let receiver = Receiver { ty: companion.into(), source: Source::Object };
                    self.scope.push(Link::Receiver(&world[companion].decl.name, receiver));
                }
            }
            self.scope.push(Link::Statics(class.id));
            if has_instance || class.is_object() {
                let source = if class.is_object() { Source::Object } else { Source::This };
                self.scope.push(Link::Receiver(&class.decl.name, Receiver { ty: class.this_type().into(), source }));
            }
        }
        self.class = id;
    }

    pub(super) fn enter_method(&mut self, method: MethodId) {
        let world = self.world;
        let decl = world.method(method);
        self.owner = Symbol::Method(method);
        self.local_types = self.local_types.iter().copied().chain(world.method_vars(method)).collect();
        let field = world.accessed_field(method);
        self.scope.extend(field.map(Link::Backing));
        for (at, (param, ty)) in decl.params.iter().zip(&world.signature(method).params).enumerate() {
            self.scope.push(if at == 0 && decl.is_extension() {
                let source = Source::Introduced(decl.extent.start_byte);
                Link::Receiver(decl.renamed_from().unwrap_or(&decl.name), Receiver { ty: ty.clone(), source })
            } else {
                Link::Local(&param.name, field.map_or(ty, |field| world.field_type(field)).clone())
            });
        }
    }

    /// For an initializer.
    pub(super) fn declare_constructor_params(&mut self) {
        let world = self.world;
        let Some(constructor) = world[self.class].primary_constructor() else { return };
        let params = world.method(constructor).params.iter().zip(&world.signature(constructor).params);
        self.scope.extend(params.map(|(param, ty)| Link::Local(&param.name, ty.clone())));
    }

    /// The receiver at this place in the scope, as narrowed.
    pub(super) fn receiver_at(&mut self, at: usize) -> Option<Receiver> {
        let Link::Receiver(_, receiver) = &self.scope[at] else { return None };
        let Receiver { ty, source } = receiver.clone();
        Some(Receiver { ty: self.narrowed(THIS.and(Key(at as u64)), ty), source })
    }

    /// The place of what `this` or `this@label` means.
    pub(super) fn this_at(&self, label: Option<&str>) -> Option<usize> {
        self.scope.iter().rposition(|link| match link {
            Link::Receiver(name, _) => label.is_none_or(|label| label == *name),
            Link::UnseenReceiver => label.is_none(),
            _ => false,
        })
    }

    /// What stands for `a`, `a.b` or `this` in a smart cast.
    pub(super) fn path(&self, expr: &Expr) -> Option<Key> {
        match &expr.kind {
            ExprKind::Name(name) => Some(self.name_path(name.text)),
            ExprKind::Select(target, name) if matches!(target.kind, ExprKind::This(None)) => Some(Key::of(name.text)),
            ExprKind::Select(target, name) => Some(self.path(target)?.and(Key::of(name.text))),
            ExprKind::This(label) => Some(THIS.and(Key(self.this_at(*label)? as u64))),
            ExprKind::Subject => self.subject.0,
            _ => None,
        }
    }

    /// Locals of one name differ in their places.
    pub(super) fn name_path(&self, name: &str) -> Key {
        let place = self.scope.iter().rposition(|link| matches!(link, Link::Local(local, _) if *local == name));
        place.map_or(Key::of(name), |at| Key::of(name).and(Key(at as u64)))
    }

    pub(super) fn narrowed(&mut self, path: Key, declared: Ty) -> Ty {
        let known = self.scope.iter().rev().filter_map(|link| match link {
            Link::Narrowed(narrowed, ty) if *narrowed == path => Some(ty),
            _ => None,
        });
        let mut parts: Vec<Ty> = known.take_while(|ty| **ty != Ty::Unknown).map(|ty| self.boxed(ty)).collect();
        if parts.is_empty() {
            return declared;
        }
        parts.extend((declared != Ty::Unknown).then(|| self.boxed(&declared)));
        self.types.glb(&parts)
    }
}
