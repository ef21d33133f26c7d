//! Scores the call edges of Kotlin sources against the classes that their authors published.

mod bytecode;
mod graph;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use self::bytecode::Classes;
use self::graph::Graph;
use crate::jdk::{Jdk, JdkChoice};
use crate::maven::{self, Coordinate, Part};
use crate::{process, project, zip};

const DEFAULT_CORPORA: [&str; 4] = [
    "com.squareup.okhttp3:okhttp:4.12.0",
    "com.netflix.graphql.dgs:graphql-dgs:8.7.1",
    "org.jetbrains.exposed:exposed-core:0.50.1",
    "com.squareup:kotlinpoet:1.12.0",
];

#[derive(clap::Parser)]
pub(crate) struct Options {
    /// Libraries with a source jar, as group:artifact:version
    #[arg(value_name = "CODE", default_values = DEFAULT_CORPORA)]
    corpora: Vec<Coordinate>,
    /// List this many wrong pairs, and as many missed ones
    #[arg(long, value_name = "N", default_value_t = 0)]
    show: usize,
    /// Where sources and disassembled classes are kept [default: target/kotlin]
    #[arg(long, value_name = "DIR")]
    work: Option<PathBuf>,
    #[command(flatten)]
    jdk: JdkChoice,
    #[command(flatten)]
    binary: project::Binary,
}

/// A calling member and its callee, by FQN, and whether the callee is a property's accessor.
type Pair = (String, String, bool);

pub(crate) fn run(options: &Options) -> Result<()> {
    let (jdk, binary) = (options.jdk.get()?, options.binary.get("quick")?);
    let work = std::path::absolute(options.work.clone().unwrap_or_else(|| project::target().join("kotlin")))?;
    let mut table = vec![
        "| Code | Files | Parsed whole | Callees | True pairs | Wrong | Missed | Precision | Recall |".to_owned(),
        "|---|--:|--:|---|--:|--:|--:|--:|--:|".to_owned(),
    ];
    for coordinate in &options.corpora {
        let name = format!("{}-{}", coordinate.artifact, coordinate.version);
        let folder = work.join(&name);
        let classes = Classes::parse(&prepare(coordinate, &jdk, &folder)?);
        project::clear(&folder.join("index"))?;
        let mut seamline = Command::new(&binary);
        seamline.env("SEAMLINE_INDEX_DIR", folder.join("index")).env("SEAMLINE_DEPS", "none");
        seamline.args(["export", "--format", "jsonl", "--root"]).arg(folder.join("src"));
        let graph = Graph::read(&folder.join("src"), &process::output(&mut seamline)?)?;
        let (truth, found) = pairs(&classes, &graph);
        for (callees, is_accessor) in [("functions", false), ("accessors", true)] {
            let [truth, found] =
                [&truth, &found].map(|all| all.iter().filter(|it| it.2 == is_accessor).collect::<BTreeSet<_>>());
            let [wrong, missed] = [found.difference(&truth), truth.difference(&found)].map(Iterator::collect::<Vec<_>>);
            for (fault, pairs) in [("wrong", &wrong), ("missed", &missed)] {
                pairs.iter().take(options.show).for_each(|(from, to, _)| println!("{name} {fault}: {from} -> {to}"));
            }
            let share = |faults: usize, all: usize| 1.0 - faults as f64 / all.max(1) as f64;
            let (precision, recall) = (share(wrong.len(), found.len()), share(missed.len(), truth.len()));
            let (files, whole) = (graph.files.len(), graph.files.len() - graph.unread.len());
            let (pairs, wrong, missed) = (truth.len(), wrong.len(), missed.len());
            table.push(format!(
                "| {name} | {files} | {whole} | {callees} | {pairs} | {wrong} | {missed} | {precision:.4} | {recall:.4} |"
            ));
        }
    }
    println!("{}", table.join("\n"));
    Ok(())
}

/// Unpacks the sources, and gives the classes as `javap` prints them.
fn prepare(coordinate: &Coordinate, jdk: &Jdk, folder: &Path) -> Result<String> {
    let listing = folder.join("classes.txt");
    if !listing.exists() {
        let jars =
            maven::fetch(&[(coordinate, Part::Sources), (coordinate, Part::Classes)], &folder.join("downloads"))?;
        let has = |name: &str, wanted: &str| Path::new(name).extension().is_some_and(|extension| extension == wanted);
        let count = zip::unpack(&jars[0], "", &folder.join("src"), |name| has(name, "kt") || zip::is_java(name))?;
        ensure!(count > 0, "{} has no sources", jars[0].display());
        let mut javap = jdk.tool("javap");
        javap.args(["-p", "-v", "-classpath"]).arg(&jars[1]);
        let is_class = |name: &str| has(name, "class") && !name.starts_with("META-INF/");
        zip::read(&jars[1], is_class, |name, _| {
            javap.arg(name.trim_end_matches(".class"));
            Ok(())
        })?;
        fs::write(&listing, process::output(&mut javap)?)?;
    }
    Ok(fs::read_to_string(listing)?)
}

/// The compiler's pairs and ours. A call of an inline function leaves no instruction, so both lack those.
fn pairs(classes: &Classes, graph: &Graph) -> (BTreeSet<Pair>, BTreeSet<Pair>) {
    let pair = |file: &str, line: u32, callee: &graph::Member| {
        let caller = graph.member_at(file, line).filter(|caller| caller.fqn != callee.fqn)?;
        Some((caller.fqn.clone(), callee.fqn.clone(), callee.is_accessor))
    };
    let inlined: BTreeSet<&str> =
        classes.inline_functions().filter_map(|callee| Some(graph.find(&callee)?.fqn.as_str())).collect();
    let is_scored = |pair: &Pair| !inlined.contains(pair.1.as_str());
    let truth = classes.calls().filter_map(|call| {
        let file = graph.file_of(call.package, call.source_file)?;
        let callee = &call.callee;
        let absent =
            || graph::Member { fqn: format!("{}#{}(absent)", callee.owner, callee.name), ..Default::default() };
        pair(file, call.line, &graph.find(callee).cloned().unwrap_or_else(absent))
    });
    let found = graph.calls.iter().filter_map(|(file, line, callee)| pair(file, *line, &graph.members[*callee]));
    (truth.filter(is_scored).collect(), found.filter(is_scored).collect())
}
