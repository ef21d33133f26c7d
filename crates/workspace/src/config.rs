//! Reads `seamline.toml`, strictly.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::ops::Range;

use seamline_jvm_build::path;
use seamline_model::{ServiceSetting, ServiceSettings};
use serde::Deserialize;
use toml::Spanned;
use toml::de::DeTable;

use crate::patterns::Patterns;
use crate::{ReadError, Root};

pub(crate) const CONFIG_FILE: &str = "seamline.toml";

/// For each top-level key, a valid use, which errors quote.
const EXAMPLES: &[(&str, &str)] = &[
    ("include", r#"include = ["generated/api"]"#),
    ("exclude", r#"exclude = ["legacy", "**/*Stub.java"]"#),
    ("generated_sources", "generated_sources = true"),
    ("profiles", r#"profiles = ["docker"]"#),
    ("check", r#"[check] with allow = ["web -> orders POST /orders"] below it"#),
    ("trace", "[trace] with max_depth = 4, or other arguments of the tool, below it"),
    ("usage", "[usage] with log = true below it"),
    ("services", r#"[services.billing] with paths = ["billing-api", "billing-core"], aliases or profiles below it"#),
];

#[derive(Debug, thiserror::Error)]
pub enum ConfigError {
    #[error("{CONFIG_FILE} {0}")]
    Unreadable(ReadError),
    #[error("{CONFIG_FILE}, line {line}: {problem}. {fix}")]
    Invalid { line: u32, problem: String, fix: String },
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Document {
    include: Vec<Spanned<String>>,
    exclude: Vec<Spanned<String>>,
    generated_sources: bool,
    profiles: Option<Vec<String>>,
    services: BTreeMap<String, ServiceSection>,
    check: CheckSection,
    trace: BTreeMap<Spanned<String>, serde_json::Value>,
    usage: UsageSection,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
struct UsageSection {
    log: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
struct CheckSection {
    allow: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
struct ServiceSection {
    paths: Vec<Spanned<String>>,
    aliases: Vec<String>,
    profiles: Option<Vec<String>>,
}

#[derive(Debug)]
pub(crate) struct Config {
    pub(crate) include: Patterns,
    pub(crate) exclude: Patterns,
    pub(crate) generated_sources: bool,
    /// By folder.
    pub(crate) services: BTreeMap<String, NamedService>,
    pub(crate) settings: ServiceSettings,
    pub(crate) allowed_seams: Vec<String>,
    pub(crate) tool_defaults: Vec<ToolDefault>,
    pub(crate) logs_usage: bool,
}

/// A default for an argument of a tool. Only the tool can tell whether it is valid.
#[derive(Debug)]
pub struct ToolDefault {
    pub tool: &'static str,
    pub key: String,
    pub value: serde_json::Value,
    pub line: u32,
}

impl ToolDefault {
    /// The tools that may have a table.
    pub const TOOLS: [&str; 1] = ["trace"];
}

#[derive(Debug)]
pub(crate) struct NamedService {
    pub(crate) name: String,
    pub(crate) line: u32,
}

impl Config {
    pub(crate) fn load(root: &Root) -> Result<Self, ConfigError> {
        let file = root.path().join(CONFIG_FILE);
        // `relative` follows a link, provided that it stays within the root.
        let target = file.is_symlink().then(|| root.relative(&file)).flatten();
        Self::of(seamline_decode::read(&target.map_or(file, |target| root.path().join(target)), None))
    }

    pub(crate) fn of(text: Result<String, ReadError>) -> Result<Self, ConfigError> {
        match text {
            Ok(text) => Self::parse(&text),
            Err(ReadError::Io(error)) if error.kind() == ErrorKind::NotFound => Self::parse(""),
            Err(error) => Err(ConfigError::Unreadable(error)),
        }
    }

    fn parse(text: &str) -> Result<Self, ConfigError> {
        if let Some(&line) = seamline_decode::first_sides(text).1.first() {
            let (problem, fix) = ("a merge conflict marker".to_owned(), "Resolve the conflict".to_owned());
            return Err(ConfigError::Invalid { line, problem, fix });
        }
        let document: Document =
            toml::from_str(text).map_err(|error| invalid(text, &error.span().unwrap_or(0..0), error.message()))?;
        let patterns = |globs: &[Spanned<String>]| {
            Patterns::new(globs.iter().map(|glob| glob.get_ref().as_str()))
                .map_err(|(index, problem)| invalid(text, &globs[index].span(), &problem))
        };
        let mut services = BTreeMap::new();
        for (name, section) in &document.services {
            for written in &section.paths {
                let refuse = |problem: &str| invalid(text, &written.span(), &format!("`{written}` {problem}"));
                let folder = path::resolve("", written.get_ref()).ok_or_else(|| refuse("is outside the root"))?;
                let service = NamedService { name: name.clone(), line: line_at(text, written.span().start) };
                if let Some(other) = services.insert(folder, service) {
                    return Err(refuse(&format!("already belongs to the service `{}`", other.name)));
                }
            }
        }
        let settings = document.services.into_iter().map(|(name, ServiceSection { paths, aliases, profiles })| {
            (name, ServiceSetting { has_paths: !paths.is_empty(), profiles, aliases })
        });
        let tool_defaults = ToolDefault::TOOLS.into_iter().zip([document.trace]).flat_map(|(tool, table)| {
            table.into_iter().map(move |(key, value)| {
                let line = line_at(text, key.span().start);
                ToolDefault { tool, key: key.into_inner(), value, line }
            })
        });
        Ok(Self {
            tool_defaults: tool_defaults.collect(),
            logs_usage: document.usage.log,
            settings: ServiceSettings { profiles: document.profiles, services: settings.collect() },
            include: patterns(&document.include)?,
            exclude: patterns(&document.exclude)?,
            allowed_seams: document.check.allow,
            generated_sources: document.generated_sources,
            services,
        })
    }
}

fn invalid(text: &str, span: &Range<usize>, problem: &str) -> ConfigError {
    let line = line_at(text, span.start);
    let Ok(table) = DeTable::parse(text) else {
        let written: String = text.lines().nth(line as usize - 1).unwrap_or_default().trim().chars().take(80).collect();
        let fix = "Correct the TOML syntax; text goes in straight quotes, and paths use `/`".to_owned();
        return ConfigError::Invalid { line, problem: format!("{problem}, in `{written}`"), fix };
    };
    let keys = keys_at(table.get_ref(), span.start);
    let fix = match EXAMPLES.iter().find(|(key, _)| keys.first() == Some(key)) {
        Some((_, example)) => format!("Write it like this: {example}"),
        None => "Rename or remove it".to_owned(),
    };
    ConfigError::Invalid { line, problem: format!("key `{}`: {problem}", keys.join(".")), fix }
}

/// The dotted key whose name or value lies at `offset`.
fn keys_at<'t>(table: &'t DeTable, offset: usize) -> Vec<&'t str> {
    for (key, value) in table {
        let mut keys = value.get_ref().as_table().map(|inner| keys_at(inner, offset)).unwrap_or_default();
        if !keys.is_empty() || key.span().contains(&offset) || value.span().contains(&offset) {
            keys.insert(0, key.get_ref());
            return keys;
        }
    }
    Vec::new()
}

fn line_at(text: &str, offset: usize) -> u32 {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count() as u32
}
