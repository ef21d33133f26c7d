//! The typed queries of the `graph` set. They take the same steps as `neighbors` and `trace`.

mod adjacent;
mod hops;
mod path;

use seamline_model::EdgeKind;
use serde_json::Value;

pub(super) use self::hops::{GraphCallees, GraphCallers, GraphImplementers, GraphNeighbors};
pub(super) use self::path::GraphPath;
use crate::Shape;
use crate::argument::{Argument, choose};
use crate::edge_key::CONTAINS;

/// A stored kind of edge. These tools call `DECLARES` by its other name.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Kind(pub(super) EdgeKind);

impl Kind {
    const ALL: &[EdgeKind] = <EdgeKind as strum::VariantArray>::VARIANTS;

    fn name(self) -> &'static str {
        if self.0 == EdgeKind::Declares { CONTAINS } else { self.0.into() }
    }

    fn names() -> Vec<&'static str> {
        Self::ALL.iter().map(|&kind| Self(kind).name()).chain([EdgeKind::Declares.into()]).collect()
    }
}

impl Argument for Kind {
    fn shape() -> Shape {
        Shape::Choice(Self::names())
    }

    fn decode(value: Value) -> Result<Self, String> {
        Ok(Self(Self::ALL.get(choose(value, &Self::names())?).copied().unwrap_or(EdgeKind::Declares)))
    }
}
