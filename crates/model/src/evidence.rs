//! What the index knows that it does not know.

use serde::{Deserialize, Serialize};

use crate::{NodeId, Str};

/// A call that could not be bound.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct UnresolvedSite {
    pub caller: NodeId,
    pub line: u32,
    pub byte: u32,
    /// `<init>` for a constructor.
    pub callee_simple: Str,
    /// Absent for a method reference.
    pub arg_count: Option<u16>,
    /// The receiver as written, shortened to a line.
    pub receiver_expr: Str,
    pub reason: UnresolvedReason,
    pub reach: Reach,
}

vocabulary! { "snake_case",
    pub enum UnresolvedReason {
        /// The receiver is the result of a call or field whose type is unknown.
        ChainedReceiver,
        /// The receiver is a name whose type is unknown.
        PhantomUnresolvedReceiver,
        /// Several overloads fit what is known of the arguments.
        AmbiguousOverload,
        /// The receiver's type is known, and none of its known methods takes these arguments.
        NoApplicableMethod,
        /// Only a SCIP index could tell, and it lacks the call or no longer matches the callee's file.
        NotInScip,
    }
}

/// Which of the project's methods an unresolved call could be to.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Reach {
    /// Any instance method of that name and arity that the caller's module can see and the caller may access.
    AnyReceiver,
    /// Only these. Empty where the callee can only be a library's.
    Candidates(Vec<NodeId>),
}

/// A part of a file, or a whole file, that was not read or not followed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Gap {
    pub kind: GapKind,
    pub line: u32,
    pub end_line: u32,
    /// The cause, as a phrase: "expected `;`", "larger than 32 MB".
    pub reason: String,
    pub mentions: Mentions,
}

vocabulary! { "snake_case",
    pub enum GapKind {
        /// A range that did not parse.
        Syntax,
        /// A file that was not read at all.
        Skipped,
        /// A route, client or producer that was seen and not followed.
        Seam,
        /// The same, where it can only be an HTTP request. If it mentions a service, the request is to that one.
        Request,
        /// The same, where it can only be the sending of a message.
        Message,
    }
}

impl GapKind {
    /// Whether the text was read, and only its meaning for seams is not known.
    pub fn is_seam(self) -> bool {
        !matches!(self, Self::Syntax | Self::Skipped)
    }
}

/// The names that a gap could involve.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Mentions {
    Anything,
    /// The distinct identifiers in the unread text, sorted.
    Only(Vec<Str>),
}

impl Mentions {
    pub fn in_text(text: &str) -> Self {
        let words = text.split(|c: char| !(c.is_alphanumeric() || c == '_' || c == '$'));
        let mut names: Vec<Str> = words.filter(|word| !word.is_empty()).map(Str::from).collect();
        names.sort_unstable();
        names.dedup();
        Self::Only(names)
    }

    pub fn includes(&self, name: &str) -> bool {
        match self {
            Self::Anything => true,
            Self::Only(names) => names.binary_search_by(|known| known.as_str().cmp(name)).is_ok(),
        }
    }
}
