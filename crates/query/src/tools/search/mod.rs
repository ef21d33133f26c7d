//! `search`: ranks code, SQL and configuration by words and by meaning.

mod candidates;
mod hits;
mod question;
mod ranking;

use std::sync::Arc;

use rustc_hash::FxHashMap;
use seamline_model::{Language, NodeKind};
use seamline_store::FileEntry;
use serde_json::json;

use self::candidates::Hit;
use self::hits::{HitRow, Hits};
use self::question::Question;
use crate::failure::{Failure, Result};
use crate::filter::NodeFilter;
use crate::gaps;
use crate::graph::{Graph, enclosing};
use crate::host::Context;
use crate::notes::{Hint, Notes};
use crate::page::{Limit, Window};
use crate::spelling::{clip, count};
use crate::tool::{Command, Tool, ToolSet};

arguments! {
    pub(super) struct Search {
        /// A question, words or identifiers.
        query: String,
        /// Where to look. code is every source language.
        table: Table = "code",
        /// Rank by words as well as by meaning.
        hybrid: bool = true,
        /// Have the model read the best hits: better, and slower.
        rerank: bool = true,
        /// Only files whose path has this text.
        path_contains: Option<String>,
        /// The symbol keys of `find`'s filter. A hit has its type's role and annotations.
        filter: Option<NodeFilter>,
        /// Show each hit whole, not just its best lines.
        include_source: bool,
        /// Default 5.
        limit: Option<Limit>,
        /// Rows to skip.
        offset: Option<usize>,
        /// Also search test code.
        include_tests: bool,
    }
}

#[derive(Clone, Copy, PartialEq, strum::VariantArray, strum::VariantNames)]
#[strum(serialize_all = "lowercase")]
enum Table {
    Code,
    Java,
    Sql,
    Yaml,
    Properties,
    All,
}

choices!(Table);

impl Table {
    fn holds(self, language: Language) -> bool {
        match self {
            Self::Code => gaps::is_code(language),
            Self::Java => language == Language::Java,
            Self::Sql => language == Language::Sql,
            Self::Yaml => language == Language::Yaml,
            Self::Properties => language == Language::Properties,
            Self::All => true,
        }
    }
}

impl Tool for Search {
    const NAME: &str = "search";
    const SET: ToolSet = ToolSet::Core;
    const DESCRIPTION: &str = "Find where something is done, by words and by meaning. \
        A hit is a symbol and its best lines. For a name that you know, go straight to `describe` or `neighbors`.";
    const COMMANDS: &[Command] =
        &[Command { name: "search", about: "Search code, SQL and configuration", operands: &["query"], presets: &[] }];
    const TERSE: &[&str] = &["path_contains", "offset", "include_tests"];

    type Reply = Hits;

    fn answer(self, context: &Context, notes: &mut Notes) -> Result<Hits> {
        if self.query.trim().is_empty() {
            return Err(Failure::new("`query` is blank. Give some words, or use `find` to list nodes."));
        }
        if let Some(filter) = &self.filter {
            filter.refuse_misfits(NodeKind::Symbol)?;
            filter.refuse_wildcards()?;
        }
        let graph = context.graph()?;
        self.filter.iter().for_each(|filter| filter.advise_on_values(graph, notes));
        let space = match graph.vectors()? {
            Some(Ok(space)) => Some(space),
            Some(Err(advice)) => {
                notes.advise(advice);
                None
            }
            None => None,
        };
        if let Some(missing) = space.as_ref().map(|space| space.missing).filter(|missing| *missing > 0) {
            notes.advise(format!("{} can be found by words alone so far.", count(missing, "file")));
        }
        let terms = seamline_text::query_terms(&self.query);
        if terms.is_empty() {
            notes.message =
                Some("The query has no word in it, and punctuation is not indexed. Use `code_search`.".into());
        }
        let matches = graph.search(&terms)?;
        let question = Question::new(&self.query, &terms, &matches.rarities, space.as_deref(), self.hybrid);
        let mut hits = self.admitted(
            graph,
            candidates::gather(graph, &question, &matches.files, |it| self.admits_file(graph, it))?,
            notes,
        )?;
        let window = Window::new(self.offset, self.limit, 5);
        let ranked = ranking::rank(graph, &question, &mut hits, window.end(), self.rerank, notes)?;
        let page =
            window.page(ranked, hits.len(), |ranked| Ok(HitRow::new(graph, ranked, &terms, self.include_source)))?;

        let doubts = gaps::of_text(graph, &terms)?.into_iter();
        let is_searched = |file: &FileEntry| self.table.holds(file.language) && self.admits_file(graph, file);
        notes.doubt(doubts.filter(|doubt| doubt.could_add(is_searched)), self.include_tests);
        if hits.is_empty() && !terms.is_empty() && self.table.holds(Language::Java) {
            notes.gaps.extend(gaps::of_other_languages(graph)?);
        }
        if let ([best, .., worst], Some(_)) = (page.rows.as_slice(), page.next_offset())
            && best.score - worst.score < best.score / 10.0
        {
            let args = json!({ "query": clip(&self.query, 300) });
            notes.hint(Hint::call("weak results", Self::NAME, args, "no hit stands out: add rarer words").advisory());
        }
        Ok(Hits { page })
    }
}

impl Search {
    fn admits_file(&self, graph: &Graph, file: &FileEntry) -> bool {
        self.path_contains.as_ref().is_none_or(|part| file.path.contains(part))
            && self.filter.as_ref().is_none_or(|filter| filter.admits_file(graph, file))
    }

    /// The best chunk of each symbol that passes the filters.
    fn admitted(&self, graph: &Graph, candidates: Vec<Hit>, notes: &mut Notes) -> Result<Vec<Hit>> {
        let (mut hits, mut in_other_tables) = (Vec::<Hit>::with_capacity(candidates.len()), 0);
        let mut in_file = FxHashMap::default();
        for hit in candidates {
            if !self.admits_symbol(graph, &hit)? {
                continue;
            }
            if !self.table.holds(hit.file.language) {
                in_other_tables += 1;
                continue;
            }
            if hits.last().is_some_and(|last| !Arc::ptr_eq(&last.file, &hit.file)) {
                in_file.clear();
            }
            let at = hit.symbol.map_or(hits.len(), |symbol| *in_file.entry(symbol).or_insert(hits.len()));
            match hits.get_mut(at) {
                None => hits.push(hit),
                Some(known) if hit.standing() < known.standing() => *known = hit,
                Some(_) => {}
            }
        }
        if !self.include_tests {
            notes.omit_tests(hits.extract_if(.., |hit| hit.file.is_test).count());
        }
        if hits.is_empty() && in_other_tables > 0 {
            let args = json!({ "query": clip(&self.query, 300), "table": "all" });
            let reason = format!("{} in other tables", count(in_other_tables, "hit"));
            notes.hint(Hint::call("try all tables", Self::NAME, args, reason));
        }
        Ok(hits)
    }

    fn admits_symbol(&self, graph: &Graph, hit: &Hit) -> Result<bool> {
        let Some(filter) = self.filter.as_ref().filter(|filter| filter.tests_nodes()) else { return Ok(true) };
        let Some(node) = hit.node(graph)? else { return Ok(false) };
        let around: Vec<_> = enclosing(&node).collect();
        let bearers: Vec<_> = around.iter().filter_map(|node| node.symbol()).collect();
        Ok(node.symbol().is_some_and(|symbol| filter.admits_symbol(&node.fqn, symbol, Some(symbol.role), &bearers)))
    }
}
