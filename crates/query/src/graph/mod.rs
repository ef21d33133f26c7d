//! One snapshot, with the small steps through it that several tools take.

mod nodes;

use std::cell::OnceCell;
use std::ops::Deref;
use std::sync::Arc;
use std::time::Duration;

use seamline_git::Companion;
use seamline_model::{EdgeKind, Gap, Node, NodeId, NodeKind};
use seamline_semantic::Space;
use seamline_store::{Direction, FileEntry, Module, Report, Select, Snapshot, Stored, StoredFile};

pub(crate) use self::nodes::{
    body_edges, enclosing, has_modifier, is_callable, is_instance_method, is_synthetic, is_test, is_type, members,
    names_by_file, own_role, parent, sender, simple_name, split_package,
};
use crate::connection::{self, Connection};
use crate::deadline::Deadline;
use crate::failure::{Failure, Result};
use crate::spelling::quoted;
use crate::wildcard::Pattern;
use crate::{Commit, Committed, Host, View};

pub(crate) struct Graph<'h> {
    host: &'h dyn Host,
    pub(crate) view: View,
    /// Absent for the work tree's graph.
    commit: Option<Box<dyn Commit>>,
    pub(crate) deadline: Option<Deadline>,
    gaps: OnceCell<Vec<Stored<Gap>>>,
    report: OnceCell<Report>,
    routes: OnceCell<Vec<Stored<Node>>>,
    connections: OnceCell<Vec<Connection>>,
}

impl Deref for Graph<'_> {
    type Target = Snapshot;

    fn deref(&self) -> &Snapshot {
        &self.view.snapshot
    }
}

impl<'h> Graph<'h> {
    pub(crate) fn new(host: &'h dyn Host, view: View) -> Self {
        Self {
            host,
            view,
            commit: None,
            deadline: None,
            gaps: OnceCell::new(),
            report: OnceCell::new(),
            routes: OnceCell::new(),
            connections: OnceCell::new(),
        }
    }

    pub(crate) fn of_commit(host: &'h dyn Host, Committed { snapshot, commit }: Committed) -> Self {
        let notice = commit.repo().map(|repo| format!("The snapshot holds {} and no other repository.", quoted(repo)));
        let view = View { snapshot, changed_files: Vec::new(), notice, delay: None };
        Self { commit: Some(commit), ..Self::new(host, view) }
    }

    /// The full hash of the commit that it is of.
    pub(crate) fn sha(&self) -> Option<&str> {
        self.commit.as_ref().map(|commit| commit.sha())
    }

    pub(crate) fn repo(&self) -> Option<&str> {
        self.commit.as_ref()?.repo()
    }

    pub(crate) fn within(self, limit: Option<Duration>) -> Self {
        Self { deadline: limit.map(Deadline::after), ..self }
    }

    /// A path argument, as the index would spell it. The file need not exist.
    pub(crate) fn path_in_root(&self, path: &str) -> Result<String> {
        self.host.relative(path).ok_or_else(|| {
            Failure::new(format!("The path {} leads out of the root. Give a path within it.", quoted(path)))
        })
    }

    pub(crate) fn exists(&self, path: &str) -> bool {
        match &self.commit {
            Some(commit) => commit.exists(path),
            None => self.host.relative(path).is_some_and(|path| self.host.exists(&path)),
        }
    }

    pub(crate) fn is_executable(&self, path: &str) -> bool {
        self.host.relative(path).is_some_and(|path| self.host.is_executable(&path))
    }

    pub(crate) fn companions(&self, paths: &[&str]) -> Result<Vec<Companion>> {
        self.host.companions(paths)
    }

    pub(crate) fn source(&self, file: &FileEntry) -> Option<String> {
        self.reader()(file)
    }

    /// The same as `source`, for any thread.
    pub(crate) fn reader(&self) -> impl Fn(&FileEntry) -> Option<String> + Sync {
        let (host, commit, snapshot) = (self.host, self.commit.as_deref(), &self.view.snapshot);
        move |file| commit.map_or_else(|| host.source(snapshot, file), |commit| commit.source(snapshot, file))
    }

    pub(crate) fn vectors(&self) -> Result<Option<Result<Arc<Space>, String>>> {
        let read = self.reader();
        self.host.lane().map(|lane| Ok(lane.space(self, &read)?)).transpose()
    }

    pub(crate) fn all_gaps(&self) -> Result<&[Stored<Gap>]> {
        cached(&self.gaps, || self.gaps())
    }

