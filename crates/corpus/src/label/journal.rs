//! `labels.jsonl`: every label that a model has given. Lines are only ever added, and each build carries the file over.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use crate::manifest::FORMAT;
use crate::{Error, Evidence, LabelKind, Pattern, Result, SourceKind};

const FILE: &str = "labels.jsonl";

/// A group is still the one that was named while this share of the old and new members are in both.
const MIN_OVERLAP: f64 = 0.5;

/// The pattern as it was when it was named.
#[derive(Serialize, Deserialize)]
struct Line {
    schema_version: u64,
    #[serde(flatten)]
    pattern: Pattern,
    evidence: Vec<Evidence>,
}

pub(crate) fn size(live: &Path) -> u64 {
    live.join(FILE).metadata().map_or(0, |metadata| metadata.len())
}

/// The label is on the disk when this returns.
pub(super) fn append(live: &Path, pattern: &Pattern) -> Result<()> {
    let path = live.join(FILE);
    let write = || {
        let entry = Line { schema_version: FORMAT, pattern: pattern.clone(), evidence: pattern.evidence.clone() };
        let mut file = File::options().read(true).append(true).create(true).open(&path)?;
        // A run that was killed may have left half a line.
        let start = if ends_a_line(&mut file)? { "" } else { "\n" };
        file.write_all(format!("{start}{}\n", serde_json::to_string(&entry)?).as_bytes())?;
        file.sync_all()
    };
    write().map_err(Error::io(&path))
}

fn ends_a_line(file: &mut File) -> io::Result<bool> {
    let mut last = [b'\n'];
    if file.metadata()?.len() > 0 {
        file.seek(SeekFrom::End(-1))?;
        file.read_exact(&mut last)?;
    }
    Ok(last == [b'\n'])
}

/// Gives each pattern the latest label of its source, or of a group that it has grown out of. The labels that fit none
/// follow, as retired patterns.
pub(crate) fn apply(live: &Path, mut patterns: Vec<Pattern>) -> Result<Vec<Pattern>> {
    let labels = latest(live)?;
    patterns.retain(|pattern| !pattern.retired);
    let places: FxHashMap<_, _> = patterns.iter().enumerate().map(|(at, it)| (it.source_ref.clone(), at)).collect();
    let exact: Vec<_> = labels.iter().map(|label| places.get(&label.source_ref).copied()).collect();
    let mut taken: FxHashSet<usize> = exact.iter().flatten().copied().collect();
    let heirs = if exact.contains(&None) { Heirs::among(&patterns) } else { Heirs::default() };
    let found: Vec<_> = (labels.iter().zip(exact))
        .map(|(label, exact)| exact.or_else(|| heirs.of(label, &patterns).filter(|&heir| taken.insert(heir))))
        .collect();
    for (label, found) in labels.into_iter().zip(found) {
        match found {
            Some(at) => rename(&mut patterns[at], label),
            None => patterns.push(Pattern { retired: true, ..label }),
        }
    }
    Ok(patterns)
}

/// Puts a model's words on a pattern.
pub(super) fn rename(pattern: &mut Pattern, label: Pattern) {
    let Pattern { label, description, confidence, llm_model, llm_temperature, prompt_version, generated_at, .. } =
        label;
    let old = [std::mem::replace(&mut pattern.label, label), std::mem::replace(&mut pattern.description, description)];
    pattern.derived.get_or_insert(old);
    let model = llm_model.as_deref().unwrap_or_default();
    pattern.id = Pattern::id_of(pattern.source_kind, &pattern.source_ref, &prompt_version, model);
    (pattern.label_kind, pattern.confidence, pattern.generated_at) = (LabelKind::Model, confidence, generated_at);
    (pattern.llm_model, pattern.llm_temperature, pattern.prompt_version) = (llm_model, llm_temperature, prompt_version);
}

/// One for each source, the newest first. A line that cannot be read stays in the file, and is passed over.
fn latest(live: &Path) -> Result<Vec<Pattern>> {
    let path = live.join(FILE);
    let bytes = match fs::read(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
        read => read.map_err(Error::io(&path))?,
    };
    let lines = bytes.rsplit(|byte| *byte == b'\n').filter_map(|line| serde_json::from_slice::<Line>(line).ok());
    let mut seen = FxHashSet::default();
    let lines = lines.filter(|line| line.schema_version <= FORMAT && seen.insert(line.pattern.source_ref.clone()));
    Ok(lines.map(|line| Pattern { evidence: line.evidence, ..line.pattern }).collect())
}

/// The groups that each symbol is in. A motif's id never changes, so it needs no heir.
#[derive(Default)]
struct Heirs<'a>(FxHashMap<(SourceKind, &'a str, &'a str), Vec<usize>>);

impl<'a> Heirs<'a> {
    fn among(patterns: &'a [Pattern]) -> Self {
        let mut heirs = Self::default();
        for (at, pattern) in patterns.iter().enumerate().filter(|(_, it)| it.source_kind != SourceKind::Motif) {
            members(pattern).for_each(|member| heirs.0.entry(member).or_default().push(at));
        }
        heirs
    }

    fn of(&self, label: &'a Pattern, patterns: &[Pattern]) -> Option<usize> {
        let mut shared: FxHashMap<usize, usize> = FxHashMap::default();
        for &at in members(label).filter_map(|member| self.0.get(&member)).flatten() {
            *shared.entry(at).or_default() += 1;
        }
        let overlap = |(at, shared): (usize, usize)| {
            (shared as f64 / (label.instances.len() + patterns[at].instances.len()).saturating_sub(shared) as f64, at)
        };
        let best = shared.into_iter().map(overlap).max_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(&a.1)));
        best.filter(|(overlap, _)| *overlap >= MIN_OVERLAP).map(|(_, at)| at)
    }
}

fn members(pattern: &Pattern) -> impl Iterator<Item = (SourceKind, &str, &str)> {
    pattern.instance_repos.iter().zip(&pattern.instances).map(|(repo, id)| (pattern.source_kind, &**repo, &**id))
}
