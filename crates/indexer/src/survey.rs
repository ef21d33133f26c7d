//! Compares the tree with the index. Writes nothing.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use seamline_model::Language;
use seamline_store::{Coverage, Report, Snapshot, Stamp};
use seamline_workspace::{Caches, Difference, FileEntry, FileKind, Layout, Scan, Workspace};

use crate::Options;
use crate::environment::Environment;
use crate::error::Result;
use crate::scip::{self, Imported};
use crate::source::{ScanTime, Source, is_untouched, language};
use crate::state::{Input, State};

/// With more touched paths than this, comparing every stamp is quicker.
const MAX_FOCUS: usize = 32;

/// The tree as it is now.
pub(crate) struct Tree {
    pub(crate) workspace: Workspace,
    pub(crate) scan: Scan,
    pub(crate) scip: Arc<Imported>,
    time: ScanTime,
    /// With a watcher, the starts of the only paths at which the index can differ from `scan`.
    focus: Option<Vec<String>>,
    /// Whether those are all source files, in folders that were there. Then no other file needs a look.
    has_only_source_edits: bool,
}

impl Tree {
    /// `indexed` is the scan that the index matches, where `touched` covers every change since.
    pub(crate) fn scan(workspace: Workspace, scip: Arc<Imported>, indexed: Option<Scan>, touched: &[String]) -> Self {
        let time = ScanTime::now();
        let Some(mut scan) = indexed else {
            return Self { scan: workspace.scan(), workspace, scip, time, focus: None, has_only_source_edits: false };
        };
        let Difference { files: differing, is_in_folders } = workspace.rescan(&mut scan, touched);
        // One touched file, such as a `.gitignore`, can bring in or leave out others.
        let is_confined = touched.len() <= MAX_FOCUS && differing.iter().all(|path| is_under_any(path, touched));
        let focus = is_confined.then(|| touched.to_vec());
        let is_source = |path: &String| scan.file(path).is_some_and(|file| !is_input(file));
        let has_only_source_edits = is_confined && !is_in_folders && touched.iter().chain(&differing).all(is_source);
        Self { workspace, scan, scip, time, focus, has_only_source_edits }
    }

    /// Absent for a file that is not indexed.
    pub(crate) fn language(&self, kind: FileKind) -> Option<Language> {
        language(kind).or_else(|| self.scip.setting.brings_in(kind).then_some(Language::Other))
    }
}

/// The index as it is now.
pub(crate) struct Base<'a> {
    pub(crate) snapshot: &'a Snapshot,
    state: State,
}

impl<'a> Base<'a> {
    /// Absent if another version of Seamline wrote the index.
    pub(crate) fn load(snapshot: &'a Snapshot) -> Result<Option<Self>> {
        Ok(State::load(snapshot)?.map(|state| Self { snapshot, state }))
    }
}

/// A file to take through both passes.
pub(crate) struct Changed {
    pub(crate) path: String,
    pub(crate) language: Language,
    pub(crate) stamp: Stamp,
    /// False where only its environment changed.
    is_edited: bool,
}

pub(crate) struct Survey {
    /// Its `applications` are still the base's.
    pub(crate) state: State,
    report: Report,
    /// Sorted by path.
    pub(crate) changed: Vec<Changed>,
    pub(crate) removed: Vec<String>,
    /// Files with a new stamp and the old text.
    pub(crate) restamped: Vec<(String, Stamp)>,
    /// Whether anything changed that the services' configuration is read from.
    pub(crate) is_reconfigured: bool,
    changed_inputs: BTreeSet<String>,
}

enum Finding {
    Changed(Changed),
    Restamped(String, Stamp),
}

