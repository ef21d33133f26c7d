//! Clients that are declared as interfaces: what Feign, HTTP interfaces and MicroProfile have in common.

use rustc_hash::FxHashMap;
use seamline_flow::{Derivation, Flow, Frame, Shape, Text, Value};
use seamline_model::ends::Ends;
use seamline_model::facts::{MethodFacts, TypeFacts};
use seamline_model::summary::{Call, Expr, FileSummary};
use seamline_model::{EdgeKind, Modifiers, NodeId, Str, SymbolKind, Template};
use seamline_service_config::Config;

use super::{Sent, add_client, as_written, base_url, feign, http_exchange, microprofile};
use crate::Context;
use crate::annotations::Merged;
use crate::routes::mapping::{self, Dialect, Endpoint, Mapping};

const DECLARED: &[Style] = &[feign::STYLE, http_exchange::STYLE, microprofile::STYLE];

/// How far an interface's class literal is followed from method to method, on its way to the factory.
const MAX_HANDOVERS: u8 = 3;

pub(super) struct Style {
    pub(super) client_kind: &'static str,
    /// Whether the interface says of itself that it is a client.
    pub(super) is_marked: fn(&TypeFacts) -> bool,
    /// The base URLs of a client of this style. Empty if the interface is none.
    pub(super) bases: fn(&Interface<'_>) -> Vec<Text>,
}

/// As one of the services that use it sees it.
pub(super) struct Interface<'a> {
    pub(super) ty: &'a TypeFacts,
    pub(super) config: &'a Config,
    pub(super) context: &'a Context<'a>,
    pub(super) flow: &'a Flow<'a>,
}

impl Interface<'_> {
    /// An annotation's element with its placeholders filled, unless it is empty.
    pub(super) fn element(&self, annotation: &Merged<'_>, names: &[&str]) -> Option<Text> {
        let written = mapping::text(annotation.items(names).first()?);
        let template = mapping::map_text(&written, |text| self.config.expand(text));
        // A placeholder is named without its default, which may be a secret.
        let written = written.to_string();
        let keys = written.split("${").skip(1).filter_map(|rest| rest.split([':', '}']).next());
        let start = Derivation::of(format!("@{}", annotation.written().ty.simple_name()));
        let derivation = keys.fold(start, |steps, key| steps.and(&Derivation::of(format!("${{{key}}}"))));
        (!template.parts().is_empty()).then_some(Text { template, derivation })
    }

    /// The value of the first of these keys that has one.
    pub(super) fn setting(&self, keys: impl IntoIterator<Item = String>) -> Option<Text> {
        keys.into_iter().find_map(|key| {
            Some(Text { template: self.config.get(&key)?, derivation: Derivation::of(format!("${{{key}}}")) })
        })
    }

    /// What `read` finds at each call that `is_factory` accepts, and whose first argument is the interface's class.
    pub(super) fn where_created(
        &self,
        is_factory: impl Fn(&Call) -> bool,
        read: impl Fn(&Call, &Frame) -> Vec<Text>,
    ) -> Vec<Text> {
        let program = self.context.program;
        let is_own_class = |shape: &Shape| matches!(shape, Shape::Class(class) if class.id == Some(self.ty.id));
        let mut members: Vec<(NodeId, u8)> =
            program.sources(self.ty.id, EdgeKind::References).into_iter().map(|member| (member, 0)).collect();
        let (mut bases, mut next) = (Vec::new(), 0);
        while let Some(&(member, handovers)) = members.get(next) {
            next += 1;
            let Some(file) = program.summary(member) else { continue };
            let Some(body) = file.body(member) else { continue };
            for (_, call) in file.calls(body).filter(|(_, call)| self.may_pass_class(&file, call)) {
                if let Some(callee) = call.callee.id {
                    if handovers < MAX_HANDOVERS && members.iter().all(|(known, _)| *known != callee) {
                        members.push((callee, handovers + 1));
                    }
                } else if is_factory(call) {
                    let found = self.flow.in_each_context(body, |frame| {
                        let classes = self.flow.outcomes(&frame.value(call.args[0].value));
                        if classes.iter().any(|class| is_own_class(&class.shape)) {
                            read(call, frame)
                        } else {
                            Vec::new()
                        }
                    });
                    bases.extend(found.into_iter().flatten());
                }
            }
        }
        bases
    }

    /// For a factory that was itself built with the base URL.
    pub(super) fn base_of_receiver(&self, call: &Call, frame: &Frame) -> Vec<Text> {
        call.receiver.map(|factory| base_url::of(self.flow, &frame.value(factory))).unwrap_or_default()
    }

    pub(super) fn has_subtypes(&self) -> bool {
        let sources = |kind| self.context.program.sources(self.ty.id, kind);
        !sources(EdgeKind::Implements).is_empty() || !sources(EdgeKind::Extends).is_empty()
    }

    fn may_pass_class(&self, file: &FileSummary, call: &Call) -> bool {
        call.args.iter().any(|arg| match &file[arg.value] {
            Expr::Class(class) => class.id == Some(self.ty.id),
            _ => arg.ty.as_ref().is_some_and(|ty| ty.fqn == "java.lang.Class"),
        })
    }
}

