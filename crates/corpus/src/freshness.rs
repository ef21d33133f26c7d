//! Which source files have changed since the build. It needs no index, and writes nothing.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use seamline_model::Key;
use seamline_workspace::{FileEntry, FileKind, Root, Workspace};

use crate::table::{Built, Columns, Draft};
use crate::{Result, Source};

const FILE: &str = "files.parquet";

/// A file that is older than the build by the tick of the coarsest file system, and has kept its size, is not read.
const TICK_NANOSECONDS: i64 = 2_000_000_000;

/// A check that takes no longer is made for each call.
const CHEAP: Duration = Duration::from_millis(10);

/// A costlier one is repeated in the background once it is this old.
const RECENT: Duration = Duration::from_secs(2);

/// A call waits for a new check rather than trust one of this age.
const OUTDATED: Duration = Duration::from_mins(1);

/// A source file as the build found it.
pub(crate) struct Seen {
    size: u64,
    hash: Key,
    /// False for a file that was left out, such as a test.
    pub(crate) is_used: bool,
}

/// By path.
pub(crate) type Files = BTreeMap<String, Seen>;

#[derive(Debug, Clone, Default)]
pub struct Changes {
    /// Each path starts with its source's name.
    pub files: Vec<String>,
    /// The names of the sources that could not be looked at.
    pub unchecked: Vec<String>,
}

pub(crate) struct Freshness {
    sources: Vec<(Source, Files)>,
    settled_before: i64,
    includes_tests: bool,
    last: Mutex<Option<Check>>,
}

struct Check {
    changes: Changes,
    ended: Instant,
    took: Duration,
    is_being_repeated: bool,
}

pub(crate) fn survey(root: &Root) -> Files {
    let seen = |file: FileEntry| {
        let seen = Seen { size: file.stamp.size, hash: hash(root, &file), is_used: false };
        (file.path, seen)
    };
    source_files(root).into_iter().flatten().map(seen).collect()
}

pub(crate) fn write(draft: &Draft, sources: &[(Source, Files)]) -> Result<()> {
    let columns = Columns::<(&Source, (&String, &Seen))>::new()
        .with("source", |(source, _)| source.name.clone())
        .with("file", |(_, (path, _))| (*path).clone())
        .with("size", |(_, (_, seen))| seen.size.cast_signed())
        .with("hash", |(_, (_, seen))| seen.hash.0.cast_signed())
        .with("used", |(_, (_, seen))| seen.is_used);
    draft.write(FILE, columns, sources.iter().flat_map(|(source, files)| files.iter().map(move |file| (source, file))))
}

impl Freshness {
    pub(crate) fn read(built: Built) -> Result<Self> {
        let (table, manifest) = (built.open(FILE)?, built.manifest);
        let (sizes, hashes) = (table.column::<i64>("size")?, table.column::<i64>("hash")?);
        let (names, used) = (table.column::<String>("source")?, table.column("used")?);
        let mut by_source: BTreeMap<&str, Files> = BTreeMap::new();
        for (at, path) in table.column("file")?.into_iter().enumerate() {
            let seen =
                Seen { size: sizes[at].cast_unsigned(), hash: Key(hashes[at].cast_unsigned()), is_used: used[at] };
            by_source.entry(&names[at]).or_default().insert(path, seen);
        }
        let with_files = |source: &Source| (source.clone(), by_source.remove(&*source.name).unwrap_or_default());
        Ok(Self {
            sources: manifest.sources.iter().map(with_files).collect(),
            settled_before: manifest.start().unwrap_or(0).saturating_sub(TICK_NANOSECONDS),
            includes_tests: manifest.includes_tests,
            last: Mutex::default(),
        })
    }

    pub(crate) fn changes(self: &Arc<Self>) -> Changes {
        if let Some(last) = self.last().as_mut().filter(|it| it.took > CHEAP && it.ended.elapsed() < OUTDATED) {
            if last.ended.elapsed() > RECENT && !last.is_being_repeated {
                let this = Arc::clone(self);
                last.is_being_repeated = std::thread::Builder::new().spawn(move || this.check()).is_ok();
            }
            return last.changes.clone();
        }
        self.check()
    }

    fn check(&self) -> Changes {
        let (start, mut changes) = (Instant::now(), Changes::default());
        for (source, then) in &self.sources {
            match self.changed_in(Path::new(&source.root), then) {
                Some(paths) => changes.files.extend(paths.iter().map(|path| format!("{}/{path}", source.name))),
                None => changes.unchecked.push(source.name.clone()),
            }
        }
        let (ended, took) = (Instant::now(), start.elapsed());
        *self.last() = Some(Check { changes: changes.clone(), ended, took, is_being_repeated: false });
        changes
    }

    fn changed_in(&self, root: &Path, then: &Files) -> Option<Vec<String>> {
        let root = Root::open(root).ok()?;
        let now = source_files(&root)?;
        let used = || then.iter().filter(|(_, seen)| seen.is_used).map(|(path, _)| path);
        let is_changed = |file: &&FileEntry| match then.get(&file.path) {
            Some(seen) => {
                let is_touched = file.stamp.modified >= self.settled_before;
                seen.is_used && (seen.size != file.stamp.size || is_touched && seen.hash != hash(&root, file))
            }
            None => {
                (self.includes_tests || !file.path.split('/').any(|folder| matches!(folder, "test" | "tests")))
                    && used().any(|path| FileKind::of(path) == Some(file.kind))
            }
        };
        let gone = used().filter(|path| now.binary_search_by(|file| file.path.cmp(path)).is_err());
        Some(now.iter().filter(is_changed).map(|file| &file.path).chain(gone).cloned().collect())
    }

    fn last(&self) -> MutexGuard<'_, Option<Check>> {
        self.last.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Sorted by path.
fn source_files(root: &Root) -> Option<Vec<FileEntry>> {
    let mut files = Workspace::open(root.clone()).ok()?.scan().files;
    files.retain(|file| matches!(file.kind, FileKind::Java | FileKind::OtherSource(_)));
    Some(files)
}

/// A file that cannot be read, or that is too large to be indexed, counts as empty.
fn hash(root: &Root, file: &FileEntry) -> Key {
    let is_read = file.stamp.size <= seamline_workspace::MAX_FILE_SIZE;
    Key::of_bytes(&is_read.then(|| std::fs::read(root.path().join(&file.path)).ok()).flatten().unwrap_or_default())
}
