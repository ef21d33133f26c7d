//! One index for each root, and no answer about a tree other than the one that was meant.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::mcp::Session;
use crate::project::{Project, seamline, strings};

const TREES: &str = "
//- east/shop/src/East.java
class East {}
//- west/shop/src/West.java
class West {}
//- depot/src/Depot.java
class Depot {}
";

fn at(folder: &Path, arguments: &[&str]) -> Command {
    let mut command = seamline(arguments);
    command.current_dir(folder);
    command
}

fn reply(command: &mut Command) -> Value {
    let output = command.args(["--format", "json"]).output().expect("the binary runs");
    serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"))
}

fn classes_of(project: impl Into<Value>) -> Value {
    json!({"kind": "symbol", "filter": {"symbol_kind": "class"}, "project": project.into()})
}

fn names(reply: &Value) -> Vec<&str> {
    strings(&reply["results"], "/fqn")
}

fn classes_at(folder: &Path) -> Value {
    reply(&mut at(folder, &["find", "symbol", "--symbol-kind", "class"]))
}

fn git(folder: &Path, arguments: &str) {
    let mut git = Command::new("git");
    git.current_dir(folder).env("GIT_CONFIG_NOSYSTEM", "1").env("GIT_CONFIG_GLOBAL", folder.join("none"));
    git.env_remove("GIT_DIR").env_remove("GIT_INDEX_FILE").env_remove("GIT_WORK_TREE");
    let output = git.args(["-c", "user.name=test", "-c", "user.email=test"]).args(arguments.split(' ')).output();
    assert!(output.as_ref().is_ok_and(|output| output.status.success()), "git {arguments}: {output:?}");
}

/// `depot` as a repository, with one worktree inside it and one beside it.
fn with_worktrees() -> Project {
    let trees = Project::new(TREES);
    for step in ["init", "add .", "commit -m first", "worktree add tasks/inner", "worktree add ../outer"] {
        git(&trees.root().join("depot"), step);
    }
    trees.write("depot/tasks/inner/src/Inner.java", "class Inner {}");
    trees.write("outer/src/Outer.java", "class Outer {}");
    trees
}

#[test]
fn a_moved_root_keeps_its_index() {
    let trees = Project::new(TREES);
    let before = classes_at(&trees.root().join("depot"));
    fs::rename(trees.root().join("depot"), trees.root().join("yard")).unwrap();
    let update = reply(&mut at(&trees.root().join("yard/src"), &["index"]));
    assert!(update["message"].as_str().unwrap().starts_with("Files read: 0, removed: 0"), "{update}");
    assert_eq!(classes_at(&trees.root().join("yard/src")), before);
    assert!(!trees.root().join("yard/src/.seamline").exists());
}

#[cfg(unix)]
#[test]
fn a_link_leads_to_the_same_index_and_names_the_same_project() {
    let trees = Project::new(TREES);
    std::os::unix::fs::symlink("depot", trees.root().join("current")).unwrap();
    let before = classes_at(&trees.root().join("depot"));
    assert_eq!(classes_at(&trees.root().join("current/src")), before);
    let mut session = Session::of(&mut at(trees.root(), &["serve", "--root", "current", "--root", "depot"]));
    for project in [json!(null), json!("current"), json!("depot"), json!(trees.root().join("current"))] {
        assert_eq!(session.settled("find", &classes_of(project)), before);
    }
    session.finish();
}

#[test]
fn a_root_that_is_moved_under_a_server_does_not_come_back_empty() {
    let trees = Project::new(TREES);
    let mut session = Session::of(&mut at(trees.root(), &["serve", "--root", "depot"]));
    assert_eq!(names(&session.settled("find", &classes_of("depot"))), ["Depot"]);
    let (old, new) = (trees.root().join("depot"), trees.root().join("yard"));
    fs::rename(&old, &new).unwrap();
    assert!(seamline_store::Store::open(old.join(".seamline")).lock().is_err());
    let refusal = session.call("find", &classes_of("depot"));
    assert!(refusal["outcome"] == "error" && refusal["message"].as_str().unwrap().contains("is gone"), "{refusal}");
    assert!(!old.exists());

    trees.write("yard/src/Crate.java", "class Crate {}");
    fs::rename(&new, &old).unwrap();
    assert_eq!(names(&session.settled("find", &classes_of("depot"))), ["Crate", "Depot"]);
    session.finish();
}

#[test]
fn a_worktree_is_its_own_root_and_no_part_of_the_one_around_it() {
    let trees = with_worktrees();
    for (folder, classes) in [
        ("depot/src", &["Depot"][..]),
        ("depot/tasks/inner/src", &["Depot", "Inner"]),
        ("outer/src", &["Depot", "Outer"]),
        ("depot/tasks", &["Depot"]),
    ] {
        let found = classes_at(&trees.root().join(folder));
        assert_eq!((names(&found), &found["outcome"]), (classes.to_vec(), &json!("complete")), "{folder}");
    }
}

