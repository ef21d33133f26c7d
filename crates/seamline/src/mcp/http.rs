//! MCP's streamable HTTP. No call depends on another, so there are no sessions, and a restart loses no client.

use std::convert::Infallible;
use std::net::SocketAddr;
use std::sync::Arc;

use hyper::StatusCode;
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use seamline_query::Failure;

use super::{MAX_REQUEST_BYTES, Server};
use crate::http::{self, Request};

const PATH: &str = "/mcp";

pub(crate) fn serve(server: &Server, address: SocketAddr) -> Result<Infallible, Failure> {
    let config = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .with_max_request_body_bytes(MAX_REQUEST_BYTES)
        // `http::serve` checks them, for every path.
        .disable_allowed_hosts();
    let shared = server.clone();
    let mcp = StreamableHttpService::new(move || Ok(shared.clone()), Arc::new(NeverSessionManager::default()), config);
    let ready = |address| {
        server.projects.open_all();
        crate::warn(&format!("Serving MCP at http://{address}{PATH}"));
    };
    http::serve(address, ready, move |request: Request| {
        let mcp = mcp.clone();
        async move {
            match request.uri().path().trim_end_matches('/') {
                PATH => mcp.handle(request).await,
                _ => http::refuse(StatusCode::NOT_FOUND, &format!("MCP is served at {PATH}.")),
            }
        }
    })
}
