//! `seamline ui`: serves the page, and the tools that it calls.

use std::convert::Infallible;
use std::env;
use std::net::Ipv4Addr;
use std::path::Path;
use std::sync::Arc;

use clap::Args;
use http_body_util::{BodyExt, Limited};
use hyper::body::Bytes;
use hyper::header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE, HeaderValue};
use hyper::{Method, StatusCode};
use seamline_query::{Failure, Format, SERVICE_MAP, ToolSet};
use seamline_viewer::{Map, Page};
use seamline_workspace::Root;
use serde_json::Value;

use crate::http::{self, Request, Response, TOKEN_VARIABLE, refuse, respond};
use crate::map;
use crate::project::{Freshness, Project, Unavailable};

const JSON: &str = "application/json";
const MOST_BYTES: usize = 1 << 16;

#[derive(Args)]
pub(crate) struct Command {
    /// The port to listen on, at 127.0.0.1; 0 picks a free one
    #[arg(long, default_value_t = 7327)]
    port: u16,
}

struct Site {
    /// It is asked directly, so that a reader's clicks stay out of the usage log.
    project: Project,
    html: Bytes,
    policy: HeaderValue,
}

impl Command {
    pub(crate) fn run(&self, root: Option<&Path>, freshness: Freshness) -> Result<Infallible, Failure> {
        if env::var_os(TOKEN_VARIABLE).is_some_and(|token| !token.to_string_lossy().trim().is_empty()) {
            return Err(Failure::new(format!(
                "a browser cannot send a bearer token. Unset {TOKEN_VARIABLE} for `ui`."
            )));
        }
        let project = Project::new(Root::select(root).map_err(Unavailable::from), freshness, vec![ToolSet::Core]);
        let Page { html, policy } = Page::served(&map::title(project.root()?.path()));
        // Only a header can forbid framing.
        let policy = HeaderValue::try_from(policy + "; frame-ancestors 'none'").expect("a policy is ASCII");
        let site = Arc::new(Site { project, html: html.into(), policy });
        let announce = |bound| crate::warn(&format!("Press Ctrl-C to stop. The page is at http://{bound}/"));
        http::serve((Ipv4Addr::LOCALHOST, self.port).into(), announce, move |request| site.clone().answer(request))
    }
}

impl Site {
    async fn answer(self: Arc<Self>, request: Request) -> Response {
        let (path, policy) = (request.uri().path(), self.policy.clone());
        let tool = path.strip_prefix("/tools/").map(str::to_owned);
        let mut response = match (request.method(), tool) {
            (&Method::GET | &Method::HEAD, None) if path == "/" => {
                respond(StatusCode::OK, "text/html; charset=utf-8", self.html.clone())
            }
            (&Method::POST, Some(tool)) => self.post(tool, request).await,
            _ => refuse(StatusCode::NOT_FOUND, "There is only GET /, and POST /tools/NAME."),
        };
        response.headers_mut().insert(CONTENT_SECURITY_POLICY, policy);
        response.headers_mut().insert(CACHE_CONTROL, HeaderValue::from_static("no-store"));
        response
    }

    async fn post(self: Arc<Self>, tool: String, request: Request) -> Response {
        // A browser lets no other origin send this type unasked.
        let kind = request.headers().get(CONTENT_TYPE).and_then(|kind| kind.to_str().ok()?.split(';').next());
        if !kind.is_some_and(|kind| kind.trim().eq_ignore_ascii_case(JSON)) {
            return refuse(StatusCode::UNSUPPORTED_MEDIA_TYPE, "Send the arguments as application/json.");
        }
        let Ok(body) = Limited::new(request.into_body(), MOST_BYTES).collect().await else {
            return refuse(StatusCode::PAYLOAD_TOO_LARGE, &format!("Send at most {MOST_BYTES} bytes, in full."));
        };
        let arguments = match serde_json::from_slice(&body.to_bytes()) {
            Ok(arguments) => arguments,
            Err(error) => return refuse(StatusCode::BAD_REQUEST, &format!("The arguments are not JSON: {error}.")),
        };
        match tokio::task::spawn_blocking(move || self.call(&tool, &arguments)).await {
            Ok(reply) => respond(StatusCode::OK, JSON, reply),
            Err(error) => refuse(StatusCode::INTERNAL_SERVER_ERROR, &format!("The tool failed: {error}.")),
        }
    }

    fn call(&self, tool: &str, arguments: &Value) -> String {
        if tool != SERVICE_MAP.name {
            return seamline_query::call(&self.project, tool, arguments, Format::Json).text;
        }
        let reply = SERVICE_MAP.call(&self.project, arguments, Format::Json).text;
        Map::from_reply(&reply).map(|map| Page::drawing(&reply, &map)).unwrap_or(reply)
    }
}
