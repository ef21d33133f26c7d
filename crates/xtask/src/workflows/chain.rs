//! The primitive calls that name what a workflow's reply names.
//!
//! The chain is that of an agent with luck: it asks about a whole level of nodes at once, never turns a page, and
//! makes no call after the last that tells it something.

use std::collections::HashSet;
use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};

use super::step::Step;
use crate::bench::mcp::Server;
use crate::export::Method;

/// The most that `neighbors` takes.
const MAX_IDS: usize = 1000;
const MAX_ROWS: usize = 100_000;
const MAX_LEVELS: usize = 12;

/// The parts of a reply that are about the reply.
const ASIDES: [&str; 4] = ["gaps", "hints_structured", "next_steps", "omitted"];

pub(super) struct Chain<'a> {
    server: &'a mut Server,
    root: &'a Path,
    /// Ids and paths.
    facts: HashSet<String>,
    missing: HashSet<String>,
    steps: Vec<Step>,
    /// How many of the steps lead up to a fact.
    needed: usize,
    include_tests: bool,
}

impl<'a> Chain<'a> {
    pub(super) fn towards(reply: &Value, server: &'a mut Server, root: &'a Path) -> Self {
        let mut facts = HashSet::new();
        gather(reply, &mut facts);
        Self { server, root, missing: facts.clone(), facts, steps: Vec::new(), needed: 0, include_tests: false }
    }

    pub(super) fn facts(&self) -> usize {
        self.facts.len()
    }

    pub(super) fn found(&self) -> usize {
        self.facts.len() - self.missing.len()
    }

    pub(super) fn into_steps(mut self) -> Vec<Step> {
        self.steps.truncate(self.needed);
        self.steps
    }

    /// Follows only the calls that the trace shows, as if the agent knew which matter.
    pub(super) fn trace(&mut self, method: &Method) -> Result<()> {
        self.missing.retain(|fact| ![&method.id, &method.file].contains(&fact));
        let mut seen = HashSet::from([method.id.clone()]);
        let mut level = vec![method.id.clone()];
        while !level.is_empty() && !self.missing.is_empty() {
            let mut reached = self.hop(&level, "out", &["CALLS", "DECLARES_CLIENT", "DECLARES_PRODUCER"])?;
            let methods = ids(&reached, |it| it["symbol_kind"] == "method" && it["file"].is_string());
            let senders = ids(&reached, |it| it["kind"] != "symbol");
            reached.extend(self.aside(|chain| chain.hop(&methods, "in", &["OVERRIDES"]))?);
            let routes = self.aside(|chain| chain.hop(&senders, "out", &["HTTP_CALLS", "ASYNC_CALLS"]))?;
            self.aside(|chain| chain.hop(&ids(&routes, |_| true), "in", &["EXPOSES"]))?;
            level = ids(&reached, |it| is_callable(it) && it["file"].is_string());
            level.retain(|id| self.facts.contains(id) && seen.insert(id.clone()));
        }
        Ok(())
    }

    pub(super) fn plan(&mut self, method: &Method) -> Result<()> {
        self.include_tests = true;
        let types = [method.type_id.clone()];
        let mut members = self.hop(&types, "out", &["DECLARES"])?;
        let nested = ids(&members, |it| !is_callable(it) && !is_field(it));
        members.extend(self.hop(&nested, "out", &["DECLARES"])?);
        let all = [&types[..], &ids(&members, |_| true)].concat();
        self.climb(&members)?;
        self.aside(|chain| chain.hop(&all, "in", &["EXTENDS", "IMPLEMENTS", "INJECTS", "REFERENCES"]))?;
        self.aside(|chain| chain.hop(&types, "out", &["EXTENDS", "IMPLEMENTS", "INJECTS"]))?;
        for kinds in [&["CALLS"][..], &["REFERENCES", "READS_FIELD", "WRITES_FIELD"]] {
            self.aside(|chain| chain.hop(&all, "out", kinds))?;
        }
        self.aside(|chain| chain.take(Step::History(method.file.clone())))?;
        Ok(())
    }

    pub(super) fn risks(&mut self, method: &Method) -> Result<()> {
        self.include_tests = true;
        self.take(Step::Diff)?;
        let arguments = json!({"identifier": format!("{}:{}", method.file, method.line)});
        let reply: Value = serde_json::from_str(&self.take(Step::Call { tool: "resolve", arguments })?)?;
        self.climb(&[reply["node"].clone()])
    }

