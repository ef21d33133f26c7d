//! Gradle: what can be told about a build from the text of its scripts.

mod catalog;
mod configure;
mod notation;
mod project;
mod script;
mod settings;
mod tokens;
mod variables;

use std::collections::{BTreeMap, BTreeSet};

use self::script::Chain;
use self::settings::Settings;
use crate::declared::DeclaredProject;
use crate::maven::Models;
use crate::{BuildFiles, Problem, path};

const CATALOG_SUFFIX: &str = ".versions.toml";
const PROPERTIES: &str = "gradle.properties";

pub(crate) fn is_build_file(name: &str) -> bool {
    name == PROPERTIES || name.ends_with(CATALOG_SUFFIX) || script_stem(name).is_some()
}

/// `build` for `app/build.gradle.kts`; `None` for a file that is no script.
fn script_stem(file: &str) -> Option<&str> {
    path::name(file).trim_end_matches(".kts").strip_suffix(".gradle")
}

/// Every script of the tree, by path.
struct Scripts<'a>(BTreeMap<&'a str, Vec<Chain<'a>>>);

impl<'a> Scripts<'a> {
    /// The script in `folder` with this stem, in either language.
    fn find(&self, folder: &str, stem: &str) -> Option<&'a str> {
        let candidates = ["gradle", "gradle.kts"].map(|extension| path::join(folder, &format!("{stem}.{extension}")));
        candidates.iter().find_map(|file| Some(*self.0.get_key_value(file.as_str())?.0))
    }

    /// The statements of a script; none if there is no such script.
    fn chains(&self, file: &str) -> &[Chain<'a>] {
        self.0.get(file).map_or(&[], Vec::as_slice)
    }

    /// The precompiled script plugin with this id, as `buildSrc` or an included build would hold it.
    fn plugin(&self, id: &str, from: &str) -> Option<&'a str> {
        let is_plugin = |file: &&str| script_stem(file) == Some(id) && file.contains("src/main/");
        self.0.keys().copied().filter(is_plugin).min_by_key(|file| path::distance(from, file))
    }

    /// The folders that have a settings script, a build script, or a script named after the folder.
    fn project_folders(&self) -> BTreeSet<&'a str> {
        let marks_project = |file: &&str| match script_stem(file) {
            Some("build" | "settings") => true,
            stem => {
                stem == Some(path::name(path::parent(file)))
                    && !path::ancestors(file).any(|it| path::name(it) == "gradle")
            }
        };
        self.0.keys().copied().filter(marks_project).map(path::parent).collect()
    }
}

pub(crate) fn projects(
    files: &BuildFiles,
    set_folders: &[&str],
    models: &mut Models,
    problems: &mut Vec<Problem>,
) -> Vec<DeclaredProject> {
    let mut tokenized = Vec::new();
    for (&file, text) in files.iter().filter(|(file, _)| script_stem(file).is_some()) {
        let (statements, error) = tokens::tokenize(text);
        problems.extend(error.map(|error| error.in_file(file, text)));
        tokenized.push((file, statements));
    }
    let scripts = Scripts(tokenized.iter().map(|(file, statements)| (*file, script::chains(statements))).collect());

    // A project belongs to the nearest settings script, since many list their projects in code that we cannot follow.
    let mut builds = BTreeMap::<&str, Vec<&str>>::new();
    for folder in scripts.project_folders() {
        let is_root = |above: &&str| path::name(above) == "buildSrc" || scripts.find(above, "settings").is_some();
        builds.entry(path::ancestors(folder).find(is_root).unwrap_or(folder)).or_default().push(folder);
    }
    let mut projects = Vec::new();
    for (root, folders) in builds {
        let mut build = Settings::read(root, files, &scripts, problems).into_projects(&folders, files, &scripts);
        configure::run(&mut build, &scripts);
        projects.extend(project::declare(build, set_folders, models));
    }
    projects
}
