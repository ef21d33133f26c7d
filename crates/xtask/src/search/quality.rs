//! Asks for each method by the first sentence of its Javadoc, in a copy of the code that has no comments.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use seamline_embedding::{Choice, DEFAULT_MODEL, Library};
use serde_json::json;

use super::{Product, ask, javadoc};
use crate::export::{Export, Method};
use crate::maven::{self, Coordinate, Part};
use crate::{project, zip};

const LIBRARIES: [&str; 2] = ["commons-io:commons-io:2.18.0", "org.jsoup:jsoup:1.18.3"];
/// As many as the model was trained to read.
const PLAIN_TOKENS: usize = 256;

#[derive(clap::Args)]
pub(super) struct Options {
    /// Source jars, as group:artifact:version
    #[arg(default_values = LIBRARIES)]
    libraries: Vec<Coordinate>,
    #[arg(long, default_value_t = 500)]
    queries: usize,
    /// [default: all]
    #[arg(long, value_delimiter = ',')]
    rankers: Vec<Ranker>,
}

#[derive(Debug, Clone, Copy, PartialEq, ValueEnum)]
enum Ranker {
    /// Seamline with no model
    Bm25,
    /// The transformer's cosine with each method's text, and nothing else
    Plain,
    /// Seamline with `rerank` off
    Static,
    Default,
}

struct Corpus {
    root: PathBuf,
    methods: Vec<Method>,
    /// Each sentence, with the methods that it describes. Overloads often share one.
    queries: Vec<(String, Vec<String>)>,
}

pub(super) fn run(product: &Product, options: &Options) -> Result<()> {
    let rankers = if options.rankers.is_empty() { Ranker::value_variants() } else { &options.rankers };
    let names: Vec<_> = rankers.iter().map(|ranker| format!("{ranker:?}")).collect();
    println!("| Library | Methods | Queries | {} |\n|---|{}", names.join(" | "), "--:|".repeat(names.len() + 2));
    for library in &options.libraries {
        let corpus = Corpus::prepare(product, library, options.queries)?;
        let scores = rankers.iter().map(|&ranker| Ok(format!("{:.3}", corpus.score(product, ranker)?)));
        let (scores, Coordinate { artifact, version, .. }) = (scores.collect::<Result<Vec<_>>>()?.join(" | "), library);
        println!("| {artifact} {version} | {} | {} | {scores} |", corpus.methods.len(), corpus.queries.len());
    }
    Ok(())
}

/// With the real model, on a small library: each pass must rank better than the one before.
pub(crate) fn check(binary: &Path) -> Result<()> {
    let product = Product::new(binary, DEFAULT_MODEL)?;
    let corpus = Corpus::prepare(&product, &"commons-cli:commons-cli:1.9.0".parse()?, 120)?;
    let [words, default] = [Ranker::Bm25, Ranker::Default].map(|ranker| corpus.score(&product, ranker));
    let (words, default) = (words?, default?);
    println!("MRR@10 is {words:.3} by words, and {default:.3} with the model");
    ensure!(default > words && words > 0.4, "the ranking has got worse");

    // These are the cosines that ONNX Runtime gives for the same model.
    let model = Library::at(product.models()).open(&Choice(product.model.clone()), &|_| {})?;
    let texts =
        ["Where is the invoice total computed?", "Adds up the lines of a bill.", "Opens a socket to the mail server."];
    let vectors = model.encode(&texts, PLAIN_TOKENS)?;
    let cosines = [vectors[0].dot(&vectors[1]), vectors[0].dot(&vectors[2])];
    ensure!((cosines[0] - 0.4155).abs() < 0.001 && (cosines[1] - 0.0261).abs() < 0.001, "the cosines are {cosines:?}");
    Ok(())
}

