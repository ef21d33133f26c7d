//! Hand-made files in a temporary index.

use std::path::PathBuf;

use seamline_model::{Detail, Edge, EdgeKind, Extent, Generation, Key, Language, Node, NodeId, Symbol, SymbolKind};
use seamline_store::{FileEntry, FileRecord, Layout, PackedFile, Report, Result, Store, Writer};
use tempfile::TempDir;

pub(crate) struct Index {
    pub(crate) dir: TempDir,
    pub(crate) store: Store,
}

impl Index {
    pub(crate) fn of(files: &[FileRecord]) -> Result<Self> {
        let dir = tempfile::Builder::new().prefix("an index?#%").tempdir().expect("a temporary folder");
        let index = Self { store: Store::open(dir.path()), dir };
        index.rebuild(files)?;
        Ok(index)
    }

    pub(crate) fn rebuild(&self, files: &[FileRecord]) -> Result<Generation> {
        write(self.store.lock()?.rebuild()?, files)
    }

    pub(crate) fn amend(&self, removed: &[&str], files: &[FileRecord]) -> Result<Generation> {
        let mut writer = self.store.lock()?.amend()?;
        removed.iter().try_for_each(|path| writer.remove(path))?;
        write(writer, files)
    }

    /// Every file of the folder with its bytes, sorted.
    pub(crate) fn contents(&self) -> Vec<(PathBuf, Vec<u8>)> {
        let paths = self.dir.path().read_dir().expect("the folder").map(|entry| entry.expect("an entry").path());
        let mut files: Vec<_> = paths.map(|path| (path.clone(), std::fs::read(path).expect("a file"))).collect();
        files.sort();
        files
    }

    pub(crate) fn database(&self) -> (PathBuf, Vec<u8>) {
        let mut files = self.contents().into_iter();
        files.find(|(path, _)| path.extension().is_some_and(|extension| extension == "db")).expect("a database")
    }
}

fn write(mut writer: Writer, files: &[FileRecord]) -> Result<Generation> {
    files.iter().try_for_each(|file| writer.put(PackedFile::new(file)))?;
    writer.commit(&Layout::default(), &Report::default())
}

pub(crate) fn empty(path: &str, language: Language) -> FileRecord {
    let (scope, content_hash) = Default::default();
    FileRecord::new(FileEntry { path: path.into(), language, module: ".".into(), scope, is_test: false, content_hash })
}

pub(crate) fn symbol(id: NodeId, fqn: &str, symbol: Symbol) -> Node {
    Node { id, fqn: fqn.into(), extent: Extent::default(), detail: Detail::Symbol(symbol) }
}

pub(crate) fn class_id(name: &str) -> NodeId {
    NodeId::symbol(name, name)
}

pub(crate) fn run_id(class: &str) -> NodeId {
    NodeId::symbol(class, "run")
}

/// The file `name` with the class `name`, whose method `run` calls that of each of `callees`.
pub(crate) fn class(name: &str, callees: &[&str]) -> FileRecord {
    let mut file = empty(name, Language::Java);
    let run = Symbol { parent: Some(class_id(name)), ..Symbol::new(SymbolKind::Method, "run") };
    file.code.nodes.push(symbol(class_id(name), name, Symbol::new(SymbolKind::Class, name)));
    file.code.nodes.push(symbol(run_id(name), &format!("{name}#run()"), run));
    for (callee, line) in callees.iter().zip(1..) {
        file.code.edges.push(Edge::plain(EdgeKind::Calls, run_id(name), run_id(callee), line));
        file.dependencies.uses.push(Key::of(callee));
    }
    file
}
