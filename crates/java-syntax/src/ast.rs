//! The syntax tree. Nodes live in an arena and borrow their text from the source. Section numbers are the
//! Java Language Specification's.
//!
//! A tree is never deeper than `MAX_DEPTH`. Annotations on type uses are read and dropped.

/// The deepest tree that the parser builds, a chain of calls included; what lies deeper is left unread.
pub const MAX_DEPTH: u32 = 5_000;

/// Byte offsets in the source.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

#[derive(Debug, Clone, Copy)]
pub struct Ident<'a> {
    /// With Unicode escapes decoded.
    pub text: &'a str,
    pub at: u32,
}

#[derive(Debug)]
pub struct CompilationUnit<'a> {
    pub package: &'a [Ident<'a>],
    pub package_annotations: &'a [Annotation<'a>],
    pub imports: &'a [Import<'a>],
    /// The top-level methods and fields of a compact source file (7.3) make one class with an empty name.
    pub types: &'a [TypeDecl<'a>],
    /// In source order, not overlapping.
    pub unread: Vec<Unread>,
}

/// A range that did not parse. It is empty where a token is missing and nothing was passed over.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Unread {
    pub span: Span,
    /// Such as "expected `;`".
    pub reason: String,
}

#[derive(Debug, Clone, Copy)]
pub struct Import<'a> {
    pub kind: ImportKind,
    /// Without the final `*`.
    pub path: &'a [Ident<'a>],
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ImportKind {
    Single,
    OnDemand,
    StaticSingle,
    StaticOnDemand,
    Module,
}

bitflags::bitflags! {
    /// Modifiers as written.
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
    pub struct Keywords: u16 {
        const PUBLIC = 1;
        const PROTECTED = 1 << 1;
        const PRIVATE = 1 << 2;
        const ABSTRACT = 1 << 3;
        const DEFAULT = 1 << 4;
        const STATIC = 1 << 5;
        const FINAL = 1 << 6;
        const SEALED = 1 << 7;
        const NON_SEALED = 1 << 8;
        const TRANSIENT = 1 << 9;
        const VOLATILE = 1 << 10;
        const SYNCHRONIZED = 1 << 11;
        const NATIVE = 1 << 12;
        const STRICTFP = 1 << 15;
    }
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Modifiers<'a> {
    pub keywords: Keywords,
    pub annotations: &'a [Annotation<'a>],
}

#[derive(Debug, Clone, Copy)]
pub struct Annotation<'a> {
    pub name: &'a [Ident<'a>],
    /// A lone argument has the name `value`. A list is an `ExprKind::ArrayInit`.
    pub args: &'a [(Ident<'a>, Expr<'a>)],
    pub span: Span,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TypeDeclKind {
    Class,
    Interface,
    Enum,
    Record,
    Annotation,
}

/// Like every declaration's, its span starts at the first modifier or annotation.
#[derive(Debug, Clone, Copy)]
pub struct TypeDecl<'a> {
    pub kind: TypeDeclKind,
    pub modifiers: Modifiers<'a>,
    pub name: Ident<'a>,
    pub type_params: &'a [TypeParam<'a>],
    pub superclass: Option<&'a Type<'a>>,
    /// What a class implements or an interface extends.
    pub interfaces: &'a [Type<'a>],
    pub permits: &'a [Type<'a>],
    pub components: &'a [Param<'a>],
    pub members: &'a [Member<'a>],
    pub span: Span,
}

#[derive(Debug, Clone, Copy)]
pub struct TypeParam<'a> {
    pub name: Ident<'a>,
    pub bounds: &'a [Type<'a>],
}

#[derive(Debug, Clone, Copy)]
pub enum Member<'a> {
    EnumConstant(&'a EnumConstant<'a>),
    Field(&'a Variables<'a>),
    Method(&'a Method<'a>),
    Initializer { is_static: bool, body: &'a Block<'a> },
    Type(&'a TypeDecl<'a>),
}

#[derive(Debug, Clone, Copy)]
pub struct EnumConstant<'a> {
    pub annotations: &'a [Annotation<'a>],
    pub name: Ident<'a>,
    pub args: &'a [Expr<'a>],
    pub body: Option<&'a ClassBody<'a>>,
    pub span: Span,
}

/// The body of an anonymous class or of an enum constant.
#[derive(Debug, Clone, Copy)]
pub struct ClassBody<'a> {
    pub members: &'a [Member<'a>],
    pub span: Span,
}

/// A declaration of fields or of locals.
#[derive(Debug, Clone, Copy)]
pub struct Variables<'a> {
    pub modifiers: Modifiers<'a>,
    pub declarators: &'a [Declarator<'a>],
    pub span: Span,
}

#[derive(Debug, Clone, Copy)]
pub struct Declarator<'a> {
    /// With the brackets that follow the name.
    pub ty: Type<'a>,
    pub name: Ident<'a>,
    pub init: Option<&'a Expr<'a>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MethodKind {
    Method,
    Constructor,
    /// A record's constructor without a parameter list (8.10.4.2).
    CompactConstructor,
}

