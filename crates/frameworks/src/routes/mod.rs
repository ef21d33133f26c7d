//! The HTTP routes that a file serves.

mod controllers;
mod data_rest;
mod functional;
mod gateway_dsl;
mod jaxrs;
pub(crate) mod mapping;
mod prefixes;
mod unread;

use seamline_model::ends::{Ends, RouteEnd};
use seamline_model::facts::{MethodFacts, TypeFacts};
use seamline_model::summary::{Call, FileSummary};
use seamline_model::{Extent, FileGraph, Gap, GapKind, Mentions, NodeId, Part, Route, SourceLayer, Template};

use crate::gateway::zuul;
use crate::{Context, roles};
use mapping::{Endpoint, Mapping};

pub(crate) fn is_present(facts: &[TypeFacts], graph: &FileGraph) -> bool {
    facts.iter().any(|ty| controllers::is_controller(ty) || jaxrs::is_root_resource(ty) || zuul::is_enabled_by(ty))
        || functional::is_present(graph)
        || gateway_dsl::is_present(graph)
        || prefixes::is_present(graph)
        || unread::is_present(facts, graph)
}

pub(crate) fn add(file: &FileSummary, context: &Context<'_>, ends: &mut Ends) {
    for ty in &file.types {
        if controllers::is_controller(ty) {
            controllers::add(file, ty, context, ends);
        }
        data_rest::add(file, ty, context, ends);
        zuul::add_unconfigured(file, ty, context, ends);
        if jaxrs::is_root_resource(ty) {
            jaxrs::add(file, ty, context, ends);
        }
    }
    functional::add(file, context, ends);
    gateway_dsl::add(file, context, ends);
    prefixes::add_gaps(file, context, ends);
    unread::add(file, ends);
}

/// A mapped method of a class.
struct Handler<'a> {
    method: &'a MethodFacts,
    mapping: Mapping,
    /// In the class's file: that of the class itself, where the method is inherited.
    extent: Extent,
}

fn handlers(dialect: mapping::Dialect, ty: &TypeFacts) -> Vec<Handler<'_>> {
    let own = ty.methods.iter().map(|method| (method, method.extent));
    let inherited = ty.inherited_methods.iter().map(|method| (method, ty.extent));
    let handler = |(method, extent)| Some(Handler { method, mapping: Mapping::of_method(dialect, method)?, extent });
    own.chain(inherited).filter_map(handler).collect()
}

impl Handler<'_> {
    /// A gap in place of the handler's routes, if a constant that they rest on was not found.
    fn unreadable(&self, ty: &TypeFacts, of_type: &Mapping) -> Option<Gap> {
        let mut written = [of_type, &self.mapping].into_iter().flat_map(|it| it.verbs.iter().chain(&it.paths));
        let cause = match written.find_map(first_hole)? {
            "" => "an expression that could not be evaluated".into(),
            name => format!("`{name}`, whose value is not in the sources"),
        };
        let name = &self.method.name;
        let involved = format!("{} {name}", roles::simple_name(ty));
        Some(gap(self.extent, format!("a route of `{name}` depends on {cause}"), &involved))
    }
}

fn first_hole(template: &Template) -> Option<&str> {
    template.parts().iter().find_map(|part| if let Part::Hole(name) = part { Some(name.as_str()) } else { None })
}

/// A hole in the endpoint's path is a setting that has no value, and is written as a placeholder.
pub(crate) fn route_end(framework: &str, endpoint: &Endpoint, handler: NodeId, extent: Extent) -> RouteEnd {
    let mut path = String::new();
    for part in endpoint.path.parts() {
        match part {
            Part::Text(text) => path.push_str(text),
            Part::Hole(key) => path.extend(["${", key, "}"]),
        }
    }
    if !path.starts_with('/') {
        path.insert(0, '/');
    }
    let resolved = !path.contains("${") && !path.contains("#{");
    let route = Route {
        framework: framework.into(),
        route_kind: "http_endpoint".into(),
        method: Some(endpoint.verb.as_ref().and_then(Template::known).unwrap_or("ANY").into()),
        path: Some(path),
        topic: None,
        broker: None,
        resolved,
        source_layer: SourceLayer::Builtin,
    };
    RouteEnd { route, handler: Some(handler), extent, strategy: if resolved { "annotation" } else { "spel" }.into() }
}

pub(crate) fn call_extent(call: &Call) -> Extent {
    Extent { line: call.line, end_line: call.line, start_byte: call.byte, end_byte: call.byte }
}

fn gap(at: Extent, reason: String, involved: &str) -> Gap {
    Gap { kind: GapKind::Seam, line: at.line, end_line: at.end_line, reason, mentions: Mentions::in_text(involved) }
}
