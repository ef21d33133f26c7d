//! Operators on values.

use std::cmp::Ordering;

use open_cypher::ast::{BinaryOperator as Operator, UnaryOperator};
use regex::Regex;

use super::Machine;
use crate::compare::{all, equals, holds, is_in};
use crate::{Error, Result, Value};

pub(crate) fn overflow() -> Error {
    Error::invalid("an integer overflowed")
}

pub(super) fn unary(operator: UnaryOperator, value: &Value) -> Result<Value> {
    Ok(match (operator, value) {
        (_, Value::Null) => Value::Null,
        (UnaryOperator::Not, _) => value.truth()?.map(|truth| !truth).into(),
        (UnaryOperator::Minus, Value::Integer(integer)) => integer.checked_neg().ok_or_else(overflow)?.into(),
        (UnaryOperator::Minus, _) => (-value.number()?).into(),
        _ => value.number().map(|_| value.clone())?,
    })
}

impl Machine<'_> {
    pub(crate) fn binary(&self, operator: Operator, a: &Value, b: &Value) -> Result<Value> {
        let not = |truth: Option<bool>| truth.map(|truth| !truth);
        let texts = if let (Value::Text(a), Value::Text(b)) = (a, b) { Some((&**a, &**b)) } else { None };
        let truth = match operator {
            Operator::And => all([a.truth()?, b.truth()?]),
            Operator::Or => not(all([not(a.truth()?), not(b.truth()?)])),
            Operator::Xor => a.truth()?.zip(b.truth()?).map(|(a, b)| a != b),
            Operator::In if !b.is_null() => is_in(a, b.items()?),
            _ if a.is_null() || b.is_null() => None,
            Operator::Equal => equals(a, b),
            Operator::NotEqual => not(equals(a, b)),
            Operator::Less => holds(a, b, Ordering::is_lt),
            Operator::LessEqual => holds(a, b, Ordering::is_le),
            Operator::Greater => holds(a, b, Ordering::is_gt),
            Operator::GreaterEqual => holds(a, b, Ordering::is_ge),
            Operator::StartsWith => texts.map(|(text, part)| text.starts_with(part)),
            Operator::EndsWith => texts.map(|(text, part)| text.ends_with(part)),
            Operator::Contains => texts.map(|(text, part)| text.contains(part)),
            Operator::RegexMatch => {
                texts.map(|(text, pattern)| self.search(text, pattern, true, Regex::is_match)).transpose()?
            }
            Operator::Add | Operator::Concat => return self.add_values(a, b),
            _ => return arithmetic(operator, a, b),
        };
        Ok(truth.into())
    }

    fn add_values(&self, a: &Value, b: &Value) -> Result<Value> {
        match (a, b) {
            (Value::List(_), _) | (_, Value::List(_)) => {
                self.reserve(size_of_val(a.as_items()) + size_of_val(b.as_items()))?;
                Ok(Value::list(a.as_items().iter().chain(b.as_items())))
            }
            (Value::Text(_), _) | (_, Value::Text(_)) => {
                self.reserve(2 * (a.weight() + b.weight()))?;
                Ok((a.spelled()? + &b.spelled()?).into())
            }
            _ => arithmetic(Operator::Add, a, b),
        }
    }
}

fn arithmetic(operator: Operator, a: &Value, b: &Value) -> Result<Value> {
    if let (&Value::Integer(a), &Value::Integer(b)) = (a, b)
        && operator != Operator::Power
    {
        let result = match operator {
            Operator::Add => a.checked_add(b),
            Operator::Subtract => a.checked_sub(b),
            Operator::Multiply => a.checked_mul(b),
            _ if b == 0 => return Err(Error::invalid("an integer was divided by zero")),
            Operator::Divide => a.checked_div(b),
            _ => Some(a.wrapping_rem(b)),
        };
        return result.map(Value::Integer).ok_or_else(overflow);
    }
    let (a, b) = (a.number()?, b.number()?);
    Ok(Value::Float(match operator {
        Operator::Add => a + b,
        Operator::Subtract => a - b,
        Operator::Multiply => a * b,
        Operator::Divide => a / b,
        Operator::Power => a.powf(b),
        _ => a % b,
    }))
}

/// A negative index counts from the end. `None` before the start.
fn position(length: usize, index: i64) -> Option<usize> {
    let distance = usize::try_from(index.unsigned_abs()).unwrap_or(usize::MAX);
    if index < 0 { length.checked_sub(distance) } else { Some(distance) }
}

pub(super) fn item(items: &[Value], index: i64) -> Value {
    position(items.len(), index).and_then(|at| items.get(at)).into()
}

/// `parts` are the list and its two bounds.
pub(super) fn slice(parts: &[Value]) -> Result<Value> {
    if parts.iter().any(Value::is_null) {
        return Ok(Value::Null);
    }
    let items = parts[0].items()?;
    let bound = |bound: &Value| Ok::<_, Error>(position(items.len(), bound.integer()?).unwrap_or(0).min(items.len()));
    Ok(Value::list(items.get(bound(&parts[1])?..bound(&parts[2])?).unwrap_or_default()))
}
