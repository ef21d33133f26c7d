//! All the services of a tree, and the ways to look one up.

mod assembly;

use seamline_jvm_build::path;
use seamline_model::{Gap, ServiceSettings};
use serde::{Deserialize, Serialize};

use crate::service::{Claim, nearest};
use crate::{Config, File, Module, Service};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Estate {
    /// Sorted by name and folder.
    services: Vec<Service>,
    /// The configuration of each module that is in no service, by its folder.
    loose: Vec<(String, Config)>,
    empty: Config,
    gaps: Vec<(String, Gap)>,
}

impl Estate {
    /// `read` gives a file's text, with `\n` between its lines. It is asked for none that is a test's or not wanted.
    pub fn read(
        modules: &[Module],
        files: &[File],
        settings: &ServiceSettings,
        read: &(dyn Fn(&str) -> Option<String> + Sync),
    ) -> Self {
        let is_read = |file: &&File| !file.is_test && file.module < modules.len() && crate::is_wanted(&file.path);
        assembly::assemble(modules, &files.iter().filter(is_read).collect::<Vec<_>>(), settings, read)
    }

    /// The estate of some paths and their texts, in which each folder that has a `src` is an application.
    pub fn of_texts(texts: &[(&str, &str)]) -> Self {
        let mut folders: Vec<_> = texts.iter().filter_map(|(file, _)| Some(file.split_once("/src/")?.0)).collect();
        folders.push("");
        folders.sort_unstable();
        folders.dedup();
        let module = |folder: &&str| Module {
            path: (*folder).to_owned(),
            name: path::name(folder).to_owned(),
            service: (!folder.is_empty()).then(|| path::name(folder).to_owned()),
            is_application: !folder.is_empty(),
            depends_on: Vec::new(),
        };
        let file = |&(file, _): &(&str, &str)| File {
            path: file.to_owned(),
            module: folders.iter().rposition(|folder| path::is_within(file, folder)).unwrap_or(0),
            is_test: file.contains("/src/test/"),
        };
        let read = |file: &str| texts.iter().find(|(known, _)| *known == file).map(|&(_, text)| text.to_owned());
        let (modules, files): (Vec<_>, Vec<_>) =
            (folders.iter().map(module).collect(), texts.iter().map(file).collect());
        Self::read(&modules, &files, &ServiceSettings::default(), &read)
    }

    pub fn services(&self) -> &[Service] {
        &self.services
    }

    /// The first of that name.
    pub fn service(&self, name: &str) -> Option<&Service> {
        self.services.iter().find(|service| service.name == name)
    }

    /// Two repositories under one root may each have a service of that name.
    pub fn service_near(&self, name: &str, file: &str) -> Option<&Service> {
        let named = self.services.iter().filter(|service| service.name == name);
        named.min_by_key(|service| (!service.holds(file), path::distance(file, &service.folder)))
    }

    /// For a library, this is what the services that use it agree on.
    pub fn config_for(&self, file: &str, service: Option<&str>) -> &Config {
        if let Some(service) = service.and_then(|name| self.service_near(name, file)) {
            return &service.config;
        }
        let around = self.loose.iter().filter(|(folder, _)| path::is_within(file, folder));
        around.max_by_key(|(folder, _)| folder.len()).map_or(&self.empty, |(_, config)| config)
    }

    /// The services with the best claim to an address. Case does not matter.
    pub fn by_host(&self, host: &str, port: Option<u16>) -> Vec<&Service> {
        strongest(self.claims(host, port), port)
    }

    /// Like [`Self::by_host`], but among only the claimants that are nearest to the caller's `file`.
    pub fn by_host_near(&self, host: &str, port: Option<u16>, file: &str) -> Vec<&Service> {
        // By the folder around each, lest a caller be nearer to itself than to its neighbours.
        strongest(nearest(self.claims(host, port), file, |(service, _)| path::parent(&service.folder)), port)
    }

    /// Sorted by file and line.
    pub fn gaps(&self) -> &[(String, Gap)] {
        &self.gaps
    }

    fn claims(&self, host: &str, port: Option<u16>) -> Vec<(&Service, Claim)> {
        let host = host.trim_end_matches('.').to_lowercase();
        let deployables = self.services.iter().filter(|service| service.is_deployable);
        deployables.filter_map(|service| Some((service, service.claim(&host, port)?))).collect()
    }
}

/// The port settles a tie.
fn strongest(claims: Vec<(&Service, Claim)>, port: Option<u16>) -> Vec<&Service> {
    let rank = |&(service, claim): &(&Service, Claim)| (claim, port.and_then(|it| service.port_claim(it)).is_none());
    let best = claims.iter().map(rank).min();
    claims.into_iter().filter(|claim| Some(rank(claim)) == best).map(|(service, _)| service).collect()
}
