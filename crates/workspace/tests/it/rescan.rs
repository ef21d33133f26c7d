//! A rescan of the changed paths equals a whole walk.

use std::fs;

use crate::fixture::{Random, Tree};

const FOLDERS: &[&str] = &["a", "b", "src", "target", "build", "generated", "classes", "node_modules"];

const FILES: &[(&str, &str)] = &[
    ("A.java", "class A {}"),
    ("A.java", "class A { int size; }"),
    ("b.yml", ""),
    ("pom.xml", ""),
    ("build.gradle", ""),
    ("package.json", ""),
    (".gitignore", "a/\nbuild/"),
    (".gitignore", "*.java\n!a/"),
    (".ignore", "!A.java\nb"),
    (".git", "gitdir: /repo/.git/worktrees/x"),
    (".git", "gitdir: ../.git/modules/x"),
];

#[test]
fn after_random_edits() {
    for (seed, config) in
        (1..=9).zip(["", "generated_sources = true", "include = ['a/target/b', '*.yml']"].iter().cycle())
    {
        let mut random = Random(seed * 0x9e37_79b9_7f4a);
        let tree = Tree::new(&format!("//- seamline.toml\n{config}"));
        let workspace = tree.workspace();
        let mut scan = workspace.scan();
        for step in 0..120 {
            let changed: Vec<String> = (0..=random.below(2)).flat_map(|_| edit(&tree, &mut random)).collect();
            let before = scan.clone();
            let difference = workspace.rescan(&mut scan, &changed);
            let paths = before.files.iter().chain(&scan.files).map(|file| &file.path);
            let differing: std::collections::BTreeSet<_> =
                paths.filter(|it| before.file(it) != scan.file(it)).collect();
            assert!(difference.files.iter().eq(differing));
            assert_eq!(difference.is_in_folders, before.folders != scan.folders);
            assert_eq!(scan, workspace.scan(), "seed {seed}, step {step}, after {changed:?}");
        }
    }
}

/// Gives the paths that a watcher would report.
fn edit(tree: &Tree, random: &mut Random) -> Vec<String> {
    let mut folder = || (0..random.below(4)).map(|_| random.pick(FOLDERS)).collect::<Vec<_>>().join("/");
    let (folder, other) = (folder(), folder());
    let (name, text) = random.pick(FILES);
    let file = format!("{folder}/{name}").trim_start_matches('/').to_owned();
    match random.below(8) {
        0 if !folder.is_empty() && fs::remove_dir_all(tree.path(&folder)).is_ok() => vec![folder],
        1 if !folder.is_empty() && fs::rename(tree.path(&folder), tree.path(&other)).is_ok() => vec![folder, other],
        2 | 3 if fs::remove_file(tree.path(&file)).is_ok() => vec![file],
        _ => {
            tree.write(&file, text);
            vec![file]
        }
    }
}
