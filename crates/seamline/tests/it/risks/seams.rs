//! Edits that compile, and strand another service.

use expect_test::{Expect, expect};
use serde_json::json;

use super::listing;
use crate::project::Project;

const ESTATE: &str = r#"
//- orders/pom.xml
<project><artifactId>orders</artifactId></project>
//- orders/Dockerfile
//- orders/src/main/resources/application.properties
spring.application.name=orders
topic=placed
//- orders/src/main/java/Orders.java
import org.springframework.beans.factory.annotation.Value;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.web.bind.annotation.*;
@RestController
class Orders {
    @Value("${topic}") String topic;
    KafkaTemplate<String, String> kafka;
    @GetMapping("/orders/{id}") String one(@PathVariable String id) { return id; }
    @GetMapping("/orders/open") String open() { return ""; }
    @PostMapping("/orders") void place() { kafka.send(topic, ""); }
}
//- web/pom.xml
<project><artifactId>web</artifactId></project>
//- web/Dockerfile
//- web/src/main/java/Web.java
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.web.client.RestTemplate;
@org.springframework.stereotype.Service
class Web {
    RestTemplate rest;
    void open() { rest.getForObject("http://orders/orders/open", String.class); }
    void place() { rest.postForObject("http://orders/orders", "", String.class); }
    @KafkaListener(topics = "placed") void hear(String order) {}
}
"#;
const ORDERS: &str = "orders/src/main/java/Orders.java";
const SETTINGS: &str = "orders/src/main/resources/application.properties";
const WEB: &str = "web/src/main/java/Web.java";

#[track_caller]
fn check(edits: &[[&str; 3]], expected: &Expect) {
    let project = Project::committed(ESTATE);
    for [path, old, new] in edits {
        project.swap(path, old, new);
    }
    let reply = project.risks();
    expected.assert_eq(&format!("{}breaks:\n{}", listing(&reply, "changes"), listing(&reply, "breaks")));
}

#[test]
fn a_changed_route_strands_its_clients_until_they_follow() {
    let project = Project::committed(ESTATE);
    project.swap(ORDERS, "@PostMapping(\"/orders\")", "@PostMapping(\"/purchases\")");
    let reply = project.risks();
    expect![[r#"
        POST /purchases: changed, was POST /orders
        Orders#place(): @PostMapping changed
        Web#place():7: stranded: requests POST /orders of orders, which is now POST /purchases
    "#]]
    .assert_eq(&(listing(&reply, "changes") + &listing(&reply, "breaks")));
    assert_eq!((&reply["services"], &reply["breaks"][0]["microservice"]), (&json!(["web"]), &json!("web")));
    assert_eq!(reply["risk"]["level"], "high");
    project.swap(WEB, "orders/orders\"", "orders/purchases\"");
    assert_eq!(listing(&project.risks(), "breaks"), "");
}

#[test]
fn the_name_of_a_path_variable_is_no_change_of_address() {
    check(
        &[[ORDERS, "id", "key"], [ORDERS, "vokey", "void"]],
        &expect![[r#"
        Orders#one(String): @GetMapping changed; body changed
        breaks:
    "#]],
    );
}

#[test]
fn a_request_that_falls_to_another_route_is_rebound() {
    check(
        &[[ORDERS, "@GetMapping(\"/orders/open\")", ""]],
        &expect![[r#"
        GET /orders/open: deleted
        Orders#open(): @GetMapping removed
        breaks:
        Web#open():6: rebound: now reaches GET /orders/{id} instead of GET /orders/open of orders, which was deleted
    "#]],
    );
}

#[test]
fn a_client_that_is_sent_nowhere_is_stranded() {
    check(
        &[[WEB, "orders/orders\"", "orders/order\""]],
        &expect![[r#"
            orders POST /order: client changed, was orders POST /orders
            Web#place(): body changed
            breaks:
            Web#place():7: stranded: now goes to POST /order: no route has this path; the nearest is POST /orders
        "#]],
    );
}

#[test]
fn a_changed_topic_strands_both_ends() {
    check(
        &[[SETTINGS, "topic=placed", "topic=made"]],
        &expect![[r#"
            made: producer changed, was placed
            orders/src/main/resources/application.properties: changed
            breaks:
            Orders#place():10: stranded: now goes to kafka made: no listener hears it
            Web#hear(String):8: stranded: listens to kafka placed, to which nothing in the tree sends any more
        "#]],
    );
    check(
        &[[WEB, "\"placed\"", "\"made\""]],
        &expect![[r#"
        kafka made: changed, was kafka placed
        Web#hear(String): @KafkaListener changed
        breaks:
        Orders#place():10: stranded: has lost its listener kafka placed of web, which is now kafka made
        Web#hear(String):8: stranded: listens to kafka made, to which nothing in the tree sends any more
    "#]],
    );
}

#[test]
fn configuration_moves_routes() {
    check(
        &[[SETTINGS, "topic=", "server.servlet.context-path=/api\ntopic="]],
        &expect![[r#"
        GET /api/orders/open: changed, was GET /orders/open
        POST /api/orders: changed, was POST /orders
        GET /api/orders/{id}: changed, was GET /orders/{id}
        orders/src/main/resources/application.properties: changed
        breaks:
        Web#open():6: stranded: requests GET /orders/open of orders, which is now GET /api/orders/open
        Web#place():7: stranded: requests POST /orders of orders, which is now POST /api/orders
    "#]],
    );
}
