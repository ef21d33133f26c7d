//! Cuts files into chunks that follow their syntax, and text into the terms that search matches. No I/O.

mod chunk;
mod config;
mod source;
mod sql;
mod stem;
mod terms;

use seamline_model::{FileGraph, Language};

pub use chunk::{Chunk, ChunkedText, TermUse};
pub use terms::{plain_words, query_terms, terms};

use crate::terms::Vocabulary;

/// `graph` gives the extents of its symbols.
pub fn chunks(language: Language, path: &str, text: &str, graph: &FileGraph) -> ChunkedText {
    let file_name = path.rsplit('/').next().unwrap_or(path);
    let stem = file_name.rsplit_once('.').map_or(file_name, |(stem, _)| stem);
    let vocabulary = if language.family() == Language::Java || language.names_by_file() {
        Vocabulary::Java
    } else {
        Vocabulary::Prose
    };
    let mut cutter = chunk::Cutter::new(text, vocabulary);
    match language {
        Language::Java
        | Language::Kotlin
        | Language::TypeScript
        | Language::JavaScript
        | Language::Python
        | Language::Go
        | Language::Other => source::cut(&mut cutter, stem, graph),
        Language::Sql => sql::cut(&mut cutter, stem),
        Language::Yaml => config::cut_yaml(&mut cutter, stem),
        Language::Properties => config::cut_properties(&mut cutter, stem),
        Language::Settings | Language::Groovy | Language::Scala => return ChunkedText::default(),
    }
    cutter.finish()
}
