//! Scores chunks by BM25. The index holds terms and places; the text itself stays in the work tree.

use std::collections::hash_map::Entry;
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;
use seamline_model::{Extent, NodeId};
use seamline_text::ChunkedText;

use crate::codec::{decode, encode};
use crate::rows::{self, FileId, Meta, Part};
use crate::snapshot::entries;
use crate::store::guard;
use crate::term_table::{Occurrence, TermHash, TermTable, TextSize};
use crate::topic::Topic;
use crate::{Error, FileEntry, Result, Snapshot};

/// BM25's `k1` and `b`, at their usual values.
const SATURATION: f32 = 1.2;
const LENGTH_EFFECT: f32 = 0.75;

/// What a term in a chunk's name adds, where one in a body of average length gives 1.
const NAME_BONUS: f32 = 1.0;

/// Where a chunk lies, and its symbol.
pub type Place = (Extent, Option<NodeId>);

pub(crate) fn encode_places(text: &ChunkedText) -> Vec<u8> {
    encode(&text.chunks.iter().map(|chunk| (chunk.extent, chunk.symbol)).collect::<Vec<Place>>())
}

#[derive(Debug)]
pub struct Matches {
    /// For each term, what it weighs: the more, the fewer chunks have it.
    pub rarities: Vec<f32>,
    /// By path, and each file's by chunk.
    pub files: Vec<(Arc<FileEntry>, Vec<ChunkMatch>)>,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct ChunkMatch {
    /// A position among its file's [`Snapshot::chunks`].
    pub chunk: u32,
    /// Higher is better.
    pub score: f32,
    /// How often it uses the terms, whatever its length, from 0 to 1. The rarer ones count for more.
    pub emphasis: f32,
    /// A bit for each of the first 64 terms that it has.
    pub terms: u64,
}

/// What searches have read of one generation. A common word is in most files, so each search would read it all again.
#[derive(Default)]
struct Kept {
    tables: Mutex<FxHashMap<FileId, Vec<u8>>>,
    places: Mutex<FxHashMap<String, Arc<[Place]>>>,
}

impl Snapshot {
    fn kept(&self) -> Result<Arc<Kept>> {
        self.memo(|| Ok(Kept::default()))
    }

    /// The chunks that have any of `terms`, which come from [`seamline_text::query_terms`].
    pub fn search(&self, terms: &[String]) -> Result<Matches> {
        let terms: Vec<TermHash> = terms.iter().take(64).map(|term| TermHash::of(term)).collect();
        let files = self.rows_about(terms.iter().copied().map(Topic::Term))?;
        let size: TextSize = decode(&self.read(|connection| rows::meta(connection, Meta::TextSize))?)?;
        let average_length = size.words as f32 / size.chunks as f32;

        // A term's rarity is known only once every file has been read.
        let (kept, mut chunks_with, mut shares) = (self.kept()?, vec![0u32; terms.len()], Vec::new());
        let mut tables = guard(&kept.tables);
        for row in &files {
            let blob = match tables.entry(row.id) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert(self.part(row.id, Part::Terms)?),
            };
            let (table, mut own) = (TermTable::decode(blob)?, Vec::new());
            for (term, &hash) in terms.iter().enumerate() {
                table.find(hash, |occurrence| {
                    let length = table.lengths[occurrence.chunk as usize] as f32 / average_length;
                    own.push((occurrence.chunk, term, weight(occurrence, length), occurrence.count));
                    chunks_with[term] += 1;
                })?;
            }
            own.sort_unstable_by_key(|&(chunk, term, ..)| (chunk, term));
            shares.push(own);
        }
        let rarities: Vec<f32> = chunks_with.iter().map(|&count| rarity(count as f32, size.chunks as f32)).collect();
        let found = rarities.iter().zip(&chunks_with).filter(|(_, count)| **count > 0);
        let most_emphasis = found.map(|(rarity, _)| rarity).sum::<f32>() * f32::from(Occurrence::MAX_COUNT).ln_1p();
        let total = |shares: &[(u32, usize, f32, u8)]| ChunkMatch {
            chunk: shares[0].0,
            score: shares.iter().map(|(_, term, weight, _)| weight * rarities[*term]).sum(),
            emphasis: shares.iter().map(|&(_, term, _, count)| rarities[term] * f32::from(count).ln_1p()).sum::<f32>()
                / most_emphasis,
            terms: shares.iter().fold(0, |bits, (_, term, ..)| bits | 1 << term),
        };
        let totals = shares.iter().map(|shares| shares.chunk_by(|a, b| a.0 == b.0).map(total).collect());
        Ok(Matches { files: entries(files).into_iter().zip(totals).collect(), rarities })
    }

    /// The files that have a term. Now and then one of them only has another with the same hash.
    pub fn files_using(&self, term: &str) -> Result<Vec<Arc<FileEntry>>> {
        self.rows_about([Topic::Term(TermHash::of(term))]).map(entries)
    }

    /// The chunks of an indexed file, in source order.
    pub fn chunks(&self, file: &FileEntry) -> Result<Arc<[Place]>> {
        let kept = self.kept()?;
        if let Some(places) = guard(&kept.places).get(&file.path) {
            return Ok(places.clone());
        }
        let row = self.row(&file.path)?.ok_or_else(|| Error::damaged("a posted file is gone"))?;
        let places: Arc<[Place]> = decode::<Vec<Place>>(&self.part(row.id, Part::Chunks)?)?.into();
        guard(&kept.places).insert(file.path.clone(), places.clone());
        Ok(places)
    }
}

fn weight(occurrence: Occurrence, relative_length: f32) -> f32 {
    let count = f32::from(occurrence.count);
    let in_body = count * (SATURATION + 1.0) / (count + SATURATION * (1.0 + LENGTH_EFFECT * (relative_length - 1.0)));
    in_body + if occurrence.is_in_name { NAME_BONUS } else { 0.0 }
}

/// The inverse document frequency, in the form that stays positive in a small project.
fn rarity(chunks_with_term: f32, chunks: f32) -> f32 {
    ((chunks - chunks_with_term + 0.5) / (chunks_with_term + 0.5)).ln_1p()
}
