//! Masks secrets before anything indexes, searches or shows a file, so that no query can tell what they were.

use std::borrow::Cow;
use std::collections::HashSet;
use std::ops::Range;

use seamline_model::Language;
use seamline_service_config::is_secret;

use crate::config::{self, Line, quoted_length, unquoted};

/// Of one length, whatever it hides.
const MASK: &str = "***";

/// Configuration with a mask for each secret. Lines keep their numbers; source code is left as it is.
pub fn masked(language: Language, text: &str) -> Cow<'_, str> {
    let Some(lines) = config::lines(language, text) else { return text.into() };
    let mut hidden = Vec::new();
    for document in documents(&lines, text) {
        let secrets = secret_lines(&lines, document.clone(), text);
        let is_secret_line = |at: usize| at.checked_sub(document.start).is_some_and(|at| secrets[at]);
        for (at, line) in document.clone().zip(&lines[document.clone()]) {
            if line.continues.is_some_and(is_secret_line) {
                hidden.push(line.whole.clone());
                continue;
            }
            let value = unquoted(text, &line.value);
            hidden.extend(is_secret_line(at).then(|| secret_part(text, value.clone())));
            // A line of YAML that starts `password:x`, or any that starts `PASSWORD=x: y`, has its secret in its name.
            for part in [unquoted(text, &line.name).start..line.whole.end, value, line.comment.clone()] {
                let part = part.start.max(line.whole.start)..part.end;
                let inner = embedded(text.get(part.clone()).unwrap_or_default(), part.start == line.name.start);
                hidden
                    .extend(inner.into_iter().map(|it| secret_part(text, part.start + it.start..part.start + it.end)));
            }
        }
    }
    hidden.retain(|range| !range.is_empty());
    hidden.sort_by_key(|range| range.start);
    let (mut kept, mut done) = (String::with_capacity(text.len()), 0);
    for range in hidden {
        if range.start >= done {
            kept.extend([&text[done..range.start], MASK]);
        }
        done = done.max(range.end);
    }
    (kept + &text[done..]).into()
}

/// Ranges of `lines`.
fn documents(lines: &[Line], text: &str) -> Vec<Range<usize>> {
    let breaks = (0..lines.len()).filter(|&at| lines[at].column == 0 && &text[lines[at].value.clone()] == "---");
    let ends = breaks.filter(|&at| lines[at].name.is_empty() && lines[at].continues.is_none()).chain([lines.len()]);
    ends.scan(0, |start, end| Some(std::mem::replace(start, end)..end)).collect()
}

/// For each line of a document, whether its value is a secret.
fn secret_lines(all: &[Line], document: Range<usize>, text: &str) -> Vec<bool> {
    let lines = &all[document.clone()];
    let (name, value) = (|it: &Line| &text[unquoted(text, &it.name)], |it: &Line| &text[unquoted(text, &it.value)]);
    let is_kubernetes_secret = lines.iter().any(|line| name(line) == "kind" && value(line) == "Secret");
    // Kubernetes writes a variable as two lines, `name: DB_PASSWORD` and `value: x`, in either order.
    let is_secret_variable = |at: usize| {
        let before = at.checked_sub(1).filter(|_| !lines[at].starts_item).map(|at| &lines[at]);
        let mut beside = before.into_iter().chain(lines.get(at + 1).filter(|next| !next.starts_item));
        name(&lines[at]) == "value" && beside.any(|line| name(line) == "name" && is_secret(value(line)))
    };
    let is_named = |(at, line): (usize, &Line)| {
        let is_data = line.key.split('.').rev().skip(1).any(|part| part == "data" || part == "stringData");
        is_secret(&line.key) || is_secret_variable(at) || (is_kubernetes_secret && is_data)
    };
    let mut secrets: Vec<_> = lines.iter().enumerate().map(is_named).collect();
    let aliases: HashSet<_> =
        lines.iter().zip(&secrets).filter(|(_, is)| **is).filter_map(|(it, _)| value(it).strip_prefix('*')).collect();
    for (at, line) in lines.iter().enumerate() {
        let first = line.continues.and_then(|first| first.checked_sub(document.start));
        let is_aliased = !line.anchor.is_empty() && aliases.contains(&text[line.anchor.clone()]);
        secrets[at] |= is_aliased || first.is_some_and(|first| secrets[first]);
    }
    secrets
}

