//! `graph_diff`: the symbols, routes and links between services that differ between two commits.

mod reply;
mod seams;
mod symbols;

use seamline_store::FileEntry;

use self::reply::Difference;
use crate::failure::{Failure, Result};
use crate::host::Context;
use crate::notes::Notes;
use crate::page::{Limit, Window};
use crate::tool::{Command, Tool, ToolSet};

const DEFAULT_LIMIT: usize = 1000;

arguments! {
    pub(super) struct GraphDiff {
        /// The earlier commit: a hash, the start of one, or a revision such as HEAD~1.
        from_sha: String,
        /// The later commit.
        to_sha: String,
        /// The repository's folder, where the root holds several.
        repo: Option<String>,
        /// Only files whose path has this text.
        path_contains: Option<String>,
        /// Rows in each list. Default 1000.
        limit: Option<Limit>,
        /// Rows to skip in each list.
        offset: Option<usize>,
        /// Also compare test code.
        include_tests: bool,
    }
}

impl Tool for GraphDiff {
    const NAME: &str = "graph_diff";
    const SET: ToolSet = ToolSet::Graph;
    const DESCRIPTION: &str = "The symbols, routes and links between services that differ between two commits. Layout \
        and comments are no change. Each commit needs its snapshot, which `seamline index --commit REV` stores.";
    const COMMANDS: &[Command] = &[Command {
        name: "diff",
        about: "Compare two commits, taking their snapshots if need be",
        operands: &["from_sha", "to_sha"],
        presets: &[],
    }];

    type Reply = Difference;

    fn answer(self, context: &Context, notes: &mut Notes) -> Result<Difference> {
        let repo = self.repo.as_deref().filter(|repo| !repo.is_empty());
        let (old, new) = (context.open_commit(&self.from_sha, repo)?, context.open_commit(&self.to_sha, repo)?);
        // The time that the second graph took to open does not count.
        let old = old.within(context.host.time_limit()?);
        if old.repo() != new.repo() {
            let [from, to] = [&old, &new].map(|graph| graph.repo().unwrap_or("."));
            return Err(Failure::new(format!("The commits are of two repositories, `{from}` and `{to}`. Set `repo`.")));
        }
        notes.advisories.extend(new.view.notice.clone());
        let scope = Scope { path_contains: self.path_contains, include_tests: self.include_tests };
        let symbols = symbols::compare(&old, &new, &scope, notes)?;
        let seams = seams::compare(&old, &new, &scope, notes)?;
        let window = Window::new(self.offset, self.limit, DEFAULT_LIMIT);
        Ok(Difference::new([&old, &new], symbols, seams, window))
    }
}

struct Scope {
    path_contains: Option<String>,
    include_tests: bool,
}

impl Scope {
    fn has_path(&self, file: &FileEntry) -> bool {
        self.path_contains.as_ref().is_none_or(|part| file.path.contains(part))
    }

    fn hides_as_test(&self, file: &FileEntry) -> bool {
        file.is_test && !self.include_tests
    }

    /// Whether a difference in these files is listed. One that only its being in tests keeps out is counted.
    fn shows(&self, files: &[&FileEntry], notes: &mut Notes) -> bool {
        let is_asked_for = files.iter().any(|file| self.has_path(file));
        let is_hidden = files.iter().all(|file| self.hides_as_test(file));
        notes.omit_tests(usize::from(is_asked_for && is_hidden));
        is_asked_for && !is_hidden
    }
}
