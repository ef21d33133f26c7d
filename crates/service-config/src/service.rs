//! A service, and the addresses that it answers to.

use seamline_jvm_build::path;
use seamline_model::{Str, Template};
use serde::{Deserialize, Serialize};

use crate::Config;

const PORT_KEYS: &[&str] = &["server.port", "quarkus.http.port", "micronaut.server.port"];
const NAME_KEYS: &[&str] = &[
    "spring.application.name",
    "quarkus.application.name",
    "micronaut.application.name",
    "eureka.instance.appname",
    "eureka.instance.virtual-host-name",
    "spring.cloud.consul.discovery.service-name",
    "spring.cloud.nacos.discovery.service",
];
const DEFAULT_PORT: u16 = 8080;
const LOCAL_HOSTS: &[&str] = &["localhost", "127.0.0.1", "0.0.0.0", "[::1]", "::1", "host.docker.internal"];

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Service {
    pub name: Str,
    /// That of its application.
    pub folder: String,
    /// Its other names, sorted.
    pub aliases: Vec<Str>,
    pub config: Config,
    /// False for a library that runs in other services.
    pub is_deployable: bool,
    /// Of a library, the services that depend on it.
    pub users: Vec<Str>,
    pub(crate) modules: Vec<String>,
    /// In lower case.
    pub(crate) hosts: Vec<(String, Claim)>,
    pub(crate) ports: Vec<u16>,
    pub(crate) published_ports: Vec<u16>,
}

/// Why a service answers to an address. An earlier variant beats a later one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Claim {
    Named,
    Configured,
    Deployed,
    Assumed,
}

impl Service {
    /// Those that its configuration sets.
    pub fn ports(&self) -> &[u16] {
        &self.ports
    }

    pub fn context_path(&self) -> Template {
        self.config.context_path()
    }

    /// Whether `file` lies in the folder of one of its modules.
    pub fn holds(&self, file: &str) -> bool {
        self.modules.iter().any(|module| path::is_within(file, module))
    }

    /// `host` is in lower case.
    pub(crate) fn claim(&self, host: &str, port: Option<u16>) -> Option<Claim> {
        if LOCAL_HOSTS.contains(&host) {
            return self.port_claim(port.unwrap_or(80));
        }
        let in_cluster = host.split_once(".svc.").map(|(name, _)| name).or_else(|| host.strip_suffix(".svc"));
        let short = match in_cluster {
            Some(name) => name.rsplit('.').nth(1),
            None => [".default", ".service.consul"].iter().find_map(|domain| host.strip_suffix(domain)),
        };
        let claim = |name: &str| self.hosts.iter().filter(|(known, _)| known == name).map(|&(_, claim)| claim).min();
        claim(host).or_else(|| claim(in_cluster?)).or_else(|| claim(short?).map(|_| Claim::Assumed))
    }

    pub(crate) fn port_claim(&self, port: u16) -> Option<Claim> {
        if self.ports.contains(&port) {
            Some(Claim::Configured)
        } else if self.published_ports.contains(&port) {
            Some(Claim::Deployed)
        } else {
            (port == DEFAULT_PORT && PORT_KEYS.iter().all(|key| self.config.get(key).is_none()))
                .then_some(Claim::Assumed)
        }
    }
}

pub(crate) fn configured_names(config: &Config) -> Vec<String> {
    NAME_KEYS.iter().filter_map(|key| config.text(key)).filter(|name| !name.is_empty()).collect()
}

pub(crate) fn configured_ports(config: &Config) -> Vec<u16> {
    PORT_KEYS.iter().filter_map(|key| config.text(key)?.parse().ok()).filter(|&port| port != 0).collect()
}

/// Those whose paths share the most folders with `file`.
pub(crate) fn nearest<T>(mut items: Vec<T>, file: &str, place: impl Fn(&T) -> &str) -> Vec<T> {
    let shared = |item: &T| file.split('/').zip(place(item).split('/')).take_while(|(a, b)| a == b).count();
    let most = items.iter().map(shared).max();
    items.retain(|item| Some(shared(item)) == most);
    items
}
