//! The declarations themselves.

use seamline_model::{Extent, Key, Modifiers, Str, SymbolKind};
use serde::{Deserialize, Serialize};

use crate::kotlin;

pub const CONSTRUCTOR: &str = "<init>";

/// What one source file declares.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Unit {
    /// Dotted; empty for the unnamed package.
    pub package: Str,
    pub imports: Vec<Import>,
    pub types: Vec<std::sync::Arc<TypeDecl>>,
    pub kotlin: Option<Box<kotlin::File>>,
}

impl Unit {
    /// The keys under which other files look up its top-level types, and in Kotlin its functions and properties.
    pub fn type_keys(&self) -> impl Iterator<Item = Key> {
        let package = Key::of(&self.package);
        let members = self.types.iter().flat_map(|ty| ty.top_level_names());
        let types = self.types.iter().map(move |ty| type_key(package, Key::of(&ty.name)));
        types.chain(members.map(move |name| kotlin::member_key(package, name)))
    }
}

/// The key of a class, from those of its dotted package and of its binary name within it (`Map$Entry`).
pub const fn type_key(package: Key, name: Key) -> Key {
    package.and(name)
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Import {
    pub kind: ImportKind,
    /// Dotted, without the final `*`.
    pub path: Str,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum ImportKind {
    Single,
    OnDemand,
    StaticSingle,
    StaticOnDemand,
    Module,
}

/// Modifiers include the implicit ones, here and on members. Members that the language or Lombok generates are
/// listed after the written ones, with `Modifiers::SYNTHETIC` and the extent of what gives rise to them.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct TypeDecl {
    /// Simple; empty for an anonymous class.
    pub name: Str,
    pub kind: SymbolKind,
    pub modifiers: Modifiers,
    pub type_params: Vec<TypeParam>,
    /// Absent where it is `Object`. An enum's is `Enum<E>` and a record's `Record`.
    pub superclass: Option<TypeRef>,
    pub interfaces: Vec<TypeRef>,
    /// A record's components are its instance fields, in order. Enum constants are fields too.
    pub fields: Vec<FieldDecl>,
    /// Constructors included.
    pub methods: Vec<MethodDecl>,
    pub member_types: MemberTypes,
    /// Empty in a class file, like those of members.
    pub annotations: Vec<AnnotationUse>,
    /// All zero in a class file, like those of members.
    pub extent: Extent,
    pub kotlin: Option<kotlin::Form>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum MemberTypes {
    Source(Vec<std::sync::Arc<TypeDecl>>),
    /// Simple names. Each is a class file of its own, `Outer$Name`.
    Binary(Vec<Str>),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct TypeParam {
    pub name: Str,
    /// Empty where the bound is `Object`.
    pub bounds: Vec<TypeRef>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct FieldDecl {
    pub name: Str,
    pub is_enum_constant: bool,
    pub modifiers: Modifiers,
    pub ty: TypeRef,
    /// The initializer of a final field, if it has the shape of a constant expression.
    pub constant: Option<Constant>,
    pub annotations: Vec<AnnotationUse>,
    /// The whole declaration's, which may declare several fields.
    pub extent: Extent,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct MethodDecl {
    pub name: Str,
    pub modifiers: Modifiers,
    pub type_params: Vec<TypeParam>,
    /// As in the source: an inner class's constructor has none for its outer instance.
    pub params: Vec<ParamDecl>,
    pub returns: TypeRef,
    pub throws: Vec<TypeRef>,
    pub annotations: Vec<AnnotationUse>,
    /// An annotation element's default.
    pub default: Option<Box<Constant>>,
    pub extent: Extent,
    pub kotlin: Option<Box<kotlin::Callable>>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ParamDecl {
    /// Empty in a class file.
    pub name: Str,
    pub ty: TypeRef,
    pub annotations: Vec<AnnotationUse>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Primitive {
    Boolean,
    Byte,
    Short,
    Char,
    Int,
    Long,
    Float,
    Double,
}

impl Primitive {
    pub fn keyword(self) -> &'static str {
        ["boolean", "byte", "short", "char", "int", "long", "float", "double"][self as usize]
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum TypeRef {
    Void,
    Primitive(Primitive),
    /// A name as the source has it, to be looked up in scope. A class file uses it for type variables.
    Named(Box<[Segment]>),
    /// A class whose package is known: a top-level class, then its member classes.
    Qualified(Box<QualifiedType>),
    Array(Box<TypeRef>),
    Unbounded,
    Extends(Box<TypeRef>),
    Super(Box<TypeRef>),
    /// The whole type of a Kotlin member that leaves it to its expression.
    Inferred(Box<kotlin::Inferred>),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct QualifiedType {
    /// Dotted.
    pub package: Str,
    pub segments: Box<[Segment]>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Segment {
    pub name: Str,
    pub args: Box<[TypeRef]>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct AnnotationUse {
    /// Dotted, as written.
    pub name: Str,
    pub args: Vec<(Str, Constant)>,
    pub line: u32,
}

/// A constant expression (JLS 15.29) or an annotation's argument, with its names still to be resolved.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Constant {
    String(Box<str>),
    Char(u16),
    Integer(i64),
    /// A boolean or floating-point literal, as Java prints it.
    Printed(Str),
    /// Dotted, as written.
    Name(Str),
    /// `a + b + ...`
    Sum(Vec<Constant>),
    Class(Box<TypeRef>),
    Annotation(Box<AnnotationUse>),
    List(Vec<Constant>),
    /// Any other operator, or what did not parse.
    Other,
}
