//! Scores and times the corpus tools, and checks their mathematics against other libraries.

mod erase;
pub(crate) mod references;
mod roles;
mod speed;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::bench::mcp::Server;
use crate::{process, project};

/// The tools that list the symbols nearest to one.
const NEIGHBOUR_TOOLS: [&str; 2] = ["ctkr_role_equivalent", "ctkr_nearest_symbols"];

#[derive(clap::Args)]
pub(crate) struct Options {
    #[command(subcommand)]
    measure: Measure,
    #[command(flatten)]
    binary: project::Binary,
}

#[derive(clap::Subcommand)]
enum Measure {
    /// How often the nearest types in other Spring repositories have the same role
    Roles(roles::Options),
    /// The time of a build of JDK modules, and of each tool on it
    Speed(speed::Options),
}

pub(crate) fn run(options: &Options) -> Result<()> {
    let binary = options.binary.get("release")?;
    match &options.measure {
        Measure::Roles(roles) => roles::run(&binary, roles),
        Measure::Speed(speed) => speed::run(&binary, speed),
    }
}

/// With nothing of this machine's jars, models or settings.
fn seamline(binary: &Path) -> Command {
    let mut command = Command::new(binary);
    command.env_remove("SEAMLINE_INDEX_DIR").env("SEAMLINE_DEPS", "none").env("SEAMLINE_MODEL", "none");
    command
}

fn build(binary: &Path, repos: &[PathBuf], corpus: &Path) -> Command {
    let mut command = seamline(binary);
    command.args(["corpus", "build"]).args(repos).arg("--corpus").arg(corpus);
    command
}

fn serve(binary: &Path, corpus: &Path) -> Result<Server> {
    let mut command = seamline(binary);
    command.current_dir(corpus).args(["serve", "--tools", "corpus", "--corpus"]).arg(corpus);
    Server::start(command)
}

fn rows(server: &mut Server, tool: &str, arguments: &Value) -> Result<Vec<Value>> {
    let reply = server.call(&json!({"name": tool, "arguments": arguments}))?;
    ensure!(!reply.is_error, "{tool} {arguments} failed: {}", reply.text);
    let mut reply: Value = serde_json::from_str(&reply.text)?;
    serde_json::from_value(reply["results"].take()).with_context(|| format!("{tool} gave no rows: {reply}"))
}

/// A node or an edge of the export.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Record {
    id: String,
    symbol_kind: String,
    role: String,
    file: String,
    microservice: String,
    is_test: bool,
    from: String,
    to: String,
}

fn export(binary: &Path, root: &Path) -> Result<Vec<Record>> {
    let (index, mut command) = (tempfile::tempdir()?, seamline(binary));
    command.env("SEAMLINE_INDEX_DIR", index.path()).args(["export", "--format", "jsonl", "--root"]).arg(root);
    Ok(process::output(&mut command)?.lines().map(serde_json::from_str).collect::<Result<_, _>>()?)
}
