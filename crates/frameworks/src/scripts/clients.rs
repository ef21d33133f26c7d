//! Outbound HTTP calls: `fetch`, axios, Angular's `HttpClient` and `$http`, jQuery, `requests`, `httpx` and `net/http`.

use seamline_flow::{Frame, Text, Value};
use seamline_model::ends::{Ends, Request};
use seamline_model::summary::{Expr, ExprId};
use seamline_model::{FileGraph, Part, Str, Template};

use super::routers::verb_of;
use super::supplied::{combined, is_absolute};
use super::{Site, is_from, library_paths, option, path_of, unfollowed};
use crate::clients::add_client;
use crate::routes::call_extent;
use crate::routes::mapping::join;

/// Where a call has its verb and its URL.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    /// The name is the verb, and the URL comes first.
    Named,
    /// The URL comes first or is an option, and so is the verb, which is GET by default.
    Options,
    /// The verb is at this position, and the URL follows.
    VerbAt(usize),
}

struct Library {
    client_kind: &'static str,
    modules: &'static [&'static str],
    /// The steps that lead from the module to a configured client.
    clients: &'static [&'static str],
    /// The option that gives such a client its base.
    base: &'static str,
    /// The functions that are not named after a verb. An empty name is the module or the client itself.
    others: &'static [(&'static str, Form)],
}

#[rustfmt::skip]
const LIBRARIES: &[Library] = &[
    Library { client_kind: "fetch", modules: &["fetch", "window::fetch", "globalThis::fetch", "node-fetch", "cross-fetch", "undici::fetch"],
        clients: &[], base: "", others: &[("", Form::Options)] },
    Library { client_kind: "axios", modules: &["axios"], clients: &["create", "Axios", "AxiosInstance", "AxiosStatic"], base: "baseURL",
        others: &[("", Form::Options), ("request", Form::Options)] },
    Library { client_kind: "angular_http", modules: &["@angular/common/http"], clients: &["HttpClient"], base: "",
        others: &[("request", Form::VerbAt(0))] },
    Library { client_kind: "angular_http", modules: &[ANGULAR_JS], clients: &[ANGULAR_JS], base: "", others: &[("", Form::Options)] },
    Library { client_kind: "jquery", modules: &["$", "jQuery", "jquery"], clients: &["jQuery"], base: "",
        others: &[("ajax", Form::Options), ("getJSON", Form::Named)] },
    Library { client_kind: "requests", modules: &["requests"], clients: &["Session", "session", "sessions"], base: "",
        others: &[("request", Form::VerbAt(0))] },
    Library { client_kind: "httpx", modules: &["httpx", "fastapi.testclient", "starlette.testclient"],
        clients: &["Client", "AsyncClient", "TestClient"], base: "base_url",
        others: &[("request", Form::VerbAt(0)), ("stream", Form::VerbAt(0))] },
    Library { client_kind: "net_http", modules: &["net/http"], clients: &["Client", "DefaultClient"], base: "",
        others: &[("PostForm", Form::Named), ("NewRequest", Form::VerbAt(0)), ("NewRequestWithContext", Form::VerbAt(1))] },
];

/// `AngularJS` injects by a parameter's name, so there the name is the type.
const ANGULAR_JS: &str = "$http";

const IN_BROWSERS: &[&str] = &["angular_http", "axios", "fetch", "jquery"];

/// Steps that give the same client again.
const NEUTRAL: &[&str] = &["__enter__", "__aenter__", "[]"];

fn sending(path: &str) -> Option<(&'static Library, Form)> {
    let (library, module) =
        LIBRARIES.iter().find_map(|it| Some((it, it.modules.iter().find(|module| is_from(path, module))?)))?;
    // `$("p").get(0)` is no request.
    if library.client_kind == "jquery" && path.contains("()") {
        return None;
    }
    let steps =
        path[module.len()..].split("::").map(|step| step.trim_end_matches("()")).filter(|step| !step.is_empty());
    let steps: Vec<_> = steps.skip_while(|step| library.clients.contains(step) || NEUTRAL.contains(step)).collect();
    let name = match steps[..] {
        [] if path == *module || path.ends_with("()") || path.ends_with("Instance") || path.ends_with("Static") => "",
        [name] if !path.ends_with("()") => name,
        _ => return None,
    };
    let other = library.others.iter().find(|(known, _)| *known == name).map(|(_, form)| *form);
    Some((library, other.or(verb_of(name).filter(|_| !library.clients.is_empty()).map(|_| Form::Named))?))
}

