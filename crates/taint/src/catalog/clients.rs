//! Which argument of a client's method is which part of the request.

use seamline_model::summary::TypeName;

use super::{Row, fits, look_up};

pub(super) const REST_TEMPLATES: &str = "org.springframework.web.client.RestOperations \
    org.springframework.web.client.RestTemplate org.springframework.web.client.AsyncRest* \
    org.springframework.security.oauth2.client.OAuth2Rest*";

#[derive(Clone, Copy)]
pub(crate) enum Layout {
    /// The URL comes first. These are the positions of the body and of the template's first variable.
    Url {
        body: Option<usize>,
        variables: usize,
    },
    Body,
    Header,
    /// A name and its values.
    Query,
    /// The same for a variable of the template.
    Variable,
}

const LAYOUTS: &[Row<Layout>] = &[
    (REST_TEMPLATES, "exchange", Layout::Url { body: Some(2), variables: 4 }),
    (REST_TEMPLATES, "execute", Layout::Url { body: None, variables: 4 }),
    (REST_TEMPLATES, "getFor*", Layout::Url { body: None, variables: 2 }),
    (REST_TEMPLATES, "postForLocation put", Layout::Url { body: Some(1), variables: 2 }),
    (REST_TEMPLATES, "patchFor* postFor*", Layout::Url { body: Some(1), variables: 3 }),
    (REST_TEMPLATES, "delete headFor* optionsFor*", Layout::Url { body: None, variables: 1 }),
    ("*", "newBuilder path target uri", Layout::Url { body: None, variables: 1 }),
    ("*", "POST PUT body bodyValue post put send sendAsync syncBody", Layout::Body),
    ("*", "cookie header headers", Layout::Header),
    ("*", "queryParam", Layout::Query),
    ("*", "resolveTemplate", Layout::Variable),
];

pub(crate) fn layout(owner: &str, name: &str) -> Option<Layout> {
    look_up(LAYOUTS, owner, name)
}

/// Whether a producer's argument of this type comes after the payload.
pub(crate) fn is_send_option(ty: &TypeName) -> bool {
    const OPTIONS: &str = "org.apache.kafka.clients.producer.Callback org.springframework.amqp.core.MessagePostProcessor \
        org.springframework.amqp.rabbit.connection.CorrelationData org.springframework.jms.core.MessagePostProcessor \
        org.springframework.util.MimeType";
    std::iter::once(&ty.fqn).chain(&ty.ancestors).any(|name| fits(OPTIONS, name))
}
