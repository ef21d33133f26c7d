//! A gateway's rule is a route with a client. How it rewrites a path shows in the pair of their patterns: a route
//! `/api/vet/**` with a client of `/**` strips two segments.

mod cloud_gateway;
mod rewrite;
pub(crate) mod zuul;

use std::collections::BTreeMap;

use seamline_model::ends::{ClientEnd, Ends, Forward, Request, RouteEnd};
use seamline_model::{Extent, Part, Route, SourceLayer, Str, Template};
use seamline_service_config::{Estate, Service};

pub(crate) struct Rule {
    /// Its path, if it has one, does not count.
    pub(crate) uri: Template,
    /// Empty for any, like `methods`.
    pub(crate) patterns: Vec<Template>,
    pub(crate) methods: Vec<Str>,
    pub(crate) filters: Vec<Filter>,
    pub(crate) extent: Extent,
    /// Starts the derivation.
    pub(crate) label: String,
}

/// Named as in Spring Cloud Gateway, in any case.
#[derive(Clone)]
pub(crate) struct Filter {
    pub(crate) name: String,
    pub(crate) args: Vec<Template>,
}

impl Filter {
    fn new(name: &str, arg: Template) -> Self {
        Self { name: name.to_owned(), args: vec![arg] }
    }
}

/// The gateways' rules, each set with the file that holds it and the service that runs it.
pub fn gateway_ends(estate: &Estate) -> Vec<(String, Str, Ends)> {
    let mut all = Vec::new();
    for gateway in estate.services().iter().filter(|service| service.is_deployable) {
        let mut by_file = BTreeMap::<_, Ends>::new();
        for (file, rule) in cloud_gateway::rules(gateway, estate).into_iter().chain(zuul::rules(gateway, estate)) {
            rule.add(Some(&gateway.name), by_file.entry(file).or_default());
        }
        all.extend(by_file.into_iter().map(|(file, ends)| (file.to_owned(), gateway.name.clone(), ends)));
    }
    all
}

impl Rule {
    pub(crate) fn add(&self, service: Option<&str>, ends: &mut Ends) {
        let Some((origin, local_path)) = self.destination(service) else { return };
        let any_path = [Template::from("/**")];
        let methods: Vec<_> = self.methods.iter().map(|method| Some(method.to_uppercase())).collect();
        let methods = if methods.is_empty() { vec![None] } else { methods };
        for pattern in if self.patterns.is_empty() { &any_path[..] } else { &self.patterns } {
            let rewritten = rewrite::apply(&pattern.to_string(), &self.filters);
            let sent = local_path.clone().or(rewritten.sent).filter(|_| pattern.known().is_some());
            let path = sent
                .map_or_else(|| vec![Part::Text("/".to_owned()), Part::Hole("path".into())], |it| vec![Part::Text(it)]);
            let url: Template = origin.parts().iter().cloned().chain(path).collect();
            let steps: String = rewritten.steps.iter().flat_map(|step| [", ", step]).collect();
            let derivation = format!("{} to {url}{steps}", self.label);
            // Several patterns may be rewritten to one.
            let has_client = ends.forwards.iter().any(|other| other.extent == self.extent && other.url == url);
            for method in &methods {
                let end = self.route(method.as_ref(), &rewritten.served, pattern.known().is_some());
                ends.forwards.push(Forward { route: end.route.clone(), extent: self.extent, url: url.clone() });
                ends.routes.push(end);
            }
            if has_client {
                continue;
            }
            let request = |method: &Option<Str>| Request {
                method: method.clone(),
                url: url.clone(),
                sender: service.map(Str::from),
                derivation: derivation.clone(),
            };
            ends.clients.push(ClientEnd {
                client_kind: Forward::KIND.into(),
                member: None,
                extent: self.extent,
                source_layer: SourceLayer::Builtin,
                requests: methods.iter().map(request).collect(),
            });
        }
    }

    fn route(&self, method: Option<&Str>, path: &str, resolved: bool) -> RouteEnd {
        let route = Route {
            framework: Forward::KIND.into(),
            route_kind: "http_endpoint".into(),
            method: Some(method.cloned().unwrap_or_else(|| "ANY".into())),
            path: Some(path.to_owned()),
            topic: None,
            broker: None,
            resolved,
            source_layer: SourceLayer::Builtin,
        };
        RouteEnd { route, handler: None, extent: self.extent, strategy: Forward::KIND.into() }
    }

    /// The scheme and host, and for `forward:/path` the path. Absent where the gateway answers by itself.
    fn destination(&self, service: Option<&str>) -> Option<(Template, Option<String>)> {
        let written = self.uri.to_string();
        if written.starts_with("no://") || self.filters.iter().any(|it| it.name.eq_ignore_ascii_case("RedirectTo")) {
            return None;
        }
        if let Some(path) = written.strip_prefix("forward:") {
            let path = Some(path.trim_start_matches('/')).filter(|it| !it.is_empty()).map(|it| format!("/{it}"));
            return Some((format!("http://{}", service.unwrap_or("localhost")).as_str().into(), path));
        }
        Some((split_uri(&self.uri).0, None))
    }
}

/// The scheme and host, with `lb://` as `http://`, and then the path.
fn split_uri(uri: &Template) -> (Template, Template) {
    let (mut origin, mut path) = (Template::default(), Template::default());
    for part in uri.parts() {
        match part {
            Part::Text(text) if path.parts().is_empty() => {
                let text = text.replace("lb://", "http://").replace("lb:", "");
                let host = text.find("://").map_or(0, |at| at + 3);
                let (before, after) = text.split_at(text[host..].find('/').map_or(text.len(), |at| host + at));
                origin.push(Part::Text(before.to_owned()));
                path.push(Part::Text(after.to_owned()));
            }
            _ if path.parts().is_empty() => origin.push(part.clone()),
            _ => path.push(part.clone()),
        }
    }
    (origin, path)
}

/// The ids of the services beside `gateway` that a registry would list.
fn discovered(gateway: &Service, estate: &Estate) -> Vec<String> {
    let around = gateway.folder.rsplit_once('/').map_or("", |(around, _)| around);
    let is_listed = |service: &&Service| {
        service.is_deployable
            && service.folder != gateway.folder
            && (around.is_empty() || service.folder.strip_prefix(around).is_some_and(|rest| rest.starts_with('/')))
            && service.config.text("eureka.client.register-with-eureka").as_deref() != Some("false")
            && service.config.origin("spring.cloud.config.server").is_none()
    };
    estate.services().iter().filter(is_listed).filter_map(|it| it.config.text("spring.application.name")).collect()
}