#[derive(Debug, Clone, Copy)]
pub struct Method<'a> {
    pub kind: MethodKind,
    pub modifiers: Modifiers<'a>,
    pub type_params: &'a [TypeParam<'a>],
    /// `void` for a constructor.
    pub returns: Type<'a>,
    pub name: Ident<'a>,
    /// Without a receiver parameter.
    pub params: &'a [Param<'a>],
    pub throws: &'a [Type<'a>],
    /// An annotation element's default.
    pub default: Option<&'a Expr<'a>>,
    pub body: Option<&'a Block<'a>>,
    pub span: Span,
}

/// A parameter of a method, lambda or `catch`, a record component, or the variable of an enhanced `for`.
#[derive(Debug, Clone, Copy)]
pub struct Param<'a> {
    pub modifiers: Modifiers<'a>,
    /// An array type where the parameter is variable.
    pub ty: Type<'a>,
    pub is_varargs: bool,
    pub name: Ident<'a>,
    pub span: Span,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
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

#[derive(Debug, Clone, Copy)]
pub enum Type<'a> {
    Void,
    Primitive(Primitive),
    /// `java.util.Map<K, V>`, `Outer<A>.Inner<B>` or `T`. Never empty.
    Named(&'a [TypeSegment<'a>]),
    Array(&'a Type<'a>),
    /// `?`
    Unbounded,
    /// `? extends T`
    Extends(&'a Type<'a>),
    /// `? super T`
    Super(&'a Type<'a>),
    /// `A & B` in a cast.
    Intersection(&'a [Type<'a>]),
    /// `A | B` in a `catch`.
    Union(&'a [Type<'a>]),
    /// `var` on a local, a pattern or a lambda's parameter, or no type on the last.
    Inferred,
}

#[derive(Debug, Clone, Copy)]
pub struct TypeSegment<'a> {
    pub name: Ident<'a>,
    pub args: &'a [Type<'a>],
}

#[derive(Debug, Clone, Copy)]
pub struct Block<'a> {
    pub stmts: &'a [Stmt<'a>],
    pub span: Span,
}

#[derive(Debug, Clone, Copy)]
pub enum Stmt<'a> {
    Empty,
    Block(&'a Block<'a>),
    Locals(&'a Variables<'a>),
    LocalType(&'a TypeDecl<'a>),
    Expr(&'a Expr<'a>),
    If { condition: &'a Expr<'a>, then: &'a Stmt<'a>, otherwise: Option<&'a Stmt<'a>> },
    While { condition: &'a Expr<'a>, body: &'a Stmt<'a> },
    DoWhile { body: &'a Stmt<'a>, condition: &'a Expr<'a> },
    For(&'a For<'a>),
    ForEach { variable: &'a Param<'a>, iterable: &'a Expr<'a>, body: &'a Stmt<'a> },
    Switch(&'a Switch<'a>),
    Try(&'a Try<'a>),
    Synchronized { lock: &'a Expr<'a>, body: &'a Block<'a> },
    Labeled { label: &'a str, body: &'a Stmt<'a> },
    Return(Option<&'a Expr<'a>>),
    Yield(&'a Expr<'a>),
    Throw(&'a Expr<'a>),
    Break(Option<&'a str>),
    Continue(Option<&'a str>),
    Assert { condition: &'a Expr<'a>, message: Option<&'a Expr<'a>> },
}

#[derive(Debug, Clone, Copy)]
pub struct For<'a> {
    pub init: &'a [Stmt<'a>],
    pub condition: Option<&'a Expr<'a>>,
    pub update: &'a [Expr<'a>],
    pub body: Stmt<'a>,
}

#[derive(Debug, Clone, Copy)]
pub struct Try<'a> {
    /// Each is `Stmt::Locals` or `Stmt::Expr`.
    pub resources: &'a [Stmt<'a>],
    pub body: Block<'a>,
    pub catches: &'a [(Param<'a>, Block<'a>)],
    pub finally: Option<Block<'a>>,
}

#[derive(Debug, Clone, Copy)]
pub struct Switch<'a> {
    pub selector: Expr<'a>,
    pub cases: &'a [Case<'a>],
}

/// One `case` or `default`, with the statements up to the next.
#[derive(Debug, Clone, Copy)]
pub struct Case<'a> {
    pub labels: &'a [CaseLabel<'a>],
    pub guard: Option<&'a Expr<'a>>,
    pub is_arrow: bool,
    /// `-> value` is a `Stmt::Yield` in a switch expression, and a `Stmt::Expr` in a switch statement.
    pub body: &'a [Stmt<'a>],
}

#[derive(Debug, Clone, Copy)]
pub enum CaseLabel<'a> {
    Default,
    Constant(Expr<'a>),
    Pattern(Pattern<'a>),
}

#[derive(Debug, Clone, Copy)]
pub enum Pattern<'a> {
    /// `_`
    Any,
    /// `Box box` or `var x`; after `instanceof` the name may be absent.
    Type {
        ty: Type<'a>,
        name: Option<Ident<'a>>,
    },
    Record {
        ty: Type<'a>,
        components: &'a [Pattern<'a>],
    },
}

