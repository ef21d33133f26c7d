//! The map from a key to a set of files.
//!
//! Keys are hashes, and those that share their top bits share a row. A row for each key would make the writer,
//! which works alone, the slowest part of a full build.

use rayon::prelude::*;
use rusqlite::{Connection, params};
use seamline_model::Key;
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::codec::{append, seal, take, unseal};
use crate::rows::{FileId, execute, select};

const BUCKET_BITS: u32 = 14;
const ROWS_PER_TASK: usize = 256;

fn bucket_of(key: Key) -> u16 {
    (key.0 >> (u64::BITS - BUCKET_BITS)) as u16
}

/// A row is a run of these, sorted by key.
#[derive(Serialize, Deserialize)]
struct Entry<'a> {
    #[serde(with = "postcard::fixint::le")]
    key: u64,
    /// Varints: each file's distance from the one before.
    steps: &'a [u8],
}

fn read_row(connection: &Connection, bucket: u16) -> Result<Option<Vec<u8>>> {
    Ok(select(connection, "SELECT data FROM postings WHERE bucket = ?", [bucket], |row| Ok(row.get(0)?))?.pop())
}

/// Calls `found` with each posting of a row whose key is `wanted`, in order.
fn decode(row: &[u8], wanted: impl Fn(Key) -> bool, mut found: impl FnMut(Key, FileId)) -> Result<()> {
    let mut data = unseal(row)?;
    while !data.is_empty() {
        let Entry { key, mut steps } = take(&mut data)?;
        let mut file = 0u32;
        while wanted(Key(key)) && !steps.is_empty() {
            file = file.wrapping_add(take(&mut steps)?);
            found(Key(key), FileId(file));
        }
    }
    Ok(())
}

pub(crate) fn files(connection: &Connection, key: Key) -> Result<Vec<FileId>> {
    let mut files = Vec::new();
    if let Some(row) = read_row(connection, bucket_of(key))? {
        decode(&row, |other| other == key, |_, file| files.push(file))?;
    }
    Ok(files)
}

#[derive(Clone, Copy)]
struct Change {
    key: Key,
    file: FileId,
    is_present: bool,
}

/// Keys, sorted, that one file gains or loses.
struct Run {
    keys: Vec<Key>,
    file: FileId,
    is_present: bool,
}

/// Changes that wait for the commit, the oldest first, so that each row is written once.
#[derive(Default)]
pub(crate) struct Patch(Vec<Run>);

/// A row's bucket and its data, if it has any.
type Row = (u16, Option<Vec<u8>>);

impl Patch {
    /// Both lists are sorted.
    pub(crate) fn replace(&mut self, file: FileId, old: &[Key], mut new: Vec<Key>) {
        let lost = old.iter().filter(|key| new.binary_search(key).is_err()).copied().collect();
        new.retain(|key| old.binary_search(key).is_err());
        self.0.push(Run { keys: lost, file, is_present: false });
        self.0.push(Run { keys: new, file, is_present: true });
    }

    /// Merges on the current thread pool.
    pub(crate) fn apply(self, connection: &Connection) -> Result<()> {
        let mut is_touched = vec![false; 1 << BUCKET_BITS];
        for &key in self.0.iter().flat_map(|run| &run.keys) {
            is_touched[usize::from(bucket_of(key))] = true;
        }
        let touched = (0..1 << BUCKET_BITS).filter(|&bucket| is_touched[usize::from(bucket)]);
        let rows: Vec<Row> =
            touched.map(|bucket| Ok((bucket, read_row(connection, bucket)?))).collect::<Result<_>>()?;
        let merged: Vec<_> = rows.par_chunks(ROWS_PER_TASK).map(|rows| self.merge(rows)).collect::<Result<_>>()?;
        for ((bucket, _), data) in rows.iter().zip(merged.into_iter().flatten()) {
            execute(connection, "REPLACE INTO postings VALUES (?, ?)", params![bucket, data])?;
        }
        Ok(())
    }

    /// The new data of `rows`, which are consecutive among the touched ones.
    fn merge(&self, rows: &[Row]) -> Result<Vec<Vec<u8>>> {
        let (first, last) = (rows[0].0, rows[rows.len() - 1].0);
        let slot = |bucket: u16| usize::from(bucket - first);
        let mut slots = vec![Vec::new(); slot(last) + 1];
        // The newest word on each posting comes first, and stays first through the stable sort.
        for &Run { ref keys, file, is_present } in self.0.iter().rev() {
            let from_first = &keys[keys.partition_point(|&key| bucket_of(key) < first)..];
            for &key in from_first.iter().take_while(|&&key| bucket_of(key) <= last) {
                slots[slot(bucket_of(key))].push(Change { key, file, is_present });
            }
        }
        let merge_row = |(bucket, stored): &Row| {
            let mut changes = std::mem::take(&mut slots[slot(*bucket)]);
            if let Some(stored) = stored {
                decode(stored, |_| true, |key, file| changes.push(Change { key, file, is_present: true }))?;
            }
            changes.sort_by_key(|change| (change.key, change.file));
            changes.dedup_by_key(|change| (change.key, change.file));
            changes.retain(|change| change.is_present);
            Ok(encode(&changes))
        };
        rows.iter().map(merge_row).collect()
    }
}

fn encode(postings: &[Change]) -> Vec<u8> {
    let (mut data, mut steps) = (Vec::new(), Vec::new());
    for group in postings.chunk_by(|a, b| a.key == b.key) {
        steps.clear();
        let mut previous = 0;
        for posting in group {
            append(&mut steps, &(posting.file.0 - std::mem::replace(&mut previous, posting.file.0)));
        }
        append(&mut data, &Entry { key: group[0].key.0, steps: &steps });
    }
    seal(data)
}
