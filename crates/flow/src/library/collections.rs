//! Operations on lists, maps, streams, optionals and functions.

use seamline_model::summary::Expr;

use super::Operands;
use crate::value::{each, merge, unknown};
use crate::{Flow, Outcome, Shape, Value};

#[derive(Clone, Copy)]
pub(super) enum CollectionOp {
    ListOf,
    NewList,
    /// Hands items to a lambda, and gives some of them in any order.
    Visit,
    Map,
    Get,
    OrElse,
    Add,
    MapOf,
    MapOfEntries,
    NewMap,
    Lookup,
    Values,
    Apply,
}

impl Flow<'_> {
    /// The items of an array or a collection. Any other value is its own only item.
    pub fn items(&self, value: &Value) -> Vec<Value> {
        let items = |outcome: Outcome| match outcome.shape {
            Shape::List(items) => items,
            _ => vec![vec![outcome].into()],
        };
        self.present(value).into_iter().flat_map(items).collect()
    }

    /// Any item. The call that gave an unknown collection stands for its items too, so that a chain goes on.
    pub(crate) fn item(&self, collection: &Value) -> Vec<Outcome> {
        each(self.present(collection), |shape| match shape {
            Shape::List(items) => self.any(&items),
            Shape::Call(_) => shape.only(),
            _ => unknown("item"),
        })
    }

    pub(super) fn collection_op(&self, op: CollectionOp, operands: &Operands<'_>) -> Option<Vec<Outcome>> {
        let is_copy = !operands.values.is_empty() && !operands.takes(0, &["int", "java.lang.Class"]);
        Some(match (op, &operands.values[..]) {
            (CollectionOp::NewList | CollectionOp::NewMap, [original]) if is_copy => self.present(original),
            (CollectionOp::NewList, _) => Shape::List(Vec::new()).only(),
            (CollectionOp::NewMap, _) => Shape::Map(Vec::new()).only(),
            (CollectionOp::ListOf, [array])
                if operands.takes(0, &["java.lang.Object[]"]) && !operands.call?.is_spread =>
            {
                self.present(array)
            }
            (CollectionOp::ListOf, items) => Shape::List(items.to_vec()).only(),
            (CollectionOp::MapOf, pairs) => {
                Shape::Map(pairs.as_chunks().0.iter().map(|[key, value]| (key.clone(), value.clone())).collect()).only()
            }
            (CollectionOp::MapOfEntries, pairs) => {
                let entries = pairs.iter().flat_map(|pair| self.present(pair)).flat_map(|pair| match pair.shape {
                    Shape::Map(entries) => entries,
                    _ => vec![unknown_entry()],
                });
                Shape::Map(entries.collect()).only()
            }
            (CollectionOp::Visit, [collection, ..]) => self.present(collection),
            (CollectionOp::Map, [collection, function]) => {
                Shape::List(vec![Self::lazily_applied(function, self.item(collection).into())]).only()
            }
            (CollectionOp::Get, [collection]) => self.item(collection),
            (CollectionOp::Get, [list, index]) => each(self.present(list), |list| match &list {
                Shape::List(items)
                    if let Some(item) = self.known(index).and_then(|at| items.get(at.parse::<usize>().ok()?)) =>
                {
                    self.outcomes(item)
                }
                _ => self.item(&list.into()),
            }),
            (CollectionOp::OrElse, [optional, other]) => {
                let items = self.item(optional);
                let is_present = |item: &Outcome| matches!(&item.shape, Shape::Text(text) if text.known().is_some());
                if !items.is_empty() && items.iter().all(is_present) && !is_filtered(optional) {
                    return Some(items);
                }
                let other = if operands.name == "orElse" { self.outcomes(other) } else { self.applied(other, &[]) };
                merge([items, other].concat())
            }
            (CollectionOp::Lookup, [map, key, default @ ..]) => each(self.present(map), |map| match map {
                Shape::Map(entries) => self.lookup(&entries, key, default.first()),
                _ => self.any(&[default, &[Value::unknown("value")]].concat()),
            }),
            (CollectionOp::Values, [map]) => each(self.present(map), |map| match map {
                Shape::Map(entries) => Shape::List(entries.into_iter().map(|(_, value)| value).collect()).only(),
                _ => unknown("values"),
            }),
            (CollectionOp::Apply, [function, args @ ..]) => self.applied(function, args),
            _ => return None,
        })
    }

    /// The values whose keys may be this one. An unknown key may be any.
    pub(crate) fn lookup(&self, entries: &[(Value, Value)], key: &Value, default: Option<&Value>) -> Vec<Outcome> {
        let keys: Vec<_> = entries.iter().map(|(key, _)| self.names(key)).collect();
        let mut values = Vec::new();
        for wanted in self.names(key) {
            let may_match = |names: &[Option<_>]| wanted.is_none() || names.contains(&wanted) || names.contains(&None);
            values.extend(
                entries.iter().zip(&keys).filter(|(_, names)| may_match(names)).map(|((_, value), _)| value.clone()),
            );
            if wanted.is_none() || !keys.iter().any(|names| names.contains(&wanted)) {
                values.push(default.cloned().unwrap_or_else(|| Shape::Null.into()));
            }
        }
        self.any(&values)
    }
}

/// Whether an optional may have lost the item that it was made with.
fn is_filtered(optional: &Value) -> bool {
    !matches!(optional.expr(), Some(Expr::Call(call)) if call.receiver.is_none() && call.callee.id.is_none())
}

fn unknown_entry() -> (Value, Value) {
    (Value::unknown("key"), Value::unknown("value"))
}

pub(super) fn add(operands: &Operands<'_>, collection: &mut Shape) {
    match (collection, operands.name, operands.args()) {
        (Shape::List(items), "add", [item]) => items.push(item.clone()),
        (Shape::List(items), ..) => items.push(Value::unknown("item")),
        (Shape::Map(entries), "put" | "putIfAbsent", [key, value]) => entries.push((key.clone(), value.clone())),
        (Shape::Map(entries), ..) => entries.push(unknown_entry()),
        _ => {}
    }
}
