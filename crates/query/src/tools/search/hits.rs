//! The reply: for each hit, its symbol and its best lines.

use seamline_model::{Node, NodeId, Role, Str, SymbolKind};
use seamline_store::Stored;
use serde::Serialize;

use super::ranking::Ranked;
use crate::excerpt::{Excerpt, lines_of};
use crate::graph::Graph;
use crate::notes::Omitted;
use crate::page::Page;
use crate::reply::Body;
use crate::row::{Shown, row};
use crate::spelling::count;
use crate::text::{Names, Text, group};

const SNIPPET_LINES: usize = 3;

#[derive(Serialize)]
pub(crate) struct Hits {
    #[serde(flatten)]
    pub(super) page: Page<HitRow>,
}

row! {
    pub(super) struct HitRow {
        #[serde(skip)]
        symbol: Option<Stored<Node>>,
        chunk_id: String,
        symbol_id: Option<Shown<NodeId>>,
        fqn: Option<String>,
        symbol_kind: Option<SymbolKind>,
        /// That of the type around the hit.
        role: Option<Role>,
        declaring_role: Option<Role>,
        microservice: Option<Str>,
        module: Option<Str>,
        file: String,
        line: u32,
        is_test: Option<bool>,
        pub(super) score: f64,
        snippet: Excerpt,
        source: Option<Excerpt>,
    }
}

impl HitRow {
    pub(super) fn new(
        graph: &Graph,
        Ranked { hit, symbol, score, .. }: Ranked,
        terms: &[String],
        include_source: bool,
    ) -> Self {
        let text = graph.source(&hit.file).unwrap_or_default();
        let snippet = best_lines(lines_of(&text, hit.extent), terms);
        let details = symbol.as_ref().and_then(|node| node.symbol());
        Self {
            chunk_id: format!("{}:{}:{}", hit.file.path, hit.extent.start_byte, hit.extent.end_byte),
            symbol_id: symbol.as_ref().map(|node| Shown(node.id)),
            fqn: symbol.as_ref().map(|node| node.fqn.clone()),
            symbol_kind: details.map(|it| it.kind),
            role: details.map(|it| it.role),
            declaring_role: details.filter(|it| !it.kind.is_type()).map(|it| it.role),
            microservice: graph.layout().service(&hit.file).map(Str::from),
            module: Some(hit.file.module.clone()).filter(|module| !module.is_empty()),
            file: hit.file.path.clone(),
            line: symbol.as_ref().map(|node| node.extent.line).or(snippet.first_line()).unwrap_or(hit.extent.line),
            is_test: hit.file.is_test.then_some(true),
            score: (f64::from(score) * 1000.0).round() / 1000.0,
            snippet,
            source: include_source.then(|| Excerpt::new(lines_of(&text, hit.extent))),
            symbol,
        }
    }
}

/// The few lines that show the most of the query, in source order. Each pick favours terms not yet shown.
fn best_lines<'a>(lines: impl Iterator<Item = (u32, &'a str)>, terms: &[String]) -> Excerpt {
    let found_in = |text| {
        let words = seamline_text::terms(text);
        terms.iter().filter(|term| words.contains(term)).collect::<Vec<_>>()
    };
    let mut lines: Vec<_> = lines.map(|(number, text)| (number, text.trim(), found_in(text))).collect();
    lines.retain(|(_, text, _)| text.contains(char::is_alphanumeric));
    if lines.iter().any(|(.., found)| !found.is_empty()) {
        lines.retain(|(.., found)| !found.is_empty());
    }
    let (mut picked, mut shown) = (Vec::new(), Vec::new());
    while picked.len() < SNIPPET_LINES {
        let merit = |(number, text, found): &(u32, &str, Vec<&String>)| {
            let fresh = found.iter().filter(|term| !shown.contains(*term)).count();
            (!text.starts_with("import "), fresh, found.len(), std::cmp::Reverse(*number))
        };
        let Some(best) = (0..lines.len()).max_by_key(|&at| merit(&lines[at])) else { break };
        let (number, text, found) = lines.swap_remove(best);
        picked.push((number, text));
        shown.extend(found);
    }
    picked.sort_unstable();
    Excerpt::new(picked)
}

impl Body for Hits {
    fn is_empty(&self) -> bool {
        self.page.total == 0
    }

    fn headline(&self, _: &Names) -> String {
        count(self.page.total, "hit")
    }

    fn write(&self, text: &mut Text) {
        for (file, hits) in group(self.page.rows.iter().map(|hit| (hit.file.as_str(), hit))) {
            text.line(file);
            for hit in hits {
                if let Some(symbol) = &hit.symbol {
                    text.line(format_args!("  {}", text.row(symbol)));
                }
                text.lines(hit.source.as_ref().unwrap_or(&hit.snippet).lines().map(|line| format!("    {line}")));
            }
        }
        self.page.write_position(text);
    }

    /// Source goes before hits do, from the longest.
    fn shrink(&mut self) -> bool {
        let sources = self.page.rows.iter_mut().filter_map(|hit| hit.source.as_mut());
        let longest = sources.max_by_key(|source| source.len()).filter(|source| source.len() > SNIPPET_LINES);
        (self.page.window.budgeted && longest.is_some_and(Excerpt::shrink)) || self.page.shrink()
    }

    fn omitted(&self) -> Vec<Omitted> {
        let source = Excerpt::omitted(self.page.rows.iter().filter_map(|hit| hit.source.as_ref()));
        self.page.omitted().into_iter().chain(source).collect()
    }
}
