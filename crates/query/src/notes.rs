//! What a reply says around its answer: what was left out, what is not known, and what to try next.

use std::fmt::Display;

use rustc_hash::FxHashSet;
use seamline_model::{EntryPoint, Generation, Node};
use seamline_store::{Direction, Problem, Stored};
use serde::Serialize;
use serde_json::{Value, json};

use crate::Declaration;
use crate::edge_key::{EdgeKey, direction_name};
use crate::facts::Walk;
use crate::gaps::Doubt;
use crate::graph::simple_name;

/// Gathered while a tool runs, and kept if it fails.
#[derive(Default)]
pub(crate) struct Notes {
    pub(crate) message: Option<String>,
    pub(crate) omitted: Vec<Omitted>,
    pub(crate) gaps: Vec<GapRow>,
    /// Those that only tests could fill, in an answer that leaves tests out.
    pub(crate) gaps_in_tests: FxHashSet<GapRow>,
    /// How to see the gaps that are not listed, where the export does not have them.
    pub(crate) way_to_gaps: Option<&'static str>,
    pub(crate) hints: Vec<Hint>,
    pub(crate) advisories: Vec<String>,
    /// For the host, not for the caller.
    pub(crate) walk: Option<Walk>,
    /// What a reply that reads the corpus stands on, in place of the index.
    pub(crate) corpus: Option<CorpusState>,
}

pub(crate) struct CorpusState {
    pub(crate) generation: Generation,
    pub(crate) changed_files: Vec<String>,
}

#[derive(Debug, Clone, Serialize)]
pub(crate) struct Omitted {
    pub(crate) what: &'static str,
    pub(crate) count: usize,
    /// How to get it.
    pub(crate) how: String,
}

impl Omitted {
    pub(crate) fn add(list: &mut Vec<Self>, what: &'static str, count: usize, how: impl Into<String>) {
        match list.iter_mut().find(|known| known.what == what) {
            Some(known) => known.count += count,
            None if count > 0 => list.push(Self { what, count, how: how.into() }),
            None => {}
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub(crate) struct GapRow {
    pub(crate) file: String,
    pub(crate) line: u32,
    pub(crate) reason: String,
}

impl From<Problem> for GapRow {
    fn from(problem: Problem) -> Self {
        Self { file: problem.path, line: problem.line.unwrap_or(1), reason: problem.reason }
    }
}

/// A call worth making next.
#[derive(Debug, Serialize)]
pub(crate) struct Hint {
    pub(crate) tool: &'static str,
    /// As they would be sent.
    pub(crate) args: Value,
    /// Whether the call can be made as it is.
    pub(crate) actionable: bool,
    pub(crate) label: &'static str,
    pub(crate) reason: String,
    /// Whether the text shows it even beside rows.
    #[serde(skip)]
    pub(crate) is_prominent: bool,
}

impl Hint {
    pub(crate) fn call(label: &'static str, tool: &'static str, args: Value, reason: impl Into<String>) -> Self {
        Self { tool, args, actionable: true, label, reason: reason.into(), is_prominent: false }
    }

    /// A `neighbors` call.
    pub(crate) fn step(
        label: &'static str,
        id: impl Display,
        direction: Direction,
        key: EdgeKey,
        reason: &str,
    ) -> Self {
        let args = json!({ "ids": [id.to_string()], "direction": direction_name(direction), "edge_types": [key] });
        Self::call(label, "neighbors", args, reason)
    }

    /// Turns a step along many calls into the advice to narrow it.
    pub(crate) fn high_fanout(self) -> Self {
        Self { reason: "many calls: narrow them with edge_filter, or set dedup_calls".into(), ..self.advisory() }
    }

    /// Makes it a call about a commit. False if its tool knows only the work tree.
    pub(crate) fn aim_at(&mut self, sha: &str) -> bool {
        const ARGUMENT: &str = "repo_commit_sha";
        let takes_it = |tool: &Declaration| tool.parameters().iter().any(|parameter| parameter.name == ARGUMENT);
        let args = self.args.as_object_mut().filter(|_| Declaration::named(self.tool).is_ok_and(takes_it));
        args.map(|args| args.insert(ARGUMENT.to_owned(), sha.into())).is_some()
    }

    pub(crate) fn prominent(self) -> Self {
        Self { is_prominent: true, ..self }
    }

    /// Marks a hint whose arguments the caller has to complete or to weigh.
    pub(crate) fn advisory(self) -> Self {
        Self { actionable: false, ..self }
    }
}

impl Notes {
    /// Hints and advisories are each cut to this many, so the most useful go in first.
    pub(crate) const MOST: usize = 5;

    pub(crate) fn hint(&mut self, hint: Hint) {
        let is_new = self.hints.iter().all(|known| (known.tool, &known.args) != (hint.tool, &hint.args));
        if is_new && self.hints.len() < Self::MOST {
            self.hints.push(hint);
        }
    }

    pub(crate) fn hints(&mut self, hints: Vec<Hint>) {
        for hint in hints {
            self.hint(hint);
        }
    }

    pub(crate) fn advise(&mut self, advisory: impl Into<String>) {
        let advisory = advisory.into();
        if !self.advisories.contains(&advisory) && self.advisories.len() < Self::MOST {
            self.advisories.push(advisory);
        }
    }

    /// A method that a framework calls must not be taken for dead code.
    pub(crate) fn note_entry_point(&mut self, node: &Stored<Node>) {
        let Some(entry_point) = node.symbol().and_then(|symbol| symbol.entry_point) else { return };
        let cause = match entry_point {
            EntryPoint::Main => "the launcher calls it",
            EntryPoint::Handler => "the web framework calls it",
            EntryPoint::Listener => "it is called for each message or event",
            EntryPoint::Scheduled => "a scheduler calls it",
            EntryPoint::Bean | EntryPoint::Lifecycle | EntryPoint::Injection => "the container calls it",
            EntryPoint::Test => "the test runner calls it",
            EntryPoint::LibraryOverride => "it overrides a library method, so calls through that one reach it",
        };
        let name = simple_name(node);
        self.advise(format!("`{name}` is an entry point ({entry_point}): {cause}, whatever callers are listed."));
    }

    pub(crate) fn omit(&mut self, what: &'static str, count: usize, how: impl Into<String>) {
        Omitted::add(&mut self.omitted, what, count, how);
    }

    pub(crate) fn omit_tests(&mut self, count: usize) {
        self.omit("tests", count, "set include_tests");
    }

    /// A doubt about tests cannot change an answer that leaves tests out, so there it is only counted.
    pub(crate) fn doubt(&mut self, doubts: impl IntoIterator<Item = Doubt>, include_tests: bool) {
        for doubt in doubts {
            if doubt.adds_tests_only() && !include_tests {
                self.gaps_in_tests.insert(doubt.into_row());
            } else {
                self.gaps.push(doubt.into_row());
            }
        }
    }
}
