//! Finds the files that a change to another file's declarations could affect, by the rule on `Dependencies`.

use std::sync::Arc;

use seamline_model::{Export, Key};
use seamline_store::{FileEntry, Layout, Result, Snapshot};

pub(crate) struct Dependents<'a> {
    /// The generation before this update.
    pub(crate) snapshot: &'a Snapshot,
    /// Says what each scope sees now. A file whose scope saw something else before has changed anyway.
    pub(crate) layout: &'a Layout,
}

impl Dependents<'_> {
    pub(crate) fn of_removed(&self, path: &str) -> Result<Vec<Arc<FileEntry>>> {
        let Some(old) = self.snapshot.entry(path)? else { return Ok(Vec::new()) };
        self.users(&old, &self.snapshot.dependencies(path)?.exports)
    }

    /// `exports` are those that `file` has now.
    pub(crate) fn of_bound(&self, file: &FileEntry, exports: &[Export]) -> Result<Vec<Arc<FileEntry>>> {
        if self.snapshot.entry(&file.path)?.is_some_and(|old| old.scope != file.scope) {
            return Ok([self.of_removed(&file.path)?, self.users(file, exports)?].concat());
        }
        let old = self.snapshot.dependencies(&file.path)?.exports;
        let gone = old.iter().filter(|export| exports.binary_search(export).is_err());
        let mut changed: Vec<Export> =
            exports.iter().filter(|export| old.binary_search(export).is_err()).chain(gone).copied().collect();
        changed.sort_unstable();
        self.users(file, &changed)
    }

    /// `changed` is sorted, so each type's header comes before its members.
    fn users(&self, exporter: &FileEntry, changed: &[Export]) -> Result<Vec<Arc<FileEntry>>> {
        let mut users = Vec::new();
        for exports in changed.chunk_by(|a, b| a.owner == b.owner) {
            let owner = exports[0].owner;
            let members: Option<Vec<Key>> =
                exports.iter().map(|export| export.member).chain([Some(Export::every_member(owner))]).collect();
            users.extend(self.snapshot.users(owner, &members.unwrap_or_default())?);
        }
        users.retain(|user| self.layout.sees(user, exporter));
        Ok(users)
    }
}
