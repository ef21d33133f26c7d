//! One root and its index, as the tools see them.

use std::env;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use seamline_corpus::Shelf;
use seamline_git::{Companion, Histories};
use seamline_history::{History, Opened, Revision};
use seamline_indexer::{Indexer, Options, Since, Update};
use seamline_lsp::Servers;
use seamline_model::Generation;
use seamline_query::{
    Committed, Failure, HopRun, Host, Need, Reply, Setting, Summarize, TIME_LIMIT_VARIABLE, ToolSet, View,
};
use seamline_semantic::Lane;
use seamline_store::{FileEntry, Past, Snapshot, Store};
use seamline_watch::{Delay, Method, Request, Watcher};
use seamline_workspace::{FileKind, Root, RootError, ToolDefault, Workspace};

use crate::progress::{self, Bar};
use crate::{snapshots, usage, vectors};

/// How long a call over MCP waits for the index before it answers from what there is.
const PATIENCE: Duration = Duration::from_secs(2);

/// How much longer a search waits for vectors, before it goes by words alone.
const VECTOR_PATIENCE: Duration = Duration::from_secs(1);

/// How long a call may read the graph, unless the environment says otherwise.
const TIME_LIMIT: Duration = Duration::from_secs(30);

/// What is done about changed files before a snapshot is read.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Freshness {
    /// They are indexed.
    Update,
    /// A watcher indexes them as they are saved, and is briefly waited for.
    Watch,
    /// They are named. The index is built only if there is none to read.
    Report,
    /// They are named, and nothing is ever written.
    Frozen,
    /// Nothing: the caller has just updated the index.
    Trust,
}

/// Why there is no root to answer about.
#[derive(Clone)]
pub(crate) enum Unavailable {
    Ambiguous { message: String, projects: Vec<String> },
    Other(String),
}

impl From<RootError> for Unavailable {
    fn from(error: RootError) -> Self {
        Self::Other(error.to_string())
    }
}

impl From<&Unavailable> for Failure {
    fn from(cause: &Unavailable) -> Self {
        match cause {
            Unavailable::Ambiguous { message, projects } => Self::ambiguous_project(message, projects.clone()),
            Unavailable::Other(message) => Self::new(message),
        }
    }
}

pub(crate) struct Project {
    /// A root that will not do is reported by each reply that needs it.
    indexer: Result<Arc<Indexer>, Unavailable>,
    watcher: Option<Watcher>,
    freshness: Freshness,
    sets: Vec<ToolSet>,
    histories: Histories,
    history: Result<History, Unavailable>,
    /// Whether a commit without a snapshot gets one when it is asked about.
    takes_snapshots: bool,
    /// The snapshot that stands in for the work tree.
    pinned: Option<Arc<Opened>>,
    hop_run: Mutex<HopRun>,
    lane: Option<Arc<Lane>>,
    servers: Option<Servers>,
    corpus: Option<Arc<Shelf>>,
}

impl Project {
    pub(crate) fn open(root: Option<&Path>, freshness: Freshness) -> Self {
        Self::new(Root::select(root).map_err(Unavailable::from), freshness, ToolSet::ALL.to_vec())
    }

    pub(crate) fn new(root: Result<Root, Unavailable>, freshness: Freshness, sets: Vec<ToolSet>) -> Self {
        let mut indexer = root.map(|root| {
            let open = if freshness == Freshness::Frozen { Store::read_only } else { Store::open };
            // The store makes no folder above a `.seamline`, lest it bring back a root that is gone.
            let moved = root.index_dir().parent().filter(|parent| *parent != root.path());
            if let Some(parent) = moved.filter(|_| freshness != Freshness::Frozen) {
                // The store reports a folder that it can't use.
                let _ = std::fs::create_dir_all(parent);
            }
            let store = open(root.index_dir().to_owned());
            Arc::new(Indexer::new(root, store))
        });
        let method = if env::var_os("SEAMLINE_WATCH").is_some_and(|value| value == "scan") {
            Method::Scans
        } else {
            Method::Events
        };
        let to_watch = indexer.as_ref().ok().filter(|_| freshness == Freshness::Watch);
        let watcher =
            to_watch.map(|indexer| Watcher::start(indexer.clone(), method)).transpose().unwrap_or_else(|error| {
                indexer = Err(Unavailable::Other(format!("cannot start a thread to index with: {error}")));
                None
            });
        let patience = watcher.as_ref().map(|_| VECTOR_PATIENCE);
        let lane = indexer.as_ref().ok().map(|indexer| Arc::new(Lane::new(indexer.store().clone(), patience)));
        if let (Ok(indexer), Some(lane), Some(_)) = (&indexer, &lane, &watcher) {
            vectors::prepare(Arc::downgrade(indexer), lane.clone());
        }
        Self {
            lane,
            history: indexer.clone().map(History::new),
            takes_snapshots: false,
            pinned: None,
            indexer,
            watcher,
            freshness,
            sets,
            histories: Histories::default(),
            hop_run: Mutex::default(),
            servers: None,
            corpus: None,
        }
    }

