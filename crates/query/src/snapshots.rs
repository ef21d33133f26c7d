//! A list of the snapshots of commits.

use serde::Serialize;

use crate::reply::{Body, respond};
use crate::row::row;
use crate::spelling::{clip, count, short_sha};
use crate::text::{Names, Text};
use crate::{Format, Host, Reply};

row! {
    pub struct SnapshotRow {
        pub repo_commit_sha: String,
        /// The folder of a repository below the root.
        pub repo: Option<String>,
        pub committed_at: String,
        pub subject: String,
        pub files: usize,
        /// Why it is not whole.
        pub problem: Option<String>,
    }
}

#[derive(Serialize)]
struct Snapshots<'a> {
    results: &'a [SnapshotRow],
    total: usize,
}

pub fn snapshots(host: &dyn Host, rows: &[SnapshotRow], message: Option<&str>, format: Format) -> Reply {
    respond(host, format, None, &[], |_, notes| {
        notes.message = message.map(str::to_owned);
        Ok(Snapshots { results: rows, total: rows.len() })
    })
}

impl Body for Snapshots<'_> {
    fn is_empty(&self) -> bool {
        self.total == 0
    }

    fn headline(&self, _: &Names) -> String {
        count(self.total, "snapshot")
    }

    fn write(&self, text: &mut Text) {
        for row in self.results {
            let day = row.committed_at.split('T').next().unwrap_or_default();
            let repo = row.repo.as_ref().map(|repo| format!(" in {repo}")).unwrap_or_default();
            let (sha, files) = (short_sha(&row.repo_commit_sha), count(row.files, "file"));
            text.line(format_args!("{sha}{repo}  {day}  {files}  {}", clip(&row.subject, 72)));
            text.lines(row.problem.iter().map(|problem| format!("  {problem}")));
        }
    }
}
