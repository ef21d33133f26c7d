//! Development tasks, run as `cargo xtask TASK`.

mod accuracy;
mod bench;
mod corpus;
mod cypher;
mod e2e;
mod export;
mod install;
mod java_text;
mod jdk;
mod kotlin;
mod lsp;
mod maven;
mod measure;
mod mutants;
mod process;
mod project;
mod python;
mod scip_accuracy;
mod scip_overlay;
mod search;
mod signatures;
mod stress;
mod tables;
mod workflows;
mod zip;

use std::process::ExitCode;

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask", about = "Development tasks")]
enum Task {
    /// Score call edges against javac's
    Accuracy(accuracy::Options),
    /// Score Go's call edges against those of go/types
    AccuracyGo(accuracy::go::Options),
    /// Time Seamline beside CodeGraph
    Bench(bench::Options),
    /// Score and time the corpus tools
    Corpus(corpus::Options),
    /// Compare the rows of `graph_cypher` with LadybugDB's
    Cypher(cypher::Options),
    /// Time `graph_cypher`
    CypherSpeed(cypher::speed::Options),
    /// Run the tests that need more than Rust
    E2e(e2e::Options),
    /// Score Kotlin's call edges against compiled classes
    Kotlin(kotlin::Options),
    #[command(hide = true)]
    Measure(measure::Options),
    /// Make methods throw, and check that the recommended tests fail
    Mutants(mutants::Options),
    /// Score call edges against a SCIP index
    ScipAccuracy(scip_accuracy::Options),
    /// Score and time `search`
    Search(search::Options),
    /// Regenerate the built-in table of library signatures
    Signatures(signatures::Options),
    /// Check that answers stay right through saves, kills, checkouts and a full disk
    Stress(stress::Options),
    /// Compare `trace` and the edit workflows with chains of primitive calls
    Workflows(workflows::Options),
}

fn main() -> ExitCode {
    let result = match Task::parse() {
        Task::Accuracy(options) => accuracy::run(&options),
        Task::AccuracyGo(options) => accuracy::go::run(&options),
        Task::Bench(options) => bench::run(&options),
        Task::Corpus(options) => corpus::run(&options),
        Task::Cypher(options) => cypher::run(&options),
        Task::CypherSpeed(options) => cypher::speed::run(&options),
        Task::E2e(options) => e2e::run(&options),
        Task::Kotlin(options) => kotlin::run(&options),
        Task::Measure(options) => measure::run(&options),
        Task::Mutants(options) => mutants::run(&options),
        Task::ScipAccuracy(options) => scip_accuracy::run(&options),
        Task::Search(options) => search::run(&options),
        Task::Signatures(options) => signatures::run(&options),
        Task::Stress(options) => stress::run(&options),
        Task::Workflows(options) => workflows::run(&options),
    };
    result.inspect_err(|error| eprintln!("error: {error:#}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
