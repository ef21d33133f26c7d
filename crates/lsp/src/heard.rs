//! What a server has said: its answers, its diagnostics, and how it is getting on.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::path::{Path, PathBuf};
use std::time::Instant;

use serde_json::{Value, json};

use crate::error::{Error, Result};
use crate::language::{Dialect, Language};
use crate::location::{path_of, relative};

pub(crate) const METHOD_NOT_FOUND: i64 = -32601;
/// As a message's type, and as a diagnostic's severity.
const ERROR: u8 = 1;
const KEPT_LINES: usize = 5;
const MAX_QUOTED_CHARS: usize = 300;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct RequestId(pub(crate) u64);

/// A reason why an answer could be short.
#[derive(Debug, PartialEq)]
pub struct Doubt {
    /// Relative to the root, which is `.`.
    pub file: String,
    pub reason: String,
}

pub(crate) struct Publication {
    pub(crate) diagnostics: Value,
    pub(crate) version: Option<u64>,
    pub(crate) at: Instant,
}

pub(crate) struct Heard {
    language: &'static Language,
    /// `None` while it is awaited.
    answers: HashMap<RequestId, Option<Result<Value>>>,
    pub(crate) published: BTreeMap<PathBuf, Publication>,
    has_started: bool,
    /// The title and first message of each task in progress, by its token.
    tasks: BTreeMap<String, (String, String)>,
    failure: Option<String>,
    /// Since when the server has owed an answer and said nothing.
    pub(crate) silent_since: Option<Instant>,
    pub(crate) ended: Option<String>,
    last_words: VecDeque<String>,
    /// Whether its standard error has been read to the end.
    pub(crate) has_all_words: bool,
}

impl Heard {
    pub(crate) fn new(language: &'static Language) -> Self {
        Self {
            language,
            answers: HashMap::new(),
            published: BTreeMap::new(),
            has_started: matches!(language.dialect, Dialect::Plain | Dialect::Tsserver),
            tasks: BTreeMap::new(),
            failure: None,
            silent_since: None,
            ended: None,
            last_words: VecDeque::new(),
            has_all_words: false,
        }
    }

    pub(crate) fn expect(&mut self, id: RequestId) {
        self.answers.insert(id, None);
    }

    /// Whether the answer was still awaited.
    pub(crate) fn forget(&mut self, id: RequestId) -> bool {
        matches!(self.answers.remove(&id), Some(None))
    }

    pub(crate) fn take_answer(&mut self, id: RequestId) -> Option<Result<Value>> {
        let answer = self.answers.get_mut(&id)?.take()?;
        self.answers.remove(&id);
        Some(answer)
    }

    /// Gives the response, if the message is a request.
    pub(crate) fn receive(&mut self, message: Value) -> Option<Value> {
        let Value::Object(mut message) = message else { return None };
        self.silent_since = None;
        let mut take = |key| message.remove(key).unwrap_or_default();
        match (take("method"), take("id")) {
            (Value::String(method), Value::Null) => self.hear(&method, &take("params")),
            (Value::String(method), id) => return Some(respond(&id, &method, &take("params"))),
            (_, id) => {
                let (server, error) = (self.language.server, take("error"));
                let refusal = error["code"].as_i64().map(|code| Error::Refused {
                    server,
                    code,
                    message: quoted(text(&error["message"])),
                });
                *self.answers.get_mut(&RequestId(id.as_u64()?))? =
                    Some(refusal.map_or_else(|| Ok(take("result")), Err));
            }
        }
        None
    }

    fn hear(&mut self, method: &str, params: &Value) {
        let message = text(&params["message"]);
        match (method, self.language.dialect) {
            ("textDocument/publishDiagnostics", _) => {
                let (diagnostics, version) = (params["diagnostics"].clone(), params["version"].as_u64());
                let publication = Publication { diagnostics, version, at: Instant::now() };
                self.published.extend(path_of(text(&params["uri"])).map(|path| (path, publication)));
            }
            ("$/progress", _) => {
                let (token, value) = (params["token"].to_string(), &params["value"]);
                match text(&value["kind"]) {
                    "begin" => self.tasks.insert(token, (text(&value["title"]).into(), text(&value["message"]).into())),
                    "end" => self.tasks.remove(&token),
                    _ => None,
                };
            }
            ("language/status", Dialect::Jdtls) => match text(&params["type"]) {
                "ServiceReady" => self.has_started = true,
                "Error" => self.failure = Some(quoted(message)),
                _ => {}
            },
            ("window/logMessage", Dialect::Pyright) => {
                let is_count = message.starts_with("Found ") && message.contains(" source file");
                self.has_started |= is_count || message.starts_with("No source files found");
            }
            // The server outlives its `tsserver`, and then finds nothing, whatever is asked.
            ("window/logMessage", Dialect::Tsserver) if message.contains("[tsserver] Exited") => {
                self.end(quoted(message));
            }
            _ => {}
        }
    }

    pub(crate) fn is_loading(&self) -> bool {
        let loads = |title: &str| self.language.loading_tasks.iter().any(|start| title.starts_with(start));
        !self.has_started || self.tasks.values().any(|(title, _)| loads(title))
    }

    /// What the server could not load. It answers all the same, from the rest.
    pub(crate) fn doubts(&self, root: &Path) -> Vec<Doubt> {
        let doubt =
            |file, what: &str| Doubt { file, reason: format!("{} says: {}", self.language.server, quoted(what)) };
        // gopls shows a failure as a task that does not end.
        let failed_tasks = self.tasks.values().filter(|(title, _)| title.starts_with("Error"));
        let failures = failed_tasks.map(|(title, message)| format!("{title}: {message}")).chain(self.failure.clone());
        let build_files = self.published.iter().filter(|(path, _)| self.language.is_build_file(path));
        let broken = build_files.filter_map(|(path, publication)| {
            let error = publication.diagnostics.as_array()?.iter().find(|it| it["severity"] == ERROR)?;
            Some(doubt(relative(root, path)?, text(&error["message"])))
        });
        failures.map(|failure| doubt(".".to_owned(), &failure)).chain(broken).collect()
    }

    pub(crate) fn end(&mut self, cause: String) {
        self.ended.get_or_insert(cause);
    }

    pub(crate) fn remember(&mut self, line: &str) {
        if self.last_words.len() == KEPT_LINES {
            self.last_words.pop_front();
        }
        self.last_words.extend(Some(quoted(line)).filter(|line| !line.is_empty()));
    }

    pub(crate) fn cause_of_end(&self) -> String {
        let cause = self.ended.as_deref().unwrap_or_default();
        let words: Vec<&str> = self.last_words.iter().map(String::as_str).collect();
        if words.is_empty() { format!("{cause}.") } else { format!("{cause}. It last wrote: {}", words.join(" | ")) }
    }
}

/// Whatever would change the project, such as `workspace/applyEdit`, is refused.
fn respond(id: &Value, method: &str, params: &Value) -> Value {
    let result = match method {
        "workspace/configuration" => vec![Value::Null; params["items"].as_array().map_or(0, Vec::len)].into(),
        "client/registerCapability"
        | "client/unregisterCapability"
        | "window/showMessageRequest"
        | "window/workDoneProgress/create"
        | "workspace/diagnostic/refresh" => Value::Null,
        _ => return json!({"jsonrpc": "2.0", "id": id, "error": {"code": METHOD_NOT_FOUND, "message": method}}),
    };
    json!({"jsonrpc": "2.0", "id": id, "result": result})
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn quoted(text: &str) -> String {
    text.trim().lines().next().unwrap_or_default().chars().take(MAX_QUOTED_CHARS).collect()
}
