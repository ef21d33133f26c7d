//! The nodes that lie one hop from a symbol, as a reply.

use rustc_hash::FxHashSet;
use seamline_model::{EdgeAttrs, EdgeKind, EntryPoint, Match, Node, NodeId};
use seamline_store::{Direction, Stored};
use serde::Serialize;

use super::Kind;
use crate::edge_key::{EdgeKey, direction_name};
use crate::failure::Result;
use crate::gaps;
use crate::graph::{Graph, is_type};
use crate::hop::{Hop, hops};
use crate::lookup::{Target, Wanted, locate};
use crate::notes::{Notes, Omitted};
use crate::page::{Page, Window};
use crate::reply::Body;
use crate::row::{Shown, Word, row};
use crate::spelling::count;
use crate::symbol_row::SymbolRow;
use crate::text::{Names, Text, group, heading, joined};

/// The most lines of one edge in the text.
const SHOWN_LINES: usize = 30;

pub(super) struct Question<'a> {
    /// What a row is.
    pub(super) noun: &'static str,
    pub(super) directions: &'a [Direction],
    pub(super) kinds: &'a [EdgeKind],
    /// Settles a name that fits several nodes.
    pub(super) suits: fn(&Node) -> bool,
    /// Whether a node that is reached by several kinds of edge has a row for each, or only for the first.
    pub(super) lists_each_edge: bool,
    /// Set where the hop can be repeated. What that adds is listed if it is true, and counted if not.
    pub(super) transitive: Option<bool>,
}

impl<'a> Question<'a> {
    pub(super) fn new(
        noun: Word,
        directions: &'a [Direction],
        kinds: &'a [EdgeKind],
        suits: fn(&Node) -> bool,
    ) -> Self {
        Self { noun, directions, kinds, suits, lists_each_edge: false, transitive: None }
    }

    /// Grouped by kind of edge, in the order of the directions.
    fn ends(&self, graph: &Graph, origin: &Target, include_tests: bool, notes: &mut Notes) -> Result<Vec<End>> {
        let mut ends = Vec::new();
        for &kind in self.kinds {
            for &direction in self.directions {
                let key = EdgeKey::Stored(kind);
                let same_end = |hop: Hop| ((hop.other.id, hop.is_dispatch()), hop);
                let folded = group(hops(graph, origin, direction, key)?.into_iter().map(same_end));
                ends.extend(folded.into_iter().map(|(_, hops)| End { direction, hops, parent: None }));
                notes.doubt(gaps::of_hop(graph, &origin.node, direction, key)?, include_tests);
            }
        }
        if !self.lists_each_edge {
            let mut seen = FxHashSet::default();
            ends.retain(|end| seen.insert(end.other().id));
        }
        Ok(ends)
    }

    /// Repeats the hop from each end, and from what that reaches.
    fn further(&self, graph: &Graph, near: &[End], include_tests: bool, notes: &mut Notes) -> Result<Vec<End>> {
        let mut queue: Vec<_> = near.iter().map(|end| end.other().clone()).collect();
        let mut seen: FxHashSet<_> = queue.iter().map(|node| node.id).collect();
        let (mut further, mut next) = (Vec::new(), 0);
        while let Some(from) = queue.get(next).cloned() {
            for end in self.ends(graph, &from.clone().into(), include_tests, notes)? {
                if seen.insert(end.other().id) {
                    queue.push(end.other().clone());
                    further.push(End { parent: Some(from.clone()), ..end });
                }
            }
            next += 1;
        }
        Ok(further)
    }
}

/// All the edges of one kind to one node.
struct End {
    direction: Direction,
    /// Never empty.
    hops: Vec<Hop>,
    /// Where the hop started, if not at the origin.
    parent: Option<Stored<Node>>,
}

impl End {
    fn other(&self) -> &Stored<Node> {
        &self.hops[0].other
    }
}

row! {
    pub(crate) struct Adjacent {
        #[serde(skip)]
        origin: Target,
        #[serde(skip)]
        noun: Word,
        entry_point: Option<EntryPoint>,
        #[serde(flatten)]
        page: Page<Row>,
    }
}

