//! Finds configuration files by folder and on the classpath, and parses each at most once.

use std::collections::BTreeSet;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use seamline_jvm_build::path;

use crate::gaps::Gaps;
use crate::syntax::{self, Document, Format};
use crate::{File, Module, Read};

/// In rising order of precedence.
const EXTENSIONS: [&str; 3] = ["yaml", "yml", "properties"];

#[derive(Clone, PartialEq)]
pub(crate) enum Location {
    /// A folder of resources, in the first of these modules that has the file.
    Classpath(Rc<[usize]>, String),
    Folder(String),
}

pub(crate) struct Files<'a> {
    paths: BTreeSet<&'a str>,
    /// By module and name on the classpath.
    resources: FxHashMap<(usize, &'a str), &'a str>,
    read: Read<'a>,
    parsed: FxHashMap<&'a str, Rc<[Document]>>,
    pub(crate) gaps: Gaps,
}

impl<'a> Files<'a> {
    pub(crate) fn new(modules: &[Module], files: &[&'a File], read: Read<'a>) -> Self {
        let files = files.iter().filter(|it| matches!(Format::of(&it.path), Some(Format::Yaml | Format::Properties)));
        let mut resources = FxHashMap::default();
        for file in files.clone() {
            let in_module = path::below(&file.path, &modules[file.module].path);
            if let Some(name) = in_module.strip_prefix("src/main/resources/") {
                resources.insert((file.module, name), file.path.as_str());
            } else if let Some(name) =
                ["src/resources/", "resources/", "src/"].iter().find_map(|it| in_module.strip_prefix(it))
            {
                resources.entry((file.module, name)).or_insert(file.path.as_str());
            }
        }
        let paths = files.map(|file| file.path.as_str()).collect();
        Self { paths, resources, read, parsed: FxHashMap::default(), gaps: Gaps::default() }
    }

    /// `name` may lead through folders.
    pub(super) fn find(&self, location: &Location, name: &str) -> Option<&'a str> {
        match location {
            Location::Folder(folder) => self.paths.get(path::resolve(folder, name)?.as_str()).copied(),
            Location::Classpath(modules, folder) => {
                let name = path::resolve(folder, name)?;
                let resources: &FxHashMap<(usize, &str), &'a str> = &self.resources;
                modules.iter().find_map(|&module| resources.get(&(module, name.as_str()))).copied()
            }
        }
    }

    /// The files called `stem`, in any format, in rising order of precedence.
    pub(crate) fn named(&self, location: &Location, stem: &str) -> Vec<&'a str> {
        EXTENSIONS.iter().filter_map(|extension| self.find(location, &format!("{stem}.{extension}"))).collect()
    }

    /// Every folder with a file in or below it; some more than once.
    pub(super) fn folders(&self) -> impl Iterator<Item = &'a str> {
        self.paths.iter().flat_map(|file| path::ancestors(path::parent(file)))
    }

    /// The folder that ends most like a path on another machine, and of those the nearest to the module at `home`.
    pub(super) fn folder_like(&self, written: &str, home: &str) -> Option<&'a str> {
        let likeness = |folder: &str| {
            let parts = written.rsplit(['/', '\\']).filter(|part| !part.is_empty());
            parts.zip(folder.rsplit('/')).take_while(|(a, b)| a == b).count()
        };
        let is_anothers_resource = |folder: &str| folder.contains("/src/") && !path::is_within(folder, home);
        let alike = self.folders().filter(|folder| likeness(folder) > 0 && !is_anothers_resource(folder));
        alike.min_by_key(|folder| (std::cmp::Reverse(likeness(folder)), path::distance(home, folder)))
    }

    pub(super) fn documents(&mut self, file: &'a str) -> Rc<[Document]> {
        let parse = || {
            let text = (self.read)(file).unwrap_or_default();
            syntax::documents(file, &text, &mut self.gaps).into()
        };
        self.parsed.entry(file).or_insert_with(parse).clone()
    }
}
