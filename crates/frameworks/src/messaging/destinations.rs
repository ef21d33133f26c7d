//! The names of the destinations that code sends to: strings, objects that stand for one, and a template's defaults.

use seamline_flow::{Chain, Frame, Invocation, Text, Value};
use seamline_model::NodeId;
use seamline_model::summary::Expr;

use super::reader::{Name, Reader, Site};

const ANONYMOUS_QUEUE: &str = "org.springframework.amqp.core.AnonymousQueue";

/// Calls whose first argument names the destination that they make: how the owner's FQN ends, and the callees.
#[rustfmt::skip]
const MAKERS: &[(&str, &[&str])] = &[
    // The classes of Spring AMQP and of the JMS providers.
    ("Queue", &["<init>"]),
    ("Topic", &["<init>"]),
    ("Exchange", &["<init>"]),
    (".QueueBuilder", &["durable", "nonDurable"]),
    (".ExchangeBuilder", &["<init>", "directExchange", "fanoutExchange", "headersExchange", "topicExchange"]),
    (".TopicBuilder", &["name"]),
    (".TopicPartition", &["<init>"]),
    (".jms.Session", &["createQueue", "createTopic"]),
    (".jms.JMSContext", &["createQueue", "createTopic"]),
];

/// The call with which a chain's destination was made.
pub(super) fn maker(chain: &Chain) -> Option<&Invocation> {
    chain.calls.iter().find(|call| {
        !call.owner().starts_with("java.")
            && MAKERS.iter().any(|(owner, names)| call.owner().ends_with(owner) && names.contains(&call.name()))
    })
}

impl Reader<'_> {
    /// What a string may be, or what a destination object may be called. `queue.getName()` counts as its queue.
    pub(super) fn names(&self, value: &Value) -> Vec<Name> {
        let chains = self.flow.chains(value);
        let is_edited = |chain: &Chain| chain.calls.iter().any(|call| call.owner().starts_with("java.lang."));
        if chains.iter().any(is_edited) || chains.iter().all(|chain| maker(chain).is_none()) {
            return self.texts(value);
        }
        chains.iter().flat_map(|chain| self.names_of(chain)).collect()
    }

    pub(super) fn names_of(&self, chain: &Chain) -> Vec<Name> {
        let Some(maker) = maker(chain) else { return vec![Name::unknown("destination")] };
        let Some(name) = maker.arg(0).filter(|_| maker.owner() != ANONYMOUS_QUEUE) else {
            return vec![self.anonymous_queue_of(maker)];
        };
        let through = |mut text: Text| {
            text.derivation = chain.derivation.and(&text.derivation);
            Name::from(text)
        };
        self.flow.texts(&name).into_iter().map(through).collect()
    }

    pub(super) fn texts(&self, value: &Value) -> Vec<Name> {
        self.flow.texts(value).into_iter().map(Name::from).collect()
    }

    /// The broker names such a queue at random. We name it for the member that makes it.
    fn anonymous_queue_of(&self, maker: &Invocation) -> Name {
        let makes_it = |member: &NodeId| {
            let Some(file) = self.context.program.summary(*member) else { return false };
            file.body(*member).is_some_and(|body| file.calls(body).any(|(_, call)| call == maker.call()))
        };
        let member = self.bean_methods().into_iter().map(|(id, _)| id).find(makes_it);
        let member = member.and_then(|member| self.context.program.symbol(member));
        member.map_or_else(|| Name::unknown("anonymous queue"), |member| self.anonymous_queue(&member.fqn))
    }

    pub(super) fn anonymous_queue(&self, member: &str) -> Name {
        Name::literal(&format!("anonymous:{}:{member}", self.context.service.unwrap_or_default()))
    }

    /// What the template that a call is made on was given by one of these setters, else by this key. The last setter
    /// before the call counts first, then those where the template is made, then the file's only one.
    pub(super) fn default_of(&self, site: Site, frame: &Frame, setters: &[&str], key: &str) -> Option<Vec<Name>> {
        let receiver = site.call.receiver?;
        let is_setter = |other: &Site| {
            setters.contains(&other.call.callee.name.as_str())
                && other.call.receiver.is_some_and(|other| is_one_field(&self.file[other], &self.file[receiver]))
        };
        let in_file: Vec<_> = self.sites().filter(is_setter).collect();
        let precedes = |other: &&Site| other.body.member == site.body.member && other.call.byte < site.call.byte;
        if let Some(setter) = in_file.iter().rfind(precedes) {
            return Some(self.names(&setter.arg(frame, 0)));
        }
        let chains = self.flow.chains(&frame.value(receiver));
        let given = chains.iter().filter_map(|chain| chain.calls.iter().find(|call| setters.contains(&call.name())));
        let names: Vec<_> = given.filter_map(|setter| setter.arg(0)).flat_map(|arg| self.names(&arg)).collect();
        match in_file[..] {
            _ if !names.is_empty() => Some(names),
            [] => Name::setting(self.config_in(frame), key).map(|name| vec![name]),
            [setter] => {
                let apart = self.apart();
                Some(apart.gather(setter.body, |frame| apart.names(&setter.arg(frame, 0))))
            }
            _ => Some(vec![Name::unknown(setters[0])]),
        }
    }

    /// Whether a call that a superclass of all messaging templates declares is made on a field of this class.
    pub(super) fn is_on_messaging_template(&self, site: Site, class: &str) -> bool {
        let Some(Expr::Field { field, .. }) = site.call.receiver.map(|receiver| &self.file[receiver]) else {
            return false;
        };
        let mut fields = self.file.types.iter().flat_map(|ty| &ty.fields);
        site.call.callee.owner.starts_with("org.springframework.messaging.core.")
            && fields.any(|declared| declared.id == field.id && declared.ty.is(class))
    }
}

fn is_one_field(a: &Expr, b: &Expr) -> bool {
    matches!((a, b), (Expr::Field { field: a, .. }, Expr::Field { field: b, .. }) if a == b)
}
