//! Spring MVC, WebFlux, and the other annotated controllers of Spring.

use seamline_model::{Capability, Role};

use super::{COMPONENT, HANDLER, Meaning, Row, annotation, dependency};

const BIND: &str = "org.springframework.web.bind.annotation";
const EXCHANGE: &str = "org.springframework.web.service.annotation";
const CONTROLLER: &[Meaning] = &[Meaning::Role(Role::Controller), Meaning::Bean, Meaning::ServesMappings];
const HANDLES_EXCEPTIONS: Meaning = Meaning::Capability(Capability::ExceptionHandler);

#[rustfmt::skip]
pub(super) const ROWS: &[Row] = &[
    annotation("org.springframework.stereotype", &["Controller"], CONTROLLER),
    annotation(BIND, &["RestController"], CONTROLLER),
    annotation("org.springframework.data.rest.webmvc", &["BasePathAwareController", "RepositoryRestController"],
        CONTROLLER),

    annotation(BIND, &["RequestMapping"], &[Meaning::MapsAny]),
    annotation(BIND, &["DeleteMapping"], &[Meaning::Maps("DELETE")]),
    annotation(BIND, &["GetMapping"], &[Meaning::Maps("GET")]),
    annotation(BIND, &["PatchMapping"], &[Meaning::Maps("PATCH")]),
    annotation(BIND, &["PostMapping"], &[Meaning::Maps("POST")]),
    annotation(BIND, &["PutMapping"], &[Meaning::Maps("PUT")]),
    annotation(EXCHANGE, &["HttpExchange"], &[Meaning::MapsAny]),
    annotation(EXCHANGE, &["DeleteExchange"], &[Meaning::Maps("DELETE")]),
    annotation(EXCHANGE, &["GetExchange"], &[Meaning::Maps("GET")]),
    annotation(EXCHANGE, &["PatchExchange"], &[Meaning::Maps("PATCH")]),
    annotation(EXCHANGE, &["PostExchange"], &[Meaning::Maps("POST")]),
    annotation(EXCHANGE, &["PutExchange"], &[Meaning::Maps("PUT")]),
    annotation(EXCHANGE,
        &["DeleteExchange", "GetExchange", "HttpExchange", "PatchExchange", "PostExchange", "PutExchange"],
        &[Meaning::Exchange]),
    annotation("org.springframework.web.service.registry", &["ImportHttpServices"], &[Meaning::ImportsHttpServices]),
    dependency("reactor.core.publisher", &["Flux", "Mono"], &[Meaning::Reactive]),

    annotation(BIND, &["ControllerAdvice", "RestControllerAdvice"], COMPONENT),
    annotation(BIND, &["ControllerAdvice", "RestControllerAdvice"], &[HANDLES_EXCEPTIONS]),
    annotation(BIND, &["ExceptionHandler"], &[HANDLER, HANDLES_EXCEPTIONS]),
    annotation(BIND, &["InitBinder", "ModelAttribute"], &[HANDLER]),

    annotation("org.springframework.messaging.handler.annotation", &["MessageMapping"], &[HANDLER]),
    annotation("org.springframework.graphql.data.method.annotation",
        &["BatchMapping", "MutationMapping", "QueryMapping", "SchemaMapping", "SubscriptionMapping"], &[HANDLER]),
];
