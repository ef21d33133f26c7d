//! Modules outside Maven and Gradle, and the stored form of a layout.

use seamline_workspace::Layout;

use crate::fixture::{Tree, check_places, check_sees, pom};

#[test]
fn a_tree_without_build_files_is_one_module() {
    let tree = Tree::new("//- src/it/unimi/A.java test/B.java lib/src/test/java/C.java org/test/D.java");
    check_places(
        &tree,
        "src/it/unimi/A.java -> .
         test/B.java -> .#test (test)
         lib/src/test/java/C.java -> .#test (test)
         org/test/D.java -> .",
    );
    check_sees(&tree, ".#test -> .\n. ->");
}

#[test]
fn java_modules_see_what_they_read() {
    let tree = Tree::new(
        "//- base/module-info.java\nmodule java.base {}
         //- log/module-info.java\n/** requires app; */ module a.log { exports a.log; }
         //- xml/module-info.java\nmodule a.xml {}
         //- sql/module-info.java\n@Deprecated open module a.sql { requires static transitive a.log; requires a.xml; }
         //- app/module-info.java\nimport a.B; module app { // requires a.xml;\n requires a.sql; requires absent; }",
    );
    check_sees(&tree, "app -> sql base log\nsql -> log xml base\nlog -> base\nbase ->");
}

#[test]
fn a_build_file_outranks_module_info() {
    let tree = Tree::new("//- app/src/main/java/module-info.java\nmodule app {}");
    tree.write("app/pom.xml", pom("g:app:1", ""));
    check_places(&tree, "app/src/main/java/a/A.java -> app");
}

#[test]
fn other_manifests_mark_and_name_modules() {
    let tree = Tree::new(
        r#"//- web/package.json
         {"name": "storefront"}
         //- py/pyproject.toml
         tool.poetry.name = "ranker"
         //- go/go.mod
         module example.test/backup/v2
         //- half/package.json
         {"name":"#,
    );
    let layout = tree.layout();
    let names: Vec<&str> = layout.modules[1..].iter().map(|module| module.name.as_str()).collect();
    assert_eq!(names, ["backup", "half", "ranker", "storefront"]);
    assert_eq!(layout.problems.iter().map(|problem| &problem.path).collect::<Vec<_>>(), ["half/package.json"]);
}

#[test]
fn a_layout_survives_storage_and_a_move() {
    let files = format!("//- pom.xml\n{}//- b/build.gradle", pom("g:top:1", ""));
    let stored = postcard::to_stdvec(&Tree::new(&files).layout()).unwrap();
    assert_eq!(postcard::from_bytes::<Layout>(&stored).unwrap(), Tree::new(&files).layout());
}
