//! Which of the changes a request is about, and what they are measured from.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use seamline_model::NodeKind;
use seamline_store::{ChangedFile, FileEntry, Origin, Past};

use crate::diff::{Change, Diff};
use crate::failure::{Failure, Result};
use crate::graph::Graph;
use crate::notes::{GapRow, Notes};
use crate::spelling::{count, quoted};
use crate::workflow::coverage::Subject;
use crate::workflow::evidence::few;

pub(super) struct Scope<'p> {
    pub(super) files: Vec<&'p ChangedFile>,
    /// For each change of the diff, whether it is asked about.
    pub(super) changes: Vec<bool>,
    /// What was named and lies outside git. All of it counts as changed.
    pub(super) unversioned: Subject,
    /// The paths whose effect the graph cannot tell.
    pub(super) uncovered: Vec<String>,
    /// Ends the headline: " since HEAD (1a2b3c4)".
    pub(super) since: String,
}

impl<'p> Scope<'p> {
    pub(super) fn new(diff: &Diff, past: &'p Past, given: &[String], base: &str, notes: &mut Notes) -> Result<Self> {
        let graph = diff.new.graph;
        if given.iter().any(|path| path.trim().is_empty()) {
            return Err(Failure::new("A path is blank. Give a file or a folder within the root."));
        }
        if given.is_empty() && past.origins.is_empty() {
            return Err(Failure::new(
                "No git repository tracks this root, so there is no base to compare with. Pass `paths`: the files \
                 that you changed.",
            ));
        }
        let paths = given.iter().map(|path| graph.path_in_root(&path.trim().replace('\\', "/")));
        let (mut versioned, mut unversioned) = (Vec::new(), Vec::new());
        for path in paths.collect::<Result<Vec<_>>>()? {
            let overlaps = |it: &Origin| is_within(&path, &it.folder) || is_within(&it.folder, &path);
            if past.origins.iter().any(overlaps) { &mut versioned } else { &mut unversioned }.push(path);
        }
        let is_named = |file: &ChangedFile, path: &str| {
            is_within(&file.path, path) || (file.path.ends_with(&format!("/{path}")) && !graph.exists(path))
        };
        let is_wanted = |file: &&ChangedFile| given.is_empty() || versioned.iter().any(|path| is_named(file, path));
        let files: Vec<_> = past.files.iter().filter(is_wanted).collect();

        let mut uncovered = Vec::new();
        for path in versioned.iter().filter(|path| !files.iter().any(|file| is_named(file, path))) {
            match Subject::find(graph, std::slice::from_ref(path), &[], &mut Notes::default()) {
                Ok(_) => notes.advise(format!(
                    "{} is as in the base. If the edit is committed, set `base`; if it is still to come, call \
                     `get_edit_plan`.",
                    quoted(path)
                )),
                Err(failure) if given.len() == 1 => return Err(failure),
                Err(failure) => {
                    notes.gaps.push(GapRow { file: path.clone(), line: 1, reason: failure.message });
                    uncovered.push(path.clone());
                }
            }
        }
        let mut unversioned =
            if unversioned.is_empty() { Subject::default() } else { Subject::find(graph, &unversioned, &[], notes)? };
        uncovered.append(&mut unversioned.uncovered);
        if !unversioned.files.is_empty() {
            notes.advise("Outside git there is no base: every symbol counts as changed, and no break can be found.");
        } else if given.is_empty() {
            note_unversioned(graph, &past.origins, notes)?;
        }
        let changes = wanted_changes(diff, past, &files)?;
        Ok(Self { files, changes, unversioned, uncovered, since: since(&past.origins, base, notes) })
    }

    pub(super) fn wanted<'d>(&self, diff: &'d Diff) -> impl Iterator<Item = (usize, &'d Change)> {
        diff.changes.iter().enumerate().filter(|(at, change)| self.changes[change.part_of.unwrap_or(*at)])
    }
}

fn is_within(path: &str, folder: &str) -> bool {
    folder.is_empty() || path.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

fn wanted_changes(diff: &Diff, past: &Past, files: &[&ChangedFile]) -> Result<Vec<bool>> {
    if files.len() == past.files.len() {
        return Ok(vec![true; diff.changes.len()]);
    }
    let graph = diff.new.graph;
    let paths: FxHashSet<&str> = files.iter().map(|file| file.path.as_str()).collect();
    let mut entries = Vec::new();
    for path in &paths {
        entries.extend(graph.entry(path)?.or(diff.old.graph.entry(path)?));
    }
    // The end of a seam is also moved by a constant that its code can see, or by configuration anywhere.
    let could_move = |home: &FileEntry| {
        let is_input = |file: &FileEntry| !crate::gaps::is_code(file.language) || graph.layout().sees(home, file);
        !diff.has_read(&home.path) && entries.iter().any(|file| is_input(file))
    };
    let is_wanted = |change: &Change| {
        change.before.iter().chain(&change.after).any(|version| {
            let home = version.node.holder().entry();
            paths.contains(home.path.as_str()) || (version.node.id.kind() != NodeKind::Symbol && could_move(home))
        })
    };
    Ok(diff.changes.iter().map(is_wanted).collect())
}

fn note_unversioned(graph: &Graph, origins: &[Origin], notes: &mut Notes) -> Result<()> {
    if origins.iter().all(|origin| !origin.folder.is_empty()) {
        let files = graph.files()?;
        let loose = files.iter().filter(|file| !origins.iter().any(|origin| is_within(&file.path, &origin.folder)));
        let loose: Vec<&str> = loose.map(|file| file.path.as_str()).collect();
        notes.omit("files_outside_git", loose.len(), format!("pass them as paths: {}", few(&loose)));
    }
    Ok(())
}

/// By the folder of each repository that has one.
pub(super) fn commits(origins: &[Origin]) -> BTreeMap<String, String> {
    origins.iter().filter_map(|it| Some((folder(it).to_owned(), it.commit.clone()?))).collect()
}

fn folder(origin: &Origin) -> &str {
    if origin.folder.is_empty() { "." } else { &origin.folder }
}

fn since(origins: &[Origin], base: &str, notes: &mut Notes) -> String {
    let lacking: Vec<_> = origins.iter().filter(|origin| origin.lacks_revision).collect();
    if !lacking.is_empty() {
        let folders = few(lacking.into_iter().map(folder));
        notes.advise(format!("{} names no commit in {folders}, so HEAD is the base there.", quoted(base)));
    }
    let is_merge_base = origins.iter().any(|origin| origin.is_merge_base);
    let name = if is_merge_base { format!("the merge base with {base}") } else { base.to_owned() };
    match origins {
        [] => String::new(),
        [Origin { commit: None, .. }] => " in a repository with no commit".to_owned(),
        [Origin { commit: Some(commit), .. }] if commit.starts_with(&name) => format!(" since {name}"),
        [Origin { commit: Some(commit), .. }] => format!(" since {name} ({commit:.7})"),
        _ => format!(" since {name}, in {}", count(origins.len(), "repo")),
    }
}
