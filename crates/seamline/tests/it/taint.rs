//! `graph_taint`. In a fixture, a comment names the category of each line that a flow ends at. Its other lines are
//! near twins, which must stay silent.

use std::collections::BTreeSet;

use expect_test::expect;
use serde_json::{Value, json};

use crate::project::{Project, sections, strings};

#[track_caller]
fn check(fixture: &str, mut arguments: Value) {
    let mut expected = BTreeSet::new();
    for (path, text) in sections(fixture) {
        let marks = text.lines().zip(1..).filter_map(|(line, at)| Some((at, line.rsplit_once(" // ")?.1)));
        expected.extend(marks.map(|(line, category)| format!("{path}:{line} {category}")));
    }
    arguments["limit"] = 1000.into();
    let reply = Project::new(fixture).call("graph_taint", &arguments);
    let end = |flow: &Value| {
        let (sink, category) = (&flow["sink"], flow["category"].as_str().unwrap_or("named"));
        format!("{}:{} {category}", sink["file"].as_str().unwrap_or_default(), sink["line"])
    };
    let found: BTreeSet<_> = reply["results"].as_array().into_iter().flatten().map(end).collect();
    let (missed, false_ones): (Vec<_>, Vec<_>) =
        (expected.difference(&found).collect(), found.difference(&expected).collect());
    assert!(
        missed.is_empty() && false_ones.is_empty(),
        "missed {missed:?}, false {false_ones:?}, gaps {}",
        reply["gaps"]
    );
}

#[test]
fn locals_are_followed_in_order() {
    check(include_str!("../cases/taint/locals.txt"), json!({}));
}

#[test]
fn each_call_of_a_method_stands_alone() {
    check(include_str!("../cases/taint/calls.txt"), json!({}));
}

#[test]
fn each_field_of_an_object_stands_alone() {
    check(include_str!("../cases/taint/fields.txt"), json!({}));
}

#[test]
fn bound_and_escaped_values_reach_no_sink() {
    check(include_str!("../cases/taint/sinks.txt"), json!({}));
}

#[test]
fn only_what_a_sender_chooses_is_a_source() {
    check(include_str!("../cases/taint/sources.txt"), json!({}));
}

#[test]
fn a_value_keeps_its_place_between_services() {
    check(include_str!("../cases/taint/seams.txt"), json!({ "sources": ["GET /front"], "sinks": ["sql"] }));
}

const SHOP: &str = r#"
//- src/main/java/a/Orders.java
package a;
import org.springframework.web.bind.annotation.*;
@RestController class Orders {
    Finder finder = new Finder();
    @GetMapping("/orders") void list(@RequestParam String name, @RequestHeader("By") String by) {
        finder.find(name);
        finder.sort(Text.escape(by));
    }
    @GetMapping("/checked") void checked(jakarta.servlet.http.HttpServletRequest request) {
        String name = request.getParameter("name");
        Text.check(name);
        finder.count(name);
        System.out.println(Text.setting());
    }
}
//- src/main/java/a/Finder.java
package a;
class Finder {
    org.springframework.jdbc.core.JdbcTemplate db;
    void find(String name) {
        String sql = "select * from orders where name = '" + name + "'";
        db.queryForList(sql);
    }
    void sort(String by) { db.execute("order by " + by); }
    void count(String name) { db.update(name); }
}
class Text {
    static String escape(String text) { return text.replace("'", "''"); }
    static void check(String text) {}
    static String setting() { return "a"; }
}
"#;

/// The names of the members in which flows end.
#[track_caller]
fn ends(project: &Project, arguments: &Value) -> Vec<String> {
    let reply = project.call("graph_taint", arguments);
    assert_eq!(reply["success"], true, "{reply}");
    let mut names: Vec<_> = strings(&reply["results"], "/sink/short_name").into_iter().map(str::to_owned).collect();
    names.sort();
    names
}

