//! Writes each framework's route patterns in one way: `{id}` for a segment, and `{*rest}` or `**` for all that follow.

use seamline_flow::{Flow, Value};
use seamline_model::ends::RouteEnd;
use seamline_model::{Extent, NodeId, Part, Route, SourceLayer};

/// Each pattern that a value may be, with `${name}` for what is not known.
pub(super) fn of(flow: &Flow<'_>, value: &Value) -> Vec<String> {
    let spelled = |part: &Part| match part {
        Part::Text(text) => text.clone(),
        Part::Hole(name) => format!("${{{name}}}"),
    };
    let texts = items(flow, value).into_iter().flat_map(|item| flow.texts(&item));
    texts.map(|text| text.template.parts().iter().map(spelled).collect()).collect()
}

/// The items of a list, or else the value itself.
pub(super) fn items(flow: &Flow<'_>, value: &Value) -> Vec<Value> {
    let of_one = |outcome: seamline_flow::Outcome| match outcome.shape {
        seamline_flow::Shape::List(items) => items,
        _ => vec![vec![outcome].into()],
    };
    flow.outcomes(value).into_iter().flat_map(of_one).collect()
}

pub(super) fn joined(prefix: &str, path: &str) -> String {
    let slash = if path.is_empty() || path.starts_with('/') { "" } else { "/" };
    let whole =
        format!("{}{slash}{}", if path.is_empty() { prefix } else { prefix.trim_end_matches('/') }, normalized(path));
    if whole.is_empty() || whole.starts_with('/') { whole } else { format!("/{whole}") }
}

fn normalized(path: &str) -> String {
    let segment = |segment: &str| {
        let within = |open: char, close: char| segment.strip_prefix(open)?.strip_suffix(close);
        if let Some(name) = segment.strip_prefix(':') {
            format!("{{{}}}", name.split(['(', '?']).next().unwrap_or(name))
        } else if let Some(variable) = within('<', '>') {
            let (converter, name) = variable.rsplit_once(':').unwrap_or(("", variable));
            format!("{{{}{name}}}", if converter == "path" { "*" } else { "" })
        } else if let Some(variable) = within('{', '}') {
            let rest = variable.strip_suffix("...").or_else(|| variable.strip_suffix(":path"));
            let name = variable.split(':').next().filter(|name| *name != "$");
            rest.map(|name| format!("{{*{name}}}")).or(name.map(|name| format!("{{{name}}}"))).unwrap_or_default()
        } else {
            match segment.strip_prefix('*') {
                Some("" | "*") => "**".to_owned(),
                Some(name) => format!("{{*{name}}}"),
                None => segment.to_owned(),
            }
        }
    };
    path.split('/').map(segment).collect::<Vec<_>>().join("/")
}

pub(super) fn route_end(framework: &str, verb: &str, path: String, handler: NodeId, extent: Extent) -> RouteEnd {
    let route = Route {
        framework: framework.into(),
        route_kind: "http_endpoint".into(),
        method: Some(verb.into()),
        resolved: !path.contains("${"),
        path: Some(path),
        topic: None,
        broker: None,
        source_layer: SourceLayer::Builtin,
    };
    RouteEnd { route, handler: Some(handler), extent, strategy: framework.into() }
}
