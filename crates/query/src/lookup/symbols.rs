//! Matches symbols against the ways in which people write their names.

use std::path::Path;

use rustc_hash::FxHashSet;
use seamline_model::{Modifiers, Node};
use seamline_store::Stored;

use super::{Match, Reason, Target};
use crate::failure::Result;
use crate::graph::{Graph, is_callable, is_type, members, simple_name};

const CONSTRUCTOR: &str = "<init>";

/// A name as typed: `a.b.Type`, `Type#run`, `Type.run(List<T> items)`, `Type::run` or `run`.
pub(super) struct Pattern {
    /// What stands before the last name: a package or a type, whole or its end. Often empty.
    pub(super) qualifier: String,
    pub(super) name: String,
    parameters: Option<Vec<String>>,
    /// Whether the spelling rules out a type.
    is_member: bool,
}

impl Pattern {
    pub(super) fn parse(identifier: &str) -> Self {
        let text = identifier.trim_start_matches('@').replace("::", "#");
        let (head, parameters) = match text.strip_suffix(')').and_then(|text| text.rsplit_once('(')) {
            Some((head, list)) => (head.trim_end(), Some(parameter_types(list))),
            None => (text.as_str(), None),
        };
        let (qualifier, name) = head.rsplit_once(['#', '.']).unwrap_or(("", head));
        let is_member = parameters.is_some() || head[qualifier.len()..].starts_with('#');
        Self { qualifier: qualifier.into(), name: name.into(), parameters, is_member }
    }

    /// The simple name of the type that the qualifier would be.
    pub(super) fn owner(&self) -> &str {
        last_name(&self.qualifier)
    }

    fn fits_member(&self, member: &Node, name: &str) -> bool {
        if is_type(member) || simple_name(member) != name {
            return false;
        }
        let Some(typed) = &self.parameters else { return true };
        let declared = Self::parse(&member.fqn).parameters.unwrap_or_default();
        let same =
            |(typed, declared): (&String, &String)| ends_with_name(typed, declared) || ends_with_name(declared, typed);
        is_callable(member) && typed.len() == declared.len() && typed.iter().zip(&declared).all(same)
    }
}

/// `["Map", "int[]"]` for `Map<K, V> pages, int... sizes`.
fn parameter_types(list: &str) -> Vec<String> {
    let mut depth = 0_usize;
    let outside_brackets = |c: &char| {
        let was_outside = depth == 0;
        depth = match c {
            '<' => depth + 1,
            '>' => depth.saturating_sub(1),
            _ => depth,
        };
        was_outside && depth == 0
    };
    let erased = list.chars().filter(outside_brackets).collect::<String>().replace("...", "[] ").replace(" [", "[");
    let types = erased.split(',').filter_map(|parameter| parameter.split_whitespace().find(|word| *word != "final"));
    types.map(str::to_owned).collect()
}

fn last_name(dotted: &str) -> &str {
    dotted.rsplit('.').next().unwrap_or(dotted)
}

/// Whether `end` is the whole of a dotted name, or its last parts.
pub(crate) fn ends_with_name(dotted: &str, end: &str) -> bool {
    dotted.strip_suffix(end).is_some_and(|start| start.is_empty() || start.ends_with('.'))
}

pub(super) fn named(graph: &Graph, identifier: &str) -> Result<Vec<Match>> {
    let pattern = Pattern::parse(identifier);
    let rate = |node: Stored<Node>| {
        let reason = if node.fqn == identifier {
            Reason::ExactFqn
        } else if ends_with_name(&node.fqn, identifier.trim_start_matches('@')) {
            Reason::FqnSuffix
        } else if pattern.qualifier.is_empty() {
            Reason::ShortName
        } else {
            Reason::MemberName
        };
        Match::new(node, reason)
    };
    let mut matches: Vec<_> = by_last_name(graph, &pattern)?.into_iter().map(rate).collect();
    if pattern.qualifier.is_empty() {
        return Ok(matches);
    }

    let name = if pattern.name == "new" || pattern.name == pattern.owner() { CONSTRUCTOR } else { &pattern.name };
    let is_wanted = |node: &Stored<Node>| pattern.fits_member(node, name);
    let is_owner =
        |ty: &Stored<Node>| is_type(ty) && ty.file().is_some() && ends_with_name(&ty.fqn, &pattern.qualifier);
    for owner in graph.named(pattern.owner())?.into_iter().filter(is_owner) {
        let declared: Vec<_> = members(&owner).filter(is_wanted).collect();
        if name != CONSTRUCTOR && !declared.iter().any(|member| is_callable(member)) {
            matches.extend(inherited(graph, &owner, is_wanted)?);
        }
        matches.extend(declared.into_iter().map(rate));
    }
    if matches.is_empty() {
        let is_of_owner =
            |node: &Stored<Node>| ends_with_name(&Pattern::parse(&node.fqn).qualifier, &pattern.qualifier);
        let library = graph.named(name)?.into_iter().filter(|node| node.file().is_none());
        matches.extend(library.filter(is_wanted).filter(is_of_owner).map(rate));
    }
    Ok(distinct(matches))
}

