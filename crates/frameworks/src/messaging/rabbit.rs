//! The listeners and senders of `RabbitMQ`: Spring AMQP's, and those on a plain channel.

use seamline_flow::Frame;
use seamline_model::ends::{Ends, Message};
use seamline_model::summary::{Argument, Expr};

use super::Framework;
use super::listeners::{Listener, each_method};
use super::rabbit_topology::{self, CHANNEL};
use super::reader::{Name, Reader, Site, Transport};
use crate::annotations::Merged;

pub(super) const FRAMEWORK: Framework = Framework { libraries: &["org.springframework.amqp.rabbit.", CHANNEL], add };

pub(super) const RABBIT: Transport =
    Transport { framework: "rabbitmq", route_kind: "rabbit_queue", producer_kind: "rabbit_send" };

const LISTENER: &str = "org.springframework.amqp.rabbit.annotation.RabbitListener";
const HANDLER: &str = "org.springframework.amqp.rabbit.annotation.RabbitHandler";
const MESSAGING_TEMPLATE: &str = "org.springframework.amqp.rabbit.core.RabbitMessagingTemplate";
const TEMPLATES: &[&str] = &[
    "org.springframework.amqp.core.AmqpTemplate",
    "org.springframework.amqp.core.AsyncAmqpTemplate",
    "org.springframework.amqp.rabbit.AsyncRabbitTemplate",
    "org.springframework.amqp.rabbit.core.BatchingRabbitTemplate",
    "org.springframework.amqp.rabbit.core.RabbitMessageOperations",
    "org.springframework.amqp.rabbit.core.RabbitOperations",
    "org.springframework.amqp.rabbit.core.RabbitTemplate",
    MESSAGING_TEMPLATE,
];
const SENDS: &[&str] =
    &["convertAndSend", "convertSendAndReceive", "convertSendAndReceiveAsType", "send", "sendAndReceive"];
const RECEIVES: &[&str] = &["receive", "receiveAndConvert"];

/// The simple names of what may follow a payload.
const OPTIONS: &[&str] = &["Class", "CorrelationData", "MessagePostProcessor", "ParameterizedTypeReference"];

fn add(reader: &Reader, ends: &mut Ends) {
    let listeners = reader.listeners(LISTENER, Some(HANDLER));
    for listener in &listeners {
        add_routes(reader, listener, ends);
    }
    for listener in each_method(&listeners) {
        RABBIT.produce(listener.place, reader.replies(listener).into_iter().map(reply), ends);
    }
    for site in reader.sites() {
        let is_send = SENDS.contains(&site.call.callee.name.as_str());
        if site.is(TEMPLATES, SENDS) || is_send && reader.is_on_messaging_template(site, MESSAGING_TEMPLATE) {
            reader.send(RABBIT, site, ends, |frame| messages(reader, site, frame, address_length(reader, site)));
        } else if site.is(&[CHANNEL], &["basicPublish"]) {
            reader.send(RABBIT, site, ends, |frame| messages(reader, site, frame, 2));
        } else if site.is(&[CHANNEL], &["basicConsume", "basicGet"])
            || site.is(TEMPLATES, RECEIVES) && site.type_at(0) == Some("java.lang.String")
        {
            reader.subscribe(RABBIT, site, 0, ends);
        }
    }
}

fn add_routes(reader: &Reader, listener: &Listener, ends: &mut Ends) {
    let Listener { ty, method, place, annotation } = listener;
    let declared = |queue: &Merged| {
        let mut names = reader.written_names(queue.items(&["value", "name"]), ty);
        names.retain(|name| name.template.known() != Some(""));
        if names.is_empty() { vec![reader.anonymous_queue(&method.fqn)] } else { names }
    };
    let mut queues = reader.written_names(annotation.items(&["queues"]), ty);
    queues.extend(annotation.nested("queuesToDeclare").flat_map(|queue| declared(&queue)));
    for binding in annotation.nested("bindings") {
        let bound: Vec<_> = binding.nested("value").flat_map(|queue| declared(&queue)).collect();
        rabbit_topology::add_annotated(reader, listener, &binding, &bound, ends);
        queues.extend(bound);
    }
    if queues.is_empty() {
        queues.push(Name::unknown("queues"));
    }
    for queue in queues {
        RABBIT.listen(*place, &queue.template, None, ends);
    }
}

/// How many arguments come before the payload: none, a routing key, or an exchange and a routing key.
fn address_length(reader: &Reader, site: Site) -> usize {
    if let Some(types) = site.call.param_types.as_ref().filter(|_| site.is(TEMPLATES, SENDS)) {
        return types.iter().take_while(|ty| *ty == "java.lang.String").count();
    }
    let is_option = |arg: &&Argument| {
        let mut types = arg.ty.iter().flat_map(|ty| std::iter::once(&ty.fqn).chain(&ty.ancestors));
        matches!(reader.file[arg.value], Expr::Lambda { .. } | Expr::MethodRef { .. })
            || types.any(|ty| ty.rsplit('.').next().is_some_and(|name| OPTIONS.contains(&name)))
    };
    let length = site.call.args.iter().skip(1).take_while(|arg| !is_option(arg)).count();
    // The overloads that all messaging templates share take one destination at most.
    length.min(if site.is(TEMPLATES, SENDS) { 2 } else { 1 })
}

fn messages(reader: &Reader, site: Site, frame: &Frame, address_length: usize) -> Vec<Message> {
    let given = |from_end: usize, setter: &str, key: &str| match address_length.checked_sub(from_end) {
        Some(index) => reader.names(&site.arg(frame, index)),
        None => reader.default_of(site, frame, &[setter], key).unwrap_or_else(|| vec![Name::default()]),
    };
    let exchanges = given(2, "setExchange", "spring.rabbitmq.template.exchange");
    let keys = given(1, "setRoutingKey", "spring.rabbitmq.template.routing-key");
    exchanges.iter().flat_map(|exchange| keys.iter().map(|key| message(exchange.clone(), key.clone()))).collect()
}

/// The default exchange, which has no name, takes a message to the queue that its key names.
fn message(exchange: Name, key: Name) -> Message {
    let message = RABBIT.message(key.after(&exchange.derivation));
    if exchange.template.known() == Some("") {
        return message;
    }
    let derivation = format!("exchange {}, key {}; {}", exchange.template, message.topic, message.derivation);
    Message { exchange: Some(exchange.template), derivation, ..message }
}

/// `@SendTo` takes `exchange/key`, or a key alone.
fn reply(address: Name) -> Message {
    match address.template.known().and_then(|address| address.split_once('/')) {
        Some((exchange, key)) => message(Name::literal(exchange), Name::literal(key).after(&address.derivation)),
        None => RABBIT.message(address),
    }
}
