//! Expands `${key:default}`, as Spring's `PropertyPlaceholderHelper` does.

use seamline_model::{Part, Template};

use crate::config::{Config, Entry};
use crate::is_secret;

/// Placeholders that each name the next one twice would otherwise take exponential time.
const MAX_PLACEHOLDERS: u32 = 200;

pub(crate) struct Expansion<'a> {
    config: &'a Config,
    open: Vec<&'a Entry>,
    placeholders: u32,
    /// The keys of the first cycle that was met, in order, with the entry that starts it.
    pub(crate) cycle: Option<(&'a Entry, Vec<&'a str>)>,
}

impl<'a> Expansion<'a> {
    pub(crate) fn new(config: &'a Config) -> Self {
        Self { config, open: Vec::new(), placeholders: 0, cycle: None }
    }

    pub(crate) fn entry(&mut self, entry: &'a Entry, out: &mut Template) {
        let repeated = self.open.iter().position(|open| std::ptr::eq(*open, entry));
        if let Some(start) = repeated {
            let keys = self.open[start..].iter().chain([&entry]).map(|open| open.key.as_str());
            self.cycle.get_or_insert((entry, keys.collect()));
        }
        let Some(value) = entry.value.as_deref().filter(|_| repeated.is_none()) else {
            return out.push(Part::Hole(entry.key.as_str().into()));
        };
        self.open.push(entry);
        self.text(value, out);
        self.open.pop();
    }

    pub(crate) fn text(&mut self, mut text: &str, out: &mut Template) {
        while let Some((before, inside, after)) = split(text) {
            out.push(Part::Text(before.to_owned()));
            self.placeholder(inside, out);
            text = after;
        }
        out.push(Part::Text(text.to_owned()));
    }

    fn placeholder(&mut self, inside: &str, out: &mut Template) {
        let (written, default) = match outside_braces(inside, b':') {
            Some(colon) => (&inside[..colon], Some(&inside[colon + 1..])),
            None => (inside, None),
        };
        self.placeholders += 1;
        let mut key = Template::default();
        if self.placeholders <= MAX_PLACEHOLDERS {
            self.text(written, &mut key);
        }
        let Some(key) = key.known().map(str::trim).filter(|key| !key.is_empty() && !is_secret(key)) else {
            return out.push(Part::Hole(written.split(':').next().unwrap_or_default().into()));
        };
        match (self.config.property(key), default, self.config.variable(key)) {
            (Some(entry), ..) | (None, None, Some(entry)) => self.entry(entry, out),
            (None, Some(default), _) => self.text(default, out),
            (None, None, None) => out.push(Part::Hole(key.into())),
        }
    }
}

/// The text before, within and after the first placeholder.
pub(crate) fn split(text: &str) -> Option<(&str, &str, &str)> {
    let (before, rest) = text.split_once("${")?;
    let end = outside_braces(rest, b'}')?;
    Some((before, &rest[..end], &rest[end + 1..]))
}

fn outside_braces(text: &str, wanted: u8) -> Option<usize> {
    let mut depth = 0_u32;
    text.bytes().position(|byte| {
        let is_found = byte == wanted && depth == 0;
        match byte {
            b'{' => depth += 1,
            b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        is_found
    })
}

/// Turns each `@name@`, which the build would fill in, into the placeholder `${@name@}`.
pub(crate) fn from_build_filters(mut text: &str) -> String {
    let is_name = |name: &str| !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "._-".contains(c));
    let mut out = String::new();
    while let Some((before, rest)) = text.split_once('@') {
        out.push_str(before);
        if let Some((name, after)) = rest.split_once('@').filter(|(name, _)| is_name(name)) {
            out.extend(["${@", name, "@}"]);
            text = after;
        } else {
            out.push('@');
            text = rest;
        }
    }
    out + text
}
