//! Resolved declarations, as frameworks read them, in no language's own terms.

use serde::{Deserialize, Serialize};

use crate::{Extent, Modifiers, NodeId, Str, SymbolKind};

/// A top-level or member type.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct TypeFacts {
    pub id: NodeId,
    pub fqn: String,
    pub kind: SymbolKind,
    pub modifiers: Modifiers,
    pub extent: Extent,
    pub annotations: Vec<Annotation>,
    /// Every supertype but `Object`: superclasses from the nearest, then interfaces.
    pub ancestors: Vec<Ancestor>,
    pub fields: Vec<Variable>,
    /// Its constructors, generated ones included, and those of its methods that carry or override an annotation
    /// from outside `java.lang`, on themselves or on a parameter.
    pub methods: Vec<MethodFacts>,
    /// The same for methods that it inherits from the project's types and does not override. Their ids are of
    /// the supertype's file. Like all that is read from another type, they have this type's lines.
    pub inherited_methods: Vec<MethodFacts>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Ancestor {
    /// With the type arguments that the subtype gives it.
    pub ty: TypeUse,
    /// Known for the project's types only.
    pub annotations: Vec<Annotation>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct MethodFacts {
    pub id: NodeId,
    pub fqn: String,
    /// `<init>` for a constructor.
    pub name: Str,
    pub modifiers: Modifiers,
    pub extent: Extent,
    pub annotations: Vec<Annotation>,
    pub params: Vec<Variable>,
    /// Absent for `void` and for constructors.
    pub returns: Option<TypeUse>,
    /// The project's annotated methods that it overrides, the nearest first.
    pub overrides: Vec<MethodFacts>,
}

/// A field or a parameter.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Variable {
    /// Only a field has one.
    pub id: Option<NodeId>,
    pub name: Str,
    pub modifiers: Modifiers,
    pub line: u32,
    pub ty: TypeUse,
    pub annotations: Vec<Annotation>,
}

/// A type as a declaration mentions it. A wildcard or a type variable stands for its bound.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct TypeUse {
    /// The FQN of a class, or a primitive's keyword. Only the name as written where the class was not found
    /// and no import names its package.
    pub name: Str,
    /// Absent for primitives and for a name without a package. The node is in the file's graph if it is a
    /// library's.
    pub id: Option<NodeId>,
    pub in_project: bool,
    pub args: Vec<TypeUse>,
    pub array_dimensions: u8,
}

impl TypeUse {
    pub fn simple_name(&self) -> &str {
        simple_name(&self.name)
    }

    /// A class that was not found, and may come from any wildcard import, is taken at its simple name.
    pub fn is(&self, fqn: &str) -> bool {
        self.name == fqn || (self.id.is_none() && self.name == simple_name(fqn))
    }
}

fn simple_name(fqn: &str) -> &str {
    fqn.rsplit_once('.').map_or(fqn, |(_, name)| name)
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Annotation {
    pub ty: TypeUse,
    pub line: u32,
    /// The elements that are written, a lone one under `value`.
    pub values: Vec<(Str, Value)>,
    /// Present where the project declares the annotation's type.
    pub declaration: Option<Box<AnnotationType>>,
}

impl Annotation {
    pub fn value(&self, element: &str) -> Option<&Value> {
        self.values.iter().find(|(name, _)| name == element).map(|(_, value)| value)
    }
}

/// One of the project's own annotation types. A cycle of them is cut where it closes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct AnnotationType {
    /// Those on the type itself, except the ones of `java.lang.annotation`.
    pub annotations: Vec<Annotation>,
    pub elements: Vec<AnnotationElement>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct AnnotationElement {
    pub name: Str,
    pub default: Option<Value>,
    /// Such as `@AliasFor`.
    pub annotations: Vec<Annotation>,
}

/// An annotation's argument, with constants folded.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Value {
    /// A string, or a number, character or boolean as Java prints it.
    Text(String),
    /// A constant of an enum, by its simple name.
    EnumConstant(Str),
    Class(TypeUse),
    Annotation(Box<Annotation>),
    List(Vec<Value>),
    /// A concatenation of `Text` and at least one `Unknown`.
    Partial(Vec<Value>),
    /// A name that was not found, as written: a constant or enum constant of a missing library.
    Unknown(Str),
}

impl Value {
    /// The items of a list, or a lone value as a list of one.
    pub fn items(&self) -> &[Value] {
        if let Self::List(items) = self { items } else { std::slice::from_ref(self) }
    }
}
