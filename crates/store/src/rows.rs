//! Reads and writes of the `meta`, `files`, `parts` and `ends` tables.

use std::sync::Arc;

use rusqlite::{Connection, OptionalExtension, Params, Row, params};
use seamline_model::Key;

use crate::codec::{decode, encode, seal, unseal};
use crate::{Counts, FileEntry, PackedFile, Result, Stamp};

/// Depends on the order of writing, so it never leaves this crate or orders a result.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct FileId(pub(crate) u32);

#[derive(Debug, Clone)]
pub(crate) struct FileRow {
    pub(crate) id: FileId,
    /// A hash of the entry and all parts.
    pub(crate) version: Key,
    pub(crate) entry: Arc<FileEntry>,
}

/// The blobs of one file. Each is read alone, and written only if it changed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Part {
    Code,
    Seams,
    Declarations,
    Dependencies,
    Chunks,
    Terms,
    Names,
}

impl Part {
    pub(crate) const ALL: [Self; 7] =
        [Self::Code, Self::Seams, Self::Declarations, Self::Dependencies, Self::Chunks, Self::Terms, Self::Names];

    /// The parts of one kind are neighbours, so that a scan of them reads no others.
    fn row_id(self, file: FileId) -> i64 {
        (self as i64) << 32 | i64::from(file.0)
    }
}

/// The values that there is one of.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Meta {
    Generation,
    Layout,
    Report,
    TextSize,
    IndexerState,
    Estate,
}

pub(crate) fn blob<'r>(row: &'r Row<'_>, column: usize) -> Result<&'r [u8]> {
    Ok(row.get_ref(column)?.as_blob().map_err(rusqlite::Error::from)?)
}

pub(crate) fn select<T>(
    connection: &Connection,
    sql: &str,
    params: impl Params,
    read: impl FnMut(&Row<'_>) -> Result<T>,
) -> Result<Vec<T>> {
    connection.prepare_cached(sql)?.query_and_then(params, read)?.collect()
}

pub(crate) fn execute(connection: &Connection, sql: &str, params: impl Params) -> Result<()> {
    connection.prepare_cached(sql)?.execute(params)?;
    Ok(())
}

pub(crate) fn meta(connection: &Connection, meta: Meta) -> Result<Vec<u8>> {
    let mut statement = connection.prepare_cached("SELECT data FROM meta WHERE id = ?")?;
    Ok(statement.query_row([meta as u8], |row| row.get(0))?)
}

/// Returns whether the value is new.
pub(crate) fn set_meta(connection: &Connection, meta: Meta, data: &[u8]) -> Result<bool> {
    let sql = "INSERT INTO meta VALUES (?1, ?2) ON CONFLICT DO UPDATE SET data = ?2 WHERE data != ?2";
    Ok(connection.prepare_cached(sql)?.execute(params![meta as u8, data])? > 0)
}

fn file_row(row: &Row<'_>) -> Result<FileRow> {
    let version = Key(row.get::<_, i64>(1)?.cast_unsigned());
    Ok(FileRow { id: FileId(row.get(0)?), version, entry: decode(blob(row, 2)?)? })
}

pub(crate) fn all_files(connection: &Connection) -> Result<Vec<FileRow>> {
    select(connection, "SELECT id, version, entry FROM files", [], file_row)
}

pub(crate) fn file_by_id(connection: &Connection, id: FileId) -> Result<Option<FileRow>> {
    Ok(select(connection, "SELECT id, version, entry FROM files WHERE id = ?", [id.0], file_row)?.pop())
}

pub(crate) fn file_by_path(connection: &Connection, path: &str) -> Result<Option<FileRow>> {
    Ok(select(connection, "SELECT id, version, entry FROM files WHERE path = ?", [path], file_row)?.pop())
}

pub(crate) fn stamps(connection: &Connection, prefix: &str) -> Result<Vec<(String, Stamp)>> {
    let read = |row: &Row<'_>| Ok((row.get(0)?, decode(blob(row, 1)?)?));
    if prefix.is_empty() {
        return select(connection, "SELECT path, stamp FROM files", [], read);
    }
    let range = [prefix, &format!("{prefix}{}", char::MAX)];
    select(connection, "SELECT path, stamp FROM files WHERE path BETWEEN ? AND ?", range, read)
}

pub(crate) fn counts(connection: &Connection) -> Result<Vec<Counts>> {
    select(connection, "SELECT counts FROM files", [], |row| decode(blob(row, 0)?))
}

/// Takes a new id where none is given.
pub(crate) fn set_file(connection: &Connection, id: Option<FileId>, file: &PackedFile) -> Result<FileId> {
    let (entry, stamp, counts) = (encode(&file.entry), encode(&file.stamp), encode(&file.counts));
    let values = params![id.map(|id| id.0), file.entry.path, file.version.0.cast_signed(), entry, stamp, counts];
    execute(connection, "REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?)", values)?;
    Ok(FileId(connection.last_insert_rowid().cast_unsigned() as u32))
}

pub(crate) fn set_stamp(connection: &Connection, path: &str, stamp: &Stamp) -> Result<()> {
    execute(connection, "UPDATE files SET stamp = ?2 WHERE path = ?1 AND stamp != ?2", params![path, encode(stamp)])
}

pub(crate) fn delete_file(connection: &Connection, id: FileId) -> Result<()> {
    for part in Part::ALL {
        execute(connection, "DELETE FROM parts WHERE id = ?", [part.row_id(id)])?;
    }
    execute(connection, "DELETE FROM files WHERE id = ?", [id.0])
}

pub(crate) fn part(connection: &Connection, file: FileId, part: Part) -> Result<Vec<u8>> {
    let mut statement = connection.prepare_cached("SELECT data FROM parts WHERE id = ?")?;
    let data = statement.query_row([part.row_id(file)], |row| row.get(0)).optional()?;
    data.ok_or_else(|| crate::Error::damaged(format_args!("a file has no {part:?} part")))
}

/// Calls `read` with this part of every file.
pub(crate) fn scan_parts(connection: &Connection, part: Part, mut read: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
    let range = [part.row_id(FileId(0)), part.row_id(FileId(u32::MAX))];
    select(connection, "SELECT data FROM parts WHERE id BETWEEN ? AND ?", range, |row| read(blob(row, 0)?))?;
    Ok(())
}

pub(crate) fn set_part(connection: &Connection, file: FileId, part: Part, data: &[u8]) -> Result<()> {
    execute(connection, "REPLACE INTO parts VALUES (?, ?)", params![part.row_id(file), data])
}

/// Sorted by path.
pub(crate) fn all_ends(connection: &Connection) -> Result<Vec<(String, Vec<u8>)>> {
    let read = |row: &Row<'_>| Ok((row.get(0)?, unseal(blob(row, 1)?)?.to_vec()));
    select(connection, "SELECT path, data FROM ends ORDER BY path", [], read)
}

pub(crate) fn set_ends(connection: &Connection, path: &str, data: Option<Vec<u8>>) -> Result<()> {
    match data {
        Some(data) => execute(connection, "REPLACE INTO ends VALUES (?, ?)", params![path, seal(data)]),
        None => execute(connection, "DELETE FROM ends WHERE path = ?", [path]),
    }
}

pub(crate) fn stamp(connection: &Connection, id: FileId) -> Result<Stamp> {
    let mut statement = connection.prepare_cached("SELECT stamp FROM files WHERE id = ?")?;
    decode(&statement.query_row([id.0], |row| row.get::<_, Vec<u8>>(0))?)
}
