//! Whether code that was not read could refer to a symbol, a path or a topic.

use std::sync::Arc;

use seamline_model::{Gap, GapKind, Language, Mentions, Modifiers, Node, Route, Str, SymbolKind};
use seamline_store::{FileEntry, Stored, StoredFile};

use super::outside::{of_builds, unreached};
use super::{Doubt, overlaps, unread_code};
use crate::failure::Result;
use crate::graph::{Graph, has_modifier, is_instance_method, is_type, parent, simple_name, split_package};
use crate::route_path;

/// The methods that Kotlin, Groovy or Scala call for an operator or a loop, without naming them.
const OPERATORS: &str = "apply call compareTo contains div get getAt invoke iterator leftShift minus multiply plus \
    putAt rem set times update";

/// The places that may refer to one of these symbols, which share a name, and are not known to.
/// An unread range counts only if it passes `could_hold`.
pub(super) fn mentioning(
    graph: &Graph,
    symbols: &[Stored<Node>],
    could_hold: impl Fn(&Stored<Gap>) -> bool,
) -> Result<Vec<Doubt>> {
    let mut doubts = Vec::new();
    for symbol in symbols {
        for gap in unread_code(graph)?.filter(|gap| is_visible(graph, gap.holder(), symbol) && could_hold(gap)) {
            if names(gap, symbol) || imports(graph, gap, symbol)? || passes_on(graph, gap, symbol)? {
                doubts.push(Doubt::unread(gap));
            }
        }
        if has_modifier(symbol, Modifiers::PRIVATE) {
            continue;
        }
        let sees = |file: &FileEntry| symbol.file().is_none_or(|home| graph.layout().sees(file, home));
        doubts.extend(unreached(graph)?.filter(|doubt| doubt.could_add(sees)));
        if is_open(symbol) && !graph.trouble()?.unsure_builds.is_empty() {
            for user in files_naming(graph, symbol)?.iter().filter(|file| !sees(file)) {
                doubts.extend(of_builds(graph, user)?);
            }
        }
    }
    Ok(doubts)
}

fn names(gap: &Stored<Gap>, symbol: &Stored<Node>) -> bool {
    let (name, has) = (simple_name(symbol), |word: &str| gap.mentions.includes(word));
    if let Some(ty) = constructed(symbol) {
        return has(simple_name(&ty)) || has("super") || overlaps(gap, &ty);
    }
    if has(name) {
        return true;
    }
    // The JVM's other languages write `order.total` for `order.getTotal()`, and `a + b` for `a.plus(b)`.
    let property = ["get", "set", "is"].iter().find_map(|prefix| name.strip_prefix(prefix));
    let is_property = |property: &str| match &gap.mentions {
        Mentions::Only(words) => (words.iter().map(Str::as_str))
            .filter(|word| word.starts_with(char::is_lowercase))
            .flat_map(|word| [word, word.trim_start_matches("is")])
            .any(|word| word.eq_ignore_ascii_case(property)),
        Mentions::Anything => true,
    };
    matches!(gap.holder().entry().language, Language::Kotlin | Language::Groovy | Language::Scala)
        && (property.filter(|property| property.starts_with(char::is_uppercase)).is_some_and(is_property)
            || (OPERATORS.split(' ').any(|operator| operator == name) && names_owner(gap, symbol)))
}

fn names_owner(gap: &Gap, member: &Stored<Node>) -> bool {
    parent(member).is_some_and(|ty| gap.mentions.includes(simple_name(&ty)))
}

/// Whether the range may import the symbol's package, for a name that the rest of its file uses.
fn imports(graph: &Graph, gap: &Stored<Gap>, symbol: &Stored<Node>) -> Result<bool> {
    Ok(gap.kind == GapKind::Syntax
        && ["import", "package"].iter().any(|keyword| gap.mentions.includes(keyword))
        && names_package(gap, symbol)
        && files_naming(graph, symbol)?.iter().any(|file| file.path == gap.holder().entry().path))
}

/// Whether a skipped file may declare a subtype, through which other code calls the method. The index takes such a
/// type for a library's.
fn passes_on(graph: &Graph, gap: &Stored<Gap>, method: &Stored<Node>) -> Result<bool> {
    let is_declared_there = |callee: &Stored<Node>| {
        let owner = callee.fqn.split('#').next().unwrap_or_default();
        let stem = gap.holder().entry().path.rsplit('/').next().and_then(|name| name.split('.').next());
        callee.file().is_none() && owner.rsplit('.').next() == stem
    };
    Ok(gap.kind == GapKind::Skipped
        && is_instance_method(method)
        && names_owner(gap, method)
        && graph.named(simple_name(method))?.iter().any(is_declared_there))
}

/// The files whose text may hold the symbol's name.
fn files_naming(graph: &Graph, symbol: &Stored<Node>) -> Result<Vec<Arc<FileEntry>>> {
    let named = constructed(symbol).unwrap_or_else(|| symbol.clone());
    let mut files = match seamline_text::terms(simple_name(&named)).into_iter().max_by_key(String::len) {
        Some(term) => graph.files_using(&term)?,
        None => graph.files()?,
    };
    files.retain(|file| matches!(file.language, Language::Java | Language::Kotlin));
    Ok(files)
}

fn constructed(symbol: &Stored<Node>) -> Option<Stored<Node>> {
    parent(symbol).filter(|_| symbol.symbol().is_some_and(|it| it.kind == SymbolKind::Constructor))
}

fn is_open(node: &Node) -> bool {
    has_modifier(node, Modifiers::PUBLIC | Modifiers::PROTECTED)
}

/// Whether code in `file` could name `target`, as far as modules and access modifiers tell.
pub(super) fn is_visible(graph: &Graph, file: &StoredFile, target: &Stored<Node>) -> bool {
    let (Some(home), Some(_)) = (target.file(), target.symbol()) else { return true };
    if has_modifier(target, Modifiers::PRIVATE) {
        return home.path == file.entry().path;
    }
    graph.layout().sees(file.entry(), home) && (is_open(target) || shares_package(file, target))
}

/// A file that declares nothing may be in any package that its unread text spells out.
pub(super) fn shares_package(file: &StoredFile, target: &Stored<Node>) -> bool {
    if file.entry().language.names_by_file() {
        let folder = |path: &str| path.rsplit_once('/').map(|(folder, _)| folder.to_owned());
        return folder(&file.entry().path) == folder(&target.holder().entry().path);
    }
    match file.nodes().find(|node| is_type(node)) {
        Some(ty) => split_package(&ty).0 == split_package(target).0,
        None => file.gaps().all(|gap| gap.kind != GapKind::Skipped || names_package(&gap, target)),
    }
}

fn names_package(gap: &Gap, symbol: &Stored<Node>) -> bool {
    split_package(symbol).0.split_terminator('.').all(|part| gap.mentions.includes(part))
}

/// The last fixed word of a path or topic, which code at its other end would most likely spell out.
pub(super) fn last_word(route: &Route) -> Option<String> {
    let fixed = route_path::template(route.path.as_deref().or(route.topic.as_deref()).unwrap_or_default());
    fixed.rsplit(|c: char| !c.is_alphanumeric() && c != '_').find(|word| !word.is_empty()).map(str::to_owned)
}

/// Whether the text has the word, as it is or in the name of a constant: `ORDERS_TOPIC`.
pub(super) fn spells(gap: &Gap, word: &str) -> bool {
    let Mentions::Only(names) = &gap.mentions else { return true };
    let constant = word.to_uppercase();
    names.iter().any(|name| name == word || *name == constant || name.split('_').any(|part| part == constant))
}
