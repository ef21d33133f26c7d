//! Which service a URL's host names.

use seamline_model::Template;
use seamline_service_config::{Estate, Service};

use super::url::{Host, Url, leading_text, trailing_text};
use crate::matching::Sender;

/// The keys with which a caller gives the address of a logical name, as what stands before and after the name.
const ADDRESS_KEYS: &[(&str, &str)] = &[
    ("spring.cloud.discovery.client.simple.instances.", "[0].uri"),
    ("", ".ribbon.listOfServers"),
    ("quarkus.stork.", ".service-discovery.address-list"),
];
const LOOPBACK: &[&str] = &["localhost", "127.0.0.1", "0.0.0.0", "host.docker.internal"];
const PRIVATE_DOMAINS: &[&str] = &["svc", "local", "internal", "consul"];

pub(crate) enum Server<'a> {
    /// Never empty. Several where the host fits them equally.
    Ours(Vec<&'a Service>),
    /// The caller's machine, on a port that no service is known to have.
    Local,
    /// In a private domain. It may be an ingress, with each service mounted at its context path.
    Private,
    Foreign,
    Unknown,
}

pub(crate) fn server<'a>(url: &Url, sender: Sender<'_>, estate: &'a Estate) -> Server<'a> {
    let named = |host: &str, port| Some(estate.by_host_near(host, port, sender.file)).filter(|it| !it.is_empty());
    match &url.host {
        Host::Named(host) => {
            let by_address = || {
                let address = address_of(host, sender, estate)?;
                if let Host::Named(host) = &address.host { named(host, address.port) } else { None }
            };
            let otherwise = match host.rsplit_once('.') {
                _ if LOOPBACK.contains(&host.as_str()) => Server::Local,
                Some((_, domain)) if PRIVATE_DOMAINS.contains(&domain) => Server::Private,
                _ => Server::Foreign,
            };
            named(host, url.port).or_else(by_address).map_or(otherwise, Server::Ours)
        }
        Host::Partial(host) if is_in_public_domain(host) => Server::Foreign,
        Host::Partial(host) => {
            let first_label = leading_text(host).0.split_once('.');
            first_label.and_then(|(name, _)| named(name, url.port)).map_or(Server::Unknown, Server::Ours)
        }
        Host::Unknown => Server::Unknown,
    }
}

fn address_of(name: &str, sender: Sender<'_>, estate: &Estate) -> Option<Url> {
    let config = estate.config_for(sender.file, sender.service);
    let listed = ADDRESS_KEYS.iter().find_map(|(before, after)| config.text(&format!("{before}{name}{after}")))?;
    let first = listed.split(',').next()?.trim();
    Some(Url::parse(&format!("//{}", first.split_once("://").map_or(first, |(_, rest)| rest)).as_str().into()))
}

/// Such as `{region}.amazonaws.com`.
fn is_in_public_domain(host: &Template) -> bool {
    let labels: Vec<_> = trailing_text(host).split('.').skip(1).collect();
    matches!(labels[..], [.., _, last] if !PRIVATE_DOMAINS.contains(&last))
}
