//! What the matchers are given, and what they answer.

use rustc_hash::FxHashSet;
use seamline_model::ends::RouteEnd;
use seamline_model::{Match, NodeId, SourceLayer};
use seamline_service_config::Estate;

use crate::gateway::Gateways;
use crate::{Crossing, FileEnds, http, layer, messages};

/// A route's node, with the first of the ends that it stands for.
#[derive(Clone, Copy)]
pub(crate) struct Served<'a> {
    pub(crate) id: NodeId,
    pub(crate) end: &'a RouteEnd,
    pub(crate) file: &'a str,
    pub(crate) service: Option<&'a str>,
}

/// Where a request or a message comes from.
#[derive(Clone, Copy)]
pub(crate) struct Sender<'a> {
    pub(crate) file: &'a str,
    /// The one that runs the code, which for shared code is not the file's.
    pub(crate) service: Option<&'a str>,
}

pub(crate) struct Reached {
    pub(crate) route: NodeId,
    pub(crate) matched: Match,
    /// In percent.
    pub(crate) confidence: u8,
}

pub(crate) enum Outcome {
    /// Never empty.
    Reached(Vec<Reached>),
    /// The target is known, and no route fits it.
    Phantom,
    /// Too little of the target is known.
    Unresolved,
}

pub(crate) fn side(sender: Sender<'_>, route: &Served<'_>) -> Match {
    if sender.service == route.service { Match::IntraService } else { Match::CrossService }
}

pub(crate) struct Matchers<'a> {
    pub(crate) http: http::Matcher<'a>,
    pub(crate) gateways: Gateways<'a>,
    pub(crate) messages: messages::Matcher<'a>,
    /// The routes that the user declared, where no others may be reached from another service.
    declared: Option<FxHashSet<NodeId>>,
}

impl<'a> Matchers<'a> {
    pub(crate) fn new(files: impl Iterator<Item = &'a FileEnds<'a>>, estate: &'a Estate, crossing: Crossing) -> Self {
        let (mut routes, mut bindings) = (Vec::new(), Vec::new());
        let mut gateways = Gateways::new(estate);
        for file in files {
            gateways.add(file);
            bindings.extend(&file.ends.bindings);
            routes.extend(file.ends.routes.iter().map(|end| Served {
                id: layer::route_id(file.path, &end.route),
                end,
                file: file.path,
                service: file.service,
            }));
        }
        let mut seen = FxHashSet::default();
        routes.retain(|route| seen.insert(route.id));
        let declared = routes.iter().filter(|route| route.end.route.source_layer != SourceLayer::Builtin);
        Self {
            http: http::Matcher::new(&routes, estate),
            gateways,
            messages: messages::Matcher::new(&routes, &bindings, estate),
            declared: (crossing == Crossing::Declared).then(|| declared.map(|route| route.id).collect()),
        }
    }

    /// Drops what the `Crossing` forbids to a sender that `source_layer` declared.
    pub(crate) fn admit(&self, outcome: Outcome, source_layer: SourceLayer) -> Outcome {
        match (outcome, &self.declared) {
            (Outcome::Reached(mut reached), Some(declared)) => {
                let is_declared = |route| source_layer != SourceLayer::Builtin && declared.contains(&route);
                reached.retain(|it| it.matched != Match::CrossService || is_declared(it.route));
                if reached.is_empty() { Outcome::Unresolved } else { Outcome::Reached(reached) }
            }
            (outcome, _) => outcome,
        }
    }
}
