//! Spring Cloud Gateway's rules in Java: `route(r -> r.path("/a/**").filters(f -> f.stripPrefix(1)).uri("lb://a"))`.

use seamline_flow::{Flow, Invocation, Value};
use seamline_model::ends::Ends;
use seamline_model::summary::{Call, FileSummary};
use seamline_model::{FileGraph, Gap, GapKind, Template};

use super::{call_extent, gap};
use crate::gateway::{Filter, Rule};
use crate::{Context, supplied};

const PACKAGE: &str = "org.springframework.cloud.gateway.route.builder.";
const URI_SPEC: &str = "org.springframework.cloud.gateway.route.builder.UriSpec";

/// The filters that change where a request goes, as the builder names them and as configuration does.
const FILTERS: &[(&str, &str)] = &[
    ("prefixPath", "PrefixPath"),
    ("redirect", "RedirectTo"),
    ("rewritePath", "RewritePath"),
    ("setPath", "SetPath"),
    ("stripPrefix", "StripPrefix"),
];

pub(super) fn is_present(graph: &FileGraph) -> bool {
    graph.library_nodes.iter().any(|node| node.fqn.starts_with(PACKAGE))
}

pub(super) fn add(file: &FileSummary, context: &Context<'_>, ends: &mut Ends) {
    for body in &file.bodies {
        for (id, call) in file.calls(body).filter(|(_, it)| it.callee.name == "uri" && it.callee.owner == URI_SPEC) {
            let flow = supplied::flow(context);
            let found = flow.in_each_context(body, |frame| {
                let chains = flow.chains(&frame.value(id)).into_iter();
                chains.map(|chain| rules(&flow, &chain.calls, call)).collect::<Vec<_>>()
            });
            for rules in found.into_iter().flatten() {
                if let Some(rules) = rules {
                    for rule in rules {
                        rule.add(context.service, ends);
                    }
                } else {
                    let reason = "a gateway's rule could not be read".into();
                    ends.gaps.push(Gap { kind: GapKind::Request, ..gap(call_extent(call), reason, "uri") });
                }
            }
        }
    }
}

/// One for each value of the URI. `chain` runs from `uri(..)` back to the first predicate.
fn rules(flow: &Flow<'_>, chain: &[Invocation], at: &Call) -> Option<Vec<Rule>> {
    let (uri, rest) = chain.split_first()?;
    let (mut patterns, mut methods, mut filters) = (Vec::new(), Vec::new(), Vec::new());
    let (mut has_or, mut has_other) = (false, false);
    for call in rest.iter().rev() {
        let items = || call.args().into_iter().flat_map(|arg| flow.items(&arg));
        match call.name() {
            "path" => {
                let texts = items().flat_map(|item| flow.texts(&item)).map(|text| text.template);
                // One overload starts with a flag for trailing slashes.
                patterns.extend(texts.filter(|text| !matches!(text.known(), Some("true" | "false"))));
            }
            "method" => methods.extend(items().flat_map(|item| flow.names(&item)).collect::<Option<Vec<_>>>()?),
            "filters" => filters.extend(read_filters(flow, &call.arg(0)?)?),
            "or" => has_or = true,
            "negate" | "not" => return None,
            "and" | "id" | "metadata" | "order" => {}
            _ => has_other = true,
        }
    }
    // Only alternatives among paths make one rule.
    if !rest.iter().all(|call| call.owner().starts_with(PACKAGE)) || (has_or && (has_other || !methods.is_empty())) {
        return None;
    }
    let rule = |uri| Rule {
        uri,
        patterns: patterns.clone(),
        methods: methods.clone(),
        filters: filters.clone(),
        extent: call_extent(at),
        label: "route in code".into(),
    };
    (!rest.is_empty()).then(|| Some(flow.texts(&uri.arg(0)?).into_iter().map(|uri| rule(uri.template)).collect()))?
}

fn read_filters(flow: &Flow<'_>, function: &Value) -> Option<Vec<Filter>> {
    let configured = flow.apply(function, &[Value::text(Template::default())]);
    let [chain] = &flow.chains(&configured)[..] else { return None };
    // The chain must lead back to the stand-in for the lambda's parameter.
    if !matches!(chain.origin, Some(seamline_flow::Shape::Text(_))) {
        return None;
    }
    let filter = |call: &Invocation| {
        let (_, name) = FILTERS.iter().find(|(method, _)| *method == call.name())?;
        let argument = |arg: &Value| match &flow.texts(arg)[..] {
            [text] => text.template.clone(),
            _ => Template::hole(call.name()),
        };
        Some(Filter { name: (*name).into(), args: call.args().iter().map(argument).collect() })
    };
    Some(chain.calls.iter().rev().filter_map(filter).collect())
}
