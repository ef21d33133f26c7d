//! Lays the output of real SCIP indexers over the projects in `crates/xtask/scip`, which are folders of one root.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use anyhow::{Result, bail, ensure};
use serde_json::Value;

use crate::install::from_conda;
use crate::{process, project};

/// For its rust-analyzer. The dependencies are a C toolchain, which indexing does not need.
const RUST: [&str; 2] = ["--no-deps", "rust=1.95"];

pub(crate) fn check(binary: &Path) -> Result<()> {
    let (fixtures, tools) = (project::root().join("crates/xtask/scip"), project::target().join("scip"));
    let root = tempfile::tempdir()?;
    let root = root.path();
    copy(&fixtures.join("projects"), root)?;
    copy(&fixtures.join("indexers"), &tools)?;
    run_node_indexers(&tools, root)?;
    run_rust_analyzer(&tools, root)?;

    let seamline = |arguments: &[&str]| {
        let mut seamline = Command::new(binary);
        process::output(seamline.current_dir(root).env_remove("SEAMLINE_INDEX_DIR").args(arguments).arg("--root=."))
    };
    let export = || seamline(&["export"]);
    let said =
        seamline(&["index", "--scip=typescript/index.scip", "--scip=python/index.scip", "--scip=rust/index.scip"])?;
    ensure!(said.matches(" 0 dropped out").count() == 3, "not every file is covered:\n{said}");
    let covered = export()?;
    let found = edges(&covered)?;
    for line in fs::read_to_string(fixtures.join("edges.txt"))?.lines().filter(|line| !line.is_empty()) {
        let (edge, is_wanted) = line.strip_prefix("no ").map_or((line, true), |edge| (edge, false));
        ensure!(found.contains(edge) == is_wanted, "expected {line}, but the edges are {found:#?}");
    }

    for file in ["typescript/src/cart.ts", "python/shop/cart.py", "rust/src/cart.rs"] {
        let text = fs::read_to_string(root.join(file))?;
        fs::write(root.join(file), text.replace("total", "amount"))?;
        let updated = export()?;
        let is_stale = |edge: &String| edge.contains(file) && edge.contains("::total");
        ensure!(!edges(&updated)?.iter().any(is_stale), "an edge outlived a change to {file}");
        seamline(&["index", "--full"])?;
        ensure!(export()? == updated, "after a change to {file}, the updated index differs from a fresh one");
        fs::write(root.join(file), text)?;
        ensure!(export()? == covered, "{file} did not come back");
    }
    Ok(())
}

fn run_node_indexers(tools: &Path, root: &Path) -> Result<()> {
    let install = ["ci", "--ignore-scripts", "--no-audit", "--no-fund", "--prefer-offline"];
    process::output(process::script("npm").current_dir(tools).args(install))?;
    let indexer = |name: &str, folder: &str| {
        let mut command = process::script(&tools.join("node_modules/.bin").join(name).to_string_lossy());
        command.current_dir(root.join(folder)).arg("index");
        command
    };
    process::output(&mut indexer("scip-typescript", "typescript"))?;
    process::output(indexer("scip-python", "python").args([".", "--project-name=shop", "--project-version=1"]))?;
    Ok(())
}

fn run_rust_analyzer(tools: &Path, root: &Path) -> Result<()> {
    let home = tools.join("rust");
    from_conda(&home, &RUST)?;
    let analyzer = home.join("bin/rust-analyzer");
    let inherited = env::var_os("PATH").unwrap_or_default();
    let path = env::join_paths(analyzer.parent().map(Path::to_owned).into_iter().chain(env::split_paths(&inherited)))?;
    process::output(Command::new(&analyzer).current_dir(root.join("rust")).env("PATH", path).args(["scip", "."]))?;
    Ok(())
}

fn copy(from: &Path, to: &Path) -> Result<()> {
    for entry in walkdir::WalkDir::new(from) {
        let entry = entry?;
        let copy = to.join(entry.path().strip_prefix(from)?);
        if entry.file_type().is_dir() {
            fs::create_dir_all(copy)?;
        } else {
            fs::copy(entry.path(), copy)?;
        }
    }
    Ok(())
}

/// Each as `from KIND to`. Fails if one lacks an end.
fn edges(export: &str) -> Result<BTreeSet<String>> {
    let rows = export.lines().map(serde_json::from_str).collect::<Result<Vec<Value>, _>>()?;
    let names: HashMap<_, _> = rows.iter().filter_map(|row| row["id"].as_str().zip(row["fqn"].as_str())).collect();
    let mut edges = BTreeSet::new();
    for row in &rows {
        let Some(kind) = row["edge_type"].as_str() else { continue };
        let [Some(from), Some(to)] = ["from", "to"].map(|end| names.get(row[end].as_str()?)) else {
            bail!("an edge lacks an end: {row}");
        };
        edges.insert(format!("{from} {kind} {to}"));
    }
    Ok(edges)
}
