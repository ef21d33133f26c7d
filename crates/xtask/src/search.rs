//! Measures `search`: how well it ranks, by Javadoc that it cannot see, and how fast it is.

mod javadoc;
mod quality;
mod speed;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use seamline_embedding::{DEFAULT_MODEL, MODEL_VARIABLE};
use serde_json::{Value, json};

use crate::bench::mcp::Server;
use crate::jdk::JdkChoice;
use crate::{process, project};

pub(crate) use self::quality::check;

#[derive(clap::Args)]
pub(crate) struct Options {
    #[command(subcommand)]
    measure: Measure,
    /// A name on Hugging Face, or a folder
    #[arg(long, default_value = DEFAULT_MODEL)]
    model: String,
    #[command(flatten)]
    binary: project::Binary,
}

#[derive(clap::Subcommand)]
enum Measure {
    /// MRR@10, with each method's first Javadoc sentence as the query
    Quality(quality::Options),
    /// The time that vectors and searches take on the JDK's java.base
    Speed(JdkChoice),
}

pub(crate) fn run(options: &Options) -> Result<()> {
    let product = Product::new(&options.binary.get("release")?, &options.model)?;
    match &options.measure {
        Measure::Quality(quality) => quality::run(&product, quality),
        Measure::Speed(jdk) => speed::run(&product, &jdk.get()?),
    }
}

/// The binary, with a model that is ready in a folder of its own.
struct Product {
    binary: PathBuf,
    model: String,
    work: PathBuf,
}

impl Product {
    fn new(binary: &Path, model: &str) -> Result<Self> {
        let product =
            Self { binary: binary.to_owned(), model: model.to_owned(), work: project::target().join("search") };
        process::output(product.command(true).args(["model", "pull", model]))?;
        Ok(product)
    }

    fn models(&self) -> PathBuf {
        self.work.join("models")
    }

    fn command(&self, has_model: bool) -> Command {
        let mut command = Command::new(&self.binary);
        command.env("SEAMLINE_MODELS_DIR", self.models()).env("SEAMLINE_DEPS", "none").env_remove("SEAMLINE_INDEX_DIR");
        command.env(MODEL_VARIABLE, if has_model { &self.model } else { "none" });
        command
    }

    /// A first search on the command line leaves the index and its vectors whole.
    fn warm_up(&self, root: &Path, has_model: bool) -> Result<()> {
        process::output(self.command(has_model).args(["search", "first", "--root"]).arg(root)).map(drop)
    }

    fn serve(&self, root: &Path, has_model: bool) -> Result<Server> {
        self.warm_up(root, has_model)?;
        let mut command = self.command(has_model);
        command.args(["serve", "--root"]).arg(root);
        let mut server = Server::start(command)?;
        let first = json!({"name": "search", "arguments": {"query": "first search"}});
        for _ in 0..30 {
            if !server.call(&first)?.text.contains("still being made") {
                break;
            }
        }
        Ok(server)
    }
}

fn ask(server: &mut Server, has_model: bool, arguments: &Value) -> Result<Value> {
    let reply = server.call(&json!({"name": "search", "arguments": arguments}))?;
    ensure!(!reply.is_error, "{arguments} failed: {}", reply.text);
    ensure!(!has_model || !reply.text.contains("by words alone"), "the model was not used: {}", reply.text);
    Ok(serde_json::from_str(&reply.text)?)
}
