//! Kotlin's types in the JVM's terms. Nullability is dropped.

use seamline_kotlin_syntax::ast::{self, Type};
use seamline_model::Str;
use serde::{Deserialize, Serialize};

use crate::{Primitive, Segment, TypeParam, TypeRef};

/// The package of `Function0`, `Function1` and so on.
pub const FUNCTIONS: &str = "kotlin.jvm.functions";
/// No real package: under it, the same interfaces stand for the function types that have a receiver.
pub const EXTENSION_FUNCTIONS: &str = "kotlin.jvm.functions.extension";

/// Kotlin's name, and that of the class in `java.lang`.
const PRIMITIVES: [(&str, &str, Primitive); 8] = [
    ("Boolean", "Boolean", Primitive::Boolean),
    ("Byte", "Byte", Primitive::Byte),
    ("Short", "Short", Primitive::Short),
    ("Char", "Character", Primitive::Char),
    ("Int", "Integer", Primitive::Int),
    ("Long", "Long", Primitive::Long),
    ("Float", "Float", Primitive::Float),
    ("Double", "Double", Primitive::Double),
];

/// The package and name of the class that one of Kotlin's own types compiles to.
fn mapped(name: &str) -> Option<(&'static str, &str)> {
    Some(match name.strip_prefix("Mutable").unwrap_or(name) {
        name @ ("Collection" | "Iterator" | "List" | "ListIterator" | "Map" | "Set") => ("java.util", name),
        "Iterable" => ("java.lang", "Iterable"),
        _ if name == "Any" => ("java.lang", "Object"),
        _ if name == "Nothing" => ("kotlin", name),
        _ => ("java.lang", PRIMITIVES.iter().find(|(kotlin, ..)| *kotlin == name)?.1),
    })
}

fn primitive(name: &str) -> Option<Primitive> {
    PRIMITIVES.iter().find(|(kotlin, ..)| *kotlin == name).map(|(.., primitive)| *primitive)
}

/// Lowers the types of one file, which may give some of the built-in names another meaning.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Builtins {
    shadowed: Vec<Str>,
}

impl Builtins {
    pub(super) fn without(names: impl Iterator<Item = Str>) -> Self {
        Self { shadowed: names.filter(|name| mapped(name).is_some() || name == "Array").collect() }
    }

    /// The type of a variable or a parameter, which is primitive where it can be.
    pub fn value(&self, ty: &Type) -> TypeRef {
        let primitive = if let Type::Named(segments) = ty { self.name(segments).and_then(primitive) } else { None };
        primitive.map_or_else(|| self.reference(ty), TypeRef::Primitive)
    }

    pub fn result(&self, ty: &Type) -> TypeRef {
        if matches!(ty, Type::Named(segments) if self.name(segments) == Some("Unit")) {
            return TypeRef::Void;
        }
        self.value(ty)
    }

    pub fn reference(&self, ty: &Type) -> TypeRef {
        match ty {
            Type::Star => TypeRef::Unbounded,
            Type::Nullable(inner) => self.reference(inner),
            Type::Out(bound) => TypeRef::Extends(Box::new(self.reference(bound))),
            Type::In(bound) => TypeRef::Super(Box::new(self.reference(bound))),
            Type::Function { has_receiver, parts } => TypeRef::qualified(
                if *has_receiver { EXTENSION_FUNCTIONS } else { FUNCTIONS },
                &format!("Function{}", parts.len().saturating_sub(1)),
                parts.iter().map(|part| self.reference(part)),
            ),
            Type::Named(segments) => self.named(segments),
        }
    }

    fn named(&self, written: &[(ast::Ident, Vec<Type>)]) -> TypeRef {
        let segment = |(name, args): &(ast::Ident, Vec<Type>)| Segment {
            name: name.text.into(),
            args: args.iter().map(|arg| self.reference(arg)).collect(),
        };
        let mut segments: Box<[Segment]> = written.iter().map(segment).collect();
        let name = self.name(&written[..1]).unwrap_or_default();
        if let Some(element) = name.strip_suffix("Array").and_then(primitive) {
            return TypeRef::Array(Box::new(TypeRef::Primitive(element)));
        }
        if let ("Array", [element]) = (name, &segments[0].args[..]) {
            return TypeRef::Array(Box::new(match element {
                TypeRef::Extends(bound) | TypeRef::Super(bound) => (**bound).clone(),
                TypeRef::Unbounded => TypeRef::java_lang("Object"),
                element => element.clone(),
            }));
        }
        let Some((package, class)) = mapped(name) else { return TypeRef::Named(segments) };
        segments[0].name = class.into();
        if let [_, entry] = &mut segments[..]
            && entry.name == "MutableEntry"
        {
            entry.name = "Entry".into();
        }
        TypeRef::Qualified(Box::new(crate::QualifiedType { package: package.into(), segments }))
    }

    /// A simple name that may be a built-in one.
    fn name<'a>(&self, segments: &[(ast::Ident<'a>, Vec<Type>)]) -> Option<&'a str> {
        let [(name, _)] = segments else { return None };
        Some(name.text).filter(|name| !self.shadowed.iter().any(|shadowed| shadowed == name))
    }

    pub(super) fn type_params(&self, params: &[ast::TypeParam]) -> Vec<TypeParam> {
        let lower = |param: &ast::TypeParam| TypeParam {
            name: param.name.text.into(),
            bounds: param.bounds.iter().map(|bound| self.reference(bound)).collect(),
        };
        params.iter().map(lower).collect()
    }
}
