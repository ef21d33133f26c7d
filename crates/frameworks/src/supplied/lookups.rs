//! What the code asks of the container while it runs: a property, or the address of a service.

use seamline_flow::{Derivation, Flow, Invocation, Shape, Text, Value};
use seamline_model::summary::Member;
use seamline_model::{Part, Template};
use seamline_service_config::{Config, is_secret};

use super::settings;

/// Types whose `PROPERTY_GETTERS` take a key.
const ENVIRONMENTS: &[&str] = &[
    "org.eclipse.microprofile.config.Config",
    "org.springframework.core.env.ConfigurableEnvironment",
    "org.springframework.core.env.Environment",
    "org.springframework.core.env.PropertyResolver",
];
const PROPERTY_GETTERS: &[&str] = &["getProperty", "getRequiredProperty", "getValue"];
const PLACEHOLDER_RESOLVERS: &[&str] = &["resolvePlaceholders", "resolveRequiredPlaceholders"];

/// Packages of service registries, whose `FINDERS` take the name of a service.
const REGISTRIES: &[&str] = &["com.alibaba.nacos.", "com.netflix.discovery.", "org.springframework.cloud."];
const FINDERS: &[&str] = &[
    "choose",
    "getApplication",
    "getInstances",
    "getInstancesByVipAddress",
    "getNextServerFromEureka",
    "selectOneHealthyInstance",
];
/// The methods of an instance that give its address, with what they put before and after the host.
const ADDRESSES: &[(&[&str], &str, &str)] = &[
    (&["getUri"], "http://", ""),
    (&["getHomePageUrl"], "http://", "/"),
    (&["getAppName", "getHost", "getHostName", "getIPAddr", "getIp", "getServiceId", "getVIPAddress"], "", ""),
];

pub(super) fn property<'c>(
    flow: &Flow<'_>,
    method: &Member,
    operands: &[Value],
    config: impl FnOnce() -> &'c Config,
) -> Option<Value> {
    let resolves = PLACEHOLDER_RESOLVERS.contains(&method.name.as_str());
    let [_, key, rest @ ..] = operands else { return None };
    if !ENVIRONMENTS.contains(&method.owner.as_str()) || !(resolves || PROPERTY_GETTERS.contains(&method.name.as_str()))
    {
        return None;
    }
    let config = config();
    let is_class = |value: &&Value| flow.outcomes(value).iter().all(|outcome| matches!(outcome.shape, Shape::Class(_)));
    let value = |key: &Text| match key.template.known() {
        Some(text) if resolves => Value::derived(config.expand(text), settings::keys(text)),
        Some(key) => match (config.get(key), rest.last().filter(|last| !is_class(last) && !is_secret(key))) {
            (None, Some(default)) => default.clone(),
            (found, _) => settings::setting(key, found.unwrap_or_else(|| Template::hole(key))),
        },
        None => Value::text(Template::hole("property")),
    };
    Some(Value::any_of(flow.texts(key).iter().map(value)))
}

/// A service's name stands for the host of each of its instances.
pub(super) fn address(flow: &Flow<'_>, method: &Member, operands: &[Value]) -> Option<Value> {
    let (_, before, after) = ADDRESSES.iter().find(|(names, ..)| names.contains(&method.name.as_str()))?;
    let is_finder = |call: &&Invocation| {
        FINDERS.contains(&call.name()) && REGISTRIES.iter().any(|package| call.owner().starts_with(package))
    };
    let names: Vec<_> =
        flow.chains(operands.first()?).iter().map(|chain| chain.calls.iter().find(is_finder).cloned()).collect();
    let mut values = Vec::new();
    for finder in names.iter().flatten() {
        for name in flow.texts(&finder.arg(0)?) {
            let mut address = Template::from(*before);
            address.extend(name.template.parts().iter().cloned().chain([Part::Text((*after).into())]));
            values.push(Value::derived(address, Derivation::of(format!("{}()", finder.name())).and(&name.derivation)));
        }
    }
    if !values.is_empty() && names.iter().any(Option::is_none) {
        values.push(Value::text(Template::hole("instance")));
    }
    (!values.is_empty()).then(|| Value::any_of(values))
}
