//! The callers, routes and tests of what has changed, and of what that has broken.

use rustc_hash::FxHashSet;
use seamline_model::{EdgeKind, Node, NodeKind};
use seamline_store::{Direction, Stored};

use super::scope::Scope;
use crate::breaks::{Break, Effect};
use crate::connection::route_of;
use crate::diff::{Change, ChangeKind, Diff};
use crate::edge_key::EdgeKey;
use crate::failure::Result;
use crate::gaps::{self, Doubt};
use crate::graph::{enclosing, is_test, is_type, sender};
use crate::notes::Notes;
use crate::seam_rows::handlers;
use crate::workflow::evidence::{Evidence, Provenance};
use crate::workflow::impact::Impact;
use crate::workflow::{callers, tests, upstream};

type Nodes = Vec<Stored<Node>>;

pub(super) fn impact(diff: &Diff, scope: &Scope, breaks: &[Break], routes: bool, notes: &mut Notes) -> Result<Impact> {
    let graph = diff.new.graph;
    let mut targets = scope.unversioned.symbols.clone();
    let mut affected: Nodes = breaks.iter().filter_map(|it| member(&it.node)).collect();
    for (_, change) in scope.wanted(diff) {
        let Some(node) = change.after.as_ref().map(|after| &after.node) else { continue };
        match node.id.kind() {
            // A type's header or annotations bear on all its members, and a body holds its anonymous classes.
            NodeKind::Symbol if change.part_of.is_none() => {
                targets.extend(node.holder().nodes().filter(|it| enclosing(it).any(|around| around.id == node.id)));
                targets.extend(no_longer_overridden(diff, change)?);
            }
            NodeKind::Symbol => {}
            NodeKind::Route => affected.extend(handlers(graph, node)?),
            NodeKind::Client | NodeKind::Producer => affected.extend(sender(node)),
        }
    }
    let mut seen = FxHashSet::default();
    targets.retain(|node| seen.insert(node.id));
    affected.retain(|node| seen.insert(node.id));
    let mut impact = Impact::with_affected(graph, &targets, &affected, routes, notes)?;
    add_former(diff, scope, &mut impact, notes)?;
    add_broken(diff, breaks, &mut impact);
    // A call that is known to be broken is no longer a doubt.
    notes.gaps.retain(|gap| !breaks.iter().any(|it| it.line == gap.line && it.node.holder().entry().path == gap.file));
    Ok(impact)
}

/// The declarations whose callers ran a method until its signature parted from theirs.
fn no_longer_overridden(diff: &Diff, change: &Change) -> Result<Nodes> {
    let (Some(before), Some(after)) = (&change.before, &change.after) else { return Ok(Nodes::new()) };
    let (kept, mut lost) = (diff.new.graph.overridden(&after.node)?, Nodes::new());
    for declaration in diff.old.graph.overridden(&before.node)? {
        let now = diff.successor(&declaration)?.map(|it| it.node);
        lost.extend(now.filter(|now| kept.iter().all(|it| it.id != now.id)));
    }
    Ok(lost)
}

fn member(node: &Stored<Node>) -> Option<Stored<Node>> {
    sender(node).or_else(|| node.symbol().map(|_| node.clone()))
}

/// Only the old graph knows the tests of what is gone, and what else could have used it.
fn add_former(diff: &Diff, scope: &Scope, impact: &mut Impact, notes: &mut Notes) -> Result<()> {
    let graph = diff.old.graph;
    let (mut gone, mut doubts) = (Nodes::new(), Vec::new());
    for (_, change) in scope.wanted(diff).filter(|(_, change)| change.kind <= ChangeKind::Changed) {
        let Some(node) = change.before.as_ref().map(|before| &before.node) else { continue };
        if let Some(route) = route_of(node) {
            let kind = if route.path.is_some() { EdgeKind::HttpCalls } else { EdgeKind::AsyncCalls };
            let senders = gaps::of_hop(graph, node, Direction::In, EdgeKey::Stored(kind))?;
            doubts.extend(senders.into_iter().filter(|doubt| !doubt.adds_tests_only()));
            gone.extend(handlers(graph, node)?);
        } else if node.symbol().is_some() && change.after.as_ref().is_none_or(|after| after.node.fqn != node.fqn) {
            let keys = if is_type(node) { &[EdgeKey::Stored(EdgeKind::References)] } else { upstream::keys(node) };
            for &key in keys {
                doubts.extend(gaps::of_hop(graph, node, Direction::In, key)?);
            }
            gone.extend((!is_test(node)).then(|| node.clone()));
        }
    }
    // In a file that differs, the lines are others now, and the new graph has its own doubts.
    notes.gaps.extend(doubts.into_iter().map(Doubt::into_row).filter(|gap| !diff.has_read(&gap.file)));
    if gone.is_empty() {
        return Ok(());
    }
    for mut test in tests::reaching(graph, &gone)?.0 {
        let Some(class) = diff.successor(&test.class)?.map(|it| it.node) else { continue };
        let known = impact.tests.iter().position(|known| known.class.id == class.id);
        if known.is_none_or(|known| impact.tests[known].provenance == Provenance::Name) {
            known.map(|known| impact.tests.remove(known));
            (test.class, test.reason) = (class, format!("before the edit: {}", test.reason));
            impact.tests.push(test);
        }
    }
    impact.tests.sort_by_key(|test| test.provenance == Provenance::Name);
    Ok(())
}

/// What a change has cut off is not in the new graph's edges, and is still among its callers and their services.
fn add_broken(diff: &Diff, breaks: &[Break], impact: &mut Impact) {
    let graph = diff.new.graph;
    let mut listed: FxHashSet<_> = impact.callers.rows.iter().flat_map(|row| &row.node).map(|it| it.id).collect();
    for it in breaks {
        let (home, cause) = (it.node.holder().entry(), diff.changes[it.cause].node().holder().entry());
        if it.provenance == Provenance::Call && listed.insert(it.node.id) {
            let reason = format!("see breaks, at {}", it.line);
            impact.callers.rows.push(Evidence::of_node(callers::SECTION, &it.node, it.provenance, reason));
        } else if it.effect == Effect::Stranded && !home.is_test && graph.owner(home) != graph.owner(cause) {
            impact.services.push(graph.owner(home).to_owned());
        }
    }
    for test in impact.tests.iter_mut().filter(|test| test.provenance == Provenance::Declaration) {
        let file = test.class.holder().entry();
        if let Some(it) = breaks.iter().find(|it| it.node.holder().entry().path == file.path) {
            (test.provenance, test.reason) = (it.provenance, format!("see breaks, at {}", it.line));
        }
    }
    impact.callers.rows.sort_by_key(Evidence::is_test);
    impact.services.sort();
    impact.services.dedup();
}
