//! Times `graph_cypher` over MCP.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::command;
use crate::bench::mcp::Server;
use crate::bench::report::{hardware, percentile};
use crate::jdk::JdkChoice;
use crate::{process, project};

const SAMPLES: usize = 100;
const METHODS: &str = "MATCH (m:Symbol {kind: 'method'}) WHERE m.resolved AND (m)-[:CALLS]->() AND (m)<-[:CALLS]-() \
    RETURN m.id AS id, m.qualified_name AS fqn, m.short_name AS name ORDER BY id";

const ANCHORED: [(&str, &str); 4] = [
    ("Two hops out, from an id", "MATCH (:Symbol {id: $id})-[:CALLS]->()-[:CALLS]->(c) RETURN c.qualified_name"),
    ("Two hops in, to an id", "MATCH (c)-[:CALLS]->()-[:CALLS]->(m:Symbol) WHERE m.id = $id RETURN c.qualified_name"),
    (
        "Two hops in, to a qualified name",
        "MATCH (c)-[:CALLS]->()-[:CALLS]->(m:Symbol) WHERE m.qualified_name = $fqn RETURN c.qualified_name",
    ),
    (
        "Two hops out, from a short name",
        "MATCH (:Symbol {short_name: $name})-[:CALLS]->()-[:CALLS]->(c) RETURN c.qualified_name",
    ),
];
const WHOLE: [(&str, &str); 4] = [
    ("Symbols by kind", "MATCH (s:Symbol) RETURN s.kind, count(*)"),
    ("Relationships by type", "MATCH ()-[r]->() RETURN type(r), count(*)"),
    (
        "The ten most called",
        "MATCH ()-[r:CALLS]->(m) RETURN m.qualified_name, sum(r.count) AS n ORDER BY n DESC LIMIT 10",
    ),
    ("Methods without a caller", "MATCH (m:Symbol {kind: 'method'}) WHERE NOT (m)<-[:CALLS]-() RETURN count(m)"),
];

#[derive(clap::Args)]
pub(crate) struct Options {
    /// The project to index [default: the JDK's java.base]
    folder: Option<PathBuf>,
    #[command(flatten)]
    jdk: JdkChoice,
    #[command(flatten)]
    binary: project::Binary,
}

pub(crate) fn run(options: &Options) -> Result<()> {
    let (binary, scratch) = (options.binary.get("release")?, tempfile::tempdir()?);
    let root = options.folder.clone().unwrap_or_else(|| scratch.path().join("java.base"));
    if options.folder.is_none() {
        options.jdk.get()?.unpack_module("java.base", &root)?;
    }
    process::output(&mut command(&binary, &root, scratch.path(), &["index"]))?;
    // Each row gets a server of its own, so that no earlier query has loaded the graph.
    let start = || {
        let mut server = Server::start(command(&binary, &root, scratch.path(), &["serve", "--tools", "graph"]))?;
        ask(&mut server, &json!({"cypher": "RETURN 1"})).map(|_| server)
    };
    let (_, reply) = ask(&mut start()?, &json!({"cypher": METHODS, "limit": SAMPLES}))?;
    let methods = reply["results"].as_array().filter(|it| !it.is_empty()).context("the project has no calls")?;

    println!("| Query | First, median | First, p95 | Again, median | Again, p95 |\n|---|--:|--:|--:|--:|");
    for (label, cypher) in ANCHORED {
        let (mut server, mut times) = (start()?, [Vec::new(), Vec::new()]);
        for method in methods {
            for samples in &mut times {
                samples.push(ask(&mut server, &json!({"cypher": cypher, "params": method}))?.0);
            }
        }
        let cells = times.map(|it| format!("{:.1} ms | {:.1} ms", percentile(it.clone(), 50), percentile(it, 95)));
        println!("| {label} | {} |", cells.join(" | "));
    }
    for (label, cypher) in WHOLE {
        let mut server = start()?;
        let mut time = || ask(&mut server, &json!({"cypher": cypher})).map(|(milliseconds, _)| milliseconds);
        println!("| {label} | {:.0} ms | | {:.0} ms | |", time()?, time()?);
    }
    println!("\n{}", hardware());
    Ok(())
}

/// Also gives the milliseconds that it took.
fn ask(server: &mut Server, arguments: &Value) -> Result<(f64, Value)> {
    let start = Instant::now();
    let reply = server.call(&json!({"name": "graph_cypher", "arguments": arguments}))?;
    let milliseconds = start.elapsed().as_secs_f64() * 1000.0;
    ensure!(!reply.is_error, "{arguments} failed: {}", reply.text);
    Ok((milliseconds, serde_json::from_str(&reply.text)?))
}
