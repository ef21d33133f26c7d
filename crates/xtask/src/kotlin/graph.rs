//! The members and calls in an export of Kotlin sources.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs;
use std::path::Path;

use anyhow::Result;
use serde_json::Value;

use super::bytecode::Callee;

#[derive(Clone, Default)]
pub(super) struct Member {
    pub fqn: String,
    pub file: String,
    pub lines: (u32, u32),
    pub is_written: bool,
    pub is_accessor: bool,
}

#[derive(Default)]
pub(super) struct Graph {
    /// Each Kotlin file, with its package in slashes.
    pub files: BTreeMap<String, String>,
    pub unread: BTreeSet<String>,
    pub members: Vec<Member>,
    /// A file, a line, and the position of the callee among the members.
    pub calls: Vec<(String, u32, usize)>,
    /// By the FQN without its parameters.
    overloads: HashMap<String, Vec<usize>>,
}

impl Graph {
    pub(super) fn read(root: &Path, export: &str) -> Result<Self> {
        let mut graph = Self::default();
        let mut texts = HashMap::new();
        for entry in walkdir::WalkDir::new(root) {
            let path = entry?.into_path();
            if path.extension().is_some_and(|extension| extension == "kt") {
                let (name, text) =
                    (path.strip_prefix(root)?.to_string_lossy().replace('\\', "/"), fs::read_to_string(&path)?);
                let package = text.lines().find_map(|line| line.strip_prefix("package ")).unwrap_or_default();
                graph.files.insert(name.clone(), package.trim().replace('.', "/").replace(['`', ';'], ""));
                texts.insert(name, text);
            }
        }
        let records = export.lines().map(serde_json::from_str).collect::<Result<Vec<Value>, _>>()?;
        let text = |record: &Value, key: &str| record[key].as_str().unwrap_or_default().to_owned();
        let number = |record: &Value, key: &str| record[key].as_u64().unwrap_or(0) as u32;
        let mut positions = HashMap::new();
        for record in records.iter().filter(|record| record["file"].is_string()) {
            let (file, fqn) = (text(record, "file"), text(record, "fqn"));
            if record["kind"] == "gap" && graph.files.contains_key(&file) {
                graph.unread.insert(file);
            } else if record["kind"] == "symbol" {
                let lines = (number(record, "line"), number(record, "end_line"));
                let source = texts.get(&file).into_iter().flat_map(|text| text.lines());
                let mut own = source.take(lines.1 as usize).skip(lines.0.saturating_sub(1) as usize);
                let is_written = record["synthetic"] != true;
                let key = fqn.split('(').next().unwrap_or_default().to_owned();
                let name = key.rsplit('#').next().unwrap_or_default();
                let is_generated_function = ["<init>", "copy", "values", "valueOf", "toString", "hashCode", "equals"]
                    .contains(&name)
                    || name.starts_with("component");
                let is_accessor =
                    texts.contains_key(&file) && !is_generated_function && !own.any(|line| line.contains("fun "));
                positions.insert(text(record, "id"), graph.members.len());
                graph.overloads.entry(key).or_default().extend(fqn.contains('(').then_some(graph.members.len()));
                graph.members.push(Member { fqn, file, lines, is_written, is_accessor });
            }
        }
        for record in records.iter().filter(|record| record["edge_type"] == "CALLS") {
            let [from, to] = ["from", "to"].map(|end| positions.get(&text(record, end)).copied());
            let Some((from, to)) = from.zip(to).filter(|(_, to)| !graph.members[*to].fqn.contains("<anon")) else {
                continue;
            };
            graph.calls.push((graph.members[from].file.clone(), number(record, "call_site_line"), to));
        }
        Ok(graph)
    }

    pub(super) fn file_of(&self, package: &str, name: &str) -> Option<&str> {
        let mut files = self.files.iter().filter(|(_, declared)| *declared == package);
        files.find(|(path, _)| path.rsplit('/').next() == Some(name)).map(|(path, _)| path.as_str())
    }

    /// The smallest written declaration around a line of a Kotlin file. Inlined code has lines past the file's end,
    /// and so has none.
    pub(super) fn member_at(&self, file: &str, line: u32) -> Option<&Member> {
        let is_around = |it: &&Member| it.is_written && it.file == file && (it.lines.0..=it.lines.1).contains(&line);
        self.files.get(file)?;
        self.members.iter().filter(is_around).min_by_key(|it| it.lines.1 - it.lines.0)
    }

    /// The overload whose parameters are most like the compiled ones, which lack type variables and aliases.
    pub(super) fn find(&self, callee: &Callee) -> Option<&Member> {
        let overloads = self.overloads.get(&format!("{}#{}", callee.owner, callee.name))?;
        let likeness = |member: &Member| {
            let list = member.fqn.split(['(', ')']).nth(1)?;
            let params: Vec<&str> =
                list.split(',').filter_map(|it| it.rsplit('.').next()).filter(|it| !it.is_empty()).collect();
            // The constructor of an inner class takes the outer instance first.
            let skipped = callee
                .params
                .len()
                .checked_sub(params.len())
                .filter(|it| *it <= usize::from(callee.name == "<init>"))?;
            Some((skipped == 0, params.iter().zip(&callee.params[skipped..]).filter(|(a, b)| a == b).count()))
        };
        let scored =
            overloads.iter().map(|at| &self.members[*at]).filter_map(|member| Some((likeness(member)?, member)));
        scored.max_by_key(|(likeness, member)| (*likeness, member.is_written)).map(|(_, member)| member)
    }
}
