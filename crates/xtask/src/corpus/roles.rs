//! How often the nearest types in other repositories have a type's role, with annotations and without.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::json;
use walkdir::WalkDir;

use super::{NEIGHBOUR_TOOLS, erase};
use crate::bench::mcp::Server;
use crate::process;

const ROLES: [&str; 4] = ["CONTROLLER", "SERVICE", "REPOSITORY", "ENTITY"];
const TYPE_KINDS: [&str; 5] = ["class", "interface", "enum", "record", "annotation"];
const TOP: usize = 5;
/// What annotations and knowledge of frameworks give rise to, and the imports, which would still count annotations.
const HIDDEN_EDGES: &str = "ANNOTATES,INJECTS,EXPOSES,DECLARES_CLIENT,DECLARES_PRODUCER,HTTP_CALLS,ASYNC_CALLS,IMPORTS";

#[derive(clap::Args)]
pub(super) struct Options {
    /// Spring repositories, which are only read
    #[arg(required = true, num_args = 2..)]
    folders: Vec<PathBuf>,
}

/// The role of each type outside tests, by its repository and id.
type Truth = BTreeMap<(String, String), String>;

pub(super) fn run(binary: &Path, options: &Options) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let (mut truth, mut shown, mut hidden) = (Truth::new(), Vec::new(), Vec::new());
    for folder in &options.folders {
        let folder = folder.canonicalize().with_context(|| format!("cannot open {}", folder.display()))?;
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        let [as_written, erased] = ["shown", "hidden"].map(|side| scratch.path().join(side).join(&*name));
        ensure!(!as_written.exists(), "two folders are named {name}");
        copy_java(&folder, &as_written, str::to_owned)?;
        copy_java(&folder, &erased, erase::annotations)?;
        let records = super::export(binary, &as_written)?.into_iter();
        let types = records.filter(|it| TYPE_KINDS.contains(&&*it.symbol_kind) && !it.file.is_empty() && !it.is_test);
        truth.extend(types.map(|it| ((name.to_string(), it.id), it.role)));
        shown.push(as_written);
        hidden.push(erased);
    }

    println!(
        "| Top {TOP} with the seed's role | Controllers | Services | Repositories | Entities |\n|---|--:|--:|--:|--:|"
    );
    let seeds = ROLES.map(|role| truth.values().filter(|it| *it == role).count().to_string());
    println!("| Seeds | {} |", seeds.join(" | "));
    for (setting, repos, flags) in [("hidden", hidden, &["--without-edges", HIDDEN_EDGES][..]), ("shown", shown, &[])] {
        let corpus = tempfile::tempdir()?;
        process::output(super::build(binary, &repos, corpus.path()).args(flags))?;
        let mut server = super::serve(binary, corpus.path())?;
        for tool in NEIGHBOUR_TOOLS {
            let label = format!("`{tool}`, annotations {setting}");
            print_row(&label, &truth, |seed, role| share_of_top(&mut server, tool, seed, role, &truth))?;
        }
    }
    print_row("Chance", &truth, |(repo, _), role| {
        let others = truth.iter().filter(|((other, _), _)| other != repo);
        Ok(mean(&others.map(|(_, theirs)| f64::from(theirs == role)).collect::<Vec<_>>()))
    })?;
    println!("\nEach cell has the mean over all seeds, and in brackets the mean of the repositories' means.");
    Ok(())
}

/// Only Java and its builds are copied, as nothing here erases the annotations of other languages.
fn copy_java(from: &Path, to: &Path, edit: fn(&str) -> String) -> Result<()> {
    let is_visible =
        |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.');
    for entry in WalkDir::new(from).into_iter().filter_entry(is_visible) {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy();
        let is_java = entry.path().extension().is_some_and(|it| it == "java");
        let is_build = ["pom.xml", ".gradle", ".gradle.kts", "lombok.config"].iter().any(|end| name.ends_with(end));
        if entry.file_type().is_file() && (is_java || is_build) {
            let (bytes, target) = (fs::read(entry.path())?, to.join(entry.path().strip_prefix(from)?));
            fs::create_dir_all(target.parent().unwrap_or(to))?;
            fs::write(target, if is_java { edit(&String::from_utf8_lossy(&bytes)).into_bytes() } else { bytes })?;
        }
    }
    ensure!(to.is_dir(), "{} has no Java", from.display());
    Ok(())
}

/// A row that is missing counts as a wrong one.
fn share_of_top(
    server: &mut Server,
    tool: &str,
    (repo, id): &(String, String),
    role: &str,
    truth: &Truth,
) -> Result<f64> {
    let rows = super::rows(server, tool, &json!({"symbol_id": id, "scope": repo, "k": TOP, "cross_repo_only": true}))?;
    let keys = rows.iter().map(|row| ["repo", "symbol_id"].map(|key| row[key].as_str().unwrap_or_default().to_owned()));
    let right = keys.filter_map(|key| truth.get(&key.into())).filter(|theirs| *theirs == role);
    Ok(right.count() as f64 / TOP as f64)
}

fn print_row(label: &str, truth: &Truth, mut score: impl FnMut(&(String, String), &str) -> Result<f64>) -> Result<()> {
    let mut cells = Vec::new();
    for role in ROLES {
        let mut by_repo: BTreeMap<&str, Vec<f64>> = BTreeMap::new();
        for (seed, _) in truth.iter().filter(|(_, theirs)| *theirs == role) {
            by_repo.entry(&seed.0).or_default().push(100.0 * score(seed, role)?);
        }
        let of_repos: Vec<_> = by_repo.values().map(|scores| mean(scores)).collect();
        let all: Vec<_> = by_repo.into_values().flatten().collect();
        cells.push(format!("{:.0}% ({:.0}%)", mean(&all), mean(&of_repos)));
    }
    println!("| {label} | {} |", cells.join(" | "));
    Ok(())
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len().max(1) as f64
}
