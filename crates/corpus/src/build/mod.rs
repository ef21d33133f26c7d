//! `seamline corpus build`: from the sources' graphs to a new set of artifacts.

mod gather;
mod sources;
mod wiring;

use std::path::{Path, PathBuf};

use seamline_analysis::{self as analysis, Graph, MotifOptions};
use seamline_model::{EdgeKind, Generation, SymbolKind};
use seamline_store::{FileEntry, Snapshot};
use seamline_workspace::Root;
use strum::VariantArray;

pub(crate) use self::gather::Gathered;
use crate::derive::Deriver;
use crate::folder::Folder;
use crate::label::journal;
use crate::manifest::{self, FORMAT};
use crate::measures::{self, Vectors};
use crate::table::Draft;
use crate::{Error, Manifest, Metric, Motif, Result, Space, Typing, edge_name};
use crate::{freshness, motif, pattern, shapes, symbol};

/// What occurs once does not recur.
const MIN_SUPPORT: u64 = 2;
const INSTANCES_OF_MOTIF: usize = 100;
const BETWEENNESS_SOURCES: usize = 1000;
const ANALOGIES: usize = 200;

pub struct BuildOptions<'a> {
    pub seed: u64,
    /// Whether each service of a source is a repo of its own.
    pub per_service: bool,
    pub include_tests: bool,
    pub without_edges: &'a [EdgeKind],
    /// Brings a source's index up to date.
    pub index: &'a dyn Fn(&Root) -> Result<Indexed, String>,
    /// Hears of each step as it starts.
    pub progress: &'a (dyn Fn(&str) + Sync),
}

/// A source's graph, and the way to its texts, with their secrets masked.
pub struct Indexed {
    pub snapshot: Snapshot,
    pub text: Box<TextOf>,
}

type TextOf = dyn Fn(&Snapshot, &FileEntry) -> Option<String> + Sync;

/// Whatever goes wrong, the corpus that was in `folder` stays as it was.
pub fn build(folder: &Path, sources: &[PathBuf], options: &BuildOptions) -> Result<Manifest> {
    let (generated_at, roots) = (manifest::now(), sources::open(sources)?);
    let folder = Folder(folder.to_owned());
    let writing = folder.write()?;
    let previous = match Manifest::read(&folder.live()) {
        Err(Error::Missing(_) | Error::Damaged { .. }) => None,
        found => found?,
    };
    let gathered = Gathered::from(&roots, options)?;
    let draft = Draft::new(writing.draft()?);
    let (seed, progress) = (options.seed, options.progress);
    let (graph, symbols) = (&gathered.graph, &gathered.symbols[..]);

    progress(&format!("Embedding {} symbols", symbols.len()));
    let embeddings = analysis::embeddings(graph, seed);
    let (written, measured) = rayon::join(
        || {
            symbol::write(&draft, symbols)?;
            freshness::write(&draft, &gathered.sources)?;
            Vectors::write(&draft, Space::Embedding, symbols, &embeddings)
        },
        || measure(&draft, &gathered, seed, progress),
    );
    written.and(measured)?;

    progress("Counting motifs");
    let [by_kind, by_role] = [(graph, Typing::Kind), (&wiring::graph(&gathered)?, Typing::Role)]
        .map(|(graph, typing)| motifs(graph, typing, &gathered));
    motif::write(&draft, Typing::Kind, &by_kind, symbols)?;
    motif::write(&draft, Typing::Role, &by_role, symbols)?;

    progress("Comparing roles");
    let (profiles, roles) = (analysis::hom_profiles(graph), analysis::role_vectors(graph));
    let (written, (clusters, analogies)) = rayon::join(
        || {
            Vectors::write(&draft, Space::Role, symbols, &roles)
                .and(measures::write_profiles(&draft, symbols, &profiles))
        },
        || (analysis::role_clusters(graph, &roles), analysis::analogies(graph, &roles, ANALOGIES)),
    );
    written?;

    progress("Deriving labels");
    let deriver = Deriver::new(&gathered, &profiles);
    let patterns = (by_role.iter().map(|motif| deriver.motif(motif, Typing::Role)))
        .chain(by_kind.iter().map(|motif| deriver.motif(motif, Typing::Kind)))
        .chain(clusters.iter().map(|members| deriver.cluster(members)))
        .chain(analogies.iter().map(|analogy| deriver.analogy(analogy)));
    pattern::write(&draft.path, &journal::apply(&folder.live(), patterns.collect())?)?;

    let directed = |kind: &EdgeKind| ["in", "out"].map(|direction| format!("{} {direction}", edge_name(*kind)));
    let manifest = Manifest {
        format: FORMAT,
        generation: Generation(previous.map_or(0, |it| it.generation.0).saturating_add(1)),
        generated_at,
        seed,
        includes_tests: options.include_tests,
        without_edges: options.without_edges.to_vec(),
        sources: gathered.sources.iter().map(|(source, _)| source.clone()).collect(),
        repos: gathered.repos.clone(),
        n_symbols: symbols.len(),
        n_edges: graph.edges().len(),
        n_motifs: by_kind.len(),
        n_role_motifs: by_role.len(),
        n_role_clusters: clusters.len(),
        n_analogies: analogies.len(),
        embedding_dim: embeddings.width,
        profile_columns: EdgeKind::VARIANTS.iter().flat_map(directed).collect(),
        checksums: draft.checksums(),
    };
    manifest.write(&draft.path)?;
    writing.publish().map(|()| manifest)
}

fn measure(draft: &Draft, gathered: &Gathered, seed: u64, progress: &(dyn Fn(&str) + Sync)) -> Result<()> {
    let Gathered { graph, symbols, repos, .. } = gathered;
    progress("Measuring centrality");
    let scores = [
        (Metric::Pagerank, analysis::pagerank(graph)),
        (Metric::Betweenness, analysis::betweenness(graph, BETWEENNESS_SOURCES, seed)),
        (Metric::Eigenvector, analysis::eigenvector(graph)),
    ];
    measures::write_scores(draft, symbols, &scores, graph)?;
    progress("Finding clusters");
    measures::write_clusters(draft, symbols, &analysis::spectral_clusters(graph, seed))?;
    progress("Comparing shapes");
    shapes::write(draft, repos, &analysis::diagrams(graph))
}

fn motifs(graph: &Graph, typing: Typing, gathered: &Gathered) -> Vec<Motif> {
    let is_centre = |kind: &&SymbolKind| kind.is_type() || kind.is_callable() || **kind == SymbolKind::Namespace;
    let centre_kinds = match typing {
        Typing::Kind => SymbolKind::VARIANTS.iter().filter(is_centre).map(|&kind| kind as u8).collect(),
        Typing::Role => (0..wiring::NODE_KINDS).collect(),
    };
    let options = MotifOptions { centre_kinds, min_support: MIN_SUPPORT, max_instances: INSTANCES_OF_MOTIF };
    let found = analysis::motifs(graph, &options);
    let mut motifs: Vec<_> = found.iter().map(|found| Motif::new(found, typing, &gathered.repos)).collect();
    if typing == Typing::Role {
        // One hub has more pairs of edges than a whole estate has of a wiring that every service repeats.
        motifs.sort_by_key(|motif| std::cmp::Reverse(motif.repo_coverage.len()));
    }
    motifs
}
