//! How far along an update is: as a bar, which shows only on a terminal, and in words.

use std::io::{self, IsTerminal};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use seamline_indexer::{Phase, Progress};

/// An update that is over by then would only make the terminal flicker.
const DELAY: Duration = Duration::from_millis(200);

pub(crate) struct Bar {
    start: Instant,
    bar: OnceLock<ProgressBar>,
}

impl Bar {
    pub(crate) fn on_terminal() -> Option<Self> {
        io::stderr().is_terminal().then(|| Self { start: Instant::now(), bar: OnceLock::new() })
    }

    pub(crate) fn show(&self, progress: Progress) {
        self.set(activity(progress.phase), progress.done as u64, progress.total as u64);
    }

    pub(crate) fn set(&self, activity: &'static str, done: u64, total: u64) {
        if self.start.elapsed() < DELAY {
            return;
        }
        let bar = self.bar.get_or_init(|| {
            let style = ProgressStyle::with_template("{msg:21} {wide_bar} {pos}/{len}");
            ProgressBar::no_length().with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        });
        bar.set_length(total);
        bar.set_position(done);
        bar.set_message(activity);
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.bar.get().map(ProgressBar::finish_and_clear);
    }
}

fn activity(phase: Phase) -> &'static str {
    match phase {
        Phase::Scanning => "Finding files",
        Phase::Declaring => "Reading declarations",
        Phase::Binding => "Binding calls",
        Phase::Committing => "Writing the index",
    }
}

/// For a reply: "binding calls, 120 of 3000 files".
pub(crate) fn describe(Progress { phase, done, total }: Progress) -> String {
    let activity = activity(phase).to_lowercase();
    if total == 0 { activity } else { format!("{activity}, {done} of {total} files") }
}
