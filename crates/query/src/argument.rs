//! Declares a tool's arguments, and decodes them from what real clients send.

use seamline_model::{NodeKind, SymbolKind};
use serde_json::{Map, Value};

use crate::spelling::{did_you_mean, quoted};

const MAX_TEXT_BYTES: usize = 32 << 10;
const MAX_ITEMS: usize = 1000;

/// One named argument of a tool, or one key of an argument that is an object.
#[derive(Debug)]
pub struct Parameter {
    pub name: &'static str,
    pub help: &'static str,
    pub shape: Shape,
    pub required: bool,
    pub default: Option<Value>,
    /// Decodes a value only to see whether it will do.
    pub(crate) check: fn(Value) -> Result<(), String>,
}

#[derive(Debug)]
pub enum Shape {
    Text,
    Integer,
    Number,
    Boolean,
    Choice(Vec<&'static str>),
    List(Box<Shape>),
    Object(Vec<Parameter>),
    /// An object whose keys are the caller's.
    Pairs,
}

pub(crate) trait Argument: Sized {
    fn shape() -> Shape;

    /// The error completes a sentence that starts with the argument's name.
    fn decode(value: Value) -> Result<Self, String>;

    /// The value of an argument that is left out, where it may be.
    fn absent() -> Option<Self> {
        None
    }
}

/// Declares a struct whose fields are arguments: a one-line doc comment is the help, and `= literal` the default.
macro_rules! arguments {
    ($(#[$meta:meta])* $vis:vis struct $name:ident {
        $(#[doc = $help:literal] $field_vis:vis $field:ident: $ty:ty $(= $default:literal)?,)*
    }) => {
        $(#[$meta])*
        $vis struct $name {
            $(#[doc = $help] $field_vis $field: $ty,)*
        }

        impl $crate::argument::Argument for $name {
            fn shape() -> $crate::Shape {
                $crate::Shape::Object(vec![$($crate::argument::parameter::<$ty>(
                    stringify!($field),
                    $help,
                    None$(.or(Some($default.into())))?,
                )),*])
            }

            fn decode(value: serde_json::Value) -> Result<Self, String> {
                let mut fields = $crate::argument::Fields::new(value, &[$(stringify!($field)),*])?;
                Ok(Self { $($field: fields.take(stringify!($field), None$(.or(Some($default.into())))?)?,)* })
            }
        }
    };
}

/// Makes arguments of enums that derive `strum`'s `VariantArray` and `VariantNames`.
macro_rules! choices {
    ($($ty:ty),*) => {$(
        impl $crate::argument::Argument for $ty {
            fn shape() -> $crate::Shape {
                $crate::Shape::Choice(<Self as strum::VariantNames>::VARIANTS.to_vec())
            }

            fn decode(value: serde_json::Value) -> Result<Self, String> {
                let chosen = $crate::argument::choose(value, <Self as strum::VariantNames>::VARIANTS)?;
                Ok(<Self as strum::VariantArray>::VARIANTS[chosen])
            }
        }
    )*};
}

choices!(NodeKind, SymbolKind);

pub(crate) fn parameter<T: Argument>(name: &'static str, help: &'static str, default: Option<Value>) -> Parameter {
    let required = default.is_none() && T::absent().is_none();
    Parameter {
        name,
        help: help.trim(),
        shape: T::shape(),
        required,
        default,
        check: |value| T::decode(value).map(drop),
    }
}

/// The keys of an object, all of them known.
pub(crate) struct Fields(Map<String, Value>);

impl Fields {
    pub(crate) fn new(value: Value, known: &[&str]) -> Result<Self, String> {
        let mut fields = match unwrap_string(value) {
            Value::Object(fields) => fields,
            Value::Null => Map::new(),
            Value::String(text) if text.trim().is_empty() => Map::new(),
            other => return Err(expected("a JSON object", &other)),
        };
        fields.retain(|_, value| !value.is_null());
        match fields.keys().find(|key| !known.contains(&key.as_str())) {
            Some(key) => Err(format!(
                "does not take {}.{} It takes: {}.",
                quoted(key),
                did_you_mean(key, known.iter().copied()),
                known.join(", ")
            )),
            None => Ok(Self(fields)),
        }
    }

    pub(crate) fn into_map(self) -> Map<String, Value> {
        self.0
    }

    pub(crate) fn take<T: Argument>(&mut self, name: &str, default: Option<Value>) -> Result<T, String> {
        match self.0.remove(name).or(default) {
            Some(value) => T::decode(value).map_err(|problem| format!("has a bad `{name}`, which {problem}")),
            None => T::absent().ok_or_else(|| format!("needs `{name}`: {}.", T::shape().expectation())),
        }
    }
}

impl Shape {
    /// The names that a value, or each item of a list, is chosen from.
    pub fn choices(&self) -> Option<&[&'static str]> {
        match self {
            Self::Choice(names) => Some(names),
            Self::List(item) => item.choices(),
            _ => None,
        }
    }

    fn expectation(&self) -> String {
        match self {
            Self::Text => "a string".into(),
            Self::Integer => "a whole number, 0 or more".into(),
            Self::Number => "a number".into(),
            Self::Boolean => "true or false".into(),
            Self::Choice(names) => format!("one of {}", names.join(", ")),
            Self::List(item) => format!("a list, each item {}", item.expectation()),
            Self::Object(_) | Self::Pairs => "an object, which may be {}".into(),
        }
    }
}

/// Several clients send arrays, objects and numbers as strings of JSON.
fn unwrap_string(value: Value) -> Value {
    value.as_str().and_then(|text| serde_json::from_str(text).ok()).unwrap_or(value)
}

fn expected(what: &str, found: &Value) -> String {
    let found = found.as_str().map_or_else(|| found.to_string(), str::to_owned);
    format!("takes {what}, not {}.", quoted(&found))
}

fn misfit<T: Argument>(found: &Value) -> String {
    expected(&T::shape().expectation(), found)
}

/// The position of a name among `names`, whatever its case.
pub(crate) fn choose(value: Value, names: &[&str]) -> Result<usize, String> {
    let text = String::decode(value)?;
    names.iter().position(|name| name.eq_ignore_ascii_case(text.trim())).ok_or_else(|| {
        let nearest = did_you_mean(&text, names.iter().copied());
        format!("cannot be {}.{nearest} It takes: {}.", quoted(&text), names.join(", "))
    })
}

impl Argument for String {
    fn shape() -> Shape {
        Shape::Text
    }

    fn decode(value: Value) -> Result<Self, String> {
        match value {
            Value::String(text) if text.len() > MAX_TEXT_BYTES => {
                Err(format!("has {} bytes, over the limit of {} KiB. Shorten it.", text.len(), MAX_TEXT_BYTES >> 10))
            }
            Value::String(text) => Ok(text),
            Value::Number(number) => Ok(number.to_string()),
            Value::Array(mut items) if items.len() == 1 => Self::decode(items.remove(0)),
            other => Err(misfit::<Self>(&other)),
        }
    }
}

impl Argument for bool {
    fn shape() -> Shape {
        Shape::Boolean
    }

    fn decode(value: Value) -> Result<Self, String> {
        let spelled = || value.as_str()?.trim().to_lowercase().parse().ok();
        value.as_bool().or_else(spelled).ok_or_else(|| misfit::<Self>(&value))
    }

    fn absent() -> Option<Self> {
        Some(false)
    }
}

impl Argument for f64 {
    fn shape() -> Shape {
        Shape::Number
    }

    fn decode(value: Value) -> Result<Self, String> {
        let value = unwrap_string(value);
        value.as_f64().ok_or_else(|| misfit::<Self>(&value))
    }
}

impl Argument for usize {
    fn shape() -> Shape {
        Shape::Integer
    }

    fn decode(value: Value) -> Result<Self, String> {
        let value = unwrap_string(value);
        // Through a float, because some clients write every number as one.
        value.as_f64().and_then(|number| number.to_string().parse().ok()).ok_or_else(|| misfit::<Self>(&value))
    }
}

impl<T: Argument> Argument for Option<T> {
    fn shape() -> Shape {
        T::shape()
    }

    fn decode(value: Value) -> Result<Self, String> {
        T::decode(value).map(Some)
    }

    fn absent() -> Option<Self> {
        Some(None)
    }
}

impl<T: Argument> Argument for Vec<T> {
    fn shape() -> Shape {
        Shape::List(Box::new(T::shape()))
    }

    fn decode(value: Value) -> Result<Self, String> {
        match unwrap_string(value) {
            Value::Array(items) if items.len() > MAX_ITEMS => {
                Err(format!("has {} items, over the limit of {MAX_ITEMS}. Split the call.", items.len()))
            }
            Value::Array(items) => items.into_iter().filter(|item| !item.is_null()).map(T::decode).collect(),
            lone => Ok(vec![T::decode(lone)?]),
        }
    }

    fn absent() -> Option<Self> {
        Some(Self::new())
    }
}

/// Any JSON values, by name. Null is a value here.
pub(crate) struct Pairs(pub(crate) Map<String, Value>);

impl Argument for Pairs {
    fn shape() -> Shape {
        Shape::Pairs
    }

    fn decode(value: Value) -> Result<Self, String> {
        match unwrap_string(value) {
            Value::Object(pairs) => Ok(Self(pairs)),
            Value::String(text) if text.trim().is_empty() => Ok(Self(Map::new())),
            other => Err(misfit::<Self>(&other)),
        }
    }

    fn absent() -> Option<Self> {
        Some(Self(Map::new()))
    }
}

/// A required list, without repeats, in the order given.
pub(crate) struct NonEmpty<T>(pub(crate) Vec<T>);

impl<T: Argument + PartialEq> Argument for NonEmpty<T> {
    fn shape() -> Shape {
        Vec::<T>::shape()
    }

    fn decode(value: Value) -> Result<Self, String> {
        let items = Vec::<T>::decode(value)?;
        if items.is_empty() {
            return Err(format!("takes from 1 to {MAX_ITEMS} items, each {}.", T::shape().expectation()));
        }
        let mut distinct = Vec::new();
        for item in items {
            if !distinct.contains(&item) {
                distinct.push(item);
            }
        }
        Ok(Self(distinct))
    }
}