#[derive(Debug, Clone, Copy)]
pub struct Expr<'a> {
    pub kind: ExprKind<'a>,
    pub span: Span,
}

/// Parentheses leave no node, and widen no span but that of the expression around them.
#[derive(Debug, Clone, Copy)]
pub enum ExprKind<'a> {
    /// Its text is the span's.
    Literal(Literal),
    Name(Ident<'a>),
    /// `target.name`, where the target may turn out to be a package or a type. The name is empty in a half-typed
    /// `target.`.
    Select {
        target: &'a Expr<'a>,
        name: Ident<'a>,
    },
    /// `this` or `Outer.this`.
    This(&'a [Ident<'a>]),
    /// `super` or `Outer.super`, as the target of a selection, call or method reference.
    Super(&'a [Ident<'a>]),
    ClassLiteral(&'a Type<'a>),
    Call(&'a Call<'a>),
    ConstructorCall(&'a ConstructorCall<'a>),
    New(&'a New<'a>),
    /// `ty` is the whole array type.
    NewArray {
        ty: &'a Type<'a>,
        lengths: &'a [Expr<'a>],
        init: Option<&'a Expr<'a>>,
    },
    /// `{a, b}`
    ArrayInit(&'a [Expr<'a>]),
    Index {
        array: &'a Expr<'a>,
        index: &'a Expr<'a>,
    },
    Unary {
        op: UnaryOp,
        operand: &'a Expr<'a>,
    },
    /// A run of operators of one precedence, applied from the left. It is flat so that a long concatenation
    /// makes no deep tree.
    Binary {
        first: &'a Expr<'a>,
        rest: &'a [(BinaryOp, Expr<'a>)],
    },
    /// `op` is the operator of a compound assignment.
    Assign {
        target: &'a Expr<'a>,
        op: Option<BinaryOp>,
        value: &'a Expr<'a>,
    },
    Conditional {
        condition: &'a Expr<'a>,
        then: &'a Expr<'a>,
        otherwise: &'a Expr<'a>,
    },
    Cast {
        ty: &'a Type<'a>,
        operand: &'a Expr<'a>,
    },
    InstanceOf {
        operand: &'a Expr<'a>,
        pattern: &'a Pattern<'a>,
    },
    Lambda(&'a Lambda<'a>),
    MethodRef(&'a MethodRef<'a>),
    Switch(&'a Switch<'a>),
    /// An annotation as another's argument.
    Annotation(&'a Annotation<'a>),
    /// What did not parse, or was passed over in declarations-only mode.
    Missing,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Literal {
    Int,
    Long,
    Float,
    Double,
    Char,
    /// A text block too.
    String,
    True,
    False,
    Null,
}

#[derive(Debug, Clone, Copy)]
pub struct Call<'a> {
    pub target: Option<&'a Expr<'a>>,
    pub type_args: &'a [Type<'a>],
    pub name: Ident<'a>,
    pub args: &'a [Expr<'a>],
}

/// `this(...)`, `super(...)` or `outer.super(...)`.
#[derive(Debug, Clone, Copy)]
pub struct ConstructorCall<'a> {
    pub is_super: bool,
    pub outer: Option<&'a Expr<'a>>,
    pub type_args: &'a [Type<'a>],
    pub args: &'a [Expr<'a>],
    /// The offset of the keyword.
    pub at: u32,
}

#[derive(Debug, Clone, Copy)]
pub struct New<'a> {
    pub outer: Option<&'a Expr<'a>>,
    pub type_args: &'a [Type<'a>],
    pub ty: Type<'a>,
    pub is_diamond: bool,
    pub args: &'a [Expr<'a>],
    pub body: Option<&'a ClassBody<'a>>,
    /// The offset of `new`.
    pub at: u32,
}

#[derive(Debug, Clone, Copy)]
pub struct Lambda<'a> {
    pub params: &'a [Param<'a>],
    pub body: LambdaBody<'a>,
}

#[derive(Debug, Clone, Copy)]
pub enum LambdaBody<'a> {
    Expr(&'a Expr<'a>),
    Block(&'a Block<'a>),
}

#[derive(Debug, Clone, Copy)]
pub struct MethodRef<'a> {
    pub target: MethodRefTarget<'a>,
    pub type_args: &'a [Type<'a>],
    /// `new` for a constructor.
    pub name: Ident<'a>,
}

#[derive(Debug, Clone, Copy)]
pub enum MethodRefTarget<'a> {
    /// Also a plain or dotted name, which may turn out to be a type.
    Expr(&'a Expr<'a>),
    /// What can only be a type: it has type arguments or brackets.
    Type(Type<'a>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum UnaryOp {
    Plus,
    Minus,
    Complement,
    Not,
    /// `++` or `--`, before or after.
    Step,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BinaryOp {
    Or,
    And,
    BitOr,
    BitXor,
    BitAnd,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    ShiftLeft,
    ShiftRight,
    UnsignedShiftRight,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}
