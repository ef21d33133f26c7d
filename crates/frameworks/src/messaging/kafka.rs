//! Kafka: Spring's listeners and templates, and the plain producer and consumer.

use seamline_flow::{Chain, Frame, Invocation};
use seamline_model::ends::Ends;

use super::Framework;
use super::listeners::{Listener, each_method};
use super::reader::{Name, Reader, Site, Transport};

pub(super) const FRAMEWORK: Framework =
    Framework { libraries: &["org.springframework.kafka.", "org.apache.kafka.clients."], add };

pub(super) const KAFKA: Transport =
    Transport { framework: "kafka", route_kind: "kafka_topic", producer_kind: "kafka_send" };
pub(super) const PATTERN: Transport = Transport { route_kind: "kafka_topic_pattern", ..KAFKA };

const LISTENER: &str = "org.springframework.kafka.annotation.KafkaListener";
const HANDLER: &str = "org.springframework.kafka.annotation.KafkaHandler";

const SENDERS: &[&str] = &[
    "org.apache.kafka.clients.producer.KafkaProducer",
    "org.apache.kafka.clients.producer.Producer",
    "org.springframework.kafka.core.KafkaOperations",
    "org.springframework.kafka.core.KafkaTemplate",
    "org.springframework.kafka.core.RoutingKafkaTemplate",
    "org.springframework.kafka.core.reactive.ReactiveKafkaProducerTemplate",
    "org.springframework.kafka.requestreply.AggregatingReplyingKafkaTemplate",
    "org.springframework.kafka.requestreply.ReplyingKafkaOperations",
    "org.springframework.kafka.requestreply.ReplyingKafkaTemplate",
];
const CONSUMERS: &[&str] =
    &["org.apache.kafka.clients.consumer.Consumer", "org.apache.kafka.clients.consumer.KafkaConsumer"];
const RECORD: &str = "org.apache.kafka.clients.producer.ProducerRecord";

fn add(reader: &Reader, ends: &mut Ends) {
    let listeners = reader.listeners(LISTENER, Some(HANDLER));
    for listener in &listeners {
        add_routes(reader, listener, ends);
    }
    for listener in each_method(&listeners) {
        KAFKA.produce(listener.place, KAFKA.messages(reader.replies(listener)), ends);
    }
    for site in reader.sites() {
        if site.is(SENDERS, &["send", "sendAndReceive"]) {
            reader.send(KAFKA, site, ends, |frame| KAFKA.messages(topics(reader, site, frame)));
        } else if site.is(SENDERS, &["sendDefault"]) {
            reader.send(KAFKA, site, ends, |frame| KAFKA.messages(default_topic(reader, site, frame)));
        } else if site.is(CONSUMERS, &["subscribe", "assign"]) {
            reader.subscribe(KAFKA, site, 0, ends);
        }
    }
}

fn add_routes(reader: &Reader, listener: &Listener, ends: &mut Ends) {
    let Listener { ty, place, annotation, .. } = listener;
    let mut topics = reader.written_names(annotation.items(&["topics"]), ty);
    for partitions in annotation.nested("topicPartitions") {
        topics.extend(reader.written_names(partitions.items(&["topic"]), ty));
    }
    let mut patterns = reader.written_names(annotation.items(&["topicPattern"]), ty);
    patterns.retain(|pattern| pattern.template.known() != Some(""));
    if topics.is_empty() && patterns.is_empty() {
        topics.push(Name::unknown("topics"));
    }
    for (transport, names) in [(KAFKA, topics), (PATTERN, patterns)] {
        for name in names {
            transport.listen(*place, &name.template, None, ends);
        }
    }
}

/// The first argument is a topic, a `ProducerRecord` or a `Message`.
fn topics(reader: &Reader, site: Site, frame: &Frame) -> Vec<Name> {
    let first = site.arg(frame, 0);
    if site.type_at(0).map_or(site.call.args.len() > 1, |ty| ty == "java.lang.String") {
        return reader.names(&first);
    }
    let topics_of = |chain: &Chain| {
        if let Some(topic) = chain.calls.iter().find_map(|call| topic_given_to(reader, call)) {
            return reader.names(&topic);
        }
        let shows_all_headers = chain.calls.last().is_some_and(|call| call.name() == "withPayload")
            && chain.calls.iter().all(|call| !call.name().contains("Headers"));
        if shows_all_headers { default_topic(reader, site, frame) } else { vec![Name::unknown("topic")] }
    };
    reader.flow.chains(&first).iter().flat_map(topics_of).collect()
}

fn topic_given_to(reader: &Reader, call: &Invocation) -> Option<seamline_flow::Value> {
    match call.name() {
        "<init>" if call.owner() == RECORD => call.arg(0),
        "setHeader" | "setHeaderIfAbsent" => {
            let headers = reader.flow.names(&call.arg(0)?);
            call.arg(1).filter(|_| headers.iter().flatten().any(|header| header == "kafka_topic" || header == "TOPIC"))
        }
        _ => None,
    }
}

fn default_topic(reader: &Reader, site: Site, frame: &Frame) -> Vec<Name> {
    let topics = reader.default_of(site, frame, &["setDefaultTopic"], "spring.kafka.template.default-topic");
    topics.unwrap_or_else(|| vec![Name::unknown("default topic")])
}
