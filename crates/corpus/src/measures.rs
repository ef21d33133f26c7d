//! The tables with a row for each symbol: vectors, centralities and clusters.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use seamline_analysis::{Graph, Matrix, cosine_distance, role_distance};
use seamline_model::EdgeKind;
use seamline_table::Scalar;

use crate::table::{Built, Draft};
use crate::{Result, Symbol, symbol};

const PROFILES: &str = "hom_profiles.parquet";
const CENTRALITY: &str = "centrality.parquet";
const CLUSTERS: &str = "spectral_clusters.parquet";

/// A way to tell how alike two symbols are.
#[derive(Debug, Clone, Copy)]
pub enum Space {
    /// By the walks that pass through them.
    Embedding,
    /// By the edges that they, their members and their neighbours have.
    Role,
}

impl Space {
    fn file(self) -> &'static str {
        match self {
            Self::Embedding => "embeddings.parquet",
            Self::Role => "role_vectors.parquet",
        }
    }
}

#[derive(Debug, Clone, Copy, strum::Display, strum::IntoStaticStr, strum::VariantArray, strum::VariantNames)]
#[strum(serialize_all = "lowercase")]
pub enum Metric {
    Pagerank,
    Betweenness,
    Eigenvector,
}

#[derive(Debug, Clone, Copy)]
pub struct Cluster {
    /// From 0 in each repo, the largest first.
    pub id: u32,
    pub size: u32,
}

/// The symbols with an edge to one, other than what declares it.
#[derive(Debug, Clone, Copy)]
pub struct Users {
    pub symbols: u32,
    pub repos: u32,
}

pub(crate) struct Vectors {
    space: Space,
    /// Empty for a symbol without edges.
    rows: Vec<Vec<f32>>,
}

impl Vectors {
    pub(crate) fn write(draft: &Draft, space: Space, symbols: &[Symbol], vectors: &Matrix<f32>) -> Result<()> {
        write_matrix(draft, space.file(), "vec", symbols, vectors)
    }

    pub(crate) fn read(built: Built, space: Space) -> Result<Self> {
        let mut rows: Vec<Vec<f32>> = built.open(space.file())?.column("vec")?;
        rows.iter_mut().filter(|row| row.iter().all(|value| *value == 0.0)).for_each(Vec::clear);
        Ok(Self { space, rows })
    }

    /// The distance to each other symbol that `admits`, in their order. `None` if the seed has no edges.
    pub(crate) fn distances(&self, seed: usize, admits: impl Fn(usize) -> bool + Sync) -> Option<Vec<(usize, f32)>> {
        let from = self.rows.get(seed).filter(|row| !row.is_empty())?;
        let distance = match self.space {
            Space::Embedding => cosine_distance,
            Space::Role => role_distance,
        };
        let others = self.rows.par_iter().enumerate().with_min_len(1 << 14);
        let others = others.filter(|(at, row)| *at != seed && row.len() == from.len() && admits(*at));
        Some(others.map(|(at, row)| (at, distance(from, row))).collect())
    }
}

pub(crate) fn write_profiles(draft: &Draft, symbols: &[Symbol], profiles: &Matrix<u32>) -> Result<()> {
    write_matrix(draft, PROFILES, "profile_vec", symbols, profiles)
}

fn write_matrix<T>(draft: &Draft, file: &str, column: &str, symbols: &[Symbol], matrix: &Matrix<T>) -> Result<()>
where
    T: Scalar + Copy,
{
    draft.write(file, symbol::columns(symbols).with(column, |&at| matrix.row(at).to_vec()), 0..symbols.len())
}

pub(crate) fn write_scores(
    draft: &Draft,
    symbols: &[Symbol],
    scores: &[(Metric, Vec<f64>)],
    graph: &Graph,
) -> Result<()> {
    let columns = scores
        .iter()
        .fold(symbol::columns(symbols), |columns, (metric, scores)| columns.with(metric.into(), |&at| scores[at]));
    let (users, repos) =
        (count_users(graph, |from| from), count_users(graph, |from| graph.nodes()[from as usize].repo));
    draft.write(
        CENTRALITY,
        columns.with("used_by", |&at| users[at]).with("used_in_repos", |&at| repos[at]),
        0..symbols.len(),
    )
}

/// For each node, the number of distinct groups that its users are in.
fn count_users(graph: &Graph, group: impl Fn(u32) -> u32) -> Vec<u32> {
    let uses = graph.edges().iter().filter(|edge| edge.kind != EdgeKind::Declares as u8);
    let mut counts = vec![0; graph.nodes().len()];
    for (used, _) in uses.map(|edge| (edge.to, group(edge.from))).collect::<FxHashSet<_>>() {
        counts[used as usize] += 1;
    }
    counts
}

pub(crate) fn read_users(built: Built) -> Result<Vec<Users>> {
    let table = built.open(CENTRALITY)?;
    let rows = table.column("used_by")?.into_iter().zip(table.column("used_in_repos")?);
    Ok(rows.map(|(symbols, repos)| Users { symbols, repos }).collect())
}

/// Every symbol with its score, the highest first.
pub(crate) fn read_ranking(built: Built, metric: Metric) -> Result<Vec<(usize, f64)>> {
    let mut ranking: Vec<(usize, f64)> =
        built.open(CENTRALITY)?.column(metric.into())?.into_iter().enumerate().collect();
    ranking.sort_by(|a, b| b.1.total_cmp(&a.1));
    Ok(ranking)
}

pub(crate) fn write_clusters(draft: &Draft, symbols: &[Symbol], clusters: &[Option<u32>]) -> Result<()> {
    let key = |at: usize| Some((&*symbols[at].repo, clusters[at]?));
    let mut sizes: FxHashMap<_, u32> = FxHashMap::default();
    for key in (0..symbols.len()).filter_map(key) {
        *sizes.entry(key).or_default() += 1;
    }
    let columns = symbol::columns(symbols)
        .with_nullable("cluster_id", |&at| clusters[at])
        .with_nullable("cluster_size", |&at| sizes.get(&key(at)?).copied());
    draft.write(CLUSTERS, columns, 0..symbols.len())
}

pub(crate) fn read_clusters(built: Built) -> Result<Vec<Option<Cluster>>> {
    let table = built.open(CLUSTERS)?;
    let rows = table.nullable("cluster_id")?.into_iter().zip(table.nullable("cluster_size")?);
    Ok(rows.map(|(id, size)| Some(Cluster { id: id?, size: size? })).collect())
}
