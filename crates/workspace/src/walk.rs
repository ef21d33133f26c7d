//! Walks the tree on all cores, deciding what belongs to the project.

use std::io::{self, ErrorKind};

use rayon::prelude::*;
use seamline_decode::{CONFLICT_REASON, first_sides};
use seamline_jvm_build::path;

use crate::file_kind::IGNORE_FILES;
use crate::listing::{Entry, Form};
use crate::patterns::IgnoreRules;
use crate::recorded::Target;
use crate::root::INDEX_FOLDER;
use crate::{FileEntry, FileKind, Problem, Scan, Workspace, output};

/// Folders nested deeper than this are reported, not entered.
const MAX_DEPTH: usize = 128;

/// No pattern can bring these in.
const PRIVATE_FOLDERS: [&str; 5] = [".git", ".hg", ".jj", ".svn", INDEX_FOLDER];

/// Lists what lies at or below `focus`, as a walk of the whole tree would find it.
pub(crate) fn walk(workspace: &Workspace, focus: &str) -> Scan {
    let walker = Walker { workspace, focus };
    let top = Context { rules: IgnoreRules::default(), standing: Standing::Ordinary, in_sources: false, depth: 0 };
    let mut scan = match workspace.list("") {
        Ok(entries) => walker.visit("", &entries, top),
        Err(error) => unreadable("", &error),
    };
    scan.retain(|found| path::is_within(found, focus));
    scan.sort();
    scan
}

struct Walker<'a> {
    workspace: &'a Workspace,
    focus: &'a str,
}

/// What a folder passes on to its entries.
#[derive(Clone)]
struct Context {
    rules: IgnoreRules,
    standing: Standing,
    /// Below a module's `src`, where a folder is a package whatever its name.
    in_sources: bool,
    depth: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Standing {
    /// Read, unless an ignore rule says otherwise.
    Ordinary,
    /// Read, whatever the ignore rules say.
    Included,
    /// Not read; entered only to look for something that is included.
    Ignored,
    /// Likewise, and its generated sources are included on request.
    Output,
}

impl Walker<'_> {
    fn visit(&self, folder: &str, entries: &[Entry], mut context: Context) -> Scan {
        let mut scan = Scan { folders: vec![folder.to_owned()], ..Scan::default() };
        scan.problems.extend(self.workspace.recorded.as_ref().and_then(|tree| tree.problem(folder)));
        if has(entries, ".git") {
            scan.repositories.push(folder.to_owned());
            context.rules.enter_repository();
        }
        for name in IGNORE_FILES {
            if entries.iter().any(|entry| entry.name == name && entry.form == Form::File) {
                self.read_ignore_file(&path::join(folder, name), &mut context.rules, &mut scan);
            }
        }
        context.in_sources = context.in_sources && !entries.iter().any(|entry| output::marks_output(&entry.name));

        let mut subfolders = Vec::new();
        for entry in entries {
            let path = path::join(folder, &entry.name);
            if !path::is_within(&path, self.focus) && !path::is_within(self.focus, &path) {
                continue;
            }
            if entry.form == Form::Folder {
                subfolders.push((path, entry));
            } else {
                self.visit_file(path, entry, &context, &mut scan);
            }
        }
        let below: Vec<Scan> =
            subfolders.par_iter().filter_map(|(path, entry)| self.enter(path, entry, entries, &context)).collect();
        for found in below {
            scan.append(found);
        }
        scan
    }

    fn read_ignore_file(&self, path: &str, rules: &mut IgnoreRules, scan: &mut Scan) {
        let read = self.workspace.read_as(path, None).map_err(|error| error.to_string()).and_then(|text| {
            let (text, conflicts) = first_sides(&text);
            scan.problems.extend(conflicts.into_iter().map(|line| Problem::at(path, line, CONFLICT_REASON)));
            rules.push(path, &text).map_err(|error| error.to_string())
        });
        if let Err(reason) = read {
            scan.problems.push(Problem::new(path, reason));
        }
    }

    /// `None` for an excluded path.
    fn standing(&self, path: &str, is_folder: bool, context: &Context) -> Option<Standing> {
        let config = &self.workspace.config;
        if config.exclude.matches(path, is_folder) {
            return None;
        }
        let is_ignored = || {
            let pattern = context.rules.ignoring(path, is_folder);
            pattern.is_some_and(|pattern| !(context.in_sources && output::aims_at_output(pattern)))
        };
        let is_wanted_output =
            || is_folder && config.generated_sources && output::is_generated_folder(path::name(path));
        Some(match context.standing {
            _ if config.include.matches(path, is_folder) => Standing::Included,
            Standing::Output if is_wanted_output() => Standing::Included,
            Standing::Ordinary if is_ignored() => Standing::Ignored,
            Standing::Output => Standing::Ignored,
            inherited => inherited,
        })
    }

