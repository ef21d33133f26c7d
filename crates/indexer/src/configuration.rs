//! The services' configuration, and what follows from it alone. It is stored, and read again only when it may differ.

use std::collections::{BTreeMap, BTreeSet};

use seamline_model::ends::Ends;
use seamline_model::{Key, Str};
use seamline_service_config::{Estate, File, Module};
use seamline_store::{Layout, Snapshot};
use serde::{Deserialize, Serialize};

use crate::environment::Environment;
use crate::error::{contain, failure};
use crate::state::decode;
use crate::survey::Tree;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Configuration {
    pub(crate) estate: Estate,
    /// The gateways' rules, and the gaps of configuration files.
    pub(crate) files: Vec<ConfiguredEnds>,
    /// By module: covers its service's name, and every value that its code can be given.
    fingerprints: BTreeMap<Str, Key>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct ConfiguredEnds {
    pub(crate) path: String,
    /// Not always the file's own: it may lie in a config server's folder.
    pub(crate) service: Option<Str>,
    pub(crate) ends: Ends,
}

impl Configuration {
    pub(crate) fn load(snapshot: &Snapshot) -> seamline_store::Result<Self> {
        decode(&snapshot.estate()?)
    }

    pub(crate) fn read(
        tree: &Tree,
        environment: &Environment,
        applications: &BTreeSet<String>,
        text: &(dyn Fn(&str) -> Option<String> + Sync),
    ) -> Self {
        let modules = modules(tree, environment, applications);
        let files = tree.scan.files.iter().filter(|file| seamline_service_config::is_wanted(&file.path)).map(|file| {
            let place = environment.layout.place(&file.path);
            File { path: file.path.clone(), module: place.module.index(), is_test: place.is_test }
        });
        let files: Vec<File> = files.collect();
        let read = contain(|| {
            let estate = Estate::read(&modules, &files, tree.workspace.service_settings(), text);
            (seamline_frameworks::gateway_ends(&estate), estate)
        });
        let failures = read.as_ref().err().into_iter();
        let failures = failures.flat_map(|reason| files.iter().map(|file| (file.path.clone(), failure(reason))));
        let mut gaps: Vec<_> = failures.collect();
        let (rules, estate) = read.unwrap_or_default();
        gaps.extend(estate.gaps().iter().chain(&environment.override_gaps).cloned());

        let rules =
            rules.into_iter().map(|(path, service, ends)| ConfiguredEnds { path, service: Some(service), ends });
        let gaps = gaps.into_iter().map(|(path, gap)| ConfiguredEnds {
            path,
            service: None,
            ends: Ends { gaps: vec![gap], ..Ends::default() },
        });
        let labels = environment.layout.modules.iter().map(|module| module.label().into());
        let fingerprints = labels.zip(modules.iter().map(|module| fingerprint(&estate, module))).collect();
        Self { files: rules.chain(gaps).collect(), fingerprints, estate }
    }

    /// The modules whose code may be given other values than under `old`.
    pub(crate) fn changed_modules<'a>(&'a self, old: &'a Self) -> impl Iterator<Item = &'a str> {
        let changed = self.fingerprints.iter().filter(|&(module, key)| old.fingerprints.get(module) != Some(key));
        changed.map(|(module, _)| module.as_str())
    }

    /// Adds the services' other names, and says whose rules each file holds.
    pub(crate) fn complete(&self, layout: &mut Layout) {
        let rule_file = |file: &ConfiguredEnds| {
            let gateway = self.estate.service_near(file.service.as_ref()?, &file.path)?;
            Some((file.path.clone(), if gateway.folder.is_empty() { "." } else { &gateway.folder }.into()))
        };
        layout.rule_files = self.files.iter().filter_map(rule_file).collect();
        for module in &mut layout.modules {
            let service =
                module.service.as_ref().and_then(|name| self.estate.service_near(name, &inside(&module.path)));
            module.service_aliases = service.map(|service| service.aliases.clone()).unwrap_or_default();
        }
    }
}

fn modules(tree: &Tree, environment: &Environment, applications: &BTreeSet<String>) -> Vec<Module> {
    let layout = &environment.layout;
    let services = environment.services(&tree.workspace, applications);
    let module = |(module, service): (&seamline_workspace::Module, _)| Module {
        path: module.path.clone(),
        name: module.name.clone(),
        service,
        is_application: false,
        depends_on: Vec::new(),
    };
    let mut modules: Vec<Module> = layout.modules.iter().zip(services).map(module).collect();
    for path in applications {
        modules[layout.place(path).module.index()].is_application = true;
    }
    for scope in layout.scopes.iter().filter(|scope| scope.name == "main") {
        let seen = scope.sees.iter().map(|seen| layout.scopes[seen.index()].module.index());
        modules[scope.module.index()].depends_on = seen.collect();
    }
    modules
}

fn fingerprint(estate: &Estate, module: &Module) -> Key {
    let (file, name) = (inside(&module.path), module.service.as_deref());
    let own = Key::of(name.unwrap_or_default()).and(estate.config_for(&file, name).fingerprint());
    // Shared code is told only a service's name, which several repositories may use.
    let namesakes = estate.services().iter().filter(|service| Some(&*service.name) == name);
    namesakes.fold(own, |key, service| key.and(service.config.fingerprint()).and(Key(service.is_deployable.into())))
}

/// The path of a file that would lie directly in this module.
fn inside(module: &str) -> String {
    if matches!(module, "" | ".") { "_".to_owned() } else { format!("{module}/_") }
}
