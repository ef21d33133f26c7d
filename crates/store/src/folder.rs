//! The files of the index folder.
//!
//! The live database is the `index-<serial>.db` with the highest serial. A full build fills a draft and renames it
//! to a higher one, so it needs no journal, and never touches a file that another process has open.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use crate::{Error, Result};

const DEFAULT_NAME: &str = ".seamline";
const DRAFT_NAME: &str = "index-draft.db";

/// Taken from the clock, so that none comes twice even if the folder is deleted under a running server.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Serial(u64);

impl Serial {
    /// Splits a file name into the serial and what follows `.db`.
    fn parse(name: &str) -> Option<(Self, &str)> {
        let (digits, suffix) = name.strip_prefix("index-")?.split_once(".db")?;
        Some((Self(u64::from_str_radix(digits, 16).ok().filter(|_| digits.len() == 16)?), suffix))
    }
}

#[derive(Debug)]
pub(crate) struct Folder(pub(crate) PathBuf);

impl Folder {
    pub(crate) fn database(&self, serial: Serial) -> PathBuf {
        self.0.join(format!("index-{:016x}.db", serial.0))
    }

    pub(crate) fn live(&self) -> Result<Serial> {
        let names = self.names()?;
        let databases = names.iter().filter_map(|name| Serial::parse(name)).filter(|(_, suffix)| suffix.is_empty());
        let serials = databases.map(|(serial, _)| serial).filter(|&serial| !self.database(serial).is_symlink());
        serials.max().ok_or_else(|| Error::Missing { dir: self.0.clone() })
    }

    fn names(&self) -> Result<Vec<String>> {
        let names = match fs::read_dir(&self.0) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries.and_then(|entries| {
                entries.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned())).collect()
            }),
        };
        names.map_err(Error::io(&self.0))
    }

    pub(crate) fn make(&self) -> Result<()> {
        // A repository could ship this folder as a link, or with links in it. `create_new` follows none.
        let is_default = self.0.ends_with(DEFAULT_NAME);
        if is_default && self.0.is_symlink() {
            return Err(Error::Link { path: self.0.clone() });
        }
        // A root that was moved or removed must not come back as an empty one.
        let made = fs::DirBuilder::new().recursive(!is_default).create(&self.0);
        made.or_else(|error| if self.0.is_dir() { Ok(()) } else { Err(error) }).map_err(Error::io(&self.0))?;
        // A folder that the user chose may hold files that git should see.
        let ignore = self.0.join(".gitignore");
        if (is_default || self.0.read_dir().is_ok_and(|mut entries| entries.next().is_none()))
            && let Ok(mut file) = File::create_new(&ignore)
        {
            // Left empty on a full disk, it would never be written again.
            file.write_all(b"*\n").inspect_err(|_| remove(&ignore)).map_err(Error::io(&ignore))?;
        }
        Ok(())
    }

    /// Creates the folder and takes its write lock, which ends when the file closes or the process dies.
    pub(crate) fn lock(&self, take: impl FnOnce(&File) -> io::Result<()>) -> Result<File> {
        self.make()?;
        let path = self.0.join("index-write.lock");
        if path.is_symlink() {
            return Err(Error::Link { path });
        }
        let file = File::options().write(true).create(true).truncate(false).open(&path);
        file.and_then(|file| take(&file).map(|()| file)).map_err(Error::io(&path))
    }

    /// Where a full build writes.
    pub(crate) fn new_draft(&self) -> PathBuf {
        self.remove_draft();
        self.0.join(DRAFT_NAME)
    }

    /// Frees what a killed build has left.
    pub(crate) fn remove_draft(&self) {
        for suffix in ["", "-journal", "-wal", "-shm"] {
            remove(&with_suffix(&self.0.join(DRAFT_NAME), suffix));
        }
    }

    /// Makes `draft` the live database, and removes the earlier ones.
    pub(crate) fn publish(&self, draft: &Path) -> Result<()> {
        let now = SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |time| time.as_nanos() as u64);
        let serial = Serial(self.live().map_or(now, |live| now.max(live.0.saturating_add(1))));
        let path = self.database(serial);
        // A read-only connection can't make these for itself.
        for companion in ["-wal", "-shm"].map(|suffix| with_suffix(&path, suffix)) {
            File::create_new(&companion).map_err(Error::io(&companion))?;
        }
        fs::rename(draft, &path).map_err(Error::io(&path))?;
        let mut names = self.names()?;
        names.sort_unstable();
        for name in names.iter().filter(|name| Serial::parse(name).is_some_and(|(other, _)| other != serial)) {
            remove(&self.0.join(name));
        }
        Ok(())
    }
}

pub(crate) fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// A file that stays, as an open one does on Windows, is only clutter, and the next full build tries again.
pub(crate) fn remove(path: &Path) {
    let _ = fs::remove_file(path);
}
