//! A client of the Language Server Protocol, for the servers in the table of `language.rs`.
//!
//! Lines and columns count from 0, and a column counts Unicode characters. The protocol's UTF-16 stays inside.

mod connection;
mod diagnostics;
mod disk;
mod documents;
mod error;
mod heard;
mod jdtls;
mod language;
mod launch;
mod location;
mod servers;
mod session;
mod tsserver;
mod wire;

pub use diagnostics::{Code, Diagnostic};
pub use error::Error;
pub use heard::Doubt;
pub use launch::Environment;
pub use location::{Location, Position};
pub use servers::{Answer, Servers, Source};
