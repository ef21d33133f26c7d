//! What the tree is compared with, in every state that git can be in.

use std::fs;

use serde_json::{Value, json};

use super::{CART, CART_FILE, listing};
use crate::project::{Project, files_under, seamline, strings};

const EDITED: &str = "shop.Cart#total(): body changed\n";

fn edited() -> Project {
    let project = Project::committed(CART);
    project.swap(CART_FILE, "return 1", "return 2");
    project
}

fn since(project: &Project, base: &str) -> Value {
    project.call("get_change_risks", &json!({ "base": base }))
}

#[test]
fn the_base_commit_is_named() {
    let project = edited();
    let first = fs::read_to_string(project.root().join(".git/refs/heads/main")).unwrap();
    project.commit("");
    assert_eq!(since(&project, "HEAD~1")["base_commits"], json!({".": first.trim()}));
}

#[test]
fn staged_unstaged_untracked_and_removed_files_all_count() {
    let project = Project::committed(&format!("{CART}//- old/Gone.java\nclass Gone {{}}\n//- .gitignore\nskip/"));
    project.swap(CART_FILE, "return 1", "return 2");
    project.git_in("", &["add", "-A"]);
    project.write("new folder/Größe.java", "class Größe {}");
    project.write("skip/Skipped.java", "class Skipped {}");
    fs::remove_dir_all(project.root().join("old")).unwrap();
    assert_eq!(listing(&project.risks(), "changes"), format!("Gone: deleted\n{EDITED}Größe: added\n"));
}

#[test]
fn the_base_stays_right_as_edits_come_and_go() {
    let project = edited();
    assert_eq!(listing(&project.risks(), "changes"), EDITED);
    project.swap(CART_FILE, "return 2", "return 1");
    project.swap("src/main/java/shop/Till.java", "cart.total()", "0");
    assert_eq!(listing(&project.risks(), "changes"), "shop.Till#pay(Cart): body changed\n");
    for round in 1..6 {
        project.commit("");
        assert_eq!(project.risks()["outcome"], "empty_verified");
        project.swap(CART_FILE, &format!("return {round}"), &format!("return {}", round + 1));
        assert_eq!(listing(&project.risks(), "changes"), EDITED);
    }
    assert_eq!(project.root().join(".seamline/bases").read_dir().unwrap().count(), 3);
}

#[test]
fn a_branch_is_compared_from_where_it_left_the_base() {
    let project = Project::committed(CART);
    project.git_in("", &["branch", "topic"]);
    project.write("Later.java", "class Later {}");
    project.commit("");
    project.git_in("", &["checkout", "-q", "topic"]);
    project.swap(CART_FILE, "return 1", "return 2");
    project.commit("");
    for base in ["main", "HEAD~1"] {
        assert_eq!(listing(&since(&project, base), "changes"), EDITED);
    }
    assert!(project.text(&["risks", "--base", "main"]).starts_with("1 change since the merge base with main ("));
}

#[test]
fn an_unknown_base_is_an_error_and_never_an_option() {
    let project = edited();
    for base in ["nowhere", "--output=written", "-h", "HEAD:src", "main..HEAD"] {
        let reply = since(&project, base);
        assert_eq!(reply["outcome"], "error", "{base}");
        assert!(reply["message"].as_str().unwrap().contains(base), "{reply}");
    }
    assert!(!project.root().join("written").exists());
}

#[test]
fn with_no_commit_all_is_added() {
    let project = Project::new(CART);
    project.git_in("", &["init", "-q"]);
    project.git_in("", &["add", CART_FILE]);
    assert_eq!(listing(&project.risks(), "changes"), "shop.Cart: added\nshop.Till: added\n");
}

#[test]
fn outside_git_the_paths_are_the_change() {
    let project = Project::new(CART);
    assert!(project.risks()["message"].as_str().unwrap().contains("Pass `paths`"));
    let reply = project.call("get_change_risks", &json!({ "paths": CART_FILE }));
    assert_eq!(strings(&reply["changes"], "/fqn"), ["shop.Cart", "shop.Cart#total()"]);
    assert_eq!(strings(&reply["callers"], "/fqn"), ["shop.Till#pay(Cart)"]);
}

#[test]
fn settings_change_nothing_and_start_no_program() {
    let project = edited();
    project.write(".git/info/attributes", "* filter=a=b diff=mark");
    project.write("Fresh.java", "class Fresh {}");
    // Only its time is another, so git has to look at its contents.
    project.swap("src/main/java/shop/Till.java", "pay", "pay");
    let mark = "touch ran";
    for (key, value) in [
        ("filter.a=b.clean", mark),
        ("filter.a=b.smudge", mark),
        ("filter.a=b.process", mark),
        ("filter.a=b.required", "true"),
        ("diff.mark.textconv", mark),
        ("diff.external", mark),
        ("core.fsmonitor", mark),
        ("diff.noprefix", "true"),
        ("diff.relative", "true"),
        ("core.autocrlf", "true"),
        ("color.ui", "always"),
        ("color.status", "always"),
        ("status.showUntrackedFiles", "no"),
        ("status.short", "true"),
    ] {
        project.git_in("", &["config", key, value]);
    }
    for base in ["HEAD", "main"] {
        assert_eq!(listing(&since(&project, base), "changes"), format!("{EDITED}Fresh: added\n"));
    }
    assert!(!project.root().join("ran").exists());
}

#[test]
fn a_root_may_be_a_subfolder_or_a_worktree() {
    let project = edited();
    project.write("Outside.java", "class Outside {}");
    project.write(".gitignore", "ignored\ntree");
    project.write("ignored/below/A.java", "class A {}");
    project.git_in("", &["worktree", "add", "-q", "tree"]);
    project.swap(&format!("tree/{CART_FILE}"), "return 1", "return 3");
    let at = |folder: &str| -> Value {
        let output = seamline(&["call", "get_change_risks", "{}", "--root"]).arg(project.root().join(folder)).output();
        serde_json::from_slice(&output.unwrap().stdout).unwrap()
    };
    assert_eq!(listing(&at("src"), "changes"), EDITED);
    assert_eq!(listing(&at("tree"), "changes"), EDITED);
    assert_eq!(at("ignored/below")["outcome"], "error");
}

#[test]
fn a_root_may_hold_many_repositories() {
    let project = Project::new("//- a/A.java\nclass A { int x; }\n//- b/B.java\nclass B { int y; }");
    project.commit("a");
    project.commit("b");
    project.git_in("a", &["tag", "first"]);
    project.swap("a/A.java", "int x;", "");
    project.commit("a");
    project.swap("b/B.java", "int y;", "");
    assert_eq!(listing(&project.risks(), "changes"), "B#y: deleted\n");
    let reply = since(&project, "first");
    assert_eq!(listing(&reply, "changes"), "A#x: deleted\nB#y: deleted\n");
    assert!(reply["advisories"][0].as_str().unwrap().contains("no commit in b"), "{reply}");
}

#[test]
fn a_frozen_index_is_not_written_to() {
    let project = edited();
    project.run(&["index"]);
    let contents = || -> Vec<_> {
        files_under(&project.root().join(".seamline"))
            .into_iter()
            .map(|path| (fs::read(&path).unwrap(), path))
            .collect()
    };
    let before = contents();
    assert!(project.text(&["risks", "--frozen"]).contains("Cart#total(): body changed"));
    project.swap(CART_FILE, "return 2", "return 3");
    assert!(project.text(&["risks", "--frozen"]).contains("[stale"));
    assert!(before == contents());
}
