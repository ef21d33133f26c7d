//! Scores Seamline's call edges against those that javac binds.

mod corpus;
pub(crate) mod go;
mod score;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use self::corpus::{Corpus, Prepared};
use self::score::{Score, Truth};
use crate::export::Export;
use crate::jdk::JdkChoice;
use crate::project;

const DEFAULT_CORPORA: [&str; 5] = ["java.net.http", "jdk.compiler", "guava", "spring-context", "kafka-clients"];

#[derive(clap::Parser)]
pub(crate) struct Options {
    /// JDK modules, or source jars as group:artifact:version. Append +group:artifact:version for each dependency
    /// that the published POM leaves out
    #[arg(value_name = "CODE", default_values = DEFAULT_CORPORA)]
    corpora: Vec<Corpus>,
    /// List this many wrong pairs, and as many missed ones
    #[arg(long, value_name = "N", default_value_t = 0)]
    show: usize,
    /// Score source jars only with, or only without, their dependencies
    #[arg(long)]
    deps: Option<Deps>,
    /// Where sources and javac's answers are kept [default: target/accuracy]
    #[arg(long, value_name = "DIR")]
    work: Option<PathBuf>,
    /// Fetch the sources and run javac, but score nothing
    #[arg(long)]
    prepare_only: bool,
    /// Fail below this precision
    #[arg(long, value_name = "SHARE", default_value_t = 0.0)]
    min_precision: f64,
    /// Fail below this recall
    #[arg(long, value_name = "SHARE", default_value_t = 0.0)]
    min_recall: f64,
    #[command(flatten)]
    jdk: JdkChoice,
    #[command(flatten)]
    binary: project::Binary,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Deps {
    /// Jars from the local Maven cache
    Cache,
    /// The built-in signatures alone
    None,
}

pub(crate) fn run(options: &Options) -> Result<()> {
    let jdk = options.jdk.get()?;
    let work = std::path::absolute(options.work.clone().unwrap_or_else(|| project::target().join("accuracy")))?;
    let prepared = options.corpora.iter().map(|corpus| corpus.prepare(&jdk, &work)).collect::<Result<Vec<_>>>()?;
    if options.prepare_only {
        return Ok(());
    }

    let binary = options.binary.get("quick")?;
    let mut table = vec![
        "| Code | Jars | True pairs | Wrong | Missed | Precision | Recall | Missed but flagged |".to_owned(),
        "|---|---|--:|--:|--:|--:|--:|--:|".to_owned(),
    ];
    let mut passed = true;
    for (corpus, prepared) in options.corpora.iter().zip(&prepared) {
        let truth = Truth::parse(&fs::read_to_string(&prepared.truth)?)
            .with_context(|| format!("cannot read {}; delete it to run javac again", prepared.truth.display()))?;
        let modes = match (corpus, options.deps) {
            (Corpus::Module(_), _) => vec![Deps::None],
            (Corpus::Jar { .. }, Some(deps)) => vec![deps],
            (Corpus::Jar { .. }, None) => vec![Deps::Cache, Deps::None],
        };
        for deps in modes {
            let score = truth.score(&export(&binary, prepared, deps)?);
            let jars = if deps == Deps::Cache { "cache" } else { "none" };
            if options.show > 0 {
                println!("# {} (jars: {jars})\n{}", prepared.name, score.examples(options.show));
            }
            passed &= score.precision() >= options.min_precision && score.recall() >= options.min_recall;
            table.push(format!("| {} | {jars} | {} |", prepared.name, cells(&score)));
        }
    }
    println!("{}", table.join("\n"));
    let (precision, recall) = (options.min_precision, options.min_recall);
    ensure!(passed, "precision is below {precision} or recall below {recall}; --show 20 lists the faults");
    Ok(())
}

/// The Java program that prints what javac binds each call to.
pub(crate) fn oracle() -> PathBuf {
    project::root().join("crates/xtask/java/CallOracle.java")
}

fn cells(score: &Score) -> String {
    let (wrong, missed) = (score.wrong.len(), score.missed.len());
    let (precision, recall) = (score.precision(), score.recall());
    let flagged = score.flagged_share().map_or("-".to_owned(), |share| format!("{share:.4}"));
    format!("{} | {wrong} | {missed} | {precision:.4} | {recall:.4} | {flagged}", score.true_pairs)
}

fn export(binary: &Path, prepared: &Prepared, deps: Deps) -> Result<Export> {
    // The index and the export stay behind, for a look at a fault.
    let folder = prepared.sources.with_file_name(if deps == Deps::Cache { "with-jars" } else { "without-jars" });
    project::clear(&folder)?;
    let mut seamline = Command::new(binary);
    seamline.env("SEAMLINE_INDEX_DIR", folder.join("index"));
    match deps {
        Deps::Cache => seamline.env_remove("SEAMLINE_DEPS"),
        Deps::None => seamline.env("SEAMLINE_DEPS", "none"),
    };
    Export::run(seamline, &prepared.sources, &folder.join("export.jsonl"))
}
