//! The client against a stand-in server. `cargo xtask e2e lsp` drives the real ones.

#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod answers;
mod launch;
mod lifetime;
mod project;
