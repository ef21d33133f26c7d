//! The size of the write-ahead log, which SQLite can't empty while anyone reads from it.

use std::io::Read;
use std::process::Stdio;
use std::sync::mpsc::{self, RecvTimeoutError, TryRecvError};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use fastrand::Rng;

use super::estate::{CLASSES, Estate, TOOL, answer, question};
use super::subject::{Subject, call, current_reply};

/// The store's own limit for a small index, and room for the update that passes it.
const MAX_MEBIBYTES: f64 = 12.0;

const SAMPLE_EVERY: Duration = Duration::from_millis(5);

/// Runs a trial, fails if the log grows too long meanwhile, and adds its largest size to the summary.
pub(super) fn bounded(subject: &Subject, trial: impl FnOnce() -> Result<String>) -> Result<String> {
    let (running, ended) = mpsc::channel::<()>();
    let sample = move || {
        let mut peak = 0;
        while ended.recv_timeout(SAMPLE_EVERY) == Err(RecvTimeoutError::Timeout) {
            let logs = subject.index_files("-wal");
            peak = logs.iter().filter_map(|log| log.metadata().ok()).map(|log| log.len()).fold(peak, u64::max);
        }
        peak as f64 / f64::from(1 << 20)
    };
    thread::scope(|scope| {
        let (sampler, summary) = (scope.spawn(sample), trial());
        drop(running);
        let (peak, summary) = (sampler.join().expect("the sampler does not panic"), summary?);
        ensure!(peak <= MAX_MEBIBYTES, "the log grew to {peak:.1} MiB");
        Ok(format!("{summary}; log at most {peak:.1} MiB"))
    })
}

pub(super) fn run(subject: &Subject, rounds: u32, rng: &mut Rng) -> Result<String> {
    let mut estate = Estate::create(&subject.root)?;
    let first = subject.fresh_export()?;
    // An export that nobody reads on, as into a pager, keeps its snapshot.
    let mut stalled = subject.command(&["export", "--format", "jsonl"]).stdout(Stdio::piped()).spawn()?;
    let (mut pipe, mut export) = (stalled.stdout.take().context("the export has no output")?, vec![0]);
    pipe.read_exact(&mut export)?;

    let (mut busy, mut server) = (subject.serve()?, subject.serve()?);
    let (running, ended) = mpsc::channel::<()>();
    thread::scope(|scope| {
        let reader = scope.spawn(move || {
            while ended.try_recv() == Err(TryRecvError::Empty) {
                answer(&call(&mut busy, TOOL, &question())?)?;
            }
            Ok(())
        });
        let updated = (0..rounds).try_for_each(|_| {
            estate.save_some(CLASSES / 3, rng)?;
            estate.require_answer(&current_reply(&mut server, TOOL, &question())?)
        });
        drop(running);
        updated.and(reader.join().expect("the reader does not panic"))
    })?;

    ensure!(stalled.try_wait()?.is_none(), "the export did not stall, so the trial proves nothing");
    pipe.read_to_end(&mut export)?;
    ensure!(stalled.wait()?.success() && export == first.as_bytes(), "the stalled export lost its generation");
    subject.require_fresh()?;
    Ok(format!("{rounds} updates"))
}
