//! The calls in a SCIP index, and how a tool's compare.
//!
//! SCIP marks references, not calls, so a call is a reference that [`Syntax`] takes for one. The unit is a distinct
//! pair of the outermost function around the call, or else its file, and the function that is called. Constructors are
//! not scored, since tools differ on what a call of a class ends at.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use protobuf::Message;
use scip::types::{Document, Index, Occurrence, SymbolRole};

use super::syntax::Syntax;
use crate::export::Call;

const CONSTRUCTORS: [&str; 2] = ["__init__", "constructor"];

/// A file, and the first line of a function in it or else 0.
type Caller = (String, u32);

/// A caller and a callee's symbol, with the line of their first call.
type Pairs = BTreeMap<(Caller, String), u32>;

#[derive(Default)]
pub(super) struct Truth {
    /// The first and last lines of each file's functions.
    bodies: HashMap<String, Vec<(u32, u32)>>,
    /// The line and symbol of each function, by its file and name.
    functions: HashMap<(String, String), Vec<(u32, String)>>,
    /// The names that each caller calls, and whether the index says of every such call what it means.
    spelled: HashMap<(Caller, String), bool>,
    /// The file, line and symbol of each reference to a function that is no call.
    mentions: HashSet<(String, u32, String)>,
    pairs: Pairs,
}

#[derive(Default)]
pub(super) struct Score {
    true_pairs: usize,
    missed: Pairs,
    /// The index binds each call of that name in the caller to something else.
    wrong: Pairs,
    /// The index has no answer for some call of that name.
    unconfirmed: Pairs,
    /// No call of that name is spelled: a property is read, or a variable is called.
    indirect: Pairs,
}

/// A name where it stands.
struct Token<'t> {
    line: u32,
    before: &'t str,
    name: &'t str,
    after: &'t str,
}

impl<'t> Token<'t> {
    fn of(occurrence: &Occurrence, lines: &[&'t str]) -> Option<Self> {
        let [line, start, end] = occurrence.range[..] else { return None };
        let text = lines.get(usize::try_from(line).ok()?)?;
        let (start, end) = (byte_at(text, start)?, byte_at(text, end)?);
        Some(Self {
            line: line.unsigned_abs() + 1,
            before: &text[..start],
            name: text.get(start..end)?,
            after: &text[end..],
        })
    }
}

/// Indexers that are built on a JavaScript engine count in UTF-16.
fn byte_at(line: &str, column: i32) -> Option<usize> {
    let units = line.char_indices().flat_map(|(at, character)| std::iter::repeat_n(at, character.len_utf16()));
    units.chain([line.len()]).nth(usize::try_from(column).ok()?)
}

fn is_definition(occurrence: &Occurrence) -> bool {
    occurrence.symbol_roles & SymbolRole::Definition as i32 != 0
}

/// A local symbol is unique only within its file.
fn symbol(document: &Document, occurrence: &Occurrence) -> String {
    let scope = if occurrence.symbol.starts_with("local ") { &document.relative_path } else { "" };
    [scope, &occurrence.symbol].concat()
}

impl Truth {
    pub(super) fn read(index: &Path, root: &Path) -> Result<Self> {
        let read = || anyhow::Ok(Index::parse_from_bytes(&fs::read(index)?)?);
        let index = read().with_context(|| format!("cannot read the SCIP index {}", index.display()))?;
        let text = |document: &Document| {
            let path = root.join(&document.relative_path);
            let bytes = fs::read(&path).with_context(|| format!("the index names {}", path.display()))?;
            Ok(String::from_utf8_lossy(&bytes).into_owned())
        };
        let texts = index.documents.iter().map(text).collect::<Result<Vec<_>>>()?;
        Ok(Self::new(&index.documents, &texts))
    }

