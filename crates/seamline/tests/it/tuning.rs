//! A project's own defaults for `trace`, and the hints that lead to it.

use serde_json::{Value, json};

use crate::mcp::Session;
use crate::project::{Project, strings};

/// Each method calls the next, and has a branch so that it is not trivial.
pub(crate) fn ladder() -> Project {
    let rung = |at: usize| format!("void rung{at}(int n) {{\nif (n > 0) rung{0}(n);\nelse rung{0}(0);\n}}\n", at + 1);
    let rungs: String = (0..7).map(rung).collect();
    Project::of(vec![("src/Ladder.java", format!("class Ladder {{\n{rungs}void rung7(int n) {{}}\n}}"))])
}

pub(crate) fn hop(rung: usize) -> Value {
    json!({"ids": format!("Ladder#rung{rung}"), "direction": "out", "edge_types": "CALLS"})
}

fn lowest_rung(reply: &Value) -> usize {
    let nodes = reply["nodes"].to_string();
    (0..8).rfind(|at| nodes.contains(&format!("#rung{at}("))).unwrap_or_else(|| panic!("{reply}"))
}

fn trace_hint(reply: &Value) -> Option<&Value> {
    reply["hints_structured"].as_array()?.iter().find(|hint| hint["tool"] == "trace")
}

#[test]
fn a_call_overrules_the_projects_defaults() {
    let project = ladder();
    project.write("seamline.toml", "[trace]\nmax_depth = 1\ncollapse_trivial = false");
    let reply = project.call("trace", &json!({"ids": "Ladder#rung0", "max_depth": null}));
    assert_eq!(lowest_rung(&reply), 1);
    assert!(strings(&reply["advisories"], "").contains(&"From seamline.toml: collapse_trivial=false, max_depth=1."));
    assert_eq!(lowest_rung(&project.call("trace", &json!({"ids": "Ladder#rung0", "max_depth": 2}))), 2);

    let text = project.text(&["trace", "Ladder#rung0"]);
    assert!(text.contains("rung1") && !text.contains("rung2"), "{text}");
    assert!(project.text(&["trace", "Ladder#rung0", "--max-depth", "2"]).contains("rung2"));
}

#[test]
fn a_switch_that_the_project_turns_on_can_be_turned_off() {
    let shop = Project::shop();
    shop.write("seamline.toml", "[trace]\ncross_service = true");
    let crosses = |flags: &[&str]| {
        shop.text(&[&["trace", "DefaultOrderService#place"], flags].concat()).contains("StockService#reserve")
    };
    assert_eq!([crosses(&[]), crosses(&["--no-cross-service"])], [true, false]);
}

#[test]
fn edge_types_overrule_a_default_for_one_direction() {
    let project = ladder();
    project.write("seamline.toml", "[trace]\nout_edge_types = ['INJECTS']");
    assert_eq!(lowest_rung(&project.call("trace", &json!({"ids": "Ladder#rung6", "edge_types": "CALLS"}))), 7);
}

#[test]
fn a_running_server_takes_new_defaults_and_no_file_is_read_again() {
    let project = ladder();
    let mut session = Session::start(&project, &[]);
    for depth in [1, 3, 2] {
        project.write("seamline.toml", format!("[trace]\nmax_depth = {depth}\ncollapse_trivial = false"));
        assert_eq!(lowest_rung(&session.settled("trace", &json!({"ids": "Ladder#rung0"}))), depth);
    }
    session.finish();
    project.write("seamline.toml", "[trace]\nfan_out_cap = 2");
    let update = project.text(&["index"]);
    assert!(update.contains("Files read: 0, removed: 0"), "{update}");
}

#[test]
fn a_bad_default_is_refused_with_its_line_and_key() {
    let project = ladder();
    for (setting, expected) in [
        ("max_dept = 2", "line 3: key `trace.max_dept` is not an argument of the tool. Did you mean `max_depth`?"),
        ("max_depth = 'deep'", "line 3: key `trace.max_depth` takes a whole number"),
        ("max_depth = nan", "line 3: key `trace.max_depth` takes a whole number"),
        ("direction = 'up'", "line 3: key `trace.direction` cannot be `up`"),
        ("filter = { rol = 'SERVICE' }", "line 3: key `trace.filter` does not take `rol`"),
        ("ids = ['Ladder']", "line 3: key `trace.ids` can have no default"),
        ("filter.fqn_prefix = 'a.*'", "`filter` is set in seamline.toml, line 3"),
    ] {
        project.write("seamline.toml", format!("# Ours\n[trace]\n{setting}"));
        let reply = project.call("trace", &json!({"ids": "Ladder#rung0", "max_depth": 2}));
        let message = reply["message"].as_str().unwrap_or_default();
        assert!(
            reply["outcome"] == "error" && message.contains("seamline.toml") && message.contains(expected),
            "{reply}"
        );
        assert_eq!(project.call("neighbors", &hop(0))["outcome"], "complete");
    }
    project.write("seamline.toml", "trace = 3");
    assert!(project.text(&["trace", "Ladder#rung0"]).contains("seamline.toml, line 1: key `trace`"));
}

#[test]
fn a_high_fan_out_suggests_a_trace_that_works() {
    let callers = |count: usize| {
        let methods: Vec<_> = (0..count).map(|at| format!("void spoke{at}() {{ hub(); }}")).collect();
        Project::of(vec![("src/Wheel.java", format!("class Wheel {{ void hub() {{}} {} }}", methods.join("\n")))])
    };
    let question = json!({"ids": "Wheel#hub", "direction": "in", "edge_types": "CALLS"});
    assert_eq!(trace_hint(&callers(9).call("neighbors", &question)), None);

    let project = callers(10);
    let reply = project.call("neighbors", &question);
    let hint = trace_hint(&reply).unwrap();
    assert_eq!(hint["actionable"], true);
    assert!(project.call("trace", &hint["args"])["nodes"].to_string().contains("#spoke0("));
    assert!(project.text(&["callers", "Wheel#hub"]).contains(&format!("try: trace {}", hint["args"])));
}

#[test]
fn the_third_like_hop_in_a_row_suggests_a_trace() {
    let project = ladder();
    project.run(&["index"]);
    let mut session = Session::start(&project, &[]);
    let mut next_page = hop(1);
    next_page["offset"] = 1.into();
    let members = json!({"ids": "Ladder", "direction": "out", "edge_types": "DECLARES"});
    let calls = [hop(0), hop(1), next_page, hop(2), hop(3), members, hop(4), hop(5)];
    let hints: Vec<_> = calls.iter().map(|call| trace_hint(&session.call("neighbors", call)).cloned()).collect();
    let hinted: Vec<_> = (0..calls.len()).filter(|&at| hints[at].is_some()).collect();
    assert_eq!(hinted, [3, 4]);

    assert!(lowest_rung(&session.call("trace", &hints[3].as_ref().unwrap()["args"])) > 3);
    assert_eq!(trace_hint(&session.call("neighbors", &hop(6))), None);
    session.finish();
}
