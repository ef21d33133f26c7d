//! `get_edit_plan`, view by view.

use std::process::Command;

use expect_test::expect;
use serde_json::{Value, json};

use crate::project::{Project, strings};

const IMPL: &str = "orders/src/main/java/orders/Ledger.java";
const ESTATE: &str = r#"
//- orders/pom.xml
<project><groupId>g</groupId><artifactId>orders</artifactId><version>1</version></project>
//- orders/src/main/java/orders/Api.java
package orders;
import org.springframework.web.bind.annotation.*;
@org.springframework.boot.autoconfigure.SpringBootApplication
@RestController
class Api {
    Totals totals;
    @GetMapping("/total") long total() { return totals.sum(); }
    @GetMapping("/health") Health health() { return null; }
}
//- orders/src/main/java/orders/Health.java
package orders;
class Health {}
//- orders/src/main/java/orders/Totals.java
package orders;
interface Totals { long sum(); }
//- orders/src/main/java/orders/Ledger.java
package orders;
@org.springframework.stereotype.Service
class Ledger implements Totals {
    static int scale = 2;
    public long sum() { return round(); }
    private long round() { return scale; }
    void unused() {}
}
//- orders/src/main/java/orders/Report.java
package orders;
class Report { int width() { return Ledger.scale; } }
//- orders/src/test/java/orders/LedgerTest.java
package orders;
class LedgerTest { @org.junit.jupiter.api.Test void sums() { new Ledger().sum(); } }
//- web/pom.xml
<project><groupId>g</groupId><artifactId>web</artifactId><version>1</version></project>
//- web/src/main/java/Web.java
@org.springframework.boot.autoconfigure.SpringBootApplication
class Web {
    org.springframework.web.client.RestTemplate rest;
    void show() { rest.getForObject("http://orders/total", Long.class); }
}
//- notes.txt
plain
"#;

fn plan(project: &Project, arguments: &Value) -> Value {
    project.call("get_edit_plan", arguments)
}

