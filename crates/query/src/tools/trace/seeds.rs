//! Where a trace starts.

use seamline_model::{Node, NodeKind};

use super::options::Options;
use super::tree::identity;
use crate::edge_key::EdgeKey;
use crate::failure::Result;
use crate::gaps;
use crate::graph::{Graph, is_callable, is_test, is_type};
use crate::lookup::{Matches, Target, Wanted, locate};
use crate::notes::Notes;

#[derive(Default)]
pub(super) struct Seeds {
    pub(super) named: Vec<Target>,
    pub(super) services: Vec<String>,
    /// The routes and listeners of those services.
    pub(super) routes: Vec<Target>,
}

pub(super) fn find(graph: &Graph, options: &Options, notes: &mut Notes) -> Result<Seeds> {
    let include_tests = options.request.include_tests;
    let suits = |node: &Node| {
        options.directions().iter().any(|&direction| {
            options.keys(direction).iter().any(|&key| match key {
                EdgeKey::CALLS => is_callable(node) || is_type(node) || node.id.kind() == NodeKind::Route,
                _ => node.id.kind() != NodeKind::Client && key.walked(direction).0.fits(node),
            })
        })
    };
    let mut seeds = Seeds::default();
    for identifier in &options.request.ids.0 {
        if let Some(service) = service(graph, identifier)? {
            if !seeds.services.iter().any(|known| known == service) {
                seeds.add_service(graph, service, include_tests, notes)?;
            }
            continue;
        }
        let seed = locate(graph, identifier, Wanted { kind: None, include_tests, suits: &suits }, notes)?;
        if seeds.named.iter().all(|known| identity(known) != identity(&seed)) {
            seeds.named.push(seed);
        }
    }
    seeds.routes.retain(|route| seeds.named.iter().all(|known| known.node.id != route.node.id));
    Ok(seeds)
}

/// A service's name hides the fields and clients that go by it, but not a type.
fn service<'g>(graph: &'g Graph, identifier: &str) -> Result<Option<&'g str>> {
    let Some(service) = graph.service_named(identifier.trim()) else { return Ok(None) };
    let symbols = Matches::find(graph, identifier, Some(NodeKind::Symbol))?.best();
    Ok((!symbols.iter().any(|it| is_type(&it.target.node) && it.target.node.file().is_some())).then_some(service))
}

impl Seeds {
    fn add_service(&mut self, graph: &Graph, service: &str, include_tests: bool, notes: &mut Notes) -> Result<()> {
        let routes = graph.routes()?.iter().filter(|it| it.file().is_some_and(|file| graph.in_service(file, service)));
        let (routes, tests): (Vec<_>, Vec<_>) = routes.partition(|route| include_tests || !is_test(route));
        notes.omit_tests(tests.len());
        self.routes.extend(routes.into_iter().cloned().map(Target::from));
        self.services.push(service.to_owned());
        let mut doubts = gaps::of_listing(graph, NodeKind::Route, None)?;
        doubts.retain(|doubt| doubt.could_add(|file| graph.in_service(file, service)));
        notes.doubt(doubts, include_tests);
        Ok(())
    }
}