pub(crate) fn is_declared_client(ty: &TypeFacts) -> bool {
    ty.kind == SymbolKind::Interface && DECLARED.iter().any(|style| (style.is_marked)(ty))
}

/// A builder can make a client of any interface with mappings.
pub(super) fn may_be_client(ty: &TypeFacts) -> bool {
    ty.kind == SymbolKind::Interface && abstract_methods(ty).any(|method| mapping_of(ty, method).is_some())
}

/// The client of an inherited method belongs to that method, since that is where a caller's `CALLS` edge ends.
pub(super) fn add(ty: &TypeFacts, file: &FileSummary, context: &Context<'_>, flow: &Flow<'_>, ends: &mut Ends) {
    if !may_be_client(ty) {
        return;
    }
    let mut bases_by_sender = FxHashMap::default();
    for method in abstract_methods(ty) {
        let Some((prefix, mapping)) = mapping_of(ty, method) else { continue };
        let (mut requests, mut client_kind) = (Vec::new(), "");
        for sender in senders(ty, method, context) {
            let config = context.estate.config_for(&file.path, sender.as_deref().or(context.service));
            let styled = bases_by_sender.entry(sender.clone()).or_insert_with(|| {
                let interface = Interface { ty, config, context, flow };
                DECLARED.iter().map(|style| (style, (style.bases)(&interface))).find(|(_, bases)| !bases.is_empty())
            });
            let Some((style, bases)) = styled else { continue };
            client_kind = style.client_kind;
            let endpoints = prefix.endpoints(&mapping, |text| config.expand(text));
            let sent = endpoints.into_iter().flat_map(|endpoint| sent_to(endpoint, bases, method, flow));
            requests.extend(sent.map(|sent| sent.into_request(sender.clone())));
        }
        let is_own = ty.methods.iter().any(|own| own.id == method.id);
        add_client(client_kind, method.id, if is_own { method.extent } else { ty.extent }, requests.into_iter(), ends);
    }
}

pub(super) fn abstract_methods(ty: &TypeFacts) -> impl Iterator<Item = &MethodFacts> {
    let has_body = Modifiers::DEFAULT | Modifiers::STATIC | Modifiers::PRIVATE;
    ty.methods.iter().chain(&ty.inherited_methods).filter(move |method| !method.modifiers.intersects(has_body))
}

/// That of the type, and that of the method.
fn mapping_of(ty: &TypeFacts, method: &MethodFacts) -> Option<(Mapping, Mapping)> {
    let in_dialect = |dialect| {
        let mapping = Mapping::of_method(dialect, method)?;
        // A JAX-RS method with no verb returns another resource, and sends nothing.
        let sends = dialect == Dialect::Spring || !mapping.verbs.is_empty();
        sends.then(|| (Mapping::of_type(dialect, ty).unwrap_or_default(), mapping))
    };
    let by_request_line = || Some((Mapping::default(), feign::request_line(method)?));
    in_dialect(Dialect::Spring).or_else(|| in_dialect(Dialect::JaxRs)).or_else(by_request_line)
}

/// The services that call the method, where they are not the file's own: an API module is built into its users.
fn senders(ty: &TypeFacts, method: &MethodFacts, context: &Context<'_>) -> Vec<Option<Str>> {
    let callers = context.program.sources(method.id, EdgeKind::Calls).into_iter();
    let services = callers.filter(|caller| context.program.sees(*caller, ty.id)).map(|it| context.program.service(it));
    let mut senders: Vec<_> = services.map(|it| it.filter(|name| Some(name.as_str()) != context.service)).collect();
    senders.sort_unstable();
    senders.dedup();
    if senders.is_empty() { vec![None] } else { senders }
}

fn sent_to(endpoint: Endpoint, bases: &[Text], method: &MethodFacts, flow: &Flow<'_>) -> Vec<Sent> {
    let takes = |fqn| method.params.iter().find(|param| param.annotations.is_empty() && param.ty.is(fqn));
    let verb = match endpoint.verb {
        _ if takes("org.springframework.http.HttpMethod").is_some() => None,
        Some(verb) => verb.known().map(Str::from),
        None => Some("GET".into()),
    };
    // A leading variable is a segment, and must not be taken for a whole URL.
    let is_relative = !base_url::has_scheme(&endpoint.path);
    let path = if is_relative { mapping::join(&"/".into(), &endpoint.path) } else { endpoint.path };
    let path = if path.known() == Some("/") && is_relative { Template::default() } else { path };
    let paths = flow.expand(&Value::text(path), &[]);
    let given = takes("java.net.URI").map(|uri| vec![as_written(Template::hole(uri.name.clone()))]);
    Sent::each(&[verb], &base_url::resolve(paths, || given.unwrap_or_else(|| bases.to_vec())))
}
