//! Whether the tree can be indexed, and how much of it was read.

use seamline_query::{Format, count};
use serde_json::Value;

use super::{Finding, Level};
use crate::project::Project;

pub(super) fn check(project: &Project) -> Vec<Finding> {
    if let Err(failure) = project.workspace() {
        return vec![Level::Fail.of("settings", failure)];
    }
    let reply = seamline_query::status(project, Format::Json);
    let status: Value = serde_json::from_str(&reply.text).unwrap_or_default();
    if !reply.success {
        return vec![Level::Fail.of("index", status["message"].as_str().unwrap_or(&reply.text))];
    }
    let number = |key: &str| status["counts"][key].as_u64().unwrap_or_default() as usize;
    let listed = |key: &str| status[key].as_array().map_or(0, Vec::len);
    let (files, services) = (count(number("files"), "file"), count(listed("services"), "service"));
    let size = format!("{files}, {}, {services}", count(number("symbols"), "symbol"));
    let mut findings = vec![match (number("symbols"), status["fresh"] == true) {
        (0, _) => Level::Warn.of("index", "no source was found. Check --root, and `exclude` in seamline.toml"),
        (_, false) => Level::Warn.of("index", format!("{size}, out of date. Run `seamline index`")),
        (_, true) => Level::Ok.of("index", size),
    }];
    let notices = status["advisories"].as_array().into_iter().flatten().filter_map(Value::as_str);
    findings.extend(notices.map(|notice| Level::Note.of("index", notice)));
    if let places @ 1.. = listed("unread") {
        let message = format!("{} not read. `seamline status` lists them", count(places, "place"));
        findings.push(Level::Warn.of("coverage", message));
    }
    if let jars @ 1.. = listed("missing_dependencies") {
        let (jars, calls) = (count(jars, "jar"), count(number("unresolved_call_sites"), "call"));
        let message = format!("{jars} not in the local caches, and {calls} unresolved. A build fetches the jars");
        findings.push(if number("unresolved_call_sites") > 0 { Level::Warn } else { Level::Note }.of("jars", message));
    }
    findings
}