    fn new(documents: &[Document], texts: &[String]) -> Self {
        let files: Vec<(_, Vec<_>)> = documents.iter().zip(texts.iter().map(|text| text.lines().collect())).collect();
        let mut truth = Self::default();
        for (document, lines) in &files {
            truth.add_functions(document, lines);
        }
        let functions: HashSet<String> = truth.functions.values().flatten().map(|(_, symbol)| symbol.clone()).collect();
        for (document, lines) in &files {
            truth.add_calls(document, lines, &functions);
        }
        truth
    }

    fn add_functions(&mut self, document: &Document, lines: &[&str]) {
        let bodies = self.bodies.entry(document.relative_path.clone()).or_default();
        let syntax = Syntax::of(&document.relative_path);
        for occurrence in document.occurrences.iter().filter(|it| is_definition(it) && syntax.is_callable(it)) {
            if let [first, _, last, _] | [first @ last, _, _] = occurrence.enclosing_range[..] {
                bodies.push((first.unsigned_abs() + 1, last.unsigned_abs() + 1));
            }
            if let Some(token) = Token::of(occurrence, lines).filter(|token| !CONSTRUCTORS.contains(&token.name)) {
                let namesakes = self.functions.entry((document.relative_path.clone(), token.name.to_owned()));
                let first = occurrence.enclosing_range.first().map_or(token.line, |line| line.unsigned_abs() + 1);
                namesakes
                    .or_default()
                    .push((if syntax == Syntax::Plain { first } else { token.line }, symbol(document, occurrence)));
            }
        }
    }

    fn add_calls(&mut self, document: &Document, lines: &[&str], functions: &HashSet<String>) {
        let (file, mut answered) = (&document.relative_path, HashSet::new());
        let syntax = Syntax::of(file);
        for occurrence in &document.occurrences {
            let Some(token) = Token::of(occurrence, lines) else {
                continue;
            };
            let (target, Some(caller)) = (symbol(document, occurrence), self.caller(file, token.line)) else {
                continue;
            };
            if syntax != Syntax::Plain || !occurrence.symbol.starts_with("local ") {
                answered.insert((token.line, token.before.len()));
            }
            // An overload is marked as a reference to the first.
            let is_declared = is_definition(occurrence) || token.before.ends_with("def ");
            if is_declared || !functions.contains(&target) {
                continue;
            }
            if syntax.is_call(token.before, token.after) {
                self.pairs.entry((caller, target)).or_insert(token.line);
            } else if syntax == Syntax::Plain {
                self.mentions.insert((file.clone(), token.line, target));
            }
        }
        for (line, text) in (1..).zip(lines) {
            for (end, _) in
                text.match_indices(|it: char| !it.is_alphanumeric() && !"_$".contains(it)).chain([(text.len(), "")])
            {
                let start = text[..end].trim_end_matches(|it: char| it.is_alphanumeric() || "_$".contains(it)).len();
                if syntax.is_call(&text[..start], &text[end..])
                    && let Some(caller) = self.caller(file, line)
                {
                    let is_answered = self.spelled.entry((caller, text[start..end].to_owned())).or_insert(true);
                    *is_answered &= answered.contains(&(line, start));
                }
            }
        }
    }

    /// Absent for a file that the index lacks.
    fn caller(&self, file: &str, line: u32) -> Option<Caller> {
        let around = self.bodies.get(file)?.iter().filter(|(first, last)| (*first..=*last).contains(&line));
        Some((file.to_owned(), around.map(|(first, _)| *first).min().unwrap_or(0)))
    }

    /// A tool's line for a function is that of its name or of a decorator above. In Python it may be that of a later
    /// overload, of which the index defines only the first.
    fn callee(&self, call: &Call) -> Option<&String> {
        let namesakes = self.functions.get(&(call.callee_file.clone(), call.name.clone()))?;
        let nearest = if Syntax::of(&call.callee_file) == Syntax::Plain {
            namesakes.iter().filter(|(first, _)| *first <= call.callee_line).max()
        } else {
            namesakes.iter().filter(|(line, _)| *line >= call.callee_line).min()
        };
        nearest.map(|(_, symbol)| symbol)
    }

