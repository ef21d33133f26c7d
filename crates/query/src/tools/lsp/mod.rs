//! The `lsp` set: questions for a language server. None of them opens the graph.

mod diagnostics;
mod hover;
mod locations;

use seamline_lsp::{Answer, Doubt, Error, Position, Servers, Source};
use serde_json::Value;

pub(super) use self::diagnostics::Diagnostics;
pub(super) use self::hover::Hover;
pub(super) use self::locations::{Definition, References};
use crate::Shape;
use crate::argument::Argument;
use crate::failure::{Cause, Failure, Result};
use crate::host::Context;
use crate::notes::{GapRow, Notes};
use crate::reply::LISTED_GAPS;
use crate::spelling::quoted;

const DEFAULT_LIMIT: usize = 100;
const MAX_PATH_BYTES: usize = 4096;

/// A file's whole text, which may be far longer than other arguments.
struct Content(String);

impl Argument for Content {
    fn shape() -> Shape {
        Shape::Text
    }

    fn decode(value: Value) -> Result<Self, String> {
        match value {
            Value::String(text) => Ok(Self(text)),
            other => String::decode(other).map(Self),
        }
    }
}

/// A file, and the servers to ask about it.
struct Subject<'h> {
    servers: &'h Servers,
    source: Source,
    file: String,
}

impl<'h> Subject<'h> {
    fn new(context: &Context<'h>, file: &str, unsaved: Option<Content>) -> Result<Self> {
        let absent = || Failure::caused(Cause::Unsupported, "This host runs no language server.");
        let servers = context.host.language_servers()?.ok_or_else(absent)?;
        let refuse =
            |problem| Failure::new(format!("{} {problem}. Give the path of a file in the root.", quoted(file)));
        if file.len() > MAX_PATH_BYTES {
            return Err(refuse("is too long"));
        }
        let file = context.host.relative(file).ok_or_else(|| refuse("leads out of the root"))?;
        let source = servers.source(&file, unsaved.map(|Content(text)| text)).map_err(|error| failure(&error))?;
        Ok(Self { servers, source, file })
    }

    /// `None` where the server has no answer yet, which is a gap and not a failure.
    fn take<T>(&self, answer: Result<Answer<T>, Error>, notes: &mut Notes) -> Result<Option<T>> {
        let gap = |Doubt { file, reason }| GapRow { file, line: 0, reason };
        let error = match answer {
            Ok(Answer { value, doubts }) => {
                notes.omit("gaps", doubts.len().saturating_sub(LISTED_GAPS), "they are like those that are listed");
                notes.gaps.extend(doubts.into_iter().take(LISTED_GAPS).map(gap));
                return Ok(Some(value));
            }
            Err(error) => error,
        };
        let (file, reason) = match error {
            Error::Loading { server, .. } => (".".to_owned(), format!("{server} is still loading")),
            Error::Checking { server } => (self.file.clone(), format!("{server} is still checking")),
            _ => return Err(failure(&error)),
        };
        notes.gaps.push(gap(Doubt { file, reason }));
        notes.message = Some(error.to_string());
        Ok(None)
    }

    /// A position that is off by one finds nothing too, and must not pass for a name without uses.
    fn explain_nothing(&self, position: Position, notes: &mut Notes) {
        let Position { line, col } = position;
        let name = self.source.name_at(position).map_or_else(|| "no name".to_owned(), quoted);
        let text = quoted(self.source.line(line).unwrap_or_default());
        notes.advise(format!("At line {line}, col {col}, counted from 0, is {name}. The line reads {text}."));
    }
}

fn failure(error: &Error) -> Failure {
    let cause = if matches!(error, Error::Unsupported(_)) { Cause::Unsupported } else { Cause::Other };
    Failure::caused(cause, error.to_string())
}
