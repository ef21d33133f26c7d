//! Tests of discovery, on small trees written to temporary folders.

#![expect(clippy::unwrap_used, reason = "a fixture that cannot be set up fails its test")]

mod config;
mod damage;
mod fixture;
mod gradle;
mod jars;
mod maven;
mod modules;
mod rescan;
mod root;
mod scan;
mod services;
