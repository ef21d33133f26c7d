//! Path patterns in git's syntax: those of `seamline.toml`, and the ignore files above a folder.

use std::sync::Arc;

use ignore::gitignore::{Gitignore, GitignoreBuilder, Glob};

/// A list of patterns, relative to the root.
#[derive(Debug)]
pub(crate) struct Patterns {
    matcher: Gitignore,
    /// Each pattern's parts. One that may match at any depth starts with `**`.
    parts: Vec<Vec<String>>,
}

impl Patterns {
    /// An error has the index of the pattern at fault.
    pub(crate) fn new<'a>(patterns: impl Iterator<Item = &'a str>) -> Result<Self, (usize, String)> {
        let mut builder = GitignoreBuilder::new(".");
        builder.allow_unclosed_class(false);
        let mut parts = Vec::new();
        for (index, written) in patterns.enumerate() {
            let pattern = written.strip_prefix('.').filter(|rest| rest.starts_with('/')).unwrap_or(written);
            if pattern.trim().is_empty() || pattern.contains('\\') || pattern.split('/').any(|part| part == "..") {
                return Err((index, format!("`{written}` must be a path below the root, with `/` between its parts")));
            }
            builder.add_line(None, pattern).map_err(|error| (index, error.to_string()))?;
            let any_depth = (!pattern.trim_end_matches('/').contains('/')).then_some("**");
            parts.push(any_depth.into_iter().chain(pattern.trim_matches('/').split('/')).map(str::to_owned).collect());
        }
        let matcher = builder.build().map_err(|error| (0, error.to_string()))?;
        Ok(Self { matcher, parts })
    }

    pub(crate) fn matches(&self, path: &str, is_folder: bool) -> bool {
        self.matcher.matched(path, is_folder).is_ignore()
    }

    /// Whether a pattern could match `folder`, or something in it.
    pub(crate) fn may_reach(&self, folder: &str) -> bool {
        self.parts.iter().any(|parts| may_reach(parts, folder))
    }

    /// Whether such a pattern also spells out the folder's own name.
    pub(crate) fn names(&self, folder: &str) -> bool {
        let name = seamline_jvm_build::path::name(folder);
        self.parts.iter().any(|parts| parts.iter().any(|part| part == name) && may_reach(parts, folder))
    }
}

fn may_reach(parts: &[String], folder: &str) -> bool {
    let fixed_depth = parts.iter().take_while(|part| *part != "**");
    fixed_depth.zip(folder.split('/')).all(|(part, name)| part == name || part.contains(['*', '?', '[', '{']))
}

/// The ignore files that apply in a folder, outermost first.
#[derive(Clone, Default)]
pub(crate) struct IgnoreRules(Vec<Arc<IgnoreFile>>);

struct IgnoreFile {
    matcher: Gitignore,
    /// The length of the path of the file's folder, with its closing `/`.
    prefix: usize,
    is_git: bool,
}

impl IgnoreRules {
    /// Adds the rules of the ignore file at `path`. Like git, passes over a line that is not a valid pattern.
    pub(crate) fn push(&mut self, path: &str, text: &str) -> Result<(), ignore::Error> {
        let mut builder = GitignoreBuilder::new(".");
        for line in text.lines() {
            builder.add_line(None, line).ok();
        }
        let prefix = path.rfind('/').map_or(0, |slash| slash + 1);
        self.0.push(Arc::new(IgnoreFile { matcher: builder.build()?, prefix, is_git: path.ends_with(".gitignore") }));
        Ok(())
    }

    /// One repository's `.gitignore` has no say inside another.
    pub(crate) fn enter_repository(&mut self) {
        self.0.retain(|file| !file.is_git);
    }

    /// The pattern that ignores `path`, if one does.
    pub(crate) fn ignoring(&self, path: &str, is_folder: bool) -> Option<&str> {
        let verdicts = self.0.iter().rev().map(|file| file.matcher.matched(&path[file.prefix..], is_folder));
        let deciding: &Glob = verdicts.into_iter().find_map(|verdict| verdict.inner().copied())?;
        (!deciding.is_whitelist()).then(|| deciding.original())
    }
}
