//! Runs the files in `tests/spec`, which state the binding rules by topic.
//!
//! A line ends in `//:` and the calls on it, in the order of their names. A line without that has none. Calls that
//! are bound to a library's method and implicit `super()` calls are left out. `~` marks a sole candidate, and `?` an
//! unresolved site, which is followed by `*` if any receiver could take it, or else by its candidates.

use std::fmt::Write;
use std::path::Path;

use seamline_model::{CallStrategy, EdgeAttrs, Reach};

use crate::project::{File, Project};

fn calls(project: &Project, file: &File, line: u32) -> String {
    let graph = &file.bound.graph;
    let mut calls = Vec::new();
    for edge in graph.edges.iter().filter(|edge| edge.line == line) {
        let EdgeAttrs::Call(call) = &edge.attrs else { continue };
        let name = project.name(edge.to);
        match call.strategy {
            CallStrategy::ExternalReceiver => calls.push((call.byte, name.to_owned())),
            CallStrategy::ImplicitSuper => {}
            _ if project.is_library(edge.to) => {}
            CallStrategy::SoleCandidate => calls.push((call.byte, format!("~{name}"))),
            _ => calls.push((call.byte, name.to_owned())),
        }
    }
    for site in graph.unresolved.iter().filter(|site| site.line == line) {
        let reach = match &site.reach {
            Reach::AnyReceiver => "*".to_owned(),
            Reach::Candidates(ids) => {
                format!("[{}]", ids.iter().map(|id| project.name(*id)).collect::<Vec<_>>().join("|"))
            }
        };
        calls.push((site.byte, format!("?{}{reach}", site.callee_simple)));
    }
    calls.sort();
    calls.into_iter().map(|(_, call)| call).collect::<Vec<_>>().join(" ")
}

#[test]
fn every_line_has_the_calls_that_it_states() -> Result<(), Box<dyn std::error::Error>> {
    let mut differences = String::new();
    let mut stated = 0;
    for entry in Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/spec").read_dir()? {
        let path = entry?.path();
        let project = Project::bind(&std::fs::read_to_string(&path)?);
        for file in &project.files {
            assert_eq!(file.bound.graph.gaps, [], "{} must parse", path.display());
            for (text, line) in file.text.lines().zip(1..) {
                let (code, expected) = text.split_once("//:").unwrap_or((text, ""));
                let found = calls(&project, file, line);
                stated += usize::from(!expected.is_empty());
                if found != expected.trim() {
                    writeln!(
                        differences,
                        "{} {}\n  {}\n  stated {}\n  found  {found}",
                        path.display(),
                        file.path,
                        code.trim(),
                        expected.trim()
                    )?;
                }
            }
        }
    }
    assert!(differences.is_empty(), "\n{differences}");
    assert!(stated > 100, "the specification was not found");
    Ok(())
}
