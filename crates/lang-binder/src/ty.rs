//! What an expression can be.

use std::rc::Rc;

use seamline_lang_model::{DeclId, Unit};

/// A position among the files that one binder has opened.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct FileId(pub(crate) u32);

impl FileId {
    pub(crate) const OWN: Self = Self(0);
    pub(crate) const PRELUDE: Self = Self(1);
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct DeclRef(pub(crate) FileId, pub(crate) DeclId);

/// What some type parameters stand for.
pub(crate) type Bindings = Rc<[(DeclRef, Ty)]>;

/// A union with more members is no longer followed.
const WIDEST_UNION: usize = 12;

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) enum Ty {
    #[default]
    Unknown,
    /// Null, or no value at all.
    Nothing,
    Library(Library),
    /// By its key.
    Module(Rc<str>),
    /// A class or another type as a value, with the type of its objects.
    Type(Rc<Ty>),
    Object(DeclRef, Bindings),
    Function(DeclRef, Bindings),
    Parameter(DeclRef),
    Tuple(Rc<[Ty]>),
    Any(Rc<[Ty]>),
    All(Rc<[Ty]>),
}

/// What comes from outside the project, known by the way that leads to it: `axios::create()::get`.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Library {
    pub(crate) path: Rc<str>,
    /// False where it may be one of the project's own values, which the library has handed back.
    pub(crate) is_foreign: bool,
    /// Whether what is taken out of it may be.
    pub(crate) holds_ours: bool,
}

impl Library {
    /// No one looks for a longer path, and each would be a node.
    const LONGEST_PATH: usize = 120;

    pub(crate) fn named(path: &str) -> Self {
        Self { path: path.into(), is_foreign: true, holds_ours: false }
    }

    pub(crate) fn member(&self, name: &str) -> Self {
        Self { is_foreign: self.is_foreign && !self.holds_ours, ..self.followed_by(&format!("::{name}")) }
    }

    pub(crate) fn followed_by(&self, step: &str) -> Self {
        let path =
            if self.path.len() > Self::LONGEST_PATH { self.path.clone() } else { [&*self.path, step].concat().into() };
        Self { path, ..*self }
    }
}

impl Ty {
    pub(crate) fn any(types: impl IntoIterator<Item = Self>) -> Self {
        let mut members = Vec::new();
        for ty in types {
            for member in ty.alternatives().iter().filter(|it| **it != Self::Nothing) {
                if !members.contains(member) {
                    members.push(member.clone());
                }
            }
        }
        match members.len() {
            0 | 1 => members.pop().unwrap_or(Self::Nothing),
            count if count > WIDEST_UNION => Self::Unknown,
            _ => Self::Any(members.into()),
        }
    }

    pub(crate) fn alternatives(&self) -> &[Self] {
        if let Self::Any(members) = self { members } else { std::slice::from_ref(self) }
    }

    pub(crate) fn map(&self, each: impl FnMut(&Self) -> Self) -> Self {
        Self::any(self.alternatives().iter().map(each))
    }

    pub(crate) fn class(self) -> Self {
        Self::Type(Rc::new(self))
    }

    /// What it means where a type is wanted.
    pub(crate) fn as_type(&self) -> Self {
        match self {
            Self::Type(object) => (**object).clone(),
            Self::Library(library) => Self::Library(Library { is_foreign: true, ..library.clone() }),
            Self::Tuple(items) => Self::Tuple(items.iter().map(Self::as_type).collect()),
            Self::All(parts) => Self::All(parts.iter().map(Self::as_type).collect()),
            Self::Any(_) => self.map(Self::as_type),
            Self::Module(_) => Self::Unknown,
            _ => self.clone(),
        }
    }

    /// Types that nest deeper than real ones do are cut off, so that a recursive alias can't grow without end.
    pub(crate) fn substitute(&self, bindings: &[(DeclRef, Self)]) -> Self {
        if bindings.is_empty() { self.clone() } else { self.substitute_within(bindings, 6) }
    }

    fn substitute_within(&self, bindings: &[(DeclRef, Self)], depth: u8) -> Self {
        let Some(depth) = depth.checked_sub(1) else { return Self::Unknown };
        let each = |ty: &Self| ty.substitute_within(bindings, depth);
        // A function's or a literal's own text may name any type parameter around it.
        let extended = |own: &Bindings| {
            let new = bindings.iter().filter(|(parameter, _)| own.iter().all(|(known, _)| known != parameter));
            own.iter().map(|(parameter, ty)| (*parameter, each(ty))).chain(new.cloned()).take(12).collect()
        };
        match self {
            Self::Parameter(parameter) => {
                bindings.iter().find(|it| it.0 == *parameter).map_or(self, |it| &it.1).clone()
            }
            Self::Type(object) => each(object).class(),
            Self::Object(decl, own) if own.first().is_some_and(|(first, _)| first == decl) => {
                Self::Object(*decl, extended(own))
            }
            Self::Object(decl, own) => {
                Self::Object(*decl, own.iter().map(|(parameter, ty)| (*parameter, each(ty))).collect())
            }
            Self::Function(decl, own) => Self::Function(*decl, extended(own)),
            Self::Tuple(items) => Self::Tuple(items.iter().map(each).collect()),
            Self::All(parts) => Self::All(parts.iter().map(each).collect()),
            Self::Any(_) => self.map(each),
            Self::Unknown | Self::Nothing | Self::Library(_) | Self::Module(_) => self.clone(),
        }
    }

    /// An object of a class, with its own type parameters as its arguments. One of a type that is written in place is
    /// marked by a binding of itself, since it can use the type parameters around it.
    pub(crate) fn object(decl: DeclRef, unit: &Unit) -> Self {
        let declared = &unit[decl.1];
        let own = declared.type_params.iter().map(|&id| DeclRef(decl.0, id)).map(|it| (it, Self::Parameter(it)));
        let mark = (!declared.is_symbol && declared.type_params.is_empty()).then_some((decl, Self::Nothing));
        Self::Object(decl, mark.into_iter().chain(own).collect())
    }
}

/// A type, and for a name or a member, the declarations that it stands for.
#[derive(Debug, Clone, Default)]
pub(crate) struct Meaning {
    pub(crate) ty: Ty,
    pub(crate) decls: Vec<DeclRef>,
}

impl From<Ty> for Meaning {
    fn from(ty: Ty) -> Self {
        Self { ty, decls: Vec::new() }
    }
}

impl Meaning {
    pub(crate) fn any(meanings: impl IntoIterator<Item = Self>) -> Self {
        let mut decls = Vec::new();
        let ty = Ty::any(meanings.into_iter().map(|meaning| {
            decls.extend(meaning.decls.into_iter().filter(|it| !decls.contains(it)).collect::<Vec<_>>());
            meaning.ty
        }));
        Self { ty, decls }
    }
}
