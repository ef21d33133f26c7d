//! Functions of numbers, and conversions.

use super::{Function, function};
use crate::run::operators::overflow;
use crate::{Result, Value};

pub(super) static ALL: &[Function] = &[
    function("abs", 1, 1, |_, it| match it[0] {
        Value::Integer(integer) => integer.checked_abs().map(Value::Integer).ok_or_else(overflow),
        _ => float(it, f64::abs),
    }),
    function("sign", 1, 1, |_, it| it[0].number().map(|it| (i64::from(it > 0.0) - i64::from(it < 0.0)).into())),
    function("ceil ceiling", 1, 1, |_, it| float(it, f64::ceil)),
    function("floor", 1, 1, |_, it| float(it, f64::floor)),
    function("round", 1, 2, |_, it| {
        let scale = 10_f64.powf(it.get(1).map_or(Ok(0), Value::integer)?.clamp(-300, 300) as f64);
        float(it, |number| (number * scale).round() / scale)
    }),
    function("sqrt", 1, 1, |_, it| float(it, f64::sqrt)),
    function("exp", 1, 1, |_, it| float(it, f64::exp)),
    function("log ln", 1, 1, |_, it| float(it, f64::ln)),
    function("log10", 1, 1, |_, it| float(it, f64::log10)),
    function("pow", 2, 2, |_, it| Ok(it[0].number()?.powf(it[1].number()?).into())),
    function("toInteger to_int64", 1, 1, |_, it| match &it[0] {
        Value::Integer(_) => Ok(it[0].clone()),
        Value::Boolean(truth) => Ok(i64::from(*truth).into()),
        Value::Text(text) => Ok(text.trim().parse().ok().or_else(|| whole(text.trim().parse().ok()?)).into()),
        other => whole(other.number()?).map(Value::Integer).ok_or_else(overflow),
    }),
    function("toFloat to_double", 1, 1, |_, it| match &it[0] {
        Value::Text(text) => Ok(text.trim().parse::<f64>().ok().into()),
        _ => float(it, |number| number),
    }),
    function("toBoolean", 1, 1, |_, it| match &it[0] {
        Value::Text(text) => Ok(text.trim().to_lowercase().parse::<bool>().ok().into()),
        Value::Integer(integer) => Ok((*integer != 0).into()),
        other => Ok(other.truth()?.into()),
    }),
];

fn float(arguments: &[Value], apply: impl Fn(f64) -> f64) -> Result<Value> {
    Ok(apply(arguments[0].number()?).into())
}

fn whole(number: f64) -> Option<i64> {
    i64::try_from(number as i128).ok().filter(|_| !number.is_nan())
}