#[test]
fn a_flow_lists_its_steps() {
    let project = Project::new(SHOP);
    project.check(
        &["taint"],
        &expect![[r#"
        3 flows from 3 sources [complete, generation 1]
        1. sql
          src/main/java/a/Orders.java
            Orders#list(String,String): 5 parameter by of GET /orders; 7 passed to Finder#sort
          src/main/java/a/Finder.java
            Finder#sort(String): 8 passed to JdbcTemplate#execute
        2. sql
          src/main/java/a/Orders.java
            Orders#checked(HttpServletRequest): 10 result of ServletRequest#getParameter; 12 passed to Finder#count
          src/main/java/a/Finder.java
            Finder#count(String): 9 passed to JdbcTemplate#update
        3. sql
          src/main/java/a/Orders.java
            Orders#list(String,String): 5 parameter name of GET /orders; 6 passed to Finder#find
          src/main/java/a/Finder.java
            Finder#find(String): 5 concatenated; 6 passed to JdbcTemplate#queryForList
    "#]],
    );
    let reply = project.call("graph_taint", &json!({ "sinks": ["sql"], "sources": "GET /checked" }));
    expect![[r#"
        {
          "id": "sym:f50bf26efd6938",
          "kind": "method",
          "language": "java",
          "qualified_name": "a.Finder#count(String)",
          "short_name": "count",
          "file": "src/main/java/a/Finder.java",
          "line": 9,
          "note": "passed to JdbcTemplate#update"
        }"#]]
    .assert_eq(&format!("{:#}", reply["results"][0]["sink"]));
    assert_eq!(strings(&reply["results"][0]["steps"], "/short_name"), ["checked", "checked", "count"]);
    let page = project.call("graph_taint", &json!({ "limit": 1, "offset": 1 }));
    assert_eq!((&page["total"], &page["next_offset"]), (&json!(3), &json!(2)));
}

#[test]
fn sources_sinks_and_sanitizers_are_taken_by_any_name() {
    let project = Project::new(SHOP);
    for (arguments, expected) in [
        (json!({ "sanitizers": ["Text#escape"] }), &["count", "find"][..]),
        (json!({ "sanitizers": ["a.Text.check"] }), &["find", "sort"]),
        (json!({ "sanitizers": ["Text"] }), &["find"]),
        (json!({ "sanitizers": ["String#replace"] }), &["count", "find"]),
        (json!({ "sources": ["Orders#list"] }), &["find", "sort"]),
        (json!({ "sources": ["Orders"] }), &["count", "find", "sort"]),
        (json!({ "sources": ["@RequestHeader"] }), &["sort"]),
        (json!({ "sources": ["HttpServletRequest#getParameter"] }), &["count"]),
        (json!({ "sources": ["Finder#find"] }), &["find"]),
        (json!({ "sources": ["message"] }), &[]),
        (json!({ "sources": ["Text#setting"], "sinks": ["java.io.PrintStream#println"] }), &["checked"]),
        (json!({ "sinks": ["PrintStream#println"] }), &[]),
        (json!({ "sinks": ["file", "url"] }), &[]),
        (json!({ "sinks": ["JdbcTemplate#execute", "Finder#count"] }), &["count", "sort"]),
        (json!({ "sinks": ["JdbcTemplate"] }), &["count", "find", "sort"]),
    ] {
        assert_eq!(ends(&project, &arguments), expected, "{arguments}");
    }
    let text = project.text(&["taint", "--sources", "Orders#list(String,String)", "--sanitizers", "escape"]);
    assert!(text.starts_with("1 flow from 2 sources"), "{text}");
}

#[test]
fn an_unknown_name_is_an_error() {
    let project = Project::new(SHOP);
    let reply = project.call("graph_taint", &json!({ "sanitizers": ["Text#escap"] }));
    assert_eq!(reply["outcome"], "error");
    assert_eq!(strings(&reply["near_matches"], "/fqn"), ["a.Text#escape(String)"]);
    project.check(&["taint", "--sinks", "sqll"], &expect![[r#"
        error: Nothing in the index is named `sqll`. Try `search`. The categories are sql, process, file, url. Did you mean `sql`?
    "#]]);
    project.check(
        &["taint", "--sanitizers", "GET /orders"],
        &expect![[r#"
        error: The sanitizer `GET /orders` is not a method or a type.
    "#]],
    );
}

#[test]
fn only_what_could_hide_a_flow_is_a_gap() {
    let handler = |body: &str| {
        format!(
            "//- A.java\nimport org.springframework.web.bind.annotation.*;\nimport lost.Lost;\n\
             @RestController class A {{ Lost lost; Port port;\n@GetMapping(\"/a\") void a(String in) {{\n{body}\n}} }}\n\
             interface Port {{ void send(String text); }}"
        )
    };
    for (body, outcome, reason) in [
        ("lost.get().run(\"a\");", "empty_verified", None),
        ("lost.get().run(in);", "partial", Some("tainted data reaches the unresolved call run")),
        ("port.send(\"a\");", "empty_verified", None),
        ("port.send(in);", "partial", Some("tainted data reaches Port#send, which has no code in the tree")),
        ("run(in, ;", "partial", None),
    ] {
        let reply = Project::new(&handler(body)).call("graph_taint", &json!({}));
        assert_eq!(reply["outcome"], outcome, "{body}");
        assert!(reason.is_none_or(|reason| strings(&reply["gaps"], "/reason") == [reason]), "{reply}");
    }
}

#[test]
fn a_search_that_outgrows_its_budget_says_so() {
    let fields: Vec<_> = (0..24).map(|at| format!("f{at}")).collect();
    let (declared, assigned) = (fields.join(", "), fields.join(" = it; next."));
    let project = Project::new(&format!(
        "//- A.java\nclass A {{ Object {declared};\n\
         void grow(Object it) {{ A next = new A(); next.{assigned} = it; grow(next); }} }}"
    ));
    let reply = project.call("graph_taint", &json!({ "sources": "A#grow" }));
    assert_eq!(
        strings(&reply["gaps"], "/reason"),
        ["the data from here spreads too far, and was not followed to its end"]
    );
}

#[test]
fn other_languages_are_not_passed_over_in_silence() {
    let project = Project::new("//- app.py\ndef run(): pass");
    assert_eq!(project.call("graph_taint", &json!({}))["outcome"], "unsupported");
    project.write("Dao.kt", "class Dao { fun find(name: String) {} }");
    project.write(
        "A.java",
        "class A { void a(javax.servlet.ServletRequest it) { new Dao().find(it.getParameter(\"a\")); } }",
    );
    let reply = project.call("graph_taint", &json!({}));
    assert_eq!(strings(&reply["gaps"], "/reason"), ["tainted data enters `find`, and Kotlin is not followed"]);
}
