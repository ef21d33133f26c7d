//! What the scripts have said about one project, and its reduction to Maven's terms.

use std::rc::Rc;

use super::notation::{self, BOOT_PLUGIN, BOOT_VERSION};
use super::variables::{Environment, Variables};
use crate::declared::{DeclaredProject, DeclaredSet, MAIN, TEST, Tool, is_test_set};
use crate::dependency::{Dependency, Exclusion};
use crate::maven::Models;
use crate::{Launch, Str, path};

pub(super) struct GradleProject {
    /// Its project path, with `/` for `:`.
    pub(super) id: String,
    pub(super) name: String,
    pub(super) folder: String,
    pub(super) script: Option<String>,
    pub(super) variables: Variables,
    pub(super) encoding: Option<String>,
    pub(super) sets: Vec<DeclaredSet>,
    pub(super) constraints: Vec<Dependency>,
    pub(super) platforms: Vec<Dependency>,
    /// Those that hold for all of its dependencies.
    pub(super) exclusions: Vec<Exclusion>,
    /// The ids of plugins and the paths of scripts.
    pub(super) applied: Vec<String>,
}

impl GradleProject {
    pub(super) fn new(id: String, name: String, folder: String, script: Option<String>, variables: Variables) -> Self {
        let sets = [MAIN, TEST].map(|name| DeclaredSet::conventional(&folder, name)).into();
        let (constraints, platforms, exclusions, applied) = Default::default();
        Self { id, name, folder, script, variables, encoding: None, sets, constraints, platforms, exclusions, applied }
    }

    /// The index of a source set, which is added if new. Sets that are not tests, such as `java21` or `debug`, count
    /// as main: they may be compiled with it or after it, and the scripts seldom show which.
    pub(super) fn set(&mut self, name: &str) -> usize {
        if !is_test_set(name) {
            return 0;
        }
        // The set `integrationTest` is often kept in `src/integration-test`.
        let spelling = |name: &str| name.replace(['-', '_'], "").to_lowercase();
        self.sets.iter().position(|set| spelling(&set.name) == spelling(name)).unwrap_or_else(|| {
            self.sets.push(DeclaredSet::conventional(&self.folder, name));
            self.sets.len() - 1
        })
    }
}

/// `build` is sorted by id, and starts with its root project.
pub(super) fn environment(build: &[GradleProject], index: usize) -> Environment<'_> {
    let find = |id: &str| build.binary_search_by(|project| project.id.as_str().cmp(id)).ok();
    let layers = path::ancestors(&build[index].id).filter_map(find).map(|above| &build[above].variables).collect();
    Environment { layers, root_folder: &build[0].folder, folder: &build[index].folder }
}

pub(super) fn declare(
    mut build: Vec<GradleProject>,
    set_folders: &[&str],
    models: &mut Models,
) -> Vec<DeclaredProject> {
    let mut declared = Vec::new();
    for index in 0..build.len() {
        let (constraints, boms) = management(&build, index);
        let model = Rc::new(models.managing(&build[index].folder, &constraints, &boms));
        let environment = environment(&build, index);
        let [group, version] = ["group", "version"]
            .map(|name| environment.get(name).and_then(<[String]>::first).map(Str::from).unwrap_or_default());

        let launch = Launch {
            tool: Tool::Gradle,
            root: build[0].folder.clone(),
            project: build[index].id.split_terminator('/').flat_map(|name| [":", name]).collect(),
            has_failsafe: false,
        };
        let project = &mut build[index];
        let sources = path::join(&project.folder, "src");
        for folder in set_folders.iter().filter(|folder| path::parent(folder) == sources) {
            if !project.sets.iter().flat_map(|set| &set.folders).any(|claimed| path::is_within(claimed, folder)) {
                let set = project.set(path::name(folder));
                project.sets[set].folders.push((*folder).to_owned());
            }
        }
        let mut sets = std::mem::take(&mut project.sets);
        for dependency in sets.iter_mut().flat_map(|set| &mut set.dependencies) {
            model.complete(dependency);
            dependency.exclusions.extend_from_slice(&project.exclusions);
        }
        let (folder, name, encoding) = (project.folder.clone(), project.name.as_str().into(), project.encoding.take());
        declared.push(DeclaredProject {
            launch,
            folder,
            group,
            name,
            version,
            encoding,
            may_be_published: false,
            sets,
            model,
        });
    }
    declared
}

/// A project's constraints and BOMs, with those of the platform projects that it uses.
fn management(build: &[GradleProject], index: usize) -> (Vec<Dependency>, Vec<Dependency>) {
    let mut sources = vec![index];
    let (mut constraints, mut boms) = (Vec::new(), Vec::new());
    let mut next = 0;
    while let Some(project) = sources.get(next).map(|&source| &build[source]) {
        constraints.splice(0..0, project.constraints.iter().cloned());
        for platform in &project.platforms {
            match build.iter().position(|other| Some(&other.folder) == platform.project.as_ref()) {
                Some(other) if sources.contains(&other) => {}
                Some(other) => sources.push(other),
                None => boms.push(platform.clone()),
            }
        }
        next += 1;
    }
    let environment = environment(build, index);
    let applies = |plugin| build[index].applied.iter().any(|applied| applied == plugin);
    if applies(BOOT_PLUGIN) || (applies("io.spring.dependency-management") && environment.get(BOOT_VERSION).is_some()) {
        boms.push(notation::boot_bom(&environment));
    }
    (constraints, boms)
}
