//! Evaluates the expressions of a script that stand for text or for a path.

use rustc_hash::FxHashMap;

use super::script::{self, Call};
use super::tokens::{Token, tokenize};
use crate::path;

/// Names that lead to a variable, or unwrap it, without being part of its name.
const TRANSPARENT_NAMES: &[&str] = &[
    "allprojects",
    "asProvider",
    "buildscript",
    "ext",
    "extra",
    "findLibrary",
    "findProperty",
    "findVersion",
    "get",
    "getProperty",
    "gradleProperty",
    "project",
    "properties",
    "property",
    "providers",
    "rootProject",
    "settings",
    "subprojects",
    "toString",
];

/// Starts a path that is relative to the tree's root, as `$rootDir` gives.
const ROOTED: &str = "\0/";

/// Stands for a part of a string that could not be worked out.
const UNKNOWN: &str = "$?";

/// Bounds what a script can build by doubling a variable over and over.
const MAX_LENGTH: usize = 1024;

/// By dotted name. A single value is a list of one.
pub(super) type Variables = FxHashMap<String, Vec<String>>;

/// The variables of a project, then those of the projects above it.
pub(super) struct Environment<'a> {
    pub(super) layers: Vec<&'a Variables>,
    pub(super) root_folder: &'a str,
    pub(super) folder: &'a str,
}

/// `a-b`, `a_b` and `a.b` are one name, as in a version catalog's accessors.
pub(super) fn key<'a>(parts: impl IntoIterator<Item = &'a str>) -> String {
    let parts = parts.into_iter().filter(|part| !TRANSPARENT_NAMES.contains(part));
    parts.collect::<Vec<_>>().join(".").replace(['-', '_'], ".")
}

/// Reads a `gradle.properties`.
pub(super) fn properties(text: &str) -> impl Iterator<Item = (String, Vec<String>)> {
    let entries = text.lines().filter(|line| !line.trim_start().starts_with(['#', '!']));
    let pairs = entries.filter_map(|line| line.split_once(['=', ':']));
    pairs.map(|(name, value)| (key([name.trim()]), vec![value.trim().to_owned()]))
}

