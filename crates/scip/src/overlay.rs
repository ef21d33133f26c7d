//! All the imported indexes, and their form on disk.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use seamline_model::{Key, Str};
use serde::{Deserialize, Serialize};

use crate::facts::Facts;

const FORMAT: &[u8; 8] = b"overlay1";

/// One SCIP index.
#[derive(Clone, Serialize, Deserialize)]
pub struct Import {
    /// Its file: relative to the root if it lay within.
    pub file: String,
    /// The name of the program that wrote it.
    pub indexer: String,
    /// Where its paths start: relative to the root if that is within.
    pub folder: String,
    /// How many of its documents are no source file of the tree.
    pub left_out: usize,
    /// Those whose symbols it defines.
    pub(crate) packages: BTreeSet<Str>,
    pub(crate) documents: Vec<Document>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Document {
    pub(crate) path: String,
    /// Of the text that it describes. Absent if that was never seen.
    pub(crate) hash: Option<Key>,
    /// The other documents whose definitions it refers to, sorted.
    pub(crate) uses: Vec<u32>,
    /// Encoded, since an update reads those of few documents.
    pub(crate) facts: Vec<u8>,
}

impl Document {
    pub(crate) fn facts(&self) -> Facts {
        postcard::from_bytes(&self.facts).unwrap_or_default()
    }
}

pub(crate) fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("stored types have a known length, and a vector takes any")
}

#[derive(Default)]
pub struct Overlay {
    /// The oldest first.
    imports: Vec<Import>,
    /// For each path, the newest import that has it, and its document there.
    owners: FxHashMap<String, (usize, usize)>,
}

impl Overlay {
    /// The bytes at the start of `to_bytes` that tell one overlay from another.
    pub const HEADER_BYTES: usize = FORMAT.len() + size_of::<Key>();

    fn new(imports: Vec<Import>) -> Self {
        let mut owners = FxHashMap::default();
        for (at, import) in imports.iter().enumerate() {
            owners.extend(import.documents.iter().enumerate().map(|(number, it)| (it.path.clone(), (at, number))));
        }
        Self { imports, owners }
    }

    /// An import replaces an earlier one of the same file, indexer and folder, and those whose every path it has.
    pub fn with(&self, newer: Vec<Import>) -> Self {
        let mut imports = self.imports.clone();
        for new in newer {
            imports.retain(|old| (&old.file, &old.indexer, &old.folder) != (&new.file, &new.indexer, &new.folder));
            imports.push(new);
        }
        let all = Self::new(imports);
        let owning: BTreeSet<usize> = all.owners.values().map(|&(import, _)| import).collect();
        Self::new(all.imports.into_iter().enumerate().filter(|(at, _)| owning.contains(at)).map(|it| it.1).collect())
    }

    /// Each import, with the paths for which it is the newest.
    pub fn imports(&self) -> impl Iterator<Item = (&Import, impl Iterator<Item = &str>)> {
        self.imports.iter().enumerate().map(move |(at, import)| {
            let paths = import.documents.iter().map(|document| document.path.as_str());
            (import, paths.filter(move |&path| self.owners[path].0 == at))
        })
    }

    pub fn has(&self, path: &str) -> bool {
        self.owners.contains_key(path)
    }

    /// Whether it describes the file with this content.
    pub fn matches(&self, path: &str, content_hash: Key) -> bool {
        self.document(path).is_some_and(|(_, document)| document.hash == Some(content_hash))
    }

    /// The paths whose documents refer to what is defined at one of these.
    pub fn users(&self, paths: &BTreeSet<&str>) -> Vec<&str> {
        let uses = |&(import, document): &(usize, usize)| {
            let documents = &self.imports[import].documents;
            let mut used = documents[document].uses.iter().filter_map(|&at| documents.get(at as usize));
            used.any(|used| paths.contains(&*used.path))
        };
        self.owners.iter().filter(|(_, owner)| uses(owner)).map(|(path, _)| path.as_str()).collect()
    }

    pub(crate) fn document(&self, path: &str) -> Option<(&Import, &Document)> {
        let &(import, document) = self.owners.get(path)?;
        Some((&self.imports[import], &self.imports[import].documents[document]))
    }

    pub(crate) fn is_project_package(&self, package: &str) -> bool {
        self.imports.iter().any(|import| import.packages.contains(package))
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let body = encode(&self.imports);
        [&FORMAT[..], &Key::of_bytes(&body).0.to_le_bytes(), &body].concat()
    }

    /// Absent if they are damaged, or of another format.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (checksum, body) = bytes.strip_prefix(FORMAT)?.split_first_chunk()?;
        (Key::of_bytes(body).0.to_le_bytes() == *checksum).then(|| postcard::from_bytes(body).ok().map(Self::new))?
    }
}
