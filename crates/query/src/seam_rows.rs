//! The rows that `overview`, `check` and the listings of seams have in common.

use std::collections::BTreeMap;

use seamline_model::{EdgeKind, Match, Node, NodeId};
use seamline_store::{Direction, Stored};
use serde::Serialize;

use crate::connection::{Connection, Standing, route_of};
use crate::failure::Result;
use crate::gaps::Doubt;
use crate::graph::{Graph, is_test, sender, split_package};
use crate::notes::GapRow;
use crate::route_path::template;
use crate::row::{Shown, fraction, row};
use crate::text::{Text, group, joined};

pub(crate) fn handlers(graph: &Graph, route: &Stored<Node>) -> Result<Vec<Stored<Node>>> {
    let mut handlers = Vec::new();
    for edge in graph.edges(route.id, Direction::In, &[EdgeKind::Exposes])? {
        handlers.extend(graph.node_from(edge.holder(), edge.from)?);
    }
    Ok(handlers)
}

/// `Type#method(int)`, without the package.
pub(crate) fn short_name(symbol: &Stored<Node>) -> String {
    split_package(symbol).1.to_owned()
}

/// Sorted, once each.
pub(crate) fn distinct<'a>(names: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    names.into_iter().collect::<std::collections::BTreeSet<_>>().into_iter().map(str::to_owned).collect()
}

pub(crate) fn in_production<'g>(graph: &'g Graph) -> Result<Vec<&'g Connection>> {
    Ok(graph.connections()?.iter().filter(|connection| !is_test(&connection.sender)).collect())
}

row! {
    /// Where a client or a producer leads.
    pub(crate) struct LinkRow {
        status: Standing,
        #[serde(rename = "match")]
        matched: Option<Match>,
        confidence: f64,
        target_service: Option<String>,
        route: String,
        route_id: Option<Shown<NodeId>>,
        handler: Option<String>,
        problem: Option<String>,
        pub(crate) derivation: Option<String>,
        #[serde(skip)]
        pub(crate) phrase: String,
    }
}

impl LinkRow {
    pub(crate) fn new(graph: &Graph, connection: &Connection) -> Result<Self> {
        let Connection { route, link, standing, .. } = connection;
        let (handler, problem) = (handlers(graph, route)?.into_iter().next(), connection.problem(graph)?);
        let remark = match (&problem, standing) {
            (Some(problem), _) => format!(" ({standing}: {problem})"),
            (None, Standing::Linked) => String::new(),
            (None, _) => format!(" ({standing})"),
        };
        let end = handler.as_ref().map(|handler| format!(" -> {}", short_name(handler))).unwrap_or_default();
        Ok(Self {
            status: *standing,
            matched: link.matched,
            confidence: fraction(link.confidence),
            target_service: connection.destination(graph).map(str::to_owned),
            route: route.fqn.clone(),
            route_id: route.file().map(|_| Shown(route.id)),
            handler: handler.map(|handler| handler.fqn.clone()),
            problem,
            derivation: link.derivation.clone(),
            phrase: format!("{}{end}{remark}", connection.address(graph)),
        })
    }
}

/// A request that no route serves, or a message that nobody hears.
#[derive(Serialize)]
pub(crate) struct BrokenSeam {
    pub(crate) file: String,
    pub(crate) line: u32,
    /// `web -> orders POST /orders/{}`. It has no position and no variable's name, so that it outlasts edits.
    pub(crate) seam: String,
    pub(crate) problem: String,
}

impl BrokenSeam {
    pub(crate) fn among(graph: &Graph, connections: &[&Connection]) -> Result<Vec<Self>> {
        let row = |connection: &&Connection| {
            Ok(Self {
                file: connection.sender.holder().entry().path.clone(),
                line: connection.sender.extent.line,
                seam: template(&format!("{} -> {}", connection.source(graph), connection.address(graph))),
                problem: connection.problem(graph)?.unwrap_or_default(),
            })
        };
        connections.iter().filter(|connection| connection.standing == Standing::Broken).map(row).collect()
    }

