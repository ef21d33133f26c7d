//! Outbound HTTP calls. A library is used at call sites, or through an interface that a proxy implements; each has
//! its own file, and a row in `CALLED` or in `proxy::DECLARED`.

mod base_url;
mod feign;
mod fluent;
mod http_exchange;
mod java_net;
mod jaxrs;
mod microprofile;
mod proxy;
mod rest_template;
mod testing;
mod unfollowed;

use rustc_hash::FxHashSet;
use seamline_flow::{Derivation, Flow, Frame, Text, Value};
use seamline_model::ends::{ClientEnd, Ends, Request};
use seamline_model::facts::TypeFacts;
use seamline_model::summary::{Body, Call, FileSummary};
use seamline_model::{Extent, FileGraph, NodeId, Part, SourceLayer, Str, Template};
use seamline_service_config::Config;

use crate::routes::mapping::VERBS;
use crate::{Context, supplied};

pub(crate) use proxy::is_declared_client;

const CALLED: &[Library] =
    &[rest_template::LIBRARY, fluent::WEB_CLIENT, fluent::REST_CLIENT, java_net::LIBRARY, jaxrs::LIBRARY];

/// These count only in test code.
const FOR_TESTS: &[Library] =
    &[testing::MOCK_MVC, testing::MOCK_MVC_TESTER, testing::WEB_TEST_CLIENT, testing::REST_ASSURED];

/// A library whose requests are made by calls.
struct Library {
    client_kind: &'static str,
    /// With their member types.
    types: &'static [&'static str],
    /// The methods at which a client may stand.
    is_site: fn(&str) -> bool,
    /// Empty if this call is no client after all.
    read: fn(&Site<'_>) -> Vec<Sent>,
}

impl Library {
    fn owns(&self, fqn: &str) -> bool {
        self.types.iter().any(|ty| is_within(fqn, ty))
    }
}

/// Whether `fqn` is that of the package or type `outer`, or of something in it.
fn is_within(fqn: &str, outer: &str) -> bool {
    fqn.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '#']))
}

/// A call, as one of the callers of its method would run it.
struct Site<'a> {
    call: &'a Call,
    /// That which holds the call.
    body: &'a Body,
    frame: &'a Frame,
    flow: &'a Flow<'a>,
    context: &'a Context<'a>,
    config: &'a Config,
}

impl Site<'_> {
    fn receiver(&self) -> Option<Value> {
        self.call.receiver.map(|receiver| self.frame.value(receiver))
    }

    fn args(&self) -> Vec<Value> {
        self.call.args.iter().map(|arg| self.frame.value(arg.value)).collect()
    }
}

struct Sent {
    verb: Option<Str>,
    url: Text,
}

impl Sent {
    fn each(verbs: &[Option<Str>], urls: &[Text]) -> Vec<Self> {
        let verbs = verbs.iter().map(|verb| verb.clone().filter(|verb| VERBS.contains(&verb.as_str())));
        verbs.flat_map(|verb| urls.iter().map(move |url| Self { verb: verb.clone(), url: url.clone() })).collect()
    }

    fn into_request(self, sender: Option<Str>) -> Request {
        Request { method: self.verb, url: self.url.template, sender, derivation: self.url.derivation.to_string() }
    }
}

fn as_written(template: Template) -> Text {
    Text { template, derivation: Derivation::default() }
}

fn unknown_url() -> Text {
    as_written(Template::hole("url"))
}

/// The verb that a method such as `get` or `POST` is named after.
fn verb_named(method: &str) -> Option<Str> {
    VERBS.iter().find(|verb| verb.eq_ignore_ascii_case(method)).map(|verb| (*verb).into())
}

fn first_argument_is(call: &Call, fqn: &str) -> bool {
    let declared = call.param_types.as_ref().and_then(|types| types.first());
    declared.or_else(|| Some(&call.args.first()?.ty.as_ref()?.fqn)).is_some_and(|ty| ty == fqn)
}

pub(crate) fn is_present(facts: &[TypeFacts], graph: &FileGraph) -> bool {
    let is_transport =
        |fqn: &str| CALLED.iter().chain(FOR_TESTS).any(|library| library.owns(fqn)) || unfollowed::is_transport(fqn);
    facts.iter().any(|ty| proxy::may_be_client(ty) || unfollowed::is_declared_on(ty))
        || graph.library_nodes.iter().any(|node| is_transport(&node.fqn))
}

pub(crate) fn add(file: &FileSummary, context: &Context<'_>, ends: &mut Ends) {
    let flow = supplied::flow(context);
    for ty in &file.types {
        proxy::add(ty, file, context, &flow, ends);
        unfollowed::add_declared(ty, ends);
    }
    for body in &file.bodies {
        for (_, call) in file.calls(body) {
            unfollowed::add_call(call, ends);
            let Some(library) = library_of(call, context) else { continue };
            let requests = flow.in_each_context(body, |frame| {
                let sent =
                    (library.read)(&Site { call, body, frame, flow: &flow, context, config: context.config(file) });
                let sender = flow.service(frame).filter(|service| Some(service.as_str()) != context.service);
                sent.into_iter().map(|sent| sent.into_request(sender.clone())).collect::<Vec<_>>()
            });
            let end_byte = call.byte + call.callee.name.len() as u32;
            let extent = Extent { line: call.line, end_line: call.line, start_byte: call.byte, end_byte };
            add_client(library.client_kind, body.member, extent, requests.into_iter().flatten(), ends);
        }
    }
}

fn library_of(call: &Call, context: &Context<'_>) -> Option<&'static Library> {
    let for_tests = if context.is_test { FOR_TESTS } else { &[] };
    // The built-in signatures lack REST Assured, so any call that is not bound may be its.
    let may_be_unbound = |library: &Library| library.client_kind == testing::REST_ASSURED.client_kind;
    let owns = |library: &Library| {
        library.owns(&call.callee.owner) || (call.callee.owner.is_empty() && may_be_unbound(library))
    };
    CALLED.iter().chain(for_tests).find(|library| owns(library) && (library.is_site)(&call.callee.name))
}

pub(crate) fn add_client(
    client_kind: &str,
    member: NodeId,
    extent: Extent,
    found: impl Iterator<Item = Request>,
    ends: &mut Ends,
) {
    let mut seen = FxHashSet::default();
    let requests: Vec<_> =
        found.filter(|it| seen.insert((it.method.clone(), it.url.clone(), it.sender.clone()))).collect();
    let is_real = |request: &&Request| !requests.iter().any(|other| is_blank_form(&request.url, &other.url));
    let requests: Vec<_> = requests.iter().filter(is_real).cloned().collect();
    if !requests.is_empty() {
        let (client_kind, source_layer) = (client_kind.into(), SourceLayer::Builtin);
        ends.clients.push(ClientEnd { client_kind, member: Some(member), extent, source_layer, requests });
    }
}

/// Whether `url` is `other` with nothing in the place of a segment or of the whole, as `String id = "";` gives on
/// the path that fails to set it.
fn is_blank_form(url: &Template, other: &Template) -> bool {
    let parts = other.parts();
    let is_segment =
        |at: &usize| matches!(&parts[at - 1..], [Part::Text(text), Part::Hole(_), ..] if text.ends_with('/'));
    let without = |at: usize| parts[..at].iter().chain(&parts[at + 1..]).cloned().collect::<Template>();
    (url.parts().is_empty() && !parts.is_empty()) || (1..parts.len()).filter(is_segment).any(|at| without(at) == *url)
}