#[test]
fn a_file_has_every_section() {
    Project::new(ESTATE).check(&["plan", IMPL], &expect![[r#"
        Edit plan for Ledger.java [complete, generation 1]
        risk: high (reached from 1 other service: web; 2 callers; 1 route)
        confidence: high (a fresh index, with no gap that bears on this)
        symbols (5):
        orders/src/main/java/orders/Ledger.java
          2 Ledger: SERVICE
          5 Ledger#sum(): 1 caller
          4 Ledger#scale: 1 user
          6 Ledger#round(): method
          7 Ledger#unused(): method
        callers (3):
        orders/src/main/java/orders/Api.java
          7 Api#total(): calls sum at 7 through Totals
        orders/src/main/java/orders/Report.java
          2 Report#width(): uses scale at 2
        orders/src/test/java/orders/LedgerTest.java
          2 LedgerTest#sums(): calls sum, new Ledger at 2
        routes (1):
        orders/src/main/java/orders/Api.java
          7 GET /total: total reaches sum in 1 step; called by web
        tests (1):
        orders/src/test/java/orders/LedgerTest.java
          2 LedgerTest: #sums calls Ledger.sum
        run: (cd ./orders && mvn test -Dtest=LedgerTest)
        related files (3):
        orders/src/main/java/orders/Totals.java: is inherited: Totals
        orders/src/main/java/orders/Api.java: calls sum
        orders/src/main/java/orders/Report.java: uses Ledger, scale
        next: See whether Totals.java must change too.
        next: Check what the callers expect.
        next: Keep the routes compatible for the services that call them. (trace {"ids":["route:3509e40c7d6db6"],"direction":"in","cross_service":true})
        next: Run the tests.
        next: Review the edit once it is made. (get_change_risks {})
    "#]]);
}

#[test]
fn a_symbol_has_only_what_reaches_it() {
    let project = Project::new(ESTATE);
    let reply = plan(&project, &json!({"symbols": "Ledger#round"}));
    assert_eq!(strings(&reply["callers"], "/fqn"), ["orders.Ledger#sum()"]);
    assert_eq!(strings(&reply["routes"], "/fqn"), ["GET /total"]);
    assert_eq!(reply["services"], json!(["web"]));

    let reply = plan(&project, &json!({"symbols": "Ledger#unused"}));
    assert_eq!((&reply["callers"], &reply["routes"]), (&json!([]), &json!([])));
    assert_eq!([&reply["risk"]["level"], &reply["confidence"]["level"]], ["low", "high"]);
}

#[test]
fn a_type_in_a_handlers_signature_affects_its_route() {
    let reply = plan(&Project::new(ESTATE), &json!({"symbols": "Health"}));
    assert_eq!(strings(&reply["routes"], "/fqn"), ["GET /health"]);
}

#[test]
fn a_call_on_a_sibling_subtype_is_no_use() {
    let project = Project::new(
        r#"//- Jobs.java
abstract class Job { void run() { step(); } abstract void step(); }
abstract class Batch extends Job {}
class Nightly extends Batch { void step() {} }
class Mail extends Job { void step() {} }
//- Api.java
import org.springframework.web.bind.annotation.*;
@RestController class Api {
    @GetMapping("/step") void step(Batch job) { job.step(); }
    @GetMapping("/batch") void batch(Batch job) { job.run(); }
    @GetMapping("/mail") void mail(Mail job) { job.run(); }
}"#,
    );
    let mail = plan(&project, &json!({"symbols": "Mail#step"}));
    assert_eq!(strings(&mail["callers"], "/fqn"), ["Job#run()"]);
    assert_eq!(strings(&mail["routes"], "/fqn"), ["GET /mail"]);
    assert_eq!(mail["related_files"], json!([]));
    let nightly = plan(&project, &json!({"symbols": "Nightly#step"}));
    assert_eq!(strings(&nightly["routes"], "/fqn"), ["GET /step", "GET /batch"]);
}

#[test]
fn a_subject_can_be_spelled_in_many_ways() {
    let project = Project::new(ESTATE);
    let absolute = project.root().join(IMPL).display().to_string();
    let expected = plan(&project, &json!({"paths": IMPL}))["callers"].clone();
    for spelling in [&absolute, "Ledger.java", r".\orders\src\main\java\orders\Ledger.java", "orders.Ledger"] {
        assert_eq!(plan(&project, &json!({"paths": spelling}))["callers"], expected, "{spelling}");
    }
    assert_eq!(strings(&plan(&project, &json!({"paths": "GET /total"}))["symbols"], "/fqn"), ["orders.Api#total()"]);
    assert_eq!(strings(&plan(&project, &json!({"paths": "web"}))["symbols"], "/fqn")[0], "Web");
    assert!(!project.text(&["plan", IMPL, "--no-routes"]).contains("routes"));
}

#[test]
fn coverage_comes_first() {
    let project = Project::new(ESTATE);
    let outcome = |paths: &[&str]| plan(&project, &json!({"paths": paths}))["outcome"].clone();
    assert_eq!([outcome(&[]), outcome(&["../x"]), outcome(&["notes.txt"])], ["error", "error", "unsupported"]);
    let typo = plan(&project, &json!({"paths": "orders/Ledgr.java"}));
    assert!(typo["message"].as_str().is_some_and(|message| message.contains(IMPL)), "{typo}");

    let reply = plan(&project, &json!({"paths": [IMPL, "notes.txt"]}));
    assert_eq!([&reply["outcome"], &reply["confidence"]["level"], &reply["risk"]["level"]], ["partial", "low", "high"]);
    assert_eq!(strings(&reply["gaps"], "/file"), ["notes.txt"]);

    project.write("web/src/main/java/Ledger.java", "class Ledger {}");
    assert_eq!(outcome(&["Ledger.java"]), "ambiguous");
    project.write(
        "orders/src/main/java/orders/Half.java",
        "package orders; class Half { void a(Ledger l) { l.unused(; } }",
    );
    let reply = plan(&project, &json!({"symbols": "orders.Ledger#unused"}));
    assert_eq!([&reply["outcome"], &reply["confidence"]["level"]], ["partial", "medium"]);
}

#[test]
fn cursors_page_through_a_section_within_the_budget() {
    let project = Project::new("//- Core.java\nclass Core { static void run() {} }");
    for n in 0..60 {
        project.write(
            format!("{}User{n}.java", "deep/".repeat(40)),
            format!("class User{n} {{ void go() {{ Core.run(); }} }}"),
        );
    }
    let ids =
        |reply: &Value| strings(&reply["callers"], "/evidence_id").into_iter().map(str::to_owned).collect::<Vec<_>>();
    let (mut paged, mut cursor, mut last) = (Vec::new(), Value::Null, Value::Null);
    loop {
        let reply = plan(&project, &json!({"paths": "Core.java", "cursor": cursor}));
        assert!(reply.to_string().len() <= 10_000 && reply["totals"]["callers"] == 60, "{reply}");
        paged.extend(ids(&reply));
        last = std::mem::replace(&mut cursor, reply["cursors"]["callers"].clone()).as_str().map_or(last, Value::from);
        if cursor.is_null() {
            break;
        }
    }
    assert_eq!(paged, ids(&plan(&project, &json!({"paths": "Core.java", "limit": 100}))));

    project.write("Late.java", "class Late { void go() { Core.run(); } }");
    let later = ids(&plan(&project, &json!({"paths": "Core.java", "limit": 100})));
    assert!(paged.iter().all(|id| later.contains(id)));
    for cursor in [last, json!("nonsense")] {
        assert_eq!(plan(&project, &json!({"paths": "Core.java", "cursor": cursor}))["outcome"], "error");
    }
}

#[test]
fn files_that_share_commits_are_related() {
    let project = Project::new(ESTATE);
    let git = |arguments: &str| {
        let settings = "-c user.name=t -c user.email=t@example.com -c commit.gpgsign=false".split(' ');
        let output = Command::new("git").current_dir(project.root()).args(settings).args(arguments.split(' ')).output();
        assert!(output.is_ok_and(|output| output.status.success()), "{arguments}");
    };
    let by_history = || {
        let reply = plan(&project, &json!({"symbols": "Health"}));
        let files =
            reply["related_files"].as_array().into_iter().flatten().filter(|it| it["provenance"] == "co_change");
        files.map(|it| format!("{} {}", it["file"], it["reason"])).collect::<Vec<_>>()
    };
    git("init --quiet");
    assert!(by_history().is_empty());
    git("add .");
    git("commit --quiet -m first");
    for round in 0..2 {
        project.write(
            "orders/src/main/java/orders/Health.java",
            format!("package orders; class Health {{ int a{round}; }}"),
        );
        project.write("docs/sant\u{e9}.md", format!("{round}"));
        git("add .");
        git("commit --quiet -m next");
    }
    assert_eq!(by_history(), ["\"docs/sant\u{e9}.md\" \"changed with it in 2 of 3 commits\""]);
}

#[test]
fn source_is_added_on_request() {
    let reply = plan(&Project::new(ESTATE), &json!({"symbols": "Ledger#sum", "include_source": true}));
    assert_eq!(strings(&reply["symbols"], "/source"), ["5: public long sum() { return round(); }"]);
}
