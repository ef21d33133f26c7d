//! Which files tend to change in the same commits.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use crate::{Error, Repository};

/// How far back the history is read.
const COMMITS: usize = 1000;
/// A larger commit is an import or a reformatting, and ties nothing together.
const LARGEST_COMMIT: usize = 30;
/// One shared commit is chance.
const FEWEST_SHARED: usize = 2;

/// A file that has changed along with another. Both paths are relative to the root.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Companion {
    pub path: String,
    pub of: String,
    pub shared_commits: usize,
    /// All the commits that changed `of`.
    pub commits: usize,
}

/// The recent commits of each repository that was asked about, kept until its `HEAD` moves.
#[derive(Default)]
pub struct Histories(Mutex<FxHashMap<Repository, Arc<History>>>);

struct History {
    head: String,
    /// The paths that each commit changed, sorted.
    commits: Vec<Vec<String>>,
}

impl Histories {
    /// The files under `root` that still exist, and that changed along with one of `paths`.
    pub fn companions(&self, root: &Path, paths: &[&str]) -> Result<Vec<Companion>, Error> {
        let mut by_repository: BTreeMap<Repository, Vec<&str>> = BTreeMap::new();
        for path in paths {
            if let Some(repository) = Repository::around(&root.join(path)) {
                by_repository.entry(repository).or_default().push(path);
            }
        }
        let mut companions = Vec::new();
        for (repository, paths) in by_repository {
            let Some(history) = self.of(&repository)? else { continue };
            for of in paths {
                let Some(own) = below(&root.join(of), repository.top()) else { continue };
                let (commits, others) = history.beside(&own);
                companions.extend(others.into_iter().filter_map(|(other, shared_commits)| {
                    let path = below(Some(repository.top().join(other)).filter(|it| it.is_file()).as_ref()?, root)?;
                    Some(Companion { path, of: of.to_owned(), shared_commits, commits })
                }));
            }
        }
        Ok(companions)
    }

    fn of(&self, repository: &Repository) -> Result<Option<Arc<History>>, Error> {
        let Some(head) = repository.head()? else { return Ok(None) };
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if known.get(repository).is_none_or(|history| history.head != head) {
            known.insert(repository.clone(), Arc::new(History::read(repository, head)?));
        }
        Ok(known.get(repository).cloned())
    }
}

impl History {
    fn read(repository: &Repository, head: String) -> Result<Self, Error> {
        let options = "log --no-merges --no-renames --no-relative --no-notes --root --name-only -z --format=%x00";
        let count = format!("--max-count={COMMITS}");
        let log = repository.run(&options.split(' ').chain([&*count, &head, "--"]).collect::<Vec<_>>())?;
        // A commit is an empty field, a line break, and its paths.
        let commits = String::from_utf8_lossy(&log)
            .split("\0\0\n")
            .map(|commit| commit.split('\0').filter(|path| !path.is_empty()).collect::<Vec<_>>())
            .filter(|paths| (1..=LARGEST_COMMIT).contains(&paths.len()))
            .map(|mut paths| {
                paths.sort_unstable();
                paths.into_iter().map(str::to_owned).collect()
            })
            .collect();
        Ok(Self { head, commits })
    }

    /// How many commits changed a file, and how many of those changed each other file.
    fn beside(&self, path: &str) -> (usize, BTreeMap<&str, usize>) {
        let mut counts = BTreeMap::new();
        for commit in self.commits.iter().filter(|paths| paths.binary_search_by(|it| it.as_str().cmp(path)).is_ok()) {
            for changed in commit {
                *counts.entry(changed.as_str()).or_default() += 1;
            }
        }
        let own = counts.remove(path).unwrap_or(0);
        counts.retain(|_, shared| *shared >= FEWEST_SHARED);
        (own, counts)
    }
}

fn below(path: &Path, folder: &Path) -> Option<String> {
    let parts: Option<Vec<_>> = path.strip_prefix(folder).ok()?.iter().map(|part| part.to_str()).collect();
    Some(parts?.join("/"))
}
