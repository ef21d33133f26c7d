//! Files as people have them. Each gives the clean file's result, or a gap that names the cause.

use serde_json::{Value, json};

use crate::project::{Project, sections, strings};

const JAVA: &str = "web/src/main/java/Web.java";
const YAML: &str = "web/src/main/resources/application.yml";
const PROPERTIES: &str = "web/src/main/resources/application.properties";
const POM: &str = "web/pom.xml";
const GRADLE: &str = "job/build.gradle";
const URL: &str = "base + path";

/// Every file has a say in [`facts`]. A `§` stands for text that is not ASCII.
const ESTATE: &str = r#"
//- web/src/main/java/Web.java
import org.springframework.beans.factory.annotation.Value;
// §
@org.springframework.boot.autoconfigure.SpringBootApplication
class Web {
    org.springframework.web.client.RestTemplate rest;
    @Value("${base}") String base;
    @Value("${path}") String path;
    void load() {
        rest.getForObject(base + path, String.class);
    }
    void greet() { lib.Lib.run(); }
}
//- web/src/main/resources/application.yml
# §
base: http://orders/v1
//- web/src/main/resources/application.properties
# §
path=/open
//- web/pom.xml
<project><groupId>g</groupId><artifactId>web</artifactId>
<name>§</name>
<dependencies><dependency><groupId>g</groupId><artifactId>lib</artifactId></dependency></dependencies>
</project>
//- job/build.gradle
// §
dependencies { implementation 'g:lib:1' }
//- job/src/main/java/Job.java
class Job { void work() { lib.Lib.run(); } }
//- lib/pom.xml
<project><groupId>g</groupId><artifactId>lib</artifactId><version>1</version></project>
//- lib/src/main/java/lib/Lib.java
package lib; public class Lib { public static void run() {} }
//- lib/src/main/java/Ignored.java
class Ignored { void work() { lib.Lib.run(); } }
//- lib/src/main/java/Excluded.java
class Excluded { void work() { lib.Lib.run(); } }
//- .gitignore
Ignored.java
# §
//- seamline.toml
# §
exclude = ["Excluded.java"]
"#;

const CLEAN: [&str; 3] = ["Job#work()", "Web#greet()", "orders GET /v1/open"];

/// The estate, with one text replaced in each of some files.
fn edited(edits: &[(&str, &str, &str)]) -> Project {
    let project = Project::new(ESTATE);
    for (path, text) in sections(ESTATE) {
        for (_, old, new) in edits.iter().filter(|edit| edit.0 == path) {
            assert!(text.contains(old));
            project.write(path, text.replace(old, new));
        }
    }
    project
}

/// The callers of the library's method, and the clients.
fn facts(project: &Project) -> Vec<String> {
    let export = project.export();
    let run =
        &export.iter().find(|row| row["fqn"] == "lib.Lib#run()" && row["file"].is_string()).expect("a method")["id"];
    let calls_run =
        |id: &Value| export.iter().any(|it| it["edge_type"] == "CALLS" && it["from"] == *id && it["to"] == *run);
    let rows =
        export.iter().filter(|row| row["kind"] == "client" || (row["kind"] == "symbol" && calls_run(&row["id"])));
    let mut facts: Vec<_> = rows.map(|row| row["fqn"].as_str().expect("a name").to_owned()).collect();
    facts.sort();
    facts
}

#[track_caller]
fn assert_status(project: &Project, expected: &[(&str, u32, &str)]) {
    let status = project.text(&["status"]);
    let places = status.lines().take_while(|line| !line.contains("not in the local caches"));
    assert_eq!(places.filter(|line| line.starts_with("  ")).count(), expected.len(), "{status}");
    for (file, line, cause) in expected {
        let below = status.lines().skip_while(|it| it != file).skip(1).take_while(|it| it.starts_with("  "));
        assert!(below.into_iter().any(|it| it.starts_with(&format!("  {line} ")) && it.contains(cause)), "{status}");
    }
}

fn with_bytes(text: &str, bytes: &[u8]) -> Vec<u8> {
    text.split('§').map(str::as_bytes).collect::<Vec<_>>().join(bytes)
}

