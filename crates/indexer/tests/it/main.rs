//! The indexer, on small projects in temporary folders.

mod kotlin_edits;
mod libraries;
mod project;
mod random_edits;
mod random_go;
mod random_python;
mod random_seams;
mod random_typescript;
mod recovery;
mod seams;
mod updates;
