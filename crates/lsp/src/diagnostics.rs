//! Gets the diagnostics of a file's present text, never those of an earlier one.

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::connection::Connection;
use crate::documents::Document;
use crate::error::{Error, Result};
use crate::heard::{Heard, METHOD_NOT_FOUND, RequestId};
use crate::language::Dialect;
use crate::location::{Location, Range, uri_of};
use crate::session::parse;
use crate::tsserver;

/// A server may publish in rounds: syntax first, and then types.
const QUIET: Duration = Duration::from_millis(300);

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Diagnostic {
    #[serde(flatten)]
    pub location: Location,
    /// 1 is an error, 2 a warning, 3 information and 4 a hint.
    pub severity: u8,
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<Code>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Code {
    Number(i64),
    Name(String),
}

/// A diagnostic as the protocol has it.
#[derive(Clone, Deserialize)]
pub(crate) struct Finding {
    pub(crate) range: Range,
    pub(crate) severity: Option<u8>,
    pub(crate) message: String,
    pub(crate) source: Option<String>,
    pub(crate) code: Option<Code>,
}

/// A check outlasts the call that began it, so that a caller can poll.
pub(crate) enum Check {
    Pulling {
        awaited: Vec<RequestId>,
        found: Vec<Finding>,
    },
    /// Until this request is answered, what is published may be about an earlier text.
    Flushing(RequestId),
    Listening {
        since: Instant,
    },
    Done(Vec<Finding>),
}

impl Check {
    fn start(connection: &mut Connection, document: &Document) -> Self {
        let uri = uri_of(&document.path);
        let awaited = match connection.language.dialect {
            Dialect::Jdtls => return Self::flush(connection, document),
            Dialect::Tsserver => tsserver::request_diagnostics(connection, &uri),
            Dialect::Plain | Dialect::Pyright => {
                vec![connection.request("textDocument/diagnostic", json!({"textDocument": {"uri": uri}}))]
            }
        };
        Self::Pulling { awaited, found: Vec::new() }
    }

    fn flush(connection: &mut Connection, document: &Document) -> Self {
        let params = json!({"textDocument": {"uri": uri_of(&document.path)}});
        Self::Flushing(connection.request("textDocument/documentSymbol", params))
    }

    pub(crate) fn cancel(&self, connection: &Connection) {
        match self {
            Self::Pulling { awaited, .. } => awaited.iter().for_each(|id| connection.cancel(*id)),
            Self::Flushing(id) => connection.cancel(*id),
            Self::Listening { .. } | Self::Done(_) => {}
        }
    }
}

/// `None` if the deadline comes first. A finished check is made again only if there is time for it.
pub(crate) fn check(
    connection: &mut Connection,
    document: &mut Document,
    deadline: Instant,
) -> Result<Option<Vec<Finding>>> {
    let earlier = document.check.take().filter(|it| !matches!(it, Check::Done(_)) || deadline <= Instant::now());
    let mut check = earlier.unwrap_or_else(|| Check::start(connection, document));
    let found = loop {
        match &mut check {
            Check::Done(found) => break Some(found.clone()),
            Check::Pulling { awaited, found } => match awaited.last().map(|id| connection.answer(*id, deadline)) {
                None => check = Check::Done(std::mem::take(found)),
                Some(Err(Error::Refused { code: METHOD_NOT_FOUND, .. })) => check = Check::flush(connection, document),
                Some(answer) => {
                    let Some(mut answer) = answer? else { break None };
                    awaited.pop();
                    found.extend(match connection.language.dialect {
                        Dialect::Tsserver => tsserver::findings(connection, answer)?,
                        _ => findings(connection, answer.get_mut("items").map(Value::take).unwrap_or_default())?,
                    });
                }
            },
            Check::Flushing(id) => match connection.answer(*id, deadline) {
                Ok(None) => break None,
                Ok(Some(_)) | Err(Error::Refused { .. }) => {
                    check = Check::Listening { since: Instant::now() };
                    document.send(connection);
                }
                Err(error) => return Err(error),
            },
            Check::Listening { since } => match listen(connection, document, *since, deadline)? {
                Some(published) => check = Check::Done(findings(connection, published)?),
                None => break None,
            },
        }
    };
    document.check = Some(check);
    Ok(found)
}

fn findings(connection: &Connection, list: Value) -> Result<Vec<Finding>> {
    Ok(parse::<Option<_>>(connection, list)?.unwrap_or_default())
}

fn listen(connection: &Connection, document: &Document, since: Instant, deadline: Instant) -> Result<Option<Value>> {
    let newer_than = |time: Instant| {
        move |heard: &mut Heard| {
            let publication = heard.published.get(&document.path)?;
            let is_current = publication.at > time && publication.version.is_none_or(|it| it == document.version);
            is_current.then(|| (publication.at, publication.diagnostics.clone()))
        }
    };
    let Some((mut at, mut diagnostics)) = connection.wait(deadline, newer_than(since))? else { return Ok(None) };
    while let Some(later) = connection.wait(deadline.min(at + QUIET), newer_than(at))? {
        (at, diagnostics) = later;
    }
    Ok((at.elapsed() >= QUIET).then_some(diagnostics))
}
