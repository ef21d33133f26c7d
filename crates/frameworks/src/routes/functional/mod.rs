//! The router functions of WebFlux and WebMvc.fn.
//!
//! Each call that pairs a predicate with a handler is a route. What it is nested in is found from the inside out.

mod nesting;
mod predicate;

use seamline_model::ends::Ends;
use seamline_model::summary::{Argument, Call, Expr, FileSummary};
use seamline_model::{FileGraph, Template};

use super::mapping::{Endpoint, VERBS, join};
use super::{call_extent, gap, route_end};
use crate::{Context, supplied};
use nesting::Nestings;
use predicate::Predicate;

/// The package of each framework's functional API.
const PACKAGES: [(&str, &str); 2] = [
    ("org.springframework.web.reactive.function.server.", "webflux"),
    ("org.springframework.web.servlet.function.", "spring_mvc"),
];
const BUILDER: &str = "RouterFunctions.Builder";

/// The framework of one of the API's types or members, and its name within the package.
fn in_api(fqn: &str) -> Option<(&'static str, &str)> {
    PACKAGES.iter().find_map(|(package, framework)| Some((*framework, fqn.strip_prefix(package)?)))
}

/// The framework, if this calls a router, a builder of one, or a factory of either.
fn router_framework(call: &Call) -> Option<&'static str> {
    in_api(&call.callee.owner).filter(|(_, name)| name.starts_with("RouterFunction")).map(|(framework, _)| framework)
}

fn is_on_builder(call: &Call) -> bool {
    in_api(&call.callee.owner).is_some_and(|(_, name)| name == BUILDER)
}

pub(super) fn is_present(graph: &FileGraph) -> bool {
    graph.library_nodes.iter().any(|node| in_api(&node.fqn).is_some_and(|(_, name)| name.starts_with("RouterFunction")))
}

pub(super) fn add(file: &FileSummary, context: &Context<'_>, ends: &mut Ends) {
    let calls = file.bodies.iter().flat_map(|body| file.calls(body).map(move |(id, call)| (body, id, call)));
    let routes: Vec<_> = calls.filter_map(|(body, id, call)| Some((body, id, call, RouteCall::of(call)?))).collect();
    if routes.is_empty() {
        return;
    }
    let flow = supplied::flow(context);
    let root = context.config(file).context_path();
    let mut nestings = Nestings::new(context.program, &flow);
    for (body, id, call, route) in routes {
        let own = Predicate::of_arguments(&flow, body, route.verb, route.conditions);
        let (Some(own), Some(around)) = (own, nestings.around(body.member, id)) else {
            let reason = "the path of a router function's route could not be read".into();
            ends.gaps.push(gap(call_extent(call), reason, &call.callee.name));
            continue;
        };
        let referenced = if let Expr::MethodRef { method, .. } = &file[route.handler.value] { method.id } else { None };
        for nesting in around {
            for case in nesting.predicate.nest(&own).0 {
                let path = join(&root, &case.path.unwrap_or_else(|| Template::from("/**")));
                let endpoint = Endpoint { verb: case.verb.as_deref().map(Template::from), path };
                let end = route_end(route.framework, &endpoint, referenced.unwrap_or(nesting.bean), call_extent(call));
                ends.routes.push(seamline_model::ends::RouteEnd { strategy: "router_function".into(), ..end });
            }
        }
    }
}

/// `route(predicate, handler)`, `andRoute(..)`, or a builder's `GET(pattern, predicate, handler)`.
struct RouteCall<'a> {
    framework: &'static str,
    verb: Option<&'a str>,
    conditions: &'a [Argument],
    handler: &'a Argument,
}

impl<'a> RouteCall<'a> {
    fn of(call: &'a Call) -> Option<Self> {
        let (framework, name) = (router_framework(call)?, call.callee.name.as_str());
        let verb = Some(name).filter(|name| VERBS.contains(name));
        let (handler, conditions) = call.args.split_last()?;
        (verb.is_some() || matches!(name, "route" | "andRoute")).then_some(Self {
            framework,
            verb,
            conditions,
            handler,
        })
    }
}
