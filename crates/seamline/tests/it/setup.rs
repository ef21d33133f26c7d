//! `seamline setup` and `seamline doctor`, with a home folder of their own.

use std::collections::BTreeMap;
use std::fs;
use std::process::Command;

use expect_test::expect;
use serde_json::{Value, json};

use crate::mcp::Session;
use crate::project::{Project, files_under};

const CLIENTS: [&str; 5] = ["claude", "codex", "cursor", "vscode", "gemini"];

const SETTINGS: &str = r#"
//- .mcp.json
{
  "mcpServers": {
    "other": { "command": "other", "env": { "KEY": "hush" } }
  }
}
//- .vscode/mcp.json
// Ours.
{
	"inputs": [],
	"servers": {
		// Keep this.
		"other": { "url": "http://localhost:1" }, // And this.
	},
}
//- .codex/config.toml
model = "any" # Ours.

[mcp_servers.other]
command = "other"
# Keep this.
//- .gemini/settings.json
{
  "theme": "dark"
}
//- CLAUDE.md
# Rules

Be brief.
"#;

struct Desk {
    project: Project,
    home: Project,
}

impl Desk {
    fn new(files: &str) -> Self {
        let desk = Self { project: Project::new(files), home: Project::new("") };
        desk.project.write("A.java", "class A {}");
        desk
    }

    /// Whether it succeeded, and all that it printed.
    fn run(&self, arguments: &[&str]) -> (bool, String) {
        let mut command = self.project.command(arguments);
        command.envs(["HOME", "USERPROFILE", "APPDATA"].map(|name| (name, self.home.root())));
        for name in ["XDG_CONFIG_HOME", "CODEX_HOME", "CLAUDE_CONFIG_DIR"] {
            command.env_remove(name);
        }
        let output = command.output().expect("the binary runs");
        (output.status.success(), String::from_utf8([output.stdout, output.stderr].concat()).expect("UTF-8"))
    }

    #[track_caller]
    fn setup(&self, clients: &[&str], flags: &[&str]) -> String {
        let (success, text) = self.run(&[&["setup"], clients, flags].concat());
        assert!(success, "{text}");
        text
    }

    fn read(&self, path: &str) -> String {
        fs::read_to_string(self.project.root().join(path)).expect("a file")
    }

    /// Whether nothing failed, and the doctor's lines about one subject.
    fn doctor(&self, subject: &str) -> (bool, Vec<String>) {
        let (success, text) = self.run(&["doctor", "--format", "json"]);
        let report: Value = serde_json::from_str(&text).expect("JSON");
        assert_eq!(report["success"], success);
        let checks = report["checks"].as_array().expect("checks").iter().filter(|check| check["subject"] == subject);
        (success, checks.map(|check| format!("{} {}", check["level"], check["message"]).replace('"', "")).collect())
    }
}

fn contents(project: &Project) -> BTreeMap<String, String> {
    let entry = |path: std::path::PathBuf| {
        let name = path.strip_prefix(project.root()).expect("a path inside").to_string_lossy().replace('\\', "/");
        (name, fs::read_to_string(&path).expect("a text"))
    };
    files_under(project.root()).into_iter().map(entry).collect()
}

