//! What a tool needs from the program that runs it.

use std::cell::OnceCell;
use std::time::Duration;

use seamline_corpus::Shelf;
use seamline_git::Companion;
use seamline_lsp::Servers;
use seamline_model::Generation;
use seamline_model::summary::OrderedSummary;
use seamline_semantic::Lane;
use seamline_store::{FileEntry, Past, Snapshot};

use crate::failure::{Cause, Failure, Result};
use crate::graph::Graph;
use crate::{HopRun, Setting, ToolSet};

pub trait Host: Sync {
    /// The sets whose tools may be called.
    fn tool_sets(&self) -> &[ToolSet];

    /// The last committed generation, for a reply that reads no graph. It never waits.
    fn generation(&self) -> Generation;

    /// The graph to answer from.
    fn view(&self, need: Need) -> Result<View, Failure>;

    /// The stored snapshot of a commit. `repo` is the repository's folder, in a root that holds several.
    fn committed(&self, _revision: &str, _repo: Option<&str>, _need: Need) -> Result<Committed, Failure> {
        Err(Failure::caused(Cause::Unsupported, "This host keeps no snapshots of commits."))
    }

    /// How long a call may take, from when it has its view.
    fn time_limit(&self) -> Result<Option<Duration>, Failure> {
        Ok(None)
    }

    /// The project's own defaults for a tool's arguments.
    fn defaults(&self, _tool: &str) -> Result<Vec<Setting>, Failure> {
        Ok(Vec::new())
    }

    /// The hops that the session's latest calls took.
    fn hop_run(&self) -> HopRun {
        HopRun::default()
    }

    /// A path as the index would spell it, with `..` and links resolved. `None` if it leads out of the root.
    fn relative(&self, path: &str) -> Option<String> {
        Some(path.to_owned())
    }

    /// Whether the root holds a file or a folder at this path now, indexed or not.
    fn exists(&self, _path: &str) -> bool {
        false
    }

    fn is_executable(&self, _path: &str) -> bool {
        false
    }

    /// The files that git has seen change along with these.
    fn companions(&self, _paths: &[&str]) -> Result<Vec<Companion>, Failure> {
        Ok(Vec::new())
    }

    /// The tree as it was where its history left that of the revision `base`.
    fn past(&self, _snapshot: &Snapshot, _base: &str) -> Result<Past, Failure> {
        Ok(Past::default())
    }

    /// Runs `work` with a way to summarize the snapshot's Java files.
    fn with_summaries(&self, _snapshot: &Snapshot, work: &mut dyn FnMut(&Summarize)) -> Result<(), Failure> {
        work(&|files| vec![None; files.len()]);
        Ok(())
    }

    /// What gives vectors to search, if the host has any.
    fn lane(&self) -> Option<&Lane> {
        None
    }

    /// The corpus that the user named.
    fn corpus(&self) -> Option<&Shelf> {
        None
    }

    /// The root's language servers, if the host runs any.
    fn language_servers(&self) -> Result<Option<&Servers>, Failure> {
        Ok(None)
    }

    /// A file's text with its secrets masked, unless it has changed since the snapshot.
    fn source(&self, snapshot: &Snapshot, file: &FileEntry) -> Option<String>;
}

/// Gives a summary for each file, unless it cannot be read as it was indexed.
pub type Summarize<'a> = dyn Fn(&[&FileEntry]) -> Vec<Option<OrderedSummary>> + 'a;

/// What a call needs of its graph.
#[derive(Clone, Copy, Default)]
pub struct Need<'a> {
    /// Set on a second try, after the first met a damaged index.
    pub rebuild: bool,
    /// The request's strings. Those that name a file make the host compare that file by content.
    pub words: &'a [&'a str],
}

/// A snapshot, and how it stands to the files as they are now.
pub struct View {
    pub snapshot: Snapshot,
    /// Any of these makes an answer `stale`.
    pub changed_files: Vec<String>,
    /// Something that the caller should hear of, such as why the index was rebuilt.
    pub notice: Option<String>,
    /// Why the changed files are not in the snapshot yet, and how far along that is.
    pub delay: Option<String>,
}

/// The graph of a commit.
pub struct Committed {
    pub snapshot: Snapshot,
    pub commit: Box<dyn Commit>,
}

/// The files that a commit's graph was read from.
pub trait Commit: Sync {
    /// The full hash.
    fn sha(&self) -> &str;

    /// The folder of its repository, if that lies below the root.
    fn repo(&self) -> Option<&str>;

    /// Whether it has a file or a folder at this path, indexed or not.
    fn exists(&self, path: &str) -> bool;

    /// A file's text with its secrets masked.
    fn source(&self, snapshot: &Snapshot, file: &FileEntry) -> Option<String>;
}

/// One call's access to its host. The graph is opened on first use, so that a call with bad arguments, or one
/// that needs no graph, never waits for an index.
pub(crate) struct Context<'h> {
    pub(crate) host: &'h dyn Host,
    need: Need<'h>,
    graph: OnceCell<Graph<'h>>,
    committed: OnceCell<Graph<'h>>,
}

impl<'h> Context<'h> {
    pub(crate) fn new(host: &'h dyn Host, need: Need<'h>) -> Self {
        Self { host, need, graph: OnceCell::new(), committed: OnceCell::new() }
    }

    pub(crate) fn graph(&self) -> Result<&Graph<'h>> {
        if let Some(graph) = self.opened_graph() {
            return Ok(graph);
        }
        let limit = self.host.time_limit()?;
        let view = self.host.view(self.need)?;
        Ok(self.graph.get_or_init(|| Graph::new(self.host, view).within(limit)))
    }

    /// The graph of a commit's snapshot, or without one that of the work tree. A call reads one commit: from here on
    /// `graph` gives it too, and the reply names it.
    pub(crate) fn graph_at(&self, revision: Option<&str>) -> Result<&Graph<'h>> {
        match revision.map(str::trim).filter(|revision| !revision.is_empty() && self.committed.get().is_none()) {
            Some(revision) => self.open_commit(revision, None).map(|graph| self.committed.get_or_init(|| graph)),
            None => self.graph(),
        }
    }

    pub(crate) fn open_commit(&self, revision: &str, repo: Option<&str>) -> Result<Graph<'h>> {
        let limit = self.host.time_limit()?;
        Ok(Graph::of_commit(self.host, self.host.committed(revision, repo, self.need)?).within(limit))
    }

    pub(crate) fn opened_graph(&self) -> Option<&Graph<'h>> {
        self.committed.get().or_else(|| self.graph.get())
    }
}
