//! Compares each workflow with the chain of primitive calls that names the same code, in tokens and in time.

mod chain;
mod question;
mod step;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;

use self::question::{Question, Workflow};
use self::step::Step;
use crate::bench::mcp::Server;
use crate::bench::report::{hardware, percentile};
use crate::export::Export;
use crate::stress::git;
use crate::{bench, process, project};

const BYTES_PER_TOKEN: f64 = 4.0;
const TIMED_RUNS: usize = 3;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// A source tree, which is copied with its git history and not changed
    folder: PathBuf,
    /// Measure only these, separated by commas
    #[arg(long, value_delimiter = ',')]
    tools: Vec<Workflow>,
    /// How many questions to put to each workflow
    #[arg(long, value_name = "N", default_value = "50")]
    samples: NonZeroUsize,
    /// Print each question's chain
    #[arg(long)]
    show: bool,
    #[command(flatten)]
    binary: project::Binary,
}

/// What one side spent on all questions.
#[derive(Default)]
struct Cost {
    calls: usize,
    bytes: usize,
    seconds: Vec<f64>,
}

pub(crate) fn run(options: &Options) -> Result<()> {
    ensure!(options.folder.is_dir(), "{} is not a folder; name a source tree", options.folder.display());
    let (binary, scratch) = (options.binary.get("release")?, tempfile::tempdir()?);
    let root = scratch.path().join("tree");
    copy(&options.folder, &root).with_context(|| format!("cannot copy {}", options.folder.display()))?;
    let seamline = || {
        let mut command = Command::new(&binary);
        command.env_remove("SEAMLINE_INDEX_DIR").env("SEAMLINE_USAGE_LOG", "0");
        command
    };
    let serve = |format: &str| {
        let mut command = seamline();
        command.args(["serve", "--format", format, "--root"]).arg(&root);
        Server::start(command)
    };
    let mut methods = Export::run(seamline(), &root, &scratch.path().join("export.jsonl"))?.methods;
    fastrand::Rng::with_seed(0).shuffle(&mut methods);

    let (mut rows, mut remarks) = (Vec::new(), Vec::new());
    for &workflow in if options.tools.is_empty() { Workflow::value_variants() } else { &options.tools } {
        let name = workflow.tool();
        eprintln!("measuring {name}");
        let (questions, too_easy) = workflow.sample(&mut serve("json")?, &root, &methods, options.samples.get())?;
        if options.show {
            for question in &questions {
                println!("{question}");
            }
        }
        let (found, facts) = questions.iter().fold((0, 0), |sum, it| (sum.0 + it.found, sum.1 + it.facts));
        remarks.push(format!(
            "`{name}`: {} questions, and {too_easy} left out that one primitive call answers. The chains name {found} \
             of the {facts} nodes and files in the workflow's replies.",
            questions.len()
        ));
        for format in ["json", "text"].into_iter().filter(|_| !questions.is_empty()) {
            let costs = measure(&mut serve(format)?, &root, &questions)?;
            rows.push(format!("| `{name}` | {format} | {} |", cells(costs).join(" | ")));
        }
    }
    println!("{}\n", hardware());
    println!("| Workflow | Format | Chain's calls | Tokens | Chain's | Saved | p95 | Chain's | Saved |");
    println!("|---|---|{}\n{}\n\n{}", "--:|".repeat(7), rows.join("\n"), remarks.join("\n"));
    Ok(())
}

/// The files as they are, committed on top of any history that they have.
fn copy(folder: &Path, root: &Path) -> Result<()> {
    if folder.join(".git").exists() {
        process::output(git::command(folder).args(["clone", "--quiet", "--shared", "--no-checkout", "."]).arg(root))?;
    }
    bench::copy_sources(folder, root)?;
    git::commit(root).map(drop)
}

/// The workflow's cost, and the chain's. The two take turns, so that a slow moment of the machine falls on both.
fn measure(server: &mut Server, root: &Path, questions: &[Question]) -> Result<[Cost; 2]> {
    let mut costs = [Cost::default(), Cost::default()];
    for question in questions {
        let _edit = question.edit.as_ref().map(|edit| edit.apply(root)).transpose()?;
        for (cost, steps) in costs.iter_mut().zip([std::slice::from_ref(&question.call), &question.chain]) {
            let mut spend = |step: &Step| Ok(step.to_string().len() + step.run(server, root)?.len());
            cost.calls += steps.len();
            cost.bytes += steps.iter().map(&mut spend).sum::<Result<usize>>()?;
            let timed = (0..TIMED_RUNS).map(|_| {
                let start = Instant::now();
                steps.iter().try_for_each(|step| step.run(server, root).map(drop))?;
                Ok(start.elapsed().as_secs_f64())
            });
            cost.seconds.push(percentile(timed.collect::<Result<_>>()?, 50));
        }
    }
    Ok(costs)
}

/// Calls and tokens are means for one question.
fn cells([workflow, chain]: [Cost; 2]) -> Vec<String> {
    let questions = workflow.seconds.len() as f64;
    let compared = |ours: f64, theirs: f64, show: fn(f64) -> String| {
        [show(ours), show(theirs), format!("{:.0}%", 100.0 * (1.0 - ours / theirs))]
    };
    let tokens = |cost: &Cost| cost.bytes as f64 / BYTES_PER_TOKEN / questions;
    let mut cells = vec![format!("{:.1}", chain.calls as f64 / questions)];
    cells.extend(compared(tokens(&workflow), tokens(&chain), |tokens| format!("{tokens:.0}")));
    let [ours, theirs] = [workflow, chain].map(|cost| percentile(cost.seconds, 95));
    cells.extend(compared(ours, theirs, |seconds| format!("{:.1} ms", seconds * 1e3)));
    cells
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn savings_are_shares_of_the_chains_cost() {
        let workflow = Cost { calls: 2, bytes: 800, seconds: vec![0.003, 0.001] };
        let chain = Cost { calls: 9, bytes: 3200, seconds: vec![0.001, 0.002] };
        assert_eq!(cells([workflow, chain]), ["4.5", "100", "400", "75%", "3.0 ms", "2.0 ms", "-50%"]);
    }
}
