//! Doubts about what the index holds no file for: places that the walk could not get at, other languages, and builds.

use std::path::Path;

use seamline_model::GapKind;
use seamline_store::{FileEntry, Problem, Unreached};

use super::{Adds, Doubt, is_code};
use crate::failure::Result;
use crate::graph::Graph;
use crate::notes::GapRow;

pub(crate) const LOST_SOURCE: &str =
    "the snapshot's copy is lost or damaged; take it again with `seamline index --commit`";

/// Of the files and folders that could hold code.
pub(super) fn unreached<'g>(graph: &'g Graph) -> Result<impl Iterator<Item = Doubt> + 'g> {
    Ok(unreached_text(graph)?.filter(|doubt| is_code(doubt.file.language)))
}

pub(super) fn unreached_text<'g>(graph: &'g Graph) -> Result<impl Iterator<Item = Doubt> + 'g> {
    Ok(graph.trouble()?.unreached.iter().map(|Unreached { entry, may_hold_modules, reason }| Doubt {
        file: entry.clone(),
        stored: None,
        line: 1,
        reason: format!("not read: {reason}"),
        adds: if *may_hold_modules { Adds::Targets } else { Adds::OwnNodes },
    }))
}

/// What a scan of the files' text missed: the `unread` files, and what the index holds no file for.
pub(crate) fn of_scan(graph: &Graph, unread: &[&FileEntry]) -> Result<Vec<Doubt>> {
    let mut doubts: Vec<_> = unreached_text(graph)?.collect();
    // The reply names the files that are known to have changed.
    for file in unread.iter().filter(|file| !graph.view.changed_files.contains(&file.path)) {
        let Some(stored) = graph.file(&file.path)? else { continue };
        doubts.push(match stored.gaps().find(|gap| gap.kind == GapKind::Skipped) {
            Some(gap) => Doubt::unread(&gap),
            None if graph.sha().is_some() => Doubt::new(&stored, 1, LOST_SOURCE.into()),
            None => Doubt::new(&stored, 1, "changed since it was indexed".into()),
        });
    }
    Ok(doubts)
}

/// What a comparison of two graphs missed in one of them, given the files that differ.
pub(crate) fn of_difference(graph: &Graph, differs: impl Fn(&str) -> bool) -> Result<Vec<Doubt>> {
    let unread = graph.all_gaps()?.iter().filter(|gap| differs(&gap.holder().entry().path)).map(Doubt::unread);
    Ok(unread.chain(unreached(graph)?).collect())
}

/// Code in a language that is not indexed could add to almost any answer, so it is named only beside an empty one.
pub(crate) fn of_other_languages(graph: &Graph) -> Result<Vec<GapRow>> {
    Ok(graph.trouble()?.unindexed_languages.iter().cloned().map(GapRow::from).collect())
}

/// The build files whose faults may be why `user` does not see a module.
pub(super) fn of_builds<'g>(graph: &'g Graph, user: &'g FileEntry) -> Result<impl Iterator<Item = Doubt> + 'g> {
    let is_above = |build: &&Problem| user.path.starts_with(build.path.trim_end_matches(|c| c != '/'));
    Ok(graph.trouble()?.unsure_builds.iter().filter(is_above).map(|build| Doubt {
        file: FileEntry { path: build.path.clone(), ..user.clone() },
        stored: None,
        line: build.line.unwrap_or(1),
        reason: build.reason.clone(),
        adds: Adds::OwnNodes,
    }))
}

/// Whether a host has the name of a folder beside this service's or above it, in which no module is known: that of
/// a service in a language that is not indexed.
pub(super) fn is_other_service(graph: &Graph, host: &str, service: &str) -> bool {
    let modules = &graph.layout().modules;
    let is_apart = |folder: &Path| modules.iter().all(|module| !Path::new(&*module.path).starts_with(folder));
    let own = modules.iter().filter(|module| module.service.as_deref() == Some(service) && module.path != ".");
    let mut folders = own.flat_map(|module| Path::new(&*module.path).ancestors().skip(1)).map(|it| it.join(host));
    folders.any(|folder| is_apart(&folder) && graph.exists(&folder.to_string_lossy()))
}
