//! The envelope of every reply: its outcome, its two renderings and its size.

use seamline_model::Generation;
use serde::Serialize;

use crate::facts::Facts;
use crate::failure::{Cause, Failure, Result};
use crate::graph::Graph;
use crate::host::{Context, Host, Need};
use crate::lookup::Candidates;
use crate::notes::{GapRow, Hint, Notes, Omitted};
use crate::row::NodeRef;
use crate::spelling::short_sha;
use crate::text::{Names, Text, joined};
use crate::tools::Suggestions;
use crate::{markdown, mermaid};

/// The most bytes in a reply whose caller did not ask for a size.
pub(crate) const BUDGET: usize = 10_000;
pub(crate) const LISTED_GAPS: usize = 10;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Json,
    Text,
    /// Text, for a reply that has no diagram.
    Mermaid,
    /// Text, for a reply that has no such form.
    Markdown,
}

/// A rendered reply.
#[derive(Debug)]
pub struct Reply {
    pub success: bool,
    /// Whether the call was answered. A check that fails has been.
    pub has_answer: bool,
    /// Without a final line break.
    pub text: String,
    pub facts: Facts,
}

/// The first that fits is given.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::Display, strum::VariantNames)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Outcome {
    Error,
    Unsupported,
    Ambiguous,
    Stale,
    Partial,
    EmptyVerified,
    Complete,
}

/// A tool's own part of a reply. Its fields become the reply's keys.
pub(crate) trait Body: Serialize {
    /// Whether the answer is that there is nothing.
    fn is_empty(&self) -> bool;

    /// The message of an answer that is itself a failure, as that of a check can be.
    fn failure(&self) -> Option<String> {
        None
    }

    /// The answer in a phrase, for the first line of the text.
    fn headline(&self, names: &Names) -> String;

    fn write(&self, text: &mut Text);

    /// Drops a little of what matters least, because the reply is over its budget. False if nothing more may go.
    fn shrink(&mut self) -> bool {
        false
    }

    /// The same, for a body that saves work by knowing the size of the reply.
    fn shrink_from(&mut self, _bytes: usize) -> bool {
        self.shrink()
    }

    /// In Mermaid's language.
    fn diagram(&self, _: &Names) -> Option<String> {
        None
    }

    /// The blocks under the headline.
    fn markdown(&self) -> Option<Vec<String>> {
        None
    }

    /// What the body itself has cut.
    fn omitted(&self) -> Vec<Omitted> {
        Vec::new()
    }
}

#[derive(Serialize)]
struct Envelope<'a, B> {
    success: bool,
    outcome: Outcome,
    generation: Generation,
    #[serde(skip_serializing_if = "Option::is_none")]
    repo_commit_sha: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<&'a str>,
    #[serde(flatten)]
    body: &'a B,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    omitted: Vec<Omitted>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    gaps: &'a [GapRow],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    hints_structured: &'a [Hint],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    advisories: &'a [String],
}

/// Runs a tool and renders what it gives. A damaged index is rebuilt, and the tool run once more.
pub(crate) fn respond<B: Body>(
    host: &dyn Host,
    format: Format,
    failure_status: Option<&'static str>,
    words: &[&str],
    tool: impl Fn(&Context, &mut Notes) -> Result<B>,
) -> Reply {
    let attempt = |rebuild| {
        let (context, mut notes) = (Context::new(host, Need { rebuild, words }), Notes::default());
        let answer = tool(&context, &mut notes);
        (context, notes, answer)
    };
    let (context, notes, answer) = match attempt(false) {
        (context, _, Err(Failure { cause: Cause::DamagedIndex, .. })) => {
            drop(context);
            attempt(true)
        }
        first => first,
    };
    match answer {
        Ok(body) => match body.failure() {
            None => render(&context, None, notes, body, format),
            message => render(&context, Some(Outcome::Error), Notes { message, ..notes }, body, format),
        },
        Err(failure) => refuse(&context, notes, failure, failure_status, format),
    }
}

impl Failure {
    pub fn into_reply(self, host: &dyn Host, format: Format) -> Reply {
        refuse(&Context::new(host, Need::default()), Notes::default(), self, None, format)
    }
}

fn refuse(
    context: &Context,
    mut notes: Notes,
    failure: Failure,
    status: Option<&'static str>,
    format: Format,
) -> Reply {
    let outcome = failure.outcome();
    if matches!(failure.cause, Cause::NotIndexedYet) {
        notes.gaps.push(GapRow { file: ".".into(), line: 1, reason: "not indexed yet".into() });
    }
    notes.message = Some(failure.message);
    render(context, Some(outcome), notes, Refusal::new(failure.cause, status), format)
}

