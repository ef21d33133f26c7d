//! Puts the engine's errors in words, with their place in the query.

use seamline_cypher::{Error, Problem};

use super::MOST_BYTES;
use crate::failure::Failure;
use crate::spelling::{clip, did_you_mean, quoted};

pub(super) fn explain(error: Error, query: &str) -> Failure {
    let place = error.at.and_then(|at| place(query, at)).unwrap_or_default();
    Failure::new(match *error.problem {
        Problem::Syntax(problem) => format!("Syntax error{place}: {problem}."),
        Problem::Write(clause) => {
            format!("`graph_cypher` is read-only, so the write clause {clause} is refused{place}.")
        }
        Problem::Unsupported(construct) => format!("{} is not supported{place}.", clip(&construct, 200)),
        Problem::Unknown { what, name, known } => {
            let nearest = did_you_mean(&name, known.iter().map(String::as_str));
            let known =
                if known.is_empty() { String::new() } else { format!(" Known: {}.", clip(&known.join(", "), 800)) };
            format!("Unknown {what} {}{place}.{nearest}{known}", quoted(&name))
        }
        Problem::Invalid(problem) => format!("Error in the query{place}: {}.", clip(&problem, 400)),
        Problem::OutOfMemory => format!(
            "The query was stopped at its memory limit of {} MB. Narrow its MATCH, or add a LIMIT.",
            MOST_BYTES >> 20
        ),
        Problem::Stopped => "The query was stopped.".to_owned(),
    })
}

fn place(query: &str, at: usize) -> Option<String> {
    let (before, after) = query.split_at_checked(at)?;
    let (line, column) = (before.split('\n').count(), before.rsplit('\n').next()?.chars().count() + 1);
    let near = after.lines().next().map_or_else(|| "the end".to_owned(), |rest| quoted(&clip(rest, 30)));
    Some(format!(" at line {line}, column {column} ({near})"))
}
