//! How a `RabbitMQ` broker is told to route: bindings and dead-letter exchanges.

use seamline_flow::{Chain, Frame, Invocation, Value};
use seamline_model::ends::{Ends, KeyFilter, QueueBinding};
use seamline_model::{GapKind, facts};

use super::Framework;
use super::destinations::maker;
use super::listeners::Listener;
use super::reader::{Name, Place, Reader, Site, push_new};
use crate::annotations::Merged;

pub(super) const FRAMEWORK: Framework = Framework { libraries: &["org.springframework.amqp.core."], add };

pub(super) const CHANNEL: &str = "com.rabbitmq.client.Channel";
const BINDING: &str = "org.springframework.amqp.core.Binding";
const BINDING_BUILDER: &str = "org.springframework.amqp.core.BindingBuilder";
const QUEUE: &str = "org.springframework.amqp.core.Queue";
const QUEUE_BUILDER: &str = "org.springframework.amqp.core.QueueBuilder";

#[derive(Clone, Copy, PartialEq)]
enum ExchangeType {
    Direct,
    Topic,
    Fanout,
    Headers,
}

impl ExchangeType {
    /// From `topic`, `TopicExchange`, `ExchangeTypes.TOPIC` and the like.
    fn named(name: &str) -> Option<Self> {
        let name = name.rsplit('.').next()?.to_ascii_lowercase();
        let types =
            [("direct", Self::Direct), ("topic", Self::Topic), ("fanout", Self::Fanout), ("headers", Self::Headers)];
        types.into_iter().find(|(word, _)| name.starts_with(word)).map(|(_, ty)| ty)
    }

    fn made_by(maker: &Invocation) -> Option<Self> {
        Self::named(maker.owner()).or_else(|| Self::named(maker.name()))
    }
}

/// Bindings as they are declared, each part with all its possible values.
struct Declared {
    exchanges: Vec<Name>,
    ty: Option<ExchangeType>,
    keys: Vec<Name>,
    targets: Vec<Name>,
    is_to_exchange: bool,
}

impl Declared {
    fn bindings(&self) -> Vec<QueueBinding> {
        let mut bindings = Vec::new();
        for exchange in &self.exchanges {
            for target in &self.targets {
                bindings.extend(self.keys.iter().map(|key| {
                    let (exchange, target) = (exchange.template.clone(), target.template.clone());
                    let filter = self.filter(key);
                    if self.is_to_exchange {
                        QueueBinding::Exchange { exchange, filter, target }
                    } else {
                        QueueBinding::Queue { exchange, filter, queue: target }
                    }
                }));
            }
        }
        bindings
    }

    /// On an exchange of unknown type, a key with wildcards is taken to mean them, and an empty one may mean a fanout.
    fn filter(&self, key: &Name) -> KeyFilter {
        match (self.ty, key.template.known()) {
            (Some(ExchangeType::Fanout), _) => KeyFilter::Any,
            (Some(ExchangeType::Headers), _) | (_, None) | (None, Some("")) => KeyFilter::Unknown,
            (Some(ExchangeType::Direct), Some(key)) => KeyFilter::Exact(key.to_owned()),
            (Some(ExchangeType::Topic) | None, Some(key)) => KeyFilter::Pattern(key.to_owned()),
        }
    }
}

fn add(reader: &Reader, ends: &mut Ends) {
    let is_builder = |site: &Site| site.call.callee.owner.starts_with(BINDING_BUILDER);
    for site in reader.sites() {
        let read: fn(&Reader, Site, &Frame) -> Vec<QueueBinding> = if site.is(&[BINDING], &["<init>"]) {
            constructed
        } else if site.is(&[CHANNEL], &["queueBind", "exchangeBind"]) {
            bound_on_channel
        } else if is_builder(&site) && ends_a_builder(site) {
            built
        } else if site.is(&[QUEUE_BUILDER], &["build"]) || site.is(&[QUEUE], &["<init>"]) {
            dead_letters
        } else {
            continue;
        };
        record(reader.gather(site.body, |frame| read(reader, site, frame)), site.place(), ends);
    }
}

