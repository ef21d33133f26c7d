//! Libraries whose routes or requests are not read. Their use is a gap, so that no answer claims there are none.

use seamline_model::ends::Ends;
use seamline_model::summary::{Call, Expr};
use seamline_model::{Gap, GapKind, Mentions};

use super::routers::verb_of;
use super::{Site, is_from, path_of};

const SERVERS: &[&str] = &[
    "@hapi/hapi",
    "@koa/router",
    "aiohttp::web",
    "django.urls",
    "fastify",
    "github.com/go-chi/chi/v5",
    "github.com/gofiber/fiber/v2",
    "github.com/gorilla/mux",
    "github.com/labstack/echo/v4",
    "hono",
    "koa-router",
    "tornado.web",
];

const CLIENTS: &[&str] = &[
    "@nestjs/axios",
    "XMLHttpRequest",
    "aiohttp",
    "github.com/go-resty/resty/v2",
    "got",
    "ky",
    "superagent",
    "supertest",
    "urllib.request",
    "urllib3",
];

/// Besides the verbs.
const ADDS_OR_SENDS: &[&str] = &["Handle", "HandleFunc", "open", "path", "re_path", "request", "route", "urlopen"];

pub(super) fn library_of(path: &str) -> Option<(&'static str, GapKind)> {
    let name = path.rsplit("::").next().unwrap_or(path);
    let among = |modules: &[&'static str], kind| modules.iter().find(|it| is_from(path, it)).map(|it| (*it, kind));
    let (module, kind) = among(SERVERS, GapKind::Seam).or_else(|| among(CLIENTS, GapKind::Request))?;
    let is_called_itself = path == module && ["got", "ky", "superagent"].contains(&module);
    (is_called_itself || verb_of(name).is_some() || ADDS_OR_SENDS.contains(&name)).then_some((module, kind))
}

pub(super) fn add(call: &Call, ends: &mut Ends) {
    let Some((module, kind)) = library_of(&path_of(call)) else { return };
    let what = if kind == GapKind::Seam { "a route of" } else { "a call through" };
    ends.gaps.push(gap(call, kind, &format!("{what} {module}")));
}

/// Generated clients hand their library around in options, where its type is lost.
pub(super) fn add_unbound(Site { file, call, .. }: &Site<'_>, ends: &mut Ends) {
    let has_url = |expr| matches!(&file[expr], Expr::Record(entries) if entries.iter().any(|(name, _)| name == "url"));
    if call.callee.id.is_none() && call.callee.owner.is_empty() && call.args.first().is_some_and(|it| has_url(it.value))
    {
        ends.gaps.push(gap(call, GapKind::Request, "an unresolved call with a `url`"));
    }
}

fn gap(call: &Call, kind: GapKind, what: &str) -> Gap {
    let (reason, mentions) = (format!("{what} is not followed"), Mentions::Only(Vec::new()));
    Gap { kind, line: call.line, end_line: call.line, reason, mentions }
}
