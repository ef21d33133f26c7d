//! Joins the ends of seams: clients to routes, and producers to listeners. A pure function, which knows nothing of
//! any language or of storage.
//!
//! - `http` and `messages` say which routes one request or message reaches, in the terms of `matching`.
//! - `gateway` adds what a gateway's rules do to a request.
//! - `layer` turns a file's ends, and what they reach, into its nodes and edges.

mod gateway;
mod http;
mod layer;
mod matching;
mod messages;
mod mounts;

use std::cell::LazyCell;

use seamline_model::FileGraph;
use seamline_model::ends::Ends;
use seamline_service_config::Estate;

use crate::matching::Matchers;
pub use crate::mounts::with_mounted_routes;

/// A file of configuration has one of these for each service whose rules it holds.
#[derive(Debug, Clone, Copy)]
pub struct FileEnds<'a> {
    pub path: &'a str,
    pub service: Option<&'a str>,
    pub is_test: bool,
    pub ends: &'a Ends,
}

/// Which links between two services are made.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Crossing {
    All,
    /// Those of which the user declared both ends, by an annotation or an override.
    Declared,
}

/// Each file's path and its seam layer. `files` is sorted by path.
///
/// Only a test can reach a test's routes. What reaches no route ends at a placeholder, which is among the layer's
/// `library_nodes`, since no file serves it.
pub fn link<'a>(files: &[FileEnds<'a>], estate: &Estate, crossing: Crossing) -> Vec<(&'a str, FileGraph)> {
    let production = Matchers::new(files.iter().filter(|file| !file.is_test), estate, crossing);
    let with_tests = LazyCell::new(|| Matchers::new(files.iter(), estate, crossing));
    let layer = |parts: &[FileEnds<'a>]| {
        let FileEnds { path, is_test, ends, .. } = parts[0];
        let sends = !ends.clients.is_empty() || !ends.producers.is_empty();
        (path, layer::of(parts, if is_test && sends { &with_tests } else { &production }))
    };
    files.chunk_by(|a, b| a.path == b.path).map(layer).collect()
}
