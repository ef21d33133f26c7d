//! Whether a document describes a text. Few documents carry theirs, so each occurrence is looked up in the file.

use std::ops::Range;

use rustc_hash::FxHashSet;
use scip::types::descriptor::Suffix;
use scip::types::{Document, Occurrence, PositionEncoding, SymbolRole};

use super::name::{Name, Names};
use super::position::{self, Grid};
use super::syntax::{self, is_word};

/// Indexers misplace a reference now and then, and an alias can hide a name. One in this many may be wrong.
const OCCURRENCES_PER_MISS: usize = 20;

/// Words that stand for a symbol of another name.
const PRONOUNS: [&str; 11] =
    ["Self", "base", "cls", "constructor", "crate", "default", "new", "self", "static", "super", "this"];

/// A document, over the text that it describes.
pub(super) struct Reading<'a> {
    pub(super) document: &'a Document,
    pub(super) text: String,
    /// Those that the text bears out, sorted by offset.
    pub(super) marks: Vec<Mark<'a>>,
    /// False where the document would fit many a text.
    pub(super) is_proven: bool,
}

/// An occurrence, in offsets.
pub(super) struct Mark<'a> {
    pub(super) symbol: &'a str,
    pub(super) name: Option<&'a Name>,
    pub(super) range: Range<usize>,
    pub(super) enclosing: Option<Range<usize>>,
    roles: i32,
}

impl Mark<'_> {
    pub(super) fn has(&self, role: SymbolRole) -> bool {
        self.roles & role as i32 != 0
    }

    /// Whether it defines the module that the whole file is.
    pub(super) fn is_file(&self, text: &str) -> bool {
        self.has(SymbolRole::Definition)
            && self.name.is_some_and(|name| matches!(name.suffix, Suffix::Namespace | Suffix::Meta))
            && (self.range.is_empty() || text[self.range.clone()].contains(char::is_whitespace))
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    Confirmed,
    /// There is no name to compare.
    Possible,
    Wrong,
}

struct Trial<'a> {
    marks: Vec<Mark<'a>>,
    confirmed: usize,
    misses: usize,
    /// Whether a definition is not where the document has it, or the file is longer or shorter.
    is_refuted: bool,
}

impl<'a> Reading<'a> {
    /// Absent if the document has no text of its own, and does not fit the file's.
    pub(super) fn new(document: &'a Document, names: &'a Names<'a>, file: Option<&str>) -> Option<Self> {
        let has_text = !document.text.is_empty();
        let text = if has_text {
            document.text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")
        } else {
            file?.to_owned()
        };
        let trials = encodings(document, &text).into_iter().map(|it| Trial::run(document, names, &text, it));
        let Trial { marks, confirmed, misses, is_refuted } = trials.min_by_key(|it| (it.is_refuted, it.misses))?;
        let fits = !is_refuted
            && misses * OCCURRENCES_PER_MISS <= marks.len()
            && (!marks.is_empty() || text.trim().is_empty());
        (has_text || fits).then_some(Self { document, text, marks, is_proven: has_text || confirmed > 0 })
    }
}

/// Those that the columns may be counted in. Older indexers do not say.
fn encodings(document: &Document, text: &str) -> Vec<PositionEncoding> {
    match document.position_encoding.enum_value_or_default() {
        PositionEncoding::UnspecifiedPositionEncoding if !text.is_ascii() => vec![
            PositionEncoding::UTF16CodeUnitOffsetFromLineStart,
            PositionEncoding::UTF8CodeUnitOffsetFromLineStart,
            PositionEncoding::UTF32CodeUnitOffsetFromLineStart,
        ],
        encoding => vec![encoding],
    }
}

