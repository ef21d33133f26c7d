//! Builds the layout from the build files of a scan.

use std::collections::BTreeMap;

use rayon::prelude::*;
use seamline_decode::{CONFLICT_REASON, first_sides};
use seamline_jvm_build::{Build, MAIN, Project, TEST, is_build_file, is_test_set, path};

use crate::config::CONFIG_FILE;
use crate::file_kind::MODULE_INFO;
use crate::java_modules::JavaModule;
use crate::{Caches, FileKind, Layout, Module, ModuleId, Problem, Scan, Scope, ScopeId, Workspace, manifest};

/// Where, in its module, a Dockerfile that packages the module may stand.
const DOCKER_FOLDERS: [&str; 3] = ["", "docker", "src/main/docker"];

/// What a source set's folder holds. Without one of these, `src/it` is as likely an Italian package.
const LANGUAGE_FOLDERS: [&str; 5] = ["groovy", "java", "kotlin", "resources", "scala"];

/// The caches supply jars and outside parents. They have no bearing on which modules and scopes there are.
pub(crate) fn discover(workspace: &Workspace, scan: &Scan, caches: &Caches) -> (Layout, Build) {
    let mut layout = Layout::default();
    let texts = read_build_files(workspace, scan, &mut layout.problems);
    let set_folders: Vec<&str> = set_folders(scan).collect();
    let root_name = workspace.root.path().file_name().unwrap_or_default().to_string_lossy();
    let build = Build::read(&texts, &set_folders, caches);
    layout.problems.extend(build.problems.iter().cloned());

    let mut names = manifest_names(&texts, &mut layout.problems);
    names.extend(build.projects.iter().map(|project| (project.folder.as_str(), project.name.clone())));
    let java_modules: Vec<JavaModule> = (texts.iter())
        .filter(|(file, _)| path::name(file) == MODULE_INFO)
        .filter(|(file, _)| !path::ancestors(file).any(|folder| names.contains_key(folder)))
        .map(|(file, text)| JavaModule::parse(path::parent(file), text))
        .collect();
    names.extend(java_modules.iter().map(|module| (module.folder, module.name.clone())));

    let root_has_build_file = names.contains_key("");
    names.entry("").or_default();
    for (&folder, name) in &names {
        let name = [name, path::name(folder), &root_name].into_iter().find(|name| !name.is_empty()).unwrap_or_default();
        let project = build.project(folder);
        let module = Module {
            path: folder.to_owned(),
            name: name.to_owned(),
            has_build_file: root_has_build_file || !folder.is_empty(),
            launch: project.map(|project| project.launch.clone()),
            has_dockerfile: false,
            is_fixture: path::ancestors(folder).any(|above| is_test_set_of_module(above, &names)),
            encoding: project.and_then(|project| project.encoding.clone()),
        };
        layout.add_module(module, project);
    }
    layout.link_projects(&build.projects);
    layout.link_damaged_projects(&build.projects);
    layout.link_java_modules(&java_modules);
    layout.claim_test_folders(&set_folders);
    layout.note_dockerfiles(scan);
    layout.check_services(workspace);
    layout.problems.sort();
    layout.problems.dedup();
    (layout, build)
}

/// The folders whose names suggest a source set. Whether each is one depends on the modules around it.
pub(crate) fn set_folders(scan: &Scan) -> impl Iterator<Item = &str> {
    scan.folders.iter().filter_map(|folder| {
        let mut parts = folder.rsplit('/');
        match [(); 5].map(|()| parts.next().unwrap_or_default()) {
            [language, set, "src", ..] if LANGUAGE_FOLDERS.contains(&language) && is_test_set(set) => {
                Some(path::parent(folder))
            }
            ["main", "src", ..] | ["test" | "tests" | "generated-test-sources", ..] => Some(folder.as_str()),
            [set, "java", _, "sources", "generated"] if is_test_set(set) => Some(folder.as_str()),
            _ => None,
        }
    })
}

fn is_test_set_of_module(folder: &str, modules: &BTreeMap<&str, String>) -> bool {
    let sources = path::parent(folder);
    path::name(sources) == "src" && is_test_set(path::name(folder)) && modules.contains_key(path::parent(sources))
}

/// A file that cannot be read still marks its module, so it is given as empty.
fn read_build_files<'a>(
    workspace: &Workspace,
    scan: &'a Scan,
    problems: &mut Vec<Problem>,
) -> BTreeMap<&'a str, String> {
    let files: Vec<&str> = scan.files.iter().filter(|file| file.describes_modules()).map(|file| &*file.path).collect();
    let results: Vec<_> = files.par_iter().map(|file| workspace.read_as(file, None)).collect();
    let texts = files.into_iter().zip(results).map(|(file, result)| {
        let text = result.map_err(|error| problems.push(Problem::new(file, error.to_string()))).unwrap_or_default();
        let (text, conflicts) = first_sides(&text);
        problems.extend(conflicts.into_iter().map(|line| Problem::at(file, line, CONFLICT_REASON)));
        (file, text.into_owned())
    });
    texts.collect()
}

/// By folder; empty where the manifest gives no name.
fn manifest_names<'a>(texts: &BTreeMap<&'a str, String>, problems: &mut Vec<Problem>) -> BTreeMap<&'a str, String> {
    let mut names = BTreeMap::<_, String>::new();
    for (file, text) in texts.iter().filter(|(file, _)| manifest::is_manifest(path::name(file))) {
        let name = names.entry(path::parent(file)).or_default();
        match manifest::declared_name(path::name(file), text) {
            Ok(Some(declared)) if name.is_empty() => *name = declared,
            Ok(_) => {}
            Err(reason) => problems.push(Problem::new(file, reason)),
        }
    }
    names
}

