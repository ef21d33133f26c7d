//! The questions, chosen from the code by rule, each with its two ways to an answer.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fmt, fs};

use anyhow::Result;
use serde_json::json;

use super::chain::Chain;
use super::step::Step;
use crate::bench::mcp::Server;
use crate::export::Method;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub(super) enum Workflow {
    Trace,
    Plan,
    Risks,
}

pub(super) struct Question {
    pub edit: Option<Edit>,
    pub call: Step,
    pub chain: Vec<Step>,
    /// How many nodes and files the workflow's reply names.
    pub facts: usize,
    /// How many of those the chain names too.
    pub found: usize,
}

impl Workflow {
    pub(super) fn tool(self) -> &'static str {
        match self {
            Self::Trace => "trace",
            Self::Plan => "get_edit_plan",
            Self::Risks => "get_change_risks",
        }
    }

    /// The first `wanted` questions that take a chain, and the count of those before them that take only one call.
    pub(super) fn sample(
        self,
        server: &mut Server,
        root: &Path,
        methods: &[Method],
        wanted: usize,
    ) -> Result<(Vec<Question>, usize)> {
        let (mut questions, mut too_easy, mut files) = (Vec::new(), 0, HashSet::new());
        for method in methods.iter().filter(|method| self != Self::Plan || files.insert(&method.file)) {
            match self.ask(server, root, method)? {
                Some(question) if question.chain.len() > 1 => questions.push(question),
                Some(_) => too_easy += 1,
                None => {}
            }
            if questions.len() == wanted {
                break;
            }
        }
        Ok((questions, too_easy))
    }

    /// None for an edit to a method that has no body.
    fn ask(self, server: &mut Server, root: &Path, method: &Method) -> Result<Option<Question>> {
        let (edit, arguments) = match self {
            Self::Trace => (None, json!({"ids": [method.id]})),
            Self::Plan => (None, json!({"paths": [method.file]})),
            Self::Risks => match with_statement(&fs::read(root.join(&method.file))?, method.end_line) {
                Some(text) => (Some(Edit { file: method.file.clone(), text }), json!({})),
                None => return Ok(None),
            },
        };
        let _edit = edit.as_ref().map(|edit| edit.apply(root)).transpose()?;
        let call = Step::Call { tool: self.tool(), arguments };
        let mut chain = Chain::towards(&serde_json::from_str(&call.run(server, root)?)?, server, root);
        match self {
            Self::Trace => chain.trace(method)?,
            Self::Plan => chain.plan(method)?,
            Self::Risks => chain.risks(method)?,
        }
        Ok(Some(Question { edit, call, facts: chain.facts(), found: chain.found(), chain: chain.into_steps() }))
    }
}

impl fmt::Display for Question {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}: the chain names {} of {}", self.call, self.found, self.facts)?;
        self.chain.iter().try_for_each(|step| writeln!(f, "  {step}"))
    }
}

pub(super) struct Edit {
    file: String,
    text: Vec<u8>,
}

/// Puts the file back when it is dropped.
pub(super) struct Undo(PathBuf, Vec<u8>);

impl Edit {
    pub(super) fn apply(&self, root: &Path) -> Result<Undo> {
        let path = root.join(&self.file);
        let original = fs::read(&path)?;
        fs::write(&path, &self.text)?;
        Ok(Undo(path, original))
    }
}

impl Drop for Undo {
    fn drop(&mut self) {
        if let Err(error) = fs::write(&self.0, &self.1) {
            eprintln!("cannot restore {}, so later figures include its edit: {error}", self.0.display());
        }
    }
}

/// Adds a statement before the brace that ends a body on this line.
fn with_statement(text: &[u8], line: u32) -> Option<Vec<u8>> {
    let mut lines = text.split_inclusive(|&byte| byte == b'\n');
    let start: usize = lines.by_ref().take(line.checked_sub(1)? as usize).map(<[u8]>::len).sum();
    let last = lines.next()?.trim_ascii_end().strip_suffix(b"}")?;
    let (head, tail) = text.split_at(start + last.len());
    Some([head, b"int benchProbe = 0; ", tail].concat())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_body_takes_a_statement() {
        let text = b"interface A {\r\n void f();\r\n default void g() { f(); }\r\n}";
        assert_eq!(with_statement(text, 2), None);
        let edited = String::from_utf8(with_statement(text, 3).unwrap()).unwrap();
        assert_eq!(edited, "interface A {\r\n void f();\r\n default void g() { f(); int benchProbe = 0; }\r\n}");
    }
}
