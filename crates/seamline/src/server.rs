//! The MCP server, on stdin and stdout.

use std::sync::Arc;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool, ToolAnnotations,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use seamline_query::{Failure, Format, TOOLS};
use serde_json::Value;
use tokio::sync::Semaphore;

use crate::projects::Projects;
use crate::transport::Stdio;

const INSTRUCTIONS: &str = "A graph of this project's code, current with the files on disk. Wherever a tool takes an \
    id, pass a name such as Type#method. Read `outcome`: complete and empty_verified mean that nothing known is \
    missing; partial and stale list in `gaps` the places to read yourself. Calls by reflection are not seen.";

/// Further calls wait their turn, so that a flood of them cannot start a thread each.
const CONCURRENT_CALLS: usize = 8;

struct Server {
    projects: Arc<Projects>,
    format: Format,
    turns: Semaphore,
}

/// Serves until stdin closes and all that was asked is answered.
pub(crate) fn serve(projects: Projects, format: Format) -> Result<(), Failure> {
    projects.open_all();
    let failed = |error: &dyn std::error::Error| Failure::new(format!("the MCP session failed: {error}"));
    let runtime =
        tokio::runtime::Builder::new_current_thread().enable_time().build().map_err(|error| failed(&error))?;
    let server = Server { projects: Arc::new(projects), format, turns: Semaphore::new(CONCURRENT_CALLS) };
    let ended = runtime.block_on(async {
        match server.serve(Stdio::start().map_err(|error| failed(&error))?).await {
            Ok(session) => session.waiting().await.map(drop).map_err(|error| failed(&error)),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(failed(&error)),
        }
    });
    // An update that is cut short commits nothing, so there is no need to wait for one.
    runtime.shutdown_background();
    ended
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
