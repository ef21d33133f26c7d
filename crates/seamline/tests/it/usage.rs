//! The usage log, and what `seamline usage` makes of it.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::mcp::Session;
use crate::project::{Project, files_under};
use crate::tuning::{hop, ladder};

fn logging(project: Project) -> Project {
    project.write("seamline.toml", "[usage]\nlog = true");
    project.run(&["index"]);
    project
}

fn report(project: &Project) -> Value {
    serde_json::from_str(&project.text(&["usage", "--format", "json"])).expect("a JSON report")
}

fn log(project: &Project) -> PathBuf {
    project.root().join(".seamline/usage.jsonl")
}

#[test]
fn nothing_is_logged_unasked_or_frozen() {
    let project = ladder();
    let callees = |flags: &[&str], switch: &str| {
        let mut command = project.command(&[&["callees", "Ladder#rung0"], flags].concat());
        assert!(command.env("SEAMLINE_USAGE_LOG", switch).output().unwrap().status.success());
    };
    assert!(project.text(&["usage"]).contains("put `log = true` under `[usage]` in seamline.toml"));
    assert!(!project.root().join(".seamline").exists());
    callees(&[], "");
    callees(&["--frozen"], "1");
    project.write("seamline.toml", "[usage]\nlog = true");
    callees(&[], "0");
    let files = files_under(&project.root().join(".seamline"));
    assert!(!files.iter().any(|file| file.file_name().unwrap().to_string_lossy().contains("usage")), "{files:?}");
    assert_eq!(project.text(&["usage"]), "The usage log is on, and has no calls yet.\n");

    project.write("seamline.toml", "");
    callees(&[], "1");
    assert_eq!(report(&project)["calls"], 1);
}

#[test]
fn the_report_counts_calls_depths_and_patterns() {
    let project = logging(ladder());
    let mut session = Session::start(&project, &[]);
    for rung in 0..4 {
        session.call("neighbors", &hop(rung));
    }
    for (seed, direction, depth) in [(2, "out", 1), (2, "out", 2), (6, "out", 4), (2, "in", 4)] {
        let seed = format!("Ladder#rung{seed}");
        session.call(
            "trace",
            &json!({"ids": seed, "direction": direction, "max_depth": depth, "collapse_trivial": false}),
        );
    }
    session.call("trace", &json!({"ids": "Ladder#nothing"}));
    session.finish();

    let report = report(&project);
    let (tool, traces) = (&report["tools"]["trace"], &report["traces"]);
    assert_eq!((&report["calls"], &tool["outcomes"]), (&json!(9), &json!({"complete": 4, "error": 1})));
    assert_eq!(tool["arguments"], json!({"collapse_trivial": 4, "direction": 4, "ids": 5, "max_depth": 4}));
    assert_eq!(traces["depths_asked"], json!({"1": 1, "2": 1, "4": 2}));
    assert_eq!(traces["depths_reached"], json!({"1": 2, "2": 2}));
    assert_eq!(traces["hit_max_depth"], 2);
    let patterns = json!({
        "in_and_out": 3, "deepened": 1, "boundary_stops": 0, "boundaries_followed": 0,
        "hop_runs": 1, "longest_hop_run": 4, "hop_runs_ended_by_trace": 1,
    });
    assert_eq!(report["patterns"], patterns);
    let text = project.text(&["usage"]).split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(text.contains("stopped by max_depth 2 (50%) asked again, deeper 1 (25%)"), "{text}");
}

#[test]
fn a_trace_from_a_boundary_is_paired_without_a_name_in_the_log() {
    let shop = logging(Project::shop());
    let size = shop.text(&["trace", "DefaultOrderService#place"]).trim_end().len();
    assert_eq!(report(&shop)["tools"]["trace"]["reply_bytes"]["max"], size);
    shop.run(&["trace", "POST /stock/{sku}/reservations"]);
    shop.call("search", &json!({"query": "stock"}));
    shop.call("describe", &json!({"stock": "Order"}));
    shop.call("stock", &json!({}));
    let report = report(&shop);
    let patterns = &report["patterns"];
    assert_eq!([&report["calls"], &patterns["boundary_stops"], &patterns["boundaries_followed"]], [5, 1, 1]);

    let log = fs::read_to_string(log(&shop)).unwrap().to_lowercase();
    let export = shop.export();
    let hashes = export.iter().filter_map(|node| Some(node["id"].as_str()?.split_once(':')?.1));
    for secret in hashes.chain(["stock", "order", "/"]) {
        assert!(!log.contains(secret), "{secret} is in {log}");
    }
}

#[test]
fn servers_log_side_by_side() {
    let project = logging(ladder());
    std::thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| {
                let mut session = Session::start(&project, &[]);
                for _ in 0..20 {
                    session.call("neighbors", &hop(0));
                }
                session.finish();
            });
        }
    });
    let report = report(&project);
    assert_eq!([&report["calls"], &report["damaged_lines"], &report["patterns"]["hop_runs"]], [60, 0, 3]);
}

#[test]
fn damage_is_skipped_and_the_size_is_bounded() {
    let project = logging(ladder());
    let counts = || ["calls", "damaged_lines"].map(|key| report(&project)[key].clone());
    fs::write(log(&project), b"\xff\0\n[]\n{\"at\":1,\"to").unwrap();
    project.call("neighbors", &hop(0));
    assert_eq!(counts(), [1, 3]);

    for _ in 0..2 {
        fs::write(log(&project), "x".repeat(2 << 20)).unwrap();
        project.call("neighbors", &hop(0));
        assert_eq!(counts(), [1, 1]);
        assert!(log(&project).metadata().unwrap().len() < 1000);
    }
}

#[test]
fn a_log_that_cannot_be_written_fails_no_call() {
    let project = logging(ladder());
    fs::create_dir(log(&project)).unwrap();
    assert_eq!(project.call("neighbors", &hop(0))["outcome"], "complete");
    assert!(report(&project)["message"].as_str().unwrap().contains("not a regular file"));

    #[cfg(unix)]
    {
        fs::remove_dir(log(&project)).unwrap();
        std::os::unix::fs::symlink("../notes.txt", log(&project)).unwrap();
        assert_eq!(project.call("neighbors", &hop(0))["outcome"], "complete");
        assert!(!project.root().join("notes.txt").exists());
    }
}
