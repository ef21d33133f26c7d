//! The servers of one root, and the four questions.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use seamline_decode::ReadError;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::diagnostics::{Diagnostic, Finding};
use crate::error::{Error, Result};
use crate::heard::Doubt;
use crate::language::{Dialect, LANGUAGES};
use crate::launch::{Environment, Settings};
use crate::location::{Location, Locator, Point, Position, Target, uri_of};
use crate::session::{Clock, REFERENCES, Session};
use crate::tsserver::{self, is_in_name};

/// Each starts when first asked, and ends when this is dropped.
pub struct Servers {
    root: PathBuf,
    settings: Settings,
    limit: Duration,
    sessions: [Mutex<Option<Session>>; LANGUAGES.len()],
}

/// A file to ask about, with its text.
pub struct Source {
    file: String,
    path: PathBuf,
    text: String,
    language: usize,
}

#[derive(Debug)]
pub struct Answer<T> {
    pub value: T,
    pub doubts: Vec<Doubt>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum OneOrMany<T> {
    Many(Vec<T>),
    One(T),
}

impl<T> OneOrMany<T> {
    fn list(found: Option<Self>) -> Vec<T> {
        found.map_or_else(Vec::new, |found| match found {
            Self::Many(items) => items,
            Self::One(item) => vec![item],
        })
    }
}

#[derive(Deserialize)]
struct Hover {
    contents: Option<OneOrMany<Markup>>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Markup {
    Plain(String),
    Code { language: String, value: String },
    Marked { value: String },
}

impl Source {
    pub fn line(&self, line: usize) -> Option<&str> {
        self.text.split('\n').nth(line)
    }

    /// The name at a position, or one that ends there.
    pub fn name_at(&self, Position { line, col }: Position) -> Option<&str> {
        let line = self.line(line)?;
        let (before, after) = line.split_at(line.char_indices().nth(col).map_or(line.len(), |(at, _)| at));
        let (start, rest) = (before.trim_end_matches(is_in_name).len(), after.trim_start_matches(is_in_name).len());
        Some(&line[start..line.len() - rest]).filter(|name| !name.is_empty())
    }

    fn params(&self, position: Position) -> Result<Value> {
        let (file, Position { line, col }) = (&self.file, position);
        let past = |what| Error::Invalid(format!("{what}. Lines and columns count from 0."));
        let last = self.text.lines().count().saturating_sub(1);
        let text = self.line(line).ok_or_else(|| past(format!("`{file}` has no line {line}: its last is {last}")))?;
        match text.chars().count() {
            length if col > length => {
                Err(past(format!("Line {line} of `{file}` has no col {col}: it ends at {length}")))
            }
            _ => Ok(json!({"textDocument": {"uri": uri_of(&self.path)}, "position": Point::new(text, position)})),
        }
    }
}

impl Servers {
    /// `root` is canonical. `limit` is the time of a call, unless the environment sets another.
    pub fn new(root: &Path, environment: Environment, limit: Duration) -> Self {
        Self { root: root.to_owned(), settings: Settings(environment), limit, sessions: Default::default() }
    }

    /// For each language, the program that would be started.
    pub fn programs(&self) -> impl Iterator<Item = (&'static str, Result<PathBuf>)> {
        let program = |language| self.settings.command(language, &self.root).map(|it| it.get_program().into());
        LANGUAGES.iter().map(move |language| (language.key, program(language)))
    }

    /// `file` is relative to the root, with `..` and links resolved. `content` stands in for its text on disk.
    pub fn source(&self, file: &str, content: Option<String>) -> Result<Source> {
        let path = self.root.join(file);
        let language = LANGUAGES.iter().position(|language| language.id_of(&path).is_some()).ok_or_else(|| {
            let known: Vec<_> =
                LANGUAGES.iter().flat_map(|it| it.extensions).map(|(extension, _)| *extension).collect();
            Error::Unsupported(format!("No language server reads `{file}`. They read: .{}.", known.join(", .")))
        })?;
        let text = match content {
            Some(content) => seamline_decode::decode(content.into_bytes(), None),
            None => seamline_decode::read(&path, None),
        };
        let text = text.map_err(|error| match error {
            ReadError::Io(error) if error.kind() == std::io::ErrorKind::NotFound => Error::Invalid(format!(
                "There is no file `{file}`. Give its path from the root, or its unsaved text as `content`."
            )),
            error => Error::Invalid(format!("`{file}` {error}.")),
        })?;
        Ok(Source { file: file.to_owned(), path, text, language })
    }

