//! Asks each git repository of a root what differs from a revision.

use std::collections::BTreeMap;

use rayon::prelude::*;
use seamline_git::{Changes, Comparison, Former, Repository, Since};
use seamline_model::Key;
use seamline_store::Origin;
use seamline_workspace::{MAX_FILE_SIZE, Overlay, Root};

use crate::Error;
use crate::error::Result;

struct Part {
    repository: Repository,
    origin: Origin,
    /// By path from the root.
    files: BTreeMap<String, Former>,
}

pub(crate) struct Survey(Vec<Part>);

impl Survey {
    /// `folders` are the tops of the repositories at and below the root.
    pub(crate) fn take(root: &Root, folders: &[String], since: Since<'_>) -> Result<Self> {
        let mut parts = Vec::from_iter(Part::take(root, "", since)?);
        let pinned = |folder| match parts.first()?.files.get(folder)? {
            Former::Submodule(commit) => Some(Since::Commit(commit)),
            _ => None,
        };
        let nested = folders.par_iter().filter(|folder| !folder.is_empty());
        let nested = nested.map(|folder| Part::take(root, folder, pinned(folder).unwrap_or(since)));
        let nested: Vec<Option<Part>> = nested.collect::<Result<_>>()?;
        parts.extend(nested.into_iter().flatten());
        if !parts.is_empty() && parts.iter().all(|part| part.origin.lacks_revision) {
            let (Since::Commit(revision) | Since::Fork(revision)) = since;
            return Err(Error::UnknownRevision(revision.chars().take(200).collect()));
        }
        Ok(Self(parts))
    }

    fn files(&self) -> BTreeMap<&String, &Former> {
        let files = self.0.iter().flat_map(|part| &part.files);
        files.filter(|(_, former)| !matches!(former, Former::Submodule(_))).collect()
    }

    /// Sorted, each with whether the past has it.
    pub(crate) fn paths(&self) -> impl Iterator<Item = (String, bool)> {
        self.files().into_iter().map(|(path, former)| (path.clone(), *former != Former::Absent))
    }

    /// Names the past, whatever the work tree holds.
    pub(crate) fn commits(&self) -> Key {
        let commits = self.0.iter().map(|part| part.origin.commit.as_deref().unwrap_or_default());
        commits.fold(Key::default(), |key, commit| key.and(Key::of(commit)))
    }

    pub(crate) fn key(&self) -> Key {
        self.files().into_keys().fold(self.commits(), |key, path| key.and(Key::of(path)))
    }

    /// The wanted files as they were.
    pub(crate) fn read(&self, is_wanted: impl Fn(&str) -> bool + Sync) -> Result<Overlay> {
        let read = |part: &Part| -> Result<Vec<_>> {
            let (mut files, mut paths, mut hashes) = (Vec::new(), Vec::new(), Vec::new());
            for (path, former) in part.files.iter().filter(|(path, _)| is_wanted(path)) {
                if let Former::File(hash) = former {
                    paths.push(path.clone());
                    hashes.push(hash.as_str());
                } else {
                    files.push((path.clone(), None));
                }
            }
            let blobs = part.repository.blobs(&hashes, MAX_FILE_SIZE + 1)?;
            files.extend(paths.into_iter().zip(blobs.into_iter().map(Some)));
            Ok(files)
        };
        Ok(self.0.par_iter().map(read).collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
    }

    pub(crate) fn into_origins(self) -> Vec<Origin> {
        self.0.into_iter().map(|part| part.origin).collect()
    }
}

impl Part {
    /// Absent where no repository tracks the folder.
    fn take(root: &Root, folder: &str, since: Since<'_>) -> Result<Option<Self>> {
        let path = root.path().join(folder);
        let Some(repository) = Repository::around(&path) else { return Ok(None) };
        let within = path.strip_prefix(repository.top()).into_iter().flatten();
        let within = within.map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/");
        let (comparison, lacks_revision) = match repository.compare(&within, since)? {
            Comparison::UnknownRevision => (repository.compare(&within, Since::Commit("HEAD"))?, true),
            comparison => (comparison, false),
        };
        let Comparison::Changes(Changes { commit, is_merge_base, files }) = comparison else { return Ok(None) };
        let in_root = |(path, former): (String, Former)| {
            let below = path.strip_prefix(&within)?.trim_start_matches('/');
            let path = if folder.is_empty() { below.to_owned() } else { format!("{folder}/{below}") };
            // An index that was moved into the tree need not be ignored.
            let is_index = root.index_dir() != root.path() && root.path().join(&path).starts_with(root.index_dir());
            (!is_index).then_some((path, former))
        };
        let origin = Origin { folder: folder.to_owned(), commit, is_merge_base, lacks_revision };
        Ok(Some(Self { repository, origin, files: files.into_iter().filter_map(in_root).collect() }))
    }
}
