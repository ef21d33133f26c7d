//! The write lock, and the one transaction that makes a generation.

use std::fs::File;
use std::path::PathBuf;

use rusqlite::Connection;
use seamline_model::{FileGraph, Generation, Key};

use crate::codec::{decode, encode, encode_graph, seal};
use crate::folder::{self, Serial};
use crate::postings::Patch;
use crate::record::Parts;
use crate::rows::{self, FileId, Meta, Part};
use crate::term_table::TextSize;
use crate::{Error, Layout, PackedFile, Report, Result, Snapshot, Stamp, Store, database};

/// While it is held, no one else can commit, so a snapshot taken now stays the latest.
pub struct WriteLock {
    store: Store,
    _file: File,
}

impl WriteLock {
    pub(crate) fn new(store: Store, file: File) -> Self {
        Self { store, _file: file }
    }

    /// Starts from nothing. Readers see the old index until the commit.
    pub fn rebuild(self) -> Result<Writer> {
        let generation = match self.store.snapshot() {
            Ok(snapshot) => snapshot.generation(),
            Err(error) if error.needs_rebuild() || matches!(error, Error::Missing { .. }) => Generation::default(),
            Err(error) => return Err(error),
        };
        let draft = Draft(self.store.0.folder.new_draft());
        let connection = database::begin_draft(&draft.0)?;
        let mut writer = Writer::new(self, connection, Target::Draft(draft), generation);
        writer.set_state(Vec::new())?;
        writer.set_estate(Vec::new())?;
        Ok(writer)
    }

    /// Starts from the latest generation.
    pub fn amend(self) -> Result<Writer> {
        self.store.0.folder.remove_draft();
        let generation = self.store.snapshot()?.generation();
        let serial = self.store.0.folder.live()?;
        let connection = self.store.connect(serial)?;
        database::begin_write(&connection)?;
        let text_size = decode(&rows::meta(&connection, Meta::TextSize)?)?;
        Ok(Writer { text_size, ..Writer::new(self, connection, Target::Live(serial), generation) })
    }
}

enum Target {
    Draft(Draft),
    Live(Serial),
}

/// Frees the disk if a build fails.
struct Draft(PathBuf);

impl Drop for Draft {
    fn drop(&mut self) {
        folder::remove(&self.0);
    }
}

/// Dropping it, or the death of the process, leaves the last generation whole.
pub struct Writer {
    // In the order of dropping: the lock goes last.
    connection: Connection,
    target: Target,
    lock: WriteLock,
    postings: Patch,
    text_size: TextSize,
    previous: Generation,
    /// Whether a reader could tell the difference.
    is_changed: bool,
}

impl Writer {
    fn new(lock: WriteLock, connection: Connection, target: Target, previous: Generation) -> Self {
        Self {
            connection,
            target,
            lock,
            postings: Patch::default(),
            text_size: TextSize::default(),
            previous,
            is_changed: false,
        }
    }

    /// Adds a file, or replaces the one with its path.
    pub fn put(&mut self, file: PackedFile) -> Result<()> {
        let old = rows::file_by_path(&self.connection, &file.entry.path)?;
        if old.as_ref().is_some_and(|old| old.version == file.version) {
            return self.restamp(&file.entry.path, &file.stamp);
        }
        let old_parts = old.as_ref().map(|old| self.parts(old.id)).transpose()?;
        self.replace(old.map(|old| old.id), old_parts.as_ref(), file)
    }

    /// Replaces the seam layer of a file, if the index has that file and the layer differs.
    pub fn set_seams(&mut self, path: &str, seams: &FileGraph) -> Result<()> {
        let Some(row) = rows::file_by_path(&self.connection, path)? else { return Ok(()) };
        let blob = encode_graph(seams);
        if blob == rows::part(&self.connection, row.id, Part::Seams)? {
            return Ok(());
        }
        let (stamp, old) = (rows::stamp(&self.connection, row.id)?, self.parts(row.id)?);
        let file = PackedFile::relinked((*row.entry).clone(), stamp, &old, seams, blob)?;
        self.replace(Some(row.id), Some(&old), file)
    }