row! {
    struct Row {
        /// The overridden declaration that a call is bound to, or the subtype that this one is below.
        #[serde(skip)]
        through: Option<Stored<Node>>,
        symbol: SymbolRow,
        edge: EdgeRow,
        direction: Word,
        #[serde(rename = "row_kind")]
        kind: Option<RowKind>,
        via_id: Option<Shown<NodeId>>,
    }
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum RowKind {
    Dispatch,
    Indirect,
}

row! {
    struct EdgeRow {
        kind: Word,
        count: Option<usize>,
        /// In the file of the end where the edge starts.
        lines: Option<Vec<u32>>,
        receiver_type: Option<String>,
        #[serde(rename = "match")]
        matched: Option<Match>,
    }
}

impl Adjacent {
    pub(super) fn new(
        graph: &Graph,
        symbol: &str,
        question: &Question,
        include_tests: bool,
        window: Window,
        notes: &mut Notes,
    ) -> Result<Self> {
        let origin = locate(graph, symbol, Wanted { kind: None, include_tests, suits: &question.suits }, notes)?;
        let mut ends = question.ends(graph, &origin, include_tests, notes)?;
        let is_left_out = |end: &End| !include_tests && end.hops[0].leads_to_test();
        match question.transitive {
            Some(true) => ends.extend(question.further(graph, &ends, include_tests, notes)?),
            Some(false) => {
                let further = question.further(graph, &ends, include_tests, &mut Notes::default())?;
                notes.omit("indirect", further.iter().filter(|end| !is_left_out(end)).count(), "set transitive");
            }
            None => {}
        }
        notes.omit_tests(ends.extract_if(.., |end| is_left_out(end)).count());
        let asks = |direction| question.directions.contains(&direction) && question.kinds.contains(&EdgeKind::Calls);
        if asks(Direction::In) {
            notes.note_entry_point(&origin.node);
        }
        if asks(Direction::Out) && is_type(&origin.node) && !question.lists_each_edge {
            notes.advise("A type's own calls are those of its initializers. `trace` follows those of its methods.");
        }
        let entry_point = origin.node.symbol().and_then(|it| it.entry_point).filter(|_| asks(Direction::In));
        let total = ends.len();
        let page = window.page(ends, total, |end| Row::new(graph, end))?;
        Ok(Self { origin, noun: question.noun, entry_point, page })
    }
}

impl Row {
    fn new(graph: &Graph, End { direction, hops, parent }: End) -> Result<Self> {
        let first = &hops[0];
        let kind = first.edge.kind;
        let mut lines: Vec<_> = hops.iter().map(|hop| hop.edge.line).collect();
        lines.sort_unstable();
        lines.dedup();
        let is_use =
            !matches!(kind, EdgeKind::Declares | EdgeKind::Extends | EdgeKind::Implements | EdgeKind::Overrides);
        let edge = EdgeRow {
            kind: Kind(kind).name(),
            count: matches!(kind, EdgeKind::Calls | EdgeKind::References).then_some(hops.len()),
            lines: is_use.then_some(lines),
            receiver_type: first.receiver(graph)?.map(|ty| ty.fqn.clone()),
            matched: if let EdgeAttrs::Link(link) = &first.edge.attrs { link.matched } else { None },
        };
        let row_kind =
            if first.is_dispatch() { Some(RowKind::Dispatch) } else { parent.as_ref().map(|_| RowKind::Indirect) };
        let through = parent.or_else(|| first.via.node().cloned());
        let via_id = through.as_ref().map(|node| Shown(node.id));
        let (symbol, direction) = (SymbolRow::new(graph, &first.other), direction_name(direction));
        Ok(Self { through, symbol, edge, direction, kind: row_kind, via_id })
    }

    fn line(&self, text: &Text) -> String {
        let lines =
            self.edge.lines.iter().filter(|lines| self.edge.count.is_some() || **lines != [self.symbol.extent.line]);
        let places = lines.map(|lines| {
            let more = if lines.len() > SHOWN_LINES { ",…" } else { "" };
            format!(" at {}{more}", joined(lines.iter().take(SHOWN_LINES), ","))
        });
        let through = self.through.iter().map(|node| format!(" through {}", text.names.of(node)));
        let matched = self.edge.matched.filter(|it| *it != Match::CrossService).map(|it| format!("; {it}"));
        [text.row(&self.symbol)].into_iter().chain(places).chain(through).chain(matched).collect()
    }
}

impl Body for Adjacent {
    fn is_empty(&self) -> bool {
        self.page.total == 0
    }

    fn headline(&self, names: &Names) -> String {
        format!("{} of {}", count(self.page.total, self.noun), self.origin.name(names))
    }

    fn write(&self, text: &mut Text) {
        for ((kind, direction), rows) in group(self.page.rows.iter().map(|row| ((row.edge.kind, row.direction), row))) {
            text.line(format_args!("{kind} {direction}:"));
            let lines: Vec<_> = rows.iter().map(|row| (heading(&row.symbol), row.line(text))).collect();
            text.by_file(lines);
        }
        self.page.write_position(text);
    }

    fn shrink(&mut self) -> bool {
        self.page.shrink()
    }

    fn omitted(&self) -> Vec<Omitted> {
        self.page.omitted()
    }
}
