//! What a snapshot says of its commit. `docs/history.md` has the format: a field may be added, but none changed.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use seamline_workspace::Item;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};

const FORMAT: u32 = 1;

/// The `repo` of the repository that holds the root.
pub(crate) const OWN: &str = ".";

/// Paths are from the root.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Manifest {
    format: u32,
    pub(crate) commit: String,
    pub(crate) repo: String,
    committed_at: String,
    subject: String,
    pub(crate) files: BTreeMap<String, File>,
    pub(crate) links: BTreeMap<String, String>,
    pub(crate) submodules: BTreeMap<String, Submodule>,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub(crate) struct File {
    pub(crate) size: u64,
    /// Git's hash of the contents. Absent where they are not kept.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) source: Option<String>,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub(crate) struct Submodule {
    pub(crate) commit: String,
    /// Whether its files are listed.
    pub(crate) present: bool,
}

#[derive(Debug, Clone, Default)]
pub struct Summary {
    pub sha: String,
    /// The folder of a repository below the root.
    pub repo: Option<String>,
    pub committed_at: String,
    pub subject: String,
    /// Those whose text is kept.
    pub files: usize,
    /// Why it is not whole.
    pub problem: Option<String>,
}

impl Summary {
    pub(crate) fn unreadable(sha: &str, error: &Error) -> Self {
        Self { sha: sha.to_owned(), problem: Some(error.to_string()), ..Self::default() }
    }
}

impl Manifest {
    pub(crate) fn new(commit: &str, repo: &str, (committed_at, subject): (String, String)) -> Self {
        let (commit, repo) = (commit.to_owned(), repo.to_owned());
        Self { format: FORMAT, commit, repo, committed_at, subject, ..Self::default() }
    }

    pub(crate) fn parse(bytes: &[u8], path: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Versioned {
            format: u32,
        }
        let damaged = |error: serde_json::Error| Error::Damaged { path: path.to_owned(), cause: error.to_string() };
        match serde_json::from_slice(bytes).map_err(damaged)? {
            Versioned { format } if format > FORMAT => Err(Error::NewerFormat { path: path.to_owned(), format }),
            _ => serde_json::from_slice(bytes).map_err(damaged),
        }
    }

    pub(crate) fn sources(&self) -> impl Iterator<Item = &str> {
        self.files.values().filter_map(|file| file.source.as_deref())
    }

    pub(crate) fn absent_submodules(&self) -> BTreeSet<&str> {
        self.submodules.iter().filter(|(_, submodule)| !submodule.present).map(|(path, _)| path.as_str()).collect()
    }

    /// How many kept files the two do not share.
    pub(crate) fn distance(&self, other: &Self) -> usize {
        let lacked = |one: &Self, other: &Self| {
            one.files
                .iter()
                .filter(|&(path, file)| file.source.is_some() && other.files.get(path) != Some(file))
                .count()
        };
        lacked(self, other).max(lacked(other, self))
    }

    pub(crate) fn items(&self) -> BTreeMap<String, Item> {
        let files =
            self.files.iter().map(|(path, file)| (path, Item::File { id: file.source.clone(), size: file.size }));
        let links = self.links.iter().map(|(path, target)| (path, Item::Link { target: target.clone() }));
        let submodules = self.submodules.iter().map(|(path, it)| (path, Item::Repository { is_present: it.present }));
        let own = (self.repo != OWN).then_some((&self.repo, Item::Repository { is_present: true }));
        files.chain(links).chain(submodules).chain(own).map(|(path, item)| (path.clone(), item)).collect()
    }

    pub(crate) fn summary(&self) -> Summary {
        let absent = Vec::from_iter(self.absent_submodules());
        Summary {
            sha: self.commit.clone(),
            repo: (self.repo != OWN).then(|| self.repo.clone()),
            committed_at: self.committed_at.clone(),
            subject: self.subject.clone(),
            files: self.sources().count(),
            problem: (!absent.is_empty()).then(|| format!("It lacks these submodules: {}.", absent.join(", "))),
        }
    }
}
