//! The roles, capabilities and entry points that a project declares for itself.

use seamline_model::facts::{Annotation, MethodFacts, TypeFacts};
use seamline_model::{Capability, EntryPoint, Role, SymbolKind};

use super::Overrides;
use super::marks::{self, ASYNC_ROUTE, CAPABILITY, HTTP_ROUTE, ROLE};
use crate::annotations;

/// An annotation that is configured or carried only fills in for `OTHER`. `@CodebaseRole`, and then the configured
/// type, overrule anything.
pub(crate) fn role(ty: &TypeFacts, inferred: Role, overrides: &Overrides) -> Role {
    let written = own_annotations(ty);
    let carried = annotations::carried(written);
    let marked = |mark: &Annotation| marks::constant(mark, "value")?.parse::<Role>().ok();
    let configured = |annotation: &Annotation| overrides.roles.for_annotation(annotation).copied();

    // What an annotation is configured to mean beats what it carries.
    let is_source_of_inferred = |annotation: &&Annotation| {
        annotations::meanings(annotations::carried_by(annotation)).any(|meaning| meaning.role() == Some(inferred))
    };
    let fallback = if inferred == Role::Other {
        let by_annotation = written.iter().chain(carried.iter().copied()).find_map(configured);
        by_annotation.or_else(|| ROLE.among(carried).into_iter().find_map(marked))
    } else {
        written.iter().filter(is_source_of_inferred).find_map(configured)
    };
    let declared = || ROLE.among(written).into_iter().find_map(marked);
    overrides.roles.for_type(ty).copied().or_else(declared).or(fallback).unwrap_or(inferred)
}

/// Adds to the inferred ones.
pub(crate) fn capabilities(
    ty: &TypeFacts,
    mut capabilities: Vec<Capability>,
    overrides: &Overrides,
) -> Vec<Capability> {
    let lists = std::iter::once(own_annotations(ty)).chain(ty.methods.iter().map(|it| it.annotations.as_slice()));
    let all: Vec<&Annotation> = lists.flat_map(|list| list.iter().chain(annotations::carried(list))).collect();
    let configured = all.iter().filter_map(|annotation| overrides.capabilities.for_annotation(annotation));
    let configured = configured.chain(overrides.capabilities.for_type(ty)).flatten().copied();
    let marked = CAPABILITY.among(all.iter().copied()).into_iter();
    capabilities.extend(configured.chain(marked.filter_map(|mark| marks::constant(mark, "value")?.parse().ok())));
    capabilities.sort_unstable();
    capabilities.dedup();
    capabilities
}

pub(crate) fn entry_point(method: &MethodFacts) -> Option<EntryPoint> {
    let declarations = || std::iter::once(method).chain(&method.overrides);
    let mut kinds = [(HTTP_ROUTE, EntryPoint::Handler), (ASYNC_ROUTE, EntryPoint::Listener)].into_iter();
    kinds.find(|(mark, _)| declarations().any(|it| mark.is_written_or_carried(&it.annotations))).map(|(_, kind)| kind)
}

fn own_annotations(ty: &TypeFacts) -> &[Annotation] {
    if ty.kind == SymbolKind::Annotation { &[] } else { &ty.annotations }
}