#[test]
fn encodings_and_line_ends_change_nothing() {
    let savers: [fn(&str) -> Vec<u8>; 7] = [
        |text| format!("\u{feff}\u{feff}{}\x1a", text.replace('\n', "\r\n")).into(),
        |text| text.replace('\n', "\r").into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        |text| with_bytes(text, b"Gr\xf6\xdfe"),
        |text| with_bytes(text, b"\xb6\xa9\xb5\xa5\xb7\xfe\xce\xf1"),
        // In Shift-JIS, the last character ends with the byte of a backslash.
        |text| with_bytes(text, b"\x92\x8d\x95\xb6\x82\xcc\x95\x5c"),
    ];
    for (index, save) in savers.into_iter().enumerate() {
        let project = Project::new("");
        for (path, text) in sections(&format!("{ESTATE}//- allowed\n# §\nweb -> orders GET /v1/open")) {
            project.write(path, save(&text));
        }
        assert_eq!(facts(&project), CLEAN, "{index}");
        assert_status(&project, &[]);
        let check = project.text(&["check", "--allowlist", project.root().join("allowed").to_str().unwrap()]);
        assert_eq!(check.matches("unused allowlist entry").count(), 1, "{check}");
        assert!(check.contains("entry: web -> orders GET /v1/open\n"), "{check}");
    }
}

#[test]
fn the_declared_encoding_settles_how_a_file_is_read() {
    let maven: fn(&str) -> String = |name| {
        let property = format!("<project.build.sourceEncoding>{name}</project.build.sourceEncoding>");
        format!("<project><properties>{property}</properties></project>")
    };
    let gradle: fn(&str) -> String = |name| format!("compileJava.options.encoding = '{name}'");
    for (file, declare) in [("pom.xml", maven), ("build.gradle", gradle)] {
        let project = Project::new("");
        project.write("src/main/java/订单 é/A.java", b"class A\xd6\xd0 {}");
        for (encoding, name) in [("GBK", "A中"), ("ISO-8859-1", "AÖÐ"), ("Shift_JIS", "Aﾖﾐ")] {
            project.write(file, declare(encoding));
            let reply = project.call("resolve", &json!({"identifier": "订单 é/A.java:1"}));
            assert_eq!(reply["node"]["fqn"], name, "{reply}");
        }
    }
}

