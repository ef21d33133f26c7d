//! The packages of the tree, and the entries that their `package.json` names.

use std::collections::BTreeMap;

use serde_json::Value;

use super::Documents;
use super::paths::{below, best_match, folder, join, name, upward};

const MAIN_FIELDS: [&str; 5] = ["source", "module", "main", "types", "typings"];
const DEPENDENCY_FIELDS: [&str; 4] = ["dependencies", "devDependencies", "peerDependencies", "optionalDependencies"];
/// Folders that builds make, outermost and within those.
const OUTPUT_FOLDERS: [&str; 11] =
    ["dist", "build", "lib", "out", "esm", "es", "cjs", "mjs", "commonjs", "types", "src"];

pub(super) struct Packages {
    by_folder: BTreeMap<String, Value>,
    folders_by_name: BTreeMap<String, Vec<String>>,
}

impl Packages {
    pub(super) fn new(documents: &Documents) -> Self {
        let (mut by_folder, mut folders_by_name) = (BTreeMap::new(), BTreeMap::<_, Vec<_>>::new());
        for (path, document) in documents.iter().filter(|(path, _)| name(path) == "package.json") {
            by_folder.insert(folder(path).to_owned(), document.clone());
            if let Some(name) = document["name"].as_str() {
                folders_by_name.entry(name.to_owned()).or_default().push(folder(path).to_owned());
            }
        }
        Self { by_folder, folders_by_name }
    }

    /// The folder of the package that a specifier leads into, and the files in it that it may mean, best first.
    pub(super) fn entries(&self, specifier: &str, from: &str) -> Option<(&str, Vec<String>)> {
        if specifier.starts_with('#') {
            let (folder, manifest) = upward(from).find_map(|it| self.by_folder.get_key_value(it))?;
            return Some((folder, mapped(&manifest["imports"], specifier)));
        }
        let (name, subpath) = split(specifier);
        let folder = self.linked(name, from)?;
        if subpath.is_empty() {
            return Some((folder, self.main_entries(folder)?));
        }
        let mut entries = mapped(&self.by_folder.get(folder)?["exports"], &format!(".{subpath}"));
        entries.extend([format!(".{subpath}"), format!("src{subpath}")]);
        Some((folder, entries))
    }

    pub(super) fn main_entries(&self, folder: &str) -> Option<Vec<String>> {
        let manifest = self.by_folder.get(folder)?;
        let exports = &manifest["exports"];
        let has_subpaths = exports.as_object().is_some_and(|it| it.keys().any(|key| key.starts_with('.')));
        let mut entries = targets(if has_subpaths { &exports["."] } else { exports });
        entries.extend(MAIN_FIELDS.iter().filter_map(|field| manifest[field].as_str()));
        Some(entries.into_iter().chain(["index", "src/index"]).map(str::to_owned).collect())
    }

    /// Where a file of a package is, whatever the package exports.
    pub(super) fn path_of(&self, specifier: &str, from: &str) -> Option<String> {
        let (name, subpath) = split(specifier);
        join(self.linked(name, from)?, subpath)
    }

    /// The nearest package of this name that an install would link. Another may only share its name with a library.
    fn linked(&self, name: &str, from: &str) -> Option<&str> {
        let around = || upward(from).filter_map(|folder| self.by_folder.get_key_value(folder));
        let wanted = around().find_map(|(folder, manifest)| {
            Some((folder, DEPENDENCY_FIELDS.iter().find_map(|field| manifest[field][name].as_str())?))
        });
        if let Some((folder, version)) = wanted
            && let Some(path) = version.strip_prefix("file:").or_else(|| version.strip_prefix("link:"))
        {
            return self.by_folder.get_key_value(&join(folder, path)?).map(|(folder, _)| folder.as_str());
        }
        let is_linked = |package: &&String| {
            let is_asked_for = wanted.is_some_and(|(_, version)| {
                let own = self.by_folder[*package]["version"].as_str();
                version.starts_with("workspace:")
                    || version == "*"
                    || own == Some(version.trim_start_matches(['^', '~']))
            });
            is_asked_for
                || around().any(|(folder, manifest)| {
                    (folder == *package && wanted.is_none())
                        || below(package, folder).is_some_and(|path| is_workspace(manifest, path))
                })
        };
        let candidates: Vec<_> = self.folders_by_name.get(name)?.iter().filter(is_linked).collect();
        let within = |folder: &str| candidates.iter().find(|it| it.as_str() == folder || below(it, folder).is_some());
        upward(from).find_map(within).map(|folder| folder.as_str())
    }
}

fn is_workspace(root: &Value, path: &str) -> bool {
    let listed = &root["workspaces"];
    let patterns = listed.as_array().or_else(|| listed["packages"].as_array());
    patterns.into_iter().flatten().filter_map(Value::as_str).any(|pattern| {
        let pattern = pattern.trim_start_matches("./").trim_end_matches('/');
        pattern.split_once('*').map_or(pattern == path, |(start, _)| path.starts_with(start))
    })
}

/// `@a/b/c` is the package `@a/b` and the subpath `/c`.
fn split(specifier: &str) -> (&str, &str) {
    let slash = specifier.match_indices('/').nth(usize::from(specifier.starts_with('@')));
    specifier.split_at(slash.map_or(specifier.len(), |(at, _)| at))
}

fn mapped(map: &Value, key: &str) -> Vec<String> {
    let Some((_, value, star)) = map.as_object().and_then(|map| best_match(map.iter(), key)) else { return Vec::new() };
    targets(value).into_iter().map(|target| target.replace('*', star)).collect()
}

/// Under any condition, since all are built from one source.
fn targets(value: &Value) -> Vec<&str> {
    match value {
        Value::String(target) => vec![target],
        Value::Array(fallbacks) => fallbacks.iter().flat_map(targets).collect(),
        Value::Object(conditions) => conditions.values().flat_map(targets).collect(),
        _ => Vec::new(),
    }
}

/// Where the source of a bundler's output commonly is: `src/a.js` for `dist/esm/a.js`.
pub(super) fn usual_sources(output: &str, package: &str) -> Vec<String> {
    let (mut rest, mut sources) = (below(output, package).unwrap_or_default(), Vec::new());
    while let Some((_, inner)) = rest.split_once('/').filter(|(first, _)| OUTPUT_FOLDERS.contains(first)) {
        rest = inner;
        sources.extend(join(package, &format!("src/{rest}")));
    }
    sources
}
