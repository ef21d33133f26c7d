//! Groups modules into services, matches containers with them, and loads each one's configuration.

use std::collections::BTreeMap;

use seamline_jvm_build::path;
use seamline_model::{ServiceSettings, Str};

use crate::deployment::{self, Container};
use crate::loading::{Application, ConfigServer, Files, Location};
use crate::service::{self, Claim, nearest};
use crate::syntax::Source;
use crate::{Config, Estate, File, Module, Read, Service};

/// Where a module keeps a Dockerfile, besides its own folder.
const DOCKER_FOLDERS: &[&str] = &["src/main/docker", "docker", "target", "build"];

/// A service, or a module that is in none.
struct Unit<'a> {
    service: Option<&'a str>,
    modules: Vec<usize>,
    main: &'a Module,
    application: Application,
    config: Config,
    containers: Vec<&'a Container>,
}

pub(super) fn assemble(modules: &[Module], files: &[&File], settings: &ServiceSettings, read: Read<'_>) -> Estate {
    let listed = files;
    let mut files = Files::new(modules, listed, read);
    let containers = deployment::containers(listed, read, &mut files.gaps);
    let mut units = group(modules, settings, &files);

    let mut servers = Vec::new();
    for unit in &mut units {
        let loaded = unit.application.load(&mut files, None);
        servers.extend(ConfigServer::of(&unit.application, &loaded, &mut files));
        unit.config = loaded.config;
    }
    deploy(&containers, &mut units, modules, settings);
    for unit in &mut units {
        unit.application.variables.extend(unit.containers.iter().flat_map(|it| it.variables.iter().cloned()));
        let folder = &unit.application.folder;
        let server = servers.iter().min_by_key(|server| path::distance(folder, &server.application.folder));
        let server = server.filter(|server| server.application.folder != *folder);
        if server.is_some() || unit.containers.iter().any(|container| !container.variables.is_empty()) {
            unit.config = unit.application.load(&mut files, server).config;
        }
        unit.config.report_cycles(&mut files.gaps);
    }

    let mut estate = Estate { gaps: files.gaps.into_sorted(), ..Estate::default() };
    for unit in &units {
        let is_user = |other: &&Unit<'_>| {
            other.main.path != unit.main.path && other.application.classpath.iter().any(|it| unit.modules.contains(it))
        };
        let users: Vec<_> = units.iter().filter(is_user).collect();
        let is_deployable = unit.runs_alone() || users.is_empty();
        let mut config = unit.config.clone();
        if !is_deployable {
            config.overlay_agreed(&users.iter().map(|user| &user.config).collect::<Vec<_>>());
        }
        match unit.service {
            Some(name) => {
                let service = unit.to_service(name, config, is_deployable, modules, settings);
                let users = users.iter().filter_map(|user| user.service).filter(|_| !is_deployable);
                estate.services.push(Service { users: users.map(Into::into).collect(), ..service });
            }
            None => estate.loose.push((unit.main.path.clone(), config)),
        }
    }
    estate
}

