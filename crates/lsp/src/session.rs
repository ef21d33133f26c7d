//! One run of one server: its start, what it is told, and the time that it is given.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::connection::Connection;
use crate::diagnostics::{self, Finding};
use crate::disk::{Change, Listing};
use crate::documents::Documents;
use crate::error::{Error, Result};
use crate::heard::{Doubt, RequestId};
use crate::language::{Dialect, Language};
use crate::launch::Settings;
use crate::location::uri_of;
use crate::{jdtls, tsserver};

pub(crate) const REFERENCES: &str = "textDocument/references";

/// More changed files than this, as after a checkout, restart the server.
const MAX_CHANGES: usize = 30;

/// The protocol's `ServerCancelled` and `ContentModified`, which ask for the request again.
const ASK_AGAIN: [i64; 2] = [-32802, -32801];

/// The time of one call.
#[derive(Clone, Copy)]
pub(crate) struct Clock {
    pub(crate) limit: Duration,
    pub(crate) deadline: Instant,
}

pub(crate) struct Session {
    pub(crate) connection: Connection,
    /// Comes after the connection, so that it is dropped when the server has gone.
    jdtls: Option<jdtls::Folders>,
    pub(crate) root: PathBuf,
    started: Instant,
    /// The request `initialize`, until it is answered.
    greeting: Option<RequestId>,
    /// The disk as the server knows it.
    pub(crate) listing: Listing,
    pub(crate) documents: Documents,
    /// Whether a file has been checked, which takes far longer the first time.
    is_warm: bool,
    /// Whether references have been found. Until then a server may be indexing, and jdtls does not say so.
    has_searched: bool,
}

impl Session {
    pub(crate) fn start(language: &'static Language, settings: &Settings, root: &Path, first: &Path) -> Result<Self> {
        let mut command = settings.command(language, root)?;
        let (listing, mut options) = (Listing::of(root, language), (language.options)());
        let mut jdtls = None;
        if language.dialect == Dialect::Jdtls {
            jdtls = Some(jdtls::Folders::prepare(&mut command, settings, &listing)?);
            // Where there is no build, it finds the source folder from this file.
            options["triggerFiles"] = json!([uri_of(first)]);
        }
        let mut connection = Connection::start(language, &mut command).map_err(|error| {
            let (program, install) = (command.get_program().display(), language.install);
            Error::Unsupported(format!("`{program}` cannot be started: {error}. Install it anew with {install}."))
        })?;
        let greeting = Some(connection.request("initialize", greeting(root, &options)));
        let (root, started, documents) = (root.to_owned(), Instant::now(), Documents::default());
        Ok(Self { connection, jdtls, root, started, greeting, listing, documents, is_warm: false, has_searched: false })
    }

    /// Waits for the server, and gives it the disk as it is and `text` for `path`. False if it needs a restart.
    pub(crate) fn prepare(&mut self, path: &Path, text: &str, clock: Clock) -> Result<bool> {
        self.connection.heard().silent_since.get_or_insert_with(Instant::now);
        let language = self.connection.language;
        let listing = Listing::of(&self.root, language);
        let changes = listing.changes_since(&self.listing);
        if changes.len() > MAX_CHANGES || changes.iter().any(|(path, _)| language.is_build_file(path)) {
            return Ok(false);
        }
        if let Some(greeting) = self.greeting {
            self.connection.answer(greeting, clock.deadline)?.ok_or_else(|| self.late(clock, true))?;
            self.greeting = None;
            self.connection.notify("initialized", json!({}));
            let settings = (language.options)().get("settings").cloned().unwrap_or_else(|| json!({}));
            self.connection.notify("workspace/didChangeConfiguration", json!({"settings": settings}));
        }
        let loaded = self.connection.wait(clock.deadline, |heard| (!heard.is_loading()).then_some(()))?;
        loaded.ok_or_else(|| self.late(clock, true))?;
        self.jdtls.iter().for_each(jdtls::Folders::tidy);
        self.documents.refresh(&self.connection, &changes, path);
        self.documents.show(&self.connection, path, text);
        self.listing = listing;
        if language.dialect == Dialect::Tsserver && changes.iter().any(|(_, change)| *change != Change::Changed) {
            tsserver::reload(self, clock)?;
        }
        Ok(true)
    }

