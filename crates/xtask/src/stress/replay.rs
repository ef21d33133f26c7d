//! Walks the commits of a repository, with one index that commands update and one that a server's watcher does.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use serde_json::json;

use super::estate::Estate;
use super::subject::{Subject, current_reply};
use super::{git, saves};
use crate::process;

pub(super) fn run(watched: &Subject, repository: Option<&Path>, commits: u32, rng: &mut Rng) -> Result<String> {
    let root = &watched.root;
    if let Some(repository) = repository {
        let mut clone = git::command(root);
        process::output(
            clone.args(["clone", "--quiet", "--no-checkout"]).arg(std::path::absolute(repository)?).arg("."),
        )?;
    } else {
        let mut estate = Estate::create(root)?;
        for _ in 0..=commits {
            (0..4).try_for_each(|_| saves::edit(&mut estate, rng).map(drop))?;
            git::commit(root)?;
        }
    }
    let listed = git::run(root, &["rev-list", "--first-parent", "--reverse", &format!("-{}", commits + 1), "HEAD"])?;
    let ids: Vec<&str> = listed.lines().collect();
    ensure!(ids.len() > commits as usize, "the repository has only {} commits; lower --rounds", ids.len());

    let (commanded, mut server) = (watched.beside("commanded"), watched.serve()?);
    let (mut last, mut changes) = (None, 0);
    for id in ids {
        let mut step = || -> Result<String> {
            git::checkout(root, id)?;
            let reply = current_reply(&mut server, "overview", &json!({}))?;
            ensure!(reply["success"] == true, "the server failed: {reply}");
            commanded.update()?;
            let fresh = watched.fresh_export()?;
            watched.require_export(&fresh)?;
            commanded.require_export(&fresh)?;
            Ok(fresh)
        };
        let fresh = step().with_context(|| format!("at commit {id}"))?;
        changes += u32::from(last.is_some_and(|last| last != fresh));
        last = Some(fresh);
    }
    ensure!(changes > 0, "no commit changed the graph, so the replay proves nothing");
    Ok(format!("{commits} commits, of which {changes} changed the graph"))
}
