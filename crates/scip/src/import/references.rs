//! What each name in a document refers to, and how it is used.

use std::collections::BTreeSet;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use scip::types::descriptor::Suffix;
use scip::types::{Index, SymbolRole};
use seamline_model::{LineIndex, NodeId, Str};

use super::bases::Hierarchy;
use super::definitions::Defined;
use super::matching::{Mark, Reading};
use super::name::{Names, extension};
use super::syntax::{self, Imports, is_word};
use crate::facts::{Address, Facts, Library, Reference, Target, Usage};

/// With more functions of one name than this, a call that the index lacks lists none.
const MAX_CANDIDATES: usize = 64;

/// All that one index defines.
pub(super) struct Linker<'a> {
    names: &'a Names<'a>,
    hierarchy: Hierarchy<'a>,
    /// Absent for a symbol that several documents define.
    homes: FxHashMap<&'a str, Option<Address>>,
    /// By simple name.
    callables: FxHashMap<Str, Vec<NodeId>>,
    pub(super) packages: BTreeSet<Str>,
}

/// The targets of one document.
struct Targets<'l, 'a> {
    linker: &'l Linker<'a>,
    document: u32,
    path: &'l str,
    own: FxHashMap<&'a str, u32>,
    numbers: FxHashMap<String, u32>,
    libraries: Vec<Library>,
}

impl<'a> Linker<'a> {
    pub(super) fn new<'d>(
        index: &'a Index,
        names: &'a Names<'a>,
        paths: &[&str],
        documents: impl Iterator<Item = Option<&'d Defined<'a>>>,
    ) -> Self
    where
        'a: 'd,
    {
        let (mut homes, mut callables) = (FxHashMap::default(), FxHashMap::<Str, Vec<_>>::default());
        for ((document, path), defined) in (0..).zip(paths).zip(documents) {
            let Some(defined) = defined else { continue };
            for (&symbol, &definition) in defined.by_symbol.iter().filter(|(symbol, _)| names.get(symbol).is_some()) {
                homes.entry(symbol).and_modify(|home| *home = None).or_insert(Some(Address { document, definition }));
            }
            for callable in defined.definitions.iter().filter(|it| it.kind.is_callable() && !it.fqn.is_empty()) {
                callables.entry(callable.name.clone()).or_default().push(NodeId::symbol(path, &callable.fqn));
            }
        }
        let occurrences = index.documents.iter().flat_map(|document| &document.occurrences);
        let defined = occurrences.filter(|it| it.symbol_roles & SymbolRole::Definition as i32 != 0);
        let packages = defined.filter_map(|it| names.get(&it.symbol)).map(|name| name.package.clone()).collect();
        Self { names, hierarchy: Hierarchy::new(index), homes, callables, packages }
    }

    pub(super) fn facts(&self, document: u32, path: &str, reading: &Reading<'a>, defined: Defined<'a>) -> Facts {
        let Defined { definitions, by_symbol } = defined;
        let (text, lines, imports) = (&*reading.text, LineIndex::new(&reading.text), Imports::new(&reading.text));
        let bases = self.hierarchy.bases(reading, &by_symbol);
        let (numbers, libraries) = Default::default();
        let mut targets = Targets { linker: self, document, path, own: by_symbol, numbers, libraries };
        let reference = |range: &Range<usize>, usage, target| Reference {
            name: text[range.clone()].into(),
            byte: range.start as u32,
            line: lines.line(range.start as u32),
            usage,
            target,
        };
        let mut references = Vec::new();
        let is_use = |mark: &&Mark| !mark.has(SymbolRole::Definition) && !mark.has(SymbolRole::ForwardDefinition);
        for mark in reading.marks.iter().filter(is_use).filter(|mark| text[mark.range.clone()].contains(is_word)) {
            let usage = usage(mark, text, path, &imports);
            // scip-typescript names both accessors of a property, however it is used.
            if mark.name.is_some_and(|name| name.is_setter) && usage != Usage::Write {
                continue;
            }
            let target = targets.of(mark.symbol, matches!(usage, Usage::Call(_)));
            references.extend(target.map(|target| reference(&mark.range, usage, target)));
        }
        // The indexer may have failed to bind a call, or left out its block, or the call may be newer than the index.
        let marked: FxHashSet<usize> = reading.marks.iter().map(|mark| mark.range.end).collect();
        for range in syntax::called_names(text).filter(|range| !marked.contains(&range.end)) {
            let name = &text[range.clone()];
            references.extend(
                self.callables.contains_key(name).then(|| reference(&range, Usage::Call(None), self.unknown(name))),
            );
        }
        references.sort_by_key(|reference| reference.byte);
        let bases = bases.into_iter().filter_map(|(at, base)| Some((at, targets.of(&base, true)?))).collect();
        Facts { definitions, references, bases, libraries: targets.libraries }
    }

    fn unknown(&self, name: &str) -> Target {
        Target::Unknown(self.callables.get(name).filter(|ids| ids.len() <= MAX_CANDIDATES).cloned().unwrap_or_default())
    }
}

impl Targets<'_, '_> {
    /// A symbol that is not the project's counts only if it `is_needed`.
    fn of(&mut self, symbol: &str, is_needed: bool) -> Option<Target> {
        let own = self.own.get(symbol).map(|&definition| Address { document: self.document, definition });
        if let Some(address) = own.or_else(|| *self.linker.homes.get(symbol)?) {
            return Some(Target::Project(address));
        }
        let name = self.linker.names.get(symbol).filter(|_| is_needed)?;
        if self.linker.packages.contains(&name.package) {
            return Some(self.linker.unknown(name.label()));
        }
        let number = self.numbers.entry(symbol.to_owned()).or_insert_with(|| {
            let (package, fqn) = (name.package.clone(), name.library_fqn(self.path));
            self.libraries.push(Library { package, fqn, name: name.label().into(), kind: name.kind() });
            self.libraries.len() as u32 - 1
        });
        Some(Target::Library(*number))
    }
}

fn usage(mark: &Mark<'_>, text: &str, path: &str, imports: &Imports<'_>) -> Usage {
    if mark.has(SymbolRole::Import) || imports.contains(mark.range.start) {
        return Usage::Import;
    }
    let suffix = mark.name.map(|name| name.suffix);
    let is_function = matches!(suffix, Some(Suffix::Method | Suffix::Macro));
    let needs_no_parentheses = suffix == Some(Suffix::Macro)
        || mark.name.is_some_and(|name| name.is_constructor() && name.simple != "__init__")
        || (is_function && matches!(extension(path), "rb" | "scala"));
    match syntax::parentheses(text, mark.range.end, is_function) {
        Some(arguments) => Usage::Call(syntax::list(arguments, false).map(|(_, count)| count)),
        None if needs_no_parentheses => Usage::Call(None),
        None if mark.has(SymbolRole::WriteAccess) || syntax::is_assigned(text, mark.range.end) => Usage::Write,
        None => Usage::Read,
    }
}
