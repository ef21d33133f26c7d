//! A path that a browser calls leads to its handler.

use serde_json::json;

use crate::project::{Project, strings};

#[test]
fn a_browsers_path_resolves_to_the_route_behind_the_gateway() {
    let project = Project::new(include_str!("../cases/seams/gateway-rules.case"));
    for (path, route) in [
        ("GET /api/books/7?full=true", Some("GET /books/{id}")),
        ("GET /api/books/{isbn}", Some("GET /books/{id}")),
        ("GET /api/books/new", Some("GET /books/new")),
        ("edge GET /api/books", Some("GET /books")),
        ("POST /borrow/7", Some("POST /loans/{id}")),
        ("GET /api/books/7/cover", Some("ANY /api/books/**")),
        ("ANY /api/books/**", Some("ANY /api/books/**")),
        ("GET /borrow/7", None),
    ] {
        let reply = project.call("resolve", &json!({ "identifier": path, "hint_kind": "route" }));
        assert_eq!(reply["node"]["fqn"].as_str(), route, "{path}: {reply}");
    }
}

#[test]
fn cypher_goes_from_a_rule_to_its_client() {
    let project = Project::new(include_str!("../cases/seams/gateway-rules.case"));
    let cypher = "MATCH (:Route)-[:DECLARES_CLIENT]->()-[:HTTP_CALLS]->(r) RETURN r.fqn AS fqn";
    let reply = project.call("graph_cypher", &json!({ "cypher": cypher }));
    assert!(strings(&reply["results"], "/fqn").contains(&"POST /loans/{id}"), "{reply}");
}

#[test]
fn a_rule_to_a_service_without_routes_is_not_called_an_unknown_url() {
    let project = Project::new(
        "
//- edge/pom.xml
<project><artifactId>edge</artifactId></project>
//- edge/src/main/resources/application.yml
spring.cloud.gateway.routes:
  - { id: mail, uri: 'lb://mail', predicates: ['Path=/mail/**'] }
//- mail/pom.xml
<project><artifactId>mail</artifactId></project>
//- mail/src/main/java/Mail.java
@org.springframework.boot.autoconfigure.SpringBootApplication class Mail {}
",
    );
    let [clients, check] = ["clients", "check"].map(|command| project.text(&[command]));
    assert!(clients.contains("(unknown: no route of that service is known to fit)"), "{clients}");
    assert!(check.contains("a client that no known route of mail fits: ANY /mail/**"), "{check}");
}
