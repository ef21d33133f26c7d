//! Seamline's entry in a client's settings. All else in the file stays as it was written.

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstObject, CstRootNode};
use serde::Deserialize;
use serde_json::Value;
use toml_edit::{Array, DocumentMut, Item, Table, TableLike};

use super::client::Client;

const NAME: &str = "seamline";

#[derive(Default, PartialEq, Deserialize)]
#[serde(default)]
pub(crate) struct Entry {
    /// Empty in an entry that names a URL instead.
    pub(crate) command: String,
    pub(crate) args: Vec<String>,
}

impl Entry {
    pub(crate) fn flag(&self, name: &str) -> Option<&str> {
        let joined = self.args.iter().find_map(|arg| arg.strip_prefix(name)?.strip_prefix('='));
        joined.or_else(|| self.args.iter().skip_while(|arg| *arg != name).nth(1).map(String::as_str))
    }

    pub(super) fn set_flag(&mut self, name: &str, value: &str) {
        let Some(at) = self.args.iter().position(|arg| arg.split('=').next() == Some(name)) else {
            return self.args.extend([name, value].map(str::to_owned));
        };
        let end = if self.args[at] == name { (at + 2).min(self.args.len()) } else { at + 1 };
        self.args.splice(at..end, [name, value].map(str::to_owned));
    }
}

/// An error here completes a sentence that starts with the file's path.
pub(crate) enum Settings {
    Json(CstRootNode),
    Toml(DocumentMut),
}

impl Settings {
    pub(crate) fn parse(client: Client, text: &str) -> Result<Self, String> {
        if client == Client::Codex {
            let refusal = |error: toml_edit::TomlError| format!("is not valid: {}", error.to_string().trim_end());
            return text.parse().map(Self::Toml).map_err(refusal);
        }
        let options = ParseOptions {
            allow_loose_object_property_names: false,
            allow_missing_commas: false,
            allow_single_quoted_strings: false,
            ..ParseOptions::default()
        };
        CstRootNode::parse(text, &options).map(Self::Json).map_err(|error| format!("is not valid JSON: {error}"))
    }

    pub(crate) fn entry(&self, client: Client) -> Result<Option<Entry>, String> {
        let all = match self {
            Self::Json(root) => root.to_serde_value().unwrap_or_default(),
            Self::Toml(document) => toml::from_str(&document.to_string()).unwrap_or(Value::Null),
        };
        let entry = Option::deserialize(&all[client.conventions().servers][NAME]);
        entry.map_err(|error| format!("has a `{NAME}` entry that cannot be read: {error}"))
    }

    pub(super) fn with(self, client: Client, entry: &Entry) -> Result<String, String> {
        let conventions = client.conventions();
        let no_map = || format!("has something other than a map of servers under `{}`", conventions.servers);
        match self {
            Self::Json(root) => {
                let top = root.object_value_or_create().ok_or("does not hold a JSON object")?;
                let servers = top.object_value_or_create(conventions.servers).ok_or_else(no_map)?;
                let ours = servers.object_value_or_create(NAME).ok_or_else(no_map)?;
                if conventions.is_typed {
                    set(&ours, "type", "stdio".into());
                }
                set(&ours, "command", entry.command.as_str().into());
                set(&ours, "args", CstInputValue::Array(entry.args.iter().map(|arg| arg.as_str().into()).collect()));
                Ok(root.to_string())
            }
            Self::Toml(mut document) => {
                let servers = table_in(document.as_table_mut(), conventions.servers).ok_or_else(no_map)?;
                let ours = table_in(servers, NAME).ok_or_else(no_map)?;
                let args = entry.args.iter().collect::<Array>();
                for (key, mut value) in [("command", toml_edit::Value::from(&entry.command)), ("args", args.into())] {
                    match ours.get_mut(key).and_then(Item::as_value_mut) {
                        Some(old) => {
                            *value.decor_mut() = old.decor().clone();
                            *old = value;
                        }
                        None => drop(ours.insert(key, value.into())),
                    }
                }
                Ok(document.to_string())
            }
        }
    }

    /// Empty if nothing else is left.
    pub(super) fn without(self, client: Client) -> String {
        let key = client.conventions().servers;
        match self {
            Self::Json(root) => {
                let servers = root.object_value().and_then(|top| top.get(key));
                if let Some((property, map)) = servers.and_then(|it| it.object_value().map(|map| (it, map))) {
                    map.get(NAME).into_iter().for_each(jsonc_parser::cst::CstObjectProp::remove);
                    if is_empty_object(&map.to_string()) {
                        property.remove();
                    }
                }
                Some(root.to_string()).filter(|text| !is_empty_object(text)).unwrap_or_default()
            }
            Self::Toml(mut document) => {
                let removed = document.get_mut(key).and_then(Item::as_table_like_mut).and_then(|it| it.remove(NAME));
                // The parser takes all the comments above a heading for that table's, though they may end the last one.
                let above = removed.as_ref().and_then(|it| it.as_table()?.decor().prefix()?.as_str());
                let comments = above.map(str::trim_end).filter(|text| !text.is_empty());
                document.to_string() + &comments.map(|comments| format!("{comments}\n")).unwrap_or_default()
            }
        }
    }
}

fn set(object: &CstObject, key: &str, value: CstInputValue) {
    match object.get(key) {
        Some(property) => property.set_value(value),
        None => drop(object.append(key, value)),
    }
}

fn is_empty_object(text: &str) -> bool {
    text.split_whitespace().collect::<String>() == "{}"
}

fn table_in<'a>(parent: &'a mut dyn TableLike, key: &str) -> Option<&'a mut dyn TableLike> {
    if !parent.contains_key(key) {
        let mut table = Table::new();
        table.set_implicit(true);
        parent.insert(key, Item::Table(table));
    }
    parent.get_mut(key)?.as_table_like_mut()
}
