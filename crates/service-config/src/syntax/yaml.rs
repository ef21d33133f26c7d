//! Reads YAML into trees that know their lines, and reads on past what is broken.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};
use saphyr_parser::{Event, Parser, ScalarStyle, StrInput};
use seamline_model::Gap;

use crate::gaps::Gaps;

const MAX_DEPTH: usize = 64;
/// Roughly the bytes that a file's aliases may copy.
const MAX_COPIED: usize = 4 << 20;
/// The bytes that may be parsed again in search of a file's faults.
const MAX_REPARSED: usize = 2 << 20;
const MAX_FAULTS: usize = 20;
/// A fault, such as an open bracket, may show only this many lines later.
const SUSPECT_LINES: usize = 4;
/// Stands in for `@`, with which no plain scalar may start, but Maven's `@name@` does.
const AT: &str = "\u{e000}";

#[derive(Debug, Clone)]
pub struct Node {
    pub value: Value,
    /// In a map, that of its key.
    pub line: u32,
}

#[derive(Debug, Clone)]
pub enum Value {
    /// Empty for null.
    Scalar(String),
    List(Vec<Node>),
    Map(Vec<(String, Node)>),
}

static NULL: Node = Node { value: Value::Scalar(String::new()), line: 0 };

impl Node {
    /// Follows keys that are joined by dots. What is missing is null.
    pub fn at(&self, path: &str) -> &Self {
        path.split('.').fold(self, |node, key| {
            node.entries().iter().rfind(|(name, _)| name == key).map_or(&NULL, |(_, value)| value)
        })
    }

    /// Absent for null too.
    pub fn text(&self) -> Option<&str> {
        match &self.value {
            Value::Scalar(text) if !text.is_empty() => Some(text),
            _ => None,
        }
    }

    /// A scalar is a list of one.
    pub fn items(&self) -> &[Self] {
        match &self.value {
            Value::List(items) => items,
            Value::Scalar(text) if !text.is_empty() => std::slice::from_ref(self),
            _ => &[],
        }
    }

    pub fn entries(&self) -> &[(String, Self)] {
        if let Value::Map(entries) = &self.value { entries } else { &[] }
    }

    /// Its depth, and roughly its bytes.
    fn measure(&self) -> (usize, usize) {
        let own = size_of::<Self>() + self.text().map_or(0, str::len);
        let items = if let Value::List(items) = &self.value { &items[..] } else { &[] };
        let children =
            self.entries().iter().map(|(key, value)| (key.len(), value)).chain(items.iter().map(|it| (0, it)));
        children.fold((1, own), |(deepest, total), (key, child)| {
            let (depth, bytes) = child.measure();
            (deepest.max(depth + 1), total + key + bytes)
        })
    }
}

/// The documents of `text`, and its faults. A broken entry is left out, with all below it.
pub fn parse(text: &str) -> (Vec<Node>, Vec<Gap>) {
    let mut gaps = Gaps::default();
    let documents = parse_part("", text, 1, &mut gaps);
    (documents, gaps.into_sorted().into_iter().map(|(_, gap)| gap).collect())
}

/// `text` starts at `first_line` of `file`.
pub(crate) fn parse_part(file: &str, text: &str, first_line: u32, gaps: &mut Gaps) -> Vec<Node> {
    let text = super::without_conflicts(file, text, first_line, gaps).replace('@', AT);
    let mut attempt = Attempt::of(&text, first_line);
    let mut lines: Vec<&str> = if attempt.fault.is_some() { text.lines().collect() } else { Vec::new() };
    let mut repairs = (MAX_REPARSED / SUSPECT_LINES / text.len().max(1)).min(MAX_FAULTS);
    while let Some((line, problem)) = attempt.fault.take() {
        let noticed = (line.saturating_sub(first_line) as usize + 1).min(lines.len());
        let suspects = (0..noticed).rev().filter(|&index| has_content(lines[index]));
        let tried = suspects.take(if repairs > 0 { SUSPECT_LINES } else { 0 }).map(|suspect| {
            let rest = without_entry(&lines, suspect);
            (Attempt::of(&rest.join("\n"), first_line), rest, suspect)
        });
        let best = tried.min_by_key(|(attempt, ..)| Reverse(attempt.fault.as_ref().map_or(u32::MAX, |fault| fault.0)));
        let Some((repaired, rest, culprit)) = best else {
            gaps.add(file, line, format!("broken YAML, not read from here on: {problem}"));
            break;
        };
        gaps.add(file, first_line + culprit as u32, format!("broken YAML: {problem}"));
        (attempt, lines, repairs) = (repaired, rest, repairs - 1);
    }
    for (line, reason) in attempt.remarks {
        gaps.add(file, line, reason);
    }
    attempt.documents
}

fn has_content(line: &str) -> bool {
    !matches!(line.trim_start().chars().next(), None | Some('#')) && line.trim_end() != "---"
}

