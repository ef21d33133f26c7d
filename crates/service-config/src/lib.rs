//! Each service's configuration and names, as its framework and its deployment give them. No I/O.

mod config;
mod deployment;
mod estate;
mod gaps;
mod key;
mod loading;
mod nginx;
mod placeholder;
mod secret;
mod service;
mod syntax;

pub use config::{Config, Origin};
pub use estate::Estate;
pub use secret::is_secret;
pub use service::Service;
pub use syntax::yaml;

use crate::syntax::Format;

#[derive(Debug, Clone, Default)]
pub struct Module {
    /// Empty for the root.
    pub path: String,
    /// The name that its build file gives it.
    pub name: String,
    pub service: Option<String>,
    /// Whether it has an application class.
    pub is_application: bool,
    /// The indexes of the modules that its main code sees, nearest first.
    pub depends_on: Vec<usize>,
}

#[derive(Debug, Clone)]
pub struct File {
    pub path: String,
    pub module: usize,
    pub is_test: bool,
}

/// Gives a file's text, with `\n` between its lines.
type Read<'a> = &'a (dyn Fn(&str) -> Option<String> + Sync);

/// Whether [`Estate::read`] could ask for this file.
pub fn is_wanted(path: &str) -> bool {
    Format::of(path).is_some()
}
