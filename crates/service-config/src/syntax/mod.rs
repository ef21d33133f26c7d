//! Reads YAML and properties files into documents of flat keys.

mod properties;
pub mod yaml;

use std::borrow::Cow;
use std::sync::Arc;

use seamline_decode::{CONFLICT_REASON, first_sides};
use seamline_jvm_build::path;
use seamline_model::Extent;

use crate::config::Entry;
use crate::gaps::Gaps;
use yaml::{Node, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    Yaml,
    Properties,
    Dotenv,
    Nginx,
}

impl Format {
    pub(crate) fn of(file: &str) -> Option<Self> {
        match path::name(file).rsplit_once('.')?.1.to_ascii_lowercase().as_str() {
            "yml" | "yaml" => Some(Self::Yaml),
            "properties" => Some(Self::Properties),
            "env" => Some(Self::Dotenv),
            "conf" => Some(Self::Nginx),
            "template" => file.contains(".conf.").then_some(Self::Nginx),
            _ => None,
        }
    }
}

pub(crate) type Document = Vec<Entry>;

/// Makes the entries of one file.
pub(crate) struct Source {
    file: Arc<str>,
    /// Where each line starts, and then where the text ends.
    line_starts: Vec<u32>,
}

impl Source {
    pub(crate) fn new(file: &str, text: &str) -> Self {
        let after_breaks = text.match_indices('\n').map(|(at, _)| at + 1);
        let line_starts = [0].into_iter().chain(after_breaks).chain([text.len()]).map(|at| at as u32).collect();
        Self { file: file.into(), line_starts }
    }

    pub(crate) fn entry(&self, key: String, value: Option<&str>, line: u32, end_line: u32) -> Entry {
        let start = |index: u32| self.line_starts[(index as usize).min(self.line_starts.len() - 1)];
        let extent = Extent { line, end_line, start_byte: start(line.saturating_sub(1)), end_byte: start(end_line) };
        Entry::new(key, value, &self.file, extent)
    }

    fn flatten(&self, key: String, node: &Node, out: &mut Document) {
        match &node.value {
            Value::Scalar(text) => out.push(self.entry(key, Some(text), node.line, node.line)),
            Value::List(items) if items.is_empty() => out.push(self.entry(key, Some(""), node.line, node.line)),
            Value::List(items) => {
                items.iter().enumerate().for_each(|(index, item)| self.flatten(format!("{key}[{index}]"), item, out));
            }
            Value::Map(entries) => {
                let dot = if key.is_empty() { "" } else { "." };
                for (name, value) in entries {
                    self.flatten(format!("{key}{dot}{name}"), value, out);
                }
            }
        }
    }
}

fn without_conflicts<'t>(file: &str, text: &'t str, first_line: u32, gaps: &mut Gaps) -> Cow<'t, str> {
    let (text, conflicts) = first_sides(text);
    for line in conflicts {
        gaps.add(file, first_line + line - 1, CONFLICT_REASON);
    }
    text
}

pub(crate) fn documents(file: &str, text: &str, gaps: &mut Gaps) -> Vec<Document> {
    let source = Source::new(file, text);
    if Format::of(file) != Some(Format::Yaml) {
        return properties::parse(&without_conflicts(file, text, 1, gaps), &source, gaps);
    }
    let mut documents = Vec::new();
    for root in yaml::parse_part(file, text, 1, gaps) {
        match &root.value {
            Value::Map(_) => {
                let mut document = Vec::new();
                source.flatten(String::new(), &root, &mut document);
                documents.push(document);
            }
            Value::Scalar(text) if text.is_empty() => {}
            _ => gaps.add(file, root.line, "broken YAML: expected lines of `key: value`"),
        }
    }
    documents
}
