//! Applies a rule's filters to its pattern, as the gateway would to each path that fits it.

use regex_lite::Regex;
use seamline_model::{Part, Template};

use super::Filter;

pub(super) struct Rewritten {
    /// The rule's pattern. Where segments are stripped from its `**`, they are spelled out as `*`.
    pub(super) served: String,
    /// Absent if no one pattern tells what is sent.
    pub(super) sent: Option<String>,
    /// The filters that count, for people.
    pub(super) steps: Vec<String>,
}

pub(super) fn apply(pattern: &str, filters: &[Filter]) -> Rewritten {
    let mut served = rooted(pattern);
    let (mut sent, mut steps) = (Some(served.clone()), Vec::new());
    for filter in filters {
        let Some(path) = &sent else { break };
        let known = |index: usize| filter.args.get(index).and_then(Template::known);
        let next = match filter.name.to_ascii_lowercase().as_str() {
            "stripprefix" if filter.args.is_empty() => Some(strip(path, 1, &mut served)),
            "stripprefix" => known(0).and_then(|count| Some(strip(path, count.parse().ok()?, &mut served))),
            "prefixpath" => known(0).map(|prefix| format!("{}{path}", prefix.trim_end_matches('/'))),
            "setpath" => known(0).map(str::to_owned),
            "rewritepath" => known(0).zip(filter.args.get(1)).and_then(|(regex, with)| replace(path, regex, with)),
            _ => continue,
        };
        sent = next.as_deref().map(rooted);
        steps.push(filter.name.clone());
    }
    Rewritten { served, sent, steps }
}

fn rooted(path: &str) -> String {
    format!("/{}", path.trim().trim_start_matches('/'))
}

fn strip(path: &str, count: u8, served: &mut String) -> String {
    let mut rest = path.trim_start_matches('/');
    for _ in 0..count {
        if rest == "**" || rest.starts_with("{*") {
            served.insert_str(served.rfind('/').unwrap_or(0), "/*");
        } else {
            rest = rest.split_once('/').map_or("", |(_, rest)| rest);
        }
    }
    rest.to_owned()
}

fn replace(path: &str, regex: &str, replacement: &Template) -> Option<String> {
    // A group that is not escaped as `$\{name}` has been taken for a placeholder.
    let group = |part: &Part| match part {
        Part::Text(text) => Some(text.replace("$\\{", "${").replace("\\${", "${")),
        Part::Hole(name) => regex.contains(&format!("<{name}>")).then(|| format!("${{{name}}}")),
    };
    let replacement: String = replacement.parts().iter().map(group).collect::<Option<_>>()?;
    let compiled = Regex::new(regex).ok()?;
    if compiled.is_match(path) {
        return Some(compiled.replace_all(path, replacement).into_owned());
    }
    // It may still match some of the paths that the pattern stands for.
    let Some(wildcard) = path.find(['*', '{']) else { return Some(path.to_owned()) };
    let literal = regex.trim_start_matches('^').split(['(', '[', '\\', '.', '?', '*']).next().unwrap_or_default();
    let is_apart = !literal.starts_with(&path[..wildcard]) && !path.starts_with(literal);
    is_apart.then(|| path.to_owned())
}
