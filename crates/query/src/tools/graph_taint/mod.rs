//! `graph_taint`: where data from outside reaches a call that must not get it.

mod callees;
mod doubts;
mod project;
mod rows;
mod selection;
mod sources;

use seamline_model::Language;

use self::project::Program;
use self::rows::Flows;
use self::selection::Selection;
use crate::failure::{Cause, Failure, Result};
use crate::host::Context;
use crate::notes::Notes;
use crate::page::{Limit, Window};
use crate::tool::{Command, Tool, ToolSet};

const DEFAULT_LIMIT: usize = 20;

arguments! {
    pub(super) struct GraphTaint {
        /// Methods, types, fields, routes, or the categories request and message, which are the default.
        sources: Vec<String>,
        /// The same, with the categories sql, process, file and url, which are the default.
        sinks: Vec<String>,
        /// Methods or types whose results are clean. A void one cleans its arguments.
        sanitizers: Vec<String>,
        /// Flows a page. Default 20.
        limit: Option<Limit>,
        /// Flows to skip.
        offset: Option<usize>,
    }
}

impl Tool for GraphTaint {
    const NAME: &str = "graph_taint";
    const SET: ToolSet = ToolSet::Graph;
    const DESCRIPTION: &str = "Find where request or message data in Java code reaches SQL, a process, a file or an \
        outbound URL, with each step on the way. It follows calls, fields, beans and services, and takes other \
        sources, sinks and sanitizers by name, library methods included.";
    const COMMANDS: &[Command] = &[Command {
        name: "taint",
        about: "Show where request data reaches SQL, a process, a file or a URL",
        operands: &[],
        presets: &[],
    }];

    type Reply = Flows;

    fn answer(self, context: &Context, notes: &mut Notes) -> Result<Flows> {
        let graph = context.graph()?;
        if graph.files()?.iter().all(|file| file.language != Language::Java) {
            return Err(Failure::caused(
                Cause::Unsupported,
                "`graph_taint` follows Java code, and this tree has none. `trace` follows calls in other languages.",
            ));
        }
        let origins = Selection::read(graph, &self.sources, &sources::CATEGORIES, notes)?;
        let sinks = Selection::read(graph, &self.sinks, &selection::dangers(), notes)?;
        let sanitizers = Selection::read(graph, &self.sanitizers, &[], notes)?;
        sanitizers.require_methods()?;

        let mut outcome = None;
        context.host.with_summaries(graph, &mut |summarize| {
            let mut program = Program::new(graph, summarize, &sinks, &sanitizers);
            outcome = Some(sources::of(&mut program, &origins).and_then(|sources| program.search(&sources)));
        })?;
        let findings = outcome.unwrap_or_else(|| Err(Failure::new("The host gave no summaries.")))?;
        doubts::note(graph, &origins, &findings, notes)?;
        if findings.flows.is_empty() && !(self.sources.is_empty() && self.sinks.is_empty()) {
            notes.advise("Numbers, booleans, enums, dates and UUIDs are not followed: they carry no injection.");
        }
        Flows::new(graph, findings, Window::new(self.offset, self.limit, DEFAULT_LIMIT))
    }
}
