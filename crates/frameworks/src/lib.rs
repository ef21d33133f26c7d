//! What frameworks make of resolved declarations: roles, entry points, injection and routes. Knows nothing of any
//! language's syntax, or of storage.
//!
//! What is known of each framework is a table, in its own file under `tables`. The other modules read the tables.

mod annotations;
mod beans;
mod brownfield;
mod clients;
mod context;
mod entry_points;
mod gateway;
mod injection;
mod messaging;
mod roles;
mod routes;
pub mod scripts;
mod supplied;
mod tables;

use rustc_hash::FxHashMap;
use seamline_model::ends::Ends;
use seamline_model::facts::TypeFacts;
use seamline_model::summary::FileSummary;
use seamline_model::{FileGraph, Modifiers, NodeId, Role};

pub use beans::{beans, supplied_to};
pub use brownfield::Overrides;
pub use context::Context;
pub use gateway::gateway_ends;
use tables::Meaning;

/// Gives a file's symbols their roles, capabilities, entry points and beans, and adds its `INJECTS` edges.
pub fn classify(facts: &[TypeFacts], graph: &mut FileGraph, overrides: &Overrides) {
    let mut types = FxHashMap::default();
    let mut entry_points = FxHashMap::default();
    let mut beans = FxHashMap::default();
    for ty in facts.iter().filter(|ty| !ty.modifiers.contains(Modifiers::SYNTHETIC)) {
        let role = roles::role(ty);
        types.insert(
            ty.id,
            (brownfield::role(ty, role, overrides), brownfield::capabilities(ty, roles::capabilities(ty), overrides)),
        );
        entry_points.extend(entry_points::of(ty, role));
        beans.extend(beans::declared(ty, role));
        injection::add_edges(ty, graph);
    }

    // Local, anonymous and generated classes have no role of their own: their members work for the type around them.
    let mut member_roles: FxHashMap<NodeId, Role> = FxHashMap::default();
    for node in &mut graph.nodes {
        let id = node.id;
        let Some(symbol) = node.symbol_mut() else { continue };
        symbol.bean = beans.remove(&id).map(Box::new);
        let role = if let Some((role, capabilities)) = types.remove(&id) {
            (symbol.role, symbol.capabilities) = (role, capabilities);
            role
        } else {
            symbol.parent.and_then(|parent| member_roles.get(&parent).copied()).unwrap_or(Role::Other)
        };
        if !symbol.kind.is_type() {
            symbol.role = role;
            symbol.entry_point = entry_points.get(&id).copied().or(symbol.entry_point);
        }
        if role != Role::Other {
            member_roles.insert(id, role);
        }
    }
}

/// Whether one of these types makes its module a deployable application.
pub fn is_application(facts: &[TypeFacts]) -> bool {
    facts.iter().any(|ty| annotations::of_type(ty).any(|meaning| meaning == Meaning::Application))
}

/// Whether `ends` could find anything in a file. Every file is asked, so this reads only annotations and the library
/// symbols in use.
pub fn has_seams(facts: &[TypeFacts], graph: &FileGraph, overrides: &Overrides) -> bool {
    routes::is_present(facts, graph)
        || clients::is_present(facts, graph)
        || messaging::is_present(facts, graph)
        || brownfield::is_present(facts, overrides)
}

/// The routes, clients and producers of one file.
pub fn ends(file: &FileSummary, context: &Context<'_>) -> Ends {
    let mut ends = Ends::default();
    routes::add(file, context, &mut ends);
    clients::add(file, context, &mut ends);
    messaging::add(file, context, &mut ends);
    brownfield::apply(file, context, &mut ends);
    ends
}
