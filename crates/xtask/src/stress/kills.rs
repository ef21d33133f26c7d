//! Kills full builds and updates at random moments.

use std::process::Stdio;
use std::thread;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use fastrand::Rng;

use super::estate::{CLASSES, Estate, TOOL, Versions, answer, question};
use super::subject::{Subject, is_flagged, printed_reply};
use crate::process;

const COMMANDS: [&[&str]; 2] = [&["index", "--full"], &["index"]];

pub(super) fn run(subject: &Subject, rounds: u32, rng: &mut Rng) -> Result<String> {
    let mut estate = Estate::create(&subject.root)?;
    let mut durations = Vec::new();
    for command in COMMANDS {
        estate.save_some(CLASSES / 3, rng)?;
        let start = Instant::now();
        process::output(&mut subject.command(command))?;
        durations.push(start.elapsed());
    }
    let (mut kills, mut committed) = (0, 0);
    while kills < rounds {
        let (before, kind) = (estate.probes(), kills as usize % COMMANDS.len());
        estate.save_some(CLASSES / 3, rng)?;
        let mut child = subject.command(COMMANDS[kind]).stdout(Stdio::null()).spawn()?;
        // The later moments are likelier, since that is when the writing is done.
        let moment = durations[kind].mul_f64(rng.f64().sqrt());
        thread::sleep(moment);
        child.kill()?;
        let is_killed = !child.wait()?.success();
        // This follows the machine's load, and keeps the moments close to the commit.
        durations[kind] = durations[kind].mul_f64(if is_killed { 1.05 } else { 0.85 });
        let is_committed = check(subject, &estate, &before)
            .with_context(|| format!("after kill {kills}, of {:?} at {moment:?}", COMMANDS[kind]))?;
        kills += u32::from(is_killed);
        committed += u32::from(is_killed && is_committed);
    }
    Ok(format!("{kills} kills, {committed} of them after the commit"))
}

/// Tells whether the killed command had committed.
fn check(subject: &Subject, estate: &Estate, before: &Versions) -> Result<bool> {
    let reply = printed_reply(&mut subject.command(&["call", TOOL, &question().to_string(), "--frozen"]))?;
    if is_flagged(&reply) {
        ensure!(answer(&reply)? == *before, "the last generation is not whole: {reply}");
    } else {
        estate.require_answer(&reply)?;
    }
    subject.update()?;
    subject.require_fresh()?;
    Ok(!is_flagged(&reply))
}
