//! Reads a settings script: which projects a build has, where they are, and its version catalogs.

use std::collections::BTreeMap;

use super::project::GradleProject;
use super::script::{self, Call};
use super::variables::{self, Environment, Variables};
use super::{CATALOG_SUFFIX, PROPERTIES, Scripts, catalog, notation};
use crate::{BuildFiles, Problem, path};

pub(super) struct Settings<'a> {
    folder: &'a str,
    variables: Variables,
    /// By project path, with `/` for Gradle's `:`.
    members: BTreeMap<String, Member>,
    /// Each catalog's file, by the catalog's name.
    catalogs: BTreeMap<String, String>,
}

#[derive(Default)]
struct Member {
    folder: Option<String>,
    name: Option<String>,
    script: Option<String>,
}

impl<'a> Settings<'a> {
    pub(super) fn read(folder: &'a str, files: &BuildFiles, scripts: &Scripts, problems: &mut Vec<Problem>) -> Self {
        let mut settings = Self {
            folder,
            variables: properties_in(folder, files),
            members: BTreeMap::from([(String::new(), Member::default())]),
            catalogs: BTreeMap::from([(
                "libs".to_owned(),
                path::join(folder, &format!("gradle/libs{CATALOG_SUFFIX}")),
            )]),
        };
        for chain in scripts.chains(scripts.find(folder, "settings").unwrap_or_default()) {
            settings.apply(chain);
        }
        for (name, file) in &settings.catalogs {
            let Some(text) = files.get(file.as_str()) else { continue };
            match catalog::read(name, text) {
                Ok(entries) => settings.variables.extend(entries),
                Err(error) => problems.push(error.in_file(file, text)),
            }
        }
        settings
    }

    fn apply(&mut self, chain: &[Call]) {
        let environment = Environment { layers: vec![&self.variables], root_folder: self.folder, folder: self.folder };
        let first_path = |call: &Call| environment.paths(call.arguments()).into_iter().next();
        match chain {
            [.., call] if matches!(call.name, "include" | "includeFlat") => {
                // A path with an unknown part is kept: scripts that build it in the same way get the same text.
                for written in &environment.texts(call.arguments()) {
                    let member = self.members.entry(notation::project_path(written)).or_default();
                    if call.name == "includeFlat" {
                        member.folder = path::resolve(self.folder, &format!("../{written}"));
                    }
                }
            }
            [.., project, setting] if matches!(project.name, "project" | "findProject" | "rootProject") => {
                let written = environment.text(project.enclosed).unwrap_or_default();
                let is_meant = project.name == "rootProject" || !written.is_empty();
                let Some(member) = self.members.get_mut(&notation::project_path(&written)).filter(|_| is_meant) else {
                    return;
                };
                let text = environment.text(setting.arguments());
                match setting.name {
                    "projectDir" if !written.trim_matches(':').is_empty() => member.folder = first_path(setting),
                    "name" => member.name = text.filter(|name| !(written.is_empty() && name.contains('$'))),
                    "buildFileName" => member.script = text,
                    _ => {}
                }
            }
            _ if let Some([catalog, from]) = script::after(chain, "versionCatalogs") => {
                self.catalogs
                    .extend(first_path(from).filter(|_| from.name == "from").map(|it| (catalog.name.into(), it)));
            }
            _ => {
                let mut definitions = environment.definitions(chain);
                definitions.extend(notation::plugin(chain, &environment).and_then(|plugin| plugin.boot_version()));
                self.variables.extend(definitions);
            }
        }
    }

    /// The listed projects, and one for each other of `folders`. Sorted by project path, so the root comes first.
    pub(super) fn into_projects(
        mut self,
        folders: &[&str],
        files: &BuildFiles,
        scripts: &Scripts,
    ) -> Vec<GradleProject> {
        let root = self.folder;
        let folder_of = |id: &str, member: &Member| {
            member
                .folder
                .clone()
                .or_else(|| path::resolve(root, id))
                .filter(|folder| !path::below(folder, root).contains('$'))
        };
        let listed: Vec<String> = self.members.iter().filter_map(|(id, member)| folder_of(id, member)).collect();
        for folder in folders.iter().filter(|folder| !listed.iter().any(|known| known == *folder)) {
            let name = Some(path::name(folder).to_owned());
            // The mark keeps it apart from a listed project of that path that lives elsewhere.
            let id = format!("{}~", path::below(folder, root));
            self.members.insert(id, Member { folder: Some((*folder).to_owned()), name, script: None });
        }

        let mut projects = Vec::new();
        for (id, member) in &self.members {
            let Some(folder) = folder_of(id, member) else { continue };
            let name = member.name.as_deref().unwrap_or(path::name(if id.is_empty() { &folder } else { id }));
            let conventional =
                ["build", name, path::name(&folder)].into_iter().find_map(|stem| scripts.find(&folder, stem));
            let script = member.script.as_ref().and_then(|file| path::resolve(&folder, file));
            let variables =
                if id.is_empty() { std::mem::take(&mut self.variables) } else { properties_in(&folder, files) };
            let id = if id.is_empty() { String::new() } else { path::join(path::parent(id), name) };
            let script = script.or(conventional.map(str::to_owned));
            projects.push(GradleProject::new(id, name.to_owned(), folder, script, variables));
        }
        projects.sort_by(|a, b| a.id.cmp(&b.id));
        projects
    }
}

fn properties_in(folder: &str, files: &BuildFiles) -> Variables {
    files
        .get(path::join(folder, PROPERTIES).as_str())
        .into_iter()
        .flat_map(|text| variables::properties(text))
        .collect()
}
