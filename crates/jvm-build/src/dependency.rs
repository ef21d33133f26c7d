//! A declared dependency, in Maven's terms, to which Gradle's are reduced.

use crate::{Str, version};

pub(crate) const TESTS_CLASSIFIER: &str = "tests";
pub(crate) const FIXTURES_CLASSIFIER: &str = "test-fixtures";

/// What a dependency is on, whatever the version. A classpath holds each at most once.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Artifact {
    pub(crate) group: Str,
    pub(crate) name: Str,
    pub(crate) classifier: Str,
    pub(crate) packaging: Packaging,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) enum Packaging {
    #[default]
    Jar,
    /// Brings its dependencies, and no classes.
    Pom,
    /// A war, a zip or the like, which adds nothing to a classpath.
    Archive,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scope {
    Compile,
    Provided,
    Runtime,
    Test,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Dependency {
    pub(crate) artifact: Artifact,
    /// Exact, a range, or [unknown](version::is_unknown).
    pub(crate) version: Str,
    /// Where not given, it is the managed scope, or else `Compile`.
    pub(crate) scope: Option<Scope>,
    /// Not passed on to dependents. Gradle's `implementation` is this too, as far as compiling goes.
    pub(crate) optional: bool,
    pub(crate) exclusions: Vec<Exclusion>,
    /// The folder of the project meant, where that is named in place of coordinates.
    pub(crate) project: Option<String>,
}

/// Either part may be `*`.
#[derive(Debug, Clone)]
pub(crate) struct Exclusion {
    pub(crate) group: Str,
    pub(crate) name: Str,
}

impl Artifact {
    pub(crate) fn new(group: &str, name: &str, packaging: Packaging) -> Self {
        Self { group: group.into(), name: name.into(), classifier: Str::default(), packaging }
    }

    pub(crate) fn coordinates(&self, version: &str) -> String {
        let version = if version::is_unknown(version) { "?" } else { version };
        let separator = if self.classifier.is_empty() { "" } else { ":" };
        format!("{}:{}:{version}{separator}{}", self.group, self.name, self.classifier)
    }
}

impl Dependency {
    pub(crate) fn on(group: &str, name: &str, version: &str) -> Self {
        Self { artifact: Artifact::new(group, name, Packaging::Jar), version: version.into(), ..Self::default() }
    }

    pub(crate) fn scope(&self) -> Scope {
        self.scope.unwrap_or(Scope::Compile)
    }

    pub(crate) fn is_passed_on(&self) -> bool {
        !self.optional && matches!(self.scope(), Scope::Compile | Scope::Runtime)
    }

    /// Takes from the managed entry what was left unsaid.
    pub(crate) fn fill_from(&mut self, managed: &Self) {
        if self.version.is_empty() {
            self.version.clone_from(&managed.version);
        }
        self.scope = self.scope.or(managed.scope);
        if self.exclusions.is_empty() {
            self.exclusions.clone_from(&managed.exclusions);
        }
    }
}

impl Exclusion {
    pub(crate) fn matches(&self, artifact: &Artifact) -> bool {
        (self.name == artifact.name || self.name == "*") && (self.group == artifact.group || self.group == "*")
    }
}
