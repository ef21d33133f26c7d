//! Finds the nodes at which a search starts, without reading the whole graph.

use rustc_hash::FxHashSet;
use seamline_model::{Node, NodeId, NodeKind};
use seamline_store::{Select, Stored, StoredFile};

use crate::failure::Result;
use crate::graph::Graph;

/// A property by which nodes can be looked up, the cheapest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, strum::Display, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub(super) enum Anchor {
    Id,
    QualifiedName,
    ShortName,
    File,
}

impl Anchor {
    /// A qualified name finds only symbols.
    pub(super) fn nodes(self, graph: &Graph, value: &str) -> Result<Vec<Stored<Node>>> {
        match self {
            Self::Id => Ok(Vec::from_iter(NodeId::parse(value).map_or(Ok(None), |id| graph.node(id))?)),
            Self::QualifiedName => by_qualified_name(graph, value),
            Self::ShortName => graph.named(value),
            Self::File => Ok(graph.file(value)?.iter().flat_map(StoredFile::nodes).collect()),
        }
    }
}

/// A symbol's id follows from its file and its qualified name, so only the file has to be guessed.
fn by_qualified_name(graph: &Graph, fqn: &str) -> Result<Vec<Stored<Node>>> {
    let paths = fqn.match_indices("::").map(|(at, _)| &fqn[..at]).chain([fqn]);
    let mut found = in_files(graph, fqn, paths)?;
    // On the JVM, the file declares the outermost type, which is most likely the first name with a capital.
    let mut names: Vec<_> = fqn.split('#').take(1).flat_map(|owner| owner.split(['.', '~'])).collect();
    names.sort_by_key(|name| !name.starts_with(char::is_uppercase));
    for name in names {
        if found.is_empty() {
            found = in_files(graph, fqn, graph.files_with(Select::Name(name))?.iter().map(|file| file.path.as_str()))?;
        }
    }
    found.extend(graph.node(NodeId::library(fqn))?);
    Ok(found)
}

fn in_files<'p>(graph: &Graph, fqn: &str, paths: impl Iterator<Item = &'p str>) -> Result<Vec<Stored<Node>>> {
    paths.filter_map(|path| graph.node(NodeId::symbol(path, fqn)).transpose()).collect()
}

/// Every route, client and producer. A route that nothing serves is held by the files that call it.
pub(super) fn seams(graph: &Graph) -> Result<Vec<Stored<Node>>> {
    let mut nodes = Vec::new();
    for kind in [NodeKind::Route, NodeKind::Client, NodeKind::Producer] {
        nodes.extend(graph.nodes(Select::Kind(kind))?);
    }
    let (mut files, mut ids) = (FxHashSet::default(), FxHashSet::default());
    let holders = nodes.iter().map(Stored::holder).filter(|file| files.insert(&file.entry().path));
    let outside = holders.flat_map(StoredFile::library_nodes).filter(|node| node.symbol().is_none());
    let outside: Vec<_> = outside.map(|node| node.id).filter(|&id| ids.insert(id)).collect();
    for id in outside {
        nodes.extend(graph.node(id)?);
    }
    Ok(nodes)
}
