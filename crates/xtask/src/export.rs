//! Reads the methods, calls and unresolved sites of `seamline export --format jsonl`.

use std::collections::HashMap;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use serde::Deserialize;

use crate::process;

pub(crate) struct Call {
    pub file: String,
    pub line: u32,
    pub callee_file: String,
    pub callee_line: u32,
    pub name: String,
}

pub(crate) struct Site {
    pub file: String,
    pub line: u32,
    pub name: String,
}

/// A method that is written in the source, outside tests.
#[derive(Default)]
pub(crate) struct Method {
    pub id: String,
    /// That of the first type in its file.
    pub type_id: String,
    pub fqn: String,
    pub name: String,
    pub file: String,
    pub line: u32,
    pub end_line: u32,
}

#[derive(Default)]
pub(crate) struct Export {
    pub methods: Vec<Method>,
    /// Only those whose two ends have a file.
    pub calls: Vec<Call>,
    pub unresolved: Vec<Site>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Record {
    id: Option<String>,
    kind: String,
    symbol_kind: String,
    synthetic: bool,
    is_test: bool,
    fqn: String,
    file: Option<String>,
    line: u32,
    end_line: u32,
    callee_simple: String,
    edge_type: String,
    from: String,
    to: String,
    call_site_line: u32,
}

impl Export {
    /// `seamline` is the binary with its environment. The export stays in `file`.
    pub(crate) fn run(mut seamline: Command, root: &Path, file: &Path) -> Result<Self> {
        seamline.args(["export", "--format", "jsonl", "--root"]).arg(root);
        process::output(seamline.stdout(File::create(file)?))?;
        Self::read(BufReader::new(File::open(file)?)).with_context(|| format!("cannot read {}", file.display()))
    }

    pub(crate) fn read(input: impl BufRead) -> Result<Self> {
        let mut export = Self::default();
        let mut nodes = HashMap::new();
        let (mut edges, mut first_types) = (Vec::new(), HashMap::new());
        for (index, line) in input.lines().enumerate() {
            let line = line?;
            // Most lines are other edges, which need not be parsed.
            if line.contains("\"edge_type\"") && !line.contains("\"CALLS\"") {
                continue;
            }
            let record: Record = serde_json::from_str(&line).with_context(|| format!("in line {}", index + 1))?;
            match (record.id, record.file) {
                (_, Some(file)) if record.kind == "unresolved_call_site" => {
                    export.unresolved.push(Site { file, line: record.line, name: record.callee_simple });
                }
                _ if record.edge_type == "CALLS" => edges.push((record.from, record.to, record.call_site_line)),
                (Some(id), Some(file)) => {
                    let member = record.fqn.rsplit('#').next().and_then(|member| member.rsplit("::").next());
                    let member = member.and_then(|member| member.split(['(', '~']).next());
                    let name = member.unwrap_or_default().to_owned();
                    if ["class", "interface", "enum", "record"].contains(&&*record.symbol_kind) {
                        first_types.entry(file.clone()).or_insert_with(|| id.clone());
                    }
                    if record.symbol_kind == "method" && !record.synthetic && !record.is_test {
                        export.methods.push(Method {
                            id: id.clone(),
                            type_id: String::new(),
                            fqn: record.fqn,
                            name: name.clone(),
                            file: file.clone(),
                            line: record.line,
                            end_line: record.end_line,
                        });
                    }
                    nodes.insert(id, Site { file, line: record.line, name });
                }
                _ => {}
            }
        }
        for method in &mut export.methods {
            method.type_id = first_types.get(&method.file).cloned().unwrap_or_default();
        }
        export.calls.extend(edges.iter().filter_map(|(from, to, line)| {
            let (file, callee) = (nodes.get(from)?.file.clone(), nodes.get(to)?);
            let (callee_file, name) = (callee.file.clone(), callee.name.clone());
            Some(Call { file, line: *line, callee_file, callee_line: callee.line, name })
        }));
        Ok(export)
    }
}
