//! Requests at gateways: a rule's client reaches every route that its pattern can, and a call of a rule goes on to the
//! one route that its own path reaches.

use rustc_hash::FxHashMap;
use seamline_model::ends::{ClientEnd, Forward, Request};
use seamline_model::{Match, NodeId, Part, Template};
use seamline_service_config::Estate;

use crate::http::dispatch::{Endpoint, pick};
use crate::http::host::{self, Server};
use crate::http::path::Pattern;
use crate::http::url::Url;
use crate::http::{self, Target};
use crate::matching::{Outcome, Reached, Sender};
use crate::{FileEnds, layer};

/// In percent. Predicates and filters that are not read could send the request elsewhere.
const FORWARDED: u8 = 90;
/// Gateways may forward to each other in a circle.
const MAX_HOPS: u32 = 3;
/// Stands for a hole while a path is rewritten.
const HOLE: &str = "\u{1}";

pub(crate) struct Gateways<'a> {
    estate: &'a Estate,
    /// Rules that differ only in their other predicates share a route.
    rules: FxHashMap<NodeId, Vec<Rule<'a>>>,
}

struct Rule<'a> {
    served: &'a str,
    /// The URL that it sends to, whose path is a pattern.
    sent: &'a Template,
    gateway: Sender<'a>,
}

impl<'a> Gateways<'a> {
    pub(crate) fn new(estate: &'a Estate) -> Self {
        Self { estate, rules: FxHashMap::default() }
    }

    pub(crate) fn add(&mut self, file: &FileEnds<'a>) {
        let gateway = Sender { file: file.path, service: file.service };
        for Forward { route, url, .. } in &file.ends.forwards {
            let rule = route.path.as_deref().map(|served| Rule { served, sent: url, gateway });
            self.rules.entry(layer::route_id(file.path, route)).or_default().extend(rule);
        }
    }

    pub(crate) fn target(
        &self,
        http: &http::Matcher<'a>,
        client: &ClientEnd,
        request: &Request,
        sender: Sender<'_>,
    ) -> Target {
        if client.client_kind == Forward::KIND {
            return self.fan_out(http, request, sender);
        }
        let mut target = http.target(request, sender);
        if let Outcome::Reached(reached) = &mut target.outcome {
            let mut request = request.clone();
            for _ in 0..MAX_HOPS {
                let Some((next, onward)) = reached.last().and_then(|last| self.follow(http, last, &request, sender))
                else {
                    break;
                };
                reached.push(onward);
                request = next;
            }
        }
        target
    }

    fn fan_out(&self, http: &http::Matcher<'a>, request: &Request, gateway: Sender<'_>) -> Target {
        let url = Url::parse(&request.url);
        let Some(written) = url.path.known() else {
            return http.target(request, gateway);
        };
        let pattern = Pattern::parse(written);
        let sample = pattern.as_path();
        let segments = sample.segments.iter().flat_map(|it| [vec![Part::Text("/".into())], it.parts().to_vec()]);
        let any = Request { url: with_path(&request.url, segments.flatten()), ..request.clone() };
        let mut target = Target { path: Some(written.to_owned()), ..http.target(&any, gateway) };
        let Server::Ours(services) = host::server(&url, gateway, self.estate) else { return target };

        let can_reach = |endpoint: &&Endpoint<'_>| {
            endpoint.takes(request.method.as_deref())
                && (pattern.fit(&endpoint.pattern.as_path()).is_some()
                    || (endpoint.pattern.is_catch_all() && endpoint.pattern.fit(&sample).is_some()))
        };
        let endpoints = services.iter().flat_map(|service| {
            let all = http.endpoints(service);
            if written.contains(['*', '{']) {
                all.into_iter().filter(can_reach).collect()
            } else {
                pick(&all, request.method.as_deref(), &sample).endpoints().to_vec()
            }
        });
        let link = |it| if services.len() == 1 { http::link(it, gateway, http::CERTAIN) } else { http::candidate(it) };
        let reached: Vec<_> = endpoints.map(link).collect();
        if !reached.is_empty() {
            (target.outcome, target.strategy) = (Outcome::Reached(reached), None);
        }
        target
    }

    /// The request as the gateway sends it on, and its route, if `reached` is a rule and both are sure.
    fn follow(
        &self,
        http: &http::Matcher<'a>,
        reached: &Reached,
        request: &Request,
        sender: Sender<'_>,
    ) -> Option<(Request, Reached)> {
        let [rule] = &self.rules.get(&reached.route).filter(|_| reached.matched != Match::Ambiguous)?[..] else {
            return None;
        };
        let path = Url::parse(&request.url).path;
        let path: String = path.parts().iter().map(|it| if let Part::Text(text) = it { text } else { HOLE }).collect();
        let path = Forward::rewrite(rule.served, Url::parse(rule.sent).path.known()?, &path)?;
        let parts = path.split(HOLE).flat_map(|text| [Part::Hole("?".into()), Part::Text(text.to_owned())]).skip(1);
        let request = Request { url: with_path(rule.sent, parts), ..request.clone() };

        let target = http.target(&request, rule.gateway);
        let Outcome::Reached(found) = target.outcome else { return None };
        let [only] = &found[..] else { return None };
        let matched =
            if target.service.as_deref() == sender.service { Match::IntraService } else { Match::CrossService };
        let confidence = only.confidence.min(reached.confidence).min(FORWARDED);
        (only.matched != Match::Ambiguous).then_some((request, Reached { route: only.route, matched, confidence }))
    }
}

/// `url` with another path, where its own is known.
fn with_path(url: &Template, path: impl Iterator<Item = Part>) -> Template {
    let mut origin = url.parts().to_vec();
    if let (Some(Part::Text(last)), Some(old)) = (origin.last_mut(), Url::parse(url).path.known())
        && let Some(kept) = last.strip_suffix(old)
    {
        last.truncate(kept.len());
    }
    origin.into_iter().chain(path).collect()
}
