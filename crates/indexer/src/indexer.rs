//! An update from start to end: the lock, the choice between amending and rebuilding, and the retries.

use std::borrow::Cow;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread;

use rayon::{ThreadPool, ThreadPoolBuilder};
use seamline_jvm_library::Jars;
use seamline_model::Generation;
use seamline_store::{FileEntry, Snapshot, Store, WriteLock};
use seamline_workspace::{Caches, Overlay, Recorded, Root, Scan, Workspace};

use crate::error::{Interruption, Result};
use crate::passes::{Passes, Written};
use crate::past::Recalled;
use crate::source::Source;
use crate::state::State;
use crate::survey::{Base, Survey, Tree};
use crate::worklist::Dependents;
use crate::{Error, Options, Phase};

/// Parsing and binding recurse as deep as the code nests. Only the pages that are used take memory.
const STACK_BYTES: usize = 256 << 20;

/// Up to this much changed text is kept between the passes.
const KEPT_TEXT_BYTES: u64 = 8 << 20;

/// After this many attempts lost to files that changed under them, a full build from texts in memory ends it.
const MAX_RACES: usize = 4;

/// Amending a file costs more than adding it, so where most of at least this many have changed, all are built anew.
const MIN_FILES_TO_REBUILD: usize = 200;

/// Keep one for the life of the process: it holds the worker threads and the jars that it has opened.
pub struct Indexer {
    root: Root,
    store: Store,
    caches: Caches,
    pub(crate) jars: Jars,
    pool: OnceLock<ThreadPool>,
    /// The scan behind the last update, and the generation that matches it.
    last_scan: Mutex<Option<(Generation, Scan)>>,
    overlay: Arc<Overlay>,
    /// The tree that is indexed in place of the one on disk.
    recorded: Option<Arc<Recorded>>,
    pub(crate) recalled: Mutex<Option<Recalled>>,
    pub(crate) scip: crate::scip::Cache,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Update {
    pub generation: Generation,
    /// Files that were new, edited, or in a changed environment.
    pub changed: usize,
    pub removed: usize,
    /// Other files that were bound again, since they depend on those.
    pub rebound: usize,
    /// Yet other files whose routes, clients and producers were worked out again, since they rest on what changed.
    pub relinked: usize,
    /// Why the index had to be rebuilt.
    pub notice: Option<String>,
}

impl Indexer {
    /// Finds jars in the caches that the process's environment names.
    pub fn new(root: Root, store: Store) -> Self {
        let (jars, pool, last_scan, overlay, recalled, scip) = Default::default();
        Self { root, store, caches: Caches::from_env(), jars, pool, last_scan, overlay, recorded: None, recalled, scip }
    }

    /// Keeps another index, of the same tree with some of its files replaced.
    pub(crate) fn overlaid(&self, overlay: Arc<Overlay>, store: Store) -> Self {
        Self { overlay, caches: self.caches.clone(), ..Self::new(self.root.clone(), store) }
    }

    /// Keeps another index, of a tree that is not on disk.
    pub fn of_recorded(&self, tree: Arc<Recorded>, store: Store) -> Self {
        Self { recorded: Some(tree), ..self.overlaid(Arc::default(), store) }
    }

    pub fn with_caches(self, caches: Caches) -> Self {
        Self { caches, ..self }
    }

    pub fn root(&self) -> &Root {
        &self.root
    }

    pub fn store(&self) -> &Store {
        &self.store
    }

