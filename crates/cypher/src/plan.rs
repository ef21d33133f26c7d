//! A query with its names resolved and its search put in order.

use open_cypher::ast::{BinaryOperator, QuantifiedPredicateKind, SubqueryExpressionKind, UnaryOperator};

use crate::functions::Function;
use crate::{Direction, Property, Schema, Set, Text, Value};

/// A position in the row. Only one stage or expression ever writes to it, so the row is changed in place.
pub(crate) type Slot = usize;

#[derive(Clone)]
pub(crate) struct Union {
    pub(crate) columns: Vec<String>,
    pub(crate) branches: Vec<Branch>,
    pub(crate) is_distinct: bool,
}

#[derive(Clone)]
pub(crate) struct Branch {
    pub(crate) stages: Vec<Stage>,
    pub(crate) outputs: Vec<Slot>,
}

#[derive(Clone)]
pub(crate) enum Stage {
    /// The nodes that any of the anchors finds, or all of them where there is none.
    Scan {
        slot: Slot,
        labels: Set,
        anchors: Vec<Anchor>,
    },
    Expand(Box<Expansion>),
    Filter(Expr),
    Let(Slot, Expr),
    Unwind(Slot, Expr),
    /// `slots` are null where the stages give no row.
    Optional {
        stages: Vec<Stage>,
        slots: Vec<Slot>,
    },
    Group {
        keys: Vec<Slot>,
        aggregates: Vec<Aggregate>,
    },
    Distinct(Vec<Slot>),
    /// `kept` are the slots that later stages read, and `most` the rows.
    Sort {
        keys: Vec<SortKey>,
        kept: Vec<Slot>,
        most: usize,
    },
    Slice {
        skip: Option<Expr>,
        limit: Option<Expr>,
    },
}

#[derive(Clone)]
pub(crate) struct Anchor {
    pub(crate) property: usize,
    /// Gives a list of the property's values.
    pub(crate) values: Expr,
}

/// One relationship of a pattern, followed from the end that is known.
#[derive(Clone)]
pub(crate) struct Expansion {
    pub(crate) from: Slot,
    pub(crate) to: Slot,
    /// Holds the relationship, or the list of them in the pattern's order.
    pub(crate) slot: Slot,
    pub(crate) is_to_bound: bool,
    /// Whether it is followed from right to left.
    pub(crate) is_reversed: bool,
    pub(crate) direction: Option<Direction>,
    pub(crate) types: Set,
    pub(crate) walk: Walk,
    pub(crate) least: usize,
    pub(crate) most: usize,
    /// What each relationship of a longer walk must pass, when put in this slot.
    pub(crate) condition: Option<(Slot, Expr)>,
    /// The relationships that the same `MATCH` has taken already.
    pub(crate) taken: Vec<Slot>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Walk {
    Single,
    /// Every path that repeats no relationship.
    Trails,
    /// Each far end once, where nothing depends on how it is reached, or how often.
    Ends,
    Shortest,
    AllShortest,
}

#[derive(Clone)]
pub(crate) struct Aggregate {
    pub(crate) slot: Slot,
    pub(crate) fold: Fold,
    pub(crate) argument: Expr,
    /// The second argument, of a percentile.
    pub(crate) fraction: Option<Expr>,
    pub(crate) is_distinct: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Fold {
    Count,
    Sum,
    Average,
    Min,
    Max,
    Collect,
    SampleDeviation,
    Deviation,
    ContinuousPercentile,
    DiscretePercentile,
}

pub(crate) const FOLDS: [(&str, Fold); 10] = [
    ("count", Fold::Count),
    ("sum", Fold::Sum),
    ("avg", Fold::Average),
    ("min", Fold::Min),
    ("max", Fold::Max),
    ("collect", Fold::Collect),
    ("stDev", Fold::SampleDeviation),
    ("stDevP", Fold::Deviation),
    ("percentileCont", Fold::ContinuousPercentile),
    ("percentileDisc", Fold::DiscretePercentile),
];

#[derive(Clone)]
pub(crate) struct SortKey {
    pub(crate) value: Expr,
    pub(crate) is_descending: bool,
    pub(crate) nulls_first: bool,
}

/// A property's name, and its positions among those of nodes and of relationships.
#[derive(Clone)]
pub(crate) struct Key {
    pub(crate) name: Text,
    pub(crate) of_node: Option<usize>,
    pub(crate) of_relationship: Option<usize>,
}

impl Key {
    pub(crate) fn new(name: &str, schema: &Schema) -> Self {
        Self {
            name: name.into(),
            of_node: Property::position(&schema.node_properties, name),
            of_relationship: Property::position(&schema.relationship_properties, name),
        }
    }
}

#[derive(Clone)]
pub(crate) enum Expr {
    Constant(Value),
    Slot(Slot),
    Property(Box<Expr>, Key),
    List(Vec<Expr>),
    /// The properties of `base`, and then the entries.
    Map {
        base: Option<Box<Expr>>,
        entries: Vec<(Text, Expr)>,
    },
    Unary(UnaryOperator, Box<Expr>),
    Binary(BinaryOperator, Box<[Expr; 2]>),
    IsNull(Box<Expr>),
    /// For a node its label, and for a relationship its type.
    IsAmong {
        value: Box<Expr>,
        labels: Set,
        types: Set,
    },
    Index(Box<[Expr; 2]>),
    /// The list, and its two bounds.
    Slice(Box<[Expr; 3]>),
    Call(&'static Function, Vec<Expr>),
    Case {
        branches: Vec<[Expr; 2]>,
        otherwise: Box<Expr>,
    },
    /// Evaluates the second with the first in the slot.
    Let(Slot, Box<[Expr; 2]>),
    /// The list, the condition and the projection.
    Comprehension(Slot, Box<[Expr; 3]>),
    /// The list and the condition.
    Quantified(QuantifiedPredicateKind, Slot, Box<[Expr; 2]>),
    /// The list, the first value and the step.
    Reduce {
        accumulator: Slot,
        item: Slot,
        parts: Box<[Expr; 3]>,
    },
    Subquery(SubqueryExpressionKind, Box<Union>),
    /// The first node, and then the slots of the relationships.
    Path(Slot, Vec<Slot>),
}

impl Expr {
    pub(crate) const NULL: Self = Self::Constant(Value::Null);
    pub(crate) const TRUE: Self = Self::Constant(Value::Boolean(true));

    pub(crate) fn binary(operator: BinaryOperator, left: Self, right: Self) -> Self {
        Self::Binary(operator, Box::new([left, right]))
    }

    pub(crate) fn negated_if(self, is_negated: bool) -> Self {
        if is_negated { Self::Unary(UnaryOperator::Not, Box::new(self)) } else { self }
    }
}
