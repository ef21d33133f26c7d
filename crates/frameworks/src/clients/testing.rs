//! The clients with which a test calls its own application: `MockMvc`, `WebTestClient` and REST Assured.

use seamline_flow::{Chain, Invocation, Text};
use seamline_model::{Part, Template};

use super::{Library, Sent, Site, as_written, base_url, fluent, unknown_url, verb_named};
use crate::routes::mapping::join;

pub(super) const MOCK_MVC: Library = Library {
    client_kind: "mock_mvc",
    types: &[
        "org.springframework.restdocs.mockmvc.RestDocumentationRequestBuilders",
        "org.springframework.test.web.servlet.request.MockMvcRequestBuilders",
    ],
    is_site: |name| names_request(name) || matches!(name, "fileUpload" | "multipart"),
    read: mock_mvc,
};

pub(super) const WEB_TEST_CLIENT: Library = Library {
    client_kind: "web_test_client",
    types: &[
        "org.springframework.test.web.reactive.server.WebTestClient",
        "org.springframework.test.web.servlet.client.RestTestClient",
    ],
    is_site: |name| name == "uri",
    read: fluent_request,
};

pub(super) const MOCK_MVC_TESTER: Library = Library {
    client_kind: "mock_mvc",
    types: &[
        "org.springframework.test.web.servlet.assertj.MockMvcTester",
        "org.springframework.test.web.servlet.request.AbstractMockHttpServletRequestBuilder",
    ],
    ..WEB_TEST_CLIENT
};

pub(super) const REST_ASSURED: Library = Library {
    client_kind: "rest_assured",
    types: &["com.jayway.restassured", "io.restassured"],
    is_site: names_request,
    read: rest_assured,
};

const LOOPBACK: &[&str] = &["http://localhost", "https://localhost", "http://127.0.0.1"];

fn names_request(method: &str) -> bool {
    method == "request" || (verb_named(method).is_some() && method.starts_with(char::is_lowercase))
}

/// `get(url, variables)`, or `request(verb, url, variables)`.
fn verb_and_url(site: &Site<'_>, name: &str) -> Vec<Sent> {
    let (flow, args) = (site.flow, site.args());
    let (verbs, rest) = match (verb_named(name), &args[..]) {
        (Some(verb), rest) => (vec![Some(verb)], rest),
        (None, [verb, rest @ ..]) => (flow.names(verb), rest),
        (None, []) => return Vec::new(),
    };
    let urls = match rest {
        [url, variables @ ..] => flow.expand(url, variables),
        [] => vec![as_written(Template::default())],
    };
    Sent::each(&verbs, &urls)
}

fn mock_mvc(site: &Site<'_>) -> Vec<Sent> {
    let name = site.call.callee.name.as_str();
    let is_upload = !names_request(name) && !super::first_argument_is(site.call, "org.springframework.http.HttpMethod");
    aimed(site, verb_and_url(site, if is_upload { "post" } else { name }))
}

fn fluent_request(site: &Site<'_>) -> Vec<Sent> {
    let verbs_of = |chain: Chain| {
        chain.calls.iter().find_map(|call| match call.name() {
            "method" => call.arg(0).map(|verb| site.flow.names(&verb)),
            name => verb_named(name).map(|verb| vec![Some(verb)]),
        })
    };
    let verbs = chains(site).into_iter().find_map(verbs_of).unwrap_or_else(|| vec![None]);
    aimed(site, Sent::each(&verbs, &fluent::urls(site)))
}

/// Without its jar, only the start of a chain of calls is bound, if that.
fn rest_assured(site: &Site<'_>) -> Vec<Sent> {
    let (callee, chains) = (&site.call.callee, chains(site));
    let calls = || chains.iter().flat_map(|chain| &chain.calls);
    let starts = |call: &Invocation| {
        matches!(call.name(), "given" | "when" | "with")
            && (REST_ASSURED.owns(call.owner()) || (call.owner().is_empty() && call.args().is_empty()))
    };
    let sends = match callee.owner.rsplit('.').next().unwrap_or_default() {
        "" => calls().any(starts) && !calls().any(|call| names_request(call.name()) || call.name() == "then"),
        ty => ty.starts_with("RestAssured") || ty.contains("Request"),
    };
    // A specification's `request()` is only a word to read well.
    let mut sent = if sends { verb_and_url(site, &callee.name) } else { Vec::new() };
    for setter in ["basePath", "baseUri"] {
        let Some(base) = calls().filter(|call| call.name() == setter).find_map(|call| call.arg(0)) else { continue };
        let bases = site.flow.texts(&base);
        let under = |Sent { verb, url }| Sent::each(&[verb], &base_url::resolve(vec![url], || bases.clone()));
        sent = sent.into_iter().flat_map(under).collect();
    }
    aimed(site, sent)
}

fn chains(site: &Site<'_>) -> Vec<Chain> {
    site.receiver().map(|spec| site.flow.chains(&spec)).unwrap_or_default()
}

/// Aims each request at the service under test, unless it names another host.
fn aimed(site: &Site<'_>, sent: Vec<Sent>) -> Vec<Sent> {
    let aim = |url: Text| {
        let is_local =
            matches!(url.template.parts(), [Part::Text(start), ..] if LOOPBACK.iter().any(|it| start.starts_with(it)));
        let path = match url.template.parts() {
            [Part::Hole(_)] => return unknown_url(),
            _ if is_local => after_authority(&url.template),
            _ if base_url::has_scheme(&url.template) => return url,
            [Part::Hole(_), rest @ ..] => rest.iter().cloned().collect(),
            _ => url.template,
        };
        Text { template: served_at(site, &path), derivation: url.derivation }
    };
    sent.into_iter().map(|Sent { verb, url }| Sent { verb, url: aim(url) }).collect()
}

/// A mock server has no context path unless the test states it, and a route's path always has it.
fn served_at(site: &Site<'_>, path: &Template) -> Template {
    let context = site.config.context_path();
    let rest = context.known().and_then(|context| Some(path.to_string().strip_prefix(context)?.to_owned()));
    let mut root: Template = format!("http://{}", site.context.service.unwrap_or("localhost")).as_str().into();
    if !rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['/', '?'])) {
        root.extend(context.parts().iter().cloned());
    }
    join(&root, path)
}

fn after_authority(url: &Template) -> Template {
    let parts = url.parts();
    let path_in = |(at, part): (usize, &Part)| {
        let Part::Text(text) = part else { return None };
        let text = text.split_once("://").map_or(text.as_str(), |(_, rest)| rest);
        let first = Part::Text(text[text.find('/')?..].to_owned());
        Some(std::iter::once(first).chain(parts[at + 1..].iter().cloned()).collect())
    };
    parts.iter().enumerate().find_map(path_in).unwrap_or_else(|| Template::hole("path"))
}
