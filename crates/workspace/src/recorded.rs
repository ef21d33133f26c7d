//! A whole tree that is not on disk, such as a commit's.

use std::collections::BTreeMap;
use std::{fmt, io};

use seamline_decode::{MAX_FILE_SIZE, ReadError};
use seamline_jvm_build::path;
use xxhash_rust::xxh3::xxh3_64;

use crate::config::CONFIG_FILE;
use crate::file_kind::IGNORE_FILES;
use crate::{Problem, Stamp};

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Item {
    /// `id` stands for the contents. It is absent where they were not kept.
    File {
        id: Option<String>,
        size: u64,
    },
    Link {
        target: String,
    },
    /// A submodule. The files of one that `is_present` are items of their own.
    Repository {
        is_present: bool,
    },
}

type Contents = dyn Fn(&str) -> io::Result<Vec<u8>> + Send + Sync;

pub struct Recorded {
    items: BTreeMap<String, Item>,
    /// The names in each folder.
    folders: BTreeMap<String, Vec<String>>,
    contents: Box<Contents>,
}

impl fmt::Debug for Recorded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.items.fmt(f)
    }
}

/// Where a path leads, once every link on the way is followed.
pub(crate) enum Target {
    Inside(String),
    Outside { is_folder: bool },
    Nowhere,
}

impl Recorded {
    /// `contents` gives a file's bytes by its id.
    pub fn new(
        items: BTreeMap<String, Item>,
        contents: impl Fn(&str) -> io::Result<Vec<u8>> + Send + Sync + 'static,
    ) -> Self {
        let mut folders = BTreeMap::<String, Vec<String>>::new();
        for (path, item) in &items {
            for below in path::ancestors(path).filter(|below| !below.is_empty()) {
                let names = folders.entry(path::parent(below).to_owned()).or_default();
                names.push(path::name(below).to_owned());
                if names.len() > 1 {
                    break;
                }
            }
            if *item == (Item::Repository { is_present: true }) {
                folders.entry(path.clone()).or_default().push(".git".to_owned());
            }
        }
        Self { items, folders, contents: Box::new(contents) }
    }

    /// The files that say which others belong to the project, and so must be readable before a scan.
    pub fn rule_files(&self) -> Vec<String> {
        let ignores = self.items.keys().filter(|path| IGNORE_FILES.contains(&path::name(path)));
        ignores.cloned().chain([self.config_file()]).collect()
    }

    pub(crate) fn config_file(&self) -> String {
        if let Target::Inside(path) = self.follow(CONFIG_FILE) { path } else { CONFIG_FILE.to_owned() }
    }

    /// The names in a folder, each with its item. A plain folder has none.
    pub(crate) fn children(&self, folder: &str) -> impl Iterator<Item = (&str, Option<&Item>)> {
        let names = self.folders.get(folder).into_iter().flatten();
        names.map(move |name| (name.as_str(), self.items.get(&path::join(folder, name))))
    }

    pub(crate) fn problem(&self, folder: &str) -> Option<Problem> {
        let reason = "is a submodule whose commit this clone lacked; fetch it, and take the snapshot again";
        (self.items.get(folder)? == &Item::Repository { is_present: false }).then(|| Problem::new(folder, reason))
    }

    /// Its time is a hash of the id, and falls within three years of the epoch, so it is never taken for recent.
    pub(crate) fn stamp(&self, path: &str) -> Option<Stamp> {
        let (id, size) = match self.items.get(path)? {
            Item::File { id, size } => (id.as_deref().unwrap_or_default(), *size),
            Item::Link { .. } => match self.follow(path) {
                Target::Inside(target) => return self.stamp(&target),
                _ => ("", 0),
            },
            Item::Repository { .. } => return None,
        };
        Some(Stamp { size, modified: (xxh3_64(id.as_bytes()) >> 8).cast_signed() })
    }

    pub(crate) fn read(&self, path: &str, encoding: Option<&str>) -> Result<String, ReadError> {
        match self.items.get(path) {
            Some(&Item::File { size, .. }) if size > MAX_FILE_SIZE => Err(ReadError::TooLarge { size }),
            Some(Item::File { id: Some(id), .. }) => seamline_decode::decode((self.contents)(id)?, encoding),
            Some(Item::File { .. }) => Err(io::Error::other("the snapshot has its name, but not its text").into()),
            Some(_) => Err(ReadError::NotRegular),
            None => Err(io::Error::from(io::ErrorKind::NotFound).into()),
        }
    }

    pub(crate) fn follow(&self, link: &str) -> Target {
        let (mut reached, mut links) = (String::new(), 0);
        let mut ahead: Vec<&str> = link.rsplit('/').collect();
        // Only its name can tell what is out there.
        let outside = Target::Outside { is_folder: !path::name(link).contains('.') };
        while let Some(part) = ahead.pop() {
            match part {
                "" | "." => {}
                ".." if reached.is_empty() => return outside,
                ".." => reached.truncate(path::parent(&reached).len()),
                _ => {
                    let next = path::join(&reached, part);
                    match self.items.get(&next) {
                        Some(Item::Link { target }) if target.starts_with('/') => return outside,
                        Some(Item::Link { .. }) if links == MAX_LINKS => return Target::Nowhere,
                        Some(Item::Link { target }) => {
                            links += 1;
                            ahead.extend(target.rsplit('/'));
                        }
                        None if !self.folders.contains_key(&next) => return Target::Nowhere,
                        _ => reached = next,
                    }
                }
            }
        }
        Target::Inside(reached)
    }
}
