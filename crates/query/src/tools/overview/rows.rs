//! The reply of `overview`, its text, and what goes first when it is too long.

use std::collections::{BTreeMap, BTreeSet};

use seamline_model::Role;
use serde::Serialize;

use crate::notes::Omitted;
use crate::reply::Body;
use crate::row::row;
use crate::seam_rows::{BrokenSeam, Tally};
use crate::spelling::count;
use crate::text::{Names, Text, joined};

/// A list keeps this many rows for as long as there are services to cut.
const FEW: usize = 5;

row! {
    pub(crate) struct Estate {
        pub(super) services: Vec<Service>,
        pub(super) routes: Option<Vec<Inbound>>,
        /// One line for each request and message that the service sends.
        pub(super) outbound: Option<Vec<String>>,
        topics: Vec<Exchange>,
        broken_seams: Vec<BrokenSeam>,
        coverage: Coverage,
        #[serde(skip)]
        service_total: usize,
        #[serde(skip)]
        cut: Vec<Omitted>,
    }
}

#[derive(Default, Serialize)]
pub(crate) struct Service {
    pub(crate) name: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) aliases: Vec<String>,
    /// Absent where it is the name.
    #[serde(rename = "module", skip_serializing_if = "Option::is_none")]
    pub(super) folder: Option<String>,
    /// Of production code.
    #[serde(skip)]
    pub(super) files: usize,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) roles: BTreeMap<Role, usize>,
    #[serde(skip_serializing_if = "is_zero")]
    pub(crate) routes: usize,
    #[serde(skip_serializing_if = "is_zero")]
    pub(crate) listeners: usize,
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub(super) calls: BTreeSet<String>,
    /// The candidates of its ambiguous clients.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub(super) may_call: BTreeSet<String>,
    /// The hosts outside the tree that it calls.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub(super) external: BTreeSet<String>,
}

#[expect(clippy::trivially_copy_pass_by_ref, reason = "serde passes a reference")]
fn is_zero(number: &usize) -> bool {
    *number == 0
}

row! {
    pub(super) struct Inbound {
        pub(super) route: String,
        pub(super) handler: Option<String>,
        pub(super) called_by: Option<Vec<String>>,
    }
}

/// The services on the two sides of a topic.
#[derive(Serialize)]
pub(super) struct Exchange {
    pub(super) topic: String,
    pub(super) from: Vec<String>,
    pub(super) to: Vec<String>,
}

/// The tallies are of the services shown, and the rest is of the whole index.
#[derive(Serialize)]
pub(super) struct Coverage {
    pub(super) files: u64,
    pub(super) symbols: u64,
    pub(super) bound_calls: u64,
    pub(super) unresolved_calls: u64,
    pub(super) unread_places: u64,
    pub(super) missing_jars: usize,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) unindexed_languages: Vec<String>,
    pub(super) clients: Tally,
    pub(super) producers: Tally,
}

impl Service {
    /// How much it tells of the estate.
    pub(super) fn weight(&self) -> (usize, usize, usize) {
        (self.calls.len(), self.routes + self.listeners, self.files)
    }

    fn write(&self, text: &mut Text) {
        let names = self.aliases.iter().map(|alias| format!("also {alias}"));
        let names = joined(names.chain(self.folder.iter().map(|folder| format!("in {folder}"))), ", ");
        let counts = [(self.files, "file"), (self.routes, "route"), (self.listeners, "listener")];
        let counts = counts.into_iter().filter(|(number, _)| *number > 0).map(|(number, noun)| count(number, noun));
        let roles = joined(self.roles.iter().map(|(role, number)| format!("{role} {number}")), ", ");
        let facts = joined([joined(counts, ", "), roles].into_iter().filter(|it| !it.is_empty()), "; ");
        text.line(format_args!(
            "{}{}: {}",
            self.name,
            if names.is_empty() { names } else { format!(" ({names})") },
            if facts.is_empty() { "no indexed code" } else { &facts }
        ));
        for (label, targets) in [("calls", &self.calls), ("may call", &self.may_call), ("external", &self.external)] {
            text.lines((!targets.is_empty()).then(|| format!("  {label} {}", joined(targets, ", "))));
        }
    }
}

impl Estate {
    pub(super) fn new(
        services: Vec<Service>,
        topics: Vec<Exchange>,
        broken_seams: Vec<BrokenSeam>,
        coverage: Coverage,
    ) -> Self {
        let service_total = services.len();
        Self { services, routes: None, outbound: None, topics, broken_seams, coverage, service_total, cut: Vec::new() }
    }

