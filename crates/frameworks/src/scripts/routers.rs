//! Frameworks whose routes are calls on a router, as a statement or as a decorator: Express, `FastAPI`, Flask, Gin and
//! `net/http`.

use seamline_flow::{Flow, Frame, Invocation, Shape, Value};
use seamline_model::ends::{Ends, Mount, RouteEnd};
use seamline_model::{FileGraph, Key};

use super::{Site, is_from, library_paths, option, path_of, paths};
use crate::routes::call_extent;
use crate::routes::mapping::VERBS;

struct Framework {
    name: &'static str,
    module: &'static str,
    /// The module's members that are or make a router. Any may be, if it is empty.
    routers: &'static [&'static str],
    /// Methods that add a route for any verb, or for those that the call names.
    general: &'static [&'static str],
    /// The method that gives a router for the paths below its argument.
    group: &'static str,
    /// The method that serves another router's routes.
    mount: &'static str,
    /// The option that holds a router's prefix.
    prefix: &'static str,
}

#[rustfmt::skip]
const FRAMEWORKS: &[Framework] = &[
    Framework { name: "express", module: "express", routers: &[],
        general: &["all"], group: "route", mount: "use", prefix: "" },
    Framework { name: "fastapi", module: "fastapi", routers: &["APIRouter", "FastAPI"],
        general: &["api_route", "add_api_route"], group: "", mount: "include_router", prefix: "prefix" },
    Framework { name: "flask", module: "flask", routers: &["Blueprint", "Flask", "current_app"],
        general: &["route", "add_url_rule"], group: "", mount: "register_blueprint", prefix: "url_prefix" },
    Framework { name: "gin", module: "github.com/gin-gonic/gin", routers: &[],
        general: &["Any", "Handle"], group: "Group", mount: "", prefix: "" },
    Framework { name: "net_http", module: "net/http", routers: &[],
        general: &["Handle", "HandleFunc"], group: "", mount: "Handle", prefix: "" },
];

/// The verb that a method or a decorator is named after.
pub(super) fn verb_of(name: &str) -> Option<&'static str> {
    VERBS.iter().find(|verb| verb.eq_ignore_ascii_case(name)).copied()
}

impl Framework {
    fn of(path: &str) -> Option<&'static Self> {
        FRAMEWORKS.iter().find(|it| is_from(path, it.module) && it.is_of_router(path))
    }

    /// A router or one of its methods. `request.args.get` and a test client's `get` are neither.
    fn is_of_router(&self, path: &str) -> bool {
        let is_router = |step: &str| self.routers.contains(&step.trim_end_matches("()"));
        self.routers.is_empty() || path.rsplit("::").take(2).any(is_router) || path.contains("()::router::")
    }

    fn adds_route(&self, method: &str) -> bool {
        let has_verbs = match self.name {
            "net_http" => false,
            "gin" => VERBS.contains(&method),
            _ => method.starts_with(char::is_lowercase),
        };
        self.general.contains(&method) || (has_verbs && verb_of(method).is_some())
    }

    fn is_site(&self, method: &str) -> bool {
        self.adds_route(method) || self.mount == method
    }
}

pub(super) fn is_present(graph: &FileGraph) -> bool {
    // JavaScript often hands a router to a function that says nothing of its type.
    let is_untyped = |site: &seamline_model::UnresolvedSite| {
        FRAMEWORKS[0].is_site(&site.callee_simple) && site.arg_count.is_some_and(|count| count > 1)
    };
    let is_script = graph
        .nodes
        .first()
        .and_then(|file| file.fqn.rsplit_once('.'))
        .is_some_and(|(_, it)| !["py", "go"].contains(&it));
    library_paths(graph)
        .any(|path| Framework::of(path).is_some_and(|it| it.is_site(path.rsplit("::").next().unwrap_or_default())))
        || (is_script && graph.unresolved.iter().any(is_untyped))
}

