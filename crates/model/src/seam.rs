//! The ends of a seam between services, and the link that joins them.

use serde::{Deserialize, Serialize};

use crate::{NodeId, Str};

/// An entry point: an HTTP endpoint or a message listener.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Route {
    /// `spring_mvc`, `kafka`, ...: each framework names itself.
    pub framework: Str,
    /// `http_endpoint`, `kafka_topic`, `rabbit_queue`, ...
    pub route_kind: Str,
    /// An upper-case verb or `ANY`. Absent on messaging routes.
    pub method: Option<Str>,
    /// As served, with variables as written: `/owners/{id}`.
    pub path: Option<String>,
    pub topic: Option<String>,
    pub broker: Option<String>,
    /// False where the path or topic holds a part that could not be read.
    pub resolved: bool,
    pub source_layer: SourceLayer,
}

/// An outbound HTTP call.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Client {
    pub client_kind: Str,
    pub target_service: Option<String>,
    pub method: Option<Str>,
    pub path: Option<String>,
    /// The member that makes the call. Absent for a rule in configuration.
    pub member: Option<NodeId>,
    pub resolved: bool,
    pub source_layer: SourceLayer,
}

/// An outbound message.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Producer {
    pub producer_kind: Str,
    pub topic: Option<String>,
    pub broker: Option<String>,
    pub member: Option<NodeId>,
    pub resolved: bool,
    pub source_layer: SourceLayer,
}

vocabulary! { "snake_case",
    /// What declared a seam's end. A later variant overrules an earlier one.
    pub enum SourceLayer { Builtin, LayerBAnn, LayerAMeta, LayerCSource, LayerBFqn }
}

vocabulary! { "snake_case",
    pub enum Match { CrossService, IntraService, Ambiguous, Phantom, Unresolved }
}

/// The attributes of every edge that starts or ends at a route, a client or a producer.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Link {
    /// In percent.
    pub confidence: u8,
    pub strategy: Str,
    /// Only on `HTTP_CALLS` and `ASYNC_CALLS`.
    pub matched: Option<Match>,
    /// The service or host that the request names. One client may have several.
    pub target_service: Option<Str>,
    /// How the URL or topic was derived, in a line.
    pub derivation: Option<String>,
}

impl Link {
    /// The strategy of a `Phantom` that is not broken: code outside the sources answers the call.
    pub const EXTERNAL: &str = "external";
    /// The strategy of a link that rests on a path, since the host is unknown.
    pub const PATH_ONLY: &str = "path_only";

    pub fn is_external(&self) -> bool {
        self.strategy == Self::EXTERNAL
    }
}
