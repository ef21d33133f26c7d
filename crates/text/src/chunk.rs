//! A file's chunks, and their making from ranges of its text.

use std::ops::Range;

use rustc_hash::FxHashMap;
use seamline_model::{Extent, LineIndex, NodeId, Str};

use crate::terms::{Analyzer, Vocabulary, identifiers};

/// A longer range is cut at the next line break, so that a hit stays near its words.
const MAX_CHUNK_BYTES: usize = 6000;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct ChunkedText {
    /// In source order. They never overlap.
    pub chunks: Vec<Chunk>,
    /// The distinct terms of the file.
    pub terms: Vec<Str>,
}

/// The unit that search ranks.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Chunk {
    /// Comments before a declaration included.
    pub extent: Extent,
    /// The innermost symbol that holds it, leaving aside those declared in a method's body.
    pub symbol: Option<NodeId>,
    /// One for each distinct term of its text, of its name, and of the name of the type or file around it.
    pub uses: Vec<TermUse>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct TermUse {
    /// A position in `ChunkedText::terms`.
    pub term: u32,
    /// Occurrences outside the name, up to 255.
    pub count: u8,
    pub is_in_name: bool,
}

/// What a range of text is about.
#[derive(Clone, Copy)]
pub(crate) struct Subject<'t> {
    pub(crate) symbol: Option<NodeId>,
    pub(crate) name: &'t str,
    /// The name of the type or file around it.
    pub(crate) context: &'t str,
}

pub(crate) struct Cutter<'t> {
    pub(crate) text: &'t str,
    lines: LineIndex,
    lexicon: Lexicon<'t>,
    chunks: Vec<Chunk>,
    /// Those of the chunk in the making.
    uses: Vec<TermUse>,
    /// For each term, where in `uses` it was last put. Entries left by earlier chunks are told by their term.
    positions: Vec<u32>,
}

impl<'t> Cutter<'t> {
    pub(crate) fn new(text: &'t str, vocabulary: Vocabulary) -> Self {
        let (chunks, uses, positions) = Default::default();
        Self { text, lines: LineIndex::new(text), lexicon: Lexicon::new(vocabulary, text), chunks, uses, positions }
    }

    /// Adds the chunks of `range`: none if it has no words, several if it is long.
    pub(crate) fn push(&mut self, range: Range<usize>, subject: Subject<'t>) {
        let mut start = range.start;
        let Some(mut rest) = self.text.get(range) else { return };
        while !rest.is_empty() {
            let overflow = rest.as_bytes().get(MAX_CHUNK_BYTES..).unwrap_or_default();
            let line_break = overflow.iter().position(|&byte| byte == b'\n');
            let (piece, after) = rest.split_at(line_break.map_or(rest.len(), |at| MAX_CHUNK_BYTES + at));
            let trimmed = piece.trim_start();
            self.push_one(start + piece.len() - trimmed.len(), trimmed.trim_end(), subject);
            start += piece.len();
            rest = after;
        }
    }

    fn push_one(&mut self, start: usize, piece: &'t str, subject: Subject<'t>) {
        let count = |term: &mut TermUse| term.count = term.count.saturating_add(1);
        self.uses.clear();
        self.note(piece, count);
        if self.uses.is_empty() {
            return;
        }
        self.note(subject.context, count);
        self.note(subject.name, |term| term.is_in_name = true);
        let extent = self.lines.extent(start as u32, (start + piece.len()) as u32);
        self.chunks.push(Chunk { extent, symbol: subject.symbol, uses: self.uses.clone() });
    }

    fn note(&mut self, text: &'t str, mark: impl Fn(&mut TermUse)) {
        for identifier in identifiers(text) {
            for &term in self.lexicon.terms_of(identifier) {
                if self.positions.len() <= term as usize {
                    self.positions.resize(2 * term as usize + 1, 0);
                }
                let position = &mut self.positions[term as usize];
                if self.uses.get(*position as usize).is_none_or(|known| known.term != term) {
                    *position = self.uses.len() as u32;
                    self.uses.push(TermUse { term, count: 0, is_in_name: false });
                }
                mark(&mut self.uses[*position as usize]);
            }
        }
    }

    pub(crate) fn finish(self) -> ChunkedText {
        let mut terms = vec![Str::default(); self.lexicon.numbers.len()];
        for (term, number) in self.lexicon.numbers {
            terms[number as usize] = term;
        }
        ChunkedText { chunks: self.chunks, terms }
    }
}

/// Numbers a file's terms, and analyzes each identifier once however often it recurs.
struct Lexicon<'t> {
    analyzer: Analyzer,
    numbers: FxHashMap<Str, u32>,
    /// Ranges of `expansions`.
    known: FxHashMap<&'t str, (u32, u32)>,
    expansions: Vec<u32>,
}

impl<'t> Lexicon<'t> {
    fn new(vocabulary: Vocabulary, text: &str) -> Self {
        let expected = (text.len() / 32).min(1 << 12);
        Self {
            analyzer: Analyzer::new(vocabulary),
            numbers: FxHashMap::with_capacity_and_hasher(expected, rustc_hash::FxBuildHasher),
            known: FxHashMap::with_capacity_and_hasher(expected, rustc_hash::FxBuildHasher),
            expansions: Vec::with_capacity(expected),
        }
    }

    fn terms_of(&mut self, identifier: &'t str) -> &[u32] {
        let (start, end) = *self.known.entry(identifier).or_insert_with(|| {
            let start = self.expansions.len() as u32;
            self.analyzer.analyze(identifier, |term| {
                let next = self.numbers.len() as u32;
                self.expansions.push(*self.numbers.entry(Str::new(term)).or_insert(next));
            });
            (start, self.expansions.len() as u32)
        });
        &self.expansions[start as usize..end as usize]
    }
}

/// Each line with its offset, line break included.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.split_inclusive('\n').scan(0, |next, line| Some((std::mem::replace(next, *next + line.len()), line)))
}
