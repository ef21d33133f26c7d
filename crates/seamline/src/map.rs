//! `seamline map`.

use std::fs;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use seamline_query::{Failure, Reply, SERVICE_MAP};
use seamline_viewer::{Map, Page};
use serde_json::json;

use crate::project::Project;

#[derive(Args)]
pub(crate) struct Command {
    /// Only this service, and what it is linked to
    service: Option<String>,
    /// [default: what the name of --out implies, or text]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// The file to write [default: stdout]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    /// Each service, and what it calls
    Text,
    /// With every call's sender and handlers
    Json,
    /// A flowchart, for Markdown
    #[value(alias = "mmd")]
    Mermaid,
    /// For Graphviz
    #[value(alias = "gv")]
    Dot,
    /// A picture
    Svg,
    /// One page that needs no server, with each link's clients and handlers
    #[value(alias = "htm")]
    Html,
}

impl Command {
    /// The reply and how it is rendered, unless it went to a file.
    pub(crate) fn run(&self, project: &Project) -> Result<Option<(Reply, seamline_query::Format)>, Failure> {
        let implied = || Format::from_str(self.out.as_deref()?.extension()?.to_str()?, true).ok();
        let format = self.format.or_else(implied).unwrap_or(Format::Text);
        let ask = |rendering| (SERVICE_MAP.call(project, &json!({ "service": self.service }), rendering), rendering);
        let (mut reply, rendering) = ask(match format {
            Format::Text => seamline_query::Format::Text,
            Format::Mermaid => seamline_query::Format::Mermaid,
            Format::Json | Format::Dot | Format::Svg | Format::Html => seamline_query::Format::Json,
        });
        if !reply.success {
            // No picture can hold a failure, and only a program wants one as JSON.
            return Ok(Some(if format == Format::Json {
                (reply, rendering)
            } else {
                ask(seamline_query::Format::Text)
            }));
        }
        let drawn = match format {
            Format::Text | Format::Json | Format::Mermaid => Ok(reply.text),
            Format::Dot => Map::from_reply(&reply.text).map(|map| map.to_dot()),
            Format::Svg => Map::from_reply(&reply.text).map(|map| map.to_svg()),
            Format::Html => Page::standalone(&title(project.root()?.path()), &reply.text).map(|page| page.html),
        };
        reply.text = drawn.map_err(|error| Failure::new(format!("cannot draw the map: {error}")))?;
        let Some(file) = &self.out else { return Ok(Some((reply, rendering))) };
        let failed = |error| Failure::new(format!("cannot write {}: {error}", file.display()));
        fs::write(file, reply.text + "\n").map(|()| None).map_err(failed)
    }
}

/// Only the folder's name, since the page may be passed on.
pub(crate) fn title(root: &Path) -> String {
    root.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
