//! The symbols that a document defines, with our names, kinds and extents.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use scip::types::descriptor::Suffix;
use scip::types::symbol_information::Kind;
use scip::types::{SymbolInformation, SymbolRole};
use seamline_model::{LineIndex, Modifiers, Str, SymbolKind};

use super::matching::{Mark, Reading};
use super::name::{Name, is_jvm, joined};
use super::syntax::{self, is_word, line_after, line_before, words};
use crate::facts::Definition;

const MAX_SIGNATURE_BYTES: usize = 300;

pub(super) struct Defined<'a> {
    pub(super) definitions: Vec<Definition>,
    /// Of several definitions of one symbol, such as overloads, the longest.
    pub(super) by_symbol: FxHashMap<&'a str, u32>,
}

struct Definer<'r, 'a> {
    path: &'r str,
    text: &'r str,
    lines: LineIndex,
    information: FxHashMap<&'a str, &'a SymbolInformation>,
    /// The namespaces that are blocks of this file.
    blocks: FxHashSet<&'a str>,
    counts: FxHashMap<String, u32>,
}

pub(super) fn of<'a>(path: &str, reading: &Reading<'a>) -> Defined<'a> {
    let text = &*reading.text;
    let marks = || reading.marks.iter().filter(|mark| mark.has(SymbolRole::Definition));
    let is_block = |mark: &&Mark| text[mark.range.end..].trim_start().starts_with('{') && !mark.is_file(text);
    let blocks = marks().filter(is_block).filter_map(|it| it.name).filter(|name| name.suffix == Suffix::Namespace);
    let mut source = Definer {
        path,
        text,
        lines: LineIndex::new(text),
        information: reading.document.symbols.iter().map(|it| (it.symbol.as_str(), it)).collect(),
        blocks: blocks.map(|name| name.simple.as_str()).collect(),
        counts: FxHashMap::default(),
    };
    let file_name = path.rsplit('/').next().unwrap_or(path);
    let file = Definition { fqn: path.to_owned(), ..source.plain(file_name, SymbolKind::File, 0, &(0..text.len())) };
    let mut defined = Defined { definitions: vec![file], by_symbol: FxHashMap::default() };
    let mut owners = vec![Vec::new()];
    let mut by_names = FxHashMap::default();
    for mark in marks() {
        if mark.is_file(text) {
            defined.by_symbol.insert(mark.symbol, 0);
        } else if let Some((definition, outer)) = source.define(mark) {
            let at = defined.definitions.len() as u32;
            let length = |it: &Definition| it.extent.end_byte - it.extent.start_byte;
            let best = defined.by_symbol.entry(mark.symbol).or_insert(at);
            if defined.definitions.get(*best as usize).is_some_and(|known| length(known) < length(&definition)) {
                *best = at;
            }
            if !definition.fqn.is_empty() {
                by_names.entry([&outer[..], std::slice::from_ref(&definition.name)].concat()).or_insert(at);
            }
            defined.definitions.push(definition);
            owners.push(outer);
        }
    }
    for (at, outer) in owners.iter().enumerate() {
        let parent = by_names.get(outer).copied();
        let around = parent.map(|parent| defined.definitions[parent as usize].kind);
        let definition = &mut defined.definitions[at];
        (definition.parent, definition.kind) = (parent, within(definition.kind, around));
    }
    separate(&mut defined.definitions[1..]);
    defined
}

impl Definer<'_, '_> {
    /// With the names of the symbols around it.
    fn define(&mut self, mark: &Mark<'_>) -> Option<(Definition, Vec<Str>)> {
        let (text, byte) = (self.text, mark.range.start);
        let lambda = mark.enclosing.as_ref().map(|given| given.start).filter(|&start| start > mark.range.end);
        let parameters = syntax::parentheses(text, lambda.unwrap_or(mark.range.end), true);
        let Some(name) = mark.name.filter(|name| name.suffix != Suffix::Meta) else {
            // A front end may have a symbol for a local function, or for a member of an object literal.
            let kind = if parameters.is_some() { SymbolKind::Function } else { SymbolKind::Variable };
            let definition = self.plain(&text[mark.range.clone()], kind, byte, &mark.range);
            return (mark.name.is_some() || parameters.is_some()).then(|| (definition, Vec::new()));
        };
        if name.suffix == Suffix::Namespace && !self.blocks.contains(&*name.simple) {
            return None;
        }
        let (kind, before) = (self.kind(mark, name), line_before(text, byte));
        let range = match &mark.enclosing {
            // As in `self.total = sum()`, where the code is the method's.
            _ if before.ends_with('.') && !kind.is_callable() => mark.range.clone(),
            Some(given) if given.start <= byte && byte < given.end && *given != mark.range => given.clone(),
            Some(given) if given.start > byte => syntax::declaration(text, byte).start..given.end,
            _ => syntax::declaration(text, byte),
        };
        let blocks = name.namespaces.iter().rev().take_while(|it| self.blocks.contains(it.as_str())).count();
        let outer = [&name.namespaces[name.namespaces.len() - blocks..], &name.owners[..]].concat();
        let list = parameters.and_then(|rest| Some((text.len() - rest.len(), syntax::list(rest, true)?)));
        let head = &text[range.start.min(byte)..byte];
        let definition = Definition {
            fqn: self.fqn(name, &outer),
            signature: if kind.is_type() { String::new() } else { self.signature(mark, list.map(|it| it.0 + it.1.0)) },
            arity: list.filter(|_| kind.is_callable()).map_or(0, |(_, (_, count))| count),
            modifiers: modifiers(before),
            is_accessor: name.is_accessor || head.contains("@property") || head.contains("cached_property"),
            ..self.plain(name.label(), kind, byte, &range)
        };
        Some((definition, outer))
    }

