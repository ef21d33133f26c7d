//! A request, checked and with its defaults worked out.

use seamline_model::{EdgeKind, Role};
use seamline_store::Direction;
use serde::Serialize;
use serde_json::Value;

use super::Trace;
use crate::Shape;
use crate::argument::Argument;
use crate::edge_key::EdgeKey;
use crate::failure::{Failure, Result};
use crate::filter::{EdgeFilter, NodeFilter};
use crate::notes::Notes;

pub(super) const MAX_DEPTH: usize = 16;
pub(super) const MAX_NODES: usize = 20_000;
pub(super) const USUAL_EDGES: [EdgeKind; 3] = [EdgeKind::Calls, EdgeKind::HttpCalls, EdgeKind::AsyncCalls];

#[derive(Clone, Copy, PartialEq, Serialize, strum::VariantArray, strum::VariantNames)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Way {
    Out,
    In,
    Both,
}

impl Way {
    pub(crate) fn directions(self) -> &'static [Direction] {
        match self {
            Self::Out => &[Direction::Out],
            Self::In => &[Direction::In],
            Self::Both => &[Direction::Out, Direction::In],
        }
    }
}

choices!(Way, Role);

/// A choice whose names the schema leaves out, since another tool's lists them.
pub(super) struct Unlisted<T>(pub(super) T);

impl<T: Argument> Argument for Unlisted<T> {
    fn shape() -> Shape {
        Shape::Text
    }

    fn decode(value: Value) -> Result<Self, String> {
        T::decode(value).map(Self)
    }
}

pub(super) struct Options {
    pub(super) request: Trace,
    /// How many service boundaries one path may cross.
    pub(super) crossings: usize,
    inward: Vec<EdgeKey>,
    outward: Vec<EdgeKey>,
}

impl Options {
    pub(super) fn new(mut request: Trace, notes: &mut Notes) -> Result<Self> {
        request.filter.iter().try_for_each(NodeFilter::refuse_wildcards)?;
        request.edge_filter.iter().try_for_each(EdgeFilter::refuse_conflicts)?;
        request.edge_filter.iter().for_each(|filter| filter.advise_on_values(notes));
        for (name, value, most) in [
            ("max_depth", &mut request.max_depth, MAX_DEPTH),
            ("max_nodes_discovered", &mut request.max_nodes_discovered, MAX_NODES),
        ] {
            if !(1..=most).contains(value) {
                *value = (*value).clamp(1, most);
                notes.advise(format!("`{name}` goes from 1 to {most}, so {value} was used."));
            }
        }
        let crossings = match (request.cross_service, request.cross_service_depth) {
            (Some(false), _) | (None, None) => 0,
            (_, Some(depth)) => depth,
            (Some(true), None) => usize::MAX,
        };
        let keys = |own: &[Unlisted<EdgeKey>]| {
            let given = if own.is_empty() { &request.edge_types } else { own };
            let added =
                USUAL_EDGES.into_iter().filter(|it| given.is_empty() || (crossings > 0 && *it != EdgeKind::Calls));
            let asked: Vec<_> = given.iter().map(|it| it.0).chain(added.map(EdgeKey::Stored)).collect();
            EdgeKey::all().filter(|key| asked.contains(key)).collect::<Vec<_>>()
        };
        let (inward, outward) = (keys(&request.in_edge_types), keys(&request.out_edge_types));
        if request.direction != Way::Out && inward.iter().any(|key| key.is_composed()) {
            return Err(Failure::new(
                "DECLARES.* and OVERRIDDEN_BY* lead only in direction \"out\". Give them as `out_edge_types`.",
            ));
        }
        Ok(Self { request, crossings, inward, outward })
    }

    pub(super) fn directions(&self) -> &'static [Direction] {
        self.request.direction.directions()
    }

    pub(super) fn keys(&self, direction: Direction) -> &[EdgeKey] {
        if direction == Direction::In { &self.inward } else { &self.outward }
    }

    pub(super) fn follows(&self, direction: Direction, kind: EdgeKind) -> bool {
        self.keys(direction).contains(&EdgeKey::Stored(kind))
    }

    pub(super) fn is_trivial(&self, role: Role) -> bool {
        match self.request.trivial_roles.as_slice() {
            [] => matches!(role, Role::Other | Role::Service | Role::Component),
            roles => roles.iter().any(|it| it.0 == role),
        }
    }
}
