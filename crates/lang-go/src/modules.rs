//! Finds the folder that an import path means, from `go.mod` and `go.work`.

use std::collections::BTreeMap;

use seamline_lang_model::{Location, Manifests};

/// The packages that may share a folder.
#[derive(Clone, Copy)]
pub(crate) enum Package {
    Importable,
    Main,
    ExternalTest,
}

impl Package {
    /// `place` is a folder, or a file that is a program by itself.
    pub(crate) fn key(self, place: &str) -> String {
        let prefix = match self {
            Self::Importable => "go",
            Self::Main => "go main",
            Self::ExternalTest => "go test",
        };
        format!("{prefix}:{place}")
    }
}

/// Each by its folder.
#[derive(Default)]
pub(crate) struct Modules {
    modules: BTreeMap<String, Manifest>,
    workspaces: BTreeMap<String, Manifest>,
}

#[derive(Default)]
struct Manifest {
    path: String,
    requires: Vec<String>,
    /// With the folder that stands in, unless that is another module or lies outside the tree.
    replaces: Vec<(String, Option<String>)>,
    uses: Vec<String>,
}

impl Manifest {
    fn parse(folder: &str, text: &str) -> Self {
        let (mut manifest, mut block) = (Self::default(), None);
        for line in text.lines() {
            let line = line.split("//").next().unwrap_or_default();
            let words = line.split(|it: char| it.is_whitespace() || it == '(').filter(|word| !word.is_empty());
            let words: Vec<_> = block.into_iter().chain(words.map(|word| word.trim_matches(['"', '`']))).collect();
            match words[..] {
                [.., ")"] => block = None,
                [verb] if line.contains('(') => block = Some(verb),
                ["module", path] => path.clone_into(&mut manifest.path),
                ["require", path, ..] => manifest.requires.push(path.to_owned()),
                ["use", path] => manifest.uses.extend(join(folder, path)),
                ["replace", old, "=>", new, ..] | ["replace", old, _, "=>", new, ..] => {
                    manifest.replaces.push((old.to_owned(), join(folder, new).filter(|_| new.starts_with('.'))));
                }
                _ => {}
            }
        }
        manifest
    }
}

impl Modules {
    pub(crate) fn new(manifests: &Manifests) -> Self {
        let all = |name: &str| {
            let named = manifests.iter().filter(|(path, _)| path.rsplit('/').next() == Some(name));
            named.map(|(path, text)| (parent(path).to_owned(), Manifest::parse(parent(path), text))).collect()
        };
        Self { modules: all("go.mod"), workspaces: all("go.work") }
    }

    pub(crate) fn locate(&self, specifier: &str, importer: &str, exists: &dyn Fn(&str) -> bool) -> Location {
        let package = |folder: &str| {
            [Package::Importable, Package::Main].into_iter().map(|it| it.key(folder)).find(|key| exists(key))
        };
        if let Some(folder) = self.folder(specifier, importer) {
            return package(&folder).map_or(Location::Missing, Location::Project);
        }
        // The standard library's own packages have no prefix, and neither have those in a GOPATH's `src`.
        let module = nearest(&self.modules, importer);
        let is_root = |folder: &&str| match module {
            Some((home, module)) => module.path == "std" && home == *folder,
            None => folder.rsplit('/').next() == Some("src"),
        };
        if let Some(key) = above(importer).filter(is_root).find_map(|root| package(&join(root, specifier)?)) {
            return Location::Project(key);
        }
        // Without a `go.mod`, the tree's own import path is not known, so a path that ends in its folder may be its own.
        let mut endings = specifier.match_indices('/').map(|(at, _)| &specifier[at + 1..]);
        let may_be_ours = module.is_none() && !is_standard(specifier) && endings.any(|it| package(it).is_some());
        if may_be_ours { Location::Missing } else { Location::Library }
    }

    /// Absent unless the manifests place the package in the tree.
    pub(crate) fn folder(&self, specifier: &str, importer: &str) -> Option<String> {
        if specifier.starts_with('.') {
            return join(parent(importer), specifier);
        }
        let (home, own) = nearest(&self.modules, importer)?;
        let workspace = nearest(&self.workspaces, importer).map(|(_, it)| it);
        let workspace = workspace.filter(|it| it.uses.iter().any(|used| used == home));
        let used = workspace.into_iter().flat_map(|it| &it.uses).filter_map(|it| self.modules.get_key_value(it));
        let main: Vec<_> = [(home, own)].into_iter().chain(used.map(|(folder, it)| (folder.as_str(), it))).collect();

        let provides = |path: &str| {
            !path.is_empty() && specifier.strip_prefix(path).is_some_and(|it| it.is_empty() || it.starts_with('/'))
        };
        let replaces = workspace.into_iter().chain(main.iter().map(|(_, it)| *it)).flat_map(|it| &it.replaces);
        let required = own.requires.iter().filter(|path| provides(path));
        let sources = (main.iter().map(|(folder, it)| (&it.path, Some(*folder))))
            .chain(replaces.map(|(path, folder)| (path, folder.as_deref())))
            .chain(required.map(|path| (path, self.only_folder_of(path))));
        let (path, folder) =
            sources.filter(|(path, _)| provides(path)).min_by_key(|(path, _)| std::cmp::Reverse(path.len()))?;
        join(folder?, specifier[path.len()..].trim_start_matches('/'))
    }

    /// A required module whose source is in the tree is taken from there, whichever version is asked for.
    fn only_folder_of(&self, path: &str) -> Option<&str> {
        let mut folders = self.modules.iter().filter(|(_, it)| it.path == path).map(|(folder, _)| folder.as_str());
        folders.next().filter(|_| folders.next().is_none())
    }
}

pub(crate) fn is_standard(specifier: &str) -> bool {
    !specifier.split('/').next().unwrap_or_default().contains('.')
}

pub(crate) fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

fn above(file: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(parent(file)), |folder| (!folder.is_empty()).then(|| parent(folder)))
}

fn nearest<'m>(manifests: &'m BTreeMap<String, Manifest>, file: &str) -> Option<(&'m str, &'m Manifest)> {
    above(file).find_map(|folder| manifests.get_key_value(folder)).map(|(folder, it)| (folder.as_str(), it))
}

/// Absent where it leaves the tree.
fn join(folder: &str, relative: &str) -> Option<String> {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(relative.split(['/', '\\'])) {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop()?,
            _ => parts.push(part),
        }
    }
    (!relative.starts_with('/')).then(|| parts.join("/"))
}
