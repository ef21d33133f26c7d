//! Pairs the symbols of two commits by name, and compares the hashes of their text.

use std::collections::BTreeSet;

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use seamline_model::{Key, Node, NodeId, SymbolKind};
use seamline_store::{FileEntry, Snapshot, Stored, StoredFile};
use serde::Serialize;

use super::Scope;
use crate::diff::{Pairing, ast_hashes};
use crate::failure::Result;
use crate::gaps;
use crate::graph::{Graph, is_synthetic, is_test};
use crate::notes::{GapRow, Notes};
use crate::row::{Shown, row};

/// The time limit is looked at between steps.
const FILES_A_STEP: usize = 256;

row! {
    pub(super) struct SymbolRow {
        #[serde(skip)]
        pub(super) node: Stored<Node>,
        id: Shown<NodeId>,
        qualified_name: String,
        short_name: String,
        pub(super) kind: SymbolKind,
        pub(super) file: String,
        pub(super) line: u32,
        ast_hash: String,
        is_test: Option<bool>,
        synthetic: Option<bool>,
    }
}

#[derive(Serialize)]
pub(super) struct Pair {
    qualified_name: String,
    pub(super) from: SymbolRow,
    pub(super) to: SymbolRow,
}

/// Each list goes by file and line.
#[derive(Default)]
pub(super) struct Symbols {
    pub(super) added: Vec<SymbolRow>,
    pub(super) removed: Vec<SymbolRow>,
    pub(super) changed: Vec<Pair>,
    /// Those of the unchanged that are in another file.
    pub(super) moved: Vec<Pair>,
    pub(super) unchanged: usize,
}

enum Finding {
    Same {
        file: FileEntry,
        symbols: usize,
    },
    /// For each side, its symbols. They are absent if the text could not be read.
    Differs(String, [Option<Vec<SymbolRow>>; 2]),
}

pub(super) fn compare(old: &Graph, new: &Graph, scope: &Scope, notes: &mut Notes) -> Result<Symbols> {
    let files = [old.files()?, new.files()?].concat();
    let code = files.iter().filter(|file| gaps::is_code(file.language));
    let paths = Vec::from_iter(code.map(|file| file.path.as_str()).collect::<BTreeSet<_>>());
    let sides = [old, new].map(|graph| (&graph.view.snapshot, graph.reader()));
    let (mut symbols, mut before, mut after) = (Symbols::default(), Vec::new(), Vec::new());
    let mut differing = FxHashSet::default();
    for step in paths.chunks(FILES_A_STEP) {
        new.check_time()?;
        let findings: seamline_store::Result<Vec<_>> = step.par_iter().map(|path| examine(path, &sides)).collect();
        for finding in findings? {
            match finding {
                Finding::Same { file, .. } if !scope.has_path(&file) || scope.hides_as_test(&file) => {}
                Finding::Same { symbols: count, .. } => symbols.unchanged += count,
                Finding::Differs(path, [Some(old), Some(new)]) => {
                    differing.insert(path);
                    before.extend(old);
                    after.extend(new);
                }
                Finding::Differs(file, _) => {
                    notes.gaps.push(GapRow { file, line: 1, reason: gaps::LOST_SOURCE.into() });
                }
            }
        }
    }
    for graph in [old, new] {
        let doubts = gaps::of_difference(graph, |path| differing.contains(path))?.into_iter();
        notes.doubt(doubts.filter(|doubt| doubt.could_add(|file| scope.has_path(file))), scope.include_tests);
    }
    let pairing = Pairing::new(before, after)
        .by(|row| Some(Key(row.id.0.to_bits())))
        .by(|row| Some(Key::of(&row.qualified_name).and(Key::of(&row.ast_hash))))
        .by(|row| Some(Key::of(&row.qualified_name)));
    for (from, to) in pairing.finish() {
        symbols.add(from, to, scope, notes);
    }
    for rows in [&mut symbols.added, &mut symbols.removed] {
        rows.sort_by(|one, other| one.place().cmp(&other.place()));
    }
    for pairs in [&mut symbols.changed, &mut symbols.moved] {
        pairs.sort_by(|one, other| one.to.place().cmp(&other.to.place()));
    }
    Ok(symbols)
}

impl Symbols {
    fn add(&mut self, from: Option<SymbolRow>, to: Option<SymbolRow>, scope: &Scope, notes: &mut Notes) {
        let files: Vec<_> = from.iter().chain(&to).map(|row| row.node.holder().entry()).collect();
        if from.as_ref().zip(to.as_ref()).is_some_and(|(a, b)| (&a.ast_hash, &a.file) == (&b.ast_hash, &b.file)) {
            self.unchanged += usize::from(scope.has_path(files[1]) && !scope.hides_as_test(files[1]));
        } else if scope.shows(&files, notes) {
            match (from, to) {
                (Some(from), Some(to)) => {
                    let is_same = from.ast_hash == to.ast_hash;
                    self.unchanged += usize::from(is_same);
                    let list = if is_same { &mut self.moved } else { &mut self.changed };
                    list.push(Pair { qualified_name: to.qualified_name.clone(), from, to });
                }
                (from, to) => {
                    self.removed.extend(from);
                    self.added.extend(to);
                }
            }
        }
    }
}

/// Settings can give a file other symbols although its text is the same, so both of its graphs are always read.
fn examine(
    path: &str,
    sides: &[(&Snapshot, impl Fn(&FileEntry) -> Option<String>); 2],
) -> seamline_store::Result<Finding> {
    let files = [sides[0].0.file(path)?, sides[1].0.file(path)?];
    let ids = |file: &StoredFile| file.nodes().filter(|node| node.symbol().is_some()).map(|node| node.id);
    if let [Some(old), Some(new)] = &files
        && old.entry().content_hash == new.entry().content_hash
        && ids(old).eq(ids(new))
    {
        return Ok(Finding::Same { file: new.entry().clone(), symbols: ids(new).count() });
    }
    let rows = |side: usize| match files[side].as_ref().filter(|file| ids(file).next().is_some()) {
        Some(file) => Some(ast_hashes(file, &sides[side].1(file.entry())?).into_iter().filter_map(row).collect()),
        None => Some(Vec::new()),
    };
    Ok(Finding::Differs(path.to_owned(), [rows(0), rows(1)]))
}

fn row((node, hash): (Stored<Node>, Key)) -> Option<SymbolRow> {
    let symbol = node.symbol()?;
    Some(SymbolRow {
        id: Shown(node.id),
        qualified_name: node.fqn.clone(),
        short_name: symbol.name.to_string(),
        kind: symbol.kind,
        file: node.file()?.path.clone(),
        line: node.extent.line,
        ast_hash: format!("{:016x}", hash.0),
        is_test: is_test(&node).then_some(true),
        synthetic: is_synthetic(&node).then_some(true),
        node,
    })
}

impl SymbolRow {
    fn place(&self) -> (&str, u32, &str) {
        (&self.file, self.node.extent.start_byte, &self.qualified_name)
    }
}
