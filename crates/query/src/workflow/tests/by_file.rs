//! The tests of TypeScript, Python and Go, whose runners take files or packages rather than classes.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;
use seamline_model::{EdgeKind, Language, Node, SymbolKind};
use seamline_store::{Direction, FileEntry, Stored};

use super::Recommendation;
use super::commands::quoted;
use crate::edge_key::EdgeKey;
use crate::failure::Result;
use crate::gaps::{self, Doubt};
use crate::graph::{Graph, is_test, parent, sender, simple_name};
use crate::hop::{Hop, hops};
use crate::spelling::count;
use crate::text::{group, joined};
use crate::workflow::evidence::Provenance;

const MOST_VISITS: usize = 5_000;
const USES: [EdgeKind; 6] = [
    EdgeKind::Calls,
    EdgeKind::Constructs,
    EdgeKind::References,
    EdgeKind::ReadsField,
    EdgeKind::HttpCalls,
    EdgeKind::Extends,
];

/// The files that a runner would run, the nearest first. Each is given as its own symbol.
pub(super) fn reaching(graph: &Graph, targets: &[Stored<Node>]) -> Result<(Vec<Recommendation>, Vec<Doubt>)> {
    let mut queue: VecDeque<_> = targets.iter().map(|it| (it.clone(), it, 0, Provenance::Declaration)).collect();
    let mut seen: FxHashSet<_> = targets.iter().map(|target| target.id).collect();
    let (mut found, mut doubts) = (Vec::<Recommendation>::new(), Vec::new());
    while let Some((node, target, distance, provenance)) = queue.pop_front() {
        let file = node.holder().nodes().next().filter(|_| is_test(&node) && is_run(node.holder().entry()));
        if let Some(class) = file.filter(|file| found.iter().all(|known| known.class.id != file.id)) {
            let reason = match distance {
                0 => "is itself changed".to_owned(),
                _ => format!("reaches {} in {}", simple_name(target), count(distance, "step")),
            };
            found.push(Recommendation { class, provenance, reason });
        }
        if seen.len() > MOST_VISITS + targets.len() {
            doubts
                .push(Doubt::at(&node, format!("the search for tests stopped here, {distance} steps from the change")));
            break;
        }
        if distance < 2 {
            doubts.extend(
                gaps::of_hop(graph, &node, Direction::In, EdgeKey::CALLS)?.into_iter().filter(Doubt::adds_tests_only),
            );
        }
        for (user, link) in users(graph, &node)?.into_iter().filter(|(user, _)| seen.insert(user.id)) {
            let weakest = if distance == 0 { link } else { link.max(provenance) };
            queue.push_back((user, target, distance + 1, weakest));
        }
    }
    doubts.retain(|doubt| doubt.could_add(|file| found.iter().all(|it| it.class.holder().entry().path != file.path)));
    Ok((found, doubts))
}

fn users(graph: &Graph, node: &Stored<Node>) -> Result<Vec<(Stored<Node>, Provenance)>> {
    let user = |hop: Hop| match hop.edge.kind {
        EdgeKind::Calls if hop.is_dispatch() => (hop.other, Provenance::Dispatch),
        EdgeKind::Calls | EdgeKind::Constructs => (hop.other, Provenance::Call),
        EdgeKind::HttpCalls | EdgeKind::Exposes => (sender(&hop.other).unwrap_or(hop.other), Provenance::Route),
        _ => (hop.other, Provenance::Reference),
    };
    let (origin, mut users) = (node.clone().into(), Vec::new());
    for (kind, direction) in
        USES.map(|kind| (kind, Direction::In)).into_iter().chain([(EdgeKind::Exposes, Direction::Out)])
    {
        users.extend(hops(graph, &origin, direction, EdgeKey::Stored(kind))?.into_iter().map(user));
    }
    // A nested function runs when the one around it does, and a protocol's method when its object is used.
    let is_implied = node.symbol().is_some_and(|it| it.kind == SymbolKind::Function || it.entry_point.is_some());
    users.extend(parent(node).filter(|_| is_implied).map(|around| (around, Provenance::Reference)));
    Ok(users)
}

/// The others among the tests are their fixtures.
fn is_run(file: &FileEntry) -> bool {
    let name = file.path.rsplit('/').next().unwrap_or_default();
    match file.language {
        Language::Go => name.ends_with("_test.go"),
        Language::Python => name.starts_with("test") || name.ends_with("_test.py"),
        _ => [".test.", ".spec.", "-spec."].iter().any(|mark| name.contains(mark)) || is_run_by_folder(&file.path),
    }
}

/// Jest and Mocha run what lies in these folders, whatever its name, unless a project sets its helpers apart.
fn is_run_by_folder(path: &str) -> bool {
    const FOLDERS: [&str; 3] = ["__tests__", "test", "tests"];
    const HELPERS: [&str; 7] = ["fixture", "helper", "lib", "mock", "setup", "support", "util"];
    let is_helper = |part: &str| {
        let stem = part.split('.').next().unwrap_or_default().trim_matches('_').trim_start_matches("test-");
        HELPERS.contains(&stem.trim_end_matches('s'))
    };
    let mut below = path.split('/').skip_while(|part| !FOLDERS.contains(part)).peekable();
    below.peek().is_some() && !below.any(is_helper)
}

/// One line for each module and runner.
pub(super) fn commands(shown: &[&Recommendation]) -> Vec<String> {
    let files = shown.iter().filter_map(|test| test.class.file()).filter(|file| file.language.names_by_file());
    let line = |((module, language), files): ((&str, Language), Vec<&FileEntry>)| {
        let within =
            |file: &FileEntry| format!("./{}", file.path.strip_prefix(&format!("{module}/")).unwrap_or(&file.path));
        let mut paths: Vec<_> = files.into_iter().map(within).collect();
        if language == Language::Go {
            for path in &mut paths {
                path.truncate(path.rfind('/').unwrap_or(1));
            }
        }
        paths.sort();
        paths.dedup();
        let runner = match language {
            Language::Go => "go test",
            Language::Python => "python -m pytest",
            _ => "npm test --",
        };
        let command = format!("{runner} {}", joined(paths.iter().map(|path| quoted(path)), " "));
        if module == "." { command } else { format!("(cd {} && {command})", quoted(&format!("./{module}"))) }
    };
    group(files.map(|file| ((file.module.as_str(), file.language.family()), file))).into_iter().map(line).collect()
}
