//! Finds a source tree's files, modules and services, and reads its files as text. Knows no language's syntax.
//!
//! A path is a string relative to the root, with `/` between its parts; the root itself is the empty string.

mod config;
mod file_kind;
mod java_modules;
mod layout;
mod libraries;
mod listing;
mod manifest;
mod modules;
mod output;
mod overlay;
mod patterns;
mod recorded;
mod root;
mod scan;
mod services;
mod walk;
mod worktrees;

use std::io;
use std::sync::Arc;

use seamline_model::ServiceSettings;

pub use config::{ConfigError, ToolDefault};
pub use file_kind::FileKind;
pub use layout::{Layout, Module, ModuleId, Placement, Scope, ScopeId};
pub use libraries::{Libraries, Missing};
pub use overlay::Overlay;
pub use recorded::{Item, Recorded};
pub use root::{Root, RootError};
pub use scan::{Difference, FileEntry, Scan};
pub use seamline_decode::{MAX_FILE_SIZE, ReadError};
pub use seamline_jvm_build::{Caches, Launch, Problem, Stamp, Tool};

use crate::config::Config;

/// A root and its `seamline.toml`. Cheap to open, so open it again to see a changed configuration.
#[derive(Debug)]
pub struct Workspace {
    root: Root,
    config: Config,
    overlay: Arc<Overlay>,
    /// Where it is present, nothing is read from disk.
    recorded: Option<Arc<Recorded>>,
}

impl Workspace {
    pub fn open(root: Root) -> Result<Self, ConfigError> {
        let config = Config::load(&root)?;
        Ok(Self { root, config, overlay: Arc::default(), recorded: None })
    }

    /// The workspace that the root would be if it held `tree` and nothing else.
    pub fn recorded(root: Root, tree: Arc<Recorded>) -> Result<Self, ConfigError> {
        let config = Config::of(tree.read(&tree.config_file(), None))?;
        Ok(Self { root, config, overlay: Arc::default(), recorded: Some(tree) })
    }

    /// Lists and reads these files in place of those on disk.
    pub fn overlaid(self, overlay: Arc<Overlay>) -> Self {
        Self { overlay, ..self }
    }

    pub fn root(&self) -> &Root {
        &self.root
    }

    /// The broken seams that `seamline check` accepts.
    pub fn allowed_seams(&self) -> &[String] {
        &self.config.allowed_seams
    }

    pub fn tool_defaults(&self) -> &[ToolDefault] {
        &self.config.tool_defaults
    }

    pub fn logs_usage(&self) -> bool {
        self.config.logs_usage
    }

    /// Lists the tree's files, reading none but the ignore files.
    pub fn scan(&self) -> Scan {
        walk::walk(self, "")
    }

    /// Brings `scan` up to date, given every file or folder that was made, changed or removed since.
    /// If `seamline.toml` is among them, call this on a workspace that was opened after the change.
    pub fn rescan(&self, scan: &mut Scan, changed: &[String]) -> Difference {
        scan.refresh(self, changed)
    }

    /// Reads the build files. The result holds for as long as [`Scan::layout_fingerprint`] stays the same.
    pub fn layout(&self, scan: &Scan) -> Layout {
        modules::discover(self, scan, &Caches::none()).0
    }

    /// Finds the jars of every scope of [`Self::layout`].
    pub fn libraries(&self, scan: &Scan, caches: &Caches) -> Libraries {
        let (layout, build) = modules::discover(self, scan, caches);
        Libraries::new(&layout, build)
    }

    /// Each module's service, indexed by [`ModuleId`], given the modules that have an application class.
    /// A folder that is named in `roots` is one service, unless `seamline.toml` says otherwise.
    pub fn services(&self, layout: &Layout, applications: &[ModuleId], roots: &[String]) -> Vec<Option<String>> {
        services::name_services(layout, applications, &self.config, roots)
    }

    pub fn service_settings(&self) -> &ServiceSettings {
        &self.config.settings
    }

    /// The text of a file that a scan listed, or that [`Root::relative`] accepted.
    pub fn read(&self, path: &str, layout: &Layout) -> Result<String, ReadError> {
        self.read_as(path, layout.encoding(path))
    }

    fn read_as(&self, path: &str, encoding: Option<&str>) -> Result<String, ReadError> {
        if let Some(tree) = &self.recorded {
            return tree.read(path, encoding);
        }
        if let Some(text) = self.overlay.read(path, encoding) {
            return text;
        }
        let outside = || io::Error::new(io::ErrorKind::InvalidInput, "the path leaves the root");
        seamline_decode::read(&self.root.join(path).ok_or_else(outside)?, encoding)
    }
}
