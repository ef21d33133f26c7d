//! Runs other programs, with errors that name them and repeat what they said.

use std::process::{Command, Output, Stdio};

use anyhow::{Context, Result, ensure};

/// A program on the `PATH` that Windows has as a batch file, such as `mvn` or `npm`.
pub(crate) fn script(name: &str) -> Command {
    Command::new(if cfg!(windows) { format!("{name}.cmd") } else { name.to_owned() })
}

pub(crate) fn cannot_start(command: &Command) -> String {
    format!("cannot start {}; is it installed?", command.get_program().display())
}

/// Runs quietly, and gives the standard output unless that was redirected.
pub(crate) fn output(command: &mut Command) -> Result<String> {
    let Output { status, stdout, stderr } =
        command.stdin(Stdio::null()).output().with_context(|| cannot_start(command))?;
    let (stdout, stderr) = (String::from_utf8_lossy(&stdout), String::from_utf8_lossy(&stderr));
    ensure!(status.success(), "{command:?} failed ({status}):\n{}\n{}", last_lines(&stdout), last_lines(&stderr));
    Ok(stdout.into_owned())
}

/// Runs with its output shown.
pub(crate) fn show(command: &mut Command) -> Result<()> {
    let status = command.status().with_context(|| cannot_start(command))?;
    ensure!(status.success(), "{command:?} failed ({status})");
    Ok(())
}

fn last_lines(text: &str) -> &str {
    text.rmatch_indices('\n').nth(20).map_or(text, |(start, _)| &text[start + 1..])
}
