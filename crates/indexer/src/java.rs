//! Java's and Kotlin's part in the two passes.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rayon::ThreadPool;
use rustc_hash::{FxHashMap, FxHashSet};
use seamline_jvm::{Bound, Scope, ScopeId, SourceUnit, Sources, World};
use seamline_jvm_decl::{LombokConfig, MemberTypes, TypeDecl, Unit};
use seamline_jvm_library::Jars;
use seamline_model::summary::{FileSummary, OrderedSummary};
use seamline_model::{Export, Key};
use seamline_store::{Error, FileEntry, FileRecord, Result, Snapshot};

use crate::environment::Environment;
use crate::error::contain;
use crate::polyglot::Modules;
use crate::state::{decode, encode};

/// Pass one.
pub(crate) fn declare(environment: &Environment, path: &str, text: &str) -> Arc<SourceUnit> {
    place(environment, path, seamline_jvm_decl::declare(path, text, &environment.lombok(path)))
}

pub(crate) fn declare_kotlin(environment: &Environment, path: &str, text: &str) -> Arc<SourceUnit> {
    place(environment, path, seamline_jvm_decl::kotlin::declare(path, text))
}

fn place(environment: &Environment, path: &str, unit: Unit) -> Arc<SourceUnit> {
    Arc::new(SourceUnit { path: path.to_owned(), scope: ScopeId(environment.layout.place(path).scope.0), unit })
}

/// The declarations of the whole project: the changed files' in memory, and the others' read when first asked for.
pub(crate) struct Units<'a> {
    environment: &'a Environment,
    scope_keys: Vec<Key>,
    fresh: FxHashMap<Key, Vec<Arc<SourceUnit>>>,
    base: Option<&'a Snapshot>,
    /// The files whose stored declarations no longer hold.
    outdated: &'a FxHashSet<String>,
    loaded: Mutex<FxHashMap<String, Arc<SourceUnit>>>,
    /// The resolver can't be told of a failed read, so the update asks before it commits.
    failure: OnceLock<Error>,
}

impl<'a> Units<'a> {
    pub(crate) fn new<'u>(
        environment: &'a Environment,
        changed: impl Iterator<Item = &'u Arc<SourceUnit>>,
        base: Option<&'a Snapshot>,
        outdated: &'a FxHashSet<String>,
    ) -> Self {
        let mut fresh: FxHashMap<Key, Vec<_>> = FxHashMap::default();
        let mut loaded = FxHashMap::default();
        for source in changed {
            loaded.insert(source.path.clone(), source.clone());
            for key in source.unit.type_keys().collect::<FxHashSet<_>>() {
                fresh.entry(key).or_default().push(source.clone());
            }
        }
        let scope_keys = environment.scope_ids().map(|id| environment.scope_key(id)).collect();
        Self { environment, scope_keys, fresh, base, outdated, loaded: Mutex::new(loaded), failure: OnceLock::new() }
    }

    /// A file's declarations: this update's, or else those in `index`.
    pub(crate) fn load(&self, index: &Snapshot, file: &FileEntry) -> Result<Arc<SourceUnit>> {
        let mut loaded = self.loaded.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(source) = loaded.get(&file.path) {
            return Ok(source.clone());
        }
        let source = place(self.environment, &file.path, decode(&index.declarations(file)?)?);
        loaded.insert(file.path.clone(), source.clone());
        Ok(source)
    }

    fn stored(&self, type_key: Key, scopes: &[ScopeId]) -> Result<Vec<Arc<SourceUnit>>> {
        let Some(base) = self.base else { return Ok(Vec::new()) };
        let files = base.declaring(type_key)?;
        let is_seen = |file: &FileEntry| scopes.iter().any(|scope| self.scope_keys[scope.0 as usize] == file.scope);
        files
            .iter()
            .filter(|file| !self.outdated.contains(&file.path) && is_seen(file))
            .map(|file| self.load(base, file))
            .collect()
    }

    /// Fails if the resolver was ever given an incomplete answer.
    pub(crate) fn finish(self, pool: &ThreadPool) -> Result<()> {
        // Freeing them takes long, and need not hold up the commit.
        let declarations = (self.fresh, self.loaded);
        pool.spawn(|| drop(declarations));
        self.failure.into_inner().map_or(Ok(()), Err)
    }
}

