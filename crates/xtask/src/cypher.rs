//! Compares the rows of `graph_cypher` with those of LadybugDB, loaded from the export.

mod ladybug;
pub(crate) mod speed;
mod tables;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Map, Value, json};

use self::ladybug::Ladybug;
use self::tables::Tables;
use crate::bench::mcp::Server;
use crate::{process, project};

const QUERIES: &str = include_str!("../cypher/queries.cypher");
/// Two empty answers agree, and show little.
const LEAST_WITH_ROWS: usize = 60;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// The project to index [default: examples/shop]
    folder: Option<PathBuf>,
    #[command(flatten)]
    binary: project::Binary,
}

pub(crate) fn run(options: &Options) -> Result<()> {
    compare(&options.binary.get("dev")?, options.folder.as_deref())
}

pub(crate) fn compare(binary: &Path, folder: Option<&Path>) -> Result<()> {
    let (ladybug, scratch) = (Ladybug::get()?, tempfile::tempdir()?);
    let root = folder.map_or_else(|| project::root().join("examples/shop"), Path::to_owned);
    let seamline = |arguments: &[&str]| command(binary, &root, scratch.path(), arguments);
    let tables = Tables::read(&process::output(&mut seamline(&["export", "--format", "jsonl"]))?)?;
    let (parameters, queries) = (tables.parameters()?, queries());
    let theirs: Vec<_> = queries.iter().map(|[_, theirs]| statement(theirs, &parameters)).collect();
    let expected = ladybug.run(&tables.load(scratch.path())?, &theirs, scratch.path())?;

    let mut server = Server::start(seamline(&["serve", "--tools", "graph", "--frozen"]))?;
    let (mut different, mut with_rows, mut total) = (0, 0, 0);
    for ([query, _], expected) in queries.iter().zip(&expected) {
        let mut arguments = statement(query, &parameters);
        arguments["limit"] = 100_000.into();
        let reply = server.call(&json!({"name": "graph_cypher", "arguments": arguments}))?;
        match agreed_rows(query, &serde_json::from_str(&reply.text)?, expected) {
            Ok(rows) => (with_rows, total) = (with_rows + usize::from(rows > 0), total + rows),
            Err(difference) => {
                different += 1;
                println!("{query}\n  {difference}");
            }
        }
    }
    let reworded = queries.iter().filter(|[ours, theirs]| ours != theirs).count();
    println!(
        "cypher: {} of {} queries agree ({reworded} reworded for LadybugDB); {with_rows} have rows, {total} in all",
        queries.len() - different,
        queries.len()
    );
    ensure!(different == 0, "{different} queries differ");
    ensure!(with_rows >= LEAST_WITH_ROWS, "too few queries have rows; choose a larger project");
    Ok(())
}

fn command(binary: &Path, root: &Path, scratch: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(binary);
    command.args(arguments).arg("--root").arg(root);
    command.env("SEAMLINE_INDEX_DIR", scratch.join("index")).env("SEAMLINE_DEPS", "none").env("SEAMLINE_MODEL", "none");
    command
}

/// Each in openCypher, and as LadybugDB needs it.
fn queries() -> Vec<[&'static str; 2]> {
    let mut queries: Vec<[&str; 2]> = Vec::new();
    for line in QUERIES.lines().filter(|line| !line.is_empty() && !line.starts_with("//")) {
        match (line.strip_prefix("  "), queries.last_mut()) {
            (Some(reworded), Some([_, theirs])) => *theirs = reworded,
            _ => queries.push([line, line]),
        }
    }
    queries
}

/// LadybugDB refuses a parameter that is not used.
fn statement(cypher: &str, parameters: &Map<String, Value>) -> Value {
    let mut used = parameters.clone();
    used.retain(|name, _| cypher.contains(&format!("${name}")));
    json!({"cypher": cypher, "params": used})
}

fn agreed_rows(query: &str, reply: &Value, expected: &Value) -> Result<usize> {
    let ours = reply["results"].as_array().with_context(|| format!("Seamline: {}", reply["message"]))?;
    let theirs = expected.as_array().with_context(|| format!("LadybugDB: {expected}"))?;
    let in_order = |row: &Value| row.as_object().into_iter().flat_map(Map::values).cloned().collect();
    let mut ours: Vec<_> = ours.iter().map(|row| spelled(&in_order(row))).collect();
    let mut theirs: Vec<_> = theirs.iter().map(spelled).collect();
    if !query.rsplit("RETURN").next().is_some_and(|last| last.contains("ORDER BY")) {
        ours.sort();
        theirs.sort();
    }
    if let Some(at) = (0..ours.len().max(theirs.len())).find(|&at| ours.get(at) != theirs.get(at)) {
        let side = |rows: &[String]| format!("{} of {} rows", rows.get(at).map_or("none", String::as_str), rows.len());
        bail!("row {at}: Seamline has {}, LadybugDB {}", side(&ours), side(&theirs));
    }
    Ok(ours.len())
}

/// Numbers are compared to six decimals, whatever their type.
fn spelled(value: &Value) -> String {
    match value {
        Value::Number(number) => format!("{:.6}", number.as_f64().unwrap_or_default()),
        Value::Array(items) => format!("[{}]", items.iter().map(spelled).collect::<Vec<_>>().join(", ")),
        other => other.to_string(),
    }
}
