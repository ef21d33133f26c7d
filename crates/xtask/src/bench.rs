//! Times Seamline beside CodeGraph, one after the other, each on its own copy of a folder.

pub(crate) mod contender;
pub(crate) mod mcp;
pub(crate) mod report;
mod trial;
mod workload;

use std::fs;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use walkdir::WalkDir;

use self::contender::Contender;
use self::report::Row;
use self::trial::Trial;
use self::workload::Workload;
use crate::jdk::JdkChoice;
use crate::project;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Source trees, which are copied and not changed [default: the JDK's java.base]
    #[arg(value_name = "FOLDER")]
    folders: Vec<PathBuf>,
    /// Measure only these, separated by commas
    #[arg(long, value_delimiter = ',')]
    rows: Vec<Row>,
    /// How often to build the full index; the median counts
    #[arg(long, value_name = "N", default_value = "3")]
    runs: NonZeroUsize,
    /// Index this many copies of the folder under one root. Only the rows that ask for no method by name are measured
    #[arg(long, value_name = "N", default_value = "1")]
    copies: NonZeroUsize,
    /// Leave out CodeGraph
    #[arg(long)]
    alone: bool,
    #[command(flatten)]
    jdk: JdkChoice,
    #[command(flatten)]
    binary: project::Binary,
}

pub(crate) fn run(options: &Options) -> Result<()> {
    for folder in &options.folders {
        ensure!(folder.is_dir(), "{} is not a folder; name a source tree", folder.display());
    }
    let mut contenders = vec![Contender::Seamline(options.binary.get("release")?)];
    if !options.alone {
        contenders.push(Contender::install_codegraph(&project::target().join("codegraph"))?);
    }
    println!("{}", report::hardware());
    if options.folders.is_empty() {
        let (jdk, sources) = (options.jdk.get()?, tempfile::tempdir()?);
        jdk.unpack_module("java.base", sources.path())?;
        compare(&format!("java.base of JDK {}", jdk.release), sources.path(), &contenders, options)?;
    }
    for folder in &options.folders {
        let folder = folder.canonicalize()?;
        compare(&folder.file_name().unwrap_or_default().to_string_lossy(), &folder, &contenders, options)?;
    }
    Ok(())
}

fn compare(title: &str, folder: &Path, contenders: &[Contender], options: &Options) -> Result<()> {
    let rows = if options.rows.is_empty() { Row::value_variants() } else { &options.rows };
    let copies = options.copies.get();
    let rows = &rows.iter().copied().filter(|row| copies == 1 || !row.asks_by_name()).collect::<Vec<_>>();
    // Outside this repository, whose ignore rules would hide the copies from both tools.
    let scratch = tempfile::tempdir()?;
    let mut workload = None;
    let mut columns = Vec::new();
    for contender in contenders {
        eprintln!("timing {} on {title}", contender.name());
        let root = scratch.path().join(contender.name().replace(' ', "-"));
        let place = |copy| if copies == 1 { PathBuf::new() } else { format!("copy-{copy}").into() };
        for copy in 0..copies {
            copy_sources(folder, &root.join(place(copy)))
                .with_context(|| format!("cannot copy {}", folder.display()))?;
        }
        let mut trial = Trial::new(contender, &root, rows);
        trial.index(options.runs.get())?;
        if workload.is_none() && rows.iter().any(|row| row.needs_workload()) {
            let mut seamline = contender.command();
            seamline.env("SEAMLINE_INDEX_DIR", scratch.path().join("index"));
            let chosen = Workload::choose(seamline, &root.join(place(0)), &scratch.path().join("export.jsonl"))?;
            workload = Some(chosen.under(&place(0)));
        }
        trial.handshake()?;
        if let Some(workload) = &workload {
            trial.cold_callers(workload)?;
            trial.serve(workload)?;
        }
        columns.push((contender.name(), trial.figures));
    }
    println!("\n## {title}\n\n{}", report::table(rows, &columns));
    if let Some(workload) = workload {
        println!("{workload}");
    }
    Ok(())
}

pub(crate) fn copy_sources(from: &Path, to: &Path) -> Result<()> {
    let is_source = |name: &std::ffi::OsStr| ![".git", ".seamline", ".codegraph"].iter().any(|other| name == *other);
    for entry in WalkDir::new(from).into_iter().filter_entry(|entry| is_source(entry.file_name())) {
        let entry = entry?;
        let copy = to.join(entry.path().strip_prefix(from)?);
        if entry.file_type().is_dir() {
            fs::create_dir_all(copy)?;
        } else if entry.file_type().is_file() {
            // Unlike `fs::copy`, this leaves the copy of a read-only file writable.
            fs::write(copy, fs::read(entry.path())?)?;
        }
    }
    Ok(())
}
