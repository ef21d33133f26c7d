//! Finds a member of a type, and the parts of a container.

use seamline_lang_model::{BaseKind, DeclKind, Expr, Part, Space, Unit};
use seamline_model::Modifiers;

use crate::Binder;
use crate::ty::{Bindings, DeclRef, FileId, Library, Meaning, Ty};

/// How many types one lookup may visit. It ends a cycle of bases.
pub(crate) const MOST_BASES: usize = 64;

impl Binder<'_> {
    /// Absent where the type is known in full, and has no such member.
    pub(crate) fn member(&self, ty: &Ty, name: &str, space: Space) -> Option<Meaning> {
        self.member_within(ty, name, space, &mut Vec::new())
    }

    fn member_within(&self, ty: &Ty, name: &str, space: Space, seen: &mut Vec<DeclRef>) -> Option<Meaning> {
        match ty {
            Ty::Unknown => Some(Meaning::default()),
            Ty::Nothing => Some(Ty::Nothing.into()),
            // A library's default export is taken for the library itself.
            Ty::Library(library) if ["default", "module.exports"].contains(&name) && !library.path.contains("::") => {
                Some(ty.clone().into())
            }
            Ty::Library(library) => Some(Ty::Library(library.member(name)).into()),
            Ty::Module(key) => self.module_member(key, name, space),
            Ty::Type(object) => self.member_within(object, name, space, seen),
            Ty::Object(decl, _) | Ty::Parameter(decl) if seen.contains(decl) || seen.len() > MOST_BASES => None,
            Ty::Object(decl, bindings) => self.member_of_object(*decl, bindings, name, space, seen),
            Ty::Parameter(decl) => {
                seen.push(*decl);
                let bound = self.unit(decl.0)[decl.1].ty.map_or(Ty::Unknown, |bound| self.named_type(decl.0, bound));
                self.member_within(&bound, name, space, seen)
            }
            // JavaScript's ways to call a function with a given `this`.
            Ty::Function(..) if !self.traits.calls_construct && ["call", "apply"].contains(&name) => {
                Some(ty.clone().into())
            }
            Ty::Function(..) => {
                Some(Ty::Library(Library { is_foreign: false, ..Library::named("function").member(name) }).into())
            }
            Ty::Tuple(items) => self.member_within(
                &self.builtin(self.traits.list, &[Ty::any(items.iter().cloned())]),
                name,
                space,
                seen,
            ),
            Ty::Any(members) => {
                let found: Vec<_> =
                    members.iter().filter_map(|it| self.nested(|| self.member(it, name, space))).collect();
                (!found.is_empty()).then(|| Meaning::any(found))
            }
            Ty::All(parts) => self.first_with(parts.iter().cloned(), name, space, seen),
        }
    }

    /// A type that is a library's, or unknown, may have any member, so the declared ones come first.
    fn first_with(
        &self,
        types: impl Iterator<Item = Ty>,
        name: &str,
        space: Space,
        seen: &mut Vec<DeclRef>,
    ) -> Option<Meaning> {
        let (mut declared, mut possible) = (None::<Meaning>, None);
        for found in types.filter(|ty| *ty != Ty::Nothing).filter_map(|ty| self.member_within(&ty, name, space, seen)) {
            match (found.decls.first(), &declared) {
                (None, _) => _ = possible.get_or_insert(found),
                // Of two bases with a common ancestor, the later one's own member comes before that ancestor's.
                (Some(&later), Some(first)) if !self.hides(later, first.decls[0]) => {}
                _ => declared = Some(found),
            }
        }
        declared.or(possible)
    }

    fn member_of_object(
        &self,
        class: DeclRef,
        bindings: &Bindings,
        name: &str,
        space: Space,
        seen: &mut Vec<DeclRef>,
    ) -> Option<Meaning> {
        seen.push(class);
        let unit = self.unit(class.0);
        let own = self.own_member(class, &unit, name).map(|it| Meaning { ty: it.ty.substitute(bindings), ..it });
        // A field that a subclass only assigns is still the one that its base declares, with that one's type.
        let is_assigned = |it: &Meaning| {
            it.ty == Ty::Unknown && it.decls.iter().all(|it| self.unit(it.0)[it.1].kind == DeclKind::Variable)
        };
        if own.as_ref().is_some_and(|own| !is_assigned(own)) {
            return own;
        }
        let inherited = if self.traits.has_packages {
            self.promoted(class, bindings, name)
        } else {
            self.first_with(self.bases(class, &unit).map(|base| base.substitute(bindings)), name, space, seen)
        };
        let of_library = || {
            let holds_ours = bindings.iter().any(|(_, ty)| self.is_ours(ty));
            let library = Library { holds_ours, ..Library::named(&unit[class.1].name) };
            self.source(class.0).is_none().then(|| Ty::Library(library.member(name)).into())
        };
        // What a stub leaves out is named after its own class, not after a base.
        let is_open = own.is_none() && self.source(class.0).is_some();
        inherited.filter(|it| is_open || !it.decls.is_empty()).or(own).or_else(of_library)
    }

    pub(crate) fn own_member(&self, class: DeclRef, unit: &Unit, name: &str) -> Option<Meaning> {
        self.note(name);
        let declared = &unit[class.1];
        if let Some(&member) = declared.members.iter().find(|&&member| unit[member].name == name) {
            let found = self.of_decl(DeclRef(class.0, member));
            let is_static =
                unit[member].kind == DeclKind::Variable && unit[member].modifiers.contains(Modifiers::STATIC);
            let descriptor = self.dialect.descriptor().filter(|_| is_static);
            let described =
                descriptor.map(|get| found.ty.map(|ty| self.described(ty, get).unwrap_or_else(|| ty.clone())));
            return Some(Meaning { ty: described.unwrap_or(found.ty), decls: found.decls });
        }
        if !self.traits.has_packages || !declared.is_symbol || self.source(class.0).is_none() {
            return None;
        }
        let method =
            self.exported(&unit.module, &format!("{}.{name}", declared.name), Space::Value, &mut Vec::new())?;
        // A method's receiver names the type's parameters anew, in their order.
        let renamed = method.decls.iter().flat_map(|&DeclRef(file, id)| {
            self.unit(file)[id].type_params.clone().into_iter().map(move |parameter| DeclRef(file, parameter))
        });
        let own = declared.type_params.iter().map(|&parameter| Ty::Parameter(DeclRef(class.0, parameter)));
        Some(Meaning { ty: method.ty.substitute(&renamed.zip(own).collect::<Vec<_>>()), ..method })
    }

    fn described(&self, descriptor: &Ty, get: &str) -> Option<Ty> {
        let Ty::Object(..) = descriptor else { return None };
        let Ty::Function(get, bindings) = self.nested(|| self.member(descriptor, get, Space::Value))?.ty else {
            return None;
        };
        Some(self.returned(get).substitute(&bindings))
    }

    /// Those that give it members. An interface that a class implements gives it none that the class lacks.
    pub(crate) fn bases<'u>(&'u self, class: DeclRef, unit: &'u Unit) -> impl Iterator<Item = Ty> + 'u {
        let bases = unit[class.1].bases.iter().filter(|base| base.kind != BaseKind::Implements);
        bases.map(move |base| self.named_type(class.0, base.value))
    }

    /// Of a class that is a tuple.
    fn item_of_base(&self, class: DeclRef, position: usize) -> Option<Ty> {
        let item = |base| if let Ty::Tuple(items) = base { items.get(position).cloned() } else { None };
        self.bases(class, &self.unit(class.0)).find_map(item)
    }

    pub(crate) fn part(&self, file: FileId, whole: &Ty, part: Part) -> Ty {
        whole.map(|whole| self.part_of_one(file, whole, part))
    }

    fn part_of_one(&self, file: FileId, whole: &Ty, part: Part) -> Ty {
        let unit = self.unit(file);
        let index = if let Part::Index(index) = part { Some(&unit[index]) } else { None };
        let position = match (part, index) {
            (Part::Nth(position), _) => Some(usize::from(position)),
            (_, Some(Expr::Literal(number))) => number.parse().ok(),
            _ => None,
        };
        match (whole, part) {
            (Ty::Tuple(items), _) if let Some(item) = position.and_then(|at| items.get(at)) => return item.clone(),
            (Ty::Object(class, bindings), _)
                if let Some(item) = position.and_then(|at| self.item_of_base(*class, at)) =>
            {
                return item.substitute(bindings);
            }
            (Ty::Unknown | Ty::Nothing, _) => return whole.clone(),
            (_, Part::Nth(0)) if self.traits.has_packages => return whole.clone(),
            (_, Part::Nth(_)) if self.traits.has_packages => return Ty::Library(Library::named("status")),
            (Ty::Library(library), Part::Awaited) if !library.holds_ours => return whole.clone(),
            (Ty::Library(library), _) => return Ty::Library(library.member("[]")),
            _ => {}
        }
        if let Some(Expr::Text(key)) = index.filter(|_| !self.traits.has_packages)
            && let Some(named) =
                self.member(whole, key, Space::Value).filter(|it| it.decls.iter().any(|it| self.source(it.0).is_some()))
        {
            return named.ty;
        }
        let step = |ty: Ty, name: &&str| {
            let found = self.member(&ty, name, Space::Value).filter(|it| !it.decls.is_empty())?;
            Some(match &found.ty {
                Ty::Function(decl, bindings) if found.decls.contains(decl) => self.returned(*decl).substitute(bindings),
                _ => found.ty,
            })
        };
        let reached = (self.traits.protocol)(part).iter().try_fold(whole.clone(), step);
        let reached = reached.or_else(|| self.yielded(whole, part));
        reached.unwrap_or_else(|| if part == Part::Awaited { whole.clone() } else { Ty::Unknown })
    }
}
