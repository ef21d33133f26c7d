//! `seamline corpus label`: has a model name the patterns, one request for each.

mod endpoint;
pub(crate) mod journal;
mod prompt;

use std::path::Path;

use rustc_hash::FxHashMap;
use serde::Serialize;

pub use self::endpoint::{API_KEY_VARIABLE, Endpoint};
use self::endpoint::{Refusal, TEMPERATURE};
use crate::folder::Folder;
use crate::{Error, LabelKind, Manifest, Pattern, Result, SourceKind, manifest, pattern};

/// After this many patterns in a row without an answer, the server is taken to be down.
const MAX_FAILURES_IN_A_ROW: usize = 3;

/// A run whose first patterns all fail has met a model that is not up to it.
const MAX_FAILURES_AT_START: usize = 10;

pub struct LabelOptions<'a> {
    /// Without one, the patterns keep the labels that they have.
    pub endpoint: Option<&'a Endpoint>,
    /// All, if it is empty.
    pub kinds: &'a [SourceKind],
    /// The most patterns to ask about.
    pub limit: usize,
    pub progress: &'a dyn Fn(&str),
}

/// Counts of patterns.
#[derive(Debug, Default, Serialize)]
pub struct Labelled {
    /// In this run.
    pub labelled: usize,
    pub failed: usize,
    /// Of the wanted kinds, and without a label of this model.
    pub remaining: usize,
    /// In the corpus now.
    pub model_labels: usize,
    pub derived_labels: usize,
    /// Why the run ended early, or labelled nothing.
    #[serde(skip)]
    pub failure: Option<String>,
}

/// Each label is stored as it comes, so a run that ends early is resumed by the next.
pub fn label(folder: &Path, options: &LabelOptions) -> Result<Labelled> {
    let folder = Folder(folder.to_owned());
    Manifest::read(&folder.live())?.ok_or_else(|| Error::NoCorpus(folder.0.clone()))?;
    let writing = folder.write()?;
    let live = folder.live();
    let mut patterns = journal::apply(&live, pattern::read(&live)?)?;
    let mut counts = match options.endpoint {
        Some(endpoint) => ask_about(&mut patterns, endpoint, &live, options)?,
        None => Labelled::default(),
    };
    pattern::write(&writing.draft()?, &patterns)?;
    writing.amend()?;
    counts.model_labels = patterns.iter().filter(|pattern| pattern.label_kind == LabelKind::Model).count();
    counts.derived_labels = patterns.len() - counts.model_labels;
    Ok(counts)
}

fn ask_about(patterns: &mut [Pattern], endpoint: &Endpoint, live: &Path, options: &LabelOptions) -> Result<Labelled> {
    let mut queue = queue(patterns, endpoint, options.kinds);
    let mut counts = Labelled { remaining: queue.len(), ..Labelled::default() };
    queue.truncate(options.limit);
    let (total, mut failures_in_a_row) = (queue.len(), 0);
    for (number, pattern) in (1..).zip(queue) {
        let step = format!("{number} of {total}, {} {}", pattern.source_kind, pattern.source_ref);
        match endpoint.ask(&prompt::messages(pattern), &prompt::schema(), prompt::read) {
            Ok(answer) => {
                let named = Pattern {
                    label: answer.label,
                    description: answer.description,
                    confidence: answer.confidence,
                    llm_model: Some(endpoint.model.clone()),
                    llm_temperature: Some(TEMPERATURE),
                    prompt_version: prompt::version(pattern.source_kind).to_owned(),
                    generated_at: Some(manifest::now()),
                    ..pattern.clone()
                };
                journal::rename(pattern, named);
                journal::append(live, pattern)?;
                (options.progress)(&format!("{step}: {}", pattern.label));
                (counts.labelled, counts.remaining) = (counts.labelled + 1, counts.remaining - 1);
                (counts.failure, failures_in_a_row) = (None, 0);
            }
            Err(refusal) => {
                let (Refusal::Passing(cause, _)
                | Refusal::Garbled(cause)
                | Refusal::Request(cause)
                | Refusal::Fatal(cause)) = &refusal;
                (options.progress)(&format!("{step}: {cause}"));
                counts.failed += 1;
                // A pattern that the server or the model cannot take says nothing of the next.
                failures_in_a_row += usize::from(matches!(refusal, Refusal::Passing(..)));
                let is_over = matches!(refusal, Refusal::Fatal(_))
                    || failures_in_a_row == MAX_FAILURES_IN_A_ROW
                    || (counts.labelled, counts.failed) == (0, MAX_FAILURES_AT_START);
                counts.failure = (is_over || counts.labelled == 0).then(|| cause.clone());
                if is_over {
                    break;
                }
            }
        }
    }
    Ok(counts)
}

/// The kinds take turns, so that a short run names the foremost of each.
fn queue<'a>(patterns: &'a mut [Pattern], endpoint: &Endpoint, kinds: &[SourceKind]) -> Vec<&'a mut Pattern> {
    let is_done = |it: &Pattern| {
        it.llm_model.as_ref() == Some(&endpoint.model) && it.prompt_version == prompt::version(it.source_kind)
    };
    let is_wanted = |it: &Pattern| !it.retired && (kinds.is_empty() || kinds.contains(&it.source_kind));
    let mut queue: Vec<_> = patterns.iter_mut().filter(|it| is_wanted(it) && !is_done(it)).collect();
    let mut turns: FxHashMap<SourceKind, usize> = FxHashMap::default();
    queue.sort_by_cached_key(|it| *turns.entry(it.source_kind).and_modify(|turn| *turn += 1).or_default());
    queue
}
