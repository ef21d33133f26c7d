//! The questions and edits that both tools get, chosen from the code by rule.

use std::collections::HashMap;
use std::fmt;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

use crate::export::{Export, Method};

const MAX_QUESTIONS: usize = 200;
const PROBE: &str = "benchProbe";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Edit {
    Body,
    /// Of a method with the median number of calls.
    Signature,
    /// Of the most called method.
    HotSignature,
}

pub(super) struct Workload {
    /// An even sample of the methods that are called and have a name of their own, so that asking by name, as
    /// CodeGraph does, is the same question. The most called comes first.
    pub methods: Vec<Method>,
    most_calls: usize,
}

impl Workload {
    pub(super) fn choose(seamline: Command, root: &Path, scratch_file: &Path) -> Result<Self> {
        let Export { mut methods, calls, .. } = Export::run(seamline, root, scratch_file)?;
        let declared = tally(methods.iter().map(|method| &method.name));
        let called = tally(calls.iter().map(|call| &call.name));
        methods.retain(|method| declared[&method.name] == 1 && called.contains_key(&method.name));
        methods.sort_by(|a, b| (called[&b.name], &a.fqn).cmp(&(called[&a.name], &b.fqn)));
        let first = methods.first().context("no method here has a caller; pass --rows index,memory,size,handshake")?;
        let (most_calls, step) = (called[&first.name], methods.len().div_ceil(MAX_QUESTIONS));
        Ok(Self { methods: methods.into_iter().step_by(step).collect(), most_calls })
    }

    /// For the same code in a folder of the root.
    pub(super) fn under(mut self, folder: &Path) -> Self {
        for method in &mut self.methods {
            method.file = folder.join(&method.file).to_string_lossy().into_owned();
        }
        self
    }

    pub(super) fn edited(&self, edit: Edit) -> &Method {
        &self.methods[if edit == Edit::Signature { self.methods.len() / 2 } else { 0 }]
    }

    /// The method whose callers show whether an edit has arrived.
    pub(super) fn probe(&self, edit: Edit) -> Method {
        Method {
            fqn: PROBE.to_owned(),
            name: PROBE.to_owned(),
            file: self.edited(edit).file.clone(),
            ..Method::default()
        }
    }

    /// The edited file in its `round`th state, and the name of the probe's one caller in it.
    ///
    /// Each round moves the call from one added method to the other. A signature edit also changes the parameters
    /// of an added overload of the edited method, so that all its calls must be bound again.
    pub(super) fn edit(&self, original: &[u8], edit: Edit, round: usize) -> (Vec<u8>, &'static str) {
        let names = ["benchEven", "benchOdd"];
        let (caller, idle) = (names[round % 2], names[1 - round % 2]);
        let mut members = [format!("static void {caller}() {{ {PROBE}(); }}"), format!("static void {idle}() {{}}")];
        members.sort();
        let dimensions = "[]".repeat(if edit == Edit::Body { 4 } else { 5 + round });
        let overload = format!("static void {}(byte{dimensions} unused) {{}}", self.edited(edit).name);
        // The semicolon ends the constants, should the type be an enum.
        let added = format!(";\nstatic void {PROBE}() {{}}\n{}\n{overload}\n", members.join("\n"));
        let (head, tail) = original.split_at(original.iter().rposition(|byte| *byte == b'}').unwrap_or_default());
        ([head, added.as_bytes(), tail].concat(), caller)
    }
}

fn tally<'a>(names: impl Iterator<Item = &'a String>) -> HashMap<String, usize> {
    let mut counts = HashMap::new();
    for name in names {
        *counts.entry(name.clone()).or_default() += 1;
    }
    counts
}

impl fmt::Display for Workload {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (count, Method { name, file, .. }, calls) = (self.methods.len(), self.edited(Edit::Body), self.most_calls);
        write!(f, "The queries ask about {count} methods. The most called is `{name}` in `{file}`, with {calls} calls.")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_signature_edit_changes_a_declaration() {
        let method = Method { fqn: "A#run()".into(), name: "run".into(), file: "A.java".into(), ..Method::default() };
        let workload = Workload { methods: vec![method], most_calls: 1 };
        let text = |edit, round| String::from_utf8(workload.edit(b"class A { void run() {} }", edit, round).0).unwrap();
        let declarations = |edit, round| text(edit, round).replace(" benchProbe(); ", "");
        assert_ne!(text(Edit::Body, 1), text(Edit::Body, 2));
        assert_eq!(declarations(Edit::Body, 1), declarations(Edit::Body, 2));
        assert_ne!(declarations(Edit::Signature, 1), declarations(Edit::Signature, 2));
    }
}
