//! Which file of the tree each document is. An index names its folder, but may have been made on another machine.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use scip::types::{Document, Index};

use super::matching::Reading;
use super::name::Names;
use super::{Cause, Tree};

/// How many documents are read to choose among folders that have the same files.
const SAMPLE: usize = 20;

/// The folder, and each document's path if it is a source file of the tree. `file` is the index's own.
pub(super) fn place(
    index: &Index,
    names: &Names<'_>,
    file: &Path,
    tree: &dyn Tree,
) -> Result<(String, Vec<Option<String>>), Cause> {
    let origin = decode_uri(&index.metadata.project_root);
    let relative = |document: &Document| document.relative_path.replace('\\', "/").trim_start_matches("./").to_owned();
    let paths: Vec<String> = index.documents.iter().map(relative).collect();
    let known = |path: String| tree.sources().binary_search(&&*path).is_ok().then_some(path);
    if origin.is_absolute() {
        let placed: Vec<_> = paths.iter().map(|path| tree.relative(&origin.join(path)).and_then(known)).collect();
        if placed.iter().any(Option::is_some) {
            return Ok((tree.relative(&origin).unwrap_or_else(|| origin.display().to_string()), placed));
        }
    }

    let home = file.parent().and_then(|folder| tree.relative(folder));
    let folders = fullest_folders(&paths, tree.sources());
    let rank = |&folder: &&str| {
        let present =
            index.documents.iter().zip(&paths).filter_map(|(it, path)| Some((it, known(join(folder, path))?)));
        let fits = |(document, path): &(&Document, String)| {
            let text = tree.read(path);
            Reading::new(document, names, text.as_deref()).is_some_and(|reading| Some(reading.text) == text)
        };
        let shared = origin.iter().rev().zip(folder.rsplit('/')).take_while(|(theirs, ours)| theirs == ours).count();
        (present.take(SAMPLE).filter(fits).count(), home.as_deref() == Some(folder), shared, folder.is_empty())
    };
    let mut ranked: Vec<_> = folders.iter().map(|folder| (rank(folder), *folder)).collect();
    ranked.sort_unstable();
    match ranked[..] {
        [] => Err(Cause::Foreign(paths.first().cloned().unwrap_or_default())),
        [.., (second, other), (best, one)] if best == second && best.0 > 0 => {
            Err(Cause::Ambiguous(other.to_owned(), one.to_owned()))
        }
        [.., (_, folder)] => Ok((folder.to_owned(), paths.iter().map(|path| known(join(folder, path))).collect())),
    }
}

/// The folders under which the most of `paths` are found.
fn fullest_folders<'a>(paths: &[String], sources: &[&'a str]) -> Vec<&'a str> {
    let mut folders_of = paths.iter().map(|path| (path.as_str(), Vec::new())).collect::<FxHashMap<_, _>>();
    for source in sources {
        for start in source.match_indices('/').map(|(at, _)| at + 1).chain([0]) {
            if let Some(folders) = folders_of.get_mut(&source[start..]) {
                folders.push(&source[..start.saturating_sub(1)]);
            }
        }
    }
    let mut counts = FxHashMap::<&str, usize>::default();
    folders_of.into_values().flatten().for_each(|folder| *counts.entry(folder).or_default() += 1);
    let most = counts.values().copied().max();
    counts.into_iter().filter(|&(_, count)| Some(count) == most).map(|(folder, _)| folder).collect()
}

fn join(folder: &str, path: &str) -> String {
    if folder.is_empty() { path.to_owned() } else { format!("{folder}/{path}") }
}

fn decode_uri(uri: &str) -> PathBuf {
    let mut parts = uri.strip_prefix("file://").unwrap_or(uri).split('%');
    let mut bytes = parts.next().unwrap_or_default().as_bytes().to_vec();
    for part in parts {
        match part.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok()) {
            Some(byte) => bytes.extend([byte].into_iter().chain(part[2..].bytes())),
            None => bytes.extend([b'%'].into_iter().chain(part.bytes())),
        }
    }
    let path = String::from_utf8_lossy(&bytes);
    // A URI has a slash before a drive's letter.
    path.strip_prefix('/').filter(|rest| rest.get(1..2) == Some(":")).unwrap_or(&path).into()
}