    pub(super) fn score(&self, calls: &[Call]) -> Score {
        let mut score = Score { true_pairs: self.pairs.len(), missed: self.pairs.clone(), ..Score::default() };
        for call in calls {
            let Some(pair) = self.caller(&call.file, call.line).zip(self.callee(call).cloned()) else { continue };
            if self.pairs.contains_key(&pair) {
                score.missed.remove(&pair);
                continue;
            }
            let is_read = self.mentions.contains(&(call.file.clone(), call.line, pair.1.clone()));
            let kind = match self.spelled.get(&(pair.0.clone(), call.name.clone())).filter(|_| !is_read) {
                Some(true) => &mut score.wrong,
                Some(false) => &mut score.unconfirmed,
                None => &mut score.indirect,
            };
            kind.entry(pair).or_insert(call.line);
        }
        score
    }
}

impl Score {
    /// The strict precision takes each unconfirmed pair for a wrong one.
    pub(super) fn cells(&self) -> String {
        let [missed, wrong, unconfirmed, indirect] = self.kinds().map(|(_, pairs)| pairs.len());
        let (all, right) = (self.true_pairs, self.true_pairs - missed);
        let [precision, strict, recall] =
            [right + wrong, right + wrong + unconfirmed, all].map(|whole| right as f64 / whole.max(1) as f64);
        format!("{all} | {missed} | {wrong} | {unconfirmed} | {indirect} | {precision:.4} | {strict:.4} | {recall:.4}")
    }

    fn kinds(&self) -> [(&str, &Pairs); 4] {
        [
            ("missed", &self.missed),
            ("wrong", &self.wrong),
            ("unconfirmed", &self.unconfirmed),
            ("indirect", &self.indirect),
        ]
    }

    /// Up to `limit` rows of each kind, with the call's place and the callee.
    pub(super) fn examples(&self, limit: usize) -> String {
        let rows = self.kinds().into_iter().flat_map(|(label, pairs)| {
            pairs.iter().take(limit).map(move |(((file, _), callee), line)| {
                format!("{label}\t{file}:{line}\t{}\n", callee.rsplit(' ').next().unwrap_or(callee))
            })
        });
        rows.collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_pair_is_right_missed_wrong_unconfirmed_or_indirect() {
        let text = "def a():\ndef b():\ndef c():\ndef d():\ndef e():\ndef run():\n a() b() c() d() e\n";
        let occurrence = |name: &str, line, column, last_line: Option<i32>| Occurrence {
            symbol: format!("{name}()."),
            range: vec![line, column, column + 1],
            symbol_roles: last_line.is_some().into(),
            enclosing_range: last_line.map_or(vec![], |last| vec![line, 0, last, 9]),
            ..Occurrence::default()
        };
        let functions = || (0..).zip(["a", "b", "c", "d", "e"]);
        let mut occurrences: Vec<_> = functions().map(|(line, name)| occurrence(name, line, 4, Some(line))).collect();
        occurrences.push(occurrence("run", 5, 4, Some(6)));
        occurrences
            .extend([("a", 1), ("b", 5), ("library", 9), ("e", 17)].map(|(name, at)| occurrence(name, 6, at, None)));
        let document = Document { relative_path: "m.py".into(), occurrences, ..Document::default() };
        let call = |(line, name): (i32, &str)| {
            let (file, callee_line) = ("m.py".to_owned(), line.unsigned_abs() + 1);
            Call { file: file.clone(), line: 7, callee_file: file, callee_line, name: name.into() }
        };
        let calls: Vec<_> = functions().filter(|(_, name)| *name != "b").map(call).collect();
        let score = Truth::new(&[document], &[text.to_owned()]).score(&calls);
        assert_eq!(score.cells(), "2 | 1 | 1 | 1 | 1 | 0.5000 | 0.3333 | 0.5000");
        assert_eq!(
            score.examples(5).replace("\tm.py:7\t", " "),
            "missed b().\nwrong c().\nunconfirmed d().\nindirect e().\n"
        );
    }
}
