//! Finds POMs and jars in the local caches, and records each lookup.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use crate::caches::stamp_of;
use crate::dependency::{Artifact, Packaging};
use crate::{Caches, Jar, Lookups, Stamp, Str, version};

pub(crate) struct Repository {
    lookups: Lookups,
    jars: Vec<Jar>,
    jar_indexes: FxHashMap<(Artifact, Str), Option<usize>>,
}

impl Repository {
    pub(crate) fn new(caches: &Caches) -> Self {
        let lookups = Lookups { caches: caches.clone(), seen: Vec::new() };
        Self { lookups, jars: Vec::new(), jar_indexes: FxHashMap::default() }
    }

    pub(crate) fn finish(mut self) -> (Vec<Jar>, Lookups) {
        self.lookups.seen.sort_by(|a, b| a.0.as_os_str().cmp(b.0.as_os_str()));
        self.lookups.seen.dedup();
        (self.jars, self.lookups)
    }

    pub(crate) fn pom(&mut self, group: &str, name: &str, version: &str) -> Option<String> {
        let (path, _) = self.find(&Artifact::new(group, name, Packaging::Pom), version)?;
        let path = if path.is_symlink() { path.canonicalize().ok()? } else { path };
        seamline_decode::read(&path, None).ok()
    }

    /// An index into the jars that [`Self::finish`] gives.
    pub(crate) fn jar(&mut self, artifact: &Artifact, version: &str) -> Option<usize> {
        let key = (artifact.clone(), version.into());
        if let Some(&known) = self.jar_indexes.get(&key) {
            return known;
        }
        let index = self.find(artifact, version).map(|(path, stamp)| {
            self.jars.push(Jar { path, stamp });
            self.jars.len() - 1
        });
        self.jar_indexes.insert(key, index);
        index
    }

    /// The newest acceptable version of which the artifact's own file is cached.
    pub(crate) fn newest(&mut self, artifact: &Artifact, accept: impl Fn(&str) -> bool) -> Option<Str> {
        let folders = self.folders(artifact).into_iter().flatten();
        let mut versions: Vec<String> = folders.flat_map(|folder| self.list(folder)).collect();
        versions.retain(|version| accept(version));
        versions.sort_by(|a, b| version::compare(b, a).then_with(|| b.cmp(a)));
        versions.into_iter().find(|version| self.find(artifact, version).is_some()).map(Str::from)
    }

    /// The folders that hold an artifact's versions: Maven's, and Gradle's.
    fn folders(&self, artifact: &Artifact) -> [Option<PathBuf>; 2] {
        let Caches { maven, gradle } = &self.lookups.caches;
        if !(is_plain(&artifact.group) && is_plain(&artifact.name)) {
            return [None, None];
        }
        let below = |cache: &Path, group: &mut dyn Iterator<Item = &str>| {
            let mut folder = cache.to_owned();
            folder.extend(group);
            folder.join(artifact.name.as_str())
        };
        [
            maven.as_deref().map(|cache| below(cache, &mut artifact.group.split('.'))),
            gradle.as_deref().map(|cache| below(cache, &mut [artifact.group.as_str()].into_iter())),
        ]
    }

    fn find(&mut self, artifact: &Artifact, version: &str) -> Option<(PathBuf, Stamp)> {
        let Artifact { name, classifier, packaging, .. } = artifact;
        let file = match packaging {
            Packaging::Jar if classifier.is_empty() => format!("{name}-{version}.jar"),
            Packaging::Jar => format!("{name}-{version}-{classifier}.jar"),
            Packaging::Pom | Packaging::Archive => format!("{name}-{version}.pom"),
        };
        if !(is_plain(version) && is_plain(&file)) {
            return None;
        }
        let [maven, gradle] = self.folders(artifact).map(|folder| Some(folder?.join(version)));
        let earlier = self.lookups.seen.len();
        let found = maven.and_then(|folder| self.probe(folder.join(&file))).or_else(|| {
            // Gradle keeps each file in a folder named by its checksum.
            let folder = gradle?;
            self.list(folder.clone()).iter().find_map(|checksum| self.probe(folder.join(checksum).join(&file)))
        })?;
        // While this copy stays, another that turns up elsewhere changes nothing.
        self.lookups.seen.drain(earlier..self.lookups.seen.len() - 1);
        Some(found)
    }

    fn probe(&mut self, path: PathBuf) -> Option<(PathBuf, Stamp)> {
        let stamp = stamp_of(&path);
        self.lookups.seen.push((path.clone(), stamp));
        Some((path, stamp?))
    }

    fn list(&mut self, folder: PathBuf) -> Vec<String> {
        let entries = self.probe(folder).and_then(|(folder, _)| folder.read_dir().ok()).into_iter().flatten();
        let mut names: Vec<String> = entries.filter_map(|entry| entry.ok()?.file_name().into_string().ok()).collect();
        names.sort();
        names
    }
}

/// Coordinates come from the repository being read, and must not lead out of the cache.
fn is_plain(part: &str) -> bool {
    !matches!(part, "" | "." | "..") && !part.contains(['/', '\\', ':', '$'])
}