    /// In Markdown.
    pub fn hover(&self, source: &Source, position: Position) -> Result<Answer<Option<String>>> {
        let params = source.params(position)?;
        self.with_session(source, |session, clock| {
            let hover: Option<Hover> = session.ask("textDocument/hover", &params, clock)?;
            let parts = OneOrMany::list(hover.and_then(|hover| hover.contents)).into_iter().map(|part| match part {
                Markup::Code { language, value } => format!("```{language}\n{value}\n```"),
                Markup::Plain(value) | Markup::Marked { value } => value.trim().to_owned(),
            });
            let parts: Vec<_> = parts.filter(|part| !part.is_empty()).collect();
            Ok((!parts.is_empty()).then(|| parts.join("\n\n")))
        })
    }

    pub fn definition(&self, source: &Source, position: Position) -> Result<Answer<Vec<Location>>> {
        let params = source.params(position)?;
        self.with_session(source, |session, clock| {
            Ok(self.locate(source, session.ask("textDocument/definition", &params, clock)?))
        })
    }

    pub fn references(&self, source: &Source, position: Position, declaration: bool) -> Result<Answer<Vec<Location>>> {
        let mut params = source.params(position)?;
        params["context"] = json!({"includeDeclaration": declaration});
        let Answer { value: (value, unloaded), mut doubts } = self.with_session(source, |session, clock| {
            let unloaded = match (session.connection.language.dialect, source.name_at(position)) {
                (Dialect::Tsserver, Some(name)) => tsserver::load_users(session, &source.path, name, clock)?,
                _ => Vec::new(),
            };
            Ok((self.locate(source, session.ask(REFERENCES, &params, clock)?), unloaded))
        })?;
        doubts.extend(unloaded);
        Ok(Answer { value, doubts })
    }

    /// The gravest first. `wait` does not count the start of a server, nor its first check.
    pub fn diagnostics(&self, source: &Source, wait: Duration) -> Result<Answer<Vec<Diagnostic>>> {
        self.with_session(source, |session, clock| {
            let mut locator = Locator::new(&self.root, &source.path, &source.text);
            let findings = session.check(&source.path, &source.text, wait, clock)?;
            let diagnostic = |Finding { range, severity, message, source: origin, code }| {
                let location = locator.range(&source.path, range);
                Diagnostic { location, severity: severity.unwrap_or(1), message, source: origin, code }
            };
            let mut diagnostics: Vec<_> = findings.into_iter().map(diagnostic).collect();
            diagnostics.sort_by(|a, b| (a.severity, a).cmp(&(b.severity, b)));
            Ok(diagnostics)
        })
    }

    fn locate(&self, source: &Source, targets: Option<OneOrMany<Target>>) -> Vec<Location> {
        let mut locator = Locator::new(&self.root, &source.path, &source.text);
        let mut locations: Vec<_> = OneOrMany::list(targets).iter().filter_map(|it| locator.target(it)).collect();
        locations.sort();
        locations.dedup();
        locations
    }

    /// Calls to one server take turns, since each has its own text for a file.
    fn with_session<T>(&self, source: &Source, ask: impl Fn(&mut Session, Clock) -> Result<T>) -> Result<Answer<T>> {
        let (language, limit) = (&LANGUAGES[source.language], self.settings.time_limit()?.unwrap_or(self.limit));
        let clock = Clock { limit, deadline: Instant::now() + limit };
        let mut slot = self.sessions[source.language].lock().unwrap_or_else(PoisonError::into_inner);
        let mut may_retry = true;
        loop {
            let mut session = match slot.take() {
                Some(session) => session,
                None => Session::start(language, &self.settings, &self.root, &source.path)?,
            };
            let value = match session.prepare(&source.path, &source.text, clock) {
                Ok(false) if Instant::now() < clock.deadline => continue,
                Ok(false) => return Err(Error::Loading { server: language.server, seconds: 0 }),
                prepared => prepared.and_then(|_| ask(&mut session, clock)),
            };
            let answer = match value {
                Ok(value) => Ok(Answer { value, doubts: session.doubts(&source.path, clock) }),
                Err(error) => Err(error.explained_by(&session.connection.heard().doubts(&self.root))),
            };
            match answer {
                Err(Error::Crashed { .. }) if may_retry && session.has_greeted() => may_retry = false,
                Err(Error::Crashed { .. } | Error::Hung { .. }) => return answer,
                Err(Error::Refused { .. }) if !session.has_greeted() => return answer,
                _ => {
                    *slot = Some(session);
                    return answer;
                }
            }
        }
    }
}
