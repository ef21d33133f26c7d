//! `seamline clients`: each outbound HTTP call, and where it ends.

use seamline_model::NodeKind;

use super::{List, Row};
use crate::connection::{self, Standing};
use crate::failure::Result;
use crate::filter::NodeFilter;
use crate::graph::sender;
use crate::host::Context;
use crate::notes::Notes;
use crate::row::{NodeRef, row};
use crate::seam_rows::LinkRow;
use crate::text::heading;
use crate::tool::{Command, Tool, ToolSet};
use crate::tools::matching;

arguments! {
    pub(super) struct Clients {
        /// Only those in this service, by any of its names.
        microservice: Option<String>,
        /// Only those in this module.
        module: Option<String>,
        /// Only calls to this service or host.
        target_service: Option<String>,
        /// Only calls to paths that start with this.
        target_path_prefix: Option<String>,
        /// Only this verb.
        http_method: Option<String>,
        /// Such as `feign_method`.
        client_kind: Option<String>,
        /// Only those with a target that stands so.
        status: Option<Standing>,
        /// Also list test code.
        include_tests: bool,
    }
}

row! {
    pub(super) struct ClientRow {
        #[serde(flatten)]
        node: NodeRef,
        member_fqn: Option<String>,
        links: Vec<LinkRow>,
    }
}

impl Tool for Clients {
    const NAME: &str = "clients";
    const SET: ToolSet = ToolSet::Core;
    const DESCRIPTION: &str = "List outbound HTTP calls, with the handlers that they reach";
    const COMMANDS: &[Command] = &[Command { name: Self::NAME, about: Self::DESCRIPTION, operands: &[], presets: &[] }];

    type Reply = List<ClientRow>;

    fn answer(self, context: &Context, notes: &mut Notes) -> Result<Self::Reply> {
        let filter = NodeFilter {
            microservice: self.microservice,
            module: self.module,
            target_service: self.target_service,
            target_path_prefix: self.target_path_prefix,
            http_method: self.http_method.map(|verb| verb.to_uppercase()),
            client_kind: self.client_kind,
            ..NodeFilter::default()
        };
        let clients = matching(context, NodeKind::Client, &filter, self.include_tests, notes)?;
        let graph = context.graph()?;
        let mut rows = Vec::new();
        for client in &clients {
            let connections = connection::of(graph, client)?;
            if self.status.is_none_or(|status| connections.iter().any(|it| it.standing == status)) {
                rows.push(ClientRow {
                    node: NodeRef::new(graph, client),
                    member_fqn: sender(client).map(|member| member.fqn.clone()),
                    links: connections.iter().map(|it| LinkRow::new(graph, it)).collect::<Result<_>>()?,
                });
            }
        }
        Ok(List::new(rows))
    }
}

impl Row for ClientRow {
    const NOUN: &str = "client";

    fn heading(&self) -> &str {
        heading(&self.node)
    }

    fn lines(&self) -> Vec<String> {
        self.links.iter().map(|link| format!("{} {}", self.node.extent.line, link.phrase)).collect()
    }
}
