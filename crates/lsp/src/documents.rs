//! The files that are open in a server, and the text that it has for each.

use std::path::{Path, PathBuf};

use serde_json::json;

use crate::connection::Connection;
use crate::diagnostics::Check;
use crate::disk::Change;
use crate::location::uri_of;

/// Files stay open, since a server may unload a project along with its last file.
const MAX_OPEN: usize = 64;

pub(crate) struct Document {
    pub(crate) path: PathBuf,
    text: String,
    pub(crate) version: u64,
    /// Dropped whenever any file changes.
    pub(crate) check: Option<Check>,
}

impl Document {
    /// Sends the text as a new version.
    pub(crate) fn send(&mut self, connection: &Connection) {
        self.version += 1;
        let document = json!({"uri": uri_of(&self.path), "version": self.version});
        connection.notify(
            "textDocument/didChange",
            json!({"textDocument": document, "contentChanges": [{"text": self.text}]}),
        );
    }

    fn close(self, connection: &Connection) {
        self.check.iter().for_each(|check| check.cancel(connection));
        connection.notify("textDocument/didClose", json!({"textDocument": {"uri": uri_of(&self.path)}}));
    }
}

/// The one that was used last is at the end.
#[derive(Default)]
pub(crate) struct Documents(Vec<Document>);

impl Documents {
    /// Makes the server see the disk as it is, but for `current`, which the caller shows next.
    pub(crate) fn refresh(&mut self, connection: &Connection, changes: &[(PathBuf, Change)], current: &Path) {
        if !changes.is_empty() {
            let events = changes.iter().map(|(path, change)| json!({"uri": uri_of(path), "type": *change as u8}));
            connection.notify("workspace/didChangeWatchedFiles", json!({"changes": events.collect::<Vec<_>>()}));
            self.drop_checks(connection);
        }
        // Most servers act on those events in their own time, but on an opened file before the next request.
        let written = changes.iter().filter(|(_, change)| *change != Change::Deleted).map(|(path, _)| path.clone());
        let paths: Vec<_> = self.0.iter().map(|document| document.path.clone()).chain(written).collect();
        for path in paths.iter().filter(|path| *path != current) {
            self.show_saved(connection, path);
        }
    }

    pub(crate) fn show_saved(&mut self, connection: &Connection, path: &Path) {
        if let Ok(text) = seamline_decode::read(path, None) {
            self.show(connection, path, &text);
        } else if let Some(document) = self.remove(path) {
            document.close(connection);
            self.drop_checks(connection);
        }
    }

    pub(crate) fn show(&mut self, connection: &Connection, path: &Path, text: &str) -> &mut Document {
        let document = match self.remove(path) {
            Some(document) if document.text == text => document,
            known => {
                self.drop_checks(connection);
                let version = known.as_ref().map_or(0, |known| known.version);
                let mut document = Document { path: path.to_owned(), text: text.to_owned(), version, check: None };
                if let Some(known) = known {
                    known.check.iter().for_each(|check| check.cancel(connection));
                    document.send(connection);
                } else {
                    let id = connection.language.id_of(path);
                    let opened = json!({"uri": uri_of(path), "languageId": id, "version": version, "text": text});
                    connection.notify("textDocument/didOpen", json!({"textDocument": opened}));
                }
                document
            }
        };
        if self.0.len() == MAX_OPEN {
            self.0.remove(0).close(connection);
        }
        self.0.push_mut(document)
    }

    fn remove(&mut self, path: &Path) -> Option<Document> {
        Some(self.0.remove(self.0.iter().position(|document| document.path == path)?))
    }

    fn drop_checks(&mut self, connection: &Connection) {
        self.0.iter_mut().filter_map(|document| document.check.take()).for_each(|check| check.cancel(connection));
    }
}
