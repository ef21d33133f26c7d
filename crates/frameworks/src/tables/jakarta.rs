//! Jakarta EE and MicroProfile: injection, CDI, EJB, persistence, JAX-RS and servlets.

use seamline_model::{Capability, EntryPoint, Precedence, Role};

use super::{COMPONENT, HTTP_CLIENT, LIFECYCLE, LISTENER, Meaning, Row, SCHEDULED, annotation, dependency, supertype};

const CONTROLLER: &[Meaning] = &[Meaning::Role(Role::Controller), Meaning::Bean];
const SERVLET: &[Meaning] = &[Meaning::ServesUnread("a servlet")];

#[rustfmt::skip]
pub(super) const ROWS: &[Row] = &[
    annotation("jakarta.inject", &["Inject"], &[Meaning::Inject]),
    annotation("jakarta.inject", &["Named", "Singleton"], COMPONENT),
    annotation("jakarta.inject", &["Named", "Qualifier"], &[Meaning::Qualifier]),
    dependency("jakarta.inject", &["Provider"], &[Meaning::Wrapper]),
    annotation("com.google.inject", &["Inject"], &[Meaning::Inject]),
    annotation("jakarta.annotation", &["Resource"], &[Meaning::Inject, Meaning::ByName]),
    annotation("jakarta.annotation", &["PostConstruct", "PreDestroy"], &[LIFECYCLE]),

    annotation("jakarta.enterprise.context",
        &["ApplicationScoped", "ConversationScoped", "Dependent", "RequestScoped", "SessionScoped"], COMPONENT),
    annotation("jakarta.enterprise.inject", &["Produces"], &[Meaning::Entry(EntryPoint::Bean)]),
    annotation("jakarta.enterprise.inject", &["Alternative"],
        &[Meaning::Precedence(Precedence::Primary), Meaning::Conditional]),
    dependency("jakarta.enterprise.inject", &["Instance"], &[Meaning::Wrapper]),
    annotation("jakarta.enterprise.event", &["Observes", "ObservesAsync"], LISTENER),
    annotation("jakarta.interceptor", &["AroundInvoke"], &[LIFECYCLE]),

    annotation("jakarta.ejb", &["Singleton", "Stateful", "Stateless"], &[Meaning::Role(Role::Service), Meaning::Bean]),
    annotation("jakarta.ejb", &["MessageDriven"], COMPONENT),
    annotation("jakarta.ejb", &["MessageDriven"], LISTENER),
    annotation("jakarta.ejb", &["EJB"], &[Meaning::Inject]),
    annotation("jakarta.ejb", &["Schedule", "Timeout"], SCHEDULED),
    supertype("jakarta.jms", &["MessageListener"], LISTENER),

    annotation("jakarta.persistence", &["Embeddable", "Entity", "MappedSuperclass"], &[Meaning::Role(Role::Entity)]),
    annotation("jakarta.persistence", &["PersistenceContext", "PersistenceUnit"], &[Meaning::Inject]),
    annotation("jakarta.persistence",
        &["PostLoad", "PostPersist", "PostRemove", "PostUpdate", "PrePersist", "PreRemove", "PreUpdate"], &[LIFECYCLE]),
    annotation("jakarta.data.repository", &["Repository"], &[Meaning::Role(Role::Repository)]),

    annotation("jakarta.ws.rs", &["ApplicationPath"], &[Meaning::Role(Role::Config), Meaning::Application]),
    annotation("jakarta.ws.rs", &["Path"], CONTROLLER),
    annotation("jakarta.ws.rs", &["Path"], &[Meaning::ResourcePath]),
    annotation("jakarta.ws.rs", &["DELETE"], &[Meaning::ResourceVerb(Some("DELETE"))]),
    annotation("jakarta.ws.rs", &["GET"], &[Meaning::ResourceVerb(Some("GET"))]),
    annotation("jakarta.ws.rs", &["HEAD"], &[Meaning::ResourceVerb(Some("HEAD"))]),
    annotation("jakarta.ws.rs", &["OPTIONS"], &[Meaning::ResourceVerb(Some("OPTIONS"))]),
    annotation("jakarta.ws.rs", &["PATCH"], &[Meaning::ResourceVerb(Some("PATCH"))]),
    annotation("jakarta.ws.rs", &["POST"], &[Meaning::ResourceVerb(Some("POST"))]),
    annotation("jakarta.ws.rs", &["PUT"], &[Meaning::ResourceVerb(Some("PUT"))]),
    annotation("jakarta.ws.rs", &["HttpMethod"], &[Meaning::ResourceVerb(None)]),
    annotation("jakarta.ws.rs.ext", &["Provider"], COMPONENT),
    supertype("jakarta.ws.rs.ext", &["ExceptionMapper"], &[Meaning::Capability(Capability::ExceptionHandler)]),
    annotation("jakarta.servlet.annotation", &["WebServlet"], CONTROLLER),
    annotation("jakarta.servlet.annotation", &["WebServlet"], SERVLET),
    supertype("jakarta.servlet.http", &["HttpServlet"], SERVLET),

    annotation("org.eclipse.microprofile.config.inject", &["ConfigProperty"], &[Meaning::Setting]),
    annotation("org.eclipse.microprofile.reactive.messaging", &["Incoming"], LISTENER),
    annotation("org.eclipse.microprofile.rest.client.inject", &["RegisterRestClient"], HTTP_CLIENT),
    annotation("org.eclipse.microprofile.rest.client.inject", &["RegisterRestClient"], &[Meaning::RegistersRestClient]),
];
