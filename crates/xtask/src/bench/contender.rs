//! How each tool is asked to do the same work.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use serde_json::{Value, json};

use crate::export::Method;
use crate::process;

const CODEGRAPH_VERSION: &str = "1.6.1";

/// No telemetry, no update check, no download and no daemon that outlives the run. Its `callers` tool is not
/// listed by default.
const CODEGRAPH_ENVIRONMENT: [(&str, &str); 6] = [
    ("DO_NOT_TRACK", "1"),
    ("CODEGRAPH_TELEMETRY", "0"),
    ("CODEGRAPH_NO_UPDATE_CHECK", "1"),
    ("CODEGRAPH_NO_DAEMON", "1"),
    ("CODEGRAPH_NO_DOWNLOAD", "1"),
    ("CODEGRAPH_MCP_TOOLS", "explore,callers"),
];

/// Each with the path of its program.
pub(crate) enum Contender {
    Seamline(PathBuf),
    CodeGraph(PathBuf),
}

impl Contender {
    pub(crate) fn install_codegraph(folder: &Path) -> Result<Self> {
        let folder = folder.join(CODEGRAPH_VERSION);
        let program = folder.join("node_modules/.bin").join(process::script("codegraph").get_program());
        if !program.exists() {
            std::fs::create_dir_all(&folder)?;
            let mut npm = process::script("npm");
            npm.args(["install", "--ignore-scripts", "--no-audit", "--no-fund", "--prefix"]).arg(&folder);
            process::output(npm.arg(format!("@colbymchenry/codegraph@{CODEGRAPH_VERSION}")))?;
        }
        Ok(Self::CodeGraph(program))
    }

    pub(crate) fn name(&self) -> String {
        match self {
            Self::Seamline(_) => "Seamline".to_owned(),
            Self::CodeGraph(_) => format!("CodeGraph {CODEGRAPH_VERSION}"),
        }
    }

    pub(crate) fn command(&self) -> Command {
        let (Self::Seamline(program) | Self::CodeGraph(program)) = self;
        let mut command = Command::new(program);
        match self {
            Self::Seamline(_) => command.env_remove("SEAMLINE_INDEX_DIR").env("SEAMLINE_MODEL", "none"),
            Self::CodeGraph(_) => command.envs(CODEGRAPH_ENVIRONMENT),
        };
        command
    }

    pub(crate) fn index_folder(&self, root: &Path) -> PathBuf {
        root.join(self.pick(".seamline", ".codegraph"))
    }

    pub(crate) fn index(&self, root: &Path) -> Command {
        self.on(root, self.pick(&["index"][..], &["init", "--yes"]))
    }

    pub(super) fn serve(&self, root: &Path) -> Command {
        self.on(root, self.pick(&["serve", "--root"][..], &["serve", "--mcp", "--path"]))
    }

    pub(super) fn callers(&self, root: &Path, method: &Method) -> Command {
        self.on(root, &self.pick(["callers", &method.fqn, "--root"], ["callers", &method.name, "--path"]))
    }

    /// The parameters of a `tools/call`.
    pub(super) fn callers_call(&self, method: &Method) -> Value {
        let ours = json!({"ids": [method.fqn], "direction": "in", "edge_types": ["CALLS"], "dedup_calls": true});
        self.pick(
            json!({"name": "neighbors", "arguments": ours}),
            json!({"name": "codegraph_callers", "arguments": {"symbol": method.name}}),
        )
    }

    /// Absent for a tool that has no trace.
    pub(super) fn trace_call(&self, method: &Method) -> Option<Value> {
        self.pick(Some(json!({"name": "trace", "arguments": {"ids": [method.fqn], "max_depth": 5}})), None)
    }

    fn pick<T>(&self, seamline: T, codegraph: T) -> T {
        if matches!(self, Self::Seamline(_)) { seamline } else { codegraph }
    }

    fn on(&self, root: &Path, arguments: &[&str]) -> Command {
        let mut command = self.command();
        command.args(arguments).arg(root);
        command
    }
}
