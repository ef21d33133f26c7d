//! The graph as it was at a commit: a copy of the index, updated from the tree with the commit's files laid over it.
//! So it costs what has changed, and files that git does not track are the same on both sides.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, PoisonError};
use std::time::SystemTime;

use rayon::prelude::*;
use seamline_git::Since;
use seamline_model::{Generation, Key};
use seamline_store::{ChangedFile, Past, Snapshot, Store};
use seamline_workspace::{FileKind, Overlay, Workspace};
use tempfile::TempDir;

use crate::error::Result;
use crate::origins::Survey;
use crate::state::State;
use crate::{Indexer, Options};

/// The copies lie in this folder of the index folder, each under a hash of its commits.
const FOLDER: &str = "bases";

/// How many copies are kept.
const KEPT: usize = 3;

/// The last past that was asked for.
pub(crate) struct Recalled {
    /// Of all that `files` and the copy were made from.
    key: (Key, Generation),
    files: Arc<[ChangedFile]>,
    copy: Option<Copy>,
}

struct Copy {
    commits: Key,
    store: Store,
    /// Holds it, where the index folder may not be written to.
    _scratch: Option<TempDir>,
}

impl Indexer {
    /// `snapshot` is this indexer's own. The work tree is left alone, and so is a read-only index folder.
    pub fn past(&self, snapshot: &Snapshot, since: Since<'_>) -> Result<Past> {
        let state = State::load(snapshot)?.ok_or(crate::Error::OtherVersion)?;
        let survey = Survey::take(self.root(), &state.repositories, since)?;
        let key = (survey.key(), snapshot.generation());
        let mut recalled = self.recalled.lock().unwrap_or_else(PoisonError::into_inner);
        let (known, copy) = match recalled.take() {
            Some(Recalled { key: known, files, copy }) => ((known == key).then_some(files), copy),
            None => (None, None),
        };
        let mut copy = copy.filter(|copy| copy.commits == survey.commits());
        let needs_copy = |files: &[ChangedFile]| files.iter().any(|file| shapes_graph(&file.path));
        // Another process may have removed the copy to make room.
        let open = |copy: &Option<Copy>| copy.as_ref()?.store.snapshot().ok();
        let files = if let Some(files) = known.filter(|files| !needs_copy(files) || open(&copy).is_some()) {
            files
        } else {
            let overlay = Arc::new(survey.read(shapes_graph)?);
            let files = self.compare(&survey, &overlay, &state)?;
            if needs_copy(&files) {
                let made = copy.map_or_else(|| self.new_copy(survey.commits()), Ok)?;
                // Without a start, the update builds all from nothing.
                let _ = made.store.start_from(self.store());
                self.overlaid(overlay, made.store.clone()).update(&Options::default())?;
                copy = Some(made);
            }
            files
        };
        let snapshot = copy.as_ref().filter(|_| needs_copy(&files)).map(|copy| copy.store.snapshot()).transpose()?;
        *recalled = Some(Recalled { key, files: files.clone(), copy });
        Ok(Past { origins: survey.into_origins(), files, snapshot })
    }

    /// Leaves out the files whose text is the same, as it is where only line ends differ.
    fn compare(&self, survey: &Survey, overlay: &Arc<Overlay>, state: &State) -> Result<Arc<[ChangedFile]>> {
        let now = Workspace::open(self.root().clone())?;
        let then = Workspace::open(self.root().clone())?.overlaid(overlay.clone());
        let compare = |(path, existed): (String, bool)| {
            let read =
                |side: &Workspace| shapes_graph(&path).then(|| side.read(&path, &state.environment.layout).ok())?;
            let (before, after) = (read(&then), read(&now));
            let exists = self.root().path().join(&path).symlink_metadata().is_ok_and(|found| !found.is_dir());
            let differs = (existed || exists) && (before.is_none() || before != after);
            differs.then_some(ChangedFile { path, existed, exists, before, after })
        };
        Ok(survey.paths().collect::<Vec<_>>().into_par_iter().filter_map(compare).collect::<Vec<_>>().into())
    }

    fn new_copy(&self, commits: Key) -> Result<Copy> {
        let bases = self.root().index_dir().join(FOLDER);
        let folder = bases.join(format!("{:016x}", commits.0));
        // A repository could ship either folder as a link.
        if !self.store().is_read_only() && !bases.is_symlink() && !folder.is_symlink() {
            let is_new = !folder.exists();
            if fs::create_dir_all(&folder).is_ok() {
                if is_new {
                    make_room(&bases, &folder);
                }
                return Ok(Copy { commits, store: Store::open(folder), _scratch: None });
            }
        }
        let scratch = tempfile::Builder::new().prefix("seamline-").tempdir().map_err(crate::Error::Scratch)?;
        Ok(Copy { commits, store: Store::open(scratch.path()), _scratch: Some(scratch) })
    }
}

/// Ignore rules and `seamline.toml` say what to read, and both sides are read by today's.
fn shapes_graph(path: &str) -> bool {
    match FileKind::of(path) {
        None | Some(FileKind::Ignore | FileKind::Config) => false,
        Some(kind @ FileKind::OtherSource(_)) => crate::source::language(kind).is_some(),
        Some(_) => true,
    }
}

/// Removes the oldest copies. One that stays is only clutter.
fn make_room(bases: &Path, newest: &Path) {
    let is_ours = |name: &str| name.len() == 16 && name.bytes().all(|digit| digit.is_ascii_hexdigit());
    let entries = bases.read_dir().into_iter().flatten().flatten();
    let copies = entries.filter(|entry| entry.path() != newest && entry.file_name().to_str().is_some_and(is_ours));
    let mut copies: Vec<(Option<SystemTime>, PathBuf)> =
        copies.map(|entry| (entry.metadata().and_then(|it| it.modified()).ok(), entry.path())).collect();
    copies.sort();
    for (_, folder) in copies.iter().rev().skip(KEPT - 1) {
        let _ = fs::remove_dir_all(folder);
    }
}
