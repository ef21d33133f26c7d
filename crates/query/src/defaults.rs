//! A project's own defaults for a tool's arguments, which lie under those of each call.

use serde_json::{Map, Value};

use crate::Parameter;
use crate::argument::Fields;
use crate::failure::{Cause, Failure, Result};
use crate::notes::Notes;
use crate::spelling::{did_you_mean, quoted};
use crate::text::joined;

/// One key of the table that `seamline.toml` has for a tool.
pub struct Setting {
    pub key: String,
    pub value: Value,
    pub line: u32,
}

/// The settings that one call leaves in force.
pub(crate) struct Defaults(Vec<Setting>);

impl Defaults {
    /// A bad setting is refused even where the call overrules it, so that it can't go unnoticed.
    pub(crate) fn under(
        given: &Map<String, Value>,
        mut settings: Vec<Setting>,
        tool: &str,
        parameters: &[Parameter],
        overrules: &[[&str; 2]],
    ) -> Result<Self> {
        for setting in &settings {
            check(setting, parameters).map_err(|problem| {
                Failure::new(format!("seamline.toml, line {}: key `{tool}.{}` {problem}", setting.line, setting.key))
            })?;
        }
        let is_overruled = |key: &str| {
            given.contains_key(key) || overrules.iter().any(|&[by, other]| other == key && given.contains_key(by))
        };
        settings.retain(|setting| !is_overruled(&setting.key));
        Ok(Self(settings))
    }

    pub(crate) fn fill(&self, mut given: Map<String, Value>) -> Value {
        given.extend(self.0.iter().map(|setting| (setting.key.clone(), setting.value.clone())));
        given.into()
    }

    /// The schema shows the built-in defaults, so a caller can't know of these.
    pub(crate) fn mention(&self, notes: &mut Notes) {
        if !self.0.is_empty() {
            let settings = self.0.iter().map(|Setting { key, value, .. }| match value.to_string() {
                value if value.len() <= 60 => format!("{key}={value}"),
                _ => key.clone(),
            });
            notes.advise(format!("From seamline.toml: {}.", joined(settings, ", ")));
        }
    }

    /// Says where an argument came from that a failure speaks of and the caller never gave.
    pub(crate) fn blame(&self, mut failure: Failure) -> Failure {
        let mut words = failure.message.split(|c: char| !c.is_alphanumeric() && c != '_');
        let blamed = words.find_map(|word| self.0.iter().find(|setting| setting.is_named(word)));
        if let (Cause::Other, Some(Setting { key, line, .. })) = (&failure.cause, blamed) {
            failure.message = format!("{} `{key}` is set in seamline.toml, line {line}.", failure.message);
        }
        failure
    }
}

impl Setting {
    fn is_named(&self, word: &str) -> bool {
        self.key == word || self.value.get(word).is_some()
    }
}

/// The error completes a sentence that starts with the key.
fn check(Setting { key, value, .. }: &Setting, parameters: &[Parameter]) -> Result<(), String> {
    let optional = parameters.iter().filter(|parameter| !parameter.required).map(|parameter| parameter.name);
    match parameters.iter().find(|parameter| parameter.name == key) {
        Some(parameter) if parameter.required => {
            Err(format!("can have no default, since each call gives its own {}. Remove it.", quoted(key)))
        }
        Some(parameter) => (parameter.check)(value.clone()),
        None => Err(format!(
            "is not an argument of the tool.{} It takes: {}.",
            did_you_mean(key, optional.clone()),
            joined(optional, ", ")
        )),
    }
}

/// The arguments of a call, by name.
pub(crate) fn given(arguments: &Value, parameters: &[Parameter]) -> Result<Map<String, Value>, String> {
    let known: Vec<_> = parameters.iter().map(|parameter| parameter.name).collect();
    Fields::new(arguments.clone(), &known).map(Fields::into_map)
}
