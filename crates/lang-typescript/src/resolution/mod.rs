//! Finds the file that a specifier means, from the manifests and by asking whether files exist.

mod packages;
mod paths;
mod tsconfig;

use std::collections::BTreeMap;

use jsonc_parser::ParseOptions;
use seamline_lang_model::{Location, Manifests};
use serde_json::Value;

use self::packages::Packages;
use self::paths::{folder, join};
use self::tsconfig::Configs;

/// In order of preference. Declarations come last, since a call should lead to code.
const EXTENSIONS: [&str; 11] =
    [".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".d.ts", ".d.mts", ".d.cts"];

/// The manifests that parse, by path.
type Documents<'m> = BTreeMap<&'m str, Value>;
type Exists<'e> = &'e dyn Fn(&str) -> bool;

/// A file's module, and a marker by which one question rules out all extensions.
pub(crate) fn keys(path: &str) -> (String, Vec<String>) {
    (module_key(path, ""), vec![stem_key(split_extension(path).0)])
}

fn module_key(stem: &str, extension: &str) -> String {
    format!("js:{stem}{extension}")
}

fn stem_key(stem: &str) -> String {
    format!("js-stem:{stem}")
}

fn split_extension(path: &str) -> (&str, &str) {
    EXTENSIONS.iter().rev().find_map(|it| Some((path.strip_suffix(it)?, *it))).unwrap_or((path, ""))
}

/// The key of the file that a path means, with or without an extension. That of output stands for its source's.
fn file(path: &str, exists: Exists) -> Option<String> {
    let (stem, written) = split_extension(path);
    let preferred: &[&str] = match written {
        ".mjs" => &[".mts", ".mjs"],
        ".cjs" => &[".cts", ".cjs"],
        ".jsx" => &[".tsx", ".jsx"],
        ".tsx" | ".mts" | ".cts" => &[written],
        _ => &[],
    };
    let keys = preferred.iter().chain(&EXTENSIONS).map(|extension| module_key(stem, extension));
    exists(&stem_key(stem)).then_some(keys)?.find(|key| exists(key))
}

fn file_or_index(path: &str, exists: Exists) -> Option<String> {
    file(path, exists).or_else(|| file(&join(path, "index")?, exists))
}

pub(crate) struct Resolver {
    configs: Configs,
    packages: Packages,
}

impl Resolver {
    pub(crate) fn new(manifests: &Manifests) -> Self {
        let parse = |text: &str| jsonc_parser::parse_to_serde_value::<Value>(text, &ParseOptions::default()).ok();
        let json = manifests.iter().filter(|(path, _)| path.rsplit('.').next() == Some("json"));
        let documents: Documents = json.filter_map(|(path, text)| Some((path.as_str(), parse(text)?))).collect();
        let packages = Packages::new(&documents);
        Self { configs: Configs::new(&documents, &packages), packages }
    }

    pub(crate) fn locate(&self, specifier: &str, importer: &str, exists: Exists) -> Location {
        let from = folder(importer);
        if specifier.split('/').next().is_some_and(|first| [".", ".."].contains(&first)) {
            let names_folder = specifier.ends_with(['/', '.']);
            let found = join(from, specifier).and_then(|path| self.at(&path, names_folder, exists));
            return found.map_or(Location::Missing, Location::Project);
        }
        let aliased = self.configs.aliased(specifier, from);
        let based = self.configs.based(specifier, from);
        if let Some(key) = aliased.paths.iter().chain(&based).find_map(|path| self.at(path, false, exists)) {
            return Location::Project(key);
        }
        match self.packages.entries(specifier, from) {
            Some((package, entries)) => {
                self.source(package, &entries, exists).map_or(Location::Missing, Location::Project)
            }
            None if aliased.is_ours || specifier.starts_with(['#', '~', '/']) || specifier.starts_with("@/") => {
                Location::Missing
            }
            None => Location::Library,
        }
    }

    fn at(&self, path: &str, names_folder: bool, exists: Exists) -> Option<String> {
        let own = if names_folder { None } else { file(path, exists) };
        own.or_else(|| self.source(path, &self.packages.main_entries(path)?, exists))
            .or_else(|| file(&join(path, "index")?, exists))
    }

    /// The source of the first of a package's entries that has one.
    fn source(&self, package: &str, entries: &[String], exists: Exists) -> Option<String> {
        let entries = entries.iter().filter_map(|entry| join(package, entry));
        let mut candidates = entries.flat_map(|entry| {
            let mut sources = self.configs.sources_of(&entry, package);
            sources.extend(packages::usual_sources(&entry, package));
            sources.into_iter().chain([entry])
        });
        candidates.find_map(|path| file_or_index(&path, exists))
    }
}
