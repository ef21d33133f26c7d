//! Kotlin text to a syntax tree, through Kotlin 2.2. Knows nothing of names, types or files.
//!
//! An error costs the statement or the member that holds it, and never spreads beyond its braces.

pub mod ast;
mod grammar;
mod lexer;
mod parser;

/// Parses one file. It never fails: `unread` lists the text that the tree lacks. Only a script may have statements
/// at its top level.
pub fn parse(text: &str, is_script: bool) -> ast::File<'_> {
    parser::Parser::new(text).file(is_script)
}

/// Parses the text of one expression.
pub fn parse_expression(text: &str) -> Option<ast::Expr<'_>> {
    parser::Parser::new(text).expression().ok()
}
