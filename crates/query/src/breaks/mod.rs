//! The code that a change leaves behind: what worked in the old graph, was not mended, and does not in the new.

mod calls;
mod overrides;
mod seams;
mod uses;

use rustc_hash::FxHashSet;
use seamline_model::{Node, NodeKind};
use seamline_store::Stored;
use serde::Serialize;

use crate::diff::{Change, ChangeKind, Diff};
use crate::failure::Result;
use crate::graph::{is_callable, names_by_file, split_package};
use crate::workflow::evidence::Provenance;

/// The worst comes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Effect {
    /// It compiles, and its request or message no longer meets the other end.
    Stranded,
    /// It no longer compiles.
    Broken,
    /// It compiles, and now reaches other code.
    Rebound,
    /// That depends on what the graph does not hold, such as what is done with a result.
    MayBreak,
}

pub(crate) struct Break {
    /// Of the new graph.
    pub(crate) node: Stored<Node>,
    pub(crate) line: u32,
    pub(crate) effect: Effect,
    pub(crate) provenance: Provenance,
    pub(crate) reason: String,
    /// A position in the diff's changes, of one that is a part of no other.
    pub(crate) cause: usize,
}

/// Looks at one change.
struct Search<'s, 'a> {
    diff: &'s Diff<'a>,
    change: &'s Change,
    cause: usize,
    /// Of what is being looked for.
    provenance: Provenance,
    found: &'s mut Vec<Break>,
}

impl Search<'_, '_> {
    fn add(&mut self, node: &Stored<Node>, line: u32, effect: Effect, reason: String) {
        self.found.push(Break {
            node: node.clone(),
            line,
            effect,
            provenance: self.provenance,
            reason,
            cause: self.cause,
        });
    }

    /// Says what became of `old`: "`Cart#add(int)`, which was deleted".
    fn fate(&self, old: &Stored<Node>) -> String {
        let (whole, name) = (&self.diff.changes[self.cause], short_name(old));
        let is_own = whole.before.as_ref().is_some_and(|before| before.node.id == old.id);
        let subject = if is_own { "which" } else { "whose type" };
        match (whole.kind, &whole.after) {
            (_, None) => format!("{name}, {subject} was deleted"),
            (ChangeKind::Moved, Some(new)) if is_own && new.node.fqn == old.fqn => {
                format!("{name}, which moved to {}", new.node.holder().entry().module)
            }
            (ChangeKind::Moved, Some(new)) => format!("{name}, {subject} is now {}", new.node.fqn),
            (_, Some(new)) if is_own && short_name(&new.node) != name => {
                format!("{name}, which is now {}", short_name(&new.node).rsplit('#').next().unwrap_or_default())
            }
            _ if is_own => format!("{name}, which {}", whole.detail),
            _ => format!("{name}, but {} {}", short_name(whole.node()), whole.detail),
        }
    }
}

fn short_name(node: &Stored<Node>) -> &str {
    split_package(node).1
}

/// Sorted by effect, production code first, then by place.
pub(crate) fn find(diff: &Diff<'_>, is_wanted: impl Fn(usize) -> bool) -> Result<Vec<Break>> {
    let mut found = Vec::new();
    for (at, change) in diff.changes.iter().enumerate() {
        let cause = change.part_of.unwrap_or(at);
        if !is_wanted(cause) || matches!(change.kind, ChangeKind::BodyChanged | ChangeKind::AnnotationsChanged) {
            continue;
        }
        let mut search = Search { diff, change, cause, provenance: Provenance::Route, found: &mut found };
        if change.node().id.kind() != NodeKind::Symbol {
            search.seams()?;
        } else if is_callable(change.node()) {
            search.calls()?;
            search.overrides()?;
            // Outside the JVM, a function is also used as a value.
            if names_by_file(change.node()) {
                search.uses()?;
            }
        } else {
            search.uses()?;
            search.inheritance()?;
        }
    }
    // The lines of a member that one change breaks are mended together, except that each call is its own.
    found.sort_by_key(|it| (it.effect, it.line));
    let mut seen = FxHashSet::default();
    found.retain(|it| {
        let is_call = is_callable(diff.changes[it.cause].node());
        seen.insert((it.node.id, it.cause, is_call.then_some(it.line)))
    });
    found.sort_by_cached_key(|it| {
        let file = it.node.holder().entry();
        (it.effect, file.is_test, file.path.clone(), it.line, it.cause)
    });
    Ok(found)
}
