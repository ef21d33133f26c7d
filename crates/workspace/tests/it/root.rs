//! Choosing the root.

use std::path::Path;

use seamline_workspace::{Root, RootError};

use crate::fixture::{Tree, check_lines};

#[test]
fn the_nearest_index_or_work_tree_is_the_root() {
    let tree = Tree::new(
        "//- .git/HEAD loose/deep/A.java estate/.seamline/db estate/docs/a.md estate/shop/.git/HEAD estate/shop/src/A.java
         //- estate/shop/wip/.git estate/shop/wip/src/A.java",
    );
    check_lines(
        "estate/docs -> estate
         estate/shop/src -> estate/shop
         estate/shop/wip/src -> estate/shop/wip
         loose/deep -> loose/deep",
        |start| tree.root().relative(Root::enclosing(&tree.path(start), Some(&tree.path(""))).unwrap().path()).unwrap(),
    );
}

#[test]
fn home_and_the_top_are_roots_only_on_request() {
    let tree = Tree::new("//- .git/HEAD");
    let home = tree.path("");
    assert!(matches!(Root::enclosing(&home, Some(&home)), Err(RootError::TooBroad(_))));
    assert!(matches!(Root::enclosing(home.ancestors().last().unwrap(), None), Err(RootError::TooBroad(_))));
    assert_eq!(Root::select(Some(&home)).unwrap(), tree.root());
}

#[test]
fn a_bad_root_is_named_with_the_next_step() {
    let tree = Tree::new("//- A.java");
    for name in ["absent", "A.java"] {
        let message = Root::open(&tree.path(name)).unwrap_err().to_string();
        assert!(message.contains(name) && message.contains("--root"), "{message}");
    }
}

#[test]
fn a_path_cannot_leave_the_root() {
    let tree = Tree::new("//- app/src/A.java Secret.java");
    let root = Root::open(&tree.path("app")).unwrap();
    assert_eq!(root.relative(&tree.path("app/src/../src/A.java")).unwrap(), "src/A.java");
    assert_eq!(root.relative(Path::new("./gone/B.java")).unwrap(), "gone/B.java");
    assert_eq!(root.relative(Path::new("gone/../../Secret.java")), None);
    let workspace = seamline_workspace::Workspace::open(root).unwrap();
    assert!(workspace.read("../Secret.java", &workspace.layout(&workspace.scan())).is_err());
}

#[cfg(unix)]
#[test]
fn links_are_resolved() {
    let tree = Tree::new("//- app/A.java elsewhere/B.java");
    std::os::unix::fs::symlink(tree.path("app"), tree.path("alias")).unwrap();
    std::os::unix::fs::symlink(tree.path("elsewhere"), tree.path("app/door")).unwrap();
    let root = Root::open(&tree.path("alias")).unwrap();
    assert_eq!(root, Root::open(&tree.path("app")).unwrap());
    assert_eq!(root.relative(Path::new("door/New.java")), None);
}