fn render<B: Body>(context: &Context, failed: Option<Outcome>, mut notes: Notes, mut body: B, format: Format) -> Reply {
    let graph = context.opened_graph();
    let repo_commit_sha = graph.and_then(Graph::sha);
    // A commit's graph is a cache, whose own count of updates would mean nothing to the caller.
    let current = graph.filter(|_| repo_commit_sha.is_none());
    let corpus = notes.corpus.take();
    let (generation, changed_files) = match &corpus {
        Some(corpus) => (corpus.generation, &corpus.changed_files[..]),
        None => (
            current.map_or_else(|| context.host.generation(), |graph| graph.generation()),
            graph.map_or(&[][..], |graph| &graph.view.changed_files),
        ),
    };
    if let Some(notice) = graph.and_then(|graph| graph.view.notice.clone()) {
        notes.advisories.insert(0, notice);
        notes.advisories.truncate(Notes::MOST);
    }
    let delay = graph.and_then(|graph| graph.view.delay.as_deref());
    if let Some(delay) = delay {
        notes.message = Some(notes.message.map_or_else(|| delay.to_owned(), |message| format!("{message} {delay}")));
    }
    if let Some(sha) = repo_commit_sha {
        notes.hints.retain_mut(|hint| hint.aim_at(sha));
    }
    notes.omit("gaps_in_tests", notes.gaps_in_tests.len(), "set include_tests");
    let outcome = match failed {
        Some(outcome) => outcome,
        None if !changed_files.is_empty() => Outcome::Stale,
        None if !notes.gaps.is_empty() => Outcome::Partial,
        None if body.is_empty() && notes.omitted.is_empty() => Outcome::EmptyVerified,
        None => Outcome::Complete,
    };
    let success = outcome > Outcome::Ambiguous;
    let remedy = if corpus.is_some() { "run `seamline corpus build`" } else { "run `seamline index`" };
    list_gaps(&mut notes, changed_files, if delay.is_some() { "ask again" } else { remedy });
    let names = Names::new(graph);
    let mut facts = Facts { outcome: outcome.to_string(), walk: notes.walk.take(), ..Facts::default() };
    loop {
        let envelope = Envelope {
            success,
            outcome,
            generation,
            repo_commit_sha,
            message: notes.message.as_deref(),
            body: &body,
            omitted: body.omitted().into_iter().chain(notes.omitted.iter().cloned()).collect(),
            gaps: &notes.gaps,
            hints_structured: &notes.hints,
            advisories: &notes.advisories,
        };
        let text = match format {
            Format::Json => serde_json::to_string(&envelope).expect("a reply has only strings for keys"),
            Format::Text => envelope.to_text(&names),
            Format::Mermaid => envelope.to_diagram(&names).unwrap_or_else(|| envelope.to_text(&names)),
            Format::Markdown => envelope.to_markdown(&names).unwrap_or_else(|| envelope.to_text(&names)),
        };
        if text.len() < BUDGET || !body.shrink_from(text.len()) {
            return Reply { success, has_answer: success || body.failure().is_some(), text, facts };
        }
        facts.was_shrunk = true;
    }
}

fn list_gaps(notes: &mut Notes, changed_files: &[String], remedy: &str) {
    notes.gaps.sort();
    notes.gaps.dedup();
    let total = changed_files.len() + notes.gaps.len();
    let changed = |file: &String| GapRow { file: file.clone(), line: 1, reason: "changed since it was indexed".into() };
    notes.gaps = changed_files.iter().map(changed).chain(notes.gaps.drain(..)).take(LISTED_GAPS).collect();
    let how = match changed_files {
        [] => notes.way_to_gaps.unwrap_or("`seamline export` has them all"),
        _ => remedy,
    };
    notes.omit("gaps", total - notes.gaps.len(), how);
}

