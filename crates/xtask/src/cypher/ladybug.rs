//! Installs LadybugDB, and runs statements on it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use crate::install::install;
use crate::{process, project};

const PACKAGES: [&str; 3] = ["ladybug==0.22.0", "mypy==2.5.0", "ruff==0.17.8"];

pub(super) struct Ladybug {
    packages: PathBuf,
    script: PathBuf,
}

impl Ladybug {
    pub(super) fn get() -> Result<Self> {
        let packages = project::target().join("ladybug");
        let mut pip = Command::new("python3");
        install(&packages, pip.args(["-m", "pip", "install", "--quiet", "--target"]).arg(&packages), &PACKAGES)?;
        Ok(Self { packages, script: project::root().join("crates/xtask/cypher/run_statements.py") })
    }

    fn python(&self) -> Command {
        let mut python = Command::new("python3");
        python.env("PYTHONPATH", &self.packages).current_dir(project::target());
        python
    }

    pub(super) fn lint(&self) -> Result<()> {
        for task in ["check", "format --check"] {
            let mut ruff = Command::new(self.packages.join("bin/ruff"));
            process::output(ruff.args(task.split(' ')).arg("--no-cache").arg(&self.script))?;
        }
        process::output(self.python().args(["-m", "mypy", "--strict"]).arg(&self.script)).map(drop)
    }

    /// For each query its rows, or the text of its error.
    pub(super) fn run(&self, setup: &[String], queries: &[Value], scratch: &Path) -> Result<Vec<Value>> {
        let statements = setup.iter().map(|cypher| json!({"cypher": cypher, "params": {}}));
        let file = scratch.join("statements.json");
        fs::write(&file, statements.chain(queries.iter().cloned()).collect::<Value>().to_string())?;
        let output = process::output(self.python().arg(&self.script).arg(&file))?;
        let mut results: Vec<Value> = serde_json::from_str(&output)?;
        ensure!(results.len() == setup.len() + queries.len(), "LadybugDB did not answer every statement");
        for (statement, result) in setup.iter().zip(&results) {
            ensure!(result.is_array(), "{statement} failed: {result}");
        }
        Ok(results.split_off(setup.len()))
    }
}
