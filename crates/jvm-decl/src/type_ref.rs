//! Makes type references: from the syntax tree, and for generated members.

use seamline_java_syntax::ast;
use seamline_model::Str;

use crate::{Primitive, QualifiedType, Segment, TypeParam, TypeRef};

/// Three forms occur only in bodies, and have no `TypeRef`: an intersection or a union gives its first member,
/// and `var` gives `Object`.
pub fn type_ref(ty: &ast::Type) -> TypeRef {
    match ty {
        ast::Type::Void => TypeRef::Void,
        ast::Type::Primitive(primitive) => TypeRef::Primitive((*primitive).into()),
        ast::Type::Named(segments) => TypeRef::Named(segments.iter().map(segment).collect()),
        ast::Type::Array(element) => TypeRef::Array(Box::new(type_ref(element))),
        ast::Type::Unbounded => TypeRef::Unbounded,
        ast::Type::Extends(bound) => TypeRef::Extends(Box::new(type_ref(bound))),
        ast::Type::Super(bound) => TypeRef::Super(Box::new(type_ref(bound))),
        ast::Type::Intersection([first, ..]) | ast::Type::Union([first, ..]) => type_ref(first),
        ast::Type::Intersection([]) | ast::Type::Union([]) | ast::Type::Inferred => TypeRef::java_lang("Object"),
    }
}

fn segment(segment: &ast::TypeSegment) -> Segment {
    Segment { name: segment.name.text.into(), args: segment.args.iter().map(type_ref).collect() }
}

impl From<ast::Primitive> for Primitive {
    fn from(primitive: ast::Primitive) -> Self {
        match primitive {
            ast::Primitive::Boolean => Self::Boolean,
            ast::Primitive::Byte => Self::Byte,
            ast::Primitive::Short => Self::Short,
            ast::Primitive::Char => Self::Char,
            ast::Primitive::Int => Self::Int,
            ast::Primitive::Long => Self::Long,
            ast::Primitive::Float => Self::Float,
            ast::Primitive::Double => Self::Double,
        }
    }
}

impl TypeRef {
    pub(crate) const BOOLEAN: Self = Self::Primitive(Primitive::Boolean);

    /// A simple name, to be looked up in scope.
    pub fn named(name: &str, args: impl IntoIterator<Item = Self>) -> Self {
        Self::Named(Box::new([Segment { name: name.into(), args: args.into_iter().collect() }]))
    }

    /// `Name<A, B>`, as the type that declares `A` and `B` refers to itself.
    pub(crate) fn applied(name: &str, params: &[TypeParam]) -> Self {
        Self::named(name, params.iter().map(TypeParam::variable))
    }

    /// A top-level class.
    pub(crate) fn qualified(package: &str, name: &str, args: impl IntoIterator<Item = Self>) -> Self {
        let segments = Box::new([Segment { name: name.into(), args: args.into_iter().collect() }]);
        Self::Qualified(Box::new(QualifiedType { package: package.into(), segments }))
    }

    pub(crate) fn java_lang(name: &str) -> Self {
        Self::qualified("java.lang", name, [])
    }

    /// The simple name and type arguments of a class or type variable.
    pub(crate) fn last_segment(&self) -> Option<&Segment> {
        match self {
            Self::Named(segments) => segments.last(),
            Self::Qualified(qualified) => qualified.segments.last(),
            _ => None,
        }
    }

    /// Whether two parameter types are the same once erased, as far as that shows before names are resolved.
    pub(crate) fn erases_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Array(ours), Self::Array(theirs)) => ours.erases_like(theirs),
            _ => match (self.last_segment(), other.last_segment()) {
                (Some(ours), Some(theirs)) => ours.name == theirs.name,
                _ => self == other,
            },
        }
    }
}

impl TypeParam {
    pub(crate) fn variable(&self) -> TypeRef {
        TypeRef::named(&self.name, [])
    }
}

pub(crate) fn dotted(name: &[ast::Ident]) -> Str {
    let length: usize = name.iter().map(|part| part.text.len() + 1).sum();
    let mut text = Str::with_capacity(length.saturating_sub(1));
    for part in name {
        if !text.is_empty() {
            text.push('.');
        }
        text.push_str(part.text);
    }
    text
}