/// A router, as the calls that made it tell.
struct Router {
    framework: &'static Framework,
    key: Key,
    /// The one that it was made with.
    own_prefix: String,
    /// With that of each group.
    prefix: String,
    is_group: bool,
}

impl Router {
    fn new(flow: &Flow<'_>, known: Option<&'static Framework>, makers: &[Invocation]) -> Option<Self> {
        let first = makers.iter().rposition(|call| Framework::of(&path_of(call.call())).is_some());
        let framework = first.and_then(|at| Framework::of(&path_of(makers[at].call()))).or(known)?;
        let (key, mut prefix) = match first.map(|at| &makers[at]).filter(|call| call.name() != framework.group) {
            Some(maker) => {
                let prefix =
                    option(flow, &maker.args(), framework.prefix).map(|it| paths::of(flow, &it).swap_remove(0));
                (place(maker), prefix.unwrap_or_default())
            }
            // Go's default router is in no variable.
            None if framework.name == "net_http" => (Key::constant("default mux"), String::new()),
            None => (Key::default(), "${prefix}".to_owned()),
        };
        let (own_prefix, mut is_group) = (prefix.clone(), false);
        for group in makers.iter().rev().filter(|call| call.name() == framework.group) {
            prefix = paths::joined(&prefix, &paths::of(flow, &group.arg(0)?).swap_remove(0));
            is_group = true;
        }
        Some(Self { framework, key, own_prefix, prefix, is_group })
    }
}

/// The same for a call wherever it is seen from.
fn place(call: &Invocation) -> Key {
    let (member, expr) = call.site();
    let file = call.frame().file();
    let before = file.body(member).map_or(0, |body| body.calls.iter().filter(|other| **other < expr).count());
    Key(member.to_bits()).and(Key(before as u64))
}

pub(super) fn add(site: &Site<'_>, ends: &mut Ends) {
    let (name, path) = (site.call.callee.name.as_str(), path_of(site.call));
    let known = Framework::of(&path);
    let is_possible = known
        .map_or(path.is_empty() && site.call.callee.id.is_none() && FRAMEWORKS[0].is_site(name), |it| it.is_site(name));
    if !is_possible {
        return;
    }
    let found = site.flow.in_each_context(site.body, |frame| {
        let receivers = site.makers(frame).into_iter().filter_map(|makers| Router::new(site.flow, known, &makers));
        let read = |router: Router| {
            let rows = if name == router.framework.mount { site.args_by_row(frame) } else { Vec::new() };
            let mounts: Vec<_> = rows.iter().flat_map(|args| mounts(site.flow, args, &router)).collect();
            let adds_route = mounts.is_empty() && router.framework.adds_route(name);
            let routes = if adds_route { routes(site, frame, &router) } else { Vec::new() };
            (mounts, routes.into_iter().map(|route| (router.key, route)).collect::<Vec<_>>())
        };
        receivers.map(read).collect::<Vec<_>>()
    });
    let (mounts, routes): (Vec<_>, Vec<_>) = found.into_iter().flatten().unzip();
    let mut routes: Vec<_> = routes.into_iter().flatten().collect();
    // A function that adds routes may also be seen without its callers, which tells less.
    if routes.iter().any(|(_, end)| end.route.resolved) {
        routes.retain(|(_, end)| end.route.resolved);
    }
    for route in routes {
        ends.mounted_routes.extend((!ends.mounted_routes.contains(&route)).then_some(route));
    }
    for mount in mounts.into_iter().flatten() {
        ends.mounts.extend((!ends.mounts.contains(&mount)).then_some(mount));
    }
}

