//! Compares an export with javac's answers.
//!
//! The unit is a distinct pair of a calling member and a called method, both written in the tree. A call in a
//! lambda or in a local or anonymous class counts for the member around it, and constructors are not scored, so
//! that tools with different conventions compare fairly.

use std::collections::{BTreeMap, HashMap, HashSet};

use anyhow::{Result, bail};

use crate::export::{Call, Export};

/// First and last lines.
type Spans = Vec<(u32, u32)>;

/// Each end is a file and the first line of a declaration.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Pair {
    caller: (String, u32),
    callee: (String, u32),
    name: String,
}

/// With the line of each pair's first call.
type Pairs = BTreeMap<Pair, u32>;

#[derive(Default)]
pub(super) struct Truth {
    members: HashMap<String, Spans>,
    /// By file and name.
    methods: HashMap<(String, String), Spans>,
    pairs: Pairs,
}

pub(super) struct Fault {
    pair: Pair,
    line: u32,
    /// The calling member has an unresolved site with the callee's name.
    is_flagged: bool,
}

pub(super) struct Score {
    pub true_pairs: usize,
    pub wrong: Vec<Fault>,
    pub missed: Vec<Fault>,
}

impl Truth {
    /// Reads what `CallOracle.java` prints.
    pub(super) fn parse(text: &str) -> Result<Self> {
        let mut truth = Self::default();
        let mut calls = Vec::new();
        for row in text.lines() {
            match row.split('\t').collect::<Vec<_>>()[..] {
                ["member", file, first, last] => {
                    truth.members.entry(file.into()).or_default().push((first.parse()?, last.parse()?));
                }
                ["decl", _, _, _, "<init>"] => {}
                ["decl", file, first, last, name] => {
                    truth.methods.entry((file.into(), name.into())).or_default().push((first.parse()?, last.parse()?));
                }
                ["call", file, line, callee_file, callee_line, name] => calls.push(Call {
                    file: file.into(),
                    line: line.parse()?,
                    callee_file: callee_file.into(),
                    callee_line: callee_line.parse()?,
                    name: name.into(),
                }),
                _ => bail!("unexpected row `{row}`"),
            }
        }
        truth.pairs = truth.to_pairs(&calls);
        Ok(truth)
    }

    pub(super) fn score(&self, export: &Export) -> Score {
        let found = self.to_pairs(&export.calls);
        let flagged: HashSet<_> = (export.unresolved.iter())
            .filter_map(|site| Some((&site.file, innermost(self.members.get(&site.file)?, site.line)?, &site.name)))
            .collect();
        let difference = |these: &Pairs, those: &Pairs| {
            let only_here = these.iter().filter(|(pair, _)| !those.contains_key(pair));
            let faults = only_here.map(|(pair, &line)| {
                let is_flagged = flagged.contains(&(&pair.caller.0, pair.caller.1, &pair.name));
                Fault { pair: pair.clone(), line, is_flagged }
            });
            faults.collect()
        };
        let (wrong, missed) = (difference(&found, &self.pairs), difference(&self.pairs, &found));
        Score { true_pairs: self.pairs.len(), wrong, missed }
    }

    fn to_pairs(&self, calls: &[Call]) -> Pairs {
        let mut pairs = Pairs::new();
        for (pair, line) in calls.iter().filter_map(|call| Some((self.to_pair(call)?, call.line))) {
            pairs.entry(pair).and_modify(|first| *first = line.min(*first)).or_insert(line);
        }
        pairs
    }

    fn to_pair(&self, call: &Call) -> Option<Pair> {
        let member = innermost(self.members.get(&call.file)?, call.line)?;
        let method = innermost(self.methods.get(&(call.callee_file.clone(), call.name.clone()))?, call.callee_line)?;
        let (name, file) = (call.name.clone(), call.file.clone());
        Some(Pair { caller: (file, member), callee: (call.callee_file.clone(), method), name })
    }
}

fn innermost(spans: &Spans, line: u32) -> Option<u32> {
    spans.iter().filter(|(first, last)| (*first..=*last).contains(&line)).map(|(first, _)| *first).max()
}

impl Score {
    fn right(&self) -> usize {
        self.true_pairs - self.missed.len()
    }

    pub(super) fn precision(&self) -> f64 {
        self.right() as f64 / (self.right() + self.wrong.len()).max(1) as f64
    }

    pub(super) fn recall(&self) -> f64 {
        self.right() as f64 / self.true_pairs.max(1) as f64
    }

    /// The share of the missed pairs that are stored as unresolved sites, unless none was missed.
    pub(super) fn flagged_share(&self) -> Option<f64> {
        let flagged = self.missed.iter().filter(|fault| fault.is_flagged).count();
        (!self.missed.is_empty()).then(|| flagged as f64 / self.missed.len() as f64)
    }

    /// Up to `limit` rows of each kind, with the call's place, the callee's name and the callee's place. `silent`
    /// is a miss that no unresolved site gives away.
    pub(super) fn examples(&self, limit: usize) -> String {
        let (flagged, silent): (Vec<_>, Vec<_>) = self.missed.iter().partition(|fault| fault.is_flagged);
        let kinds = [("wrong", self.wrong.iter().collect()), ("silent", silent), ("missed", flagged)];
        let rows = kinds.iter().flat_map(|(label, faults)| {
            faults.iter().take(limit).map(move |Fault { pair: Pair { caller, callee, name }, line, .. }| {
                format!("{label}\t{}:{line}\t{name}\t{}:{}\n", caller.0, callee.0, callee.1)
            })
        });
        rows.collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TRUTH: &str = "\
member A.java 1 9
decl B.java 1 1 <init>
decl B.java 2 4 hit
decl B.java 5 5 overloaded
decl B.java 6 6 overloaded
decl B.java 7 7 flagged
call A.java 2 B.java 1 <init>
call A.java 3 B.java 2 hit
call A.java 4 B.java 2 hit
call A.java 5 B.java 5 overloaded
call A.java 6 B.java 7 flagged";

    const EXPORT: &str = r#"{"id":"a","kind":"symbol","fqn":"A#run()","file":"A.java","line":1}
{"id":"hit","kind":"symbol","fqn":"B#hit(int)","file":"B.java","line":3}
{"id":"other","kind":"symbol","fqn":"B#overloaded(long)","file":"B.java","line":6}
{"id":"library","kind":"symbol","fqn":"java.util.List#size()"}
{"kind":"unresolved_call_site","callee_simple":"flagged","file":"A.java","line":8}
{"edge_type":"CALLS","from":"a","to":"hit","call_site_line":3}
{"edge_type":"CALLS","from":"a","to":"other","call_site_line":5}
{"edge_type":"CALLS","from":"a","to":"library","call_site_line":7}
{"edge_type":"OVERRIDES","from":"a","to":"hit"}"#;

    #[test]
    fn distinct_pairs_are_scored_without_constructors_or_libraries() {
        let score = Truth::parse(&TRUTH.replace(' ', "\t")).unwrap().score(&Export::read(EXPORT.as_bytes()).unwrap());
        assert_eq!(super::super::cells(&score), "3 | 1 | 2 | 0.5000 | 0.3333 | 0.5000");
        assert_eq!(
            score.examples(5).replace('\t', " "),
            "wrong A.java:5 overloaded B.java:6\nsilent A.java:5 overloaded B.java:5\nmissed A.java:6 flagged B.java:7\n"
        );
    }
}
