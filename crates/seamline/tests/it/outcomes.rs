//! Wherever the only answer hides, the reply is `partial`. Where it could not hide, the reply is not.

use serde_json::{Value, json};

use crate::project::{Project, strings};

const ESTATE: &str = r#"
//- core/pom.xml
<project><groupId>g</groupId><artifactId>core</artifactId><version>1</version></project>
//- core/src/main/java/core/Meter.java
package core;
public class Meter {
    public void read(int unit) {}
    public int getTotal() { return 1; }
    public Meter plus(Meter other) { return other; }
    void tune() {}
}
//- core/src/main/java/core/Gauge.java
package core;
public interface Gauge {}
//- core/src/main/java/core/Api.java
package core;
import org.springframework.web.bind.annotation.*;
@RestController
class Api {
    org.springframework.kafka.core.KafkaTemplate<String, String> kafka;
    @GetMapping("/meters/{id}") void one() { kafka.send("readings", "1"); }
}
//- app/pom.xml
<project><groupId>g</groupId><artifactId>app</artifactId><version>1</version>
<dependencies><dependency><groupId>g</groupId><artifactId>core</artifactId><version>1</version></dependency></dependencies></project>
//- far/pom.xml
<project><groupId>g</groupId><artifactId>far</artifactId><version>1</version></project>
"#;

const USER: &str = r#"import core.*;
@Service class User implements Gauge {
    @Autowired Meter meter;
    void run() { meter.read(1); rest.getForObject("http://core/meters/1", Zebra.class); }
    @KafkaListener(topics = Topics.READINGS_TOPIC) void hear(String reading) {}
}
"#;

const IN_APP: &str = "app/src/main/java/app/User.java";
const ALL: &str = "read implementers injectors references clients listeners declaration";

/// Asks each question, and keeps those whose reply is `partial` and names `place`.
#[track_caller]
fn doubted(project: &Project, questions: &str, place: &str) -> String {
    let hop = |id: &str, direction, kind| {
        project.call("neighbors", &json!({"ids": id, "direction": direction, "edge_types": kind}))
    };
    let is_doubted = |question: &&str| {
        let reply: Value = match *question {
            "implementers" => hop("Gauge", "in", "IMPLEMENTS"),
            "injectors" => hop("Meter", "in", "INJECTS"),
            "references" => hop("Meter", "in", "REFERENCES"),
            "clients" => hop("GET /meters/{id}", "in", "HTTP_CALLS"),
            "listeners" => hop("readings", "out", "ASYNC_CALLS"),
            "declaration" => project.call("resolve", &json!({"identifier": "User"})),
            "text" => project.call("search", &json!({"query": "zebra"})),
            method => hop(&format!("Meter#{method}"), "in", "CALLS"),
        };
        let is_partial = reply["outcome"] == "partial";
        assert!(reply["success"] == true, "{question}: {reply}");
        assert_eq!(is_partial, strings(&reply["gaps"], "/file").iter().any(|file| file.starts_with(place)), "{reply}");
        is_partial
    };
    questions.split(' ').filter(is_doubted).collect::<Vec<_>>().join(" ")
}

fn status(project: &Project) -> Value {
    serde_json::from_str(&project.text(&["status", "--format", "json"])).expect("JSON")
}

fn estate_with(path: &str, text: impl AsRef<[u8]>) -> Project {
    let project = Project::new(ESTATE);
    project.write(path, text);
    project
}

#[test]
fn unread_code_is_a_gap_for_all_that_it_mentions() {
    for (path, text) in [
        (IN_APP, format!("package app;\n{}", USER.replace("class User", "clas User"))),
        (IN_APP, format!("package app;\n<<<<<<< ours\nclass Other {{}}\n=======\n{USER}>>>>>>> theirs\n")),
        ("app/src/main/groovy/User.groovy", USER.to_owned()),
        ("app/src/main/scala/User.scala", USER.to_owned()),
    ] {
        let project = estate_with(path, text);
        assert_eq!(doubted(&project, &format!("{ALL} getTotal"), path), ALL, "{path}");
        assert_eq!(strings(&status(&project)["unread"], "/file").last(), Some(&path));
    }
}

