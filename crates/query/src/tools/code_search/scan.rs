//! Reads the indexed files on all cores to count their hits, and then those of one page again for its rows.

use std::ops::Range;

use rayon::prelude::*;
use seamline_model::Language;
use seamline_store::FileEntry;
use seamline_tokens::{Token, TokenKind};

use super::rows::{Rows, Source};
use crate::failure::Result;
use crate::gaps;
use crate::graph::Graph;
use crate::notes::Notes;
use crate::page::Window;

/// The time limit is looked at between steps.
const FILES_A_STEP: usize = 512;
const REACH: &str =
    "Only source code, SQL, YAML and properties were searched, and not the values of secret-looking keys.";

/// One hit, by offsets in its file.
pub(super) struct Spot {
    /// Of the match.
    pub(super) start: usize,
    pub(super) shown: Range<usize>,
    pub(super) token: Option<Token>,
}

/// The position of the first token that `range` overlaps.
pub(super) fn token_at(tokens: &[Token], range: &Range<usize>) -> Option<usize> {
    let at = tokens.partition_point(|token| token.range.end <= range.start);
    tokens.get(at).is_some_and(|token| token.range.start < range.end).then_some(at)
}

pub(super) struct Scan {
    pub(super) path_contains: Option<String>,
    pub(super) include_tests: bool,
    pub(super) kind: Option<TokenKind>,
    pub(super) window: Window,
}

impl Scan {
    /// Rows go by path and place, with tests last. Also counts the hits that only their kind keeps out.
    pub(super) fn run(
        &self,
        graph: &Graph,
        notes: &mut Notes,
        find: impl Fn(Language, &str) -> Vec<Spot> + Sync,
    ) -> Result<(Rows, usize)> {
        let mut files = graph.files()?;
        files.retain(|file| self.admits(file));
        files.sort_by(|one, other| (one.is_test, &one.path).cmp(&(other.is_test, &other.path)));
        let read = graph.reader();
        let is_wanted =
            |spot: &Spot| self.kind.is_none_or(|kind| spot.token.as_ref().is_some_and(|it| it.kind == kind));
        let count = |file: &FileEntry| {
            let spots = find(file.language, &read(file)?);
            Some((spots.iter().filter(|spot| is_wanted(spot)).count(), spots.len()))
        };
        let (mut rows, mut unread) = (Vec::new(), Vec::new());
        let (mut total, mut in_tests, mut of_other_kinds) = (0, 0, 0);
        for step in files.chunks(FILES_A_STEP) {
            graph.check_time()?;
            let counts: Vec<_> = step.par_iter().map(|file| count(file)).collect();
            for (file, counts) in step.iter().zip(counts) {
                let Some((wanted, all)) = counts else {
                    unread.push(&**file);
                    continue;
                };
                if file.is_test && !self.include_tests {
                    in_tests += wanted;
                    continue;
                }
                let on_page =
                    self.window.offset.saturating_sub(total)..self.window.end().saturating_sub(total).min(wanted);
                if !on_page.is_empty() {
                    let Some(text) = read(file) else {
                        unread.push(&**file);
                        continue;
                    };
                    let source = Source::new(graph, file, &text)?;
                    let spots = find(file.language, &text).into_iter().filter(is_wanted);
                    rows.extend(spots.take(on_page.end).skip(on_page.start).map(|spot| source.row(spot)));
                }
                total += wanted;
                of_other_kinds += all - wanted;
            }
        }
        notes.omit_tests(in_tests);
        let doubts = gaps::of_scan(graph, &unread)?.into_iter();
        notes.doubt(doubts.filter(|doubt| doubt.could_add(|file| self.admits(file))), self.include_tests);
        match &self.path_contains {
            Some(_) if files.is_empty() => {
                notes.advise("No indexed file has `path_contains` in its path. It takes no wildcards.");
            }
            _ if total + in_tests + of_other_kinds == 0 => notes.advise(REACH),
            _ => {}
        }
        if total == 0 {
            notes.gaps.extend(gaps::of_other_languages(graph)?);
        }
        Ok((Rows { page: self.window.holding(rows, total) }, of_other_kinds))
    }

    fn admits(&self, file: &FileEntry) -> bool {
        file.language != Language::Settings && self.path_contains.as_ref().is_none_or(|part| file.path.contains(part))
    }
}
