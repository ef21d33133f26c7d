//! The rows of the benchmark, and its Markdown table.

use std::collections::BTreeMap;
use std::env::consts::{ARCH, OS};
use std::{fs, thread};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
pub(super) enum Row {
    Index,
    Cpu,
    Memory,
    Size,
    Handshake,
    ColdCallers,
    WarmCallers,
    WarmTrace,
    BodyEdit,
    SignatureEdit,
    HotSignatureEdit,
}

/// In seconds or bytes.
pub(super) type Figures = BTreeMap<Row, f64>;

impl Row {
    pub(super) fn needs_workload(self) -> bool {
        !matches!(self, Self::Index | Self::Cpu | Self::Memory | Self::Size | Self::Handshake)
    }

    pub(super) fn asks_by_name(self) -> bool {
        matches!(self, Self::ColdCallers | Self::WarmCallers | Self::WarmTrace)
    }

    fn label(self) -> &'static str {
        match self {
            Self::Index => "Full index",
            Self::Cpu => "Its processor time",
            Self::Memory => "Peak memory",
            Self::Size => "Index size",
            Self::Handshake => "Spawn to MCP handshake",
            Self::ColdCallers => "Cold CLI callers query",
            Self::WarmCallers => "Warm callers over MCP, p95",
            Self::WarmTrace => "Warm depth-5 trace over MCP, p95",
            Self::BodyEdit => "Save to fresh reply, body edit, p95",
            Self::SignatureEdit => "Save to fresh reply, signature edit, p95",
            Self::HotSignatureEdit => "The same for the most called method",
        }
    }

    fn show(self, figure: f64) -> String {
        match self {
            Self::Memory | Self::Size => format!("{} MB", three_digits(figure / 1e6)),
            _ if figure < 1.0 => format!("{} ms", three_digits(figure * 1e3)),
            _ => format!("{} s", three_digits(figure)),
        }
    }
}

/// By nearest rank, of at least one sample.
pub(crate) fn percentile(mut samples: Vec<f64>, percent: usize) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[(samples.len() * percent).div_ceil(100) - 1]
}

fn three_digits(number: f64) -> String {
    let decimals = usize::from(number < 100.0) + usize::from(number < 10.0);
    format!("{number:.decimals$}")
}

/// With two columns, a third gives the second's figure over the first's.
pub(super) fn table(rows: &[Row], columns: &[(String, Figures)]) -> String {
    let has_ratio = columns.len() == 2;
    let mut header = vec!["Work".to_owned()];
    header.extend(columns.iter().map(|(name, _)| name.clone()).chain(has_ratio.then(|| "Ratio".to_owned())));
    let mut lines = vec![format!("| {} |", header.join(" | ")), format!("|---|{}", "--:|".repeat(header.len() - 1))];
    for row in rows {
        let figures: Vec<_> = columns.iter().map(|(_, figures)| figures.get(row).copied()).collect();
        let mut cells: Vec<_> = figures.iter().map(|figure| figure.map(|figure| row.show(figure))).collect();
        if let [ours, theirs] = figures[..] {
            cells.push(ours.zip(theirs).map(|(ours, theirs)| format!("{:.1}", theirs / ours)));
        }
        let cells: Vec<_> = cells.iter().map(|cell| cell.as_deref().unwrap_or("-")).collect();
        lines.push(format!("| {} | {} |", row.label(), cells.join(" | ")));
    }
    lines.join("\n") + "\n"
}

/// Only Linux is asked for the processor's name and the size of memory.
pub(crate) fn hardware() -> String {
    let field = |file, name| {
        let text = fs::read_to_string(file).ok()?;
        text.lines().find_map(|line| Some(line.strip_prefix(name)?.split_once(':')?.1.trim().to_owned()))
    };
    let kibibytes =
        field("/proc/meminfo", "MemTotal").and_then(|text| text.trim_end_matches(" kB").parse::<f64>().ok());
    let parts = [
        thread::available_parallelism().ok().map(|cores| format!("{cores} cores")),
        field("/proc/cpuinfo", "model name"),
        kibibytes.map(|size| format!("{:.0} GiB of memory", size / 1024.0 / 1024.0)),
        Some(format!("{OS} on {ARCH}")),
    ];
    format!("Hardware: {}.", parts.into_iter().flatten().collect::<Vec<_>>().join(", "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_has_units_ratios_and_blanks() {
        let ours = Figures::from([(Row::Index, 2.5), (Row::Size, 80e6), (Row::SignatureEdit, 0.0123)]);
        let theirs = Figures::from([(Row::Index, 41.0), (Row::Size, 262e6)]);
        assert_eq!(
            table(&[Row::Index, Row::Size, Row::SignatureEdit], &[("A".into(), ours), ("B".into(), theirs)]),
            "| Work | A | B | Ratio |\n\
             |---|--:|--:|--:|\n\
             | Full index | 2.50 s | 41.0 s | 16.4 |\n\
             | Index size | 80.0 MB | 262 MB | 3.3 |\n\
             | Save to fresh reply, signature edit, p95 | 12.3 ms | - | - |\n"
        );
    }
}
