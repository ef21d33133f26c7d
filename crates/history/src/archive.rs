//! The `snapshots` folder. Each file gets its name only when it is whole, and a manifest after all of its sources, so
//! a reader needs no lock and a kill leaves only clutter.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use seamline_model::Key;
use seamline_store::Store;
use seamline_workspace::MAX_FILE_SIZE;

use crate::error::{Error, Result};
use crate::manifest::{Manifest, OWN};

const FOLDER: &str = "snapshots";
const SOURCES: &str = "sources";
const GRAPHS: &str = "graphs";
const DRAFT: &str = "draft";

/// Enough for some five million files.
const MAX_MANIFEST_BYTES: u64 = 1 << 30;

#[derive(Clone)]
pub(crate) struct Archive(PathBuf);

/// The right to change the archive, which one process has at a time.
pub(crate) struct Locked<'a> {
    archive: &'a Archive,
    _file: File,
}

/// A snapshot's name is its commit's hash, and for a repository below the root a `-` and any other digits.
pub(crate) fn sha_of(name: &str) -> &str {
    name.split('-').next().unwrap_or(name)
}

pub(crate) fn is_hash(text: &str) -> bool {
    matches!(text.len(), 40 | 64) && text.bytes().all(|digit| digit.is_ascii_hexdigit())
}

impl Archive {
    pub(crate) fn new(index_dir: &Path) -> Self {
        Self(index_dir.join(FOLDER))
    }

    pub(crate) fn exists(&self) -> bool {
        self.0.exists()
    }

    /// Sorted.
    pub(crate) fn names(&self) -> Result<Vec<String>> {
        let files = list(&self.0).map_err(Error::io(&self.0))?;
        let names = files.iter().filter_map(|file| file.strip_suffix(".json.gz"));
        Ok(names.filter(|name| is_hash(sha_of(name))).map(str::to_owned).collect())
    }

    /// Of a commit's snapshot, whether or not it can be read.
    pub(crate) fn name(&self, sha: &str, repo: &str) -> Result<Option<String>> {
        Ok(self.names()?.into_iter().find(|name| sha_of(name) == sha && self.repo_of(name) == repo))
    }

    /// Where the manifest cannot tell, the name stands in.
    pub(crate) fn repo_of(&self, name: &str) -> String {
        if is_hash(name) { OWN.to_owned() } else { self.manifest(name).map_or_else(|_| name.to_owned(), |it| it.repo) }
    }

    pub(crate) fn manifest_path(&self, name: &str) -> PathBuf {
        self.0.join(format!("{name}.json.gz"))
    }

    pub(crate) fn manifest(&self, name: &str) -> Result<Manifest> {
        let path = self.manifest_path(name);
        let file = open_plain(&path).map_err(Error::io(&path))?;
        let bytes = unpack(file, MAX_MANIFEST_BYTES)
            .map_err(|error| Error::Damaged { path: path.clone(), cause: error.to_string() })?;
        Manifest::parse(&bytes, &path)
    }

    fn source_path(&self, id: &str) -> io::Result<PathBuf> {
        is_hash(id).then(|| self.0.join(SOURCES).join(format!("{id}.gz"))).ok_or(ErrorKind::InvalidData.into())
    }

    /// A power cut can leave a file that has its name and nothing in it.
    pub(crate) fn has_source(&self, id: &str) -> bool {
        self.source_path(id).and_then(|path| path.symlink_metadata()).is_ok_and(|file| file.len() > 0)
    }

    pub(crate) fn source(&self, id: &str) -> io::Result<Vec<u8>> {
        let open = self.source_path(id).and_then(|path| open_plain(&path));
        open.and_then(|file| unpack(file, MAX_FILE_SIZE)).map_err(|_| {
            io::Error::other("the snapshot's copy is lost or damaged; take it again with `seamline index --commit`")
        })
    }

    /// The folder of a snapshot's graph. Absent where a link is in the way, as a repository could ship one.
    pub(crate) fn graph_dir(&self, name: &str) -> Option<PathBuf> {
        Some(self.0.join(GRAPHS).join(name)).filter(|dir| !dir.ancestors().take(4).any(Path::is_symlink))
    }

    /// The snapshots that have a graph, the last built first.
    pub(crate) fn graphs(&self) -> Vec<String> {
        let mut names = list(&self.0.join(GRAPHS)).unwrap_or_default();
        names.retain(|name| is_hash(sha_of(name)));
        let time = |name: &String| self.graph_dir(name)?.metadata().ok()?.modified().ok();
        names.sort_by_cached_key(|name| std::cmp::Reverse(time(name)));
        names
    }

