//! What the evaluator is told of a process's environment, and of the libraries that put URLs together.

use seamline_flow::{Flow, Frame, Supplier, Supply, Text, Value};
use seamline_model::summary::Member;
use seamline_model::{NodeId, Part, Str, Template};

use crate::Context;
use crate::routes::mapping::join;

pub(super) struct Process<'a>(pub(super) Context<'a>);

impl Supplier for Process<'_> {
    fn service(&self, symbol: NodeId) -> Option<Str> {
        self.0.program.service(symbol)
    }

    fn field(&self, _: &Flow<'_>, _: &Frame, _: NodeId, _: Option<&str>) -> Option<Supply> {
        None
    }

    fn parameter(&self, _: &Flow<'_>, _: &Frame, _: NodeId, _: usize) -> Option<Value> {
        None
    }

    fn result(&self, flow: &Flow<'_>, frame: &Frame, method: &Member, operands: &[Value]) -> Option<Value> {
        let setting = |name: &Value, default: Option<&Value>| {
            let name = flow.names(name).into_iter().next()??;
            let config = self.0.estate.config_for(&frame.file().path, flow.service(frame).as_deref());
            Some(
                config
                    .get(&name)
                    .map(Value::text)
                    .or_else(|| default.cloned())
                    .unwrap_or_else(|| Value::unknown(&name)),
            )
        };
        match (&*method.owner, &*method.name, operands) {
            ("global" | "os", "getenv" | "Getenv", [name, default @ ..])
            | ("os::environ" | "@nestjs/config::ConfigService", "get" | "getOrThrow", [_, name, default @ ..]) => {
                setting(name, default.first())
            }
            ("str", "format", [template, values @ ..]) => Some(derived(flow.expand(template, values))),
            ("global" | "url", "URL", [url]) => Some(url.clone()),
            ("global" | "url", "URL", [path, base]) | ("urllib.parse" | "urllib::parse", "urljoin", [base, path]) => {
                Some(derived(combined(flow, base, path, resolved)))
            }
            ("net/url", "JoinPath", [base, parts @ ..]) => {
                Some(parts.iter().fold(base.clone(), |base, part| derived(combined(flow, &base, part, join))))
            }
            _ => None,
        }
    }

    fn key(&self, _: NodeId) -> Option<Str> {
        None
    }
}

fn derived(texts: Vec<Text>) -> Value {
    Value::any_of(texts.into_iter().map(|text| Value::derived(text.template, text.derivation)))
}

/// Each value of `base` with each of `path`.
pub(super) fn combined(
    flow: &Flow<'_>,
    base: &Value,
    path: &Value,
    combine: fn(&Template, &Template) -> Template,
) -> Vec<Text> {
    let paths = flow.texts(path);
    let pair = |base: &Text, path: &Text| Text {
        template: if is_absolute(&path.template) {
            path.template.clone()
        } else {
            combine(&base.template, &path.template)
        },
        derivation: base.derivation.and(&path.derivation),
    };
    flow.texts(base).iter().flat_map(|base| paths.iter().map(move |path| pair(base, path))).take(32).collect()
}

pub(super) fn is_absolute(url: &Template) -> bool {
    matches!(url.parts(), [Part::Text(start), ..] if start.split('/').next().is_some_and(|it| it.ends_with(':')))
}

/// As a browser resolves a link: a path from the root replaces the base's, and any other its last segment.
fn resolved(base: &Template, path: &Template) -> Template {
    let Some((origin, own)) = base.known().and_then(|base| Some(base.split_at(base.match_indices('/').nth(2)?.0)))
    else {
        return join(base, path);
    };
    let is_from_root = matches!(path.parts(), [Part::Text(start), ..] if start.starts_with('/'));
    let kept = if is_from_root { "" } else { own.trim_end_matches(|c| c != '/') };
    join(&[origin, kept].concat().as_str().into(), path)
}
