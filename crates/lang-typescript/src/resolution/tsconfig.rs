//! What `tsconfig.json` and its kin say of imports, and of where output goes.

use std::collections::BTreeMap;

use serde_json::{Map, Value};

use super::Documents;
use super::packages::Packages;
use super::paths::{below, best_match, folder, join, name, upward};

/// How many files one chain of `extends` may read. It ends a cycle.
const MOST_EXTENDED: usize = 32;

/// One file's options, with those that it inherits. Folders are given from the root.
#[derive(Default)]
struct Config {
    base_url: Option<String>,
    paths: Map<String, Value>,
    /// That of the file which sets `paths`.
    paths_folder: String,
    out_dir: Option<String>,
    declaration_dir: Option<String>,
    root_dir: Option<String>,
}

/// By folder. `tsconfig.json` is first, and often only refers to the others beside it.
pub(super) struct Configs(BTreeMap<String, Vec<Config>>);

#[derive(Default)]
pub(super) struct Aliased {
    pub(super) paths: Vec<String>,
    /// Whether the alias can only mean a file of the project.
    pub(super) is_ours: bool,
}

impl Configs {
    pub(super) fn new(documents: &Documents, packages: &Packages) -> Self {
        let mut paths: Vec<&str> = documents.keys().copied().filter(|path| name(path) != "package.json").collect();
        paths.sort_by_key(|path| name(path) != "tsconfig.json");
        let mut by_folder = BTreeMap::<String, Vec<Config>>::new();
        for path in paths {
            let mut config = Config::default();
            config.read(path, folder(path), documents, packages, &mut 0);
            by_folder.entry(folder(path).to_owned()).or_default().push(config);
        }
        Self(by_folder)
    }

    fn nearest(&self, from: &str) -> &[Config] {
        upward(from).find_map(|folder| self.0.get(folder)).map_or(&[], Vec::as_slice)
    }

    pub(super) fn aliased(&self, specifier: &str, from: &str) -> Aliased {
        let aliased = |config: &Config| {
            let (pattern, targets, star) = best_match(config.paths.iter(), specifier)?;
            let base = config.base_url.as_ref().unwrap_or(&config.paths_folder);
            let targets = targets.as_array()?.iter().filter_map(Value::as_str);
            let paths: Vec<_> = targets.filter_map(|target| join(base, &target.replacen('*', star, 1))).collect();
            let is_ours = pattern != "*" && paths.iter().all(|path| !path.contains("node_modules"));
            Some(Aliased { paths, is_ours })
        };
        self.nearest(from).iter().find_map(aliased).unwrap_or_default()
    }

    pub(super) fn based(&self, specifier: &str, from: &str) -> Option<String> {
        join(self.nearest(from).iter().find_map(|config| config.base_url.as_ref())?, specifier)
    }

    /// The files that a package's compiler would make this one from.
    pub(super) fn sources_of(&self, output: &str, package: &str) -> Vec<String> {
        let source = |config: &Config| {
            let rest = config.out_dir.iter().chain(&config.declaration_dir).find_map(|it| below(output, it))?;
            join(&config.root_dir.clone().or_else(|| join(package, "src"))?, rest)
        };
        self.0.get(package).into_iter().flatten().filter_map(source).collect()
    }
}

impl Config {
    /// `home` is the folder of the file that inherits from all the others.
    fn read(&mut self, path: &str, home: &str, documents: &Documents, packages: &Packages, count: &mut usize) {
        let Some(document) = documents.get(path).filter(|_| *count < MOST_EXTENDED) else { return };
        *count += 1;
        let (here, extends) = (folder(path), &document["extends"]);
        for base in
            extends.as_array().map_or(std::slice::from_ref(extends), Vec::as_slice).iter().filter_map(Value::as_str)
        {
            let base = if base.starts_with('.') { join(here, base) } else { packages.path_of(base, here) };
            let spellings =
                base.iter().flat_map(|it| [it.clone(), format!("{it}.json"), format!("{it}/tsconfig.json")]);
            if let Some(base) = spellings.into_iter().find(|it| documents.contains_key(it.as_str())) {
                self.read(&base, home, documents, packages, count);
            }
        }
        let options = &document["compilerOptions"];
        for (key, slot) in [
            ("baseUrl", &mut self.base_url),
            ("outDir", &mut self.out_dir),
            ("declarationDir", &mut self.declaration_dir),
            ("rootDir", &mut self.root_dir),
        ] {
            if let Some(text) = options[key].as_str() {
                *slot = text.strip_prefix("${configDir}").map_or_else(|| join(here, text), |rest| join(home, rest));
            }
        }
        if let Some(paths) = options["paths"].as_object() {
            (self.paths, self.paths_folder) = (paths.clone(), here.to_owned());
        }
    }
}
