//! The list of a tree's files, and its upkeep after a few paths change.

use std::collections::BTreeSet;
use std::hash::{Hash, Hasher};

use seamline_jvm_build::path;
use xxhash_rust::xxh3::Xxh3;

use crate::config::CONFIG_FILE;
use crate::file_kind::{IGNORE_FILES, MODULE_INFO};
use crate::{FileKind, Problem, Stamp, Workspace, modules, output, walk};

/// Each changed path costs a listing of every folder above it; past this many, one whole walk is cheaper.
const MAX_PARTIAL_WALKS: usize = 32;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FileEntry {
    pub path: String,
    pub kind: FileKind,
    pub stamp: Stamp,
}

impl FileEntry {
    /// Whether the layout depends on this file's text.
    pub(crate) fn describes_modules(&self) -> bool {
        self.kind == FileKind::Build || path::name(&self.path) == MODULE_INFO
    }
}

/// What a walk found. Every list is sorted by path.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Scan {
    pub files: Vec<FileEntry>,
    /// The folders that were walked, and so the ones to watch.
    pub folders: Vec<String>,
    /// The tops of git repositories and submodules.
    pub repositories: Vec<String>,
    /// Nested git worktrees, which were left out: each is a root of its own.
    pub worktrees: Vec<String>,
    pub problems: Vec<Problem>,
}

/// What a rescan has changed.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Difference {
    /// Those that came, went or have another stamp. Sorted.
    pub files: Vec<String>,
    pub is_in_folders: bool,
}

impl Scan {
    pub fn file(&self, path: &str) -> Option<&FileEntry> {
        let index = self.files.binary_search_by(|file| file.path.as_str().cmp(path)).ok()?;
        Some(&self.files[index])
    }

    /// The problems of files and folders that are the project's own. A link out of the root is that only among sources.
    pub fn unreached(&self) -> impl Iterator<Item = &Problem> {
        self.problems.iter().filter(|problem| {
            problem.reason != walk::LINK_OUT || FileKind::of(&problem.path).is_some() || Self::in_sources(&problem.path)
        })
    }

    /// Whether a path is at or below a module's `src`.
    pub fn in_sources(path: &str) -> bool {
        path.split('/').any(|folder| folder == "src")
    }

    /// Covers all that the layout is computed from.
    pub fn layout_fingerprint(&self) -> u64 {
        let mut hasher = Xxh3::new();
        for file in &self.files {
            if file.describes_modules() || matches!(file.kind, FileKind::Config | FileKind::Dockerfile) {
                (&file.path, file.stamp).hash(&mut hasher);
            }
        }
        modules::set_folders(self).for_each(|folder| folder.hash(&mut hasher));
        hasher.finish()
    }

    /// Its cost follows the change, not the tree.
    pub(crate) fn refresh(&mut self, workspace: &Workspace, changed: &[String]) -> Difference {
        let affected: BTreeSet<&str> = changed.iter().map(|path| self.affected_by(workspace, path)).collect();
        let is_outermost = |path: &&str| !path::ancestors(path).skip(1).any(|above| affected.contains(above));
        let mut outermost: Vec<&str> = affected.iter().copied().filter(is_outermost).collect();
        if outermost.len() > MAX_PARTIAL_WALKS {
            outermost = vec![""];
        }
        let mut difference = Difference::default();
        for focus in outermost {
            let Self { files, folders, repositories, worktrees, problems } = walk::walk(workspace, focus);
            difference.files.extend(splice(&mut self.files, focus, files, |file| &file.path));
            difference.is_in_folders |= !splice(&mut self.folders, focus, folders, |path| path).is_empty();
            splice(&mut self.repositories, focus, repositories, |path| path);
            splice(&mut self.worktrees, focus, worktrees, |path| path);
            splice(&mut self.problems, focus, problems, |problem| &problem.path);
        }
        difference.files.sort_unstable();
        difference.files.dedup();
        difference
    }

    /// The path at and below which a change to `changed` can alter a scan.
    fn affected_by<'a>(&self, workspace: &Workspace, changed: &'a str) -> &'a str {
        // A folder on the way may itself be new, gone or left out.
        let is_settled = |folder: &str| {
            self.folders.binary_search_by(|known| known.as_str().cmp(folder)).is_ok()
                && workspace
                    .root
                    .join(folder)
                    .and_then(|path| path.symlink_metadata().ok())
                    .is_some_and(|it| it.is_dir())
        };
        let mut affected = changed;
        while !affected.is_empty() && !is_settled(path::parent(affected)) {
            affected = path::parent(affected);
        }
        let (parent, name) = (path::parent(affected), path::name(affected));
        let rules_its_folder = affected == CONFIG_FILE
            || name == ".git"
            || IGNORE_FILES.contains(&name)
            || output::marks_output(name)
            || output::may_be_output(path::name(parent));
        if rules_its_folder { parent } else { affected }
    }

    pub(crate) fn append(&mut self, mut other: Self) {
        self.files.append(&mut other.files);
        self.folders.append(&mut other.folders);
        self.repositories.append(&mut other.repositories);
        self.worktrees.append(&mut other.worktrees);
        self.problems.append(&mut other.problems);
    }

    pub(crate) fn retain(&mut self, keep: impl Fn(&str) -> bool) {
        self.files.retain(|file| keep(&file.path));
        self.problems.retain(|problem| keep(&problem.path));
        for folders in [&mut self.folders, &mut self.repositories, &mut self.worktrees] {
            folders.retain(|folder| keep(folder));
        }
    }

    pub(crate) fn sort(&mut self) {
        self.files.sort_by(|a, b| a.path.cmp(&b.path));
        self.problems.sort();
        for folders in [&mut self.folders, &mut self.repositories, &mut self.worktrees] {
            folders.sort();
        }
    }
}

/// Puts `new` in place of the items at or below `focus`, and gives the paths of those that differ. Both lists are sorted.
fn splice<T: Clone + PartialEq>(
    list: &mut Vec<T>,
    focus: &str,
    mut new: Vec<T>,
    path: fn(&T) -> &String,
) -> Vec<String> {
    let start = list.partition_point(|item| path(item).as_str() < focus);
    let end = start + list[start..].partition_point(|item| path(item).starts_with(focus));
    // `a.java` and `a-b` stand between `a` and `a/b`.
    new.extend(list[start..end].iter().filter(|item| !path::is_within(path(item), focus)).cloned());
    new.sort_by(|a, b| path(a).cmp(path(b)));
    let only_in = |these: &[T], others: &[T]| -> Vec<String> {
        let is_shared = |item: &T| others.get(others.partition_point(|other| path(other) < path(item))) == Some(item);
        these.iter().filter(|item| !is_shared(item)).map(path).cloned().collect()
    };
    let differing = [only_in(&list[start..end], &new), only_in(&new, &list[start..end])].concat();
    list.splice(start..end, new);
    differing
}
