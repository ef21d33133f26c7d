//! The base URL that a client was built with, and what a request's URL comes to under it.

use seamline_flow::{Chain, Flow, Invocation, Shape, Text, Value};
use seamline_model::{Part, Template};

use super::{as_written, first_argument_is};
use crate::routes::mapping::join;

/// Methods that take the base URL.
const SETTERS: &[&str] = &["baseUri", "baseUrl", "rootUri"];
/// Types whose constructor, or static `create`, takes it.
const HOLDERS: &[&str] = &["DefaultUriBuilderFactory", "RestClient", "RootUriTemplateHandler", "WebClient"];
/// Methods that take another client, or a part of one, and with it its base URL.
const WRAPPERS: &[&str] = &[
    "builder",
    "builderFor",
    "clientAdapter",
    "create",
    "exchangeAdapter",
    "forClient",
    "setUriTemplateHandler",
    "uriBuilderFactory",
    "uriTemplateHandler",
];
/// A client may be built from itself.
const MAX_WRAPPERS: u8 = 6;

/// Never empty: a hole, where none is found.
pub(super) fn of(flow: &Flow<'_>, client: &Value) -> Vec<Text> {
    or_unknown(find(flow, client, MAX_WRAPPERS))
}

/// The same, for the client on which these calls are made.
pub(super) fn of_chain(flow: &Flow<'_>, chain: &Chain) -> Vec<Text> {
    or_unknown(find_in_chain(flow, chain, MAX_WRAPPERS))
}

pub(super) fn unknown() -> Text {
    as_written(Template::hole("baseUrl"))
}

fn or_unknown(bases: Vec<Text>) -> Vec<Text> {
    if bases.is_empty() { vec![unknown()] } else { bases }
}

fn find(flow: &Flow<'_>, client: &Value, depth: u8) -> Vec<Text> {
    let chains = flow.chains(client);
    let bases: Vec<_> = chains.iter().map(|chain| find_in_chain(flow, chain, depth)).collect();
    if bases.iter().all(Vec::is_empty) {
        return Vec::new();
    }
    let built = chains.iter().zip(bases).filter(|(chain, _)| !matches!(chain.origin, Some(Shape::Null)));
    built.flat_map(|(_, bases)| or_unknown(bases)).collect()
}

fn find_in_chain(flow: &Flow<'_>, chain: &Chain, depth: u8) -> Vec<Text> {
    let given_to = |call: &Invocation| match call.arg(0) {
        Some(url) if takes_url(call) => flow.expand(&url, &[]),
        Some(inner) if depth > 0 && WRAPPERS.contains(&call.name()) => find(flow, &inner, depth - 1),
        _ => Vec::new(),
    };
    let bases = chain.calls.iter().map(given_to).find(|bases| !bases.is_empty()).unwrap_or_default();
    bases.into_iter().map(|base| Text { derivation: chain.derivation.and(&base.derivation), ..base }).collect()
}

fn takes_url(call: &Invocation) -> bool {
    let is_holder = HOLDERS.contains(&call.owner().rsplit('.').next().unwrap_or_default());
    let is_given_client = first_argument_is(call.call(), "org.springframework.web.client.RestTemplate");
    SETTERS.contains(&call.name()) || (is_holder && matches!(call.name(), "<init>" | "create") && !is_given_client)
}

/// Puts each relative URL under each base. `bases` is asked only if there is one.
pub(super) fn resolve(urls: Vec<Text>, bases: impl FnOnce() -> Vec<Text>) -> Vec<Text> {
    let (mut resolved, relative): (Vec<_>, Vec<_>) = urls.into_iter().partition(|url| has_scheme(&url.template));
    if relative.is_empty() {
        return resolved;
    }
    for base in bases() {
        resolved.extend(relative.iter().map(|url| Text {
            template: under(&base.template, &url.template),
            derivation: base.derivation.and(&url.derivation),
        }));
    }
    resolved
}

fn under(base: &Template, url: &Template) -> Template {
    match (base.parts(), url.parts().first()) {
        // With no base to be seen, what starts with a hole is likely to be a whole URL.
        ([Part::Hole(_)], Some(Part::Hole(_))) => url.clone(),
        (_, Some(Part::Text(text))) if !text.starts_with('?') => join(base, url),
        _ => base.parts().iter().chain(url.parts()).cloned().collect(),
    }
}

/// `//orders/items` counts: a load balancer supplies its scheme.
pub(super) fn has_scheme(url: &Template) -> bool {
    if matches!(url.parts().first(), Some(Part::Text(text)) if text.starts_with("//")) {
        return true;
    }
    let first_slash = url.parts().iter().find_map(|part| match part {
        Part::Text(text) => text.split_once('/'),
        Part::Hole(_) => None,
    });
    first_slash.is_some_and(|(before, after)| before.ends_with(':') && after.starts_with('/'))
}
