//! The type of each expression and declaration.

use seamline_lang_model::{DeclKind, Expr, ExprId, Part, Space, Unit};
use seamline_model::Modifiers;

use crate::Binder;
use crate::ty::{DeclRef, FileId, Library, Meaning, Ty};

/// How deep one question may lead. Past that, the answer is unknown.
const MAX_DEPTH: u32 = 160;
/// A variable's type is that of its first few values.
const MOST_VALUES: usize = 16;

impl Binder<'_> {
    pub(crate) fn ty(&self, file: FileId, expr: ExprId) -> Ty {
        self.meaning(file, expr).ty
    }

    /// The type that an expression names.
    pub(crate) fn named_type(&self, file: FileId, expr: ExprId) -> Ty {
        self.ty(file, expr).as_type()
    }

    pub(crate) fn meaning(&self, file: FileId, expr: ExprId) -> Meaning {
        if let Some(known) = self.meanings.borrow().get(&(file, expr)) {
            return known.clone();
        }
        self.nested(|| {
            // What depends on itself adds nothing to itself.
            self.meanings.borrow_mut().insert((file, expr), Ty::Nothing.into());
            let meaning = self.evaluate(file, &self.unit(file), expr);
            self.meanings.borrow_mut().insert((file, expr), meaning.clone());
            meaning
        })
    }

    /// An import binds a name in both spaces, and only its use tells which is meant.
    pub(crate) fn meaning_in(&self, file: FileId, expr: ExprId, wanted: Space) -> Meaning {
        match &self.unit(file)[expr] {
            Expr::Member { object, name, space: Space::Both } if wanted != Space::Both => {
                self.nested(|| self.member(&self.ty(file, *object), name, wanted).unwrap_or_default())
            }
            _ => self.meaning(file, expr),
        }
    }

    pub(crate) fn nested<T: Default>(&self, work: impl FnOnce() -> T) -> T {
        let depth = self.depth.get();
        if depth >= MAX_DEPTH {
            return T::default();
        }
        self.depth.set(depth + 1);
        let result = work();
        self.depth.set(depth);
        result
    }

    fn evaluate(&self, file: FileId, unit: &Unit, expr: ExprId) -> Meaning {
        let ty = |expr: &ExprId| self.ty(file, *expr);
        Meaning::from(match &unit[expr] {
            Expr::Unknown => Ty::Unknown,
            Expr::Null => Ty::Nothing,
            Expr::Text(_) | Expr::Concat(_) => self.builtin(self.traits.text, &[]),
            Expr::Literal(_) => Ty::Library(Library::named("number")),
            Expr::Sum(operands) => operands.first().map_or(Ty::Unknown, ty),
            Expr::Decl(decl) => return self.of_decl(DeclRef(file, *decl)),
            Expr::Local { decl, value, narrowed } => {
                let proved = narrowed.map(|it| self.named_type(file, it));
                let declared =
                    || unit[*decl].ty.map(|it| self.narrow(self.named_type(file, it), value.as_ref().map(ty).as_ref()));
                let assigned = || value.map(|it| self.meaning(file, it));
                return proved.or_else(declared).map(Meaning::from).or_else(assigned).unwrap_or_else(|| {
                    let is_passed = unit[*decl].kind == DeclKind::Parameter;
                    if is_passed {
                        self.passed(DeclRef(file, *decl), unit)
                    } else {
                        self.of_decl(DeclRef(file, *decl)).ty
                    }
                    .into()
                });
            }
            Expr::Alias(target, space) => return self.meaning_in(file, *target, *space),
            Expr::Free(name, space) => return self.free(file, name, *space),
            Expr::Module(specifier) => self.module(file, specifier),
            // A member that a front end has made up is only where it has declared one.
            Expr::Member { object, name, space } if name.starts_with('@') => {
                return self.member(&ty(object), name, *space).filter(|it| !it.decls.is_empty()).unwrap_or_default();
            }
            Expr::Member { object, name, space } => return self.member(&ty(object), name, *space).unwrap_or_default(),
            Expr::Call(call) => self.result(file, call),
            Expr::Apply { base, args } => return self.apply(file, *base, args),
            Expr::Part(whole, part) => self.part(file, &ty(whole), *part),
            Expr::Cast { ty, .. } => self.named_type(file, *ty),
            Expr::Tested { value, class, holds } => self.tested(&ty(value), &self.named_type(file, *class), *holds),
            Expr::TypeOf(value) => ty(value).class(),
            Expr::This(class) => Ty::object(DeclRef(file, *class), unit),
            Expr::Super(class) => Ty::All(self.bases(DeclRef(file, *class), unit).collect()),
            Expr::Either(values) => Ty::any(values.iter().map(ty)),
            Expr::All(parts) => {
                let mut known: Vec<Ty> = parts.iter().map(ty).filter(|it| *it != Ty::Unknown).collect();
                if known.len() > 1 { Ty::All(known.into()) } else { known.pop().unwrap_or_default() }
            }
            Expr::Tuple(items) => Ty::Tuple(items.iter().map(ty).collect()),
            Expr::List(items) => {
                let item = if items.is_empty() { Ty::Unknown } else { Ty::any(items.iter().take(MOST_VALUES).map(ty)) };
                self.builtin(self.traits.list, &[item])
            }
            Expr::Expected { call, index } => self.expected(file, *call, usize::from(*index)),
        })
    }

    /// An assignment picks among the members of a declared union.
    fn narrow(&self, declared: Ty, assigned: Option<&Ty>) -> Ty {
        let class = |ty: &Ty| if let Ty::Object(decl, _) = ty { Some(*decl) } else { None };
        let assigned = assigned.and_then(class).filter(|_| !self.traits.has_packages);
        declared
            .alternatives()
            .iter()
            .find(|it| assigned.is_some() && class(it) == assigned)
            .cloned()
            .unwrap_or(declared)
    }

    /// An object of one of the prelude's types.
    pub(crate) fn builtin(&self, name: &str, args: &[Ty]) -> Ty {
        let class = self.global(name, Space::Type);
        class.map_or_else(|| Ty::Library(Library::named(name)), |class| self.with_arguments(&class, args).as_type())
    }

    pub(crate) fn of_decl(&self, decl: DeclRef) -> Meaning {
        let (DeclRef(file, id), unit) = (decl, self.unit(decl.0));
        self.note_decl(decl, &unit);
        let declared = || unit[id].ty.map(|it| self.named_type(file, it));
        let ty = match unit[id].kind {
            DeclKind::File => Ty::Module(unit.module.as_str().into()),
            DeclKind::Class | DeclKind::Interface | DeclKind::Enum => Ty::object(decl, &unit).class(),
            DeclKind::Object => Ty::object(decl, &unit),
            DeclKind::Alias => declared().unwrap_or_default().class(),
            DeclKind::Function | DeclKind::Constructor => Ty::Function(decl, [].into()),
            DeclKind::TypeParameter => Ty::Parameter(decl).class(),
            DeclKind::Getter => self.returned(decl),
            DeclKind::Variable => declared().unwrap_or_else(|| self.of_values(decl, &unit)),
            DeclKind::Parameter => declared().unwrap_or_else(|| self.passed(decl, &unit)),
        };
        Meaning { ty, decls: vec![decl] }
    }

    fn of_values(&self, DeclRef(file, id): DeclRef, unit: &Unit) -> Ty {
        let values = &unit[id].values;
        if values.is_empty() {
            Ty::Unknown
        } else {
            Ty::any(values.iter().take(MOST_VALUES).map(|it| self.ty(file, *it)))
        }
    }

    pub(crate) fn returned(&self, function: DeclRef) -> Ty {
        let unit = self.unit(function.0);
        unit[function.1].ty.map_or_else(|| self.of_values(function, &unit), |it| self.named_type(function.0, it))
    }

    /// A parameter without a declared type has the one that its function's context gives it, or that of its default.
    fn passed(&self, parameter: DeclRef, unit: &Unit) -> Ty {
        let DeclRef(file, id) = parameter;
        let function = &unit[unit[id].parent];
        let position = function
            .params
            .iter()
            .position(|&it| it == id)
            .filter(|_| !unit[id].modifiers.contains(Modifiers::VARARGS));
        // A method's context is the one that it overrides, and a library's base may have no such method.
        let is_guess = |context: ExprId| {
            matches!(unit[context], Expr::Member { object, .. } if matches!(unit[object], Expr::Super(_)))
                && !matches!(self.ty(file, context), Ty::Function(..))
        };
        let given = function
            .context
            .filter(|&context| !is_guess(context))
            .zip(position)
            .map(|(context, at)| self.ty(file, context).map(|it| self.parameter_of(it, at)));
        let default =
            || self.of_values(parameter, unit).map(|ty| if *ty == Ty::Nothing { Ty::Unknown } else { ty.clone() });
        given.filter(|ty| !matches!(ty, Ty::Unknown | Ty::Nothing)).unwrap_or_else(default)
    }

    fn apply(&self, file: FileId, base: ExprId, args: &[ExprId]) -> Meaning {
        let generic = self.meaning(file, base);
        let types = || args.iter().map(|it| self.named_type(file, *it)).collect::<Vec<_>>();
        match (&generic.ty, args) {
            (Ty::Type(_) | Ty::Function(..), _) => {
                Meaning { ty: self.with_arguments(&generic, &types()), decls: generic.decls }
            }
            (Ty::Library(library), _) => {
                let holds_ours = library.holds_ours || types().iter().any(|ty| self.is_ours(ty));
                Ty::Library(Library {
                    is_foreign: library.is_foreign && !library.holds_ours,
                    holds_ours,
                    ..library.clone()
                })
                .into()
            }
            (whole, [index, ..]) => self.part(file, whole, Part::Index(*index)).into(),
            _ => Ty::Unknown.into(),
        }
    }

    pub(crate) fn with_arguments(&self, generic: &Meaning, args: &[Ty]) -> Ty {
        let declared = match (generic.decls.first(), &generic.ty) {
            (Some(&decl), _) if self.unit(decl.0)[decl.1].kind == DeclKind::Alias => decl,
            (_, Ty::Function(decl, _)) => *decl,
            (_, Ty::Type(object)) if let Ty::Object(decl, _) = **object => decl,
            _ => return generic.ty.clone(),
        };
        let parameters = self.unit(declared.0)[declared.1].type_params.clone();
        let bindings: Vec<_> =
            parameters.into_iter().map(|it| DeclRef(declared.0, it)).zip(args.iter().cloned()).collect();
        generic.ty.substitute(&bindings)
    }

    /// Whether a value of this type may be, or hold, an object of the project.
    pub(crate) fn is_ours(&self, ty: &Ty) -> bool {
        match ty {
            Ty::Nothing => false,
            Ty::Library(library) => library.holds_ours || !library.is_foreign,
            Ty::Object(decl, args) if self.source(decl.0).is_none() => args.iter().any(|(_, ty)| self.is_ours(ty)),
            // A literal of plain values, such as a library's options.
            Ty::Object(decl, _) if self.unit(decl.0)[decl.1].kind == DeclKind::Object => {
                let unit = self.unit(decl.0);
                unit[decl.1].members.iter().any(|&member| unit[member].is_symbol)
            }
            Ty::Tuple(parts) | Ty::Any(parts) | Ty::All(parts) => parts.iter().any(|ty| self.is_ours(ty)),
            _ => true,
        }
    }
}
