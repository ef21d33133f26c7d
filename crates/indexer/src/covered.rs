//! The overlay's part in the passes. A file that it covers waits, bound, until the symbols of all others are known.

use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use seamline_model::{Language, Node};
use seamline_scip::{Cover, Overlay, Symbols};
use seamline_store::{Coverage, FileRecord, PackedFile, Snapshot, Writer};

use crate::error::{Interruption, contain};

pub(crate) struct Covered<'a> {
    overlay: &'a Overlay,
    dropped: FxHashSet<&'a str>,
    waiting: Mutex<Vec<(Cover<'a>, FileRecord)>>,
}

impl<'a> Covered<'a> {
    pub(crate) fn new(overlay: &'a Overlay, coverage: &'a [Coverage]) -> Self {
        Self { overlay, dropped: crate::scip::dropped(coverage), waiting: Mutex::default() }
    }

    /// Keeps a file that the overlay covers, and packs any other.
    pub(crate) fn pack(&self, mut record: FileRecord, text: &str) -> Result<Option<PackedFile>, Interruption> {
        let path = &record.entry.path;
        let matches = self.overlay.matches(path, record.entry.content_hash);
        if matches != (self.overlay.has(path) && !self.dropped.contains(&**path)) {
            return Err(Interruption::Raced(path.clone()));
        }
        let cover = Cover::new(self.overlay, path, &record.code, record.entry.language.names_by_file());
        let Some(cover) = cover.filter(|_| matches) else { return Ok(Some(PackedFile::new(&record))) };
        if cover.add_symbols(&mut record.code) {
            let chunks = contain(|| seamline_text::chunks(Language::Other, path, text, &record.code));
            record.chunks = chunks.unwrap_or(record.chunks);
        }
        self.waiting.lock().unwrap_or_else(PoisonError::into_inner).push((cover, record));
        Ok(None)
    }

    /// Gives the waiting files their edges, and writes them.
    pub(crate) fn finish(self, base: Option<&Snapshot>, writer: &mut Writer) -> seamline_store::Result<()> {
        let waiting = self.waiting.into_inner().unwrap_or_else(PoisonError::into_inner);
        let fresh: FxHashMap<&str, &[Node]> =
            waiting.iter().map(|(_, it)| (&*it.entry.path, &*it.code.nodes)).collect();
        let nodes = |path: &str| -> seamline_store::Result<Option<Vec<Node>>> {
            Ok(match (fresh.get(path), base) {
                _ if self.dropped.contains(path) => None,
                (Some(nodes), _) => Some(nodes.to_vec()),
                (None, Some(base)) => base.file(path)?.map(|file| file.nodes().map(|node| (*node).clone()).collect()),
                (None, None) => None,
            })
        };
        let mut symbols = Symbols::default();
        waiting.iter().try_for_each(|(cover, _)| cover.locate(&mut symbols, nodes))?;
        let pack = |(cover, mut record): (Cover<'_>, FileRecord)| {
            cover.add_edges(&symbols, &mut record.code);
            PackedFile::new(&record)
        };
        waiting.into_par_iter().map(pack).collect::<Vec<_>>().into_iter().try_for_each(|file| writer.put(file))
    }
}
