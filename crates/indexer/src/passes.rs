//! The two passes: declare every changed file, then bind those and their dependents, straight into the writer.
//! The link pass follows them.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, mpsc};

use rayon::ThreadPool;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use seamline_jvm::SourceUnit;
use seamline_jvm_library::Jars;
use seamline_lang_binder::Source;
use seamline_model::{Gap, GapKind, Language, LineIndex, Mentions};
use seamline_store::{FileEntry, FileRecord, Layout, PackedFile, Snapshot, Stamp, Writer};

use crate::covered::Covered;
use crate::environment::Environment;
use crate::error::{Interruption, contain};
use crate::java::{self, Binder, Findings, Units};
use crate::polyglot::{Dialects, Modules};
use crate::seams::LinkPass;
use crate::source::Texts;
use crate::survey::{Changed, Survey, Tree};
use crate::worklist::Dependents;
use crate::{Options, Phase};

type Result<T> = std::result::Result<T, Interruption>;

/// Packed files that may wait for the writer. The bound keeps memory from following the size of the source.
const QUEUE_LENGTH: usize = 64;

/// Files above this size are bound first, so that none is left to run alone at the end.
const LARGE_FILE_BYTES: u64 = 128 << 10;

pub(crate) struct Passes<'a> {
    pub(crate) tree: &'a Tree,
    pub(crate) environment: &'a Environment,
    /// Absent in a full build.
    pub(crate) dependents: Option<Dependents<'a>>,
    pub(crate) jars: &'a Jars,
    pub(crate) pool: &'a ThreadPool,
    pub(crate) options: &'a Options<'a>,
    /// Whether texts stay in memory between the passes, or are read twice.
    pub(crate) keeps_texts: bool,
}

/// A file between the passes.
struct Job {
    entry: FileEntry,
    stamp: Stamp,
    declared: Declared,
}

/// A language with a front end has a variant here, and an arm in `Passes::declare` and in `fill`.
enum Declared {
    Java(Arc<SourceUnit>),
    Polyglot(Arc<Source>),
    /// The file is only searched.
    Nothing,
    /// With the reason.
    Failed(String),
}

struct Bound {
    path: String,
    /// Absent where it waits for the SCIP overlay.
    file: Option<PackedFile>,
    findings: Findings,
    dependents: Vec<Arc<FileEntry>>,
}

/// An update that only waits for its commit.
pub(crate) struct Written {
    pub(crate) writer: Writer,
    pub(crate) layout: Layout,
    pub(crate) applications: BTreeSet<String>,
    /// As on `Update`.
    pub(crate) rebound: usize,
    pub(crate) relinked: usize,
}

