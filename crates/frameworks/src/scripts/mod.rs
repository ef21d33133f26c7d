//! The frameworks of TypeScript, Python and Go. A library's function is known by the way that leads to it from an
//! import, such as `express::Router()::get`.

mod arguments;
mod clients;
mod nest;
mod paths;
mod routers;
mod supplied;
mod unfollowed;

use seamline_flow::{Flow, Frame, Invocation, Value};
use seamline_model::ends::Ends;
use seamline_model::summary::{Body, Call, ExprId, FileSummary};
use seamline_model::{EntryPoint, FileGraph, Role};

use crate::Context;

/// Decorators that give a class its role.
const ROLES: &[(&str, Role)] = &[
    ("Controller", Role::Controller),
    ("Injectable", Role::Service),
    ("Component", Role::Component),
    ("Entity", Role::Entity),
    ("Module", Role::Config),
    ("NgModule", Role::Config),
];

/// A call of one of these makes its module a deployable.
const APPLICATIONS: &[&str] = &[
    "express",
    "@nestjs/core::NestFactory::create",
    "fastapi::FastAPI",
    "flask::Flask",
    "github.com/gin-gonic/gin::Default",
    "github.com/gin-gonic/gin::New",
    "net/http::ListenAndServe",
];

/// Gives roles and entry points by decorators.
pub fn classify(graph: &mut FileGraph) {
    let is_served = routers::is_present(graph) || nest::is_present(graph);
    let mut roles = rustc_hash::FxHashMap::default();
    for node in &mut graph.nodes {
        let id = node.id;
        let Some(symbol) = node.symbol_mut() else { continue };
        let own =
            ROLES.iter().find(|(name, _)| symbol.kind.is_type() && symbol.annotations.iter().any(|it| it == name));
        symbol.role = own.map(|(_, role)| *role).or_else(|| roles.get(&symbol.parent?).copied()).unwrap_or(Role::Other);
        roles.insert(id, symbol.role);
        if is_served
            && symbol.annotations.iter().any(|name| routers::verb_of(name).is_some() || name.ends_with("route"))
        {
            symbol.entry_point = Some(EntryPoint::Handler);
        }
    }
}

pub fn is_application(graph: &FileGraph) -> bool {
    library_paths(graph).any(|path| APPLICATIONS.contains(&path))
}

/// Whether `ends` could find anything in a file.
pub fn has_seams(graph: &FileGraph) -> bool {
    routers::is_present(graph)
        || nest::is_present(graph)
        || clients::is_present(graph)
        || library_paths(graph).any(|path| unfollowed::library_of(path).is_some())
}

/// The routes and clients of one file.
pub fn ends(file: &FileSummary, context: &Context<'_>) -> Ends {
    let (flow, mut ends) = (Flow::new(context.program, supplied::Process(*context)), Ends::default());
    nest::add(file, context, &flow, &mut ends);
    for body in &file.bodies {
        for (id, call) in file.calls(body) {
            let site = Site { flow: &flow, context, file, body, id, call };
            routers::add(&site, &mut ends);
            clients::add(&site, &mut ends);
            unfollowed::add(call, &mut ends);
        }
    }
    ends
}

fn library_paths(graph: &FileGraph) -> impl Iterator<Item = &str> {
    graph.library_nodes.iter().map(|node| node.fqn.as_str())
}

/// Empty where nothing is known of the callee but its name.
fn path_of(call: &Call) -> String {
    match &*call.callee.owner {
        "" => String::new(),
        "global" => call.callee.name.to_string(),
        owner => format!("{owner}::{}", call.callee.name),
    }
}

/// Whether a path starts at a module, or at one of its parts. What a library hands to a callback is not of it.
fn is_from(path: &str, module: &str) -> bool {
    let rest = path.strip_prefix(module).filter(|_| !path.contains('<'));
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with([':', '(', '.']))
}

struct Site<'a> {
    flow: &'a Flow<'a>,
    context: &'a Context<'a>,
    file: &'a FileSummary,
    body: &'a Body,
    id: ExprId,
    call: &'a Call,
}

impl Site<'_> {
    fn args(&self, frame: &Frame) -> Vec<Value> {
        self.call.args.iter().map(|arg| frame.value(arg.value)).collect()
    }

    /// For each way in which its receiver was made, the calls that made it, from the last to the first.
    fn makers(&self, frame: &Frame) -> Vec<Vec<Invocation>> {
        let chains = self.call.receiver.map(|receiver| self.flow.chains(&frame.value(receiver)));
        chains.map_or_else(|| vec![Vec::new()], |chains| chains.into_iter().map(|chain| chain.calls).collect())
    }
}

/// A named argument, or an entry of a record of options.
fn option(flow: &Flow<'_>, args: &[Value], name: &str) -> Option<Value> {
    args.iter().rev().find_map(|arg| flow.entry(arg, name))
}
