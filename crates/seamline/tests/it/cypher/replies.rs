//! Parameters, the shape of a reply, and its outcome.

use expect_test::expect;
use serde_json::json;

use super::{CALLS, Console};
use crate::project::{Project, strings};

#[test]
fn the_command_takes_parameters_and_prints_a_table() {
    let query = "MATCH p = (a {name: $name})-[:CALLS*2]->(b) RETURN a, p, $n + 1 AS n ORDER BY nodes(p)[1].name";
    Project::new(CALLS).check(
        &["cypher", query, "--param", "name=a", "--param", "n=2"],
        &expect![[r#"
        2 rows [complete, generation 1]
        a | p | n
        p.G#a() (src/p/G.java:3) | p.G#a() -CALLS-> p.G#b() -CALLS-> p.G#d() | 3
        p.G#a() (src/p/G.java:3) | p.G#a() -CALLS-> p.G#c() -CALLS-> p.G#d() | 3
    "#]],
    );
}

#[test]
fn parameters_stay_data() {
    let mut console = Console::on(Project::new(CALLS));
    let params =
        json!({"text": "a'}) DETACH DELETE n //", "nothing": null, "list": [1, {"k": 2.5}], "map": {"name": "b"}});
    let cypher = "OPTIONAL MATCH (n {name: $text}) MATCH (m $map) RETURN n, m.line, $text, $nothing, $list[1].k";
    let row = json!({"n": null, "m.line": 4, "$text": params["text"], "$nothing": null, "$list[1].k": 2.5});
    for params in [params.clone(), params.to_string().into()] {
        assert_eq!(console.call(&json!({"cypher": cypher, "params": params}))["results"], json!([row]));
    }
}

#[test]
fn nodes_and_relationships_are_objects() {
    let cypher = "MATCH (a {name: 'a'})-[r:CALLS {count: 2}]->() RETURN a, r";
    let reply = Project::new(CALLS).call("graph_cypher", &json!({"cypher": cypher}));
    expect![[r#"{"success":true,"outcome":"complete","generation":1,"columns":["a","r"],"results":[{"a":{"id":"sym:418f3d84c3af80","kind":"method","qualified_name":"p.G#a()","language":"java","file":"src/p/G.java","line":3,"short_name":"a"},"r":{"edge_type":"CALLS","from":"sym:418f3d84c3af80","to":"sym:2fec6f9380961d","line":3,"count":2,"confidence":1.0,"strategy":"this_super"}}],"total":1}"#]].assert_eq(&reply.to_string());
}

#[test]
fn a_cut_answer_says_what_is_missing() {
    let mut console = Console::on(Project::new(CALLS));
    let page = console.ask("UNWIND range(1, 250) AS x RETURN x");
    assert_eq!(
        (&page["total"], &page["omitted"][0]["count"], &page["outcome"]),
        (&json!(250), &json!(150), &json!("complete"))
    );
    let endless =
        console.ask("UNWIND range(1, 9999) AS a UNWIND range(1, 9999) AS b UNWIND range(1, 9999) AS c RETURN c");
    assert!(endless["total"].is_null() && endless["results"][99]["c"] == 100, "{endless}");
    for (cypher, what) in
        [("UNWIND range(1, 99) AS x RETURN range(1, 99)", "results"), ("RETURN range(1, 9999)", "list_items")]
    {
        let reply = console.ask(cypher);
        assert!(reply.to_string().len() <= 10_000 && strings(&reply["omitted"], "/what") == [what], "{reply}");
        assert!(console.call(&json!({"cypher": cypher, "limit": 100}))["omitted"].is_null());
    }
}

#[test]
fn only_a_gap_that_could_matter_makes_it_partial() {
    let project = Project::new(CALLS);
    project.write("src/p/H.java", "package p;\nclass H { void h(lib.Thing t) { t.get().f(); } }");
    let mut console = Console::on(project);
    for (cypher, outcome) in [
        ("MATCH (x)-[:CALLS]->({name: 'f'}) RETURN x", "partial"),
        ("MATCH ({name: 'h'})-[:CALLS]->(x) RETURN x", "partial"),
        ("MATCH ()-[r:CALLS]->() RETURN count(r)", "partial"),
        ("MATCH (x)-[:CALLS]->({name: 'd'}) RETURN x", "complete"),
        ("MATCH ()-[r:DECLARES]->() RETURN count(r)", "complete"),
        ("MATCH (x)-[:OVERRIDES]->({name: 'f'}) RETURN x", "empty_verified"),
    ] {
        assert_eq!(console.ask(cypher)["outcome"], outcome, "{cypher}");
    }
    let advisories = &console.ask("MATCH (s {qualified_name: 'G#a'}) RETURN s")["advisories"];
    assert!(advisories[0].as_str().is_some_and(|it| it.contains("`resolve`")), "{advisories}");
}

#[test]
fn describe_api_gives_the_schema() {
    let reply = Project::new(CALLS).call("describe_api", &json!({"tool": "graph_cypher"}));
    let lines = ["cypher_nodes", "cypher_relationships"].map(|key| strings(&reply["schema"][key], "").join("\n"));
    expect![[r#"
        (any {id, kind, qualified_name, language, repo, file, line: integer, end_line: integer, microservice, module, is_test: boolean, resolved: boolean})
        (:Symbol {short_name, package, signature, visibility, is_abstract: boolean, is_static: boolean, synthetic: boolean, role, declaring_role, entry_point, modifiers: list, annotations: list, capabilities: list})
        (:Route {framework, route_kind, method, path, path_template, topic, broker, source_layer})
        (:Client {client_kind, method, path, path_template, target_service, member_fqn, source_layer})
        (:Producer {producer_kind, topic, broker, member_fqn, source_layer})
        [any {line: integer}]
        (:Symbol)-[:EXTENDS]->(:Symbol)
        (:Symbol)-[:IMPLEMENTS]->(:Symbol)
        (:Symbol)-[:INJECTS {mechanism, annotation, field_or_param, beans: list}]->(:Symbol)
        (:Symbol)-[:DECLARES|CONTAINS]->(:Symbol)
        (:Symbol|Route)-[:DECLARES_CLIENT {confidence: float, strategy}]->(:Client)
        (:Symbol)-[:DECLARES_PRODUCER {confidence: float, strategy}]->(:Producer)
        (:Symbol)-[:OVERRIDES]->(:Symbol)
        (:Symbol)-[:CALLS {count: integer, confidence: float, strategy, receiver_types: list}]->(:Symbol)
        (:Symbol)-[:EXPOSES {confidence: float, strategy}]->(:Route)
        (:Client)-[:HTTP_CALLS {confidence: float, strategy, match, target_service, derivation}]->(:Route)
        (:Producer)-[:ASYNC_CALLS {confidence: float, strategy, match, target_service, derivation}]->(:Route)
        (:Symbol)-[:REFERENCES {count: integer}]->(:Symbol)
        (:Symbol)-[:IMPORTS]->(:Symbol)
        (:Symbol)-[:ANNOTATES]->(:Symbol)
        (:Symbol)-[:READS_FIELD]->(:Symbol)
        (:Symbol)-[:WRITES_FIELD]->(:Symbol)
        (:Symbol)-[:TYPE_OF]->(:Symbol)
        (:Symbol)-[:RETURNS_TYPE]->(:Symbol)
        (:Symbol)-[:CONSTRUCTS]->(:Symbol)"#]].assert_eq(&lines.join("\n"));
}
