//! Spring's application events. Their topic is the event's class.

use seamline_flow::{Shape, Value};
use seamline_model::ends::{Ends, Message};
use seamline_model::facts::{self, TypeUse};
use seamline_model::summary::TypeName;
use seamline_model::{EdgeKind, Modifiers, NodeId, Str, Template};

use super::Framework;
use super::listeners::{self, Listener};
use super::reader::{Name, Place, Reader, Site, Transport};
use crate::beans;

pub(super) const FRAMEWORK: Framework = Framework { libraries: &[APPLICATION_LISTENER], add };

const EVENT: Transport =
    Transport { framework: "spring_event", route_kind: "spring_event", producer_kind: "spring_event_publish" };

const APPLICATION_LISTENER: &str = "org.springframework.context.ApplicationListener";
const APPLICATION_EVENT: &str = "org.springframework.context.ApplicationEvent";
const PAYLOAD_EVENT: &str = "org.springframework.context.PayloadApplicationEvent";
const LISTENERS: &[&str] = &[
    "org.springframework.context.event.EventListener",
    "org.springframework.modulith.ApplicationModuleListener",
    "org.springframework.modulith.events.ApplicationModuleListener",
    "org.springframework.transaction.event.TransactionalEventListener",
];

/// Of any of Spring's types, since contexts publish too, and Spring Data does it for an aggregate.
const PUBLISHES: &[&str] = &["andEvent", "multicastEvent", "publishEvent", "registerEvent"];

/// Takes a method's FQN.
pub(super) fn is_publisher(fqn: &str) -> bool {
    fqn.split(['#', '(']).nth(1).is_some_and(|name| publishes(fqn, name))
}

fn publishes(owner: &str, method: &str) -> bool {
    PUBLISHES.contains(&method) && owner.starts_with("org.springframework.")
}

fn add(reader: &Reader, ends: &mut Ends) {
    for listener in LISTENERS.iter().flat_map(|annotation| reader.listeners(annotation, None)) {
        add_annotated(reader, &listener, ends);
    }
    for ty in reader.classes() {
        if let Some(parent) = ty.ancestors.iter().find(|parent| parent.ty.is(APPLICATION_LISTENER)) {
            add_implemented(&parent.ty, reader.place_of(ty, "onApplicationEvent"), ends);
        }
        for (method, place) in listeners::methods(ty).filter(|(method, _)| beans::is_factory(method)) {
            if let Some(returned) = method.returns.as_ref().filter(|returned| returned.is(APPLICATION_LISTENER)) {
                add_implemented(returned, place, ends);
            }
        }
    }
    for site in reader.sites().filter(|Site { call, .. }| publishes(&call.callee.owner, &call.callee.name)) {
        let declared = site.call.args.first().and_then(|event| event.ty.as_ref());
        reader.send(EVENT, site, ends, |frame| match declared {
            Some(class) if is_exact(reader, class) => vec![message(class, "the argument's type")],
            _ => events(reader, &site.arg(frame, 0), declared),
        });
    }
    // `events.forEach(publisher::publishEvent)`
    for (site, _) in reader.references().filter(|(_, method)| publishes(&method.owner, &method.name)) {
        reader.send(EVENT, site, ends, |frame| {
            let items = site.call.receiver.map(|source| reader.flow.items(&frame.value(source))).unwrap_or_default();
            let found: Vec<_> = items.iter().flat_map(|event| events(reader, event, None)).collect();
            if found.is_empty() { vec![EVENT.message(Name::unknown("event"))] } else { found }
        });
    }
}

