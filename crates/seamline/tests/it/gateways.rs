//! A path that a browser calls leads to its handler.

use serde_json::json;

use crate::project::Project;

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
