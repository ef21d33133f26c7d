//! Takes one tool's measurements on one folder.

use std::path::Path;
use std::time::{Duration, Instant};
use std::{fs, thread};

use anyhow::{Result, ensure};
use serde_json::Value;
use walkdir::WalkDir;

use super::contender::Contender;
use super::mcp::{PATIENCE, Server};
use super::report::{Figures, Row, percentile};
use super::workload::{Edit, Workload};
use crate::export::Method;
use crate::{measure, process};

const REPEATS: usize = 9;
const SAVES: usize = 20;
/// Lets a watcher finish with one save before the next.
const QUIET: Duration = Duration::from_secs(1);

pub(super) struct Trial<'a> {
    contender: &'a Contender,
    root: &'a Path,
    rows: &'a [Row],
    pub figures: Figures,
}

impl<'a> Trial<'a> {
    pub(super) fn new(contender: &'a Contender, root: &'a Path, rows: &'a [Row]) -> Self {
        Self { contender, root, rows, figures: Figures::new() }
    }

    /// Leaves the index that the other measurements need.
    pub(super) fn index(&mut self, runs: usize) -> Result<()> {
        let folder = self.contender.index_folder(self.root);
        let is_measured = self.rows.iter().any(|row| *row <= Row::Memory);
        let mut usages = Vec::new();
        for _ in 0..if is_measured { runs } else { 1 } {
            if folder.exists() {
                fs::remove_dir_all(&folder)?;
            }
            usages.push(measure::usage(&self.contender.index(self.root))?);
        }
        self.record(Row::Index, usages.iter().map(|usage| usage.seconds).collect());
        self.record(Row::Cpu, usages.iter().map(|usage| usage.cpu_seconds).collect());
        self.record(Row::Memory, usages.iter().map(|usage| usage.peak_bytes as f64).collect());
        let files = WalkDir::new(folder).min_depth(1).into_iter();
        let size: u64 = files.map(|entry| Ok(entry?.metadata()?.len())).sum::<Result<_>>()?;
        self.record(Row::Size, vec![size as f64]);
        Ok(())
    }

    pub(super) fn handshake(&mut self) -> Result<()> {
        if self.rows.contains(&Row::Handshake) {
            let samples = (0..REPEATS).map(|_| seconds(|| Server::start(self.contender.serve(self.root))));
            self.record(Row::Handshake, samples.collect::<Result<_>>()?);
        }
        Ok(())
    }

    pub(super) fn cold_callers(&mut self, workload: &Workload) -> Result<()> {
        if self.rows.contains(&Row::ColdCallers) {
            let methods = workload.methods.iter().step_by(workload.methods.len().div_ceil(REPEATS));
            let samples =
                methods.map(|method| seconds(|| process::output(&mut self.contender.callers(self.root, method))));
            self.record(Row::ColdCallers, samples.collect::<Result<_>>()?);
        }
        Ok(())
    }

    /// The measurements that need a running server.
    pub(super) fn serve(&mut self, workload: &Workload) -> Result<()> {
        let mut server = Server::start(self.contender.serve(self.root))?;
        if self.rows.contains(&Row::WarmCallers) {
            let calls: Vec<_> = workload.methods.iter().map(|method| self.contender.callers_call(method)).collect();
            self.record(Row::WarmCallers, ask_warm(&mut server, &calls)?);
        }
        let traces: Vec<_> = workload.methods.iter().filter_map(|method| self.contender.trace_call(method)).collect();
        if self.rows.contains(&Row::WarmTrace) && !traces.is_empty() {
            self.record(Row::WarmTrace, ask_warm(&mut server, &traces)?);
        }
        // CodeGraph binds calls by name, so to it a signature edit is no different.
        let binds_by_type = matches!(self.contender, Contender::Seamline(_));
        let edits = [
            (Row::BodyEdit, Edit::Body),
            (Row::SignatureEdit, Edit::Signature),
            (Row::HotSignatureEdit, Edit::HotSignature),
        ];
        for (row, edit) in edits {
            let file = self.root.join(&workload.edited(edit).file);
            let is_java = file.extension().is_some_and(|extension| extension == "java");
            if self.rows.contains(&row) && is_java && (edit == Edit::Body || binds_by_type) {
                let (original, probe) = (fs::read(&file)?, workload.probe(edit));
                let mut save = |round| self.save(&mut server, &probe, workload.edit(&original, edit, round));
                // The first save adds the probe.
                save(0)?;
                let samples = (1..=SAVES).map(save).collect::<Result<_>>()?;
                self.record(row, samples);
                fs::write(file, original)?;
            }
        }
        Ok(())
    }

    /// The time from the start of a write until a reply shows it.
    fn save(&self, server: &mut Server, probe: &Method, (text, caller): (Vec<u8>, &str)) -> Result<f64> {
        let call = self.contender.callers_call(probe);
        thread::sleep(QUIET);
        let start = Instant::now();
        fs::write(self.root.join(&probe.file), text)?;
        loop {
            let reply = server.call(&call)?;
            if !reply.is_error && reply.text.contains(caller) {
                return Ok(start.elapsed().as_secs_f64());
            }
            ensure!(start.elapsed() < PATIENCE, "{} never showed a save: {}", self.contender.name(), reply.text);
            // Asking without a pause would take time from the update; this one adds at most 2%.
            thread::sleep(start.elapsed() / 50);
        }
    }

    fn record(&mut self, row: Row, samples: Vec<f64>) {
        self.figures.insert(row, percentile(samples, if row >= Row::WarmCallers { 95 } else { 50 }));
    }
}

/// The time of each call, on a second pass over them all.
fn ask_warm(server: &mut Server, calls: &[Value]) -> Result<Vec<f64>> {
    let ask = |call| {
        seconds(|| {
            let reply = server.call(call)?;
            ensure!(!reply.is_error, "{call} failed: {}", reply.text);
            Ok(())
        })
    };
    let mut passes = calls.iter().chain(calls).map(ask).collect::<Result<Vec<_>>>()?;
    Ok(passes.split_off(calls.len()))
}

/// What `work` returns is dropped after the clock stops.
fn seconds<T>(work: impl FnOnce() -> Result<T>) -> Result<f64> {
    let start = Instant::now();
    let _result = work()?;
    Ok(start.elapsed().as_secs_f64())
}
