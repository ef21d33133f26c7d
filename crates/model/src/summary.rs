//! What a file's bodies compute, in no language's own terms: enough to follow a value, and nothing of control flow.
//!
//! Locals are gone. A use of one is the expression last assigned to it, or `Either` of several where paths join, so
//! the expressions form a graph. A loop can make it cyclic.

use std::ops::{Index, Range};

use crate::facts::TypeFacts;
use crate::{NodeId, Str};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct FileSummary {
    pub path: String,
    pub types: Vec<TypeFacts>,
    pub bodies: Vec<Body>,
    /// Shared by the bodies, since a method of a local class can use a variable of the body around it.
    pub exprs: Vec<Expr>,
    /// Each decorator, which is an `Expr::Call`, with the symbol that it is on.
    pub decorators: Vec<(NodeId, ExprId)>,
}

impl FileSummary {
    pub fn body(&self, member: NodeId) -> Option<&Body> {
        self.bodies.iter().find(|body| body.member == member)
    }

    /// The calls that a body makes, those in its lambdas included.
    pub fn calls<'s>(&'s self, body: &'s Body) -> impl Iterator<Item = (ExprId, &'s Call)> {
        body.calls.iter().filter_map(|id| if let Expr::Call(call) = &self[*id] { Some((*id, &**call)) } else { None })
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ExprId(pub u32);

impl Index<ExprId> for FileSummary {
    type Output = Expr;

    fn index(&self, id: ExprId) -> &Expr {
        &self.exprs[id.0 as usize]
    }
}

/// Of a method or constructor, of a field's initializer, or of a type's initializer blocks. Generated accessors,
/// constructors and builders have one too. An abstract method has none.
#[derive(Debug, Clone, PartialEq)]
pub struct Body {
    pub member: NodeId,
    /// Each is an `Expr::Call`, after those in its receiver and arguments.
    pub calls: Vec<ExprId>,
    pub returns: Vec<ExprId>,
    /// An initializer writes its field, and an enum constant's is the call of its constructor.
    pub writes: Vec<FieldWrite>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct FieldWrite {
    pub field: NodeId,
    /// Absent for a static field.
    pub object: Option<ExprId>,
    pub value: ExprId,
    pub line: u32,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Expr {
    /// With its text, if that is short.
    Unknown(Str),
    Null,
    /// Any other literal, or a library's constant, as it would print.
    Text(String),
    Class(TypeName),
    This,
    /// A variable parameter is one parameter, whose value is a list.
    Param {
        member: NodeId,
        index: u16,
        name: Str,
    },
    /// `object` is absent for a static field.
    Field {
        field: Box<Member>,
        object: Option<ExprId>,
    },
    /// Of strings.
    Concat(Vec<ExprId>),
    Either(Vec<ExprId>),
    /// An array with its items.
    List(Vec<ExprId>),
    /// A literal with named values. Also the named arguments of a library's function, which come last.
    Record(Vec<(Str, ExprId)>),
    /// The value that a record has under a name.
    Entry(ExprId, Str),
    /// The first, or the second where nothing is known of the first.
    OrDefault(ExprId, ExprId),
    /// Any item of an array or a collection.
    Item(ExprId),
    Call(Box<Call>),
    /// The receiver of this call, once the call has run: what a local holds after `text.append(x);`.
    After(ExprId),
    /// Its parameters are `LambdaParam`s.
    Lambda {
        params: Vec<ExprId>,
        results: Vec<ExprId>,
    },
    LambdaParam {
        lambda: ExprId,
        index: u16,
        name: Str,
    },
    MethodRef {
        method: Box<Member>,
        receiver: Option<ExprId>,
    },
    /// The result of any other operator on these.
    Derived(Vec<ExprId>),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Call {
    /// A constructor is `<init>`. The receiver of `this(...)` and `super(...)` is `This`; `new` has none.
    pub callee: Member,
    /// The erased types of the callee's parameters, by FQN or keyword: `java.net.URI`, `java.lang.Object[]`.
    /// Absent where the overload is not known.
    pub param_types: Option<Vec<Str>>,
    /// Absent for a static method.
    pub receiver: Option<ExprId>,
    /// As written: the arguments of a variable parameter are not gathered.
    pub args: Vec<Argument>,
    /// Whether the last parameter takes the remaining arguments one by one.
    pub is_spread: bool,
    /// Of the callee's name.
    pub line: u32,
    pub byte: u32,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Argument {
    pub value: ExprId,
    /// Its static class, where it has one.
    pub ty: Option<TypeName>,
}

/// A method or a field.
#[derive(Debug, Clone, PartialEq)]
pub struct Member {
    /// Present for the project's own.
    pub id: Option<NodeId>,
    /// The FQN of the type that declares it, or of a missing type through which it is used. Empty if unknown.
    pub owner: Str,
    pub name: Str,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TypeName {
    pub fqn: Str,
    /// Present for the project's own.
    pub id: Option<NodeId>,
    /// The FQNs of all its supertypes but `Object`.
    pub ancestors: Vec<Str>,
}

/// A summary that keeps the order of events too. It is made only when a query asks, and differs from the plain one:
///
/// - Ids grow in the order of evaluation, and a write or a return has a value of its own, so ids tell what runs first.
/// - There is no `After`: a call changes the object itself.
/// - A value whose type cannot hold text, such as a number, is `Derived`, and a method reference is a `Lambda`.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct OrderedSummary {
    pub file: FileSummary,
    /// Each comes before those around it.
    pub regions: Vec<Region>,
    /// The line of each operand of a `Concat`, by the `Concat` and the operand.
    pub join_lines: Vec<(ExprId, ExprId, u32)>,
}

/// Expressions that need not run, although the code around them does.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Region {
    pub exprs: Range<u32>,
    pub is_loop: bool,
    /// The first expression that can run after these: past the `else` for a `then`, and none after a `return`.
    pub resumes: u32,
}