    /// One that stays is only clutter.
    pub(crate) fn remove_graph(&self, name: &str) {
        let _ = self.graph_dir(name).map(fs::remove_dir_all);
    }

    /// `index` is the store whose folder holds the archive.
    pub(crate) fn lock(&self, index: &Store) -> Result<Locked<'_>> {
        index.make_folder()?;
        let (sources, lock) = (self.0.join(SOURCES), self.0.join("write.lock"));
        if let Some(link) = [&self.0, &sources, &lock].into_iter().find(|path| path.is_symlink()) {
            return Err(seamline_store::Error::Link { path: link.clone() }.into());
        }
        fs::create_dir_all(&sources).map_err(Error::io(&sources))?;
        let file = File::options().write(true).create(true).truncate(false).open(&lock);
        let file = file.and_then(|file| file.lock().map(|()| file)).map_err(Error::io(&lock))?;
        Ok(Locked { archive: self, _file: file })
    }
}

impl Locked<'_> {
    pub(crate) fn put_source(&self, id: &str, bytes: &[u8]) -> Result<()> {
        let path = self.archive.source_path(id).map_err(Error::io(&self.archive.0))?;
        publish(&path, |file| file.write_all(&pack(bytes)?))
    }

    pub(crate) fn put_manifest(&self, manifest: &Manifest) -> Result<()> {
        let Manifest { commit, repo, .. } = manifest;
        let name = self.archive.name(commit, repo)?.unwrap_or_else(|| match repo.as_str() {
            OWN => commit.clone(),
            _ => format!("{commit}-{:016x}", Key::of(repo).0),
        });
        publish(&self.archive.manifest_path(&name), |file| {
            file.write_all(&pack(&serde_json::to_vec(manifest)?)?)?;
            file.sync_all()
        })
    }

    /// Also clears away what killed processes have left.
    pub(crate) fn remove(&self, names: &[String]) -> Result<()> {
        let archive = self.archive;
        for path in names.iter().map(|name| archive.manifest_path(name)) {
            remove(&path).map_err(Error::io(&path))?;
        }
        let kept = archive.names()?;
        archive.graphs().iter().filter(|name| !kept.contains(name)).for_each(|name| archive.remove_graph(name));
        let mut needed = BTreeSet::new();
        for name in &kept {
            // One that cannot be read might need any source.
            let Ok(manifest) = archive.manifest(name) else { return Ok(()) };
            needed.extend(manifest.sources().map(str::to_owned));
        }
        for folder in [archive.0.join(SOURCES), archive.0.clone()] {
            for file in list(&folder).map_err(Error::io(&folder))? {
                let Some((id, ending)) = file.split_once('.').filter(|(id, _)| is_hash(sha_of(id))) else { continue };
                if ending.ends_with(DRAFT) || (ending == "gz" && !needed.contains(id)) {
                    remove(&folder.join(&file)).map_err(Error::io(&folder))?;
                }
            }
        }
        Ok(())
    }
}

fn pack(bytes: &[u8]) -> io::Result<Vec<u8>> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::new(3));
    encoder.write_all(bytes)?;
    encoder.finish()
}

/// Gzip's checksum shows any damage.
fn unpack(file: File, max_bytes: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let size = GzDecoder::new(file).take(max_bytes + 1).read_to_end(&mut bytes)?;
    if size as u64 > max_bytes { Err(ErrorKind::FileTooLarge.into()) } else { Ok(bytes) }
}

fn publish(path: &Path, write: impl FnOnce(&mut File) -> io::Result<()>) -> Result<()> {
    let draft = path.with_extension(DRAFT);
    // `create_new` follows no link.
    let written = remove(&draft).and_then(|()| write(&mut File::create_new(&draft)?));
    written.and_then(|()| fs::rename(&draft, path)).inspect_err(|_| drop(remove(&draft))).map_err(Error::io(path))
}

fn remove(path: &Path) -> io::Result<()> {
    fs::remove_file(path).or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) })
}

fn open_plain(path: &Path) -> io::Result<File> {
    if path.symlink_metadata()?.is_file() { File::open(path) } else { Err(io::Error::other("it is not a plain file")) }
}

/// Sorted, and empty for a folder that is not there.
fn list(folder: &Path) -> io::Result<Vec<String>> {
    let entries = match fs::read_dir(folder) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries?,
    };
    let names = entries.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned()));
    let mut names = names.collect::<io::Result<Vec<_>>>()?;
    names.sort();
    Ok(names)
}
