//! `ctkr_shape_distance`: which repos are built alike.

use seamline_corpus::Distance;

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

arguments! {
    pub(crate) struct ShapeDistance {
        /// A repo of the corpus.
        repo_a: String,
        /// The repo to compare it with. Default: the nearest ones.
        repo_b: Option<String>,
        /// How many to list without `repo_b`. Default 10.
        k_nearest: Option<Limit>,
    }
}

row! {
    pub(crate) struct Pair {
        repo_a: String,
        repo_b: String,
        distance: f64,
        distance_h0: Option<f64>,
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
        let pair = |other: &str, distance, distance_h0| Pair {
            repo_a: first.to_owned(),
            repo_b: other.to_owned(),
            distance,
            distance_h0,
            n_symbols: repos.iter().find(|repo| repo.name == other).map_or(0, |repo| repo.n_symbols),
        };
        let with_first = |Distance { repos: [a, b], h1, h0 }: &Distance| {
            let other = if a == first { Some(b) } else { (b == first).then_some(a) };
            other.filter(|other| second.is_none_or(|it| it == *other)).map(|other| pair(other, *h1, Some(*h0)))
        };
        let mut rows: Vec<_> = corpus.shape_distances()?.iter().filter_map(with_first).collect();
        let key = |pair: &Pair| (pair.distance, pair.distance_h0);
        rows.sort_by(|a, b| key(a).partial_cmp(&key(b)).unwrap_or(std::cmp::Ordering::Equal));
        if second == Some(first) {
            rows.push(pair(first, 0.0, Some(0.0)));
        } else if rows.is_empty() {
            notes.message = Some("A distance needs two repos, each with at least 8 symbols and an edge.".to_owned());
            rows.extend(second.map(|second| pair(second, ABSENT, None)));
        }
        let window = Window::new(None, self.k_nearest, DEFAULT_K);
        rows.truncate(window.end());
        let total = rows.len();
        let headline = format!("{} by distance from {first}", count(total, "repo"));
        Ok(Rows { headline, seed: None, page: window.holding(rows, total) })
    }
}

impl Row for Pair {
    const LIMIT: &str = "k_nearest";

    fn write(&self, text: &mut Text) {
        text.line(format_args!("{:.3} {} ({})", self.distance, self.repo_b, count(self.n_symbols, "symbol")));
    }
}
