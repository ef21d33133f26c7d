//! `code_search` and `code_search_regex`: the text that the graph cannot see, read from the indexed files themselves.

mod matching;
mod pattern;
mod rows;
mod scan;
mod syntax;

use seamline_tokens::TokenKind;
use serde_json::json;

use self::matching::Query;
use self::pattern::Pattern;
use self::rows::Rows;
use self::scan::Scan;
use crate::failure::{Failure, Result};
use crate::host::Context;
use crate::notes::{Hint, Notes};
use crate::page::{Limit, Window};
use crate::spelling::{clip, count, quoted};
use crate::tool::{Command, Tool, ToolSet};

const DEFAULT_LIMIT: usize = 50;

choices!(TokenKind);

arguments! {
    pub(super) struct CodeSearch {
        /// Substrings of one token, in any case. FTS5: "a b", a*, AND, OR, NOT, NEAR(a b).
        query: String,
        /// Only tokens of this kind.
        kind: Option<TokenKind>,
        /// Only files whose path has this text.
        path_contains: Option<String>,
        /// Default 50.
        limit: Option<Limit>,
        /// Rows to skip.
        offset: Option<usize>,
        /// Also search test code.
        include_tests: bool,
        /// Answer from the snapshot of this commit, which `seamline index --commit` stores.
        repo_commit_sha: Option<String>,
    }
}

impl Tool for CodeSearch {
    const NAME: &str = "code_search";
    const SET: ToolSet = ToolSet::Core;
    const DESCRIPTION: &str = "Find exact text in strings, names, comments and config, with the symbol around it.";
    const COMMANDS: &[Command] = &[Command {
        name: "code-search",
        about: "Find text in strings, names, comments and configuration",
        operands: &["query"],
        presets: &[],
    }];
    const TERSE: &[&str] = &["kind", "path_contains", "limit", "offset", "include_tests", "repo_commit_sha"];

    type Reply = Rows;

    fn answer(self, context: &Context, notes: &mut Notes) -> Result<Rows> {
        let query = Query::new(&self.query)?;
        let window = Window::new(self.offset, self.limit, DEFAULT_LIMIT);
        let scan =
            Scan { path_contains: self.path_contains, include_tests: self.include_tests, kind: self.kind, window };
        let graph = context.graph_at(self.repo_commit_sha.as_deref())?;
        let (rows, of_other_kinds) = scan.run(graph, notes, |language, text| query.find(language, text))?;
        if rows.page.total == 0 && of_other_kinds > 0 {
            let reason = format!("{} of other kinds", count(of_other_kinds, "hit"));
            notes.hint(Hint::call("try all kinds", Self::NAME, json!({ "query": clip(&self.query, 300) }), reason));
        } else if rows.page.total == 0 {
            query.advice().into_iter().for_each(|advice| notes.advise(advice));
        }
        Ok(rows)
    }
}

arguments! {
    pub(super) struct CodeSearchRegex {
        /// As ripgrep takes it. It matches within a line; start it with (?i) to ignore case.
        pattern: String,
        /// Only files whose path has this text.
        path_contains: Option<String>,
        /// Default 50.
        limit: Option<Limit>,
        /// Rows to skip.
        offset: Option<usize>,
        /// Also search test code.
        include_tests: bool,
        /// Answer from the snapshot of this commit, which `seamline index --commit` stores.
        repo_commit_sha: Option<String>,
    }
}

impl Tool for CodeSearchRegex {
    const NAME: &str = "code_search_regex";
    const SET: ToolSet = ToolSet::Graph;
    const DESCRIPTION: &str = "The lines of the indexed files that match a regular expression, with their symbols.";
    const COMMANDS: &[Command] = &[Command {
        name: "grep",
        about: "Find the lines that match a regular expression",
        operands: &["pattern"],
        presets: &[],
    }];

    type Reply = Rows;

    fn answer(self, context: &Context, notes: &mut Notes) -> Result<Rows> {
        let pattern = Pattern::new(&self.pattern)?;
        let window = Window::new(self.offset, self.limit, DEFAULT_LIMIT);
        let scan = Scan { path_contains: self.path_contains, include_tests: self.include_tests, kind: None, window };
        let graph = context.graph_at(self.repo_commit_sha.as_deref())?;
        Ok(scan.run(graph, notes, |language, text| pattern.find(language, text))?.0)
    }
}

/// `at` is an offset in `input`. The message counts characters, from 1.
fn malformed(argument: &str, input: &str, at: usize, cause: &str) -> Failure {
    let (before, rest) = input.split_at_checked(at).unwrap_or((input, ""));
    let place = if rest.is_empty() { "its end".to_owned() } else { quoted(&clip(rest, 20)) };
    Failure::new(format!("`{argument}` is malformed at position {} ({place}): {cause}.", before.chars().count() + 1))
}