    /// Goes up through callers to the tests and routes above some members, and to the clients of those routes.
    fn climb(&mut self, members: &[Value]) -> Result<()> {
        let is_handler = |it: &Value| it["entry_point"] == "handler" || it["entry_point"] == "listener";
        let mut seen: HashSet<_> = ids(members, |_| true).into_iter().collect();
        let mut reached = members.to_vec();
        let fields = ids(members, is_field);
        let mut users = self.aside(|chain| chain.hop(&fields, "in", &["READS_FIELD", "WRITES_FIELD"]))?;
        for _ in 0..MAX_LEVELS {
            let routes = self.aside(|chain| chain.hop(&ids(&reached, is_handler), "out", &["EXPOSES"]))?;
            self.aside(|chain| chain.hop(&ids(&routes, |_| true), "in", &["HTTP_CALLS", "ASYNC_CALLS"]))?;
            let level = ids(&reached, |it| is_callable(it) && it["entry_point"] != "test" && !is_handler(it));
            reached = self.hop(&level, "in", &["CALLS"])?;
            reached.append(&mut users);
            reached.retain(|it| it["id"].as_str().is_some_and(|id| seen.insert(id.to_owned())));
        }
        self.steps.truncate(self.needed);
        Ok(())
    }

    /// Steps that count only if they name a fact themselves.
    fn aside<T>(&mut self, steps: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let before = self.steps.len();
        let result = steps(self)?;
        self.steps.truncate(self.needed.max(before));
        Ok(result)
    }

    /// The nodes at the other ends.
    fn hop(&mut self, ids: &[String], direction: &str, edge_types: &[&str]) -> Result<Vec<Value>> {
        let mut others = Vec::new();
        for ids in ids.chunks(MAX_IDS) {
            let mut arguments =
                json!({"ids": ids, "direction": direction, "edge_types": edge_types, "limit": MAX_ROWS});
            for (flag, is_set) in
                [("dedup_calls", edge_types.contains(&"CALLS")), ("include_tests", self.include_tests)]
            {
                if is_set {
                    arguments[flag] = true.into();
                }
            }
            let mut reply: Value = serde_json::from_str(&self.take(Step::Call { tool: "neighbors", arguments })?)?;
            others.extend(reply["results"].as_array_mut().into_iter().flatten().map(|row| row["other"].take()));
        }
        Ok(others)
    }

    fn take(&mut self, step: Step) -> Result<String> {
        let (text, before) = (step.run(self.server, self.root)?, self.missing.len());
        self.missing.retain(|fact| !text.contains(fact));
        self.steps.push(step);
        if self.missing.len() < before {
            self.needed = self.steps.len();
        }
        Ok(text)
    }
}

fn is_callable(node: &Value) -> bool {
    node["symbol_kind"] == "method" || node["symbol_kind"] == "constructor"
}

fn is_field(node: &Value) -> bool {
    node["symbol_kind"] == "field" || node["symbol_kind"] == "enum_constant"
}

/// Without repeats.
fn ids(nodes: &[Value], is_wanted: impl Fn(&Value) -> bool) -> Vec<String> {
    let mut seen = HashSet::new();
    let ids = nodes.iter().filter(|node| is_wanted(node)).filter_map(|node| node["id"].as_str());
    ids.filter(|id| seen.insert(*id)).map(str::to_owned).collect()
}

/// A test counts as its file, since any of its methods leads an agent to it.
fn gather(value: &Value, facts: &mut HashSet<String>) {
    let is_id = |text: &str| ["sym:", "route:", "client:", "producer:"].iter().any(|kind| text.starts_with(kind));
    match value {
        Value::String(text) if is_id(text) => facts.extend([text.clone()]),
        Value::Array(items) => items.iter().for_each(|item| gather(item, facts)),
        Value::Object(row) => match value["file"].as_str() {
            Some(file) if value["is_test"] == true || (value["id"].is_null() && value["fqn"].is_null()) => {
                facts.insert(file.to_owned());
            }
            _ => row.iter().filter(|(key, _)| !ASIDES.contains(&key.as_str())).for_each(|(_, it)| gather(it, facts)),
        },
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_facts_are_nodes_tests_and_files() {
        let reply = json!({
            "callers": [{"id": "sym:1", "file": "A.java"}],
            "tests": [{"id": "sym:2", "file": "ATest.java", "is_test": true}],
            "related_files": [{"file": "B.java"}],
            "gaps": [{"file": "C.java"}],
        });
        let mut facts = HashSet::new();
        gather(&reply, &mut facts);
        assert_eq!(facts, HashSet::from(["sym:1", "ATest.java", "B.java"].map(String::from)));
    }
}
