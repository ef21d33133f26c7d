//! The JDK's `HttpClient`.

use seamline_flow::{Chain, Flow};

use super::{Library, Sent, Site, unknown_url, verb_named};

pub(super) const LIBRARY: Library = Library {
    client_kind: "java_http_client",
    types: &["java.net.http.HttpClient"],
    is_site: |name| matches!(name, "send" | "sendAsync"),
    read,
};

fn read(site: &Site<'_>) -> Vec<Sent> {
    let chains = site.args().first().map(|request| site.flow.chains(request)).unwrap_or_default();
    chains.iter().flat_map(|chain| built(site.flow, chain)).collect()
}

fn built(flow: &Flow<'_>, chain: &Chain) -> Vec<Sent> {
    let calls = || chain.calls.iter().filter(|call| call.owner().starts_with("java.net.http.HttpRequest"));
    let verbs = calls().find_map(|call| match (call.name(), call.args().as_slice()) {
        ("method", [verb, _]) => Some(flow.names(verb)),
        ("newBuilder", [] | [_]) => Some(vec![Some("GET".into())]),
        (name, _) => verb_named(name).map(|verb| vec![Some(verb)]),
    });
    let urls = calls().find_map(|call| match (call.name(), call.args().as_slice()) {
        ("uri" | "newBuilder", [uri]) => Some(flow.texts(uri)),
        _ => None,
    });
    Sent::each(&verbs.unwrap_or_else(|| vec![None]), &urls.unwrap_or_else(|| vec![unknown_url()]))
}
