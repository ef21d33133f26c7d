//! The report for people. A figure stands beside the argument that would change it.

use std::fmt::Display;

use seamline_query::HopRun;

use super::report::{Cuts, Report, Spread, Tally};

pub(super) fn render(report: &Report) -> String {
    let mut lines: Vec<_> = report.message.iter().cloned().collect();
    if report.calls > 0 {
        lines.extend(tools(report));
    }
    if report.traces.count > 0 {
        lines.extend(traces(report));
    }
    let patterns = &report.patterns;
    if patterns.longest_hop_run > 0 {
        lines.push(format!(
            "\nRuns of {} or more like hops: {}, of which a trace ended {}. The longest run: {}",
            HopRun::LONG,
            patterns.hop_runs,
            patterns.hop_runs_ended_by_trace,
            patterns.longest_hop_run
        ));
    }
    if report.damaged_lines > 0 {
        lines.push(format!("Damaged lines skipped: {}", report.damaged_lines));
    }
    // The log is a file that anyone may have written.
    lines.join("\n").replace(|c: char| c.is_control() && c != '\n', " ")
}

fn tools(report: &Report) -> Vec<String> {
    let width = report.tools.keys().map(|tool| tool.len()).max().unwrap_or(0).clamp("tool".len(), 40);
    let row = |[tool, calls, bytes, time, cut, outcomes]: [&str; 6]| {
        format!("{tool:width$}  {calls:>6}  {bytes:>17}  {time:>15}  {cut:>5}  {outcomes}")
    };
    let rows = report.tools.iter().map(|(tool, used)| {
        let bytes = format!("{} / {}", used.reply_bytes.median, used.reply_bytes.p95);
        let time = format!("{:.1} / {:.1}", used.milliseconds.median, used.milliseconds.p95);
        row([tool, &used.calls.to_string(), &bytes, &time, &used.cut_to_budget.to_string(), &listed(&used.outcomes)])
    });
    [row(["tool", "calls", "bytes, median/p95", "ms, median/p95", "cut", "outcomes"])].into_iter().chain(rows).collect()
}

fn traces(Report { tools, traces, patterns, .. }: &Report) -> Vec<String> {
    let share = |count: usize| format!("{count} ({}%)", (count * 100 + traces.count / 2) / traces.count);
    let cuts = |cuts: &Cuts| format!("{}; nodes: {}", share(cuts.traces), cuts.nodes);
    let Spread { median, p95, max } = traces.nodes;
    let rows = [
        ("arguments given", tools.get("trace").map(|used| listed(&used.arguments)).unwrap_or_default()),
        ("direction", listed(&traces.directions)),
        ("depth asked", listed(&traces.depths_asked)),
        ("depth reached", listed(&traces.depths_reached)),
        ("nodes", format!("median {median}, p95 {p95}, most {max}")),
        ("stopped by max_depth", share(traces.hit_max_depth)),
        ("  asked again, deeper", share(patterns.deepened)),
        ("stopped by max_nodes_discovered", share(traces.hit_max_nodes)),
        ("cut by fan_out_cap", cuts(&traces.pruned_by_fan_out)),
        ("cut by prune_roles", cuts(&traces.pruned_by_role)),
        ("shortened by collapse_trivial", cuts(&traces.collapsed)),
        ("in and out on one seed (direction)", share(patterns.in_and_out)),
        ("stopped at a boundary", share(patterns.boundary_stops)),
        ("  then traced on (cross_service)", share(patterns.boundaries_followed)),
    ];
    let rows = rows.into_iter().map(|(label, value)| format!("  {label:36}{value}"));
    [format!("\nTraces answered: {}", traces.count)].into_iter().chain(rows).collect()
}

fn listed(tally: &Tally<impl Display>) -> String {
    tally.iter().map(|(key, count)| format!("{key}: {count}")).collect::<Vec<_>>().join(", ")
}
