//! `seamline doctor`: all that an answer rests on, each with what to do where it is amiss.

mod agents;
mod index;
mod machine;

use std::fmt::Display;

use seamline_query::Format;
use serde::Serialize;
use serde_json::json;

use crate::project::Project;

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Level {
    Ok,
    /// Something optional is not set up.
    Note,
    /// Answers may be `partial`.
    Warn,
    /// Something that was asked for does not work.
    Fail,
}

#[derive(Serialize)]
struct Finding {
    subject: &'static str,
    level: Level,
    message: String,
}

impl Level {
    fn of(self, subject: &'static str, message: impl Display) -> Finding {
        Finding { subject, level: self, message: message.to_string() }
    }
}

/// The report, and whether nothing failed.
pub(crate) fn run(project: &Project, format: Format) -> (String, bool) {
    let mut findings = vec![Level::Ok.of("version", env!("CARGO_PKG_VERSION"))];
    match project.root() {
        Ok(root) => {
            findings.push(Level::Ok.of("root", root.path().display()));
            findings.extend(index::check(project));
            findings.extend(agents::check(root.path()));
            findings.extend([machine::git(root.path()), machine::model()]);
            findings.extend(machine::language_servers(root.path()));
        }
        Err(failure) => findings.push(Level::Fail.of("root", failure)),
    }
    let success = findings.iter().all(|finding| finding.level != Level::Fail);
    if format == Format::Json {
        return (json!({ "success": success, "checks": findings }).to_string(), success);
    }
    let line = |Finding { subject, level, message }: &Finding| {
        let level = json!(level);
        format!("{:4}  {subject:12}  {}", level.as_str().unwrap_or_default(), message.replace(char::is_control, " "))
    };
    (findings.iter().map(line).collect::<Vec<_>>().join("\n"), success)
}
