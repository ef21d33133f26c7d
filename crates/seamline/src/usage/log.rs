//! The log's files: one JSON record a line, in a current file and the one before it.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::hash::{BuildHasher, DefaultHasher, Hash, Hasher, RandomState};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::thread;
use std::time::{Duration, Instant};

use seamline_workspace::Root;

use super::Record;

const CURRENT: &str = "usage.jsonl";
const PREVIOUS: &str = "usage-previous.jsonl";
/// Apart from the records, so that they can be shared without it. Writers take turns by its lock.
const SALT: &str = "usage-salt";
const SALT_BYTES: usize = 16;

const MAX_FILE_BYTES: u64 = 2 << 20;

/// A writer that is stopped while it has the lock must not stop the others' answers.
const PATIENCE: Duration = Duration::from_millis(500);

pub(super) struct Log<'a> {
    folder: &'a Path,
}

impl<'a> Log<'a> {
    pub(super) fn of(root: &'a Root) -> Self {
        Self { folder: root.index_dir() }
    }

    /// `record` is given a function that hashes an id. The folder is the store's to make.
    pub(super) fn append(&self, record: impl FnOnce(&dyn Fn(&str) -> String) -> Record) -> io::Result<()> {
        let for_appending = |name| self.open(name, File::options().read(true).append(true).create(true));
        let mut lock = for_appending(SALT)?;
        take_turn(&lock)?;
        let salt = salt(&mut lock)?;
        let mut line = serde_json::to_vec(&record(&|id| {
            let mut hasher = DefaultHasher::new();
            (&salt, id).hash(&mut hasher);
            format!("{:012x}", hasher.finish() >> 16)
        }))?;
        line.push(b'\n');

        let mut file = for_appending(CURRENT)?;
        let size = file.metadata()?.len();
        if size + line.len() as u64 >= MAX_FILE_BYTES {
            drop(file);
            fs::rename(self.folder.join(CURRENT), self.folder.join(PREVIOUS))?;
            file = for_appending(CURRENT)?;
        } else if size > 0 && last_byte(&mut file)? != b'\n' {
            line.insert(0, b'\n');
        }
        file.write_all(&line)
    }

    /// The records from the oldest on, and the count of lines that are none.
    pub(super) fn read(&self) -> io::Result<(Vec<Record>, usize)> {
        let (mut records, mut damaged) = (Vec::new(), 0);
        for name in [PREVIOUS, CURRENT] {
            let mut bytes = Vec::new();
            match self.open(name, File::options().read(true)) {
                Err(error) if error.kind() == ErrorKind::NotFound => continue,
                file => file?.take(2 * MAX_FILE_BYTES).read_to_end(&mut bytes)?,
            };
            for line in bytes.split(|&byte| byte == b'\n').filter(|line| !line.trim_ascii().is_empty()) {
                match serde_json::from_slice(line) {
                    Ok(record) => records.push(record),
                    Err(_) => damaged += 1,
                }
            }
        }
        Ok((records, damaged))
    }

    /// A repository could ship its `.seamline` as a link, or with links in it.
    fn open(&self, name: &str, options: &OpenOptions) -> io::Result<File> {
        let path = self.folder.join(name);
        if self.folder.is_symlink() || path.symlink_metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return Err(io::Error::other(format!("{name} is behind a link, or not a regular file. Remove it")));
        }
        options.open(path)
    }
}

fn take_turn(lock: &File) -> io::Result<()> {
    let start = Instant::now();
    loop {
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) if start.elapsed() < PATIENCE => thread::sleep(Duration::from_millis(1)),
            taken => return Ok(taken?),
        }
    }
}

fn salt(file: &mut File) -> io::Result<Vec<u8>> {
    let mut salt = Vec::new();
    file.take(SALT_BYTES as u64).read_to_end(&mut salt)?;
    if salt.len() < SALT_BYTES {
        // The standard library draws the keys of a `RandomState` from the system.
        let random = [0, 1].map(|half| RandomState::new().hash_one(half).to_le_bytes()).concat();
        let missing = &random[salt.len()..];
        file.write_all(missing)?;
        salt.extend(missing);
    }
    Ok(salt)
}

fn last_byte(file: &mut File) -> io::Result<u8> {
    let mut byte = [0];
    file.seek(SeekFrom::End(-1))?;
    file.read_exact(&mut byte)?;
    Ok(byte[0])
}
