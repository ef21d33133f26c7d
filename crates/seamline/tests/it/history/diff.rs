//! `graph_diff` and `seamline diff`.

use std::collections::BTreeSet;

use expect_test::expect;
use serde_json::{Value, json};

use super::{CART, CART_FILE};
use crate::project::{Project, sections, strings};

/// A repository with two commits. The second writes `after` over the first, where an empty file is a removal.
fn history(before: &str, after: &str) -> Project {
    let project = Project::committed(before);
    for (path, text) in sections(after) {
        if text.is_empty() { project.git_in("", &["rm", "-q", path]) } else { project.write(path, text) }
    }
    project.commit("");
    project
}

fn diff(project: &Project, flags: &[&str]) -> Value {
    let text = project.text(&[&["diff", "HEAD~1", "HEAD", "--format", "json"], flags].concat());
    serde_json::from_str(&text).expect("JSON")
}

/// The text, without the hashes of the commits.
fn listing(project: &Project) -> String {
    project.text(&["diff", "HEAD~1", "HEAD"]).split_once(": ").expect("a headline").1.to_owned()
}

#[test]
fn it_agrees_with_the_difference_of_two_fresh_exports() {
    let project = Project::shop();
    project.write("a/lombok.config", "");
    project.write("a/Tag.java", "@lombok.Getter class Tag { String name; }");
    project.write("a/Gone.java", "class Gone { Runnable task = new Runnable() { public void run() {} }; }");
    project.commit("");
    let symbols = || -> BTreeSet<String> {
        let own = project.export().into_iter().filter(|it| it["kind"] == "symbol" && it["file"].is_string());
        own.filter_map(|it| it["id"].as_str().map(str::to_owned)).collect()
    };
    let before = symbols();
    project.write("a/lombok.config", "lombok.accessors.fluent = true\n");
    project.git_in("", &["rm", "-q", "a/Gone.java"]);
    project.write("a/new.py", "def fresh():\n    pass\n");
    project.commit("");
    let (after, reply) = (symbols(), diff(&project, &["--include-tests", "--limit", "1000"]));
    let ids = |list: &str| strings(&reply[list], "/id").into_iter().map(str::to_owned).collect::<BTreeSet<_>>();
    assert_eq!((ids("added"), ids("removed")), (&after - &before, &before - &after));
    assert!(strings(&reply["added"], "/qualified_name").contains(&"Tag#name()"));
    assert_eq!(reply["counts"]["unchanged"], (&before & &after).len());
}

#[test]
fn a_reformatting_changes_nothing() {
    let project = history(
        "//- A.java\nenum A { X, Y; int f(int a) { return a+1; } String s = \"\"\"\n  a\n  \"\"\"; }\n\
         //- b.py\ndef f(a):\n  if a:\n    return [1, 2]\nclass B:\n  def g(self): pass\n\
         //- c.go\npackage c\nfunc F() int { return G(1, 2) }\nfunc G(a, b int) int { return a }\n\
         //- d.ts\nexport class D { f(a: number) { return [a]; } }\n\
         //- E.kt\nclass E(val a: Int) { fun f() = a + 1 }\n",
        "//- A.java\n/** Doc. */\nenum A {\n  X,\n  Y,\n  ;\n  int f( int a ) {\n    // One more.\n    return a + 1;\n  }\n\
         String s = \"\"\"\n      a\n      \"\"\";\n}\n\
         //- b.py\n# Top.\ndef f(a):\n    if a:  # Why.\n        return [1,\n  2]\n\n\nclass B:\n    def g(self): pass\n\
         //- c.go\npackage c\n\n// F is one.\nfunc F() int {\n\treturn G(\n\t\t1,\n\t\t2,\n\t)\n}\nfunc G(a, b int) int { return a }\n\
         //- d.ts\n// Top.\nexport class D {\n  f(a: number) {\n    return [\n      a,\n    ];\n  }\n}\n\
         //- E.kt\nclass E(\n    val a: Int,\n) {\n    /* Next. */\n    fun f() =\n        a + 1\n}\n",
    );
    let reply = diff(&project, &[]);
    assert_eq!(reply["outcome"], "empty_verified", "{reply}");
    assert!(reply["counts"]["unchanged"].as_u64() > Some(15));
}

