//! Types, and the ids of the declarations that they mention.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use seamline_jvm_decl::Primitive;
use seamline_model::Key;

/// A class of the `World`. A library's class has a slot for each scope that sees it, since the names in its
/// signatures mean different things in each; all are equal, because equality goes by name.
#[derive(Debug, Clone, Copy)]
pub(crate) struct ClassId {
    pub(crate) slot: u32,
    pub(crate) key: Key,
}

impl PartialEq for ClassId {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl Eq for ClassId {}

impl Hash for ClassId {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key.hash(state);
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct MethodId {
    pub(crate) class: ClassId,
    pub(crate) index: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct FieldId {
    pub(crate) class: ClassId,
    pub(crate) index: u32,
}

/// A declared type variable.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct VarId {
    pub(crate) class_slot: u32,
    /// Absent for a class's own variable.
    pub(crate) method: Option<u32>,
    pub(crate) index: u32,
}

/// An inference variable of one file's `Types`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct InferId(pub(crate) u32);

/// A captured wildcard of one file's `Types`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct CaptureId(pub(crate) u32);

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Ty {
    Unknown,
    Void,
    Null,
    Primitive(Primitive),
    Class(ClassTy),
    Array(Arc<Ty>),
    Var(VarId),
    Capture(CaptureId),
    Infer(InferId),
    Intersection(Arc<[Ty]>),
    Unbounded,
    Extends(Arc<Ty>),
    Super(Arc<Ty>),
}

/// An inner class's arguments start with those of its outer class: `Outer<A>.Inner<B>` has `[A, B]`. A raw type
/// has none.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct ClassTy {
    pub(crate) id: ClassId,
    args: Option<Arc<[Ty]>>,
}

impl ClassTy {
    pub(crate) fn raw(id: ClassId) -> Self {
        Self { id, args: None }
    }

    pub(crate) fn new(id: ClassId, args: impl IntoIterator<Item = Ty>) -> Self {
        let args = args.into_iter();
        if args.size_hint().1 == Some(0) {
            return Self::raw(id);
        }
        Self { id, args: Some(args.collect::<Arc<[Ty]>>()).filter(|args| !args.is_empty()) }
    }

    pub(crate) fn args(&self) -> &[Ty] {
        self.args.as_deref().unwrap_or_default()
    }

    pub(crate) fn has_wildcards(&self) -> bool {
        self.args().iter().any(Ty::is_wildcard)
    }

    pub(crate) fn replace(&self, with: &mut impl FnMut(&Ty) -> Option<Ty>) -> Self {
        Self { id: self.id, args: replace_all(self.args(), with).or_else(|| self.args.clone()) }
    }
}

impl From<ClassTy> for Ty {
    fn from(class: ClassTy) -> Self {
        Self::Class(class)
    }
}

impl From<ClassId> for Ty {
    fn from(id: ClassId) -> Self {
        Self::Class(ClassTy::raw(id))
    }
}

impl Ty {
    pub(crate) const BOOLEAN: Self = Self::Primitive(Primitive::Boolean);
    pub(crate) const INT: Self = Self::Primitive(Primitive::Int);

    pub(crate) fn array(self) -> Self {
        Self::Array(Arc::new(self))
    }

    /// `? extends self`, where substitution may have made `self` a wildcard too.
    pub(crate) fn or_subtype(self) -> Self {
        match self {
            Self::Extends(_) => self,
            Self::Unbounded | Self::Super(_) => Self::Unbounded,
            _ => Self::Extends(Arc::new(self)),
        }
    }

    /// `? super self`
    pub(crate) fn or_supertype(self) -> Self {
        match self {
            Self::Super(_) => self,
            Self::Unbounded | Self::Extends(_) => Self::Unbounded,
            _ => Self::Super(Arc::new(self)),
        }
    }

    pub(crate) fn class(&self) -> Option<&ClassTy> {
        if let Self::Class(class) = self { Some(class) } else { None }
    }

    pub(crate) fn is_class(&self, key: Key) -> bool {
        self.class().is_some_and(|class| class.id.key == key)
    }

    pub(crate) fn is_primitive(&self) -> bool {
        matches!(self, Self::Primitive(_))
    }

    pub(crate) fn is_wildcard(&self) -> bool {
        matches!(self, Self::Unbounded | Self::Extends(_) | Self::Super(_))
    }

    /// The types directly inside this one.
    pub(crate) fn parts(&self) -> &[Self] {
        match self {
            Self::Class(class) => class.args(),
            Self::Intersection(parts) => parts,
            Self::Array(inner) | Self::Extends(inner) | Self::Super(inner) => std::slice::from_ref(inner),
            _ => &[],
        }
    }

    /// Whether `test` holds of this type or of any inside it.
    pub(crate) fn any(&self, test: &mut impl FnMut(&Self) -> bool) -> bool {
        test(self) || self.parts().iter().any(|part| part.any(test))
    }

    /// Replaces the variables, of any kind, for which `with` gives a type.
    pub(crate) fn replace(&self, with: &mut impl FnMut(&Self) -> Option<Self>) -> Self {
        self.replaced(with).unwrap_or_else(|| self.clone())
    }

    /// Absent where nothing changes, which saves the copy.
    fn replaced(&self, with: &mut impl FnMut(&Self) -> Option<Self>) -> Option<Self> {
        match self {
            Self::Var(_) | Self::Infer(_) | Self::Capture(_) => with(self),
            Self::Class(class) => {
                replace_all(class.args(), with).map(|args| Self::Class(ClassTy { id: class.id, args: Some(args) }))
            }
            Self::Intersection(parts) => replace_all(parts, with).map(Self::Intersection),
            Self::Array(element) => element.replaced(with).map(Self::array),
            Self::Extends(bound) => bound.replaced(with).map(Self::or_subtype),
            Self::Super(bound) => bound.replaced(with).map(Self::or_supertype),
            Self::Unknown | Self::Void | Self::Null | Self::Primitive(_) | Self::Unbounded => None,
        }
    }
}

fn replace_all(types: &[Ty], with: &mut impl FnMut(&Ty) -> Option<Ty>) -> Option<Arc<[Ty]>> {
    let (at, first) = types.iter().enumerate().find_map(|(at, ty)| Some((at, ty.replaced(with)?)))?;
    let rest = types[at + 1..].iter().map(|ty| ty.replace(with));
    Some(types[..at].iter().cloned().chain([first]).chain(rest).collect())
}
