//! `get_change_risks`: what an edit has changed since a commit, what that breaks, and what to run.

mod gate;
mod reach;
mod rows;
mod scope;

use self::gate::Gate;
use self::rows::{BREAKS, CHANGES};
use self::scope::Scope;
use crate::breaks::{self, Break, Effect};
use crate::diff::Diff;
use crate::failure::Result;
use crate::graph::{Graph, is_test};
use crate::host::{Context, View};
use crate::notes::Notes;
use crate::page::Limit;
use crate::spelling::count;
use crate::tool::{Command, Tool, ToolSet};
use crate::workflow::assessment::Level;
use crate::workflow::evidence::few;
use crate::workflow::report::{Findings, Report, Step};
use crate::workflow::section::{Mode, Paging, Section, Sections};
use crate::workflow::symbols;

arguments! {
    pub(super) struct GetChangeRisks {
        /// Default: all changed.
        paths: Vec<String>,
        /// Git revision. Default HEAD.
        base: Option<String>,
        /// detailed: 50 rows.
        mode: Option<Mode>,
        /// Find routes.
        include_routes: bool = true,
        /// Show source.
        include_source: bool,
        /// Per section.
        limit: Option<Limit>,
        /// From `cursors`.
        cursor: Option<String>,
        /// For CI: fail on a certain break, on a risk from this level up, or on a gap.
        fail_on: Vec<Gate>,
    }
}

impl Tool for GetChangeRisks {
    const NAME: &str = "get_change_risks";
    const SET: ToolSet = ToolSet::Core;
    const DESCRIPTION: &str = "After an edit: changed symbols, the callers and clients they break, tests to run.";
    const COMMANDS: &[Command] = &[Command {
        name: "risks",
        about: "Show what has changed since a commit, and what that breaks",
        operands: &["paths"],
        presets: &[],
    }];
    const UNLISTED: &[&str] = &["fail_on"];
    const HAS_MARKDOWN: bool = true;

    type Reply = Report;

    fn answer(self, context: &Context, notes: &mut Notes) -> Result<Report> {
        let base = self.base.as_deref().map(str::trim).filter(|base| !base.is_empty()).unwrap_or("HEAD");
        let graph = context.graph()?;
        let mut past = context.host.past(graph, base)?;
        let view = |snapshot| View { snapshot, changed_files: Vec::new(), notice: None, delay: None };
        let former = past.snapshot.take().map(|snapshot| Graph::new(context.host, view(snapshot)));
        let diff = Diff::new(former.as_ref().unwrap_or(graph), graph, &past.files)?;
        let mut scope = Scope::new(&diff, &past, &self.paths, base, notes)?;

        let breaks = breaks::find(&diff, |change| scope.changes[change])?;
        let changes = rows::changes(&diff, &mut scope, &breaks, notes)?;
        let impact = reach::impact(&diff, &scope, &breaks, self.include_routes, notes)?;
        let headline = match (changes.len(), scope.since.as_str()) {
            (0, since) if scope.files.is_empty() => format!("No change{since}"),
            (0, since) => format!("No change{since}, beyond layout, comments or imports"),
            (changes, since) => format!("{}{since}", count(changes, "change")),
        };
        let share = if self.include_source { 15 } else { 4 };
        let own = [Section::new(CHANGES, share, changes), Section::new(BREAKS, 8, rows::breaks(&diff, &breaks))];
        let paging = Paging { mode: self.mode, limit: self.limit, cursor: self.cursor.as_deref() };
        let mut sections = Sections::new(own.into_iter().chain(impact.sections()).collect(), &paging)?;
        if self.include_source {
            symbols::add_source(graph, sections.rows_mut(CHANGES).filter(|row| rows::has_source(row)));
        }
        let mut risks = risks(graph, &breaks);
        if !scope.uncovered.is_empty() {
            risks.push((Level::Medium, format!("{} whose effect is not traced", count(scope.uncovered.len(), "file"))));
        }
        let step = breaks.first().map(|worst| match worst.effect {
            Effect::Stranded | Effect::Broken => "Mend what is under `breaks`, and ask again.",
            Effect::Rebound | Effect::MayBreak => "Check the places under `breaks`.",
        });
        let first_steps = step.map(|action| Step::new(action, sections.rows(BREAKS))).into_iter().collect();
        let base_commits = scope::commits(&past.origins);
        let findings =
            Findings { headline, base_commits, risks, uncovered: scope.uncovered, first_steps, last_steps: Vec::new() };
        let mut report = Report::new(graph, sections, impact, findings, notes)?;
        report.verdict = gate::verdict(&self.fail_on, &breaks, report.risk(), notes);
        Ok(report)
    }
}

fn risks(graph: &Graph, breaks: &[Break]) -> Vec<(Level, String)> {
    let risk = |alike: &[Break]| {
        let places = count(alike.len(), "place");
        let production: Vec<_> = alike.iter().filter(|it| !is_test(&it.node)).collect();
        let owners = || few(production.iter().map(|it| graph.owner(it.node.holder().entry())));
        match alike[0].effect {
            Effect::Stranded if production.is_empty() => (Level::Medium, format!("strands {places} in tests")),
            Effect::Stranded => (Level::High, format!("strands {} in {}", count(production.len(), "place"), owners())),
            Effect::Broken => (Level::High, format!("{places} will not compile")),
            Effect::Rebound => (Level::High, format!("{places} will silently reach other code")),
            Effect::MayBreak => (Level::Medium, format!("{places} may break")),
        }
    };
    breaks.chunk_by(|one, next| one.effect == next.effect).map(risk).collect()
}
