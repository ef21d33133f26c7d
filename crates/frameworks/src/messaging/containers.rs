//! Listeners that are set up in code. The method that names the destinations stands as their handler.

use seamline_model::ends::Ends;

use super::Framework;
use super::jms::JMS;
use super::kafka::KAFKA;
use super::rabbit::RABBIT;
use super::reader::{Reader, Transport};

pub(super) const FRAMEWORK: Framework = Framework { libraries: &[REACTOR_KAFKA], add };

const REACTOR_KAFKA: &str = "reactor.kafka.receiver.";

/// Each argument of such a call names destinations: how the owner's FQN starts, and the callees.
#[rustfmt::skip]
const SUBSCRIPTIONS: &[(Transport, &str, &[&str])] = &[
    (KAFKA, "org.springframework.kafka.listener.ContainerProperties", &["<init>"]),
    (KAFKA, "org.springframework.kafka.config.", &["createContainer"]),
    (KAFKA, REACTOR_KAFKA, &["subscription"]),
    (RABBIT, "org.springframework.amqp.rabbit.", &["addQueueNames", "addQueues", "setQueueNames", "setQueues"]),
    (JMS, "org.springframework.jms.listener.", &["setDestination", "setDestinationName"]),
    (JMS, "org.springframework.jms.config.", &["setDestination"]),
];

fn add(reader: &Reader, ends: &mut Ends) {
    for site in reader.sites() {
        for (transport, library, callees) in SUBSCRIPTIONS {
            if callees.contains(&site.call.callee.name.as_str()) && reader.is_call_into(library, site) {
                for index in 0..site.call.args.len() {
                    reader.subscribe(*transport, site, index, ends);
                }
            }
        }
    }
}
