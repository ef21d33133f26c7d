//! `OVERRIDES` edges (8.4.8.1).

use seamline_jvm_decl::CONSTRUCTOR;
use seamline_model::{EdgeKind, Export, Key, Modifiers};

use super::Emitter;
use crate::ty::{ClassId, MethodId};
use crate::world::Symbol;

impl Emitter<'_> {
    /// Every method that this one overrides, the nearest first.
    pub(super) fn overridden(&mut self, method: MethodId) -> Vec<MethodId> {
        let world = self.world;
        let decl = world.method(method);
        if decl.modifiers.intersects(Modifiers::STATIC | Modifiers::PRIVATE) || decl.name == CONSTRUCTOR {
            return Vec::new();
        }
        let name = Key::of(&decl.name);
        self.types.names.insert(name);
        let mut found = Vec::new();
        for owner in world.ancestors(method.class).iter().skip(1) {
            let is_visible = |other: &MethodId| {
                !world[method.class].is_interface() || world.method(*other).modifiers.contains(Modifiers::PUBLIC)
            };
            found.extend(
                world[owner.id]
                    .methods_named(name)
                    .filter(is_visible)
                    .filter(|other| world.overrides(method, *other, owner)),
            );
        }
        found
    }

    /// Links a method to the nearest declaration along each path of supertypes, and tells whether a library may
    /// call it through one of its own.
    pub(super) fn link_overrides(&mut self, method: MethodId) -> bool {
        let world = self.world;
        let (decl, overridden) = (world.method(method), self.overridden(method));
        for other in &overridden {
            if !overridden.iter().any(|nearer| self.types.overrides(*nearer, *other)) {
                self.link(EdgeKind::Overrides, Symbol::Method(method), Symbol::Method(*other), decl.extent.line);
            }
        }
        let claims_override = || {
            decl.annotations.iter().any(|annotation| annotation.name == "Override")
                || decl.kotlin.as_ref().is_some_and(|kotlin| kotlin.is_override)
        };
        overridden.iter().any(|other| !world[other.class].is_source())
            || overridden.is_empty() && claims_override() && !world.missing_ancestors(method.class).is_empty()
    }

    /// A class that adds an interface may implement it with methods that it inherits, whose own class knows
    /// nothing of the interface. Without these edges, calls through the interface would seem not to reach them.
    pub(super) fn link_inherited_implementations(&mut self, id: ClassId) {
        let world = self.world;
        let superclass = world.superclass(id).id;
        if world[id].is_interface() || !world[superclass].is_source() {
            return;
        }
        let ancestors = world.ancestors(id);
        let added = ancestors.iter().skip(1).filter(|ancestor| !world.is_subclass(superclass, ancestor.id));
        for interface in added.filter(|interface| world[interface.id].is_source()) {
            self.types.names.insert(Export::every_member(world[interface.id].name));
            for declared in world[interface.id].methods() {
                let name = Key::of(&world.method(declared).name);
                self.types.names.insert(name);
                let mut classes = ancestors.iter().take_while(|class| !world[class.id].is_interface());
                let implementation = classes.find_map(|class| {
                    let mut methods = world[class.id].methods_named(name);
                    methods.find(|method| world.overrides_in(*method, Some(class), declared, interface))
                });
                let is_inherited = |method: &MethodId| {
                    method.class != id
                        && world[method.class].is_source()
                        && !world.method(*method).modifiers.intersects(Modifiers::ABSTRACT | Modifiers::STATIC)
                };
                if let Some(method) = implementation.filter(is_inherited) {
                    let line = world[id].decl.extent.line;
                    self.link(EdgeKind::Overrides, Symbol::Method(method), Symbol::Method(declared), line);
                }
            }
        }
    }
}
