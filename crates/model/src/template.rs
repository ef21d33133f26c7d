//! A string of which only parts may be known.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::Str;

/// No part is empty text, and no two texts are adjacent.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Template(Vec<Part>);

#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Part {
    Text(String),
    /// With the name of what could not be known: a parameter, a call, a key of the configuration.
    Hole(Str),
}

impl Template {
    pub fn hole(name: impl Into<Str>) -> Self {
        Self(vec![Part::Hole(name.into())])
    }

    pub fn parts(&self) -> &[Part] {
        &self.0
    }

    pub fn push(&mut self, part: Part) {
        match (self.0.last_mut(), part) {
            (_, Part::Text(text)) if text.is_empty() => {}
            (Some(Part::Text(last)), Part::Text(text)) => last.push_str(&text),
            (_, part) => self.0.push(part),
        }
    }

    /// The whole string, if it has no hole.
    pub fn known(&self) -> Option<&str> {
        match &self.0[..] {
            [] => Some(""),
            [Part::Text(text)] => Some(text),
            _ => None,
        }
    }
}

impl From<&str> for Template {
    fn from(text: &str) -> Self {
        [Part::Text(text.to_owned())].into_iter().collect()
    }
}

impl Extend<Part> for Template {
    fn extend<I: IntoIterator<Item = Part>>(&mut self, parts: I) {
        parts.into_iter().for_each(|part| self.push(part));
    }
}

impl FromIterator<Part> for Template {
    fn from_iter<I: IntoIterator<Item = Part>>(parts: I) -> Self {
        let mut template = Self::default();
        template.extend(parts);
        template
    }
}

/// A hole is written `{name}`.
impl fmt::Display for Template {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|part| match part {
            Part::Text(text) => f.write_str(text),
            Part::Hole(name) => write!(f, "{{{name}}}"),
        })
    }
}
