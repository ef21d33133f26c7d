//! What both workflows say of some symbols: their callers, routes and tests.

use seamline_model::Node;
use seamline_store::Stored;

use super::callers::{self, Callers};
use super::evidence::Evidence;
use super::section::Section;
use super::tests::Recommendation;
use super::{routes, tests};
use crate::failure::Result;
use crate::graph::Graph;
use crate::notes::Notes;
use crate::seam_rows::distinct;

pub(crate) struct Impact {
    pub(crate) callers: Callers,
    pub(crate) routes: Vec<Evidence>,
    /// The other services that send to any of the routes.
    pub(crate) services: Vec<String>,
    pub(crate) tests: Vec<Recommendation>,
    has_routes: bool,
}

impl Impact {
    pub(crate) fn of(graph: &Graph, targets: &[Stored<Node>], include_routes: bool, notes: &mut Notes) -> Result<Self> {
        Self::with_affected(graph, targets, &[], include_routes, notes)
    }

    /// `affected` are not edited themselves, so only their routes and tests count.
    pub(crate) fn with_affected(
        graph: &Graph,
        targets: &[Stored<Node>],
        affected: &[Stored<Node>],
        include_routes: bool,
        notes: &mut Notes,
    ) -> Result<Self> {
        let mut callers = callers::of(graph, targets)?;
        let targets = &[targets, affected].concat();
        let (tests, doubts) = tests::reaching(graph, targets)?;
        notes.doubt(callers.doubts.drain(..).chain(doubts), true);
        let routes = if include_routes { routes::reaching(graph, targets, notes)? } else { Vec::new() };
        let services = distinct(routes.iter().flat_map(|route| route.called_by.iter().flatten()).map(String::as_str));
        Ok(Self { callers, routes, services, tests, has_routes: include_routes })
    }

    /// Routes that were not looked for have no section, lest it be read as their absence.
    pub(crate) fn sections(&self) -> impl Iterator<Item = Section> {
        let callers = Section::new(callers::SECTION, 5, self.callers.rows.clone());
        let routes = self.has_routes.then(|| Section::new(routes::SECTION, 4, self.routes.clone()));
        let tests = Section::new(tests::SECTION, 9, self.tests.iter().map(Recommendation::row).collect());
        [Some(callers), routes, Some(tests)].into_iter().flatten()
    }
}
