//! The property graph's schema, for the engine and for `describe_api`. A label or a type is the position of its kind.

use std::sync::LazyLock;

use seamline_cypher::{Label, Property, RelationshipType, Schema, Set};
use seamline_model::{EdgeKind, NodeKind};
use strum::VariantArray;

use super::anchors::Anchor;
use crate::edge_key::CONTAINS;
use crate::property_graph::{self, NODE_PROPERTIES, RELATIONSHIP_PROPERTIES, Type, ends, label};
use crate::text::joined;

pub(super) static SCHEMA: LazyLock<Schema> = LazyLock::new(|| {
    let relationship_type = |&kind: &EdgeKind| {
        let [from, to] = ends(kind).map(|kinds| kinds.iter().fold(0, |set, &kind| set | 1 << kind as u8));
        RelationshipType { name: kind.into(), alias: (kind == EdgeKind::Declares).then_some(CONTAINS), from, to }
    };
    let node_properties = NODE_PROPERTIES.iter().map(|it| Property {
        lookup_cost: it.name.parse::<Anchor>().ok().map(|anchor| anchor as u8),
        ..property(it, |kind| kind as u8)
    });
    let labels = NodeKind::VARIANTS.iter().map(|&kind| Label { name: label(kind), is_large: kind == NodeKind::Symbol });
    Schema {
        labels: labels.collect(),
        types: EdgeKind::VARIANTS.iter().map(relationship_type).collect(),
        node_properties: node_properties.collect(),
        relationship_properties: RELATIONSHIP_PROPERTIES.iter().map(|it| property(it, |kind| kind as u8)).collect(),
    }
});

fn property<K: Copy, T: ?Sized>(property: &property_graph::Property<K, T>, bit: fn(K) -> u8) -> Property {
    let owners = property.owners.iter().fold(0, |owners, &kind| owners | 1 << bit(kind));
    Property { name: property.name, alias: property.alias, owners, lookup_cost: None }
}

pub(super) fn kinds_in<K: VariantArray + Copy>(set: Set) -> impl Iterator<Item = K> + Clone {
    K::VARIANTS.iter().enumerate().filter(move |(bit, _)| set >> bit & 1 == 1).map(|(_, &kind)| kind)
}

/// A line for each label and for each type, with what all of them share first. A property without a type is a string.
pub(crate) fn vocabulary() -> [(&'static str, Vec<String>); 2] {
    let nodes =
        NodeKind::VARIANTS.iter().map(|&kind| format!("(:{}{})", label(kind), listed(NODE_PROPERTIES, Some(kind))));
    let relationships = EdgeKind::VARIANTS.iter().map(|&kind| {
        let [from, to] = ends(kind).map(|kinds| joined(kinds.into_iter().map(label), "|"));
        let alias = if kind == EdgeKind::Declares { format!("|{CONTAINS}") } else { String::new() };
        format!("(:{from})-[:{kind}{alias}{}]->(:{to})", listed(RELATIONSHIP_PROPERTIES, Some(kind)))
    });
    let every_node = format!("(any{})", listed(NODE_PROPERTIES, None));
    let every_relationship = format!("[any{}]", listed(RELATIONSHIP_PROPERTIES, None));
    [
        ("cypher_nodes", [every_node].into_iter().chain(nodes).collect()),
        ("cypher_relationships", [every_relationship].into_iter().chain(relationships).collect()),
    ]
}

/// The properties that only some have, among them `owner`; or without one, those that all have.
fn listed<K: VariantArray + PartialEq + Copy, T: ?Sized>(
    all: &[property_graph::Property<K, T>],
    owner: Option<K>,
) -> String {
    let chosen = all.iter().filter(|it| {
        let is_shared = it.owners.len() == K::VARIANTS.len();
        owner.map_or(is_shared, |owner| !is_shared && it.owners.contains(&owner))
    });
    let names =
        chosen.map(|it| if it.ty == Type::Text { it.name.to_owned() } else { format!("{}: {}", it.name, it.ty) });
    Some(joined(names, ", ")).filter(|names| !names.is_empty()).map(|names| format!(" {{{names}}}")).unwrap_or_default()
}
