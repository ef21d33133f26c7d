//! Scores the call edges of Seamline and of CodeGraph against those that go/types binds.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::score::Truth;
use crate::bench::contender::Contender;
use crate::bench::copy_sources;
use crate::export::Export;
use crate::{process, project, scip_accuracy};

const DEFAULT_MODULES: [&str; 2] = ["github.com/gin-gonic/gin@v1.10.0", "github.com/junegunn/fzf@v0.56.3"];

#[derive(clap::Parser)]
pub(crate) struct Options {
    /// Folders with a go.mod, or modules as path@version
    #[arg(value_name = "CODE", default_values = DEFAULT_MODULES)]
    corpora: Vec<String>,
    /// List this many of Seamline's wrong pairs, and as many missed ones
    #[arg(long, value_name = "N", default_value_t = 0)]
    show: usize,
    /// Leave out CodeGraph
    #[arg(long)]
    alone: bool,
    #[command(flatten)]
    binary: project::Binary,
}

pub(crate) fn run(options: &Options) -> Result<()> {
    let (binary, work) = (options.binary.get("quick")?, project::target().join("accuracy/go"));
    let oracle = work.join(format!("oracle{}", std::env::consts::EXE_SUFFIX));
    process::output(Command::new("go").args(["build", "-o"]).args([&oracle, &oracle_source()]))?;
    let mut table = vec![
        "| Code | Builds | Tool | True pairs | Wrong | Missed | Precision | Recall | Missed but flagged |".to_owned(),
        "|---|--:|---|--:|--:|--:|--:|--:|--:|".to_owned(),
    ];
    for corpus in &options.corpora {
        let original = folder_of(corpus)?;
        let name = original.file_name().context("the folder has no name")?.to_string_lossy();
        let (folder, sources) = (work.join(&*name), work.join(&*name).join("sources"));
        project::clear(&folder)?;
        copy_sources(&original, &sources)?;
        let default = rows(&oracle, &sources, None)?;
        // A build that does not compile binds nothing.
        let others = other_builds(&sources)?.into_iter().filter_map(|it| rows(&oracle, &sources, Some(it)).ok());
        let all: Vec<_> = others.chain([default.clone()]).collect();
        let truths = [(all.len(), Truth::parse(&all.concat())?), (1, Truth::parse(&default)?)];

        let mut seamline = Command::new(&binary);
        seamline.env("SEAMLINE_INDEX_DIR", folder.join("index"));
        let mut exports = vec![("Seamline".to_owned(), Export::run(seamline, &sources, &folder.join("export.jsonl"))?)];
        if options.show > 0 {
            println!("# {name}\n{}", truths[0].1.score(&exports[0].1).examples(options.show));
        }
        if !options.alone {
            let peer = Contender::install_codegraph(&project::target().join("codegraph"))?;
            exports.push((peer.name(), Export { calls: scip_accuracy::calls(&peer, &sources)?, ..Export::default() }));
        }
        for (builds, truth) in &truths {
            for (tool, export) in &exports {
                table.push(format!("| {name} | {builds} | {tool} | {} |", super::cells(&truth.score(export))));
            }
        }
    }
    println!("{}", table.join("\n"));
    Ok(())
}

fn oracle_source() -> PathBuf {
    project::root().join("crates/xtask/go/oracle.go")
}

pub(crate) fn lint_oracle() -> Result<()> {
    let unformatted = process::output(Command::new("gofmt").arg("-l").arg(oracle_source()))?;
    ensure!(unformatted.is_empty(), "run gofmt -w on {unformatted}");
    process::show(Command::new("go").arg("vet").arg(oracle_source()))
}

fn folder_of(corpus: &str) -> Result<PathBuf> {
    if Path::new(corpus).is_dir() {
        return Ok(fs::canonicalize(corpus)?);
    }
    let report = process::output(Command::new("go").args(["mod", "download", "-json", "--", corpus]))?;
    let report: serde_json::Value = serde_json::from_str(&report)?;
    Ok(report["Dir"].as_str().with_context(|| format!("go gave no folder for {corpus}"))?.into())
}

/// Each differs from the default build in one system or tag that a file's name or constraint mentions.
fn other_builds(sources: &Path) -> Result<BTreeSet<(&'static str, String)>> {
    let platforms = process::output(Command::new("go").args(["tool", "dist", "list"]))?;
    let (systems, processors): (Vec<_>, Vec<_>) = platforms.lines().filter_map(|it| it.split_once('/')).unzip();
    let mut builds = BTreeSet::new();
    for entry in walkdir::WalkDir::new(sources) {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy();
        let Some(stem) = name.strip_suffix(".go").filter(|_| entry.file_type().is_file()) else { continue };
        let text = fs::read_to_string(entry.path())?;
        let constraint = text.lines().find_map(|line| line.strip_prefix("//go:build ")).unwrap_or_default();
        let tags = constraint.split([' ', '!', '(', ')', '&', '|']).filter(|tag| !tag.is_empty());
        for tag in tags.chain(stem.split('_').skip(1).filter(|it| systems.contains(it))) {
            if systems.contains(&tag) {
                builds.insert(("GOOS", tag.to_owned()));
            } else if !processors.contains(&tag) && !["ignore", "unix"].contains(&tag) && !tag.starts_with("go1") {
                builds.insert(("GOFLAGS", format!("-tags={tag}")));
            }
        }
    }
    Ok(builds)
}

/// The oracle's rows for the build that a variable of the environment selects.
fn rows(oracle: &Path, sources: &Path, build: Option<(&str, String)>) -> Result<String> {
    let (listing, mut list) = (sources.with_file_name("packages.json"), Command::new("go"));
    list.args(["list", "-deps", "-test", "-json", "./..."]).envs([("CGO_ENABLED", "0"), ("GOWORK", "off")]);
    process::output(list.envs(build).current_dir(sources).stdout(File::create(&listing)?))?;
    process::output(Command::new(oracle).arg(listing).current_dir(sources))
}
