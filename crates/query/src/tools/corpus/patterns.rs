//! `ctkr_pattern_search`: motifs, role clusters and analogies by their labels.

use seamline_corpus::{Corpus, Evidence, LabelKind, Pattern, SourceKind};
use seamline_model::NodeId;

use super::rows::{Row, Rows, SymbolRow};
use super::{DEFAULT_LIMIT, open, optional_repo};
use crate::failure::{Failure, Result};
use crate::host::Context;
use crate::notes::Notes;
use crate::page::{Limit, Window};
use crate::row::row;
use crate::spelling::count;
use crate::text::Text;
use crate::tool::{Command, Tool, ToolSet};

/// Those of an analogy come in pairs, so it is even.
const LISTED_INSTANCES: usize = 6;

arguments! {
    pub(crate) struct PatternSearch {
        /// Text in its label, in any case.
        label: Option<String>,
        /// What was labelled. An analogy is parts of two repos that correspond role for role.
        source_kind: Option<SourceKind>,
        /// Who labelled it: a model, or the build, from roles and structure.
        label_kind: Option<LabelKind>,
        /// From 0 to 1.
        min_confidence: Option<f64>,
        /// Only patterns with an instance in this repo, with the evidence from there first.
        instances_in_repo: Option<String>,
        /// Only this `source_ref`, with all its instances.
        source_ref: Option<String>,
        /// How many rows of evidence to show for each, up to 6.
        max_evidence: usize = 1,
        /// Default 50.
        limit: Option<Limit>,
        /// Rows to skip.
        offset: Option<usize>,
    }
}

row! {
    pub(crate) struct PatternRow {
        pattern_id: String,
        source_kind: SourceKind,
        source_ref: String,
        label: String,
        label_kind: LabelKind,
        description: String,
        derived_label: Option<String>,
        confidence: f64,
        retired: Option<bool>,
        instances: Vec<String>,
        n_instances: usize,
        n_repos: usize,
        llm_model: Option<String>,
        llm_temperature: Option<f64>,
        prompt_version: String,
        generated_at: String,
        evidence_ids: Vec<String>,
        evidence: Vec<Evidence>,
        /// The instances in full, where they were asked for by their repo or their pattern.
        symbols: Option<Vec<SymbolRow>>,
    }
}

impl Tool for PatternSearch {
    const NAME: &str = "ctkr_pattern_search";
    const SET: ToolSet = ToolSet::Corpus;
    const DESCRIPTION: &str = "The corpus's labelled motifs, role clusters and analogies, with evidence from the source. \
        `label_kind` tells a model's label from one derived from roles and structure.";
    const COMMANDS: &[Command] = &[Command {
        name: "corpus patterns",
        about: "List the labelled motifs, role clusters and analogies",
        operands: &["label"],
        presets: &[],
    }];

    type Reply = Rows<PatternRow>;

    fn answer(self, context: &Context, notes: &mut Notes) -> Result<Self::Reply> {
        if let Some(given) = self.min_confidence.filter(|least| !(0.0..=1.0).contains(least)) {
            return Err(Failure::new(format!("`min_confidence` takes a number from 0 to 1, not {given}.")));
        }
        let corpus = open(context, notes)?;
        let repo = optional_repo(&corpus, "instances_in_repo", self.instances_in_repo.as_deref())?;
        let (patterns, label) = (corpus.patterns()?, self.label.as_deref().map(str::to_lowercase));
        let is_wanted = |it: &&Pattern| {
            self.source_kind.is_none_or(|kind| it.source_kind == kind)
                && self.label_kind.is_none_or(|kind| it.label_kind == kind)
                && self.min_confidence.is_none_or(|least| it.confidence >= least)
                && self.source_ref.as_ref().is_none_or(|wanted| it.source_ref == wanted.trim())
                && label.as_ref().is_none_or(|label| has_label(it, label))
                && repo.is_none_or(|repo| it.instance_repos.iter().any(|known| known == repo))
        };
        let mut found: Vec<_> = patterns.iter().filter(is_wanted).collect();
        found.sort_by(|a, b| a.retired.cmp(&b.retired).then(b.confidence.total_cmp(&a.confidence)));
        if self.label_kind == Some(LabelKind::Model) && patterns.iter().all(|it| it.label_kind != LabelKind::Model) {
            notes.advise("No model has labelled this corpus. Run `seamline corpus label --endpoint URL --model NAME`.");
        }
        let total = found.len();
        let page =
            Window::new(self.offset, self.limit, DEFAULT_LIMIT).page(found, total, |it| self.row(&corpus, it, repo))?;
        Ok(Rows { headline: count(total, "pattern"), seed: None, page })
    }
}

