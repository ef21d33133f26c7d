//! The two ways to compare values: with three-valued logic in expressions, and totally for sorting and grouping.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

use crate::Value;

/// Exact, although not every integer is a float. `None` for NaN and for what is not a number.
fn of_numbers(a: &Value, b: &Value) -> Option<Ordering> {
    match (a, b) {
        (Value::Integer(a), Value::Integer(b)) => Some(a.cmp(b)),
        (Value::Float(a), Value::Float(b)) => a.partial_cmp(b),
        (&Value::Integer(a), &Value::Float(b)) => {
            Some((a as f64).partial_cmp(&b)?.then_with(|| i128::from(a).cmp(&(b as i128))))
        }
        (Value::Float(_), Value::Integer(_)) => of_numbers(b, a).map(Ordering::reverse),
        _ => None,
    }
}

/// False if any is, else unknown if any is.
pub(crate) fn all(truths: impl IntoIterator<Item = Option<bool>>) -> Option<bool> {
    let mut result = Some(true);
    for truth in truths {
        match truth {
            Some(false) => return truth,
            None => result = None,
            Some(true) => {}
        }
    }
    result
}

/// `a = b`.
pub(crate) fn equals(a: &Value, b: &Value) -> Option<bool> {
    match (a, b) {
        (Value::Null, _) | (_, Value::Null) => None,
        (Value::Float(_), _) | (_, Value::Float(_)) => Some(of_numbers(a, b) == Some(Ordering::Equal)),
        (Value::List(a), Value::List(b)) if a.len() == b.len() => all(a.iter().zip(&**b).map(|(a, b)| equals(a, b))),
        (Value::Map(a), Value::Map(b)) if a.len() == b.len() => {
            all(a.iter().zip(&**b).map(|(a, b)| if a.0 == b.0 { equals(&a.1, &b.1) } else { Some(false) }))
        }
        _ => Some(a == b),
    }
}

/// `item IN list`.
pub(crate) fn is_in(item: &Value, list: &[Value]) -> Option<bool> {
    all(list.iter().map(|other| equals(item, other).map(|same| !same))).map(|absent| !absent)
}

/// `a < b` and its kin. Unknown for values of different types.
pub(crate) fn holds(a: &Value, b: &Value, accepts: fn(Ordering) -> bool) -> Option<bool> {
    match (a, b) {
        (Value::Integer(_) | Value::Float(_), Value::Integer(_) | Value::Float(_)) => {
            Some(of_numbers(a, b).is_some_and(accepts))
        }
        (Value::Text(_), Value::Text(_)) | (Value::Boolean(_), Value::Boolean(_)) => Some(accepts(a.cmp(b))),
        (Value::List(a), Value::List(b)) => match a.iter().zip(&**b).find(|(a, b)| equals(a, b) != Some(true)) {
            Some((a, b)) => holds(a, b, accepts),
            None => Some(accepts(a.len().cmp(&b.len()))),
        },
        _ => None,
    }
}

/// The order of types in `ORDER BY`.
fn rank(value: &Value) -> u8 {
    match value {
        Value::Map(_) => 0,
        Value::Node(_) => 1,
        Value::Relationship(_) => 2,
        Value::List(_) => 3,
        Value::Path(_) => 4,
        Value::Text(_) => 5,
        Value::Boolean(_) => 6,
        Value::Float(float) if float.is_nan() => 8,
        Value::Integer(_) | Value::Float(_) => 7,
        Value::Null => 9,
    }
}

impl Ord for Value {
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Text(a), Self::Text(b)) => a.cmp(b),
            (Self::Boolean(a), Self::Boolean(b)) => a.cmp(b),
            (Self::Node(a), Self::Node(b)) => a.cmp(b),
            (Self::Relationship(a), Self::Relationship(b)) => a.cmp(b),
            (Self::List(a), Self::List(b)) | (Self::Path(a), Self::Path(b)) => (**a).cmp(b),
            (Self::Map(a), Self::Map(b)) => (**a).cmp(b),
            _ => of_numbers(self, other).unwrap_or_else(|| rank(self).cmp(&rank(other))),
        }
    }
}

impl PartialOrd for Value {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Value {}

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Boolean(truth) => truth.hash(state),
            Self::Integer(integer) => integer.hash(state),
            Self::Float(float) if float.fract() == 0.0 => (*float as i64).hash(state),
            Self::Float(float) if !float.is_nan() => float.to_bits().hash(state),
            Self::Null | Self::Float(_) => {}
            Self::Text(text) => text.hash(state),
            Self::List(items) | Self::Path(items) => (**items).hash(state),
            Self::Map(entries) => (**entries).hash(state),
            Self::Node(node) => node.hash(state),
            Self::Relationship(relationship) => relationship.hash(state),
        }
    }
}