impl Layout {
    fn add_module(&mut self, module: Module, project: Option<&Project>) {
        let id = ModuleId(self.modules.len() as u32);
        let main = ScopeId(self.scopes.len() as u32);
        let names = match project {
            Some(project) => project.source_sets.iter().map(|set| set.name.as_str()).collect(),
            None => vec![MAIN, TEST],
        };
        for name in names {
            let mut sees = vec![ScopeId(self.scopes.len() as u32), main];
            sees.dedup();
            let is_test = module.is_fixture || name != MAIN;
            self.scopes.push(Scope { module: id, name: name.to_owned(), is_test, sees });
        }
        self.folders.insert(module.path.clone(), main);
        self.modules.push(module);
    }

    pub(crate) fn scope_at(&self, folder: &str, name: &str) -> Option<ScopeId> {
        self.scope_named(self.module_at(folder)?, name)
    }

    fn link_projects(&mut self, projects: &[Project]) {
        let scope_of = |project: &Project, set: usize| self.scope_at(&project.folder, &project.source_sets[set].name);
        let mut links = Vec::new();
        for project in projects {
            for (index, set) in project.source_sets.iter().enumerate() {
                let sees = set.sees.iter().filter_map(|seen| scope_of(&projects[seen.project], seen.set)).collect();
                links.extend(scope_of(project, index).map(|scope| (scope, sees, &set.folders)));
            }
        }
        for (scope, sees, folders) in links {
            self.scopes[scope.index()].sees = sees;
            for folder in folders {
                self.claim(folder, scope);
            }
        }
    }

    /// A damaged build file may have lost a dependency, or its project's name. Calls across such a link would pass
    /// for calls into a library, and their targets for unused, so every link that it could have made is assumed.
    fn link_damaged_projects(&mut self, projects: &[Project]) {
        let files = self.problems.iter().map(|problem| problem.path.as_str());
        let damaged: Vec<&str> = files.filter(|file| is_build_file(path::name(file))).map(path::parent).collect();
        if damaged.is_empty() {
            return;
        }
        for scope in 0..self.scopes.len() {
            let folder = &self.modules[self.scopes[scope].module.index()].path;
            let is_damaged = damaged.iter().any(|above| path::is_within(folder, above));
            let is_nameless = |other: &Project| other.name.is_empty() && damaged.contains(&other.folder.as_str());
            let mut others: Vec<_> = projects.iter().filter(|other| is_damaged || is_nameless(other)).collect();
            others.sort_by_cached_key(|other| path::distance(folder, &other.folder));
            let mut assumed: Vec<_> = others.iter().filter_map(|other| self.scope_at(&other.folder, MAIN)).collect();
            assumed.retain(|other| !self.scopes[scope].sees.contains(other));
            self.scopes[scope].sees.extend(assumed);
        }
    }

    /// Of two claims to a folder the first stands, unless the second is by the module that the folder is in.
    fn claim(&mut self, folder: &str, scope: ScopeId) {
        let around = self.modules_around(folder).next();
        let is_local = |scope: &ScopeId| Some(self.scopes[scope.index()].module) == around;
        if self.folders.get(folder).is_none_or(|holder| is_local(&scope) && !is_local(holder)) {
            self.folders.insert(folder.to_owned(), scope);
        }
    }

    fn link_java_modules(&mut self, modules: &[JavaModule]) {
        let mut reads: Vec<_> = modules.iter().map(|module| (module.folder, module.reads(modules))).collect();
        if !self.modules[0].has_build_file {
            // Code outside every module is in the unnamed one, which reads them all (JLS 7.7.5).
            reads.push(("", modules.iter().map(|module| module.folder).collect()));
        }
        for (folder, others) in reads {
            let seen: Vec<ScopeId> = others.iter().filter_map(|other| self.scope_at(other, MAIN)).collect();
            for scope in [MAIN, TEST].map(|name| self.scope_at(folder, name)).into_iter().flatten() {
                self.scopes[scope.index()].sees.extend(&seen);
            }
        }
    }

    fn claim_test_folders(&mut self, folders: &[&str]) {
        for folder in folders.iter().filter(|folder| path::name(folder) != MAIN) {
            let Some(module) = self.modules_around(folder).next() else { continue };
            let within = path::below(folder, &self.modules[module.index()].path);
            let holds_tests = match within.split('/').collect::<Vec<_>>()[..] {
                ["test" | "tests"]
                | ["target", _]
                | ["build", "generated", "source" | "sources", _, _]
                | ["build", "generated", "sources", _, "java", _] => true,
                [.., "src", _] => !within.starts_with("src/main/"),
                _ => false,
            };
            if let Some(test) = self.scope_named(module, TEST).filter(|_| holds_tests) {
                self.claim(folder, test);
            }
        }
    }

    fn note_dockerfiles(&mut self, scan: &Scan) {
        for file in scan.files.iter().filter(|file| file.kind == FileKind::Dockerfile) {
            let index = self.place(&file.path).module.index();
            let module = &mut self.modules[index];
            module.has_dockerfile |= DOCKER_FOLDERS.contains(&path::below(path::parent(&file.path), &module.path));
        }
    }

    fn check_services(&mut self, workspace: &Workspace) {
        for (folder, service) in &workspace.config.services {
            if !self.modules.iter().any(|module| path::is_within(&module.path, folder)) {
                let reason = format!(
                    "the service `{}` names `{folder}`, which holds no module; name a folder that has a build file",
                    service.name
                );
                self.problems.push(Problem::at(CONFIG_FILE, service.line, reason));
            }
        }
    }
}
