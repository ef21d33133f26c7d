//! Our Python scripts, each with the packages that it needs.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::install::install;
use crate::{process, project};

const CHECKERS: [&str; 2] = ["mypy==2.5.0", "ruff==0.17.8"];

pub(crate) struct Script {
    file: PathBuf,
    search_path: OsString,
}

impl Script {
    /// Installs the packages into the folder `name` of the target, and lints and type-checks this crate's `file`.
    pub(crate) fn checked(file: &str, name: &str, packages: &[&str]) -> Result<Self> {
        let (checkers, packages) = (from_pip("python-checkers", &CHECKERS)?, from_pip(name, packages)?);
        let file = project::root().join("crates/xtask").join(file);
        for task in ["check", "format --check"] {
            process::output(
                Command::new(checkers.join("bin/ruff")).args(task.split(' ')).arg("--no-cache").arg(&file),
            )?;
        }
        let script = Self { file, search_path: env::join_paths([packages, checkers])? };
        process::output(script.python().args(["-m", "mypy", "--strict"]).arg(&script.file))?;
        Ok(script)
    }

    /// Gives its output.
    pub(crate) fn run(&self, input: &Path) -> Result<String> {
        process::output(self.python().arg(&self.file).arg(input))
    }

    fn python(&self) -> Command {
        let mut python = Command::new("python3");
        python.env("PYTHONPATH", &self.search_path).current_dir(project::target());
        python
    }
}

fn from_pip(name: &str, packages: &[&str]) -> Result<PathBuf> {
    let (folder, mut pip) = (project::target().join(name), Command::new("python3"));
    pip.args(["-m", "pip", "install", "--quiet", "--no-compile", "--target"]).arg(&folder);
    install(&folder, &mut pip, packages)?;
    Ok(folder)
}
