//! `ctkr_shape_distance`: which repos are built alike.

use rustc_hash::FxHashMap;
use seamline_corpus::{Distance, Motif, Typing};

use super::rows::{Row, Rows};
use super::{open, optional_repo, repo};
use crate::failure::Result;
use crate::host::Context;
use crate::notes::Notes;
use crate::page::{Limit, Window};
use crate::row::row;
use crate::spelling::count;
use crate::text::Text;
use crate::tool::{Command, Tool, ToolSet};

const DEFAULT_K: usize = 10;

/// The distance of a pair that was not measured.
const ABSENT: f64 = -1.0;

#[derive(Clone, Copy, PartialEq, strum::VariantArray, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
enum Order {
    Distance,
    SharedMotifs,
}

choices!(Order);

arguments! {
    pub(crate) struct ShapeDistance {
        /// A repo of the corpus.
        repo_a: String,
        /// The repo to compare it with. Default: the nearest ones.
        repo_b: Option<String>,
        /// How many to list without `repo_b`. Default 10.
        k_nearest: Option<Limit>,
        /// The distance is blind to size and to kinds of edge. The share of motifs that two repos have in common is not.
        rank_by: Order = "distance",
    }
}

row! {
    pub(crate) struct Pair {
        repo_a: String,
        repo_b: String,
        distance: f64,
        distance_h0: Option<f64>,
        shared_motifs: f64,
        /// Of `repo_b`.
        n_symbols: usize,
    }
}

impl Tool for ShapeDistance {
    const NAME: &str = "ctkr_shape_distance";
    const SET: ToolSet = ToolSet::Corpus;
    const DESCRIPTION: &str = "How alike whole repos are built, by the loops in their graphs. It is the bottleneck \
        distance between their H1 persistence diagrams: 0 for the same shape, and -1 where a repo is too small.";
    const COMMANDS: &[Command] = &[Command {
        name: "corpus shapes",
        about: "List the repos that are built most like a repo, or compare two",
        operands: &["repo_a", "repo_b"],
        presets: &[],
    }];

    type Reply = Rows<Pair>;

    fn answer(self, context: &Context, notes: &mut Notes) -> Result<Self::Reply> {
        let corpus = open(context, notes)?;
        let first = repo(&corpus, "repo_a", &self.repo_a)?;
        let second = optional_repo(&corpus, "repo_b", self.repo_b.as_deref())?;
        let repos = &corpus.manifest().repos;
        let shares = shared_motifs(corpus.motifs(Typing::Kind)?, first);
        let pair = |other: &str, distance, distance_h0| Pair {
            repo_a: first.to_owned(),
            repo_b: other.to_owned(),
            distance,
            distance_h0,
            shared_motifs: shares.get(other).copied().unwrap_or(0.0),
            n_symbols: repos.iter().find(|repo| repo.name == other).map_or(0, |repo| repo.n_symbols),
        };
        let with_first = |Distance { repos: [a, b], h1, h0 }: &Distance| {
            let other = if a == first { Some(b) } else { (b == first).then_some(a) };
            other.filter(|other| second.is_none_or(|it| it == *other)).map(|other| pair(other, *h1, Some(*h0)))
        };
        let mut rows: Vec<_> = corpus.shape_distances()?.iter().filter_map(with_first).collect();
        let key = |pair: &Pair| (pair.distance, pair.distance_h0);
        rows.sort_by(|a, b| key(a).partial_cmp(&key(b)).unwrap_or(std::cmp::Ordering::Equal));
        if self.rank_by == Order::SharedMotifs {
            rows.sort_by(|a, b| b.shared_motifs.total_cmp(&a.shared_motifs));
        }
        if second == Some(first) {
            rows.push(pair(first, 0.0, Some(0.0)));
        } else if rows.is_empty() {
            notes.message = Some("A distance needs two repos, each with at least 8 symbols and an edge.".to_owned());
            rows.extend(second.map(|second| pair(second, ABSENT, None)));
        }
        let window = Window::new(None, self.k_nearest, DEFAULT_K);
        rows.truncate(window.end());
        let total = rows.len();
        let headline = format!("{} compared with {first}", count(total, "repo"));
        Ok(Rows { headline, seed: None, page: window.holding(rows, total) })
    }
}

/// For each repo, the share of the motifs in it or in `first` that are in both.
fn shared_motifs<'m>(motifs: &'m [Motif], first: &str) -> FxHashMap<&'m str, f64> {
    let mut counts: FxHashMap<&str, (u32, u32)> = FxHashMap::default();
    for repos in motifs.iter().map(|motif| &motif.repo_coverage) {
        let is_shared = repos.iter().any(|repo| repo == first);
        for repo in repos {
            let (all, shared) = counts.entry(repo).or_default();
            (*all, *shared) = (*all + 1, *shared + u32::from(is_shared));
        }
    }
    let own = counts.get(first).map_or(0, |(all, _)| *all);
    let share = |(all, shared): (u32, u32)| (f64::from(shared) / f64::from(own + all - shared) * 1e3).round() / 1e3;
    counts.into_iter().map(|(repo, counts)| (repo, share(counts))).collect()
}

impl Row for Pair {
    const LIMIT: &str = "k_nearest";

    fn write(&self, text: &mut Text) {
        let (size, shared) = (count(self.n_symbols, "symbol"), self.shared_motifs * 100.0);
        text.line(format_args!("{:.3} {} ({size}), {shared:.0}% of motifs shared", self.distance, self.repo_b));
    }
}
