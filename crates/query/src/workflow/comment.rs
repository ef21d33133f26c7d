//! The sections of a workflow's reply, as a comment on a pull request.

use super::evidence::Evidence;
use crate::excerpt::Excerpt;
use crate::graph::split_package;
use crate::markdown::{block, code, prose};

/// A reviewer should see these without a click.
const OPEN: &str = "breaks";

pub(super) fn section(name: &str, total: usize, rows: &[Evidence]) -> String {
    let title = format!("{}{} ({total})", name[..1].to_uppercase(), name[1..].replace('_', " "));
    let rest = (rows.len() < total).then(|| format!("- and {} more", total - rows.len()));
    let list = rows.iter().flat_map(item).chain(rest).collect::<Vec<_>>().join("\n");
    if name == OPEN {
        format!("### {title}\n\n{list}")
    } else {
        format!("<details><summary>{title}</summary>\n\n{list}\n\n</details>")
    }
}

fn item(row: &Evidence) -> Vec<String> {
    let name = row.node.as_ref().map(|node| code(split_package(node).1));
    let line = row.line.map(|line| format!(":{line}")).unwrap_or_default();
    let place = row.file.as_ref().map(|file| code(&format!("{file}{line}")));
    let subject = name.into_iter().chain(place).collect::<Vec<_>>().join(" in ");
    let callers = row.called_by.as_ref().map(|services| format!("; called by {}", services.join(", ")));
    let source = row.source.iter().flat_map(|source| block("", Excerpt::lines(source))).map(|line| format!("  {line}"));
    let reason = prose(&format!("{}{}", row.reason, callers.unwrap_or_default()));
    [format!("- {subject}: {reason}")].into_iter().chain(source).collect()
}
