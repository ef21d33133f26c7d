//! The account of how a value was found.

use std::fmt;

use seamline_model::Str;

const MAX_STEPS: usize = 8;

/// The constants, methods and keys that a value came through. It holds names and never a value, hence no secret.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Derivation(Vec<Str>);

impl Derivation {
    pub fn of(step: impl Into<Str>) -> Self {
        Self(vec![step.into()])
    }

    pub fn and(&self, other: &Self) -> Self {
        let new = other.0.iter().filter(|step| !self.0.contains(step));
        Self(self.0.iter().chain(new).take(MAX_STEPS + 1).cloned().collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl fmt::Display for Derivation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.len() {
            0 => f.write_str("literal"),
            1..=MAX_STEPS => f.write_str(&self.0.join(", ")),
            _ => write!(f, "{}, ...", self.0[..MAX_STEPS].join(", ")),
        }
    }
}
