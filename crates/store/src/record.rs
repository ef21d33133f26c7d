//! All that is stored about one file, and its packing, which workers do so that the writer only appends.

use seamline_model::{Dependencies, EdgeKind, FileGraph, Key, Language, NodeKind, Str};
use seamline_text::ChunkedText;
use serde::{Deserialize, Serialize};

use crate::codec::{decode, decode_graph, encode, encode_graph, seal};
use crate::rows::Part;
use crate::term_table::{TermTable, TextSize};
use crate::{Result, search, topic};

/// What every node of a file shares.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileEntry {
    /// Relative to the root, with `/`.
    pub path: String,
    pub language: Language,
    /// `.` for the root.
    pub module: Str,
    pub scope: Key,
    pub is_test: bool,
    /// Of the decoded text.
    pub content_hash: Key,
}

/// Lets an update see that a file is as it was, without reading it. A new stamp alone makes no new generation.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp {
    pub size: u64,
    /// Nanoseconds since the epoch.
    pub modified: i64,
    /// False where the file could have changed since it was read and kept this size and time.
    pub is_settled: bool,
}

#[derive(Debug, Clone)]
pub struct FileRecord {
    pub entry: FileEntry,
    pub stamp: Stamp,
    /// Symbols and the edges between them.
    pub code: FileGraph,
    /// Routes, clients, producers and their edges.
    pub seams: FileGraph,
    /// What pass one found, in the language's own encoding.
    pub declarations: Vec<u8>,
    /// The keys under which other files look up those declarations.
    pub declared_keys: Vec<Key>,
    pub dependencies: Dependencies,
    pub chunks: ChunkedText,
}

impl FileRecord {
    /// A file with nothing in it.
    pub fn new(entry: FileEntry) -> Self {
        Self {
            entry,
            stamp: Stamp::default(),
            code: FileGraph::default(),
            seams: FileGraph::default(),
            declarations: Vec::new(),
            declared_keys: Vec::new(),
            dependencies: Dependencies::default(),
            chunks: ChunkedText::default(),
        }
    }

    fn encode_part(&self, part: Part) -> Vec<u8> {
        match part {
            Part::Code => encode_graph(&self.code),
            Part::Seams => encode_graph(&self.seams),
            Part::Declarations => seal(self.declarations.clone()),
            Part::Dependencies => encode(&(&self.dependencies, &self.declared_keys)),
            Part::Chunks => search::encode_places(&self.chunks),
            Part::Terms => TermTable::encode(&self.chunks),
            Part::Names => {
                let mut names: Vec<&str> = self.code.nodes.iter().filter_map(|n| Some(&*n.symbol()?.name)).collect();
                names.sort_unstable();
                names.dedup();
                encode(&names)
            }
        }
    }
}

/// Reads `Part::Dependencies`, which also holds the declared keys.
pub(crate) fn decode_dependencies(blob: &[u8]) -> Result<(Dependencies, Vec<Key>)> {
    decode(blob)
}

/// A file's blobs, in the order of `Part::ALL`.
#[derive(Debug)]
pub(crate) struct Parts(pub(crate) Vec<Vec<u8>>);

impl Parts {
    pub(crate) fn get(&self, part: Part) -> &[u8] {
        &self.0[part as usize]
    }

    /// The keys that the file was posted under.
    pub(crate) fn keys(&self) -> Result<Vec<Key>> {
        let (code, seams) = (decode_graph(self.get(Part::Code))?, decode_graph(self.get(Part::Seams))?);
        let (dependencies, declared) = decode_dependencies(self.get(Part::Dependencies))?;
        Ok(topic::keys([&code, &seams], &declared, &dependencies.uses, &TermTable::decode(self.get(Part::Terms))?))
    }

    pub(crate) fn text_size(&self) -> Result<TextSize> {
        Ok(TermTable::decode(self.get(Part::Terms))?.size())
    }
}

