//! Spring's `RestTemplate`, and the types with the same methods.

use seamline_flow::{Chain, Flow, Text, Value};
use seamline_model::{Part, Str, Template};

use super::{Library, Sent, Site, as_written, base_url, unknown_url, verb_named};

pub(super) const LIBRARY: Library = Library {
    client_kind: "rest_template",
    types: &[
        "org.keycloak.adapters.springsecurity.client.KeycloakRestTemplate",
        "org.springframework.boot.resttestclient.TestRestTemplate",
        "org.springframework.boot.test.web.client.TestRestTemplate",
        "org.springframework.security.oauth2.client.OAuth2RestOperations",
        "org.springframework.security.oauth2.client.OAuth2RestTemplate",
        "org.springframework.web.client.AsyncRestOperations",
        "org.springframework.web.client.AsyncRestTemplate",
        "org.springframework.web.client.RestOperations",
        "org.springframework.web.client.RestTemplate",
    ],
    is_site: |name| METHODS.iter().any(|(method, ..)| *method == name),
    read,
};

/// The name, the verb unless the second argument gives it, and the position of the first URI variable.
const METHODS: &[(&str, Option<&str>, usize)] = &[
    ("delete", Some("DELETE"), 1),
    ("exchange", None, 4),
    ("execute", None, 4),
    ("getForEntity", Some("GET"), 2),
    ("getForObject", Some("GET"), 2),
    ("headForHeaders", Some("HEAD"), 1),
    ("optionsForAllow", Some("OPTIONS"), 1),
    ("patchForObject", Some("PATCH"), 3),
    ("postForEntity", Some("POST"), 3),
    ("postForLocation", Some("POST"), 2),
    ("postForObject", Some("POST"), 3),
    ("put", Some("PUT"), 2),
];

fn read(site: &Site<'_>) -> Vec<Sent> {
    let (flow, args) = (site.flow, site.args());
    let Some(&(_, verb, variables)) = METHODS.iter().find(|(name, ..)| *name == site.call.callee.name) else {
        return Vec::new();
    };
    let sent = |verbs: &[_], urls: Vec<Text>| {
        // What starts with a hole is likely to be a whole URL.
        let is_rooted = |url: &Text| matches!(url.template.parts().first(), Some(Part::Text(_)));
        let (rooted, mut urls): (Vec<_>, Vec<_>) = urls.into_iter().partition(is_rooted);
        urls.extend(base_url::resolve(rooted, || roots(site)));
        Sent::each(verbs, &urls)
    };
    let urls = |url| flow.expand(url, args.get(variables..).unwrap_or_default());
    match (verb, &args[..]) {
        (Some(verb), [url, ..]) => sent(&[Some(verb.into())], urls(url)),
        (None, [entity, _]) => {
            let described = flow.chains(entity).into_iter().map(|chain| request_entity(flow, &chain));
            described.flat_map(|(verbs, urls)| sent(&verbs, urls)).collect()
        }
        (None, [url, verb, ..]) => sent(&flow.names(verb), urls(url)),
        _ => Vec::new(),
    }
}

/// A `TestRestTemplate` is aimed at the application under test.
fn roots(site: &Site<'_>) -> Vec<Text> {
    let is_for_tests = site.call.callee.owner.ends_with(".TestRestTemplate");
    match site.context.service.filter(|_| is_for_tests) {
        Some(service) => {
            let mut root: Template = format!("http://{service}").as_str().into();
            root.extend(site.config.context_path().parts().iter().cloned());
            vec![as_written(root)]
        }
        None => site.receiver().map_or_else(|| vec![base_url::unknown()], |client| base_url::of(site.flow, &client)),
    }
}

/// The verbs and URLs of a `RequestEntity`, from its constructor or from the static method that starts its builder.
fn request_entity(flow: &Flow<'_>, chain: &Chain) -> (Vec<Option<Str>>, Vec<Text>) {
    let described = chain.calls.last().filter(|first| first.owner().ends_with(".RequestEntity")).and_then(|first| {
        let args = first.args();
        let from = |url: usize| Some(flow.expand(args.get(url)?, &args[url + 1..]));
        let verbs_at = |at: usize| args.get(at).map(|verb: &Value| flow.names(verb));
        match first.name() {
            "<init>" => {
                let verb = args.len().checked_sub(2)?.min(2);
                Some((verbs_at(verb)?, flow.texts(&args[verb + 1])))
            }
            "method" => Some((verbs_at(0)?, from(1)?)),
            name => Some((vec![Some(verb_named(name)?)], from(0)?)),
        }
    });
    described.unwrap_or_else(|| (vec![None], vec![unknown_url()]))
}