fn record(bindings: Vec<QueueBinding>, at: Place, ends: &mut Ends) {
    for binding in bindings {
        if let QueueBinding::Queue { exchange, filter, queue: target }
        | QueueBinding::Exchange { exchange, filter, target } = &binding
            && (exchange.known().is_none() || target.known().is_none() || *filter == KeyFilter::Unknown)
        {
            let reason = format!("it is not known which messages go from the exchange {exchange} to {target}");
            at.note_gap(GapKind::Message, reason, ends);
        }
        push_new(&mut ends.bindings, binding);
    }
}

/// `@QueueBinding(value = @Queue(..), exchange = @Exchange(name = "x", type = "topic"), key = "a.*")`
pub(super) fn add_annotated(reader: &Reader, listener: &Listener, binding: &Merged, queues: &[Name], ends: &mut Ends) {
    let Some(exchange) = binding.nested("exchange").next() else { return };
    let ty = match exchange.items(&["type"]) {
        [] => Some(ExchangeType::Direct),
        [facts::Value::Unknown(constant)] => ExchangeType::named(constant),
        values => {
            reader.written_names(values, listener.ty).first().and_then(|it| ExchangeType::named(it.template.known()?))
        }
    };
    let keys = reader.written_names(binding.items(&["key"]), listener.ty);
    let declared = Declared {
        exchanges: reader.written_names(exchange.items(&["value", "name"]), listener.ty),
        ty,
        keys: if keys.is_empty() { vec![Name::default()] } else { keys },
        targets: queues.to_vec(),
        is_to_exchange: false,
    };
    record(declared.bindings(), listener.place, ends);
}

/// Whether this is the last call of a `BindingBuilder` chain that bears on routing.
fn ends_a_builder(site: Site) -> bool {
    match site.call.callee.name.as_str() {
        "to" => site.type_at(0).and_then(ExchangeType::named) == Some(ExchangeType::Fanout),
        name => matches!(name, "with" | "withQueueName" | "where" | "whereAll" | "whereAny"),
    }
}

/// `BindingBuilder.bind(queue).to(exchange).with(key)`
fn built(reader: &Reader, site: Site, frame: &Frame) -> Vec<QueueBinding> {
    let Some(receiver) = site.call.receiver else { return Vec::new() };
    let bindings = |chain: &Chain| {
        let call = |name: &str| chain.calls.iter().find(|call| call.name() == name);
        let bind = call("bind")?;
        let targets = reader.names(&bind.arg(0)?);
        let (exchange, declared_type) = match call("to") {
            Some(to) => (to.arg(0)?, Site { call: to.call(), ..site }.type_at(0).and_then(ExchangeType::named)),
            None => (site.arg(frame, 0), Some(ExchangeType::Fanout)),
        };
        let made_type = || reader.flow.chains(&exchange).iter().find_map(|it| ExchangeType::made_by(maker(it)?));
        let keys = match site.call.callee.name.as_str() {
            "with" => reader.names(&site.arg(frame, 0)),
            "withQueueName" => targets.clone(),
            _ => vec![Name::default()],
        };
        let is_to_exchange = Site { call: bind.call(), ..site }.type_at(0).is_some_and(|ty| ty.ends_with("Exchange"));
        let ty = declared_type.or_else(made_type);
        Some(Declared { exchanges: reader.names(&exchange), ty, keys, targets, is_to_exchange }.bindings())
    };
    reader.flow.chains(&frame.value(receiver)).iter().filter_map(bindings).flatten().collect()
}

/// `new Binding(destination, DestinationType.QUEUE, exchange, key, arguments)`
fn constructed(reader: &Reader, site: Site, frame: &Frame) -> Vec<QueueBinding> {
    // A longer form starts with the queue itself.
    let first = site.call.args.len().saturating_sub(5);
    let is_to_exchange = reader.flow.names(&site.arg(frame, first + 1)).iter().flatten().any(|ty| ty == "EXCHANGE");
    by_names(reader, [first, first + 2, first + 3].map(|index| site.arg(frame, index)), is_to_exchange)
}

