//! Installs LadybugDB, and runs statements on it.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use crate::python::Script;

pub(super) struct Ladybug(Script);

impl Ladybug {
    pub(super) fn get() -> Result<Self> {
        Script::checked("cypher/run_statements.py", "ladybug", &["ladybug==0.22.0"]).map(Self)
    }

    /// For each query its rows, or the text of its error.
    pub(super) fn run(&self, setup: &[String], queries: &[Value], scratch: &Path) -> Result<Vec<Value>> {
        let statements = setup.iter().map(|cypher| json!({"cypher": cypher, "params": {}}));
        let file = scratch.join("statements.json");
        fs::write(&file, statements.chain(queries.iter().cloned()).collect::<Value>().to_string())?;
        let output = self.0.run(&file)?;
        let mut results: Vec<Value> = serde_json::from_str(&output)?;
        ensure!(results.len() == setup.len() + queries.len(), "LadybugDB did not answer every statement");
        for (statement, result) in setup.iter().zip(&results) {
            ensure!(result.is_array(), "{statement} failed: {result}");
        }
        Ok(results.split_off(setup.len()))
    }
}
