//! The built binary, as its users run it.

#![allow(clippy::needless_raw_string_hashes, reason = "`UPDATE_EXPECT=1` writes them")]

mod beans;
mod brownfield;
mod cases;
mod cli;
mod code_search;
mod corpus;
mod cypher;
mod export;
mod files;
mod freshness;
mod gaps;
mod gateways;
mod go;
mod graph_tools;
mod help;
mod history;
mod http;
mod identity;
mod limits;
mod lsp;
mod map;
mod mcp;
mod messaging;
mod models;
mod names;
mod navigation;
mod outcomes;
mod plan;
mod polyglot;
mod project;
mod random_taint;
mod recommended_tests;
mod risks;
mod routes;
mod scip;
mod seams;
mod search;
mod setup;
mod taint;
mod test_commands;
mod trace;
mod tuning;
mod ui;
mod usage;
