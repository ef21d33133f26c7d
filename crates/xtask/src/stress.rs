//! Trials of freshness and recovery, through the real binary. Each ends at its first wrong answer.

mod checkouts;
mod damage;
mod estate;
mod full_disk;
pub(crate) mod git;
mod kills;
mod log;
mod replay;
mod saves;
mod subject;

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result};
use clap::ValueEnum;
use fastrand::Rng;

use self::subject::Subject;
use crate::project;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// The trials to run [default: all]
    trials: Vec<Trial>,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    binary: project::Binary,
}

#[derive(Default, clap::Args)]
struct Settings {
    /// How many commits, saves, kills, checkouts or updates [default: 1000 saves, and 100 of the others]
    #[arg(long, alias = "commits")]
    rounds: Option<u32>,
    /// Decides the edits, and the moments of the kills
    #[arg(long, default_value_t)]
    seed: u64,
    /// The git repository whose last commits are replayed, in a clone [default: a generated one]
    #[arg(long, value_name = "DIR")]
    repository: Option<PathBuf>,
    /// Stand in for a full disk with a limit on file size, even where a tmpfs can be mounted
    #[arg(long)]
    no_mount: bool,
}

#[derive(Debug, Clone, Copy, ValueEnum)]
enum Trial {
    /// After each commit, an index kept by commands and one kept by a server equal a fresh one
    Replay,
    /// A question sent right after a save is answered with it
    Saves,
    /// A killed build or update leaves the last generation whole
    Kills,
    /// A full disk gives a clear error and loses nothing
    FullDisk,
    /// Four servers that are asked during checkouts tell only of trees that there were
    Checkouts,
    /// The write-ahead log stays bounded beside busy readers and a stalled one
    Log,
    /// A damaged or older index is rebuilt with a notice, and a newer one is refused
    Damage,
}

impl Trial {
    fn rounds(self) -> u32 {
        if matches!(self, Self::Saves) { 1000 } else { 100 }
    }

    fn brief_rounds(self) -> u32 {
        match self {
            Self::Saves => 200,
            Self::Log => 30,
            _ => 8,
        }
    }

    fn run(self, binary: &Path, settings: &Settings, rounds: u32) -> Result<()> {
        let (folder, start) = (tempfile::tempdir()?, Instant::now());
        let (subject, rng) = (&Subject::new(binary, folder.path())?, &mut Rng::with_seed(settings.seed));
        let outcome = log::bounded(subject, || match self {
            Self::Replay => replay::run(subject, settings.repository.as_deref(), rounds, rng),
            Self::Saves => saves::run(subject, rounds, rng),
            Self::Kills => kills::run(subject, rounds, rng),
            Self::FullDisk => full_disk::run(subject, !settings.no_mount, rng),
            Self::Checkouts => checkouts::run(subject, rounds, rng),
            Self::Log => log::run(subject, rounds, rng),
            Self::Damage => damage::run(subject, rng),
        });
        let summary = outcome.with_context(|| {
            format!(
                "the trial {self:?} failed with seed {}; its files are in {}",
                settings.seed,
                folder.keep().display()
            )
        })?;
        println!("{self:?}: {summary}; {:.0} s", start.elapsed().as_secs_f64());
        Ok(())
    }
}

pub(crate) fn run(Options { trials, settings, binary }: &Options) -> Result<()> {
    let binary = binary.get("release")?;
    let trials = if trials.is_empty() { Trial::value_variants() } else { trials };
    trials.iter().try_for_each(|trial| trial.run(&binary, settings, settings.rounds.unwrap_or(trial.rounds())))
}

pub(crate) fn run_briefly(binary: &Path) -> Result<()> {
    Trial::value_variants().iter().try_for_each(|trial| trial.run(binary, &Settings::default(), trial.brief_rounds()))
}
