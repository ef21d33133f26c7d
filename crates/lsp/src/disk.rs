//! Finds what has changed on disk since a server was last told. A server also reads files that the index leaves out,
//! such as generated code, so this looks at the tree itself.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use walkdir::{DirEntry, WalkDir};

use crate::language::Language;

/// The numbers are the protocol's.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Change {
    Created = 1,
    Changed = 2,
    Deleted = 3,
}

/// The source and build files of one language, each with its size and time.
pub(crate) struct Listing(BTreeMap<PathBuf, (u64, Option<SystemTime>)>);

impl Listing {
    pub(crate) fn of(root: &Path, language: &Language) -> Self {
        let entries = WalkDir::new(root).min_depth(1).into_iter().filter_entry(|entry| !is_foreign(entry)).flatten();
        let counts = |path: &Path| language.id_of(path).is_some() || language.is_build_file(path);
        let files = entries.filter(|entry| entry.file_type().is_file() && counts(entry.path()));
        let stamped = |entry: DirEntry| {
            let metadata = entry.metadata().ok()?;
            Some((entry.into_path(), (metadata.len(), metadata.modified().ok())))
        };
        Self(files.filter_map(stamped).collect())
    }

    pub(crate) fn paths(&self) -> impl Iterator<Item = &Path> {
        self.0.keys().map(PathBuf::as_path)
    }

    pub(crate) fn changes_since(&self, earlier: &Self) -> Vec<(PathBuf, Change)> {
        let deleted = earlier.0.keys().filter(|path| !self.0.contains_key(*path)).map(|path| (path, Change::Deleted));
        let written = self.0.iter().filter_map(|(path, stamp)| match earlier.0.get(path) {
            None => Some((path, Change::Created)),
            Some(old) => (old != stamp).then_some((path, Change::Changed)),
        });
        deleted.chain(written).map(|(path, change)| (path.clone(), change)).collect()
    }
}

/// A hidden folder, installed packages, or a cache.
fn is_foreign(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    entry.file_type().is_dir()
        && (name.starts_with('.')
            || ["node_modules", "site-packages", "__pycache__"].contains(&&*name)
            || entry.path().join("CACHEDIR.TAG").exists())
}