pub(super) fn is_present(graph: &FileGraph) -> bool {
    library_paths(graph).any(|path| sending(path).is_some() || is_from(path, "axios"))
        || graph.unresolved.iter().any(|site| site.receiver_expr == ANGULAR_JS)
}

pub(super) fn add(site: &Site<'_>, ends: &mut Ends) {
    let is_injected = |it: ExprId| matches!(&site.file[it], Expr::Param { name, .. } | Expr::LambdaParam { name, .. } | Expr::Unknown(name) if name == ANGULAR_JS);
    let is_on_injected = site.call.receiver.is_some_and(|receiver| match &site.file[receiver] {
        Expr::Either(values) => values.iter().copied().any(is_injected),
        _ => is_injected(receiver),
    });
    let path = if is_on_injected { format!("{ANGULAR_JS}::{}", site.call.callee.name) } else { path_of(site.call) };
    let Some((library, form)) = sending(&path).filter(|_| !site.call.args.is_empty()) else {
        return unfollowed::add_unbound(site, ends);
    };
    let found = site.flow.in_each_context(site.body, |frame| {
        let sender = site.flow.service(frame).filter(|service| Some(service.as_str()) != site.context.service);
        let (verbs, urls) = read(site, frame, library, form);
        let request = |method: &Option<Str>, url: &Text| Request {
            method: method.clone(),
            url: if IN_BROWSERS.contains(&library.client_kind) { on_page(&url.template) } else { url.template.clone() },
            sender: sender.clone(),
            derivation: url.derivation.to_string(),
        };
        verbs.iter().flat_map(|verb| urls.iter().map(move |url| request(verb, url))).collect::<Vec<_>>()
    });
    let mut extent = call_extent(site.call);
    extent.end_byte += site.call.callee.name.len() as u32;
    add_client(library.client_kind, site.body.member, extent, found.into_iter().flatten(), ends);
}

fn read(site: &Site<'_>, frame: &Frame, library: &Library, form: Form) -> (Vec<Option<Str>>, Vec<Text>) {
    let (flow, args) = (site.flow, site.args(frame));
    let (verb, url) = match form {
        Form::Named => (None, args.first()),
        Form::Options => (
            option(flow, &args, "method")
                .or_else(|| option(flow, &args, "type").filter(|_| library.client_kind == "jquery")),
            args.first(),
        ),
        Form::VerbAt(at) => (option(flow, &args, "method").or_else(|| args.get(at).cloned()), args.get(at + 1)),
    };
    // The later arguments of a call that names its verb are its body, whose entries say nothing of the request.
    let is_record = |arg: &&Value| flow.outcomes(arg).iter().any(|it| matches!(it.shape, seamline_flow::Shape::Map(_)));
    let named = || option(flow, &args, "url").unwrap_or_else(|| Value::unknown("url"));
    let url = url.filter(|it| !is_record(it)).cloned().unwrap_or_else(named);
    let spelled = |name: &str| {
        verb_of(name.trim_start_matches("Method").trim_end_matches("Form").trim_end_matches("JSON")).map(Str::from)
    };
    let verbs = match verb {
        Some(verb) => flow.names(&verb).iter().map(|name| spelled(name.as_deref()?)).collect(),
        None if form == Form::Named => vec![spelled(&site.call.callee.name)],
        // Options that can't be read may hold any verb.
        None => {
            let options = args.get(1).or(args.first().filter(is_record));
            vec![options.is_none_or(|options| flow.is_whole(options)).then(|| "GET".into())]
        }
    };
    let made_with =
        site.makers(frame).into_iter().flatten().filter_map(|maker| option(flow, &maker.args(), library.base));
    let bases: Vec<_> = made_with.chain(option(flow, &args, library.base).filter(|_| form == Form::Options)).collect();
    (verbs, if bases.is_empty() { flow.texts(&url) } else { combined(flow, &Value::any_of(bases), &url, join) })
}

/// A URL without a host goes to the page's own, and there `api/orders` is taken for `/api/orders`.
fn on_page(url: &Template) -> Template {
    match url.parts() {
        [Part::Text(start), rest @ ..] if !is_absolute(url) && !start.starts_with("//") && !start.contains(':') => {
            let start = format!("{}/{}", Request::PAGE_SCHEME, start.trim_start_matches("./").trim_start_matches('/'));
            [Part::Text(start)].into_iter().chain(rest.iter().cloned()).collect()
        }
        _ => url.clone(),
    }
}
