//! The four kinds of end that a project can declare, each of which overrules inference of its own kind alone.

use seamline_model::ends::{ClientEnd, Ends, Message, ProducerEnd, Request, RouteEnd};
use seamline_model::facts::Annotation;
use seamline_model::{Extent, NodeId, Part, Route, SourceLayer, Str, Template};
use serde::{Deserialize, Serialize};

use super::marks::{self, Mark};
use crate::routes::mapping::{self, Endpoint};
use crate::routes::route_end;

/// The framework of a declared listener or message. It names no broker, so the two meet those of any.
const DECLARED: &str = "codebase_async_route";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Axis {
    HttpRoute,
    AsyncRoute,
    Client,
    Producer,
}

/// What is said of one end. Each axis reads the fields that it has.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Facets {
    /// Of a route, a client or a producer.
    pub(super) kind: Option<Str>,
    pub(super) framework: Option<Str>,
    pub(super) method: Option<Template>,
    /// A client's scheme and host.
    pub(super) origin: Option<Template>,
    pub(super) path: Option<Template>,
    pub(super) topic: Option<Template>,
    pub(super) exchange: Option<Template>,
    pub(super) broker: Option<Str>,
    pub(super) extent: Option<Extent>,
}

impl Facets {
    /// These, with what they omit taken from `earlier`.
    pub(super) fn over(&self, earlier: Self) -> Self {
        let own = self.clone();
        Self {
            framework: own.framework.or(earlier.framework),
            // A new topic is not a key of the old exchange.
            exchange: earlier.exchange.filter(|_| own.topic.is_none()),
            kind: own.kind.or(earlier.kind),
            method: own.method.or(earlier.method),
            origin: own.origin.or(earlier.origin),
            path: own.path.or(earlier.path),
            topic: own.topic.or(earlier.topic),
            broker: own.broker.or(earlier.broker),
            extent: earlier.extent,
        }
    }

    pub(super) fn expanded(mut self, expand: impl Fn(&str) -> Template) -> Self {
        for template in [&mut self.origin, &mut self.path, &mut self.topic].into_iter().flatten() {
            *template = mapping::map_text(template, &expand);
        }
        self
    }

    pub(super) fn aim_at(&mut self, service: &Template) {
        let has_scheme = matches!(service.parts().first(), Some(Part::Text(text)) if text.contains("://"));
        let mut origin = Template::from(if has_scheme { "" } else { "http://" });
        origin.extend(service.parts().iter().cloned());
        self.origin = Some(origin);
    }
}

impl Axis {
    pub(super) const ALL: [Self; 4] = [Self::HttpRoute, Self::AsyncRoute, Self::Client, Self::Producer];

    pub(super) fn is_inbound(self) -> bool {
        matches!(self, Self::HttpRoute | Self::AsyncRoute)
    }

    pub(super) fn mark(self) -> Mark {
        match self {
            Self::HttpRoute => marks::HTTP_ROUTE,
            Self::AsyncRoute => marks::ASYNC_ROUTE,
            Self::Client => marks::HTTP_CLIENT,
            Self::Producer => marks::PRODUCER,
        }
    }

    /// Reads a use of this axis's annotation.
    pub(super) fn read(mark: &Annotation) -> Facets {
        let is_given = |template: &Template| !template.parts().is_empty();
        let text = |name| marks::element(mark, name).map(mapping::text).filter(is_given);
        let mut facets = Facets {
            kind: marks::constant(mark, "clientKind").or_else(|| marks::constant(mark, "producerKind")).map(Str::from),
            method: marks::element(mark, "method").map(mapping::verb).filter(is_given),
            path: text("path"),
            topic: text("topic"),
            ..Facets::default()
        };
        if let Some(service) = text("targetService") {
            facets.aim_at(&service);
        }
        facets
    }

    fn has_route(self, end: &RouteEnd, member: NodeId) -> bool {
        end.handler == Some(member) && end.route.path.is_some() == (self == Self::HttpRoute)
    }

    /// The last layer that declared any of the member's ends.
    pub(super) fn layer(self, ends: &Ends, member: NodeId) -> Option<SourceLayer> {
        match self {
            Self::HttpRoute | Self::AsyncRoute => {
                ends.routes.iter().filter(|end| self.has_route(end, member)).map(|end| end.route.source_layer).max()
            }
            Self::Client => ends.clients.iter().filter(|it| it.member == Some(member)).map(|it| it.source_layer).max(),
            Self::Producer => {
                ends.producers.iter().filter(|end| end.member == member).map(|end| end.source_layer).max()
            }
        }
    }

    /// Removes the member's ends.
    pub(super) fn take(self, ends: &mut Ends, member: NodeId) -> Vec<Facets> {
        match self {
            Self::HttpRoute | Self::AsyncRoute => {
                ends.routes.extract_if(.., |end| self.has_route(end, member)).map(of_route).collect()
            }
            Self::Client => ends.clients.extract_if(.., |it| it.member == Some(member)).flat_map(of_client).collect(),
            Self::Producer => ends.producers.extract_if(.., |end| end.member == member).flat_map(of_producer).collect(),
        }
    }

