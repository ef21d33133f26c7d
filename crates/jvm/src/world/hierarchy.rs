//! Supertypes, and the members that come down from them.

use std::borrow::Cow;
use std::cmp::Reverse;

use seamline_jvm_decl::TypeRef;
use seamline_model::{Key, Modifiers};
use smallvec::SmallVec;

use super::class::Nesting;
use super::cycle::once;
use super::{Class, TypeScope, World, known};
use crate::ty::{ClassId, ClassTy, FieldId, Ty};

impl World<'_> {
    /// The direct supertypes without their arguments, which is all that looking up a type's name needs.
    fn superclasses(&self, id: ClassId) -> Cow<'_, [ClassId]> {
        let class = &self[id];
        once(&class.superclasses, || match &class.nesting {
            Nesting::Local { supertype: Some(supertype), .. } => vec![supertype.id],
            _ => written_supertypes(class).filter_map(|ty| self.class_of(ty, &TypeScope::header(id))).collect(),
        })
    }

    /// The direct supertypes, without an implicit `Object`.
    pub(crate) fn supertypes(&self, id: ClassId) -> Cow<'_, [ClassTy]> {
        let class = &self[id];
        once(&class.supertypes, || match &class.nesting {
            Nesting::Local { supertype: Some(supertype), .. } => vec![supertype.clone()],
            _ => written_supertypes(class)
                .filter_map(|ty| self.resolve(ty, &TypeScope::header(id)).class().cloned())
                .collect(),
        })
    }

    /// The class that `super` means.
    pub(crate) fn superclass(&self, id: ClassId) -> ClassTy {
        let class = &self[id];
        let is_anonymous = matches!(class.nesting, Nesting::Local { supertype: Some(_), .. });
        let first = self.supertypes(id).first().cloned();
        let extends =
            |first: &ClassTy| class.decl.superclass.is_some() || is_anonymous && !self[first.id].is_interface();
        first.filter(extends).unwrap_or_else(|| ClassTy::raw(self.object(class.scope)))
    }

    /// The class itself and all its supertypes, in terms of its own variables, in the order in which members are
    /// looked up: superclasses from the nearest, then interfaces, each before those that it extends. An interface
    /// has `Object` last.
    pub(crate) fn ancestors(&self, id: ClassId) -> Cow<'_, [ClassTy]> {
        let class = &self[id];
        once(&class.ancestors, || {
            let mut all = vec![class.this_type()];
            while let Some(last) = all.last().filter(|last| last.id.key != known::OBJECT && !class.is_interface()) {
                let superclass = self.seen_from(last, &self.superclass(last.id));
                // A cycle of superclasses is an error, and ends the chain.
                let is_new = all.iter().all(|seen| seen.id != superclass.id);
                all.push(if is_new { superclass } else { ClassTy::raw(self.object(class.scope)) });
            }
            let chain = all.len();
            let mut next = 0;
            while let Some(ty) = all.get(next).cloned() {
                for supertype in self.supertypes(ty.id).iter() {
                    if all.iter().all(|seen| seen.id != supertype.id) {
                        all.push(self.seen_from(&ty, supertype));
                    }
                }
                next += 1;
            }
            let mut ranks = Vec::new();
            all[chain..].sort_by_cached_key(|interface| Reverse(self.rank(interface.id, &mut ranks)));
            if class.is_interface() {
                all.push(ClassTy::raw(self.object(class.scope)));
            }
            all
        })
    }

    /// The length of the longest path of supertypes above a class.
    fn rank(&self, id: ClassId, ranks: &mut Vec<(ClassId, u32)>) -> u32 {
        if let Some((_, rank)) = ranks.iter().find(|(class, _)| *class == id) {
            return *rank;
        }
        let at = ranks.len();
        ranks.push((id, 0));
        ranks[at].1 = self.supertypes(id).iter().map(|ty| self.rank(ty.id, ranks) + 1).max().unwrap_or(0);
        ranks[at].1
    }

    /// A supertype of `ty`'s class, as a supertype of `ty`. Those of a raw type are raw (4.8).
    pub(crate) fn seen_from(&self, ty: &ClassTy, supertype: &ClassTy) -> ClassTy {
        if supertype.args().is_empty() {
            supertype.clone()
        } else if self.is_raw(ty) {
            ClassTy::raw(supertype.id)
        } else {
            supertype.replace(&mut |var| self.argument(ty, var))
        }
    }

    pub(crate) fn is_raw(&self, ty: &ClassTy) -> bool {
        ty.args().is_empty() && !self[ty.id].params.is_empty()
    }

    /// What `ty` gives for a variable of its class.
    pub(crate) fn argument(&self, ty: &ClassTy, var: &Ty) -> Option<Ty> {
        let Ty::Var(var) = var else { return None };
        ty.args().get(self[ty.id].params.iter().position(|param| param == var)?).cloned()
    }

    /// `ty` as an instance of `ancestor`.
    pub(crate) fn as_super(&self, ty: &ClassTy, ancestor: ClassId) -> Option<ClassTy> {
        if ty.id == ancestor {
            return Some(ty.clone());
        }
        self.ancestors(ty.id).iter().find(|found| found.id == ancestor).map(|found| self.seen_from(ty, found))
    }

    pub(crate) fn is_subclass(&self, class: ClassId, ancestor: ClassId) -> bool {
        class == ancestor || self.ancestors(class).iter().any(|found| found.id == ancestor)
    }

    /// The class itself or those of its supertypes that were not found.
    pub(crate) fn missing_ancestors(&self, class: ClassId) -> Vec<ClassId> {
        self.ancestors(class).iter().map(|ty| ty.id).filter(|id| self[*id].is_missing()).collect()
    }

    /// A member class, declared or inherited (8.5).
    pub(crate) fn member_class(&self, id: ClassId, name: Key) -> Option<ClassId> {
        let class = &self[id];
        if class.member_names.contains(&name) {
            return self.declared_member_class(id, name);
        }
        let inherited = once(&class.member_names_above, || {
            let mut owners = vec![id];
            let mut next = 0;
            while let Some(&owner) = owners.get(next) {
                for superclass in self.superclasses(owner).iter() {
                    if !owners.contains(superclass) {
                        owners.push(*superclass);
                    }
                }
                next += 1;
            }
            owners[1..].iter().flat_map(|&owner| self[owner].member_names.iter().copied()).collect()
        });
        inherited.contains(&name).then_some(())?;
        self.inherited(class, |owner| {
            self.declared_member_class(owner.id, name).map(|member| (member, self[member].decl.modifiers))
        })
    }

    /// A field, declared or inherited (8.3).
    pub(crate) fn field_named(&self, id: ClassId, name: Key) -> Option<FieldId> {
        let declared = |owner: &Class| {
            // A companion's fields lie in the class around it.
            let shared = || self[owner.companion(self)?].fields_named(name).next();
            owner.fields_named(name).next().or_else(shared).map(|field| (field, self.field(field).modifiers))
        };
        let (first, _) = self.ancestors(id).iter().find_map(|ancestor| declared(&self[ancestor.id]))?;
        if first.class == id || Some(first.class) == self[id].companion(self) {
            Some(first)
        } else {
            self.inherited(&self[id], declared)
        }
    }

    /// The first member that `declared` finds among the supertypes and that `heir` inherits. One that it does not
    /// inherit still hides those above it.
    fn inherited<T>(&self, heir: &Class, declared: impl Fn(&Class) -> Option<(T, Modifiers)>) -> Option<T> {
        let mut seen: SmallVec<[ClassId; 8]> = SmallVec::new();
        let mut open: SmallVec<[ClassId; 8]> = self.superclasses(heir.id).iter().rev().copied().collect();
        while let Some(owner) = open.pop() {
            if seen.contains(&owner) {
                continue;
            }
            seen.push(owner);
            match declared(&self[owner]) {
                Some((member, modifiers)) if is_inherited(modifiers, &self[owner], heir) => return Some(member),
                Some(_) => {}
                None => open.extend(self.superclasses(owner).iter().rev().copied()),
            }
        }
        None
    }

    /// The class, then the classes around it.
    pub(crate) fn enclosing(&self, id: ClassId) -> impl Iterator<Item = &Class> {
        std::iter::successors(Some(&self[id]), |class| class.outer.map(|outer| &self[outer]))
    }
}

/// Whether a member of `owner` with these modifiers is a member of its subclass `heir` too.
pub(crate) fn is_inherited(modifiers: Modifiers, owner: &Class, heir: &Class) -> bool {
    modifiers.intersects(Modifiers::PUBLIC | Modifiers::PROTECTED)
        || !modifiers.contains(Modifiers::PRIVATE) && owner.package_key == heir.package_key
}

fn written_supertypes(class: &Class) -> impl Iterator<Item = &TypeRef> {
    class.decl.superclass.iter().chain(&class.decl.interfaces)
}