    /// Takes rows off the longest list, if that has more than `keep`.
    fn cut_rows(&mut self, keep: usize) -> bool {
        fn cut<T>(rows: &mut Vec<T>) -> usize {
            rows.drain(rows.len() - rows.len().div_ceil(20)..).count()
        }
        let lengths = [
            self.routes.as_ref().map_or(0, Vec::len),
            self.outbound.as_ref().map_or(0, Vec::len),
            self.topics.len(),
            self.broken_seams.len(),
        ];
        let longest = (0..lengths.len()).filter(|&list| lengths[list] > keep).max_by_key(|&list| lengths[list]);
        match longest {
            Some(0) => self.routes.as_mut().map(|rows| ("routes", cut(rows), "`find` with kind route lists them")),
            Some(1) => self.outbound.as_mut().map(|rows| ("outbound", cut(rows), "`find` clients and producers")),
            Some(2) => Some(("topics", cut(&mut self.topics), "set service, or run `seamline topics`")),
            Some(_) => Some(("broken_seams", cut(&mut self.broken_seams), "set service, or run `seamline check`")),
            None => None,
        }
        .is_some_and(|(what, rows, how)| self.note_cut(what, rows, how))
    }

    fn cut_roles(&mut self) -> bool {
        let with_roles = self.services.iter_mut().filter(|service| !service.roles.is_empty());
        let cleared = with_roles.map(|service| service.roles.clear()).count();
        self.note_cut("role_counts", cleared, "set service")
    }

    fn cut_service(&mut self) -> bool {
        let least = self.services.iter().enumerate().min_by_key(|(_, service)| service.weight()).map(|(at, _)| at);
        let removed = least.filter(|_| self.services.len() > 1).map(|at| self.services.remove(at));
        self.note_cut("services", usize::from(removed.is_some()), "`seamline status --format json` names them all")
    }

    fn note_cut(&mut self, what: &'static str, count: usize, how: &str) -> bool {
        Omitted::add(&mut self.cut, what, count, how);
        count > 0
    }
}

impl Body for Estate {
    fn is_empty(&self) -> bool {
        self.service_total == 0
    }

    fn headline(&self, _: &Names) -> String {
        count(self.service_total, "service")
    }

    fn write(&self, text: &mut Text) {
        self.services.iter().for_each(|service| service.write(text));
        let route = |Inbound { route, handler, called_by }: &Inbound| {
            let handler = handler.as_ref().map(|name| format!(" -> {name}")).unwrap_or_default();
            let callers = called_by.as_ref().map(|names| format!("; from {}", names.join(", "))).unwrap_or_default();
            ("routes:", format!("{route}{handler}{callers}"))
        };
        text.by_file(self.routes.iter().flatten().map(route));
        text.by_file(self.outbound.iter().flatten().map(|line| ("outbound:", line)));
        let side = |names: &[String]| if names.is_empty() { "nothing known".to_owned() } else { names.join(", ") };
        let exchange = |it: &Exchange| ("topics:", format!("{}: {} -> {}", it.topic, side(&it.from), side(&it.to)));
        text.by_file(self.topics.iter().map(exchange));
        text.lines((!self.broken_seams.is_empty()).then_some("broken seams:"));
        self.broken_seams.iter().for_each(|seam| seam.write(text));

        let Coverage { files, symbols, bound_calls, unresolved_calls, unread_places, missing_jars, .. } = self.coverage;
        self.coverage.clients.write("clients", text);
        self.coverage.producers.write("producers", text);
        text.line(format_args!(
            "index: {}, {}, {} bound and {unresolved_calls} unresolved, {} not read or followed, {} missing",
            count(files as usize, "file"),
            count(symbols as usize, "symbol"),
            count(bound_calls as usize, "call"),
            count(unread_places as usize, "place"),
            count(missing_jars, "jar"),
        ));
        text.lines(&self.coverage.unindexed_languages);
    }

    fn shrink(&mut self) -> bool {
        let is_estate = self.service_total > 1;
        self.cut_rows(4 * FEW) || (is_estate && self.cut_roles()) || self.cut_rows(FEW) || self.cut_service()
    }

    fn omitted(&self) -> Vec<Omitted> {
        self.cut.clone()
    }
}
