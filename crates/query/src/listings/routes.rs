//! `seamline routes`: each route, its handler and the services that reach it.

use seamline_model::NodeKind;

use super::{List, Row};
use crate::connection::{Standing, route_of};
use crate::failure::Result;
use crate::filter::NodeFilter;
use crate::graph::is_test;
use crate::host::Context;
use crate::notes::Notes;
use crate::row::{NodeRef, non_empty, row};
use crate::seam_rows::{distinct, handlers, short_name};
use crate::text::{heading, joined};
use crate::tool::{Command, Tool, ToolSet};
use crate::tools::matching;

arguments! {
    pub(super) struct Routes {
        /// Only this service's, by any of its names.
        microservice: Option<String>,
        /// Only this module's.
        module: Option<String>,
        /// Only this verb.
        http_method: Option<String>,
        /// Only paths that start with this.
        path_prefix: Option<String>,
        /// Such as `spring_mvc` or `kafka`.
        framework: Option<String>,
        /// Also list test code.
        include_tests: bool,
    }
}

row! {
    pub(super) struct RouteRow {
        #[serde(flatten)]
        node: NodeRef,
        method: Option<String>,
        path: Option<String>,
        topic: Option<String>,
        member_fqn: Option<String>,
        /// The services with a client or a producer that is linked to it.
        called_by: Option<Vec<String>>,
        #[serde(skip)]
        handlers: Vec<String>,
    }
}

impl Tool for Routes {
    const NAME: &str = "routes";
    const SET: ToolSet = ToolSet::Core;
    const DESCRIPTION: &str = "List endpoints and listeners, with their handlers and the services that call them";
    const COMMANDS: &[Command] = &[Command { name: Self::NAME, about: Self::DESCRIPTION, operands: &[], presets: &[] }];

    type Reply = List<RouteRow>;

    fn answer(self, context: &Context, notes: &mut Notes) -> Result<Self::Reply> {
        let Self { microservice, module, path_prefix, framework, include_tests, .. } = self;
        let http_method = self.http_method.map(|verb| verb.to_uppercase());
        let filter = NodeFilter { microservice, module, http_method, path_prefix, framework, ..NodeFilter::default() };
        let routes = matching(context, NodeKind::Route, &filter, include_tests, notes)?;
        let graph = context.graph()?;
        let mut inbound: Vec<_> = graph.connections()?.iter().filter(|it| it.standing == Standing::Linked).collect();
        inbound.retain(|connection| include_tests || !is_test(&connection.sender));
        inbound.sort_by_key(|connection| connection.route.id);
        let mut rows = Vec::new();
        for node in &routes {
            let Some(route) = route_of(node) else { continue };
            let handlers = handlers(graph, node)?;
            let from_first = &inbound[inbound.partition_point(|it| it.route.id < node.id)..];
            let callers = from_first.iter().take_while(|it| it.route.id == node.id).map(|it| it.source(graph));
            rows.push(RouteRow {
                node: NodeRef::new(graph, node),
                method: route.method.as_deref().map(str::to_owned),
                path: route.path.clone(),
                topic: route.topic.clone(),
                member_fqn: handlers.first().map(|handler| handler.fqn.clone()),
                called_by: non_empty(distinct(callers)),
                handlers: handlers.iter().map(short_name).collect(),
            });
        }
        Ok(List::new(rows))
    }
}

impl Row for RouteRow {
    const NOUN: &str = "route";

    fn heading(&self) -> &str {
        heading(&self.node)
    }

    fn lines(&self) -> Vec<String> {
        let handlers = joined(self.handlers.iter().map(|handler| format!(" -> {handler}")), ",");
        let callers = self.called_by.as_ref().map(|names| format!("; from {}", names.join(", "))).unwrap_or_default();
        vec![format!("{} {}{handlers}{callers}", self.node.extent.line, self.node.fqn)]
    }
}