#[test]
fn a_server_picks_a_worktree_and_watches_it_from_then_on() {
    let trees = with_worktrees();
    let depot = trees.root().join("depot");
    let mut session = Session::of(&mut at(&depot, &["serve"]));
    for (project, classes) in [
        (json!(null), &["Depot"][..]),
        (json!("inner"), &["Depot", "Inner"]),
        (json!("tasks/inner"), &["Depot", "Inner"]),
        (json!(trees.root().join("outer")), &["Depot", "Outer"]),
    ] {
        assert_eq!(names(&session.settled("find", &classes_of(project.clone()))), classes, "{project}");
    }
    trees.write("outer/src/Outer.java", "class Edited {}");
    assert_eq!(names(&session.settled("find", &classes_of("outer"))), ["Depot", "Edited"]);

    git(&depot, "worktree add tasks/late");
    assert_eq!(names(&session.settled("find", &classes_of("late"))), ["Depot"]);
    assert_eq!(names(&session.settled("find", &classes_of("depot"))), ["Depot"]);
    git(&depot, "worktree move tasks/late tasks/later");
    assert_eq!(session.call("find", &classes_of("late"))["outcome"], "error");
    assert_eq!(names(&session.settled("find", &classes_of("later"))), ["Depot"]);
    session.finish();
    assert!(!depot.join("tasks/late").exists());
}

#[test]
fn a_project_is_never_picked_by_a_guess() {
    let trees = Project::new(TREES);
    trees.write("private/Secret.java", "class Secret {}");
    let roots = ["serve", "--root", "east/shop", "--root", "west/shop", "--root", "depot"];
    let mut session = Session::of(&mut at(trees.root(), &roots));
    assert_eq!(session.call("find", &classes_of(json!(null)))["candidates"].as_array().unwrap().len(), 3);
    let ambiguous = session.call("find", &classes_of("shop"));
    assert_eq!((&ambiguous["outcome"], &ambiguous["success"]), (&json!("ambiguous"), &json!(false)));
    let candidates = strings(&ambiguous["candidates"], "/project");
    let found: Vec<_> = candidates.iter().map(|path| session.settled("find", &classes_of(*path))).collect();
    assert_eq!(found.iter().flat_map(names).collect::<Vec<_>>(), ["East", "West"]);
    assert_eq!(names(&session.settled("find", &classes_of("west/shop"))), ["West"]);

    for unknown in [json!("dep"), json!("depot/src"), json!("../private"), json!(trees.root().join("private"))] {
        let refusal = session.call("find", &classes_of(unknown));
        assert!(refusal["outcome"] == "error" && refusal["message"].as_str().unwrap().contains("depot"), "{refusal}");
    }
    assert!(!trees.root().join("private/.seamline").exists());
    assert_eq!(session.call("describe_api", &json!({}))["outcome"], "complete");
    session.finish();
}

#[test]
fn roots_that_share_a_moved_index_folder_stay_apart() {
    let trees = Project::new(TREES);
    let mut serve = at(trees.root(), &["serve", "--root", "east/shop", "--root", "depot"]);
    let mut session = Session::of(serve.env("SEAMLINE_INDEX_DIR", trees.root().join("cache/.seamline")));
    for (project, class) in [("shop", "East"), ("depot", "Depot"), ("shop", "East")] {
        let found = session.settled("find", &classes_of(project));
        assert_eq!(names(&found), [class]);
    }
    session.finish();
    assert!(["east/shop", "depot"].iter().all(|root| !trees.root().join(root).join(".seamline").exists()));
}

#[test]
fn the_home_folder_is_a_root_only_on_request() {
    let home = Project::new(TREES);
    let at_home = |folder: &str, arguments: &[&str]| {
        let mut command = at(&home.root().join(folder), arguments);
        command.env("HOME", home.root()).env("USERPROFILE", home.root());
        command
    };
    assert_eq!(reply(&mut at_home("", &["search", "depot"]))["outcome"], "error");
    let mut session = Session::of(&mut at_home("", &["serve"]));
    assert!(session.call("find", &classes_of(json!(null)))["message"].as_str().unwrap().contains("--root"));
    session.finish();
    assert!(!home.root().join(".seamline").exists());

    assert_eq!(reply(&mut at_home("", &["index", "--root", "."]))["counts"]["files"], 3);
    assert_eq!(reply(&mut at_home("depot", &["status"]))["counts"]["files"], 1);
}
