//! `get_change_risks`, on git repositories in temporary folders.

mod bases;
mod breaks;
mod changes;
mod comment;
mod seams;

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use crate::project::Project;

const CART: &str = "
//- src/main/java/shop/Cart.java
package shop;
public class Cart {
    public int total() { return 1; }
}
//- src/main/java/shop/Till.java
package shop;
class Till {
    int pay(Cart cart) { return cart.total(); }
}
";
const CART_FILE: &str = "src/main/java/shop/Cart.java";

impl Project {
    pub(crate) fn committed(files: &str) -> Self {
        let project = Self::new(files);
        project.commit("");
        project
    }

    /// Commits all in a folder, which becomes a repository if it is none.
    pub(crate) fn commit(&self, folder: &str) {
        self.git_in(folder, &["init", "-q", "-b", "main"]);
        self.git_in(folder, &["add", "-A"]);
        self.git_in(folder, &["commit", "-q", "--allow-empty", "-m", "Save"]);
    }

    #[track_caller]
    pub(crate) fn git_in(&self, folder: &str, arguments: &[&str]) {
        let mut git = Command::new("git");
        git.current_dir(self.root().join(folder)).args(["-c", "user.name=Test", "-c", "user.email=test@example.com"]);
        git.env("GIT_CONFIG_NOSYSTEM", "1").env("GIT_CONFIG_GLOBAL", self.root().join("absent"));
        git.env_remove("GIT_DIR").env_remove("GIT_INDEX_FILE").env_remove("GIT_WORK_TREE");
        let output = git.args(arguments).output().expect("git runs");
        assert!(output.status.success(), "{output:?}");
    }

    #[track_caller]
    pub(crate) fn swap(&self, path: &str, old: &str, new: &str) {
        let text = fs::read_to_string(self.root().join(path)).expect("a file to edit");
        assert!(text.contains(old), "{path} lacks {old}");
        self.write(path, text.replace(old, new));
    }

    fn risks(&self) -> Value {
        self.call("get_change_risks", &json!({ "limit": 100 }))
    }
}

/// A line for each row of a section.
fn listing(reply: &Value, section: &str) -> String {
    let line = |row: &Value| {
        let [name, reason] = [row.get("fqn").unwrap_or(&row["file"]), &row["reason"]].map(Value::as_str);
        let line = row.get("line").filter(|_| section == "breaks").map(|line| format!(":{line}"));
        format!("{}{}: {}\n", name.expect("a name"), line.unwrap_or_default(), reason.expect("a reason"))
    };
    reply[section].as_array().unwrap_or_else(|| panic!("{reply}")).iter().map(line).collect()
}