fn add_annotated(reader: &Reader, listener: &Listener, ends: &mut Ends) {
    let Listener { method, place, annotation, .. } = listener;
    let topics: Vec<_> = match annotation.items(&["value", "classes"]) {
        [] => method.params.iter().take(1).map(|event| topic(&event.ty)).collect(),
        classes => {
            classes.iter().map(|it| if let facts::Value::Class(ty) = it { topic(ty) } else { unknown() }).collect()
        }
    };
    for topic in &topics {
        EVENT.listen(*place, topic, None, ends);
    }
    // What a listener returns is published in turn.
    let Some(returned) = method.returns.as_ref().filter(|returned| returned.id.is_some()) else { return };
    let Some(body) = reader.file.body(method.id).filter(|_| returned.args.iter().all(|it| !it.is("java.lang.Void")))
    else {
        return;
    };
    let declared = returned.id.and_then(|id| project_class(reader, id));
    let messages = reader.gather(body, |frame| {
        let results = body.returns.iter().flat_map(|result| reader.flow.items(&frame.value(*result)));
        results.flat_map(|result| events(reader, &result, declared.as_ref())).collect()
    });
    EVENT.produce(*place, messages, ends);
}

fn add_implemented(listener: &TypeUse, at: Place, ends: &mut Ends) {
    EVENT.listen(at, &listener.args.first().map_or_else(|| APPLICATION_EVENT.into(), topic), None, ends);
}

fn topic(event: &TypeUse) -> Template {
    match event.args.first() {
        Some(payload) if event.is(PAYLOAD_EVENT) => topic(payload),
        _ if event.id.is_none() => Template::hole(event.name.clone()),
        _ => event.name.as_str().into(),
    }
}

fn unknown() -> Template {
    Template::hole("event")
}

/// Whether a value of this static class can have no other, as far as the project shows.
fn is_exact(reader: &Reader, class: &TypeName) -> bool {
    let program = reader.context.program;
    let Some(id) = class.id else {
        let is_root = ["java.lang.Object", "java.util.EventObject", APPLICATION_EVENT].contains(&class.fqn.as_str());
        return !is_root && program.sources(NodeId::library(&class.fqn), EdgeKind::Extends).is_empty();
    };
    let is_abstract =
        program.symbol(id).is_some_and(|it| it.symbol().is_some_and(|it| it.modifiers.contains(Modifiers::ABSTRACT)));
    !is_abstract && program.sources(id, EdgeKind::Extends).is_empty()
}

/// An event whose own class is not found still reaches the listeners of its static class, and perhaps others.
fn events(reader: &Reader, event: &Value, declared: Option<&TypeName>) -> Vec<Message> {
    let mut messages = Vec::new();
    for outcome in reader.flow.outcomes(event) {
        let made = match &outcome.shape {
            Shape::Null => continue,
            Shape::Object(object) => project_class(reader, object.class()),
            _ => None,
        };
        if let Some(class) = made {
            let through = if outcome.derivation.is_empty() { "new".to_owned() } else { outcome.derivation.to_string() };
            messages.push(message(&class, &through));
            continue;
        }
        let is_open = declared.is_none_or(|class| !is_exact(reader, class));
        let known = declared.filter(|class| class.id.is_some() || !is_open);
        messages.extend(known.map(|class| message(class, "the argument's type")));
        messages
            .extend(is_open.then(|| EVENT.message(Name { template: unknown(), derivation: "unknown class".into() })));
    }
    messages
}

fn project_class(reader: &Reader, id: NodeId) -> Option<TypeName> {
    let file = reader.context.program.summary(id)?;
    let ty = file.types.iter().find(|ty| ty.id == id)?;
    let ancestors = ty.ancestors.iter().map(|parent| parent.ty.name.clone()).collect();
    Some(TypeName { fqn: ty.fqn.as_str().into(), id: Some(id), ancestors })
}

fn message(class: &TypeName, derivation: &str) -> Message {
    // Any other object is wrapped in an `ApplicationEvent`.
    let mut supertypes = class.ancestors.clone();
    supertypes.extend(["java.lang.Object", APPLICATION_EVENT].map(Str::from));
    Message { supertypes, ..EVENT.message(Name::literal(&class.fqn).after(derivation)) }
}
