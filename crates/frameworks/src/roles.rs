//! A type's role and capabilities.

use seamline_model::facts::TypeFacts;
use seamline_model::{Capability, Role, SymbolKind};

use crate::annotations;
use crate::entry_points::method_meanings;
use crate::injection::constructors;
use crate::tables::{self, Meaning, Place};

const DATA_SUFFIXES: &[&str] = &[
    "Body", "Command", "DTO", "Dto", "Event", "Form", "Message", "Model", "Payload", "Query", "Record", "Request",
    "Response", "View",
];

pub(crate) fn role(ty: &TypeFacts) -> Role {
    let declared = declared_meanings(ty);
    let declared = strongest(declared.chain(inherits_controller(ty).then_some(Meaning::Role(Role::Controller))));
    let stereotype = declared.filter(|role| *role != Role::Dto);
    let role = stereotype.or_else(|| strongest(dependency_meanings(ty))).or(declared);
    role.unwrap_or_else(|| if looks_like_data(ty) { Role::Dto } else { Role::Other })
}

pub(crate) fn capabilities(ty: &TypeFacts) -> Vec<Capability> {
    let of_methods = ty.methods.iter().chain(&ty.inherited_methods).flat_map(method_meanings);
    let meanings = declared_meanings(ty).chain(dependency_meanings(ty));
    let mut capabilities: Vec<Capability> = meanings.chain(of_methods).filter_map(Meaning::capability).collect();
    capabilities.sort_unstable();
    capabilities.dedup();
    capabilities
}

/// The first role, except that a client is one whatever else it carries, and that any role says more than the last two.
fn strongest(meanings: impl Iterator<Item = Meaning>) -> Option<Role> {
    meanings.filter_map(Meaning::role).min_by_key(|role| match role {
        Role::Client => 0,
        Role::Component => 2,
        Role::Dto => 3,
        _ => 1,
    })
}

/// Web frameworks also look for their annotation on a class's supertypes.
fn inherits_controller(ty: &TypeFacts) -> bool {
    let mut roles = ty.ancestors.iter().map(|ancestor| strongest(annotations::meanings(&ancestor.annotations)));
    ty.kind == SymbolKind::Class && roles.any(|role| role == Some(Role::Controller))
}

/// Whether a framework's supertype gives the type this role.
pub(crate) fn inherits(ty: &TypeFacts, role: Role) -> bool {
    supertype_meanings(ty).any(|meaning| meaning == Meaning::Role(role))
}

fn declared_meanings(ty: &TypeFacts) -> impl Iterator<Item = Meaning> {
    let by_methods = if crate::clients::is_declared_client(ty) { tables::HTTP_CLIENT } else { &[] };
    annotations::of_type(ty).chain(supertype_meanings(ty)).chain(by_methods.iter().copied())
}

fn supertype_meanings(ty: &TypeFacts) -> impl Iterator<Item = Meaning> {
    ty.ancestors.iter().flat_map(|ancestor| tables::meanings(Place::Supertype, &ancestor.ty))
}

fn dependency_meanings(ty: &TypeFacts) -> impl Iterator<Item = Meaning> {
    let held = ty.fields.iter().chain(constructors(ty).flat_map(|constructor| &constructor.params));
    held.flat_map(|variable| tables::meanings(Place::Dependency, &variable.ty))
}

fn looks_like_data(ty: &TypeFacts) -> bool {
    let name = simple_name(ty);
    let has_suffix = || DATA_SUFFIXES.iter().any(|suffix| name.len() > suffix.len() && name.ends_with(suffix));
    ty.kind == SymbolKind::Record || (ty.kind != SymbolKind::Annotation && has_suffix())
}

pub(crate) fn simple_name(ty: &TypeFacts) -> &str {
    ty.fqn.rsplit('.').next().unwrap_or(&ty.fqn)
}
