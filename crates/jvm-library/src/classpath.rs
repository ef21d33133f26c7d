//! Finds a class among a module's jars and in the built-in table.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use rustc_hash::FxHashMap;
use seamline_model::{Key, Str};

use crate::LibraryClass;
use crate::jar::Jar;
use crate::stub::Module;
use crate::table::Table;

type LazyJars = LazyLock<SearchPath, Box<dyn FnOnce() -> SearchPath + Send>>;

/// The JDK, then jars in order, then the rest of the built-in table. Clones share all that was read.
#[derive(Clone)]
pub struct Classpath {
    jars: Option<Arc<LazyJars>>,
}

impl Classpath {
    /// The built-in table alone.
    pub fn builtin() -> Self {
        Self { jars: None }
    }

    /// `key` is a `type_key`. A class of the JDK is found without a look at any jar: as with javac, no jar can
    /// replace it.
    pub fn find(&self, key: Key) -> Option<Arc<LibraryClass>> {
        let table = Table::builtin();
        let row = table.row(key);
        let jars = self.jars.as_ref().filter(|_| !row.is_some_and(|row| row.is_jdk));
        jars.and_then(|jars| jars.find(key)).or_else(|| table.class(row?))
    }

    /// The dotted packages that `import module` brings in, sorted: the module's own, and those of the modules
    /// that it `requires transitive`.
    pub fn module_exports(&self, module: &str) -> Vec<Str> {
        let mut packages = BTreeSet::new();
        let mut seen = BTreeSet::from([module]);
        let mut pending = vec![module];
        while let Some(name) = pending.pop() {
            let Some(module) = self.module(name) else { continue };
            packages.extend(module.exports.iter().map(Str::new));
            pending.extend(module.requires_transitive.iter().map(String::as_str).filter(|name| seen.insert(name)));
        }
        packages.into_iter().collect()
    }

    fn module(&self, name: &str) -> Option<&Module> {
        let is_named = |module: &&Module| module.name == name;
        let in_jars = || self.jars.as_ref()?.jars.iter().filter_map(|jar| jar.module()).find(is_named);
        Table::builtin().modules().iter().find(is_named).or_else(in_jars)
    }
}

/// Most lookups miss, since a simple name is tried in every imported package. A bit for each key answers those
/// without asking each jar.
struct SearchPath {
    jars: Vec<Arc<Jar>>,
    filter: Vec<u64>,
}

impl SearchPath {
    fn new(jars: Vec<Arc<Jar>>) -> Self {
        // At least 32 bits a class, so that at most one miss in 32 gets through.
        let words = (jars.iter().map(|jar| jar.class_count()).sum::<usize>() / 2).next_power_of_two();
        let mut filter = vec![0; words];
        for key in jars.iter().flat_map(|jar| jar.keys()) {
            let (word, bit) = Self::bit_of(key, words);
            filter[word] |= bit;
        }
        Self { jars, filter }
    }

    fn bit_of(key: Key, words: usize) -> (usize, u64) {
        ((key.0 >> 6) as usize & (words - 1), 1 << (key.0 & 63))
    }

    fn find(&self, key: Key) -> Option<Arc<LibraryClass>> {
        let (word, bit) = Self::bit_of(key, self.filter.len());
        if self.filter[word] & bit == 0 {
            return None;
        }
        self.jars.iter().find_map(|jar| jar.find(key))
    }
}

/// A jar that was skipped, wholly or in part.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
#[error("cannot read {}: {reason}; delete it and build the project to fetch it again", path.display())]
pub struct JarProblem {
    pub path: PathBuf,
    pub reason: String,
}

/// A file's size and time of change, unless it is missing.
type Stamp = Option<(u64, Option<SystemTime>)>;
type Opened = FxHashMap<PathBuf, (Stamp, Arc<Jar>)>;

fn stamp(path: &Path) -> Stamp {
    path.metadata().ok().map(|metadata| (metadata.len(), metadata.modified().ok()))
}

/// The jars opened so far. Classpaths share them, and they are worth keeping across updates: a new classpath
/// reads a jar again only if the file has changed.
#[derive(Clone, Default)]
pub struct Jars {
    opened: Arc<Mutex<Opened>>,
}

impl Jars {
    /// `jars` runs on the first lookup that the JDK does not answer.
    pub fn classpath(&self, jars: impl FnOnce() -> Vec<PathBuf> + Send + 'static) -> Classpath {
        let cache = self.clone();
        let open = move || SearchPath::new(jars().iter().map(|path| cache.open(path)).collect());
        Classpath { jars: Some(Arc::new(LazyLock::new(Box::new(open)))) }
    }

    /// What lookups have run into so far in jars that have not changed since, sorted by path.
    pub fn problems(&self) -> Vec<JarProblem> {
        let mut problems: Vec<_> = (self.lock().iter())
            .filter(|(path, (known, jar))| jar.problem().is_some() && *known == stamp(path))
            .filter_map(|(path, (_, jar))| Some(JarProblem { path: path.clone(), reason: jar.problem()?.to_owned() }))
            .collect();
        problems.sort();
        problems
    }

    fn open(&self, path: &Path) -> Arc<Jar> {
        let stamp = stamp(path);
        let mut opened = self.lock();
        if let Some((_, jar)) = opened.get(path).filter(|(known, _)| *known == stamp) {
            return Arc::clone(jar);
        }
        let jar = Arc::new(Jar::new(path.to_owned()));
        opened.insert(path.to_owned(), (stamp, Arc::clone(&jar)));
        jar
    }

    fn lock(&self) -> MutexGuard<'_, Opened> {
        self.opened.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
