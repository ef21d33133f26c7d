//! The first pass: every chunk that has a word of the query or is near it in meaning, scored without the graph.

use std::cmp::Reverse;
use std::sync::Arc;

use seamline_model::{Extent, Node, NodeId};
use seamline_store::{ChunkMatch, FileEntry, Stored};

use super::question::Question;
use crate::failure::Result;
use crate::graph::Graph;

/// A chunk that shares no word with the query is a hit from this cosine on.
const LEAST_COSINE: f32 = 0.3;

#[derive(Clone)]
pub(super) struct Hit {
    pub(super) file: Arc<FileEntry>,
    pub(super) extent: Extent,
    pub(super) symbol: Option<NodeId>,
    pub(super) score: f32,
    /// Among all the hits, by path and line.
    position: usize,
}

impl Hit {
    /// Less is better. No score is negative, so their bits are in their order.
    pub(super) fn standing(&self) -> (bool, Reverse<u32>, usize) {
        (self.file.is_test, Reverse(self.score.to_bits()), self.position)
    }

    pub(super) fn node(&self, graph: &Graph) -> Result<Option<Stored<Node>>> {
        Ok(self.symbol.map(|id| graph.node(id)).transpose()?.flatten())
    }
}

/// By path and line.
pub(super) fn gather(
    graph: &Graph,
    question: &Question,
    matches: &[(Arc<FileEntry>, Vec<ChunkMatch>)],
    admits: impl Fn(&FileEntry) -> bool,
) -> Result<Vec<Hit>> {
    let near = question.space.zip(question.vector()).map(|(space, vector)| space.cosines(&vector)).unwrap_or_default();
    let mut files = Vec::<(&Arc<FileEntry>, &[ChunkMatch], &[f32])>::new();
    files.extend(matches.iter().filter(|_| question.is_lexical).map(|(file, matches)| (file, &matches[..], &[][..])));
    files.extend(near.iter().map(|(file, cosines)| (file, &[][..], &cosines[..])));
    // A stable sort merges two sorted runs in linear time.
    files.sort_by(|a, b| a.0.path.cmp(&b.0.path));
    files.dedup_by(|by_meaning, by_words| {
        let is_same = by_meaning.0.path == by_words.0.path;
        if is_same {
            by_words.2 = by_meaning.2;
        }
        is_same
    });
    files.retain(|(file, matches, cosines)| {
        admits(file) && !(matches.is_empty() && cosines.iter().all(|cosine| *cosine < LEAST_COSINE))
    });
    let best = files.iter().flat_map(|(_, matches, _)| *matches).fold(f32::MIN_POSITIVE, |best, it| best.max(it.score));
    let mut hits = Vec::new();
    for (file, matches, cosines) in files {
        let mut matches = matches.iter().peekable();
        for (chunk, &(extent, symbol)) in graph.chunks(file)?.iter().enumerate() {
            let cosine = cosines.get(chunk).copied().unwrap_or(0.0);
            let found = matches.next_if(|it| it.chunk as usize == chunk).copied();
            if found.is_some() || cosine >= LEAST_COSINE {
                let ChunkMatch { score, terms, emphasis, .. } = found.unwrap_or_default();
                let score =
                    3.8 * score / best + 1.9 * question.coverage(terms) + 2.0 * emphasis + 5.3 * cosine.max(0.0);
                hits.push(Hit { file: file.clone(), extent, symbol, score, position: hits.len() });
            }
        }
    }
    Ok(hits)
}
