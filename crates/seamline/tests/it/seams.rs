//! The overview, the listings and the check of seams, and the outcomes of questions about them.

use expect_test::expect;
use serde_json::{Value, json};

use crate::project::{Project, strings};

/// A service with one class besides its application.
pub(crate) fn service(name: &str, members: &str) -> String {
    format!(
        "//- {name}/pom.xml
<project><groupId>g</groupId><artifactId>{name}</artifactId><version>1</version></project>
//- {name}/src/main/resources/application.properties
spring.application.name={name}-app
//- {name}/src/main/java/App.java
@org.springframework.boot.autoconfigure.SpringBootApplication class App {{}}
//- {name}/src/main/java/Api.java
import org.springframework.web.bind.annotation.*; import org.springframework.kafka.annotation.KafkaListener;
@RestController class Api {{
org.springframework.web.client.RestTemplate http; org.springframework.kafka.core.KafkaTemplate<String, String> kafka;
{members}
}}
"
    )
}

const ORDERS: &str = r#"@GetMapping("/orders/{id}") void show() {}
@GetMapping("/orders/new") void form() {}
@DeleteMapping("/orders/{id}") void cancel() {}
@DeleteMapping("/carts/{id}") void empty() {}
void place() { kafka.send("orders.placed", ""); }
void pay() { kafka.send("orders.paid", ""); }"#;

const WEB: &str = r#"@KafkaListener(topics = "orders.placed") void placed() {}
@GetMapping("/**") void page() {}
public void show(long id) { http.getForObject("http://orders-app/orders/" + id, String.class); }
public void edit(long id) { http.put("http://orders-app/orders/" + id, ""); }
void list() { http.getForObject("http://orders-app/order", String.class); }
void rates() { http.getForObject("https://api.example.com/rates", String.class); }
public void purge(String rest) { http.delete(System.getenv("BASE") + "/carts/" + rest + System.getenv("MORE")); }"#;

pub(crate) fn estate() -> Project {
    let test = r#"//- web/src/test/java/ApiTest.java
class ApiTest { void t(org.springframework.web.client.RestTemplate http) { http.delete("http://orders-app/nothing"); } }"#;
    Project::new(&[&service("orders", ORDERS), &service("web", WEB), test].concat())
}

