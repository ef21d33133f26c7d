//! Vectors by the hash of what they were made from. They have a database of their own, since they belong to no
//! generation, and outlast a full build.

use std::path::PathBuf;
use std::time::Duration;

use rusqlite::{Connection, OpenFlags, OptionalExtension};
use rustc_hash::FxHashSet;
use seamline_model::Key;

use crate::database::Access;
use crate::{Error, Result, Store, folder};

const NAME: &str = "vectors.db";

/// All that it holds can be made again, so no failure is reported: what can't be read is absent.
pub struct VectorCache {
    path: PathBuf,
    access: Access,
    connection: Option<Connection>,
}

impl Store {
    pub fn vector_cache(&self) -> VectorCache {
        let mut cache = VectorCache { path: self.0.folder.0.join(NAME), access: self.0.access, connection: None };
        cache.connection = cache.attempt(VectorCache::open).flatten();
        cache
    }
}

impl VectorCache {
    fn open(&self) -> Result<Option<Connection>> {
        let is_linked = |suffix| folder::with_suffix(&self.path, suffix).is_symlink();
        if is_linked("")
            || is_linked("-journal")
            || self.path.parent().is_some_and(|it| it.is_symlink() && it.ends_with(".seamline"))
        {
            return Ok(None);
        }
        let connection = match self.access {
            Access::ReadOnly => Connection::open_with_flags(&self.path, OpenFlags::SQLITE_OPEN_READ_ONLY)?,
            Access::ReadWrite => Connection::open(&self.path)?,
        };
        connection.busy_timeout(Duration::from_millis(200))?;
        if self.access == Access::ReadWrite {
            connection.execute_batch(
                "PRAGMA synchronous = OFF; CREATE TABLE IF NOT EXISTS vectors (key INTEGER PRIMARY KEY, data BLOB NOT NULL)",
            )?;
        }
        Ok(Some(connection))
    }

    /// A damaged file is removed, so that the next use starts a new one.
    fn attempt<T>(&self, work: impl FnOnce(&Self) -> Result<T>) -> Option<T> {
        let result = work(self);
        if self.access == Access::ReadWrite && result.as_ref().is_err_and(Error::needs_rebuild) {
            folder::remove(&self.path);
        }
        result.ok()
    }

    pub fn get(&self, key: Key) -> Option<Vec<u8>> {
        let connection = self.connection.as_ref()?;
        let found = self.attempt(|_| {
            let mut select = connection.prepare_cached("SELECT data FROM vectors WHERE key = ?1")?;
            Ok(select.query_row([key.0.cast_signed()], |row| row.get(0)).optional()?)
        });
        found.flatten()
    }

    fn write(&self, work: impl FnOnce(&Connection) -> rusqlite::Result<()>) {
        if let Some(connection) = self.connection.as_ref().filter(|_| self.access == Access::ReadWrite) {
            self.attempt(|_| {
                let transaction = connection.unchecked_transaction()?;
                work(&transaction)?;
                Ok(transaction.commit()?)
            });
        }
    }

    pub fn put<'a>(&self, entries: impl IntoIterator<Item = (Key, &'a [u8])>) {
        self.write(|connection| {
            let mut insert = connection.prepare_cached("INSERT OR REPLACE INTO vectors VALUES (?1, ?2)")?;
            entries.into_iter().try_for_each(|(key, data)| insert.execute((key.0.cast_signed(), data)).map(drop))
        });
    }

    /// Drops what is not in use, once that is the larger part. Until then it serves a return to another branch.
    pub fn trim(&self, in_use: &FxHashSet<Key>) {
        self.write(|connection| {
            let mut select = connection.prepare("SELECT key FROM vectors")?;
            let keys: Vec<i64> = select.query_map([], |row| row.get(0))?.collect::<rusqlite::Result<_>>()?;
            let unused =
                keys.iter().filter(|key| keys.len() > 2 * in_use.len() && !in_use.contains(&Key(key.cast_unsigned())));
            unused
                .into_iter()
                .try_for_each(|key| connection.execute("DELETE FROM vectors WHERE key = ?1", [key]).map(drop))
        });
    }
}
