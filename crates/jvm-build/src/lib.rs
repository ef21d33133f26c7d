//! Reads Maven and Gradle builds without running them: their projects, source sets and classpaths.
//!
//! The tree is given as text. The only files that this crate opens are in the local dependency [`Caches`].

mod caches;
mod declared;
mod dependency;
mod gradle;
mod graph;
mod maven;
pub mod path;
mod repository;
mod stamp;
mod version;
mod xml;

use std::collections::BTreeMap;
use std::path::PathBuf;

pub use caches::{Caches, Lookups};
use compact_str::CompactString as Str;
pub use declared::{MAIN, TEST, Tool, is_test_set};
use serde::{Deserialize, Serialize};
pub use stamp::Stamp;

use crate::graph::Resolver;
use crate::repository::Repository;

/// The text of each build file, by [`path`].
pub type BuildFiles<'a> = BTreeMap<&'a str, String>;

/// Whether [`Build::read`] has a use for a file of this name.
pub fn is_build_file(name: &str) -> bool {
    name == maven::POM || gradle::is_build_file(name)
}

/// All the Maven and Gradle projects of a tree.
#[derive(Debug)]
pub struct Build {
    /// Sorted by folder.
    pub projects: Vec<Project>,
    pub jars: Vec<Jar>,
    pub problems: Vec<Problem>,
    pub lookups: Lookups,
}

#[derive(Debug)]
pub struct Project {
    pub folder: String,
    /// Empty if the build gives none.
    pub name: String,
    /// The charset that its sources are declared to be in.
    pub encoding: Option<String>,
    /// [`MAIN`], [`TEST`], then any further sets of tests.
    pub source_sets: Vec<SourceSet>,
    pub launch: Launch,
}

/// How a command line names a project.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Launch {
    pub tool: Tool,
    /// Where the tool is run: the folder of the outermost aggregator POM, or of the settings script.
    pub root: String,
    /// What Maven's `-pl` takes, or Gradle's project path. Empty for the project at `root`.
    pub project: String,
    /// Whether Maven runs `*IT` classes in a phase of their own.
    pub has_failsafe: bool,
}

#[derive(Debug)]
pub struct SourceSet {
    pub name: String,
    /// They need not exist.
    pub folders: Vec<String>,
    /// Itself, then the sets that it is compiled against, nearest first.
    pub sees: Vec<SourceSetId>,
    /// Indexes into [`Build::jars`], in classpath order.
    pub jars: Vec<usize>,
    /// The coordinates of what it needs and no cache holds.
    pub missing: Vec<String>,
}

/// An index into [`Build::projects`], and one into that project's source sets.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct SourceSetId {
    pub project: usize,
    pub set: usize,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Jar {
    pub path: PathBuf,
    pub stamp: Stamp,
}

/// A file or folder that was skipped, or read only in part.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Problem {
    pub path: String,
    pub line: Option<u32>,
    /// Meant to follow the path.
    pub reason: String,
}

impl Problem {
    pub fn new(path: &str, reason: impl Into<String>) -> Self {
        Self { path: path.to_owned(), line: None, reason: reason.into() }
    }

    pub fn at(path: &str, line: u32, reason: impl Into<String>) -> Self {
        Self { line: Some(line), ..Self::new(path, reason) }
    }
}

/// Where and why a build file stops making sense.
#[derive(Debug)]
struct SyntaxError {
    offset: usize,
    message: String,
}

impl SyntaxError {
    fn in_file(&self, path: &str, text: &str) -> Problem {
        let line = 1 + text.bytes().take(self.offset).filter(|&byte| byte == b'\n').count() as u32;
        let reason = format!("{}; until that is mended, some of its dependencies may be unknown", self.message);
        Problem::at(path, line, reason)
    }
}

impl Build {
    /// `set_folders` are the existing folders of conventional source sets, such as `app/src/main`, or
    /// `app/src/integrationTest`, which a Gradle plugin may compile without any script saying so.
    /// Where a folder has both kinds of build, Maven's is taken.
    pub fn read(files: &BuildFiles, set_folders: &[&str], caches: &Caches) -> Self {
        let mut problems = Vec::new();
        let mut models = maven::Models::new(files, Repository::new(caches), &mut problems);
        let mut declared = maven::projects(set_folders, &mut models);
        declared.extend(gradle::projects(files, set_folders, &mut models, &mut problems));
        declared.sort_by(|a, b| a.folder.cmp(&b.folder));
        declared.dedup_by(|later, earlier| later.folder == earlier.folder);

        let mut resolver = Resolver::new(&declared, &mut models);
        let projects = (0..declared.len()).map(|project| resolver.resolve(project)).collect();
        let (jars, lookups) = models.repository.finish();
        Self { projects, jars, problems, lookups }
    }

    pub fn project(&self, folder: &str) -> Option<&Project> {
        let index = self.projects.binary_search_by(|project| project.folder.as_str().cmp(folder)).ok()?;
        Some(&self.projects[index])
    }
}