/// A [`FileRecord`] that is ready for the writer.
#[derive(Debug)]
pub struct PackedFile {
    pub(crate) entry: FileEntry,
    pub(crate) stamp: Stamp,
    pub(crate) version: Key,
    pub(crate) counts: Counts,
    pub(crate) parts: Parts,
    pub(crate) keys: Vec<Key>,
    pub(crate) text_size: TextSize,
}

impl PackedFile {
    #[expect(clippy::missing_panics_doc, reason = "it decodes only what it has just encoded")]
    pub fn new(record: &FileRecord) -> Self {
        let parts = Parts(Part::ALL.iter().map(|&part| record.encode_part(part)).collect());
        let names = [&*record.declared_keys, &record.dependencies.uses];
        Self::of_parts(record.entry.clone(), record.stamp, parts, [&record.code, &record.seams], names)
            .expect("what was just encoded")
    }

    /// A stored file, with `seams`, which encodes to `blob`, as its seam layer.
    pub(crate) fn relinked(
        entry: FileEntry,
        stamp: Stamp,
        old: &Parts,
        seams: &FileGraph,
        blob: Vec<u8>,
    ) -> Result<Self> {
        let mut parts = Parts(old.0.clone());
        parts.0[Part::Seams as usize] = blob;
        let code = decode_graph(parts.get(Part::Code))?;
        let (dependencies, declared) = decode_dependencies(parts.get(Part::Dependencies))?;
        Self::of_parts(entry, stamp, parts, [&code, seams], [&declared, &dependencies.uses])
    }

    fn of_parts(
        entry: FileEntry,
        stamp: Stamp,
        parts: Parts,
        layers: [&FileGraph; 2],
        [declared, uses]: [&[Key]; 2],
    ) -> Result<Self> {
        let entry_hash = Key::of_bytes(&encode(&entry));
        let text = TermTable::decode(parts.get(Part::Terms))?;
        Ok(Self {
            entry,
            stamp,
            version: parts.0.iter().fold(entry_hash, |version, part| version.and(Key::of_bytes(part))),
            counts: Counts::of_file(layers),
            keys: topic::keys(layers, declared, uses, &text),
            text_size: text.size(),
            parts,
        })
    }
}

/// Library symbols are not counted.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counts {
    pub files: u64,
    pub symbols: u64,
    pub routes: u64,
    pub clients: u64,
    pub producers: u64,
    /// Of all kinds.
    pub edges: u64,
    pub calls: u64,
    pub unresolved: u64,
    pub gaps: u64,
}

impl Counts {
    fn of_file(layers: [&FileGraph; 2]) -> Self {
        let mut counts = Self { files: 1, ..Self::default() };
        for graph in layers {
            for node in &graph.nodes {
                *match node.id.kind() {
                    NodeKind::Symbol => &mut counts.symbols,
                    NodeKind::Route => &mut counts.routes,
                    NodeKind::Client => &mut counts.clients,
                    NodeKind::Producer => &mut counts.producers,
                } += 1;
                counts.edges += u64::from(node.symbol().is_some_and(|symbol| symbol.parent.is_some()));
            }
            counts.edges += graph.edges.len() as u64;
            counts.calls += graph.edges.iter().filter(|edge| edge.kind == EdgeKind::Calls).count() as u64;
            counts.unresolved += graph.unresolved.len() as u64;
            counts.gaps += graph.gaps.len() as u64;
        }
        counts
    }

    pub(crate) fn plus(self, other: Self) -> Self {
        Self {
            files: self.files + other.files,
            symbols: self.symbols + other.symbols,
            routes: self.routes + other.routes,
            clients: self.clients + other.clients,
            producers: self.producers + other.producers,
            edges: self.edges + other.edges,
            calls: self.calls + other.calls,
            unresolved: self.unresolved + other.unresolved,
            gaps: self.gaps + other.gaps,
        }
    }
}
