//! One file: its declarations, and a graph of expressions in which statements and control flow are gone.
//!
//! Types are expressions too. The name of a class has the class as its value, and where a type is wanted, that stands
//! for the class's objects.

use std::ops::Index;

use seamline_model::{EntryPoint, Extent, Gap, Modifiers, Str};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Unit {
    /// The key of the module that it is, or is a part of. [`crate::Dialect::locate`] gives such keys, which no other
    /// language's may equal.
    pub module: String,
    /// Other keys that exist because this file does, such as those of the folders above it.
    pub markers: Vec<String>,
    /// Which builds have the file, for [`crate::Dialect::are_built_together`]. Empty if all do.
    pub condition: String,
    /// The first is the file itself. A parent comes before its children.
    pub decls: Vec<Decl>,
    pub exprs: Vec<Expr>,
    /// What other files can name. A method that is declared outside its type is here as `Type.method`.
    pub exports: Vec<Binding>,
    /// Modules whose exports are this one's too.
    pub star_exports: Vec<ExprId>,
    /// The exports that a star passes on, where that is not all of them.
    pub starred: Starred,
    /// Modules whose exports this file can name without saying so.
    pub star_imports: Vec<ExprId>,
    /// Whether a type implements its interfaces without saying so.
    pub has_implicit_interfaces: bool,
    pub uses: Vec<Use>,
    /// Assignments to members: the member, the value, and the declaration around them.
    pub writes: Vec<(ExprId, ExprId, DeclId)>,
    pub gaps: Vec<Gap>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub enum Starred {
    #[default]
    All,
    /// Those that start with no underscore.
    Public,
    Listed(Vec<Str>),
}

impl Starred {
    pub fn includes(&self, name: &str) -> bool {
        match self {
            Self::All => true,
            Self::Public => !name.starts_with('_'),
            Self::Listed(names) => names.iter().any(|listed| listed == name),
        }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct DeclId(pub u32);

impl DeclId {
    pub const FILE: Self = Self(0);
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ExprId(pub u32);

impl Index<DeclId> for Unit {
    type Output = Decl;

    fn index(&self, id: DeclId) -> &Decl {
        &self.decls[id.0 as usize]
    }
}

impl Index<ExprId> for Unit {
    type Output = Expr;

    fn index(&self, id: ExprId) -> &Expr {
        &self.exprs[id.0 as usize]
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Binding {
    pub name: Str,
    pub space: Space,
    pub value: ExprId,
}

/// TypeScript may give one name to a type and to a value. The other languages use `Both`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Space {
    Value,
    Type,
    Both,
}

impl Space {
    pub fn meets(self, other: Self) -> bool {
        self == other || self == Self::Both || other == Self::Both
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum DeclKind {
    #[default]
    File,
    /// Also a struct, and any other type that Go defines.
    Class,
    /// Also the type of an object, written in place.
    Interface,
    Enum,
    /// A value with members: an object's literal, or a namespace.
    Object,
    Alias,
    /// Also a method, a lambda, and the type of a function.
    Function,
    Constructor,
    /// A function that is read as a field is.
    Getter,
    /// Also a field.
    Variable,
    Parameter,
    TypeParameter,
}

impl DeclKind {
    pub fn is_callable(self) -> bool {
        matches!(self, Self::Function | Self::Constructor | Self::Getter)
    }

    pub fn is_type(self) -> bool {
        matches!(self, Self::Class | Self::Interface | Self::Enum | Self::Alias)
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Decl {
    /// Empty for what has none.
    pub name: Str,
    pub kind: DeclKind,
    pub parent: DeclId,
    /// Whether it is a node of the graph. Calls in one that is not belong to the nearest around it that is.
    pub is_symbol: bool,
    /// With its decorators.
    pub extent: Extent,
    /// `VARARGS` marks the parameter that takes the remaining arguments, and its function.
    pub modifiers: Modifiers,
    /// As written, on one line: `total(items: Item[]): number`.
    pub signature: String,
    pub entry_point: Option<EntryPoint>,
    /// The declared type, a function's result, what an alias stands for, or a type parameter's bound.
    pub ty: Option<ExprId>,
    /// All that is assigned to it, or that it returns. They give its type where none is declared.
    pub values: Vec<ExprId>,
    /// Those that a call passes, so without Python's `self` and Go's receiver.
    pub params: Vec<DeclId>,
    pub type_params: Vec<DeclId>,
    pub members: Vec<DeclId>,
    /// In the order in which members are looked up.
    pub bases: Vec<Base>,
    pub decorators: Vec<ExprId>,
    /// For a method that is declared outside its type, as in Go, that type's name.
    pub receiver: Option<Str>,
    /// For a lambda or an object's literal: a value of the type that it is expected to have.
    pub context: Option<ExprId>,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Base {
    pub value: ExprId,
    pub kind: BaseKind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum BaseKind {
    /// Also an embedded field.
    Extends,
    Implements,
    /// It lends its members and gives no edge: Go's underlying type, or what is spread into a literal.
    Lends,
}

#[derive(Debug, Clone, Serialize, Deserialize, strum::IntoStaticStr)]
pub enum Expr {
    Unknown,
    Null,
    Text(Str),
    /// A number or a boolean, as it prints.
    Literal(Str),
    /// A template, or `+` where an operand is known to be text.
    Concat(Vec<ExprId>),
    /// Any other operator: `+` on operands of unknown type is `Sum`, whose type is that of the first.
    Sum(Vec<ExprId>),
    Decl(DeclId),
    /// A local variable or parameter, with what was last assigned to it. `narrowed` is a type that a test has proved.
    Local {
        decl: DeclId,
        value: Option<ExprId>,
        narrowed: Option<ExprId>,
    },
    /// Another name for an expression, such as an import's, with the space in which it is used.
    Alias(ExprId, Space),
    /// A name that the file does not declare.
    Free(Str, Space),
    /// By its specifier, as written.
    Module(Str),
    Member {
        object: ExprId,
        name: Str,
        space: Space,
    },
    Call(Box<Call>),
    /// `Map<K, V>`. On what is no type, it is `Part::Index` of the first argument, since Python and Go spell both alike.
    Apply {
        base: ExprId,
        args: Vec<ExprId>,
    },
    Part(ExprId, Part),
    /// A value of the type `ty`: a cast, or with an unknown value, any object of that type.
    Cast {
        value: ExprId,
        ty: ExprId,
    },
    /// A value of which a test has shown that it is an object of `class`, or that it is none.
    Tested {
        value: ExprId,
        class: ExprId,
        holds: bool,
    },
    /// The type of a value: `typeof x`. Of a type, its class: `type[X]`.
    TypeOf(ExprId),
    /// The object that a method of this class or literal runs on.
    This(DeclId),
    Super(DeclId),
    /// A union of types, or one of several values.
    Either(Vec<ExprId>),
    /// An intersection of types.
    All(Vec<ExprId>),
    /// Of values or types. Also a function's several results.
    Tuple(Vec<ExprId>),
    /// An object of [`crate::Traits::list`] with these items.
    List(Vec<ExprId>),
    /// A value of the type that a call expects for an argument.
    Expected {
        call: ExprId,
        index: u16,
    },
}

/// What is taken out of a value. [`crate::Traits::protocol`] names the members that give its type.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Part {
    /// What a loop over it yields.
    Item,
    /// Go's first variable of a `range`.
    Key,
    Index(ExprId),
    /// By destructuring. Position 0 of what is no tuple is the value itself where [`crate::Traits::has_packages`].
    Nth(u16),
    /// What has no such protocol is its own result.
    Awaited,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Call {
    pub callee: ExprId,
    pub args: Vec<Argument>,
    pub type_args: Vec<ExprId>,
    /// `new`, or Go's composite literal, whose fields are its named arguments.
    pub is_new: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Argument {
    pub name: Option<Str>,
    pub value: ExprId,
}

impl From<ExprId> for Argument {
    fn from(value: ExprId) -> Self {
        Self { name: None, value }
    }
}

/// A place that may give an edge.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Use {
    pub kind: UseKind,
    /// For a call, the `Expr::Call`.
    pub expr: ExprId,
    /// The innermost declaration around it.
    pub within: DeclId,
    /// Of the name.
    pub line: u32,
    pub byte: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum UseKind {
    Read,
    Write,
    Call,
    Import,
}
