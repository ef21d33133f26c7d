//! Ways to serve requests that are seen and not followed.

use seamline_model::ends::Ends;
use seamline_model::facts::{Annotation, TypeFacts, TypeUse, Value};
use seamline_model::summary::FileSummary;
use seamline_model::{FileGraph, Gap, GapKind, Modifiers};

use super::{call_extent, controllers, data_rest, gap, jaxrs};
use crate::tables::{self, Meaning, Place};
use crate::{annotations, roles};

/// Supertypes from these packages are known to declare no mappings.
const UNMAPPED_PACKAGES: &[&str] = &["java.", "javax.", "jakarta.", "org.springframework."];
/// How generators name the interfaces that they make from an API description.
const GENERATED_SUFFIXES: &[&str] = &["Api", "ApiDelegate", "Resource"];

/// Types whose use sets up routes, by their simple names, since their jars may be missing.
const REGISTRARS: &[(&str, GapKind, &str)] = &[
    ("GatewayRouterFunctions", GapKind::Request, "a gateway's rule in a router function is not followed"),
    ("ServletRegistrationBean", GapKind::Seam, "the routes of a registered servlet are not read"),
    ("SpringdocRouteBuilder", GapKind::Seam, "the routes of a `SpringdocRouteBuilder` are not read"),
];

fn registrar(fqn: &str) -> Option<&'static (&'static str, GapKind, &'static str)> {
    REGISTRARS.iter().find(|(name, ..)| fqn.rsplit('.').next() == Some(name))
}

pub(super) fn is_present(facts: &[TypeFacts], graph: &FileGraph) -> bool {
    facts.iter().any(|ty| server(ty).is_some() || hiding_supertypes(ty).next().is_some())
        || graph.library_nodes.iter().any(|node| registrar(&node.fqn).is_some())
}

pub(super) fn add(file: &FileSummary, ends: &mut Ends) {
    for ty in &file.types {
        for supertype in hiding_supertypes(ty) {
            let reason = format!("routes may be declared on `{}`, which is not in the sources", supertype.name);
            ends.gaps.push(gap(ty.extent, reason, &format!("{} {}", roles::simple_name(ty), supertype.simple_name())));
        }
        if let Some(server) = server(ty) {
            let name = roles::simple_name(ty);
            let routes = if data_rest::path(ty).is_some() { "search and association routes" } else { "routes" };
            ends.gaps.push(gap(ty.extent, format!("the {routes} of `{name}`, {server}, are not read"), name));
        }
    }
    for body in &file.bodies {
        let found = file.calls(body).find_map(|(_, call)| Some((call, registrar(&call.callee.owner)?)));
        if let Some((call, &(name, kind, reason))) = found {
            ends.gaps.push(Gap { kind, ..gap(call_extent(call), reason.into(), name) });
        }
    }
}

/// The supertypes outside the sources that may hold the class's mappings. A class that implements a generated
/// JAX-RS interface needs no annotation, so there the name decides, if it is in the class's own domain.
fn hiding_supertypes(ty: &TypeFacts) -> impl Iterator<Item = &TypeUse> {
    let foreign = ty.ancestors.iter().map(|ancestor| &ancestor.ty).filter(|supertype| !supertype.in_project);
    foreign.filter(|it| !UNMAPPED_PACKAGES.iter().any(|package| it.name.starts_with(package))).filter(|supertype| {
        let looks_generated = GENERATED_SUFFIXES.iter().any(|suffix| supertype.name.ends_with(suffix))
            && supertype.name.split('.').take(2).eq(ty.fqn.split('.').take(2))
            && !ty.modifiers.contains(Modifiers::ABSTRACT);
        looks_generated || controllers::is_controller(ty) || jaxrs::is_root_resource(ty)
    })
}

fn server(ty: &TypeFacts) -> Option<&'static str> {
    let is_concrete = !ty.modifiers.contains(Modifiers::ABSTRACT);
    let inherited =
        ty.ancestors.iter().filter(|_| is_concrete).flat_map(|it| tables::meanings(Place::Supertype, &it.ty));
    let server = annotations::of_type(ty).chain(inherited).find_map(|meaning| match meaning {
        Meaning::ServesUnread(server) => Some(server),
        _ => None,
    });
    server.filter(|_| !ty.annotations.iter().any(is_withheld))
}

pub(super) fn is_withheld(annotation: &Annotation) -> bool {
    matches!(annotation.value("exported"), Some(Value::Text(text)) if text == "false")
}
