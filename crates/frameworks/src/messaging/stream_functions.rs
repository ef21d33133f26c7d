//! The function beans that Spring Cloud Stream binds to destinations.

use seamline_model::ends::Ends;
use seamline_model::facts::{TypeFacts, TypeUse};
use seamline_model::{EdgeKind, GapKind, NodeId, Str, Template};
use seamline_service_config::Config;

use super::reader::{Name, Place, Reader, Site};
use super::stream::{self, Binding, SETTINGS, STREAM};
use crate::{beans, roles};

const ROUTER: &str = "functionRouter";

struct Interface {
    fqn: &'static str,
    method: &'static str,
    has_input: bool,
    has_output: bool,
}

const INTERFACES: &[Interface] = &[
    Interface { fqn: "java.util.function.BiConsumer", method: "accept", has_input: true, has_output: false },
    Interface { fqn: "java.util.function.BiFunction", method: "apply", has_input: true, has_output: true },
    Interface { fqn: "java.util.function.Consumer", method: "accept", has_input: true, has_output: false },
    Interface { fqn: "java.util.function.Function", method: "apply", has_input: true, has_output: true },
    Interface { fqn: "java.util.function.Supplier", method: "get", has_input: false, has_output: true },
    Interface { fqn: "java.util.function.UnaryOperator", method: "apply", has_input: true, has_output: true },
];

pub(super) struct Function<'a> {
    bean: Str,
    interface: &'static Interface,
    ty: &'a TypeUse,
    /// A `@Bean` method, or a component.
    place: Place<'a>,
}

impl Function<'_> {
    /// A reactive consumer is written as a function that returns `Mono<Void>`.
    fn has_output(&self) -> bool {
        let result = self.ty.args.last().map(|result| result.args.first().unwrap_or(result));
        self.interface.has_output && !result.is_some_and(|result| result.is("java.lang.Void"))
    }
}

pub(super) fn declared_by(ty: &TypeFacts) -> Vec<Function<'_>> {
    let interface_of = |ty: &TypeUse| INTERFACES.iter().find(|interface| ty.is(interface.fqn));
    let made = ty.methods.iter().filter_map(|method| Some((method.id, method.extent, method.returns.as_ref()?)));
    let mut implemented = ty.ancestors.iter().map(|parent| (ty.id, ty.extent, &parent.ty));
    let function = |(member, extent, declared)| {
        let interface = interface_of(declared)?;
        let (_, bean) = beans::declared(ty, roles::role(ty)).find(|(id, _)| *id == member)?;
        let place = Place { member, name: interface.method, extent, strategy: "annotation" };
        Some(Function { bean: bean.names.into_iter().next()?, interface, ty: declared, place })
    };
    made.filter_map(function).chain(implemented.find_map(function)).collect()
}

pub(super) fn add(reader: &Reader, ends: &mut Ends) {
    let config = reader.config;
    let keys = ["spring.cloud.function.definition", "spring.cloud.stream.function.definition"];
    let definition = keys.into_iter().find_map(|key| config.get(key));
    let is_set = |prefix: &str| !config.children(prefix).is_empty();
    // A definition alone may as well serve HTTP or a cloud's function runtime.
    if !(is_set(SETTINGS) || definition.is_some() && (is_set("spring.kafka") || is_set("spring.rabbitmq"))) {
        return;
    }
    for ty in reader.classes() {
        for mut function in declared_by(ty) {
            if function.place.member == ty.id {
                function.place = reader.place_of(ty, function.interface.method);
            }
            if function.interface.has_input && is_routed(config, definition.as_ref().and_then(Template::known)) {
                for binding in bindings(&[ROUTER], "in", config) {
                    binding.listen(function.place, ends);
                }
            }
            match definition.as_ref().map(|definition| (definition, definition.known())) {
                Some((_, Some(all))) => all.split(';').for_each(|one| bind(reader, &function, one, ends)),
                Some((definition, None)) => {
                    function.place.note_gap(
                        GapKind::Seam,
                        format!("the function definition is not known: {definition}"),
                        ends,
                    );
                }
                None if !is_routed(config, None) && is_detected(reader) => {
                    bind(reader, &function, &function.bean, ends);
                }
                None => {}
            }
        }
    }
}