#[test]
fn each_client_gets_its_own_format_and_keeps_all_else() {
    let desk = Desk::new(SETTINGS);
    let shown = desk.setup(&CLIENTS, &["--shared"]);
    assert!(shown.contains("change .mcp.json\n") && shown.contains("create AGENTS.md\n"), "{shown}");
    let files = contents(&desk.project);
    let settings = files.iter().filter(|(name, _)| name.contains(".json") || name.contains(".toml"));
    expect![[r#"
        //- .codex/config.toml
        model = "any" # Ours.

        [mcp_servers.other]
        command = "other"

        [mcp_servers.seamline]
        command = "seamline"
        args = ["serve", "--root", ".", "--format", "text"]
        # Keep this.
        //- .cursor/mcp.json
        {
          "mcpServers": {
            "seamline": {
              "type": "stdio",
              "command": "seamline",
              "args": ["serve", "--root", "${workspaceFolder}", "--format", "text"]
            }
          }
        }
        //- .gemini/settings.json
        {
          "theme": "dark",
          "mcpServers": {
            "seamline": {
              "command": "seamline",
              "args": ["serve", "--root", ".", "--format", "text"]
            }
          }
        }
        //- .mcp.json
        {
          "mcpServers": {
            "other": { "command": "other", "env": { "KEY": "hush" } },
            "seamline": {
              "type": "stdio",
              "command": "seamline",
              "args": ["serve", "--root", ".", "--format", "text"]
            }
          }
        }
        //- .vscode/mcp.json
        // Ours.
        {
        	"inputs": [],
        	"servers": {
        		// Keep this.
        		"other": { "url": "http://localhost:1" }, // And this.
        		"seamline": {
        			"type": "stdio",
        			"command": "seamline",
        			"args": ["serve", "--root", "${workspaceFolder}", "--format", "text"]
        		},
        	},
        }
    "#]]
    .assert_eq(&settings.map(|(name, text)| format!("//- {name}\n{text}")).collect::<Vec<_>>().concat());
    for guide in
        ["CLAUDE.md", "AGENTS.md", "GEMINI.md", ".github/copilot-instructions.md", ".cursor/rules/seamline.mdc"]
    {
        assert_eq!(files[guide].matches("## Use grep for").count(), 1, "{guide}");
    }
    assert!(files["CLAUDE.md"].starts_with("# Rules\n\nBe brief.\n\n<!-- seamline"));
    assert!(files[".cursor/rules/seamline.mdc"].starts_with("---\n"));
    assert!(contents(&desk.home).is_empty());
}

#[test]
fn a_second_run_changes_nothing_and_removal_restores_every_byte() {
    let saves: [fn(&str) -> String; 3] =
        [str::to_owned, |text| format!("\u{feff}{}", text.replace('\n', "\r\n")), |text| text.replace("  ", "    ")];
    for (files, save) in [("", saves[0])].into_iter().chain(saves.map(|save| (SETTINGS, save))) {
        let desk = Desk::new(files);
        for (name, text) in contents(&desk.project) {
            desk.project.write(name, save(&text));
        }
        let before = contents(&desk.project);
        assert!(desk.setup(&CLIENTS, &["--dry-run"]).ends_with("Nothing was changed.\n"));
        assert_eq!(contents(&desk.project), before);
        desk.setup(&CLIENTS, &[]);
        let after = contents(&desk.project);
        assert_eq!(desk.setup(&[], &[]), "Nothing to change: all is set up.\n");
        assert_eq!(contents(&desk.project), after);
        desk.setup(&[], &["--remove"]);
        assert_eq!(contents(&desk.project), before);
        assert!(!desk.project.root().join(".cursor").exists());
    }
}

#[test]
fn the_entry_starts_a_server_for_this_root_from_anywhere() {
    let desk = Desk::new("");
    desk.setup(&["claude"], &[]);
    let entry = serde_json::from_str::<Value>(&desk.read(".mcp.json")).unwrap()["mcpServers"]["seamline"].take();
    let mut server = Command::new(entry["command"].as_str().unwrap());
    server.args(entry["args"].as_array().unwrap().iter().map(|arg| arg.as_str().unwrap()));
    let mut session = Session::of(server.current_dir(desk.home.root()).env("SEAMLINE_MODEL", "none"));
    let reply = session.ask("tools/call", &json!({"name": "resolve", "arguments": {"identifier": "A"}}));
    assert_eq!(reply["result"]["content"][0]["text"], "1 match [complete, generation 1]\nA.java\n  1 A");
    session.finish();
}

#[test]
fn what_the_user_added_to_the_entry_stays() {
    let desk = Desk::new("");
    let old = json!({"command": "old", "args": ["serve", "--tools", "all", "--root=/gone"], "env": {"A": "1"}});
    desk.project.write(".gemini/settings.json", json!({"mcpServers": {"seamline": old}}).to_string());
    desk.project.write(".codex/config.toml", "mcp_servers = { other = { command = \"other\" } }\n");
    desk.setup(&[], &["--shared"]);
    let args = ["serve", "--tools", "all", "--root", ".", "--format", "text"];
    assert_eq!(
        serde_json::from_str::<Value>(&desk.read(".gemini/settings.json")).unwrap()["mcpServers"]["seamline"],
        json!({"command": "seamline", "args": args, "env": {"A": "1"}})
    );
    let servers = toml::from_str::<Value>(&desk.read(".codex/config.toml")).unwrap()["mcp_servers"].take();
    assert_eq!((&servers["other"]["command"], &servers["seamline"]["command"]), (&json!("other"), &json!("seamline")));
}

#[test]
fn a_file_that_is_not_understood_stops_every_change() {
    for (path, text, cause) in [
        (".gemini/settings.json", &b"{\n  \"a\": }"[..], "line 2"),
        (".gemini/settings.json", b"[]", "JSON object"),
        (".gemini/settings.json", b"{\"mcpServers\": []}", "map of servers"),
        (".gemini/settings.json", b"{\"mcpServers\": {\"seamline\": {\"url\": \"x\"}}}", "--remove"),
        (".codex/config.toml", b"a = 1\n[broken", "line 2"),
        ("GEMINI.md", b"caf\xe9", "not UTF-8"),
        ("GEMINI.md", b"<!-- seamline: end -->\nMine.\n", "guide once"),
    ] {
        let desk = Desk::new("");
        desk.project.write(path, text);
        let (success, said) = desk.run(&[&["setup"][..], &CLIENTS].concat());
        assert!(!success && said.contains(cause) && said.contains(path.rsplit('/').next().unwrap()), "{said}");
        assert_eq!(files_under(desk.project.root()).len(), 2);
        assert_eq!(fs::read(desk.project.root().join(path)).unwrap(), text);
    }
    assert!(Desk::new("").run(&["setup"]).1.contains("claude|codex|cursor|vscode|gemini"));
}

#[cfg(unix)]
#[test]
fn links_are_followed_only_within_the_project() {
    use std::os::unix::fs::symlink;
    let desk = Desk::new("//- AGENTS.md\nMine.");
    symlink("AGENTS.md", desk.project.root().join("CLAUDE.md")).unwrap();
    desk.setup(&["claude", "codex"], &[]);
    assert!(desk.project.root().join("CLAUDE.md").is_symlink());
    assert_eq!(desk.read("AGENTS.md").matches("## Use grep for").count(), 1);

    symlink(desk.home.root(), desk.project.root().join(".cursor")).unwrap();
    symlink(desk.home.root().join("absent"), desk.project.root().join("GEMINI.md")).unwrap();
    assert!(desk.run(&["setup", "cursor"]).1.contains("leads out of the project"));
    assert!(!desk.run(&["setup", "gemini"]).0 && contents(&desk.home).is_empty());
}

#[test]
fn global_changes_only_the_users_own_files() {
    let desk = Desk::new("");
    desk.setup(&CLIENTS, &["--global"]);
    let files = contents(&desk.home);
    assert_eq!((files.len(), contents(&desk.project).len()), (8, 1));
    assert!(files[".cursor/mcp.json"].contains("${workspaceFolder}") && !files[".claude.json"].contains("--root"));
    assert_eq!(desk.doctor("agent").1.iter().filter(|line| line.starts_with("ok ")).count(), 5);
    desk.setup(&CLIENTS, &["--global", "--remove"]);
    assert!(contents(&desk.home).is_empty());
}

#[test]
fn its_files_are_no_risk() {
    let desk = Desk::new("");
    desk.project.commit("");
    desk.setup(&CLIENTS, &[]);
    let (success, report) = desk.run(&["risks", "--fail-on", "gaps,medium"]);
    assert!(success && report.starts_with("10 changes"), "{report}");
}

#[test]
fn the_doctor_finds_an_entry_that_cannot_work() {
    let desk = Desk::new("");
    assert_eq!(desk.doctor("agent"), (true, vec!["note none is set up. Run `seamline setup`".to_owned()]));
    desk.setup(&["claude"], &[]);
    assert!(matches!(desk.doctor("agent"), (true, lines) if lines[0].starts_with("ok Claude Code")));
    for (entry, cause) in [
        (json!({"command": "no-such-seamline"}), "cannot be found"),
        (json!({"command": env!("CARGO_BIN_EXE_seamline"), "args": ["serve", "--root", ".."]}), "not this root"),
    ] {
        desk.project.write(".mcp.json", json!({"mcpServers": {"seamline": entry}}).to_string());
        let (success, lines) = desk.doctor("agent");
        assert!(!success && lines[0].contains(cause) && lines[0].ends_with("`seamline setup claude`"), "{lines:?}");
    }
}

#[test]
fn the_doctor_reports_on_the_index() {
    let desk = Desk::new("//- B.java\nclass B { void run() { int x = ; } }");
    assert_eq!(desk.doctor("index"), (true, vec!["ok 2 files, 5 symbols, 0 services".to_owned()]));
    assert_eq!(desk.doctor("coverage").1, ["warn 1 place not read. `seamline status` lists them"]);
    desk.project.write("seamline.toml", "exclude = 3");
    assert!(matches!(desk.doctor("settings"), (false, lines) if lines[0].contains("seamline.toml")));
}