impl PatternSearch {
    fn row(&self, corpus: &Corpus, pattern: &Pattern, repo: Option<&str>) -> Result<PatternRow> {
        let is_there = |found: &str| repo.is_none_or(|repo| found == repo);
        let mut evidence: Vec<_> = pattern.evidence.iter().collect();
        evidence.sort_by_key(|it| !is_there(&it.repo));
        let is_unplaced = evidence.first().is_some_and(|it| !is_there(&it.repo));
        let evidence: Vec<_> = evidence.into_iter().take(self.max_evidence).cloned().collect();

        let is_paired = pattern.source_kind == SourceKind::Analogy;
        let most = if self.source_ref.is_some() { usize::MAX } else { LISTED_INSTANCES };
        let instances = pattern.instance_repos.iter().zip(&pattern.instances).filter(|it| is_paired || is_there(it.0));
        let instances: Vec<_> = instances.take(most).collect();
        let shown = if self.source_ref.is_some() { most } else { usize::from(is_unplaced) };
        let mut symbols = Vec::new();
        for (repo, id) in instances.iter().take(shown) {
            let found = NodeId::parse(id).map(|id| corpus.symbol(repo, id)).transpose()?.flatten();
            symbols.extend(found.map(SymbolRow::from));
        }
        Ok(PatternRow {
            pattern_id: pattern.id.clone(),
            source_kind: pattern.source_kind,
            source_ref: pattern.source_ref.clone(),
            label: pattern.label.clone(),
            label_kind: pattern.label_kind,
            description: pattern.description.clone(),
            derived_label: pattern.derived.as_ref().map(|[label, _]| label.clone()),
            confidence: pattern.confidence,
            retired: pattern.retired.then_some(true),
            instances: instances.iter().map(|(_, id)| (*id).clone()).collect(),
            n_instances: pattern.instances.len(),
            n_repos: pattern.repos().len(),
            llm_model: pattern.llm_model.clone(),
            llm_temperature: pattern.llm_temperature,
            prompt_version: pattern.prompt_version.clone(),
            generated_at: pattern.generated_at.as_ref().unwrap_or(&corpus.manifest().generated_at).clone(),
            evidence_ids: evidence.iter().map(|it| it.evidence_id.clone()).collect(),
            evidence,
            symbols: Some(symbols).filter(|symbols| !symbols.is_empty()),
        })
    }
}

/// `wanted` is in lower case. A derived label is still found after a model has renamed its pattern.
pub(super) fn has_label(pattern: &Pattern, wanted: &str) -> bool {
    let mut labels = pattern.derived.iter().map(|[label, _]| label).chain([&pattern.label]);
    labels.any(|label| label.to_lowercase().contains(wanted.trim()))
}

impl Row for PatternRow {
    fn write(&self, text: &mut Text) {
        let Self { label, source_kind, source_ref, confidence, .. } = self;
        let labeller = self.llm_model.as_ref().map_or_else(|| "derived".to_owned(), |model| format!("model {model}"));
        let retired = if self.retired.is_some() { ", retired" } else { "" };
        text.line(format_args!("{label} ({source_kind} {source_ref}, {labeller}, {confidence:.2}{retired})"));
        text.lines(self.derived_label.iter().map(|label| format!("  derived: {label}")));
        text.line(format_args!("  {}", self.description));
        text.lines(
            self.evidence
                .iter()
                .map(|it| format!("  {} {} at {}:{}", it.repo, it.reason, it.file, it.line_range.start)),
        );
        text.lines(self.symbols.iter().flatten().map(|symbol| format!("    {symbol}")));
    }
}
