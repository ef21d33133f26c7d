//! Spring's message brokers: Kafka, RabbitMQ, JMS, SQS, Pulsar and Spring Cloud Stream.

use seamline_model::{Capability, EntryPoint, Role};

use super::{LISTENER, Meaning, Row, annotation, dependency};

/// The role goes only to a holder that has no stereotype.
const TEMPLATE: &[Meaning] = &[Meaning::Role(Role::Client), Meaning::Capability(Capability::MessageProducer)];

#[rustfmt::skip]
pub(super) const ROWS: &[Row] = &[
    annotation("org.springframework.kafka.annotation", &["DltHandler", "KafkaHandler", "KafkaListener", "KafkaListeners"],
        LISTENER),
    dependency("org.springframework.kafka.core", &["KafkaOperations", "KafkaTemplate"], TEMPLATE),

    annotation("org.springframework.amqp.rabbit.annotation", &["RabbitHandler", "RabbitListener", "RabbitListeners"],
        LISTENER),
    dependency("org.springframework.amqp.core", &["AmqpTemplate"], TEMPLATE),
    dependency("org.springframework.amqp.rabbit.core", &["RabbitMessagingTemplate", "RabbitTemplate"], TEMPLATE),

    annotation("org.springframework.jms.annotation", &["JmsListener", "JmsListeners"], LISTENER),
    dependency("org.springframework.jms.core", &["JmsMessagingTemplate", "JmsTemplate"], TEMPLATE),

    annotation("io.awspring.cloud.sqs.annotation", &["SqsListener"], LISTENER),
    annotation("io.awspring.cloud.messaging.listener.annotation", &["SqsListener"], LISTENER),
    annotation("org.springframework.cloud.aws.messaging.listener.annotation", &["SqsListener"], LISTENER),
    dependency("io.awspring.cloud.sqs.operations", &["SqsTemplate"], TEMPLATE),

    annotation("org.springframework.pulsar.annotation", &["PulsarListener"], LISTENER),
    dependency("org.springframework.pulsar.core", &["PulsarTemplate"], TEMPLATE),

    annotation("org.springframework.cloud.stream.annotation", &["StreamListener"], LISTENER),
    annotation("org.springframework.cloud.function.context", &["PollableBean"], &[Meaning::Entry(EntryPoint::Bean)]),
    dependency("org.springframework.cloud.stream.function", &["StreamBridge"], TEMPLATE),
];
