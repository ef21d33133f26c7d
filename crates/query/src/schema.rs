//! JSON Schemas of arguments, in the flat dialect that every client accepts.

use serde_json::{Map, Value};

use crate::{Parameter, Shape};

/// How much help a schema carries. A client pays for it in every conversation.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Help {
    None,
    /// On the arguments, but not on the keys of those that are objects.
    Arguments,
    All,
}

/// An object with more keys is spelt out where it is required, and the help of other tools points there.
const MANY_KEYS: usize = 8;

pub(crate) fn schema(shape: &Shape, help: Help) -> Map<String, Value> {
    let mut schema = Map::new();
    let type_name = match shape {
        Shape::Text | Shape::Choice(_) => "string",
        Shape::Integer => "integer",
        Shape::Number => "number",
        Shape::Boolean => "boolean",
        Shape::List(_) => "array",
        Shape::Object(_) | Shape::Pairs => "object",
    };
    schema.insert("type".into(), type_name.into());
    match shape {
        Shape::Choice(names) => schema.extend([("enum".into(), names.clone().into())]),
        Shape::List(item) => schema.extend([("items".into(), self::schema(item, help).into())]),
        Shape::Object(parameters) => {
            let properties = parameters.iter().map(|parameter| (parameter.name.to_owned(), property(parameter, help)));
            schema.insert("properties".into(), properties.collect());
            let required: Vec<_> = parameters.iter().filter(|it| it.required).map(|it| it.name).collect();
            if !required.is_empty() {
                schema.insert("required".into(), required.into());
            }
        }
        Shape::Text | Shape::Integer | Shape::Number | Shape::Boolean | Shape::Pairs => {}
    }
    schema
}

fn property(parameter: &Parameter, help: Help) -> Value {
    let mut property = schema(&parameter.shape, if help == Help::All { Help::All } else { Help::None });
    if help != Help::All
        && !parameter.required
        && matches!(&parameter.shape, Shape::Object(keys) if keys.len() > MANY_KEYS)
    {
        property.shift_remove("properties");
    }
    if let Some(default) = &parameter.default {
        property.insert("default".into(), default.clone());
    }
    if help != Help::None {
        property.insert("description".into(), parameter.help.into());
    }
    property.into()
}
