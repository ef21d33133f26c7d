//! The handle to an index, with what it keeps between snapshots: connections and decoded files.

use std::fs::File;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use lru::LruCache;
use rusqlite::Connection;
use seamline_model::Key;

use crate::database::{self, Access};
use crate::folder::{self, Folder, Serial};
use crate::snapshot::Catalog;
use crate::{Error, Result, Snapshot, StoredFile, WriteLock};

const MAX_DECODED_BYTES: usize = 96 << 20;
const MAX_IDLE_CONNECTIONS: usize = 4;

/// Any number of processes may read one index while one of them writes.
#[derive(Clone)]
pub struct Store(pub(crate) Arc<Shared>);

pub(crate) struct Shared {
    pub(crate) folder: Folder,
    pub(crate) access: Access,
    idle: Mutex<Vec<(Serial, Connection)>>,
    /// That of the last snapshot taken.
    pub(crate) catalog: Mutex<Option<Arc<Catalog>>>,
    pub(crate) decoded: Mutex<DecodedFiles>,
}

impl Store {
    /// Touches nothing until it is used.
    pub fn open(dir: impl Into<PathBuf>) -> Self {
        Self::new(dir.into(), Access::ReadWrite)
    }

    /// Never writes a byte.
    pub fn read_only(dir: impl Into<PathBuf>) -> Self {
        Self::new(dir.into(), Access::ReadOnly)
    }

    fn new(dir: PathBuf, access: Access) -> Self {
        let decoded = Mutex::new(DecodedFiles { files: LruCache::unbounded(), weight: 0 });
        Self(Arc::new(Shared {
            folder: Folder(dir),
            access,
            idle: Mutex::default(),
            catalog: Mutex::default(),
            decoded,
        }))
    }

    /// The latest generation. Never waits for a writer.
    pub fn snapshot(&self) -> Result<Snapshot> {
        let last = guard(&self.0.idle).last().map(|(serial, _)| *serial);
        let mut serial = last.map_or_else(|| self.0.folder.live(), Ok)?;
        loop {
            let snapshot = Snapshot::begin(self, serial);
            // If a full build was published meanwhile, the files that were just opened may have been half removed.
            let live = self.0.folder.live()?;
            if std::mem::replace(&mut serial, live) == live {
                return snapshot;
            }
        }
    }

    /// Empties the log ahead of need. That waits for the disk, so do it when no reply waits.
    pub fn trim_log(&self) -> Result<()> {
        let serial = self.0.folder.live()?;
        if database::has_half_full_log(&self.0.folder.database(serial))
            && let Some(_lock) = self.try_lock()
        {
            let connection = self.connect(serial)?;
            database::restart_log(&connection)?;
            self.release(serial, connection);
        }
        Ok(())
    }

    pub fn is_read_only(&self) -> bool {
        self.0.access == Access::ReadOnly
    }

    /// For those who keep files beside the index.
    pub fn make_folder(&self) -> Result<()> {
        if self.is_read_only() { Err(Error::ReadOnly) } else { self.0.folder.make() }
    }

    /// Copies the latest generation of `other`, unless this index has one of its own.
    pub fn start_from(&self, other: &Self) -> Result<()> {
        let _lock = self.lock()?;
        if self.0.folder.live().is_ok() {
            return Ok(());
        }
        let (source, draft) = (other.connect(other.0.folder.live()?)?, self.0.folder.new_draft());
        let copied = database::copy(&source, &draft).and_then(|()| self.0.folder.publish(&draft));
        copied.inspect_err(|_| folder::remove(&draft))
    }

    /// Waits until no other update runs, in any process.
    pub fn lock(&self) -> Result<WriteLock> {
        self.lock_with(File::lock)
    }

    /// The lock, if it can be had at once.
    pub fn try_lock(&self) -> Option<WriteLock> {
        self.lock_with(|file| Ok(file.try_lock()?)).ok()
    }

    fn lock_with(&self, take: impl FnOnce(&File) -> std::io::Result<()>) -> Result<WriteLock> {
        match self.0.access {
            Access::ReadWrite => Ok(WriteLock::new(self.clone(), self.0.folder.lock(take)?)),
            Access::ReadOnly => Err(Error::ReadOnly),
        }
    }

    pub(crate) fn connect(&self, serial: Serial) -> Result<Connection> {
        let idle = {
            let mut idle = guard(&self.0.idle);
            idle.retain(|(other, _)| *other == serial);
            idle.pop()
        };
        idle.map_or_else(|| database::open(&self.0.folder.database(serial), self.0.access), |(_, idle)| Ok(idle))
    }

    /// Takes back a connection that is in no transaction.
    pub(crate) fn release(&self, serial: Serial, connection: Connection) {
        let mut idle = guard(&self.0.idle);
        if idle.len() < MAX_IDLE_CONNECTIONS {
            idle.push((serial, connection));
        }
    }
}

/// What these mutexes guard is whole after every step, so a panic in one reader spoils nothing for the others.
pub(crate) fn guard<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Keyed by version, which is a hash of the contents, so that an entry serves every generation that has the file.
pub(crate) struct DecodedFiles {
    files: LruCache<Key, StoredFile>,
    weight: usize,
}

impl DecodedFiles {
    pub(crate) fn get(&mut self, version: Key) -> Option<StoredFile> {
        self.files.get(&version).cloned()
    }

    /// Tells whether others had to make room.
    pub(crate) fn insert(&mut self, version: Key, file: StoredFile) -> bool {
        self.weight += file.weight();
        self.weight -= self.files.put(version, file).map_or(0, |replaced| replaced.weight());
        let is_full = self.weight > MAX_DECODED_BYTES;
        while self.weight > MAX_DECODED_BYTES
            && let Some((_, evicted)) = self.files.pop_lru()
        {
            self.weight -= evicted.weight();
        }
        is_full
    }
}
