//! The binary under test, on one tree and one index.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};

use crate::bench::mcp::{PATIENCE, Server};
use crate::{process, project};

#[derive(Clone)]
pub(super) struct Subject {
    binary: PathBuf,
    pub root: PathBuf,
    pub index: PathBuf,
}

impl Subject {
    pub(super) fn new(binary: &Path, folder: &Path) -> Result<Self> {
        let subject = Self { binary: binary.to_owned(), root: folder.join("tree"), index: folder.join("index") };
        project::clear(&subject.root)?;
        project::clear(&subject.index)?;
        Ok(subject)
    }

    /// The same tree with another index.
    pub(super) fn beside(&self, name: &str) -> Self {
        Self { index: self.index.with_file_name(name), ..self.clone() }
    }

    pub(super) fn command(&self, arguments: &[&str]) -> Command {
        self.launched(Command::new(&self.binary), arguments)
    }

    /// No file that the command writes can grow past `bytes`.
    pub(super) fn limited_command(&self, bytes: u64, arguments: &[&str]) -> Command {
        let mut shell = Command::new("sh");
        shell.args(["-c", r#"trap '' XFSZ; ulimit -f "$0" && exec "$@""#]);
        shell.arg((bytes / 512).to_string()).arg(&self.binary);
        self.launched(shell, arguments)
    }

    fn launched(&self, mut command: Command, arguments: &[&str]) -> Command {
        command.args(arguments).arg("--root").arg(&self.root);
        command.env("SEAMLINE_INDEX_DIR", &self.index).env("SEAMLINE_DEPS", "none");
        command
    }

    pub(super) fn serve(&self) -> Result<Server> {
        Server::start(self.command(&["serve"]))
    }

    /// Fails if the index turns out to need a rebuild.
    pub(super) fn update(&self) -> Result<()> {
        let said = process::output(&mut self.command(&["index"]))?;
        ensure!(!said.contains("rebuilt"), "the index was lost: {said}");
        Ok(())
    }

    /// The files of the index whose names end so.
    pub(super) fn index_files(&self, suffix: &str) -> Vec<PathBuf> {
        let paths = fs::read_dir(&self.index).into_iter().flatten().flatten().map(|entry| entry.path());
        paths
            .filter(|path| path.file_name().and_then(OsStr::to_str).is_some_and(|name| name.ends_with(suffix)))
            .collect()
    }

    pub(super) fn fresh_export(&self) -> Result<String> {
        let fresh = self.beside("fresh");
        project::clear(&fresh.index)?;
        process::output(&mut fresh.command(&["export", "--format", "jsonl"]))
    }

    /// Compares the index as it is, with no update.
    pub(super) fn require_export(&self, fresh: &str) -> Result<()> {
        let export = process::output(&mut self.command(&["export", "--format", "jsonl", "--frozen"]))?;
        let mut pairs = export.lines().chain(["the end"]).zip(fresh.lines().chain(["the end"]));
        match pairs.find(|(updated, fresh)| updated != fresh) {
            Some((updated, fresh)) => {
                bail!("{} has\n{updated}\nwhere a fresh index has\n{fresh}", self.index.display())
            }
            None => Ok(()),
        }
    }

    pub(super) fn require_fresh(&self) -> Result<()> {
        self.require_export(&self.fresh_export()?)
    }
}

/// What a command prints as JSON, whether it succeeds or not.
pub(super) fn printed_reply(command: &mut Command) -> Result<Value> {
    let output = command.output().with_context(|| process::cannot_start(command))?;
    serde_json::from_slice(&output.stdout).with_context(|| {
        format!("{command:?} gave no reply ({}): {}", output.status, String::from_utf8_lossy(&output.stderr))
    })
}

pub(super) fn call(server: &mut Server, tool: &str, arguments: &Value) -> Result<Value> {
    Ok(serde_json::from_str(&server.call(&json!({"name": tool, "arguments": arguments}))?.text)?)
}

/// Whether the reply says that the index is behind the tree, or not there yet.
pub(super) fn is_flagged(reply: &Value) -> bool {
    reply["outcome"] == "stale" || reply["outcome"] == "partial" && reply["generation"] == 0
}

/// The first reply that is not flagged. The server itself waits before it flags one.
pub(super) fn current_reply(server: &mut Server, tool: &str, arguments: &Value) -> Result<Value> {
    let start = Instant::now();
    loop {
        let reply = call(server, tool, arguments)?;
        if !is_flagged(&reply) {
            return Ok(reply);
        }
        ensure!(start.elapsed() < PATIENCE, "the server does not catch up: {reply}");
    }
}