/// The router hands each message to a function that a header, an expression or a callback picks, so any may hear it.
fn is_routed(config: &Config, definition: Option<&str>) -> bool {
    let is_enabled =
        |prefix: &str| config.text(&format!("{prefix}.function.routing.enabled")).as_deref() == Some("true");
    match definition {
        _ if is_enabled(SETTINGS) => true,
        Some(all) => all.split(';').any(|one| one.trim() == ROUTER),
        None => {
            config.get("spring.cloud.function.routing-expression").is_some()
                || Binding::is_configured(&format!("{ROUTER}-in-0"), config)
        }
    }
}

/// Without a definition, a service's only function is bound, unless it binds channels by annotation.
fn is_detected(reader: &Reader) -> bool {
    let program = reader.context.program;
    let users = |kind: EdgeKind| {
        let ids = INTERFACES.iter().flat_map(|interface| program.sources(NodeId::library(interface.fqn), kind));
        reader.within_reach(ids.collect()).into_iter().map(|(_, symbol)| symbol)
    };
    let is_functional = |signature: &str| {
        let returned = signature.split(['<', ' ']).next().and_then(|ty| ty.rsplit('.').next());
        INTERFACES.iter().any(|interface| interface.fqn.rsplit('.').next() == returned)
    };
    let mut methods: Vec<_> = users(EdgeKind::ReturnsType)
        .filter(|method| method.bean.is_some() && is_functional(&method.signature))
        .map(|method| (method.parent, method.name))
        .collect();
    methods.sort();
    methods.dedup();
    let classes = users(EdgeKind::Implements).filter(|class| class.bean.is_some());
    methods.len() + classes.count() <= 1
        && reader.config.text(&format!("{SETTINGS}.function.autodetect")).as_deref() != Some("false")
        && reader.annotated_with("org.springframework.cloud.stream.annotation.EnableBinding").is_empty()
}

/// In `a|b`, `a` listens and `b` sends.
fn bind(reader: &Reader, function: &Function, definition: &str, ends: &mut Ends) {
    let config = reader.config;
    let stages: Vec<_> = definition.split(['|', ',']).map(str::trim).collect();
    let is_at = |stage: Option<&&str>| stage.is_some_and(|stage| *stage == function.bean);
    if function.interface.has_input && is_at(stages.first()) {
        for binding in bindings(&stages, "in", config) {
            binding.listen(function.place, ends);
        }
    }
    if function.has_output() && is_at(stages.last()) {
        let mut messages = stream::messages(chosen_outputs(reader, function), config);
        let mut outputs = bindings(&stages, "out", config);
        // A function that picks destinations itself has its default output only if that is configured.
        outputs.retain(|output| messages.is_empty() || output.has_destination());
        messages.extend(outputs.into_iter().flat_map(Binding::messages));
        STREAM.produce(function.place, messages, ends);
    }
}

/// Those that a function names in a header of its results.
fn chosen_outputs(reader: &Reader, function: &Function) -> Vec<Name> {
    let is_header = |name: &Name| name.template.known() == Some("spring.cloud.stream.sendto.destination");
    let setters =
        reader.sites().filter(|site| site.body.member == function.place.member && site.call.callee.name == "setHeader");
    let outputs = |site: Site| {
        reader.gather(site.body, |frame| {
            if reader.texts(&site.arg(frame, 0)).iter().any(is_header) {
                reader.texts(&site.arg(frame, 1))
            } else {
                Vec::new()
            }
        })
    };
    setters.flat_map(outputs).collect()
}

/// The first, and as many more as are configured. Some versions keep the `|` in a composed function's name.
fn bindings(stages: &[&str], direction: &str, config: &Config) -> Vec<Binding> {
    let name_at = |index: usize| {
        let [joined, piped] = ["", "|"].map(|separator| format!("{}-{direction}-{index}", stages.join(separator)));
        let configured = [&joined, &piped].into_iter().find(|name| Binding::is_configured(name, config)).cloned();
        configured.or((index == 0).then_some(joined))
    };
    (0..usize::MAX).map_while(name_at).map(|name| Binding::named(Name::literal(&name), config)).collect()
}
