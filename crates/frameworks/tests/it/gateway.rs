//! The rules that gateways' configuration declares.

use seamline_frameworks::gateway_ends;
use seamline_model::ends::Forward;
use seamline_service_config::Estate;

/// The gateway stands beside two services, `orders` and `users`.
#[track_caller]
fn check(file: &str, text: &str, expected: &[&str]) {
    let estate = Estate::of_texts(&[
        (&format!("edge/src/main/resources/application.{file}"), text),
        ("a/src/main/resources/application.yml", "spring.application.name: orders"),
        ("b/src/main/resources/application.yml", "spring.application.name: users"),
    ]);
    let line = |Forward { route, url, .. }| {
        format!("{} {} -> {url}", route.method.unwrap_or_default(), route.path.unwrap_or_default())
    };
    let forwards = gateway_ends(&estate).into_iter().flat_map(|(_, _, ends)| ends.forwards);
    assert_eq!(forwards.map(line).collect::<Vec<_>>(), expected);
}

#[test]
fn shortcuts_rewrite_the_pattern() {
    for (path, filter, expected) in [
        ("/api/a/**", "StripPrefix=2", "/api/a/** -> http://orders/**"),
        ("/api/**", "StripPrefix=2", "/api/*/** -> http://orders/**"),
        ("/a/**", "PrefixPath=/v1", "/a/** -> http://orders/v1/a/**"),
        ("/a/{id}", "SetPath=/b/{id}", "/a/{id} -> http://orders/b/{id}"),
        ("/a/**", r"RewritePath=/a/?(?<rest>.*), /b/$\{rest}", "/a/** -> http://orders/b/**"),
        ("/a/**", "RewritePath=/a(?<rest>/.*), ${rest}", "/a/** -> http://orders/**"),
        ("/a/**", "RewritePath=/other/(.*), /$1", "/a/** -> http://orders/a/**"),
        ("/a/**", "RewritePath=/a/v1/(.*), /$1", "/a/** -> http://orders/{path}"),
        ("/a/**", "RewritePath=/a/(?!x)(.*), /$1", "/a/** -> http://orders/{path}"),
        ("/a/**, true", "AddRequestHeader=X, y", "/a/** -> http://orders/a/**"),
    ] {
        let yaml = format!(
            "spring.cloud.gateway.server.webflux.routes:\n- uri: lb://orders/unused\n  predicates: ['Path={path}']\n  filters: ['{filter}']"
        );
        check("yml", &yaml, &[&format!("ANY {expected}")]);
    }
}

#[test]
fn the_expanded_form_and_default_filters() {
    check(
        "properties",
        "spring.cloud.gateway.mvc.default-filters[0]=StripPrefix=1
spring.cloud.gateway.mvc.routes[0].uri=${ORDERS}
spring.cloud.gateway.mvc.routes[0].predicates[0].name=Path
spring.cloud.gateway.mvc.routes[0].predicates[0].args.patterns=/x/a/**,/x/b
spring.cloud.gateway.mvc.routes[0].predicates[1]=Method=get
spring.cloud.gateway.mvc.routes[0].filters[0].name=RewritePath
spring.cloud.gateway.mvc.routes[0].filters[0].args.replacement=/c
spring.cloud.gateway.mvc.routes[0].filters[0].args.regexp=/b{1,2}
spring.cloud.gateway.mvc.routes[1].uri=no://op
",
        &["GET /x/a/** -> {ORDERS}/a/**", "GET /x/b -> {ORDERS}/c"],
    );
}

#[test]
fn the_discovery_locator_makes_a_rule_for_each_service() {
    let locator = "spring.cloud.gateway.discovery.locator:\n  enabled: true\n";
    check(
        "yml",
        &format!("{locator}eureka.client.enabled: true"),
        &["ANY /ORDERS/** -> http://orders/**", "ANY /USERS/** -> http://users/**"],
    );
    let custom = r#"  predicates: [{name: Path, args: {pattern: "'/s/' + serviceId.toLowerCase() + '/**'"}}]
  filters: [{name: RewritePath, args: {regexp: "'/s/' + serviceId + '/(?<rest>.*)'", replacement: "'/${rest}'"}}]"#;
    check(
        "yml",
        &format!("{locator}{custom}"),
        &["ANY /s/orders/** -> http://orders/**", "ANY /s/users/** -> http://users/**"],
    );
}

#[test]
fn zuul_strips_both_prefixes_unless_told_not_to() {
    check(
        "yml",
        "zuul:
  prefix: /api
  routes:
    orders: /o/**
    kept: {path: /k/**, serviceId: orders, stripPrefix: false}
    fixed: {path: /f/**, url: 'http://old:80/base/'}",
        &[
            "ANY /api/o/** -> http://orders/**",
            "ANY /api/k/** -> http://orders/k/**",
            "ANY /api/f/** -> http://old:80/base/**",
            "ANY /api/users/** -> http://users/**",
        ],
    );
    check(
        "yml",
        "zuul: {prefix: /api, strip-prefix: false, ignoredServices: '*', routes.orders.path: /o/**}",
        &["ANY /api/o/** -> http://orders/api/**"],
    );
}

#[test]
fn a_pair_of_patterns_rewrites_a_path() {
    assert_eq!(Forward::rewrite("/a/*/*/**", "/b/*/**", "/a/1/2/3/4").as_deref(), Some("/b/2/3/4"));
    assert_eq!(Forward::rewrite(r"/{x}/{y:\d+}", "/{y}/{x}", "/1/2").as_deref(), Some("/2/1"));
    assert_eq!(Forward::rewrite("/a/**", "/**", "/a").as_deref(), Some("/"));
    assert_eq!(Forward::rewrite("/a/*", "/*", "/a/1/2"), None);
    assert_eq!(Forward::rewrite("/a/**", "/**", "/ab"), None);
}
