//! Times a corpus's build from sources without an index, and then each tool over MCP.

use std::fs;
use std::path::Path;
use std::time::Instant;

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::NEIGHBOUR_TOOLS;
use crate::bench::report::{hardware, percentile};
use crate::jdk::JdkChoice;
use crate::measure;

const SAMPLES: usize = 100;
const METRICS: [&str; 3] = ["pagerank", "betweenness", "eigenvector"];

#[derive(clap::Args)]
pub(super) struct Options {
    /// Modules of the JDK, each taken as a repository
    #[arg(default_values = ["java.base", "java.net.http", "java.sql", "jdk.compiler"])]
    modules: Vec<String>,
    #[command(flatten)]
    jdk: JdkChoice,
}

pub(super) fn run(binary: &Path, options: &Options) -> Result<()> {
    let (jdk, sources, corpus) = (options.jdk.get()?, tempfile::tempdir()?, tempfile::tempdir()?);
    let repos: Vec<_> = options.modules.iter().map(|module| sources.path().join(module)).collect();
    for (module, folder) in options.modules.iter().zip(&repos) {
        jdk.unpack_module(module, folder)?;
    }
    let usage = measure::usage(&super::build(binary, &repos, corpus.path()))?;
    let manifest: Value = serde_json::from_slice(&fs::read(corpus.path().join("ctkr/manifest.json"))?)?;
    println!(
        "{} symbols and {} edges were indexed and built in {:.1} s, with a peak of {} MB.\n",
        manifest["n_symbols"],
        manifest["n_edges"],
        usage.seconds,
        usage.peak_bytes / 1_000_000
    );

    let central = json!({"metric": "pagerank", "top_k": 10 * SAMPLES});
    let seeds = super::rows(&mut super::serve(binary, corpus.path())?, "ctkr_centrality_query", &central)?;
    ensure!(!seeds.is_empty(), "the corpus has no symbols");
    let arguments = |tool: &str, at: usize| match tool {
        "ctkr_motif_search" => json!({"min_support": 5 + at}),
        "ctkr_pattern_search" => json!({"instances_in_repo": options.modules[at % repos.len()]}),
        "ctkr_shape_distance" => json!({"repo_a": options.modules[at % repos.len()]}),
        "ctkr_centrality_query" => json!({"metric": METRICS[at % METRICS.len()]}),
        _ => {
            let seed = &seeds[10 * at % seeds.len()];
            json!({"symbol_id": seed["symbol_id"], "scope": seed["repo"]})
        }
    };
    println!("| Tool | First call | Warm, median | Warm, p95 |\n|---|--:|--:|--:|");
    let others = ["ctkr_motif_search", "ctkr_pattern_search", "ctkr_shape_distance", "ctkr_centrality_query"];
    for tool in NEIGHBOUR_TOOLS.into_iter().chain(others) {
        let mut server = super::serve(binary, corpus.path())?;
        let mut time = |at| {
            let start = Instant::now();
            super::rows(&mut server, tool, &arguments(tool, at)).map(|_| start.elapsed().as_secs_f64() * 1000.0)
        };
        let (first, warm) = (time(0)?, (1..=SAMPLES).map(time).collect::<Result<Vec<_>>>()?);
        let [median, slow] = [50, 95].map(|percent| percentile(warm.clone(), percent));
        println!("| `{tool}` | {first:.0} ms | {median:.1} ms | {slow:.1} ms |");
    }
    println!("\n{}", hardware());
    Ok(())
}
