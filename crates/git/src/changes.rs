//! What differs between a work tree and a commit.

use std::collections::BTreeMap;
use std::panic::resume_unwind;
use std::process::Command;
use std::thread;

use crate::{Error, Repository};

/// Which commit a work tree is compared with.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Since<'a> {
    /// The one that this revision names.
    Commit(&'a str),
    /// The last one that this revision shares with `HEAD`, so that what it has gained since is no change of ours.
    Fork(&'a str),
}

/// What a commit has at a path.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Former {
    /// Nothing, or a link.
    Absent,
    /// With the hash of its contents.
    File(String),
    /// With the hash of its commit.
    Submodule(String),
}

#[derive(Debug, Default)]
pub struct Changes {
    /// Absent in a repository with no commit.
    pub commit: Option<String>,
    /// Whether that is an ancestor of the revision that was asked for.
    pub is_merge_base: bool,
    /// Staged, unstaged, untracked and committed alike, by path from the top. A rename is two paths. A file that was
    /// changed and changed back may be among them.
    pub files: BTreeMap<String, Former>,
}

#[derive(Debug)]
pub enum Comparison {
    Changes(Changes),
    UnknownRevision,
    /// The repository ignores the folder, and so knows nothing of its past.
    Ignored,
}

impl Repository {
    /// Compares what is at or below `folder`, which is empty for the top.
    pub fn compare(&self, folder: &str, since: Since<'_>) -> Result<Comparison, Error> {
        let Some(mut changes) = self.status(folder)? else { return Ok(Comparison::Ignored) };
        let (Since::Commit(revision) | Since::Fork(revision)) = since;
        if revision == "HEAD" {
            return Ok(Comparison::Changes(changes));
        }
        let Some(named) = self.commit(revision)? else { return Ok(Comparison::UnknownRevision) };
        let head = changes.commit.take();
        let fork = match (&head, since) {
            (Some(head), Since::Fork(_)) if *head != named => self.merge_base(head, &named)?,
            _ => None,
        };
        changes.is_merge_base = fork.as_ref().is_some_and(|fork| *fork != named);
        let base = fork.unwrap_or(named);
        // On a branch with no commit, the index stands for `HEAD`.
        let committed = match head.as_deref() {
            Some(head) if head == base => Vec::new(),
            Some(head) => self.raw_diff(&["diff-tree", "-r", &base, head], folder)?,
            None => self.raw_diff(&["diff-index", "--cached", &base], folder)?,
        };
        changes.files.extend(committed);
        Ok(Comparison::Changes(Changes { commit: Some(base), ..changes }))
    }

    /// The changes since `HEAD`. Absent if the folder is ignored.
    fn status(&self, folder: &str) -> Result<Option<Changes>, Error> {
        let status = |options: &[&str]| {
            let mut git = self.without_filters()?;
            git.args(["status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames"]);
            git.arg("--ignore-submodules=dirty").args(options);
            self.output("status", git)
        };
        let (status, untracked) = if folder.is_empty() {
            // Listing folders takes as long as checking files, and one `git` would do them in turn.
            thread::scope(|scope| {
                let list = || self.run(&["ls-files", "-z", "--others", "--exclude-standard"]);
                let listing = thread::Builder::new().spawn_scoped(scope, list)?;
                let status = status(&["--untracked-files=no"])?;
                Ok::<_, Error>((status, listing.join().unwrap_or_else(|panic| resume_unwind(panic))?))
            })?
        } else {
            (status(&["--untracked-files=all", "--ignored=matching", "--", folder])?, Vec::new())
        };
        let mut changes = Changes::default();
        for record in records(&status).chain(records(&untracked).map(|path| format!("? {path}"))) {
            let fields: Vec<&str> = record.splitn(field_count(&record), ' ').collect();
            match fields[..] {
                ["#", "branch.oid", commit] if commit != "(initial)" => changes.commit = Some(commit.to_owned()),
                // In a conflict, the second of the three stages is `HEAD`'s.
                ["1", _, _, mode, _, _, hash, _, path] | ["u", _, _, _, mode, _, _, _, hash, _, path] => {
                    changes.files.insert(path.to_owned(), Former::new(mode, hash));
                }
                // An untracked folder is listed only if it is a repository of its own.
                ["?", path] if !path.ends_with('/') => {
                    changes.files.entry(path.to_owned()).or_insert(Former::Absent);
                }
                ["!", path] if path.ends_with('/') && format!("{folder}/").starts_with(path) => return Ok(None),
                _ => {}
            }
        }
        Ok(Some(changes))
    }

    /// To tell whether a touched file has changed, git would pass it through the programs that its settings name.
    fn without_filters(&self) -> Result<Command, Error> {
        let settings = self.run(&["config", "-z", "--name-only", "--list"])?;
        let filters =
            records(&settings).filter_map(|key| Some(key.strip_prefix("filter.")?.rsplit_once('.')?.0.to_owned()));
        let mut git = self.command();
        git.env("SEAMLINE_NOTHING", "");
        for filter in filters {
            // Unlike `-c`, this takes a key with `=` in it.
            let unset = |key| format!("--config-env=filter.{filter}.{key}=SEAMLINE_NOTHING");
            git.args(["clean", "process", "required"].map(unset));
        }
        Ok(git)
    }

    /// Absent for histories that have nothing in common, as those of a shallow clone may not.
    fn merge_base(&self, one: &str, other: &str) -> Result<Option<String>, Error> {
        match self.run(&["merge-base", one, other]) {
            Ok(hash) => Ok(Some(String::from_utf8_lossy(&hash).trim().to_owned())),
            Err(Error::Failed { message, .. }) if message.is_empty() => Ok(None),
            Err(error) => Err(error),
        }
    }

    fn raw_diff(&self, command: &[&str], folder: &str) -> Result<Vec<(String, Former)>, Error> {
        let options = ["-z", "--raw", "--no-abbrev", "--no-renames", "--ignore-submodules=dirty", "--"];
        let output = self.run(&[command, &options, &[if folder.is_empty() { "." } else { folder }]].concat())?;
        let records: Vec<String> = records(&output).collect();
        let change =
            |[header, path]: &[String; 2]| match header.trim_start_matches(':').split(' ').collect::<Vec<_>>()[..] {
                [mode, _, hash, ..] => Some((path.clone(), Former::new(mode, hash))),
                _ => None,
            };
        Ok(records.as_chunks().0.iter().filter_map(change).collect())
    }
}

impl Former {
    fn new(mode: &str, hash: &str) -> Self {
        match mode {
            "160000" => Self::Submodule(hash.to_owned()),
            _ if mode.starts_with("100") => Self::File(hash.to_owned()),
            _ => Self::Absent,
        }
    }
}

fn records(output: &[u8]) -> impl Iterator<Item = String> {
    output
        .split(|&byte| byte == 0)
        .filter(|record| !record.is_empty())
        .map(|it| String::from_utf8_lossy(it).into_owned())
}

/// Of a record of `git status`, whose last field is a path and may hold spaces.
fn field_count(record: &str) -> usize {
    match record.as_bytes().first() {
        Some(b'1') => 9,
        Some(b'u') => 11,
        Some(b'#') => 3,
        _ => 2,
    }
}
