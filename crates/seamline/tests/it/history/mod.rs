//! Snapshots of commits, and `graph_diff`.

mod diff;
mod lasting;
mod repositories;

use std::fs;

use serde_json::{Value, json};

use crate::mcp::Session;
use crate::project::{Project, files_under, strings};

const CART: &str = r#"
//- src/main/java/shop/Cart.java
package shop;
public class Cart {
    public String label() { return "first-label"; }
}
//- src/main/java/shop/Till.java
package shop;
class Till {
    String show(Cart cart) { return cart.label(); }
}
//- src/main/resources/application.properties
db.password=hunter-two
"#;
const CART_FILE: &str = "src/main/java/shop/Cart.java";

impl Project {
    /// Takes snapshots, and gives the reply.
    #[track_caller]
    fn take(&self, revision: &str) -> Value {
        let output = self.run(&["index", "--commit", revision, "--format", "json"]);
        assert!(output.status.success(), "{output:?}");
        serde_json::from_slice(&output.stdout).expect("JSON")
    }

    /// Takes one snapshot, and gives its commit's hash.
    #[track_caller]
    fn sha(&self, revision: &str) -> String {
        self.take(revision)["results"][0]["repo_commit_sha"].as_str().expect("a hash").to_owned()
    }

    fn search_at(&self, query: &str, revision: &str) -> Value {
        self.call("code_search", &json!({ "query": query, "repo_commit_sha": revision }))
    }

    #[track_caller]
    fn refusal(&self, arguments: &[&str]) -> String {
        let output = self.run(arguments);
        assert_eq!(output.status.code(), Some(1), "{output:?}");
        String::from_utf8_lossy(&output.stderr).into_owned()
    }

    /// Each file with its bytes.
    fn contents(&self, folder: &str) -> Vec<(std::path::PathBuf, Vec<u8>)> {
        let read = |path| fs::read(&path).map(|bytes| (path, bytes)).expect("a file");
        files_under(&self.root().join(folder)).into_iter().map(read).collect()
    }
}

#[test]
fn a_snapshot_equals_a_clean_checkout_whatever_the_work_tree_holds() {
    let project = Project::shop();
    project.write("seamline.toml", "exclude = [\"legacy\"]\n");
    project.write("legacy/Old.java", "class Old {}");
    project.write("drafts/Draft.java", "class Draft {}");
    project.write(".ignore", "drafts\n");
    project.write("tool/pom.xml", "<project><artifactId>tool</artifactId></project>");
    project.write("tool/target/Built.java/x.txt", "");
    project.write("tool/src/main/java/Latin.java", b"class Caf\xe9 {}\r\n");
    project.commit("");
    let clean = project.text(&["export"]);
    assert!(clean.contains("HTTP_CALLS") && !clean.contains("Old.java") && !clean.contains("Draft.java"));

    project.write("seamline.toml", "exclude = [\"orders\"]\n");
    project.write(".ignore", "inventory\n");
    project.write("Untracked.java", "class Untracked {}");
    project.write("tool/src/main/java/Latin.java", "class Edited {}");
    let edited = project.text(&["export"]);
    let before = [project.contents(".git"), project.contents("tool")];
    project.take("HEAD");
    assert_eq!(project.text(&["export", "--commit", "HEAD"]), clean);
    assert_eq!(project.text(&["export", "--frozen"]), edited);
    assert!(before == [project.contents(".git"), project.contents("tool")]);
}

#[test]
fn a_second_snapshot_reads_and_stores_only_what_changed() {
    let project = Project::committed(CART);
    project.take("HEAD");
    let sources = project.contents(".seamline/snapshots/sources").len();
    project.swap(CART_FILE, "label()", "title()");
    project.commit("");
    let reply = project.take("HEAD");
    assert!(reply["message"].as_str().is_some_and(|it| it.starts_with("Files read: 1,")), "{reply}");
    assert_eq!(project.contents(".seamline/snapshots/sources").len(), sources + 1);
    assert_eq!(project.text(&["export", "--commit", "HEAD"]), project.text(&["export"]));
}

#[test]
fn the_first_snapshot_starts_from_the_index_of_the_work_tree() {
    let project = Project::committed(CART);
    let clean = project.text(&["export"]);
    project.swap(CART_FILE, "label()", "title()");
    project.write("Untracked.java", "class Untracked {}");
    project.run(&["index"]);
    assert!(project.text(&["index", "--commit", "HEAD"]).contains("Files read: 1,"));
    assert_eq!(project.text(&["export", "--commit", "HEAD"]), clean);
}

