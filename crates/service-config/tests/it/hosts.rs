//! The addresses that services answer to.

use seamline_service_config::Estate;

use crate::project::{estate, gaps};

/// Each of `expected` is `address -> folders`.
#[track_caller]
fn check(estate: &Estate, caller: &str, expected: &[&str]) {
    let found = expected.iter().filter_map(|line| line.split_once(" ->")).map(|(address, _)| {
        let (host, port) = address.split_once(':').map_or((address, None), |(host, port)| (host, port.parse().ok()));
        let services = estate.by_host_near(host, port, caller);
        services.iter().fold(format!("{address} ->"), |line, service| line + " " + &service.folder)
    });
    assert_eq!(found.collect::<Vec<_>>(), expected);
}

#[test]
fn names_and_ports_come_from_configuration() {
    let estate = estate(
        "//- a:application.yml\n{spring.application.name: orders, server.port: '${PORT:8081}'}
//- b:application.yml\nspring.application.name: a
//- c:application.yml\nserver.port: 0
",
    );
    let expected = [
        "ORDERS -> a",
        "a -> a",
        "localhost:8081 -> a",
        "127.0.0.1:8080 -> b",
        "localhost:9 ->",
        "orders.example.com ->",
    ];
    check(&estate, "c/X.java", &expected);
    assert_eq!(estate.services()[0].aliases, ["orders"]);
}

#[test]
fn compose_matches_by_context_image_or_name() {
    let estate = estate(
        "//- a:application.yml\n//- b:application.yml\n//- c:application.yml
//- deploy/compose.yaml
services:
  first:
    build: {context: .., dockerfile: a/src/main/docker/Dockerfile}
    ports: ['127.0.0.1:9001:8080']
    networks: {back: {aliases: [alpha]}}
  second:
    image: ${REGISTRY}/team/b:${TAG:-1}
    container_name: beta
    ports: [{published: 9002, target: 8080}]
  c: {hostname: gamma}
  c-db: {image: postgres}
",
    );
    let expected = [
        "first -> a",
        "alpha -> a",
        "localhost:9001 -> a",
        "beta -> b",
        "localhost:9002 -> b",
        "gamma -> c",
        "c-db ->",
    ];
    check(&estate, "c/X.java", &expected);
}

#[test]
fn a_kubernetes_service_names_what_it_selects() {
    let estate = estate(
        "//- a:application.yml
//- k8s/deployment.yml
apiVersion: apps/v1
kind: Deployment
metadata: {name: backend}
spec:
  template:
    metadata: {labels: {app: x, tier: web}}
    spec: {containers: [image: 'team/a:1']}
//- k8s/services.yml
---
apiVersion: v1
kind: Service
metadata: {name: front, namespace: shop}
spec: {selector: {app: x}}
--- # another
apiVersion: v1
kind: Service
metadata: {name: db}
spec: {selector: {app: x, tier: db}}
//- chart/templates/service.yml
apiVersion: v1
kind: Service
metadata:
  name: {{ .Values.name }}-x
",
    );
    let expected = ["front -> a", "front.shop -> a", "front.shop.svc.cluster.local -> a", "front.io ->", "db ->"];
    check(&estate, "a/X.java", &expected);
    assert_eq!(gaps(&estate), [""; 0]);
}

#[test]
fn of_two_repositories_the_callers_own_wins() {
    let estate =
        estate("//- one/api:application.yml\nv: 1\n//- two/api:application.yml\nv: 2\n//- two/web:application.yml\n");
    check(&estate, "two/web/X.java", &["api -> two/api"]);
    assert_eq!(estate.by_host("api", None).len(), 2);
    assert_eq!(estate.config_for("two/api/X.java", Some("api")).text("v").as_deref(), Some("2"));
}

#[test]
fn nginx_rules_are_gaps() {
    let estate = estate("//- ui/nginx.conf\n# proxy_pass http://old;\nlocation /a { proxy_pass http://me:pw@a:80; }");
    assert_eq!(gaps(&estate), ["2: the nginx rule `proxy_pass http://a:80`"]);
}
