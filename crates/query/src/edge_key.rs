//! The names by which edges are walked: stored kinds, and the keys composed from them.

use std::fmt;

use seamline_model::{EdgeKind, Node, NodeKind, SymbolKind};
use seamline_store::Direction;
use serde::{Serialize, Serializer};
use serde_json::Value;
use strum::{VariantArray, VariantNames};

use crate::Shape;
use crate::argument::{Argument, choose};
use crate::graph::{is_callable, is_instance_method, is_type};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum EdgeKey {
    Stored(EdgeKind),
    /// From a type, through its members, along an edge of this kind.
    OfMembers(EdgeKind),
    /// From a method to those that override it.
    Overriders,
    /// From a method, through those that override it, along an edge of this kind.
    OfOverriders(EdgeKind),
}

const COMPOSED: [(&str, EdgeKey); 7] = [
    ("DECLARES.DECLARES_CLIENT", EdgeKey::OfMembers(EdgeKind::DeclaresClient)),
    ("DECLARES.DECLARES_PRODUCER", EdgeKey::OfMembers(EdgeKind::DeclaresProducer)),
    ("DECLARES.EXPOSES", EdgeKey::OfMembers(EdgeKind::Exposes)),
    ("OVERRIDDEN_BY", EdgeKey::Overriders),
    ("OVERRIDDEN_BY.DECLARES_CLIENT", EdgeKey::OfOverriders(EdgeKind::DeclaresClient)),
    ("OVERRIDDEN_BY.DECLARES_PRODUCER", EdgeKey::OfOverriders(EdgeKind::DeclaresProducer)),
    ("OVERRIDDEN_BY.EXPOSES", EdgeKey::OfOverriders(EdgeKind::Exposes)),
];

/// Another name for `DECLARES`.
pub(crate) const CONTAINS: &str = "CONTAINS";

impl EdgeKey {
    pub(crate) const CALLS: Self = Self::Stored(EdgeKind::Calls);

    pub(crate) fn all() -> impl Iterator<Item = Self> {
        <EdgeKind as VariantArray>::VARIANTS.iter().map(|&kind| Self::Stored(kind)).chain(Self::composed())
    }

    pub(crate) fn composed() -> impl Iterator<Item = Self> {
        COMPOSED.into_iter().map(|(_, key)| key)
    }

    pub(crate) fn is_composed(self) -> bool {
        !matches!(self, Self::Stored(_))
    }

    /// What the two ends of such an edge can be.
    pub(crate) fn ends(self) -> (End, End) {
        use EdgeKind as Kind;
        match self {
            Self::OfMembers(kind) => (End::Type, Self::Stored(kind).ends().1),
            Self::OfOverriders(kind) => (End::InstanceMethod, Self::Stored(kind).ends().1),
            Self::Overriders | Self::Stored(Kind::Overrides) => (End::InstanceMethod, End::InstanceMethod),
            Self::Stored(Kind::Extends | Kind::Implements | Kind::Injects | Kind::Imports) => (End::Type, End::Type),
            Self::Stored(Kind::Declares) => (End::Any(NodeKind::Symbol), End::Any(NodeKind::Symbol)),
            Self::Stored(Kind::Calls) => (End::Any(NodeKind::Symbol), End::Callable),
            Self::Stored(Kind::DeclaresClient) => (End::Member, End::Any(NodeKind::Client)),
            Self::Stored(Kind::DeclaresProducer) => (End::Member, End::Any(NodeKind::Producer)),
            Self::Stored(Kind::Exposes) => (End::Member, End::Any(NodeKind::Route)),
            Self::Stored(Kind::HttpCalls) => (End::Any(NodeKind::Client), End::Any(NodeKind::Route)),
            Self::Stored(Kind::AsyncCalls) => (End::Any(NodeKind::Producer), End::Any(NodeKind::Route)),
            Self::Stored(Kind::Annotates) => (End::Type, End::Any(NodeKind::Symbol)),
            Self::Stored(Kind::ReadsField | Kind::WritesField) => (End::Any(NodeKind::Symbol), End::Field),
            Self::Stored(Kind::References | Kind::TypeOf | Kind::ReturnsType | Kind::Constructs) => {
                (End::Any(NodeKind::Symbol), End::Type)
            }
        }
    }

    /// The end at which a walk in this direction starts, and the one that it reaches.
    pub(crate) fn walked(self, direction: Direction) -> (End, End) {
        let (from, to) = self.ends();
        match direction {
            Direction::Out => (from, to),
            Direction::In => (to, from),
        }
    }
}

/// What can stand at one end of an edge.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum End {
    Any(NodeKind),
    Type,
    Member,
    Callable,
    InstanceMethod,
    Field,
}

impl End {
    pub(crate) fn fits(self, node: &Node) -> bool {
        let is = |kind| node.symbol().is_some_and(|symbol| symbol.kind == kind);
        let is_member = node.symbol().is_some() && !is_type(node);
        match self {
            Self::Any(kind) => node.id.kind() == kind,
            Self::Type => is_type(node) || is(SymbolKind::File),
            Self::Member => is_member,
            Self::Callable => is_callable(node) || is(SymbolKind::Variable),
            Self::InstanceMethod => is_instance_method(node),
            Self::Field => is_member && !is_callable(node),
        }
    }

    pub(crate) fn kind(self) -> NodeKind {
        if let Self::Any(kind) = self { kind } else { NodeKind::Symbol }
    }
}

impl fmt::Display for End {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Any(kind) => kind.into(),
            Self::Type => "type",
            Self::Member => "member",
            Self::Callable => "method or constructor",
            Self::InstanceMethod => "non-static method",
            Self::Field => "field",
        })
    }
}

impl fmt::Display for EdgeKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stored(kind) => write!(f, "{kind}"),
            Self::OfMembers(kind) => write!(f, "DECLARES.{kind}"),
            Self::Overriders => f.write_str("OVERRIDDEN_BY"),
            Self::OfOverriders(kind) => write!(f, "OVERRIDDEN_BY.{kind}"),
        }
    }
}

impl Serialize for EdgeKey {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// In the order of `EdgeKey::all`, with `CONTAINS` last.
fn names() -> Vec<&'static str> {
    let stored = <EdgeKind as VariantNames>::VARIANTS.iter().copied();
    stored.chain(COMPOSED.map(|(name, _)| name)).chain([CONTAINS]).collect()
}

impl Argument for EdgeKey {
    fn shape() -> Shape {
        Shape::Choice(names())
    }

    fn decode(value: Value) -> Result<Self, String> {
        Ok(Self::all().nth(choose(value, &names())?).unwrap_or(Self::Stored(EdgeKind::Declares)))
    }
}

impl Argument for Direction {
    fn shape() -> Shape {
        Shape::Choice([Self::In, Self::Out].map(direction_name).into())
    }

    fn decode(value: Value) -> Result<Self, String> {
        let directions = [Self::In, Self::Out];
        Ok(directions[choose(value, &directions.map(direction_name))?])
    }
}

pub(crate) fn direction_name(direction: Direction) -> &'static str {
    match direction {
        Direction::In => "in",
        Direction::Out => "out",
    }
}
