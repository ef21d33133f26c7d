//! Queries that are too slow, too large, or garbled.

use serde_json::json;

use super::{CALLS, Console};
use crate::mcp::Session;
use crate::project::Project;

#[test]
fn a_slow_query_is_stopped_and_the_server_goes_on() {
    let project = Project::new(CALLS);
    project.run(&["index"]);
    let mut serve = project.command(&["serve", "--tools", "graph", "--frozen"]);
    let mut console = Console { session: Session::of(serve.env("SEAMLINE_QUERY_LIMIT_MS", "1000")), _project: project };
    for cypher in [
        "MATCH (a), (b), (c), (d), (e), (f), (g), (h), (i), (j), (k), (l) RETURN count(*)",
        "WITH range(1, 9999) AS l RETURN any(a IN l WHERE any(b IN l WHERE any(c IN l WHERE c < 0)))",
    ] {
        assert!(console.rows(cypher).contains("time limit of 1000 ms"), "{cypher}");
    }
    assert_eq!(console.call(&json!({"cypher": "RETURN 1 AS one"}))["results"], json!([{"one": 1}]));
}

#[test]
fn a_large_query_is_stopped_and_the_server_goes_on() {
    let mut console = Console::on(Project::new(CALLS));
    let megabyte = "WITH reduce(s = 'x', i IN range(1, 20) | s + s) AS s";
    for (cypher, cause) in [
        ("RETURN range(1, 9223372036854775807)".to_owned(), "memory limit"),
        ("RETURN reduce(s = 'x', i IN range(1, 99) | s + s)".to_owned(), "memory limit"),
        ("RETURN reduce(l = [], i IN range(1, 60) | [l, l])".to_owned(), "memory limit"),
        (format!("{megabyte} RETURN replace(s, 'x', s)"), "memory limit"),
        (format!("{megabyte} UNWIND range(1, 9999) AS i RETURN size(collect(s + i))"), "memory limit"),
        (format!("{megabyte} UNWIND range(1, 9999) AS i RETURN s + i AS t ORDER BY i"), "memory limit"),
        ("RETURN reduce(l = [], i IN range(1, 99999) | [l])".to_owned(), "nested over"),
        (format!("RETURN {}1{}", "(".repeat(4000), ")".repeat(4000)), "nested over"),
        (format!("RETURN {}1{}", "0 < (".repeat(30), ") < 2".repeat(30)), "nested too deep"),
        (format!("{megabyte} RETURN s =~ 'x*'"), "32 KiB"),
        (format!("RETURN {}1", "1+".repeat(4900)), "operators deep"),
        (format!("RETURN {}true", "NOT ".repeat(8000)), "operators deep"),
        (format!("RETURN {}1", "-".repeat(30_000)), "tokens"),
        (format!("MATCH (){} RETURN 1", "--()".repeat(400)), "MATCH has over"),
        (format!("MATCH (n) WHERE true{} RETURN 1", " AND true".repeat(3000)), "MATCH has over"),
        (format!("{}RETURN 1", "WITH 1 AS a ".repeat(2400)), "variables"),
    ] {
        let answer = console.rows(&cypher);
        assert!(answer.contains(cause), "{cypher:.80}: {answer:.200}");
    }
    assert_eq!(
        console.rows(&format!("WITH 1 AS a {}RETURN a", "WITH DISTINCT a ORDER BY a LIMIT 1 ".repeat(900))),
        "1"
    );
    assert_eq!(console.rows(&format!("{megabyte} UNWIND range(1, 400) AS i RETURN count(s + i)")), "400");
}

#[test]
fn a_garbled_query_gets_an_answer_or_an_error() {
    const QUERIES: [&str; 4] = [
        "MATCH p = ( a : Symbol { name : 'a' } ) - [ r : CALLS * 1 .. 2 ] -> ( b ) WHERE NOT ( b ) --> ( ) RETURN p , r",
        "MATCH ( a ) OPTIONAL MATCH ( a ) <- [ r ] - ( b ) WITH a , count ( r ) AS count RETURN * ORDER BY count DESC LIMIT 2",
        "UNWIND [ 1 , null , 'é' ] AS a RETURN DISTINCT CASE a WHEN 1 THEN - a END , [ b IN [ a ] | b ] [ 0 .. 1 ]",
        "MATCH ( a ) , p = shortestPath ( ( a ) - [ * ] - ( b ) ) RETURN a { .* } , size ( nodes ( p ) ) , b . line % 2",
    ];
    let words: Vec<_> = QUERIES.iter().flat_map(|query| query.split(' ')).collect();
    let (mut console, mut random, mut answered) = (Console::on(Project::new(CALLS)), fastrand::Rng::with_seed(9), 0);
    for query in QUERIES.iter().cycle().take(800) {
        let mut garbled: Vec<_> = query.split(' ').collect();
        let at = random.usize(..garbled.len());
        garbled[at] = if random.bool() { words[random.usize(..words.len())] } else { "" };
        let reply = console.ask(&garbled.join(" "));
        let message = reply["message"].as_str().unwrap_or_default();
        let is_explained =
            ["Syntax", "Unknown", "Error in the query", "not supported"].iter().any(|it| message.contains(it));
        assert!(reply["success"] == true || is_explained, "{}: {reply}", garbled.join(" "));
        answered += usize::from(reply["success"] == true);
    }
    assert!(answered > 40, "{answered}");
}
