//! `ctkr_centrality_query`: what is load-bearing.

use seamline_corpus::{Metric, Users};
use seamline_model::{Role, SymbolKind};

use super::rows::{Row, Rows, SymbolRow};
use super::{DEFAULT_LIMIT, open, optional_repo};
use crate::failure::Result;
use crate::host::Context;
use crate::notes::Notes;
use crate::page::{Limit, Window};
use crate::row::row;
use crate::spelling::count;
use crate::text::Text;
use crate::tool::{Command, Tool, ToolSet};

arguments! {
    pub(crate) struct CentralityQuery {
        /// pagerank: much depends on it. betweenness: many paths pass through it. eigenvector: it is in the densest part.
        metric: Metric = "pagerank",
        /// Only this repo's symbols.
        repo: Option<String>,
        /// Only symbols of this kind.
        kind: Option<SymbolKind>,
        /// Only types with this role, and their members.
        role: Option<Role>,
        /// Default 50.
        top_k: Option<Limit>,
        /// Rows to skip.
        offset: Option<usize>,
    }
}

row! {
    pub(crate) struct Scored {
        #[serde(flatten)]
        symbol: SymbolRow,
        score: f64,
        used_by: u32,
        used_in_repos: u32,
        cluster_id: Option<u32>,
        cluster_size: Option<u32>,
    }
}

impl Tool for CentralityQuery {
    const NAME: &str = "ctkr_centrality_query";
    const SET: ToolSet = ToolSet::Corpus;
    const DESCRIPTION: &str =
        "The most central symbols of the corpus, or of one repo. Each has the cluster of its repo that it lies in.";
    const COMMANDS: &[Command] = &[Command {
        name: "corpus hotspots",
        about: "List the symbols that bear the most load",
        operands: &["repo"],
        presets: &[],
    }];

    type Reply = Rows<Scored>;

    fn answer(self, context: &Context, notes: &mut Notes) -> Result<Self::Reply> {
        let corpus = open(context, notes)?;
        let repo = optional_repo(&corpus, "repo", self.repo.as_deref())?;
        let (symbols, clusters, users) = (corpus.symbols()?, corpus.clusters()?, corpus.users()?);
        if matches!(self.metric, Metric::Eigenvector) && repo.is_none() && corpus.manifest().repos.len() > 1 {
            notes.advise("Eigenvector scores are scaled within each repo, so small repos lead here. Set `repo`.");
        }
        let is_wanted = |&&(at, _): &&(usize, f64)| {
            let symbol = &symbols[at];
            self.kind.is_none_or(|kind| symbol.kind == kind)
                && self.role.is_none_or(|role| symbol.role == role)
                && repo.is_none_or(|repo| *symbol.repo == *repo)
        };
        let ranking: Vec<_> = corpus.ranking(self.metric)?.iter().filter(is_wanted).collect();
        let total = ranking.len();
        let page = Window::new(self.offset, self.top_k, DEFAULT_LIMIT).page(ranking, total, |&(at, score)| {
            let (cluster_id, cluster_size) = clusters[at].map(|cluster| (cluster.id, cluster.size)).unzip();
            let Users { symbols: used_by, repos: used_in_repos } = users[at];
            Ok(Scored { symbol: (&symbols[at]).into(), score, used_by, used_in_repos, cluster_id, cluster_size })
        })?;
        Ok(Rows { headline: format!("{} by {}", count(total, "symbol"), self.metric), seed: None, page })
    }
}

impl Row for Scored {
    const LIMIT: &str = "top_k";

    fn write(&self, text: &mut Text) {
        let cluster = self.cluster_id.zip(self.cluster_size).map(|(id, size)| format!(", cluster {id} ({size})"));
        let Self { score, symbol, used_by, used_in_repos, .. } = self;
        let repos = if *used_in_repos > 1 { format!(" in {used_in_repos} repos") } else { String::new() };
        text.line(format_args!("{score:.2e} {symbol}, used by {used_by}{repos}{}", cluster.unwrap_or_default()));
    }
}
