//! A project on disk with its indexer, and the check that an updated index equals a fresh one.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use seamline_indexer::{Indexer, Options, Update};
use seamline_model::{EdgeKind, NodeId};
use seamline_store::{Direction, Snapshot, Store};
use seamline_workspace::{Caches, Root};
use tempfile::TempDir;

pub(crate) struct Project {
    pub(crate) dir: TempDir,
    pub(crate) indexer: Indexer,
    caches: Caches,
}

pub(crate) fn indexer(root: &Path, index: &Path) -> Indexer {
    Indexer::new(Root::open(root).expect("a root"), Store::open(index)).with_caches(Caches::none())
}

/// A POM for the module `name`, which depends on other modules of the project.
pub(crate) fn pom(name: &str, dependencies: &[&str]) -> String {
    let coordinates = |name| format!("<groupId>g</groupId><artifactId>{name}</artifactId><version>1</version>");
    let dependency = |name| format!("<dependency>{}</dependency>", coordinates(name));
    let dependencies: String = dependencies.iter().copied().map(dependency).collect();
    format!("<project>{}<dependencies>{dependencies}</dependencies></project>", coordinates(name))
}

impl Project {
    /// Writes the files, and does not index them.
    pub(crate) fn new(files: &[(&str, &str)]) -> Self {
        let dir = tempfile::tempdir().expect("a temporary folder");
        let project = Self { indexer: indexer(dir.path(), &dir.path().join(".seamline")), dir, caches: Caches::none() };
        for (path, text) in files {
            project.write(path, text);
        }
        project
    }

    pub(crate) fn indexed(files: &[(&str, &str)]) -> Self {
        let project = Self::new(files);
        project.update();
        project
    }

    /// Goes on with a new indexer, as another process would.
    pub(crate) fn with_caches(self, caches: Caches) -> Self {
        let indexer = indexer(self.dir.path(), &self.path(".seamline")).with_caches(caches.clone());
        Self { indexer, caches, ..self }
    }

    pub(crate) fn path(&self, path: &str) -> PathBuf {
        self.dir.path().join(path)
    }

    pub(crate) fn write(&self, path: &str, text: &str) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().expect("a folder")).and_then(|()| fs::write(&path, text)).expect("a write");
    }

    pub(crate) fn remove(&self, path: &str) {
        fs::remove_file(self.path(path)).expect("a file to remove");
    }

    #[track_caller]
    pub(crate) fn update(&self) -> Update {
        self.update_with(&Options::default())
    }

    /// Also requires the result to equal a fresh index.
    #[track_caller]
    pub(crate) fn update_with(&self, options: &Options<'_>) -> Update {
        let update = self.indexer.update(options).expect("an update");
        let elsewhere = tempfile::tempdir().expect("a temporary folder");
        let fresh = indexer(self.dir.path(), elsewhere.path()).with_caches(self.caches.clone());
        fresh.update(&Options::default()).expect("a full build");
        let [updated, fresh] = [&self.indexer, &fresh].map(|indexer| dump(&indexer.store().snapshot()?));
        let [updated, fresh] = [updated, fresh].map(|dump| dump.expect("a readable index"));
        for (updated, fresh) in updated.lines().chain(["the end"]).zip(fresh.lines().chain(["the end"])) {
            assert_eq!(updated, fresh, "the updated index (left) differs from a fresh one (right)");
        }
        update
    }

    pub(crate) fn snapshot(&self) -> Snapshot {
        self.indexer.store().snapshot().expect("a snapshot")
    }

    pub(crate) fn changed_files(&self) -> Vec<String> {
        self.indexer.changed_files(&self.snapshot(), &[]).expect("a freshness check")
    }

    /// The FQNs of the callers of `fqn`, which `file` declares.
    pub(crate) fn callers(&self, file: &str, fqn: &str) -> Vec<String> {
        let edges = self.snapshot().edges(NodeId::symbol(file, fqn), Direction::In, &[EdgeKind::Calls]).expect("edges");
        edges.iter().map(|edge| edge.holder().node(edge.from).expect("a caller").fqn.clone()).collect()
    }
}

/// All that a query can see, a fact to a line.
fn dump(snapshot: &Snapshot) -> seamline_store::Result<String> {
    let mut out = format!("{:?}\n{:?}\n", snapshot.layout(), snapshot.report()?);
    for entry in snapshot.files()? {
        let file = snapshot.file(&entry.path)?.expect("a listed file");
        let mut line = |fact: &dyn std::fmt::Debug| writeln!(out, "{}: {fact:?}", entry.path).expect("a string");
        line(&entry);
        for node in file.nodes().chain(file.library_nodes()) {
            line(&snapshot.node(node.id)?);
            line(&snapshot.edges(
                node.id,
                Direction::In,
                &[EdgeKind::Calls, EdgeKind::Extends, EdgeKind::Overrides, EdgeKind::HttpCalls, EdgeKind::AsyncCalls],
            )?);
        }
        file.edges().for_each(|edge| line(&edge));
        file.unresolved().for_each(|site| line(&site));
        file.gaps().for_each(|gap| line(&gap));
        line(&snapshot.dependencies(&entry.path)?.exports);
    }
    let hits = snapshot.search(&seamline_text::query_terms("run get string"))?;
    Ok(format!("{out}{hits:#?}\n{:?}\n{:?}", snapshot.counts()?, snapshot.names()?))
}