    pub(crate) fn has_greeted(&self) -> bool {
        self.greeting.is_none()
    }

    pub(crate) fn ask<T: DeserializeOwned>(&mut self, method: &str, params: &Value, clock: Clock) -> Result<T> {
        loop {
            self.connection.heard().silent_since.get_or_insert_with(Instant::now);
            let id = self.connection.request(method, params.clone());
            match self.connection.answer(id, clock.deadline) {
                Ok(Some(answer)) => {
                    self.has_searched |= method == REFERENCES;
                    return parse(&self.connection, answer);
                }
                Ok(None) => {
                    self.connection.cancel(id);
                    return Err(self.late(clock, method == REFERENCES && !self.has_searched));
                }
                Err(Error::Refused { code, .. }) if ASK_AGAIN.contains(&code) && Instant::now() < clock.deadline => {
                    std::thread::sleep(Duration::from_millis(50));
                }
                Err(error) => return Err(error),
            }
        }
    }

    pub(crate) fn check(&mut self, path: &Path, text: &str, wait: Duration, clock: Clock) -> Result<Vec<Finding>> {
        let deadline = if self.is_warm { clock.deadline.min(Instant::now() + wait) } else { clock.deadline };
        let document = self.documents.show(&self.connection, path, text);
        let Some(findings) = diagnostics::check(&mut self.connection, document, deadline)? else {
            return Err(match self.late(clock, !self.is_warm) {
                Error::Late { server, .. } => Error::Checking { server },
                error => error,
            });
        };
        self.is_warm = true;
        self.connection.heard().silent_since = None;
        Ok(findings)
    }

    pub(crate) fn doubts(&self, path: &Path, clock: Clock) -> Vec<Doubt> {
        let stray = self.jdtls.as_ref().and_then(|_| jdtls::doubt_of(self, path, clock));
        self.connection.heard().doubts(&self.root).into_iter().chain(stray).collect()
    }

    /// One late answer may be a large search, which a restart would only repeat.
    fn late(&self, Clock { limit, .. }: Clock, is_starting: bool) -> Error {
        let (server, heard) = (self.connection.language.server, self.connection.heard());
        let silence = heard.silent_since.map(|since| since.elapsed()).unwrap_or_default();
        match is_starting || heard.is_loading() {
            true if silence < limit * 20 => Error::Loading { server, seconds: self.started.elapsed().as_secs() },
            false if silence < limit * 3 / 2 => Error::Late { server, milliseconds: limit.as_millis() },
            _ => Error::Hung { server },
        }
    }
}

pub(crate) fn parse<T: DeserializeOwned>(connection: &Connection, answer: Value) -> Result<T> {
    serde_json::from_value(answer).map_err(|cause| Error::Garbled { server: connection.language.server, cause })
}

/// A server watches `processId`, and leaves when that process has gone.
fn greeting(root: &Path, options: &Value) -> Value {
    let name = root.file_name().unwrap_or_default().to_string_lossy();
    json!({
        "processId": std::process::id(),
        "clientInfo": {"name": "seamline", "version": env!("CARGO_PKG_VERSION")},
        "rootUri": uri_of(root),
        "workspaceFolders": [{"uri": uri_of(root), "name": name}],
        "initializationOptions": options,
        "capabilities": {
            "general": {"positionEncodings": ["utf-16"]},
            "window": {"workDoneProgress": true},
            "workspace": {"didChangeWatchedFiles": {"dynamicRegistration": true}},
            "textDocument": {
                "hover": {"contentFormat": ["markdown", "plaintext"]},
                "publishDiagnostics": {"versionSupport": true},
                "diagnostic": {"dynamicRegistration": true},
            },
        },
    })
}
