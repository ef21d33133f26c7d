//! Roots that are not simply the top of one whole repository.

use std::fs;

use serde_json::json;

use super::{CART, CART_FILE};
use crate::project::{Project, seamline, strings};

fn text_in(project: &Project, folder: &str, arguments: &[&str]) -> String {
    let output = seamline(arguments).arg("--root").arg(project.root().join(folder)).output().expect("the binary runs");
    String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned()
}

#[test]
fn a_root_within_a_repository_has_only_its_own_folder() {
    let project = Project::committed("//- shop-old/Old.java\nclass Old {}\n");
    project.write("shop/Cart.java", "class Cart {}");
    project.commit("");
    let diff = text_in(&project, "shop", &["diff", "HEAD~1", "HEAD"]);
    assert!(diff.contains("\nCart.java\n  + 1 Cart (class)") && diff.contains("0 removed"), "{diff}");
    assert_eq!(text_in(&project, "shop", &["export", "--commit", "HEAD"]), text_in(&project, "shop", &["export"]));
}

#[test]
fn in_a_root_of_several_repositories_a_snapshot_is_of_one() {
    let project = Project::new("//- apps/one/One.java\nclass One {}\n//- two/Two.java\nclass Two {}\n");
    for folder in ["apps/one", "two"] {
        project.commit(folder);
    }
    assert_eq!(project.take("HEAD")["total"], 2);
    project.write("apps/one/One.java", "class One { int count; }");
    project.commit("apps/one");
    assert!(project.refusal(&["diff", "HEAD~1", "HEAD"]).contains("`HEAD` fits several commits"));
    assert!(project.refusal(&["diff", "HEAD~1", "HEAD", "--repo", "three"]).contains("It has: `apps/one`, `two`."));

    let arguments = json!({ "repo": "one", "from_sha": "HEAD~1", "to_sha": "HEAD" });
    assert!(project.call("graph_diff", &arguments)["message"].to_string().contains(" --repo apps/one`"));
    project.run(&["index", "--commit", "HEAD", "--repo", "apps/one"]);
    let reply = project.call("graph_diff", &arguments);
    assert_eq!(strings(&reply["added"], "/file"), ["apps/one/One.java"]);
    let found = project.search_at("class", reply["to_sha"].as_str().expect("a hash"));
    assert_eq!(strings(&found["results"], "/file"), ["apps/one/One.java"]);
    assert_eq!(found["advisories"][0], "The snapshot holds `apps/one` and no other repository.");
}

#[test]
fn a_submodule_is_read_at_its_pinned_commit_or_is_a_gap() {
    let project =
        Project::new("//- App.java\nclass App {}\n//- .gitignore\nMoney.java\n//- lib/Money.java\nclass Money {}\n");
    project.commit("lib");
    project.commit("");
    let clean = project.text(&["export"]);
    assert!(clean.contains("lib/Money.java"));
    project.write("lib/Money.java", "class Later {}");
    project.commit("lib");

    let (git, away) = (project.root().join("lib/.git"), project.root().join(".git/away"));
    fs::rename(&git, &away).expect("no clone");
    assert_eq!(project.take("HEAD")["results"][0]["problem"], "It lacks these submodules: lib.");
    assert_eq!(strings(&project.search_at("Money", "HEAD")["gaps"], "/file"), ["lib"]);
    for (from, to) in [(&away, &git), (&git, &away)] {
        fs::rename(from, to).expect("a move of the clone");
        project.take("HEAD");
        assert_eq!(project.text(&["export", "--commit", "HEAD"]), clean);
    }
}

#[test]
fn a_shallow_clone_has_only_its_own_commits() {
    let project = Project::committed(CART);
    project.swap(CART_FILE, "first", "second");
    project.commit("");
    project.git_in("", &["clone", "-q", "--no-local", "--depth=1", ".", "shallow"]);
    assert!(text_in(&project, "shallow", &["index", "--commit", "HEAD"]).starts_with("1 snapshot"));
    assert!(text_in(&project, "shallow", &["diff", "HEAD~1", "HEAD"]).contains("as a shallow one may"));
}

#[cfg(unix)]
#[test]
fn links_count_as_in_a_checkout() {
    let outside = Project::new("//- Outside.java\nclass Outside {}\n");
    let project = Project::new("//- a/A.java\nclass A {}\n//- b/B.java\nclass B {}\n//- settings\nexclude = [\"b\"]\n");
    let far = outside.root().join("Outside.java");
    let links = [("seamline.toml", "settings"), ("c", "a"), ("Twin.java", "c/A.java"), ("Loop.java", "Loop.java")];
    for (link, target) in links.into_iter().chain([("Far.java", far.to_str().expect("UTF-8"))]) {
        std::os::unix::fs::symlink(target, project.root().join(link)).expect("a link");
    }
    project.commit("");
    project.take("HEAD");
    assert_eq!(project.text(&["export", "--commit", "HEAD"]), project.text(&["export"]));
    let (then, now) = (project.search_at("class", "HEAD"), project.call("code_search", &json!({ "query": "class" })));
    assert_eq!(strings(&then["gaps"], "/file"), ["Far.java", "Loop.java"]);
    assert_eq!([&then["results"], &then["gaps"]], [&now["results"], &now["gaps"]]);
}