impl Corpus {
    fn prepare(product: &Product, library: &Coordinate, most_queries: usize) -> Result<Self> {
        let jars = maven::fetch(&[(library, Part::Sources)], &product.work.join("downloads"))?;
        let (root, mut sentences) = (product.work.join(&library.artifact), HashMap::new());
        project::clear(&root)?;
        zip::unpack_java(&jars[0], "", &root)?;
        for entry in walkdir::WalkDir::new(&root) {
            let Some(path) = Some(entry?.into_path()).filter(|path| path.is_file()) else { continue };
            let stripped = javadoc::strip(&String::from_utf8_lossy(&fs::read(&path)?));
            fs::write(&path, stripped.code)?;
            sentences.extend(stripped.sentences.into_iter().map(|(line, sentence)| ((path.clone(), line), sentence)));
        }
        let mut methods = Export::run(product.command(false), &root, &product.work.join("export.jsonl"))?.methods;
        methods.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
        let mut described = BTreeMap::<String, Vec<String>>::new();
        for method in &methods {
            if let Some(sentence) = sentences.remove(&(root.join(&method.file), method.line)) {
                described.entry(sentence).or_default().push(method.fqn.clone());
            }
        }
        let mut queries: Vec<_> = described.into_iter().collect();
        fastrand::Rng::with_seed(0).shuffle(&mut queries);
        queries.truncate(most_queries);
        Ok(Self { root, methods, queries })
    }

    /// MRR@10.
    fn score(&self, product: &Product, ranker: Ranker) -> Result<f64> {
        let rankings =
            if ranker == Ranker::Plain { self.by_cosine(product)? } else { self.by_product(product, ranker)? };
        let ranks = rankings
            .iter()
            .zip(&self.queries)
            .filter_map(|(ranking, (_, right))| ranking.iter().take(10).position(|found| right.contains(found)));
        Ok(ranks.map(|rank| 1.0 / (rank + 1) as f64).sum::<f64>() / self.queries.len() as f64)
    }

    fn by_product(&self, product: &Product, ranker: Ranker) -> Result<Vec<Vec<String>>> {
        let has_model = ranker != Ranker::Bm25;
        let mut server = product.serve(&self.root, has_model)?;
        let ranking = |(query, _): &(String, _)| {
            let arguments = json!({"query": query, "limit": 10, "rerank": ranker == Ranker::Default});
            let reply = ask(&mut server, has_model, &arguments)?;
            let hits = reply["results"].as_array().context("the reply has no results")?;
            Ok(hits.iter().map(|hit| hit["fqn"].as_str().unwrap_or_default().to_owned()).collect())
        };
        self.queries.iter().map(ranking).collect()
    }

    fn by_cosine(&self, product: &Product) -> Result<Vec<Vec<String>>> {
        let model = Library::at(product.models()).open(&Choice(product.model.clone()), &|_| {})?;
        ensure!(model.has_transformer(), "{} has no transformer; leave `plain` out of --rankers", product.model);
        let text = |method: &Method| {
            let file = fs::read_to_string(self.root.join(&method.file))?;
            let lines = file.lines().take(method.end_line as usize).skip(method.line as usize - 1);
            Ok(lines.map(str::trim).collect::<Vec<_>>().join("\n"))
        };
        let texts = self.methods.iter().map(text).collect::<Result<Vec<_>>>()?;
        let methods = model.encode(&texts.iter().map(String::as_str).collect::<Vec<_>>(), PLAIN_TOKENS)?;
        let queries =
            model.encode(&self.queries.iter().map(|(query, _)| query.as_str()).collect::<Vec<_>>(), PLAIN_TOKENS)?;
        let rankings = queries.iter().map(|query| {
            let mut cosines: Vec<_> = methods.iter().map(|method| method.dot(query)).zip(&self.methods).collect();
            cosines.sort_by(|a, b| b.0.total_cmp(&a.0));
            cosines.iter().take(10).map(|(_, method)| method.fqn.clone()).collect()
        });
        Ok(rankings.collect())
    }
}
