//! The part that TypeScript, Python and Go have in the two passes.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};
use seamline_frameworks::scripts;
use seamline_lang_binder::{Binder, Source, Sources};
use seamline_lang_model::{Dialect, Manifests};
use seamline_model::summary::FileSummary;
use seamline_model::{Key, Language};
use seamline_store::{Error, FileEntry, FileRecord, Result, Snapshot};

use crate::error::contain;
use crate::java::Findings;
use crate::state::{decode, encode};

/// The front ends, as the tree's manifests configure them. Each is made when its first file is met.
pub(crate) struct Dialects<'a> {
    manifests: &'a Manifests,
    made: [OnceLock<Box<dyn Dialect + Send>>; 3],
}

type Maker = fn(&Manifests) -> Box<dyn Dialect + Send>;

/// By [`Language::family`].
const MAKERS: &[(Language, Maker)] = &[
    (Language::Python, |manifests| Box::new(seamline_lang_python::Python::new(manifests))),
    (Language::TypeScript, |manifests| Box::new(seamline_lang_typescript::TypeScript::new(manifests))),
    (Language::Go, |manifests| Box::new(seamline_lang_go::Go::new(manifests))),
];

impl<'a> Dialects<'a> {
    pub(crate) fn new(manifests: &'a Manifests) -> Self {
        Self { manifests, made: Default::default() }
    }

    pub(crate) fn reads(language: Language) -> bool {
        MAKERS.iter().any(|(family, _)| *family == language.family())
    }

    fn of(&self, language: Language) -> Result<&dyn Dialect, String> {
        let (slot, (_, make)) = (self.made.iter().zip(MAKERS))
            .find(|(_, (family, _))| *family == language.family())
            .ok_or_else(|| format!("{language:?} is not indexed"))?;
        Ok(&**slot.get_or_init(|| make(self.manifests)))
    }

    /// Pass one.
    pub(crate) fn declare(&self, language: Language, path: &str, text: &str) -> Result<Arc<Source>, String> {
        Ok(Arc::new(Source::new(path, self.of(language)?.lower(path, text)?)))
    }
}

/// The whole project's files: the changed ones in memory, and the others read when first asked for.
pub(crate) struct Modules<'a> {
    dialects: &'a Dialects<'a>,
    fresh: FxHashMap<Key, Vec<Arc<Source>>>,
    base: Option<&'a Snapshot>,
    /// The files whose stored declarations no longer hold.
    outdated: &'a FxHashSet<String>,
    loaded: Mutex<FxHashMap<String, Arc<Source>>>,
    /// The binder can't be told of a failed read, so the update asks before it commits.
    failure: OnceLock<Error>,
}

impl<'a> Modules<'a> {
    pub(crate) fn new<'s>(
        dialects: &'a Dialects<'a>,
        changed: impl Iterator<Item = &'s Arc<Source>>,
        base: Option<&'a Snapshot>,
        outdated: &'a FxHashSet<String>,
    ) -> Self {
        let (mut fresh, mut loaded) = (FxHashMap::<Key, Vec<_>>::default(), FxHashMap::default());
        for source in changed {
            loaded.insert(source.path.clone(), source.clone());
            source.keys().into_iter().for_each(|key| fresh.entry(key).or_default().push(source.clone()));
        }
        Self { dialects, fresh, base, outdated, loaded: Mutex::new(loaded), failure: OnceLock::new() }
    }

    /// This update's version of a file, or else that in `index`.
    pub(crate) fn load(&self, index: &Snapshot, file: &FileEntry) -> Result<Arc<Source>> {
        let mut loaded = self.loaded.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(source) = loaded.get(&file.path) {
            return Ok(source.clone());
        }
        let source = Arc::new(Source::new(&file.path, decode(&index.declarations(file)?)?));
        Ok(loaded.entry(file.path.clone()).or_insert(source).clone())
    }

    fn stored(&self, key: Key) -> Vec<Arc<FileEntry>> {
        let files = self.base.map(|base| self.checked(base.declaring(key))).unwrap_or_default();
        files.into_iter().filter(|file| !self.outdated.contains(&file.path)).collect()
    }

    fn checked<T: Default>(&self, result: Result<T>) -> T {
        result.map_err(|error| self.failure.get_or_init(|| error)).unwrap_or_default()
    }

    /// Pass two.
    pub(crate) fn bind(&self, source: &Arc<Source>, record: &mut FileRecord) -> Result<Findings, String> {
        let binder = Binder::new(self.dialects.of(record.entry.language)?, self, source);
        record.code = binder.graph();
        scripts::classify(&mut record.code);
        let is_application = scripts::is_application(&record.code) && !record.entry.is_test;
        let summary = scripts::has_seams(&record.code).then(|| binder.summary());
        record.dependencies = binder.into_dependencies();
        (record.declarations, record.declared_keys) = (encode(&*source.unit), source.keys());
        Ok(Findings { is_application, summary })
    }

    /// Binds a file of `index` again, for its summary alone. Absent for one that could not be read.
    pub(crate) fn summarize(&self, index: &Snapshot, file: &FileEntry) -> Result<Option<FileSummary>> {
        let Some(dialect) =
            self.dialects.of(file.language).ok().filter(|_| index.declarations(file).is_ok_and(|it| !it.is_empty()))
        else {
            return Ok(None);
        };
        let source = self.load(index, file)?;
        Ok(contain(|| Binder::new(dialect, self, &source).summary()).ok())
    }

    /// Fails if the binder was ever given an incomplete answer.
    pub(crate) fn finish(self) -> Result<()> {
        self.failure.into_inner().map_or(Ok(()), Err)
    }
}

impl Sources for Modules<'_> {
    fn declaring(&self, key: Key) -> Vec<Arc<Source>> {
        let stored = self.base.map(|base| self.stored(key).iter().map(|file| self.load(base, file)).collect());
        let mut sources: Vec<_> = stored.map(|sources| self.checked(sources)).unwrap_or_default();
        sources.extend(self.fresh.get(&key).into_iter().flatten().cloned());
        sources.sort_by(|a, b| a.path.cmp(&b.path));
        sources
    }

    fn exists(&self, key: Key) -> bool {
        self.fresh.contains_key(&key) || !self.stored(key).is_empty()
    }
}
