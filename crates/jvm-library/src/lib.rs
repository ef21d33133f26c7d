//! Library classes, from jars and from a built-in table of signatures.
//!
//! A class file is first cut down to a stub: names, flags and generic signatures. Jars yield stubs on demand, the
//! table stores them, and both then become the same declarations as source files do.

mod archive;
mod class_file;
mod classpath;
mod declare;
mod jar;
mod signature;
mod stub;
mod table;

use std::sync::Arc;

pub use class_file::ClassFileError;
pub use classpath::{Classpath, JarProblem, Jars};
use seamline_jvm_decl::TypeDecl;
use seamline_model::Str;
pub use table::{BuiltTable, TableBuilder};

#[derive(Debug, PartialEq)]
pub struct LibraryClass {
    /// Dotted.
    pub package: Str,
    /// Its `name` is the simple one, for a member class too.
    pub decl: Arc<TypeDecl>,
}