impl<'a> Trial<'a> {
    fn run(document: &'a Document, names: &'a Names<'a>, text: &str, encoding: PositionEncoding) -> Self {
        let (grid, imports) = (Grid::new(text, encoding), syntax::Imports::new(text));
        let mut trial = Self { marks: Vec::new(), confirmed: 0, misses: 0, is_refuted: false };
        let mut marks = Vec::new();
        for occurrence in document.occurrences.iter().filter(|it| !it.symbol.is_empty()) {
            if let Some(mark) = mark(occurrence, names, &grid) {
                marks.push(mark);
            } else {
                trial.misses += 1;
                trial.is_refuted |= occurrence.symbol_roles & SymbolRole::Definition as i32 != 0;
            }
        }
        marks.sort_by_key(|mark| mark.range.start);
        drop_padding(&mut marks, text);

        let mut aliases = FxHashSet::default();
        let verdicts: Vec<_> = marks.iter().map(|mark| judge(mark, text, &imports, &mut aliases)).collect();
        // One word may stand for several symbols: a property and its getter, or a class and its constructor.
        let confirmed = marks.iter().zip(&verdicts).filter(|(_, verdict)| **verdict == Verdict::Confirmed);
        let confirmed: FxHashSet<_> = confirmed.map(|(mark, _)| mark.range.clone()).collect();
        trial.confirmed = confirmed.len();
        for (mark, verdict) in marks.into_iter().zip(verdicts) {
            if mark.is_file(text) {
                let whole = mark.enclosing.as_ref().unwrap_or(&mark.range);
                trial.is_refuted |= !whole.is_empty() && whole.end < text.trim_end().len();
            }
            if verdict != Verdict::Wrong || confirmed.contains(&mark.range) {
                trial.marks.push(mark);
            } else {
                trial.misses += 1;
                trial.is_refuted |= mark.name.is_some() && mark.has(SymbolRole::Definition);
            }
        }
        trial
    }
}

/// rust-analyzer also gives an operator's symbol to the blanks on either side of it.
fn drop_padding(marks: &mut Vec<Mark<'_>>, text: &str) {
    let is_blank = |mark: &Mark<'_>| text[mark.range.clone()].trim().is_empty();
    let operators = marks.iter().filter(|mark| !is_blank(mark) && !text[mark.range.clone()].contains(is_word));
    let sides: FxHashSet<_> =
        operators.flat_map(|it| [(it.symbol, it.range.start), (it.symbol, it.range.end)]).collect();
    let touches_operator =
        |it: &Mark<'_>| [it.range.start, it.range.end].iter().any(|&at| sides.contains(&(it.symbol, at)));
    marks.retain(|mark| !(is_blank(mark) && touches_operator(mark)));
}

fn mark<'a>(occurrence: &'a Occurrence, names: &'a Names<'a>, grid: &Grid<'_>) -> Option<Mark<'a>> {
    Some(Mark {
        symbol: &occurrence.symbol,
        name: names.get(&occurrence.symbol),
        range: grid.bytes(position::range(occurrence)?)?,
        enclosing: position::enclosing_range(occurrence).and_then(|corners| grid.bytes(corners)),
        roles: occurrence.symbol_roles,
    })
}

/// `aliases` are the other spellings that the text has given to symbols so far.
fn judge<'t>(
    mark: &Mark<'t>,
    text: &'t str,
    imports: &syntax::Imports<'_>,
    aliases: &mut FxHashSet<(&'t str, &'t str)>,
) -> Verdict {
    let (before, spelled, after) = (&text[..mark.range.start], &text[mark.range.clone()], &text[mark.range.end..]);
    if spelled.is_empty() || mark.is_file(text) {
        return Verdict::Possible;
    }
    let splits_word = (before.ends_with(is_word) && spelled.starts_with(is_word))
        || (spelled.ends_with(is_word) && after.starts_with(is_word));
    if splits_word || spelled.trim().is_empty() {
        return Verdict::Wrong;
    }
    let Some(name) = mark.name else { return Verdict::Possible };
    let expected =
        if name.is_constructor() && name.simple != spelled { name.owners.last() } else { Some(&name.simple) };
    if expected.is_some_and(|expected| spelled.split(|it| !is_word(it)).chain([spelled]).any(|word| word == *expected))
    {
        return Verdict::Confirmed;
    }
    let is_nameless = matches!(name.suffix, Suffix::Namespace | Suffix::Meta)
        || !expected.is_some_and(|expected| expected.chars().all(is_word));
    if is_nameless || PRONOUNS.contains(&spelled) {
        return Verdict::Possible;
    }
    if mark.has(SymbolRole::Definition) {
        return Verdict::Wrong;
    }
    if mark.has(SymbolRole::Import) || imports.contains(mark.range.start) {
        aliases.insert((mark.symbol, spelled));
    }
    let is_operator = !spelled.contains(is_word);
    if is_operator || aliases.contains(&(mark.symbol, spelled)) || imports.renames_to(spelled) {
        Verdict::Possible
    } else {
        Verdict::Wrong
    }
}
