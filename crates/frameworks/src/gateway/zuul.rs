//! Reads Zuul's rules from its configuration.

use seamline_model::ends::Ends;
use seamline_model::facts::TypeFacts;
use seamline_model::summary::FileSummary;
use seamline_model::{Extent, Template};
use seamline_service_config::{Config, Estate, Service};

use super::{Filter, Rule, discovered, split_uri};
use crate::{Context, annotations};

const ENABLE_PROXY: &str = "org.springframework.cloud.netflix.zuul.EnableZuulProxy";

/// Each with its file.
pub(super) fn rules<'a>(gateway: &'a Service, estate: &Estate) -> Vec<(&'a str, Rule)> {
    let config = &gateway.config;
    let Some(whole) = config.origin("zuul") else { return Vec::new() };
    let (mut rules, mut routed) = (Vec::new(), Vec::new());
    for name in config.children("zuul.routes") {
        let key = format!("zuul.routes.{name}");
        let Some(origin) = config.origin(&key) else { continue };
        let get = |field: &str| config.get(&format!("{key}.{field}")).filter(|value| !value.parts().is_empty());
        let short = config.get(&key).filter(|path| !path.parts().is_empty());
        let path = get("path").or(short).unwrap_or_else(|| format!("/{name}/**").as_str().into());
        let uri = get("url").unwrap_or_else(|| {
            let id = get("service-id").unwrap_or_else(|| name.into());
            routed.push(id.to_string().to_lowercase());
            joined(&"lb://".into(), &id)
        });
        let strips = config.text(&format!("{key}.strip-prefix")).as_deref() != Some("false");
        rules.push((origin.file, rule(gateway, &path, &uri, strips, origin.extent, format!("Zuul route `{name}`"))));
    }
    rules.extend(default_rules(gateway, estate, &routed, whole.extent).into_iter().map(|rule| (whole.file, rule)));
    rules
}

pub(crate) fn is_enabled_by(ty: &TypeFacts) -> bool {
    !annotations::all(&ty.annotations, ENABLE_PROXY).is_empty()
}

/// With no settings at all, Zuul has its default rules, which then stand at the class that switches it on.
pub(crate) fn add_unconfigured(file: &FileSummary, ty: &TypeFacts, context: &Context<'_>, ends: &mut Ends) {
    let service = context.service.filter(|_| is_enabled_by(ty));
    let gateway = service.and_then(|name| context.estate.service_near(name, &file.path));
    let Some(gateway) = gateway.filter(|gateway| gateway.config.origin("zuul").is_none()) else { return };
    for rule in default_rules(gateway, context.estate, &[], ty.extent) {
        rule.add(service, ends);
    }
}

/// Each service in the registry that has no rule gets one, unless it is ignored.
fn default_rules(gateway: &Service, estate: &Estate, routed: &[String], extent: Extent) -> Vec<Rule> {
    let ids = discovered(gateway, estate).into_iter().map(|id| id.to_lowercase());
    let rule_for = |id: String| {
        let [path, uri] = [format!("/{id}/**"), format!("lb://{id}")].map(|text| text.as_str().into());
        rule(gateway, &path, &uri, true, extent, "Zuul's default route".to_owned())
    };
    ids.filter(|id| !routed.contains(id) && !is_ignored(&gateway.config, id)).map(rule_for).collect()
}

fn rule(gateway: &Service, path: &Template, uri: &Template, strips: bool, extent: Extent, label: String) -> Rule {
    let config = &gateway.config;
    let prefix = config.text("zuul.prefix").map(|it| rooted(&it)).unwrap_or_default();
    let written = path.to_string();
    let before_wildcard = written.split_once('*').map_or("", |(start, _)| start);
    let own = before_wildcard.rsplit_once('/').filter(|_| strips).map_or("", |(whole_segments, _)| whole_segments);
    let context = gateway.context_path();
    let stripped = [context.to_string().as_str(), &prefix, own].concat();
    let count = stripped.split('/').filter(|segment| !segment.is_empty()).count();

    let (uri, base) = match uri.known().and_then(|uri| uri.strip_prefix("forward:")) {
        Some(local) => (format!("lb://{}", gateway.name).as_str().into(), joined(&context, &local.into())),
        None => split_uri(uri),
    };
    let keeps_prefix = config.text("zuul.strip-prefix").as_deref() == Some("false");
    let added = joined(&base, &(if keeps_prefix { prefix.as_str() } else { "" }).into());
    let mut filters = Vec::new();
    filters.extend((count > 0).then(|| Filter::new("StripPrefix", count.to_string().as_str().into())));
    filters.extend((!added.parts().is_empty()).then(|| Filter::new("PrefixPath", added)));

    let slash = if written.starts_with('/') { "" } else { "/" };
    let pattern = joined(&joined(&context, &(prefix + slash).as_str().into()), path);
    Rule { uri, patterns: vec![pattern], methods: Vec::new(), filters, extent, label }
}

fn is_ignored(config: &Config, id: &str) -> bool {
    config.texts("zuul.ignored-services").iter().map(|pattern| pattern.to_lowercase()).any(|pattern| {
        pattern
            .split_once('*')
            .map_or(pattern == id, |(start, end)| id.starts_with(start) && id.ends_with(end.trim_matches('*')))
    })
}

/// Nothing, or a path without a final slash.
fn rooted(prefix: &str) -> String {
    prefix.split('/').filter(|segment| !segment.is_empty()).flat_map(|segment| ["/", segment]).collect()
}

fn joined(start: &Template, end: &Template) -> Template {
    start.parts().iter().chain(end.parts()).cloned().collect()
}
