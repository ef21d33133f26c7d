//! Which routes an HTTP request reaches: `host` finds the service, and `dispatch` the route that it would pick.

mod built_in;
pub(crate) mod dispatch;
pub(crate) mod host;
pub(crate) mod path;
pub(crate) mod url;

use std::collections::BTreeMap;

use seamline_model::ends::Request;
use seamline_model::{Link, Match, Part, Template};
use seamline_service_config::{Estate, Service};

use crate::matching::{Outcome, Reached, Sender, Served, side};
use dispatch::{Endpoint, Pick, pick};
use host::Server;
use path::Path;
use url::{Host, Url};

/// In percent, like those below.
pub(crate) const CERTAIN: u8 = 100;
const VERB_UNKNOWN: u8 = 80;
const HOST_UNKNOWN: u8 = 60;
const AMBIGUOUS: u8 = 50;

/// Segments that say nothing of which service a path belongs to. Nor does a version, such as `v2`.
const COMMON_SEGMENTS: &[&str] = &[
    "actuator", "admin", "all", "api", "auth", "callback", "health", "healthz", "home", "index", "info", "internal",
    "list", "live", "login", "logout", "metrics", "oauth", "oauth2", "ping", "public", "query", "ready", "rest",
    "search", "status", "token", "version",
];

pub(crate) struct Target {
    /// A service's name, else the host.
    pub(crate) service: Option<String>,
    pub(crate) path: Option<String>,
    pub(crate) outcome: Outcome,
    /// For its edges, in place of the client's kind.
    pub(crate) strategy: Option<&'static str>,
}

pub(crate) struct Matcher<'a> {
    estate: &'a Estate,
    by_service: BTreeMap<Option<&'a str>, Vec<Endpoint<'a>>>,
}