impl<B: Body> Envelope<'_, B> {
    /// The outcome, and what it was read from.
    fn standing(&self) -> String {
        match self.repo_commit_sha {
            Some(sha) => format!("{}, commit {}", self.outcome, short_sha(sha)),
            None => format!("{}, generation {}", self.outcome, self.generation.0),
        }
    }

    /// What a picture can't show follows it in comments.
    fn to_diagram(&self, names: &Names) -> Option<String> {
        let gaps = self.gaps.iter().map(|gap| format!("gap in {}, line {}, {}", gap.file, gap.line, gap.reason));
        let omitted = self.omitted.iter().map(|it| format!("omitted {} {}", it.count, it.what.replace('_', " ")));
        let comments = [self.standing()].into_iter().chain(gaps).chain(omitted).chain(self.advisories.iter().cloned());
        Some(comments.fold(self.body.diagram(names)?, |text, comment| text + "\n  %% " + &mermaid::escaped(&comment)))
    }

    fn to_markdown(&self, names: &Names) -> Option<String> {
        let mut blocks = vec![format!("## Seamline: {}", markdown::prose(&self.body.headline(names)))];
        let label = if self.success { "Note" } else { "Result" };
        blocks.extend(self.message.map(|message| format!("**{label}:** {}", markdown::prose(message))));
        blocks.extend(self.body.markdown()?);
        if !self.gaps.is_empty() {
            let gaps = self.gaps.iter().map(|GapRow { file, line, reason }| {
                format!("- {}: {}", markdown::code(&format!("{file}:{line}")), markdown::prose(reason))
            });
            let more = self.omitted.iter().filter(|it| it.what == "gaps").map(|it| format!("- and {} more", it.count));
            blocks.extend(["### Gaps, which could add to this".to_owned(), joined(gaps.chain(more), "\n")]);
        }
        blocks.extend(self.advisories.iter().map(|advisory| format!("**Note:** {}", markdown::prose(advisory))));
        Some(blocks.join("\n\n"))
    }

    fn to_text(&self, names: &Names) -> String {
        let mut text = Text::new(names);
        if self.success {
            text.line(format_args!("{} [{}]", self.body.headline(names), self.standing()));
            text.lines(self.message);
        } else {
            text.line(format_args!("{}: {}", self.outcome, self.message.unwrap_or_default()));
        }
        self.body.write(&mut text);
        if !self.gaps.is_empty() {
            text.line("gaps:");
            text.gaps(self.gaps);
        }
        for Omitted { what, count, how } in &self.omitted {
            text.line(format_args!("omitted {}: {count} ({how})", what.replace('_', " ")));
        }
        text.lines(self.advisories.iter().map(|advisory| format!("note: {advisory}")));
        // Beside rows, most hints only repeat what they show.
        let hints = self.hints_structured.iter().filter(|hint| hint.is_prominent || self.body.is_empty());
        text.lines(hints.map(|it| format!("try: {} {} ({})", it.tool, it.args, it.reason)));
        text.finish()
    }
}

/// The body of a failure.
#[derive(Default, Serialize)]
struct Refusal {
    #[serde(skip_serializing_if = "Option::is_none")]
    status: Option<&'static str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    near_matches: Vec<NodeRef>,
    #[serde(flatten)]
    candidates: Option<Candidates>,
    #[serde(rename = "candidates", skip_serializing_if = "Vec::is_empty")]
    projects: Vec<ProjectCandidate>,
    #[serde(flatten)]
    suggestions: Option<Suggestions>,
    /// Present where the answer is not a failure, only not there yet.
    #[serde(skip_serializing_if = "Option::is_none")]
    results: Option<[(); 0]>,
}

#[derive(Serialize)]
struct ProjectCandidate {
    project: String,
}

impl Refusal {
    fn new(cause: Cause, status: Option<&'static str>) -> Self {
        match cause {
            Cause::UnknownName { near_matches } => Self { status, near_matches, ..Self::default() },
            Cause::Ambiguous(candidates) => Self { status, candidates: Some(candidates), ..Self::default() },
            Cause::AmbiguousProject(paths) => Self {
                status,
                projects: paths.into_iter().map(|project| ProjectCandidate { project }).collect(),
                ..Self::default()
            },
            Cause::Corpus(suggestions) => Self { status, suggestions: Some(suggestions), ..Self::default() },
            Cause::NotIndexedYet => Self { status, results: Some([]), ..Self::default() },
            _ => Self { status, ..Self::default() },
        }
    }
}

impl Body for Refusal {
    fn is_empty(&self) -> bool {
        false
    }

    fn headline(&self, _: &Names) -> String {
        "No answer yet".to_owned()
    }

    fn write(&self, text: &mut Text) {
        text.lines(self.projects.iter().map(|candidate| &candidate.project));
        text.near_matches(&self.near_matches);
        self.suggestions.iter().for_each(|suggestions| suggestions.write(text));
        text.nodes(self.candidates.iter().flat_map(Candidates::nodes));
    }

    fn shrink(&mut self) -> bool {
        self.candidates.as_mut().is_some_and(Candidates::shrink)
    }

    fn omitted(&self) -> Vec<Omitted> {
        self.candidates.iter().filter_map(Candidates::omitted).collect()
    }
}