    /// In the form that editors and CI systems link to the source.
    pub(crate) fn write(&self, text: &mut Text) {
        text.line(format_args!("{}:{}: {}: {}", self.file, self.line, self.seam, self.problem));
    }
}

/// How many senders have a target of each standing. One with several targets counts under the worst.
#[derive(Default, Serialize)]
pub(crate) struct Tally(BTreeMap<Standing, usize>);

impl Tally {
    pub(crate) fn of(connections: &[&Connection], is_http: bool) -> Self {
        let of_kind = connections.iter().filter(|connection| connection.is_http() == is_http);
        let mut tally = Self::default();
        for (_, standings) in group(of_kind.map(|connection| (connection.sender.id, connection.standing))) {
            let worst = standings.into_iter().max_by_key(|standing| (*standing == Standing::Broken, *standing));
            *tally.0.entry(worst.unwrap_or(Standing::Unknown)).or_default() += 1;
        }
        tally
    }

    /// `clients: 5 linked, 1 broken`, unless there are none.
    pub(crate) fn write(&self, label: &str, text: &mut Text) {
        let counts = joined(self.0.iter().map(|(standing, count)| format!("{count} {standing}")), ", ");
        text.lines((!self.0.is_empty()).then(|| format!("{label}: {counts}")));
    }
}

/// The two sides of one topic, queue or event type.
pub(crate) struct Topic<'g> {
    /// The FQN of its listeners' routes.
    pub(crate) name: &'g str,
    pub(crate) framework: &'g str,
    pub(crate) address: &'g str,
    pub(crate) sent: Vec<&'g Connection>,
    pub(crate) listeners: Vec<&'g Stored<Node>>,
}

/// Sorted by name.
pub(crate) fn topics<'g>(graph: &'g Graph, include_tests: bool) -> Result<Vec<Topic<'g>>> {
    fn entry<'t, 'g>(all: &'t mut BTreeMap<&'g str, Topic<'g>>, node: &'g Node) -> Option<&'t mut Topic<'g>> {
        let route = route_of(node).filter(|route| route.path.is_none())?;
        let (name, framework, address) = (&*node.fqn, &*route.framework, route.topic.as_deref()?);
        Some(all.entry(name).or_insert(Topic { name, framework, address, sent: Vec::new(), listeners: Vec::new() }))
    }
    let mut all = BTreeMap::new();
    for route in graph.routes()?.iter().filter(|route| include_tests || !is_test(route)) {
        if let Some(topic) = entry(&mut all, route) {
            topic.listeners.push(route);
        }
    }
    for connection in graph.connections()?.iter().filter(|it| include_tests || !is_test(&it.sender)) {
        let topic = entry(&mut all, &connection.route);
        if let Some(topic) = topic.filter(|topic| topic.sent.iter().all(|it| it.sender.id != connection.sender.id)) {
            topic.sent.push(connection);
        }
    }
    Ok(all.into_values().collect())
}

/// Makes one row of a file's gaps that differ only in what they quote, lest one file fill a reply about the estate.
pub(crate) fn gap_rows(doubts: Vec<Doubt>) -> Vec<GapRow> {
    const MOST_ALIKE: usize = 3;
    let mut gaps: Vec<_> = doubts.into_iter().map(Doubt::into_row).collect();
    gaps.sort();
    gaps.dedup();
    let mut by_kind = BTreeMap::<_, Vec<_>>::new();
    for gap in gaps {
        let unquoted: String = gap.reason.split('`').step_by(2).collect();
        by_kind.entry((gap.file.clone(), unquoted)).or_default().push(gap);
    }
    let fold = |mut alike: Vec<GapRow>| {
        if alike.len() > MOST_ALIKE {
            alike[0].reason = format!("{}, and {} more like it in this file", alike[0].reason, alike.len() - 1);
            alike.truncate(1);
        }
        alike
    };
    by_kind.into_values().flat_map(fold).collect()
}

/// ` in Type#method()`, or nothing for a rule in configuration.
pub(crate) fn in_member(node: &Stored<Node>) -> String {
    sender(node).map(|member| format!(" in {}", short_name(&member))).unwrap_or_default()
}