impl Sources for Units<'_> {
    fn declaring(&self, type_key: Key, scopes: &[ScopeId]) -> Vec<Arc<SourceUnit>> {
        let mut sources =
            self.stored(type_key, scopes).map_err(|error| self.failure.get_or_init(|| error)).unwrap_or_default();
        sources.extend(self.fresh.get(&type_key).into_iter().flatten().cloned());
        sources
    }
}

pub(crate) struct Binder<'a> {
    units: &'a Units<'a>,
    world: World<'a>,
    /// The files of the other languages.
    pub(crate) modules: &'a Modules<'a>,
}

impl<'a> Binder<'a> {
    pub(crate) fn new(units: &'a Units<'a>, modules: &'a Modules<'a>, jars: &Jars) -> Self {
        let environment = units.environment;
        let libraries = Arc::new(environment.libraries.clone());
        let scopes = environment.scope_ids().map(|id| {
            let libraries = libraries.clone();
            let classpath = jars.classpath(move || libraries.jars(id));
            let sees = environment.layout.scopes[id.index()].sees.iter().map(|seen| ScopeId(seen.0)).collect();
            Scope { sees, classpath }
        });
        Self { units, modules, world: World::new(scopes.collect(), units) }
    }

    /// Pass two.
    pub(crate) fn bind(&self, source: &Arc<SourceUnit>, text: &str, record: &mut FileRecord) -> Findings {
        let environment = self.units.environment;
        let has_seams = |it: &Bound| seamline_frameworks::has_seams(&it.facts, &it.graph, &environment.overrides);
        let lombok = environment.lombok(&source.path);
        let (mut bound, summary) = self.world.bind_and_summarize(source, text, &lombok, has_seams);
        seamline_frameworks::classify(&bound.facts, &mut bound.graph, &self.units.environment.overrides);
        let is_application = seamline_frameworks::is_application(&bound.facts) && !record.entry.is_test;
        (record.code, record.dependencies) = (bound.graph, bound.dependencies);
        Findings { is_application, summary }
    }

    /// Binds a file of `index` again, for its summary alone. Absent if that fails, as pass two has then reported.
    pub(crate) fn summarize(&self, index: &Snapshot, file: &FileEntry, text: &str) -> Result<Option<FileSummary>> {
        self.again(index, file, |source, lombok| self.world.bind_and_summarize(source, text, lombok, |_| true).1)
    }

    pub(crate) fn summarize_in_order(
        &self,
        index: &Snapshot,
        file: &FileEntry,
        text: &str,
    ) -> Result<Option<OrderedSummary>> {
        self.again(index, file, |source, lombok| self.world.summarize_in_order(source, text, lombok))
    }

    fn again<T>(
        &self,
        index: &Snapshot,
        file: &FileEntry,
        bind: impl FnOnce(&Arc<SourceUnit>, &LombokConfig) -> Option<T>,
    ) -> Result<Option<T>> {
        // A file that could not be declared has no declarations to load.
        if index.declarations(file)?.is_empty() {
            return Ok(None);
        }
        let (source, lombok) = (self.units.load(index, file)?, self.units.environment.lombok(&file.path));
        Ok(contain(|| bind(&source, &lombok)).unwrap_or_default())
    }
}

/// What pass two learns of a file, besides its record.
#[derive(Default)]
pub(crate) struct Findings {
    /// Whether it makes its module a deployable.
    pub(crate) is_application: bool,
    /// Present where it has seams.
    pub(crate) summary: Option<FileSummary>,
}

/// Keeps what other files will need, even if this one can't be bound.
pub(crate) fn record_declarations(source: &SourceUnit, record: &mut FileRecord) {
    record.declarations = encode(&source.unit);
    record.declared_keys = source.unit.type_keys().collect();
    // Binding replaces these with exact ones. Until then, any edit counts as a change to every type.
    let exports = &mut record.dependencies.exports;
    let top_level_names = source.unit.types.iter().flat_map(|ty| ty.top_level_names());
    exports.extend(top_level_names.map(|owner| Export { owner, member: None, fingerprint: record.entry.content_hash }));
    let mut pending: Vec<&Arc<TypeDecl>> = source.unit.types.iter().collect();
    while let Some(ty) = pending.pop() {
        exports.push(Export { owner: Key::of(&ty.name), member: None, fingerprint: record.entry.content_hash });
        if let MemberTypes::Source(members) = &ty.member_types {
            pending.extend(members);
        }
    }
    exports.sort_unstable();
    exports.dedup();
}
