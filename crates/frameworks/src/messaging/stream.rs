//! Spring Cloud Stream: where its bindings lead, `StreamBridge`, and the annotations from before version 4.

use seamline_flow::{Chain, Frame};
use seamline_model::ends::{Ends, Message};
use seamline_model::facts::{Annotation, TypeFacts, Value};
use seamline_service_config::Config;

use super::kafka::PATTERN;
use super::listeners::{Listener, SEND_TO};
use super::reader::{Name, Place, Reader, Site, Transport};
use super::{Framework, stream_functions};
use crate::annotations;

pub(super) const FRAMEWORK: Framework = Framework {
    libraries: &[
        "org.springframework.cloud.stream.",
        "org.springframework.messaging.MessageChannel",
        "org.springframework.messaging.SubscribableChannel",
    ],
    add,
};

pub(super) const STREAM: Transport =
    Transport { framework: "stream", route_kind: "stream_binding", producer_kind: "stream_output" };
const BRIDGE: Transport = Transport { producer_kind: "stream_bridge_send", ..STREAM };

pub(super) const SETTINGS: &str = "spring.cloud.stream";
const BRIDGES: &[&str] = &[
    "org.springframework.cloud.stream.function.StreamBridge",
    "org.springframework.cloud.stream.function.StreamOperations",
];
const LISTENER: &str = "org.springframework.cloud.stream.annotation.StreamListener";
const INPUT: &str = "org.springframework.cloud.stream.annotation.Input";
const OUTPUT: &str = "org.springframework.cloud.stream.annotation.Output";
const CHANNEL: &str = "org.springframework.messaging.MessageChannel";

/// A binding, as a service's configuration describes it.
pub(super) struct Binding {
    destinations: Vec<Name>,
    /// `kafka`, `rabbit`, ...
    binder: Option<String>,
    is_pattern: bool,
}

impl Binding {
    /// One that is given no destination has that of its own name.
    pub(super) fn named(name: Name, config: &Config) -> Self {
        let Some(written) = name.template.known() else {
            return Self { destinations: vec![name], binder: None, is_pattern: false };
        };
        let binding = config.text(&format!("{SETTINGS}.function.bindings.{written}")).unwrap_or_else(|| written.into());
        let destination = Name::setting(config, &format!("{SETTINGS}.bindings.{binding}.destination"))
            .or_else(|| Name::setting(config, &format!("{SETTINGS}.default.destination")))
            .unwrap_or_else(|| Name::literal(&binding));
        let pattern_key = format!("{SETTINGS}.kafka.bindings.{binding}.consumer.destination-is-pattern");
        let is_pattern = config.text(&pattern_key).as_deref() == Some("true");
        Self {
            destinations: destination.after(&name.derivation).split(","),
            binder: binder(&binding, config),
            is_pattern,
        }
    }

    pub(super) fn has_destination(&self) -> bool {
        self.destinations.iter().any(|destination| !destination.derivation.is_empty())
    }

    pub(super) fn is_configured(name: &str, config: &Config) -> bool {
        config.get(&format!("{SETTINGS}.function.bindings.{name}")).is_some()
            || !config.children(&format!("{SETTINGS}.bindings.{name}")).is_empty()
    }

    pub(super) fn listen(&self, at: Place, ends: &mut Ends) {
        let transport = if self.is_pattern { Transport { route_kind: PATTERN.route_kind, ..STREAM } } else { STREAM };
        for destination in &self.destinations {
            transport.listen(at, &destination.template, self.binder.as_deref(), ends);
        }
    }

    pub(super) fn messages(self) -> Vec<Message> {
        let messages = STREAM.messages(self.destinations).into_iter();
        messages.map(|message| Message { broker: self.binder.as_deref().map(Into::into), ..message }).collect()
    }
}

