//! Finds the commits that a name stands for. Git is asked first, and the snapshots answer for what it has lost.

use std::path::Path;

use seamline_git::Repository;
use seamline_workspace::Workspace;

use crate::History;
use crate::archive::{is_hash, sha_of};
use crate::error::{Error, Result};
use crate::manifest::OWN;

/// The fewest digits that git takes for a hash.
const SHORTEST_PREFIX: usize = 4;

#[derive(Debug, Clone, Copy)]
pub struct Revision<'a> {
    /// A hash, the start of one, or anything else that git takes for a commit.
    pub name: &'a str,
    /// A repository's folder, or the last part of that.
    pub repo: Option<&'a str>,
}

pub(crate) struct Commit {
    pub(crate) sha: String,
    /// The repository's folder, from the root.
    pub(crate) repo: String,
}

impl Commit {
    pub(crate) fn missing(&self, revision: Revision<'_>) -> Error {
        let arguments = match self.repo.as_str() {
            OWN => self.sha.clone(),
            repo if repo.chars().all(|c| c.is_alphanumeric() || "/._-".contains(c)) => {
                format!("{} --repo {repo}", self.sha)
            }
            repo => format!("{} --repo '{}'", self.sha, repo.replace('\'', r"'\''")),
        };
        Error::Missing { revision: clipped(revision.name), arguments }
    }
}

impl History {
    pub(crate) fn commit(&self, revision: Revision<'_>) -> Result<Commit> {
        <[Commit; 1]>::try_from(self.commits(revision)?).map(|[one]| one).map_err(|all| ambiguous(revision, &all))
    }

    /// At least one, and at most one in each repository. The root's own repository hides those below it.
    pub(crate) fn commits(&self, revision: Revision<'_>) -> Result<Vec<Commit>> {
        let name = revision.name.trim();
        let repo = revision.repo.map(|name| self.repo_named(name)).transpose()?;
        let mut stored = self.stored_commits(&name.to_ascii_lowercase())?;
        stored.retain(|commit| repo.as_ref().is_none_or(|repo| commit.repo == *repo));
        if is_hash(name) && !stored.is_empty() {
            return Ok(stored);
        }
        let in_git = || {
            if let Some(commit) = self.in_git(repo.as_deref().unwrap_or(OWN), name)? {
                return Ok(vec![commit]);
            }
            let nested = if repo.is_none() && stored.is_empty() { self.nested_repos()? } else { Vec::new() };
            let commits = nested.iter().filter_map(|repo| self.in_git(repo, name).transpose());
            if nested.is_empty() && repo.is_none() && self.repository(OWN).is_none() {
                return Err(Error::NoRepository(self.indexer.root().path().to_owned()));
            }
            commits.collect()
        };
        match in_git() {
            Ok(commits) if !commits.is_empty() => Ok(commits),
            _ if stored.iter().any(|commit| commit.sha != stored[0].sha) => Err(ambiguous(revision, &stored)),
            _ if !stored.is_empty() => Ok(stored),
            Ok(_) => Err(Error::UnknownRevision(clipped(name))),
            Err(error) => Err(error),
        }
    }

    fn stored_commits(&self, prefix: &str) -> Result<Vec<Commit>> {
        let mut names = self.archive.names()?;
        names.retain(|name| prefix.len() >= SHORTEST_PREFIX && sha_of(name).starts_with(prefix));
        Ok(names.iter().map(|name| Commit { sha: sha_of(name).to_owned(), repo: self.archive.repo_of(name) }).collect())
    }

    fn in_git(&self, repo: &str, name: &str) -> Result<Option<Commit>> {
        let is_name = !name.is_empty() && !name.contains('\0');
        let Some((repository, folder)) = self.repository(repo).filter(|_| is_name) else { return Ok(None) };
        // `^A` is a range, of which git prints the one end.
        let Some(sha) = repository.commit(name)?.filter(|sha| is_hash(sha)) else { return Ok(None) };
        // A repository far above, such as that of a home folder, may know nothing of the root.
        let is_tracked = folder.is_empty() || [&sha, "HEAD"].iter().any(|commit| repository.holds(commit, &folder));
        Ok(is_tracked.then(|| Commit { sha, repo: repo.to_owned() }))
    }

    /// A repository, and the folder of it that the root holds.
    pub(crate) fn repository(&self, repo: &str) -> Option<(Repository, String)> {
        let root = self.indexer.root().path();
        let path = if repo == OWN { root.to_owned() } else { root.join(repo) };
        let repository = Repository::around(&path).filter(|found| repo == OWN || found.top() == path)?;
        let parts: Vec<_> = path.strip_prefix(repository.top()).ok()?.iter().map(|it| it.to_string_lossy()).collect();
        let folder = parts.join("/");
        Some((repository, folder))
    }

    fn nested_repos(&self) -> Result<Vec<String>> {
        let workspace = Workspace::open(self.indexer.root().clone()).map_err(seamline_indexer::Error::from)?;
        Ok(workspace.scan().repositories.into_iter().filter(|folder| !folder.is_empty()).collect())
    }

    /// A folder's path comes before the name of the root, and that before a folder's name.
    fn repo_named(&self, name: &str) -> Result<String> {
        let root = self.indexer.root();
        let own = self.repository(OWN);
        let is_called = |path: &Path| path.file_name().is_some_and(|last| last == name);
        let folder = root.relative(Path::new(name));
        match folder.as_deref() {
            Some("") => return Ok(OWN.to_owned()),
            Some(folder) if self.repository(folder).is_some() => return Ok(folder.to_owned()),
            _ if is_called(root.path()) || own.as_ref().is_some_and(|(own, _)| is_called(own.top())) => {
                return Ok(OWN.to_owned());
            }
            _ => {}
        }
        let mut known = self.nested_repos()?;
        known.extend(self.archive.names()?.iter().map(|name| self.archive.repo_of(name)));
        known.extend(own.map(|_| OWN.to_owned()));
        known.sort();
        known.dedup();
        let fits = |repo: &&String| folder.as_ref() == Some(*repo) || is_called(Path::new(repo));
        match known.iter().filter(fits).collect::<Vec<_>>()[..] {
            [repo] => Ok(repo.clone()),
            _ if known.is_empty() => Err(Error::NoRepository(root.path().to_owned())),
            _ => Err(Error::UnknownRepository { name: clipped(name), known: listed(&known) }),
        }
    }
}

fn ambiguous(revision: Revision<'_>, commits: &[Commit]) -> Error {
    let spell = |Commit { sha, repo }: &Commit| if repo == OWN { sha.clone() } else { format!("{sha} in {repo}") };
    let commits: Vec<_> = commits.iter().map(spell).collect();
    Error::Ambiguous { revision: clipped(revision.name), commits: listed(&commits) }
}

fn listed(names: &[String]) -> String {
    const MOST: usize = 20;
    let shown: Vec<_> = names.iter().take(MOST).map(|name| format!("`{name}`")).collect();
    shown.join(", ") + if names.len() > MOST { ", and more" } else { "" }
}

fn clipped(input: &str) -> String {
    input.chars().take(200).collect()
}
