//! Matches a request's path, which may have holes, with a route's pattern, and ranks patterns as Spring does.

use std::cmp::Reverse;

use regex_lite::Regex;
use seamline_model::{Part, Template};

use super::url::{leading_text, split, trailing_text};

/// The path of a request. Doubled slashes and matrix parameters are dropped.
#[derive(Clone)]
pub(crate) struct Path {
    pub(crate) segments: Vec<Template>,
    ends_in_slash: bool,
}

impl Path {
    pub(crate) fn parse(path: &Template) -> Self {
        let mut segments = vec![Template::default()];
        for part in path.parts() {
            let Part::Text(text) = part else {
                segments.last_mut().into_iter().for_each(|open| open.push(part.clone()));
                continue;
            };
            let mut pieces = text.split('/');
            if let (Some(open), Some(piece)) = (segments.last_mut(), pieces.next()) {
                open.push(Part::Text(piece.to_owned()));
            }
            segments.extend(pieces.map(Template::from));
        }
        let segments = segments.iter().map(|segment| split(segment, &[';']).0);
        let segments = segments.filter(|segment| !segment.parts().is_empty()).collect();
        Self { segments, ends_in_slash: trailing_text(path).ends_with('/') }
    }

    /// Whether it starts with a hole, which is more often a whole path than one segment.
    pub(crate) fn is_open_at_start(&self) -> bool {
        self.segments.first().is_some_and(|first| leading_text(first).0.is_empty())
    }

    /// As one text, in which a hole may stand for any number of segments, or for none.
    fn outline(&self) -> Template {
        outline(self.segments.iter())
    }
}

pub(crate) struct Pattern {
    segments: Vec<Segment>,
    ends_in_slash: bool,
}

struct Segment {
    /// Each variable and wildcard is a hole.
    shape: Template,
    kind: SegmentKind,
    /// Present where the segment allows less than its shape shows.
    constraint: Option<Regex>,
    /// Spring's score: 1 for a variable and 100 for a wildcard.
    score: usize,
}

#[derive(PartialEq)]
enum SegmentKind {
    One,
    /// `**` or `{*rest}`.
    AnyNumber,
}

/// How a path fits a pattern.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Fit {
    /// How many of the path's holes must hold just the text that the pattern has there.
    pub(crate) guesses: usize,
}

/// Of the patterns that fit a path, the server picks the least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Rank {
    /// For a pattern that takes any number of segments, which comes after all others.
    catch_all: Option<Reverse<usize>>,
    score: usize,
    length: Reverse<usize>,
    slash_differs: bool,
}

impl Pattern {
    pub(crate) fn parse(pattern: &str) -> Self {
        let mut depth = 0_usize;
        let segments = pattern.split(|c| {
            depth = nesting(depth, c);
            c == '/' && depth == 0
        });
        let segments = segments.filter(|segment| !segment.is_empty()).map(Segment::parse).collect();
        Self { segments, ends_in_slash: pattern.ends_with('/') }
    }

    pub(crate) fn fit(&self, path: &Path) -> Option<Fit> {
        if !self.is_catch_all() && self.segments.len() != path.segments.len() {
            return None;
        }
        // `fewest[n]` is the fewest guesses with which the pattern so far takes the path's first `n` segments.
        let mut fewest = vec![None; path.segments.len() + 1];
        fewest[0] = Some(0);
        for segment in &self.segments {
            if segment.kind == SegmentKind::AnyNumber {
                for taken in 1..fewest.len() {
                    fewest[taken] = fewest[taken - 1].into_iter().chain(fewest[taken]).min();
                }
            } else {
                for (taken, given) in path.segments.iter().enumerate().rev() {
                    fewest[taken + 1] = fewest[taken].and_then(|before| Some(before + segment.guesses(given)?));
                }
                fewest[0] = None;
            }
        }
        fewest[path.segments.len()].map(|guesses| Fit { guesses })
    }

    /// Whether the path could fit, were its holes to hold slashes or nothing.
    pub(crate) fn might_fit(&self, path: &Path) -> bool {
        let path = path.outline();
        if path.known().is_some() {
            return false;
        }
        let (first, last) = (leading_text(&path).0, trailing_text(&path));
        let head = Path::parse(&first[..first.rfind('/').unwrap_or(0)].into()).segments;
        let tail = Path::parse(&last[last.find('/').unwrap_or(last.len())..].into()).segments;
        let takes = |(segment, given): (&Segment, &Template)| segment.guesses(given).is_some();
        (self.is_catch_all() || self.segments.len() >= head.len() + tail.len())
            && self.segments.iter().zip(&head).all(takes)
            && self.segments.iter().rev().zip(tail.iter().rev()).all(takes)
    }

    /// Whether the path could fit, were the pattern's variables parts that could not be read.
    pub(crate) fn might_stand_for(&self, path: &Path) -> bool {
        overlap(&outline(self.segments.iter().map(|segment| &segment.shape)), &path.outline())
    }

