//! The commands that take, list and remove snapshots of commits.

use std::sync::Arc;
use std::time::Instant;

use seamline_history::{Opened, Revision, Summary};
use seamline_indexer::Options;
use seamline_query::{Commit, Failure, Format, Reply, SnapshotRow};
use seamline_store::{FileEntry, Snapshot};

use crate::progress::Bar;
use crate::project::Project;

/// Names a commit, for a command that otherwise is about the work tree.
#[derive(clap::Args)]
pub(crate) struct AtCommit {
    /// Use the snapshot of this commit: a hash, a branch, a tag or any other revision
    #[arg(long, value_name = "REV")]
    commit: Option<String>,
    /// The commit's repository, where the root holds several
    #[arg(long, value_name = "DIR", requires = "commit")]
    repo: Option<String>,
}

impl AtCommit {
    pub(crate) fn revision(&self) -> Option<Revision<'_>> {
        Some(Revision { name: self.commit.as_deref()?, repo: self.repo.as_deref() })
    }
}

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// List the snapshots; the default
    List,
    /// Remove snapshots, and the sources that no other needs
    Remove {
        /// Their commits
        #[arg(value_name = "REV", required_unless_present = "all")]
        revisions: Vec<String>,
        /// Remove every snapshot
        #[arg(long, conflicts_with_all = ["revisions", "repo"])]
        all: bool,
        /// The commits' repository, where the root holds several
        #[arg(long, value_name = "DIR")]
        repo: Option<String>,
    },
}

pub(crate) fn take(project: &Project, revision: Revision<'_>, full: bool, format: Format) -> Result<Reply, Failure> {
    let (start, bar) = (Instant::now(), Bar::on_terminal());
    let show = |progress| bar.iter().for_each(|bar| bar.show(progress));
    let options = Options { full, progress: Some(&show), ..Options::default() };
    let taken = project.history()?.take(revision, &options).map_err(failure)?;
    let read: usize = taken.iter().map(|(_, update)| update.changed).sum();
    let message = format!("Files read: {read}, in {:.2} s.", start.elapsed().as_secs_f64());
    let rows: Vec<_> = taken.into_iter().map(|(summary, _)| row(summary)).collect();
    Ok(seamline_query::snapshots(project, &rows, Some(&message), format))
}

/// The reply lists the snapshots that are left.
pub(crate) fn run(project: &Project, command: Option<&Command>, format: Format) -> Result<Reply, Failure> {
    let (history, mut message) = (project.history()?, None);
    if let Some(Command::Remove { revisions, repo, .. }) = command {
        let revisions: Vec<_> = revisions.iter().map(|name| Revision { name, repo: repo.as_deref() }).collect();
        message = Some(format!("Snapshots removed: {}.", history.remove(&revisions).map_err(failure)?));
    }
    let rows: Vec<_> = history.list().map_err(failure)?.into_iter().map(row).collect();
    Ok(seamline_query::snapshots(project, &rows, message.as_deref(), format))
}

fn row(Summary { sha, repo, committed_at, subject, files, problem }: Summary) -> SnapshotRow {
    SnapshotRow { repo_commit_sha: sha, repo, committed_at, subject, files, problem }
}

pub(crate) fn failure(error: seamline_history::Error) -> Failure {
    match error {
        seamline_history::Error::Store(error) => error.into(),
        _ => Failure::new(error.to_string()),
    }
}

pub(crate) struct Sources(pub(crate) Arc<Opened>);

impl Commit for Sources {
    fn sha(&self) -> &str {
        &self.0.summary().sha
    }

    fn repo(&self) -> Option<&str> {
        self.0.summary().repo.as_deref()
    }

    fn exists(&self, path: &str) -> bool {
        self.0.exists(path)
    }

    fn source(&self, snapshot: &Snapshot, file: &FileEntry) -> Option<String> {
        self.0.source(snapshot, file)
    }
}