fn mounts(flow: &Flow<'_>, args: &[Value], outer: &Router) -> Vec<Mount> {
    let framework = outer.framework;
    let is_text =
        |value: &Value| flow.outcomes(value).iter().any(|it| matches!(it.shape, Shape::Text(_) | Shape::List(_)));
    let written = option(flow, args, framework.prefix).or_else(|| args.first().filter(|it| is_text(it)).cloned());
    let mut mounts = Vec::new();
    for chain in args.iter().flat_map(|arg| flow.chains(arg)) {
        // Go's router passes on the whole path, less what `StripPrefix` takes.
        let (prefix, inner) = match chain.calls.first().filter(|call| call.name() == "StripPrefix") {
            Some(strip) => {
                (strip.arg(0), strip.arg(1).and_then(|inner| flow.chains(&inner).pop()).unwrap_or_default().calls)
            }
            None => (written.clone().filter(|_| framework.name != "net_http"), chain.calls),
        };
        let is_router =
            |call: &Invocation| ["express", "Router", "APIRouter", "Blueprint", "NewServeMux"].contains(&call.name());
        let Some(inner) = Router::new(flow, None, &inner).filter(|_| inner.iter().any(is_router)) else { continue };
        let replaces = if framework.name == "flask" && prefix.is_some() { inner.own_prefix } else { String::new() };
        for prefix in prefix.map_or_else(|| vec![String::new()], |it| paths::of(flow, &it)) {
            let prefix = paths::joined(&outer.prefix, &prefix);
            mounts.push(Mount { outer: outer.key, inner: inner.key, prefix, replaces: replaces.clone() });
        }
    }
    mounts
}

fn routes(site: &Site<'_>, frame: &Frame, router: &Router) -> Vec<RouteEnd> {
    let (flow, name, framework) = (site.flow, site.call.callee.name.as_str(), router.framework.name);
    let mut args = site.args(frame);
    let decorated = site.file.decorators.iter().find(|(_, decorator)| *decorator == site.id).map(|(symbol, _)| *symbol);
    let takes_no_path = framework == "express" && router.is_group;
    // With one argument, Express's `get` reads a setting.
    if args.is_empty() || (decorated.is_none() && !takes_no_path && args.len() < 2) {
        return Vec::new();
    }
    let named =
        if (framework, name) == ("gin", "Handle") { Some(args.remove(0)) } else { option(flow, &args, "methods") };
    let named =
        named.map(|verbs| paths::items(flow, &verbs).iter().flat_map(|verb| flow.names(verb)).collect::<Vec<_>>());
    let verbs = match (verb_of(name), named) {
        (Some(verb), _) => vec![verb],
        (None, Some(named)) => named
            .iter()
            .map(|it| it.as_deref().and_then(|it| verb_of(it.trim_start_matches("Method"))).unwrap_or("ANY"))
            .collect(),
        (None, None) => vec![if ["fastapi", "flask"].contains(&framework) { "GET" } else { "ANY" }],
    };
    let pattern =
        option(flow, &args, "path").or_else(|| option(flow, &args, "rule")).unwrap_or_else(|| args[0].clone());
    let patterns = if takes_no_path { vec![String::new()] } else { paths::of(flow, &pattern) };
    let handler = decorated.or_else(|| site.handler()).unwrap_or(site.body.member);
    let mut ends = Vec::new();
    for (verb, mut pattern) in
        verbs.iter().flat_map(|verb| patterns.iter().map(move |pattern| (*verb, pattern.clone())))
    {
        let mut verb = verb;
        if framework == "net_http" {
            // `[VERB ][host]/path`, where a final slash stands for all below.
            let (start, path) = pattern.split_at(pattern.find('/').filter(|_| !pattern.starts_with('$')).unwrap_or(0));
            verb = start.split(' ').next().and_then(verb_of).unwrap_or(verb);
            pattern = if path.ends_with('/') { format!("{path}**") } else { path.to_owned() };
        }
        let path = paths::joined(&router.prefix, if framework == "express" && pattern == "/" { "" } else { &pattern });
        ends.push(paths::route_end(framework, verb, path, handler, call_extent(site.call)));
    }
    ends
}
