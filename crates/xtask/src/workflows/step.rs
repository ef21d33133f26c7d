//! One thing that an agent does to learn something.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;
use std::time::Instant;

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use crate::bench::mcp::{PATIENCE, Server};
use crate::stress::git;

const DIFF: [&str; 4] = ["diff", "--no-ext-diff", "--no-color", "--unified=0"];
const LOG: [&str; 7] = ["log", "--no-merges", "--no-renames", "--full-diff", "--name-only", "--format=", "--"];
const COMPANIONS: usize = 20;

pub(super) enum Step {
    Call {
        tool: &'static str,
        arguments: Value,
    },
    Diff,
    /// The files that changed most often with this one.
    History(String),
}

impl Step {
    /// What the agent would read.
    pub(super) fn run(&self, server: &mut Server, root: &Path) -> Result<String> {
        match self {
            Self::Call { tool, arguments } => {
                let (call, start) = (json!({"name": tool, "arguments": arguments}), Instant::now());
                loop {
                    let reply = server.call(&call)?;
                    ensure!(!reply.is_error && start.elapsed() < PATIENCE, "{self} failed: {}", reply.text);
                    // Only the first call after an edit can meet an index that is behind, and that one is not timed.
                    if !reply.text.contains("Ask again shortly") {
                        return Ok(reply.text);
                    }
                }
            }
            Self::Diff => git::run(root, &DIFF),
            Self::History(file) => {
                let log = git::run(root, &[&LOG[..], &[file]].concat())?;
                let mut commits = BTreeMap::<_, usize>::new();
                log.lines().filter(|path| !path.is_empty()).for_each(|path| *commits.entry(path).or_default() += 1);
                let mut ranked: Vec<_> = commits.into_iter().collect();
                ranked.sort_by_key(|&(_, commits)| std::cmp::Reverse(commits));
                let lines = ranked.iter().take(COMPANIONS).map(|(path, commits)| format!("{commits} {path}"));
                Ok(lines.collect::<Vec<_>>().join("\n"))
            }
        }
    }
}

/// What the agent would write.
impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Call { tool, arguments } => write!(f, "{tool} {arguments}"),
            Self::Diff => write!(f, "git {}", DIFF.join(" ")),
            Self::History(file) => {
                write!(f, "git {} {file} | sort | uniq -c | sort -rn | head -{COMPANIONS}", LOG.join(" "))
            }
        }
    }
}
