//! The client builders that Spring Boot supplies, which it first hands to each customizer bean.

use seamline_flow::{Flow, Shape, Value};
use seamline_model::facts::Variable;
use seamline_model::{EdgeKind, NodeId, Program};

/// Each builder with its customizer, as Spring Boot 3 and 4 name it.
const BUILDERS: [(&str, [&str; 2]); 2] = [
    (
        "org.springframework.web.client.RestClient.Builder",
        [
            "org.springframework.boot.web.client.RestClientCustomizer",
            "org.springframework.boot.restclient.RestClientCustomizer",
        ],
    ),
    (
        "org.springframework.web.reactive.function.client.WebClient.Builder",
        [
            "org.springframework.boot.web.reactive.function.client.WebClientCustomizer",
            "org.springframework.boot.webclient.WebClientCustomizer",
        ],
    ),
];

/// The methods that return a customizer for this injection point, if it is such a builder.
pub(super) fn of(program: &dyn Program, point: &Variable) -> Vec<NodeId> {
    let types = BUILDERS.iter().filter(|(builder, _)| point.ty.is(builder)).flat_map(|(_, types)| types);
    types.flat_map(|ty| program.sources(NodeId::library(ty), EdgeKind::ReturnsType)).collect()
}

/// The builder, as each `baseUrl` call in a customizer's lambda leaves it.
pub(super) fn with_base_url(flow: &Flow<'_>, customizer: NodeId) -> Vec<Value> {
    let mut builders = Vec::new();
    for outcome in flow.outcomes(&flow.result_of(customizer)) {
        if let Shape::Function(frame, _) = outcome.shape
            && let Some(body) = frame.file().body(customizer)
        {
            let calls = frame.file().calls(body).filter(|(_, call)| call.callee.name == "baseUrl");
            builders.extend(calls.map(|(id, _)| frame.value(id)));
        }
    }
    builders
}
