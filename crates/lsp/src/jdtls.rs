//! Keeps the files of jdtls out of the project, and learns which sources it has left out.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use walkdir::WalkDir;

use crate::disk::Listing;
use crate::error::{Error, Result};
use crate::heard::{Doubt, Heard};
use crate::launch::Settings;
use crate::location::relative;
use crate::session::{Clock, Session};

const JVM_OPTIONS: &str = "JAVA_TOOL_OPTIONS";
const MAX_WORKSPACES: usize = 256;

/// The codes of the warnings about a file that is in no project, or in no source folder of one.
const LEFT_OUT: [&str; 2] = ["16", "32"];
const FIRST_PUBLICATION_WAIT: Duration = Duration::from_secs(3);

pub(crate) struct Folders {
    /// Holds the workspace against other servers.
    _lock: File,
    /// The output folders that the project did not have. An import makes them, even with building turned off.
    outputs: Vec<PathBuf>,
}

impl Folders {
    pub(crate) fn prepare(command: &mut Command, settings: &Settings, listing: &Listing) -> Result<Self> {
        let invalid =
            |problem| Error::Invalid(format!("{problem}. Set XDG_CACHE_HOME to a folder that you can write."));
        let cache =
            settings.cache_folder().ok_or_else(|| invalid("jdtls needs a cache folder".to_owned()))?.join("jdtls");
        let (lock, workspace) = free_workspace(&cache)
            .map_err(|error| invalid(format!("jdtls cannot have a workspace in {}: {error}", cache.display())))?;
        let mut options = settings.variable(JVM_OPTIONS).unwrap_or_default();
        options.push(" -Djava.import.generatesMetadataFilesAtProjectRoot=false \"-Djdt.core.sharedIndexLocation=");
        options.push(cache.join("index"));
        options.push("\"");
        command.env(JVM_OPTIONS, options).arg("-data").arg(workspace);
        let outputs = listing.paths().filter_map(|path| match path.file_name()?.to_str()? {
            "pom.xml" => Some(path.with_file_name("target")),
            "build.gradle" | "build.gradle.kts" => Some(path.with_file_name("bin")),
            _ => None,
        });
        Ok(Self { _lock: lock, outputs: outputs.filter(|path| path.symlink_metadata().is_err()).collect() })
    }

    /// Removes those output folders that hold no file.
    pub(crate) fn tidy(&self) {
        for output in &self.outputs {
            let entries = || WalkDir::new(output).follow_root_links(false).contents_first(true).into_iter().flatten();
            if entries().all(|entry| entry.file_type().is_dir()) {
                entries().for_each(|entry| drop(fs::remove_dir(entry.path())));
            }
        }
    }
}

impl Drop for Folders {
    fn drop(&mut self) {
        self.tidy();
    }
}

/// It starts empty, since an old one knows nothing of the changes since. Reusing the places bounds what is left behind.
fn free_workspace(cache: &Path) -> io::Result<(File, PathBuf)> {
    fs::create_dir_all(cache)?;
    for number in 0..MAX_WORKSPACES {
        let workspace = cache.join(format!("workspace-{number}"));
        let lock = File::create(workspace.with_extension("lock"))?;
        match lock.try_lock() {
            Ok(()) if !workspace.exists() || fs::remove_dir_all(&workspace).is_ok() => return Ok((lock, workspace)),
            Ok(()) | Err(TryLockError::WouldBlock) => {}
            Err(TryLockError::Error(error)) => return Err(error),
        }
    }
    Err(io::Error::other("all are in use"))
}

/// A file outside every source folder gets answers from itself alone. Only its diagnostics tell.
pub(crate) fn doubt_of(session: &Session, path: &Path, clock: Clock) -> Option<Doubt> {
    let warning = |heard: &mut Heard| {
        let diagnostics = heard.published.get(path)?.diagnostics.as_array()?;
        Some(diagnostics.iter().any(|diagnostic| LEFT_OUT.iter().any(|code| diagnostic["code"] == *code)))
    };
    let deadline = clock.deadline.min(Instant::now() + FIRST_PUBLICATION_WAIT);
    let is_stray = session.connection.wait(deadline, warning).ok()??;
    let reason = "is in no source folder of a project that jdtls has imported".to_owned();
    is_stray.then_some(Doubt { file: relative(&session.root, path)?, reason })
}
