//! Declarations, tested as outlines of Java text.

mod language;
mod lombok;
mod outline;
