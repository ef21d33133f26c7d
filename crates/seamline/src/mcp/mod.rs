//! The MCP server, whichever transport carries it.

pub(crate) mod http;
pub(crate) mod inbox;
pub(crate) mod stdio;

use std::sync::Arc;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool, ToolAnnotations,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use seamline_query::{Format, TOOLS};
use serde_json::Value;
use tokio::sync::Semaphore;

use crate::projects::Projects;

const INSTRUCTIONS: &str = "A graph of this project's code, current with the files on disk. Ask it before you search \
    for usages: `neighbors` for callers, `trace` for a whole flow across services, `get_edit_plan` before an edit and \
    `get_change_risks` after, `search` when you have no name. Wherever a tool takes an id, pass a name such as \
    Type#method. Read `outcome`: complete and empty_verified mean that nothing known is missing; partial and stale \
    list in `gaps` the places to read yourself. Use grep for docs, templates, other languages and reflection.";

/// Further calls wait their turn, so that a flood of them cannot start a thread each.
const CONCURRENT_CALLS: usize = 8;

const MAX_REQUEST_BYTES: usize = 4 << 20;

#[derive(Clone)]
pub(crate) struct Server {
    projects: Arc<Projects>,
    format: Format,
    turns: Arc<Semaphore>,
}

impl Server {
    pub(crate) fn new(projects: Projects, format: Format) -> Self {
        Self { projects: Arc::new(projects), format, turns: Arc::new(Semaphore::new(CONCURRENT_CALLS)) }
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("seamline", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let served = TOOLS.iter().filter(|tool| self.projects.sets().contains(&tool.set));
        let tools = served.map(|tool| {
            Tool::new(tool.name, tool.description, tool.input_schema())
                .with_annotations(ToolAnnotations::new().read_only(true))
        });
        Ok(ListToolsResult::with_all_items(tools.collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let _turn = self.turns.acquire().await;
        let (projects, format) = (Arc::clone(&self.projects), self.format);
        let arguments = request.arguments.map_or(Value::Null, Value::Object);
        let call = move || projects.call(&request.name, arguments, format);
        let reply = tokio::task::spawn_blocking(call).await;
        let reply = reply.map_err(|error| ErrorData::internal_error(error.to_string(), None))?;
        let content = vec![ContentBlock::text(reply.text)];
        Ok(if reply.success { CallToolResult::success(content) } else { CallToolResult::error(content) }.into())
    }
}