    fn enter(&self, folder: &str, entry: &Entry, siblings: &[Entry], context: &Context) -> Option<Scan> {
        let Workspace { root, config, .. } = self.workspace;
        let name = entry.name.as_str();
        if PRIVATE_FOLDERS.contains(&name)
            || (root.index_dir().ends_with(name) && root.path().join(folder) == root.index_dir())
        {
            return None;
        }
        let mut standing = self.standing(folder, true, context)?;
        let is_named = config.include.names(folder);
        let may_hold_generated = config.generated_sources
            && output::may_be_output(name)
            && matches!(context.standing, Standing::Ordinary | Standing::Included);
        let is_wanted = standing != Standing::Ignored || config.include.may_reach(folder);
        if !(is_wanted || may_hold_generated) || (output::is_tool_folder(name) && !is_named) {
            return None;
        }
        if !entry.is_unicode {
            return Some(problem(folder, NOT_UNICODE));
        }
        if context.depth == MAX_DEPTH {
            return Some(problem(folder, format!("is nested over {MAX_DEPTH} folders deep; move it up or exclude it")));
        }
        let entries = match self.workspace.list(folder) {
            Ok(entries) => entries,
            Err(error) => return Some(unreadable(folder, &error)),
        };
        if !is_named && self.is_linked_worktree(folder, &entries) {
            return Some(Scan { worktrees: vec![folder.to_owned()], ..Scan::default() });
        }

        let children = entries.iter().map(|child| child.name.as_str());
        let is_output = output::is_output(name, |sibling| has(siblings, sibling), &children);
        if is_output || output::is_tool_folder(name) {
            if !is_named && !may_hold_generated {
                return None;
            }
            if !(is_named && standing == Standing::Included) {
                standing = if is_output { Standing::Output } else { Standing::Ignored };
            }
        } else if !is_wanted {
            return None;
        }
        let in_sources = context.in_sources || name == "src";
        let context = Context { rules: context.rules.clone(), standing, in_sources, depth: context.depth + 1 };
        Some(self.visit(folder, &entries, context))
    }

    /// A submodule has a `.git` file too, but only a worktree's points into `worktrees`.
    fn is_linked_worktree(&self, folder: &str, entries: &[Entry]) -> bool {
        entries.iter().any(|entry| entry.name == ".git" && entry.form == Form::File)
            && (self.workspace.read_as(&path::join(folder, ".git"), None))
                .is_ok_and(|link| link.trim().rsplit(['/', '\\']).nth(1) == Some("worktrees"))
    }

    fn visit_file(&self, path: String, entry: &Entry, context: &Context, scan: &mut Scan) {
        let kind = FileKind::of(&path);
        let is_link = entry.form == Form::Link;
        let is_read =
            || matches!(self.standing(&path, is_link, context), Some(Standing::Ordinary | Standing::Included));
        if !(kind == Some(FileKind::Config) || ((kind.is_some() || is_link) && is_read())) {
            return;
        }
        let reason = match kind {
            _ if is_link && kind != Some(FileKind::Config) => self.link_problem(&path, kind),
            None => None,
            Some(_) if !entry.is_unicode => Some(NOT_UNICODE.to_owned()),
            Some(kind) => match self.workspace.stamp(&path, entry) {
                Ok(stamp) => return scan.files.push(FileEntry { path, kind, stamp }),
                Err(error) => return scan.append(unreadable(&path, &error)),
            },
        };
        scan.problems.extend(reason.map(|reason| Problem::new(&path, reason)));
    }

    /// No link is followed: what it points to within the root is found at its real path, so there can be no loop.
    fn link_problem(&self, link: &str, kind: Option<FileKind>) -> Option<String> {
        let reason = match self.workspace.follow(link) {
            Target::Inside(target) => {
                // Source means the same wherever it stands. A build or configuration file does not.
                let is_source = matches!(kind?, FileKind::Java | FileKind::Sql | FileKind::OtherSource(_));
                if is_source && FileKind::of(path::name(&target)) == kind {
                    return None;
                }
                "is a link, so its target does not count in this place; replace it with a copy"
            }
            Target::Outside { is_folder }
                if kind.is_some() || (is_folder && !output::is_tool_folder(path::name(link))) =>
            {
                LINK_OUT
            }
            Target::Nowhere if kind.is_some() => "is a link that leads nowhere; mend or remove it",
            _ => return None,
        };
        Some(reason.to_owned())
    }
}

pub(crate) const LINK_OUT: &str = "is a link out of the root, and is not followed; choose a root that holds its target";
const NOT_UNICODE: &str = "has a name that is not valid Unicode; rename it to have it read";

fn has(entries: &[Entry], name: &str) -> bool {
    entries.iter().any(|entry| entry.name == name)
}

fn problem(path: &str, reason: impl Into<String>) -> Scan {
    Scan { problems: vec![Problem::new(path, reason)], ..Scan::default() }
}

fn unreadable(path: &str, error: &io::Error) -> Scan {
    if error.kind() == ErrorKind::NotFound && !path.is_empty() {
        return Scan::default();
    }
    problem(path, format!("cannot be read: {error}; check its permissions, or exclude it"))
}
