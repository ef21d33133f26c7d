//! One generation of the index, read through one transaction.

use std::any::Any;
use std::convert::Infallible;
use std::sync::{Arc, Mutex};

use rusqlite::Connection;
use rustc_hash::{FxHashMap, FxHashSet};
use seamline_model::{Dependencies, Edge, Generation, Key, Node, NodeId, Str};

use crate::codec::{decode, decode_graph, unseal};
use crate::folder::Serial;
use crate::record::decode_dependencies;
use crate::rows::{self, FileId, FileRow, Meta, Part};
use crate::store::guard;
use crate::topic::Topic;
use crate::{
    Counts, Direction, Error, FileEntry, Layout, Recent, Report, Result, Stamp, Store, Stored, StoredFile, database,
    postings,
};

/// Every list that it gives is ordered by file path, then as the file holds its items, so that no answer depends
/// on the order in which files were indexed. Drop it after each reply: the log can't be emptied while it lives.
pub struct Snapshot {
    store: Store,
    /// Absent only during the drop.
    connection: Mutex<Option<Connection>>,
    pub(crate) catalog: Arc<Catalog>,
}

/// What the snapshots of one generation share.
pub(crate) struct Catalog {
    /// Absent for a writer's view of its own transaction.
    serial: Option<Serial>,
    generation: Generation,
    layout: Layout,
    /// The rows that have been read so far.
    rows: Mutex<FxHashMap<FileId, FileRow>>,
    postings: Recent<Key, FileId>,
    memos: Memos,
    /// These four keep decoded files alive, so they are emptied when one has to make room.
    caches: Memos,
    pub(crate) nodes: Recent<NodeId, Stored<Node>>,
    pub(crate) named: Recent<Key, Stored<Node>>,
    /// With a bit for each kind of edge.
    pub(crate) edges: Recent<(NodeId, Direction, u64), Stored<Edge>>,
}

type Memos = Mutex<Vec<Arc<dyn Any + Send + Sync>>>;

impl Catalog {
    fn new(serial: Option<Serial>, generation: Generation, layout: Layout) -> Arc<Self> {
        let (rows, postings, memos, caches, nodes, named, edges) = Default::default();
        Arc::new(Self { serial, generation, layout, rows, postings, memos, caches, nodes, named, edges })
    }

    fn release_files(&self) {
        guard(&self.caches).clear();
        self.nodes.clear();
        self.named.clear();
        self.edges.clear();
    }
}

impl Snapshot {
    pub(crate) fn begin(store: &Store, serial: Serial) -> Result<Self> {
        let connection = store.connect(serial)?;
        database::begin_read(&connection)?;
        let generation = decode(&rows::meta(&connection, Meta::Generation)?)?;
        let (serial, last) = (Some(serial), guard(&store.0.catalog).clone());
        let catalog = if let Some(last) = last.filter(|last| (last.serial, last.generation) == (serial, generation)) {
            last
        } else {
            let layout = decode(&rows::meta(&connection, Meta::Layout)?)?;
            let catalog = Catalog::new(serial, generation, layout);
            guard(&store.0.catalog).insert(catalog).clone()
        };
        Ok(Self { store: store.clone(), connection: Mutex::new(Some(connection)), catalog })
    }

    /// Reads through a writer's transaction, and shares nothing with other snapshots.
    pub(crate) fn uncommitted(store: &Store, connection: Connection, generation: Generation, layout: Layout) -> Self {
        let catalog = Catalog::new(None, generation, layout);
        Self { store: store.clone(), connection: Mutex::new(Some(connection)), catalog }
    }

    pub(crate) fn into_connection(self) -> Connection {
        guard(&self.connection).take().expect("only the end of a snapshot takes the connection")
    }

    pub fn generation(&self) -> Generation {
        self.catalog.generation
    }

    pub fn layout(&self) -> &Layout {
        &self.catalog.layout
    }

