//! Reads the rules of Spring Cloud Gateway from its configuration.

use seamline_model::{Part, Template};
use seamline_service_config::{Config, Estate, Service};

use super::{Filter, Rule, discovered};

const PREFIXES: &[&str] = &[
    "spring.cloud.gateway",
    "spring.cloud.gateway.server.webflux",
    "spring.cloud.gateway.mvc",
    "spring.cloud.gateway.server.webmvc",
];

/// The names of the arguments that matter, in the order of the shortcut forms.
const ARGUMENTS: &[&str] =
    &["pattern", "patterns", "method", "methods", "parts", "prefix", "template", "path", "regexp", "replacement"];

/// Each with its file.
pub(super) fn rules<'a>(gateway: &'a Service, estate: &Estate) -> Vec<(&'a str, Rule)> {
    let config = &gateway.config;
    let is_off = |key: String| config.text(&key).as_deref() == Some("false");
    let mut rules = Vec::new();
    for prefix in PREFIXES.iter().filter(|prefix| !is_off(format!("{prefix}.enabled"))) {
        let defaults = definitions(config, &format!("{prefix}.default-filters"));
        for list in [format!("{prefix}.routes"), format!("{prefix}.routes-map")] {
            for name in config.children(&list) {
                let key = format!("{list}.{name}");
                let Some(origin) = config.origin(&key).filter(|_| !is_off(format!("{key}.enabled"))) else { continue };
                let uri = config.get(&format!("{key}.uri")).unwrap_or_else(|| Template::hole("uri"));
                let id = config.text(&format!("{key}.id")).unwrap_or_else(|| name.to_owned());
                let filters = [defaults.clone(), definitions(config, &format!("{key}.filters"))].concat();
                let (patterns, methods) = conditions(&definitions(config, &format!("{key}.predicates")));
                let label = format!("gateway route `{id}`");
                rules.push((origin.file, Rule { uri, patterns, methods, filters, extent: origin.extent, label }));
            }
        }
        let locator = format!("{prefix}.discovery.locator");
        if config.text(&format!("{locator}.enabled")).as_deref() == Some("true") {
            for located in discovered(gateway, estate).iter().filter_map(|id| located(config, &locator, id, &defaults))
            {
                if rules.iter().all(|(_, rule)| rule.patterns != located.1.patterns) {
                    rules.push(located);
                }
            }
        }
    }
    rules
}

/// The rule that the discovery locator makes for one service.
fn located<'a>(config: &'a Config, locator: &str, id: &str, defaults: &[Filter]) -> Option<(&'a str, Rule)> {
    let origin = config.origin(locator)?;
    let shown = if config.text(&format!("{locator}.lower-case-service-id")).as_deref() == Some("true") {
        id.to_lowercase()
    } else if config.origin("eureka").is_some() {
        id.to_uppercase()
    } else {
        id.to_owned()
    };
    let custom = |list: &str| {
        let mut definitions = definitions(config, &format!("{locator}.{list}"));
        definitions.iter_mut().flat_map(|it| &mut it.args).for_each(|arg| *arg = evaluate(arg, &shown));
        Some(definitions).filter(|definitions| !definitions.is_empty())
    };
    let predicates = custom("predicates").unwrap_or(vec![Filter::new("Path", format!("/{shown}/**").as_str().into())]);
    let filters = custom("filters").unwrap_or(vec![Filter::new("StripPrefix", "1".into())]);
    let (patterns, methods) = conditions(&predicates);
    let (uri, label) = (format!("lb://{id}").as_str().into(), "discovery locator".to_owned());
    let filters = [defaults, &filters].concat();
    Some((origin.file, Rule { uri, patterns, methods, filters, extent: origin.extent, label }))
}

/// Evaluates the locator's expressions as far as they join texts and the service's id: `'/' + serviceId + '/**'`.
fn evaluate(expression: &Template, id: &str) -> Template {
    let written = with_placeholders(expression);
    let pieces = written.split('\'').enumerate().map(|(index, piece)| match piece.trim_matches([' ', '+']) {
        _ if index % 2 == 1 => Part::Text(piece.to_owned()),
        "serviceId" => Part::Text(id.to_owned()),
        "serviceId.toLowerCase()" => Part::Text(id.to_lowercase()),
        number if number.chars().all(|c| c.is_ascii_digit()) => Part::Text(number.to_owned()),
        other => Part::Hole(other.into()),
    });
    pieces.collect()
}

/// In an expression, `${name}` is a group of a regular expression.
fn with_placeholders(template: &Template) -> String {
    let written = |part: &Part| match part {
        Part::Text(text) => text.clone(),
        Part::Hole(name) => format!("${{{name}}}"),
    };
    template.parts().iter().map(written).collect()
}

/// The patterns and the verbs. Other predicates only narrow what these let in.
fn conditions(predicates: &[Filter]) -> (Vec<Template>, Vec<seamline_model::Str>) {
    let args = |name: &'static str| predicates.iter().filter(move |it| it.name == name).flat_map(|it| &it.args);
    // The last argument of `Path` may say whether a final slash matches.
    let patterns = args("Path").filter(|arg| !matches!(arg.known(), Some("true" | "false")));
    (patterns.cloned().collect(), args("Method").filter_map(|arg| arg.known().map(Into::into)).collect())
}

/// A list of predicates or filters, each written `Name=a,b` or with `name` and `args`.
fn definitions(config: &Config, list: &str) -> Vec<Filter> {
    let indexes = config.children(list);
    if indexes.is_empty() {
        return shortcut(config.list(list)).into_iter().collect();
    }
    let definition = |index: &str| {
        let key = format!("{list}.{index}");
        let Some(name) = config.text(&format!("{key}.name")) else { return shortcut(config.list(&key)) };
        let mut names = config.children(&format!("{key}.args"));
        names.retain(|name| ARGUMENTS.contains(name) || name.starts_with("_genkey_"));
        names.sort_by_key(|name| ARGUMENTS.iter().position(|known| known == name));
        let values = |arg: &str| {
            let key = format!("{key}.args.{arg}");
            if matches!(name.as_str(), "Path" | "Method") {
                config.list(&key)
            } else {
                Vec::from_iter(config.get(&key))
            }
        };
        Some(Filter { args: names.into_iter().flat_map(values).collect(), name })
    };
    indexes.into_iter().filter_map(definition).collect()
}

/// `items` are the pieces of `Name=a,b` between its commas.
fn shortcut(mut items: Vec<Template>) -> Option<Filter> {
    let first = items.first()?.clone();
    let [Part::Text(start), rest @ ..] = first.parts() else { return None };
    let (name, value) = start.split_once('=').unwrap_or((start, ""));
    items[0] = [Part::Text(value.trim_start().to_owned())].into_iter().chain(rest.iter().cloned()).collect();
    items.retain(|item| !item.parts().is_empty());
    Some(Filter { name: name.trim().to_owned(), args: items })
}
