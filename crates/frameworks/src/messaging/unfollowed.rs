//! Messaging that is seen and not followed. Each use is a gap.

use seamline_model::ends::Ends;
use seamline_model::facts::Annotation;
use seamline_model::{Extent, GapKind};

use super::listeners;
use super::reader::{Place, Reader};

struct Library {
    name: &'static str,
    /// How the FQNs of its types start.
    packages: &'static [&'static str],
    /// Annotations and methods. A constructor goes by its class's name.
    sends: &'static [&'static str],
    receives: &'static [&'static str],
}

const LIBRARIES: &[Library] = &[
    Library {
        name: "a Kafka Streams topology",
        packages: &["org.apache.kafka.streams.Topology"],
        sends: &["addSink"],
        receives: &["addSource"],
    },
    Library { name: "Reactor Kafka", packages: &["reactor.kafka."], sends: &["send"], receives: &[] },
    Library {
        name: "Spring Integration",
        packages: &[
            "org.springframework.integration.amqp.",
            "org.springframework.integration.jms.",
            "org.springframework.integration.kafka.",
        ],
        sends: &[
            "AmqpOutboundEndpoint",
            "KafkaProducerMessageHandler",
            "outboundAdapter",
            "outboundChannelAdapter",
            "outboundGateway",
        ],
        receives: &["inboundAdapter", "inboundChannelAdapter", "inboundGateway", "messageDrivenChannelAdapter"],
    },
    Library {
        name: "Camel",
        packages: &["org.apache.camel."],
        sends: &["requestBody", "sendBody"],
        receives: &["from"],
    },
    Library {
        name: "an externalized event",
        packages: &["org.springframework.modulith.events."],
        sends: &["Externalized"],
        receives: &[],
    },
    Library {
        name: "a RabbitMQ stream",
        packages: &["com.rabbitmq.stream.", "org.springframework.rabbit.stream."],
        sends: &["convertAndSend", "producerBuilder", "send"],
        receives: &["consumerBuilder"],
    },
    Library {
        name: "STOMP or RSocket",
        packages: &["org.springframework.messaging.handler.annotation.MessageMapping"],
        sends: &[],
        receives: &["MessageMapping"],
    },
    Library {
        name: "plain JMS",
        packages: &["jakarta.jms.Session", "javax.jms.Session"],
        sends: &["createProducer"],
        receives: &[],
    },
    Library {
        name: "a message-driven bean",
        packages: &["jakarta.ejb.MessageDriven", "javax.ejb.MessageDriven"],
        sends: &[],
        receives: &["MessageDriven"],
    },
    Library {
        name: "SQS or SNS",
        packages: &[
            "io.awspring.cloud.",
            "org.springframework.cloud.aws.messaging.",
            "com.amazonaws.services.sqs.",
            "com.amazonaws.services.sns.",
            "software.amazon.awssdk.services.sqs.",
            "software.amazon.awssdk.services.sns.",
        ],
        sends: &[
            "convertAndSend",
            "publish",
            "send",
            "sendAsync",
            "sendMany",
            "sendMessage",
            "sendMessageBatch",
            "sendNotification",
        ],
        receives: &["SqsListener", "receiveMessage"],
    },
    Library {
        name: "RocketMQ",
        packages: &["org.apache.rocketmq."],
        sends: &[
            "asyncSend",
            "convertAndSend",
            "send",
            "sendMessageInTransaction",
            "sendOneWay",
            "syncSend",
            "syncSendOrderly",
        ],
        receives: &["RocketMQMessageListener", "subscribe"],
    },
    Library {
        name: "Pulsar",
        packages: &["org.springframework.pulsar.", "org.apache.pulsar."],
        sends: &["newMessage", "newProducer", "send", "sendAsync"],
        receives: &["PulsarListener", "ReactivePulsarListener", "newConsumer"],
    },
    Library {
        name: "Reactive Messaging",
        packages: &["org.eclipse.microprofile.reactive.messaging.", "io.smallrye.reactive.messaging."],
        sends: &["Channel", "Outgoing"],
        receives: &["Incoming"],
    },
    Library {
        name: "Micronaut messaging",
        packages: &["io.micronaut.configuration.kafka.", "io.micronaut.rabbitmq."],
        sends: &["KafkaClient", "RabbitClient"],
        receives: &["KafkaListener", "RabbitListener"],
    },
    Library {
        name: "Google Pub/Sub",
        packages: &["com.google.cloud.pubsub.", "com.google.cloud.spring.pubsub."],
        sends: &["publish"],
        receives: &["subscribe"],
    },
    Library {
        name: "Azure Service Bus",
        packages: &["com.azure.messaging.servicebus.", "com.azure.spring.messaging."],
        sends: &["sendMessage", "sendMessages"],
        receives: &["ServiceBusListener", "receiveMessages"],
    },
    Library {
        name: "Redis channels",
        packages: &[
            "org.springframework.data.redis.listener.",
            "org.springframework.data.redis.core.RedisTemplate#convert",
            "org.springframework.data.redis.core.StringRedisTemplate#convert",
        ],
        sends: &["convertAndSend"],
        receives: &["addMessageListener"],
    },
    Library { name: "MQTT", packages: &["org.eclipse.paho."], sends: &["publish"], receives: &["subscribe"] },
    Library { name: "NATS", packages: &["io.nats.client."], sends: &["publish"], receives: &["subscribe"] },
    Library {
        name: "Axon",
        packages: &["org.axonframework."],
        sends: &["apply", "send", "sendAndWait"],
        receives: &["CommandHandler", "EventHandler", "QueryHandler", "SagaEventHandler"],
    },
    Library {
        name: "Eventuate",
        packages: &["io.eventuate.tram."],
        sends: &["publish", "send"],
        receives: &["forAggregateType", "fromChannel"],
    },
];

