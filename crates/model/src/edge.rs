//! Edges and their attributes.

use serde::{Deserialize, Serialize};

use crate::{Demand, Link, NodeId, Str};

vocabulary! { "SCREAMING_SNAKE_CASE",
    pub enum EdgeKind {
        Extends,
        Implements,
        Injects,
        Declares,
        DeclaresClient,
        DeclaresProducer,
        Overrides,
        Calls,
        Exposes,
        HttpCalls,
        AsyncCalls,
        References,
        Imports,
        Annotates,
        ReadsField,
        WritesField,
        TypeOf,
        ReturnsType,
        Constructs,
    }
}

/// `CALLS` has one edge for each call site and `INJECTS` one for each injection point. Other kinds have one for
/// each pair of nodes, at the first line that gives it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Edge {
    pub kind: EdgeKind,
    /// A node of the file that holds the edge, except that `ANNOTATES` starts at the annotation's type, and
    /// that a class holds the `OVERRIDES` edges of the inherited methods with which it implements an interface.
    pub from: NodeId,
    pub to: NodeId,
    /// The line, in the file that holds the edge, that gives rise to it.
    pub line: u32,
    pub attrs: EdgeAttrs,
}

impl Edge {
    pub fn plain(kind: EdgeKind, from: NodeId, to: NodeId, line: u32) -> Self {
        Self { kind, from, to, line, attrs: EdgeAttrs::None }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum EdgeAttrs {
    None,
    Call(Call),
    Injection(Box<Injection>),
    Link(Box<Link>),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Call {
    /// The offset of the callee's name.
    pub byte: u32,
    /// Absent for a method reference.
    pub arg_count: Option<u16>,
    pub strategy: CallStrategy,
    /// The project's type, where the callee is a library method that this type inherits.
    pub receiver_type: Option<NodeId>,
    /// Absent where the callee can't be overridden, or where any object of its type could receive the call.
    pub receiver: Option<Box<Receiver>>,
}

/// What narrows the methods that a call can run.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Receiver {
    /// Written `super.name()`, so the callee itself runs.
    pub is_super: bool,
    /// The static type, where it is the project's and inherits the callee.
    pub subtype: Option<NodeId>,
    /// The name of the caller's own field that holds the object.
    pub field: Option<Str>,
}

vocabulary! { "snake_case",
    /// How a call's target was found.
    pub enum CallStrategy {
        /// Through the static type of a receiver, or a type's name.
        ImportMap,
        /// In an enclosing type or one of its supertypes.
        ThisSuper,
        StaticImport,
        StaticImportWildcard,
        Constructor,
        MethodReference,
        /// The `super()` that a constructor leaves unwritten.
        ImplicitSuper,
        /// Some argument's type is unknown, but only one overload can take the call.
        SoleCandidate,
        /// The receiver is a library type whose signatures are not available, so the callee is `Type#name(?)`.
        ExternalReceiver,
        /// A SCIP index names it.
        Scip,
    }
}

impl CallStrategy {
    /// In percent.
    pub fn confidence(self) -> u8 {
        match self {
            Self::SoleCandidate => 90,
            Self::ExternalReceiver => 70,
            _ => 100,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Injection {
    pub mechanism: InjectionMechanism,
    /// The simple name of the annotation that asks for the injection, if one does.
    pub annotation: Option<Str>,
    pub field_or_param: Str,
    pub demand: Demand,
}

vocabulary! { "snake_case",
    pub enum InjectionMechanism { Field, Constructor, Setter, LombokRequiredArgs, BeanMethod }
}
