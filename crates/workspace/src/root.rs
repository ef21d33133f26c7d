//! Chooses the folder to index, and the folder that holds its index.

use std::path::{Component, Path, PathBuf};
use std::{env, fs, io};

use xxhash_rust::xxh3::xxh3_64;

pub(crate) const INDEX_FOLDER: &str = ".seamline";

#[derive(Debug, thiserror::Error)]
pub enum RootError {
    #[error("cannot open the root {}: {cause}. Pass a folder that you can read to --root", path.display())]
    Unreadable { path: PathBuf, cause: io::Error },
    #[error("the root {} is not a folder. Pass the project's folder to --root", .0.display())]
    NotAFolder(PathBuf),
    #[error(
        "{} is the home folder or the top of the file system, which is indexed only on request. \
         Change to a project's folder, or name the folder with --root",
        .0.display()
    )]
    TooBroad(PathBuf),
}

/// The canonical folder that an index describes.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Root {
    path: PathBuf,
    index_dir: PathBuf,
}

impl Root {
    /// The `explicit` folder, or else the root that [encloses](Self::enclosing) the current one.
    pub fn select(explicit: Option<&Path>) -> Result<Self, RootError> {
        match explicit {
            Some(folder) => Self::open(folder),
            None => Self::enclosing(Path::new("."), env::home_dir().as_deref()),
        }
    }

    /// The nearest index or git work tree around `start`, or else `start`; never `home` or the file system's top.
    pub fn enclosing(start: &Path, home: Option<&Path>) -> Result<Self, RootError> {
        let start = canonical_folder(start)?;
        let home = home.and_then(|home| dunce::canonicalize(home).ok());
        let too_broad = |folder: &Path| folder.parent().is_none() || Some(folder) == home.as_deref();
        if too_broad(&start) {
            return Err(RootError::TooBroad(start));
        }
        let marked = |folder: &&Path| folder.join(INDEX_FOLDER).is_dir() || folder.join(".git").exists();
        Self::open(start.ancestors().take_while(|folder| !too_broad(folder)).find(marked).unwrap_or(&start))
    }

    /// Exactly this folder.
    pub fn open(folder: &Path) -> Result<Self, RootError> {
        let path = canonical_folder(folder)?;
        let root = Self { index_dir: path.join(INDEX_FOLDER), path };
        Ok(match env::var_os("SEAMLINE_INDEX_DIR").filter(|moved| !moved.is_empty()) {
            Some(moved) => root.with_index_dir(moved),
            None => root,
        })
    }

    /// Another root of the same process. Where this one's index was moved, the other's goes inside it.
    pub fn beside(&self, folder: &Path) -> Result<Self, RootError> {
        let path = canonical_folder(folder)?;
        let index_dir = if path == self.path {
            self.index_dir.clone()
        } else if self.index_dir == self.path.join(INDEX_FOLDER) {
            path.join(INDEX_FOLDER)
        } else {
            self.index_dir.join(format!("root-{:016x}", xxh3_64(path.as_os_str().as_encoded_bytes())))
        };
        Ok(Self { path, index_dir })
    }

    /// The work trees of the git repository whose top this is, itself among them.
    pub fn worktrees(&self) -> Vec<PathBuf> {
        crate::worktrees::of(&self.path)
    }

    pub fn with_index_dir(self, folder: impl AsRef<Path>) -> Self {
        Self { index_dir: resolve(folder.as_ref()), ..self }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Where the index belongs. The folder may not exist yet.
    pub fn index_dir(&self) -> &Path {
        &self.index_dir
    }

    /// The root-relative form of an absolute or root-relative path, which need not exist. Links are resolved.
    /// `None` if the path leads out of the root.
    pub fn relative(&self, path: &Path) -> Option<String> {
        let resolved = resolve(&self.path.join(path));
        let parts = resolved.strip_prefix(&self.path).ok()?.iter();
        Some(parts.map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/"))
    }

    pub(crate) fn join(&self, path: &str) -> Option<PathBuf> {
        let descends = Path::new(path).components().all(|part| matches!(part, Component::Normal(_)));
        descends.then(|| self.path.join(path))
    }
}

fn canonical_folder(folder: &Path) -> Result<PathBuf, RootError> {
    let unreadable = |cause| RootError::Unreadable { path: folder.to_owned(), cause };
    let path = dunce::canonicalize(folder).map_err(unreadable)?;
    if !path.is_dir() {
        return Err(RootError::NotAFolder(folder.to_owned()));
    }
    fs::read_dir(&path).map_err(unreadable)?;
    Ok(path)
}

/// The canonical form of a path whose last parts may not exist.
fn resolve(path: &Path) -> PathBuf {
    dunce::canonicalize(path).unwrap_or_else(|_| {
        let mut resolved = PathBuf::new();
        for part in std::path::absolute(path).as_deref().unwrap_or(path).components() {
            if part == Component::ParentDir {
                resolved.pop();
                continue;
            }
            resolved.push(part);
            if matches!(part, Component::Normal(_)) {
                resolved = dunce::canonicalize(&resolved).unwrap_or(resolved);
            }
        }
        resolved
    })
}
