//! What is asked of `tsserver` itself, through the command that typescript-language-server has for that.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::{Value, json};

use crate::connection::Connection;
use crate::diagnostics::{Code, Finding};
use crate::error::{Error, Result};
use crate::heard::{Doubt, RequestId};
use crate::location::{Point, Range, relative, uri_of};
use crate::session::{Clock, Session, parse};

const EXECUTE: &str = "workspace/executeCommand";
const MAX_LOADED: usize = 30;
const OUTPUT_FOLDERS: [&str; 4] = ["build", "coverage", "dist", "out"];

#[derive(Deserialize)]
struct Response<T> {
    body: T,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Project {
    file_names: Vec<PathBuf>,
}

#[derive(Deserialize)]
struct Problem {
    start: Place,
    end: Place,
    text: String,
    category: String,
    code: Option<Code>,
}

#[derive(Deserialize)]
struct Place {
    line: usize,
    offset: usize,
}

fn command(arguments: &Value) -> Value {
    json!({"command": "typescript.tsserverRequest", "arguments": arguments})
}

/// What the server publishes comes in rounds with no end marked, and not at all where nothing has changed.
pub(crate) fn request_diagnostics(connection: &mut Connection, uri: &str) -> Vec<RequestId> {
    let kinds = ["syntacticDiagnosticsSync", "semanticDiagnosticsSync"];
    kinds.map(|kind| connection.request(EXECUTE, command(&json!([kind, {"file": uri}])))).into()
}

pub(crate) fn findings(connection: &Connection, answer: Value) -> Result<Vec<Finding>> {
    let point = |Place { line, offset }| Point::counted_from_one(line, offset);
    let finding = |Problem { start, end, text, category, code }| Finding {
        range: Range { start: point(start), end: point(end) },
        severity: Some(match category.as_str() {
            "warning" => 2,
            "message" => 3,
            "suggestion" => 4,
            _ => 1,
        }),
        message: text,
        source: Some("typescript".to_owned()),
        code,
    };
    Ok(parse::<Response<Vec<Problem>>>(connection, answer)?.body.into_iter().map(finding).collect())
}

/// `tsserver` watches folders itself, and takes a second or more to notice a file that comes or goes.
pub(crate) fn reload(session: &mut Session, clock: Clock) -> Result<()> {
    let reload = command(&json!(["reloadProjects", {}, {"expectsResult": false}]));
    match session.ask::<Value>(EXECUTE, &reload, clock) {
        // Older versions of `tsserver` never answer this. Told not to wait, the server passes it on and then fails.
        Ok(_) | Err(Error::Refused { .. }) => Ok(()),
        Err(error) => Err(error),
    }
}

/// References are sought only in the projects of open files. This opens a file in each other project that spells
/// `name`, and gives those for which there was no room.
pub(crate) fn load_users(session: &mut Session, path: &Path, name: &str, clock: Clock) -> Result<Vec<Doubt>> {
    let mut covered: HashSet<_> = project_files(session, path, clock)?.collect();
    let language = session.connection.language;
    let is_output = |file: &str| file.split('/').any(|part| OUTPUT_FOLDERS.contains(&part)) || file.contains(".min.");
    let spells_name = |path: &Path| {
        seamline_decode::read(path, None).is_ok_and(|text| text.split(|c| !is_in_name(c)).any(|word| word == name))
    };
    let others = session.listing.paths().filter(|path| language.id_of(path).is_some() && !covered.contains(*path));
    let named = others.filter_map(|path| Some((path.to_owned(), relative(&session.root, path)?)));
    let users: Vec<_> = named.filter(|(path, file)| !is_output(file) && spells_name(path)).collect();
    let (mut loaded, mut doubts) = (0, Vec::new());
    for (path, file) in users {
        if covered.contains(&path) {
            continue;
        }
        if loaded < MAX_LOADED {
            loaded += 1;
            session.documents.show_saved(&session.connection, &path);
            covered.extend(project_files(session, &path, clock)?);
        } else {
            doubts.push(Doubt { file, reason: format!("spells `{name}`, and is in no project that is loaded") });
        }
    }
    Ok(doubts)
}

fn project_files(session: &mut Session, path: &Path, clock: Clock) -> Result<impl Iterator<Item = PathBuf> + use<>> {
    let info = command(&json!(["projectInfo", {"file": uri_of(path), "needFileNameList": true}]));
    Ok(session.ask::<Response<Project>>(EXECUTE, &info, clock)?.body.file_names.into_iter())
}

pub(crate) fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '$')
}
