//! Methods with no body in the project, whose names say which setting they return.

use seamline_flow::{Flow, Value};
use seamline_model::Program;
use seamline_model::facts::Annotation;
use seamline_model::summary::Member;
use seamline_service_config::Config;

use super::settings;
use crate::annotations;

/// Libraries' classes of settings, with their prefixes.
const BOUND_CLASSES: &[(&str, &str)] = &[
    (
        "org.springframework.boot.autoconfigure.security.oauth2.resource.ResourceServerProperties",
        "security.oauth2.resource",
    ),
    ("org.springframework.boot.autoconfigure.web.ServerProperties", "server"),
];
const MAPPING: &str = "io.smallrye.config.ConfigMapping";
const WITH_DEFAULT: &str = "io.smallrye.config.WithDefault";
const WITH_NAME: &str = "io.smallrye.config.WithName";

pub(super) fn of_library<'c>(getter: &Member, config: impl FnOnce() -> &'c Config) -> Option<Value> {
    let (_, prefix) = BOUND_CLASSES.iter().find(|(class, _)| getter.owner == *class)?;
    let mut letters = getter.name.strip_prefix("get")?.chars();
    let key = format!("{prefix}.{}{}", letters.next()?.to_lowercase(), letters.as_str());
    Some(settings::setting(&key, config().get(&key)?))
}

/// A method of a `@ConfigMapping` interface, or of a group that one leads to: `shop.stock().url()`.
pub(super) fn mapped<'c>(
    program: &dyn Program,
    flow: &Flow<'_>,
    method: &Member,
    operands: &[Value],
    config: impl FnOnce() -> &'c Config,
) -> Option<Value> {
    let ([receiver], Some(_)) = (operands, method.id) else { return None };
    let [chain] = &flow.chains(receiver)[..] else { return None };
    let (mut names, mut default) = (Vec::new(), None);
    for accessor in std::iter::once(method).chain(chain.calls.iter().map(|call| &call.call().callee)) {
        let file = program.summary(accessor.id?)?;
        let ty = file.types.iter().find(|ty| accessor.owner == ty.fqn)?;
        let own = ty.methods.iter().find(|it| Some(it.id) == accessor.id).map_or(&[][..], |it| &it.annotations);
        if names.is_empty() {
            default = element(own, WITH_DEFAULT, "value");
        }
        names.push(element(own, WITH_NAME, "value").unwrap_or_else(|| accessor.name.to_string()));
        if !annotations::all(&ty.annotations, MAPPING).is_empty() {
            names.extend(element(&ty.annotations, MAPPING, "prefix"));
            names.reverse();
            let (key, config) = (names.join("."), config());
            let is_set = default.is_some() || config.get(&key).is_some();
            return is_set.then(|| settings::setting(&key, settings::or_default(config, &key, default.as_deref())));
        }
    }
    None
}

fn element(among: &[Annotation], annotation: &str, name: &str) -> Option<String> {
    settings::text(annotations::all(among, annotation).first()?.items(&[name])).map(str::to_owned)
}