/// Sorted by service and folder.
fn group<'a>(modules: &'a [Module], settings: &ServiceSettings, files: &Files<'_>) -> Vec<Unit<'a>> {
    let by_path: BTreeMap<&str, &Module> = modules.iter().map(|module| (module.path.as_str(), module)).collect();
    let mut groups = BTreeMap::<_, Vec<usize>>::new();
    for (index, module) in modules.iter().enumerate() {
        let service = module.service.as_deref();
        let is_in_service = |folder: &&str| by_path.get(folder).is_some_and(|it| it.service.as_deref() == service);
        let top = match service {
            Some(name) if settings.services.get(name).is_some_and(|it| it.has_paths) => None,
            Some(_) => path::ancestors(&module.path).filter(is_in_service).last(),
            None => Some(module.path.as_str()),
        };
        groups.entry((service, top)).or_default().push(index);
    }
    let unit = |((service, _), members): ((Option<&'a str>, _), Vec<usize>)| -> Option<Unit<'a>> {
        let has_settings =
            |index: usize| !files.named(&Location::Classpath([index].into(), String::new()), "application").is_empty();
        let index = *members.iter().min_by_key(|&&it| (!modules[it].is_application, !has_settings(it)))?;
        let main = &modules[index];
        let own = service.and_then(|name| settings.services.get(name)).and_then(|it| it.profiles.clone());
        let build = Source::new(&main.path, "");
        let named_by_build = |key: &str| build.entry(key.to_owned(), Some(&main.name), 1, 1);
        let application = Application {
            folder: main.path.clone(),
            classpath: [&[index], &main.depends_on[..], &members].concat().into(),
            profiles: own.or_else(|| settings.profiles.clone()),
            variables: ["project.artifactId", "project.name", "artifactId"].map(named_by_build).into(),
        };
        Some(Unit { service, modules: members, main, application, config: Config::default(), containers: Vec::new() })
    };
    groups.into_iter().filter_map(unit).collect()
}

/// Gives each container to the one service that it runs, if that is clear.
fn deploy<'a>(containers: &'a [Container], units: &mut [Unit<'a>], modules: &[Module], settings: &ServiceSettings) {
    let mut by_folder = BTreeMap::new();
    let mut by_label = BTreeMap::<String, Vec<usize>>::new();
    for (index, unit) in units.iter().enumerate() {
        let Some(name) = unit.service else { continue };
        for folder in unit.modules.iter().map(|&module| &modules[module].path) {
            by_folder.insert(folder.clone(), index);
            by_folder.extend(DOCKER_FOLDERS.iter().map(|below| (path::join(folder, below), index)));
        }
        let names = unit.names(name, settings).into_iter().map(|(name, _)| name);
        for label in names.chain([unit.main.name.clone()]) {
            let claimants = by_label.entry(label.to_lowercase()).or_default();
            claimants.extend((claimants.last() != Some(&index)).then_some(index));
        }
    }
    for container in containers {
        let built = container.built_from.iter().find_map(|folder| by_folder.get(folder).copied());
        let labelled = || {
            let claimants = container.labels.iter().find_map(|label| by_label.get(&label.to_lowercase()))?;
            let claimants = claimants.iter().map(|&index| (index, units[index].main)).collect();
            let claimants = nearest(claimants, &container.file, |(_, main)| &main.path);
            (claimants.len() == 1).then(|| claimants[0].0)
        };
        if let Some(index) = built.or_else(labelled) {
            units[index].containers.push(container);
        }
    }
}

impl Unit<'_> {
    fn runs_alone(&self) -> bool {
        self.main.is_application || !self.containers.is_empty() || !service::configured_ports(&self.config).is_empty()
    }

    /// All but those of its containers.
    fn names(&self, name: &str, settings: &ServiceSettings) -> Vec<(String, Claim)> {
        let given = settings.services.get(name).into_iter().flat_map(|service| service.aliases.iter().cloned());
        let named = [name.to_owned()].into_iter().chain(given).map(|name| (name, Claim::Named));
        named.chain(service::configured_names(&self.config).into_iter().map(|name| (name, Claim::Configured))).collect()
    }

    fn to_service(
        &self,
        name: &str,
        config: Config,
        is_deployable: bool,
        modules: &[Module],
        settings: &ServiceSettings,
    ) -> Service {
        let mut names = self.names(name, settings);
        names.extend(self.containers.iter().flat_map(|it| &it.hosts).map(|host| (host.clone(), Claim::Deployed)));
        let aliases = names.iter().map(|(alias, _)| Str::from(alias)).filter(|alias| alias != name);
        let qualified = self.containers.iter().flat_map(|it| &it.qualified_hosts).map(|host| (host, Claim::Deployed));
        let hosts = names.iter().map(|(host, claim)| (host, *claim)).chain(qualified);
        Service {
            name: name.into(),
            folder: self.main.path.clone(),
            aliases: sorted(aliases),
            is_deployable,
            users: Vec::new(),
            modules: self.modules.iter().map(|&module| modules[module].path.clone()).collect(),
            hosts: sorted(hosts.map(|(host, claim)| (host.to_lowercase(), claim))),
            ports: service::configured_ports(&self.config),
            published_ports: sorted(self.containers.iter().flat_map(|it| it.published_ports.iter().copied())),
            config,
        }
    }
}

fn sorted<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut items: Vec<_> = items.collect();
    items.sort_unstable();
    items.dedup();
    items
}
