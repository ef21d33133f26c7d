//! The rows of `changes` and `breaks`.

use rustc_hash::FxHashMap;
use seamline_model::{GapKind, Node, NodeKind};
use seamline_store::{ChangedFile, Stored, StoredFile};

use super::scope::Scope;
use crate::breaks::Break;
use crate::diff::{Change, ChangeKind, Diff};
use crate::failure::Result;
use crate::gaps;
use crate::graph::{enclosing, is_synthetic, is_type, parent, sender};
use crate::notes::{GapRow, Notes};
use crate::workflow::evidence::{Evidence, Provenance};

pub(super) const CHANGES: &str = "changes";
pub(super) const BREAKS: &str = "breaks";

/// The ends of the names of files that no program's behaviour rests on, in lower case.
const INERT: &[&str] = &[
    ".md",
    ".adoc",
    ".rst",
    ".png",
    ".jpg",
    ".jpeg",
    ".gif",
    ".svg",
    ".ico",
    ".gitignore",
    ".gitattributes",
    ".editorconfig",
    "license",
    "license.txt",
    "notice",
    "readme",
    // What `seamline setup` writes.
    ".mcp.json",
    ".mdc",
    ".codex/config.toml",
    ".cursor/mcp.json",
    ".gemini/settings.json",
    ".vscode/mcp.json",
];

/// What breaks something comes first, then production code, then the weightier kinds. Notes what is not covered.
pub(super) fn changes(diff: &Diff, scope: &mut Scope, breaks: &[Break], notes: &mut Notes) -> Result<Vec<Evidence>> {
    let mut ranked = Vec::new();
    for (at, change) in scope.wanted(diff).filter(|(_, change)| change.part_of.is_none()) {
        let is_cause = breaks.iter().any(|it| it.cause == at);
        let is_written = change.before.iter().chain(&change.after).any(|version| !is_synthetic(&version.node));
        // A call that comes or goes with its method's text is a part of that change.
        let is_implied = sender(change.node()).is_some() && change.kind != ChangeKind::Changed;
        if is_cause || (is_written && !is_implied) {
            ranked.push((!is_cause, change_row(change)));
        }
    }
    let is_member = |node: &&Stored<Node>| enclosing(node).skip(1).all(|around| is_type(&around));
    for node in scope.unversioned.symbols.iter().filter(is_member).filter(|node| !is_synthetic(node)) {
        let row = Evidence::of_node(CHANGES, node, Provenance::Declaration, "taken as changed".to_owned());
        ranked.push((parent(node).is_some(), row.changed(ChangeKind::Changed)));
    }
    for file in &scope.files {
        let stored = diff.new.graph.file(&file.path)?;
        let unread = stored.iter().flat_map(StoredFile::gaps).filter(|gap| !gap.kind.is_seam());
        let unread: Vec<_> = unread.collect();
        let row = |line, reason| GapRow { file: file.path.clone(), line, reason };
        notes.gaps.extend(unread.iter().map(|gap| row(gap.line, gaps::describe(gap))));
        if diff.has_read(&file.path) && diff.declares(&file.path) {
            continue;
        }
        ranked.push((true, file_row(file)));
        if !INERT.iter().any(|end| file.path.to_lowercase().ends_with(end)) {
            scope.uncovered.push(file.path.clone());
            if unread.iter().all(|gap| gap.kind != GapKind::Skipped) {
                let is_read = file.before.is_some() || file.after.is_some();
                let reason = if is_read { "traced only as far as it moves a route or a client" } else { "not indexed" };
                notes.gaps.push(row(1, format!("its change is {reason}")));
            }
        }
    }
    ranked.sort_by_cached_key(|(is_harmless, it)| {
        (*is_harmless, it.is_test(), it.node.is_none(), it.change, it.file.clone(), it.line, it.key.clone())
    });
    Ok(ranked.into_iter().map(|(_, row)| row).collect())
}

fn change_row(change: &Change) -> Evidence {
    let mut kind = change.kind.to_string().replace('_', " ");
    if let end @ (NodeKind::Client | NodeKind::Producer) = change.node().id.kind() {
        kind = format!("{end} {kind}");
    }
    let reason = match (&*change.detail, change.node().id.kind()) {
        ("", NodeKind::Symbol) if is_synthetic(change.node()) => format!("{kind} (generated)"),
        ("", _) => kind,
        (detail, _) if change.kind == ChangeKind::AnnotationsChanged => detail.to_owned(),
        (detail, _) => format!("{kind}, {detail}"),
    };
    let provenance = if change.node().symbol().is_some() { Provenance::Declaration } else { Provenance::Route };
    let mut row = Evidence::of_node(CHANGES, change.node(), provenance, reason).changed(change.kind);
    let former = change.before.as_ref().map(|before| &before.node.fqn);
    row.former_fqn = former.filter(|former| **former != change.node().fqn).cloned();
    row
}

fn file_row(file: &ChangedFile) -> Evidence {
    let kind = match (file.existed, file.exists) {
        (false, _) => ChangeKind::Added,
        (_, false) => ChangeKind::Deleted,
        _ => ChangeKind::Changed,
    };
    Evidence::of_file(CHANGES, &file.path, Provenance::Declaration, kind.to_string()).changed(kind)
}

/// A deleted symbol's lines are those of the base.
pub(super) fn has_source(row: &Evidence) -> bool {
    row.change != Some(ChangeKind::Deleted)
}

/// A row's line is that of the use, where it is to be mended.
pub(super) fn breaks(diff: &Diff, breaks: &[Break]) -> Vec<Evidence> {
    let mut ordinals = FxHashMap::default();
    let row = |it: &Break| {
        let cause = change_row(&diff.changes[it.cause]);
        let ordinal = ordinals.entry((it.node.id, it.cause)).and_modify(|last| *last += 1).or_insert(0);
        // A client is shown as the member that it is in, since that is what can be looked up and edited.
        let node = sender(&it.node).unwrap_or_else(|| it.node.clone());
        let section = format!("{BREAKS} {} {} {ordinal}", cause.key, it.node.id);
        let reason = format!("{}: {}", it.effect.to_string().replace('_', " "), it.reason);
        let mut row = Evidence::of_node(&section, &node, it.provenance, reason);
        row.line = Some(it.line);
        row.microservice = diff.new.graph.layout().service(node.holder().entry()).map(str::to_owned);
        row.effect = Some(it.effect);
        row.cause = Some(cause.key);
        row
    };
    breaks.iter().map(row).collect()
}
