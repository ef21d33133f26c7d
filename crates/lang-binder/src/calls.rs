//! What a call runs, what it gives, and what it expects of its arguments.

use seamline_lang_model::{Argument, Call, DeclKind, Expr, ExprId, Part, Space, Unit};
use seamline_model::Modifiers;

use crate::Binder;
use crate::ty::{DeclRef, FileId, Library, Meaning, Ty};

type Inferred = Vec<(DeclRef, Ty)>;

impl Binder<'_> {
    /// What runs when a value is called: itself, a constructor, or what makes an object callable.
    pub(crate) fn runner(&self, callee: &Ty) -> Ty {
        self.nested(|| match callee {
            Ty::Type(object) => self.constructor(object, &mut Vec::new()).unwrap_or(Ty::Nothing),
            // `super(...)`, or an intersection.
            Ty::All(parts) => {
                parts.iter().map(|it| self.runner(it)).find(|it| matches!(it, Ty::Function(..))).unwrap_or_default()
            }
            Ty::Object(decl, bindings) => {
                let own = self.member(callee, self.traits.call, Space::Value).filter(|it| !it.decls.is_empty());
                let unit = self.unit(decl.0);
                let mut bases = self.bases(*decl, &unit).filter(|base| !matches!(base, Ty::Object(..)));
                own.map(|it| it.ty).or_else(|| bases.next().map(|base| base.substitute(bindings))).unwrap_or_default()
            }
            Ty::Parameter(decl) => {
                self.unit(decl.0)[decl.1].ty.map_or(Ty::Unknown, |it| self.runner(&self.named_type(decl.0, it)))
            }
            _ => callee.clone(),
        })
    }

    fn constructor(&self, object: &Ty, seen: &mut Vec<DeclRef>) -> Option<Ty> {
        if let Ty::All(bases) = object {
            return bases.iter().find_map(|base| self.constructor(base, seen));
        }
        let Ty::Object(class, bindings) = object else { return None };
        if seen.contains(class) {
            return None;
        }
        seen.push(*class);
        let unit = self.unit(class.0);
        self.note(self.traits.constructor);
        if let Some(&own) = unit[class.1].members.iter().find(|&&member| unit[member].kind == DeclKind::Constructor) {
            return Some(Ty::Function(DeclRef(class.0, own), bindings.clone()));
        }
        let inherited = self.bases(*class, &unit).filter_map(|base| self.constructor(&base.substitute(bindings), seen));
        inherited.reduce(|first, later| match (&first, &later) {
            (Ty::Function(hidden, _), Ty::Function(it, _)) if self.hides(*it, *hidden) => later,
            _ => first,
        })
    }

    /// With the type arguments that the call writes.
    fn callee(&self, file: FileId, call: &Call) -> Ty {
        let Meaning { ty, decls } = self.meaning(file, call.callee);
        let args: Vec<Ty> = call.type_args.iter().map(|it| self.named_type(file, *it)).collect();
        if args.is_empty() { ty } else { self.with_arguments(&Meaning { ty, decls }, &args) }
    }

    pub(crate) fn result(&self, file: FileId, call: &Call) -> Ty {
        self.callee(file, call).map(|callee| {
            let (result, runner) = match (callee, self.runner(callee)) {
                (Ty::Type(object), runner) => ((**object).clone(), runner),
                (Ty::Function(..), _) if call.is_new => return Ty::Unknown,
                (_, Ty::Function(function, _)) if let Some(own) = self.returned_receiver(file, call, function) => {
                    return own;
                }
                (_, Ty::Function(function, bindings)) => {
                    (self.returned(function).substitute(&bindings), Ty::Function(function, bindings))
                }
                (_, Ty::Library(library)) => return self.library_result(file, call, &library),
                (_, other) => return if other == Ty::Nothing { other } else { Ty::Unknown },
            };
            if is_generic(&result, 4) {
                result.substitute(&self.infer(file, call, &runner, usize::MAX))
            } else {
                result
            }
        })
    }

    fn library_result(&self, file: FileId, call: &Call, callee: &Library) -> Ty {
        let types = call.type_args.iter().map(|it| self.named_type(file, *it));
        let mut given = call.args.iter().map(|it| self.ty(file, it.value)).chain(types);
        let is_given_ours = self.dialect.may_hand_back(&callee.path) && given.any(|ty| self.is_ours(&ty));
        let holds_ours = callee.holds_ours || !callee.is_foreign || is_given_ours;
        let object = if call.is_new { callee.clone() } else { callee.followed_by("()") };
        // Where a call constructs, only convention tells a library's class from its function.
        let name = callee.path.rsplit("::").next().unwrap_or_default();
        let is_class = name.starts_with(char::is_uppercase) && name.chars().all(char::is_alphanumeric);
        let is_made = call.is_new || (self.traits.calls_construct && is_class);
        Ty::Library(Library { is_foreign: is_made || !holds_ours, holds_ours, ..object })
    }

    /// The declared type of the parameter that takes an argument. That of a variable one is the type of its items.
    fn parameter_for(&self, function: DeclRef, unit: &Unit, position: usize, name: Option<&str>) -> Option<Ty> {
        let parameters = &unit[function.1].params;
        let rest = parameters.iter().take(position + 1).find(|&&it| unit[it].modifiers.contains(Modifiers::VARARGS));
        let parameter = match name {
            Some(name) => parameters.iter().find(|&&it| unit[it].name == name)?,
            None => rest.or(parameters.get(position))?,
        };
        let ty = self.named_type(function.0, unit[*parameter].ty?);
        Some(if rest == Some(parameter) { self.part(function.0, &ty, Part::Item) } else { ty })
    }

    /// What the arguments tell of the callee's type parameters. Lambdas from `lambdas_before` on are not asked.
    fn infer(&self, file: FileId, call: &Call, runner: &Ty, lambdas_before: usize) -> Inferred {
        let (Ty::Function(function, bindings), mut inferred) = (runner, Vec::new()) else { return Vec::new() };
        let (callee, unit) = (self.unit(function.0), self.unit(file));
        for (position, Argument { name, value }) in call.args.iter().enumerate().take(8) {
            let takes_context = matches!(unit[*value], Expr::Decl(it) if unit[it].context.is_some());
            let wanted =
                self.parameter_for(*function, &callee, position, name.as_deref()).map(|ty| ty.substitute(bindings));
            if let Some(wanted) = wanted.filter(|ty| is_generic(ty, 4) && (!takes_context || position < lambdas_before))
            {
                self.unify(&wanted, &self.ty(file, *value), &mut inferred, 4);
            }
        }
        inferred
    }

    fn unify(&self, wanted: &Ty, given: &Ty, inferred: &mut Inferred, depth: u8) {
        let Some(depth) = depth.checked_sub(1) else { return };
        match (wanted, given) {
            (_, Ty::Unknown | Ty::Nothing) => {}
            (Ty::Parameter(parameter), _) if inferred.iter().all(|it| it.0 != *parameter) => {
                inferred.push((*parameter, given.clone()));
                // A bound may name other parameters, as in `[S ~[]E, E any]`.
                if let Some(bound) = self.unit(parameter.0)[parameter.1].ty.filter(|_| self.traits.has_packages) {
                    self.unify(&self.named_type(parameter.0, bound), given, inferred, depth);
                }
            }
            (Ty::Any(members), _) => {
                let (bare, shaped): (Vec<_>, Vec<_>) = members.iter().partition(|it| matches!(it, Ty::Parameter(_)));
                shaped.into_iter().chain(bare).for_each(|member| self.unify(member, given, inferred, depth));
            }
            (_, Ty::Any(members)) => members.iter().for_each(|member| self.unify(wanted, member, inferred, depth)),
            (Ty::Type(wanted), Ty::Library(_)) => self.unify(wanted, &given.as_type(), inferred, depth),
            (Ty::Type(wanted), Ty::Type(given)) => self.unify(wanted, given, inferred, depth),
            (Ty::Tuple(wanted), Ty::Tuple(given)) => {
                wanted.iter().zip(given.iter()).for_each(|(a, b)| self.unify(a, b, inferred, depth));
            }
            (Ty::Object(..), Ty::Tuple(items)) => {
                self.unify(wanted, &self.builtin(self.traits.list, &[Ty::any(items.iter().cloned())]), inferred, depth);
            }
            (Ty::Object(a, wanted), Ty::Object(b, given)) if a == b => {
                wanted.iter().zip(given.iter()).for_each(|(a, b)| self.unify(&a.1, &b.1, inferred, depth));
            }
            (Ty::Object(..), Ty::Object(class, bindings)) => {
                self.bases(*class, &self.unit(class.0))
                    .for_each(|base| self.unify(wanted, &base.substitute(bindings), inferred, depth));
            }
            (Ty::Function(function, bindings), Ty::Function(..) | Ty::Type(_)) => {
                let result = if let Ty::Function(given, own) = given {
                    self.returned(*given).substitute(own)
                } else {
                    given.as_type()
                };
                self.unify(&self.returned(*function).substitute(bindings), &result, inferred, depth);
            }
            _ => {}
        }
    }

    pub(crate) fn expected(&self, file: FileId, call: ExprId, position: usize) -> Ty {
        let unit = self.unit(file);
        let Expr::Call(call) = &unit[call] else { return Ty::Unknown };
        let name = call.args.get(position).and_then(|it| it.name.as_deref());
        self.callee(file, call).map(|callee| match self.runner(callee) {
            ref runner @ Ty::Function(function, ref bindings) => {
                let wanted = self.parameter_for(function, &self.unit(function.0), position, name).unwrap_or_default();
                wanted.substitute(bindings).substitute(&self.infer(file, call, runner, position))
            }
            Ty::Library(library) => {
                let others =
                    call.args.iter().map(|it| self.ty(file, it.value)).filter(|ty| !matches!(ty, Ty::Function(..)));
                let holds_ours = library.holds_ours || others.into_iter().any(|ty| self.is_ours(&ty));
                Ty::Library(Library { holds_ours, ..library.followed_by("()") })
            }
            _ => Ty::Unknown,
        })
    }

    /// What a lambda of this type is given.
    pub(crate) fn parameter_of(&self, function: &Ty, position: usize) -> Ty {
        match self.runner(function) {
            Ty::Function(function, bindings) => self
                .parameter_for(function, &self.unit(function.0), position, None)
                .unwrap_or_default()
                .substitute(&bindings),
            Ty::Library(library) => Ty::Library(library.member(&format!("<{position}>"))),
            _ => Ty::Nothing,
        }
    }
}

/// Whether a type parameter may be in it.
fn is_generic(ty: &Ty, depth: u8) -> bool {
    let within = |ty: &Ty| depth > 0 && is_generic(ty, depth - 1);
    match ty {
        Ty::Parameter(_) | Ty::Function(..) => true,
        Ty::Type(object) => within(object),
        Ty::Object(decl, bindings) => bindings.iter().any(|(parameter, ty)| parameter == decl || within(ty)),
        Ty::Tuple(parts) | Ty::Any(parts) | Ty::All(parts) => parts.iter().any(within),
        Ty::Unknown | Ty::Nothing | Ty::Library(_) | Ty::Module(_) => false,
    }
}
