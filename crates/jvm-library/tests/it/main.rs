//! Tests of the public interface. They need no JDK: jars and class files are written here.

#![allow(clippy::unwrap_used, reason = "the fixtures are test code too")]

mod builtin;
mod class_writer;
mod jars;
mod outline;
