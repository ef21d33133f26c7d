//! The jars that could not be read. Only binding finds that out, so it is remembered from update to update.

use std::collections::BTreeSet;

use seamline_jvm_library::Jars;
use seamline_store::Problem;
use serde::{Deserialize, Serialize};

use crate::environment::Environment;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct JarProblems(BTreeSet<Entry>);

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Entry {
    jar: String,
    reason: String,
    /// The fingerprint of a class path with this jar. When that changes, all that is bound against it is bound again.
    classpath: u64,
}

impl JarProblems {
    /// Those on a class path that is still in use.
    pub(crate) fn kept(&self, environment: &Environment) -> Self {
        let is_in_use = |entry: &&Entry| {
            environment.scope_ids().any(|scope| environment.libraries.fingerprint(scope) == entry.classpath)
        };
        Self(self.0.iter().filter(is_in_use).cloned().collect())
    }

    pub(crate) fn add(&mut self, jars: &Jars, environment: &Environment) {
        for problem in jars.problems() {
            let libraries = &environment.libraries;
            let scopes = environment.scope_ids().filter(|&scope| libraries.jars(scope).contains(&problem.path));
            self.0.extend(scopes.map(|scope| Entry {
                jar: problem.path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
                reason: problem.to_string(),
                classpath: libraries.fingerprint(scope),
            }));
        }
    }

    pub(crate) fn list(&self) -> impl Iterator<Item = Problem> {
        let distinct: BTreeSet<_> = self.0.iter().map(|entry| (&entry.jar, &entry.reason)).collect();
        distinct.into_iter().map(|(jar, reason)| Problem { path: jar.clone(), line: None, reason: reason.clone() })
    }
}