#[test]
fn escapes_are_read() {
    let project = edited(&[
        (JAVA, "Lib.run", r"Lib.\u0072un"),
        (YAML, "http://orders/v1", r#""http://orders/\u00761""#),
        (PROPERTIES, "path=/open", r"\u0070ath=/\u006fpen"),
        (POM, "§", "R & D &oslash;"),
    ]);
    assert_eq!(facts(&project), CLEAN);
    assert_status(&project, &[]);
}

fn conflict(ours: &str, theirs: &str) -> String {
    format!("<<<<<<< HEAD\n{ours}\n||||||| base\n{theirs}\n=======\n{theirs}\n>>>>>>> topic")
}

#[test]
fn the_first_side_of_a_conflict_is_read() {
    let sides = [
        (JAVA, "    void greet() { lib.Lib.run(); }", "void wave() { lib.Lib.run(); }"),
        (YAML, "base: http://orders/v1", "base: http://orders/v2"),
        (PROPERTIES, "path=/open", "path=/closed"),
        (POM, "<name>§</name>", "<name>"),
        (GRADLE, "// §", "/*"),
        (".gitignore", "Ignored.java", "web"),
    ];
    let conflicts = sides.map(|(file, ours, theirs)| (file, ours, conflict(ours, theirs)));
    let project = edited(&conflicts.each_ref().map(|(file, ours, both)| (*file, *ours, both.as_str())));
    assert_eq!(facts(&project), CLEAN);
    let places = [(JAVA, 11), (JAVA, 13), (YAML, 2), (PROPERTIES, 2), (POM, 2), (GRADLE, 1), (".gitignore", 1)];
    assert_status(&project, &places.map(|(file, line)| (file, line, "merge conflict")));

    project.write("allowed", conflict("a -> b GET /", "a -> c GET /"));
    let check = project.text(&["check", "--allowlist", project.root().join("allowed").to_str().unwrap()]);
    assert!(check.contains("merge conflict marker on line 1"), "{check}");
    project.write("seamline.toml", conflict("exclude = []", "include = []"));
    assert!(project.text(&["index"]).starts_with("error: seamline.toml, line 1: a merge conflict marker"));
}

#[test]
fn half_typed_files_lose_only_the_broken_part() {
    let project = edited(&[
        (JAVA, "void load() {", "void load() { int a = ;"),
        (YAML, "# §", "other: \"half"),
        (PROPERTIES, "# §", r"folder=C:\users"),
        (POM, "<dependencies>", "<dependencies"),
        (GRADLE, "// §", "/* half"),
    ]);
    assert_eq!(facts(&project), CLEAN);
    let causes = [
        (JAVA, 8, "expected"),
        (YAML, 1, "broken YAML"),
        (PROPERTIES, 1, "hex digits"),
        (POM, 3, "not valid XML"),
        (GRADLE, 1, "lacks a closing `*/`"),
    ];
    assert_status(&project, &causes);
}

#[test]
fn a_library_keeps_its_callers_while_its_pom_is_broken() {
    let project = edited(&[("lib/pom.xml", "</groupId>", "</group>")]);
    assert_eq!(facts(&project), CLEAN);
    assert_status(&project, &[("lib/pom.xml", 1, "not valid XML")]);
}

#[test]
fn long_code_still_gives_a_url() {
    for url in [
        format!("{URL}{}", r#" + """#.repeat(5_000)),
        format!("new StringBuilder(base).append(path){}.toString()", r#".append("")"#.repeat(2_000)),
    ] {
        assert_eq!(facts(&edited(&[(JAVA, URL, &url)])), CLEAN, "{}", &url[..30]);
    }
    let appends = format!(r#"String url = {URL}; {} rest.getForObject(url"#, r#"url += "";"#.repeat(2_000));
    assert_eq!(facts(&edited(&[(JAVA, "rest.getForObject(base + path", &appends)])), CLEAN);
}

#[test]
fn nesting_over_the_limit_is_named() {
    let project = edited(&[
        (JAVA, URL, &format!("base{}", ".trim()".repeat(5_000))),
        (YAML, "# §", &format!("deep: {}{}", "[".repeat(100), "]".repeat(100))),
        (POM, "§", &"<a>".repeat(10_000)),
        (GRADLE, "// §", &"a {".repeat(10_000)),
    ]);
    assert_eq!(facts(&project)[..2], CLEAN[..2]);
    let causes = [(JAVA, 9, "too deeply"), (YAML, 1, "64 deep"), (POM, 2, "256 levels"), (GRADLE, 1, "100 levels")];
    assert_status(&project, &causes);
}

#[test]
fn a_file_over_the_limit_is_a_gap() {
    let project = Project::new("//- A.java\nclass A { void run() {} }");
    std::fs::File::create(project.root().join("Huge.java")).unwrap().set_len((64 << 20) + 1).unwrap();
    let reply = project.call("neighbors", &json!({"ids": "A#run", "direction": "in", "edge_types": "CALLS"}));
    assert_eq!(reply["outcome"], "partial");
    assert!(strings(&reply["gaps"], "/reason")[0].contains("over the limit of 64 MiB"), "{reply}");
}

#[cfg(unix)]
#[test]
fn links_neither_loop_nor_hide_a_file() {
    let project = Project::new(ESTATE);
    project.write("shared.txt", "a: b");
    let links =
        [("web/src/up", ".."), ("a", "b"), ("b", "a"), ("Copy.java", JAVA), ("job/bootstrap.yml", "../shared.txt")];
    for (link, target) in links {
        std::os::unix::fs::symlink(target, project.root().join(link)).unwrap();
    }
    assert_eq!(facts(&project), CLEAN);
    assert_status(&project, &[("job/bootstrap.yml", 1, "is a link")]);
}
