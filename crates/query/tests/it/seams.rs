//! Routes, clients and producers, through each tool.

use expect_test::expect;
use serde_json::{Value, json};

use crate::estate::Estate;

fn strings<'a>(rows: &'a Value, pointer: &str) -> Vec<&'a str> {
    rows.as_array().into_iter().flatten().filter_map(|row| row.pointer(pointer)?.as_str()).collect()
}

#[test]
fn each_filter_key_tests_its_attribute() {
    let estate = Estate::new();
    let client = "orders-service GET /orders/{}";
    for (kind, filter, found) in [
        ("route", json!({"http_method": "GET"}), vec!["GET /orders/{id}"]),
        ("route", json!({"framework": "kafka"}), vec!["kafka orders.placed"]),
        ("route", json!({"path_prefix": "/ord"}), vec!["GET /orders/{id}", "DELETE /orders/{id}"]),
        ("route", json!({"microservice": "mail-service"}), vec!["kafka orders.placed"]),
        ("client", json!({"target_service": "orders"}), vec![client]),
        ("client", json!({"target_path_prefix": "/orders"}), vec![client]),
        ("client", json!({"client_kind": "rest_template", "http_method": "DELETE"}), vec!["DELETE"]),
        ("client", json!({"client_kind": ""}), vec![]),
        ("producer", json!({"topic_prefix": "orders.", "producer_kind": "kafka_send"}), vec!["orders.placed"]),
        ("producer", json!({"source_layer": "builtin"}), vec![]),
    ] {
        let reply = estate.json("find", &json!({"kind": kind, "filter": filter}));
        assert_eq!(strings(&reply["results"], "/fqn"), found, "{filter}: {reply}");
    }
}

#[test]
fn seams_resolve_by_address_service_and_topic() {
    let estate = Estate::new();
    for (identifier, kind, fqn, reason) in [
        ("get /orders/{orderId}", None, "GET /orders/{id}", "route_method_path"),
        ("orders-service GET /orders/{}", None, "GET /orders/{id}", "route_method_path"),
        ("DELETE /orders/7", None, "DELETE /orders/{id}", "route_match"),
        ("kafka orders.placed", None, "kafka orders.placed", "exact_fqn"),
        ("orders /orders", None, "orders-service GET /orders/{}", "client_target_path"),
        ("orders-service", None, "orders-service GET /orders/{}", "client_target"),
        ("orders.placed", Some("producer"), "orders.placed", "producer_topic"),
        ("orders.pl", None, "orders.placed", "producer_topic_prefix"),
    ] {
        let reply = estate.json("resolve", &json!({"identifier": identifier, "hint_kind": kind}));
        assert_eq!([&reply["node"]["fqn"], &reply["reason"]], [fqn, reason], "{identifier}: {reply}");
    }
    let reply = estate.json("resolve", &json!({"identifier": "/orders/{id}"}));
    assert_eq!((&reply["status"], &reply["success"]), (&json!("many"), &json!(true)));
    assert_eq!(strings(&reply["candidates"], "/reason"), ["route_template"; 2]);
}

