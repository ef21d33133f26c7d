//! Functions of nodes, relationships, paths and maps.

use super::{Function, function};
use crate::run::Machine;
use crate::{Relationship, Result, Value};

pub(super) static ALL: &[Function] = &[
    function("labels", 1, 1, |machine, it| Ok(Value::list([label(machine, &it[0])?]))),
    function("type label", 1, 1, |machine, it| Ok(label(machine, &it[0])?.into())),
    function("properties", 1, 1, |machine, it| Ok(Value::map(machine.entries(&it[0])?))),
    function("keys", 1, 1, |machine, it| {
        Ok(Value::list(machine.entries(&it[0])?.into_iter().map(|(key, _)| Value::Text(key))))
    }),
    function("startNode start_node", 1, 1, |_, it| Ok(Value::Node(relationship(&it[0])?.from))),
    function("endNode end_node", 1, 1, |_, it| Ok(Value::Node(relationship(&it[0])?.to))),
    function("nodes", 1, 1, |_, it| Ok(Value::list(path(&it[0])?.iter().step_by(2)))),
    function("relationships rels", 1, 1, |_, it| match &it[0] {
        Value::List(_) => Ok(it[0].clone()),
        other => Ok(Value::list(path(other)?.iter().skip(1).step_by(2))),
    }),
];

fn label(machine: &Machine, of: &Value) -> Result<&'static str> {
    match of {
        Value::Node(node) => Ok(machine.schema.labels[machine.graph.label(*node)].name),
        Value::Relationship(relationship) => Ok(machine.schema.types[usize::from(relationship.kind)].name),
        other => Err(other.misfit("a node or a relationship")),
    }
}

fn relationship(value: &Value) -> Result<Relationship> {
    if let Value::Relationship(relationship) = value { Ok(*relationship) } else { Err(value.misfit("a relationship")) }
}

fn path(value: &Value) -> Result<&[Value]> {
    if let Value::Path(elements) = value { Ok(elements) } else { Err(value.misfit("a path")) }
}
