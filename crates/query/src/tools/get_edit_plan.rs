//! `get_edit_plan`: what to know before editing some files or symbols.

use serde_json::json;

use crate::failure::{Failure, Result};
use crate::graph::split_package;
use crate::host::Context;
use crate::notes::Notes;
use crate::page::Limit;
use crate::spelling::count;
use crate::tool::{Command, Tool, ToolSet};
use crate::workflow::assessment::Level;
use crate::workflow::coverage::Subject;
use crate::workflow::evidence::{Evidence, Provenance, few};
use crate::workflow::impact::Impact;
use crate::workflow::report::{Findings, Report, Step};
use crate::workflow::section::{Mode, Paging, Section, Sections};
use crate::workflow::{related, symbols};

arguments! {
    pub(super) struct GetEditPlan {
        /// Files or folders.
        paths: Vec<String>,
        /// Names, such as `Type#method`.
        symbols: Vec<String>,
        /// detailed: 50 rows a section.
        mode: Option<Mode>,
        /// Also find the routes that reach it.
        include_routes: bool = true,
        /// Show the symbols' source.
        include_source: bool,
        /// Rows a section. Default 10.
        limit: Option<Limit>,
        /// Continues one section.
        cursor: Option<String>,
    }
}

impl Tool for GetEditPlan {
    const NAME: &str = "get_edit_plan";
    const SET: ToolSet = ToolSet::Core;
    const DESCRIPTION: &str = "Before an edit: the callers, related files, routes, calling services and tests of \
        some paths or symbols, with the risk.";
    const COMMANDS: &[Command] = &[Command {
        name: "plan",
        about: "Show what an edit to some files or symbols would touch",
        operands: &["paths"],
        presets: &[],
    }];

    type Reply = Report;

    fn answer(mut self, context: &Context, notes: &mut Notes) -> Result<Report> {
        if self.paths.is_empty() && self.symbols.is_empty() {
            return Err(Failure::new("`get_edit_plan` needs `paths` or `symbols`: what you mean to edit."));
        }
        if self.paths.iter().any(|path| path.trim().is_empty()) {
            return Err(Failure::new("A path is blank. Give a file or a folder within the root."));
        }
        let graph = context.graph()?;
        // A name in a path's place is taken for what it is: on the command line, both are operands.
        self.symbols.extend(self.paths.extract_if(.., |it| is_name(it) && !graph.exists(it)));
        let subject = Subject::find(graph, &self.paths, &self.symbols, notes)?;
        let impact = Impact::of(graph, &subject.symbols, self.include_routes, notes)?;
        let related = related::files(graph, &subject, notes)?;
        let subtypes = related.iter().filter(|file| related::is_subtype(file)).count();
        let risks = (subtypes > 0).then(|| (Level::Medium, format!("subtypes in {}", count(subtypes, "file"))));

        let share = if self.include_source { 15 } else { 3 };
        let declared = Section::new(symbols::SECTION, share, symbols::rows(&subject.symbols, &impact.callers));
        let sections =
            [declared].into_iter().chain(impact.sections()).chain([Section::new(related::SECTION, 3, related)]);
        let paging = Paging { mode: self.mode, limit: self.limit, cursor: self.cursor.as_deref() };
        let mut sections = Sections::new(sections.collect(), &paging)?;
        if self.include_source {
            symbols::add_source(graph, sections.rows_mut(symbols::SECTION));
        }
        let closest = sections.rows(related::SECTION);
        let is_bound = |file: &&Evidence| matches!(file.provenance, Provenance::Inheritance | Provenance::CoChange);
        let bound = closest.first().filter(is_bound).and_then(|file| file.file.as_deref()).map(file_name);
        let first_step = bound.map(|name| Step::new(format!("See whether {name} must change too."), closest));
        let findings = Findings {
            headline: format!("Edit plan for {}", title(&subject, !self.symbols.is_empty())),
            risks: risks.into_iter().collect(),
            first_steps: first_step.into_iter().collect(),
            last_steps: vec![
                Step::new("Review the edit once it is made.", &[]).with_call("get_change_risks", json!({})),
            ],
            uncovered: subject.uncovered,
            ..Findings::default()
        };
        Report::new(graph, sections, impact, findings, notes)
    }
}

/// Whether text is written as a symbol or a route is, and no file: `Cart#total`, `shop.Cart`, `GET /carts`, `Cart.java:12`.
fn is_name(text: &str) -> bool {
    let last = text.rsplit(['.', '/']).next().unwrap_or(text);
    text.contains(['#', ':']) && !text.contains(":\\") && !text.contains(":/")
        || text.split_once(" /").is_some_and(|(verb, _)| verb.bytes().all(|byte| byte.is_ascii_uppercase()))
        || !text.contains(['/', '\\']) && last.starts_with(char::is_uppercase)
}

fn title(subject: &Subject, has_names: bool) -> String {
    match subject.symbols.first().filter(|_| has_names && subject.files.is_empty() && subject.paths().len() == 1) {
        Some(first) if subject.symbols.iter().all(|it| it.fqn.starts_with(&first.fqn)) => {
            split_package(first).1.to_owned()
        }
        _ => few(subject.paths().into_iter().map(file_name)),
    }
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}
