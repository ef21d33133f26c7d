//! Requests that are too large, too slow, or about somewhere else.

use std::fs::File;

use serde_json::{Value, json};

use crate::project::Project;

fn project() -> Project {
    Project::new("//- src/A.java\nclass A {}")
}

#[track_caller]
fn assert_refused(reply: &Value, cause: &str) {
    assert!(reply["outcome"] == "error" && reply["message"].as_str().is_some_and(|it| it.contains(cause)), "{reply}");
}

fn nested(depth: usize) -> String {
    "[".repeat(depth) + &"]".repeat(depth)
}

#[test]
fn the_server_refuses_a_long_or_deep_request_and_goes_on() {
    let project = project();
    let call = |id, identifier: &str| {
        let params = format!(r#"{{"name":"resolve","arguments":{{"identifier":{identifier}}}}}"#);
        format!(r#"{{"method":"tools/call","params":{params},"jsonrpc":"2.0","id":{id}}}"#)
    };
    let hello =
        json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "a", "version": "1"}});
    let lines = [
        json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello}).to_string(),
        call(2, &format!("\"{}\"", "a".repeat(4 << 20))),
        call(3, &nested(100_000)),
        "x".repeat(5 << 20),
        call(4, "\"A\""),
    ];
    project.write("input", lines.join("\n"));
    let output = project.command(&["serve"]).stdin(File::open(project.root().join("input")).unwrap()).output().unwrap();
    let answers = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>().map(Result::unwrap);
    let mut answers: Vec<_> = answers.collect();
    answers.sort_by_key(|answer| answer["id"].as_u64());
    let [junk, _, long, deep, sound] = &answers[..] else { panic!("{answers:?}") };
    for (answer, cause) in [(junk, "limit of 4 MiB"), (long, "limit of 4 MiB"), (deep, "over 127 deep")] {
        assert!(answer["error"]["message"].as_str().unwrap().contains(cause), "{answer}");
    }
    assert!(sound["result"]["isError"] == false && output.status.success(), "{sound}");
}

#[test]
fn long_and_deep_arguments_are_refused() {
    let project = project();
    assert_refused(&project.call("search", &json!({"query": "a".repeat(40_000)})), "limit of 32 KiB");
    let ids = json!({"ids": vec!["A"; 1001], "direction": "in", "edge_types": "CALLS"});
    assert_refused(&project.call("neighbors", &ids), "limit of 1000");
    assert!(project.text(&["call", "resolve", &nested(128)]).contains("over 127 deep"));
    assert!(project.text(&["call", "resolve", &nested(127)]).contains("takes a JSON object"));
}

#[test]
fn a_call_ends_at_its_time_limit() {
    let project = project();
    let run =
        |limit, arguments: &[&str]| project.command(arguments).env("SEAMLINE_QUERY_LIMIT_MS", limit).output().unwrap();
    let call = |limit, tool, arguments| serde_json::from_slice(&run(limit, &["call", tool, arguments]).stdout).unwrap();
    for (tool, arguments) in [
        ("overview", "{}"),
        ("search", r#"{"query": "class"}"#),
        ("find", r#"{"kind": "symbol", "filter": {}}"#),
        ("describe", r#"{"id": "A"}"#),
    ] {
        assert_refused(&call("0", tool, arguments), "time limit of 0 ms");
    }
    assert_refused(&call("soon", "overview", "{}"), "SEAMLINE_QUERY_LIMIT_MS is `soon`");
    assert!(["index", "status", "export"].iter().all(|command| run("0", &[command]).status.success()));
}

#[test]
fn a_path_cannot_leave_the_root() {
    let (project, other) = (project(), project());
    let resolve = |path: &str| project.call("resolve", &json!({"identifier": format!("{path}:1")}));
    for inside in ["./src/A.java", "src/../src/A.java", project.root().join("src/A.java").to_str().unwrap()] {
        assert_eq!(resolve(inside)["status"], "one", "{inside}");
    }
    let beside = format!("../{}/src/A.java", other.root().file_name().unwrap().display());
    for outside in [&beside, "src/../../A.java", other.root().join("src/A.java").to_str().unwrap()] {
        assert_refused(&resolve(outside), "leads out of the root");
    }
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(other.root(), project.root().join("link")).unwrap();
        assert_refused(&resolve("link/src/A.java"), "leads out of the root");
    }
}
