//! Spring's container, Spring Boot and Spring's aspects.

use seamline_model::{Capability, EntryPoint, Precedence, Role};

use super::{COMPONENT, HANDLER, LIFECYCLE, LISTENER, Meaning, Row, SCHEDULED, annotation, dependency, supertype};

const CONFIG: Meaning = Meaning::Role(Role::Config);
const FALLBACK: &[Meaning] = &[Meaning::Precedence(Precedence::Fallback)];

#[rustfmt::skip]
pub(super) const ROWS: &[Row] = &[
    annotation("org.springframework.stereotype", &["Component"], COMPONENT),
    annotation("org.springframework.stereotype", &["Service"], &[Meaning::Role(Role::Service), Meaning::Bean]),
    annotation("org.springframework.stereotype", &["Repository"], &[Meaning::Role(Role::Repository), Meaning::Bean]),
    annotation("org.springframework.context.annotation", &["Configuration"], &[CONFIG, Meaning::Bean]),
    annotation("org.springframework.context.annotation", &["Bean"], &[Meaning::Entry(EntryPoint::Bean)]),
    annotation("org.springframework.context.annotation", &["Primary"], &[Meaning::Precedence(Precedence::Primary)]),
    annotation("org.springframework.context.annotation", &["Fallback"], FALLBACK),
    annotation("org.springframework.context.annotation", &["Conditional", "Profile"], &[Meaning::Conditional]),
    annotation("org.springframework.boot.autoconfigure.condition", &["ConditionalOnMissingBean"], FALLBACK),
    annotation("org.springframework.boot.autoconfigure.condition",
        &["ConditionalOnBean", "ConditionalOnBooleanProperty", "ConditionalOnClass", "ConditionalOnCloudPlatform",
            "ConditionalOnExpression", "ConditionalOnJava", "ConditionalOnJndi", "ConditionalOnMissingClass",
            "ConditionalOnNotWebApplication", "ConditionalOnProperty", "ConditionalOnResource",
            "ConditionalOnSingleCandidate", "ConditionalOnThreading", "ConditionalOnWebApplication"],
        &[Meaning::Conditional]),

    annotation("org.springframework.beans.factory.annotation", &["Autowired"], &[Meaning::Inject]),
    annotation("org.springframework.beans.factory.annotation", &["Qualifier"], &[Meaning::Qualifier]),
    annotation("org.springframework.beans.factory.annotation", &["Value"], &[Meaning::Setting]),
    dependency("org.springframework.beans.factory", &["ObjectFactory", "ObjectProvider"], &[Meaning::Wrapper]),

    annotation("org.springframework.context.event", &["EventListener"], LISTENER),
    annotation("org.springframework.transaction.event", &["TransactionalEventListener"], LISTENER),
    annotation("org.springframework.modulith.events", &["ApplicationModuleListener"], LISTENER),
    supertype("org.springframework.context", &["ApplicationListener"], LISTENER),
    dependency("org.springframework.context", &["ApplicationEventPublisher"],
        &[Meaning::Capability(Capability::MessageProducer)]),
    annotation("org.springframework.scheduling.annotation", &["Scheduled", "Schedules"], SCHEDULED),

    annotation("org.springframework.boot", &["SpringBootConfiguration"], &[CONFIG, Meaning::Bean]),
    annotation("org.springframework.boot.autoconfigure", &["SpringBootApplication"],
        &[CONFIG, Meaning::Bean, Meaning::Application]),
    annotation("org.springframework.boot.autoconfigure", &["AutoConfiguration"], &[CONFIG, Meaning::Bean]),
    annotation("org.springframework.boot.context.properties", &["ConfigurationProperties"],
        &[CONFIG, Meaning::BindsSettings]),
    annotation("org.springframework.boot.test.context", &["TestConfiguration"], &[CONFIG, Meaning::Bean]),
    annotation("org.springframework.boot.test.context", &["TestComponent"], COMPONENT),
    annotation("org.springframework.boot.actuate.endpoint.annotation",
        &["DeleteOperation", "ReadOperation", "WriteOperation"], &[HANDLER]),

    annotation("org.aspectj.lang.annotation", &["After", "AfterReturning", "AfterThrowing", "Around", "Before"],
        &[LIFECYCLE]),
];
