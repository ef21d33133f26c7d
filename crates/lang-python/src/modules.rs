//! Finds the module that an import means. A module's key is its path without `.py` and `__init__`.

use seamline_lang_model::Location;

use crate::projects::Project;

const MODULE: &str = "py:";
const FOLDER: &str = "py-folder:";
/// Parts the folders in the key of a namespace package, which may lie in several.
const PORTIONS: &str = "\0";

/// Standard modules after which projects often name their own. Only a file in a project's root hides one.
const STANDARD: &str = "abc argparse array ast asyncio base64 builtins calendar cmd code codecs collections concurrent \
    configparser contextlib copy csv dataclasses datetime decimal email enum functools glob gzip hashlib html http \
    importlib inspect io itertools json locale logging math multiprocessing numbers operator os pathlib pickle platform \
    pprint profile queue random re resource secrets select shutil signal site socket sqlite3 ssl stat statistics string \
    struct subprocess sys tempfile threading time token tokenize trace traceback types typing unittest urllib uuid \
    warnings xml zipfile";

pub(crate) fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

pub(crate) fn join(folder: &str, rest: &str) -> String {
    if folder.is_empty() || rest.is_empty() { [folder, rest].concat() } else { format!("{folder}/{rest}") }
}

/// From the nearest to the root.
fn folders_above(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(parent(path)), |folder| (!folder.is_empty()).then(|| parent(folder)))
}

pub(crate) fn is_package_file(path: &str) -> bool {
    path.rsplit('/').next() == Some("__init__.py")
}

pub(crate) fn module_path(file: &str) -> &str {
    if is_package_file(file) { parent(file) } else { file.strip_suffix(".py").unwrap_or(file) }
}

pub(crate) fn key_of_file(path: &str) -> String {
    [MODULE, module_path(path)].concat()
}

pub(crate) fn markers(path: &str) -> Vec<String> {
    folders_above(path).filter(|folder| !folder.is_empty()).map(|folder| [FOLDER, folder].concat()).collect()
}

pub(crate) struct Tree<'a> {
    pub(crate) projects: &'a [Project],
    pub(crate) exists: &'a dyn Fn(&str) -> bool,
}

impl Tree<'_> {
    fn is_module(&self, path: &str) -> bool {
        (self.exists)(&[MODULE, path].concat())
    }

    /// The first of these paths that is a module, or else the namespace package of those that are folders.
    fn find(&self, paths: &[String]) -> Option<String> {
        if let Some(module) = paths.iter().find(|path| self.is_module(path)) {
            return Some([MODULE, module].concat());
        }
        let is_folder = |path: &&str| path.is_empty() || (self.exists)(&[FOLDER, path].concat());
        let folders: Vec<&str> = paths.iter().map(String::as_str).filter(is_folder).collect();
        (!folders.is_empty()).then(|| [MODULE, &folders.join(PORTIONS)].concat())
    }

    pub(crate) fn submodule(&self, module: &str, name: &str) -> Option<String> {
        let folders = module.strip_prefix(MODULE)?.split(PORTIONS);
        self.find(&folders.map(|folder| join(folder, name)).collect::<Vec<_>>())
    }

    pub(crate) fn locate(&self, specifier: &str, importer: &str) -> Location {
        let name = specifier.trim_start_matches('.');
        let path = name.replace('.', "/");
        if let Some(steps_up) = (specifier.len() - name.len()).checked_sub(1) {
            let found = folders_above(importer).nth(steps_up).and_then(|folder| self.find(&[join(folder, &path)]));
            return found.map_or(Location::Missing, Location::Project);
        }
        let top = name.split('.').next().unwrap_or(name);
        let is_standard = STANDARD.split(' ').any(|standard| standard == top);
        let mut roots = self.own_roots(importer, is_standard);
        // `import redis` in a `redis.py` means the library.
        roots.retain(|root| is_package_file(importer) || join(root, top) != module_path(importer));
        if let Some(root) = roots.iter().find(|root| self.is_module(&join(root, top))) {
            return self.find(&[join(root, &path)]).map_or(Location::Missing, Location::Project);
        }
        if is_standard {
            return Location::Library;
        }
        let others = self.projects.iter().filter(|project| !project.holds(importer)).flat_map(|project| &project.roots);
        let others: Vec<&String> = others.filter(|root| !roots.contains(root)).collect();
        let own: Vec<String> = roots.iter().map(|root| join(root, &path)).collect();
        let foreign: Vec<String> = others.into_iter().map(|root| join(root, &path)).collect();
        // Where several other projects have a module of this name, nothing tells which is installed.
        if !own.iter().any(|path| self.is_module(path)) && foreign.iter().filter(|it| self.is_module(it)).count() > 1 {
            return self.find(&own).map_or(Location::Missing, Location::Project);
        }
        self.find(&[own, foreign].concat()).map_or(Location::Library, Location::Project)
    }

    /// The folders from which a file's absolute imports may start, the nearest first.
    fn own_roots(&self, importer: &str, is_standard: bool) -> Vec<String> {
        let mut roots = Vec::new();
        for folder in folders_above(importer) {
            if let Some(project) = self.projects.iter().find(|project| project.folder == folder) {
                roots.extend(project.roots.iter().cloned());
            } else if folder.is_empty() || !(is_standard || self.is_module(folder)) {
                roots.extend([folder.to_owned(), join(folder, "src")]);
            }
        }
        let mut seen = rustc_hash::FxHashSet::default();
        roots.retain(|root| seen.insert(root.clone()));
        roots
    }
}
