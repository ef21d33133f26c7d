//! Decides which of the index's gaps could change an answer, from what the query read.

use rustc_hash::FxHashSet;
use seamline_cypher::Set;
use seamline_model::{EdgeKind, NodeId, NodeKind};
use seamline_store::{Direction, StoredFile};

use super::anchors::Anchor;
use super::schema::kinds_in;
use super::source::Source;
use crate::connection::Standing;
use crate::edge_key::EdgeKey;
use crate::failure::Result;
use crate::gaps::{self, Doubt};
use crate::notes::Notes;
use crate::property_graph::ends;
use crate::spelling::quoted;

/// Past this many steps or names, a gap counts if it is of a kind that the query read, wherever it lies.
const MOST_JUDGED: usize = 1000;

#[derive(Default)]
pub(super) struct Reads {
    /// Labels whose nodes were listed, and a word that a missing one would be written with.
    listings: FxHashSet<(Set, Option<String>)>,
    files: FxHashSet<String>,
    steps: FxHashSet<(NodeId, Direction, Set)>,
    types: Set,
    /// The first lookup that found nothing.
    miss: Option<(Anchor, String)>,
}

impl Reads {
    pub(super) fn list(&mut self, labels: Set, word: Option<&str>) {
        let word = word.filter(|word| !word.is_empty() && self.listings.len() < MOST_JUDGED);
        self.listings.insert((labels, word.map(str::to_owned)));
    }

    pub(super) fn look_up(&mut self, labels: Set, anchor: Anchor, value: &str, is_found: bool) {
        if !is_found && self.miss.is_none() {
            self.miss = Some((anchor, value.to_owned()));
        }
        let is_word = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
        let name = value.split('(').next().unwrap_or(value).rsplit(['.', '#', ':']).next();
        match anchor {
            Anchor::Id | Anchor::QualifiedName if is_found => {}
            Anchor::File if is_found => _ = self.files.insert(value.to_owned()),
            Anchor::Id | Anchor::File => self.list(labels, None),
            Anchor::QualifiedName | Anchor::ShortName => self.list(labels, name.filter(|it| it.chars().all(is_word))),
        }
    }

    pub(super) fn follow(&mut self, id: NodeId, direction: Direction, types: Set) {
        self.types |= types;
        if types != 0 && self.steps.len() <= MOST_JUDGED {
            self.steps.insert((id, direction, types));
        }
    }
}

pub(super) fn note(source: &Source, is_empty: bool, notes: &mut Notes) -> Result<()> {
    let (graph, reads) = (source.graph, source.reads.take());
    for (labels, word) in &reads.listings {
        for kind in kinds_in(*labels) {
            notes.doubt(gaps::of_listing(graph, kind, word.as_deref())?, true);
        }
    }
    let in_files = graph.all_gaps()?.iter().filter(|gap| reads.files.contains(&gap.holder().entry().path));
    notes.doubt(in_files.filter(|gap| !gap.kind.is_seam()).map(Doubt::unread), true);
    if reads.steps.len() > MOST_JUDGED {
        notes.doubt(of_types(source, reads.types)?, true);
    } else {
        for &(id, direction, types) in &reads.steps {
            let Some(node) = source.node(id)? else { continue };
            for kind in kinds_in(types) {
                notes.doubt(gaps::of_hop(graph, &node, direction, EdgeKey::Stored(kind))?, true);
            }
        }
    }
    if let Some((anchor, value)) = reads.miss.filter(|_| is_empty) {
        notes.advise(format!("No such node has the {anchor} {}. `resolve` takes inexact names.", quoted(&value)));
        notes.gaps.extend(gaps::of_other_languages(graph)?);
    }
    Ok(())
}

/// What could add a relationship of these types anywhere.
fn of_types(source: &Source, types: Set) -> Result<Vec<Doubt>> {
    let (graph, kinds) = (source.graph, kinds_in::<EdgeKind>(types));
    let mut doubts = Vec::new();
    for label in kinds.clone().flat_map(ends).flatten().collect::<FxHashSet<_>>() {
        doubts.extend(gaps::of_listing(graph, label, None)?);
    }
    if kinds.clone().any(|kind| ends(kind) == [[NodeKind::Symbol]; 2] && kind != EdgeKind::Declares) {
        doubts.extend(gaps::unread_code(graph)?.map(Doubt::unread));
    }
    for kind in kinds {
        match kind {
            EdgeKind::Calls if graph.memo(|| graph.counts())?.unresolved > 0 => {
                doubts.extend(
                    source.whole()?.files.iter().flat_map(StoredFile::unresolved).map(|it| Doubt::unbound(&it)),
                );
            }
            EdgeKind::HttpCalls | EdgeKind::AsyncCalls => {
                let unknown = graph.connections()?.iter().filter(|it| it.standing == Standing::Unknown);
                doubts.extend(unknown.filter(|it| it.is_http() == (kind == EdgeKind::HttpCalls)).map(Doubt::unsure));
            }
            _ => {}
        }
    }
    Ok(doubts)
}
