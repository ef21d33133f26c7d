//! `NestJS`: a decorator on a class gives a prefix, and one on each method the verb and the rest of the path.

use seamline_flow::Flow;
use seamline_model::ends::{Ends, Mount};
use seamline_model::summary::{Call, Expr, FileSummary};
use seamline_model::{FileGraph, Key};

use super::routers::verb_of;
use super::{library_paths, path_of, paths};
use crate::Context;
use crate::routes::call_extent;

const CONTROLLER: &str = "@nestjs/common::Controller";
const SET_PREFIX: &str = "setGlobalPrefix";

pub(super) fn is_present(graph: &FileGraph) -> bool {
    library_paths(graph).any(|path| path == CONTROLLER || path.ends_with(SET_PREFIX))
        || graph.unresolved.iter().any(|site| site.callee_simple == SET_PREFIX)
}

pub(super) fn add(file: &FileSummary, context: &Context<'_>, flow: &Flow<'_>, ends: &mut Ends) {
    // A service has one application, which serves all its controllers.
    let application = Key::constant("nest").and(Key::of(context.service.unwrap_or_default()));
    let patterns = |member, call: &Call| -> Vec<String> {
        let (Some(body), Some(argument)) = (file.body(member), call.args.first()) else { return vec![String::new()] };
        let read = flow.in_each_context(body, |frame| {
            let given = frame.value(argument.value);
            let is_record = matches!(file[argument.value], Expr::Record(_));
            if is_record {
                flow.entry(&given, "path").map_or_else(|| vec![String::new()], |it| paths::of(flow, &it))
            } else {
                paths::of(flow, &given)
            }
        });
        read.into_iter().next().unwrap_or_default()
    };
    let decorators = || {
        file.decorators
            .iter()
            .filter_map(|(symbol, it)| if let Expr::Call(call) = &file[*it] { Some((*symbol, &**call)) } else { None })
    };
    for (class, controller) in decorators().filter(|(_, call)| path_of(call) == CONTROLLER) {
        let prefixes = patterns(class, controller);
        for (method, call) in decorators().filter(|(_, call)| call.callee.owner == "@nestjs/common") {
            let verb = verb_of(&call.callee.name).or((call.callee.name == "All").then_some("ANY"));
            let is_member = context.program.symbol(method).and_then(|node| node.symbol()?.parent) == Some(class);
            let Some(verb) = verb.filter(|_| is_member) else { continue };
            for (prefix, path) in
                patterns(method, call).iter().flat_map(|path| prefixes.iter().map(move |it| (it, path)))
            {
                let path = paths::joined(&paths::joined("", prefix.trim_matches('/')), path.trim_matches('/'));
                ends.mounted_routes
                    .push((application, paths::route_end("nestjs", verb, path, method, call_extent(call))));
            }
        }
    }
    for body in &file.bodies {
        for (_, call) in file.calls(body).filter(|(_, call)| call.callee.name == SET_PREFIX && !context.is_test) {
            let mount = |prefix: String| Mount {
                outer: Key::default(),
                inner: application,
                prefix: paths::joined("", &prefix),
                replaces: String::new(),
            };
            ends.mounts.extend(patterns(body.member, call).into_iter().map(mount));
        }
    }
}
