//! What a container's beans offer, and what its injection points ask for.

use serde::{Deserialize, Serialize};

use crate::{NodeId, Str};

/// A class that the container builds, an interface that it implements, or a method whose result it keeps.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Bean {
    pub names: Vec<Str>,
    /// As in [`Demand::qualifiers`].
    pub qualifiers: Vec<Str>,
    pub precedence: Precedence,
    /// It exists only under some profile or condition, so it rules no other bean out.
    pub is_conditional: bool,
    /// Its generic types, each with the arguments that it gives them.
    pub type_args: Vec<(NodeId, TypeArgs)>,
}

/// An argument is absent where it could be any type.
pub type TypeArgs = Vec<Option<NodeId>>;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Precedence {
    /// Supplied only where no other bean fits.
    Fallback,
    Normal,
    Primary,
}

/// What a field or parameter asks of a bean, beyond its type.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Demand {
    /// A bean must have each, as a name or as a qualifier. An annotation without a name is `@a.b.Type(key=value)`.
    pub qualifiers: Vec<Str>,
    /// The name that breaks a tie.
    pub name: Str,
    /// The name counts before [`Precedence::Primary`] does.
    pub is_by_name: bool,
    pub is_collection: bool,
    pub type_args: TypeArgs,
    /// The bean method whose parameter this is.
    pub factory: Option<NodeId>,
}
