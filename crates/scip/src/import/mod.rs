//! From a SCIP file to the facts of its documents.

mod bases;
mod definitions;
mod matching;
mod name;
mod placement;
mod position;
mod references;
mod syntax;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use protobuf::Message;
use rustc_hash::FxHashSet;
use scip::types::Index;
use seamline_model::Key;

use self::matching::Reading;
use self::name::Names;
use self::references::Linker;
use crate::overlay::{Document, Import, encode};

/// The source tree that an index is laid over. Paths are relative to its root, with `/`.
pub trait Tree {
    /// Sorted.
    fn sources(&self) -> &[&str];

    /// With `\n` for every line end.
    fn read(&self, path: &str) -> Option<String>;

    /// Absent for an absolute path that is not within the root.
    fn relative(&self, path: &Path) -> Option<String>;
}

#[derive(Debug, thiserror::Error)]
#[error("the SCIP index {} {cause}", file.display())]
pub struct Error {
    file: PathBuf,
    cause: Cause,
}

#[derive(Debug, thiserror::Error)]
enum Cause {
    #[error("cannot be read: {0}")]
    Io(#[from] io::Error),
    #[error("is not a regular file. Give the file that the indexer wrote, such as index.scip")]
    NotAFile,
    #[error("is damaged, or in another format ({0}). Run its indexer again, and give the file as it was written")]
    Malformed(String),
    #[error("has no documents. Run its indexer in the folder of the project")]
    Empty,
    #[error("is of another project: none of its files, such as {0}, is a source file under this root")]
    Foreign(String),
    #[error("matches none of the files that it names, such as {0}. Run its indexer again on this tree")]
    Outdated(String),
    #[error("fits both {0}/ and {1}/. Put it in the folder that it is of, and try again")]
    Ambiguous(String, String),
}

pub fn import(file: &Path, tree: &dyn Tree) -> Result<Import, Error> {
    read(file).and_then(|index| convert(&index, file, tree)).map_err(|cause| Error { file: file.to_owned(), cause })
}

fn read(file: &Path) -> Result<Index, Cause> {
    if !fs::metadata(file)?.is_file() {
        return Err(Cause::NotAFile);
    }
    let index = Index::parse_from_bytes(&fs::read(file)?).map_err(|error| Cause::Malformed(error.to_string()))?;
    if index.metadata.is_none() {
        return Err(Cause::Malformed("it has no metadata".to_owned()));
    }
    if index.documents.is_empty() { Err(Cause::Empty) } else { Ok(index) }
}

fn convert(index: &Index, file: &Path, tree: &dyn Tree) -> Result<Import, Cause> {
    let (names, file) = (Names::of(index), std::path::absolute(file)?);
    let (folder, paths) = placement::place(index, &names, &file, tree)?;
    let left_out = paths.iter().filter(|path| path.is_none()).count();
    let mut seen = FxHashSet::default();
    let placed = paths.into_iter().zip(&index.documents).filter_map(|(path, document)| Some((path?, document)));
    let mut placed: Vec<_> = placed.filter(|(path, _)| seen.insert(path.clone())).collect();
    placed.sort_by(|a, b| a.0.cmp(&b.0));

    let (mut readings, mut is_current) = (Vec::new(), false);
    for (path, document) in &placed {
        let text = tree.read(path);
        let reading = Reading::new(document, &names, text.as_deref());
        is_current |= reading.as_ref().is_some_and(|it| it.is_proven && Some(&it.text) == text.as_ref());
        readings.push(reading.map(|reading| (definitions::of(path, &reading), reading)));
    }
    if !is_current {
        return Err(Cause::Outdated(placed.first().map(|(path, _)| path.clone()).unwrap_or_default()));
    }

    let paths: Vec<&str> = placed.iter().map(|(path, _)| path.as_str()).collect();
    let linker = Linker::new(index, &names, &paths, readings.iter().map(|it| it.as_ref().map(|(defined, _)| defined)));
    let mut documents = Vec::new();
    for ((at, &path), reading) in (0..).zip(&paths).zip(readings) {
        let mut document = Document { path: path.to_owned(), hash: None, uses: Vec::new(), facts: Vec::new() };
        if let Some((defined, reading)) = reading {
            let facts = linker.facts(at, path, &reading, defined);
            document.uses = facts.documents().filter(|&used| used != at).collect::<BTreeSet<_>>().into_iter().collect();
            (document.hash, document.facts) = (Some(Key::of(&reading.text)), encode(&facts));
        }
        documents.push(document);
    }
    Ok(Import {
        file: tree.relative(&file).unwrap_or_else(|| file.display().to_string()),
        indexer: index.metadata.tool_info.name.clone(),
        folder,
        left_out,
        documents,
        packages: linker.packages,
    })
}
