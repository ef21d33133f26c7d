//! The dependency jars of every scope, in a form that can be stored and checked cheaply.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{Hash, Hasher};
use std::path::PathBuf;

use seamline_jvm_build::{Build, Jar, Lookups};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use crate::{Caches, Layout, ScopeId};

/// A dependency that neither the tree nor a cache holds.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Missing {
    /// `group:artifact:version`, with `?` for a version that could not be worked out.
    pub coordinates: String,
    /// The labels of the modules that need it.
    pub modules: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Libraries {
    jars: Vec<Jar>,
    /// For each scope, indexes into `jars`.
    classpaths: Vec<Vec<usize>>,
    missing: Vec<Missing>,
    lookups: Lookups,
}

impl Libraries {
    pub(crate) fn new(layout: &Layout, build: Build) -> Self {
        let mut classpaths = vec![Vec::new(); layout.scopes.len()];
        let mut missing = BTreeMap::<String, BTreeSet<String>>::new();
        for project in build.projects {
            for set in project.source_sets {
                let Some(scope) = layout.scope_at(&project.folder, &set.name) else { continue };
                classpaths[scope.index()] = set.jars;
                let module = &layout.modules[layout.scopes[scope.index()].module.index()];
                for coordinates in set.missing {
                    missing.entry(coordinates).or_default().insert(module.label().to_owned());
                }
            }
        }
        let missing = (missing.into_iter())
            .map(|(coordinates, modules)| Missing { coordinates, modules: modules.into_iter().collect() })
            .collect();
        Self { jars: build.jars, classpaths, missing, lookups: build.lookups }
    }

    /// In classpath order.
    pub fn jars(&self, scope: ScopeId) -> Vec<PathBuf> {
        self.classpath(scope).map(|jar| jar.path.clone()).collect()
    }

    /// Sorted by coordinates.
    pub fn missing(&self) -> &[Missing] {
        &self.missing
    }

    /// Covers the names, order, sizes and times of a scope's jars.
    pub fn fingerprint(&self, scope: ScopeId) -> u64 {
        let mut hasher = Xxh3::new();
        self.classpath(scope).for_each(|jar| (jar.path.file_name(), jar.stamp).hash(&mut hasher));
        hasher.finish()
    }

    /// Whether the same build files would still give these libraries. Opens no file.
    pub fn is_current(&self, caches: &Caches) -> bool {
        self.lookups.still_hold(caches)
    }

    fn classpath(&self, scope: ScopeId) -> impl Iterator<Item = &Jar> {
        self.classpaths.get(scope.index()).into_iter().flatten().map(|&index| &self.jars[index])
    }
}
