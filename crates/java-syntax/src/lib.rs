//! Java text to a syntax tree, through Java 25. Knows nothing of names, types or files.
//!
//! Braces are paired before anything is parsed (`text`), and the parser meets each pair as one token, which it
//! either enters or passes over. So an error never spreads beyond its braces, a skipped body is never split into
//! tokens, and no body can change which members are found around it.

pub mod ast;
mod grammar;
mod lexer;
pub mod literal;
mod parser;
mod text;
mod token;

/// How much of a file to read. On any input, both modes find the same types and members, in the same order and
/// with the same spans.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Full,
    /// Bodies are empty, enum constants have no arguments, and a field's initializer is `Missing` unless it has
    /// the shape of a constant expression. Errors in what is skipped may go unreported.
    Declarations,
}

/// Parses one file. It never fails: `unread` lists the text that the tree lacks or may have wrong.
///
/// A tree of `ast::MAX_DEPTH` needs a large stack; 256 MB is enough in any build.
pub fn parse<'a>(arena: &'a bumpalo::Bump, text: &'a str, mode: Mode) -> ast::CompilationUnit<'a> {
    parser::Parser::new(arena, text::Source::new(arena, text), mode).compilation_unit()
}