/// Where none is named, the class path decides. We go by the only broker that is configured.
fn binder(binding: &str, config: &Config) -> Option<String> {
    let declared = config.children(&format!("{SETTINGS}.binders"));
    let name = (config.text(&format!("{SETTINGS}.bindings.{binding}.binder")))
        .or_else(|| config.text(&format!("{SETTINGS}.default-binder")))
        .or_else(|| if let [only] = declared[..] { Some(only.to_owned()) } else { None });
    if let Some(name) = name {
        let ty = config.text(&format!("{SETTINGS}.binders.{name}.type")).unwrap_or(name);
        return Some(if matches!(ty.as_str(), "kstream" | "ktable" | "globalktable") { "kafka".into() } else { ty });
    }
    let tiers = [["spring.cloud.stream.kafka", "spring.cloud.stream.rabbit"], ["spring.kafka", "spring.rabbitmq"]];
    tiers.into_iter().find_map(|prefixes| match prefixes.map(|prefix| !config.children(prefix).is_empty()) {
        [true, false] => Some("kafka".to_owned()),
        [false, true] => Some("rabbit".to_owned()),
        _ => None,
    })
}

fn add(reader: &Reader, ends: &mut Ends) {
    stream_functions::add(reader, ends);
    for listener in reader.listeners(LISTENER, None) {
        add_listener(reader, &listener, ends);
    }
    for site in reader.sites() {
        if site.is(BRIDGES, &["send"]) {
            reader
                .send(BRIDGE, site, ends, |frame| messages(reader.texts(&site.arg(frame, 0)), reader.config_in(frame)));
        } else if site.is(&[CHANNEL, ""], &["send"]) {
            reader.send(STREAM, site, ends, |frame| messages(outputs(reader, site, frame), reader.config_in(frame)));
        }
    }
}

pub(super) fn messages(bindings: Vec<Name>, config: &Config) -> Vec<Message> {
    bindings.into_iter().flat_map(|name| Binding::named(name, config).messages()).collect()
}

fn add_listener(reader: &Reader, listener: &Listener, ends: &mut Ends) {
    let Listener { ty, method, place, annotation } = listener;
    let on = |holder: &[Annotation], fqn: &str| -> Vec<Name> {
        annotations::all(holder, fqn).iter().flat_map(|it| channels(reader, it.items(&["value"]), ty)).collect()
    };
    let on_params = |fqn: &'static str| method.params.iter().flat_map(move |param| on(&param.annotations, fqn));
    for input in channels(reader, annotation.items(&["value", "target"]), ty).into_iter().chain(on_params(INPUT)) {
        Binding::named(input, reader.config).listen(*place, ends);
    }
    let outputs = [on(&method.annotations, SEND_TO), on(&method.annotations, OUTPUT), on_params(OUTPUT).collect()];
    STREAM.produce(*place, messages(outputs.concat(), reader.config), ends);
}

/// The constants of `Sink`, `Source` and `Processor` are known without their jar.
fn channels(reader: &Reader, values: &[Value], ty: &TypeFacts) -> Vec<Name> {
    let names = |value: &Value| match value {
        Value::Unknown(constant) => vec![match constant.rsplit('.').take(2).collect::<Vec<_>>()[..] {
            ["INPUT", "Sink" | "Processor"] => Name::literal("input"),
            ["OUTPUT", "Source" | "Processor"] => Name::literal("output"),
            _ => Name::unknown(constant),
        }],
        _ => reader.written_names(value.items(), ty),
    };
    values.iter().flat_map(names).collect()
}

/// The bindings of the channel in `source.output().send(message)`. Any other channel stays within its process.
fn outputs(reader: &Reader, site: Site, frame: &Frame) -> Vec<Name> {
    let names = |chain: &Chain| {
        let accessor = &chain.calls.first()?.call().callee;
        if accessor.owner.starts_with("org.springframework.cloud.stream.messaging.") {
            return (accessor.name == "output").then(|| vec![Name::literal("output")]);
        }
        let file = reader.context.program.summary(accessor.id?)?;
        file.types.iter().find_map(|ty| {
            let method = ty.methods.iter().find(|method| Some(method.id) == accessor.id)?;
            let names = channels(reader, annotations::all(&method.annotations, OUTPUT).first()?.items(&["value"]), ty);
            Some(if names.is_empty() { vec![Name::literal(&method.name)] } else { names })
        })
    };
    let chains = site.call.receiver.map(|channel| reader.flow.chains(&frame.value(channel))).unwrap_or_default();
    chains.iter().filter_map(names).flatten().collect()
}
