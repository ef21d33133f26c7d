//! Finds a work tree, and runs `git` in it.

use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// Settings that would start a program, or change the form of the output.
const SETTINGS: [&str; 5] = [
    "core.fsmonitor=false",
    "core.quotePath=false",
    "color.ui=false",
    "log.showSignature=false",
    "protocol.allow=never",
];

/// A hook sets these for its own repository, which need not be the one that is asked about.
const INHERITED: [&str; 6] =
    ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX"];

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot run `git`: {0}. Install it, or put it on the PATH.")]
    Start(#[from] io::Error),
    #[error("`git {command}` failed in {}: {message}", folder.display())]
    Failed { command: String, folder: PathBuf, message: String },
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Repository {
    top: PathBuf,
}

impl Repository {
    /// The innermost work tree that holds an absolute path, which need not exist.
    pub fn around(path: &Path) -> Option<Self> {
        path.ancestors().find(|folder| folder.join(".git").exists()).map(|top| Self { top: top.to_owned() })
    }

    /// The folder that git's paths are relative to.
    pub fn top(&self) -> &Path {
        &self.top
    }

    /// `git`, ready for a subcommand. Paths are taken literally, and nothing is fetched or written.
    pub fn command(&self) -> Command {
        let mut git = Command::new("git");
        git.current_dir(&self.top).args(["--no-pager", "--literal-pathspecs", "--no-optional-locks"]);
        git.args(SETTINGS.iter().flat_map(|setting| ["-c", setting]));
        git.envs([("GIT_NO_LAZY_FETCH", "1"), ("GIT_TERMINAL_PROMPT", "0"), ("LC_ALL", "C")]).stdin(Stdio::null());
        for variable in INHERITED {
            git.env_remove(variable);
        }
        git
    }

    /// What a subcommand prints.
    pub fn run<A: AsRef<OsStr>>(&self, arguments: &[A]) -> Result<Vec<u8>, Error> {
        let mut git = self.command();
        git.args(arguments);
        self.output(&arguments.first().map(|name| name.as_ref().to_string_lossy()).unwrap_or_default(), git)
    }

    pub(crate) fn output(&self, subcommand: &str, mut git: Command) -> Result<Vec<u8>, Error> {
        let output = git.output()?;
        if output.status.success() {
            return Ok(output.stdout);
        }
        Err(Error::Failed {
            command: subcommand.to_owned(),
            folder: self.top.clone(),
            message: String::from_utf8_lossy(&output.stderr).lines().next().unwrap_or_default().to_owned(),
        })
    }

    /// The commit that is checked out. In the usual layouts two small files name it, which spares starting `git`.
    pub(crate) fn head(&self) -> Result<Option<String>, Error> {
        let read = || {
            let mut own = self.top.join(".git");
            if let Some(link) = line_of(&own) {
                own = self.top.join(link.strip_prefix("gitdir: ")?);
            }
            let head = line_of(&own.join("HEAD"))?;
            let Some(branch) = head.strip_prefix("ref: refs/heads/") else { return Some(head) };
            let common = own.join(line_of(&own.join("commondir")).unwrap_or_default());
            line_of(&common.join("refs/heads").join(branch))
        };
        let is_hash = |text: &String| matches!(text.len(), 40 | 64) && text.bytes().all(|it| it.is_ascii_hexdigit());
        read().filter(is_hash).map_or_else(|| self.commit("HEAD"), |hash| Ok(Some(hash)))
    }

    /// The full hash of the commit that a revision names, if it names one.
    pub fn commit(&self, revision: &str) -> Result<Option<String>, Error> {
        match self.run(&["rev-parse", "--verify", "--quiet", "--end-of-options", &format!("{revision}^{{commit}}")]) {
            Ok(hash) => Ok(Some(String::from_utf8_lossy(&hash).trim().to_owned())),
            Err(Error::Failed { message, .. }) if !message.starts_with("fatal:") => Ok(None),
            Err(error) => Err(error),
        }
    }
}

/// The text of a small, plain file.
fn line_of(path: &Path) -> Option<String> {
    path.symlink_metadata().ok().filter(|file| file.is_file() && file.len() < 4096)?;
    Some(std::fs::read_to_string(path).ok()?.trim_end().to_owned())
}