/// `channel.queueBind(queue, exchange, key)`
fn bound_on_channel(reader: &Reader, site: Site, frame: &Frame) -> Vec<QueueBinding> {
    by_names(reader, [0, 1, 2].map(|index| site.arg(frame, index)), site.call.callee.name == "exchangeBind")
}

fn by_names(reader: &Reader, parts: [Value; 3], is_to_exchange: bool) -> Vec<QueueBinding> {
    let [targets, exchanges, keys] = parts.map(|part| reader.names(&part));
    let ty = exchanges.first().and_then(|exchange| type_declared_in_file(&reader.apart(), exchange));
    Declared { exchanges, ty, keys, targets, is_to_exchange }.bindings()
}

fn type_declared_in_file(reader: &Reader, exchange: &Name) -> Option<ExchangeType> {
    reader.sites().find_map(|site| {
        let callee = &site.call.callee;
        let ty = if site.is(&[CHANNEL], &["exchangeDeclare"]) {
            let types = reader.gather(site.body, |frame| reader.flow.names(&site.arg(frame, 1)));
            ExchangeType::named(&types.into_iter().next()??)?
        } else if callee.owner.starts_with("org.springframework.amqp.core.") {
            ExchangeType::named(if callee.name == "<init>" { &callee.owner } else { &callee.name })?
        } else {
            return None;
        };
        let names = reader.gather(site.body, |frame| reader.names(&site.arg(frame, 0)));
        names.iter().any(|name| name.template == exchange.template).then_some(ty)
    })
}

/// `QueueBuilder.durable(name).deadLetterExchange(x).build()`, or `new Queue(name, .., arguments)` after `put`s.
fn dead_letters(reader: &Reader, site: Site, frame: &Frame) -> Vec<QueueBinding> {
    let mut bindings = Vec::new();
    let mut add = |queues: Vec<Name>, setters: &[(&str, Vec<Value>)]| {
        let given = |setter: &str, argument: &str| {
            let value = setters.iter().find_map(|(name, args)| match &args[..] {
                [value] if *name == setter => Some(value),
                [key, value] if reader.texts(key).iter().any(|key| key.template.known() == Some(argument)) => {
                    Some(value)
                }
                _ => None,
            })?;
            let names = reader.names(value);
            Some(if let [name] = &names[..] { name.clone() } else { Name::unknown(argument) }.template)
        };
        let Some(exchange) = given("deadLetterExchange", "x-dead-letter-exchange") else { return };
        let routing_key = given("deadLetterRoutingKey", "x-dead-letter-routing-key");
        bindings.extend(queues.into_iter().map(|queue| QueueBinding::DeadLetter {
            queue: queue.template,
            exchange: exchange.clone(),
            routing_key: routing_key.clone(),
        }));
    };
    let puts = || {
        let before = |put: &Site| put.body.member == site.body.member && put.call.byte < site.call.byte;
        let puts = reader.sites().filter(|put| put.call.callee.name == "put").filter(before);
        let mut puts: Vec<_> = puts.map(|put| ("put", vec![put.arg(frame, 0), put.arg(frame, 1)])).collect();
        puts.reverse();
        puts
    };
    if let Some(receiver) = site.call.receiver.filter(|_| site.call.callee.name == "build") {
        for chain in reader.flow.chains(&frame.value(receiver)) {
            let mut setters: Vec<_> = chain.calls.iter().map(|call| (call.name(), call.args())).collect();
            if setters.iter().any(|(name, _)| *name == "withArguments") {
                setters.extend(puts());
            }
            add(reader.names_of(&chain), &setters);
        }
    } else if site.call.args.len() == 5 {
        add(reader.names(&site.arg(frame, 0)), &puts());
    }
    bindings
}
