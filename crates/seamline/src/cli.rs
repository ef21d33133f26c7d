//! The command line: the built-in subcommands, joined by those that the tools declare.

use std::fmt;
use std::net::SocketAddr;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::error::ErrorKind;
use clap::{Args, FromArgMatches, Subcommand, ValueEnum};
use seamline_query::{Declaration, Format, ToolSet};
use serde_json::Value;

use crate::mcp::inbox;
use crate::snapshots::{self, AtCommit};
use crate::{corpus, export, help, http, model, setup, tool_commands};

pub(crate) struct Invocation {
    pub(crate) options: Options,
    pub(crate) action: Action,
}

#[derive(Args)]
pub(crate) struct Options {
    /// The project's folder; `serve` and `call` take several [default: the nearest index or git work tree around the
    /// current folder]
    #[arg(long = "root", global = true, value_name = "DIR", display_order = 1000)]
    pub(crate) roots: Vec<PathBuf>,
    /// Write nothing: answer from the index as it is, and say so if files have changed since
    #[arg(long, global = true, display_order = 1001)]
    pub(crate) frozen: bool,
    /// The folder of the corpus, for `corpus` and its tools [default: `METACODING_CTKR_DATA_DIR`]
    #[arg(long, global = true, value_name = "DIR", display_order = 1002)]
    pub(crate) corpus: Option<PathBuf>,
}

