//! The roots that one process answers for, and the choice among them. A name is never resolved by a guess, since an
//! answer about the wrong tree looks like any other.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use seamline_corpus::Shelf;
use seamline_query::{Failure, Format, Reply, ToolSet};
use seamline_workspace::Root;
use serde_json::Value;

use crate::project::{Freshness, Project, Unavailable};

/// How long a call waits for a language server that goes on loading afterwards. MCP clients give up after a minute.
const LSP_LIMIT: Duration = Duration::from_secs(30);

/// The same, where the server ends with the call.
const ONE_SHOT_LSP_LIMIT: Duration = Duration::from_mins(5);

pub(crate) struct Projects {
    /// Those that the user gave. Their git worktrees are found when asked for.
    roots: Result<Vec<Root>, Unavailable>,
    /// The roots as they were spelled, since a link has a name of its own.
    spellings: Vec<PathBuf>,
    freshness: Freshness,
    sets: Vec<ToolSet>,
    lsp_limit: Duration,
    corpus: Option<Arc<Shelf>>,
    opened: Mutex<BTreeMap<PathBuf, Arc<Project>>>,
}

impl Projects {
    /// Without `folders`, the root is the one around the current folder.
    pub(crate) fn new(folders: &[PathBuf], freshness: Freshness, sets: Vec<ToolSet>) -> Self {
        let roots = Root::select(folders.first().map(PathBuf::as_path)).and_then(|first| {
            let mut roots = vec![first];
            for folder in folders.iter().skip(1) {
                let root = roots[0].beside(folder)?;
                if !roots.contains(&root) {
                    roots.push(root);
                }
            }
            Ok(roots)
        });
        Self {
            roots: roots.map_err(Unavailable::from),
            spellings: folders.to_vec(),
            // The corpus's tools need no index.
            freshness: if sets == [ToolSet::Corpus] { Freshness::Frozen } else { freshness },
            sets,
            lsp_limit: LSP_LIMIT,
            corpus: None,
            opened: Mutex::default(),
        }
    }

    pub(crate) fn for_one_call(self) -> Self {
        Self { lsp_limit: ONE_SHOT_LSP_LIMIT, ..self }
    }

    pub(crate) fn with_corpus(self, corpus: Option<Arc<Shelf>>) -> Self {
        Self { corpus, ..self }
    }

    pub(crate) fn check_roots(&self) -> Result<(), Failure> {
        self.roots.as_ref().map(drop).map_err(Failure::from)
    }

    pub(crate) fn sets(&self) -> &[ToolSet] {
        &self.sets
    }

    /// Starts to index and watch the roots that the user gave.
    pub(crate) fn open_all(&self) {
        for root in self.roots.iter().flatten() {
            self.open(root);
        }
    }

    pub(crate) fn call(&self, tool: &str, mut arguments: Value, format: Format) -> Reply {
        let name =
            seamline_query::take_project(&mut arguments).map_err(|failure| Unavailable::Other(failure.to_string()));
        let project = match name.and_then(|name| self.choose(name.as_deref())) {
            Ok(root) => self.open(&root),
            // A tool that reads no graph still answers.
            Err(cause) => Arc::new(self.project(Err(cause))),
        };
        project.answer(|project| seamline_query::call(project, tool, &arguments, format))
    }

    fn open(&self, root: &Root) -> Arc<Project> {
        let mut opened = self.opened.lock().unwrap_or_else(PoisonError::into_inner);
        opened.retain(|path, _| path.is_dir());
        let open = || Arc::new(self.project(Ok(root.clone())).with_language_servers(self.lsp_limit));
        opened.entry(root.path().to_owned()).or_insert_with(open).clone()
    }

    fn project(&self, root: Result<Root, Unavailable>) -> Project {
        Project::new(root, self.freshness, self.sets.clone()).with_corpus(self.corpus.clone())
    }

    fn choose(&self, name: Option<&str>) -> Result<Root, Unavailable> {
        let given = self.roots.as_ref().map_err(Clone::clone)?;
        let (known, mut fitting): (Vec<Root>, Vec<Root>) = match name {
            None => (Vec::new(), given.clone()),
            Some(name) => {
                let known = with_worktrees(given);
                let fitting = known.iter().filter(|root| self.is_named(root, name, given)).cloned().collect();
                (known, fitting)
            }
        };
        let paths = |roots: &[Root]| roots.iter().map(|root| root.path().display().to_string()).collect::<Vec<_>>();
        let name = name.map(|name| name.chars().take(200).collect::<String>());
        match (fitting.len(), name) {
            (1, _) if fitting[0].path().is_dir() => Ok(fitting.swap_remove(0)),
            (1, _) => Err(Unavailable::Other(format!(
                "The root {} is gone. Start Seamline on its new place.",
                paths(&fitting)[0]
            ))),
            (0, name) => Err(Unavailable::Other(format!(
                "No project is named `{}`. `project` takes the path or folder name of one of: {}.",
                name.unwrap_or_default(),
                paths(&known[..known.len().min(20)]).join(", ")
            ))),
            (_, name) => Err(Unavailable::Ambiguous {
                message: match name {
                    Some(name) => format!("`{name}` fits several projects. Set `project` to one of their paths."),
                    None => "Several projects are served. Set `project` to one's path or folder name.".to_owned(),
                },
                projects: paths(&fitting),
            }),
        }
    }

    /// A relative path may start from the current folder or from a given root. A bare name is only a folder's name.
    fn is_named(&self, root: &Root, name: &str, given: &[Root]) -> bool {
        let path = Path::new(name);
        let leads_to_root = |path: &Path| Root::open(path).is_ok_and(|found| found.path() == root.path());
        if path.file_name().is_some_and(|last| last == name) {
            let has_name = |folder: &Path| folder.file_name() == path.file_name();
            return has_name(root.path()) || self.spellings.iter().any(|it| has_name(it) && leads_to_root(it));
        }
        given.iter().map(Root::path).chain([Path::new("")]).any(|start| leads_to_root(&start.join(path)))
    }
}

fn with_worktrees(given: &[Root]) -> Vec<Root> {
    let mut all = given.to_vec();
    for tree in given.iter().flat_map(Root::worktrees) {
        if all.iter().all(|root| root.path() != tree) {
            all.extend(given[0].beside(&tree));
        }
    }
    all
}
