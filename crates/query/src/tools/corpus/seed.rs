//! Finds the one symbol of the corpus that a request names.

use rayon::prelude::*;
use seamline_corpus::Symbol;
use seamline_model::NodeId;

use super::rows::Suggestions;
use crate::failure::{Cause, Failure, Result};
use crate::spelling::{nearest, quoted};

const LISTED: usize = 20;
const NEAR_MATCHES: usize = 5;

/// `symbol_id` and `qualified_name` take the same names. If both are given, the symbol has to fit both.
pub(super) fn find(symbols: &[Symbol], names: [Option<&str>; 2], scope: Option<&str>) -> Result<usize> {
    let mut names = names.into_iter().flatten().map(str::trim).filter(|name| !name.is_empty());
    let name = names.next().ok_or_else(|| Failure::new("Give `symbol_id` or `qualified_name`."))?;
    let mut found = named(symbols, name, scope);
    if let Some(other) = names.next().filter(|_| !found.is_empty()) {
        let others = named(symbols, other, scope);
        found.retain(|at| others.contains(at));
        if found.is_empty() {
            return Err(Failure::new(format!("{} and {} are not one symbol. Give one.", quoted(name), quoted(other))));
        }
    }
    match found[..] {
        [sole] => Ok(sole),
        [] => Err(unknown(symbols, name, scope)),
        _ => {
            let candidates = found.iter().take(LISTED).map(|&at| (&symbols[at]).into()).collect();
            let is_in_one_repo = found.iter().all(|&at| symbols[at].repo == symbols[found[0]].repo);
            let remedy = if is_in_one_repo { "Give a longer name or an id" } else { "Set `scope` to the repo" };
            Err(Failure::caused(
                Cause::Corpus(Suggestions::Symbols { candidates, total: found.len() }),
                format!("{} fits {} symbols. {remedy}.", quoted(name), found.len()),
            ))
        }
    }
}

/// An exact match hides weaker ones.
fn named(symbols: &[Symbol], name: &str, scope: Option<&str>) -> Vec<usize> {
    let fitting = |fits: &(dyn Fn(&Symbol) -> bool + Sync)| -> Vec<usize> {
        let is_wanted = |it: &Symbol| scope.is_none_or(|repo| *it.repo == *repo) && fits(it);
        symbols.par_iter().with_min_len(1 << 14).positions(is_wanted).collect()
    };
    let id = NodeId::parse(name);
    let exact = fitting(&|it| Some(it.id) == id || it.qualified_name == name);
    if exact.is_empty() { fitting(&|it| it.answers_to(name)) } else { exact }
}

fn unknown(symbols: &[Symbol], name: &str, scope: Option<&str>) -> Failure {
    let mut near: Vec<_> = named(symbols, name, None).into_iter().take(NEAR_MATCHES).map(|at| &symbols[at]).collect();
    if near.is_empty() {
        let before_parameters = name.split('(').next().unwrap_or(name);
        let mut parts = before_parameters.rsplit(['.', '#', ':']).filter(|part| !part.is_empty());
        let (last, owner) = (parts.next().unwrap_or(name), parts.next().unwrap_or_default());
        let members: Vec<_> =
            symbols.iter().filter(|it| !owner.is_empty() && it.qualified_name.contains(owner)).collect();
        near = nearest(last, members, |it| it.simple_name(), NEAR_MATCHES);
        if near.is_empty() {
            let is_type = last.starts_with(char::is_uppercase);
            let alike = symbols.iter().filter(|it| it.kind.is_type() == is_type);
            near = nearest(last, alike, |it| it.simple_name(), NEAR_MATCHES);
        }
    }
    let place = scope.map_or_else(|| "The corpus".to_owned(), |repo| format!("The repo {}", quoted(repo)));
    let message = format!("{place} has no symbol {}. Libraries are not in it, nor by default are tests.", quoted(name));
    let near_matches: Vec<_> = near.into_iter().map(Into::into).collect();
    let cause = if near_matches.is_empty() { Cause::Other } else { Cause::Corpus(Suggestions::Near { near_matches }) };
    Failure::caused(cause, message)
}
