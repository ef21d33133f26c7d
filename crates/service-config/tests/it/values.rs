//! Syntax, relaxed binding, placeholders and secrets.

use seamline_service_config::is_secret;

use crate::project::{check, estate};

#[test]
fn yaml_has_anchors_merges_and_flow_style() {
    check(
        "//- app:application.yml
base: &base {host: orders, port: 80}
copy:
  <<: *base
  port: 81
topics: [a, 'b']
nothing: ~
version: @project.version@
name: '@project.artifactId@'
mail: me@example.org
folded: >
  one
",
        &[
            "copy.host = orders",
            "copy.port = 81",
            "topics = a,b",
            "topics[1] = b",
            "nothing = ",
            "version = {@project.version@}",
            "name = app",
            "mail = me@example.org",
            "folded = one",
        ],
    );
}

#[test]
fn properties_have_escapes_and_continuations() {
    check(
        "//- app:application.properties
# a comment \\
url = http\\://orders\\
    /api  
a\\ b:c
spaced value
city=Z\\u00fcrich \\ud83d\\ude00
! other=comment
path=c:\\\\
last=1
",
        &[
            "url = http://orders/api",
            "a b = c",
            "spaced = value",
            "city = Zürich 😀",
            "other = -",
            "path = c:\\",
            "last = 1",
        ],
    );
}

#[test]
fn binding_is_relaxed_but_a_variable_is_no_key() {
    check(
        "//- app:application.yml\nshop.baseUrl: x\nshop.max_size: 2\nport: ${PORT:80}\n",
        &["shop.base-url = x", "shop.maxSize = 2", "port = 80", "shop.base.url = -"],
    );
}

#[test]
fn placeholders_nest_and_what_is_unknown_is_a_hole() {
    check(
        "//- app:application.properties
env=eu
eu.host=orders
a=http://${${env}.host}:${port:${other:80}}/x
b=${missing}/y
c=${missing:/owners/{id}}
d=${open
",
        &["a = http://orders:80/x", "b = {missing}/y", "c = /owners/{id}", "d = ${open"],
    );
}

#[test]
fn secrets_are_holes() {
    let project = "//- app:application.yml
api.token: hunter2
a: http://me:hunter2@orders/x?t=${api.token}
b: ${DB_PASSWORD:hunter2}
c: ${URL:http://me:hunter2@orders/x?apiKey=hunter2}
";
    check(
        project,
        &[
            "api.token = {api.token}",
            "a = http://orders/x?t={api.token}",
            "b = {DB_PASSWORD}",
            "c = http://orders/x?apiKey={apiKey}",
        ],
    );
}

#[test]
fn names_of_channels_and_places_are_not_secrets() {
    for key in ["db.password", "API_KEY", "a.clientSecret", "jwt.key", "x.apikey", "auth.tokens[0]", "mq.access-key"] {
        assert!(is_secret(key), "{key}");
    }
    for key in ["app.routing-key", "rabbitmq.order.key", "auth.token-uri", "topics.password-reset", "keycloak.url"] {
        assert!(!is_secret(key), "{key}");
    }
}

#[test]
fn values_know_their_lines_and_maps_their_order() {
    let estate = estate("//- app:application.yml\n# é\nm:\n  zeta:\n    a: 1\n    b: 2\n  alphaBeta: 3\n");
    let config = &estate.services()[0].config;
    assert_eq!(config.children("m"), ["zeta", "alphaBeta"]);
    let origin = config.origin("m.zeta").expect("an origin");
    assert_eq!(origin.file, "app/src/main/resources/application.yml");
    assert_eq!((origin.extent.line, origin.extent.end_line, origin.extent.start_byte), (4, 5, 16));
}

#[test]
fn context_paths_are_joined_and_trimmed() {
    for (properties, expected) in [
        ("server.servlet.context-path=/", ""),
        ("server.contextPath=shop/", "/shop"),
        ("server.servlet.context-path=/shop\nspring.mvc.servlet.path=/api/*", "/shop/api"),
        ("spring.webflux.base-path=/flux", "/flux"),
        ("quarkus.http.root-path=/${v}", "/{v}"),
    ] {
        let estate = estate(&format!("//- app:application.properties\n{properties}"));
        assert_eq!(estate.services()[0].context_path().to_string(), expected);
    }
}
