//! The `seamline` binary: a command line and an MCP server over the same tools.

mod allowlist;
mod cli;
mod corpus;
mod doctor;
mod export;
mod help;
mod http;
mod map;
mod mcp;
mod model;
mod progress;
mod project;
mod projects;
mod setup;
mod snapshots;
mod tool_commands;
mod ui;
mod usage;
mod vectors;

use std::io::{self, Write};
use std::process::ExitCode;
use std::time::Instant;

use seamline_query::{Failure, Format, Reply, ToolSet};

use crate::cli::{Action, Builtin, Invocation, Options};
use crate::project::{Freshness, Project};
use crate::projects::Projects;

/// The system's allocator takes about an eighth of the time of an update.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    match run(Invocation::parse()) {
        Ok(status) => status,
        Err(failure) if failure.is_closed_pipe() => ExitCode::SUCCESS,
        Err(failure) => {
            warn(&format!("error: {failure}"));
            ExitCode::FAILURE
        }
    }
}

fn run(Invocation { options, action }: Invocation) -> Result<ExitCode, Failure> {
    let Options { roots, frozen, corpus } = options;
    let corpus = corpus::shelf(corpus);
    let unless_frozen = |freshness| if frozen { Freshness::Frozen } else { freshness };
    let root = roots.first().cloned();
    let open = |freshness| Project::open(root.as_deref(), unless_frozen(freshness)).with_corpus(corpus.clone());
    match action {
        Action::Tool { tool, arguments, format } => {
            let project = open(Freshness::Update).taking_snapshots(tool.name == "graph_diff" && !frozen);
            print(&project.answer(|project| tool.call(project, &arguments, format)), format)
        }
        Action::Builtin(Builtin::Call { tool, arguments, format }) => {
            let projects = Projects::new(&roots, unless_frozen(Freshness::Update), ToolSet::ALL.to_vec())
                .for_one_call()
                .with_corpus(corpus);
            print(&projects.call(&tool, arguments, format.into()), format.into())
        }
        Action::Builtin(Builtin::Check { allowlist, format }) => {
            let (project, format) = (open(Freshness::Update), format.into());
            let verdict = allowlist::read(&project, &allowlist).map(|it| seamline_query::check(&project, &it, format));
            print_or_refuse(&project, verdict, format)
        }
        Action::Builtin(Builtin::Index { dir, full, scip, no_scip, at, format }) => {
            let (project, format) = (Project::open(dir.or(root).as_deref(), Freshness::Trust), format.into());
            match at.revision() {
                Some(revision) => print_or_refuse(&project, snapshots::take(&project, revision, full, format), format),
                None => match project.import_scip(&scip, no_scip) {
                    Ok(()) => index(&project, full, format),
                    Err(failure) => print(&failure.into_reply(&project, format), format),
                },
            }
        }
        Action::Builtin(Builtin::Snapshots { command, format }) => {
            let project = open(Freshness::Trust);
            print_or_refuse(&project, snapshots::run(&project, command.as_ref(), format.into()), format.into())
        }
        Action::Builtin(Builtin::Status { format }) => {
            print(&seamline_query::status(&open(Freshness::Report), format.into()), format.into())
        }
        Action::Builtin(Builtin::Setup(command)) => command.run(root.as_deref(), frozen).map(|()| ExitCode::SUCCESS),
        Action::Builtin(Builtin::Doctor { format }) => {
            let (report, success) = doctor::run(&open(Freshness::Update), format.into());
            print_to_stdout(&report, success)
        }
        Action::Builtin(Builtin::Completions { shell }) => {
            Ok(help::print_completions(shell, cli::command()).map(|()| ExitCode::SUCCESS)?)
        }
        Action::Builtin(Builtin::Usage { format }) => usage(&open(Freshness::Frozen), format.into()),
        Action::Builtin(Builtin::Model(command)) => {
            Ok(writeln!(io::stdout(), "{}", model::run(&command)?).map(|()| ExitCode::SUCCESS)?)
        }
        Action::Builtin(Builtin::Map(command)) => command
            .run(&open(Freshness::Update))?
            .map_or(Ok(ExitCode::SUCCESS), |(reply, format)| print(&reply, format)),
        Action::Builtin(Builtin::Ui(command)) => {
            match command.run(root.as_deref(), unless_frozen(Freshness::Watch))? {}
        }
        Action::Builtin(Builtin::Corpus(command)) => command.run(corpus),
        Action::Builtin(Builtin::Export(command)) => {
            let project = open(Freshness::Update).pinned(command.at.revision())?;
            command.run(&project)?.iter().for_each(|warning| warn(warning));
            Ok(ExitCode::SUCCESS)
        }
        Action::Builtin(Builtin::Serve { tools, http, format }) => {
            let projects = Projects::new(&roots, unless_frozen(Freshness::Watch), sets(&tools)).with_corpus(corpus);
            // A client may start the server anywhere, and is better told in a reply why that folder will not do.
            if root.is_some() || http.is_some() {
                projects.check_roots()?;
            }
            let server = mcp::Server::new(projects, format.into());
            match http {
                Some(address) => match mcp::http::serve(&server, address)? {},
                None => mcp::stdio::serve(server).map(|()| ExitCode::SUCCESS),
            }
        }
    }
}

fn sets(chosen: &[cli::Sets]) -> Vec<ToolSet> {
    ToolSet::ALL.iter().copied().filter(|set| chosen.iter().any(|sets| sets.include(*set))).collect()
}

fn index(project: &Project, full: bool, format: Format) -> Result<ExitCode, Failure> {
    let start = Instant::now();
    let reply = match project.update(full, &[]) {
        Ok(update) => {
            let seconds = start.elapsed().as_secs_f64();
            let work = format!("Files read: {}, removed: {}, in {seconds:.2} s.", update.changed, update.removed);
            let message = update.notice.map_or_else(|| work.clone(), |notice| format!("{work} {notice}"));
            seamline_query::summary(project, &message, format)
        }
        Err(failure) => failure.into_reply(project, format),
    };
    print(&reply, format)
}

fn usage(project: &Project, format: Format) -> Result<ExitCode, Failure> {
    match project.root().and_then(|root| usage::report(root, format)) {
        Ok(report) => Ok(writeln!(io::stdout(), "{report}").map(|()| ExitCode::SUCCESS)?),
        Err(failure) => print(&failure.into_reply(project, format), format),
    }
}

fn print_or_refuse(project: &Project, reply: Result<Reply, Failure>, format: Format) -> Result<ExitCode, Failure> {
    print(&reply.unwrap_or_else(|failure| failure.into_reply(project, format)), format)
}

/// JSON is for programs, which read failures from stdout too.
fn print(reply: &Reply, format: Format) -> Result<ExitCode, Failure> {
    if !reply.has_answer && format != Format::Json {
        warn(&reply.text);
        return Ok(ExitCode::FAILURE);
    }
    print_to_stdout(&reply.text, reply.success)
}

fn print_to_stdout(text: &str, success: bool) -> Result<ExitCode, Failure> {
    match writeln!(io::stdout(), "{text}") {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(if success { ExitCode::SUCCESS } else { ExitCode::FAILURE }),
    }
}

fn warn(message: &str) {
    // There is nowhere left to report a failure to write here.
    let _ = writeln!(io::stderr(), "{message}");
}