impl<'a> Matcher<'a> {
    pub(crate) fn new(routes: &[Served<'a>], estate: &'a Estate) -> Self {
        let mut by_service: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for endpoint in routes.iter().copied().filter_map(Endpoint::of) {
            by_service.entry(endpoint.served.service).or_default().push(endpoint);
        }
        Self { estate, by_service }
    }

    pub(crate) fn target(&self, request: &Request, sender: Sender<'_>) -> Target {
        let url = Url::parse(&request.url);
        let verb = request.method.as_deref();
        let host = match &url.host {
            Host::Named(host) => Some(host.clone()),
            Host::Partial(host) if host.parts().len() > 1 => Some(host.to_string()),
            _ => None,
        };
        let path = (!url.path.parts().is_empty()).then(|| url.path.to_string());
        let unresolved = Target { service: host, path, outcome: Outcome::Unresolved, strategy: None };
        let is_other = |service: &Service| Some(service.name.as_str()) != sender.service;
        // A page is most often served by the service that holds it, or else by a proxy in front of them all.
        if url::leading_text(&request.url).0.starts_with(Request::PAGE_SCHEME) {
            let own: Vec<_> =
                sender.service.and_then(|name| self.estate.service_near(name, sender.file)).into_iter().collect();
            let at_home = self.among(
                &own,
                verb,
                &url.path,
                sender,
                Target { service: None, path: unresolved.path.clone(), outcome: Outcome::Unresolved, strategy: None },
            );
            if matches!(at_home.outcome, Outcome::Reached(_)) {
                return at_home;
            }
        }
        match host::server(&url, sender, self.estate) {
            Server::Ours(services) => self.among(&services, verb, &url.path, sender, unresolved),
            _ if url::leading_text(&request.url).0.starts_with(Request::NAME_SCHEME) => {
                self.by_path(verb, &url.path, sender, is_other, unresolved)
            }
            Server::Foreign => unresolved.external(),
            Server::Local if url.port.is_none() => self.by_path(verb, &url.path, sender, |_| true, unresolved),
            Server::Local => {
                let may_have_port = |service: &Service| is_other(service) && service.ports().is_empty();
                self.by_path(verb, &url.path, sender, may_have_port, unresolved).or_external()
            }
            Server::Private => {
                let first = Path::parse(&url.path).segments.into_iter().next();
                let is_mounted =
                    |service: &Service| Path::parse(&service.context_path()).segments.first() == first.as_ref();
                self.by_path(verb, &url.path, sender, is_mounted, unresolved).or_external()
            }
            Server::Unknown => self.by_path(verb, &url.path, sender, is_other, unresolved),
        }
    }

    /// A gateway's rules may lie outside its folder, in that of a config server.
    pub(crate) fn endpoints(&self, service: &'a Service) -> Vec<&Endpoint<'a>> {
        let of_that_name = self.by_service.get(&Some(service.name.as_str())).into_iter().flatten();
        of_that_name.filter(|it| it.served.end.handler.is_none() || service.holds(it.served.file)).collect()
    }

    /// Those of the libraries that are built into the service.
    fn library_endpoints(&self, service: &Service) -> Vec<&Endpoint<'a>> {
        let is_used = |library: &&Service| {
            library.users.contains(&service.name)
                && self
                    .estate
                    .service_near(&service.name, &library.folder)
                    .is_some_and(|it| it.folder == service.folder)
        };
        self.estate.services().iter().filter(is_used).flat_map(|library| self.endpoints(library)).collect()
    }

    fn among(
        &self,
        services: &[&'a Service],
        verb: Option<&str>,
        path: &Template,
        sender: Sender<'_>,
        mut target: Target,
    ) -> Target {
        if let [only] = services {
            target.service = Some(only.name.to_string());
        }
        let segments = Path::parse(path);
        if matches!(path.parts(), [] | [Part::Hole(_)]) {
            return target;
        }
        let (mut reached, mut is_unsure) = (Vec::new(), false);
        for service in services {
            let endpoints = self.endpoints(service);
            let mut picked = pick(&endpoints, verb, &segments);
            if picked.endpoints().is_empty()
                && let shared @ Pick::One(_) = pick(&self.library_endpoints(service), verb, &segments)
            {
                picked = shared;
            }
            match picked {
                Pick::One(endpoint) if services.len() == 1 => {
                    reached.push(link(endpoint, sender, if verb.is_some() { CERTAIN } else { VERB_UNKNOWN }));
                }
                Pick::One(endpoint) => reached.push(candidate(endpoint)),
                Pick::Among(endpoints) => reached.extend(endpoints.into_iter().map(candidate)),
                Pick::Unsure => is_unsure = true,
                // A service that is called and has no route declares them in a way that is not read.
                Pick::None => is_unsure |= endpoints.is_empty(),
            }
        }
        if !reached.is_empty() {
            Target { outcome: Outcome::Reached(reached), ..target }
        } else if services.iter().any(|service| built_in::serves(service, &segments)) {
            target.external()
        } else if is_unsure {
            target
        } else {
            Target { outcome: Outcome::Phantom, ..target }
        }
    }

    /// With no host to go by. The unknown base may hold a context path.
    fn by_path(
        &self,
        verb: Option<&str>,
        path: &Template,
        sender: Sender<'_>,
        may_serve: impl Fn(&Service) -> bool,
        target: Target,
    ) -> Target {
        let segments = Path::parse(path);
        let is_named = |endpoint: &&Endpoint<'_>| {
            let mut telling = endpoint.pattern.literals().filter(|literal| is_telling(literal));
            endpoint.served.end.handler.is_some()
                && telling.any(|literal| segments.segments.iter().any(|segment| segment.known() == Some(literal)))
        };
        let mut picks = Vec::new();
        for service in self.estate.services().iter().filter(|service| may_serve(service)) {
            let endpoints: Vec<_> = self.endpoints(service).into_iter().filter(is_named).collect();
            let in_context = service.context_path().parts().iter().chain(path.parts()).cloned().collect();
            let in_context = Path::parse(&in_context);
            let found = [&segments, &in_context].into_iter().map(|path| pick(&endpoints, verb, path));
            picks.extend(found.filter(|pick| !pick.endpoints().is_empty()).take(1).map(|it| (service, it)));
        }
        let nearest = picks.iter().map(|(service, _)| shared_folders(&service.folder, sender.file)).max();
        picks.retain(|(service, _)| Some(shared_folders(&service.folder, sender.file)) == nearest);
        let strategy = Some(Link::PATH_ONLY);
        match &picks[..] {
            [] => target,
            [(service, Pick::One(endpoint))] => {
                let outcome = Outcome::Reached(vec![link(endpoint, sender, HOST_UNKNOWN)]);
                Target { service: Some(service.name.to_string()), outcome, strategy, ..target }
            }
            _ => {
                let candidates = picks.iter().flat_map(|(_, pick)| pick.endpoints()).copied().map(candidate);
                Target { outcome: Outcome::Reached(candidates.collect()), strategy, ..target }
            }
        }
    }
}

impl Target {
    pub(crate) fn confidence(&self) -> Option<u8> {
        if let Outcome::Reached(reached) = &self.outcome { reached.first().map(|it| it.confidence) } else { None }
    }

    fn or_external(self) -> Self {
        if matches!(self.outcome, Outcome::Unresolved) { self.external() } else { self }
    }

    fn external(self) -> Self {
        Self { outcome: Outcome::Phantom, strategy: Some(Link::EXTERNAL), ..self }
    }
}

pub(crate) fn link(endpoint: &Endpoint<'_>, sender: Sender<'_>, confidence: u8) -> Reached {
    Reached { route: endpoint.served.id, matched: side(sender, &endpoint.served), confidence }
}

pub(crate) fn candidate(endpoint: &Endpoint<'_>) -> Reached {
    Reached { route: endpoint.served.id, matched: Match::Ambiguous, confidence: AMBIGUOUS }
}

fn is_version(segment: &str) -> bool {
    !segment.trim_start_matches('v').contains(char::is_alphabetic)
}

fn is_telling(segment: &str) -> bool {
    !is_version(segment) && !COMMON_SEGMENTS.contains(&segment)
}

/// How many folders lie above both the service's and the file.
fn shared_folders(service: &str, file: &str) -> usize {
    let above = service.rsplit_once('/').map_or("", |(above, _)| above);
    above.split('/').zip(file.split('/')).take_while(|(one, other)| one == other).count()
}
