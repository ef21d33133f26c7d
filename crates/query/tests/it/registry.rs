//! What holds for every registered tool.

use std::fmt::Write;

use expect_test::{expect, expect_file};
use seamline_query::{Parameter, Shape, TOOLS};
use serde_json::{Value, json};

use crate::estate::Estate;

#[test]
fn describe_api_has_every_tool_within_the_budget() {
    let estate = Estate::new();
    let reply = estate.json("describe_api", &json!({}));
    let listed: Vec<_> = reply["tools"].as_array().unwrap().iter().map(|tool| &tool["name"]).collect();
    assert_eq!(listed, TOOLS.iter().map(|tool| tool.name).collect::<Vec<_>>());
    assert!(reply.to_string().len() <= 10_000);
    for tool in TOOLS {
        let reply = estate.json("describe_api", &json!({"tool": tool.name}));
        assert_eq!(reply["tools"][0]["input_schema"]["type"], "object", "{reply}");
    }
}

#[test]
fn schemas_are_flat() {
    fn check(schema: &Value) {
        let allowed = ["type", "enum", "items", "properties", "required", "default", "description"];
        assert!(schema.as_object().unwrap().keys().all(|key| allowed.contains(&key.as_str())), "{schema}");
        match schema["type"].as_str().unwrap() {
            "array" => check(&schema["items"]),
            "object" => schema["properties"].as_object().into_iter().flat_map(|it| it.values()).for_each(check),
            _ => {}
        }
    }
    for tool in TOOLS {
        assert!(tool.name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_'));
        check(&tool.input_schema().into());
    }
}

#[test]
fn commands_name_real_arguments() {
    for tool in TOOLS {
        let known: Vec<_> = tool.parameters().iter().map(|parameter| parameter.name).collect();
        for command in tool.commands {
            let named = command.operands.iter().chain(command.presets.iter().map(|(name, _)| name));
            assert!(named.into_iter().all(|name| known.contains(name)), "{}", command.name);
        }
    }
}

#[test]
fn stringified_arguments_mean_the_same() {
    let estate = Estate::new();
    let proper = json!({
        "ids": ["OrderApi"], "direction": "out", "edge_types": ["DECLARES"], "filter": {"symbol_kinds": ["method"]},
        "limit": 2, "offset": 1, "dedup_calls": true,
    });
    let sloppy = json!({
        "ids": "OrderApi", "direction": "OUT", "edge_types": "[\"CONTAINS\"]", "filter": "{\"symbol_kinds\": \"method\"}",
        "limit": "2", "offset": 1.0, "dedup_calls": "true", "edge_filter": "", "include_tests": null,
    });
    assert_eq!(estate.json("neighbors", &proper)["results"].as_array().unwrap().len(), 2);
    assert_eq!(estate.json("neighbors", &sloppy), estate.json("neighbors", &proper));
}

#[test]
fn bad_arguments_are_told_what_would_do() {
    let estate = Estate::new();
    let callees = |extra: Value| {
        let mut arguments = json!({"ids": "OrderApi#show", "direction": "out", "edge_types": ["CALLS"]});
        arguments.as_object_mut().unwrap().extend(extra.as_object().unwrap().clone());
        ("neighbors", arguments)
    };
    let calls = [
        ("neighbours", json!({})),
        ("find", json!([1])),
        ("find", json!({"kind": "route"})),
        ("find", json!({"kind": "routes", "filter": {}})),
        ("find", json!({"kind": "route", "filter": {"role": "SERVICE", "topic_prefix": ""}})),
        ("find", json!({"kind": "symbol", "filter": {"fqn_prefix": "a.*"}})),
        ("find", json!({"kind": "symbol", "filter": {"service": "web"}})),
        ("find", json!({"kind": "symbol", "filter": {"role": "controller", "microservice": "billing"}})),
        ("search", json!({"query": "x", "limit": 0})),
        ("search", json!({"query": "x", "offset": -1})),
        ("search", json!({"querry": "x"})),
        ("describe", json!({})),
        ("describe", json!({"id": "ucs:sym:00000000000000:1:1"})),
        ("describe", json!({"id": "sym:00000000000000"})),
        ("resolve", json!({"identifier": " "})),
        ("neighbors", json!({"ids": "OrderApi", "edge_types": ["CALLS"]})),
        callees(json!({"ids": []})),
        callees(json!({"edge_types": ["CALLS", "EXPOSES"], "edge_filter": {"min_confidence": 0.5}})),
        callees(json!({"include_unresolved": true, "edge_filter": {"min_confidence": 0.5}})),
        callees(json!({"include_unresolved": true, "direction": "in"})),
        callees(json!({"edge_filter": {"include_strategies": "a", "exclude_strategies": "b"}})),
        callees(json!({"direction": "in", "edge_types": "OVERRIDDEN_BY"})),
    ];
    let replies = calls.iter().map(|(tool, arguments)| estate.text(tool, arguments) + "\n");
    expect![[r#"
        error: There is no tool `neighbours`. Did you mean `neighbors`? `describe_api` lists the tools.
        error: `find` takes a JSON object, not `[1]`.
        error: `find` needs `filter`: an object, which may be {}.
        error: `find` has a bad `kind`, which cannot be `routes`. Did you mean `route`? It takes: symbol, route, client, producer.
        error: `filter` has keys that do not apply to a route: `role` (for symbol), `topic_prefix` (for producer). A route takes: microservice, module, source_layer, http_method, path_prefix, framework.
        error: `fqn_prefix` is a literal prefix and takes no wildcards (`*`, `?`). Give the text before the wildcard, or use `search` for ranked text.
        error: `find` has a bad `filter`, which does not take `service`. Did you mean `microservice`? It takes: microservice, module, source_layer, role, exclude_roles, declaring_role, annotation, capability, fqn_prefix, symbol_kind, symbol_kinds, http_method, path_prefix, framework, client_kind, target_service, target_path_prefix, producer_kind, topic_prefix.
        0 symbols [empty_verified, generation 1]
        note: No microservice is named `billing`. Known: mail, mail-service, orders, orders-service, web, web-service.
        note: No role is named `controller`. Did you mean `CONTROLLER`?
        error: `search` has a bad `limit`, which takes a whole number from 1 to 100000.
        error: `search` has a bad `offset`, which takes a whole number, 0 or more, not `-1`.
        error: `search` does not take `querry`. Did you mean `query`? It takes: query, table, hybrid, rerank, path_contains, filter, include_source, limit, offset, include_tests.
        error: `describe` needs `id` or `fqn`, such as `Type#method`.
        error: `ucs:sym:00000000000000:1:1` is an unresolved call site, not a node. `neighbors` with include_unresolved lists those of a method.
        error: Nothing in the index is named `sym:00000000000000`. It may have been renamed or moved: `resolve` its name.
        error: The identifier is blank. Give an id, a name such as `Type#method`, or a route.
        error: `neighbors` needs `direction`: one of in, out.
        error: `neighbors` has a bad `ids`, which takes from 1 to 1000 items, each a string.
        error: `edge_filter` needs edge_types to be exactly ["CALLS"]. Ask for the other edge types in a second call.
        error: `include_unresolved` and `edge_filter` are mutually exclusive, since an unresolved call has no callee to test. Keep one.
        error: `include_unresolved` needs direction "out" and CALLS. Unresolved calls that could be to a method are always among the `gaps` of its callers.
        error: In `edge_filter`, `include_strategies` and `exclude_strategies` are mutually exclusive; keep one.
        error: DECLARES.* and OVERRIDDEN_BY* lead only in direction "out". For the way back, walk the stored edges.
    "#]].assert_eq(&replies.collect::<String>());
}

/// Run with `UPDATE_EXPECT=1` to write the part of the manual that comes from the declarations.
#[test]
fn the_manual_is_current() {
    const MARK: &str = "<!-- The rest is generated from the tools' declarations. -->\n";
    let manual = expect_file!["../../../../docs/tools.md"];
    let mut text = manual.data().split_inclusive(MARK).next().unwrap().to_owned();
    let mut objects: Vec<Parameter> = Vec::new();
    for tool in TOOLS {
        let commands: Vec<_> = tool.commands.iter().map(|command| format!("`seamline {}`", command.name)).collect();
        let commands = if commands.is_empty() { "`seamline call`".to_owned() } else { commands.join(", ") };
        write!(
            text,
            "\n## `{}`\n\n{}\n\nSet: `{}`. Command line: {commands}.\n",
            tool.name, tool.description, tool.set
        )
        .unwrap();
        text += &table("Argument", &tool.parameters());
        for parameter in tool.parameters() {
            if matches!(parameter.shape, Shape::Object(_)) && objects.iter().all(|it| it.name != parameter.name) {
                objects.push(parameter);
            }
        }
    }
    for Parameter { name, shape, .. } in objects {
        if let Shape::Object(keys) = shape {
            write!(text, "\n## Keys of `{name}`\n{}", table("Key", &keys)).unwrap();
        }
    }
    manual.assert_eq(&text);
}

fn table(title: &str, parameters: &[Parameter]) -> String {
    let row = |Parameter { name, help, shape, required, default, .. }: &Parameter| {
        let default = default.as_ref().map(|value| format!(" Default: `{value}`.")).unwrap_or_default();
        format!("| `{name}`{} | {} | {help}{default} |\n", if *required { ", required" } else { "" }, values(shape))
    };
    format!("\n| {title} | Takes | Meaning |\n|---|---|---|\n{}", parameters.iter().map(row).collect::<String>())
}

fn values(shape: &Shape) -> String {
    match shape {
        Shape::Text => "string".into(),
        Shape::Integer => "integer".into(),
        Shape::Number => "number".into(),
        Shape::Boolean => "boolean".into(),
        Shape::Choice(names) => format!("`{}`", names.join("`, `")),
        Shape::List(item) => format!("list of {}", values(item)),
        Shape::Object(_) | Shape::Pairs => "object".into(),
    }
}
