//! The fields and methods of a type, their types as its members (4.5.2), and who may access them (6.6).

use seamline_model::{Key, Modifiers};
use smallvec::SmallVec;

use super::{InferIds, Rules, Types};
use crate::ty::{ClassId, ClassTy, FieldId, MethodId, Ty, VarId};
use crate::world::{is_inherited, known};

/// The classes in which a type's members are looked up.
#[derive(Default)]
pub(crate) struct Sites {
    pub(crate) classes: SmallVec<[ClassTy; 1]>,
    pub(crate) has_unknown: bool,
    /// The receiver is `super`, through which every protected member can be reached.
    pub(crate) is_super: bool,
}

impl From<ClassTy> for Sites {
    fn from(class: ClassTy) -> Self {
        Self { classes: [class].into(), ..Self::default() }
    }
}

/// A method, with its class as the receiver sees it.
#[derive(Debug, Clone)]
pub(crate) struct Candidate {
    pub(crate) method: MethodId,
    pub(crate) owner: ClassTy,
    /// The class's variables are to be inferred too (15.9.3).
    pub(crate) is_diamond: bool,
}

/// A candidate's signature for one call.
pub(crate) struct Instance {
    pub(crate) params: SmallVec<[Ty; 4]>,
    /// A constructor's is its class.
    pub(crate) returns: Ty,
    pub(crate) variables: InferIds,
}

