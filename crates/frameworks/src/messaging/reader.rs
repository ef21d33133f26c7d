//! One file as the messaging frameworks read it, and the ends that they make of it.

use seamline_flow::{Flow, Frame, Text, Value};
use seamline_model::ends::{Ends, Message, ProducerEnd, RouteEnd};
use seamline_model::summary::{Body, Call, Expr, FileSummary, Member};
use seamline_model::{Extent, Gap, GapKind, Mentions, NodeId, Route, SourceLayer, Str, Template};
use seamline_service_config::Config;

use crate::{Context, supplied};

pub(super) struct Reader<'a> {
    pub(super) file: &'a FileSummary,
    pub(super) context: &'a Context<'a>,
    pub(super) config: &'a Config,
    pub(super) flow: Flow<'a>,
}

/// What a framework calls its ends.
#[derive(Clone, Copy)]
pub(super) struct Transport {
    pub(super) framework: &'static str,
    pub(super) route_kind: &'static str,
    pub(super) producer_kind: &'static str,
}

/// Of a topic, queue, exchange, routing key or event type.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Name {
    pub(super) template: Template,
    /// What it came through. Empty for a literal.
    pub(super) derivation: String,
}

impl Name {
    pub(super) fn literal(text: &str) -> Self {
        Self { template: text.into(), derivation: String::new() }
    }

    pub(super) fn unknown(what: &str) -> Self {
        Self { template: Template::hole(what), derivation: String::new() }
    }

    pub(super) fn setting(config: &Config, key: &str) -> Option<Self> {
        Some(Self { template: config.get(key)?, derivation: format!("${{{key}}}") })
    }

    pub(super) fn after(mut self, earlier: &str) -> Self {
        let steps = [earlier, &self.derivation].into_iter().filter(|step| !step.is_empty());
        self.derivation = steps.collect::<Vec<_>>().join(", ");
        self
    }

    /// The items of a list with commas. One that is not wholly known stays as it is.
    pub(super) fn split(self, separator: &str) -> Vec<Self> {
        let Some(list) = self.template.known() else { return vec![self] };
        let item = |item: &str| Self { template: item.trim().into(), derivation: self.derivation.clone() };
        list.split(separator).map(item).collect()
    }
}

impl From<Text> for Name {
    fn from(Text { template, derivation }: Text) -> Self {
        Self { template, derivation: if derivation.is_empty() { String::new() } else { derivation.to_string() } }
    }
}

impl Transport {
    pub(super) fn message(self, topic: Name) -> Message {
        let derivation = if topic.derivation.is_empty() { "literal".to_owned() } else { topic.derivation };
        Message { framework: self.framework.into(), topic: topic.template, derivation, ..Message::default() }
    }

    pub(super) fn messages(self, topics: Vec<Name>) -> Vec<Message> {
        topics.into_iter().map(|topic| self.message(topic)).collect()
    }

    /// A listener whose topic is not known is also a gap.
    pub(super) fn listen(self, at: Place, topic: &Template, broker: Option<&str>, ends: &mut Ends) {
        let resolved = topic.known().is_some();
        if !resolved {
            at.note_gap(
                GapKind::Seam,
                format!("a {} listener's destination is not known: {topic}", self.framework),
                ends,
            );
        }
        let route = Route {
            framework: self.framework.into(),
            route_kind: self.route_kind.into(),
            method: None,
            path: None,
            topic: Some(topic.to_string()),
            broker: broker.map(str::to_owned),
            resolved,
            source_layer: SourceLayer::Builtin,
        };
        let end = RouteEnd { route, handler: Some(at.member), extent: at.extent, strategy: at.strategy.into() };
        push_new(&mut ends.routes, end);
    }

    pub(super) fn produce(self, at: Place, found: impl IntoIterator<Item = Message>, ends: &mut Ends) {
        let mut messages = Vec::new();
        for message in found {
            push_new(&mut messages, message);
        }
        if !messages.is_empty() {
            let Place { member, extent, .. } = at;
            let (producer_kind, source_layer) = (self.producer_kind.into(), SourceLayer::Builtin);
            ends.producers.push(ProducerEnd { producer_kind, member, extent, source_layer, messages });
        }
    }
}

/// Where an end is declared.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    pub(super) member: NodeId,
    /// Of the member or callee, by which a gap is found.
    pub(super) name: &'a str,
    pub(super) extent: Extent,
    pub(super) strategy: &'static str,
}

impl Place<'_> {
    pub(super) fn note_gap(self, kind: GapKind, reason: String, ends: &mut Ends) {
        let mentions = Mentions::in_text(&format!("{} {reason}", self.name));
        let Extent { line, end_line, .. } = self.extent;
        push_new(&mut ends.gaps, Gap { kind, line, end_line, reason, mentions });
    }
}

