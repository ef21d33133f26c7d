//! What other classes of a service put in front of its mappings: `@ApplicationPath`, and `addPathPrefix`.

use seamline_flow::{Flow, Shape, Value};
use seamline_model::ends::Ends;
use seamline_model::facts::TypeFacts;
use seamline_model::summary::{Body, Call, Expr, FileSummary};
use seamline_model::{EdgeKind, FileGraph, NodeId, Str, Template};

use super::{call_extent, gap, mapping};
use crate::{Context, annotations, supplied};

const APPLICATION_PATHS: [&str; 2] = ["jakarta.ws.rs.ApplicationPath", "javax.ws.rs.ApplicationPath"];
const ADD_PATH_PREFIX: [&str; 2] = [
    "org.springframework.web.servlet.config.annotation.PathMatchConfigurer#addPathPrefix(String,Predicate)",
    "org.springframework.web.reactive.config.PathMatchConfigurer#addPathPrefix(String,Predicate)",
];

/// Whether `other` is part of the application that `ty` is part of.
fn is_beside(context: &Context<'_>, ty: &TypeFacts, other: NodeId) -> bool {
    context.program.service(other).as_deref() == context.service || context.program.sees(ty.id, other)
}

/// A hole where several applications disagree, since we don't know which of them lists the resource.
pub(super) fn application_path(resource: &TypeFacts, context: &Context<'_>) -> Template {
    let program = context.program;
    let applications =
        APPLICATION_PATHS.iter().flat_map(|it| program.targets(NodeId::library(it), EdgeKind::Annotates));
    let paths = applications.filter(|&id| is_beside(context, resource, id)).filter_map(|id| {
        let file = program.summary(id)?;
        let mut annotations = file.types.iter().find(|ty| ty.id == id)?.annotations.iter();
        annotations.find(|it| APPLICATION_PATHS.iter().any(|fqn| it.ty.is(fqn)))?.value("value").map(mapping::text)
    });
    let mut paths: Vec<Template> = paths.collect();
    paths.dedup();
    if paths.len() > 1 { Template::hole("ApplicationPath") } else { paths.pop().unwrap_or_default() }
}

/// Spring takes the first prefix whose predicate accepts the controller.
pub(super) fn path_prefix(controller: &TypeFacts, context: &Context<'_>) -> Template {
    let program = context.program;
    let callers = ADD_PATH_PREFIX.iter().flat_map(|it| program.sources(NodeId::library(it), EdgeKind::Calls));
    let mut prefixes = callers.filter(|&id| is_beside(context, controller, id)).filter_map(|id| {
        let (file, flow) = (program.summary(id)?, supplied::flow(context));
        let body = file.body(id)?;
        let mut rules = prefix_calls(&file, body).filter_map(|call| Rule::read(&file, body, call, &flow));
        rules.find(|rule| rule.accepted.iter().any(|selector| selector.accepts(controller))).map(|rule| rule.prefix)
    });
    prefixes.next().unwrap_or_default()
}

pub(super) fn is_present(graph: &FileGraph) -> bool {
    graph.library_nodes.iter().any(|node| ADD_PATH_PREFIX.contains(&node.fqn.as_str()))
}

/// One for each `addPathPrefix` that could not be read.
pub(super) fn add_gaps(file: &FileSummary, context: &Context<'_>, ends: &mut Ends) {
    for body in &file.bodies {
        for call in prefix_calls(file, body) {
            if Rule::read(file, body, call, &supplied::flow(context)).is_none() {
                let reason = "`addPathPrefix` is not followed here, so routes may lack its prefix";
                ends.gaps.push(gap(call_extent(call), reason.into(), "addPathPrefix"));
            }
        }
    }
}

fn prefix_calls<'f>(file: &'f FileSummary, body: &'f Body) -> impl Iterator<Item = &'f Call> {
    let calls = file.calls(body).map(|(_, call)| call);
    calls.filter(|call| call.callee.name == "addPathPrefix" && call.callee.owner.ends_with(".PathMatchConfigurer"))
}

#[derive(PartialEq)]
struct Rule {
    prefix: Template,
    accepted: Vec<Selector>,
}

#[derive(PartialEq)]
enum Selector {
    Any,
    Annotated(Str),
    Subtype(Str),
    /// With its final dot.
    Package(String),
}

impl Rule {
    fn read(file: &FileSummary, body: &Body, call: &Call, flow: &Flow<'_>) -> Option<Self> {
        let [prefix, predicate] = &call.args[..] else { return None };
        let mut rules = flow.in_each_context(body, |frame| {
            let accepted = match &file[predicate.value] {
                Expr::Lambda { params, results } => match results[..] {
                    [result] => match &file[result] {
                        Expr::Text(text) if text == "true" => vec![Selector::Any],
                        Expr::Call(test) if test.receiver == params.first().copied() => {
                            Selector::read(&test.callee.name, &[frame.value(test.args.first()?.value)], flow)?
                        }
                        _ => return None,
                    },
                    _ => return None,
                },
                _ => match only(flow.outcomes(&frame.value(predicate.value)))?.shape {
                    Shape::Call(factory) => Selector::read(factory.name(), &factory.args(), flow)?,
                    _ => return None,
                },
            };
            Some(Self { prefix: only(flow.texts(&frame.value(prefix.value)))?.template, accepted })
        });
        rules.dedup();
        only(rules)?
    }
}

impl Selector {
    /// Of a factory of `HandlerTypePredicate`, or a test of a `Class`.
    fn read(method: &str, args: &[Value], flow: &Flow<'_>) -> Option<Vec<Self>> {
        if method == "forAnyHandlerType" {
            return Some(vec![Self::Any]);
        }
        let selector = |arg: Value| match (method, only(flow.outcomes(&arg))?.shape) {
            ("forAnnotation" | "isAnnotationPresent", Shape::Class(class)) => Some(Self::Annotated(class.fqn)),
            ("forAssignableType", Shape::Class(class)) => Some(Self::Subtype(class.fqn)),
            ("forBasePackageClass", Shape::Class(class)) => Some(Self::package(class.fqn.rsplit_once('.')?.0)),
            ("forBasePackage", Shape::Text(name)) => name.known().map(Self::package),
            _ => None,
        };
        let selectors: Option<Vec<Self>> = args.iter().flat_map(|arg| flow.items(arg)).map(selector).collect();
        selectors.filter(|selectors| !selectors.is_empty())
    }

    fn package(name: &str) -> Self {
        Self::Package(format!("{}.", name.trim_end_matches('.')))
    }

    fn accepts(&self, ty: &TypeFacts) -> bool {
        match self {
            Self::Any => true,
            Self::Annotated(fqn) => {
                let mut lists = std::iter::once(&ty.annotations).chain(ty.ancestors.iter().map(|it| &it.annotations));
                // `@RestController` carries `@Controller`, in a jar.
                fqn == "org.springframework.stereotype.Controller"
                    || lists.any(|list| list.iter().chain(annotations::carried(list)).any(|it| it.ty.is(fqn)))
            }
            Self::Subtype(fqn) => ty.fqn == fqn.as_str() || ty.ancestors.iter().any(|ancestor| ancestor.ty.is(fqn)),
            Self::Package(prefix) => ty.fqn.starts_with(prefix),
        }
    }
}

fn only<T>(items: Vec<T>) -> Option<T> {
    <[T; 1]>::try_from(items).ok().map(|[item]| item)
}
