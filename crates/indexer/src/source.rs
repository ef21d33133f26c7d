//! A file's text, and the stamp that stands for it between updates.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use rustc_hash::FxHashMap;
use seamline_model::{Key, Language};
use seamline_store::{FileEntry, Stamp};
use seamline_workspace::{FileKind, Layout, Workspace};

use crate::error::Interruption;
use crate::polyglot::Dialects;

/// Absent for a file that is not indexed.
pub(crate) fn language(kind: FileKind) -> Option<Language> {
    match kind {
        FileKind::Java => Some(Language::Java),
        FileKind::Sql => Some(Language::Sql),
        FileKind::Yaml => Some(Language::Yaml),
        FileKind::Properties => Some(Language::Properties),
        FileKind::ServiceConfig => Some(Language::Settings),
        FileKind::OtherSource("Kotlin") => Some(Language::Kotlin),
        // Their code can call Java's, so each file is a gap that lists the names in it.
        FileKind::OtherSource("Groovy") => Some(Language::Groovy),
        FileKind::OtherSource("Scala") => Some(Language::Scala),
        FileKind::OtherSource(name) => name.to_lowercase().parse().ok().filter(|it| Dialects::reads(*it)),
        _ => None,
    }
}

pub(crate) struct Source {
    /// Or the reason why there is none.
    pub(crate) text: Result<String, String>,
    pub(crate) hash: Key,
}

impl Source {
    pub(crate) fn read(workspace: &Workspace, layout: &Layout, path: &str) -> Self {
        let text = workspace.read(path, layout).map_err(|error| error.to_string());
        let hash = match &text {
            Ok(text) => Key::of(text),
            Err(reason) => Key::constant("unread").and(Key::of(reason)),
        };
        Self { text, hash }
    }

    /// A file that could not be read is tried again at each update, since a change of permissions keeps its time.
    pub(crate) fn settle(&self, stamp: Stamp) -> Stamp {
        Stamp { is_settled: stamp.is_settled && self.text.is_ok(), ..stamp }
    }
}

/// The texts that one update reads.
pub(crate) struct Texts<'a> {
    workspace: &'a Workspace,
    layout: &'a Layout,
    /// Absent where they would take too much memory, and are read each time.
    kept: Option<Mutex<Kept>>,
}

type Kept = FxHashMap<String, Arc<Source>>;

impl<'a> Texts<'a> {
    pub(crate) fn new(workspace: &'a Workspace, layout: &'a Layout, are_kept: bool) -> Self {
        Self { workspace, layout, kept: are_kept.then(Mutex::default) }
    }

    pub(crate) fn read(&self, path: &str) -> Arc<Source> {
        let source = Arc::new(Source::read(self.workspace, self.layout, path));
        if let Some(mut kept) = self.kept() {
            kept.insert(path.to_owned(), source.clone());
        }
        source
    }

    /// The text that `file` stands for.
    pub(crate) fn recall(&self, file: &FileEntry) -> Result<Arc<Source>, Interruption> {
        let kept = self.kept().and_then(|kept| kept.get(&file.path).cloned());
        let source = kept.unwrap_or_else(|| Arc::new(Source::read(self.workspace, self.layout, &file.path)));
        if source.hash == file.content_hash { Ok(source) } else { Err(Interruption::Raced(file.path.clone())) }
    }

    fn kept(&self) -> Option<MutexGuard<'_, Kept>> {
        self.kept.as_ref().map(|kept| kept.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

/// The moment before a scan.
#[derive(Clone, Copy)]
pub(crate) struct ScanTime(Duration);

impl ScanTime {
    /// Kernels take file times from a clock that ticks at least this often.
    const FINE_TICK: Duration = Duration::from_millis(20);
    /// FAT's, the coarsest of the file systems that keep no fractions of a second.
    const COARSE_TICK: Duration = Duration::from_secs(2);

    pub(crate) fn now() -> Self {
        Self(SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default())
    }

    /// A file written within a tick of the scan could be written again and keep its time.
    pub(crate) fn stamp(self, seen: seamline_workspace::Stamp) -> Stamp {
        let modified = Duration::from_nanos(u64::try_from(seen.modified).unwrap_or(0));
        let tick = if modified.subsec_nanos() == 0 { Self::COARSE_TICK } else { Self::FINE_TICK };
        Stamp { size: seen.size, modified: seen.modified, is_settled: self.0.abs_diff(modified) > tick }
    }
}

/// Whether a file with the stamp `now` can be taken, unread, for the one that had the stamp `then`.
pub(crate) fn is_untouched(then: Stamp, now: Stamp) -> bool {
    then.is_settled && (then.size, then.modified) == (now.size, now.modified)
}
