//! Measures a program's wall time and peak memory.
//!
//! Linux starts a child's peak memory at its parent's, so the program is run by a fresh, small `xtask measure`.

use std::ffi::OsString;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use wait4::Wait4;

use crate::process;

#[derive(clap::Args)]
pub(crate) struct Options {
    program: OsString,
    arguments: Vec<OsString>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Usage {
    pub seconds: f64,
    pub cpu_seconds: f64,
    /// Of the largest process, if the program starts others.
    pub peak_bytes: u64,
}

pub(crate) fn usage(command: &Command) -> Result<Usage> {
    let mut wrapper = Command::new(std::env::current_exe()?);
    wrapper.args(["measure", "--"]).arg(command.get_program()).args(command.get_args());
    for (name, value) in command.get_envs() {
        match value {
            Some(value) => wrapper.env(name, value),
            None => wrapper.env_remove(name),
        };
    }
    Ok(serde_json::from_str(&process::output(&mut wrapper)?)?)
}

pub(crate) fn run(options: &Options) -> Result<()> {
    let mut command = Command::new(&options.program);
    command.args(&options.arguments).stdout(Stdio::from(std::io::stderr()));
    let start = Instant::now();
    let ended = command.spawn().with_context(|| process::cannot_start(&command))?.wait4()?;
    let cpu_seconds = (ended.rusage.utime + ended.rusage.stime).as_secs_f64();
    let usage = Usage { seconds: start.elapsed().as_secs_f64(), cpu_seconds, peak_bytes: ended.rusage.maxrss };
    ensure!(ended.status.success(), "{}", ended.status);
    println!("{}", serde_json::to_string(&usage)?);
    Ok(())
}
