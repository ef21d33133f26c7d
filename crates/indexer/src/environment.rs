//! All besides source text that a file's graph depends on: its module, what that sees, its jars, and settings.

use std::collections::{BTreeMap, BTreeSet};

use seamline_frameworks::Overrides;
use seamline_jvm_decl::LombokConfig;
use seamline_lang_model::Manifests;
use seamline_model::{Gap, Key, Language};
use seamline_store::{FileEntry, Module, Problem, Report, Scope, Unreached};
use seamline_workspace::{Caches, FileKind, Layout, Libraries, Scan, ScopeId, Workspace};
use serde::{Deserialize, Serialize};

use crate::state::encode;
use crate::{scip, source};

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Environment {
    pub(crate) layout: Layout,
    pub(crate) libraries: Libraries,
    pub(crate) overrides: Overrides,
    /// What was not understood of them, with its file.
    pub(crate) override_gaps: Vec<(String, Gap)>,
    pub(crate) manifests: Manifests,
    pub(crate) scip: scip::Setting,
    /// The text of each `lombok.config`, by its folder with the final `/`.
    lombok: BTreeMap<String, String>,
}

impl Environment {
    pub(crate) fn derive(workspace: &Workspace, scan: &Scan, caches: &Caches) -> Self {
        let layout = workspace.layout(scan);
        let configs = scan.files.iter().filter(|file| file.kind == FileKind::LombokConfig).filter_map(|file| {
            let folder = file.path.trim_end_matches(|c| c != '/');
            Some((folder.to_owned(), workspace.read(&file.path, &layout).ok()?))
        });
        let overrides = Overrides::FILES.into_iter().find(|path| scan.file(path).is_some()).and_then(|path| {
            let (overrides, gaps) = Overrides::parse(&workspace.read(path, &layout).ok()?);
            Some((overrides, gaps.into_iter().map(|gap| (path.to_owned(), gap)).collect()))
        });
        let (overrides, override_gaps) = overrides.unwrap_or_default();
        let manifests = scan.files.iter().filter(|file| FileKind::configured_language(&file.path).is_some());
        let manifests =
            manifests.filter_map(|file| Some((file.path.clone(), workspace.read(&file.path, &layout).ok()?)));
        Self {
            manifests: manifests.collect(),
            lombok: configs.collect(),
            libraries: workspace.libraries(scan, caches),
            overrides,
            override_gaps,
            scip: scip::Setting::default(),
            layout,
        }
    }

    pub(crate) fn with_scip(self, scip: scip::Setting) -> Self {
        Self { scip, ..self }
    }

    pub(crate) fn entry(&self, path: &str, language: Language, content_hash: Key) -> FileEntry {
        let place = self.layout.place(path);
        let module = self.layout.modules[place.module.index()].label().into();
        let scope = self.scope_key(place.scope);
        FileEntry { path: path.to_owned(), language, module, scope, is_test: place.is_test, content_hash }
    }

    pub(crate) fn lombok(&self, path: &str) -> LombokConfig {
        LombokConfig::from_files(self.lombok_texts(path))
    }

    /// Those above `path`, the nearest first.
    fn lombok_texts<'a>(&'a self, path: &'a str) -> impl Iterator<Item = &'a str> {
        let folder_ends = path.rmatch_indices('/').map(|(at, _)| at + 1).chain([0]);
        folder_ends.filter_map(|end| self.lombok.get(&path[..end])).map(String::as_str)
    }

    /// Unlike its id, a scope's key outlasts changes to the layout.
    pub(crate) fn scope_key(&self, id: ScopeId) -> Key {
        let scope = &self.layout.scopes[id.index()];
        Key::of(&self.layout.modules[scope.module.index()].path).and(Key::of(&scope.name))
    }

    pub(crate) fn scope_ids(&self) -> impl Iterator<Item = ScopeId> + use<> {
        (0..self.layout.scopes.len() as u32).map(ScopeId)
    }

    /// Gives each path a fingerprint of its part of the environment. A file is indexed again when that changes.
    pub(crate) fn fingerprints(&self) -> impl Fn(&str) -> Key + Sync {
        // A declaration is resolved in its own scope, so what that scope sees counts for all who see it.
        let sees = |id: ScopeId| self.layout.scopes[id.index()].sees.iter().copied();
        let own = |id| sees(id).fold(Key(self.libraries.fingerprint(id)), |key, seen| key.and(self.scope_key(seen)));
        let own: Vec<Key> = self.scope_ids().map(own).collect();
        let whole = |id| sees(id).fold(Key::default(), |key, seen| key.and(own[seen.index()]));
        let whole: Vec<Key> = self.scope_ids().map(whole).collect();
        let overrides = Key::of_bytes(&encode(&self.overrides)).and(self.scip.fingerprint);
        let mut manifests = BTreeMap::<&str, Key>::new();
        for (path, text) in &self.manifests {
            let key = manifests.entry(FileKind::configured_language(path).unwrap_or_default()).or_default();
            *key = key.and(Key::of(path)).and(Key::of(text));
        }
        move |path| {
            let configured = match FileKind::of(path) {
                Some(FileKind::OtherSource("JavaScript")) => manifests.get("TypeScript"),
                Some(FileKind::OtherSource(language)) => manifests.get(language),
                _ => None,
            };
            let place = self.layout.place(path);
            let start = whole[place.scope.index()]
                .and(Key(place.is_test.into()))
                .and(overrides)
                .and(configured.copied().unwrap_or_default());
            self.lombok_texts(path).fold(start, |key, text| key.and(Key::of(text)))
        }
    }

