//! The corpus's folder: who may write to it, and how new artifacts take the place of the old all at once.
//!
//! A build fills a draft. Two renames then put it in place, while a lock keeps readers out. If the process dies between
//! them, readers use the previous folder, and the next writer moves it back.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use crate::{Error, Result};

const LIVE: &str = "ctkr";
const DRAFT: &str = "ctkr.draft";
const PREVIOUS: &str = "ctkr.previous";
const WRITE_LOCK: &str = "ctkr.write.lock";
const READ_LOCK: &str = "ctkr.read.lock";

#[derive(Debug, Clone)]
pub(crate) struct Folder(pub(crate) PathBuf);

impl Folder {
    /// Where the artifacts are.
    pub(crate) fn live(&self) -> PathBuf {
        let (live, previous) = (self.0.join(LIVE), self.0.join(PREVIOUS));
        if !live.exists() && previous.is_dir() { previous } else { live }
    }

    /// Keeps the artifacts as they are while the file is open. A copy without the lock's file has no writer either.
    pub(crate) fn hold(&self) -> Option<File> {
        File::open(self.0.join(READ_LOCK)).ok().filter(|file| file.lock_shared().is_ok())
    }

    pub(crate) fn write(&self) -> Result<Writing> {
        fs::create_dir_all(&self.0).map_err(Error::io(&self.0))?;
        let lock = self.lock_file(WRITE_LOCK)?;
        lock.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => Error::Busy(self.0.clone()),
            TryLockError::Error(cause) => Error::io(&self.0)(cause),
        })?;
        let writing = Writing { readers: self.lock_file(READ_LOCK)?, folder: self.clone(), _lock: lock };
        let (found, live) = (self.live(), self.0.join(LIVE));
        if found != live {
            writing.without_readers(|| fs::rename(&found, &live))?;
        }
        Ok(writing)
    }

    fn lock_file(&self, name: &str) -> Result<File> {
        let path = self.0.join(name);
        File::options().write(true).create(true).truncate(false).open(&path).map_err(Error::io(&path))
    }
}

/// The right to write, which ends with the process at the latest.
pub(crate) struct Writing {
    folder: Folder,
    readers: File,
    _lock: File,
}

impl Writing {
    /// An empty folder to build in. It is removed unless it is published.
    pub(crate) fn draft(&self) -> Result<PathBuf> {
        let draft = self.folder.0.join(DRAFT);
        remove(&draft).and_then(|()| fs::create_dir(&draft)).map_err(Error::io(&draft))?;
        Ok(draft)
    }

    /// Whatever else the live folder holds, such as the journal of labels, is carried over.
    pub(crate) fn publish(&self) -> Result<()> {
        let [live, draft, previous] = [LIVE, DRAFT, PREVIOUS].map(|name| self.folder.0.join(name));
        if live.exists() {
            carry_over(&live, &draft).map_err(Error::io(&live))?;
        }
        self.without_readers(|| {
            remove(&previous)?;
            if live.exists() {
                fs::rename(&live, &previous)?;
            }
            fs::rename(&draft, &live)
        })?;
        // It is only clutter now, and the next build tries again.
        let _ = remove(&previous);
        Ok(())
    }

    /// Moves the draft's files over their namesakes, and leaves the others.
    pub(crate) fn amend(&self) -> Result<()> {
        let [live, draft] = [LIVE, DRAFT].map(|name| self.folder.0.join(name));
        self.without_readers(|| {
            fs::read_dir(&draft)?
                .try_for_each(|entry| entry.and_then(|it| fs::rename(it.path(), live.join(it.file_name()))))
        })
    }

    fn without_readers(&self, change: impl FnOnce() -> io::Result<()>) -> Result<()> {
        let changed = self.readers.lock().and_then(|()| change());
        changed.and(self.readers.unlock()).map_err(Error::io(&self.folder.0))
    }
}

impl Drop for Writing {
    fn drop(&mut self) {
        let _ = remove(&self.folder.0.join(DRAFT));
    }
}

/// Writes a file, and waits until the disk has it.
pub(crate) fn create(path: &Path, fill: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>) -> Result<()> {
    let write = || {
        let mut out = BufWriter::new(File::create(path)?);
        fill(&mut out)?;
        out.flush()?;
        out.get_ref().sync_all()
    };
    write().map_err(Error::io(path))
}

fn remove(folder: &Path) -> io::Result<()> {
    fs::remove_dir_all(folder)
        .or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) })
}

/// Copies what `to` lacks.
fn carry_over(from: &Path, to: &Path) -> io::Result<()> {
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let (source, target) = (entry.path(), to.join(entry.file_name()));
        if target.exists() {
            continue;
        }
        if entry.file_type()?.is_dir() {
            fs::create_dir(&target)?;
            carry_over(&source, &target)?;
        } else if fs::hard_link(&source, &target).is_err() {
            let mut copy = File::create(&target)?;
            io::copy(&mut File::open(&source)?, &mut copy)?;
            copy.sync_all()?;
        }
    }
    Ok(())
}
