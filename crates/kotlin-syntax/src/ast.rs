//! The syntax tree, which borrows its names from the source. What Kotlin defines in terms of something else is read
//! as that: an operator as a call, `if` as `when`, and a statement as an expression.

pub use seamline_java_syntax::ast::{Ident, Literal, Span, Unread};

/// The deepest tree that the parser builds, a chain of calls included; what lies deeper is left unread.
pub const MAX_DEPTH: u32 = 1_000;

#[derive(Debug, Default)]
pub struct File<'a> {
    pub annotations: Vec<Annotation<'a>>,
    pub package: Vec<Ident<'a>>,
    pub imports: Vec<Import<'a>>,
    pub declarations: Vec<Declaration<'a>>,
    /// In source order, not overlapping.
    pub unread: Vec<Unread>,
}

#[derive(Debug)]
pub struct Import<'a> {
    /// Without the final `*`. Never empty.
    pub path: Vec<Ident<'a>>,
    pub is_star: bool,
    pub alias: Option<Ident<'a>>,
}

#[derive(Debug, Default)]
pub struct Modifiers<'a> {
    pub words: Vec<&'a str>,
    pub annotations: Vec<Annotation<'a>>,
}

impl Modifiers<'_> {
    pub fn has(&self, word: &str) -> bool {
        self.words.contains(&word)
    }
}

#[derive(Debug)]
pub struct Annotation<'a> {
    /// The `get` of `@get:Name`, or empty.
    pub target: &'a str,
    /// Never empty.
    pub name: Vec<Ident<'a>>,
    pub args: Vec<Argument<'a>>,
}

#[derive(Debug)]
pub enum Declaration<'a> {
    Class(Class<'a>),
    Function(Function<'a>),
    Property(Box<Property<'a>>),
    /// An `init` block, or a statement of a script.
    Initializer(Expr<'a>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ClassKind {
    Class,
    Interface,
    Object,
    /// Its one supertype is the type that it stands for.
    Alias,
}

#[derive(Debug)]
pub struct Class<'a> {
    pub kind: ClassKind,
    pub modifiers: Modifiers<'a>,
    /// Empty for an object expression, and for the body of an enum's entry.
    pub name: Ident<'a>,
    pub type_params: Vec<TypeParam<'a>>,
    pub constructor: Option<Box<Function<'a>>>,
    pub supertypes: Vec<Supertype<'a>>,
    pub entries: Vec<Entry<'a>>,
    pub members: Vec<Declaration<'a>>,
    pub span: Span,
}

#[derive(Debug)]
pub struct Supertype<'a> {
    pub ty: Type<'a>,
    /// Present where its constructor is called.
    pub args: Option<Vec<Argument<'a>>>,
    pub delegate: Option<Expr<'a>>,
}

#[derive(Debug)]
pub struct Entry<'a> {
    pub modifiers: Modifiers<'a>,
    pub name: Ident<'a>,
    pub args: Vec<Argument<'a>>,
    pub body: Option<Class<'a>>,
    pub span: Span,
}

#[derive(Debug)]
pub struct TypeParam<'a> {
    pub name: Ident<'a>,
    pub bounds: Vec<Type<'a>>,
}

/// A function, an accessor, or a constructor, whose name is `<init>`.
#[derive(Debug)]
pub struct Function<'a> {
    pub modifiers: Modifiers<'a>,
    pub type_params: Vec<TypeParam<'a>>,
    pub receiver: Option<Type<'a>>,
    pub name: Ident<'a>,
    pub params: Vec<Variable<'a>>,
    pub returns: Option<Type<'a>>,
    /// `this(...)` or `super(...)`.
    pub delegation: Option<(Ident<'a>, Vec<Argument<'a>>)>,
    /// A `Block`, or the expression after `=`.
    pub body: Option<Expr<'a>>,
    pub span: Span,
}

/// A parameter or a variable. The modifiers of a constructor's property include `val` or `var`.
#[derive(Debug)]
pub struct Variable<'a> {
    pub modifiers: Modifiers<'a>,
    /// Empty where there are `components`.
    pub name: Ident<'a>,
    pub components: Vec<Variable<'a>>,
    pub ty: Option<Type<'a>>,
    /// Its default, its initializer or its delegate.
    pub value: Option<Expr<'a>>,
    pub span: Span,
}

#[derive(Debug)]
pub struct Property<'a> {
    /// Its modifiers include `val` or `var`, and `by` if its value is a delegate.
    pub variable: Variable<'a>,
    pub type_params: Vec<TypeParam<'a>>,
    pub receiver: Option<Type<'a>>,
    pub getter: Option<Function<'a>>,
    pub setter: Option<Function<'a>>,
}

