//! The schema, and connections to it.

use std::fmt::Write;
use std::path::Path;
use std::time::Duration;

use rusqlite::config::DbConfig;
use rusqlite::{Connection, OpenFlags};

use crate::folder::with_suffix;
use crate::{Error, Result};

/// Raise it with any change to the schema, or to the encoding of a stored type.
const FORMAT: u32 = 8;

const SCHEMA: &str = "
    CREATE TABLE meta (id INTEGER PRIMARY KEY, data BLOB NOT NULL);
    CREATE TABLE files (
        id INTEGER PRIMARY KEY, path TEXT NOT NULL UNIQUE, version INTEGER NOT NULL,
        entry BLOB NOT NULL, stamp BLOB NOT NULL, counts BLOB NOT NULL
    );
    CREATE TABLE parts (id INTEGER PRIMARY KEY, data BLOB NOT NULL);
    CREATE TABLE postings (bucket INTEGER PRIMARY KEY, data BLOB NOT NULL);
    CREATE TABLE ends (path TEXT PRIMARY KEY, data BLOB NOT NULL);
";

/// Only recovery after a crash ever makes a reader wait.
const BUSY_TIMEOUT: Duration = Duration::from_secs(10);

/// A process that opens the index alone reads the whole log first, so it is kept short.
const MAX_LOG_BYTES: u64 = 1 << 20;

const LOG_HEADER_BYTES: u64 = 32;

/// A log that readers keep from being emptied may grow to this, or to the size of its database.
const MAX_HELD_LOG_BYTES: u64 = 8 << 20;

/// How long a writer waits for readers to leave the log, before it leaves that to the next update.
const CHECKPOINT_TIMEOUT: Duration = Duration::from_millis(100);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Access {
    ReadWrite,
    ReadOnly,
}

pub(crate) fn open(path: &Path, access: Access) -> Result<Connection> {
    let flags = OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let connection = match access {
        Access::ReadWrite => Connection::open_with_flags(path, flags | OpenFlags::SQLITE_OPEN_READ_WRITE)?,
        Access::ReadOnly => {
            let flags = flags | OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
            Connection::open_with_flags(read_only_uri(path), flags)?
        }
    };
    connection.busy_timeout(BUSY_TIMEOUT)?;
    // Closing would otherwise sync the disk, and delete the files that read-only connections need.
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    connection.set_prepared_statement_cache_capacity(32);
    Ok(connection)
}

/// Without `readonly_shm`, even a reader writes to the log's index.
fn read_only_uri(path: &Path) -> String {
    let mut uri = String::from("file:");
    for byte in path.as_os_str().as_encoded_bytes() {
        let _ = write!(uri, "%{byte:02x}");
    }
    // A writer that is killed right after the log's header leaves one that SQLite retries forever to read that way.
    if with_suffix(path, "-shm").exists() && size(path, "-wal") != LOG_HEADER_BYTES {
        uri.push_str("?readonly_shm=1");
    }
    uri
}

/// Starts a read transaction on a database of our format.
pub(crate) fn begin_read(connection: &Connection) -> Result<()> {
    connection.prepare_cached("BEGIN")?.execute([])?;
    match connection.prepare_cached("PRAGMA user_version")?.query_row([], |row| row.get(0))? {
        FORMAT => Ok(()),
        0 => Err(Error::damaged("it has no format number")),
        format if format < FORMAT => Err(Error::OlderFormat { format }),
        format => Err(Error::NewerFormat { format }),
    }
}

pub(crate) fn begin_write(connection: &Connection) -> Result<()> {
    Ok(connection.execute_batch("PRAGMA synchronous = NORMAL; PRAGMA wal_autocheckpoint = 0; BEGIN IMMEDIATE")?)
}

/// The commit stands whether or not the log can be emptied now.
pub(crate) fn commit(connection: &Connection, path: &Path) -> Result<()> {
    connection.execute_batch("COMMIT")?;
    if size(path, "-wal") > MAX_LOG_BYTES {
        empty_log(connection)?;
    }
    Ok(())
}

fn empty_log(connection: &Connection) -> Result<()> {
    connection.busy_timeout(CHECKPOINT_TIMEOUT)?;
    let _ = connection.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)");
    Ok(connection.busy_timeout(BUSY_TIMEOUT)?)
}

pub(crate) fn has_half_full_log(path: &Path) -> bool {
    size(path, "-wal") > MAX_LOG_BYTES / 2
}

/// The first write to an empty log syncs the disk too, so this makes one that changes nothing.
pub(crate) fn restart_log(connection: &Connection) -> Result<()> {
    empty_log(connection)?;
    begin_write(connection)?;
    let format: u32 = connection.pragma_query_value(None, "user_version", |row| row.get(0))?;
    connection.pragma_update(None, "user_version", format)?;
    Ok(connection.execute_batch("COMMIT")?)
}

/// Whether readers have held the log for so long that a copy of the database is worth its cost.
pub(crate) fn has_overgrown_log(path: &Path) -> bool {
    size(path, "-wal") > MAX_HELD_LOG_BYTES.max(size(path, ""))
}

fn size(path: &Path, suffix: &str) -> u64 {
    with_suffix(path, suffix).metadata().map_or(0, |file| file.len())
}

/// Writes the latest generation to a draft that is ready to publish.
pub(crate) fn copy(connection: &Connection, draft: &Path) -> Result<()> {
    connection.execute("VACUUM INTO CAST(?1 AS TEXT)", [draft.as_os_str().as_encoded_bytes()])?;
    let copy = Connection::open(draft)?;
    copy.execute_batch("PRAGMA journal_mode = WAL")?;
    Ok(copy.close().map_err(|(_, error)| error)?)
}

/// Nobody reads a draft, so it needs no journal. Nor is it synced: what a power cut spoils is noticed, and rebuilt.
pub(crate) fn begin_draft(path: &Path) -> Result<Connection> {
    let connection = Connection::open(path)?;
    connection.set_prepared_statement_cache_capacity(32);
    connection.execute_batch("PRAGMA page_size = 8192; PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN")?;
    connection.execute_batch(SCHEMA)?;
    connection.pragma_update(None, "user_version", FORMAT)?;
    Ok(connection)
}

pub(crate) fn commit_draft(connection: Connection) -> Result<()> {
    connection.execute_batch("COMMIT; PRAGMA journal_mode = WAL")?;
    Ok(connection.close().map_err(|(_, error)| error)?)
}
