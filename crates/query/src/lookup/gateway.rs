//! Follows a path that a browser calls through a gateway's rule.

use seamline_model::ends::Forward;
use seamline_model::{Detail, EdgeKind, Node};
use seamline_store::{Direction, Stored};

use crate::failure::Result;
use crate::graph::Graph;

/// If `rule` is a gateway's and takes `path`: each route that its client reaches, with the path that it is sent.
pub(super) fn onward(graph: &Graph, rule: &Stored<Node>, path: &str) -> Result<Vec<(Stored<Node>, String)>> {
    let served = match &rule.detail {
        Detail::Route(route) if route.framework == Forward::KIND => route.path.as_deref().unwrap_or_default(),
        _ => return Ok(Vec::new()),
    };
    let path = path.split('?').next().unwrap_or(path);
    let mut routes = Vec::new();
    for client in targets(graph, rule, EdgeKind::DeclaresClient)? {
        if let Detail::Client(detail) = &client.detail
            && let Some(sent) = detail.path.as_deref().and_then(|sent| Forward::rewrite(served, sent, path))
        {
            routes.extend(targets(graph, &client, EdgeKind::HttpCalls)?.into_iter().map(|route| (route, sent.clone())));
        }
    }
    Ok(routes)
}

fn targets(graph: &Graph, from: &Node, kind: EdgeKind) -> Result<Vec<Stored<Node>>> {
    let mut nodes = Vec::new();
    for edge in graph.edges(from.id, Direction::Out, &[kind])? {
        nodes.extend(graph.node(edge.to)?);
    }
    Ok(nodes)
}
