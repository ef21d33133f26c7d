//! Servers that load, crash and hang.

use seamline_lsp::Error;

use crate::project::{Project, START, is_running};

const LIMIT: &str = "SEAMLINE_LSP_LIMIT_MS";

#[test]
fn a_loading_server_is_not_asked_and_goes_on_loading() {
    let project = Project::new(&["loading"]);
    project.set(LIMIT, "1000");
    assert!(matches!(project.hover("total"), Err(Error::Loading { .. })));
    project.write("loaded", "");
    project.set(LIMIT, "");
    let answer = project.servers.hover(&project.servers.source("a.go", Some("total".into())).unwrap(), START).unwrap();
    assert!(answer.value.is_some());
    assert_eq!(answer.doubts[0].reason, "gopls says: Error loading workspace: no module");
    assert_eq!((project.count("initialize"), project.count("textDocument/hover")), (1, 1));
    assert!(project.hover("refuse").unwrap_err().to_string().ends_with("no module"));
}

#[test]
fn a_slow_first_search_counts_as_loading() {
    let project = Project::new(&[]);
    project.hover("total").unwrap();
    project.set(LIMIT, "500");
    let source = project.servers.source("a.go", Some("hang".into())).unwrap();
    assert!(matches!(project.servers.references(&source, START, false), Err(Error::Loading { .. })));
}

#[test]
fn a_crash_is_followed_by_one_restart() {
    let project = Project::new(&[]);
    assert!(project.hover("crash_once").unwrap().contains("crash_once"));
    assert_eq!(project.count("initialize"), 2);
    let error = project.hover("crash").unwrap_err().to_string();
    assert!(error.starts_with("gopls ended unexpectedly"), "{error}");
    assert!(error.contains("out of memory"), "{error}");
    assert_eq!(project.count("initialize"), 3);
    assert!(project.hover("total").is_ok());
}

#[test]
fn a_server_that_cannot_start_is_quoted() {
    let error = Project::new(&["broken"]).hover("total").unwrap_err().to_string();
    assert!(error.contains("needs a newer runtime"), "{error}");
}

#[test]
fn a_hung_server_blocks_no_call_and_is_replaced() {
    let project = Project::new(&[]);
    project.hover("total").unwrap();
    project.set(LIMIT, "500");
    let first = project.hover("hang").unwrap_err();
    // More than a pipe holds. A busy machine may have found the server hung already.
    let last =
        if matches!(first, Error::Late { .. }) { project.hover(&"x ".repeat(1 << 19)).unwrap_err() } else { first };
    assert!(matches!(last, Error::Hung { .. }), "{last}");
    assert!(!is_running(&project.root));
    project.set(LIMIT, "");
    assert!(project.hover("total").is_ok());
}

#[test]
fn a_server_ends_with_its_client() {
    let project = Project::new(&[]);
    project.hover("total").unwrap();
    assert!(is_running(&project.root));
    drop(project.servers);
    assert!(!is_running(&project.root));
}