/// Their calls are followed, and not references to their methods, whose arguments are out of sight.
const BY_REFERENCE: Library = Library {
    name: "a method reference",
    packages: &[
        "org.apache.kafka.",
        "org.springframework.amqp.",
        "org.springframework.jms.",
        "org.springframework.kafka.",
    ],
    sends: &["convertAndSend", "send", "sendDefault"],
    receives: &[],
};

pub(super) fn is_library(fqn: &str) -> bool {
    LIBRARIES.iter().any(|library| library.has(fqn))
}

impl Library {
    fn has_use(&self, name: &str) -> bool {
        self.sends.contains(&name) || self.receives.contains(&name)
    }

    fn has(&self, fqn: &str) -> bool {
        self.packages.iter().any(|package| fqn.starts_with(package))
    }
}

pub(super) fn add(reader: &Reader, ends: &mut Ends) {
    let mut note = |fqn: &str, name: &str, at: Place| {
        if let Some(library) = LIBRARIES.iter().find(|library| library.has_use(name) && library.has(fqn)) {
            let kind = if library.sends.contains(&name) { GapKind::Message } else { GapKind::Seam };
            at.note_gap(kind, format!("messaging through {}", library.name), ends);
        }
    };
    let mut note_all = |annotations: &[Annotation], at: Place| {
        for Annotation { ty, line, .. } in annotations {
            let extent = Extent { line: *line, end_line: *line, ..at.extent };
            note(&ty.name, ty.simple_name(), Place { extent, ..at });
        }
    };
    for ty in &reader.file.types {
        let at = Place { member: ty.id, name: &ty.fqn, extent: ty.extent, strategy: "annotation" };
        note_all(&ty.annotations, at);
        ty.fields.iter().for_each(|field| note_all(&field.annotations, at));
        for (method, at) in listeners::methods(ty).take(ty.methods.len()) {
            note_all(&method.annotations, at);
            method.params.iter().for_each(|param| note_all(&param.annotations, at));
        }
    }
    for site in reader.sites() {
        let (owner, name) = (&site.call.callee.owner, site.call.callee.name.as_str());
        let name = if name == "<init>" { owner.rsplit('.').next().unwrap_or(name) } else { name };
        if LIBRARIES.iter().any(|library| library.has_use(name)) {
            note(&format!("{owner}#{name}"), name, site.place());
        }
    }
    for (site, method) in reader.references() {
        if BY_REFERENCE.has_use(&method.name) && BY_REFERENCE.has(&method.owner) {
            site.place().note_gap(GapKind::Message, format!("messaging through {}", BY_REFERENCE.name), ends);
        }
    }
}
