//! The parser gives no tree for a broken file. This finds, by indentation, the least that must be left out of it.

use std::ops::Range;

use crate::parsing::Unread;

/// How many stretches of one declaration are tried, each at the cost of a parse.
const MOST_TRIALS: usize = 12;

/// Where a text fails to parse, and why.
type Failure<'f> = &'f dyn Fn(&str) -> Option<(usize, String)>;

/// The text with blanks for what does not parse, so that all offsets hold.
pub(crate) fn mend(text: &str, failure: Failure) -> (String, Vec<Unread>) {
    let (mut mended, mut unread) = (String::with_capacity(text.len()), Vec::new());
    for declaration in declarations(text) {
        let part = &text[declaration.clone()];
        let Some((at, reason)) = failure(part) else {
            mended.push_str(part);
            continue;
        };
        let mut trials = suspects(part, at).into_iter().take(MOST_TRIALS);
        let blank = trials.find(|it| failure(&without(part, it)).is_none()).unwrap_or(0..part.trim_end().len());
        mended.push_str(&without(part, &blank));
        unread.push(((declaration.start + blank.start) as u32..(declaration.start + blank.end) as u32, reason));
    }
    (mended, unread)
}

fn without(text: &str, blank: &Range<usize>) -> String {
    [&text[..blank.start], &" ".repeat(blank.len()), &text[blank.end..]].concat()
}

struct Line<'t> {
    start: usize,
    indent: usize,
    /// Without the blanks around it, and never empty.
    code: &'t str,
}

impl Line<'_> {
    fn closes(&self) -> bool {
        self.code.starts_with(['}', ')', ']'])
    }
}

fn lines(text: &str) -> Vec<Line<'_>> {
    let all = text.split_inclusive('\n').scan(0, |next, line| {
        let start = std::mem::replace(next, *next + line.len());
        Some(Line { start, indent: line.len() - line.trim_start().len(), code: line.trim() })
    });
    all.filter(|line| !line.code.is_empty()).collect()
}

/// Cuts the text before each line that starts a declaration at the margin.
fn declarations(text: &str) -> Vec<Range<usize>> {
    const OPENERS: &str = "import export const let var function async class abstract interface type enum declare \
                           namespace module exports describe it test";
    let (mut cuts, mut is_decorated, mut is_comment) = (vec![0], false, false);
    for line in lines(text) {
        let word = line.code.split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
        let is_decorator = line.code.starts_with('@');
        if line.indent == 0 && !is_comment && (is_decorator || OPENERS.split(' ').any(|it| it == word)) {
            cuts.extend((!is_decorated).then_some(line.start));
            is_decorated = is_decorator;
        }
        is_comment = (is_comment || line.code.starts_with("/*")) && !line.code.contains("*/");
    }
    cuts.push(text.len());
    cuts.windows(2).map(|pair| pair[0]..pair[1]).collect()
}

/// The block with the error and the one before it, and then the same for each block around.
fn suspects(text: &str, error: usize) -> Vec<Range<usize>> {
    let lines = lines(text);
    let Some(mut at) = lines.iter().rposition(|line| line.start <= error) else { return Vec::new() };
    let block = |first: usize| {
        let indent = lines[first].indent;
        let inner = lines[first + 1..].iter().take_while(|it| it.indent > indent || it.indent == indent && it.closes());
        let last = inner.last().unwrap_or(&lines[first]);
        lines[first].start..last.start + last.indent + last.code.len()
    };
    let opener =
        |before: usize, indent: usize| lines[..before].iter().rposition(|it| it.indent < indent && !it.closes());
    let mut found: Vec<_> = opener(at, usize::MAX).filter(|_| lines[at].closes()).map(block).into_iter().collect();
    while found.len() < MOST_TRIALS {
        let indent = lines[at].indent;
        found.extend((!lines[at].closes()).then(|| block(at)));
        found.extend(opener(at, indent + 1).map(block));
        let Some(outer) = opener(at, indent) else { break };
        at = outer;
    }
    found.sort_by_key(ExactSizeIterator::len);
    found.dedup();
    found
}
