//! The values of a query. Cloning one copies a pointer at most.

use std::ops::Deref;
use std::rc::Rc;

use crate::memory::{self, Charge};
use crate::{Error, Node, Relationship, Result};

/// What an allocation costs beyond its contents.
const OVERHEAD: usize = 32;

/// `==`, hashing and ordering are those of `DISTINCT` and `ORDER BY`, in which null equals null.
#[derive(Debug, Clone, Default)]
pub enum Value {
    #[default]
    Null,
    Boolean(bool),
    Integer(i64),
    Float(f64),
    Text(Text),
    List(Shared<Value>),
    /// Sorted by key.
    Map(Shared<(Text, Value)>),
    Node(Node),
    Relationship(Relationship),
    /// Nodes and relationships in turn, with a node at each end.
    Path(Shared<Value>),
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Text(Rc<str>);

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        memory::take(OVERHEAD + text.len());
        Self(text.into())
    }
}

impl Drop for Text {
    fn drop(&mut self) {
        if Rc::strong_count(&self.0) == 1 {
            memory::release(OVERHEAD + self.0.len());
        }
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

/// The items of a list, a map or a path.
#[derive(Debug, Clone)]
pub struct Shared<T>(Rc<Items<T>>);

#[derive(Debug)]
struct Items<T> {
    all: Box<[T]>,
    weight: usize,
    depth: usize,
    _charge: Charge,
}

impl<T> Shared<T> {
    fn new(items: Vec<T>, value: impl Fn(&T) -> &Value) -> Self {
        let weight = items.iter().map(|item| value(item).weight()).fold(0, usize::saturating_add);
        let depth = 1 + items.iter().map(|item| value(item).depth()).max().unwrap_or(0);
        let charge = Charge::of(3 * OVERHEAD + size_of_val(&*items));
        Self(Rc::new(Items { all: items.into(), weight, depth, _charge: charge }))
    }
}

impl<T> Deref for Shared<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0.all
    }
}

impl Shared<(Text, Value)> {
    pub(crate) fn entry(&self, key: &str) -> Value {
        self.binary_search_by(|(known, _)| (**known).cmp(key)).map_or(Value::Null, |at| self[at].1.clone())
    }
}

impl Value {
    pub fn list(items: impl IntoIterator<Item: Into<Self>>) -> Self {
        Self::List(Shared::new(items.into_iter().map(Into::into).collect(), |item| item))
    }

    /// The last entry for a key counts.
    pub fn map(mut entries: Vec<(Text, Self)>) -> Self {
        entries.reverse();
        entries.sort_by(|a, b| a.0.cmp(&b.0));
        entries.dedup_by(|a, b| a.0 == b.0);
        Self::Map(Shared::new(entries, |(_, value)| value))
    }

    pub(crate) fn path(elements: Vec<Self>) -> Self {
        Self::Path(Shared::new(elements, |element| element))
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    /// Its bytes if nothing in it were shared, which bounds the work of comparing or printing it.
    pub(crate) fn weight(&self) -> usize {
        size_of::<Self>().saturating_add(match self {
            Self::Text(text) => text.len(),
            Self::List(items) | Self::Path(items) => items.0.weight,
            Self::Map(entries) => entries.0.weight,
            _ => 0,
        })
    }

    pub(crate) fn depth(&self) -> usize {
        match self {
            Self::List(items) | Self::Path(items) => items.0.depth,
            Self::Map(entries) => entries.0.depth,
            _ => 0,
        }
    }

    pub(crate) fn type_name(&self) -> &'static str {
        match self {
            Self::Null => "null",
            Self::Boolean(_) => "a boolean",
            Self::Integer(_) => "an integer",
            Self::Float(_) => "a float",
            Self::Text(_) => "a string",
            Self::List(_) => "a list",
            Self::Map(_) => "a map",
            Self::Node(_) => "a node",
            Self::Relationship(_) => "a relationship",
            Self::Path(_) => "a path",
        }
    }

    pub(crate) fn misfit(&self, expected: &str) -> Error {
        Error::invalid(format!("expected {expected}, but got {}", self.type_name()))
    }

    /// `None` for null.
    pub(crate) fn truth(&self) -> Result<Option<bool>> {
        match self {
            Self::Null => Ok(None),
            Self::Boolean(truth) => Ok(Some(*truth)),
            other => Err(other.misfit("a boolean")),
        }
    }

    pub(crate) fn text(&self) -> Result<&str> {
        if let Self::Text(text) = self { Ok(text) } else { Err(self.misfit("a string")) }
    }

    pub(crate) fn integer(&self) -> Result<i64> {
        if let Self::Integer(integer) = self { Ok(*integer) } else { Err(self.misfit("an integer")) }
    }

    pub(crate) fn count(&self) -> Result<usize> {
        let integer = self.integer()?;
        usize::try_from(integer).map_err(|_| Error::invalid(format!("expected 0 or more, but got {integer}")))
    }

    pub(crate) fn number(&self) -> Result<f64> {
        match self {
            Self::Integer(integer) => Ok(*integer as f64),
            Self::Float(float) => Ok(*float),
            other => Err(other.misfit("a number")),
        }
    }

    pub(crate) fn items(&self) -> Result<&[Self]> {
        if let Self::List(items) = self { Ok(items) } else { Err(self.misfit("a list")) }
    }

    /// A list's items, or any other value as a list of one.
    pub(crate) fn as_items(&self) -> &[Self] {
        if let Self::List(items) = self { items } else { std::slice::from_ref(self) }
    }

    /// As `toString` gives it.
    pub(crate) fn spelled(&self) -> Result<String> {
        match self {
            Self::Boolean(truth) => Ok(truth.to_string()),
            Self::Integer(integer) => Ok(integer.to_string()),
            Self::Float(float) => Ok(format!("{float:?}")),
            Self::Text(text) => Ok(text.to_string()),
            other => Err(other.misfit("a string, a number or a boolean")),
        }
    }
}

macro_rules! conversions {
    ($($ty:ty => $convert:expr,)*) => {$(
        impl From<$ty> for Value {
            fn from(value: $ty) -> Self {
                $convert(value)
            }
        }
    )*};
}

conversions! {
    bool => Self::Boolean,
    i64 => Self::Integer,
    u32 => |count: u32| Self::Integer(count.into()),
    usize => |count: usize| Self::Integer(i64::try_from(count).unwrap_or(i64::MAX)),
    f64 => Self::Float,
    &str => |text: &str| Self::Text(text.into()),
    String => |text: String| Self::Text(text.as_str().into()),
    &Value => Self::clone,
    Relationship => Self::Relationship,
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}
