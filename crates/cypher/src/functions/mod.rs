//! The functions, as tables. A new one is a row.

mod elements;
mod lists;
mod numbers;
mod strings;

use crate::run::Machine;
use crate::{Result, Value};

type Body = fn(&Machine, &[Value]) -> Result<Value>;

pub(crate) struct Function {
    /// Its own name and then its aliases, with spaces between them.
    names: &'static str,
    pub(crate) least: usize,
    pub(crate) most: usize,
    /// Otherwise a null argument makes the result null.
    sees_nulls: bool,
    body: Body,
}

const fn function(names: &'static str, least: usize, most: usize, body: Body) -> Function {
    Function { names, least, most, sees_nulls: false, body }
}

impl Function {
    const fn seeing_nulls(self) -> Self {
        Self { sees_nulls: true, ..self }
    }

    pub(crate) fn name(&self) -> &'static str {
        self.names.split(' ').next().unwrap_or_default()
    }

    pub(crate) fn call(&self, machine: &Machine, arguments: &[Value]) -> Result<Value> {
        if !self.sees_nulls && arguments.iter().any(Value::is_null) {
            return Ok(Value::Null);
        }
        (self.body)(machine, arguments).map_err(|mut error| {
            if let crate::Problem::Invalid(message) = &mut *error.problem {
                *message = format!("in `{}`: {message}", self.name());
            }
            error
        })
    }
}

pub(crate) fn all() -> impl Iterator<Item = &'static Function> {
    [elements::ALL, lists::ALL, numbers::ALL, strings::ALL].into_iter().flatten()
}

pub(crate) fn named(name: &str) -> Option<&'static Function> {
    all().find(|function| function.names.split(' ').any(|known| known.eq_ignore_ascii_case(name)))
}