#[test]
fn each_edit_is_a_change_of_the_symbol_that_holds_it() {
    let project = history(
        "//- A.java\nclass A { int same; int limit = 1; void body() { int a; } void marked() {} void wider(int a) {} }\n\
         //- B.java\nenum B { X, Y }\n\
         //- C.java\nclass C { static { int a; } }\n\
         //- old/D.java\ninterface D {}\n\
         //- e.py\ndef nested(a):\n    if a:\n        a()\n    a()\ndef text():\n    return \"\"\"one\"\"\"\n",
        "//- A.java\nclass A { int same; int limit = 2; void body() { long a; } @Deprecated void marked() {} void wider(long a) {} }\n\
         //- B.java\nenum B { Y, X }\n\
         //- C.java\nclass C { static { long a; } }\n\
         //- old/D.java\n//- new/D.java\ninterface D {}\n\
         //- e.py\ndef nested(a):\n    if a:\n        a()\n        a()\ndef text():\n    return \"\"\"two\"\"\"\n",
    );
    expect![[r#"
        1 symbol added, 1 removed, 7 changed, 11 unchanged [complete, generation 0]
        A.java
          - 1 A#wider(int)
          + 1 A#wider(long)
          ~ 1 A#limit (field)
          ~ 1 A#body()
          ~ 1 A#marked()
        B.java
          ~ 1 B (enum)
        C.java
          ~ 1 C (class)
        e.py
          ~ 1 nested
          ~ 5 text
        new/D.java
          > 1 D (interface) from old/D.java
    "#]]
    .assert_eq(&listing(&project));
}

#[test]
fn routes_and_links_come_and_go() {
    let client = |path: &str| {
        format!(
            "//- web/src/main/java/Web.java\nimport org.springframework.web.client.RestTemplate;\n\
             class Web {{ RestTemplate rest; void load() {{\n\
             rest.getForObject(\"http://orders/old\", String.class);\n\
             rest.getForObject(\"http://orders/{path}\", String.class); }} }}\n"
        )
    };
    let server = |path: &str, variable: &str| {
        format!(
            "//- orders/src/main/java/Orders.java\nimport org.springframework.web.bind.annotation.*;\n\
             @RestController class Orders {{\n@GetMapping(\"/{path}\") String list() {{ return null; }}\n\
             @GetMapping(\"/one/{{{variable}}}\") String one() {{ return null; }} }}\n"
        )
    };
    let builds = ["web", "orders"].map(|name| {
        format!(
            "//- {name}/pom.xml\n<project><artifactId>{name}</artifactId></project>\n//- {name}/Dockerfile\nFROM x\n"
        )
    });
    let project =
        history(&(builds.concat() + &client("one/1") + &server("old", "id")), &(client("new") + &server("new", "key")));
    expect![[r#"
        0 symbols added, 0 removed, 3 changed, 5 unchanged [complete, generation 0]
        orders/src/main/java/Orders.java
          ~ 3 Orders#list()
          ~ 4 Orders#one()
        web/src/main/java/Web.java
          ~ 2 Web#load()
        routes:
          - orders GET /old  orders/src/main/java/Orders.java:3
          + orders GET /new  orders/src/main/java/Orders.java:3
        links:
          - web -> orders GET /old  web/src/main/java/Web.java:3
          - web -> orders GET /one/{id}  web/src/main/java/Web.java:4
          + web -> orders GET /new  web/src/main/java/Web.java:4
          + web -> orders GET /old (broken)  web/src/main/java/Web.java:3
    "#]]
    .assert_eq(&listing(&project));
}

#[test]
fn tests_are_counted_and_unread_code_is_a_gap() {
    let project = history(CART, "//- src/test/java/CartTest.java\ninterface CartTest {}\n");
    let reply = diff(&project, &[]);
    assert_eq!((&reply["counts"]["added"], &reply["omitted"][0]["what"]), (&json!(0), &json!("tests")));
    assert_eq!(strings(&diff(&project, &["--include-tests"])["added"], "/short_name"), ["CartTest"]);

    project.swap(CART_FILE, "public String", "= ) public String");
    project.commit("");
    assert_eq!(strings(&diff(&project, &[])["gaps"], "/file"), [CART_FILE]);
}

#[test]
fn a_long_reply_is_cut_and_its_counts_are_not() {
    let fields: Vec<_> = (0..300).map(|at| format!("int field{at};")).collect();
    let project =
        history(CART, &format!("//- Wide.java\ninterface Wide {{ {} }}\n", fields.concat().replace(';', " = 1;")));
    let cut = diff(&project, &[]);
    let shown = strings(&cut["added"], "/id").len();
    assert!(cut.to_string().len() < 10_000 && shown > 30, "{shown}");
    assert_eq!((&cut["counts"]["added"], &cut["omitted"][0]["count"]), (&json!(301), &json!(301 - shown)));
    let rest = diff(&project, &["--offset", &shown.to_string(), "--limit", "1000"]);
    assert_eq!(strings(&rest["added"], "/id").len(), 301 - shown);
}