/// Types, the constructors of `Type(Arg)`, and the members of any type where the pattern names none.
fn by_last_name(graph: &Graph, pattern: &Pattern) -> Result<Vec<Stored<Node>>> {
    let dotted = format!("{}.{}", pattern.qualifier, pattern.name);
    let could_be_type = !pattern.is_member || pattern.parameters.is_some();
    // A common member name is in very many files, and a qualified one is found through its type.
    if !pattern.qualifier.is_empty() && pattern.is_member && !pattern.name.starts_with(char::is_uppercase) {
        return Ok(Vec::new());
    }
    let mut found = Vec::new();
    for node in graph.named(&pattern.name)? {
        if could_be_type && is_type(&node) && ends_with_name(&node.fqn, dotted.trim_start_matches('.')) {
            match pattern.parameters {
                Some(_) => found.extend(members(&node).filter(|member| pattern.fits_member(member, CONSTRUCTOR))),
                None => found.push(node),
            }
        } else if pattern.qualifier.is_empty() && pattern.fits_member(&node, &pattern.name) {
            found.push(node);
        }
    }
    Ok(found)
}

/// The members that a type has from the nearest of the project's supertypes that has any, or else the library
/// methods that are called on it.
fn inherited(graph: &Graph, ty: &Stored<Node>, is_wanted: impl Fn(&Stored<Node>) -> bool) -> Result<Vec<Match>> {
    let mut found: Vec<Target> = Vec::new();
    for ancestor in graph.ancestors(ty)? {
        if found.is_empty() {
            found.extend(members(&ancestor).filter(&is_wanted).map(Target::from));
        }
    }
    if found.is_empty() {
        let mut callees: Vec<_> = graph.calls_through(ty.id)?.iter().map(|call| call.to).collect();
        callees.sort_unstable();
        callees.dedup();
        for callee in callees {
            found
                .extend(graph.node(callee)?.filter(&is_wanted).map(|node| Target { node, receiver: Some(ty.clone()) }));
        }
    }
    Ok(found.into_iter().map(|target| Match { target, reason: Reason::InheritedMember }).collect())
}

fn distinct(mut matches: Vec<Match>) -> Vec<Match> {
    let mut seen = FxHashSet::default();
    matches.retain(|it| seen.insert((it.target.node.id, it.target.receiver.as_ref().map(|ty| ty.id))));
    matches
}

/// The innermost written symbol at `Order.java:42`, in each file whose path ends so.
pub(super) fn at_line(graph: &Graph, identifier: &str) -> Result<Vec<Match>> {
    let Some((path, Ok(line))) = identifier.rsplit_once(':').map(|(path, line)| (path, line.parse::<u32>())) else {
        return Ok(Vec::new());
    };
    let is_file = Path::new(path).extension().is_some();
    let exact = is_file.then(|| graph.path_in_root(path)).transpose()?;
    let mut matches = Vec::new();
    for entry in graph.files()? {
        if exact.as_ref() == Some(&entry.path)
            || entry.path.strip_suffix(path).is_some_and(|start| start.is_empty() || start.ends_with('/'))
        {
            let Some(file) = graph.file(&entry.path)? else { continue };
            let is_written = |node: &Node| node.symbol().is_some_and(|it| !it.modifiers.contains(Modifiers::SYNTHETIC));
            let around =
                file.nodes().filter(|it| is_written(it) && (it.extent.line..=it.extent.end_line).contains(&line));
            let innermost = around.min_by_key(|node| node.extent.end_byte.saturating_sub(node.extent.start_byte));
            matches.extend(innermost.map(|node| Match::new(node, Reason::FileLine)));
        }
    }
    Ok(matches)
}
