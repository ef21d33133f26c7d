//! Functional interfaces and their function types (9.8, 9.9).

use seamline_model::{Export, Key, Modifiers};

use super::infer::Side;
use super::{Candidate, Types};
use crate::ty::{ClassId, ClassTy, MethodId, Ty};
use crate::world::known;

pub(crate) enum FunctionType {
    Known {
        params: Vec<Ty>,
        returns: Ty,
    },
    /// The target is an inference variable that has no value yet.
    Open,
    /// The target, or one of its supertypes, was not found.
    Unknown,
    NotFunctional,
}

impl Types<'_> {
    /// `explicit` are the parameter types that a lambda declares, which decide the target's wildcards (18.5.3).
    pub(crate) fn function_type(&mut self, target: &Ty, explicit: Option<&[Ty]>) -> FunctionType {
        let world = self.world;
        let class = match self.shallow(target) {
            Ty::Infer(_) => return FunctionType::Open,
            Ty::Unknown => return FunctionType::Unknown,
            Ty::Class(class) => class,
            Ty::Intersection(parts) => {
                let mut found = parts.iter().map(|part| self.function_type(part, explicit));
                return found
                    .find(|found| matches!(found, FunctionType::Known { .. }))
                    .unwrap_or(FunctionType::Unknown);
            }
            Ty::Capture(capture) => {
                let lower = self.captures[capture.0 as usize].lower.as_ref().map(|lower| self.shallow(lower));
                return match lower {
                    Some(lower @ Ty::Class(_)) => self.function_type(&lower, explicit),
                    _ => FunctionType::NotFunctional,
                };
            }
            _ => return FunctionType::NotFunctional,
        };
        self.touch(class.id);
        for ancestor in world.ancestors(class.id).iter().filter(|ancestor| world[ancestor.id].is_source()) {
            self.names.insert(Export::every_member(world[ancestor.id].name));
        }
        let Some(method) = self.functional_method(class.id) else {
            let may_be = world[class.id].is_missing()
                || world[class.id].is_interface() && !world.missing_ancestors(class.id).is_empty();
            return if may_be { FunctionType::Unknown } else { FunctionType::NotFunctional };
        };
        let ground = if class.has_wildcards() { self.ground(&class, method, explicit) } else { class };
        let Some(owner) = world.as_super(&ground, method.class) else { return FunctionType::Unknown };
        let signature = self.member_signature(&Candidate { method, owner, is_diamond: false });
        FunctionType::Known { params: signature.params.into_vec(), returns: signature.returns }
    }

    /// A lambda meets a target that cannot be read, so the target's variables cannot be inferred.
    pub(crate) fn assume_functional(&mut self, target: &Ty) -> bool {
        self.assume(target, Side::Lower)
    }

    /// The instance of the interface without wildcards.
    fn ground(&mut self, class: &ClassTy, method: MethodId, explicit: Option<&[Ty]>) -> ClassTy {
        let world = self.world;
        let declared = explicit.and_then(|_| world.as_super(&world[class.id].this_type(), method.class));
        let declared =
            declared.map(|owner| self.member_signature(&Candidate { method, owner, is_diamond: false }).params);
        let args = class.args().iter().zip(&world[class.id].params).map(|(arg, param)| {
            let written =
                declared.iter().flatten().zip(explicit.unwrap_or_default()).find(|(ty, _)| **ty == Ty::Var(*param));
            match (arg, written) {
                (Ty::Super(bound), Some((_, written))) if self.attempt(|types| types.is_subtype(bound, written)) => {
                    written.clone()
                }
                (Ty::Extends(bound), Some((_, written))) if self.attempt(|types| types.is_subtype(written, bound)) => {
                    written.clone()
                }
                (Ty::Unbounded, Some((_, written))) if !written.is_primitive() => written.clone(),
                (Ty::Extends(bound) | Ty::Super(bound), _) => (**bound).clone(),
                (Ty::Unbounded, _) => world.erase(world.bound(*param)),
                _ => arg.clone(),
            }
        });
        ClassTy::new(class.id, args)
    }

    /// The one abstract method of an interface, apart from those of `Object`.
    fn functional_method(&self, id: ClassId) -> Option<MethodId> {
        let world = self.world;
        let compute = || {
            let ancestors = world.ancestors(id);
            let object = &world[world.object(world[id].scope)];
            let mut seen: Vec<MethodId> = Vec::new();
            let mut found: Option<MethodId> = None;
            for ancestor in ancestors.iter().filter(|ancestor| ancestor.id.key != known::OBJECT) {
                for method in world[ancestor.id].methods() {
                    let decl = world.method(method);
                    let namesake = |other: &MethodId| world.method(*other).name == decl.name;
                    let restates = |other: MethodId| {
                        world.method(other).modifiers.contains(Modifiers::PUBLIC) && self.overrides(method, other)
                    };
                    let counts = decl.modifiers.contains(Modifiers::ABSTRACT)
                        && !seen.iter().filter(|other| namesake(other)).any(|nearer| self.overrides(*nearer, method))
                        && !object.methods_named(Key::of(&decl.name)).any(restates);
                    match found {
                        _ if !counts => {}
                        None => found = Some(method),
                        Some(first) if namesake(&first) && world.method(first).params.len() == decl.params.len() => {}
                        Some(_) => return None,
                    }
                    seen.push(method);
                }
            }
            found
        };
        *world[id].functional_method.get_or_init(|| world[id].is_interface().then(compute).flatten())
    }
}
