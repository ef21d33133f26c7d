//! Spring's `WebClient` and `RestClient`. A client stands at `uri(...)`, or where a request with none is sent.

use seamline_flow::{Chain, Flow, Text, Value};
use seamline_model::{Part, Str, Template};

use super::{Library, Sent, Site, as_written, base_url, first_argument_is, verb_named};

pub(super) const WEB_CLIENT: Library = Library {
    client_kind: "web_client",
    types: &["org.springframework.web.reactive.function.client.WebClient"],
    is_site,
    read,
};

pub(super) const REST_CLIENT: Library =
    Library { client_kind: "rest_client", types: &["org.springframework.web.client.RestClient"], is_site, read };

const SENDS: &[&str] = &["exchange", "exchangeForRequiredValue", "exchangeToFlux", "exchangeToMono", "retrieve"];

fn is_site(method: &str) -> bool {
    method == "uri" || SENDS.contains(&method)
}

fn read(site: &Site<'_>) -> Vec<Sent> {
    let flow = site.flow;
    let mut chains = site.receiver().map(|spec| flow.chains(&spec)).unwrap_or_default();
    let urls = if site.call.callee.name == "uri" {
        urls(site)
    } else {
        let calls_uri = |chain: &Chain| chain.calls.iter().any(|call| call.name() == "uri");
        if chains.iter().any(calls_uri) {
            return Vec::new();
        }
        chains.retain(|chain| verbs(flow, chain).is_some());
        vec![as_written(Template::default())]
    };
    // A `URI` of unknown origin is a whole one.
    let is_uri = first_argument_is(site.call, "java.net.URI");
    let is_whole = |url: &Text| is_uri && matches!(url.template.parts().first(), Some(Part::Hole(_)));
    let (whole, urls): (Vec<_>, Vec<_>) = urls.into_iter().partition(is_whole);
    let sent = chains.iter().flat_map(|chain| {
        let resolved = base_url::resolve(urls.clone(), || base_url::of_chain(flow, chain));
        Sent::each(&verbs(flow, chain).unwrap_or_else(|| vec![None]), &[resolved, whole.clone()].concat())
    });
    sent.collect()
}

/// What the arguments of `uri` come to, before any base is applied.
pub(super) fn urls(site: &Site<'_>) -> Vec<Text> {
    let (flow, args) = (site.flow, site.args());
    let built_by = |function, start| flow.texts(&flow.apply(function, &[Value::uri_builder(start)]));
    let takes_function = site.call.param_types.iter().flatten().any(|ty| ty == "java.util.function.Function");
    match &args[..] {
        [] => Vec::new(),
        [function] if takes_function => built_by(function, Template::default()),
        [start, function] if takes_function => {
            let continued = |start: Text| {
                let built = built_by(function, start.template).into_iter();
                built.map(move |url| Text { derivation: start.derivation.and(&url.derivation), ..url })
            };
            flow.texts(start).into_iter().flat_map(continued).collect()
        }
        [url, variables @ ..] => flow.expand(url, variables),
    }
}

/// Absent if the call that starts the request is not to be seen.
fn verbs(flow: &Flow<'_>, chain: &Chain) -> Option<Vec<Option<Str>>> {
    let mut calls = chain.calls.iter().filter(|call| WEB_CLIENT.owns(call.owner()) || REST_CLIENT.owns(call.owner()));
    calls.find_map(|call| match call.name() {
        "method" => call.arg(0).map(|verb| flow.names(&verb)),
        name => verb_named(name).map(|verb| vec![Some(verb)]),
    })
}