#[derive(Debug, Clone)]
pub enum Type<'a> {
    /// Each name with its arguments. Never empty.
    Named(Vec<(Ident<'a>, Vec<Type<'a>>)>),
    Nullable(Box<Type<'a>>),
    /// `parts` are the receiver if it has one, the parameters and the result.
    Function {
        has_receiver: bool,
        parts: Vec<Type<'a>>,
    },
    Star,
    Out(Box<Type<'a>>),
    In(Box<Type<'a>>),
}

impl Type<'_> {
    /// The offset of its first name.
    pub fn at(&self) -> u32 {
        match self {
            Self::Named(segments) => segments.first().map_or(0, |(name, _)| name.at),
            Self::Nullable(inner) | Self::Out(inner) | Self::In(inner) => inner.at(),
            Self::Function { parts, .. } => parts.iter().map(Self::at).find(|at| *at > 0).unwrap_or(0),
            Self::Star => 0,
        }
    }
}

#[derive(Debug)]
pub struct Expr<'a> {
    pub kind: ExprKind<'a>,
    pub span: Span,
}

type Inner<'a> = Box<Expr<'a>>;

/// Parentheses, annotations and `!!` leave no node.
#[derive(Debug)]
pub enum ExprKind<'a> {
    /// Any but a string, with its text.
    Literal(Literal, &'a str),
    /// With its escapes decoded.
    Text(String),
    Template(Vec<Expr<'a>>),
    Name(Ident<'a>),
    Select(Inner<'a>, Ident<'a>),
    This(Option<&'a str>),
    Super(Option<Type<'a>>, Option<&'a str>),
    Call(Box<Call<'a>>),
    /// `a::name`, `::name` or `A::class`.
    Reference(Option<Inner<'a>>, Ident<'a>),
    Lambda(Box<Lambda<'a>>),
    Object(Box<Class<'a>>),
    /// `[a, b]`, in an annotation.
    List(Vec<Expr<'a>>),
    And(Inner<'a>, Inner<'a>),
    Or(Inner<'a>, Inner<'a>),
    Not(Inner<'a>),
    /// An equality or a comparison: a boolean that comes from these.
    Test(Vec<Expr<'a>>),
    Is(Inner<'a>, Type<'a>),
    /// `as?` has a nullable type.
    Cast(Inner<'a>, Type<'a>),
    Elvis(Inner<'a>, Inner<'a>),
    Assign(Inner<'a>, Inner<'a>),
    /// `a += b` or `a++`: an operator's call, whose result is assigned to its target.
    Update(Box<Call<'a>>),
    When(Option<Inner<'a>>, Vec<Branch<'a>>),
    /// What the `when` around this condition tests.
    Subject,
    Try(Box<Try<'a>>),
    For(Box<Variable<'a>>, Inner<'a>, Inner<'a>),
    While(Inner<'a>, Inner<'a>),
    Return(Option<&'a str>, Option<Inner<'a>>),
    Throw(Inner<'a>),
    Break,
    Continue,
    Block(Vec<Expr<'a>>),
    Declaration(Box<Declaration<'a>>),
}

#[derive(Debug)]
pub struct Call<'a> {
    pub target: Option<Expr<'a>>,
    /// An operator has the name of its function, and the offset of its symbol.
    pub name: Ident<'a>,
    pub is_operator: bool,
    pub type_args: Vec<Type<'a>>,
    pub args: Vec<Argument<'a>>,
}

#[derive(Debug)]
pub struct Argument<'a> {
    pub name: Option<&'a str>,
    pub is_spread: bool,
    /// It follows the parentheses, or is assigned to an index: it goes to the last parameter.
    pub is_trailing: bool,
    pub value: Expr<'a>,
}

impl<'a> From<Expr<'a>> for Argument<'a> {
    fn from(value: Expr<'a>) -> Self {
        Self { name: None, is_spread: false, is_trailing: false, value }
    }
}

/// An anonymous function too.
#[derive(Debug)]
pub struct Lambda<'a> {
    pub label: Option<&'a str>,
    /// Absent where it may have `it`.
    pub params: Option<Vec<Variable<'a>>>,
    pub is_function: bool,
    pub body: Expr<'a>,
}

#[derive(Debug)]
pub struct Branch<'a> {
    /// Absent for `else`.
    pub condition: Option<Expr<'a>>,
    pub body: Expr<'a>,
}

#[derive(Debug)]
pub struct Try<'a> {
    pub body: Expr<'a>,
    pub catches: Vec<(Variable<'a>, Expr<'a>)>,
    pub finally: Option<Expr<'a>>,
}