    /// Each module's service, given the files that declare an application class.
    pub(crate) fn services(&self, workspace: &Workspace, applications: &BTreeSet<String>) -> Vec<Option<String>> {
        let deployables: Vec<_> = applications.iter().map(|path| self.layout.place(path).module).collect();
        workspace.services(&self.layout, &deployables, self.overrides.service_roots())
    }

    /// The layout as queries need it, but for the services' other names.
    pub(crate) fn publish(&self, workspace: &Workspace, applications: &BTreeSet<String>) -> seamline_store::Layout {
        let services = self.services(workspace, applications);
        let modules = self.layout.modules.iter().zip(services).map(|(module, service)| Module {
            path: module.label().into(),
            service: service.map(Into::into),
            service_aliases: Vec::new(),
            launch: module.launch.as_ref().map(stored_launch),
        });
        let scopes = self.scope_ids().map(|id| Scope {
            key: self.scope_key(id),
            name: self.layout.scopes[id.index()].name.as_str().into(),
            sees: self.layout.scopes[id.index()].sees.iter().map(|&seen| self.scope_key(seen)).collect(),
        });
        let mut layout =
            seamline_store::Layout { modules: modules.collect(), scopes: scopes.collect(), rule_files: Vec::new() };
        layout.modules.sort_by(|a, b| a.path.cmp(&b.path));
        layout.scopes.sort_by_key(|scope| scope.key);
        layout
    }

    pub(crate) fn report(&self, scan: &Scan) -> Report {
        let stored = |problem: &seamline_workspace::Problem| Problem {
            path: problem.path.clone(),
            line: problem.line,
            reason: problem.reason.clone(),
        };
        let problems: Vec<_> = scan.problems.iter().chain(&self.layout.problems).map(stored).collect();
        let is_jvm_build = |problem: &&Problem| {
            ["pom.xml", ".gradle", ".gradle.kts"].iter().any(|ending| problem.path.ends_with(ending))
        };
        let unreached = |problem: &seamline_workspace::Problem| {
            let kind = FileKind::of(&problem.path);
            Some(Unreached {
                entry: self.entry(&problem.path, kind.map_or(Some(Language::Java), source::language)?, Key::default()),
                may_hold_modules: kind.is_none() && !Scan::in_sources(&problem.path),
                reason: problem.reason.clone(),
            })
        };
        Report {
            unreached: scan.unreached().filter_map(unreached).collect(),
            unsure_builds: problems.iter().filter(is_jvm_build).cloned().collect(),
            problems: problems.into_iter().chain(self.scip.problem()).collect(),
            scip: Vec::new(),
            unindexed_languages: unsupported_languages(scan, &self.scip).collect(),
            missing_dependencies: self.libraries.missing().iter().map(|missing| missing.coordinates.clone()).collect(),
        }
    }
}

/// One problem for each language whose files have no gaps of their own, placed at its first file.
fn unsupported_languages(scan: &Scan, scip: &scip::Setting) -> impl Iterator<Item = Problem> {
    let mut languages = BTreeMap::new();
    for file in scan.files.iter().filter(|file| !scip.brings_in(file.kind)) {
        if let (FileKind::OtherSource(language), None) = (file.kind, source::language(file.kind)) {
            languages.entry(language).or_insert((&file.path, 0)).1 += 1;
        }
    }
    languages.into_iter().map(|(language, (path, count))| Problem {
        path: path.clone(),
        line: None,
        reason: format!("{language} is not indexed ({count} {})", if count == 1 { "file" } else { "files" }),
    })
}

fn stored_launch(launch: &seamline_workspace::Launch) -> seamline_store::Launch {
    let tool = match launch.tool {
        seamline_workspace::Tool::Maven => seamline_store::BuildTool::Maven { has_failsafe: launch.has_failsafe },
        seamline_workspace::Tool::Gradle => seamline_store::BuildTool::Gradle,
    };
    seamline_store::Launch { tool, folder: launch.root.as_str().into(), project: launch.project.as_str().into() }
}