#[derive(Clone, Copy)]
pub(super) struct Site<'a> {
    pub(super) body: &'a Body,
    pub(super) call: &'a Call,
}

impl<'a> Site<'a> {
    pub(super) fn is(self, owners: &[&str], names: &[&str]) -> bool {
        names.contains(&self.call.callee.name.as_str()) && owners.contains(&self.call.callee.owner.as_str())
    }

    pub(super) fn arg(self, frame: &Frame, index: usize) -> Value {
        let missing = || Value::text(Template::hole("argument"));
        self.call.args.get(index).map_or_else(missing, |arg| frame.value(arg.value))
    }

    /// That of the parameter, or of the argument where the overload is not known.
    pub(super) fn type_at(self, index: usize) -> Option<&'a str> {
        match &self.call.param_types {
            Some(types) => types.get(index).map(Str::as_str),
            None => self.call.args.get(index)?.ty.as_ref().map(|ty| ty.fqn.as_str()),
        }
    }

    pub(super) fn place(self) -> Place<'a> {
        let Call { callee, line, byte, .. } = self.call;
        let end_byte = byte + callee.name.len() as u32;
        let extent = Extent { line: *line, end_line: *line, start_byte: *byte, end_byte };
        Place { member: self.body.member, name: &callee.name, extent, strategy: "call" }
    }
}

impl<'a> Reader<'a> {
    pub(super) fn new(file: &'a FileSummary, context: &'a Context<'a>) -> Self {
        Self { file, context, config: context.config(file), flow: supplied::flow(context) }
    }

    pub(super) fn sites(&self) -> impl Iterator<Item = Site<'a>> + use<'a> {
        let file = self.file;
        file.bodies.iter().flat_map(move |body| file.calls(body).map(move |(_, call)| Site { body, call }))
    }

    /// Each method that is handed to a call as `owner::method`, with that call.
    pub(super) fn references(&self) -> impl Iterator<Item = (Site<'a>, &'a Member)> + use<'a> {
        let file = self.file;
        self.sites().flat_map(move |site| {
            site.call.args.iter().filter_map(move |arg| match &file[arg.value] {
                Expr::MethodRef { method, .. } => Some((site, &**method)),
                _ => None,
            })
        })
    }

    /// All that `read` finds in the contexts in which a body runs.
    pub(super) fn gather<T>(&self, body: &Body, read: impl FnMut(&Frame) -> Vec<T>) -> Vec<T> {
        self.flow.in_each_context(body, read).into_iter().flatten().collect()
    }

    /// For gathering in the midst of another gathering, whose state the evaluator holds.
    pub(super) fn apart(&self) -> Self {
        Self::new(self.file, self.context)
    }

    /// That of the service in which the code runs, which for shared code is its caller's.
    pub(super) fn config_in(&self, frame: &Frame) -> &'a Config {
        self.context.estate.config_for(&self.file.path, self.flow.service(frame).as_deref().or(self.context.service))
    }

    /// Whether the callee's owner starts with `library`. Without the jar, only the first call of a chain has an owner.
    pub(super) fn is_call_into(&self, library: &str, site: Site) -> bool {
        let owner = &site.call.callee.owner;
        let Some(receiver) = site.call.receiver.filter(|_| owner.is_empty()) else { return owner.starts_with(library) };
        let found = self.gather(site.body, |frame| {
            let chains = self.flow.chains(&frame.value(receiver));
            chains.iter().flat_map(|chain| &chain.calls).map(|call| call.owner().starts_with(library)).collect()
        });
        found.contains(&true)
    }

    /// Adds the producer of a call that sends these messages.
    pub(super) fn send(&self, by: Transport, site: Site, ends: &mut Ends, read: impl Fn(&Frame) -> Vec<Message>) {
        let messages = self.gather(site.body, |frame| {
            let messages = read(frame);
            let sender = self.flow.service(frame).filter(|service| Some(service.as_str()) != self.context.service);
            messages.into_iter().map(|message| Message { sender: sender.clone(), ..message }).collect()
        });
        by.produce(site.place(), messages, ends);
    }

    /// Adds the routes of a call that subscribes to what its argument at `index` names.
    pub(super) fn subscribe(&self, to: Transport, site: Site, index: usize, ends: &mut Ends) {
        let topics = self.gather(site.body, |frame| {
            self.flow.items(&site.arg(frame, index)).iter().flat_map(|item| self.names(item)).collect()
        });
        for topic in topics {
            to.listen(site.place(), &topic.template, None, ends);
        }
    }
}

pub(super) fn push_new<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if !list.contains(&item) {
        list.push(item);
    }
}