    /// Lets calls start language servers, and wait this long for them.
    pub(crate) fn with_language_servers(self, limit: Duration) -> Self {
        let servers = self.root().ok().map(|root| Servers::new(root.path(), Box::new(|name| env::var_os(name)), limit));
        Self { servers, ..self }
    }

    pub(crate) fn with_corpus(self, corpus: Option<Arc<Shelf>>) -> Self {
        Self { corpus, ..self }
    }

    pub(crate) fn taking_snapshots(self, takes_snapshots: bool) -> Self {
        Self { takes_snapshots, ..self }
    }

    pub(crate) fn pinned(self, revision: Option<Revision<'_>>) -> Result<Self, Failure> {
        let Some(revision) = revision else { return Ok(self) };
        Ok(Self { pinned: Some(self.history()?.find(revision).map_err(snapshots::failure)?), ..self })
    }

    pub(crate) fn history(&self) -> Result<&History, Failure> {
        Ok(self.history.as_ref()?)
    }

    /// Makes a call of a tool, and keeps track of it.
    pub(crate) fn answer(&self, call: impl FnOnce(&Self) -> Reply) -> Reply {
        let start = Instant::now();
        let reply = call(self);
        self.hop_run.lock().unwrap_or_else(PoisonError::into_inner).follow(reply.facts.walk.as_ref());
        if let Some(root) = self.root().ok().filter(|_| self.freshness != Freshness::Frozen) {
            usage::record(root, &reply, start.elapsed(), self.freshness == Freshness::Watch);
        }
        reply
    }

    pub(crate) fn root(&self) -> Result<&Root, Failure> {
        Ok(self.indexer()?.root())
    }

    pub(crate) fn workspace(&self) -> Result<Workspace, Failure> {
        Workspace::open(self.root()?.clone()).map_err(|error| Failure::new(error.to_string()))
    }

    fn indexer(&self) -> Result<&Indexer, Failure> {
        Ok(self.indexer.as_ref()?)
    }

    pub(crate) fn update(&self, full: bool, touched: &[String]) -> Result<Update, Failure> {
        let bar = Bar::on_terminal();
        let show = |progress| bar.iter().for_each(|bar| bar.show(progress));
        self.indexer()?.update(&Options { full, touched, progress: Some(&show), ..Options::default() }).map_err(failure)
    }

    pub(crate) fn import_scip(&self, files: &[PathBuf], replaces: bool) -> Result<(), Failure> {
        if files.is_empty() && !replaces {
            return Ok(());
        }
        self.indexer()?.import_scip(files, replaces).map_err(failure)
    }

    /// The files that a request's words name, by a path or the end of one, alone or with a line: `Cart.java:42`.
    fn named_files(&self, words: &[&str]) -> Result<Vec<String>, Failure> {
        let indexer = self.indexer()?;
        let root = indexer.root();
        let paths = words.iter().map(|word| word.trim().trim_end_matches(|c: char| c.is_ascii_digit() || c == ':'));
        let (whole, ends): (Vec<_>, Vec<_>) =
            paths.filter(|path| FileKind::of(path).is_some()).partition(|path| root.path().join(path).is_file());
        let mut named: Vec<_> = whole.iter().filter_map(|path| root.relative(Path::new(path))).collect();
        if !ends.is_empty() {
            // An index that can't be read is reported, or rebuilt, when the view is taken.
            let files = indexer.store().snapshot().and_then(|snapshot| snapshot.files()).unwrap_or_default();
            let paths = files.iter().map(|file| &file.path);
            named.extend(paths.filter(|path| ends.iter().any(|end| Path::new(path).ends_with(end))).cloned());
        }
        Ok(named)
    }
}

impl Host for Project {
    fn tool_sets(&self) -> &[ToolSet] {
        &self.sets
    }

    fn generation(&self) -> Generation {
        let snapshot = self.indexer.as_ref().ok().and_then(|indexer| indexer.store().snapshot().ok());
        snapshot.map(|snapshot| snapshot.generation()).unwrap_or_default()
    }

    fn view(&self, need: Need) -> Result<View, Failure> {
        if let Some(pinned) = self.pinned.clone() {
            let (_, snapshot) = self.history()?.graph(pinned, need.rebuild).map_err(snapshots::failure)?;
            return Ok(View { snapshot, changed_files: Vec::new(), notice: None, delay: None });
        }
        let (indexer, paths) = (self.indexer()?, self.named_files(need.words)?);
        if let Some(watcher) = &self.watcher {
            return watched_view(watcher, Request { patience: PATIENCE, paths: &paths, rebuild: need.rebuild });
        }
        let is_missing = || matches!(indexer.store().snapshot(), Err(seamline_store::Error::Missing { .. }));
        let notice = match self.freshness {
            Freshness::Frozen => None,
            _ if need.rebuild => {
                self.update(true, &[]).map(|_| Some("The index could not be read, and was rebuilt.".to_owned()))?
            }
            Freshness::Report if is_missing() => self.update(false, &[])?.notice,
            Freshness::Update => self.update(false, &paths)?.notice,
            _ => None,
        };
        let snapshot = indexer.store().snapshot()?;
        let is_checked = matches!(self.freshness, Freshness::Report | Freshness::Frozen);
        let changed_files =
            if is_checked { indexer.changed_files(&snapshot, &paths).map_err(failure)? } else { Vec::new() };
        Ok(View { snapshot, changed_files, notice, delay: None })
    }

