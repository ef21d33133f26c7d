//! `seamline corpus`: the commands that write a corpus. The tools declare those that read one.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::{Duration, Instant};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Subcommand};
use seamline_corpus::{BuildOptions, Endpoint, FOLDER_VARIABLE, Indexed, LabelOptions, Shelf, SourceKind};
use seamline_model::EdgeKind;
use seamline_query::{Failure, Format, Host, Need, Reply};
use seamline_workspace::Root;
use strum::VariantNames;

use crate::cli::{FORMAT_HELP, Rendering};
use crate::project::{Freshness, Project, Unavailable};

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Index repositories, or the services of one estate, and work out what recurs across them
    Build {
        #[command(flatten)]
        build: Build,
        #[arg(long, value_enum, default_value_t = Rendering::Text, help = FORMAT_HELP)]
        format: Rendering,
    },
    /// Have a model name the motifs, role clusters and analogies
    Label {
        #[command(flatten)]
        label: Label,
        #[arg(long, value_enum, default_value_t = Rendering::Text, help = FORMAT_HELP)]
        format: Rendering,
    },
    /// Show the corpus's repos and sizes, and what has changed since it was built
    Status {
        #[arg(long, value_enum, default_value_t = Rendering::Text, help = FORMAT_HELP)]
        format: Rendering,
    },
}

#[derive(Args)]
#[group(skip)]
pub(crate) struct Build {
    /// The sources' folders
    #[arg(required = true, value_name = "DIR")]
    sources: Vec<PathBuf>,
    /// Make each service a repo of its own [default with one DIR]
    #[arg(long)]
    per_service: bool,
    /// Make each DIR one repo [default with several]
    #[arg(long, conflicts_with = "per_service")]
    per_source: bool,
    /// Also take test code
    #[arg(long)]
    include_tests: bool,
    /// Leave out these kinds of edge, separated by commas
    #[arg(long, value_name = "KINDS", value_delimiter = ',', value_parser = one_of::<EdgeKind>())]
    without_edges: Vec<EdgeKind>,
    /// The same sources and seed give the same artifacts
    #[arg(long, default_value_t = 42)]
    seed: u64,
}

#[derive(Args)]
#[group(skip)]
pub(crate) struct Label {
    /// An OpenAI-compatible server, which is sent lines of source. Its key is read from `SEAMLINE_LABEL_API_KEY`
    /// [default: keep the labels that the build derived]
    #[arg(long, value_name = "URL", requires = "model")]
    endpoint: Option<String>,
    /// The server's name for the model
    #[arg(long, value_name = "NAME", requires = "endpoint")]
    model: Option<String>,
    /// Label only these, separated by commas
    #[arg(long, value_name = "KINDS", value_delimiter = ',', value_parser = one_of::<SourceKind>())]
    source_kind: Vec<SourceKind>,
    /// The most patterns to ask about. The next run goes on from there
    #[arg(long, value_name = "N", default_value_t = 300)]
    limit: usize,
    /// How often to try a failed request again
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u32).range(..=10))]
    retries: u32,
    /// How long a request may take
    #[arg(long, value_name = "SECONDS", default_value_t = 120, value_parser = clap::value_parser!(u64).range(1..=3600))]
    timeout: u64,
}

fn one_of<T>() -> impl TypedValueParser<Value = T>
where
    T: VariantNames + std::str::FromStr<Err = strum::ParseError> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(T::VARIANTS).try_map(|name| name.parse())
}

/// The flag's folder, or else the environment's. There is no default.
pub(crate) fn shelf(flag: Option<PathBuf>) -> Option<Arc<Shelf>> {
    let folder = flag.or_else(|| std::env::var_os(FOLDER_VARIABLE).filter(|set| !set.is_empty()).map(PathBuf::from));
    folder.map(|folder| Arc::new(Shelf::new(folder)))
}

impl Command {
    pub(crate) fn writes(&self) -> bool {
        !matches!(self, Self::Status { .. })
    }

    pub(crate) fn run(&self, corpus: Option<Arc<Shelf>>) -> Result<ExitCode, Failure> {
        let host =
            Project::new(Err(Unavailable::Other(String::new())), Freshness::Frozen, Vec::new()).with_corpus(corpus);
        let (Self::Build { format, .. } | Self::Label { format, .. } | Self::Status { format }) = self;
        crate::print_or_refuse(&host, self.reply(&host, (*format).into()), (*format).into())
    }

    fn reply(&self, host: &Project, format: Format) -> Result<Reply, Failure> {
        let folder = host.corpus().ok_or_else(Failure::no_corpus)?.folder();
        Ok(match self {
            Self::Build { build, .. } => seamline_query::corpus_status(host, Some(&build.run(folder)?), format),
            Self::Label { label, .. } => seamline_query::corpus_labels(host, &label.run(folder)?, format),
            Self::Status { .. } => seamline_query::corpus_status(host, None, format),
        })
    }
}

impl Build {
    /// Gives the reply's message.
    fn run(&self, folder: &Path) -> Result<String, Failure> {
        let start = Instant::now();
        let options = BuildOptions {
            seed: self.seed,
            per_service: self.per_service || self.sources.len() == 1 && !self.per_source,
            include_tests: self.include_tests,
            without_edges: &self.without_edges,
            index: &index,
            progress: &|step| report(start, step),
        };
        seamline_corpus::build(folder, &self.sources, &options)?;
        Ok(format!("Built in {:.1} s.", start.elapsed().as_secs_f64()))
    }
}

impl Label {
    fn run(&self, folder: &Path) -> Result<seamline_corpus::Labelled, Failure> {
        let (start, timeout) = (Instant::now(), Duration::from_secs(self.timeout));
        let endpoint = self.endpoint.as_ref().zip(self.model.as_ref());
        let endpoint = endpoint.map(|(url, model)| Endpoint::new(url, model, timeout, self.retries)).transpose()?;
        let options = LabelOptions {
            endpoint: endpoint.as_ref(),
            kinds: &self.source_kind,
            limit: self.limit,
            progress: &|step| report(start, step),
        };
        Ok(seamline_corpus::label(folder, &options)?)
    }
}

fn index(root: &Root) -> Result<Indexed, String> {
    let project = Project::new(Ok(root.clone()), Freshness::Update, Vec::new());
    let snapshot = project.view(Need::default()).map_err(|failure| failure.to_string())?.snapshot;
    Ok(Indexed { snapshot, text: Box::new(move |snapshot, file| project.source(snapshot, file)) })
}

/// A line for each step, since these commands mostly run where there is only a log.
fn report(start: Instant, step: &str) {
    let _ = writeln!(io::stderr(), "{:6.1} s  {}", start.elapsed().as_secs_f64(), step.replace(char::is_control, " "));
}
