//! The SCIP overlay as an input: a file in the index folder, which outlasts every database there.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use seamline_model::Key;
use seamline_scip::Overlay;
use seamline_store::{Coverage, Problem};
use seamline_workspace::{FileKind, Layout, Root, Workspace};
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::source::Source;
use crate::survey::Tree;
use crate::{Error, Indexer};

const FILE_NAME: &str = "scip.overlay";

/// What the environment knows of the overlay.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Setting {
    pub(crate) fingerprint: Key,
    /// Those in which it has a document.
    languages: BTreeSet<String>,
    is_unreadable: bool,
}

impl Setting {
    pub(crate) fn brings_in(&self, kind: FileKind) -> bool {
        matches!(kind, FileKind::OtherSource(language) if self.languages.contains(language))
    }

    pub(crate) fn problem(&self) -> Option<Problem> {
        let reason = "the imported SCIP indexes cannot be read; import them again, or run `seamline index --no-scip`";
        self.is_unreadable.then(|| Problem { path: FILE_NAME.to_owned(), line: None, reason: reason.to_owned() })
    }
}

#[derive(Default)]
pub(crate) struct Imported {
    pub(crate) overlay: Overlay,
    pub(crate) setting: Setting,
}

/// The overlay that was last read.
#[derive(Default)]
pub(crate) struct Cache(Mutex<Arc<Imported>>);

impl Cache {
    pub(crate) fn current(&self, root: &Root) -> Arc<Imported> {
        let path = root.index_dir().join(FILE_NAME);
        // A repository could ship it as a link.
        if !path.symlink_metadata().is_ok_and(|found| found.is_file()) {
            return Arc::default();
        }
        let mut last = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut bytes = Vec::new();
        let file = File::open(&path).ok();
        let read = |limit, bytes: &mut Vec<u8>| file.as_ref()?.take(limit).read_to_end(bytes).ok();
        read(Overlay::HEADER_BYTES as u64, &mut bytes);
        let header = Key::of_bytes(&bytes);
        if header != last.setting.fingerprint {
            let overlay = read(u64::MAX, &mut bytes).and_then(|_| Overlay::from_bytes(&bytes));
            let (is_unreadable, overlay) = (overlay.is_none(), overlay.unwrap_or_default());
            let fingerprint = if is_unreadable { Key::default() } else { header };
            let kinds = overlay.imports().flat_map(|(_, paths)| paths).filter_map(FileKind::of);
            let languages = kinds.filter_map(|it| if let FileKind::OtherSource(name) = it { Some(name) } else { None });
            let languages = languages.collect::<BTreeSet<_>>().into_iter().map(str::to_owned).collect();
            *last = Arc::new(Imported { overlay, setting: Setting { fingerprint, languages, is_unreadable } });
        }
        last.clone()
    }
}

impl Indexer {
    /// Adds SCIP indexes to those that the next update lays over the graph, or with `replaces`, puts them in their
    /// place. If one will not do, nothing changes.
    pub fn import_scip(&self, files: &[PathBuf], replaces: bool) -> Result<()> {
        let workspace = Workspace::open(self.root().clone())?;
        let scan = workspace.scan();
        let sources = scan.files.iter().filter(|file| matches!(file.kind, FileKind::Java | FileKind::OtherSource(_)));
        let paths = sources.map(|file| file.path.as_str()).collect();
        let sources = Sources { layout: workspace.layout(&scan), workspace: &workspace, paths };
        let imports = files.iter().map(|file| Ok(seamline_scip::import(file, &sources)?)).collect::<Result<_>>()?;

        let _lock = self.store().lock()?;
        let kept = if replaces { Arc::default() } else { self.scip.current(self.root()) };
        let path = self.root().index_dir().join(FILE_NAME);
        save(&path, &kept.overlay.with(imports)).map_err(|cause| Error::Overlay { path, cause })
    }
}

fn save(path: &Path, overlay: &Overlay) -> io::Result<()> {
    let remove = |path: &Path| {
        fs::remove_file(path).or_else(|it| if it.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(it) })
    };
    if overlay.imports().next().is_none() {
        return remove(path);
    }
    let draft = path.with_extension("draft");
    remove(&draft)?;
    let written = File::create_new(&draft)
        .and_then(|mut file| file.write_all(&overlay.to_bytes()).and_then(|()| file.sync_all()));
    written.and_then(|()| fs::rename(&draft, path)).inspect_err(|_| drop(remove(&draft)))
}

struct Sources<'a> {
    workspace: &'a Workspace,
    layout: Layout,
    paths: Vec<&'a str>,
}

impl seamline_scip::Tree for Sources<'_> {
    fn sources(&self) -> &[&str] {
        &self.paths
    }

    fn read(&self, path: &str) -> Option<String> {
        self.workspace.read(path, &self.layout).ok()
    }

    fn relative(&self, path: &Path) -> Option<String> {
        self.workspace.root().relative(path)
    }
}

pub(crate) fn dropped(coverage: &[Coverage]) -> FxHashSet<&str> {
    coverage.iter().flat_map(|import| &import.dropped).map(String::as_str).collect()
}

/// Which files the overlay matches now, and the matching files that refer into one of those that are `outdated`, if
/// that one matched or does. `old` is absent if the overlay is new to the index.
pub(crate) fn review<'t>(
    tree: &'t Tree,
    layout: &Layout,
    old: Option<&[Coverage]>,
    outdated: &FxHashSet<&str>,
) -> (Vec<Coverage>, Vec<&'t str>) {
    let overlay = &tree.scip.overlay;
    let was_dropped = old.map(dropped);
    let matches = |path: &str| match &was_dropped {
        Some(dropped) if !outdated.contains(path) => !dropped.contains(path),
        _ => tree.scan.file(path).is_some() && overlay.matches(path, Source::read(&tree.workspace, layout, path).hash),
    };
    let mut coverage = Vec::new();
    for (import, paths) in overlay.imports() {
        let paths: Vec<&str> = paths.collect();
        let dropped: Vec<&&str> = paths.par_iter().filter(|path| !matches(path)).collect();
        coverage.push(Coverage {
            file: import.file.clone(),
            indexer: import.indexer.clone(),
            covered: paths.len() - dropped.len(),
            left_out: import.left_out,
            dropped: dropped.into_iter().map(|&path| path.to_owned()).collect(),
        });
    }
    let Some(was_dropped) = was_dropped else { return (coverage, Vec::new()) };
    let is_dropped = dropped(&coverage);
    let matters = |path: &&str| overlay.has(path) && !(was_dropped.contains(path) && is_dropped.contains(path));
    let used: BTreeSet<&str> = outdated.iter().copied().filter(matters).collect();
    let mut users = if used.is_empty() { Vec::new() } else { overlay.users(&used) };
    users.retain(|path| !is_dropped.contains(path) && !outdated.contains(path));
    (coverage, users)
}
