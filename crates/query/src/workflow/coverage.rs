//! Turns the paths and names of a request into symbols, and says first what of them the index does not know.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use seamline_model::{GapKind, Node, NodeKind};
use seamline_store::{FileEntry, Stored, StoredFile};

use crate::failure::{Cause, Failure, Result};
use crate::gaps::{self, is_code};
use crate::graph::{Graph, enclosing, is_type, sender};
use crate::lookup::{Candidates, Match, Reason, Wanted, locate};
use crate::notes::{GapRow, Notes};
use crate::seam_rows::handlers;
use crate::spelling::{nearest, quoted};

/// What a request is about.
#[derive(Default)]
pub(crate) struct Subject {
    /// Those that were asked for as a whole.
    pub(crate) files: Vec<StoredFile>,
    /// The symbols that were named, with all that they and the files declare.
    pub(crate) symbols: Vec<Stored<Node>>,
    /// The paths whose effect the graph cannot tell.
    pub(crate) uncovered: Vec<String>,
}

impl Subject {
    pub(crate) fn find(graph: &Graph, paths: &[String], names: &[String], notes: &mut Notes) -> Result<Self> {
        let (mut subject, mut refusals) = (Self::default(), Vec::new());
        for given in paths {
            let path = graph.path_in_root(&given.trim().replace('\\', "/"))?;
            let files = files_at(graph, &path)?;
            if files.is_empty() {
                let (gap, refusal) = not_indexed(graph, path)?;
                refusals.push(refusal);
                subject.leave_uncovered(gap, notes);
            }
            for file in files {
                if let Some(refusal) = subject.add_file(file, notes) {
                    refusals.push(refusal);
                }
            }
        }
        for name in names {
            subject.add_named(graph, name, notes)?;
        }
        if subject.files.is_empty() && subject.symbols.is_empty() {
            return Err(refusals.into_iter().next().unwrap_or_else(|| Failure::new("That names no code.")));
        }
        let mut seen = FxHashSet::default();
        subject.symbols.retain(|symbol| seen.insert(symbol.id));
        Ok(subject)
    }

    fn leave_uncovered(&mut self, gap: GapRow, notes: &mut Notes) {
        self.uncovered.push(gap.file.clone());
        notes.gaps.push(gap);
    }

    /// Gives the failure that a request for this file alone would be.
    fn add_file(&mut self, file: StoredFile, notes: &mut Notes) -> Option<Failure> {
        let path = file.entry().path.clone();
        if let Some(skipped) = file.gaps().find(|gap| gap.kind == GapKind::Skipped) {
            let message = format!("{} was not read: {}", quoted(&path), skipped.reason);
            self.leave_uncovered(GapRow { file: path, line: 1, reason: gaps::describe(&skipped) }, notes);
            return Some(Failure::caused(Cause::Unsupported, message));
        }
        if self.files.iter().any(|known| known.entry().path == path) {
            return None;
        }
        if !is_code(file.entry().language) {
            let reason = "not code: what reads its values is not traced".to_owned();
            self.leave_uncovered(GapRow { file: path.clone(), line: 1, reason }, notes);
        }
        let row = |gap: Stored<_>| GapRow { file: path.clone(), reason: gaps::describe(&gap), line: gap.line };
        notes.gaps.extend(file.gaps().filter(|gap| gap.kind == GapKind::Syntax).map(row));
        self.symbols.extend(file.nodes().filter(|node| node.symbol().is_some()));
        self.files.push(file);
        None
    }

    fn add_named(&mut self, graph: &Graph, name: &str, notes: &mut Notes) -> Result<()> {
        let node = locate(graph, name, Wanted { kind: None, include_tests: false, suits: &|_| true }, notes)?.node;
        let symbols = match node.id.kind() {
            NodeKind::Symbol => vec![node],
            NodeKind::Route => handlers(graph, &node)?,
            NodeKind::Client | NodeKind::Producer => sender(&node).into_iter().collect(),
        };
        for symbol in symbols {
            notes.doubt(gaps::within(&symbol, false), true);
            self.symbols.push(symbol.clone());
            self.symbols
                .extend(symbol.holder().nodes().filter(|it| enclosing(it).any(|around| around.id == symbol.id)));
        }
        Ok(())
    }

    /// Of all the files that hold a part of it, once each.
    pub(crate) fn paths(&self) -> Vec<&str> {
        let entries = self.files.iter().map(StoredFile::entry).chain(self.symbols.iter().filter_map(Stored::file));
        let mut seen = FxHashSet::default();
        entries.map(|entry| entry.path.as_str()).filter(|path| seen.insert(*path)).collect()
    }
}

/// The file at a path, those of the code in a folder, or the one file whose path ends so.
fn files_at(graph: &Graph, path: &str) -> Result<Vec<StoredFile>> {
    if let Some(file) = graph.file(path)? {
        return Ok(vec![file]);
    }
    let (all, folder, end) = (graph.files()?, format!("{path}/"), format!("/{path}"));
    let load = |wanted: &dyn Fn(&FileEntry) -> bool| -> Result<Vec<StoredFile>> {
        all.iter().filter(|file| wanted(file)).filter_map(|file| graph.file(&file.path).transpose()).collect()
    };
    if graph.exists(path) {
        return load(&|file| is_code(file.language) && (path.is_empty() || file.path.starts_with(&folder)));
    }
    let files = load(&|file| file.path.ends_with(&end))?;
    if files.len() < 2 {
        return Ok(files);
    }
    let types = files.iter().filter_map(|file| file.nodes().find(|node| is_type(node)));
    let matches: Vec<_> = types.map(|ty| Match { target: ty.into(), reason: Reason::ShortName }).collect();
    let example = quoted(&files[0].entry().path);
    let message = format!("{} is the end of {} paths. Pass a whole one, such as {example}.", quoted(path), files.len());
    Err(Failure::caused(Cause::Ambiguous(Candidates::new(graph, &matches)), message))
}

fn not_indexed(graph: &Graph, path: String) -> Result<(GapRow, Failure)> {
    let (reason, cause, advice) = if graph.exists(&path) {
        let reason = "not indexed: it is ignored, or is not source in a language that is read";
        (reason, Cause::Unsupported, " `seamline status` lists what was left out.".to_owned())
    } else {
        let name = |path: &str| path.rsplit('/').next().unwrap_or(path).to_owned();
        let files: Vec<(String, Arc<FileEntry>)> = graph.files()?.into_iter().map(|it| (name(&it.path), it)).collect();
        let near = nearest(&name(&path), &files, |(name, _)| name, 1).pop();
        let advice = near.map(|(_, file)| format!(" Did you mean {}?", quoted(&file.path))).unwrap_or_default();
        ("not in the tree", Cause::Other, advice)
    };
    let failure = Failure::caused(cause, format!("{} is {reason}.{advice}", quoted(&path)));
    Ok((GapRow { file: path, line: 1, reason: reason.to_owned() }, failure))
}
