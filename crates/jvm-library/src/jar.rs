//! One jar: its names are indexed on first use, and each class is parsed at most once.

use std::collections::BTreeSet;
use std::error::Error;
use std::io;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;
use seamline_jvm_decl::type_key;
use seamline_model::Key;

use crate::archive::{Archive, Entry};
use crate::class_file::{self, Content};
use crate::stub::Module;
use crate::{LibraryClass, declare};

const MODULE_INFO: &str = "module-info";

type Fallible<T> = Result<T, Box<dyn Error>>;

pub(crate) struct Jar {
    path: PathBuf,
    index: OnceLock<Option<Index>>,
    module: OnceLock<Option<Module>>,
    problem: OnceLock<String>,
}

struct Index {
    archive: Archive,
    classes: FxHashMap<Key, Slot>,
}

struct Slot {
    entry: Entry,
    class: OnceLock<Option<Arc<LibraryClass>>>,
}

impl Jar {
    pub(crate) fn new(path: PathBuf) -> Self {
        Self { path, index: OnceLock::new(), module: OnceLock::new(), problem: OnceLock::new() }
    }

    pub(crate) fn keys(&self) -> impl Iterator<Item = Key> {
        self.index().into_iter().flat_map(|index| index.classes.keys().copied())
    }

    pub(crate) fn class_count(&self) -> usize {
        self.index().map_or(0, |index| index.classes.len())
    }

    pub(crate) fn find(&self, key: Key) -> Option<Arc<LibraryClass>> {
        let index = self.index()?;
        let slot = index.classes.get(&key)?;
        slot.class.get_or_init(|| self.or_report(index.class(key, slot.entry))?.map(Arc::new)).clone()
    }

    pub(crate) fn module(&self) -> Option<&Module> {
        self.module.get_or_init(|| self.or_report(self.index()?.module())?).as_ref()
    }

    /// The first thing that could not be read.
    pub(crate) fn problem(&self) -> Option<&str> {
        self.problem.get().map(String::as_str)
    }

    fn index(&self) -> Option<&Index> {
        self.index.get_or_init(|| self.or_report(Archive::open(&self.path).and_then(Index::new))).as_ref()
    }

    fn or_report<T>(&self, result: Result<T, impl ToString>) -> Option<T> {
        result.inspect_err(|error| _ = self.problem.set(error.to_string())).ok()
    }
}

impl Index {
    fn new(archive: Archive) -> io::Result<Self> {
        let mut classes = FxHashMap::default();
        // Entries come folder by folder, so each package is hashed about once.
        let mut package = (String::new(), Key::of(""));
        archive.list(|path, entry| {
            let Some(class) = ClassEntry::parse(path) else { return };
            if class.folder != package.0 {
                package = (class.folder.to_owned(), Key::of(&class.folder.replace('/', ".")));
            }
            let key = type_key(package.1, Key::of(class.name));
            // A multi-release jar has one API for all releases. The base copy is the one that every release sees.
            if !class.is_versioned || !classes.contains_key(&key) {
                classes.insert(key, Slot { entry, class: OnceLock::new() });
            }
        })?;
        Ok(Self { archive, classes })
    }

    fn class(&self, key: Key, entry: Entry) -> Fallible<Option<LibraryClass>> {
        match class_file::read(&self.archive.read(entry)?)? {
            // Under a folder such as `BOOT-INF/classes`, a class is not the one that its path names.
            Content::Class(stub) if stub.key() == key => Ok(Some(declare::class(&stub)?)),
            _ => Ok(None),
        }
    }

    fn module(&self) -> Fallible<Option<Module>> {
        let Some(slot) = self.classes.get(&type_key(Key::of(""), Key::of(MODULE_INFO))) else {
            return Ok(self.automatic_module()?);
        };
        match class_file::read(&self.archive.read(slot.entry)?)? {
            Content::Module(module) => Ok(Some(module)),
            _ => Ok(None),
        }
    }

    /// A module that only the manifest names exports all its packages.
    fn automatic_module(&self) -> io::Result<Option<Module>> {
        let mut manifest = None;
        let mut packages = BTreeSet::new();
        self.archive.list(|path, entry| match ClassEntry::parse(path) {
            Some(class) if !class.folder.is_empty() => _ = packages.insert(class.folder.replace('/', ".")),
            _ if path == "META-INF/MANIFEST.MF" => manifest = Some(entry),
            _ => {}
        })?;
        let Some(manifest) = manifest else { return Ok(None) };
        // A line that starts with a space continues the one before.
        let text = String::from_utf8_lossy(&self.archive.read(manifest)?).replace('\r', "").replace("\n ", "");
        Ok(text.lines().find_map(|line| line.strip_prefix("Automatic-Module-Name:")).map(|name| Module {
            name: name.trim().to_owned(),
            exports: packages.into_iter().collect(),
            requires_transitive: Vec::new(),
        }))
    }
}

/// The path of a class file in a jar.
struct ClassEntry<'a> {
    folder: &'a str,
    name: &'a str,
    is_versioned: bool,
}

impl<'a> ClassEntry<'a> {
    fn parse(path: &'a str) -> Option<Self> {
        let path = path.strip_suffix(".class")?;
        let versioned = path.strip_prefix("META-INF/versions/").and_then(|rest| rest.split_once('/'));
        let path = versioned.map_or(path, |(_, path)| path);
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
        Some(Self { folder, name, is_versioned: versioned.is_some() })
    }
}
