//! Why a query gives no rows.

use open_cypher::Span;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug)]
pub struct Error {
    pub problem: Box<Problem>,
    /// A byte offset in the query.
    pub at: Option<usize>,
}

#[derive(Debug)]
pub enum Problem {
    Syntax(String),
    /// With the name of the clause.
    Write(&'static str),
    /// With the name of the construct.
    Unsupported(String),
    Unknown {
        what: String,
        name: String,
        known: Vec<String>,
    },
    /// A sentence without its full stop.
    Invalid(String),
    OutOfMemory,
    /// The graph failed or called a halt, and knows why.
    Stopped,
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        Self { problem: Box::new(problem), at: None }
    }
}

impl Error {
    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Problem::Invalid(message.into()).into()
    }

    pub(crate) fn unsupported(construct: impl Into<String>, span: Span) -> Self {
        Self::from(Problem::Unsupported(construct.into())).at(span)
    }

    pub(crate) fn unknown<'a>(what: impl Into<String>, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let known = known.into_iter().map(str::to_owned).collect();
        Problem::Unknown { what: what.into(), name: name.to_owned(), known }.into()
    }

    pub(crate) fn at(self, span: Span) -> Self {
        Self { at: Some(span.start), ..self }
    }
}
