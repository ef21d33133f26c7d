//! Compares centralities with `NetworkX`, and persistence diagrams and their distances with GUDHI.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use seamline_analysis::{self as analysis, Edge, Graph, Node, Schema};
use serde::Serialize;
use serde_json::{Value, json};

use crate::project;
use crate::python::Script;

const PACKAGES: [&str; 4] = ["gudhi==3.13.0", "networkx==3.6.1", "numpy==2.4.6", "scipy==1.17.1"];
const TOLERANCE: f64 = 1e-7;

#[derive(Default, Serialize)]
struct Sample {
    /// Of each node.
    repos: Vec<u32>,
    edges: Vec<(u32, u32, f32)>,
}

pub(crate) fn check(binary: &Path) -> Result<()> {
    let (script, scratch) =
        (Script::checked("corpus/references.py", "graph-libraries", &PACKAGES)?, tempfile::tempdir()?);
    let mut samples = vec![services(binary, &project::root().join("examples/shop"))?];
    samples.extend((0..5).map(random));
    let file = scratch.path().join("graphs.json");
    fs::write(&file, serde_json::to_string(&samples)?)?;
    let ours = samples.iter().map(measure).collect::<Result<Value>>()?;
    let count = count_agreed(&ours, &serde_json::from_str(&script.run(&file)?)?).context("in the list of graphs")?;
    println!("corpus: {count} numbers of {} graphs agree with NetworkX and GUDHI", samples.len());
    Ok(())
}

/// The symbols of a project, with each service as a repository.
fn services(binary: &Path, root: &Path) -> Result<Sample> {
    let (records, mut sample) = (super::export(binary, root)?, Sample::default());
    let (mut nodes, mut repos) = (BTreeMap::new(), BTreeMap::new());
    for symbol in records.iter().filter(|it| !it.symbol_kind.is_empty() && !it.microservice.is_empty()) {
        let next_repo = repos.len() as u32;
        nodes.insert(&symbol.id, sample.repos.len() as u32);
        sample.repos.push(*repos.entry(&symbol.microservice).or_insert(next_repo));
    }
    sample.edges.extend(records.iter().filter_map(|it| Some((*nodes.get(&it.from)?, *nodes.get(&it.to)?, 1.0))));
    ensure!(repos.len() > 1, "{} has too few services to compare", root.display());
    Ok(sample)
}

/// Each node links to earlier ones near it, which gives triangles, and to any earlier one, which gives hubs and loops.
fn random(seed: u64) -> Sample {
    let (mut random, mut sample) = (fastrand::Rng::with_seed(seed), Sample::default());
    for repo in 0..4 {
        let (first, most_links) = (sample.repos.len() as u32, random.u32(2..8));
        sample.repos.push(repo);
        for node in first + 1..first + random.u32(20..120) {
            sample.repos.push(repo);
            for _ in 0..random.u32(1..=most_links) {
                let earliest = if random.bool() { first } else { first.max(node.saturating_sub(5)) };
                let (other, weight) = (random.u32(earliest..node), f32::from(random.u8(1..4)));
                sample.edges.push(if random.u8(..4) == 0 { (other, node, weight) } else { (node, other, weight) });
            }
        }
        sample.edges.push((first, 0, 1.0));
    }
    sample
}

fn measure(sample: &Sample) -> Result<Value> {
    let schema = Schema {
        node_kinds: 1,
        edge_kinds: 2,
        containment: 1,
        extends: 1,
        implements: 1,
        overrides: 1,
        type_kinds: vec![0],
        incidental: Vec::new(),
    };
    let nodes = sample.repos.iter().map(|&repo| Node { kind: 0, repo }).collect();
    let edges = sample.edges.iter().map(|&(from, to, weight)| Edge { from, to, kind: 0, weight }).collect();
    let graph = Graph::new(schema, nodes, edges, Vec::new())?;
    let diagrams: Vec<_> = analysis::diagrams(&graph).into_iter().flatten().map(|it| [it.h0, it.h1]).collect();
    let pairs = diagrams.iter().enumerate().flat_map(|(at, a)| diagrams[at + 1..].iter().flat_map(|b| a.iter().zip(b)));
    Ok(json!({
        "pagerank": analysis::pagerank(&graph),
        "betweenness": analysis::betweenness(&graph, usize::MAX, 0),
        "eigenvector": analysis::eigenvector(&graph),
        "diagrams": diagrams,
        "distances": pairs.map(|(a, b)| analysis::bottleneck(a, b)).collect::<Vec<_>>(),
    }))
}

/// How many numbers the two have, or where they first differ.
fn count_agreed(ours: &Value, theirs: &Value) -> Result<usize> {
    match (ours, theirs) {
        (Value::Object(ours), _) => {
            ours.iter().map(|(key, it)| count_agreed(it, &theirs[key]).with_context(|| format!("in {key}"))).sum()
        }
        (Value::Array(ours), Value::Array(theirs)) => {
            ensure!(ours.len() == theirs.len(), "we have {} items, and they {}", ours.len(), theirs.len());
            let pairs = ours.iter().zip(theirs).enumerate();
            pairs.map(|(at, (a, b))| count_agreed(a, b).with_context(|| format!("at {at}"))).sum()
        }
        _ if ours.as_f64().zip(theirs.as_f64()).is_some_and(|(a, b)| (a - b).abs() <= TOLERANCE) => Ok(1),
        _ => bail!("we have {ours}, and they {theirs}"),
    }
}