pub(crate) enum Action {
    Builtin(Builtin),
    Tool { tool: &'static Declaration, arguments: Value, format: Format },
}

#[derive(Subcommand)]
pub(crate) enum Builtin {
    /// Register the server with your agent, and give the agent a guide to it
    Setup(setup::Command),
    /// Build or update the index, or store the snapshot of a commit
    Index {
        /// The project's folder, as with --root
        dir: Option<PathBuf>,
        /// Start over
        #[arg(long)]
        full: bool,
        /// Lay a SCIP index over the graph, from now on; may be repeated
        #[arg(long, value_name = "FILE", conflicts_with = "commit")]
        scip: Vec<PathBuf>,
        /// Remove the SCIP indexes that were laid over the graph before
        #[arg(long, conflicts_with = "commit")]
        no_scip: bool,
        #[command(flatten)]
        at: AtCommit,
        #[arg(long, value_enum, default_value_t = Rendering::Text, help = FORMAT_HELP)]
        format: Rendering,
    },
    /// Serve the tools over MCP, on stdin and stdout or over HTTP
    Serve {
        /// The sets of tools to serve, separated by commas
        #[arg(long, value_name = "SETS", value_delimiter = ',', default_value = "core", value_parser = sets_parser())]
        tools: Vec<Sets>,
        /// Serve streamable HTTP at /mcp, on a port or an IP:PORT [default: 127.0.0.1:7326]. Any address but loopback
        /// needs a bearer token in `SEAMLINE_HTTP_TOKEN`
        #[arg(long, value_name = "ADDRESS", num_args = 0..=1, default_missing_value = "7326", value_parser = http::address)]
        http: Option<SocketAddr>,
        #[arg(long, value_enum, default_value_t = Rendering::Json, help = FORMAT_HELP)]
        format: Rendering,
    },
    /// Call any tool, with its arguments as JSON
    Call {
        /// A tool's name; `describe_api` lists them
        tool: String,
        /// A JSON object
        #[arg(default_value = "{}", value_name = "JSON", value_parser = json)]
        arguments: Value,
        #[arg(long, value_enum, default_value_t = Rendering::Json, help = FORMAT_HELP)]
        format: Rendering,
    },
    /// Fail if a client has no route, or a message no listener
    Check {
        /// A file of broken seams to accept, one a line, besides those in seamline.toml
        #[arg(long, value_name = "FILE")]
        allowlist: Vec<PathBuf>,
        #[arg(long, value_enum, default_value_t = Rendering::Text, help = FORMAT_HELP)]
        format: Rendering,
    },
    /// Draw the services, and the HTTP calls and topics between them
    Map(crate::map::Command),
    /// Browse the map and the code behind it, on a local page
    Ui(crate::ui::Command),
    /// Find what recurs across many repositories
    #[command(subcommand)]
    Corpus(corpus::Command),
    /// Write the whole graph, for other programs
    Export(export::Command),
    /// Set up search by meaning
    #[command(subcommand)]
    Model(model::Command),
    /// List or remove the snapshots of commits
    Snapshots {
        #[command(subcommand)]
        command: Option<snapshots::Command>,
        #[arg(long, global = true, value_enum, default_value_t = Rendering::Text, help = FORMAT_HELP)]
        format: Rendering,
    },
    /// Show the index's size and freshness, and all that it could not read
    Status {
        #[arg(long, value_enum, default_value_t = Rendering::Text, help = FORMAT_HELP)]
        format: Rendering,
    },
    /// Check the index, the agents' settings and the optional parts, and say how to mend them
    Doctor {
        #[arg(long, value_enum, default_value_t = Rendering::Text, help = FORMAT_HELP)]
        format: Rendering,
    },
    /// Print a script that completes commands and flags in a shell
    Completions { shell: clap_complete::Shell },
    /// Sum up the usage log, as evidence for tuning the defaults of `trace`
    Usage {
        #[arg(long, value_enum, default_value_t = Rendering::Text, help = FORMAT_HELP)]
        format: Rendering,
    },
}

pub(crate) const FORMAT_HELP: &str = "How to render replies";

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Rendering {
    Text,
    Json,
}

impl From<Rendering> for Format {
    fn from(rendering: Rendering) -> Self {
        match rendering {
            Rendering::Text => Self::Text,
            Rendering::Json => Self::Json,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Sets {
    One(ToolSet),
    All,
}

impl Sets {
    pub(crate) fn include(self, set: ToolSet) -> bool {
        self == Self::All || self == Self::One(set)
    }
}

impl fmt::Display for Sets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::One(set) => set.fmt(f),
            Self::All => f.write_str("all"),
        }
    }
}

pub(crate) fn sets_parser() -> impl TypedValueParser<Value = Sets> {
    let names = ToolSet::ALL.iter().map(ToString::to_string).chain(["all".to_owned()]);
    PossibleValuesParser::new(names).map(|name| name.parse().map_or(Sets::All, Sets::One))
}

fn json(text: &str) -> Result<Value, String> {
    serde_json::from_str(text)
        .map_err(|error| format!("{}. Give one JSON object, in quotes for the shell", inbox::explain(&error)))
}

pub(crate) fn command() -> clap::Command {
    let command = clap::Command::new("seamline").version(env!("CARGO_PKG_VERSION"));
    let command = Builtin::augment_subcommands(Options::augment_args(command))
        .mut_subcommand("corpus", |corpus| corpus.subcommands(tool_commands::under(Some("corpus"))))
        .subcommands(tool_commands::under(None));
    help::with_examples(command)
        .about(env!("CARGO_PKG_DESCRIPTION"))
        .subcommand_required(true)
        .arg_required_else_help(true)
}

impl Invocation {
    /// Exits with status 2 on wrong usage.
    pub(crate) fn parse() -> Self {
        let mut command = command();
        let matches = command.get_matches_mut();
        let options = Options::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
        let action = matches.subcommand().and_then(|(name, matches)| tool_commands::action(name, matches));
        let builtin = || Builtin::from_arg_matches(&matches).map_or_else(|error| error.exit(), Action::Builtin);
        let action = action.unwrap_or_else(builtin);
        if options.roots.len() > 1 && !matches!(action, Action::Builtin(Builtin::Serve { .. } | Builtin::Call { .. })) {
            command.error(ErrorKind::ArgumentConflict, "only `serve` and `call` take more than one --root").exit();
        }
        if let Action::Builtin(Builtin::Snapshots { command: Some(snapshots::Command::Remove { .. }), .. }) = &action
            && options.frozen
        {
            command.error(ErrorKind::ArgumentConflict, "`snapshots remove` writes, so it cannot take --frozen").exit();
        }
        if options.frozen && matches!(&action, Action::Builtin(Builtin::Corpus(corpus)) if corpus.writes()) {
            command.error(ErrorKind::ArgumentConflict, "this command writes, so it cannot take --frozen").exit();
        }
        if let Action::Builtin(Builtin::Index { dir, .. }) = &action {
            if options.frozen {
                command.error(ErrorKind::ArgumentConflict, "`index` writes, so it cannot take --frozen").exit();
            }
            if dir.as_ref().zip(options.roots.first()).is_some_and(|(dir, root)| dir != root) {
                command.error(ErrorKind::ArgumentConflict, "give the folder once: as DIR or with --root").exit();
            }
        }
        Self { options, action }
    }
}