    /// The one value of a type that all the snapshots of this generation share, made when it is first asked for.
    pub fn memo<T: Any + Send + Sync, E>(&self, make: impl FnOnce() -> Result<T, E>) -> Result<Arc<T>, E> {
        self.shared(&self.catalog.memos, make)
    }

    /// The same for a value that holds nodes or edges. It starts afresh when their files need to leave memory.
    pub fn cache<T: Any + Send + Sync + Default>(&self) -> Arc<T> {
        let Ok(cache) = self.shared(&self.catalog.caches, || Ok::<_, Infallible>(T::default()));
        cache
    }

    fn shared<T: Any + Send + Sync, E>(&self, memos: &Memos, make: impl FnOnce() -> Result<T, E>) -> Result<Arc<T>, E> {
        if let Some(known) = guard(memos).iter().find_map(|memo| memo.clone().downcast().ok()) {
            return Ok(known);
        }
        let value = Arc::new(make()?);
        if self.catalog.serial.is_some() {
            guard(memos).push(value.clone());
        }
        Ok(value)
    }

    pub fn report(&self) -> Result<Report> {
        decode(&self.read(|connection| rows::meta(connection, Meta::Report))?)
    }

    pub fn counts(&self) -> Result<Counts> {
        Ok(self.read(rows::counts)?.into_iter().fold(Counts::default(), Counts::plus))
    }

    pub fn files(&self) -> Result<Vec<Arc<FileEntry>>> {
        Ok(self.memo(|| self.read(rows::all_files).map(by_path))?.iter().map(|row| row.entry.clone()).collect())
    }

    pub fn entry(&self, path: &str) -> Result<Option<Arc<FileEntry>>> {
        Ok(self.row(path)?.map(|row| row.entry))
    }

    pub fn file(&self, path: &str) -> Result<Option<StoredFile>> {
        self.row(path)?.map(|row| self.load(&row)).transpose()
    }

    /// The distinct simple names of the project's symbols, sorted.
    pub fn names(&self) -> Result<Vec<Str>> {
        let mut names = FxHashSet::default();
        self.read(|connection| {
            rows::scan_parts(connection, Part::Names, |blob| decode::<Vec<Str>>(blob).map(|some| names.extend(some)))
        })?;
        let mut names: Vec<Str> = names.into_iter().collect();
        names.sort_unstable();
        Ok(names)
    }
}

/// What an update reads.
impl Snapshot {
    /// What was last given to `Writer::set_state`.
    pub fn state(&self) -> Result<Vec<u8>> {
        Ok(unseal(&self.read(|connection| rows::meta(connection, Meta::IndexerState))?)?.to_vec())
    }

    /// What was last given to `Writer::set_estate`.
    pub fn estate(&self) -> Result<Vec<u8>> {
        Ok(unseal(&self.read(|connection| rows::meta(connection, Meta::Estate))?)?.to_vec())
    }

    /// What `Writer::set_ends` keeps, by path.
    pub fn ends(&self) -> Result<Vec<(String, Vec<u8>)>> {
        self.read(rows::all_ends)
    }

    /// Of the files whose path starts with `prefix`, in no order.
    pub fn stamps(&self, prefix: &str) -> Result<Vec<(String, Stamp)>> {
        self.read(|connection| rows::stamps(connection, prefix))
    }

    /// The files with this among their `FileRecord::declared_keys`.
    pub fn declaring(&self, key: Key) -> Result<Vec<Arc<FileEntry>>> {
        self.rows_about([Topic::Declares(key)]).map(entries)
    }

    /// The `FileRecord::declarations` of an indexed file.
    pub fn declarations(&self, file: &FileEntry) -> Result<Vec<u8>> {
        let row = self.row(&file.path)?.ok_or_else(|| Error::damaged("a posted file is gone"))?;
        Ok(unseal(&self.part(row.id, Part::Declarations)?)?.to_vec())
    }

    /// The files whose `Dependencies::uses` has `key`, and also one of `and_any` unless that is empty.
    pub fn users(&self, key: Key, and_any: &[Key]) -> Result<Vec<Arc<FileEntry>>> {
        let mut ids = self.ids_about([Topic::Uses(key)])?;
        if !and_any.is_empty() {
            let others = self.ids_about(and_any.iter().copied().map(Topic::Uses))?;
            ids.retain(|id| others.binary_search(id).is_ok());
        }
        Ok(entries(self.rows(&ids)?))
    }

