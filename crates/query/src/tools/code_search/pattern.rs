//! A regular expression, matched a line at a time by ripgrep's libraries.

use std::io;
use std::ops::Range;

use grep_matcher::Matcher;
use grep_regex::{ErrorKind, RegexMatcher, RegexMatcherBuilder};
use grep_searcher::{Searcher, SearcherBuilder, Sink, SinkMatch};
use regex_syntax::Error;
use seamline_model::Language;
use seamline_tokens::tokens;

use super::malformed;
use super::scan::{Spot, token_at};
use crate::failure::{Failure, Result};

/// For the compiled pattern, and for each thread's automaton.
const MOST_BYTES: usize = 10 << 20;

pub(super) struct Pattern(RegexMatcher);

impl Pattern {
    pub(super) fn new(pattern: &str) -> Result<Self> {
        if pattern.is_empty() {
            return Err(Failure::new("`pattern` is empty. Give a regular expression."));
        }
        // The matcher's own errors have no position, and are about a pattern that it has rewritten.
        let fault = match regex_syntax::parse(pattern) {
            Err(Error::Parse(error)) => Some((error.span().start.offset, error.kind().to_string())),
            Err(Error::Translate(error)) => Some((error.span().start.offset, error.kind().to_string())),
            _ => None,
        };
        if let Some((at, cause)) = fault {
            return Err(malformed("pattern", pattern, at, &cause));
        }
        let mut builder = RegexMatcherBuilder::new();
        builder.multi_line(true).line_terminator(Some(b'\n')).size_limit(MOST_BYTES).dfa_size_limit(MOST_BYTES);
        builder.build(pattern).map(Self).map_err(|error| match error.kind() {
            ErrorKind::NotAllowed(_) => {
                let at = pattern.find("\\n").or_else(|| pattern.find('\n')).unwrap_or(0);
                malformed("pattern", pattern, at, "a match cannot hold a line break")
            }
            _ => Failure::new(format!("`pattern` cannot be compiled: {error}. Simplify it, or repeat less.")),
        })
    }

    /// The first match in each line.
    pub(super) fn find(&self, language: Language, text: &str) -> Vec<Spot> {
        let mut sink = FirstMatches { matcher: &self.0, found: Vec::new() };
        let mut searcher = SearcherBuilder::new().line_number(false).bom_sniffing(false).build();
        // Neither the text nor the sink does any I/O.
        let _ = searcher.search_slice(&self.0, text.as_bytes(), &mut sink);
        let tokens = if sink.found.is_empty() { Vec::new() } else { tokens(language, text) };
        let spot = |found: Range<usize>| {
            // An empty match can fall inside a character.
            let shown = text.floor_char_boundary(found.start)..text.floor_char_boundary(found.end);
            Spot { start: shown.start, token: token_at(&tokens, &shown).map(|at| tokens[at].clone()), shown }
        };
        sink.found.into_iter().map(spot).collect()
    }
}

struct FirstMatches<'m> {
    matcher: &'m RegexMatcher,
    found: Vec<Range<usize>>,
}

impl Sink for FirstMatches<'_> {
    type Error = io::Error;

    fn matched(&mut self, _: &Searcher, line: &SinkMatch<'_>) -> io::Result<bool> {
        let (start, bytes) = (line.absolute_byte_offset() as usize, line.bytes());
        let first = self.matcher.find(bytes.strip_suffix(b"\n").unwrap_or(bytes))?;
        self.found.extend(first.map(|it| start + it.start()..start + it.end()));
        Ok(true)
    }
}
