//! The `corpus` set: questions about many repositories, answered from the artifacts of `seamline corpus build`. None of
//! them opens the project's graph.

mod centrality;
mod motifs;
mod neighbours;
mod patterns;
mod rows;
mod seed;
mod shapes;
mod status;

use seamline_corpus::{Corpus, Error, FOLDER_VARIABLE, LabelKind, Metric, Reading, SourceKind, Typing};

pub(super) use self::centrality::CentralityQuery;
pub(super) use self::motifs::MotifSearch;
pub(super) use self::neighbours::{NearestSymbols, RoleEquivalent};
pub(super) use self::patterns::PatternSearch;
pub(crate) use self::rows::Suggestions;
pub(super) use self::shapes::ShapeDistance;
pub use self::status::{corpus_labels, corpus_status};
use crate::failure::{Cause, Failure, Result};
use crate::host::Context;
use crate::notes::{CorpusState, Notes};
use crate::spelling::{count, did_you_mean, quoted};
use crate::text::joined;

choices!(LabelKind, Metric, SourceKind, Typing);

const DEFAULT_LIMIT: usize = 50;

/// Also notes how the corpus stands to its sources.
fn open(context: &Context, notes: &mut Notes) -> Result<Reading> {
    let corpus = context.host.corpus().ok_or_else(Failure::no_corpus)?.read()?;
    let changes = corpus.changes()?;
    if !changes.files.is_empty() {
        let files = count(changes.files.len(), "file");
        notes.advise(format!("{files} changed since the corpus was built. Run `seamline corpus build` again."));
    }
    if !changes.unchecked.is_empty() {
        let (sources, built) = (some_of(&changes.unchecked, 5), &corpus.manifest().generated_at);
        notes.advise(format!("The sources of {sources} cannot be read here, and are as they were on {built}."));
    }
    notes.corpus = Some(CorpusState { generation: corpus.manifest().generation, changed_files: changes.files });
    Ok(corpus)
}

/// The repo that an argument names, in full or by its last part.
fn repo<'c>(corpus: &'c Corpus, argument: &str, name: &str) -> Result<&'c str> {
    let (name, known) = (name.trim(), corpus.manifest().repos.iter().map(|repo| repo.name.as_str()));
    if let Some(exact) = known.clone().find(|known| *known == name) {
        return Ok(exact);
    }
    let ends_so = |known: &&str| known.strip_suffix(name).is_some_and(|start| start.ends_with('/'));
    match known.clone().filter(ends_so).collect::<Vec<_>>()[..] {
        [sole] => Ok(sole),
        [] => Err(Failure::new(format!(
            "The corpus has no repo {}.{} `{argument}` takes: {}.",
            quoted(name),
            did_you_mean(name, known.clone()),
            some_of(&known.collect::<Vec<_>>(), 50),
        ))),
        ref several => Err(Failure::caused(
            Cause::Corpus(Suggestions::repos(several)),
            format!("{} fits several repos. Set `{argument}` to a whole name.", quoted(name)),
        )),
    }
}

fn optional_repo<'c>(corpus: &'c Corpus, argument: &str, name: Option<&str>) -> Result<Option<&'c str>> {
    name.filter(|name| !name.trim().is_empty()).map(|name| repo(corpus, argument, name)).transpose()
}

/// `a, b and 3 more`.
fn some_of(names: &[impl std::fmt::Display], most: usize) -> String {
    let more = names.len().checked_sub(most).filter(|more| *more > 0).map(|more| format!(" and {more} more"));
    joined(names.iter().take(most), ", ") + &more.unwrap_or_default()
}

impl Failure {
    /// No folder was named, and none is guessed.
    pub fn no_corpus() -> Self {
        let message = format!(
            "No corpus was named. Pass `--corpus DIR`, or set {FOLDER_VARIABLE}, to the folder that `seamline corpus \
             build` writes to."
        );
        Self::caused(Cause::Unsupported, message)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::caused(if error.is_unavailable() { Cause::Unsupported } else { Cause::Other }, error.to_string())
    }
}
