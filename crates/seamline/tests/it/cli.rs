//! The commands around the tools: index, status, export, --frozen and exit statuses.

use std::collections::HashSet;
use std::fs;
use std::process::Stdio;

use expect_test::expect;
use serde_json::{Value, json};

use crate::project::{Project, files_under, seamline, strings};

const CLOCK: &str = "
//- src/Clock.java
class Clock { long now() { return 1; } }
//- src/Timer.java
class Timer { long start(Clock clock) { return clock.now(); } }
";

fn json_of(project: &Project, arguments: &[&str]) -> Value {
    serde_json::from_slice(&project.run(&[arguments, &["--format", "json"]].concat()).stdout).expect("JSON")
}

#[test]
fn a_query_sees_the_files_as_they_are_now() {
    let project = Project::new(CLOCK);
    project.check(
        &["callers", "Clock#now"],
        &expect![[r#"
        1 caller of Clock#now() [complete, generation 1]
        src/Timer.java
          1 Timer#start(Clock) at 1
    "#]],
    );
    project.write("src/Timer.java", "class Timer {}");
    project.check(
        &["callers", "Clock#now"],
        &expect![[r#"
        0 callers of Clock#now() [empty_verified, generation 2]
    "#]],
    );
}

#[test]
fn frozen_writes_nothing_and_names_what_changed() {
    let project = Project::new(CLOCK);
    assert_eq!(json_of(&project, &["callers", "Clock#now", "--frozen"])["outcome"], "error");
    assert!(!project.root().join(".seamline").exists());

    assert!(project.run(&["index"]).status.success());
    assert_eq!(json_of(&project, &["callers", "Clock#now", "--frozen"])["outcome"], "complete");
    project.write("src/Alarm.java", "class Alarm { long set(Clock clock) { return clock.now(); } }");
    let index =
        || files_under(&project.root().join(".seamline")).iter().map(|it| fs::read(it).unwrap()).collect::<Vec<_>>();
    let before = index();
    project.check(
        &["callers", "Clock#now", "--frozen"],
        &expect![[r#"
        1 caller of Clock#now() [stale, generation 1]
        src/Timer.java
          1 Timer#start(Clock) at 1
        gaps:
        src/Alarm.java
          1 changed since it was indexed
    "#]],
    );
    assert!(index() == before);
}

#[test]
fn status_lists_what_was_not_read_and_what_has_changed() {
    let project = Project::new(CLOCK);
    project.write("src/Broken.java", "class Broken {\n  void run() {\n    int x = ;\n  }\n}\n");
    project.write("src/Blob.java", [0, 1, 2, 0, 0, 0, 159, 146, 150]);
    assert!(project.run(&["index"]).status.success());
    let status = json_of(&project, &["status"]);
    assert_eq!(strings(&status["unread"], "/file"), ["src/Blob.java", "src/Broken.java"]);
    assert_eq!((&status["fresh"], &status["counts"]["files"]), (&json!(true), &json!(4)));

    project.write("tool.rs", "fn main() {}");
    assert_eq!(strings(&json_of(&project, &["status"])["gaps"], "/file"), ["tool.rs"]);
    fs::remove_file(project.root().join("tool.rs")).unwrap();

    fs::remove_file(project.root().join("src/Timer.java")).unwrap();
    let status = json_of(&project, &["status"]);
    assert_eq!((&status["outcome"], strings(&status["gaps"], "/file")), (&json!("stale"), vec!["src/Timer.java"]));
}

#[test]
fn exit_statuses_tell_failure_from_wrong_usage() {
    let project = Project::new(CLOCK);
    for (arguments, status) in [
        (&["callers", "Timer#start"][..], 0),
        (&["resolve", "Nothing"], 0),
        (&["callers", "Nothing"], 1),
        (&["call", "find", "{}"], 1),
        (&["call", "no_such_tool"], 1),
        (&["call", "find", "{"], 2),
        (&["callers"], 2),
        (&["index", "--frozen"], 2),
        (&["export", "--format", "xml"], 2),
        (&["serve", "--tools", "cor"], 2),
    ] {
        assert_eq!(project.run(arguments).status.code(), Some(status), "{arguments:?}");
    }
}

#[test]
fn a_missing_root_is_named_by_every_command() {
    let project = Project::new("");
    let missing = project.root().join("gone");
    for arguments in [&["index"][..], &["status"], &["export"], &["serve"], &["search", "x"]] {
        let output = seamline(arguments).arg("--root").arg(&missing).output().unwrap();
        assert_eq!(output.status.code(), Some(1), "{arguments:?}");
        assert!(String::from_utf8_lossy(&output.stderr).contains("gone"), "{output:?}");
    }
    assert!(!missing.exists());
}

#[test]
fn the_root_is_found_from_a_folder_within_it() {
    let project = Project::new(CLOCK);
    assert!(seamline(&["index"]).arg(project.root()).output().unwrap().status.success());
    let output = seamline(&["resolve", "Clock"]).current_dir(project.root().join("src")).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("src/Clock.java"), "{output:?}");
}

#[test]
fn a_damaged_index_is_rebuilt_with_a_notice() {
    let project = Project::new(CLOCK);
    assert!(project.run(&["index"]).status.success());
    for file in files_under(&project.root().join(".seamline")) {
        if file.extension().is_some_and(|extension| extension == "db") {
            fs::write(file, "not a database, whatever its name may say").unwrap();
        }
    }
    let reply = json_of(&project, &["callers", "Clock#now"]);
    assert_eq!(strings(&reply["results"], "/other/fqn"), ["Timer#start(Clock)"]);
    assert_eq!(strings(&reply["advisories"], "").len(), 1, "{reply}");
}

#[test]
fn the_export_is_closed_and_the_same_at_any_path() {
    let shop = || {
        let shop = Project::shop();
        shop.write("orders/src/main/java/Draft.java", "class Draft { void a() { int x = ; } void b() { y.z(); } }");
        shop.export()
    };
    let records = shop();
    assert!(records == shop());
    let (edges, nodes): (Vec<_>, Vec<_>) = records.iter().partition(|record| record.get("edge_type").is_some());
    let ids: HashSet<_> = nodes.iter().map(|node| node["id"].as_str().unwrap()).collect();
    assert_eq!(ids.len(), nodes.len());
    assert!(edges.iter().flat_map(|edge| [&edge["from"], &edge["to"]]).all(|end| ids.contains(end.as_str().unwrap())));
    for kind in ["symbol", "route", "unresolved_call_site", "gap"] {
        assert!(
            nodes.iter().any(|node| node["kind"] == kind && node["file"].is_string() && node["line"].is_u64()),
            "{kind}"
        );
    }
    for kind in ["DECLARES", "CALLS", "EXPOSES", "INJECTS", "OVERRIDES"] {
        assert!(edges.iter().any(|edge| edge["edge_type"] == kind), "{kind}");
    }
    assert!(nodes.iter().any(|node| node["fqn"] == "java.lang.String" && node.get("file").is_none()));
    assert!(records.iter().all(|record| record.as_object().unwrap().values().all(|value| !value.is_null())));
}

#[test]
fn a_closed_pipe_ends_the_output_quietly() {
    let shop = Project::shop();
    for arguments in [&["export"][..], &["find", "symbol"], &["completions", "zsh"], &["doctor"], &["--help"]] {
        let mut child = shop.command(arguments).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        drop(child.stdout.take());
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    }
}
