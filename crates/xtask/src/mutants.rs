//! Makes sampled methods of a library throw, and checks that the recommended tests notice.

mod library;
mod wires;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use self::library::{Library, Outcome};
use crate::export::Export;
use crate::jdk::JdkChoice;
use crate::maven::Coordinate;
use crate::{process, project};

const DEFAULT_LIBRARIES: [&str; 2] = ["commons-cli:commons-cli:1.9.0", "org.apache.commons:commons-csv:1.12.0"];

#[derive(clap::Parser)]
pub(crate) struct Options {
    /// Libraries that publish a test-sources jar, as group:artifact:version
    #[arg(value_name = "LIBRARY", default_values = DEFAULT_LIBRARIES)]
    libraries: Vec<Coordinate>,
    /// How many methods of each library to sample
    #[arg(long, value_name = "N", default_value_t = 50)]
    methods: usize,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Fail if a smaller share of the methods that break a test break a recommended one
    #[arg(long, value_name = "SHARE", default_value_t = 0.95)]
    min_caught: f64,
    /// Where the libraries are built [default: target/mutants]
    #[arg(long, value_name = "DIR")]
    work: Option<PathBuf>,
    #[command(flatten)]
    jdk: JdkChoice,
    #[command(flatten)]
    binary: project::Binary,
}

enum Verdict {
    NothingFails,
    /// With the place, from 0, of the first recommended class that fails.
    Caught(usize),
    /// With a class that fails.
    Missed(String),
}

pub(crate) fn run(options: &Options) -> Result<()> {
    let (jdk, binary) = (options.jdk.get()?, options.binary.get("quick")?);
    let work = std::path::absolute(options.work.clone().unwrap_or_else(|| project::target().join("mutants")))?;
    println!("| Library | Seed | Test classes | Methods | Break a test | Caught | By the first | Mean shown |");
    println!("|---|--:|--:|--:|--:|--:|--:|--:|");
    let mut passed = true;
    for coordinate in &options.libraries {
        let name = format!("{}-{}", coordinate.artifact, coordinate.version);
        let library = Library::unpack(coordinate, &jdk, work.join(&name))?;
        let export = Export::run(seamline(&binary, &library), &library.root(), &library.folder.join("export.jsonl"))?;
        let wires = wires::sample(export.methods, &library.root(), options.methods, options.seed)?;
        let baseline = library.record(&wires)?;

        let (mut places, mut breaking, mut shown) = (Vec::new(), 0_u32, 0);
        for (number, wire) in wires.iter().enumerate() {
            let recommended = recommended(&binary, &library, &wire.fqn)?;
            match judge(&library, number, &recommended, &baseline)? {
                Verdict::NothingFails => continue,
                Verdict::Caught(place) => places.push(place),
                Verdict::Missed(class) => eprintln!("missed: {} breaks {class}, and none of {recommended:?}", wire.fqn),
            }
            breaking += 1;
            shown += recommended.len();
        }
        let per_breaking = |count: usize| u32::try_from(count).map(|it| f64::from(it) / f64::from(breaking.max(1)));
        let (caught, first) = (places.len(), places.iter().filter(|&&place| place == 0).count());
        let (seed, classes, methods, mean) = (options.seed, baseline.len(), wires.len(), per_breaking(shown)?);
        println!("| {name} | {seed} | {classes} | {methods} | {breaking} | {caught} | {first} | {mean:.1} |");
        passed &= per_breaking(caught)? >= options.min_caught;
    }
    ensure!(passed, "the recommended tests caught less than {} of the methods that break a test", options.min_caught);
    Ok(())
}

/// The Java class that the sampled methods call, and that runs the tests.
pub(crate) fn tripwire() -> PathBuf {
    project::root().join("crates/xtask/java/Tripwire.java")
}

fn seamline(binary: &Path, library: &Library) -> Command {
    let mut command = Command::new(binary);
    command.env("SEAMLINE_INDEX_DIR", library.folder.join("index"));
    command
}

/// The test classes of a reply with every default.
fn recommended(binary: &Path, library: &Library, method: &str) -> Result<Vec<String>> {
    let mut call = seamline(binary, library);
    call.args(["call", "get_edit_plan", &json!({ "symbols": [method] }).to_string(), "--root"]).arg(library.root());
    let reply: Value = serde_json::from_str(&process::output(&mut call)?)?;
    let tests = reply["tests"].as_array().with_context(|| format!("no tests in {reply}"))?;
    Ok(tests.iter().filter_map(|test| test["fqn"].as_str()).map(str::to_owned).collect())
}

fn judge(library: &Library, wire: usize, recommended: &[String], baseline: &[Outcome]) -> Result<Verdict> {
    let outcomes = recommended.iter().filter_map(|class| baseline.iter().find(|it| it.class == *class));
    let (crossing, others): (Vec<_>, Vec<_>) = outcomes.partition(|it| it.wires.contains(&wire));
    let left_out = baseline.iter().filter(|it| it.wires.contains(&wire) && !recommended.contains(&it.class));
    let place = |class: &str| recommended.iter().position(|it| it == class);
    let Some(failing) = library.first_to_fail(wire, crossing.into_iter().chain(left_out))? else {
        return Ok(Verdict::NothingFails);
    };
    if let Some(place) = place(&failing) {
        return Ok(Verdict::Caught(place));
    }
    // A static initializer ran only once in the recording, under whichever class came first.
    let late = library.first_to_fail(wire, others.into_iter())?;
    Ok(late.and_then(|class| place(&class)).map_or(Verdict::Missed(failing), Verdict::Caught))
}
