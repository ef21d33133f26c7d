//! Takes apart a URL of which only parts may be known.

use seamline_model::{Part, Template};

pub(crate) struct Url {
    pub(crate) host: Host,
    pub(crate) port: Option<u16>,
    /// Without query and fragment. It starts with a slash, or with a hole.
    pub(crate) path: Template,
}

pub(crate) enum Host {
    Named(String),
    /// A host with a hole in it: `orders.{namespace}`.
    Partial(Template),
    /// What stands before the path is unknown, and may end in a path of its own.
    Unknown,
}

impl Url {
    pub(crate) fn parse(url: &Template) -> Self {
        let (url, _) = split(url, &['?', '#']);
        let Some(rest) = after_scheme(&url) else {
            return Self { host: Host::Unknown, port: None, path: path_after_base(&url) };
        };
        let (authority, mut path) = split(&rest, &['/']);
        let (mut host, port) = split(&after_credentials(&authority), &[':']);
        // In `http://orders:8080{rest}` and `http://orders{rest}`, the hole is the path.
        let (digits, rest_of_port) = leading_text(&port);
        let (name, rest_of_host) = leading_text(&host);
        if digits.len() > 1 {
            path = rest_of_port.iter().chain(path.parts()).cloned().collect();
        } else if port.parts().is_empty() && rest_of_host.len() == 1 && name.ends_with(char::is_alphanumeric) {
            path = rest_of_host.iter().chain(path.parts()).cloned().collect();
            host = name.into();
        }
        let port = digits.get(1..).and_then(|digits| digits.parse().ok());
        let host = match host.known() {
            Some("") => Host::Unknown,
            Some(name) => Host::Named(name.to_owned()),
            None => Host::Partial(host),
        };
        if path.parts().is_empty() && matches!(host, Host::Named(_)) {
            path = "/".into();
        }
        Self { host, port, path }
    }
}

/// In `{base}orders/1` the base ends in the slash. In `{host}:80/orders` and `{name}.shop/orders` it does not.
fn path_after_base(url: &Template) -> Template {
    let (start, path) = split(url, &['/']);
    match start.parts() {
        [Part::Hole(_), rest @ ..]
            if let [Part::Text(text), ..] = rest
                && text.starts_with(char::is_alphabetic)
                && !text.contains(':') =>
        {
            [Part::Text("/".into())].iter().chain(rest).chain(path.parts()).cloned().collect()
        }
        _ => path,
    }
}

/// The text before the first hole, and the parts from that hole on.
pub(crate) fn leading_text(template: &Template) -> (&str, &[Part]) {
    match template.parts() {
        [Part::Text(text), rest @ ..] => (text, rest),
        parts => ("", parts),
    }
}

/// The text after the last hole.
pub(crate) fn trailing_text(template: &Template) -> &str {
    if let Some(Part::Text(text)) = template.parts().last() { text } else { "" }
}

/// What comes before the first of these characters, and the rest, which starts with it.
pub(crate) fn split(template: &Template, at: &[char]) -> (Template, Template) {
    let parts = template.parts();
    for (index, part) in parts.iter().enumerate() {
        if let Part::Text(text) = part
            && let Some(offset) = text.find(at)
        {
            let [before, after] = [&text[..offset], &text[offset..]].map(|text| Part::Text(text.to_owned()));
            let head = parts[..index].iter().cloned().chain([before]).collect();
            return (head, std::iter::once(after).chain(parts[index + 1..].iter().cloned()).collect());
        }
    }
    (template.clone(), Template::default())
}

fn without_prefix(template: &Template, prefix: &str) -> Option<Template> {
    let (text, rest) = leading_text(template);
    let text = Part::Text(text.strip_prefix(prefix)?.to_owned());
    Some(std::iter::once(text).chain(rest.iter().cloned()).collect())
}

fn after_scheme(url: &Template) -> Option<Template> {
    let (scheme, rest) = split(url, &['/']);
    (scheme.parts().is_empty() || trailing_text(&scheme).ends_with(':')).then(|| without_prefix(&rest, "//"))?
}

fn after_credentials(authority: &Template) -> Template {
    without_prefix(&split(authority, &['@']).1, "@").unwrap_or_else(|| authority.clone())
}
