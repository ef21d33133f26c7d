//! A project in a temporary folder, and the binary run on it.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use expect_test::Expect;
use serde_json::Value;
use tempfile::TempDir;

pub(crate) struct Project {
    folder: TempDir,
}

/// The parts of a text in which `//- name` starts each.
pub(crate) fn sections(text: &str) -> Vec<(&str, String)> {
    let mut sections: Vec<(&str, String)> = Vec::new();
    for line in text.lines() {
        if let Some(name) = line.strip_prefix("//- ") {
            sections.push((name.trim(), String::new()));
        } else if let Some((_, body)) = sections.last_mut() {
            body.extend([line, "\n"]);
        }
    }
    sections
}

impl Project {
    pub(crate) fn new(files: &str) -> Self {
        Self::of(sections(files))
    }

    pub(crate) fn of(files: Vec<(&str, String)>) -> Self {
        let project = Self { folder: tempfile::tempdir().expect("a temporary folder") };
        for (path, text) in files {
            project.write(path, text);
        }
        project
    }

    /// A copy of `examples/shop`.
    pub(crate) fn shop() -> Self {
        let project = Self::new("");
        let shop = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/shop");
        for path in files_under(&shop) {
            let relative = path.strip_prefix(&shop).expect("a path in the shop");
            if !relative.starts_with(".seamline") {
                project.write(relative, fs::read(&path).expect("a file of the shop"));
            }
        }
        project
    }

    pub(crate) fn root(&self) -> &Path {
        self.folder.path()
    }

    pub(crate) fn write(&self, path: impl AsRef<Path>, contents: impl AsRef<[u8]>) {
        let path = self.root().join(path);
        fs::create_dir_all(path.parent().expect("a folder")).expect("a new folder");
        fs::write(path, contents).expect("a new file");
    }

    pub(crate) fn command(&self, arguments: &[&str]) -> Command {
        let mut command = seamline(arguments);
        command.arg("--root").arg(self.root());
        command
    }

    pub(crate) fn run(&self, arguments: &[&str]) -> Output {
        self.command(arguments).output().expect("the binary runs")
    }

    /// All that a command prints.
    pub(crate) fn text(&self, arguments: &[&str]) -> String {
        let output = self.run(arguments);
        String::from_utf8([output.stdout, output.stderr].concat()).expect("UTF-8")
    }

    #[track_caller]
    pub(crate) fn check(&self, arguments: &[&str], expected: &Expect) {
        expected.assert_eq(&self.text(arguments));
    }

    /// Also checks what every reply promises: the order of its keys, and the exit status.
    #[track_caller]
    pub(crate) fn call(&self, tool: &str, arguments: &Value) -> Value {
        let output = self.run(&["call", tool, &arguments.to_string()]);
        let reply: Value = serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"));
        let keys: Vec<_> = reply.as_object().expect("an object").keys().map(String::as_str).collect();
        assert_eq!(keys[..3], ["success", "outcome", "generation"]);
        let tail = ["total", "next_offset", "omitted", "gaps", "hints_structured", "advisories"];
        assert!(keys.ends_with(&tail.into_iter().filter(|key| keys.contains(key)).collect::<Vec<_>>()), "{keys:?}");
        assert_eq!(output.status.code(), Some(i32::from(reply["success"] != true)));
        reply
    }

    pub(crate) fn export(&self) -> Vec<Value> {
        let output = self.run(&["export", "--format", "jsonl"]);
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        serde_json::Deserializer::from_slice(&output.stdout).into_iter().map(|line| line.expect("JSON")).collect()
    }
}

/// The binary, blind to the machine's jars and models, and to any index elsewhere.
pub(crate) fn seamline(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_seamline"));
    command
        .args(arguments)
        .env("SEAMLINE_DEPS", "none")
        .env("SEAMLINE_MODEL", "none")
        .env_remove("SEAMLINE_INDEX_DIR")
        .env_remove("SEAMLINE_USAGE_LOG");
    command
}

/// Sorted.
pub(crate) fn files_under(folder: &Path) -> Vec<std::path::PathBuf> {
    let entries = folder.read_dir().expect("a folder").map(|entry| entry.expect("an entry").path());
    let mut files: Vec<_> =
        entries.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect();
    files.sort();
    files
}

/// The string at `pointer` in each row that has one.
pub(crate) fn strings<'a>(rows: &'a Value, pointer: &str) -> Vec<&'a str> {
    rows.as_array().into_iter().flatten().filter_map(|row| row.pointer(pointer)?.as_str()).collect()
}