    /// Waits for another process's update only if the index is behind the tree. Writes nothing if it is not.
    pub fn update(&self, options: &Options<'_>) -> Result<Update> {
        thread::scope(|scope| {
            let update = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || self.retry(options));
            let update = update.map_err(|error| Error::Threads(error.to_string()))?;
            update.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }

    /// The paths at which the tree differs from `snapshot`, sorted. Writes nothing.
    /// `touched` are compared by content. It leaves the workers alone, so that it need not wait for an update.
    pub fn changed_files(&self, snapshot: &Snapshot, touched: &[String]) -> Result<Vec<String>> {
        let base = Base::load(snapshot)?;
        let tree = Tree::scan(self.workspace()?, self.imported(), None, &[]);
        let options = Options { touched, ..Options::default() };
        Survey::take(&tree, base.as_ref(), &self.caches, &options)?.into_changed_paths(base.as_ref())
    }

    /// Whether `snapshot` answers for the tree as it is. Writes nothing.
    pub fn is_fresh(&self, snapshot: &Snapshot) -> bool {
        self.is_fresh_with(snapshot, &Options::default())
    }

    /// A file's text from the tree with its secrets masked, unless it is no longer the text that was indexed.
    pub fn source(&self, snapshot: &Snapshot, file: &FileEntry) -> Option<String> {
        let open = || Some((self.workspace().ok()?, State::load(snapshot).ok()??.environment.layout));
        let reader = snapshot.memo(|| open().ok_or(())).ok()?;
        let source = Source::read(&reader.0, &reader.1, &file.path);
        let text = source.text.ok().filter(|_| source.hash == file.content_hash)?;
        Some(match seamline_tokens::masked(file.language, &text) {
            Cow::Owned(masked) => masked,
            Cow::Borrowed(_) => text,
        })
    }

    fn retry(&self, options: &Options<'_>) -> Result<Update> {
        let mut touched = options.touched.to_vec();
        let (mut full, mut races, mut notice) = (options.full, 0, None);
        loop {
            match self.attempt(&Options { full, touched: &touched, ..*options }, races > 0) {
                Ok(update) => return Ok(Update { notice: notice.or(update.notice), ..update }),
                Err(Interruption::Raced(path)) => {
                    touched.push(path);
                    races += 1;
                    full |= races == MAX_RACES;
                }
                Err(Interruption::Failed(Error::Store(error))) if !full && error.needs_rebuild() => {
                    full = true;
                    notice = Some(match error {
                        seamline_store::Error::Damaged { cause } => {
                            format!("rebuilt the index, which was damaged ({cause})")
                        }
                        _ => OTHER_VERSION.to_owned(),
                    });
                }
                Err(Interruption::Failed(error)) => return Err(error),
            }
        }
    }

    fn attempt(&self, options: &Options<'_>, has_raced: bool) -> std::result::Result<Update, Interruption> {
        let last_scan = self.last_scan().take();
        let lock = match self.store.try_lock() {
            Some(lock) => lock,
            None => match self.fresh_generation(options) {
                Some(generation) => return Ok(Update { generation, ..Update::default() }),
                None => self.store.lock()?,
            },
        };
        let snapshot = match (!options.full).then(|| self.store.snapshot()) {
            None | Some(Err(seamline_store::Error::Missing { .. })) => None,
            Some(snapshot) => Some(snapshot?),
        };
        let base = snapshot.as_ref().map(Base::load).transpose()?.flatten();
        let notice = (snapshot.is_some() && base.is_none()).then(|| OTHER_VERSION.to_owned());
        let (tree, mut survey) = self.survey(base.as_ref(), options, last_scan)?;
        let (changed, removed) = (survey.changed.len(), survey.removed.len());

        let written = match base {
            Some(base) if survey.is_idle(&base)? => {
                Update { generation: base.snapshot.generation(), ..Update::default() }
            }
            base => {
                let is_rebuilt = base.is_none() || is_mostly_changed(&tree, &survey);
                if is_rebuilt && base.is_some() {
                    survey = Survey::take(&tree, None, &self.caches, options)?;
                }
                let fresh = base.filter(|base| survey.is_fresh(base).unwrap_or(false));
                let fresh = fresh.map(|base| base.snapshot.generation());
                let snapshot = snapshot.filter(|_| !is_rebuilt);
                match (self.write(lock, &tree, survey, snapshot, options, has_raced), fresh) {
                    // New stamps only save later reading, so a disk too full for them need not cost the answer.
                    (Err(Interruption::Failed(Error::Store(error))), Some(generation)) if !error.needs_rebuild() => {
                        Update { generation, ..Update::default() }
                    }
                    (written, _) => written?,
                }
            }
        };
        *self.last_scan() = Some((written.generation, tree.scan));
        Ok(Update { changed, removed, notice, ..written })
    }

    /// The latest generation, if it answers for the tree as it is.
    fn fresh_generation(&self, options: &Options<'_>) -> Option<Generation> {
        let snapshot = self.store.snapshot().ok().filter(|_| !options.full)?;
        self.is_fresh_with(&snapshot, options).then(|| snapshot.generation())
    }

    fn is_fresh_with(&self, snapshot: &Snapshot, options: &Options<'_>) -> bool {
        let Ok(Some(base)) = Base::load(snapshot) else { return false };
        self.survey(Some(&base), options, None).is_ok_and(|(_, survey)| survey.is_fresh(&base).unwrap_or(false))
    }

    /// A SCIP index is no part of a recorded tree.
    fn imported(&self) -> Arc<crate::scip::Imported> {
        if self.recorded.is_some() { Arc::default() } else { self.scip.current(&self.root) }
    }

    pub(crate) fn workspace(&self) -> Result<Workspace> {
        Ok(match &self.recorded {
            Some(tree) => Workspace::recorded(self.root.clone(), tree.clone())?,
            None => Workspace::open(self.root.clone())?.overlaid(self.overlay.clone()),
        })
    }

    fn survey(
        &self,
        base: Option<&Base<'_>>,
        options: &Options<'_>,
        last_scan: Option<(Generation, Scan)>,
    ) -> Result<(Tree, Survey)> {
        options.report(Phase::Scanning, 0, 0);
        let workspace = self.workspace()?;
        let generation = base.map(|base| base.snapshot.generation());
        let last_scan = last_scan.filter(|(scanned, _)| options.is_watched && Some(*scanned) == generation);
        self.pool()?.install(|| {
            let tree = Tree::scan(workspace, self.imported(), last_scan.map(|(_, scan)| scan), options.touched);
            let survey = Survey::take(&tree, base, &self.caches, options)?;
            Ok((tree, survey))
        })
    }

    /// The result leaves out what the survey tells.
    fn write(
        &self,
        lock: WriteLock,
        tree: &Tree,
        survey: Survey,
        base: Option<Snapshot>,
        options: &Options<'_>,
        has_raced: bool,
    ) -> std::result::Result<Update, Interruption> {
        let writer = if base.is_some() { lock.amend()? } else { lock.rebuild()? };
        let environment = &survey.state.environment;
        let layout = environment.publish(&tree.workspace, &survey.state.applications);
        let changed_bytes: u64 = survey.changed.iter().map(|file| file.stamp.size).sum();
        let passes = Passes {
            tree,
            environment,
            dependents: base.as_ref().map(|snapshot| Dependents { snapshot, layout: &layout }),
            jars: &self.jars,
            pool: self.pool()?,
            options,
            keeps_texts: has_raced || changed_bytes <= KEPT_TEXT_BYTES,
        };
        let Written { mut writer, layout, applications, rebound, relinked } = passes.run(&survey, writer)?;
        // An open snapshot would keep the commit from emptying the log.
        drop(base);

        options.report(Phase::Committing, 0, 0);
        for (path, stamp) in &survey.restamped {
            writer.restamp(path, stamp)?;
        }
        let mut state = State { applications, ..survey.state };
        state.jar_problems.add(&self.jars, &state.environment);
        writer.set_state(state.to_bytes())?;
        let generation = self.pool()?.install(|| writer.commit(&layout, &state.report(&tree.scan)))?;
        Ok(Update { generation, rebound, relinked, ..Update::default() })
    }

    pub(crate) fn pool(&self) -> Result<&ThreadPool> {
        if let Some(pool) = self.pool.get() {
            return Ok(pool);
        }
        let pool = ThreadPoolBuilder::new().stack_size(STACK_BYTES).thread_name(|at| format!("index-{at}")).build();
        pool.map(|pool| self.pool.get_or_init(|| pool)).map_err(|error| Error::Threads(error.to_string()))
    }

    fn last_scan(&self) -> MutexGuard<'_, Option<(Generation, Scan)>> {
        self.last_scan.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

const OTHER_VERSION: &str = "rebuilt the index, which another version of Seamline wrote";

fn is_mostly_changed(tree: &Tree, survey: &Survey) -> bool {
    let outdated = survey.changed.len() + survey.removed.len();
    outdated >= MIN_FILES_TO_REBUILD
        && outdated * 2 > tree.scan.files.iter().filter(|file| tree.language(file.kind).is_some()).count()
}
