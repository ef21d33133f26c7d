//! Compares HTTP paths whose variables may have any name.

use crate::wildcard::Pattern;

enum Segment<'a> {
    Literal(&'a str),
    Variable { constraint: Option<&'a str> },
}

fn segments(path: &str) -> impl Iterator<Item = Segment<'_>> {
    path.split('/').map(|segment| match segment.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')) {
        Some(variable) => Segment::Variable { constraint: variable.split_once(':').map(|(_, pattern)| pattern) },
        None => Segment::Literal(segment),
    })
}

/// `/owners/{}` for `/owners/{id}`.
pub(crate) fn template(path: &str) -> String {
    let parts = segments(path).map(|segment| if let Segment::Literal(text) = segment { text } else { "{}" });
    parts.collect::<Vec<_>>().join("/")
}

/// A regular expression for the paths that a route serves.
pub(crate) fn regex(path: &str) -> String {
    let escape = |c: char| r"\.+*?()|[]{}^$".contains(c).then_some('\\').into_iter().chain([c]);
    let parts = segments(path.trim_end_matches('/')).map(|segment| match segment {
        Segment::Literal("**") => ".*".to_owned(),
        Segment::Literal("*") | Segment::Variable { constraint: None } => "[^/]+".to_owned(),
        Segment::Variable { constraint: Some(pattern) } => format!("(?:{pattern})"),
        Segment::Literal(text) => text.chars().flat_map(escape).collect(),
    });
    format!("^{}/?$", parts.collect::<Vec<_>>().join("/"))
}

/// Whether a request for `url`, such as `/owners/7?full=true`, has the segments of the route's `path`.
pub(crate) fn serves(path: &str, url: &str) -> bool {
    let mut asked = url.split('?').next().unwrap_or(url).trim_end_matches('/').split('/');
    for segment in path.trim_end_matches('/').split('/') {
        if takes_the_rest(segment) {
            return true;
        }
        let fits = |text: &str| segment.is_empty() == text.is_empty() && Pattern::open(segment).matches(text);
        if !asked.next().is_some_and(fits) {
            return false;
        }
    }
    asked.next().is_none()
}

fn takes_the_rest(segment: &str) -> bool {
    segment == "**" || segment.starts_with("{*")
}

/// Of two routes that serve a request, a server picks the one for which this is less.
pub(crate) fn vagueness(path: &str) -> (bool, Vec<bool>) {
    (path.split('/').any(takes_the_rest), path.split('/').map(|segment| segment.contains(['{', '*'])).collect())
}

/// Whether a request of which only parts are known could be for a route. Behind an unknown base URL the route may
/// have more segments in front, but then its variables alone do not account for what is known.
pub(crate) fn could_meet(sent: &str, is_base_known: bool, path: &str) -> bool {
    let (sent, path) = (sent.trim_end_matches('/'), path.trim_end_matches('/'));
    let is_loose = path.contains("${") || path.split('/').any(takes_the_rest);
    let served =
        if is_loose { Pattern::open(path.trim_end_matches("/**")).then_anything() } else { Pattern::path(path) };
    if is_base_known {
        return Pattern::open(sent).meets(&served);
    }
    let mut known = sent.split('/').filter(|segment| !segment.is_empty() && !segment.contains('{')).peekable();
    let is_anchored = is_loose || known.peek().is_none() || known.any(|text| path.split('/').any(|it| it == text));
    is_anchored && Pattern::open(&format!("*{sent}")).meets(&served)
}
