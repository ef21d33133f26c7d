//! Reads the annotations that map requests to methods, and combines a type's mapping with a method's.

use seamline_model::facts::{Annotation, MethodFacts, TypeFacts, Value};
use seamline_model::{Part, Template};

use crate::annotations;
use crate::tables::Meaning;

pub(crate) const VERBS: &[&str] = &["DELETE", "GET", "HEAD", "OPTIONS", "PATCH", "POST", "PUT", "TRACE"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dialect {
    /// `@RequestMapping`, `@HttpExchange` and their kin.
    Spring,
    JaxRs,
}

/// As written. What could not be read is a hole.
#[derive(Default)]
pub(crate) struct Mapping {
    pub(crate) verbs: Vec<Template>,
    pub(crate) paths: Vec<Template>,
    /// Whether one of the project's own annotations stands for the framework's.
    pub(crate) is_carried: bool,
}

pub(crate) struct Endpoint {
    /// Absent where none is written.
    pub(crate) verb: Option<Template>,
    /// Its variables are text, and it starts as it is written: with or without a slash, or with a scheme.
    pub(crate) path: Template,
}

impl Mapping {
    pub(crate) fn among(dialect: Dialect, annotations: &[Annotation]) -> Option<Self> {
        match dialect {
            Dialect::Spring => Self::spring(annotations),
            Dialect::JaxRs => Self::jaxrs(annotations),
        }
    }

    /// The type's own, or that of its nearest ancestor with one.
    pub(crate) fn of_type(dialect: Dialect, ty: &TypeFacts) -> Option<Self> {
        let inherited = ty.ancestors.iter().map(|ancestor| &ancestor.annotations);
        std::iter::once(&ty.annotations).chain(inherited).find_map(|annotations| Self::among(dialect, annotations))
    }

    /// The method's own, or that of the nearest method with one that it overrides.
    pub(crate) fn of_method(dialect: Dialect, method: &MethodFacts) -> Option<Self> {
        std::iter::once(method).chain(&method.overrides).find_map(|method| Self::among(dialect, &method.annotations))
    }

    fn spring(annotations: &[Annotation]) -> Option<Self> {
        let (fixed_verb, annotation) = annotations::find(annotations, |meaning| match meaning {
            Meaning::Maps(verb) => Some(Some(verb)),
            Meaning::MapsAny => Some(None),
            _ => None,
        })?;
        let verbs = match fixed_verb {
            Some(verb) => vec![verb.into()],
            None => annotation.items(&["method"]).iter().map(verb).collect(),
        };
        let paths = annotation.items(&["value", "path", "url"]).iter().map(text).collect();
        Some(Self { verbs, paths, is_carried: annotation.written().declaration.is_some() })
    }

    fn jaxrs(annotations: &[Annotation]) -> Option<Self> {
        let designator = annotations::find(annotations, |meaning| match meaning {
            Meaning::ResourceVerb(verb) => Some(verb),
            _ => None,
        });
        let verb = designator.map(|(fixed, annotation)| match fixed {
            Some(verb) => verb.into(),
            None => annotation.items(&["value"]).first().map_or_else(|| Template::hole(""), verb),
        });
        let path = annotations::find(annotations, |meaning| (meaning == Meaning::ResourcePath).then_some(()));
        let paths = path.map(|((), annotation)| annotation.items(&["value"]).iter().map(text).collect());
        (verb.is_some() || paths.is_some()).then(|| Self {
            verbs: verb.into_iter().collect(),
            paths: paths.unwrap_or_default(),
            is_carried: false,
        })
    }

    /// Every verb and path of `method` in a type with this mapping. Verbs add up, and paths multiply.
    /// `expand` fills in placeholders.
    pub(crate) fn endpoints(&self, method: &Self, expand: impl Fn(&str) -> Template) -> Vec<Endpoint> {
        let mut verbs: Vec<_> = self.verbs.iter().chain(&method.verbs).cloned().map(Some).collect();
        if verbs.is_empty() {
            verbs.push(None);
        }
        let mut endpoints = Vec::new();
        for prefix in self.expanded_paths(&expand) {
            for rest in method.expanded_paths(&expand) {
                let path = join(&prefix, &rest);
                endpoints.extend(verbs.iter().map(|verb| Endpoint { verb: verb.clone(), path: path.clone() }));
            }
        }
        endpoints
    }

    /// Never empty.
    pub(super) fn expanded_paths(&self, expand: impl Fn(&str) -> Template) -> Vec<Template> {
        if self.paths.is_empty() {
            return vec![Template::default()];
        }
        self.paths.iter().map(|path| map_text(path, &expand)).collect()
    }
}

/// Replaces each run of text, and keeps the holes.
pub(crate) fn map_text(template: &Template, replace: impl Fn(&str) -> Template) -> Template {
    let parts = template.parts().iter().flat_map(|part| match part {
        Part::Text(text) => replace(text).parts().to_vec(),
        Part::Hole(_) => vec![part.clone()],
    });
    parts.collect()
}

/// Without the framework's jar, `RequestMethod.GET` is a name that was not found.
pub(crate) fn verb(value: &Value) -> Template {
    match value {
        Value::Text(name) => name.to_ascii_uppercase().as_str().into(),
        Value::EnumConstant(name) | Value::Unknown(name) => match name.rsplit('.').next() {
            Some(verb) if VERBS.contains(&verb) => verb.into(),
            _ => Template::hole(name.clone()),
        },
        _ => Template::hole(""),
    }
}

/// A string, in which a constant that was not found is a hole.
pub(crate) fn text(value: &Value) -> Template {
    match value {
        Value::Text(text) => text.as_str().into(),
        Value::Partial(parts) => parts.iter().flat_map(|part| text(part).parts().to_vec()).collect(),
        Value::Unknown(name) => Template::hole(name.clone()),
        _ => Template::hole(""),
    }
}

/// As Spring combines patterns: with one slash between them, and in place of a final `/*`.
pub(crate) fn join(prefix: &Template, rest: &Template) -> Template {
    let (mut head, mut tail) = (prefix.parts().to_vec(), rest.parts().to_vec());
    if head.is_empty() || tail.is_empty() {
        return head.into_iter().chain(tail).collect();
    }
    if let Some(Part::Text(last)) = head.last_mut() {
        last.truncate(last.strip_suffix("/*").or_else(|| last.strip_suffix('/')).unwrap_or(last).len());
    }
    if let Some(Part::Text(first)) = tail.first_mut()
        && first.starts_with('/')
    {
        first.remove(0);
    }
    head.into_iter().chain([Part::Text("/".into())]).chain(tail).collect()
}
