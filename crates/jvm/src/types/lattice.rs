//! Least upper bounds (4.10.4) and greatest lower bounds (5.1.10).

use smallvec::SmallVec;

use super::Types;
use crate::ty::{ClassId, ClassTy, Ty};
use crate::world::known;

/// How deep in type arguments `lub` goes before it says `?`, since the exact answer can be infinite.
const LUB_DEPTH: u32 = 2;

impl Types<'_> {
    pub(crate) fn lub(&mut self, types: &[Ty]) -> Ty {
        self.lub_within(types, LUB_DEPTH)
    }

    fn lub_within(&mut self, types: &[Ty], depth: u32) -> Ty {
        let mut distinct: SmallVec<[&Ty; 4]> = SmallVec::new();
        for ty in types {
            if *ty != Ty::Null && !distinct.contains(&ty) {
                distinct.push(ty);
            }
        }
        match distinct[..] {
            [] => return Ty::Null,
            [only] => return only.clone(),
            _ if distinct.contains(&&Ty::Unknown) => return Ty::Unknown,
            _ => {}
        }
        for widest in &distinct {
            if distinct.iter().all(|ty| self.proves(|types| types.is_subtype_as_written(ty, widest))) {
                return (*widest).clone();
            }
        }
        let bounds: Vec<Ty> = distinct.iter().map(|ty| self.upper_bound(ty)).collect();
        let element = |ty: &Ty| match ty {
            Ty::Array(element) if !element.is_primitive() => Some((**element).clone()),
            _ => None,
        };
        if let Some(elements) = bounds.iter().map(element).collect::<Option<Vec<Ty>>>() {
            return self.lub_within(&elements, depth).array();
        }
        let supertypes: Vec<Vec<ClassTy>> = bounds.iter().map(|ty| self.all_supertypes(ty)).collect();
        let world = self.world;
        let has = |all: &[ClassTy], id: ClassId| all.iter().any(|ty| ty.id == id);
        let shared: Vec<ClassId> =
            supertypes[0].iter().map(|ty| ty.id).filter(|id| supertypes.iter().all(|all| has(all, *id))).collect();
        // A supertype that was not found may hide one that they share.
        let is_hidden = |ty: &ClassTy| world[ty.id].is_missing() && !shared.contains(&ty.id);
        if bounds.contains(&Ty::Unknown) || shared.len() <= 1 && supertypes.iter().flatten().any(is_hidden) {
            return Ty::Unknown;
        }
        let is_minimal = |id: &&ClassId| !shared.iter().any(|other| other != *id && world.is_subclass(*other, **id));
        let mut parts = Vec::new();
        for id in shared.iter().filter(is_minimal) {
            let instances: Vec<&ClassTy> =
                supertypes.iter().filter_map(|all| all.iter().find(|ty| ty.id == *id)).collect();
            parts.push(self.containing(&instances, depth).into());
        }
        self.intersection(parts)
    }

    fn all_supertypes(&mut self, ty: &Ty) -> Vec<ClassTy> {
        match ty {
            Ty::Class(class) => {
                self.touch(class.id);
                self.world.ancestors(class.id).iter().map(|ancestor| self.world.seen_from(class, ancestor)).collect()
            }
            Ty::Intersection(parts) => parts.iter().flat_map(|part| self.all_supertypes(part)).collect(),
            Ty::Array(_) => {
                [known::OBJECT, known::SERIALIZABLE, known::CLONEABLE].map(|key| ClassTy::raw(self.known(key))).into()
            }
            _ => vec![ClassTy::raw(self.known(known::OBJECT))],
        }
    }

    /// The least instance of one generic class that contains all of `instances`.
    fn containing(&mut self, instances: &[&ClassTy], depth: u32) -> ClassTy {
        let first = instances[0];
        if instances.iter().any(|instance| instance.args().len() != first.args().len()) {
            return ClassTy::raw(first.id);
        }
        let merged = |(at, arg): (usize, &Ty)| {
            if instances.iter().all(|instance| instance.args()[at] == *arg) {
                return arg.clone();
            }
            let upper = |instance: &&ClassTy| match &instance.args()[at] {
                Ty::Extends(bound) => Some((**bound).clone()),
                Ty::Unbounded | Ty::Super(_) => None,
                arg => Some(arg.clone()),
            };
            match instances.iter().map(upper).collect::<Option<Vec<Ty>>>() {
                Some(bounds) if depth > 0 => self.lub_within(&bounds, depth - 1).or_subtype(),
                _ => Ty::Unbounded,
            }
        };
        ClassTy::new(first.id, first.args().iter().enumerate().map(merged))
    }

    pub(crate) fn glb(&mut self, types: &[Ty]) -> Ty {
        let mut parts: Vec<Ty> = Vec::new();
        let flat =
            types.iter().flat_map(|ty| if let Ty::Intersection(parts) = ty { parts } else { std::slice::from_ref(ty) });
        for ty in flat.filter(|ty| !ty.is_class(known::OBJECT)) {
            if *ty == Ty::Unknown {
                return Ty::Unknown;
            }
            if !parts.iter().any(|part| self.narrows(part, ty)) {
                parts.retain(|part| !self.narrows(ty, part));
                parts.push(ty.clone());
            }
        }
        self.intersection(parts)
    }

    /// Whether `wider` adds nothing to `ty`. Arguments are not compared: a type has one instance of each class.
    fn narrows(&mut self, ty: &Ty, wider: &Ty) -> bool {
        match (self.upper_bound(ty), wider) {
            (Ty::Class(class), Ty::Class(wider)) if class.id != wider.id || !class.has_wildcards() => {
                self.touch(class.id);
                self.world.is_subclass(class.id, wider.id)
            }
            _ => {
                self.is_proper(ty)
                    && self.is_proper(wider)
                    && self.proves(|types| types.is_subtype_as_written(ty, wider))
            }
        }
    }

    /// Puts a class before interfaces, since the first part is the erasure.
    fn intersection(&self, mut parts: Vec<Ty>) -> Ty {
        parts.sort_by_key(|part| part.class().is_some_and(|class| self.world[class.id].is_interface()));
        match parts.len() {
            0 => self.object(),
            1 => parts.swap_remove(0),
            _ => Ty::Intersection(parts.into()),
        }
    }
}