#[test]
fn a_reply_names_its_commit_is_never_stale_and_shows_no_secret() {
    let project = Project::committed(CART);
    let sha = project.sha("HEAD");
    project.swap(CART_FILE, "first-label", "second-label");
    project.commit("");
    project.run(&["index"]);
    project.swap(CART_FILE, "second-label", "third-label");
    for revision in [&sha, &sha[..7], &sha.to_uppercase(), "HEAD~1"] {
        let reply = project.search_at("first-label", revision);
        assert_eq!([&reply["outcome"], &reply["repo_commit_sha"]], ["complete", &sha]);
        assert_eq!(strings(&reply["results"], "/qualified_name"), ["shop.Cart#label()"]);
    }
    let text = project.text(&["grep", "password", "--repo-commit-sha", &sha, "--frozen"]);
    assert!(text.contains(&format!("[complete, commit {}]", &sha[..12])) && text.contains("db.password=***"), "{text}");
    assert_eq!(project.search_at("hunter", &sha)["total"], 0);
    let other_kind =
        project.call("code_search", &json!({ "query": "label", "kind": "comment", "repo_commit_sha": sha }));
    assert_eq!(strings(&other_kind["hints_structured"], "/args/repo_commit_sha"), [&sha]);
}

#[test]
fn a_missing_snapshot_is_an_error_that_names_the_command() {
    let project = Project::committed(CART);
    let diff = project.call("graph_diff", &json!({ "from_sha": "HEAD", "to_sha": "HEAD" }));
    for reply in [project.search_at("label", "HEAD"), project.search_at("label", "0123abcd"), diff] {
        assert_eq!(reply["outcome"], "error");
        assert!(reply["message"].as_str().is_some_and(|it| it.contains("`seamline index --commit ")), "{reply}");
    }
    assert!(project.refusal(&["diff", "HEAD", "HEAD", "--frozen"]).contains("There is no snapshot of `HEAD`"));
    assert!(!project.root().join(".seamline").exists());
}

#[test]
fn a_server_takes_no_snapshot_and_sees_them_come_and_go() {
    let project = Project::committed(CART);
    project.swap(CART_FILE, "first-label", "second-label");
    project.commit("");
    let mut session = Session::start(&project, &["--tools", "graph"]);
    let mut diff = || session.call("graph_diff", &json!({ "from_sha": "HEAD~1", "to_sha": "HEAD" }));
    assert_eq!(diff()["outcome"], "error");
    project.take("HEAD~1");
    project.take("HEAD");
    assert_eq!(strings(&diff()["changed"], "/qualified_name"), ["shop.Cart#label()"]);
    fs::remove_dir_all(project.root().join(".seamline/snapshots/graphs")).expect("no cache");
    assert_eq!(diff()["counts"]["changed"], 1);
    project.run(&["snapshots", "remove", "HEAD"]);
    assert_eq!(diff()["outcome"], "error");
    session.finish();
}

#[test]
fn a_bad_revision_is_named_and_is_never_an_option() {
    let project = Project::committed(CART);
    for revision in ["nowhere", "", "--output=made", "-h", "HEAD~9", "^HEAD", "HEAD..HEAD", "HEAD:src", "a\nb"] {
        let message = project.refusal(&["index", &format!("--commit={revision}")]);
        assert!(message.contains("knows the commit `"), "{revision}: {message}");
    }
    assert!(!project.root().join("made").exists());
    assert!(Project::new(CART).refusal(&["index", "--commit", "HEAD"]).contains("is in no git repository"));

    project.write("seamline.toml", "exclude = 3\n");
    project.commit("");
    assert!(project.refusal(&["index", "--commit", "HEAD"]).contains("because of its seamline.toml, line 1"));
    project.take("HEAD~1");
}

#[test]
fn removing_a_snapshot_frees_only_its_own_sources() {
    let project = Project::committed(CART);
    let first = project.sha("HEAD");
    project.swap(CART_FILE, "first-label", "second-label");
    project.commit("");
    let second = project.sha("HEAD");
    assert!(project.text(&["snapshots"]).starts_with("2 snapshots"));
    assert!(project.refusal(&["snapshots", "remove", &first, "nowhere"]).contains("`nowhere`"));
    assert_eq!(project.run(&["snapshots", "remove", &first, "--frozen"]).status.code(), Some(2));

    let left = project.text(&["snapshots", "remove", &first[..8]]);
    assert!(left.contains(&second[..12]) && !left.contains(&first[..12]), "{left}");
    assert_eq!(project.contents(".seamline/snapshots/sources").len(), 3);
    assert_eq!(project.search_at("label", &second)["outcome"], "complete");
    assert!(project.text(&["snapshots", "remove", "--all"]).starts_with("0 snapshots"));
    assert_eq!(project.contents(".seamline/snapshots").len(), 1, "only the lock is left");
}
