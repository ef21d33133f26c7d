//! What a walk lists, and what it leaves out.

use seamline_workspace::{FileKind, Workspace};

use crate::fixture::Tree;

/// Java files named `In…` must be listed, and no others.
#[track_caller]
fn check(files: &str) {
    let mut expected: Vec<&str> =
        files.lines().filter_map(|line| line.trim().strip_prefix("//- ")).flat_map(str::split_whitespace).collect();
    expected.retain(|path| path.rsplit('/').next().unwrap().starts_with("In"));
    expected.sort_unstable();
    let unindented: Vec<&str> = files.lines().map(str::trim).collect();
    assert_eq!(Tree::new(&unindented.join("\n")).java_files(), expected);
}

#[test]
fn files_are_told_by_name() {
    let tree = Tree::new(
        "//- .gitignore A.java ._A.java App.kt Dockerfile.prod a.properties b.YML c.sql d.png lombok.config pom.xml",
    );
    let kinds: Vec<FileKind> = tree.workspace().scan().files.iter().map(|file| file.kind).collect();
    let expected = "[Ignore, Java, OtherSource(\"Kotlin\"), Dockerfile, Properties, Yaml, Sql, LombokConfig, Build]";
    assert_eq!(format!("{kinds:?}"), expected);
}

#[test]
fn output_is_skipped_only_where_it_is_output() {
    check(
        "//- m/pom.xml m/target/classes/Out.java m/src/main/java/ci/target/In.java m/src/main/java/ci/build/x/In.java
         //- m/build/buf/In.java m/src/main/java/adapter/out/web/In.java
         //- g/settings.gradle g/build/generated/Out.java g/out/production/Out.java g/bin/main/Out.java
         //- g/lib/src/main/java/In.java g/lib/build/generated/Out.java
         //- h/settings.gradle h/build/build.gradle h/build/src/main/java/In.java
         //- plain/build/x/In.java plain/target/In.java web/node_modules/x/Out.java",
    );
}

#[test]
fn ignore_files_apply_without_git_and_the_nearest_decides() {
    check(
        "//- .gitignore
         *Gen.java
         /top
         //- sub/.gitignore
         !InGen.java
         InToo.java
         //- sub/.ignore
         !InToo.java
         Hidden.java
         //- In.java OutGen.java top/Out.java sub/top/In.java sub/InGen.java sub/InToo.java sub/Hidden.java",
    );
}

#[test]
fn a_rule_aimed_at_output_spares_a_package() {
    check(
        "//- .gitignore
         build/
         **/target/**
         src/main/java/old/out/
         //- build/Out.java src/main/java/ci/build/In.java src/main/java/ci/target/In.java src/main/java/old/out/Out.java",
    );
}

#[test]
fn ignore_rules_stop_at_the_root_and_at_other_repositories() {
    let tree = Tree::new("//- .gitignore\n*.java\n//- A.java plain/B.java clone/.git/HEAD clone/C.java");
    assert_eq!(tree.java_files(), ["clone/C.java"]);
    let inner = Workspace::open(seamline_workspace::Root::open(&tree.path("plain")).unwrap()).unwrap();
    assert!(inner.scan().file("B.java").is_some());
}

#[test]
fn submodules_belong_to_the_tree_and_worktrees_do_not() {
    let tree = Tree::new(
        "//- .git/HEAD .git/A.java lib/A.java wip/A.java
         //- lib/.git\ngitdir: ../.git/modules/lib
         //- wip/.git\ngitdir: /repo/.git/worktrees/wip\n",
    );
    let scan = tree.workspace().scan();
    assert_eq!(tree.java_files(), ["lib/A.java"]);
    assert_eq!(scan.repositories, ["", "lib"]);
    assert_eq!(scan.worktrees, ["wip"]);
    assert_eq!(scan.folders, ["", "lib"]);
}

#[test]
fn a_moved_index_is_not_walked() {
    let tree = Tree::new("//- cache/index/a.sql");
    let workspace = Workspace::open(tree.root().with_index_dir(tree.path("cache/index"))).unwrap();
    assert_eq!(workspace.scan().folders, ["", "cache"]);
}

#[test]
fn patterns_overrule_ignore_files_and_exclude_beats_include() {
    check(
        r#"//- seamline.toml
         include = ["vendor/acme", "InAnywhere.java", "app/target/api/**"]
         exclude = ["./legacy", "**/*Stub.java"]
         //- .gitignore
         vendor/
         scratch/
         //- vendor/acme/In.java vendor/acme/AStub.java vendor/other/Out.java legacy/Out.java
         //- vendor/acme/pom.xml vendor/acme/target/x/Out.java vendor/acme/node_modules/Out.java
         //- scratch/deep/InAnywhere.java scratch/Out.java
         //- app/pom.xml app/target/api/x/In.java app/target/classes/Out.java"#,
    );
}

#[test]
fn generated_sources_can_be_opted_in() {
    check(
        "//- seamline.toml
         generated_sources = true
         //- .gitignore
         target/
         build/
         //- m/pom.xml m/target/generated-sources/x/In.java m/target/generated-test-sources/In.java m/target/x/Out.java
         //- g/build.gradle g/build/generated/sources/x/In.java g/build/tmp/generated/Out.java other/build/Out.java",
    );
}

#[cfg(target_os = "linux")]
#[test]
fn links_and_odd_names_are_reported_and_never_fatal() {
    use std::os::unix::{ffi::OsStrExt, fs::symlink};
    let (tree, outside) = (Tree::new("//- src/Größe.java"), Tree::new("//- Secret.java"));
    symlink(tree.path(""), tree.path("src/loop")).unwrap();
    symlink(outside.path(""), tree.path("away")).unwrap();
    symlink(outside.path("Secret.java"), tree.path("Leak.java")).unwrap();
    symlink("Self.java", tree.path("Self.java")).unwrap();
    tree.write(std::ffi::OsStr::from_bytes(b"caf\xe9.java"), "");

    assert_eq!(tree.java_files(), ["src/Größe.java"]);
    let problems = tree.workspace().scan().problems;
    let expected = [
        ("Leak.java", "out of the root"),
        ("Self.java", "nowhere"),
        ("away", "out of the root"),
        ("caf\u{fffd}.java", "Unicode"),
    ];
    assert_eq!(problems.len(), expected.len());
    for (problem, (path, cause)) in problems.iter().zip(expected) {
        assert!(problem.path == path && problem.reason.contains(cause), "{problem:?}");
    }
    assert!(tree.workspace().read("Leak.java", &tree.layout()).is_err());
}

#[test]
fn the_fingerprint_follows_only_what_the_layout_depends_on() {
    let tree = Tree::new("//- pom.xml src/main/java/A.java");
    let changes = |path, text| {
        let before = tree.workspace().scan().layout_fingerprint();
        tree.write(path, text);
        tree.workspace().scan().layout_fingerprint() != before
    };
    assert!(!changes("src/main/java/A.java", "class A {}"));
    assert!(!changes("src/main/java/b/B.java", ""));
    assert!(changes("pom.xml", "<project/>"));
    assert!(changes("src/it/java/C.java", ""));
    assert!(changes("Dockerfile", ""));
}
