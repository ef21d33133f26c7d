//! The replies of `seamline corpus build`, `label` and `status`.

use seamline_corpus::{LabelKind, Labelled, Repo, Source};
use serde::Serialize;

use super::{open, some_of};
use crate::reply::{Body, respond};
use crate::spelling::count;
use crate::text::{Names, Text};
use crate::{Format, Host, Reply};

#[derive(Serialize)]
struct Status {
    generated_at: String,
    n_symbols: usize,
    n_edges: usize,
    n_motifs: usize,
    n_role_clusters: usize,
    n_analogies: usize,
    model_labels: usize,
    sources: Vec<Source>,
    repos: Vec<Repo>,
}

pub fn corpus_status(host: &dyn Host, message: Option<&str>, format: Format) -> Reply {
    respond(host, format, None, &[], |context, notes| {
        let corpus = open(context, notes)?;
        let manifest = corpus.manifest();
        notes.message = message.map(str::to_owned);
        let names = manifest.sources.iter().map(|source| &source.name);
        let empty: Vec<_> = names.filter(|name| manifest.repos.iter().all(|repo| repo.source != **name)).collect();
        if !empty.is_empty() {
            notes
                .advise(format!("No symbols came from {}. `seamline status --root DIR` says why.", some_of(&empty, 5)));
        }
        Ok(Status {
            generated_at: manifest.generated_at.clone(),
            n_symbols: manifest.n_symbols,
            n_edges: manifest.n_edges,
            n_motifs: manifest.n_motifs + manifest.n_role_motifs,
            n_role_clusters: manifest.n_role_clusters,
            n_analogies: manifest.n_analogies,
            model_labels: corpus.patterns()?.iter().filter(|it| it.label_kind == LabelKind::Model).count(),
            sources: manifest.sources.clone(),
            repos: manifest.repos.clone(),
        })
    })
}

impl Body for Status {
    fn is_empty(&self) -> bool {
        false
    }

    fn headline(&self, _: &Names) -> String {
        let (repos, symbols) = (count(self.repos.len(), "repo"), count(self.n_symbols, "symbol"));
        format!("{repos}, {symbols}, {}", count(self.n_edges, "edge"))
    }

    fn write(&self, text: &mut Text) {
        let Self { n_motifs, n_role_clusters, n_analogies, model_labels, .. } = self;
        text.line(format_args!(
            "motifs: {n_motifs}, role clusters: {n_role_clusters}, analogies: {n_analogies}, labels by a model: {model_labels}"
        ));
        text.lines(self.repos.iter().map(|repo| format!("{} ({})", repo.name, count(repo.n_symbols, "symbol"))));
    }
}

pub fn corpus_labels(host: &dyn Host, labelled: &Labelled, format: Format) -> Reply {
    respond(host, format, None, &[], |context, notes| open(context, notes).map(|_| labelled))
}

impl Body for &Labelled {
    fn is_empty(&self) -> bool {
        false
    }

    fn failure(&self) -> Option<String> {
        let cause = self.failure.as_ref()?;
        Some(format!(
            "Labelling stopped: {cause}. The labels so far are kept, and the same command goes on from there."
        ))
    }

    fn headline(&self, _: &Names) -> String {
        format!("{} labelled", count(self.labelled, "pattern"))
    }

    fn write(&self, text: &mut Text) {
        text.line(format_args!("labels by a model: {}, derived: {}", self.model_labels, self.derived_labels));
        if self.remaining > 0 {
            text.line(format_args!("failed: {}, left for the next run: {}", self.failed, self.remaining));
        }
    }
}
