//! `ctkr_motif_search`: which wiring recurs, and where.

use rustc_hash::FxHashMap;
use seamline_corpus::{LabelKind, Motif, Pattern, Symbol, Typing};
use seamline_model::NodeId;

use super::patterns::has_label;
use super::rows::{Row, Rows};
use super::{DEFAULT_LIMIT, open, optional_repo, some_of};
use crate::failure::Result;
use crate::host::Context;
use crate::notes::Notes;
use crate::page::{Limit, Window};
use crate::row::{Shown, Word, row};
use crate::spelling::count;
use crate::text::Text;
use crate::tool::{Command, Tool, ToolSet};
use crate::tools::graph::Kind;

arguments! {
    pub(crate) struct MotifSearch {
        /// kind: motifs of symbols, by support. role: the wiring of whole types, by its number of repos.
        typed_by: Typing = "kind",
        /// The fewest occurrences.
        min_support: Option<usize>,
        /// Only motifs with one of these edges.
        edge_kinds: Vec<Kind>,
        /// The fewest repos that it occurs in.
        repo_coverage_min: Option<usize>,
        /// Only motifs that occur in this repo, with examples from there.
        repo: Option<String>,
        /// Text in its label, in any case.
        label: Option<String>,
        /// How many places to show for each.
        max_examples: usize = 1,
        /// Default 50.
        limit: Option<Limit>,
        /// Rows to skip.
        offset: Option<usize>,
    }
}

row! {
    pub(crate) struct MotifRow {
        motif_id: String,
        signature: String,
        size_nodes: u8,
        size_edges: u8,
        support: u64,
        repo_coverage: Vec<String>,
        edge_kinds: Vec<Word>,
        label: Option<String>,
        label_kind: Option<LabelKind>,
        label_description: Option<String>,
        label_confidence: Option<f64>,
        examples: Vec<Example>,
    }
}

row! {
    /// Placed at the motif's centre.
    struct Example {
        symbol_id: Shown<NodeId>,
        repo: String,
        file: String,
        line: u32,
        wiring: String,
    }
}

impl Tool for MotifSearch {
    const NAME: &str = "ctkr_motif_search";
    const SET: ToolSet = ToolSet::Corpus;
    const DESCRIPTION: &str = "Which shapes of three symbols and two edges recur across the corpus, and where. Set \
        `typed_by` to role for the architecture: controller, service, repository.";
    const COMMANDS: &[Command] = &[
        Command {
            name: "corpus wiring",
            about: "List how controllers, services and the like are wired, the most widespread first",
            operands: &["repo"],
            presets: &[("typed_by", "role")],
        },
        Command {
            name: "corpus motifs",
            about: "List the recurring shapes of three symbols, the most frequent first",
            operands: &["repo"],
            presets: &[("typed_by", "kind")],
        },
    ];

    type Reply = Rows<MotifRow>;

    fn answer(self, context: &Context, notes: &mut Notes) -> Result<Self::Reply> {
        let corpus = open(context, notes)?;
        let repo = optional_repo(&corpus, "repo", self.repo.as_deref())?;
        let (motifs, symbols, patterns) = (corpus.motifs(self.typed_by)?, corpus.symbols()?, corpus.patterns()?);
        let patterns: FxHashMap<&str, &Pattern> = patterns.iter().map(|it| (it.source_ref.as_str(), it)).collect();
        let pattern = |motif: &Motif| patterns.get(motif.id.as_str()).copied();
        let label = self.label.as_deref().map(str::to_lowercase);
        let is_wanted = |motif: &&Motif| {
            self.min_support.is_none_or(|least| motif.support >= least as u64)
                && self.repo_coverage_min.is_none_or(|least| motif.repo_coverage.len() >= least)
                && (self.edge_kinds.is_empty() || self.edge_kinds.iter().any(|kind| motif.arms.contains(&kind.0)))
                && repo.is_none_or(|repo| motif.repo_coverage.iter().any(|covered| covered == repo))
                && label.as_ref().is_none_or(|label| pattern(motif).is_some_and(|it| has_label(it, label)))
        };
        if motifs.is_empty() && self.typed_by == Typing::Role {
            notes.advise("No wiring of types with roles occurs twice. Roles come from frameworks such as Spring.");
        }
        let found: Vec<_> = motifs.iter().filter(is_wanted).collect();
        let total = found.len();
        let page = Window::new(self.offset, self.limit, DEFAULT_LIMIT).page(found, total, |motif| {
            Ok(MotifRow::new(motif, pattern(motif), examples(motif, symbols, repo).take(self.max_examples).collect()))
        })?;
        Ok(Rows { headline: count(total, "motif"), seed: None, page })
    }
}

fn examples(motif: &Motif, symbols: &[Symbol], repo: Option<&str>) -> impl Iterator<Item = Example> {
    let instances = motif.instances.iter().map(|instance| (instance, &symbols[instance[1]]));
    instances.filter(move |(_, centre)| repo.is_none_or(|repo| *centre.repo == *repo)).map(|(instance, centre)| {
        Example {
            symbol_id: Shown(centre.id),
            repo: centre.repo.to_string(),
            file: centre.file.clone(),
            line: centre.line,
            wiring: motif.spell(instance, symbols),
        }
    })
}

impl MotifRow {
    fn new(motif: &Motif, pattern: Option<&Pattern>, examples: Vec<Example>) -> Self {
        Self {
            motif_id: motif.id.clone(),
            signature: motif.signature.clone(),
            size_nodes: 3,
            size_edges: 2,
            support: motif.support,
            repo_coverage: motif.repo_coverage.clone(),
            edge_kinds: motif.edge_kinds(),
            label: pattern.map(|it| it.label.clone()),
            label_kind: pattern.map(|it| it.label_kind),
            label_description: pattern.map(|it| it.description.clone()),
            label_confidence: pattern.map(|it| it.confidence),
            examples,
        }
    }
}

impl Row for MotifRow {
    fn write(&self, text: &mut Text) {
        let repos = count(self.repo_coverage.len(), "repo");
        text.line(format_args!(
            "{}: {} times in {repos} ({})",
            self.signature,
            self.support,
            some_of(&self.repo_coverage, 3)
        ));
        let named = self.label.as_ref().filter(|_| self.label_kind == Some(LabelKind::Model));
        text.lines(named.map(|label| format!("  model's label: {label}")));
        text.lines(self.examples.iter().map(|it| format!("  {} {}", it.repo, it.wiring)));
    }
}
