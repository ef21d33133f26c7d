//! The outcomes of the `lsp` tools where no server answers. The `lsp` crate tests the protocol.

use std::process::Command;

use expect_test::expect;
use serde_json::{Value, json};

use crate::mcp::Session;
use crate::project::Project;

/// Blind to the machine's servers and settings.
fn command(project: &Project, arguments: &[&str]) -> Command {
    let mut command = project.command(arguments);
    command.env_clear().env("SEAMLINE_DEPS", "none").env("SEAMLINE_MODEL", "none");
    command
}

#[test]
fn refusals_say_what_to_do_and_build_no_index() {
    let project = Project::new("//- a.py\nx = 1\n//- a.rs\n//- folder.py/inner\n");
    let at = |file, line| json!({"file": file, "line": line, "col": 0});
    let calls = [
        ("lsp_hover", at("a.py", 0)),
        ("lsp_hover", at("a.py", 7)),
        ("lsp_hover", at("a.py", -1)),
        ("lsp_definition", at("a.rs", 0)),
        ("lsp_definition", at("../a.py", 0)),
        ("lsp_references", at("b.py", 0)),
        ("lsp_references", at("folder.py", 0)),
        ("lsp_diagnostics", json!({"file": "a.py", "wait_ms": 30_001})),
        ("lsp_diagnostics", json!({"file": "b.ts", "content": "x;\n".repeat(15_000)})),
    ];
    let replies = calls.map(|(tool, arguments)| {
        let output = command(&project, &["call", tool, &arguments.to_string(), "--format", "text"]).output().unwrap();
        String::from_utf8(output.stderr).unwrap()
    });
    expect![[r#"
        unsupported: `pyright-langserver` is not on PATH, outside the project. Install it with `npm install -g pyright`, or give its absolute path in SEAMLINE_LSP_PYTHON.
        error: `a.py` has no line 7: its last is 0. Lines and columns count from 0.
        error: `lsp_hover` has a bad `line`, which takes a whole number, 0 or more, not `-1`.
        unsupported: No language server reads `a.rs`. They read: .java, .ts, .mts, .cts, .tsx, .js, .mjs, .cjs, .jsx, .py, .pyi, .go.
        error: `../a.py` leads out of the root. Give the path of a file in the root.
        error: There is no file `b.py`. Give its path from the root, or its unsaved text as `content`.
        error: `folder.py` is not a regular file; links, pipes and devices are not read.
        error: `wait_ms` takes a whole number from 0 to 30000.
        unsupported: `typescript-language-server` is not on PATH, outside the project. Install it with `npm install -g typescript-language-server typescript@5`, or give its absolute path in SEAMLINE_LSP_TYPESCRIPT.
    "#]].assert_eq(&replies.concat());
    assert!(!project.root().join(".seamline").exists());
}

#[cfg(unix)]
#[test]
fn a_link_cannot_lead_out_of_the_root() {
    let (project, outside) = (Project::new(""), Project::new("//- secret.py\nx = 1"));
    std::os::unix::fs::symlink(outside.root().join("secret.py"), project.root().join("a.py")).unwrap();
    let reply = project.call("lsp_diagnostics", &json!({"file": "a.py"}));
    assert!(reply["message"].as_str().unwrap().contains("leads out of the root"), "{reply}");
}

#[cfg(unix)]
#[test]
fn a_server_that_is_not_ready_gives_partial_and_ends_with_the_session() {
    let project = Project::new("//- a.go\npackage a");
    let mut serve = command(&project, &["serve", "--tools", "lsp"]);
    let deaf = json!(["/bin/sh", "-c", "echo $$ > pid; exec /bin/sleep 300"]);
    let mut session = Session::of(serve.env("SEAMLINE_LSP_GO", deaf.to_string()).env("SEAMLINE_LSP_LIMIT_MS", "1000"));
    let reply = session.call("lsp_references", &json!({"file": "a.go", "line": 0, "col": 0}));
    assert_eq!((&reply["outcome"], &reply["results"]), (&Value::from("partial"), &json!([])), "{reply}");
    assert_eq!(reply["gaps"][0]["reason"], "gopls is still loading");
    session.finish();
    let pid = std::fs::read_to_string(project.root().join("pid")).unwrap();
    assert!(!Command::new("/bin/sh").args(["-c", &format!("kill -0 {pid}")]).output().unwrap().status.success());
}