    fn committed(&self, name: &str, repo: Option<&str>, need: Need) -> Result<Committed, Failure> {
        let (history, revision) = (self.history()?, Revision { name, repo });
        let found = if self.takes_snapshots { history.find_or_take(revision) } else { history.find(revision) };
        let (opened, snapshot) = found.and_then(|it| history.graph(it, need.rebuild)).map_err(snapshots::failure)?;
        Ok(Committed { snapshot, commit: Box::new(snapshots::Sources(opened)) })
    }

    fn time_limit(&self) -> Result<Option<Duration>, Failure> {
        // `index` and `status` are not queries.
        if matches!(self.freshness, Freshness::Trust | Freshness::Report) {
            return Ok(None);
        }
        let Some(set) = env::var_os(TIME_LIMIT_VARIABLE).filter(|set| !set.is_empty()) else {
            return Ok(Some(TIME_LIMIT));
        };
        let milliseconds = set.to_string_lossy().trim().parse().map_err(|_| {
            Failure::new(format!("{TIME_LIMIT_VARIABLE} is `{}`. Set it to a number of milliseconds.", set.display()))
        })?;
        Ok(Some(Duration::from_millis(milliseconds)))
    }

    /// Read for each call, so that an edit counts at once.
    fn defaults(&self, tool: &str) -> Result<Vec<Setting>, Failure> {
        if !ToolDefault::TOOLS.contains(&tool) {
            return Ok(Vec::new());
        }
        let workspace = self.workspace()?;
        let defaults = workspace.tool_defaults().iter().filter(|default| default.tool == tool);
        Ok(defaults.map(|it| Setting { key: it.key.clone(), value: it.value.clone(), line: it.line }).collect())
    }

    fn hop_run(&self) -> HopRun {
        self.hop_run.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    fn relative(&self, path: &str) -> Option<String> {
        self.indexer.as_ref().ok()?.root().relative(Path::new(path))
    }

    fn exists(&self, path: &str) -> bool {
        self.indexer.as_ref().is_ok_and(|indexer| indexer.root().path().join(path).exists())
    }

    #[cfg(unix)]
    fn is_executable(&self, path: &str) -> bool {
        use std::os::unix::fs::PermissionsExt;
        let file = self.indexer.as_ref().ok().and_then(|indexer| indexer.root().path().join(path).metadata().ok());
        file.is_some_and(|file| file.permissions().mode() & 0o100 != 0)
    }

    fn companions(&self, paths: &[&str]) -> Result<Vec<Companion>, Failure> {
        self.histories.companions(self.indexer()?.root().path(), paths).map_err(|error| Failure::new(error.to_string()))
    }

    fn past(&self, snapshot: &Snapshot, base: &str) -> Result<Past, Failure> {
        self.indexer()?.past(snapshot, Since::Fork(base)).map_err(failure)
    }

    fn with_summaries(&self, snapshot: &Snapshot, work: &mut dyn FnMut(&Summarize)) -> Result<(), Failure> {
        self.indexer()?.with_summaries(snapshot, work).map_err(failure)
    }

    fn lane(&self) -> Option<&Lane> {
        self.lane.as_deref()
    }

    fn corpus(&self) -> Option<&Shelf> {
        self.corpus.as_deref()
    }

    fn language_servers(&self) -> Result<Option<&Servers>, Failure> {
        self.root().map(|_| self.servers.as_ref())
    }

    fn source(&self, snapshot: &Snapshot, file: &FileEntry) -> Option<String> {
        match &self.pinned {
            Some(pinned) => pinned.source(snapshot, file),
            None => self.indexer.as_ref().ok()?.source(snapshot, file),
        }
    }
}

fn watched_view(watcher: &Watcher, request: Request) -> Result<View, Failure> {
    let seamline_watch::View { snapshot, changed_files, delay, notice } = watcher.view(request).map_err(failure)?;
    match (snapshot, delay) {
        (Some(snapshot), delay) => {
            let delay = delay.filter(|_| !changed_files.is_empty()).map(|delay| match delay {
                Delay::Updating(at) => {
                    format!("The index is catching up ({}). Ask again shortly.", progress::describe(at))
                }
                Delay::Failed(cause) => format!("The index could not be updated: {cause}"),
            });
            Ok(View { snapshot, changed_files, notice, delay })
        }
        (None, Some(Delay::Updating(at))) => Err(Failure::not_indexed_yet(progress::describe(at))),
        (None, Some(Delay::Failed(cause))) => Err(Failure::new(cause)),
        (None, None) => Err(Failure::new("The index is gone. Ask again, and it will be rebuilt.")),
    }
}

fn failure(error: seamline_indexer::Error) -> Failure {
    match error {
        seamline_indexer::Error::Store(error) => error.into(),
        _ => Failure::new(error.to_string()),
    }
}