    /// Empty for a file that is not indexed.
    pub fn dependencies(&self, path: &str) -> Result<Dependencies> {
        let Some(row) = self.row(path)? else { return Ok(Dependencies::default()) };
        Ok(decode_dependencies(&self.part(row.id, Part::Dependencies)?)?.0)
    }
}

impl Snapshot {
    pub(crate) fn read<T>(&self, read: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        read(guard(&self.connection).as_ref().expect("only the end of a snapshot takes the connection"))
    }

    pub(crate) fn part(&self, file: FileId, part: Part) -> Result<Vec<u8>> {
        self.read(|connection| rows::part(connection, file, part))
    }

    pub(crate) fn row(&self, path: &str) -> Result<Option<FileRow>> {
        self.read(|connection| rows::file_by_path(connection, path))
    }

    /// The files posted under any of `topics`, sorted by id.
    pub(crate) fn ids_about<'a>(&self, topics: impl IntoIterator<Item = Topic<'a>>) -> Result<Vec<FileId>> {
        let mut ids = Vec::new();
        for key in topics.into_iter().map(Topic::key) {
            ids.extend(self.catalog.postings.get_or(key, || self.read(|connection| postings::files(connection, key)))?);
        }
        ids.sort_unstable();
        ids.dedup();
        Ok(ids)
    }

    pub(crate) fn rows_about<'a>(&self, topics: impl IntoIterator<Item = Topic<'a>>) -> Result<Vec<FileRow>> {
        self.rows(&self.ids_about(topics)?)
    }

    /// Sorted by path.
    pub(crate) fn rows(&self, ids: &[FileId]) -> Result<Vec<FileRow>> {
        self.unsorted_rows(ids).map(by_path)
    }

    /// The one with the smallest path.
    pub(crate) fn first_row(&self, ids: &[FileId]) -> Result<Option<FileRow>> {
        Ok(self.unsorted_rows(ids)?.into_iter().min_by(|a, b| a.entry.path.cmp(&b.entry.path)))
    }

    fn unsorted_rows(&self, ids: &[FileId]) -> Result<Vec<FileRow>> {
        let mut known = guard(&self.catalog.rows);
        let row = |&id: &FileId| {
            if let Some(row) = known.get(&id) {
                return Ok(row.clone());
            }
            let row = self.read(|connection| rows::file_by_id(connection, id))?;
            Ok(known.entry(id).or_insert(row.ok_or_else(|| Error::damaged("a posted file is gone"))?).clone())
        };
        ids.iter().map(row).collect()
    }

    pub(crate) fn load(&self, row: &FileRow) -> Result<StoredFile> {
        if let Some(file) = guard(&self.store.0.decoded).get(row.version) {
            return Ok(file);
        }
        let layer = |part| decode_graph(&self.part(row.id, part)?);
        let file = StoredFile::new(row.entry.clone(), layer(Part::Code)?, layer(Part::Seams)?);
        let is_full = guard(&self.store.0.decoded).insert(row.version, file.clone());
        if is_full {
            self.catalog.release_files();
        }
        Ok(file)
    }
}

fn by_path(mut rows: Vec<FileRow>) -> Vec<FileRow> {
    rows.sort_unstable_by(|a, b| a.entry.path.cmp(&b.entry.path));
    rows
}

pub(crate) fn entries(rows: Vec<FileRow>) -> Vec<Arc<FileEntry>> {
    rows.into_iter().map(|row| row.entry).collect()
}

impl Drop for Snapshot {
    fn drop(&mut self) {
        if let Some(connection) = guard(&self.connection).take()
            && let Some(serial) = self.catalog.serial
            && rows::execute(&connection, "ROLLBACK", []).is_ok()
        {
            self.store.release(serial, connection);
        }
    }
}
