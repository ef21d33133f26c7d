//! Positions, unsaved text, changes on disk, and diagnostics.

use std::time::Duration;

use seamline_lsp::{Error, Position};

use crate::project::{LONG, Project, START, place};

#[test]
fn columns_count_characters_in_both_directions() {
    let project = Project::new(&[]);
    project.write("a.go", "\u{feff}first\r\n😀😀 é total 𝒳 total\r\n");
    let position = Position { line: 1, col: 5 };
    assert_eq!(project.references("a.go", None, position), ["a.go:1:5-10", "a.go:1:13-18"]);
    assert_eq!(project.servers.source("a.go", None).unwrap().name_at(position), Some("total"));
    assert_eq!(project.diagnostics("😀 bad😀", LONG).unwrap(), ["a.go:0:2-6 bad😀"]);
}

#[test]
fn a_position_outside_the_text_starts_no_server() {
    let project = Project::new(&[]);
    let source = project.servers.source("a.go", Some("😀b\nc\n".to_owned())).unwrap();
    let refusal = |line, col| project.servers.hover(&source, Position { line, col }).unwrap_err().to_string();
    assert_eq!(refusal(0, 3), "Line 0 of `a.go` has no col 3: it ends at 2. Lines and columns count from 0.");
    assert_eq!(refusal(9, 0), "`a.go` has no line 9: its last is 1. Lines and columns count from 0.");
    assert!(!project.root.join("log").exists());
}

#[test]
fn each_shape_of_answer_is_read() {
    let project = Project::new(&[]);
    assert_eq!(project.hover("total").unwrap(), "```go\ntotal\n```\n\nDocs.");
    let source = project.servers.source("a.go", Some("total sum".to_owned())).unwrap();
    assert_eq!(project.servers.hover(&source, Position { line: 0, col: 2 }).unwrap().value, None);
    let found = project.servers.definition(&source, START).unwrap().value;
    assert_eq!(found.iter().map(place).collect::<Vec<_>>(), ["a.go:0:0-5", "jdt://contents/a.jar/a/B.class:0:0-5"]);
    assert_eq!(found[0].text.as_deref(), Some("total sum"));
    assert_eq!(project.hover("refuse").unwrap_err().to_string(), "gopls refused the request: no identifier");
    assert!(matches!(project.hover("garble"), Err(Error::Garbled { .. })));
    assert!(project.hover("modified").unwrap().contains("modified"));
    assert_eq!((project.count("initialize"), project.count("denied")), (1, 1));
}

#[test]
fn unsaved_text_lasts_for_one_call() {
    let project = Project::new(&[]);
    project.write("a.go", "total");
    project.write("b.go", "total");
    assert_eq!(project.references("a.go", Some("total total"), START), ["a.go:0:0-5", "a.go:0:6-11"]);
    assert_eq!(project.references("new.go", Some("total"), START), ["a.go:0:0-5", "new.go:0:0-5"]);
    assert_eq!(project.references("b.go", None, START), ["a.go:0:0-5", "b.go:0:0-5"]);
    assert_eq!(project.count("textDocument/didClose"), 1);
}

#[test]
fn changes_on_disk_are_told_before_the_question() {
    let project = Project::new(&[]);
    project.write("a.go", "total");
    let references = || project.references("a.go", None, START);
    assert_eq!(references(), ["a.go:0:0-5"]);
    project.write("b.go", "total");
    assert_eq!(references(), ["a.go:0:0-5", "b.go:0:0-5"]);
    project.write("b.go", "the total");
    assert_eq!(references(), ["a.go:0:0-5", "b.go:0:4-9"]);
    std::fs::remove_file(project.root.join("b.go")).unwrap();
    assert_eq!(references(), ["a.go:0:0-5"]);
    assert_eq!([1, 2, 3].map(|kind| project.count(&format!("workspace/didChangeWatchedFiles{kind}"))), [1, 1, 1]);
    assert_eq!(project.count("initialize"), 1);

    project.write("go.mod", "module a");
    references();
    assert_eq!(project.count("initialize"), 2);
}

#[test]
fn published_diagnostics_are_those_of_the_present_text() {
    let project = Project::new(&["push"]);
    assert_eq!(project.diagnostics("bad_one", LONG).unwrap(), ["a.go:0:0-7 bad_one"]);
    assert_eq!(project.diagnostics("good", LONG).unwrap(), [""; 0]);
}

#[test]
fn a_slow_check_can_be_polled() {
    let project = Project::new(&[]);
    assert_eq!(project.diagnostics("bad", Duration::ZERO).unwrap().len(), 1, "the first check is waited for");
    assert_eq!(project.diagnostics("bad", Duration::ZERO).unwrap().len(), 1);
    assert!(matches!(project.diagnostics("slow bad", Duration::from_millis(20)), Err(Error::Checking { .. })));
    assert!(matches!(project.diagnostics("slow bad", Duration::ZERO), Err(Error::Checking { .. })));
    project.write("checked", "");
    assert_eq!(project.diagnostics("slow bad", LONG).unwrap(), ["a.go:0:5-8 bad"]);
    assert_eq!(project.count("textDocument/diagnostic"), 2);
}
