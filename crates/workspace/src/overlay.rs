//! Files that stand in for those on disk, so that a tree can be read as it once was.

use std::collections::{BTreeMap, BTreeSet};
use std::io;

use seamline_decode::{MAX_FILE_SIZE, ReadError};
use xxhash_rust::xxh3::xxh3_64;

use crate::Stamp;

#[derive(Debug, Default)]
pub struct Overlay {
    /// By path. A file without contents is hidden.
    files: BTreeMap<String, Option<Vec<u8>>>,
}

impl FromIterator<(String, Option<Vec<u8>>)> for Overlay {
    fn from_iter<T: IntoIterator<Item = (String, Option<Vec<u8>>)>>(files: T) -> Self {
        Self { files: files.into_iter().collect() }
    }
}

impl Overlay {
    /// Whether the file on disk at this path is replaced or hidden.
    pub(crate) fn covers(&self, path: &str) -> bool {
        self.files.contains_key(path)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    /// The names that it puts into a folder, each with whether it is a folder too.
    pub(crate) fn children(&self, folder: &str) -> BTreeSet<(&str, bool)> {
        let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let below = self.files.range(prefix.clone()..).map_while(|(path, it)| Some((path.strip_prefix(&prefix)?, it)));
        let present = below.filter(|(_, contents)| contents.is_some());
        present.map(|(rest, _)| rest.split_once('/').map_or((rest, false), |(name, _)| (name, true))).collect()
    }

    /// Its time is a hash of the contents, and falls within three years of the epoch, so it is never taken for recent.
    pub(crate) fn stamp(&self, path: &str) -> Option<Stamp> {
        let bytes = self.files.get(path)?.as_ref()?;
        Some(Stamp { size: bytes.len() as u64, modified: (xxh3_64(bytes) >> 8).cast_signed() })
    }

    /// Absent where the disk is to be read.
    pub(crate) fn read(&self, path: &str, encoding: Option<&str>) -> Option<Result<String, ReadError>> {
        Some(match self.files.get(path)? {
            None => Err(io::Error::from(io::ErrorKind::NotFound).into()),
            Some(bytes) if bytes.len() as u64 > MAX_FILE_SIZE => Err(ReadError::TooLarge { size: bytes.len() as u64 }),
            Some(bytes) => seamline_decode::decode(bytes.clone(), encoding),
        })
    }
}
