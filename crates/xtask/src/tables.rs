//! Gives the tables of the export to the programs that they are meant for.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::install::from_conda;
use crate::jdk::Jdk;
use crate::maven::{self, Coordinate};
use crate::{process, project};

const DUCKDB: &str = "duckdb-cli=1.4";
const NEO4J: &str = "org.neo4j:neo4j:5.26.30";

pub(crate) fn check(binary: &Path, jdk: &Jdk) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let folder = scratch.path();
    let export = |arguments: &[&str]| {
        let mut seamline = Command::new(binary);
        seamline.current_dir(folder).env("SEAMLINE_INDEX_DIR", folder.join("index")).env("SEAMLINE_DEPS", "none");
        process::output(seamline.arg("export").arg("--root").arg(project::root().join("examples/shop")).args(arguments))
    };
    let records: Vec<Value> = export(&[])?.lines().map(serde_json::from_str).collect::<Result<_, _>>()?;
    let (edges, nodes): (Vec<_>, Vec<_>) = records.into_iter().partition(|record| record.get("edge_type").is_some());
    export(&["--format", "parquet", "--out", "."])?;
    export(&["--format", "csv", "--out", "."])?;
    for (table, records) in [("nodes", &nodes), ("edges", &edges)] {
        ensure!(
            read_by_duckdb(&folder.join(table))? == *records,
            "DuckDB reads other {table} than the JSON lines have"
        );
    }
    let report = imported_by_neo4j(folder, jdk)?;
    for count in [format!(" {} nodes", nodes.len()), format!(" {} relationships", edges.len())] {
        ensure!(report.contains(&count), "neo4j-admin did not import{count}:\n{report}");
    }
    println!("DuckDB and neo4j-admin each read {} nodes and {} edges", nodes.len(), edges.len());
    Ok(())
}

fn read_by_duckdb(table: &Path) -> Result<Vec<Value>> {
    let home = project::target().join("duckdb");
    from_conda(&home, &[DUCKDB])?;
    let (folder, name) = table.parent().zip(table.file_name()).context("a table has a folder")?;
    let query = format!("select to_json(t) from '{}.parquet' t", name.display());
    let mut duckdb = Command::new(home.join("bin/duckdb"));
    let rows = process::output(duckdb.current_dir(folder).args(["-noheader", "-list", "-c", &query]))?;
    let without_nulls = |row| {
        let mut row: serde_json::Map<_, _> = serde_json::from_str(row)?;
        row.retain(|_, cell| !cell.is_null());
        Ok(row.into())
    };
    rows.lines().map(without_nulls).collect()
}

/// `neo4j-admin` is a script that starts this class.
fn imported_by_neo4j(folder: &Path, jdk: &Jdk) -> Result<String> {
    let (own, neo4j) = ("seamline:import:1".parse::<Coordinate>()?.xml(), NEO4J.parse::<Coordinate>()?.xml());
    let dependencies = format!("<dependencies><dependency>{neo4j}</dependency></dependencies>");
    let pom = folder.join("pom.xml");
    fs::write(&pom, format!("<project><modelVersion>4.0.0</modelVersion>{own}{dependencies}</project>"))?;
    fs::create_dir(folder.join("conf"))?;
    fs::write(folder.join("conf/neo4j.conf"), "")?;
    let mut admin = jdk.tool("java");
    admin.current_dir(folder).env("NEO4J_HOME", folder).env("NEO4J_CONF", folder.join("conf"));
    admin.arg("-cp").arg(env::join_paths(maven::classpath(&pom, folder)?)?).arg("org.neo4j.cli.AdminTool");
    let import = "database import full --nodes=nodes.csv --relationships=edges.csv --multiline-fields=true";
    process::output(admin.args(import.split(' ')))
}
