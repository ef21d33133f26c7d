//! The reply: a page of each list, and the counts of all.

use serde::Serialize;

use super::seams::{LinkRow, RouteRow, Seams};
use super::symbols::{Pair, SymbolRow, Symbols};
use crate::connection::Standing;
use crate::graph::Graph;
use crate::notes::Omitted;
use crate::page::Window;
use crate::reply::{BUDGET, Body};
use crate::seam_rows::short_name;
use crate::spelling::{count, short_sha};
use crate::text::{Names, Text, joined};

/// Hardly any row is longer, so a cut of one row for so many bytes is not too deep.
const ROW_BYTES: usize = 1500;

#[derive(Serialize)]
pub(crate) struct Difference {
    from_sha: String,
    to_sha: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    repo: Option<String>,
    added: Vec<SymbolRow>,
    removed: Vec<SymbolRow>,
    changed: Vec<Pair>,
    moved: Vec<Pair>,
    routes_added: Vec<RouteRow>,
    routes_removed: Vec<RouteRow>,
    links_added: Vec<LinkRow>,
    links_removed: Vec<LinkRow>,
    counts: Counts,
    #[serde(skip)]
    window: Window,
}

#[derive(Serialize)]
struct Counts {
    added: usize,
    removed: usize,
    changed: usize,
    unchanged: usize,
    moved: usize,
    routes_added: usize,
    routes_removed: usize,
    links_added: usize,
    links_removed: usize,
}

impl Difference {
    pub(super) fn new([old, new]: [&Graph; 2], symbols: Symbols, seams: Seams, window: Window) -> Self {
        let Symbols { added, removed, changed, moved, unchanged } = symbols;
        let Seams { routes: [routes_removed, routes_added], links: [links_removed, links_added] } = seams;
        let counts = Counts {
            added: added.len(),
            removed: removed.len(),
            changed: changed.len(),
            unchanged,
            moved: moved.len(),
            routes_added: routes_added.len(),
            routes_removed: routes_removed.len(),
            links_added: links_added.len(),
            links_removed: links_removed.len(),
        };
        Self {
            from_sha: old.sha().unwrap_or_default().to_owned(),
            to_sha: new.sha().unwrap_or_default().to_owned(),
            repo: new.repo().map(str::to_owned),
            added: page(added, window),
            removed: page(removed, window),
            changed: page(changed, window),
            moved: page(moved, window),
            routes_added: page(routes_added, window),
            routes_removed: page(routes_removed, window),
            links_added: page(links_added, window),
            links_removed: page(links_removed, window),
            counts,
            window,
        }
    }

    /// Each list's name, its rows on the page, and its rows in all.
    fn lists(&self) -> [(&'static str, usize, usize); 8] {
        let counts = &self.counts;
        [
            ("added", self.added.len(), counts.added),
            ("removed", self.removed.len(), counts.removed),
            ("changed", self.changed.len(), counts.changed),
            ("moved", self.moved.len(), counts.moved),
            ("routes_added", self.routes_added.len(), counts.routes_added),
            ("routes_removed", self.routes_removed.len(), counts.routes_removed),
            ("links_added", self.links_added.len(), counts.links_added),
            ("links_removed", self.links_removed.len(), counts.links_removed),
        ]
    }

    fn longest(&self) -> usize {
        self.lists().iter().map(|list| list.1).max().unwrap_or(0)
    }
}

fn page<R>(rows: Vec<R>, window: Window) -> Vec<R> {
    rows.into_iter().take(window.end()).skip(window.offset).collect()
}

impl Body for Difference {
    fn is_empty(&self) -> bool {
        self.lists().iter().all(|list| list.2 == 0)
    }

    fn headline(&self, _: &Names) -> String {
        let Counts { added, removed, changed, unchanged, .. } = self.counts;
        let (from, to) = (short_sha(&self.from_sha), short_sha(&self.to_sha));
        format!(
            "{from}..{to}: {} added, {removed} removed, {changed} changed, {unchanged} unchanged",
            count(added, "symbol")
        )
    }

    fn write(&self, text: &mut Text) {
        let removed = self.removed.iter().map(|row| ('-', row, None));
        let added = self.added.iter().map(|row| ('+', row, None));
        let changed = self.changed.iter().map(|pair| ('~', &pair.to, Some(&pair.from)));
        let moved = self.moved.iter().map(|pair| ('>', &pair.to, Some(&pair.from)));
        let mut symbols: Vec<_> = removed.chain(added).chain(changed).chain(moved).collect();
        symbols.sort_by_key(|(_, row, _)| (&row.file, row.line));
        text.by_file(symbols.into_iter().map(|(sign, row, from)| {
            let kind = (!row.kind.is_callable()).then(|| format!(" ({})", row.kind));
            let origin = from.filter(|from| from.file != row.file).map(|from| format!(" from {}", from.file));
            let remarks = joined(kind.into_iter().chain(origin), "");
            (row.file.as_str(), format!("{sign} {} {}{remarks}", row.line, short_name(&row.node)))
        }));
        text.by_file(
            signed(&self.routes_removed, &self.routes_added).map(|(sign, row)| {
                ("routes:", format!("{sign} {} {}  {}:{}", row.service, row.fqn, row.file, row.line))
            }),
        );
        text.by_file(signed(&self.links_removed, &self.links_added).map(|(sign, row)| {
            let status = (row.status != Standing::Linked).then(|| format!("({})", row.status));
            let target = joined(row.target_service.iter().chain([&row.route]).chain(&status), " ");
            ("links:", format!("{sign} {} -> {target}  {}:{}", row.source_service, row.file, row.line))
        }));
    }

    /// All lists are cut to one length, so that one offset continues them.
    fn shrink_from(&mut self, bytes: usize) -> bool {
        let longest = self.longest();
        if !self.window.budgeted || longest <= 1 {
            return false;
        }
        let rows = longest - (bytes.saturating_sub(BUDGET) / ROW_BYTES).clamp(1, longest / 2);
        self.added.truncate(rows);
        self.removed.truncate(rows);
        self.changed.truncate(rows);
        self.moved.truncate(rows);
        self.routes_added.truncate(rows);
        self.routes_removed.truncate(rows);
        self.links_added.truncate(rows);
        self.links_removed.truncate(rows);
        true
    }

    fn omitted(&self) -> Vec<Omitted> {
        let (mut omitted, next) = (Vec::new(), self.window.offset.saturating_add(self.longest()));
        for (what, _, total) in self.lists() {
            Omitted::add(&mut omitted, what, total.saturating_sub(next), format!("set offset={next}, or limit"));
        }
        omitted
    }
}

fn signed<'a, R>(removed: &'a [R], added: &'a [R]) -> impl Iterator<Item = (char, &'a R)> {
    removed.iter().map(|row| ('-', row)).chain(added.iter().map(|row| ('+', row)))
}
