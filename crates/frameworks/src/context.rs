//! All that the search for one file's seams may know beyond that file.

use seamline_model::Program;
use seamline_model::summary::FileSummary;
use seamline_service_config::{Config, Estate};

use crate::Overrides;

/// An update searches a file again only if something that it read through this may have changed.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub program: &'a dyn Program,
    /// Read only the configuration of `service`, and of the files and services that `program` has told of: no
    /// other counts as read.
    pub estate: &'a Estate,
    /// That of the file.
    pub service: Option<&'a str>,
    /// Whether the file is test code.
    pub is_test: bool,
    pub overrides: &'a Overrides,
}

impl<'a> Context<'a> {
    /// The configuration under which the file that is searched runs.
    pub(crate) fn config(&self, file: &FileSummary) -> &'a Config {
        self.estate.config_for(&file.path, self.service)
    }
}
