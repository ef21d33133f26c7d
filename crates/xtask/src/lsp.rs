//! Drives each real language server through the four `lsp` tools of the binary.

mod install;
mod samples;

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use walkdir::WalkDir;

use self::install::Installed;
use self::samples::{NAME, SAMPLES, Sample};
use crate::bench::mcp::Server;
use crate::jdk::Jdk;
use crate::process;

pub(crate) fn check(binary: &Path, jdk: &Jdk) -> Result<()> {
    let installed = Installed::get(jdk)?;
    let mut failures = Vec::new();
    for sample in &SAMPLES {
        let start = Instant::now();
        match check_sample(binary, &installed, sample) {
            Ok(()) => println!("{}: passed in {:.0} s", sample.server, start.elapsed().as_secs_f64()),
            Err(error) => failures.push(format!("with {}: {error:#}", sample.server)),
        }
    }
    ensure!(failures.is_empty(), "{}", failures.join("\n"));
    Ok(())
}

fn check_sample(binary: &Path, installed: &Installed, sample: &Sample) -> Result<()> {
    let (folder, scratch) = (tempfile::Builder::new().prefix("a project é").tempdir()?, tempfile::tempdir()?);
    let root = folder.path();
    for file in sample.build.iter().chain([&sample.library, &sample.user]) {
        write(root, *file)?;
    }
    let before = entries(root)?;
    let seamline = |arguments: &[&str]| {
        let mut command = installed.command(binary, scratch.path())?;
        command.args(arguments).arg("--root").arg(root);
        anyhow::Ok(command)
    };

    // The server has not been told of the file that uses the name, and has only this call in which to start.
    let reply = process::output(&mut seamline(&["call", "lsp_references", &at_name(sample.library).to_string()])?)?;
    expect_places(&serde_json::from_str(&reply)?, &[sample.user])?;

    let mut client = Client(Server::start(seamline(&["serve", "--tools", "lsp"])?)?);
    check_positions(&mut client, sample)?;
    check_edits(&mut client, root, sample)?;
    drop(client);
    let after = entries(root)?;
    ensure!(after == before, "the project had {before:?}, and now has {after:?}");
    Ok(())
}

fn check_positions(client: &mut Client, sample: &Sample) -> Result<()> {
    let hover = client.call("lsp_hover", &at_name(sample.user))?;
    let markdown = hover["markdown"].as_str().unwrap_or_default();
    ensure!(hover["outcome"] == "complete" && markdown.contains("Adds up"), "no documentation in {hover}");
    expect_places(&client.call("lsp_definition", &at_name(sample.user))?, &[sample.library])?;
    let mut declared = at_name(sample.library);
    declared["include_declaration"] = true.into();
    expect_places(&client.call("lsp_references", &declared)?, &[sample.library, sample.user])
}

fn check_edits(client: &mut Client, root: &Path, sample: &Sample) -> Result<()> {
    let (user, library) = (sample.user, sample.library);
    let mut expect_errors = |content: Option<&str>, are_expected: bool| {
        let reply = client.call("lsp_diagnostics", &json!({"file": user.0, "content": content, "wait_ms": 30_000}))?;
        let has_errors = rows(&reply).any(|row| row["severity"] == 1 && row["file"] == user.0);
        ensure!(reply["outcome"] != "partial" && has_errors == are_expected, "for {content:?}: {reply}");
        Ok(reply)
    };
    expect_errors(None, false)?;
    let misspelt = user.1.replace(&format!("{NAME}("), "tutal(");
    let (reply, place) = (expect_errors(Some(&misspelt), true)?, at_name(user));
    let is_at_name = |row: &Value| row["line"] == place["line"] && row["col"] == place["col"];
    ensure!(rows(&reply).any(is_at_name), "no error at {place} in {reply}");
    expect_errors(None, false).context("after unsaved text")?;
    write(root, (library.0, &library.1.replace(NAME, "renamed")))?;
    expect_errors(None, true).context("after a rename in another file")?;
    write(root, library)?;
    expect_errors(None, false).context("after the rename was undone")?;

    write(root, sample.newcomer)?;
    expect_places(&client.call("lsp_references", &at_name(library))?, &[user, sample.newcomer])?;
    fs::remove_file(root.join(sample.newcomer.0))?;
    expect_places(&client.call("lsp_references", &at_name(library))?, &[user])
}

struct Client(Server);

impl Client {
    /// Asks again while the server loads, as an agent is told to.
    fn call(&mut self, tool: &str, arguments: &Value) -> Result<Value> {
        let mut tries = 0;
        loop {
            let text = self.0.call(&json!({"name": tool, "arguments": arguments}))?.text;
            tries += 1;
            if tries == 5 || !text.contains("Ask again shortly") {
                let reply: Value = serde_json::from_str(&text)?;
                ensure!(reply["success"] == true, "{tool} {arguments} gave {reply}");
                return Ok(reply);
            }
        }
    }
}

/// The last place of the name in a file.
fn at_name((file, text): (&str, &str)) -> Value {
    let before = &text[..text.rfind(NAME).unwrap_or_default()];
    let col = before.chars().rev().take_while(|c| *c != '\n').count();
    json!({"file": file, "line": before.matches('\n').count(), "col": col})
}

fn rows(reply: &Value) -> impl Iterator<Item = &Value> {
    reply["results"].as_array().into_iter().flatten()
}

/// Servers differ on whether an import is a reference.
fn expect_places(reply: &Value, files: &[(&str, &str)]) -> Result<()> {
    let uses = rows(reply).filter(|row| !row["text"].as_str().is_some_and(|text| text.contains("import")));
    let found: Vec<_> = uses.map(|row| json!({"file": row["file"], "line": row["line"], "col": row["col"]})).collect();
    let expected: Vec<_> = files.iter().copied().map(at_name).collect();
    let agree = found.len() == expected.len() && expected.iter().all(|place| found.contains(place));
    ensure!(reply["outcome"] == "complete" && agree, "expected {}, and got {reply}", json!(expected));
    Ok(())
}

fn write(root: &Path, (file, text): (&str, &str)) -> Result<()> {
    let path = root.join(file);
    fs::create_dir_all(path.parent().unwrap_or(root))?;
    Ok(fs::write(path, text)?)
}

fn entries(root: &Path) -> Result<Vec<PathBuf>> {
    WalkDir::new(root).sort_by_file_name().into_iter().map(|entry| Ok(entry?.into_path())).collect()
}
