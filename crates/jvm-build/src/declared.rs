//! A project as its build files declare it, before its dependencies are followed.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::dependency::Dependency;
use crate::maven::Model;
use crate::{Launch, Str, path};

pub const MAIN: &str = "main";
pub const TEST: &str = "test";
pub(crate) const TEST_FIXTURES: &str = "testFixtures";

/// Whether a source set's name, such as `it`, `integrationTest` or `test-fixtures`, marks it as not shipped.
pub fn is_test_set(name: &str) -> bool {
    let words = name.as_bytes().chunk_by(|a, b| a.is_ascii_alphabetic() && b.is_ascii_lowercase());
    let marks = ["test", "tests", "it", "itest", "inttest", "integtest", "integration", "jmh"];
    name == "e2e" || words.into_iter().any(|word| marks.iter().any(|mark| word.eq_ignore_ascii_case(mark.as_bytes())))
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Tool {
    Maven,
    Gradle,
}

pub(crate) struct DeclaredProject {
    pub(crate) launch: Launch,
    pub(crate) folder: String,
    pub(crate) group: Str,
    pub(crate) name: Str,
    pub(crate) version: Str,
    pub(crate) encoding: Option<String>,
    /// A POM with no `src/main` may be a published one beside unpacked sources. Gradle publishes `implementation`
    /// dependencies with runtime scope, so such a project is compiled against those too.
    pub(crate) may_be_published: bool,
    /// Starts with main and test.
    pub(crate) sets: Vec<DeclaredSet>,
    /// Its managed versions.
    pub(crate) model: Rc<Model>,
}

pub(crate) struct DeclaredSet {
    pub(crate) name: String,
    pub(crate) folders: Vec<String>,
    /// For Maven, main has all of the POM's, in every scope, since their versions are settled together.
    pub(crate) dependencies: Vec<Dependency>,
}

impl DeclaredSet {
    pub(crate) fn conventional(project_folder: &str, name: &str) -> Self {
        let folders = vec![path::join(project_folder, &format!("src/{name}"))];
        Self { name: name.to_owned(), folders, dependencies: Vec::new() }
    }
}

impl DeclaredProject {
    pub(crate) fn set_named(&self, name: &str) -> Option<usize> {
        self.sets.iter().position(|set| set.name == name)
    }

    /// The project's other sets whose classes and dependencies a set is compiled against, nearest first.
    pub(crate) fn bases(&self, set: usize) -> impl Iterator<Item = usize> {
        let names: &[&str] = match self.sets[set].name.as_str() {
            MAIN => &[],
            TEST_FIXTURES => &[MAIN],
            TEST => &[TEST_FIXTURES, MAIN],
            // Builds wire further sets up in too many ways to follow, and nearly always to this effect.
            _ => &[TEST_FIXTURES, MAIN, TEST],
        };
        names.iter().filter_map(|name| self.set_named(name))
    }
}
