//! Scores call edges against those in a SCIP index, which a language's own type checker has made.

mod syntax;
mod truth;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use self::truth::Truth;
use crate::bench::contender::Contender;
use crate::bench::copy_sources;
use crate::export::{Call, Export};
use crate::{process, project};

/// Its heuristic edges, such as those from an interface's method to the implementations, stand for no call site.
const CODEGRAPH_CALLS: &str = "SELECT caller.file_path, edges.line, callee.file_path, callee.start_line, callee.name
    FROM edges JOIN nodes caller ON caller.id = edges.source JOIN nodes callee ON callee.id = edges.target
    WHERE edges.kind = 'calls' AND edges.line IS NOT NULL AND edges.provenance IS NOT 'heuristic'";

#[derive(clap::Parser)]
pub(crate) struct Options {
    /// The project's folder
    project: PathBuf,
    /// What an indexer such as scip-python wrote for that folder
    index: PathBuf,
    /// List this many pairs of each kind of fault
    #[arg(long, value_name = "N", default_value_t = 0)]
    show: usize,
    /// Leave out CodeGraph
    #[arg(long)]
    alone: bool,
    #[command(flatten)]
    binary: project::Binary,
}

pub(crate) fn run(options: &Options) -> Result<()> {
    let truth = Truth::read(&options.index, &options.project)?;
    let mut contenders = vec![Contender::Seamline(options.binary.get("quick")?)];
    if !options.alone {
        contenders.push(Contender::install_codegraph(&project::target().join("codegraph"))?);
    }
    println!("| Tool | True pairs | Missed | Wrong | Unconfirmed | Indirect | Precision | Strict | Recall |");
    println!("|---|--:|--:|--:|--:|--:|--:|--:|--:|");
    for contender in &contenders {
        let work = tempfile::tempdir()?;
        let root = work.path().join("project");
        copy_sources(&options.project, &root).with_context(|| format!("cannot copy {}", options.project.display()))?;
        let score = truth.score(&calls(contender, &root)?);
        println!("| {} | {} |", contender.name(), score.cells());
        if matches!(contender, Contender::Seamline(_)) {
            eprint!("{}", score.examples(options.show));
        }
    }
    Ok(())
}

pub(crate) fn calls(contender: &Contender, root: &Path) -> Result<Vec<Call>> {
    if let Contender::Seamline(_) = contender {
        return Ok(Export::run(contender.command(), root, &root.with_extension("jsonl"))?.calls);
    }
    process::output(&mut contender.index(root))?;
    let database = rusqlite::Connection::open(contender.index_folder(root).join("codegraph.db"))?;
    let mut query = database.prepare(CODEGRAPH_CALLS)?;
    let rows = query.query_map([], |row| {
        let (file, line, name) = (row.get(0)?, row.get(1)?, row.get(4)?);
        Ok(Call { file, line, callee_file: row.get(2)?, callee_line: row.get(3)?, name })
    })?;
    Ok(rows.collect::<Result<_, _>>()?)
}
