//! Patterns: motifs, role clusters and analogies with a label and evidence, in `patterns.jsonl` and `evidence.jsonl`.

use std::io::Write;
use std::path::Path;

use rustc_hash::FxHashMap;
use seamline_model::Key;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::manifest::FORMAT;
use crate::{Error, Result, folder};

const PATTERNS: &str = "patterns.jsonl";
const EVIDENCE: &str = "evidence.jsonl";

#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    strum::VariantArray,
    strum::VariantNames,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum SourceKind {
    Motif,
    RoleCluster,
    Analogy,
}

/// Who named a pattern.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::VariantArray, strum::VariantNames,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum LabelKind {
    /// The build, from roles and structure.
    Derived,
    Model,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Pattern {
    #[serde(rename = "pattern_id")]
    pub id: String,
    pub source_kind: SourceKind,
    pub source_ref: String,
    pub label_kind: LabelKind,
    pub label: String,
    pub description: String,
    pub confidence: f64,
    /// The derived label and description, where a model's took their place.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub derived: Option<[String; 2]>,
    /// Symbol ids. Those of an analogy come in pairs.
    pub instances: Vec<String>,
    /// The repo of each instance.
    pub instance_repos: Vec<String>,
    /// Whether the latest build no longer found what a model once named.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub retired: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub llm_model: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub llm_temperature: Option<f64>,
    pub prompt_version: String,
    /// When a model named it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub generated_at: Option<String>,
    #[serde(skip)]
    pub evidence: Vec<Evidence>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Evidence {
    pub evidence_id: String,
    pub symbol_id: String,
    pub repo: String,
    pub file: String,
    pub line_range: LineRange,
    pub snippet: String,
    /// The symbol's qualified name.
    pub context: String,
    /// How it takes part in the pattern.
    pub reason: String,
}

/// Both ends are included.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct LineRange {
    pub start: u32,
    pub end: u32,
}

impl Pattern {
    /// The part after `@` tells one labeller's name for a source from another's.
    pub(crate) fn id_of(kind: SourceKind, source_ref: &str, prompt_version: &str, model: &str) -> String {
        let prefix = if kind == SourceKind::RoleCluster { "role".to_owned() } else { kind.to_string() };
        format!("{prefix}:{source_ref}@{:016x}", Key::of(source_ref).and(Key::of(prompt_version)).and(Key::of(model)).0)
    }

    /// The distinct repos of its instances, sorted.
    pub fn repos(&self) -> Vec<&str> {
        let mut repos: Vec<_> = self.instance_repos.iter().map(String::as_str).collect();
        repos.sort_unstable();
        repos.dedup();
        repos
    }
}

#[derive(Serialize)]
struct PatternLine<'a> {
    #[serde(flatten)]
    pattern: &'a Pattern,
    evidence_ids: Vec<&'a str>,
    schema_version: u64,
}

#[derive(Serialize, Deserialize)]
struct EvidenceLine<E> {
    pattern_id: String,
    #[serde(flatten)]
    evidence: E,
    schema_version: u64,
}

pub(crate) fn write(draft: &Path, patterns: &[Pattern]) -> Result<()> {
    let lines = patterns.iter().map(|pattern| PatternLine {
        pattern,
        evidence_ids: pattern.evidence.iter().map(|it| it.evidence_id.as_str()).collect(),
        schema_version: FORMAT,
    });
    write_lines(&draft.join(PATTERNS), lines)?;
    let lines = patterns.iter().flat_map(|pattern| {
        let line = |evidence| EvidenceLine { pattern_id: pattern.id.clone(), evidence, schema_version: FORMAT };
        pattern.evidence.iter().map(line)
    });
    write_lines(&draft.join(EVIDENCE), lines)
}

/// Evidence is joined by its pattern's source, so the two files agree even if only one has been relabelled yet.
pub(crate) fn read(live: &Path) -> Result<Vec<Pattern>> {
    let source = |pattern_id: &str| Key::of(pattern_id.split('@').next().unwrap_or_default());
    let mut evidence: FxHashMap<Key, Vec<Evidence>> = FxHashMap::default();
    for line in read_lines::<EvidenceLine<Evidence>>(&live.join(EVIDENCE))? {
        evidence.entry(source(&line.pattern_id)).or_default().push(line.evidence);
    }
    let mut patterns: Vec<Pattern> = read_lines(&live.join(PATTERNS))?;
    for pattern in &mut patterns {
        pattern.evidence = evidence.remove(&source(&pattern.id)).unwrap_or_default();
    }
    Ok(patterns)
}

fn write_lines(path: &Path, lines: impl IntoIterator<Item: Serialize>) -> Result<()> {
    folder::create(path, |out| {
        lines.into_iter().try_for_each(|line| {
            serde_json::to_writer(&mut *out, &line)?;
            writeln!(out)
        })
    })
}

fn read_lines<T: DeserializeOwned>(path: &Path) -> Result<Vec<T>> {
    let bytes = std::fs::read(path).map_err(Error::reading(path))?;
    let lines = serde_json::Deserializer::from_slice(&bytes).into_iter();
    lines.collect::<Result<_, _>>().map_err(|error| Error::damaged(path, error))
}
