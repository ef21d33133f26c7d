//! A folder of Go files, served by the stand-in.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs::{self, File};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use seamline_lsp::{Error, Location, Position, Servers};
use tempfile::TempDir;

pub(crate) const STAND_IN: &str = env!("CARGO_BIN_EXE_stand-in-server");
pub(crate) const START: Position = Position { line: 0, col: 0 };
pub(crate) const LONG: Duration = Duration::from_mins(2);

pub(crate) struct Project {
    pub(crate) servers: Servers,
    pub(crate) root: PathBuf,
    variables: Arc<Mutex<HashMap<&'static str, OsString>>>,
    /// Holds the root, and is outside it.
    pub(crate) home: TempDir,
}

impl Project {
    pub(crate) fn new(flags: &[&str]) -> Self {
        let home = tempfile::tempdir().unwrap();
        let root = dunce::canonicalize(home.path()).unwrap().join("a #root é");
        fs::create_dir(&root).unwrap();
        let variables = Arc::<Mutex<HashMap<_, OsString>>>::default();
        let seen = variables.clone();
        let servers = Servers::new(&root, Box::new(move |name| seen.lock().unwrap().get(name).cloned()), LONG);
        let project = Self { servers, root, variables, home };
        project.set("SEAMLINE_LSP_GO", serde_json::to_string(&[&[STAND_IN], flags].concat()).unwrap());
        project
    }

    pub(crate) fn set(&self, name: &'static str, value: impl Into<OsString>) {
        self.variables.lock().unwrap().insert(name, value.into());
    }

    pub(crate) fn write(&self, file: &str, text: &str) {
        fs::write(self.root.join(file), text).unwrap();
    }

    /// At the start of `a.go`, with this unsaved text.
    pub(crate) fn hover(&self, content: &str) -> Result<String, Error> {
        let source = self.servers.source("a.go", Some(content.to_owned()))?;
        Ok(self.servers.hover(&source, START)?.value.unwrap_or_default())
    }

    pub(crate) fn references(&self, file: &str, content: Option<&str>, position: Position) -> Vec<String> {
        let source = self.servers.source(file, content.map(str::to_owned)).unwrap();
        self.servers.references(&source, position, true).unwrap().value.iter().map(place).collect()
    }

    /// Those of `a.go`, with this unsaved text.
    pub(crate) fn diagnostics(&self, content: &str, wait: Duration) -> Result<Vec<String>, Error> {
        let found = self.servers.diagnostics(&self.servers.source("a.go", Some(content.to_owned()))?, wait)?;
        Ok(found.value.iter().map(|it| format!("{} {}", place(&it.location), it.message)).collect())
    }

    /// How often the server has logged this.
    pub(crate) fn count(&self, entry: &str) -> usize {
        fs::read_to_string(self.root.join("log")).unwrap().lines().filter(|line| *line == entry).count()
    }
}

pub(crate) fn is_running(root: &std::path::Path) -> bool {
    File::open(root.join("alive")).unwrap().try_lock().is_err()
}

pub(crate) fn place(Location { file, line, col, end_col, .. }: &Location) -> String {
    format!("{file}:{line}:{col}-{end_col}")
}