    fn plain(&self, name: &str, kind: SymbolKind, byte: usize, range: &Range<usize>) -> Definition {
        Definition {
            name: name.into(),
            byte: byte as u32,
            fqn: String::new(),
            kind,
            parent: None,
            extent: self.lines.extent(range.start as u32, range.end as u32),
            signature: String::new(),
            arity: 0,
            modifiers: Modifiers::empty(),
            is_accessor: false,
        }
    }

    fn fqn(&mut self, name: &Name, outer: &[Str]) -> String {
        let parts = [self.path].into_iter().chain(outer.iter().map(Str::as_str)).chain([name.label()]);
        let fqn = if is_jvm(self.path) { name.jvm_fqn() } else { joined(parts, "::") };
        match *self.counts.entry(fqn.clone()).and_modify(|count| *count += 1).or_insert(1) {
            1 => fqn,
            count => format!("{fqn}~{count}"),
        }
    }

    fn kind(&self, mark: &Mark<'_>, name: &Name) -> SymbolKind {
        let stated = self.information.get(mark.symbol).map(|it| it.kind.enum_value_or_default()).unwrap_or_default();
        let keyword_before = words(line_before(self.text, mark.range.start)).next_back();
        let keyword_after = line_after(self.text, mark.range.end).trim_start().split(|it| !is_word(it)).next();
        let is_lambda = mark.enclosing.as_ref().is_some_and(|given| given.start > mark.range.start);
        match (stated, name.kind()) {
            (Kind::Interface | Kind::Trait | Kind::Protocol | Kind::TypeClass, _) => SymbolKind::Interface,
            (Kind::Enum, _) => SymbolKind::Enum,
            (Kind::EnumMember, _) => SymbolKind::EnumConstant,
            (Kind::TypeAlias | Kind::AssociatedType, _) => SymbolKind::TypeAlias,
            (Kind::Constructor, _) => SymbolKind::Constructor,
            (Kind::UnspecifiedKind, SymbolKind::Class) => match (keyword_before, keyword_after) {
                (Some("interface" | "trait" | "protocol"), _) | (_, Some("interface")) => SymbolKind::Interface,
                (Some("enum"), _) => SymbolKind::Enum,
                (Some("type"), after) if after != Some("struct") => SymbolKind::TypeAlias,
                _ => SymbolKind::Class,
            },
            (Kind::Function, SymbolKind::Variable) => SymbolKind::Function,
            (Kind::Method | Kind::MethodSpecification | Kind::AbstractMethod, SymbolKind::Field) => SymbolKind::Method,
            (_, SymbolKind::Variable) if is_lambda => SymbolKind::Function,
            (_, SymbolKind::Field) if is_lambda => SymbolKind::Method,
            (_, kind) => kind,
        }
    }

    /// The indexer's, or else the text from the name to the end of the line on which its parameters end.
    fn signature(&self, mark: &Mark<'_>, parameters_end: Option<usize>) -> String {
        let given = self.information.get(mark.symbol).map(|it| it.signature_documentation.text.as_str());
        let written = || {
            let end = parameters_end.unwrap_or(mark.range.end);
            let tail = line_after(self.text, end).split(['{', '=', ';']).next().unwrap_or_default();
            self.text[mark.range.start..end + tail.len()].trim_end().trim_end_matches([':', ','])
        };
        let mut signature = joined(given.filter(|it| !it.is_empty()).unwrap_or_else(written).split_whitespace(), " ");
        signature.truncate(signature.floor_char_boundary(MAX_SIGNATURE_BYTES));
        signature
    }
}

/// SCIP does not say who may use a symbol, so it is open to all unless its line says otherwise.
fn modifiers(before: &str) -> Modifiers {
    let flag =
        |keyword, modifier| if words(before).any(|word| word == keyword) { modifier } else { Modifiers::empty() };
    let access = Some(flag("private", Modifiers::PRIVATE)).filter(|it| !it.is_empty()).unwrap_or(Modifiers::PUBLIC);
    access | flag("static", Modifiers::STATIC) | flag("abstract", Modifiers::ABSTRACT)
}

fn within(kind: SymbolKind, parent: Option<SymbolKind>) -> SymbolKind {
    match (kind, parent) {
        (SymbolKind::Field, Some(SymbolKind::Enum)) => SymbolKind::EnumConstant,
        (SymbolKind::Method, Some(parent)) if !parent.is_type() => SymbolKind::Function,
        (SymbolKind::Field, Some(parent)) if !parent.is_type() => SymbolKind::Variable,
        _ => kind,
    }
}

/// Declarations on one line were each given all of it. Each but the first starts at its name, and ends a sibling.
fn separate(definitions: &mut [Definition]) {
    let mut named: Vec<_> = definitions.iter_mut().filter(|it| !it.fqn.is_empty()).collect();
    for at in 1..named.len() {
        let [earlier, later] = &mut named[at - 1..=at] else { continue };
        if later.extent.start_byte <= earlier.byte && earlier.byte < later.byte {
            later.extent.start_byte = later.byte;
            if earlier.parent == later.parent {
                (earlier.extent.end_byte, earlier.extent.end_line) = (later.byte, later.extent.line);
            }
        }
    }
}
