//! Reads a zip file without keeping it open: a workspace may have more jars than a process may have open files.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use flate2::read::DeflateDecoder;
use rawzip::{CompressionMethod, RECOMMENDED_BUFFER_SIZE, ReaderAt, ZipArchive, ZipArchiveEntryWayfinder, ZipLocator};

/// Far above any real class file, and low enough that a zip bomb does no harm.
const MAX_ENTRY_BYTES: u64 = 32 << 20;

pub(crate) struct Archive(ZipArchive<Reopened>);

#[derive(Clone, Copy)]
pub(crate) struct Entry {
    place: ZipArchiveEntryWayfinder,
    method: CompressionMethod,
}

impl Archive {
    pub(crate) fn open(path: &Path) -> io::Result<Self> {
        let metadata = path.metadata()?;
        // Opening a named pipe would block.
        if !metadata.is_file() {
            return Err(io::Error::other("not a regular file"));
        }
        // The directory's end record is the last thing in nearly every jar, so a small window finds it at once.
        let archive = ZipLocator::new().locate_in_reader(Reopened(path.to_owned()), &mut [0; 1024], metadata.len());
        archive.map(Self).map_err(|(_, error)| io::Error::other(error))
    }

    /// Skips entries whose names are not UTF-8, since the JVM could not load them.
    pub(crate) fn list(&self, mut visit: impl FnMut(&str, Entry)) -> io::Result<()> {
        let mut buffer = vec![0; RECOMMENDED_BUFFER_SIZE];
        let mut records = self.0.entries(&mut buffer);
        while let Some(record) = records.next_entry().map_err(io::Error::other)? {
            if let Ok(name) = str::from_utf8(record.file_path().as_bytes()) {
                visit(name, Entry { place: record.wayfinder(), method: record.compression_method() });
            }
        }
        Ok(())
    }

    /// The checksum also catches a jar that was replaced after it was listed.
    pub(crate) fn read(&self, entry: Entry) -> io::Result<Vec<u8>> {
        let found = self.0.get_entry(entry.place).map_err(io::Error::other)?;
        let decoded: Box<dyn Read> = match entry.method {
            CompressionMethod::STORE => Box::new(found.reader()),
            CompressionMethod::DEFLATE => Box::new(DeflateDecoder::new(found.reader())),
            other => return Err(io::Error::other(format!("unsupported compression method {other:?}"))),
        };
        let mut bytes = Vec::with_capacity(entry.place.uncompressed_size_hint().min(MAX_ENTRY_BYTES) as usize);
        if found.verifying_reader(decoded).take(MAX_ENTRY_BYTES).read_to_end(&mut bytes)? as u64 == MAX_ENTRY_BYTES {
            return Err(io::Error::other("an entry is implausibly large"));
        }
        Ok(bytes)
    }
}

struct Reopened(PathBuf);

impl ReaderAt for Reopened {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        let mut file = File::open(&self.0)?;
        file.seek(SeekFrom::Start(offset))?;
        file.read(buffer)
    }
}