    fn replace(&mut self, id: Option<FileId>, old_parts: Option<&Parts>, file: PackedFile) -> Result<()> {
        let id = rows::set_file(&self.connection, id, &file)?;
        for part in Part::ALL {
            if old_parts.is_none_or(|old| old.get(part) != file.parts.get(part)) {
                rows::set_part(&self.connection, id, part, file.parts.get(part))?;
            }
        }
        self.account(id, old_parts, file.keys, file.text_size)
    }

    pub fn remove(&mut self, path: &str) -> Result<()> {
        let Some(old) = rows::file_by_path(&self.connection, path)? else { return Ok(()) };
        self.account(old.id, Some(&self.parts(old.id)?), Vec::new(), TextSize::default())?;
        rows::delete_file(&self.connection, old.id)
    }

    /// Brings what spans files in line with the new contents of one.
    fn account(&mut self, file: FileId, old: Option<&Parts>, keys: Vec<Key>, text_size: TextSize) -> Result<()> {
        self.postings.replace(file, &old.map(Parts::keys).transpose()?.unwrap_or_default(), keys);
        self.text_size.replace(old.map(Parts::text_size).transpose()?.unwrap_or_default(), text_size);
        self.is_changed = true;
        Ok(())
    }

    /// For a file whose contents are as indexed.
    pub fn restamp(&mut self, path: &str, stamp: &Stamp) -> Result<()> {
        rows::set_stamp(&self.connection, path, stamp)
    }

    /// Keeps bytes for the next update to read. They make no new generation.
    pub fn set_state(&mut self, state: Vec<u8>) -> Result<()> {
        rows::set_meta(&self.connection, Meta::IndexerState, &seal(state)).map(drop)
    }

    /// Like `set_state`, for what only the link pass reads.
    pub fn set_estate(&mut self, estate: Vec<u8>) -> Result<()> {
        rows::set_meta(&self.connection, Meta::Estate, &seal(estate)).map(drop)
    }

    /// Keeps or forgets what a file's seam layer is made from. It makes no new generation.
    pub fn set_ends(&mut self, path: &str, ends: Option<Vec<u8>>) -> Result<()> {
        rows::set_ends(&self.connection, path, ends)
    }

    /// Lets `read` see the files as a commit would leave them now.
    pub fn preview<T>(self, layout: Layout, read: impl FnOnce(&Snapshot) -> T) -> Result<(Self, T)> {
        // Bound in the reverse order of dropping.
        let Self { lock, target, connection, postings, text_size, previous, is_changed } = self;
        postings.apply(&connection)?;
        let snapshot = Snapshot::uncommitted(&lock.store, connection, previous, layout);
        let answer = read(&snapshot);
        let connection = snapshot.into_connection();
        Ok((Self { text_size, is_changed, ..Self::new(lock, connection, target, previous) }, answer))
    }

    /// Returns the latest generation, which is a new one only if a reader could tell it from the last.
    pub fn commit(self, layout: &Layout, report: &Report) -> Result<Generation> {
        // Bound in the reverse order of dropping.
        let Self { lock, target, connection, postings, text_size, previous, mut is_changed } = self;
        postings.apply(&connection)?;
        rows::set_meta(&connection, Meta::TextSize, &encode(&text_size))?;
        is_changed |= rows::set_meta(&connection, Meta::Layout, &encode(layout))?;
        is_changed |= rows::set_meta(&connection, Meta::Report, &encode(report))?;
        let generation = Generation(previous.0 + u64::from(is_changed));
        rows::set_meta(&connection, Meta::Generation, &encode(&generation))?;
        let folder = &lock.store.0.folder;
        match target {
            Target::Draft(draft) => {
                database::commit_draft(connection)?;
                folder.publish(&draft.0)?;
            }
            Target::Live(serial) => {
                database::commit(&connection, &folder.database(serial))?;
                if database::has_overgrown_log(&folder.database(serial)) {
                    // The readers keep the old files, which grow no more. If this fails, the next commit tries again.
                    let draft = Draft(folder.new_draft());
                    let _ = database::copy(&connection, &draft.0).and_then(|()| folder.publish(&draft.0));
                }
                lock.store.release(serial, connection);
            }
        }
        Ok(generation)
    }

    fn parts(&self, file: FileId) -> Result<Parts> {
        Part::ALL.iter().map(|&part| rows::part(&self.connection, file, part)).collect::<Result<_>>().map(Parts)
    }
}