impl Passes<'_> {
    pub(crate) fn run(&self, survey: &Survey, mut writer: Writer) -> Result<Written> {
        let mut applications = survey.state.applications.clone();
        let mut pending = Vec::new();
        if let Some(dependents) = &self.dependents {
            for path in &survey.removed {
                pending.extend(dependents.of_removed(path)?);
                applications.remove(path);
                writer.remove(path)?;
            }
        }
        let texts = Texts::new(&self.tree.workspace, &self.environment.layout, self.keeps_texts);
        let dialects = Dialects::new(&self.environment.manifests);
        let mut jobs = self.declare_all(&survey.changed, &texts, &dialects);
        let changed_paths = survey.changed.iter().map(|file| &file.path);
        let outdated: FxHashSet<String> = changed_paths.chain(&survey.removed).cloned().collect();
        let base = self.dependents.as_ref().map(|dependents| dependents.snapshot);
        let fresh =
            jobs.iter().filter_map(|job| if let Declared::Java(unit) = &job.declared { Some(unit) } else { None });
        let units = Units::new(self.environment, fresh, base, &outdated);
        let fresh =
            jobs.iter().filter_map(|job| if let Declared::Polyglot(it) = &job.declared { Some(it) } else { None });
        let modules = Modules::new(&dialects, fresh, base, &outdated);
        let binder = Binder::new(&units, &modules, self.jars);
        let covered = Covered::new(&self.tree.scip.overlay, &survey.state.coverage);

        let mut rebound = FxHashSet::default();
        let mut summaries = FxHashMap::default();
        let mut done = 0;
        loop {
            self.bind_all(jobs, &binder, &texts, &covered, |bound| {
                done += 1;
                self.options.report(Phase::Binding, done, survey.changed.len() + rebound.len());
                pending.extend(bound.dependents);
                summaries.extend(bound.findings.summary.map(|summary| (bound.path.clone(), Arc::new(summary))));
                if bound.findings.is_application {
                    applications.insert(bound.path);
                } else {
                    applications.remove(&bound.path);
                }
                Ok(bound.file.map_or(Ok(()), |file| writer.put(file))?)
            })?;
            pending.retain(|file| !outdated.contains(&file.path) && rebound.insert(file.path.clone()));
            let Some(base) = base.filter(|_| !pending.is_empty()) else { break };
            jobs = pending.drain(..).map(|file| recall(base, &units, &modules, &file)).collect::<Result<_>>()?;
        }
        self.pool.install(|| covered.finish(base, &mut writer))?;

        let link_pass = LinkPass {
            tree: self.tree,
            environment: self.environment,
            applications: &applications,
            base,
            binder: &binder,
            texts: &texts,
            replaced: outdated.iter().chain(&rebound).map(String::as_str).collect(),
            is_reconfigured: survey.is_reconfigured || applications != survey.state.applications,
        };
        let (writer, layout, relinked) = self.pool.install(|| link_pass.run(writer, &summaries))?;
        drop(binder);
        units.finish(self.pool)?;
        modules.finish()?;
        Ok(Written { writer, layout, applications, rebound: rebound.len(), relinked })
    }

    fn declare_all(&self, files: &[Changed], texts: &Texts<'_>, dialects: &Dialects<'_>) -> Vec<Job> {
        let done = AtomicUsize::new(0);
        let declare = |file| {
            let job = self.declare(file, texts, dialects);
            self.options.report(Phase::Declaring, done.fetch_add(1, Ordering::Relaxed) + 1, files.len());
            job
        };
        self.pool.install(|| files.par_iter().map(declare).collect())
    }

    fn declare(&self, file: &Changed, texts: &Texts<'_>, dialects: &Dialects<'_>) -> Job {
        let source = texts.read(&file.path);
        let declared = match (&source.text, file.language) {
            (Err(reason), _) => Declared::Failed(reason.clone()),
            (Ok(text), Language::Java) => contain(|| java::declare(self.environment, &file.path, text))
                .map_or_else(Declared::Failed, Declared::Java),
            (Ok(text), Language::Kotlin) => contain(|| java::declare_kotlin(self.environment, &file.path, text))
                .map_or_else(Declared::Failed, Declared::Java),
            (Ok(text), Language::TypeScript | Language::JavaScript | Language::Python | Language::Go) => {
                let source = contain(|| dialects.declare(file.language, &file.path, text)).flatten();
                source.map_or_else(Declared::Failed, Declared::Polyglot)
            }
            (Ok(_), Language::Other) => Declared::Failed("no SCIP index matches its text".to_owned()),
            (Ok(_), Language::Sql | Language::Yaml | Language::Properties | Language::Settings) => Declared::Nothing,
            (Ok(_), Language::Groovy | Language::Scala) => {
                Declared::Failed(format!("{:?} is not indexed", file.language))
            }
        };
        let entry = self.environment.entry(&file.path, file.language, source.hash);
        Job { entry, stamp: source.settle(file.stamp), declared }
    }

    /// Binds on the pool, while this thread takes the results.
    fn bind_all(
        &self,
        mut jobs: Vec<Job>,
        binder: &Binder<'_>,
        texts: &Texts<'_>,
        covered: &Covered<'_>,
        take: impl FnMut(Bound) -> Result<()>,
    ) -> Result<()> {
        jobs.sort_by_key(|job| job.stamp.size < LARGE_FILE_BYTES);
        let (sender, results) = mpsc::sync_channel(QUEUE_LENGTH);
        self.pool.in_place_scope(|scope| {
            scope.spawn(move |_| {
                // A send fails once the taker has given up, and that stops the workers.
                jobs.into_iter()
                    .par_bridge()
                    .try_for_each(|job| sender.send(self.bind(job, binder, texts, covered)).ok());
            });
            let mut take = take;
            results.into_iter().try_for_each(|bound| take(bound?))
        })
    }

    fn bind(&self, job: Job, binder: &Binder<'_>, texts: &Texts<'_>, covered: &Covered<'_>) -> Result<Bound> {
        let Job { entry, stamp, declared } = job;
        let source = texts.recall(&entry)?;
        let mut record = FileRecord { stamp, ..FileRecord::new(entry) };
        let findings = fill(&mut record, source.text.as_deref().ok(), declared, binder);
        let dependents = self.dependents.as_ref().map(|all| all.of_bound(&record.entry, &record.dependencies.exports));
        let dependents = dependents.transpose()?.unwrap_or_default();
        let path = record.entry.path.clone();
        Ok(Bound {
            file: covered.pack(record, source.text.as_deref().unwrap_or_default())?,
            path,
            findings,
            dependents,
        })
    }
}

/// The job for a file that has not changed.
fn recall(base: &Snapshot, units: &Units<'_>, modules: &Modules<'_>, file: &FileEntry) -> Result<Job> {
    let stamp = base.stamps(&file.path)?.into_iter().find(|(path, _)| *path == file.path).unwrap_or_default().1;
    let declared = if file.language.names_by_file() {
        Declared::Polyglot(modules.load(base, file)?)
    } else {
        Declared::Java(units.load(base, file)?)
    };
    Ok(Job { entry: file.clone(), stamp, declared })
}

fn fill(record: &mut FileRecord, text: Option<&str>, declared: Declared, binder: &Binder<'_>) -> Findings {
    let outcome = match declared {
        Declared::Java(unit) => {
            java::record_declarations(&unit, record);
            contain(|| binder.bind(&unit, text.unwrap_or_default(), record))
        }
        Declared::Polyglot(source) => contain(|| binder.modules.bind(&source, record)).flatten(),
        Declared::Nothing => Ok(Findings::default()),
        Declared::Failed(reason) => Err(reason),
    };
    let FileEntry { language, path, .. } = &record.entry;
    let masked = || seamline_tokens::masked(*language, text.unwrap_or_default());
    match contain(|| seamline_text::chunks(*language, path, &masked(), &record.code)) {
        Ok(chunks) => record.chunks = chunks,
        Err(reason) => record.code.gaps.push(skipped(reason, text)),
    }
    outcome.map_err(|reason| record.code.gaps.push(skipped(reason, text))).unwrap_or_default()
}

fn skipped(reason: String, text: Option<&str>) -> Gap {
    let end_line = text.map_or(1, |text| LineIndex::new(text).extent(0, text.len() as u32).end_line);
    let mentions = text.map_or(Mentions::Anything, Mentions::in_text);
    Gap { kind: GapKind::Skipped, line: 1, end_line, reason, mentions }
}
