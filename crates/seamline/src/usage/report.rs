//! Sums up the log.

use std::collections::BTreeMap;

use seamline_query::Reach;
use serde::Serialize;

use super::Record;
use super::patterns::Patterns;

pub(super) type Tally<K> = BTreeMap<K, usize>;

#[derive(Serialize)]
pub(super) struct Report<'a> {
    success: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) message: Option<String>,
    pub(super) calls: usize,
    pub(super) damaged_lines: usize,
    pub(super) tools: BTreeMap<&'a str, ToolUse<'a>>,
    pub(super) traces: Traces<'a>,
    pub(super) patterns: Patterns,
}

#[derive(Serialize)]
pub(super) struct ToolUse<'a> {
    pub(super) calls: usize,
    pub(super) outcomes: Tally<&'a str>,
    /// How many calls gave each.
    pub(super) arguments: Tally<&'a str>,
    pub(super) reply_bytes: Spread<usize>,
    pub(super) milliseconds: Spread<f64>,
    pub(super) cut_to_budget: usize,
}

/// Of the traces that were answered.
#[derive(Serialize)]
pub(super) struct Traces<'a> {
    pub(super) count: usize,
    pub(super) directions: Tally<&'a str>,
    pub(super) depths_asked: Tally<usize>,
    pub(super) depths_reached: Tally<usize>,
    pub(super) nodes: Spread<usize>,
    pub(super) hit_max_depth: usize,
    pub(super) hit_max_nodes: usize,
    pub(super) pruned_by_fan_out: Cuts,
    pub(super) pruned_by_role: Cuts,
    pub(super) collapsed: Cuts,
}

#[derive(Serialize)]
pub(super) struct Cuts {
    pub(super) traces: usize,
    pub(super) nodes: usize,
}

/// By nearest rank.
#[derive(Serialize)]
pub(super) struct Spread<T> {
    pub(super) median: T,
    pub(super) p95: T,
    pub(super) max: T,
}

impl<T: Copy + Ord + Default> Spread<T> {
    fn of(values: impl Iterator<Item = T>) -> Self {
        let mut values: Vec<_> = values.collect();
        values.sort_unstable();
        let at = |percent: usize| {
            values.get((values.len() * percent).div_ceil(100).saturating_sub(1)).copied().unwrap_or_default()
        };
        Self { median: at(50), p95: at(95), max: at(100) }
    }
}

fn tally<K: Ord>(keys: impl Iterator<Item = K>) -> Tally<K> {
    let mut tally = Tally::new();
    keys.for_each(|key| *tally.entry(key).or_default() += 1);
    tally
}

impl<'a> Report<'a> {
    pub(super) fn new(records: &'a [Record], damaged_lines: usize, message: Option<String>) -> Self {
        let mut by_tool: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for record in records {
            by_tool.entry(record.tool.as_str()).or_default().push(record);
        }
        Self {
            success: true,
            message,
            calls: records.len(),
            damaged_lines,
            tools: by_tool.into_iter().map(|(tool, calls)| (tool, ToolUse::new(&calls))).collect(),
            traces: Traces::new(&records.iter().filter_map(Record::reach).collect::<Vec<_>>()),
            patterns: Patterns::find(records),
        }
    }
}

impl<'a> ToolUse<'a> {
    fn new(calls: &[&'a Record]) -> Self {
        let Spread { median, p95, max } = Spread::of(calls.iter().map(|call| call.micros));
        let [median, p95, max] = [median, p95, max].map(|micros| micros as f64 / 1000.0);
        Self {
            calls: calls.len(),
            outcomes: tally(calls.iter().map(|call| call.outcome.as_str())),
            arguments: tally(calls.iter().flat_map(|call| &call.arguments).map(String::as_str)),
            reply_bytes: Spread::of(calls.iter().map(|call| call.bytes)),
            milliseconds: Spread { median, p95, max },
            cut_to_budget: calls.iter().filter(|call| call.was_shrunk).count(),
        }
    }
}

impl<'a> Traces<'a> {
    fn new(traces: &[&'a Reach]) -> Self {
        let cuts = |of: fn(&Reach) -> usize| Cuts {
            traces: traces.iter().filter(|trace| of(trace) > 0).count(),
            nodes: traces.iter().map(|trace| of(trace)).fold(0, usize::saturating_add),
        };
        Self {
            count: traces.len(),
            directions: tally(traces.iter().map(|trace| trace.direction.as_str())),
            depths_asked: tally(traces.iter().map(|trace| trace.depth_asked)),
            depths_reached: tally(traces.iter().map(|trace| trace.depth_reached)),
            nodes: Spread::of(traces.iter().map(|trace| trace.nodes)),
            hit_max_depth: traces.iter().filter(|trace| trace.hit_depth).count(),
            hit_max_nodes: traces.iter().filter(|trace| trace.hit_budget).count(),
            pruned_by_fan_out: cuts(|trace| trace.pruned_by_fan_out),
            pruned_by_role: cuts(|trace| trace.pruned_by_role),
            collapsed: cuts(|trace| trace.collapsed),
        }
    }
}
