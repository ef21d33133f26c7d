//! A workflow's reply: its sections, its two judgements, and what to do next.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::{Value, json};

use super::assessment::{Assessment, Level};
use super::evidence::{Evidence, Provenance};
use super::impact::Impact;
use super::section::Sections;
use super::{callers, routes, tests};
use crate::failure::Result;
use crate::graph::Graph;
use crate::markdown;
use crate::notes::{Notes, Omitted};
use crate::reply::{BUDGET, Body};
use crate::row::row;
use crate::text::{Names, Text};

row! {
    pub(crate) struct Step {
        action: String,
        tool: Option<&'static str>,
        args: Option<Value>,
        evidence_ids: Vec<String>,
    }
}

impl Step {
    /// It cites the first of `rows` alone, which no budget can cut.
    pub(crate) fn new(action: impl Into<String>, rows: &[Evidence]) -> Self {
        let evidence_ids = rows.first().map(|row| row.key.clone()).into_iter().collect();
        Self { action: action.into(), tool: None, args: None, evidence_ids }
    }

    pub(crate) fn with_call(self, tool: &'static str, args: Value) -> Self {
        Self { tool: Some(tool), args: Some(args), ..self }
    }
}

/// What a workflow has found beside its impact.
#[derive(Default)]
pub(crate) struct Findings {
    pub(crate) headline: String,
    pub(crate) base_commits: BTreeMap<String, String>,
    pub(crate) risks: Vec<(Level, String)>,
    pub(crate) uncovered: Vec<String>,
    /// These come before the steps that follow from the impact, and `last_steps` after.
    pub(crate) first_steps: Vec<Step>,
    pub(crate) last_steps: Vec<Step>,
}

#[derive(Serialize)]
pub(crate) struct Report {
    #[serde(skip)]
    headline: String,
    #[serde(skip)]
    pub(crate) verdict: Option<String>,
    /// By the folder of each repository.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    base_commits: BTreeMap<String, String>,
    risk: Assessment,
    confidence: Assessment,
    #[serde(flatten)]
    sections: Sections,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    services: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    test_commands: Vec<String>,
    next_steps: Vec<Step>,
}

impl Report {
    pub(crate) fn new(
        graph: &Graph,
        sections: Sections,
        impact: Impact,
        findings: Findings,
        notes: &mut Notes,
    ) -> Result<Self> {
        let Findings { headline, base_commits, risks, uncovered, first_steps: mut next_steps, last_steps } = findings;
        let shown = sections.rows(tests::SECTION);
        let is_shown =
            |test: &&tests::Recommendation| shown.iter().flat_map(|row| &row.node).any(|it| it.id == test.class.id);
        let test_commands = tests::commands(graph, &impact.tests.iter().filter(is_shown).collect::<Vec<_>>())?;
        if let Some(name) = sections.continued() {
            notes.message = Some(format!("This page continues `{name}` alone."));
            next_steps.clear();
        } else if !sections.is_empty() {
            next_steps.extend(steps(&sections, notes).into_iter().chain(last_steps));
        }
        Ok(Self {
            headline,
            verdict: None,
            base_commits,
            risk: Assessment::of_risk(&impact, risks),
            confidence: Assessment::of_confidence(graph, &impact, &uncovered, notes),
            sections,
            services: impact.services,
            test_commands,
            next_steps,
        })
    }

    /// Absent where there is nothing to report.
    pub(crate) fn risk(&self) -> Option<Level> {
        (!self.is_empty()).then_some(self.risk.level)
    }
}

fn steps(sections: &Sections, notes: &Notes) -> Vec<Step> {
    let [callers, routes, tests] = [callers::SECTION, routes::SECTION, tests::SECTION].map(|name| sections.rows(name));
    let mut steps = Vec::new();
    if !notes.gaps.is_empty() {
        steps.push(Step::new("Read the places under `gaps`: they may hold more users.", &[]));
    }
    if callers.first().is_some_and(|caller| !caller.is_test()) {
        steps.push(Step::new("Check what the callers expect.", callers));
    }
    if let Some(route) = routes.first().filter(|route| route.called_by.is_some()).and_then(|route| route.node.as_ref())
    {
        let args = json!({ "ids": [route.id.to_string()], "direction": "in", "cross_service": true });
        steps.push(
            Step::new("Keep the routes compatible for the services that call them.", routes).with_call("trace", args),
        );
    }
    steps.push(match tests.first().map(|test| test.provenance) {
        None => Step::new("Add a test: none is known to reach this.", &[]),
        Some(Provenance::Name) => Step::new("Run the tests, and check that they reach this: only names match.", tests),
        Some(_) => Step::new("Run the tests.", tests),
    });
    steps
}

impl Body for Report {
    fn is_empty(&self) -> bool {
        self.sections.is_empty()
    }

    fn failure(&self) -> Option<String> {
        self.verdict.clone()
    }

    fn headline(&self, _: &Names) -> String {
        self.headline.clone()
    }

    fn write(&self, text: &mut Text) {
        if self.is_empty() {
            return;
        }
        if self.sections.continued().is_none() {
            text.line(format_args!("risk: {}", self.risk));
            text.line(format_args!("confidence: {}", self.confidence));
        }
        self.sections.write(text, |name, text| {
            let commands = self.test_commands.iter().filter(|_| name == tests::SECTION);
            text.lines(commands.map(|command| format!("run: {command}")));
        });
        for Step { action, tool, args, .. } in &self.next_steps {
            let call = tool.zip(args.as_ref()).map(|(tool, args)| format!(" ({tool} {args})"));
            text.line(format_args!("next: {action}{}", call.unwrap_or_default()));
        }
    }

    fn markdown(&self) -> Option<Vec<String>> {
        if self.is_empty() {
            return Some(Vec::new());
        }
        let judged = |title, it: &Assessment| {
            format!("- **{title}: {}.** Why: {}.", it.level, markdown::prose(&it.reasons.join("; ")))
        };
        let mut blocks = vec![[judged("Risk", &self.risk), judged("Confidence", &self.confidence)].join("\n")];
        blocks.extend(self.sections.to_markdown());
        if !self.test_commands.is_empty() {
            blocks.extend(["To run the tests:".to_owned(), markdown::block("sh", &self.test_commands).join("\n")]);
        }
        Some(blocks)
    }

    fn shrink_from(&mut self, bytes: usize) -> bool {
        self.sections.shrink(bytes.saturating_sub(BUDGET))
    }

    fn omitted(&self) -> Vec<Omitted> {
        self.sections.omitted()
    }
}
