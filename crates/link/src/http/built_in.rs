//! The paths that frameworks serve with no handler in the sources.

use seamline_model::Template;
use seamline_service_config::Service;

use super::is_version;
use super::path::Path;

/// The first segment of such paths, after any version.
const ROOTS: &[&str] = &[
    ".well-known",
    "actuator",
    "api-docs",
    "error",
    "eureka",
    "login",
    "logout",
    "oauth",
    "oauth2",
    "q",
    "swagger-resources",
    "swagger-ui",
    "swagger-ui.html",
    "webjars",
];
/// Settings that move them.
const PATH_KEYS: &[&str] =
    &["management.endpoints.web.base-path", "springdoc.api-docs.path", "springdoc.swagger-ui.path"];
/// A service with settings under one of these is a ready-made server.
const SERVER_KEYS: &[&str] = &["eureka.server", "spring.cloud.config.server"];

pub(super) fn serves(service: &Service, path: &Path) -> bool {
    let context = Path::parse(&service.context_path()).segments;
    let within = path.segments.strip_prefix(&context[..]).unwrap_or(&path.segments);
    let root = within.iter().take(2).filter_map(Template::known).find(|segment| !is_version(segment));
    let is_below = |moved: Template| {
        let moved = Path::parse(&moved).segments;
        !moved.is_empty() && within.starts_with(&moved)
    };
    root.is_some_and(|root| ROOTS.contains(&root))
        || PATH_KEYS.iter().filter_map(|key| service.config.get(key)).any(is_below)
        || SERVER_KEYS.iter().any(|key| service.config.origin(key).is_some())
}
