//! The grammar: one method of `Parser` for each rule, with a sample above it.
//!
//! A rule that returns `Parsed` may give up, and the nearest expression, statement or member is then left unread.
//! Any other rule reports its own errors and returns what it could read. No rule backtracks.

mod annotations;
mod declarations;
mod expressions;
mod lookahead;
mod members;
mod primaries;
mod recovery;
mod statements;
mod switches;
mod types;
mod unit;
