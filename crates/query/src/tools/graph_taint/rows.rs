//! The flows of a reply.

use seamline_taint::{Danger, Findings, Flow, Step};
use serde::Serialize;

use crate::failure::{Failure, Result};
use crate::graph::Graph;
use crate::notes::Omitted;
use crate::page::{Page, Window};
use crate::reply::Body;
use crate::spelling::count;
use crate::symbol_row::SymbolRow;
use crate::text::{Names, Text, heading, joined};

#[derive(Serialize)]
pub(crate) struct Flows {
    /// How many parameters, calls and fields the search started from.
    sources_checked: usize,
    #[serde(skip)]
    tally: Vec<String>,
    #[serde(flatten)]
    page: Page<FlowRow>,
}

#[derive(Serialize)]
struct FlowRow {
    /// Absent for a sink that the call named.
    #[serde(skip_serializing_if = "Option::is_none")]
    category: Option<&'static str>,
    source: StepRow,
    sink: StepRow,
    steps: Vec<StepRow>,
}

/// A member, with the line in it where something happens to the data.
#[derive(Clone, Serialize)]
struct StepRow {
    #[serde(flatten)]
    symbol: SymbolRow,
    #[serde(skip)]
    line: u32,
    note: String,
}

impl StepRow {
    fn new(graph: &Graph, step: &Step) -> Result<Self> {
        let node = graph.node(step.member)?.ok_or_else(|| Failure::new("A step of a flow is not in the index."))?;
        let line = step.line.unwrap_or(node.extent.line);
        Ok(Self { symbol: SymbolRow::new(graph, &node).at(line), line, note: step.note.clone() })
    }

    fn place(&self) -> (String, u32) {
        (heading(&self.symbol).to_owned(), self.line)
    }
}

impl Flows {
    /// The gravest category comes first, and within one the shortest flow.
    pub(super) fn new(graph: &Graph, findings: Findings, window: Window) -> Result<Self> {
        let mut placed = Vec::new();
        for flow in findings.flows {
            let Some((first, last)) = flow.steps.first().zip(flow.steps.last()) else { continue };
            let (source, sink) = (StepRow::new(graph, first)?, StepRow::new(graph, last)?);
            placed.push((flow, source, sink));
        }
        placed.sort_by_cached_key(|(flow, source, sink)| (flow.danger, flow.steps.len(), sink.place(), source.place()));
        let by_category = placed.chunk_by(|a, b| a.0.danger == b.0.danger);
        let tally =
            by_category.map(|flows| format!("{} {}", flows.len(), flows[0].0.danger.map_or("named", Danger::name)));
        let (tally, total) = (tally.collect(), placed.len());
        let row = |(flow, source, sink): (Flow, _, _)| {
            let steps = flow.steps.iter().map(|step| StepRow::new(graph, step)).collect::<Result<_>>()?;
            Ok(FlowRow { category: flow.danger.map(Danger::name), source, sink, steps })
        };
        Ok(Self { sources_checked: findings.sources, tally, page: window.page(placed, total, row)? })
    }
}

impl Body for Flows {
    fn is_empty(&self) -> bool {
        self.page.total == 0
    }

    fn headline(&self, _: &Names) -> String {
        let tally = if self.tally.len() > 1 { format!(" ({})", joined(&self.tally, ", ")) } else { String::new() };
        format!("{}{tally} from {}", count(self.page.total, "flow"), count(self.sources_checked, "source"))
    }

    fn write(&self, text: &mut Text) {
        for (flow, number) in self.page.rows.iter().zip(self.page.window.offset + 1..) {
            text.line(format_args!("{number}. {}", flow.category.unwrap_or("named sink")));
            for in_file in flow.steps.chunk_by(|a, b| heading(&a.symbol) == heading(&b.symbol)) {
                text.line(format_args!("  {}", heading(&in_file[0].symbol)));
                for in_member in in_file.chunk_by(|a, b| (*a.symbol).id == (*b.symbol).id) {
                    let events = joined(in_member.iter().map(|step| format!("{} {}", step.line, step.note)), "; ");
                    text.line(format_args!("    {}: {events}", text.names.of(&in_member[0].symbol)));
                }
            }
        }
        self.page.write_position(text);
    }

    fn shrink(&mut self) -> bool {
        self.page.shrink()
    }

    fn omitted(&self) -> Vec<Omitted> {
        self.page.omitted()
    }
}