#[test]
fn unread_code_is_no_gap_for_what_it_cannot_name() {
    let questions = format!("{ALL} tune text");
    let project = estate_with("app/src/main/scala/Other.scala", "package app\nclass Other { def a() = tune() }");
    assert_eq!(doubted(&project, &questions, "app"), "");
    let project = estate_with("far/src/main/groovy/User.groovy", USER);
    assert_eq!(doubted(&project, &questions, "far"), "clients listeners declaration text");
    let project = estate_with("app/src/test/groovy/User.groovy", USER);
    assert_eq!(doubted(&project, &questions, "app"), "");
    let project = estate_with(IN_APP, "class Other {\n  void a() {\n    ] Meter Gauge readings ) ;\n  }\n}");
    assert_eq!(doubted(&project, &questions, IN_APP), "references");
}

#[test]
fn other_jvm_languages_call_a_method_without_naming_it() {
    let (path, questions) = ("app/src/main/groovy/app/Dial.groovy", "read getTotal plus");
    let project = estate_with(path, "package app\ndef sum(core.Meter a) { (a + a).total }");
    assert_eq!(doubted(&project, questions, path), "getTotal plus");
    project.write(path, "package app\nclass Dial extends core.Meter {}");
    assert_eq!(doubted(&project, "read", path), "");
    project.write("app/src/main/java/User.java", "import app.Dial;\nclass User { void a(Dial it) { it.read(1); } }");
    assert_eq!(doubted(&project, "read", path), "read");
}

#[test]
fn an_unread_import_is_a_gap_for_the_names_that_its_file_uses() {
    let project = estate_with(IN_APP, "package app;\n/* import core.*;\nclass Other implements Gauge {}");
    assert_eq!(doubted(&project, "implementers references", IN_APP), "implementers");
}

#[cfg(unix)]
#[test]
fn an_unread_build_file_is_a_gap_for_the_names_that_its_module_uses() {
    let project = estate_with(IN_APP, "import core.Meter;\nclass User { void a(Meter it) { it.read(1); } }");
    std::fs::remove_file(project.root().join("app/pom.xml")).unwrap();
    std::os::unix::fs::symlink("nowhere", project.root().join("app/pom.xml")).unwrap();
    assert_eq!(doubted(&project, "read getTotal references implementers", "app/pom.xml"), "read references");
}

#[test]
fn an_empty_lookup_names_the_languages_that_are_not_indexed() {
    let project = estate_with("web/user.php", "<?php class User extends Zebra {}");
    assert_eq!(doubted(&project, &format!("{ALL} text"), "web/user.php"), "clients declaration text");
    assert_eq!(project.call("search", &json!({"query": "meter"}))["outcome"], "complete");
}

#[cfg(unix)]
#[test]
fn what_the_walk_cannot_get_at_is_a_gap() {
    let (elsewhere, questions) = (Project::new("//- User.java\nclass User {}"), format!("{ALL} text"));
    for (link, target, expected) in [
        ("app/src/User.java", elsewhere.root().join("User.java"), questions.as_str()),
        ("app/src/User.java", elsewhere.root().join("Gone.java"), &questions),
        ("app/src/shared", elsewhere.root().to_owned(), &questions),
        ("far/src/shared", elsewhere.root().to_owned(), "clients listeners declaration text"),
        ("app/logs", elsewhere.root().to_owned(), ""),
    ] {
        let project = estate_with("app/src/Other.java", "");
        project.write("far/src/Other.java", "");
        std::os::unix::fs::symlink(target, project.root().join(link)).unwrap();
        assert_eq!(doubted(&project, &questions, link), expected, "{link}");
        assert_eq!(strings(&status(&project)["unread"], "/file"), [link]);
    }
}
