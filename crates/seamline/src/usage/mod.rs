//! The opt-in record of how the tools are used, which never leaves the index folder unless the user takes it.

mod log;
mod patterns;
mod report;
mod text;

use std::env;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use seamline_query::{Failure, Format, Reply, Walk};
use seamline_workspace::{Root, Workspace};
use serde::{Deserialize, Serialize};

use self::log::Log;
use self::report::Report;

const VARIABLE: &str = "SEAMLINE_USAGE_LOG";

/// One line of the log.
#[derive(Serialize, Deserialize)]
struct Record {
    /// Seconds since 1970.
    at: u64,
    /// The server's process id. Calls from the command line have none, and count as one session.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    server: Option<u32>,
    tool: String,
    outcome: String,
    arguments: Vec<String>,
    bytes: usize,
    micros: u64,
    was_shrunk: bool,
    /// With its ids hashed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    walk: Option<Walk>,
}

/// The environment overrules `seamline.toml`.
fn is_on(root: &Root) -> Result<bool, Failure> {
    let set = env::var_os(VARIABLE).unwrap_or_default();
    match set.to_string_lossy().trim().to_lowercase().as_str() {
        "1" | "true" | "on" | "yes" => Ok(true),
        "0" | "false" | "off" | "no" => Ok(false),
        "" => Ok(Workspace::open(root.clone()).map_err(|error| Failure::new(error.to_string()))?.logs_usage()),
        _ => Err(Failure::new(format!("{VARIABLE} is `{}`. Set it to 1 or 0.", set.display()))),
    }
}

/// Does nothing unless the log is on. A call that can't be logged has still been answered, so nothing is reported.
pub(crate) fn record(root: &Root, reply: &Reply, took: Duration, is_served: bool) {
    if !is_on(root).unwrap_or(false) {
        return;
    }
    let facts = &reply.facts;
    let _ = Log::of(root).append(|disguise| {
        let mut walk = facts.walk.clone();
        if let Some(Walk::Trace(reach)) = &mut walk {
            reach.seeds.iter_mut().chain(&mut reach.boundaries).for_each(|id| *id = disguise(id));
        }
        Record {
            at: SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs(),
            server: is_served.then(std::process::id),
            tool: facts.tool.unwrap_or("(unknown)").to_owned(),
            outcome: facts.outcome.clone(),
            arguments: facts.arguments.iter().map(|&name| name.to_owned()).collect(),
            bytes: reply.text.len(),
            micros: took.as_micros() as u64,
            was_shrunk: facts.was_shrunk,
            walk,
        }
    });
}

/// What `seamline usage` prints.
pub(crate) fn report(root: &Root, format: Format) -> Result<String, Failure> {
    let (records, damaged_lines) = Log::of(root).read().map_err(|error| {
        Failure::new(format!("cannot read the usage log in {}: {error}", root.index_dir().display()))
    })?;
    let how = format!("put `log = true` under `[usage]` in seamline.toml, or set {VARIABLE}=1");
    let message = match (is_on(root)?, records.is_empty()) {
        (true, false) => None,
        (true, true) => Some("The usage log is on, and has no calls yet.".to_owned()),
        (false, false) => Some(format!("The usage log is off here. To add to it, {how}.")),
        (false, true) => {
            Some(format!("There is no usage log. To keep one, {how}. It holds no source, names or paths."))
        }
    };
    let report = Report::new(&records, damaged_lines, message);
    Ok(match format {
        Format::Text | Format::Mermaid | Format::Markdown => text::render(&report),
        Format::Json => serde_json::to_string(&report).expect("a report has only strings and numbers for keys"),
    })
}
