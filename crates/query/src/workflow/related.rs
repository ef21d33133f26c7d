//! The files that an edit is likely to spread to: by the graph, and by the commits that they share.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use seamline_model::{Edge, EdgeAttrs, EdgeKind, Key, Node, NodeId};
use seamline_store::{Direction, FileEntry, Stored};

use super::callers::label;
use super::coverage::Subject;
use super::evidence::{Evidence, Provenance, few};
use super::upstream::Upstream;
use crate::failure::Result;
use crate::graph::{Graph, is_type};
use crate::notes::Notes;
use crate::spelling::count;

pub(crate) const SECTION: &str = "related_files";

/// A way in which a file bears on the subject. Those that a change can break come first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Tie {
    Subtype,
    Supertype,
    Caller,
    Injector,
    User,
    Callee,
    Used,
}

impl Tie {
    fn of(kind: EdgeKind, direction: Direction) -> Option<Self> {
        use EdgeKind as Kind;
        let (inward, outward) = match kind {
            Kind::Extends | Kind::Implements | Kind::Overrides => (Self::Subtype, Self::Supertype),
            Kind::Calls => (Self::Caller, Self::Callee),
            Kind::Injects => (Self::Injector, Self::Used),
            Kind::References | Kind::ReadsField | Kind::WritesField => (Self::User, Self::Used),
            _ => return None,
        };
        Some(if direction == Direction::In { inward } else { outward })
    }

    fn traits(self) -> (f64, Provenance, &'static str) {
        match self {
            Self::Subtype => (6.0, Provenance::Inheritance, "implements or extends"),
            Self::Supertype => (5.0, Provenance::Inheritance, "is inherited:"),
            Self::Caller => (2.0, Provenance::Call, "calls"),
            Self::Injector => (1.0, Provenance::Injection, "injects"),
            Self::User => (0.7, Provenance::Reference, "uses"),
            Self::Callee => (1.0, Provenance::Call, "is called:"),
            Self::Used => (0.3, Provenance::Reference, "is used:"),
        }
    }
}

const KINDS: [EdgeKind; 8] = [
    EdgeKind::Extends,
    EdgeKind::Implements,
    EdgeKind::Overrides,
    EdgeKind::Calls,
    EdgeKind::Injects,
    EdgeKind::References,
    EdgeKind::ReadsField,
    EdgeKind::WritesField,
];

#[derive(Default)]
struct Relation {
    /// The symbols that each tie is about.
    ties: BTreeMap<Tie, Vec<Stored<Node>>>,
    /// The commits that it shares with a file of the subject, and all of that file's.
    commits: Option<(usize, usize)>,
}

/// The closest first. Tests have a section of their own, and are left out.
pub(crate) fn files(graph: &Graph, subject: &Subject, notes: &mut Notes) -> Result<Vec<Evidence>> {
    let (paths, mut relations) = (subject.paths(), BTreeMap::<String, Relation>::new());
    let (mut upstream, mut seen) = (Upstream::new(graph), FxHashSet::<(Key, u8, NodeId)>::default());
    let mut tie = |file: &FileEntry, tie: Option<Tie>, about: &Stored<Node>| {
        if let Some(tie) = tie.filter(|tie| !file.is_test && seen.insert((Key::of(&file.path), *tie as u8, about.id))) {
            relations.entry(file.path.clone()).or_default().ties.entry(tie).or_default().push(about.clone());
        }
    };
    for symbol in &subject.symbols {
        for edge in graph.edges(symbol.id, Direction::In, &KINDS)? {
            tie(edge.holder().entry(), Tie::of(edge.kind, Direction::In), symbol);
        }
        for it in upstream.uses(&symbol.clone().into())?.iter().filter(|it| it.hop.is_dispatch()) {
            tie(it.hop.edge.holder().entry(), Some(Tie::Caller), symbol);
        }
        for edge in graph.edges(symbol.id, Direction::Out, &KINDS)? {
            let Some(other) = graph.node_from(edge.holder(), end(&edge))? else { continue };
            other.file().into_iter().for_each(|file| tie(file, Tie::of(edge.kind, Direction::Out), &other));
        }
    }
    match graph.companions(&paths) {
        Err(failure) => {
            notes.advise(format!("The history was not read, so related files are the graph's only: {failure}"));
        }
        Ok(companions) => {
            for it in companions {
                if !graph.entry(&it.path)?.is_some_and(|file| file.is_test) {
                    let commits = &mut relations.entry(it.path).or_default().commits;
                    *commits = (*commits).max(Some((it.shared_commits, it.commits)));
                }
            }
        }
    }
    let own: FxHashSet<_> = paths.into_iter().collect();
    let others = relations.iter().filter(|(path, _)| !own.contains(path.as_str()));
    let mut ranked: Vec<_> = others.map(|(path, relation)| (relation.score(), relation.row(path))).collect();
    ranked.sort_by(|(a, _), (b, _)| b.total_cmp(a));
    Ok(ranked.into_iter().map(|(_, row)| row).collect())
}

pub(crate) fn is_subtype(file: &Evidence) -> bool {
    file.reason.starts_with(Tie::Subtype.traits().2)
}

/// A call to an inherited library method is one on the project's type.
fn end(edge: &Edge) -> NodeId {
    if let EdgeAttrs::Call(call) = &edge.attrs { call.receiver_type.unwrap_or(edge.to) } else { edge.to }
}

impl Relation {
    fn score(&self) -> f64 {
        let by_graph = self.ties.iter().map(|(tie, about)| tie.traits().0 * (1.0 + (about.len() as f64).ln() / 2.0));
        let by_history = self.commits.map_or(0.0, |(shared, all)| 1.0 + 5.0 * shared as f64 / all as f64);
        by_graph.sum::<f64>() + by_history
    }

    /// Gives the strongest tie, and the history.
    fn row(&self, path: &str) -> Evidence {
        let strongest = self.ties.iter().next();
        let by_graph = strongest.map(|(tie, about)| {
            // That a type inherits from another says it of their methods too.
            let types: Vec<_> = about.iter().filter(|it| is_type(it) && *tie <= Tie::Supertype).collect();
            let named = if types.is_empty() { about.iter().collect() } else { types };
            format!("{} {}", tie.traits().2, few(named.into_iter().map(label)))
        });
        let by_history =
            self.commits.map(|(shared, all)| format!("changed with it in {shared} of {}", count(all, "commit")));
        let provenance = strongest.map_or(Provenance::CoChange, |(tie, _)| tie.traits().1);
        Evidence::of_file(
            SECTION,
            path,
            provenance,
            by_graph.into_iter().chain(by_history).collect::<Vec<_>>().join("; "),
        )
    }
}
