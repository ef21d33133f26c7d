//! Matches the symbols that are named by their file, such as `src/cart.ts::Cart::add`.

use seamline_model::Node;
use seamline_store::Stored;

use super::{Match, Reason};
use crate::failure::Result;
use crate::graph::{Graph, names_by_file};

/// Takes the FQN or its end, `Cart.add` and `Cart#add`, a name after its module's or package's, and a file's path.
pub(super) fn named(graph: &Graph, identifier: &str) -> Result<Vec<Match>> {
    let typed = identifier.strip_suffix(')').and_then(|it| it.rsplit_once('(')).map_or(identifier, |(name, _)| name);
    let (typed_parts, file_name) = (parts(typed), typed.rsplit('/').next().unwrap_or(typed));
    let Some(name) = typed_parts.last().and_then(|last| last.split('~').next()) else { return Ok(Vec::new()) };
    let mut candidates = graph.named(name)?;
    if file_name != name {
        candidates.extend(graph.named(file_name)?);
    }
    let rate = |node: Stored<Node>| {
        let (path, rest) = node.fqn.split_once("::").unwrap_or((&node.fqn, ""));
        let is_suffix = node.fqn.strip_suffix(typed).is_some_and(|start| start.ends_with(['/', ':']));
        // Python names a module without its extension or `__init__`, and Go a package by its folder.
        let module = path.rsplit_once('.').map_or(path, |(stem, _)| stem);
        let folder = path.rsplit_once('/').map_or("", |(folder, _)| folder);
        let is_within = |home: &str| [parts(home), parts(rest)].concat().ends_with(&typed_parts);
        let reason = match () {
            () if node.fqn == identifier => Reason::ExactFqn,
            () if typed_parts.len() == 1 => Reason::ShortName,
            () if is_suffix => Reason::FqnSuffix,
            () if is_within(module) || is_within(folder) => Reason::MemberName,
            () => return None,
        };
        Some(Match::new(node, reason))
    };
    Ok(candidates.into_iter().filter(names_by_file).filter_map(rate).collect())
}

fn parts(name: &str) -> Vec<&str> {
    let pieces = name.split("::").flat_map(|part| part.split(['.', '/']));
    // A private name of JavaScript starts with the sign that Java's names have in the middle.
    pieces
        .flat_map(|part| part.split_once('#').filter(|it| !it.0.is_empty()).map_or([part, ""], <[_; 2]>::from))
        .filter(|it| !it.is_empty())
        .collect()
}