impl Environment<'_> {
    pub(super) fn get(&self, key: &str) -> Option<&[String]> {
        self.layers.iter().find_map(|variables| variables.get(key)).map(Vec::as_slice)
    }

    /// The variables that a statement sets.
    pub(super) fn definitions(&self, chain: &[Call]) -> Vec<(String, Vec<String>)> {
        let mut definitions = Vec::new();
        let Some((last, enclosing)) = chain.split_last() else { return definitions };
        let name = |last| key(enclosing.iter().map(|call| call.name).chain([last]));
        match last.enclosed {
            [Token::Text(variable), Token::Symbol(','), value @ ..] if last.name == "set" => {
                self.define(name(variable), value, &mut definitions);
            }
            _ if last.assigns => self.define(name(last.name), last.trailing, &mut definitions),
            _ if matches!(last.name, "group" | "version") => {
                self.define(name(last.name), last.arguments(), &mut definitions);
            }
            _ => {}
        }
        definitions
    }

    fn define(&self, name: String, value: &[Token], definitions: &mut Vec<(String, Vec<String>)>) {
        for (entry, value) in script::arguments(script::collection(value).unwrap_or_default()) {
            if let Some(entry) = entry {
                self.define(key([name.as_str(), entry]), value, definitions);
            }
        }
        let values = self.texts(value);
        if !values.is_empty() {
            definitions.push((name, values));
        }
    }

    pub(super) fn text(&self, tokens: &[Token]) -> Option<String> {
        self.texts(tokens).into_iter().next()
    }

    /// The strings that an expression, or a list of them, stands for.
    pub(super) fn texts(&self, tokens: &[Token]) -> Vec<String> {
        let unnamed = script::arguments(tokens).filter(|(name, _)| name.is_none());
        unnamed.flat_map(|(_, expression)| self.evaluate(expression)).take(MAX_LENGTH).collect()
    }

    fn evaluate(&self, expression: &[Token]) -> Vec<String> {
        if let Some(items) = script::collection(expression) {
            return self.texts(items);
        }
        let is_elvis = |pair: &[Token]| pair == [Token::Symbol('?'), Token::Symbol(':')];
        if let Some(at) = expression.windows(2).position(is_elvis) {
            let fallback = || self.term(&expression[at + 2..]);
            return self.term(&expression[..at]).or_else(fallback).unwrap_or_default();
        }
        let terms: Vec<_> =
            expression.split(|token| *token == Token::Symbol('+')).map(|term| self.term(term)).collect();
        match &terms[..] {
            [only] => only.clone().unwrap_or_default(),
            _ => vec![bounded(terms.iter().map(|term| single(term.as_deref())).collect())],
        }
    }

    fn term(&self, tokens: &[Token]) -> Option<Vec<String>> {
        if let [Token::Text(template), ..] = tokens {
            return Some(vec![self.fill(template)]);
        }
        let mut parts = Vec::new();
        for token in tokens {
            match token {
                Token::Name(name) if name == "as" => break,
                Token::Name(name) => parts.push(name.as_str()),
                Token::Group(inner) | Token::List(inner) if let [Token::Text(name)] = &inner[..] => parts.push(name),
                Token::Group(inner) if inner.is_empty() => {}
                Token::Symbol('.' | '!' | '?') => {}
                _ => return None,
            }
        }
        self.variable(&parts)
    }

    fn variable(&self, parts: &[&str]) -> Option<Vec<String>> {
        let folder = if parts.contains(&"rootProject") { self.root_folder } else { self.folder };
        let rooted = |folder: &str| Some(vec![format!("{ROOTED}{folder}")]);
        match key(parts.iter().copied()).as_str() {
            "rootDir" | "settingsDir" => rooted(self.root_folder),
            "projectDir" => rooted(folder),
            "buildDir" => rooted(&path::join(folder, "build")),
            key => self.get(key).map(<[String]>::to_vec),
        }
    }

    /// Fills the `$name` and `${…}` placeholders of a string.
    fn fill(&self, mut template: &str) -> String {
        let mut filled = String::new();
        while let Some((before, after)) = template.split_once('$') {
            let value;
            if let Some((code, rest)) = after.strip_prefix('{').and_then(|inner| inner.split_once('}')) {
                value = tokenize(code).0.first().and_then(|tokens| self.term(tokens));
                template = rest;
            } else {
                let end = after.find(|c: char| !(c.is_alphanumeric() || c == '_' || c == '.')).unwrap_or(after.len());
                // Groovy takes the dots as part of the name; Kotlin does not.
                let mut ends = std::iter::once(end).chain(after[..end].rmatch_indices('.').map(|(at, _)| at));
                let found =
                    ends.find_map(|end| Some((self.variable(&after[..end].split('.').collect::<Vec<_>>())?, end)));
                template = &after[found.as_ref().map_or(end, |(_, end)| *end)..];
                value = found.map(|(value, _)| value);
            }
            filled.push_str(before);
            filled.push_str(single(value.as_deref()));
        }
        bounded(filled + template)
    }

    /// The paths within the tree that an expression, or a list of them, stands for.
    pub(super) fn paths(&self, tokens: &[Token]) -> Vec<String> {
        script::arguments(tokens).flat_map(|(_, expression)| self.paths_of(expression)).collect()
    }

    fn paths_of(&self, expression: &[Token]) -> Vec<String> {
        if let Some(items) = script::collection(expression) {
            return self.paths(items);
        }
        let (base, written) = match expression {
            [receiver @ .., Token::Name(function), Token::Group(arguments)]
                if matches!(function.as_str(), "file" | "File" | "dir" | "resolve") =>
            {
                let is_on = |name| receiver.iter().any(|token| token.is_name(name));
                let base = match () {
                    () if is_on("rootProject") || is_on("rootDir") => self.root_folder.to_owned(),
                    () if is_on("buildDirectory") => path::join(self.folder, "build"),
                    () => self.folder.to_owned(),
                };
                (base, vec![self.texts(arguments).join("/")])
            }
            _ => (self.folder.to_owned(), self.evaluate(expression)),
        };
        let known = written.iter().filter(|written| !written.is_empty() && !written.contains(UNKNOWN));
        let resolve = |written: &String| match written.strip_prefix(ROOTED) {
            Some(rooted) => path::resolve("", rooted.trim_start_matches('/')),
            None => path::resolve(&base, written),
        };
        known.filter_map(resolve).collect()
    }
}

fn single(values: Option<&[String]>) -> &str {
    match values {
        Some([value]) => value,
        _ => UNKNOWN,
    }
}

fn bounded(text: String) -> String {
    if text.len() > MAX_LENGTH { UNKNOWN.to_owned() } else { text }
}
