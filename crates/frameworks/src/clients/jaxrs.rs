//! JAX-RS's client API. A client stands at `request(...)`: the calls before it give the URL, and one after it the verb.

use seamline_flow::{Chain, Flow, Invocation, Text, Value};
use seamline_model::Str;

use super::{Library, Sent, Site, base_url, verb_named};
use crate::routes::mapping::join;

pub(super) const LIBRARY: Library = Library {
    client_kind: "jaxrs_client",
    types: &["jakarta.ws.rs.client", "javax.ws.rs.client", "org.jboss.resteasy.client.jaxrs"],
    is_site: |name| name == "request",
    read,
};

/// Methods whose first argument is the verb.
const TAKE_VERB: &[&str] = &["build", "method"];

fn read(site: &Site<'_>) -> Vec<Sent> {
    let chains = site.receiver().map(|target| site.flow.chains(&target)).unwrap_or_default();
    let urls: Vec<_> = chains.iter().flat_map(|chain| urls(site.flow, chain)).collect();
    Sent::each(&verbs(site), &urls)
}

fn urls(flow: &Flow<'_>, chain: &Chain) -> Vec<Text> {
    let mut urls = vec![base_url::unknown()];
    for call in chain.calls.iter().rev() {
        let Some(given) = call.arg(0) else { continue };
        match call.name() {
            "target" => urls = flow.expand(&given, &[]),
            "path" => {
                // A leading variable is a segment of its own.
                let rooted = flow
                    .texts(&given)
                    .into_iter()
                    .map(|path| Value::derived(join(&"/".into(), &path.template), path.derivation));
                let paths = flow.expand(&Value::any_of(rooted), &[]);
                let below = |url: &Text, path: &Text| {
                    Value::derived(join(&url.template, &path.template), url.derivation.and(&path.derivation))
                };
                let longer = urls.iter().flat_map(|url| paths.iter().map(move |path| below(url, path)));
                urls = flow.texts(&Value::any_of(longer));
            }
            _ => {}
        }
    }
    urls
}

/// Those of the calls in the same body that send this request. Never empty.
fn verbs(site: &Site<'_>) -> Vec<Option<Str>> {
    let is_this = |call: &Invocation| call.call().byte == site.call.byte && call.name() == site.call.callee.name;
    let sends = |call: &Invocation| verb_named(call.name().trim_start_matches("build")).is_some();
    let mut verbs = Vec::new();
    for (_, call) in site.frame.file().calls(site.body) {
        let name = call.callee.name.as_str();
        let named = verb_named(name.trim_start_matches("build"));
        let given = call.args.first().filter(|_| TAKE_VERB.contains(&name));
        let Some(receiver) = call.receiver.filter(|_| named.is_some() || given.is_some()) else { continue };
        // In `request().async().post(x).get()`, the last call waits for the answer.
        let leads_here = |chain: &Chain| chain.calls.iter().take_while(|call| !sends(call)).any(is_this);
        if site.flow.chains(&site.frame.value(receiver)).iter().any(leads_here) {
            verbs.extend(given.map_or_else(|| vec![named], |verb| site.flow.names(&site.frame.value(verb.value))));
        }
    }
    if verbs.is_empty() { vec![None] } else { verbs }
}