/// Blanks a line and those indented below it, which would otherwise pass to another key.
fn without_entry<'a>(lines: &[&'a str], first: usize) -> Vec<&'a str> {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let is_below =
        |line: &&&str| line.trim_end() != "---" && (!has_content(line) || indent(line) > indent(lines[first]));
    let opens_block = lines[first].split(" #").next().is_some_and(|line| line.trim_end().ends_with([':', '|', '>']));
    let has_value = lines[first].contains(": ") && !opens_block && !lines[first].trim_start().starts_with('-');
    let below = if has_value { 0 } else { lines[first + 1..].iter().take_while(is_below).count() };
    let mut rest = lines.to_vec();
    rest[first..=first + below].fill("");
    rest
}

#[derive(Default)]
struct Attempt {
    /// As far as they were read.
    documents: Vec<Node>,
    /// What ended the reading.
    fault: Option<(u32, String)>,
    remarks: Vec<(u32, String)>,
}

impl Attempt {
    fn of(text: &str, first_line: u32) -> Self {
        let parser = Parser::new_from_str(text);
        let mut builder =
            Builder { parser, first_line, anchors: FxHashMap::default(), copied: 0, out: Self::default() };
        while let Some((event, line)) = builder.next() {
            let root = builder.node(event, line, 0);
            builder.out.documents.extend(root);
        }
        builder.out
    }
}

struct Builder<'a> {
    parser: Parser<'a, StrInput<'a>>,
    first_line: u32,
    /// Each with its measure.
    anchors: FxHashMap<usize, (Node, (usize, usize))>,
    copied: usize,
    out: Attempt,
}

impl<'a> Builder<'a> {
    fn next(&mut self) -> Option<(Event<'a>, u32)> {
        if self.out.fault.is_some() {
            return None;
        }
        let first_line = self.first_line;
        let in_file = |line: usize| first_line + (line as u32).saturating_sub(1);
        match self.parser.next_event()? {
            Ok((event, span)) => Some((event, in_file(span.start.line()))),
            Err(error) => {
                self.out.fault = Some((in_file(error.marker().line()), error.info().to_owned()));
                None
            }
        }
    }

    /// Absent at the end of a collection.
    fn child(&mut self, depth: usize) -> Option<Node> {
        let (event, line) = self.next()?;
        if depth == MAX_DEPTH {
            self.out.fault = Some((line, format!("nested over {MAX_DEPTH} deep")));
            return None;
        }
        self.node(event, line, depth + 1)
    }

    fn node(&mut self, event: Event<'a>, line: u32, depth: usize) -> Option<Node> {
        let (value, anchor) = match event {
            Event::Scalar(text, ScalarStyle::Plain, anchor, _) if matches!(&*text, "~" | "null" | "Null" | "NULL") => {
                (NULL.value.clone(), anchor)
            }
            Event::Scalar(text, _, anchor, _) => (Value::Scalar(text.trim_end_matches('\n').replace(AT, "@")), anchor),
            Event::SequenceStart(anchor, _) => {
                (Value::List(std::iter::from_fn(|| self.child(depth)).collect()), anchor)
            }
            Event::MappingStart(anchor, _) => (self.map(depth), anchor),
            Event::Alias(anchor) => (self.alias(anchor, line, depth), 0),
            _ => return None,
        };
        let node = Node { value, line };
        if anchor != 0 {
            self.anchors.insert(anchor, (node.clone(), node.measure()));
        }
        Some(node)
    }

    fn alias(&mut self, anchor: usize, line: u32, depth: usize) -> Value {
        match self.anchors.get(&anchor) {
            Some((node, (height, bytes))) if depth + height <= MAX_DEPTH && self.copied + bytes <= MAX_COPIED => {
                self.copied += bytes;
                node.value.clone()
            }
            _ => {
                self.out.remarks.push((line, "a YAML alias holds itself or expands too far".to_owned()));
                Value::Map(Vec::new())
            }
        }
    }

    fn map(&mut self, depth: usize) -> Value {
        let (mut entries, mut merged) = (Vec::new(), Vec::new());
        let mut keys = FxHashSet::default();
        while let Some((key, value)) = self.child(depth).and_then(|key| Some((key, self.child(depth)?))) {
            match (key.value, value.value) {
                (Value::Scalar(name), Value::Map(more)) if name == "<<" => merged.extend(more),
                (Value::Scalar(name), Value::List(maps)) if name == "<<" => {
                    merged.extend(maps.iter().flat_map(Node::entries).cloned());
                }
                (Value::Scalar(name), value) => {
                    if !keys.insert(name.clone()) {
                        self.out.remarks.push((key.line, format!("duplicate key `{name}`; its later values are used")));
                    }
                    entries.push((name, Node { value, line: key.line }));
                }
                _ => {}
            }
        }
        entries.extend(merged.into_iter().filter(|(name, _)| keys.insert(name.clone())));
        Value::Map(entries)
    }
}
