//! A URI of which only parts may be known.

use seamline_model::{Part, Template};

use crate::text::joined;

/// A component that is absent is empty. A hole at the start of a URI with no scheme counts as its path.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Uri {
    pub(crate) scheme: Template,
    pub(crate) host: Template,
    pub(crate) port: Template,
    pub(crate) path: Template,
    pub(crate) query: Template,
}

impl Uri {
    pub(crate) fn parse(text: Template) -> Self {
        let (text, query) = split(&text, "?").unwrap_or((text, Template::default()));
        let with_scheme = split(&text, "://").filter(|(scheme, _)| split(scheme, "/").is_none());
        let without_scheme = || split(&text, "//").filter(|(before, _)| is_empty(before));
        let Some((scheme, rest)) = with_scheme.or_else(without_scheme) else {
            return Self { path: text, query, ..Self::default() };
        };
        let (authority, path) = match split(&rest, "/") {
            Some((authority, path)) => (authority, joined(&"/".into(), &path)),
            None => (rest, Template::default()),
        };
        let mut address = authority;
        while let Some((_, rest)) = split(&address, "@") {
            address = rest;
        }
        let port = split(&address, ":").filter(|(host, _)| !starts_with(host, '['));
        let (host, port) = port.unwrap_or((address, Template::default()));
        Self { scheme, host, port, path, query }
    }

    pub(crate) fn template(&self) -> Template {
        let mut text = Template::default();
        let mut add = |mark: &str, component: &Template| {
            if !is_empty(component) {
                text.push(Part::Text(mark.into()));
                text.extend(component.parts().iter().cloned());
            }
        };
        let has_host = !is_empty(&self.host);
        if has_host {
            add("", &if is_empty(&self.scheme) { "http".into() } else { self.scheme.clone() });
            add("://", &self.host);
            add(":", &self.port);
        }
        let lacks_slash = matches!(self.path.parts().first(), Some(Part::Text(path)) if !path.starts_with('/'));
        add(if has_host && lacks_slash { "/" } else { "" }, &self.path);
        add("?", &self.query);
        text
    }

    /// Appends as it is, but for a doubled slash.
    pub(crate) fn add_path(&mut self, more: &Template) {
        let trimmed = split(more, "/").filter(|_| starts_with(more, '/') && ends_with_slash(&self.path));
        self.path = joined(&self.path, trimmed.as_ref().map_or(more, |(_, rest)| rest));
    }

    /// Appends after exactly one slash.
    pub(crate) fn add_segment(&mut self, segment: &Template) {
        if !is_empty(segment) {
            self.add_path(&"/".into());
            self.add_path(segment);
        }
    }

    pub(crate) fn add_query(&mut self, more: &Template) {
        if !is_empty(&self.query) {
            self.query.push(Part::Text("&".into()));
        }
        self.query = joined(&self.query, more);
    }

    /// Takes over the components that the other has.
    pub(crate) fn overlay(&mut self, other: Self) {
        let Self { scheme, host, port, path, query } = other;
        let pairs = [
            (&mut self.scheme, scheme),
            (&mut self.host, host),
            (&mut self.port, port),
            (&mut self.path, path),
            (&mut self.query, query),
        ];
        for (own, given) in pairs.into_iter().filter(|(_, given)| !is_empty(given)) {
            *own = given;
        }
    }

    /// RFC 3986, 5.2.2, without dot segments.
    pub(crate) fn resolve(mut self, reference: Self) -> Self {
        if !is_empty(&reference.host) || matches!(reference.path.parts().first(), Some(Part::Hole(_))) {
            return reference;
        }
        let mut kept = Template::default();
        if let Some(unknown @ Part::Hole(_)) = self.path.parts().first().filter(|_| is_empty(&self.host)) {
            kept.push(unknown.clone());
        }
        if !starts_with(&reference.path, '/') {
            let mut folder = Template::default();
            while let Some((segment, rest)) = split(&self.path, "/") {
                (folder, self.path) = (joined(&joined(&folder, &segment), &"/".into()), rest);
            }
            kept = if is_empty(&folder) { joined(&kept, &"/".into()) } else { folder };
        }
        Self { path: joined(&kept, &reference.path), query: reference.query, ..self }
    }
}

/// A URL without its `user:password@`, which no reply may show. Any other string stays as it is.
pub(crate) fn without_credentials(text: Template) -> Template {
    let Some((scheme, mut rest)) = split(&text, "://") else { return text };
    while let Some((_, address)) = split(&rest, "@").filter(|(user, _)| split(user, "/").is_none()) {
        rest = address;
    }
    joined(&joined(&scheme, &"://".into()), &rest)
}

/// At the first `mark` in the known text.
fn split(template: &Template, mark: &str) -> Option<(Template, Template)> {
    let parts = template.parts();
    parts.iter().enumerate().find_map(|(index, part)| {
        let Part::Text(text) = part else { return None };
        let (before, after) = text.split_once(mark)?;
        let start = parts[..index].iter().cloned().chain([Part::Text(before.into())]);
        let end = [Part::Text(after.into())].into_iter().chain(parts[index + 1..].iter().cloned());
        Some((start.collect(), end.collect()))
    })
}

fn is_empty(template: &Template) -> bool {
    template.parts().is_empty()
}

fn starts_with(template: &Template, first: char) -> bool {
    matches!(template.parts().first(), Some(Part::Text(text)) if text.starts_with(first))
}

fn ends_with_slash(template: &Template) -> bool {
    matches!(template.parts().last(), Some(Part::Text(text)) if text.ends_with('/'))
}
