//! Reads a commit from git's objects into the archive. No file of the work tree has a say.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rayon::prelude::*;
use seamline_git::{EntryKind, Repository};
use seamline_workspace::{MAX_FILE_SIZE, Recorded, Workspace};

use crate::History;
use crate::archive::{Archive, Locked};
use crate::error::{Error, Result};
use crate::manifest::{File, Manifest, OWN, Submodule};
use crate::revision::Commit;

/// How much is read from git at a time.
const BATCH_BYTES: u64 = 16 << 20;

/// Longer than any system allows a link's target to be.
const MAX_TARGET_BYTES: u64 = 1 << 15;

struct Capture<'a> {
    archive: &'a Archive,
    /// Until it is trimmed, every file has its source.
    manifest: Manifest,
    /// By the start that the paths of their files share. A submodule comes after the repository around it.
    repositories: Vec<(String, Repository)>,
    /// Whether a source that is there must be read to count.
    is_mending: bool,
}

impl History {
    /// Where git has lost the commit, its snapshot stays as it is.
    pub(crate) fn capture(&self, commit: &Commit) -> Result<()> {
        let Commit { sha, repo } = commit;
        let has_commit = |(repository, _): &(Repository, String)| matches!(repository.commit(sha), Ok(Some(_)));
        let Some((repository, folder)) = self.repository(repo).filter(has_commit) else { return Ok(()) };
        let locked = self.archive.lock(self.indexer.store())?;
        let name = self.archive.name(sha, repo)?;
        let is_mending = name.is_some();
        let earlier = match name.map(|name| self.archive.manifest(&name)) {
            Some(Err(Error::Damaged { .. })) => None,
            found => found.transpose()?,
        };
        let manifest = Manifest::new(sha, repo, repository.describe(sha)?);
        let mut capture = Capture { archive: &self.archive, manifest, repositories: Vec::new(), is_mending };
        let prefix = if repo == OWN { String::new() } else { format!("{repo}/") };
        capture.list(repository, sha, &folder, &prefix)?;

        let tree = Arc::new(self.recorded(&capture.manifest));
        let mut wanted = BTreeSet::from_iter(tree.rule_files());
        capture.store(&locked, &wanted)?;
        let workspace = Workspace::recorded(self.indexer.root().clone(), tree)
            .map_err(|cause| Error::Config { sha: sha.clone(), cause })?;
        wanted.extend(workspace.scan().files.into_iter().map(|file| file.path));
        capture.store(&locked, &wanted)?;

        let mut manifest = capture.manifest;
        for (_, file) in manifest.files.iter_mut().filter(|(path, _)| !wanted.contains(*path)) {
            file.source = None;
        }
        // A submodule that has since left the clone must not leave the snapshot.
        let stays = |earlier: Manifest| {
            earlier == manifest || !manifest.absent_submodules().is_subset(&earlier.absent_submodules())
        };
        if earlier.is_some_and(stays) { Ok(()) } else { locked.put_manifest(&manifest) }
    }

    pub(crate) fn recorded(&self, manifest: &Manifest) -> Recorded {
        let archive = self.archive.clone();
        Recorded::new(manifest.items(), move |id| archive.source(id))
    }
}

impl Capture<'_> {
    fn list(&mut self, repository: Repository, sha: &str, folder: &str, prefix: &str) -> Result<()> {
        let (mut links, mut submodules) = (Vec::new(), Vec::new());
        for entry in repository.tree(sha, folder)? {
            let path = format!("{prefix}{}", entry.path);
            match entry.kind {
                EntryKind::File => {
                    let source = (entry.size <= MAX_FILE_SIZE).then_some(entry.hash);
                    self.manifest.files.insert(path, File { size: entry.size, source });
                }
                EntryKind::Link => links.push((path, entry.hash)),
                EntryKind::Submodule => {
                    submodules.push((path, repository.top().join(folder).join(entry.path), entry.hash));
                }
            }
        }
        let hashes: Vec<_> = links.iter().map(|(_, hash)| hash.as_str()).collect();
        let targets = repository.blobs(&hashes, MAX_TARGET_BYTES)?;
        let targets = targets.iter().map(|target| String::from_utf8_lossy(target).into_owned());
        self.manifest.links.extend(links.into_iter().map(|(path, _)| path).zip(targets));
        self.repositories.push((prefix.to_owned(), repository));
        for (path, top, commit) in submodules {
            let has_commit = |inner: &Repository| inner.top() == top && matches!(inner.commit(&commit), Ok(Some(_)));
            let inner = Repository::around(&top).filter(has_commit);
            self.manifest
                .submodules
                .insert(path.clone(), Submodule { commit: commit.clone(), present: inner.is_some() });
            if let Some(inner) = inner {
                self.list(inner, &commit, "", &format!("{path}/"))?;
            }
        }
        Ok(())
    }

    /// Copies those of these files that the archive lacks.
    fn store(&self, locked: &Locked<'_>, paths: &BTreeSet<String>) -> Result<()> {
        let is_there = |id| self.archive.has_source(id) && !(self.is_mending && self.archive.source(id).is_err());
        let lacking = paths.par_iter().filter_map(|path| {
            let File { size, source } = self.manifest.files.get(path)?;
            let holder = self.repositories.iter().rposition(|(prefix, _)| path.starts_with(prefix))?;
            Some((source.as_deref().filter(|id| !is_there(id))?, (holder, *size)))
        });
        let lacking: BTreeMap<&str, (usize, u64)> = lacking.collect();
        let (mut batches, mut bytes) = (BTreeMap::<_, Vec<&str>>::new(), 0);
        for (id, (holder, size)) in lacking {
            bytes += size;
            batches.entry((holder, bytes / BATCH_BYTES)).or_default().push(id);
        }
        for ((holder, _), ids) in batches {
            let contents = self.repositories[holder].1.blobs(&ids, MAX_FILE_SIZE)?;
            ids.par_iter().zip(contents).try_for_each(|(id, bytes)| locked.put_source(id, &bytes))?;
        }
        Ok(())
    }
}
