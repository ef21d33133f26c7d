//! How nodes and edges appear in replies and in the export.

use std::fmt::Display;
use std::ops::Deref;

use seamline_model::{
    Capability, Detail, Edge, EdgeAttrs, EdgeKind, EntryPoint, InjectionMechanism, Match, Modifiers, Node, NodeId,
    NodeKind, Role, SourceLayer, Str, SymbolKind, UnresolvedReason, UnresolvedSite,
};
use seamline_store::Stored;
use serde::{Serialize, Serializer};

use crate::failure::Result;
use crate::graph::{Graph, is_test, own_role, split_package};
use crate::{beans, route_path};

/// Serializes as its `Display` text.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Shown<T>(pub(crate) T);

impl<T: Display> Serialize for Shown<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

/// A term of the interface. `row!` takes only types that start with a name.
pub(crate) type Word = &'static str;

/// Declares a row whose `Option` fields are left out where they are absent.
macro_rules! row {
    ($(#[$meta:meta])* $vis:vis struct $name:ident {
        $($(#[$doc:meta])* $field_vis:vis $field:ident: $wrapper:ident $(<$ty:ty>)?,)*
    }) => {
        $crate::row::row!(@fields [$(#[$meta])* $vis struct $name] []
            $({$(#[$doc])* $field_vis $field} $wrapper $(<$ty>)?,)*);
    };
    (@fields [$($head:tt)*] [$($done:tt)*]) => {
        #[derive(serde::Serialize)]
        $($head)* { $($done)* }
    };
    (@fields $head:tt [$($done:tt)*] {$($field:tt)*} Option<$ty:ty>, $($rest:tt)*) => {
        $crate::row::row!(@fields $head
            [$($done)* #[serde(skip_serializing_if = "Option::is_none")] $($field)*: Option<$ty>,] $($rest)*);
    };
    (@fields $head:tt [$($done:tt)*] {$($field:tt)*} $wrapper:ident $(<$ty:ty>)?, $($rest:tt)*) => {
        $crate::row::row!(@fields $head [$($done)* $($field)*: $wrapper $(<$ty>)?,] $($rest)*);
    };
}
pub(crate) use row;

/// A flag that is written only where it is set.
fn flag(set: bool) -> Option<bool> {
    set.then_some(true)
}

pub(crate) fn non_empty<T>(items: Vec<T>) -> Option<Vec<T>> {
    Some(items).filter(|items| !items.is_empty())
}

row! {
    /// What every row that names a node says of it.
    #[derive(Clone)]
    pub(crate) struct NodeRef {
        #[serde(skip)]
        pub(crate) node: Stored<Node>,
        #[serde(rename = "id")]
        shown_id: Shown<NodeId>,
        kind: NodeKind,
        pub(crate) fqn: String,
        symbol_kind: Option<SymbolKind>,
        framework: Option<Str>,
        client_kind: Option<Str>,
        producer_kind: Option<Str>,
        role: Option<Role>,
        pub(crate) declaring_role: Option<Role>,
        pub(crate) microservice: Option<Str>,
        pub(crate) module: Option<Str>,
        file: Option<String>,
        line: Option<u32>,
        is_test: Option<bool>,
        synthetic: Option<bool>,
        entry_point: Option<EntryPoint>,
    }
}

impl NodeRef {
    pub(crate) fn new(graph: &Graph, node: &Stored<Node>) -> Self {
        let (symbol, file) = (node.symbol(), node.file());
        Self {
            node: node.clone(),
            shown_id: Shown(node.id),
            kind: node.id.kind(),
            fqn: node.fqn.clone(),
            symbol_kind: symbol.map(|symbol| symbol.kind),
            framework: if let Detail::Route(it) = &node.detail { Some(it.framework.clone()) } else { None },
            client_kind: if let Detail::Client(it) = &node.detail { Some(it.client_kind.clone()) } else { None },
            producer_kind: if let Detail::Producer(it) = &node.detail { Some(it.producer_kind.clone()) } else { None },
            role: own_role(node),
            declaring_role: symbol.filter(|symbol| !symbol.kind.is_type()).map(|symbol| symbol.role),
            microservice: file.and_then(|file| graph.layout().service(file)).map(Str::from),
            module: file.map(|file| file.module.clone()).filter(|module| !module.is_empty()),
            file: file.map(|file| file.path.clone()),
            line: file.map(|_| node.extent.line),
            is_test: flag(is_test(node)),
            synthetic: flag(symbol.is_some_and(|symbol| symbol.modifiers.contains(Modifiers::SYNTHETIC))),
            entry_point: symbol.and_then(|symbol| symbol.entry_point),
        }
    }

    pub(crate) fn is_synthetic(&self) -> bool {
        self.synthetic.is_some()
    }

    /// A route's framework, or the kind of a client or a producer.
    pub(crate) fn technology(&self) -> Option<&str> {
        self.framework.as_deref().or(self.client_kind.as_deref()).or(self.producer_kind.as_deref())
    }
}

impl Deref for NodeRef {
    type Target = Stored<Node>;

    fn deref(&self) -> &Stored<Node> {
        &self.node
    }
}

row! {
    /// The attributes of a node that its `NodeRef` leaves out.
    #[derive(Default)]
    pub(crate) struct NodeAttributes {
        end_line: Option<u32>,
        pub(crate) resolved: bool,
        name: Option<Str>,
        package: Option<String>,
        parent_id: Option<Shown<NodeId>>,
        pub(crate) signature: Option<String>,
        pub(crate) modifiers: Option<Vec<String>>,
        pub(crate) annotations: Option<Vec<Str>>,
        pub(crate) capabilities: Option<Vec<Capability>>,
        route_kind: Option<Str>,
        target_service: Option<String>,
        method: Option<Str>,
        path: Option<String>,
        path_template: Option<String>,
        path_regex: Option<String>,
        topic: Option<String>,
        pub(crate) broker: Option<String>,
        member_id: Option<Shown<NodeId>>,
        member_fqn: Option<String>,
        pub(crate) source_layer: Option<SourceLayer>,
    }
}

impl NodeAttributes {
    pub(crate) fn new(graph: &Graph, node: &Stored<Node>) -> Result<Self> {
        let mut attributes = match &node.detail {
            Detail::Symbol(symbol) => Self {
                resolved: node.file().is_some(),
                name: Some(symbol.name.clone()),
                package: Some(split_package(node).0.to_owned()).filter(|package| !package.is_empty()),
                parent_id: symbol.parent.map(Shown),
                signature: Some(symbol.signature.clone()).filter(|signature| !signature.is_empty()),
                modifiers: non_empty(symbol.modifiers.keywords().collect()),
                annotations: non_empty(symbol.annotations.clone()),
                capabilities: non_empty(symbol.capabilities.clone()),
                ..Self::default()
            },
            Detail::Route(route) => Self {
                resolved: route.resolved,
                route_kind: Some(route.route_kind.clone()),
                method: route.method.clone(),
                path: route.path.clone(),
                topic: route.topic.clone(),
                broker: route.broker.clone(),
                source_layer: Some(route.source_layer),
                ..Self::default()
            },
            Detail::Client(client) => Self {
                resolved: client.resolved,
                target_service: client.target_service.clone(),
                method: client.method.clone(),
                path: client.path.clone(),
                member_id: client.member.map(Shown),
                source_layer: Some(client.source_layer),
                ..Self::default()
            },
            Detail::Producer(producer) => Self {
                resolved: producer.resolved,
                topic: producer.topic.clone(),
                broker: producer.broker.clone(),
                member_id: producer.member.map(Shown),
                source_layer: Some(producer.source_layer),
                ..Self::default()
            },
        };
        attributes.end_line = node.file().map(|_| node.extent.end_line);
        attributes.path_template = attributes.path.as_deref().map(route_path::template);
        attributes.path_regex = attributes.path.as_deref().map(route_path::regex);
        if let Some(Shown(member)) = attributes.member_id {
            attributes.member_fqn = graph.node_from(node.holder(), member)?.map(|member| member.fqn.clone());
        }
        Ok(attributes)
    }
}

row! {
    /// What an edge says beyond its kind and its ends.
    #[derive(Default)]
    pub(crate) struct EdgeAttributes {
        /// Where the edge is written, for kinds other than `CALLS`.
        pub(crate) line: Option<u32>,
        pub(crate) call_site_line: Option<u32>,
        pub(crate) call_site_byte: Option<u32>,
        arg_count: Option<u16>,
        pub(crate) confidence: Option<f64>,
        pub(crate) strategy: Option<Str>,
        /// Whether the edge ends in the project.
        resolved: Option<bool>,
        receiver_type: Option<String>,
        receiver_type_id: Option<Shown<NodeId>>,
        pub(crate) mechanism: Option<InjectionMechanism>,
        annotation: Option<Str>,
        pub(crate) field_or_param: Option<Str>,
        pub(crate) beans: Option<Vec<String>>,
        #[serde(rename = "match")]
        pub(crate) matched: Option<Match>,
        pub(crate) target_service: Option<Str>,
        pub(crate) derivation: Option<String>,
    }
}

impl EdgeAttributes {
    pub(crate) fn new(
        graph: &Graph,
        edge: &Edge,
        ends_in_project: bool,
        name_bean: impl Fn(&Stored<Node>) -> String,
    ) -> Result<Self> {
        let fqn = |id| graph.node(id).map(|node| node.map(|node| node.fqn.clone()));
        let line = Some(edge.line).filter(|_| edge.kind != EdgeKind::Declares);
        Ok(match &edge.attrs {
            EdgeAttrs::None => {
                let is_supertype = matches!(edge.kind, EdgeKind::Extends | EdgeKind::Implements);
                Self { line, resolved: is_supertype.then_some(ends_in_project), ..Self::default() }
            }
            EdgeAttrs::Call(call) => Self {
                call_site_line: line,
                call_site_byte: Some(call.byte),
                arg_count: call.arg_count,
                confidence: Some(fraction(call.strategy.confidence())),
                strategy: Some(Str::const_new(call.strategy.into())),
                resolved: Some(ends_in_project),
                receiver_type: call.receiver_type.map_or(Ok(None), fqn)?,
                receiver_type_id: call.receiver_type.map(Shown),
                ..Self::default()
            },
            EdgeAttrs::Injection(injection) => Self {
                line,
                resolved: Some(ends_in_project),
                mechanism: Some(injection.mechanism),
                annotation: injection.annotation.clone(),
                field_or_param: Some(injection.field_or_param.clone()),
                beans: non_empty(beans::supplied(graph, edge)?.iter().map(name_bean).collect()),
                ..Self::default()
            },
            EdgeAttrs::Link(seam) => Self {
                line,
                confidence: Some(fraction(seam.confidence)),
                strategy: Some(seam.strategy.clone()),
                matched: seam.matched,
                target_service: seam.target_service.clone(),
                derivation: seam.derivation.clone(),
                ..Self::default()
            },
        })
    }
}

pub(crate) fn fraction(percent: u8) -> f64 {
    f64::from(percent) / 100.0
}

/// The `kind` of a call that could not be bound, where it stands in for a node.
pub(crate) const SITE_KIND: &str = "unresolved_call_site";
pub(crate) const SITE_PREFIX: &str = "ucs:";

pub(crate) fn site_id(site: &UnresolvedSite) -> String {
    format!("{SITE_PREFIX}{}:{}:{}", site.caller, site.line, site.byte)
}

row! {
    /// What is known of a call that could not be bound.
    pub(crate) struct SiteAttributes {
        pub(crate) reason: UnresolvedReason,
        callee_simple: Str,
        receiver_expr: Option<Str>,
        arg_count: Option<u16>,
    }
}

impl SiteAttributes {
    pub(crate) fn new(site: &UnresolvedSite) -> Self {
        Self {
            reason: site.reason,
            callee_simple: site.callee_simple.clone(),
            receiver_expr: Some(site.receiver_expr.clone()).filter(|receiver| !receiver.is_empty()),
            arg_count: site.arg_count,
        }
    }

    /// Much as the source has it: `client.fetch(_)`.
    pub(crate) fn call(&self) -> String {
        let receiver = self.receiver_expr.as_deref().map(|receiver| crate::spelling::clip(receiver, 60));
        let name = &self.callee_simple;
        let arguments = self.arg_count.map(|count| vec!["_"; count.into()].join(","));
        match (receiver, arguments) {
            (Some(receiver), Some(arguments)) if name == "<init>" => format!("new {receiver}({arguments})"),
            (Some(receiver), Some(arguments)) => format!("{receiver}.{name}({arguments})"),
            (None, Some(arguments)) => format!("{name}({arguments})"),
            (receiver, None) => format!("{}::{name}", receiver.unwrap_or_default()),
        }
    }
}