    pub(crate) fn rank(&self, path: &Path) -> Rank {
        let width = |part: &Part| if let Part::Text(text) = part { text.len() } else { 1 };
        let length = self.segments.iter().map(|segment| 1 + segment.shape.parts().iter().map(width).sum::<usize>());
        let length = Reverse(length.sum());
        Rank {
            catch_all: self.is_catch_all().then_some(length),
            score: self.segments.iter().map(|segment| segment.score).sum(),
            length,
            slash_differs: self.ends_in_slash != path.ends_in_slash,
        }
    }

    /// A path with a hole for each variable and wildcard.
    pub(crate) fn as_path(&self) -> Path {
        let segments = self.segments.iter().map(|segment| segment.shape.clone()).collect();
        Path { segments, ends_in_slash: self.ends_in_slash }
    }

    pub(crate) fn is_catch_all(&self) -> bool {
        self.segments.iter().any(|segment| segment.kind == SegmentKind::AnyNumber)
    }

    /// The segments that have neither a variable nor a wildcard.
    pub(crate) fn literals(&self) -> impl Iterator<Item = &str> {
        self.segments.iter().filter_map(|segment| segment.shape.known())
    }
}

impl Segment {
    fn parse(text: &str) -> Self {
        if text == "**" || text.starts_with("{*") {
            return Self { shape: Template::hole("*"), kind: SegmentKind::AnyNumber, constraint: None, score: 0 };
        }
        let (mut shape, mut regex, mut score, mut is_constrained) = (Template::default(), String::new(), 0, false);
        let mut rest = text;
        while let Some(first) = rest.chars().next() {
            let variable = variable_at(rest);
            let (token, after) = rest.split_at(variable.map_or(first.len_utf8(), |inside| inside.len() + 2));
            rest = after;
            let (allowed, weight) = match (variable, first) {
                (Some(inside), _) => (inside.split_once(':').map(|(_, constraint)| constraint.trim()), 1),
                (None, '*') => (None, 100),
                (None, '?') => (Some("."), 0),
                _ => {
                    shape.push(Part::Text(token.to_owned()));
                    regex.push_str(&regex_lite::escape(token));
                    continue;
                }
            };
            shape.push(Part::Hole(token.into()));
            regex.extend(["(?:", allowed.unwrap_or(".*"), ")"]);
            is_constrained |= allowed.is_some();
            score += weight;
        }
        // A constraint in syntax that only Java knows, such as a lookahead, is taken to allow anything.
        let constraint = is_constrained.then(|| Regex::new(&format!("^{regex}$")).ok()).flatten();
        Self { shape, kind: SegmentKind::One, constraint, score }
    }

    /// 1 if it takes only some of what the holes may hold. Absent if it cannot take the segment at all.
    fn guesses(&self, given: &Template) -> Option<usize> {
        if let Some(text) = given.known() {
            let fits = self.constraint.as_ref().map_or_else(|| covers(&self.shape, text), |regex| regex.is_match(text));
            return fits.then_some(0);
        }
        let is_sure = self.shape.known().is_none()
            && leading_text(given).0.starts_with(leading_text(&self.shape).0)
            && trailing_text(given).ends_with(trailing_text(&self.shape));
        overlap(&self.shape, given).then_some(usize::from(!is_sure))
    }
}

fn nesting(depth: usize, c: char) -> usize {
    match c {
        '{' => depth + 1,
        '}' => depth.saturating_sub(1),
        _ => depth,
    }
}

/// What stands between the brace that starts the text and its partner.
fn variable_at(text: &str) -> Option<&str> {
    let inside = text.strip_prefix('{')?;
    let mut depth = 1;
    let end = inside.find(|c| {
        depth = nesting(depth, c);
        depth == 0
    })?;
    Some(&inside[..end])
}

fn outline<'t>(segments: impl Iterator<Item = &'t Template>) -> Template {
    let mut outline = Template::default();
    for segment in segments {
        if !leading_text(segment).0.is_empty() {
            outline.push(Part::Text("/".to_owned()));
        }
        outline.extend(segment.parts().iter().cloned());
    }
    outline
}

/// Whether some text fits both.
fn overlap(one: &Template, other: &Template) -> bool {
    match (one.known(), other.known()) {
        (Some(text), _) => covers(other, text),
        (_, Some(text)) => covers(one, text),
        _ => {
            let ([a, b], [y, z]) = ([one, other].map(|it| leading_text(it).0), [one, other].map(trailing_text));
            (a.starts_with(b) || b.starts_with(a)) && (y.ends_with(z) || z.ends_with(y))
        }
    }
}

/// Whether the holes can be filled so as to give the text.
fn covers(template: &Template, text: &str) -> bool {
    if let Some(known) = template.known() {
        return known == text;
    }
    let (first, parts) = leading_text(template);
    let between = text.strip_prefix(first).and_then(|rest| rest.strip_suffix(trailing_text(template)));
    let inner = &parts[..parts.len() - 1];
    let skip_to = |rest: &'_ str, part: &Part| match part {
        Part::Text(text) => rest.find(text).map(|at| at + text.len()),
        Part::Hole(_) => Some(0),
    };
    between.and_then(|rest| inner.iter().try_fold(rest, |rest, part| Some(&rest[skip_to(rest, part)?..]))).is_some()
}
