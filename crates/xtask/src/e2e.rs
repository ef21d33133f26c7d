//! The tests that need more than Rust. Each fails if what it needs cannot be had; none is ever skipped.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use clap::{Parser, ValueEnum};

use crate::jdk::JdkChoice;
use crate::{accuracy, corpus, cypher, install, lsp, process, project, scip_overlay, search, stress, tables};

#[derive(clap::Args)]
pub(crate) struct Options {
    /// The tests to run [default: all]
    tests: Vec<Test>,
    #[command(flatten)]
    jdk: JdkChoice,
    #[command(flatten)]
    binary: project::Binary,
}

#[derive(Debug, Clone, Copy, ValueEnum)]
enum Test {
    /// The official TypeScript SDK calls every tool, and uses each transport and handshake. Needs Node.js 20 and npm
    McpClient,
    /// The page's source is linted, and headless Chromium uses the page. Needs Node.js 20, npm and Chromium
    Browser,
    /// The calls of java.net.http are bound as javac binds them. Needs a JDK with its sources
    Accuracy,
    /// `graph_cypher` gives the rows that LadybugDB gives. Needs Python and pip
    Cypher,
    /// The corpus's centralities agree with `NetworkX`, and its diagrams and distances with GUDHI. Needs Python and pip
    Corpus,
    /// The annotations that users copy compile without a warning. Needs a JDK
    Annotations,
    /// The program that asks go/types passes gofmt and go vet. Needs Go
    GoOracle,
    /// Real indexers of TypeScript, Python and Rust are laid over the graph. Needs Node.js 20, npm, pip and micromamba
    Scip,
    /// The default model is fetched, computes what it should, and improves the ranking. Needs Maven
    Search,
    /// Four real language servers answer the `lsp` tools. Needs npm, Go, micromamba and a JDK
    Lsp,
    /// `DuckDB` reads the Parquet export, and `neo4j-admin` imports the CSV. Needs micromamba, Maven and a JDK
    Tables,
    /// Every stress trial, with few rounds. Needs git and a Unix shell
    Stress,
    /// The release workflow passes actionlint, and the CI script shellcheck. Needs micromamba
    Scripts,
}

pub(crate) fn run(options: &Options) -> Result<()> {
    let binary = options.binary.get("dev")?;
    let tests = if options.tests.is_empty() { Test::value_variants() } else { &options.tests };
    for test in tests {
        let result = match test {
            Test::McpClient => mcp_client(&binary),
            Test::Browser => browser(&binary),
            Test::Accuracy => accuracy(&binary, &options.jdk),
            Test::Cypher => cypher::compare(&binary, None),
            Test::Corpus => corpus::references::check(&binary),
            Test::Annotations => annotations(&options.jdk),
            Test::GoOracle => accuracy::go::lint_oracle(),
            Test::Scip => scip_overlay::check(&binary),
            Test::Search => search::check(&binary),
            Test::Lsp => lsp::check(&binary, &options.jdk.get()?),
            Test::Tables => tables::check(&binary, &options.jdk.get()?),
            Test::Scripts => scripts(),
            Test::Stress => stress::run_briefly(&binary),
        };
        result.with_context(|| format!("the test {test:?} failed"))?;
    }
    println!("e2e: {} passed, 0 failed", tests.len());
    Ok(())
}

/// Installs and lints one of our npm packages, and gives its folder.
fn linted_package(name: &str) -> Result<PathBuf> {
    let folder = project::root().join("crates/xtask").join(name);
    let npm = |arguments: &[&str]| process::show(process::script("npm").current_dir(&folder).args(arguments));
    npm(&["ci", "--ignore-scripts", "--no-audit", "--no-fund"])?;
    npm(&["run", "--silent", "lint"])?;
    Ok(folder)
}

fn browser(binary: &Path) -> Result<()> {
    let mut node = Command::new("node");
    node.current_dir(linted_package("browser")?).args(["--test", "page.test.mjs"]);
    process::show(node.env("SEAMLINE_BINARY", binary))
}

fn mcp_client(binary: &Path) -> Result<()> {
    let folder = linted_package("mcp-client")?;
    let index = tempfile::tempdir()?;
    let mut node = Command::new("node");
    node.current_dir(&folder).args(["--test", "--test-concurrency=1", "tools.test.mjs", "transports.test.mjs"]);
    process::show(node.env("SEAMLINE_BINARY", binary).env("SEAMLINE_INDEX_DIR", index.path()))
}

fn accuracy(binary: &Path, jdk: &JdkChoice) -> Result<()> {
    let (jdk, classes) = (jdk.get()?, tempfile::tempdir()?);
    let mut javac = jdk.tool("javac");
    process::show(
        javac
            .args(["-Xlint:all", "-Werror", "-d"])
            .arg(classes.path())
            .args([accuracy::oracle(), crate::mutants::tripwire()]),
    )?;
    let gate = "accuracy java.net.http --min-precision 0.999 --min-recall 0.995 --show 10".split(' ').map(OsStr::new);
    let paths = [OsStr::new("--binary"), binary.as_os_str(), OsStr::new("--jdk-home"), jdk.home.as_os_str()];
    accuracy::run(&accuracy::Options::try_parse_from(gate.chain(paths))?)
}

fn scripts() -> Result<()> {
    let home = project::target().join("linters");
    install::from_conda(&home, &["actionlint=1.7.12", "shellcheck=0.11.0"])?;
    let [actionlint, shellcheck] = ["actionlint", "shellcheck"].map(|name| home.join("bin").join(name));
    let (root, workflow) = (project::root(), ".github/workflows/release.yml");
    process::show(Command::new(actionlint).current_dir(root).arg("-shellcheck").arg(&shellcheck).arg(workflow))?;
    process::show(Command::new(shellcheck).current_dir(root).arg(".ci/run"))
}

fn annotations(jdk: &JdkChoice) -> Result<()> {
    let classes = tempfile::tempdir()?;
    let mut javac = jdk.get()?.tool("javac");
    javac.args(["-Xlint:all", "-Werror", "-d"]).arg(classes.path());
    for source in std::fs::read_dir(project::root().join("annotations/codebase"))? {
        javac.arg(source?.path());
    }
    process::show(&mut javac)
}