    /// What went wrong outside the indexed files.
    pub(crate) fn trouble(&self) -> Result<&Report> {
        if let Some(report) = self.report.get() {
            return Ok(report);
        }
        let report = self.report()?;
        Ok(self.report.get_or_init(|| report))
    }

    pub(crate) fn routes(&self) -> Result<&[Stored<Node>]> {
        cached(&self.routes, || self.nodes(Select::Kind(NodeKind::Route)))
    }

    pub(crate) fn connections(&self) -> Result<&[Connection]> {
        cached(&self.connections, || connection::all(self))
    }

    /// A node that `file` mentions, which is often its own.
    pub(crate) fn node_from(&self, file: &StoredFile, id: NodeId) -> Result<Option<Stored<Node>>> {
        Ok(match file.node(id) {
            Some(node) => Some(node),
            None => self.node(id)?,
        })
    }

    /// The symbols with exactly this simple name, the project's first.
    pub(crate) fn named(&self, name: &str) -> Result<Vec<Stored<Node>>> {
        let mut nodes = self.nodes(Select::Name(name))?;
        nodes.retain(|node| simple_name(node) == name);
        Ok(nodes)
    }

    /// The project's declarations that a method overrides, however far up, the nearest first.
    pub(crate) fn overridden(&self, method: &Stored<Node>) -> Result<Vec<Stored<Node>>> {
        self.above(method, &[EdgeKind::Overrides])
    }

    /// The project's supertypes of a type, the nearest first.
    pub(crate) fn ancestors(&self, ty: &Stored<Node>) -> Result<Vec<Stored<Node>>> {
        self.above(ty, &[EdgeKind::Extends, EdgeKind::Implements])
    }

    fn above(&self, start: &Stored<Node>, kinds: &[EdgeKind]) -> Result<Vec<Stored<Node>>> {
        let mut found = vec![start.clone()];
        let mut next = 0;
        while let Some(id) = found.get(next).map(|node| node.id) {
            for edge in self.edges(id, Direction::Out, kinds)? {
                if found.iter().all(|known| known.id != edge.to) {
                    found.extend(self.node(edge.to)?.filter(|node| node.file().is_some()));
                }
            }
            next += 1;
        }
        Ok(found.split_off(1))
    }

    /// The file's service, or its module where it is in none.
    pub(crate) fn owner<'a>(&'a self, file: &'a FileEntry) -> &'a str {
        self.layout().service(file).unwrap_or(&file.module)
    }

    fn service_names(&self, file: &FileEntry) -> impl Iterator<Item = &str> {
        self.layout().runner(file).into_iter().flat_map(names_of)
    }

    /// Whether `name` is the file's service, by any of its names.
    pub(crate) fn in_service(&self, file: &FileEntry, name: &str) -> bool {
        self.service_names(file).any(|known| known.eq_ignore_ascii_case(name))
    }

    /// The same for a host with unknown parts.
    pub(crate) fn could_name_service(&self, file: &FileEntry, host: &str) -> bool {
        let pattern = Pattern::open(host);
        self.in_service(file, host) || self.service_names(file).any(|known| pattern.matches(known))
    }

    /// The service that goes by this name.
    pub(crate) fn service_named(&self, name: &str) -> Option<&str> {
        let is_named = |module: &&Module| names_of(module).any(|known| known.eq_ignore_ascii_case(name));
        self.layout().modules.iter().find(is_named)?.service.as_deref()
    }

    /// Whether two names are of one service.
    pub(crate) fn same_service(&self, one: &str, other: &str) -> bool {
        one == other
            || self.layout().modules.iter().any(|module| {
                let has = |name| names_of(module).any(|known| known.eq_ignore_ascii_case(name));
                has(one) && has(other)
            })
    }
}

/// All the names of a module's service.
pub(crate) fn names_of(module: &Module) -> impl Iterator<Item = &str> {
    module.service.iter().chain(&module.service_aliases).map(AsRef::as_ref)
}

pub(crate) fn cached<T, E>(cell: &OnceCell<Vec<T>>, load: impl FnOnce() -> Result<Vec<T>, E>) -> Result<&[T]>
where
    Failure: From<E>,
{
    if let Some(items) = cell.get() {
        return Ok(items);
    }
    let items = load()?;
    Ok(cell.get_or_init(|| items))
}

/// Whether `name` is the file's module, by its path or the last part of that.
pub(crate) fn in_module(file: &FileEntry, name: &str) -> bool {
    !name.is_empty() && (file.module == name || file.module.rsplit('/').next() == Some(name))
}
