//! JMS: Spring's listeners and templates, `JMSProducer`, and plain consumers.

use seamline_flow::Frame;
use seamline_model::ends::Ends;

use super::Framework;
use super::listeners::each_method;
use super::reader::{Name, Reader, Site, Transport};

pub(super) const FRAMEWORK: Framework =
    Framework { libraries: &["org.springframework.jms.", "jakarta.jms.", "javax.jms."], add };

pub(super) const JMS: Transport =
    Transport { framework: "jms", route_kind: "jms_destination", producer_kind: "jms_send" };

const LISTENER: &str = "org.springframework.jms.annotation.JmsListener";
const MESSAGING_TEMPLATE: &str = "org.springframework.jms.core.JmsMessagingTemplate";
const SENDERS: &[&str] = &[
    "jakarta.jms.JMSProducer",
    "javax.jms.JMSProducer",
    "org.springframework.jms.core.JmsMessageOperations",
    "org.springframework.jms.core.JmsOperations",
    "org.springframework.jms.core.JmsTemplate",
    MESSAGING_TEMPLATE,
];
const CONSUMER_FACTORIES: &[&str] =
    &["jakarta.jms.JMSContext", "jakarta.jms.Session", "javax.jms.JMSContext", "javax.jms.Session"];
const SENDS: &[&str] = &["convertAndSend", "convertSendAndReceive", "send", "sendAndReceive"];

fn add(reader: &Reader, ends: &mut Ends) {
    let listeners = reader.listeners(LISTENER, None);
    for listener in &listeners {
        for destination in reader.written_names(listener.annotation.items(&["destination"]), listener.ty) {
            JMS.listen(listener.place, &destination.template, None, ends);
        }
    }
    for listener in each_method(&listeners) {
        JMS.produce(listener.place, JMS.messages(reader.replies(listener)), ends);
    }
    for site in reader.sites().filter(|site| site.is(CONSUMER_FACTORIES, &["createConsumer"])) {
        reader.subscribe(JMS, site, 0, ends);
    }
    for site in reader.sites().filter(|site| SENDS.contains(&site.call.callee.name.as_str())) {
        if site.is(SENDERS, SENDS) || reader.is_on_messaging_template(site, MESSAGING_TEMPLATE) {
            reader.send(JMS, site, ends, |frame| JMS.messages(destinations(reader, site, frame)));
        }
    }
}

fn destinations(reader: &Reader, site: Site, frame: &Frame) -> Vec<Name> {
    let is_payload_first = site.call.args.len() < 2
        || site.type_at(1).is_some_and(|ty| ty.ends_with(".MessagePostProcessor") || ty == "java.lang.Class");
    if !is_payload_first {
        return reader.names(&site.arg(frame, 0));
    }
    let setters = ["setDefaultDestinationName", "setDefaultDestination"];
    let destinations = reader.default_of(site, frame, &setters, "spring.jms.template.default-destination");
    destinations.unwrap_or_else(|| vec![Name::unknown("default destination")])
}
