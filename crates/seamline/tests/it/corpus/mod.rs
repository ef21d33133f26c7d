//! A corpus of a few small repos, built, labelled and asked through the binary.

mod building;
mod labels;
mod lasting;
mod tools;

use std::path::PathBuf;
use std::process::{Command, Output};

use serde_json::Value;

use crate::project::{Project, seamline};

/// A package, and its names for a controller, a service, a repository and an entity. No name gives a role away.
const REPOS: [(&str, [&str; 4]); 3] = [
    ("farm", ["Gate", "Plough", "Barn", "Sheep"]),
    ("port", ["Quay", "Crane", "Depot", "Crate"]),
    ("zoo", ["Kiosk", "Keeper", "Cage", "Lion"]),
];

const TEMPLATE: [&str; 4] = [
    r#"import org.springframework.web.bind.annotation.*;
@RestController
public class $0 {
    private final $1 work;
    $0($1 work) { this.work = work; }
    @GetMapping("/one") public $3 one(long id) { return work.find(id); }
    @PostMapping("/one") public $3 add(String name) { return work.add(name); }
}"#,
    r"@org.springframework.stereotype.Service
public class $1 {
    private final $2 store;
    $1($2 store) { this.store = store; }
    $3 find(long id) { return store.load(id); }
    $3 add(String name) { $3 it = new $3(); it.setName(name); return store.keep(it); }
}",
    r"@org.springframework.stereotype.Repository
public interface $2 {
    $3 load(long id);
    $3 keep($3 it);
}",
    r"@jakarta.persistence.Entity
public class $3 {
    private String name;
    public String getName() { return name; }
    public void setName(String name) { this.name = name; }
}",
];

/// The repos and the corpus's folder, `out`, lie side by side in the folder where commands run.
struct Fleet(Project);

impl Fleet {
    fn new() -> Self {
        let fleet = Self(Project::new(""));
        for (repo, names) in REPOS {
            fleet.add(repo, repo, names);
        }
        fleet
    }

    fn built() -> Self {
        let fleet = Self::new();
        fleet.build(&[]);
        fleet
    }

    fn add(&self, repo: &str, package: &str, names: [&str; 4]) {
        for (name, template) in names.iter().zip(TEMPLATE) {
            let text =
                (0..).zip(names).fold(template.to_owned(), |text, (at, name)| text.replace(&format!("${at}"), name));
            self.0.write(format!("{repo}/{name}.java"), format!("package {package};\n{text}\n"));
        }
    }

    /// Of the three repos, and whatever else is given.
    #[track_caller]
    fn build(&self, more: &[&str]) -> Value {
        let reply = self.json(&[&["corpus", "build", "farm", "port", "zoo"], more].concat());
        assert_eq!(reply["outcome"], "complete", "{reply}");
        reply
    }

    fn artifact(&self, name: &str) -> PathBuf {
        self.0.root().join("out/ctkr").join(name)
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = seamline(arguments);
        command.current_dir(self.0.root()).env("METACODING_CTKR_DATA_DIR", "out").env_remove("SEAMLINE_LABEL_API_KEY");
        command
    }

    fn run(&self, arguments: &[&str]) -> Output {
        self.command(arguments).output().expect("the binary runs")
    }

    fn text(&self, arguments: &[&str]) -> String {
        let output = self.run(arguments);
        String::from_utf8([output.stdout, output.stderr].concat()).expect("UTF-8")
    }

    #[track_caller]
    fn json(&self, arguments: &[&str]) -> Value {
        reply_of(self.command(arguments).args(["--format", "json"]))
    }

    #[track_caller]
    fn call(&self, tool: &str, arguments: &Value) -> Value {
        self.json(&["call", tool, &arguments.to_string()])
    }

    /// The rows of a call that has to succeed.
    #[track_caller]
    fn rows(&self, tool: &str, arguments: &Value) -> Vec<Value> {
        let reply = self.call(tool, arguments);
        reply["results"].as_array().unwrap_or_else(|| panic!("{reply}")).clone()
    }
}

#[track_caller]
fn reply_of(command: &mut Command) -> Value {
    let output = command.output().expect("the binary runs");
    let reply: Value = serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"));
    assert_eq!(output.status.code(), Some(i32::from(reply["success"] != true)), "{reply}");
    reply
}

#[track_caller]
fn assert_refused(reply: &Value, outcome: &str, words: &str) {
    assert_eq!(reply["outcome"], outcome, "{reply}");
    assert!(reply["message"].as_str().is_some_and(|message| message.contains(words)), "{reply}");
}

fn column<'a>(rows: &'a [Value], key: &str) -> Vec<&'a str> {
    rows.iter().map(|row| row[key].as_str().unwrap_or_else(|| panic!("no {key} in {row}"))).collect()
}