impl Types<'_> {
    pub(crate) fn sites(&mut self, ty: &Ty) -> Sites {
        let mut sites = Sites::default();
        self.add_sites(ty, &mut sites, 0);
        sites
    }

    fn add_sites(&mut self, ty: &Ty, sites: &mut Sites, depth: u32) {
        const MAX_DEPTH: u32 = 8;
        match self.upper_bound(ty) {
            Ty::Class(class) => {
                self.touch(class.id);
                sites.classes.push(if class.has_wildcards() { self.capture_class(&class) } else { class });
            }
            Ty::Intersection(parts) if depth < MAX_DEPTH => {
                parts.iter().for_each(|part| self.add_sites(part, sites, depth + 1));
            }
            Ty::Array(_) => sites.classes.push(ClassTy::raw(self.known(known::OBJECT))),
            _ => sites.has_unknown = true,
        }
    }

    /// The member methods of this name that `user` may call and that `keep` accepts, without overridden ones.
    pub(crate) fn methods(
        &mut self,
        sites: &Sites,
        name: Key,
        user: ClassId,
        mut keep: impl FnMut(MethodId) -> bool,
    ) -> SmallVec<[Candidate; 4]> {
        let world = self.world;
        self.names.insert(name);
        let mut found: SmallVec<[Candidate; 4]> = SmallVec::new();
        for site in &sites.classes {
            self.touch(site.id);
            let heir = &world[site.id];
            for ancestor in world.ancestors(site.id).iter() {
                let owner = &world[ancestor.id];
                let companion = owner.companion(world).filter(|_| self.rules == Rules::Java);
                let shared = companion.into_iter().flat_map(|companion| world[companion].methods_named(name));
                let is_static = |method: &MethodId| world.method(*method).modifiers.contains(Modifiers::STATIC);
                for method in owner.methods_named(name).chain(shared.filter(is_static)) {
                    let modifiers = world.method(method).modifiers;
                    // What implements it must be in a superclass that was not found.
                    if sites.is_super && owner.is_interface() && modifiers.contains(Modifiers::ABSTRACT) {
                        continue;
                    }
                    let is_member = owner.id == site.id
                        || is_inherited(modifiers, owner, heir)
                            && !(owner.is_interface() && modifiers.contains(Modifiers::STATIC))
                            && (!heir.is_interface() || modifiers.contains(Modifiers::PUBLIC));
                    if !is_member
                        || !self.may_access(user, modifiers, owner.id, (!sites.is_super).then_some(site.id))
                        || !keep(method)
                    {
                        continue;
                    }
                    if !found.iter().any(|nearer| nearer.method == method || self.overrides(nearer.method, method)) {
                        found.push(Candidate { method, owner: world.seen_from(site, ancestor), is_diamond: false });
                    }
                }
            }
        }
        found
    }

    /// Whether `method` overrides or hides `other` from its own class.
    pub(crate) fn overrides(&self, method: MethodId, other: MethodId) -> bool {
        let world = self.world;
        method.class != other.class
            && world.method(method).params.len() == world.method(other).params.len()
            && (world.ancestors(method.class).iter().find(|ancestor| ancestor.id == other.class))
                .is_some_and(|owner| world.overrides(method, other, owner))
    }

    pub(crate) fn constructors(
        &mut self,
        class: &ClassTy,
        is_diamond: bool,
        user: ClassId,
    ) -> SmallVec<[Candidate; 4]> {
        let world = self.world;
        self.touch(class.id);
        self.names.insert(known::INIT);
        let accessible = world[class.id]
            .methods_named(known::INIT)
            .filter(|method| self.may_access(user, world.method(*method).modifiers, class.id, None));
        accessible.map(|method| Candidate { method, owner: class.clone(), is_diamond }).collect()
    }

    /// `site` is the receiver's class, where one matters to a protected member.
    pub(crate) fn may_access(
        &self,
        user: ClassId,
        modifiers: Modifiers,
        owner: ClassId,
        site: Option<ClassId>,
    ) -> bool {
        let world = self.world;
        if modifiers.contains(Modifiers::PUBLIC) {
            return true;
        }
        if modifiers.contains(Modifiers::PRIVATE) {
            return world[user].outermost == world[owner].outermost;
        }
        let through_own_kind = |class: ClassId| {
            modifiers.contains(Modifiers::STATIC) || site.is_none_or(|site| world.is_subclass(site, class))
        };
        world[user].package_key == world[owner].package_key
            || modifiers.contains(Modifiers::PROTECTED)
                && world.enclosing(user).any(|class| world.is_subclass(class.id, owner) && through_own_kind(class.id))
    }

    /// A field of one of the sites, and its type there.
    pub(crate) fn field(&mut self, sites: &Sites, name: Key) -> Option<(FieldId, Ty)> {
        let world = self.world;
        self.names.insert(name);
        sites.classes.iter().find_map(|site| {
            self.touch(site.id);
            let field = world.field_named(site.id, name)?;
            Some((field, self.field_type(field, site)))
        })
    }

    pub(crate) fn field_type(&self, field: FieldId, site: &ClassTy) -> Ty {
        let world = self.world;
        let declared = world.field_type(field);
        if world[field.class].params.is_empty() || world.field(field).modifiers.contains(Modifiers::STATIC) {
            return declared.clone();
        }
        match world.as_super(site, field.class) {
            Some(owner) if !world.is_raw(&owner) => declared.replace(&mut |var| world.argument(&owner, var)),
            _ => world.erase(declared),
        }
    }

    /// A member of a raw type has its erased signature (4.8).
    fn is_erased(&self, candidate: &Candidate) -> bool {
        !candidate.is_diamond
            && self.world.is_raw(&candidate.owner)
            && !self.world.method(candidate.method).modifiers.contains(Modifiers::STATIC)
    }

    /// Gives the method's own variables the explicit `type_args`, or else fresh inference variables.
    pub(crate) fn instantiate(&mut self, candidate: &Candidate, type_args: &[Ty]) -> Instance {
        let world = self.world;
        let signature = world.signature(candidate.method);
        let mut variables = InferIds::new();
        if self.is_erased(candidate) {
            return self.signature_with(candidate, &candidate.owner, &[], variables);
        }
        let class = &world[candidate.method.class];
        let mut fresh = || {
            variables.push(self.fresh());
            Ty::Infer(variables[variables.len() - 1])
        };
        let method_args: SmallVec<[Ty; 4]> = if type_args.len() == signature.bounds.len() {
            type_args.into()
        } else {
            signature.bounds.iter().map(|_| fresh()).collect()
        };
        let owner = if candidate.is_diamond {
            let outer = candidate.owner.args().iter().cloned().chain(std::iter::repeat(Ty::Unknown));
            ClassTy::new(
                class.id,
                outer.take(class.outer_params()).chain(class.decl.type_params.iter().map(|_| fresh())),
            )
        } else {
            candidate.owner.clone()
        };
        let class_bounds = class.params.iter().map(|param| world.bound(*param)).zip(owner.args());
        let class_bounds = class_bounds.skip(if candidate.is_diamond { class.outer_params() } else { usize::MAX });
        for (bound, arg) in signature.bounds.iter().zip(&method_args).chain(class_bounds) {
            if matches!(arg, Ty::Infer(_)) {
                self.is_subtype(arg, &self.substitute(bound, candidate.method, &owner, &method_args));
            }
        }
        self.signature_with(candidate, &owner, &method_args, variables)
    }

    /// The signature as a member of the receiver, with the method's own variables left as they are.
    pub(crate) fn member_signature(&self, candidate: &Candidate) -> Instance {
        let owner =
            if candidate.is_diamond { &self.world[candidate.method.class].this_type() } else { &candidate.owner };
        self.signature_with(candidate, owner, &[], InferIds::new())
    }

    fn signature_with(
        &self,
        candidate: &Candidate,
        owner: &ClassTy,
        method_args: &[Ty],
        variables: InferIds,
    ) -> Instance {
        let world = self.world;
        let signature = world.signature(candidate.method);
        let is_erased = self.is_erased(candidate);
        let member =
            |ty| if is_erased { world.erase(ty) } else { self.substitute(ty, candidate.method, owner, method_args) };
        let is_constructor = world.method(candidate.method).name == seamline_jvm_decl::CONSTRUCTOR;
        let returns =
            if self.rules == Rules::Kotlin { &signature.returns } else { world.result_type(candidate.method) };
        Instance {
            params: signature.params.iter().map(member).collect(),
            returns: if is_constructor { owner.clone().into() } else { member(returns) },
            variables,
        }
    }

    fn substitute(&self, ty: &Ty, method: MethodId, owner: &ClassTy, method_args: &[Ty]) -> Ty {
        if method_args.is_empty() && owner.args().is_empty() {
            return ty.clone();
        }
        ty.replace(&mut |var| match var {
            Ty::Var(VarId { class_slot, method: Some(index), index: at })
                if *class_slot == method.class.slot && *index == method.index =>
            {
                method_args.get(*at as usize).cloned()
            }
            _ => self.world.argument(owner, var),
        })
    }
}
