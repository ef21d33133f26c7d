//! The server of `seamline ui`. What the page does with it is tested in a browser, by `cargo xtask e2e browser`.

use serde_json::Value;

use crate::http::Served;
use crate::project::{Project, strings};
use crate::seams::estate;

const JSON: &str = "Content-Type: application/json";

fn serve(project: &Project) -> Served {
    assert!(project.run(&["index"]).status.success());
    Served::start(project.command(&["ui", "--port", "0"]).env_remove("SEAMLINE_HTTP_TOKEN"))
}

fn call(served: &Served, tool: &str, arguments: &str) -> Value {
    let (status, response) = served.ask(&format!("POST /tools/{tool}"), &[JSON], arguments);
    assert_eq!(status, 200, "{response}");
    serde_json::from_str(response.split_once("\r\n\r\n").expect("a body").1).expect("JSON")
}

#[test]
fn the_page_may_load_nothing_but_itself() {
    let project = estate();
    let (status, response) = serve(&project).ask("GET /", &[], "");
    let policy = response.lines().find_map(|line| line.strip_prefix("content-security-policy: ")).unwrap();
    assert_eq!(status, 200);
    assert!(
        policy.starts_with("default-src 'none'; script-src 'sha256-") && policy.ends_with("frame-ancestors 'none'")
    );
    assert!(!policy.contains("unsafe") && !policy.contains("http"), "{policy}");
}

#[test]
fn the_core_tools_and_the_map_answer_and_follow_edits() {
    let project = estate();
    let served = serve(&project);
    assert_eq!(call(&served, "resolve", r#"{"identifier": "GET /orders/7"}"#)["node"]["fqn"], "GET /orders/{id}");
    assert_eq!(call(&served, "graph_cypher", "{}")["outcome"], "unsupported");
    assert_eq!(call(&served, "map", r#"{"service": "nowhere"}"#)["outcome"], "error");

    let before = call(&served, "map", "{}");
    assert!(before["svg"].as_str().unwrap().contains(">kafka orders.paid<"));
    project.write("orders/src/main/java/Api.java", "class Api {}");
    assert!(!strings(&call(&served, "map", "{}")["nodes"], "/name").contains(&"kafka orders.paid"));
}

#[test]
fn other_requests_are_refused() {
    let project = estate();
    let served = serve(&project);
    let long = " ".repeat((1 << 16) + 1);
    for (request, headers, body, status) in [
        ("GET /orders/pom.xml", &[][..], "", 404),
        ("GET /tools/map", &[], "", 404),
        ("GET /", &["Host: other.example"], "", 403),
        ("POST /tools/map", &[JSON, "Origin: http://other.example"], "{}", 403),
        ("POST /tools/map", &["Content-Type: text/plain"], "{}", 415),
        ("POST /tools/map", &[JSON], "{", 400),
        ("POST /tools/map", &[JSON], &long, 413),
    ] {
        assert_eq!(served.ask(request, headers, body).0, status, "{request} {headers:?}");
    }
    let mut second = project.command(&["ui", "--port", &served.port.to_string()]);
    let taken = String::from_utf8(second.env_remove("SEAMLINE_HTTP_TOKEN").output().unwrap().stderr).unwrap();
    assert!(taken.starts_with("error: cannot listen on") && taken.contains("Choose another port"), "{taken}");
}

#[test]
fn a_token_that_would_lock_the_browser_out_is_an_error() {
    let output =
        Project::new("").command(&["ui", "--port", "0"]).env("SEAMLINE_HTTP_TOKEN", "secret").output().unwrap();
    assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains("Unset SEAMLINE_HTTP_TOKEN"));
}
