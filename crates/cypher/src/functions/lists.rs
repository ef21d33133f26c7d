//! Functions of lists, and of nulls.

use open_cypher::ast::BinaryOperator;
use rustc_hash::FxHashSet;

use super::{Function, function};
use crate::compare::{equals, is_in};
use crate::run::Machine;
use crate::{Error, Result, Value};

pub(super) static ALL: &[Function] = &[
    function("coalesce ifnull", 1, usize::MAX, |_, it| Ok(it.iter().find(|value| !value.is_null()).into()))
        .seeing_nulls(),
    function("nullIf", 2, 2, |_, it| Ok((equals(&it[0], &it[1]) != Some(true)).then_some(&it[0]).into()))
        .seeing_nulls(),
    function("size length len", 1, 1, |_, it| Ok(size(&it[0])?.into())),
    function("isEmpty", 1, 1, |_, it| Ok((size(&it[0])? == 0).into())),
    function("head", 1, 1, |_, it| Ok(it[0].items()?.first().into())),
    function("last", 1, 1, |_, it| Ok(it[0].items()?.last().into())),
    function("tail", 1, 1, |_, it| Ok(Value::list(it[0].items()?.iter().skip(1)))),
    function("reverse list_reverse", 1, 1, |_, it| match &it[0] {
        Value::Text(text) => Ok(text.chars().rev().collect::<String>().into()),
        list => Ok(Value::list(list.items()?.iter().rev())),
    }),
    function("range", 2, 3, range),
    function("list_contains list_has array_contains", 2, 2, |_, it| Ok(is_in(&it[1], it[0].items()?).into())),
    function("list_concat list_cat", 2, 2, |machine, it| {
        it[0].items().and(it[1].items())?;
        machine.binary(BinaryOperator::Add, &it[0], &it[1])
    }),
    function("list_sort", 1, 1, |_, it| {
        let mut items = it[0].items()?.to_vec();
        items.sort();
        Ok(Value::list(items))
    }),
    function("list_distinct", 1, 1, |_, it| {
        let mut seen = FxHashSet::default();
        Ok(Value::list(it[0].items()?.iter().filter(|item| !item.is_null() && seen.insert(*item))))
    }),
];

fn size(of: &Value) -> Result<usize> {
    match of {
        Value::Text(text) => Ok(text.chars().count()),
        Value::List(items) => Ok(items.len()),
        Value::Map(entries) => Ok(entries.len()),
        Value::Path(elements) => Ok(elements.len() / 2),
        other => Err(other.misfit("a string, a list or a path")),
    }
}

fn range(machine: &Machine, arguments: &[Value]) -> Result<Value> {
    let (first, last) = (arguments[0].integer()?, arguments[1].integer()?);
    let step = arguments.get(2).map_or(Ok(1), Value::integer)?;
    if step == 0 {
        return Err(Error::invalid("the step cannot be 0"));
    }
    let steps = (first == last || (first < last) == (step > 0)).then(|| first.abs_diff(last) / step.unsigned_abs());
    let length = steps.map_or(0, |steps| usize::try_from(steps).unwrap_or(usize::MAX).saturating_add(1));
    machine.reserve(length.saturating_mul(size_of::<Value>()))?;
    let mut items = Vec::with_capacity(length);
    items.extend(std::iter::successors(Some(first), |item| item.checked_add(step)).take(length).map(Value::Integer));
    Ok(Value::list(items))
}