    /// Fails for a route that has no path or topic.
    pub(super) fn put(
        self,
        ends: &mut Ends,
        member: NodeId,
        at: Extent,
        facets: Facets,
        layer: SourceLayer,
    ) -> Option<()> {
        let extent = facets.extent.unwrap_or(at);
        let derivation = match layer {
            SourceLayer::LayerBAnn | SourceLayer::LayerBFqn => format!("declared in {}", super::Overrides::FILES[0]),
            _ => "declared by an annotation".to_owned(),
        };
        match self {
            Self::HttpRoute => {
                let endpoint = Endpoint { verb: facets.method, path: facets.path? };
                let mut end = route_end(facets.framework.as_deref().unwrap_or("spring_mvc"), &endpoint, member, extent);
                (end.route.source_layer, end.strategy) = (layer, layer.to_string().into());
                ends.routes.push(end);
            }
            Self::AsyncRoute => {
                let topic = facets.topic?;
                let route = Route {
                    framework: facets.framework.unwrap_or_else(|| DECLARED.into()),
                    route_kind: facets.kind.unwrap_or_else(|| "kafka_topic".into()),
                    method: None,
                    path: None,
                    resolved: topic.known().is_some(),
                    topic: Some(topic.to_string()),
                    broker: facets.broker.map(Into::into),
                    source_layer: layer,
                };
                ends.routes.push(RouteEnd { route, handler: Some(member), extent, strategy: layer.to_string().into() });
            }
            Self::Client => {
                let origin = facets.origin.unwrap_or_else(|| Template::hole("targetService"));
                let path = facets.path.map_or_else(|| Template::hole("path"), |path| with_holes(&path));
                let method = facets.method.as_ref().and_then(Template::known).map(Str::from);
                ends.clients.push(ClientEnd {
                    client_kind: facets.kind.unwrap_or_else(|| "rest_template".into()),
                    member: Some(member),
                    extent,
                    source_layer: layer,
                    requests: vec![Request { method, url: mapping::join(&origin, &path), sender: None, derivation }],
                });
            }
            Self::Producer => {
                let message = Message {
                    framework: facets.framework.unwrap_or_else(|| DECLARED.into()),
                    topic: facets.topic.unwrap_or_else(|| Template::hole("topic")),
                    exchange: facets.exchange,
                    broker: facets.broker,
                    derivation,
                    ..Message::default()
                };
                let producer_kind = facets.kind.unwrap_or_else(|| "kafka_send".into());
                ends.producers.push(ProducerEnd {
                    producer_kind,
                    member,
                    extent,
                    source_layer: layer,
                    messages: vec![message],
                });
            }
        }
        Some(())
    }
}

fn of_route(end: RouteEnd) -> Facets {
    Facets {
        kind: Some(end.route.route_kind),
        framework: Some(end.route.framework),
        method: end.route.method.as_deref().map(Template::from),
        path: end.route.path.as_deref().map(Template::from),
        broker: end.route.broker.map(Into::into),
        topic: end.route.topic.as_deref().map(Template::from),
        extent: Some(end.extent),
        ..Facets::default()
    }
}

fn of_client(end: ClientEnd) -> impl Iterator<Item = Facets> {
    end.requests.into_iter().map(move |request| {
        let (origin, path) = split_url(&request.url);
        Facets {
            kind: Some(end.client_kind.clone()),
            method: request.method.as_deref().map(Template::from),
            origin: Some(origin).filter(|origin| !origin.parts().is_empty()),
            path,
            extent: Some(end.extent),
            ..Facets::default()
        }
    })
}

fn of_producer(end: ProducerEnd) -> impl Iterator<Item = Facets> {
    end.messages.into_iter().map(move |message| Facets {
        kind: Some(end.producer_kind.clone()),
        framework: Some(message.framework),
        topic: Some(message.topic),
        exchange: message.exchange,
        broker: message.broker,
        extent: Some(end.extent),
        ..Facets::default()
    })
}

/// At the first slash that is not the scheme's.
fn split_url(url: &Template) -> (Template, Option<Template>) {
    let parts = url.parts();
    for (index, part) in parts.iter().enumerate() {
        let Part::Text(text) = part else { continue };
        let host = text.find("://").map_or(0, |at| at + "://".len());
        if let Some(slash) = text[host..].find('/') {
            let (head, tail) = text.split_at(host + slash);
            let origin = parts[..index].iter().cloned().chain([Part::Text(head.into())]);
            let path = [Part::Text(tail.into())].into_iter().chain(parts[index + 1..].iter().cloned());
            return (origin.collect(), Some(path.collect()));
        }
    }
    (url.clone(), None)
}

/// Makes a hole of each `{variable}`.
fn with_holes(path: &Template) -> Template {
    mapping::map_text(path, |mut text| {
        let mut template = Template::default();
        while let Some((before, (name, after))) = text.split_once('{').and_then(|(a, b)| Some((a, b.split_once('}')?)))
        {
            template.extend([Part::Text(before.into()), Part::Hole(name.into())]);
            text = after;
        }
        template.push(Part::Text(text.into()));
        template
    })
}
