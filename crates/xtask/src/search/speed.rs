//! Times the making of vectors, and warm searches over MCP.

use std::fs;
use std::time::Instant;

use anyhow::Result;
use serde_json::json;

use super::{Product, ask, javadoc};
use crate::jdk::Jdk;
use crate::project;

const QUERIES: usize = 100;

pub(super) fn run(product: &Product, jdk: &Jdk) -> Result<()> {
    let root = product.work.join("java.base");
    project::clear(&root)?;
    jdk.unpack_module("java.base", &root)?;
    let mut queries = Vec::new();
    for entry in walkdir::WalkDir::new(&root).sort_by_file_name() {
        let Some(path) = Some(entry?.into_path()).filter(|path| path.is_file()) else { continue };
        queries.extend(javadoc::strip(&String::from_utf8_lossy(&fs::read(path)?)).sentences.pop().map(|it| it.1));
    }
    fastrand::Rng::with_seed(0).shuffle(&mut queries);

    product.warm_up(&root, false)?;
    let start = Instant::now();
    product.warm_up(&root, true)?;
    println!("| Work | Time |\n|---|--:|\n| Vectors for all chunks | {:.1} s |", start.elapsed().as_secs_f64());

    // Each pass has queries of its own, so that none finds its own results kept. The first is not reported.
    let mut server = product.serve(&root, true)?;
    let passes = [(None, false), (Some("without"), false), (Some("with"), true)];
    for ((label, rerank), queries) in passes.into_iter().zip(queries.chunks(QUERIES)) {
        let time = |query| {
            let start = Instant::now();
            ask(&mut server, true, &json!({"query": query, "rerank": rerank}))?;
            Ok(start.elapsed().as_secs_f64() * 1e3)
        };
        let mut times = queries.iter().map(time).collect::<Result<Vec<_>>>()?;
        times.sort_by(f64::total_cmp);
        if let Some(label) = label {
            println!(
                "| Warm search {label} the transformer, p95 | {:.0} ms |",
                times[(times.len() * 95).div_ceil(100) - 1]
            );
        }
    }
    Ok(())
}