#[test]
fn the_overview_shows_the_estate_or_one_service() {
    let estate = estate();
    estate.check(
        &["overview"],
        &expect![[r#"
            2 services [complete, generation 1]
            orders (also orders-app): 2 files, 4 routes; CONTROLLER 1, CONFIG 1
            web (also web-app): 2 files, 1 route, 1 listener; CONTROLLER 1, CONFIG 1
              calls orders
              external api.example.com
            topics:
              kafka orders.paid: orders -> nothing known
              kafka orders.placed: orders -> web
            broken seams:
            web/src/main/java/Api.java:7: web -> orders PUT /orders/{}: the path is served only for DELETE, GET
            web/src/main/java/Api.java:8: web -> orders GET /order: no route has this path; the nearest is GET /orders/new
            orders/src/main/java/Api.java:9: orders -> kafka orders.paid: no listener hears it
            clients: 2 linked, 2 broken, 1 external
            producers: 1 linked, 1 broken
            index: 7 files, 28 symbols, 10 calls bound and 0 unresolved, 0 places not read or followed, 0 jars missing
        "#]],
    );
    estate.check(
        &["overview", "orders-app"],
        &expect![[r#"
            1 service [complete, generation 1]
            orders (also orders-app): 2 files, 4 routes; CONTROLLER 1, CONFIG 1
            routes:
              GET /orders/{id} -> Api#show(); from web
              GET /orders/new -> Api#form()
              DELETE /orders/{id} -> Api#cancel()
              DELETE /carts/{id} -> Api#empty(); from web
            outbound:
              kafka orders.placed -> Api#placed() in Api#place()
              kafka orders.paid (broken: no listener hears it) in Api#pay()
            topics:
              kafka orders.paid: orders -> nothing known
              kafka orders.placed: orders -> web
            broken seams:
            web/src/main/java/Api.java:7: web -> orders PUT /orders/{}: the path is served only for DELETE, GET
            web/src/main/java/Api.java:8: web -> orders GET /order: no route has this path; the nearest is GET /orders/new
            orders/src/main/java/Api.java:9: orders -> kafka orders.paid: no listener hears it
            producers: 1 linked, 1 broken
            index: 7 files, 28 symbols, 10 calls bound and 0 unresolved, 0 places not read or followed, 0 jars missing
        "#]],
    );
    estate.check(
        &["overview", "order"],
        &expect![[r#"
        error: No service is named `order`. Did you mean `orders`? Leave `service` out to list them.
    "#]],
    );
}

#[test]
fn the_overview_of_a_large_estate_keeps_its_budget_and_counts_what_it_cuts() {
    let members = |number: usize| {
        let call = |step| format!(r#"http.delete("http://a-service-with-a-long-name-{}/x");"#, (number + step) % 60);
        format!(r#"@DeleteMapping("/x") void x() {{ {} }}"#, (1..5).map(call).collect::<String>())
    };
    let services = (0..60).map(|number| service(&format!("a-service-with-a-long-name-{number}"), &members(number)));
    let reply = Project::new(&services.collect::<String>()).call("overview", &json!({}));
    assert!(reply.to_string().len() < 10_000);
    let cut = reply["omitted"].as_array().unwrap().iter().find(|it| it["what"] == "services").unwrap();
    assert_eq!(strings(&reply["services"], "/name").len() as u64 + cut["count"].as_u64().unwrap(), 60);
    assert_eq!(reply["coverage"]["clients"], json!({"linked": 240}));
}

#[test]
fn listings_show_the_other_end() {
    let estate = estate();
    estate.check(
        &["routes", "--microservice", "orders-app", "--http-method", "get"],
        &expect![[r#"
            2 routes [complete, generation 1]
            orders/src/main/java/Api.java
              4 GET /orders/{id} -> Api#show(); from web
              5 GET /orders/new -> Api#form()
        "#]],
    );
    estate.check(
        &["clients"],
        &expect![[r#"
            5 clients [complete, generation 1]
            web/src/main/java/Api.java
              6 orders GET /orders/{id} -> Api#show()
              7 orders PUT /orders/{id} (broken: the path is served only for DELETE, GET)
              8 orders GET /order (broken: no route has this path; the nearest is GET /orders/new)
              9 api.example.com GET /rates (external: answered outside the tree)
              10 orders DELETE /carts/{id} -> Api#empty()
            omitted tests: 1 (set include_tests)
        "#]],
    );
    estate.check(
        &["topics"],
        &expect![[r#"
            2 topics [complete, generation 1]
            kafka orders.paid
              from orders Api#pay() orders/src/main/java/Api.java:9 (broken)
              to nothing known
            kafka orders.placed
              from orders Api#place() orders/src/main/java/Api.java:8
              to web Api#placed() web/src/main/java/Api.java:4
        "#]],
    );
    let broken: Value =
        serde_json::from_str(&estate.text(&["clients", "--status", "broken", "--format", "json"])).unwrap();
    assert_eq!(strings(&broken["results"], "/member_fqn"), ["Api#edit(long)", "Api#list()"]);
}

#[test]
fn the_check_fails_until_each_broken_seam_is_allowed() {
    let estate = estate();
    let output = estate.run(&["check"]);
    assert_eq!(output.status.code(), Some(1));
    expect![[r#"
        error: 3 broken seams
        web/src/main/java/Api.java:7: web -> orders PUT /orders/{}: the path is served only for DELETE, GET
        web/src/main/java/Api.java:8: web -> orders GET /order: no route has this path; the nearest is GET /orders/new
        orders/src/main/java/Api.java:9: orders -> kafka orders.paid: no listener hears it
        clients: 2 linked, 2 broken, 1 external
        producers: 1 linked, 1 broken
        note: To accept one, copy its `caller -> target` into `allow` under [check] in seamline.toml, or into a file for --allowlist.
    "#]].assert_eq(&String::from_utf8_lossy(&output.stdout));

    estate.write("seamline.toml", "[check]\nallow = [\"* -> kafka orders.*\", \"web -> gone GET /\"]");
    estate.write("allowed.txt", "# known\n\nweb  -> orders PUT /orders/{key}\r\nweb -> orders GET /order\n");
    let file = estate.root().join("allowed.txt");
    let arguments = ["check", "--allowlist", file.to_str().unwrap()];
    assert_eq!(estate.run(&arguments).status.code(), Some(0));
    estate.check(
        &arguments,
        &expect![[r#"
        0 broken seams [complete, generation 1]
        clients: 2 linked, 2 broken, 1 external
        producers: 1 linked, 1 broken
        allowed: 3 broken seams
        unused allowlist entry: web -> gone GET /
    "#]],
    );
    assert!(
        estate
            .text(&["check", "--allowlist", "missing.txt"])
            .starts_with("error: The allowlist missing.txt cannot be read")
    );
}

#[test]
fn a_service_whose_routes_were_not_all_read_breaks_no_seam() {
    let orders = service("orders", "@GetMapping(lib.Paths.ORDER) void show() {}");
    let web = service("web", r#"void list() { http.getForObject("http://orders-app/order", String.class); }"#);
    let reply: Value =
        serde_json::from_str(&Project::new(&(orders + &web)).text(&["check", "--format", "json"])).unwrap();
    assert_eq!((&reply["outcome"], &reply["clients"]), (&json!("partial"), &json!({"unknown": 1})), "{reply}");
}

#[test]
fn who_hits_a_route_is_partial_only_where_an_unknown_client_fits() {
    let estate = estate();
    let outcome = |route: &str| {
        let edge_types = ["HTTP_CALLS", "ASYNC_CALLS"];
        let reply = estate.call("neighbors", &json!({"ids": route, "direction": "in", "edge_types": edge_types}));
        format!("{route}: {} {}\n", reply["total"], reply["outcome"])
    };
    let routes = ["GET /orders/{id}", "DELETE /orders/{id}", "DELETE /carts/{id}", "kafka orders.placed"];
    expect![[r#"
        GET /orders/{id}: 1 "complete"
        DELETE /orders/{id}: 0 "empty_verified"
        DELETE /carts/{id}: 1 "complete"
        kafka orders.placed: 1 "complete"
    "#]]
    .assert_eq(&routes.map(outcome).concat());
    estate.write("web/src/main/java/Broken.java", "class Broken { void f() { send(\"/orders/new\" ( } }");
    expect![[r#"
        GET /orders/new: 0 "partial"
        DELETE /orders/{id}: 0 "partial"
    "#]]
    .assert_eq(&["GET /orders/new", "DELETE /orders/{id}"].map(outcome).concat());
}

#[test]
fn a_request_resolves_to_the_route_that_would_serve_it() {
    let estate = estate();
    for (identifier, fqn) in [
        ("GET /orders/7?full=true", "GET /orders/{id}"),
        ("GET /orders/new/", "GET /orders/new"),
        ("delete http://ORDERS-APP:8080/orders/7", "DELETE /orders/{id}"),
        ("GET /about/us", "GET /**"),
        ("PUT /orders/{id}", "orders PUT /orders/{id}"),
    ] {
        let reply = estate.call("resolve", &json!({"identifier": identifier}));
        assert_eq!(reply["node"]["fqn"], fqn, "{identifier}: {reply}");
    }
    let routes = estate.call("find", &json!({"kind": "route", "filter": {"http_method": "PUT"}}));
    assert_eq!(routes["outcome"], "empty_verified", "a placeholder is not served: {routes}");
}

#[test]
fn a_client_that_reaches_no_route_says_why() {
    let arguments = ["neighbors", "PUT /orders/{id}", "--direction", "out", "--edge-types", "HTTP_CALLS"];
    estate().check(
        &arguments,
        &expect![[r#"
            1 HTTP_CALLS edge out of orders PUT /orders/{id} client:810c308fcfee7d [complete, generation 1]
            (no route)
              PUT /orders/{id}; to orders; phantom; the path is served only for DELETE, GET; literal
        "#]],
    );
}

#[test]
fn what_is_not_followed_casts_doubt_only_where_it_could_lead() {
    let estate =
        Project::new(&["orders", "web"].map(|name| service(name, r#"@GetMapping("/a") void a() {}"#)).concat());
    let outcomes = || {
        ["orders GET /a", "web GET /a"].map(|route| {
            estate.call("neighbors", &json!({"ids": route, "direction": "in", "edge_types": "HTTP_CALLS"}))["outcome"].take()
        })
    };
    assert_eq!(outcomes(), ["empty_verified"; 2]);
    estate.write("proxy/nginx.conf", "location /a { proxy_pass http://orders-app:8080; }");
    assert_eq!(outcomes(), ["partial", "empty_verified"]);
    let rules = "proxy_pass http://orders-app; proxy_pass http://news:80;";
    estate.write("proxy/nginx.conf", rules);
    assert_eq!(outcomes(), ["partial"; 2], "an unknown host may be an alias");
    estate.write("news/README.md", "Another service");
    assert_eq!(outcomes(), ["partial", "empty_verified"]);
    estate.write("ui/app.php", "<?php readfile('/a');");
    assert_eq!(outcomes(), ["partial"; 2]);
}

#[test]
fn one_files_alike_gaps_take_one_line_of_the_check() {
    let estate = Project::new(&service("orders", ""));
    let rules = [1, 2, 3, 4, 5].map(|port| format!("location /{port} {{ proxy_pass http://orders-app:{port}; }}"));
    estate.write("proxy/nginx.conf", rules.join("\n"));
    let reply = estate.text(&["check"]);
    assert_eq!(reply.matches("the nginx rule").count(), 1, "{reply}");
    assert!(reply.contains("and 4 more like it in this file"), "{reply}");
}

#[test]
fn a_sender_resolves_by_each_of_its_targets_and_a_topic_lists_each_listener() {
    let orders = r#"@GetMapping("/a") void a() {}
@KafkaListener(topics = "late") void first() {}
@KafkaListener(topics = "late") void second() {}
@org.springframework.context.event.EventListener void up(org.springframework.context.event.ContextRefreshedEvent it) {}"#;
    let web = r#"@KafkaListener(topics = "early") void early() {}
@GetMapping("/b") void b() {}
public void get(boolean own) { http.getForObject(own ? "http://web-app/b" : "http://orders-app/a", String.class); }
public void tell(boolean soon) { kafka.send(soon ? "early" : "late", ""); }"#;
    let estate = Project::new(&[service("orders", orders), service("web", web)].concat());
    let senders =
        [("orders", "client"), ("web", "client"), ("orders /a", "client"), ("early", "producer"), ("late", "producer")];
    for (identifier, kind) in senders {
        let reply = estate.call("resolve", &json!({"identifier": identifier, "hint_kind": kind}));
        assert_eq!(reply["status"], "one", "{identifier}: {reply}");
    }
    let topics = estate.text(&["topics"]);
    assert!(
        topics.contains("Api#second() orders/src/main/java/Api.java:6") && topics.contains("Api#first()"),
        "{topics}"
    );
    assert!(topics.contains("ContextRefreshedEvent") && !estate.text(&["overview"]).contains("ContextRefreshedEvent"));
}

#[test]
fn what_a_framework_or_an_unread_type_may_serve_is_not_broken() {
    let calls = ["orders/login", "orders/docs/ui/index", "registry/", "stock/pallets", "orders/nothing"]
        .map(|url| format!(r#"http.delete("http://{url}");"#));
    let rest = "//- orders/src/main/resources/application.yml
springdoc.swagger-ui.path: /docs/ui
//- registry/src/main/resources/application.yml
eureka.server.enable-self-preservation: false
//- stock/src/main/java/Pallets.java
@org.springframework.data.rest.core.annotation.RepositoryRestResource interface Pallets {}";
    let servers = ["orders", "registry", "stock"].map(|name| service(name, r#"@GetMapping("/a") void a() {}"#));
    let web = service("web", &format!("void go() {{ {} }}", calls.concat()));
    Project::new(&[&servers.concat(), &web, rest].concat()).check(
        &["clients"],
        &expect![[r#"
        5 clients [partial, generation 1]
        web/src/main/java/Api.java
          4 orders DELETE /login (external: answered outside the tree)
          4 orders DELETE /docs/ui/index (external: answered outside the tree)
          4 registry DELETE / (external: answered outside the tree)
          4 stock DELETE /pallets (unknown: no known route fits, but some could not be read)
          4 orders DELETE /nothing (broken: no route has this path)
        gaps:
        stock/src/main/java/Pallets.java
          1 not followed: the routes of `Pallets`, a Spring Data REST repository, are not read
    "#]],
    );
}
