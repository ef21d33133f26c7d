//! Reads `lombok.config` files.

use seamline_model::Str;
use serde::{Deserialize, Serialize};

/// The settings of `lombok.config` that change what is declared.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct LombokConfig {
    pub(super) fluent: Option<bool>,
    pub(super) chain: Option<bool>,
    pub(super) prefixes: Vec<Str>,
    pub(super) capitalization: Option<Str>,
    pub(super) no_is_prefix: Option<bool>,
    pub(super) copyable_annotations: Vec<Str>,
    pub(super) builder_class_name: Option<Str>,
    pub(super) default_private: Option<bool>,
    pub(super) default_final: Option<bool>,
    pub(super) extra_private_constructor: Option<bool>,
    pub(super) field_names_type: Option<Str>,
    pub(super) field_names_uppercase: Option<bool>,
    pub(super) log_field_name: Option<Str>,
    pub(super) log_field_is_static: Option<bool>,
    pub(super) custom_log: Option<Str>,
}

enum Setting<'a> {
    Flag(&'a mut Option<bool>),
    Text(&'a mut Option<Str>),
    List(&'a mut Vec<Str>),
}

#[derive(Clone, Copy)]
enum Change<'a> {
    Set(&'a str),
    Add(&'a str),
    Remove(&'a str),
    Clear,
}

impl LombokConfig {
    /// From the texts of the `lombok.config` files in a source file's folder and above it, the nearest first.
    /// Lines that Lombok would not understand are passed over, as are `import`s.
    pub fn from_files<'a>(nearest_first: impl IntoIterator<Item = &'a str>) -> Self {
        let mut files = Vec::new();
        for text in nearest_first {
            files.push(text);
            if changes(text).any(stops_bubbling) {
                break;
            }
        }
        let mut config = Self::default();
        for (key, change) in files.into_iter().rev().flat_map(changes) {
            if let Some(setting) = config.setting(key) {
                setting.apply(change);
            }
        }
        config
    }

    fn setting(&mut self, key: &str) -> Option<Setting<'_>> {
        Some(match key.to_ascii_lowercase().strip_prefix("lombok.")? {
            "accessors.fluent" => Setting::Flag(&mut self.fluent),
            "accessors.chain" => Setting::Flag(&mut self.chain),
            "accessors.prefix" => Setting::List(&mut self.prefixes),
            "accessors.capitalization" => Setting::Text(&mut self.capitalization),
            "getter.noisprefix" => Setting::Flag(&mut self.no_is_prefix),
            "copyableannotations" => Setting::List(&mut self.copyable_annotations),
            "builder.classname" => Setting::Text(&mut self.builder_class_name),
            "fielddefaults.defaultprivate" => Setting::Flag(&mut self.default_private),
            "fielddefaults.defaultfinal" => Setting::Flag(&mut self.default_final),
            "noargsconstructor.extraprivate" => Setting::Flag(&mut self.extra_private_constructor),
            "fieldnameconstants.innertypename" => Setting::Text(&mut self.field_names_type),
            "fieldnameconstants.uppercase" => Setting::Flag(&mut self.field_names_uppercase),
            "log.fieldname" => Setting::Text(&mut self.log_field_name),
            "log.fieldisstatic" => Setting::Flag(&mut self.log_field_is_static),
            "log.custom.declaration" => Setting::Text(&mut self.custom_log),
            _ => return None,
        })
    }
}

impl Setting<'_> {
    fn apply(self, change: Change) {
        match (self, change) {
            (Self::Flag(flag), Change::Set(value)) => *flag = Some(value.eq_ignore_ascii_case("true")),
            (Self::Flag(flag), Change::Clear) => *flag = None,
            (Self::Text(text), Change::Set(value)) => *text = Some(value.into()),
            (Self::Text(text), Change::Clear) => *text = None,
            (Self::List(list), Change::Add(value)) => list.push(value.into()),
            (Self::List(list), Change::Remove(value)) => list.retain(|item| item != value),
            (Self::List(list), Change::Clear) => list.clear(),
            _ => {}
        }
    }
}

fn stops_bubbling((key, change): (&str, Change)) -> bool {
    key.eq_ignore_ascii_case("config.stopBubbling")
        && matches!(change, Change::Set(value) if value.eq_ignore_ascii_case("true"))
}

fn changes(text: &str) -> impl Iterator<Item = (&str, Change<'_>)> {
    text.lines().map(str::trim).filter(|line| !line.starts_with('#')).filter_map(|line| {
        if let Some(key) = line.strip_prefix("clear ") {
            return Some((key.trim(), Change::Clear));
        }
        let (key, value) = line.split_once('=')?;
        let change = match key.chars().next_back()? {
            '+' => Change::Add(value.trim()),
            '-' => Change::Remove(value.trim()),
            _ => Change::Set(value.trim()),
        };
        Some((key.trim_end_matches(['+', '-']).trim(), change))
    })
}
