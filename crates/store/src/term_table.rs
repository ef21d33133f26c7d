//! One file's share of the text index: which of its chunks use which terms.
//!
//! Postings say only which files use a term. The rest stays with the file, so that workers build it in parallel
//! and an edit replaces one blob.

use seamline_model::Key;
use seamline_text::ChunkedText;
use serde::{Deserialize, Serialize};

use crate::codec::{append, decode, encode, take};
use crate::{Error, Result};

/// Half of a term's hash. Two of the terms in a very large project may share one, which only blurs a ranking.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct TermHash(pub(crate) u32);

impl TermHash {
    pub(crate) fn of(term: &str) -> Self {
        Self(Key::of(term).0 as u32)
    }
}

/// One chunk's use of one term.
#[derive(Clone, Copy)]
pub(crate) struct Occurrence {
    pub(crate) chunk: u32,
    pub(crate) count: u8,
    pub(crate) is_in_name: bool,
}

impl Occurrence {
    /// Above this, BM25 hardly tells counts apart.
    pub(crate) const MAX_COUNT: u8 = 15;

    /// One byte as a varint, where the chunk is within three of the one before.
    fn pack(self, previous_chunk: u32) -> u64 {
        let step = u64::from(self.chunk - previous_chunk);
        step << 5 | u64::from(self.count.min(Self::MAX_COUNT)) << 1 | u64::from(self.is_in_name)
    }

    fn unpack(bits: u64, previous_chunk: u32) -> Self {
        let chunk = previous_chunk.wrapping_add((bits >> 5) as u32);
        Self { chunk, count: (bits >> 1) as u8 & Self::MAX_COUNT, is_in_name: bits & 1 == 1 }
    }
}

/// The totals that BM25 compares a chunk with.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct TextSize {
    pub(crate) chunks: u64,
    pub(crate) words: u64,
}

impl TextSize {
    pub(crate) fn replace(&mut self, old: Self, new: Self) {
        self.chunks = (self.chunks + new.chunks).saturating_sub(old.chunks);
        self.words = (self.words + new.words).saturating_sub(old.words);
    }
}

/// `Part::Terms`, read in place.
#[derive(Serialize, Deserialize)]
pub(crate) struct TermTable<'a> {
    /// The number of words in each chunk.
    pub(crate) lengths: Vec<u32>,
    /// For each term by its hash, two little-endian `u32`s: the hash, and where its occurrences end.
    directory: &'a [u8],
    occurrences: &'a [u8],
}

impl<'a> TermTable<'a> {
    pub(crate) fn encode(text: &ChunkedText) -> Vec<u8> {
        let mut order: Vec<(TermHash, usize)> = text.terms.iter().map(|term| TermHash::of(term)).zip(0..).collect();
        order.sort_unstable();

        // A counting sort by term keeps each term's occurrences in the order of the chunks.
        let mut ends = vec![0; text.terms.len()];
        for term_use in text.chunks.iter().flat_map(|chunk| &chunk.uses) {
            ends[term_use.term as usize] += 1;
        }
        let mut total = 0;
        for &(_, term) in &order {
            total += std::mem::replace(&mut ends[term], total);
        }
        let mut sorted = vec![Occurrence { chunk: 0, count: 0, is_in_name: false }; total];
        for (chunk, uses) in (0..).zip(text.chunks.iter().map(|chunk| &chunk.uses)) {
            for term_use in uses {
                let end = &mut ends[term_use.term as usize];
                sorted[*end] = Occurrence { chunk, count: term_use.count, is_in_name: term_use.is_in_name };
                *end += 1;
            }
        }

        let (mut directory, mut occurrences) = (Vec::with_capacity(order.len() * 8), Vec::with_capacity(total * 2));
        let mut start = 0;
        for (hash, term) in order {
            let mut previous = 0;
            for occurrence in &sorted[std::mem::replace(&mut start, ends[term])..ends[term]] {
                append(&mut occurrences, &occurrence.pack(std::mem::replace(&mut previous, occurrence.chunk)));
            }
            directory.extend(hash.0.to_le_bytes());
            directory.extend((occurrences.len() as u32).to_le_bytes());
        }
        let lengths = text.chunks.iter().map(|chunk| chunk.uses.iter().map(|term| u32::from(term.count)).sum());
        encode(&TermTable { lengths: lengths.collect(), directory: &directory, occurrences: &occurrences })
    }

    pub(crate) fn decode(blob: &'a [u8]) -> Result<Self> {
        decode(blob)
    }

    pub(crate) fn size(&self) -> TextSize {
        TextSize { chunks: self.lengths.len() as u64, words: self.lengths.iter().copied().map(u64::from).sum() }
    }

    pub(crate) fn terms(&self) -> impl Iterator<Item = TermHash> {
        self.directory.as_chunks().0.iter().map(|&entry| split(entry).0)
    }

    /// Calls `found` for each chunk that uses `term`, in order. Its `chunk` is a position in `lengths`.
    pub(crate) fn find(&self, term: TermHash, mut found: impl FnMut(Occurrence)) -> Result<()> {
        let entries = self.directory.as_chunks().0;
        let at = entries.partition_point(|&entry| split(entry).0 < term);
        let Some((_, end)) = entries.get(at).copied().map(split).filter(|&(hash, _)| hash == term) else {
            return Ok(());
        };
        let start = at.checked_sub(1).map_or(0, |before| split(entries[before]).1);
        let broken = || Error::damaged("a term table points outside itself");
        let (mut data, mut previous) = (self.occurrences.get(start..end).ok_or_else(broken)?, 0);
        while !data.is_empty() {
            let occurrence = Occurrence::unpack(take(&mut data)?, previous);
            previous = occurrence.chunk;
            self.lengths.get(previous as usize).ok_or_else(broken)?;
            found(occurrence);
        }
        Ok(())
    }
}

fn split(entry: [u8; 8]) -> (TermHash, usize) {
    let bits = u64::from_le_bytes(entry);
    (TermHash(bits as u32), (bits >> 32) as usize)
}
