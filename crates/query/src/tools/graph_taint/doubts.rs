//! What could add a flow that the search did not find.

use seamline_model::{GapKind, Language, NodeKind};
use seamline_taint::{Findings, Gap, request_reads};

use super::selection::Selection;
use super::sources::{REQUEST, listed_routes};
use crate::failure::Result;
use crate::gaps::{self, describe};
use crate::graph::{Graph, simple_name};
use crate::notes::{GapRow, Notes};

/// An unresolved call by one of these names is likely to read a request.
const TELLING_READS: [&str; 5] =
    ["getParameter", "getParameterMap", "getParameterValues", "getQueryString", "queryParam"];

pub(super) fn note(graph: &Graph, origins: &Selection, findings: &Findings, notes: &mut Notes) -> Result<()> {
    notes.way_to_gaps = Some("name fewer sources");
    for Gap { member, line, reason } in &findings.gaps {
        let Some(node) = graph.node(*member)? else { continue };
        let Some(file) = node.file() else { continue };
        let reason = match file.language {
            Language::Java => reason.clone(),
            other => format!("tainted data enters `{}`, and {other:?} is not followed", simple_name(&node)),
        };
        notes.gaps.push(GapRow { file: file.path.clone(), line: line.unwrap_or(node.extent.line), reason });
    }
    if graph.all_gaps()?.iter().any(|gap| gap.kind == GapKind::Syntax) {
        for member in &findings.visited {
            notes.doubt(graph.node(*member)?.iter().flat_map(|member| gaps::within(member, false)), false);
        }
    }
    note_sources(graph, origins, notes)
}

/// What could be a source that is not known.
fn note_sources(graph: &Graph, origins: &Selection, notes: &mut Notes) -> Result<()> {
    let mut names: Vec<_> =
        origins.targets.iter().map(|it| simple_name(&it.node)).filter(|it| !it.is_empty()).collect();
    let mut called = names.clone();
    if origins.categories.contains(&REQUEST) {
        names.extend(request_reads());
        called.extend(TELLING_READS);
    }
    for name in called {
        for site in graph.unresolved_named(name)? {
            let file = site.holder().entry();
            let reason = format!("the unresolved call {name} may be a source");
            let is_followed = file.language == Language::Java && !file.is_test;
            notes.gaps.extend(is_followed.then(|| GapRow { file: file.path.clone(), line: site.line, reason }));
        }
    }
    for gap in graph.all_gaps()? {
        let file = gap.holder().entry();
        let could_hold = gap.kind == GapKind::Skipped || names.iter().any(|name| gap.mentions.includes(name));
        if file.language == Language::Java && !file.is_test && !gap.kind.is_seam() && could_hold {
            notes.gaps.push(GapRow { file: file.path.clone(), line: gap.line, reason: describe(gap) });
        }
    }
    if origins.categories.is_empty() {
        return Ok(());
    }
    let routes = gaps::of_listing(graph, NodeKind::Route, None)?.into_iter();
    notes.doubt(routes.filter(|doubt| doubt.could_add(|file| file.language == Language::Java && !file.is_test)), false);
    let mut languages = vec![Language::Java];
    for route in listed_routes(graph, origins)? {
        let file = route.holder().entry();
        if gaps::is_code(file.language) && !languages.contains(&file.language) {
            languages.push(file.language);
            let reason = format!("handlers in {:?}, such as this one, are not followed", file.language);
            notes.gaps.push(GapRow { file: file.path.clone(), line: route.extent.line, reason });
        }
    }
    Ok(())
}
