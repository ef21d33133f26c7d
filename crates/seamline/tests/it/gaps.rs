//! A gap counts only where it could change the answer.

use expect_test::expect;
use serde_json::{Value, json};

use crate::project::{Project, strings};

const METER: &str = "
//- core/pom.xml
<project><groupId>g</groupId><artifactId>core</artifactId><version>1</version></project>
//- core/src/main/java/core/Meter.java
package core;
public class Meter implements Gauge {
    public void read(int unit) {}
    public void log(String first, Object... rest) {}
    protected void guard() {}
    void tune() {}
    private void hide() {}
    public static void reset() {}
}
//- core/src/main/java/core/Gauge.java
package core;
public interface Gauge { void read(int unit); }
//- app/pom.xml
<project><groupId>g</groupId><artifactId>app</artifactId><version>1</version>
<dependencies><dependency><groupId>g</groupId><artifactId>core</artifactId><version>1</version></dependency></dependencies></project>
//- far/pom.xml
<project><groupId>g</groupId><artifactId>far</artifactId><version>1</version></project>
";

fn callers(project: &Project, method: &str) -> Value {
    project.call("neighbors", &json!({"ids": method, "direction": "in", "edge_types": "CALLS"}))
}

#[test]
fn an_unresolved_call_is_a_gap_only_if_all_that_is_known_of_it_fits() {
    let project = Project::new(METER);
    let mut previous = None;
    for (module, package, heritage, call, method, outcome) in [
        ("app", "app", "", "read(1)", "Meter#read", "partial"),
        ("app", "app", "", "read(1, 2)", "Meter#read", "empty_verified"),
        ("app", "app", "", "write(1)", "Meter#read", "empty_verified"),
        ("far", "far", "", "read(1)", "Meter#read", "empty_verified"),
        ("app", "app", "", "log(\"a\", 1, 2)", "Meter#log", "partial"),
        ("app", "app", "", "log()", "Meter#log", "empty_verified"),
        ("app", "app", "", "guard()", "Meter#guard", "empty_verified"),
        ("app", "app", "extends core.Meter", "guard()", "Meter#guard", "partial"),
        ("app", "app", "", "tune()", "Meter#tune", "empty_verified"),
        ("core", "core", "", "tune()", "Meter#tune", "partial"),
        ("core", "core", "", "hide()", "Meter#hide", "empty_verified"),
        ("core", "core", "", "reset()", "Meter#reset", "empty_verified"),
    ] {
        let path = format!("{module}/src/main/java/{package}/User.java");
        previous.replace(path.clone()).into_iter().for_each(|old| project.write(old, ""));
        let body = format!("void run(com.vendor.Pool pool) {{ pool.<core.Meter>take().{call}; }}");
        let body = if module == "far" { body.replace("<core.Meter>", "") } else { body };
        project.write(&path, format!("package {package};\nclass User {heritage} {{ {body} }}"));
        let reply = callers(&project, method);
        assert_eq!(reply["outcome"], outcome, "{call} in {module}: {reply}");
    }
}

#[test]
fn unread_code_is_a_gap_only_where_it_may_mention_the_target() {
    let project = Project::new(METER);
    let broken = "package app;\nclass Draft {\n  void a(core.Meter m) {\n    ] ] read 1 ) ;\n  }\n  void b() {}\n}\n";
    project.write("app/src/main/java/app/Draft.java", broken);
    project.write("far/src/main/java/app/Far.java", broken.replace("Draft", "Far"));
    assert_eq!(strings(&callers(&project, "Meter#read")["gaps"], "/file"), ["app/src/main/java/app/Draft.java"]);
    assert_eq!(callers(&project, "Meter#log")["outcome"], "empty_verified");

    let callees = |id| project.call("neighbors", &json!({"ids": id, "direction": "out", "edge_types": "CALLS"}));
    assert_eq!([&callees("Draft#a")["outcome"], &callees("Draft#b")["outcome"]], ["partial", "empty_verified"]);
    assert_eq!(project.call("find", &json!({"kind": "symbol", "filter": {}}))["outcome"], "complete");
}

#[test]
fn a_skipped_file_is_a_gap_for_every_tool_that_it_could_add_to() {
    let project = Project::new(METER);
    project.write("app/src/main/java/app/Blob.java", [0, 1, 2, 0, 0, 0, 159, 146, 150]);
    let find = |module| project.call("find", &json!({"kind": "symbol", "filter": {"module": module}}));
    for (reply, outcome) in [
        (callers(&project, "Meter#read"), "partial"),
        (callers(&project, "Meter#hide"), "empty_verified"),
        (find("app"), "partial"),
        (find("core"), "complete"),
        (project.call("search", &json!({"query": "meter"})), "partial"),
        (project.call("search", &json!({"query": "meter", "table": "sql"})), "empty_verified"),
        (project.call("resolve", &json!({"identifier": "Blob"})), "partial"),
    ] {
        assert_eq!(reply["outcome"], outcome, "{reply}");
    }
}

#[test]
fn ten_gaps_are_listed_and_the_rest_counted_with_those_in_tests() {
    let project = Project::new(METER);
    let calls =
        |times| format!("class User {{ void run(com.vendor.Pool p) {{\n{}}} }}", "p.take().read(1);\n".repeat(times));
    project.write("app/src/test/java/User.java", calls(2));
    project.check(
        &["callers", "Meter#read"],
        &expect![[r#"
        0 callers of Meter#read(int) [complete, generation 1]
        omitted gaps in tests: 2 (set include_tests)
    "#]],
    );
    project.write("core/src/main/java/User.java", calls(12));
    project.check(
        &["callers", "Meter#read"],
        &expect![[r#"
            0 callers of Meter#read(int) [partial, generation 2]
            gaps:
            core/src/main/java/User.java
              2,3,4,5,6,7,8,9,10,11 unresolved call p.take().read(_) (chained_receiver)
            omitted gaps in tests: 2 (set include_tests)
            omitted gaps: 2 (`seamline export` has them all)
        "#]],
    );
}