/// A secret's value, but for what only says where the secret is: `${DB_PASSWORD}`, or the `|` before a block.
fn secret_part(text: &str, value: Range<usize>) -> Range<usize> {
    let spelled = &text[value.clone()];
    if matches!(spelled, "|" | "|-" | "|+" | ">" | ">-" | ">+" | "\\" | "---") {
        return 0..0;
    }
    let Some(placeholder) = spelled.strip_prefix("${").and_then(|it| it.strip_suffix('}')) else {
        // The backslash that joins the next line stays, so that the masked text has the same lines.
        return value.start..value.end - usize::from(spelled.ends_with('\\'));
    };
    match placeholder.trim_start_matches(is_in_name).strip_prefix(':') {
        Some(default) => value.end - 1 - default.len()..value.end - 1,
        None if placeholder.chars().all(is_in_name) => 0..0,
        None => value,
    }
}

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '-' | '.')
}

/// The secrets inside a value or a comment: a URL's `user:password@`, `?token=x`, `{password: x}`, `${PASSWORD:x}`.
/// `is_entry` says that the text starts with a key that was judged already, along with the keys around it.
fn embedded(text: &str, is_entry: bool) -> Vec<Range<usize>> {
    let lead = text.len() - text.trim_start_matches(['#', '!', '-', ' ', '\t']).len();
    let (mut found, mut at) = (Vec::new(), 0);
    while let Some(sign) = text[at..].find([':', '=']).map(|sign| at + sign) {
        let (before, after) = (&text[at..sign], &text[sign + 1..]);
        let name_end = before.trim_end().trim_end_matches(['"', '\'']);
        let name = &name_end[name_end.trim_end_matches(is_in_name).len()..];
        let name_start = at + name_end.len() - name.len();
        let is_colon = text[sign..].starts_with(':');
        let is_first = name_start <= lead;
        at = sign + 1;
        if let Some(user) = is_colon.then(|| user(name, after)).flatten() {
            found.push(at + user.start..at + user.end);
            at += user.end;
            continue;
        }
        let is_default = is_colon && text[..name_start].ends_with("${");
        // Any other colon is that of a port or a tag: `http://token:8080`.
        let assigns = !is_colon || is_default || is_first || after.starts_with([' ', '\t', '"', '\'']);
        if !assigns || (is_entry && is_first && after.starts_with(' ')) || !is_secret(name) {
            continue;
        }
        let value = after.trim_start();
        let start = text.len() - value.len();
        let length = match quoted_length(value) {
            0 if is_first => value.len(),
            0 if is_default || is_colon => unnested_length(value, if is_default { &[] } else { &[','] }),
            0 => unnested_length(value, &['&', ';', ' ']),
            quoted => quoted,
        };
        found.push(unquoted(text, &(start..start + length)));
        at = start + length;
    }
    found
}

/// In what follows `scheme:`, the `user:password` of `//user:password@host`, or Oracle's `user/password`.
fn user(scheme: &str, text: &str) -> Option<Range<usize>> {
    const LONGEST_USER: usize = 512;
    let url = text[..text.floor_char_boundary(LONGEST_USER)].split([' ', '"']).next()?.split("://").next()?;
    let end = url.rfind('@')?;
    let Some(user) = url[..end].strip_prefix("//") else { return matches!(scheme, "thin" | "oci").then_some(0..end) };
    // A password may hold a slash, but what follows a host or a port is a path.
    let is_port = |port: &str| port.starts_with("${") || port.parse::<u16>().is_ok();
    let is_host = |host: &str| !host.contains('@') && host.split_once(':').is_none_or(|(_, port)| is_port(port));
    user.split_once('/').is_none_or(|(first, _)| !is_host(first)).then_some(2..end)
}

/// Up to one of `ends`, or the brace that closes what the text is in.
fn unnested_length(text: &str, ends: &[char]) -> usize {
    let mut depth = 0;
    let is_end = |c| {
        depth += i32::from(c == '{' || c == '[') - i32::from(c == '}' || c == ']');
        depth < 0 || (depth == 0 && ends.contains(&c))
    };
    text.find(is_end).unwrap_or(text.len())
}
