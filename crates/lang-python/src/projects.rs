//! What each `pyproject.toml` says of where its code lies, and of the commands that it installs.

use seamline_lang_model::Manifests;
use toml::{Table, Value};

use crate::modules::{join, module_path, parent};

/// The settings that name folders from which imports start. `*` is each item of a list or a table.
const ROOTS: &[&[&str]] = &[
    &["tool", "setuptools", "package-dir", ""],
    &["tool", "setuptools", "packages", "find", "where", "*"],
    &["tool", "poetry", "packages", "*", "from"],
    &["tool", "pdm", "build", "package-dir"],
    &["tool", "maturin", "python-source"],
    &["tool", "uv", "build-backend", "module-root"],
    &["tool", "pytest", "ini_options", "pythonpath"],
    &["tool", "pytest", "ini_options", "pythonpath", "*"],
    &["tool", "pyright", "extraPaths", "*"],
];
/// This one names the packages themselves.
const PACKAGES: &[&str] = &["tool", "hatch", "build", "targets", "wheel", "packages", "*"];
const SCRIPTS: &[&[&str]] = &[
    &["project", "scripts", "*"],
    &["project", "gui-scripts", "*"],
    &["project", "entry-points", "*", "*"],
    &["tool", "poetry", "scripts", "*"],
];

pub(crate) struct Project {
    pub(crate) folder: String,
    pub(crate) roots: Vec<String>,
    /// The path of a module below a root, and a function in it.
    scripts: Vec<(String, String)>,
}

/// The innermost come first. A manifest that does not parse still marks a project.
pub(crate) fn read(manifests: &Manifests) -> Vec<Project> {
    let own = manifests.iter().filter(|(path, _)| path.rsplit('/').next() == Some("pyproject.toml"));
    let mut projects: Vec<_> = own.map(|(path, text)| Project::new(parent(path), text)).collect();
    projects.sort_by_key(|project| std::cmp::Reverse(project.folder.len()));
    projects
}

impl Project {
    fn new(folder: &str, manifest: &str) -> Self {
        let manifest = Value::Table(manifest.parse::<Table>().unwrap_or_default());
        let named = ROOTS.iter().flat_map(|setting| texts(&manifest, setting));
        let named = named.chain(texts(&manifest, PACKAGES).into_iter().map(parent));
        let mut roots = Vec::new();
        for root in named.chain(["", "src"]).filter_map(|root| resolve(folder, root)) {
            if !roots.contains(&root) {
                roots.push(root);
            }
        }
        let scripts = SCRIPTS.iter().flat_map(|setting| texts(&manifest, setting)).filter_map(|it| it.split_once(':'));
        let scripts = scripts.map(|(module, name)| (module.trim().replace('.', "/"), name.trim().to_owned())).collect();
        Self { folder: folder.to_owned(), roots, scripts }
    }

    pub(crate) fn holds(&self, path: &str) -> bool {
        self.folder.is_empty() || path.strip_prefix(&self.folder).is_some_and(|rest| rest.starts_with('/'))
    }

    /// The functions of a file that are installed as commands or plugins.
    pub(crate) fn scripts_in<'p>(&'p self, path: &'p str) -> impl Iterator<Item = &'p str> {
        let is_here = move |module: &str| self.roots.iter().any(|root| join(root, module) == module_path(path));
        self.scripts.iter().filter(move |(module, _)| is_here(module)).map(|(_, name)| name.as_str())
    }
}

fn texts<'v>(value: &'v Value, setting: &[&str]) -> Vec<&'v str> {
    match (setting, value) {
        ([], _) => value.as_str().into_iter().collect(),
        (["*", rest @ ..], Value::Array(items)) => items.iter().flat_map(|item| texts(item, rest)).collect(),
        (["*", rest @ ..], Value::Table(items)) => items.values().flat_map(|item| texts(item, rest)).collect(),
        ([key, rest @ ..], _) => value.get(key).map(|inner| texts(inner, rest)).unwrap_or_default(),
    }
}

/// Absent where it leaves the tree.
fn resolve(folder: &str, relative: &str) -> Option<String> {
    relative.split('/').try_fold(folder.to_owned(), |path, step| match step {
        "" | "." => Some(path),
        ".." => (!path.is_empty()).then(|| parent(&path).to_owned()),
        name => Some(join(&path, name)),
    })
}
