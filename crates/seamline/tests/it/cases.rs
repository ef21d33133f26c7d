//! Indexes each `.case` file under `tests/cases`, and compares its export with what the case expects.
//!
//! In a case, `//- path` starts a source file and `//- expect` the expectations. After `+`, some fact must match;
//! after `-`, none may. `*` stands for any text. A symbol is its FQN, or `module:FQN`, and a route is its service and
//! its name with `{}` for each variable. The facts are:
//!
//! ```text
//! SYMBOL symbol kind            ROLE symbol ROLE
//! CLIENT symbol                 PRODUCER symbol
//! EDGE_TYPE symbol -> symbol    EXPOSES symbol -> route
//! HTTP_CALLS symbol -> route    ASYNC_CALLS symbol -> route    (from the declaring member, for sure matches)
//! ```
//!
//! `CASE=overloads cargo test -p seamline cases` runs only the cases with that in their path, and prints their facts
//! if they fail.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use std::{env, fs, thread};

use serde_json::Value;

use crate::project::{Project, files_under, sections};

#[test]
fn every_case_holds() {
    let only = env::var("CASE").ok();
    let mut cases = files_under(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases"));
    cases.retain(|path| path.extension().is_some_and(|extension| extension == "case"));
    cases.retain(|path| only.as_ref().is_none_or(|only| path.to_string_lossy().contains(only)));
    assert!(!cases.is_empty());
    let share = cases.len().div_ceil(thread::available_parallelism().map_or(1, usize::from));
    let failures: Vec<String> = thread::scope(|scope| {
        let run_all = |cases: &[_]| {
            cases.iter().flat_map(|case: &std::path::PathBuf| unmet(case, only.is_some())).collect::<Vec<_>>()
        };
        let workers: Vec<_> = cases.chunks(share).map(|cases| scope.spawn(move || run_all(cases))).collect();
        workers.into_iter().flat_map(|worker| worker.join().unwrap()).collect()
    });
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

fn unmet(case: &Path, prints_facts: bool) -> Vec<String> {
    let text = fs::read_to_string(case).expect("a readable case");
    let (expected, files): (Vec<_>, _) = sections(&text).into_iter().partition(|(name, _)| *name == "expect");
    let facts = facts(&Project::of(files).export());
    if prints_facts {
        println!("{}", facts.iter().cloned().collect::<Vec<_>>().join("\n"));
    }
    let lines = expected.iter().flat_map(|(_, lines)| lines.lines());
    let lines: Vec<_> = lines.filter(|line| line.starts_with("+ ") || line.starts_with("- ")).collect();
    assert!(!lines.is_empty(), "{} expects nothing", case.display());
    let is_unmet = |line: &&str| facts.iter().any(|fact| matches(line[2..].trim(), fact)) != line.starts_with('+');
    let name = case.file_name().unwrap_or_default().display();
    lines.into_iter().filter(is_unmet).map(|line| format!("{name}: {line}")).collect()
}

fn matches(pattern: &str, text: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return pattern == text };
    let Some(text) = text.strip_prefix(start) else { return false };
    (0..=text.len()).any(|skipped| text.get(skipped..).is_some_and(|text| matches(rest, text)))
}

fn field<'a>(record: &'a Value, key: &str) -> &'a str {
    record[key].as_str().unwrap_or_default()
}

fn names(node: &Value) -> Vec<String> {
    let fqn = field(node, "fqn");
    if node["kind"] != "route" {
        return vec![fqn.to_owned(), format!("{}:{fqn}", field(node, "module"))];
    }
    let blank = |segment: &str| match (segment.find('{'), segment.rfind('}')) {
        (Some(open), Some(close)) if open < close => [&segment[..=open], &segment[close..]].concat(),
        _ => segment.to_owned(),
    };
    vec![format!("{} {}", field(node, "microservice"), fqn.split('/').map(blank).collect::<Vec<_>>().join("/"))]
}

fn facts(records: &[Value]) -> BTreeSet<String> {
    let (edges, nodes): (Vec<_>, Vec<_>) = records.iter().partition(|record| record.get("edge_type").is_some());
    let mut facts = BTreeSet::new();
    for node in nodes.iter().filter(|node| node["kind"] == "symbol" && node.get("file").is_some()) {
        for name in names(node) {
            facts.insert(format!("SYMBOL {name} {}", field(node, "symbol_kind")));
            facts.insert(format!("ROLE {name} {}", field(node, "role")));
        }
    }
    let nodes: HashMap<_, _> = nodes.into_iter().map(|node| (field(node, "id"), node)).collect();
    let declarations = edges.iter().filter(|edge| field(edge, "edge_type").starts_with("DECLARES_"));
    let owners: HashMap<_, _> = declarations.map(|edge| (field(edge, "to"), field(edge, "from"))).collect();
    for edge in edges {
        let (kind, from) = (field(edge, "edge_type"), field(edge, "from"));
        let sources = names(nodes[owners.get(from).unwrap_or(&from)]);
        if let Some(declared) = kind.strip_prefix("DECLARES_") {
            facts.extend(sources.iter().map(|source| format!("{declared} {source}")));
        } else if matches!(field(edge, "match"), "" | "cross_service" | "intra_service") {
            for target in names(nodes[field(edge, "to")]) {
                facts.extend(sources.iter().map(|source| format!("{kind} {source} -> {target}")));
            }
        }
    }
    facts
}

#[test]
fn a_star_stands_for_any_text_and_nothing_else_does() {
    assert!(matches("CALLS a.B#* -> *#e(int)", "CALLS a.B#c() -> a.D#e(int)"));
    assert!(!matches("CALLS a.B#c()", "CALLS a.B#c() -> a.D#e(int)"));
    assert!(!matches("a.B*x", "aXB#x"));
}