impl Survey {
    /// Without a base, every file has changed.
    pub(crate) fn take(tree: &Tree, base: Option<&Base<'_>>, caches: &Caches, options: &Options<'_>) -> Result<Self> {
        let nothing = State::default();
        let old = base.map_or(&nothing, |base| &base.state);
        let is_settled = base.is_some() && tree.has_only_source_edits;
        let layout_fingerprint = if is_settled { old.layout_fingerprint } else { tree.scan.layout_fingerprint() };
        let is_derived = base.is_some() && layout_fingerprint == old.layout_fingerprint;
        let reread = || read_inputs(tree, &old.environment.layout, old, options);
        let kept = is_derived.then(|| if is_settled { old.inputs.clone() } else { reread() });
        let kept = kept.filter(|inputs| changed_inputs(&old.inputs, inputs).is_empty());
        let (environment, inputs) = match kept {
            Some(inputs) if old.environment.libraries.is_current(caches) => (old.environment.clone(), inputs),
            _ => {
                let environment = Environment::derive(&tree.workspace, &tree.scan, caches);
                let inputs = read_inputs(tree, &environment.layout, old, options);
                (environment, inputs)
            }
        };
        let environment = environment.with_scip(tree.scip.setting.clone());
        let (applications, jar_problems) = (old.applications.clone(), old.jar_problems.kept(&environment));
        let repositories = tree.scan.repositories.clone();
        let state = State {
            environment,
            layout_fingerprint,
            inputs,
            applications,
            jar_problems,
            repositories,
            coverage: Vec::new(),
        };
        let mut survey = Self {
            report: Report::default(),
            changed_inputs: changed_inputs(&old.inputs, &state.inputs),
            state,
            changed: Vec::new(),
            removed: Vec::new(),
            restamped: Vec::new(),
            is_reconfigured: true,
        };
        match base {
            Some(base) => survey.compare_sources(tree, base, options)?,
            None => survey.changed = tree.scan.files.iter().filter_map(|file| changed(tree, file)).collect(),
        }
        let is_known = base.is_some() && old.environment.scip == tree.scip.setting;
        survey.review_scip(tree, is_known.then_some(&old.coverage));
        survey.report = survey.state.report(&tree.scan);
        Ok(survey)
    }

    /// A file that the overlay covers is redone with each one that it refers into, so that no edge outlives its end.
    fn review_scip(&mut self, tree: &Tree, old: Option<&[Coverage]>) {
        let outdated = self.changed.iter().map(|file| &file.path).chain(&self.removed).map(String::as_str).collect();
        let (coverage, users) = scip::review(tree, &self.state.environment.layout, old, &outdated);
        self.state.coverage = coverage;
        let users = users.into_iter().filter_map(|path| changed(tree, tree.scan.file(path)?));
        self.changed.extend(users.map(|file| Changed { is_edited: false, ..file }));
        self.changed.sort_by(|a, b| a.path.cmp(&b.path));
    }

    fn compare_sources(&mut self, tree: &Tree, base: &Base<'_>, options: &Options<'_>) -> Result<()> {
        let (old, new) = (&base.state.environment, &self.state.environment);
        let fingerprints = (old != new).then(|| (old.fingerprints(), new.fingerprints()));
        let everything = [String::new()];
        let mut stamps = FxHashMap::default();
        let mut files = Vec::new();
        for prefix in tree.focus.as_deref().filter(|_| fingerprints.is_none()).unwrap_or(&everything) {
            stamps.extend(base.snapshot.stamps(prefix)?);
            let from_first = &tree.scan.files[tree.scan.files.partition_point(|file| file.path < *prefix)..];
            files.extend(from_first.iter().take_while(|file| file.path.starts_with(prefix)));
        }
        files.sort_by_key(|file| &file.path);
        files.dedup_by_key(|file| &file.path);
        files.retain(|file| tree.language(file.kind).is_some());

        // A new environment may declare another encoding, so then no stamp vouches for a text.
        let is_suspect = |file: &FileEntry, then| {
            !is_untouched(then, tree.time.stamp(file.stamp))
                || fingerprints.is_some()
                || is_under_any(&file.path, options.touched)
        };
        let suspects: Vec<_> = (files.into_iter().map(|file| (file, stamps.remove(&file.path))))
            .filter(|&(file, then)| then.is_none_or(|then| is_suspect(file, then)))
            .collect();
        let examine = |(file, then): (&FileEntry, Option<Stamp>)| -> Result<Option<Finding>> {
            let (Some(then), Some(indexed)) = (then, base.snapshot.entry(&file.path)?) else {
                return Ok(changed(tree, file).map(Finding::Changed));
            };
            let source = Source::read(&tree.workspace, &new.layout, &file.path);
            let is_edited = source.hash != indexed.content_hash;
            if is_edited || fingerprints.as_ref().is_some_and(|(old, new)| old(&file.path) != new(&file.path)) {
                return Ok(changed(tree, file).map(|changed| Finding::Changed(Changed { is_edited, ..changed })));
            }
            let stamp = source.settle(tree.time.stamp(file.stamp));
            Ok((stamp != then).then(|| Finding::Restamped(file.path.clone(), stamp)))
        };
        for finding in suspects.into_par_iter().map(examine).collect::<Result<Vec<_>>>()?.into_iter().flatten() {
            match finding {
                Finding::Changed(file) => self.changed.push(file),
                Finding::Restamped(path, stamp) => self.restamped.push((path, stamp)),
            }
        }
        self.removed = stamps.into_keys().collect();
        self.removed.sort_unstable();
        let mut paths = self.changed.iter().map(|file| &file.path).chain(&self.removed);
        self.is_reconfigured = fingerprints.is_some()
            || !self.changed_inputs.is_empty()
            || paths.any(|path| seamline_service_config::is_wanted(path));
        Ok(())
    }

