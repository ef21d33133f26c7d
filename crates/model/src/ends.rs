//! The ends of seams as one file declares them, before any is matched with another.

use serde::{Deserialize, Serialize};

use crate::{Extent, Gap, Key, NodeId, Route, SourceLayer, Str, Template};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Ends {
    pub routes: Vec<RouteEnd>,
    pub clients: Vec<ClientEnd>,
    pub producers: Vec<ProducerEnd>,
    pub bindings: Vec<QueueBinding>,
    pub forwards: Vec<Forward>,
    /// Routes whose paths still lack the prefixes under which their router is mounted.
    pub mounted_routes: Vec<(Key, RouteEnd)>,
    pub mounts: Vec<Mount>,
    pub gaps: Vec<Gap>,
}

/// One router serves another's routes under a prefix. A router is known by the place where it is made.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Mount {
    pub outer: Key,
    pub inner: Key,
    /// With `${name}` for what is not known.
    pub prefix: String,
    /// The inner router's own prefix, where this one takes its place.
    pub replaces: String,
}

/// An HTTP endpoint or a listener. The ends of one file that have one FQN become one node.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RouteEnd {
    pub route: Route,
    /// Absent for a gateway's rule.
    pub handler: Option<NodeId>,
    pub extent: Extent,
    /// For its `EXPOSES` edge.
    pub strategy: Str,
}

/// One call site, or one method of a declared client. It becomes one node, with an edge for each request.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ClientEnd {
    pub client_kind: Str,
    /// Absent for a gateway's rule.
    pub member: Option<NodeId>,
    pub extent: Extent,
    pub source_layer: SourceLayer,
    /// Never empty: a URL of which nothing is known is one hole.
    pub requests: Vec<Request>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Request {
    /// Upper-case; absent if unknown.
    pub method: Option<Str>,
    /// With scheme and host where known. A service's name is a host. The variables of a URI template are holes.
    pub url: Template,
    /// The service that sends it, where that is not the file's own: shared code runs in its callers' services.
    pub sender: Option<Str>,
    /// One short line, with no secret in it.
    pub derivation: String,
}

impl Request {
    /// Starts a URL whose real host is unknown, and has the client's own name in its place. That may be a service's.
    pub const NAME_SCHEME: &str = "name://";
    /// Starts a URL that a web page writes without a host.
    pub const PAGE_SCHEME: &str = "page://";
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ProducerEnd {
    pub producer_kind: Str,
    pub member: NodeId,
    pub extent: Extent,
    pub source_layer: SourceLayer,
    /// Never empty.
    pub messages: Vec<Message>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Message {
    /// That of the routes which could hear it: `kafka`, `rabbitmq`, ...
    pub framework: Str,
    /// A topic, destination, routing key or event type.
    pub topic: Template,
    pub exchange: Option<Template>,
    /// Two ends that name different brokers never meet. For Spring Cloud Stream it is the binder's type.
    pub broker: Option<Str>,
    /// Of an event, whose listeners hear it too.
    pub supertypes: Vec<Str>,
    pub sender: Option<Str>,
    pub derivation: String,
}

/// One step of a message's way through an AMQP broker.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum QueueBinding {
    /// Takes an exchange's messages to a queue.
    Queue { exchange: Template, filter: KeyFilter, queue: Template },
    /// Takes them to another exchange.
    Exchange { exchange: Template, filter: KeyFilter, target: Template },
    /// Takes the messages that expire in a queue to an exchange, under a new routing key if one is given.
    DeadLetter { queue: Template, exchange: Template, routing_key: Option<Template> },
}

/// The routing keys that a binding lets through.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum KeyFilter {
    Any,
    Exact(String),
    /// With `*` for one word and `#` for any number.
    Pattern(String),
    /// The key could not be read, or the exchange routes by something else.
    Unknown,
}

/// Joins a route of a gateway's rule to the client that sends its requests on. The paths of both are patterns.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Forward {
    pub route: Route,
    /// These two are the client's.
    pub extent: Extent,
    pub url: Template,
}

impl Forward {
    /// The route's `framework` and the client's `client_kind`.
    pub const KIND: &str = "gateway_route";

    /// What a rule that serves the pattern `served`, and sends the pattern `sent`, makes of `path`. Absent if the path
    /// does not fit.
    pub fn rewrite(served: &str, sent: &str, path: &str) -> Option<String> {
        let mut given = path.split('/').filter(|segment| !segment.is_empty());
        let mut values = Vec::new();
        for segment in served.split('/').filter(|segment| !segment.is_empty()) {
            if segment == "**" || segment.starts_with("{*") {
                values.push((segment, given.by_ref().collect::<Vec<_>>().join("/")));
            } else if let Some((start, _)) = segment.split_once(['*', '{']) {
                values.push((segment, given.next().filter(|value| value.starts_with(start))?.to_owned()));
            } else if given.next()? != segment {
                return None;
            }
        }
        // `{id}`, `{id:\d+}` and `{*id}` are one variable. Wildcards pair up from the right, since prefixes are stripped.
        let name = |segment: &str| segment.trim_start_matches(['{', '*']).split([':', '}']).next().map(str::to_owned);
        let mut segments = Vec::new();
        for segment in sent.rsplit('/') {
            let is_same = |(known, _): &(&str, _)| {
                *known == segment
                    || (known.starts_with('{') && segment.starts_with('{') && name(known) == name(segment))
            };
            let is_literal = !segment.contains(['*', '{']);
            segments.push(if is_literal {
                segment.to_owned()
            } else {
                values.remove(values.iter().rposition(is_same)?).1
            });
        }
        let segments = segments.iter().rev().filter(|segment| !segment.is_empty()).map(String::as_str);
        given.next().is_none().then(|| format!("/{}", segments.collect::<Vec<_>>().join("/")))
    }
}
