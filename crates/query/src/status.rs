//! The state of an index: its size, its freshness, and all that it could not read.

use seamline_store::Coverage;
use serde::Serialize;

use crate::failure::Result;
use crate::graph::Graph;
use crate::notes::{GapRow, Notes};
use crate::reply::{Body, respond};
use crate::spelling::count;
use crate::text::{Names, Text, joined};
use crate::{Format, Host, Reply, gaps};

#[derive(Serialize)]
struct Status {
    #[serde(skip)]
    lists_all: bool,
    fresh: bool,
    counts: Counts,
    services: Vec<String>,
    /// Source that was skipped or partly read, and build or configuration files that were not understood.
    unread: Vec<GapRow>,
    missing_dependencies: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    scip: Vec<Coverage>,
}

#[derive(Serialize)]
struct Counts {
    files: u64,
    modules: usize,
    symbols: u64,
    routes: u64,
    clients: u64,
    producers: u64,
    edges: u64,
    calls: u64,
    unresolved_call_sites: u64,
}

/// Lists every file that was skipped or partly read, however many there are.
pub fn status(host: &dyn Host, format: Format) -> Reply {
    respond(host, format, None, &[], |context, _| read(context.graph()?, true))
}

/// `status` under a message, with the text only counting what it would list.
pub fn summary(host: &dyn Host, message: &str, format: Format) -> Reply {
    respond(host, format, None, &[], |context, notes: &mut Notes| {
        notes.message = Some(message.to_owned());
        read(context.graph()?, false)
    })
}

fn read(graph: &Graph, lists_all: bool) -> Result<Status> {
    let (stored, report, modules) = (graph.counts()?, graph.report()?, &graph.layout().modules);
    let gaps = graph.all_gaps()?.iter().map(|gap| GapRow {
        file: gap.holder().entry().path.clone(),
        line: gap.line,
        reason: gaps::describe(gap),
    });
    let problems = report.problems.into_iter().chain(report.unindexed_languages).map(GapRow::from);
    let mut unread: Vec<_> = gaps.chain(problems).collect();
    unread.sort();
    let mut services: Vec<_> =
        modules.iter().filter_map(|module| module.service.as_deref().map(str::to_owned)).collect();
    services.sort();
    services.dedup();
    let counts = Counts {
        files: stored.files,
        modules: modules.len(),
        symbols: stored.symbols,
        routes: stored.routes,
        clients: stored.clients,
        producers: stored.producers,
        edges: stored.edges,
        calls: stored.calls,
        unresolved_call_sites: stored.unresolved,
    };
    let fresh = graph.view.changed_files.is_empty();
    Ok(Status {
        lists_all,
        fresh,
        counts,
        services,
        unread,
        missing_dependencies: report.missing_dependencies,
        scip: report.scip,
    })
}

impl Body for Status {
    fn is_empty(&self) -> bool {
        false
    }

    fn headline(&self, _: &Names) -> String {
        let (files, modules) = (count(self.counts.files as usize, "file"), count(self.counts.modules, "module"));
        let freshness = if self.fresh { "up to date" } else { "out of date" };
        format!("{files} in {modules} and {}, {freshness}", count(self.services.len(), "service"))
    }

    fn write(&self, text: &mut Text) {
        let Counts { symbols, routes, clients, producers, edges, calls, unresolved_call_sites, .. } = self.counts;
        let counts = [
            (symbols, "symbol"),
            (routes, "route"),
            (clients, "client"),
            (producers, "producer"),
            (edges, "edge"),
            (calls, "bound call"),
            (unresolved_call_sites, "unresolved call"),
        ];
        let counts =
            counts.into_iter().filter(|(number, _)| *number > 0).map(|(number, noun)| count(number as usize, noun));
        text.lines(Some(joined(counts, ", ")).filter(|line| !line.is_empty()));
        let pointer = if self.lists_all { ":" } else { ": see `seamline status`" };
        for Coverage { file, indexer, covered, dropped, left_out } in &self.scip {
            let left_out = if *left_out > 0 { format!(", {left_out} not in the tree") } else { String::new() };
            let (covered, pointer) = (count(*covered, "file"), if dropped.is_empty() { "" } else { pointer });
            let out = dropped.len();
            text.line(format_args!("SCIP {file} ({indexer}): {covered} covered{left_out}, {out} dropped out{pointer}"));
            text.lines(dropped.iter().filter(|_| self.lists_all).map(|path| format!("  {path}")));
        }
        if !self.unread.is_empty() {
            text.line(format_args!("{} not read{pointer}", count(self.unread.len(), "place")));
            text.gaps(if self.lists_all { &self.unread } else { &[] });
        }
        if !self.missing_dependencies.is_empty() {
            text.line(format_args!(
                "{} not in the local caches{pointer}",
                count(self.missing_dependencies.len(), "jar")
            ));
            text.lines(self.missing_dependencies.iter().filter(|_| self.lists_all).map(|name| format!("  {name}")));
        }
    }
}