#[test]
fn composed_keys_reach_seams_through_members_and_overriders() {
    let estate = Estate::new();
    let out =
        |id: &str, keys: Value| estate.text("neighbors", &json!({"ids": id, "direction": "out", "edge_types": keys}));
    expect![[r#"
        6 edges out of OrderApi [complete, generation 1]
        DECLARES:
        orders/OrderApi.java
          2 OrderApi#show()
          4 OrderApi#cancel()
          6 OrderApi#place()
        DECLARES.EXPOSES:
        orders/OrderApi.java
          3 GET /orders/{id}; via OrderApi#show()
          5 DELETE /orders/{id}; via OrderApi#cancel()
        DECLARES.DECLARES_PRODUCER:
        orders/OrderApi.java
          7 orders.placed producer:f94e299885598f (kafka_send) in OrderApi#place()"#]]
    .assert_eq(&out("OrderApi", json!(["DECLARES.EXPOSES", "DECLARES.DECLARES_PRODUCER", "DECLARES"])));
    expect![[r#"
        2 edges out of Orders#fetch() [complete, generation 1]
        OVERRIDDEN_BY:
        web/HttpOrders.java
          2 HttpOrders#fetch()
        OVERRIDDEN_BY.DECLARES_CLIENT:
        web/HttpOrders.java
          3 orders-service GET /orders/{} client:62076163f7b4c0 (rest_template) in HttpOrders#fetch()"#]]
    .assert_eq(&out("Orders#fetch", json!(["OVERRIDDEN_BY", "OVERRIDDEN_BY.DECLARES_CLIENT"])));
    expect!["error: OVERRIDDEN_BY starts at a non-static method, which `web.Orders` is not. `describe` shows the edge types that it has."].assert_eq(&out("Orders", json!(["OVERRIDDEN_BY"])));
    expect![
        "error: DECLARES.* starts at a type and OVERRIDDEN_BY* at a method, so they cannot be mixed. Make two calls."
    ]
    .assert_eq(&out("Orders", json!(["OVERRIDDEN_BY", "DECLARES.EXPOSES"])));
}

#[test]
fn a_client_with_an_unknown_url_is_a_gap_only_for_routes_of_its_verb() {
    let estate = Estate::new();
    let inbound = |id: &str| {
        estate.text("neighbors", &json!({"ids": id, "direction": "in", "edge_types": ["HTTP_CALLS", "ASYNC_CALLS"]}))
    };
    expect![[r#"
        1 edge into GET /orders/{id} [complete, generation 1]
        HTTP_CALLS:
        web/HttpOrders.java
          3 orders-service GET /orders/{} client:62076163f7b4c0 (rest_template) in HttpOrders#fetch()"#]]
    .assert_eq(&inbound("GET /orders/{id}"));
    expect![[r#"
        0 edges into DELETE /orders/{id} [partial, generation 1]
        gaps:
        web/HttpOrders.java
          5 a client whose URL is not fully known: DELETE {?}
        note: The other end may be outside the indexed tree."#]]
    .assert_eq(&inbound("DELETE /orders/{id}"));
    expect![[r#"
        1 edge into kafka orders.placed [complete, generation 1]
        ASYNC_CALLS:
        orders/OrderApi.java
          7 orders.placed producer:f94e299885598f (kafka_send) in OrderApi#place()"#]]
    .assert_eq(&inbound("kafka orders.placed"));
}

#[test]
fn every_actionable_hint_of_describe_leads_to_rows() {
    let estate = Estate::new();
    let mut labels = Vec::new();
    for id in ["OrderApi", "HttpOrders", "Orders#fetch", "HttpOrders#fetch", "GET /orders/{id}", "orders-service"] {
        for hint in estate.json("describe", &json!({"id": id}))["hints_structured"].as_array().into_iter().flatten() {
            let reply = estate.json(hint["tool"].as_str().unwrap(), &hint["args"]);
            assert!(reply["total"].as_u64() > Some(0), "{hint}: {reply}");
            labels.push(format!("{id}: {}\n", hint["label"].as_str().unwrap()));
        }
    }
    expect![[r#"
        OrderApi: routes via members
        OrderApi: producers via members
        HttpOrders: clients via members
        Orders#fetch: overriders
        Orders#fetch: clients in overriders
        HttpOrders#fetch: outbound client
        HttpOrders#fetch: super declaration
        GET /orders/{id}: declaring method
        orders-service: declaring method
        orders-service: HTTP targets
    "#]]
    .assert_eq(&labels.concat());
}

#[test]
fn a_client_is_described_with_its_member_and_its_template() {
    expect![[r#"
        {
          "id": "client:62076163f7b4c0",
          "kind": "client",
          "fqn": "orders-service GET /orders/{}",
          "client_kind": "rest_template",
          "microservice": "web",
          "module": "web",
          "file": "web/HttpOrders.java",
          "line": 3,
          "data": {
            "id": "client:62076163f7b4c0",
            "kind": "client",
            "fqn": "orders-service GET /orders/{}",
            "client_kind": "rest_template",
            "microservice": "web",
            "module": "web",
            "file": "web/HttpOrders.java",
            "line": 3,
            "start_line": 3,
            "start_byte": 3,
            "end_byte": 4,
            "end_line": 3,
            "resolved": true,
            "target_service": "orders-service",
            "method": "GET",
            "path": "/orders/{}",
            "path_template": "/orders/{}",
            "path_regex": "^/orders/[^/]+/?$",
            "member_id": "sym:e15cb55a9452bb",
            "member_fqn": "web.HttpOrders#fetch()",
            "source_layer": "builtin"
          },
          "edge_summary": {
            "DECLARES_CLIENT": {
              "in": 1,
              "out": 0
            },
            "HTTP_CALLS": {
              "in": 0,
              "out": 1
            }
          },
          "links": [
            {
              "status": "linked",
              "match": "cross_service",
              "confidence": 1.0,
              "target_service": "orders",
              "route": "GET /orders/{id}",
              "route_id": "route:d806be72568114",
              "handler": "orders.OrderApi#show()"
            }
          ]
        }"#]]
    .assert_eq(&format!("{:#}", Estate::new().json("describe", &json!({"id": "orders-service"}))["record"]));
}

#[test]
fn a_filter_key_that_misfits_a_neighbour_fails_the_call() {
    let arguments =
        json!({"ids": "OrderApi#show", "direction": "out", "edge_types": "EXPOSES", "filter": {"role": "X"}});
    expect!["error: `filter` has keys that do not apply to a route: `role` (for symbol). A route takes: microservice, module, source_layer, http_method, path_prefix, framework."].assert_eq(&Estate::new().text("neighbors", &arguments));
}
