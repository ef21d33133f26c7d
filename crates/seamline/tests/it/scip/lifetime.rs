//! The overlay as an input: through edits, rebuilds, a server, and its removal.

use std::fs;

use expect_test::expect;
use serde_json::{Value, json};

use super::{PAYMENT, SHOP, SHOP_INDEX, covered, edit, graph, import, import_as, index_of, utf16};
use crate::mcp::Session;
use crate::project::{Project, files_under, sections, strings};

#[test]
fn a_file_drops_out_while_it_differs() {
    let project = covered(SHOP, SHOP_INDEX);
    let before = graph(&project);
    edit(&project, "src/Cart.cs", "return 1", "return 2");
    expect![[r#"
        src/Cart.cs gap: no SCIP index matches its text
        src/Till.cs file 1-7
        src/Till.cs:5 unresolved Total
        src/Till.cs::Till class 1-7
        src/Till.cs::Till::Pay CALLS system::Console::Log (scip)
        src/Till.cs::Till::Pay method 3-6
    "#]]
    .assert_eq(&graph(&project));
    project.check(
        &["status"],
        &expect![[r#"
        2 files in 1 module and 0 services, up to date [complete, generation 2]
        3 symbols, 2 edges, 1 bound call, 1 unresolved call
        SCIP index.scip (test): 1 file covered, 1 dropped out:
          src/Cart.cs
        1 place not read:
        src/Cart.cs
          1 file not read: no SCIP index matches its text
    "#]],
    );
    assert!(project.text(&["callees", "src/Till.cs::Till::Pay"]).contains("[partial"));
    edit(&project, "src/Cart.cs", "return 2", "return 1");
    assert_eq!(graph(&project), before);
}

#[test]
fn outlasts_rebuilds_and_its_own_file_until_it_is_removed() {
    let project = covered(SHOP, SHOP_INDEX);
    let before = graph(&project);
    fs::remove_file(project.root().join("index.scip")).unwrap();
    project.run(&["index", "--full"]);
    assert_eq!(graph(&project), before);
    let files = files_under(&project.root().join(".seamline"));
    fs::write(files.iter().find(|it| it.extension() == Some("db".as_ref())).unwrap(), "damaged").unwrap();
    assert_eq!(graph(&project), before);
    project.run(&["index", "--no-scip"]);
    assert_eq!(graph(&project), "");
    assert!(project.text(&["status"]).contains("C# is not indexed"));
}

#[test]
fn a_damaged_overlay_is_reported() {
    let project = covered(SHOP, SHOP_INDEX);
    let path = project.root().join(".seamline/scip.overlay");
    fs::write(&path, &fs::read(&path).unwrap()[..40]).unwrap();
    assert_eq!(graph(&project), "");
    assert!(project.text(&["status"]).contains("import them again"));
    import(&project, &index_of(&project, "", SHOP_INDEX, utf16));
    assert!(graph(&project).contains(PAYMENT));
}

#[test]
fn indexes_add_up_and_the_newest_has_a_file() {
    let project = Project::new(&format!("{SHOP}//- a.c\nint one() {{}}"));
    let [shop, other] = [SHOP_INDEX, "//- a.c\ndef one one()."].map(|marks| index_of(&project, "", marks, utf16));
    import_as(&project, "old.scip", &shop);
    import_as(&project, "other.scip", &other);
    import_as(&project, "new.scip", &shop);
    let status: Value = serde_json::from_str(&project.text(&["status", "--format", "json"])).unwrap();
    assert_eq!(strings(&status["scip"], "/file"), ["other.scip", "new.scip"]);
    assert!(graph(&project).contains(PAYMENT) && graph(&project).contains("a.c::one function"));
}

#[test]
fn a_running_server_sees_it_come_and_go() {
    let project = Project::new(SHOP);
    let mut session = Session::start(&project, &[]);
    let question = json!({"ids": "src/Cart.cs::Cart::Total", "direction": "in", "edge_types": "CALLS"});
    let mut callers = || strings(&session.settled("neighbors", &question)["results"], "/other/fqn").join(" ");
    assert_eq!(callers(), "");
    import(&project, &index_of(&project, "", SHOP_INDEX, utf16));
    assert_eq!(callers(), "src/Till.cs::Till::Pay");
    edit(&project, "src/Till.cs", "Log", "Say");
    assert_eq!(callers(), "");
    edit(&project, "src/Till.cs", "Say", "Log");
    assert_eq!(callers(), "src/Till.cs::Till::Pay");
    project.run(&["index", "--no-scip"]);
    assert_eq!(callers(), "");
}

#[test]
fn an_updated_index_equals_a_fresh_one() {
    let java = "//- A.java\nclass A { void a(x.Y y) { y.z().b(); } }\n//- B.java\nclass B { void b() { new C().c(); } }\n\
        //- C.java\nclass C { void c() {} }\n";
    let marks = "//- A.java\ndef A A#\nref b B#b().\n//- B.java\ndef B B#\ndef b B#b().\nref c C#c().\n\
        //- C.java\ndef C C#\ndef c C#c().";
    let files = [SHOP, java].concat();
    let project = covered(&files, &[SHOP_INDEX, marks].concat());
    let (files, mut random) = (sections(&files), fastrand::Rng::with_seed(8));
    for round in 0..30 {
        for _ in 0..random.usize(1..4) {
            let (path, text) = &files[random.usize(..files.len())];
            match random.u8(..5) {
                0 => drop(fs::remove_file(project.root().join(path))),
                1 => project.write(path, text.replace("() {", "(int more) {").replace("Total", "Sum")),
                _ => project.write(path, text),
            }
        }
        let state =
            || (graph(&project), project.export(), project.text(&["status"]).lines().skip(1).collect::<String>());
        let updated = state();
        project.run(&["index", "--full"]);
        assert_eq!(updated, state(), "round {round}");
    }
}