    /// Whether an update would leave every answer as it is.
    pub(crate) fn is_fresh(&self, base: &Base<'_>) -> Result<bool> {
        Ok(self.changed.is_empty()
            && self.removed.is_empty()
            && self.changed_inputs.is_empty()
            && self.state.environment == base.state.environment
            && self.report == base.snapshot.report()?)
    }

    /// Whether an update would write nothing at all.
    pub(crate) fn is_idle(&self, base: &Base<'_>) -> Result<bool> {
        Ok(self.restamped.is_empty() && self.state == base.state && self.is_fresh(base)?)
    }

    /// What the user changed, sorted. Where that was outside the tree, as a jar is, the files that it affects.
    pub(crate) fn into_changed_paths(self, base: Option<&Base<'_>>) -> Result<Vec<String>> {
        // These have no stamps in the index, but answers name them as gaps.
        let unread = |report: &Report| -> BTreeSet<String> {
            let unreached = report.unreached.iter().map(|it| it.entry.path.clone());
            report.unindexed_languages.iter().map(|it| it.path.clone()).chain(unreached).collect()
        };
        let old = base.map(|base| base.snapshot.report()).transpose()?.unwrap_or_default();
        let (edited, affected): (Vec<_>, Vec<_>) = self.changed.into_iter().partition(|file| file.is_edited);
        let mut paths = self.changed_inputs;
        paths.extend(&unread(&old) ^ &unread(&self.report));
        paths.extend(edited.into_iter().map(|file| file.path).chain(self.removed));
        if paths.is_empty() {
            paths.extend(affected.into_iter().map(|file| file.path));
        }
        Ok(paths.into_iter().collect())
    }
}

/// May say yes for a neighbour whose name starts alike, which costs only a look at it.
fn is_under_any(path: &str, prefixes: &[String]) -> bool {
    prefixes.iter().any(|prefix| path.starts_with(prefix))
}

/// Absent for a file that is not indexed.
fn changed(tree: &Tree, file: &FileEntry) -> Option<Changed> {
    let language = tree.language(file.kind)?;
    Some(Changed { path: file.path.clone(), language, stamp: tree.time.stamp(file.stamp), is_edited: true })
}

/// Whether it shapes the index, and so the layout may rest on it.
fn is_input(file: &FileEntry) -> bool {
    match file.kind {
        FileKind::Java => file.path.ends_with("module-info.java"),
        FileKind::Yaml => seamline_frameworks::Overrides::FILES.contains(&&*file.path),
        FileKind::OtherSource(_) => false,
        kind => language(kind).is_none(),
    }
}

fn read_inputs(tree: &Tree, layout: &Layout, old: &State, options: &Options<'_>) -> BTreeMap<String, Input> {
    let read = |file: &FileEntry| {
        let stamp = tree.time.stamp(file.stamp);
        let known = old.inputs.get(&file.path).filter(|known| is_untouched(known.stamp, stamp));
        known.filter(|_| !is_under_any(&file.path, options.touched)).copied().unwrap_or_else(|| {
            let source = Source::read(&tree.workspace, layout, &file.path);
            Input { stamp: source.settle(stamp), hash: source.hash }
        })
    };
    tree.scan.files.iter().filter(|file| is_input(file)).map(|file| (file.path.clone(), read(file))).collect()
}

fn changed_inputs(old: &BTreeMap<String, Input>, new: &BTreeMap<String, Input>) -> BTreeSet<String> {
    let hash = |inputs: &BTreeMap<String, Input>, path| inputs.get::<String>(path).map(|input| input.hash);
    old.keys().chain(new.keys()).filter(|path| hash(old, path) != hash(new, path)).cloned().collect()
}
