//! `code_search` and `code_search_regex`, and the secrets that no search may give away.

use expect_test::expect;
use serde_json::{Value, json};

use crate::project::{Project, strings};

const SHOP: &str = r#"
//- src/main/java/Orders.java
@RequestMapping("/api/v1/orders")
class Orders {
    /** Cancels an order, and pays the late
     * fee back to the customer. */
    void cancelOrder(Store store) {
        store.run("DELETE FROM orders WHERE état = 'late'");
        store.border(42); // see /api/v1/orders
    }
}
//- src/test/java/OrdersTest.java
class OrdersTest { String path = "/api/v1/orders/1"; }
//- src/main/resources/application.yml
shop:
  base-url: http://shop/API/v1/orders
//- src/main/resources/db/V1.sql
CREATE TABLE orders (id BIGINT);
"#;

fn places(reply: &Value) -> String {
    let place = |row: &Value| {
        format!("{}:{}", row["file"].as_str().unwrap_or("").rsplit('.').next().unwrap_or(""), row["line"])
    };
    reply["results"].as_array().into_iter().flatten().map(place).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_hit_has_its_place_its_kind_and_its_symbol() {
    let project = Project::new(SHOP);
    project.check(
        &["code-search", "/api/v1/orders"],
        &expect![[r#"
        3 hits [complete, generation 1]
        src/main/java/Orders.java
          Orders
            1: @RequestMapping("/api/v1/orders")
          Orders#cancelOrder(Store)
            7: store.border(42); // see /api/v1/orders
        src/main/resources/application.yml
          2: base-url: http://shop/API/v1/orders  (shop.base-url)
        omitted tests: 1 (set include_tests)
    "#]],
    );
    let reply = project.call("code_search", &json!({"query": "/api/v1/orders", "include_tests": true}));
    assert_eq!(strings(&reply["results"], "/kind"), ["annotation_arg", "comment", "config_value", "literal"]);
    let row = &project.call("code_search", &json!({"query": "ÉTAT"}))["results"][0];
    assert_eq!((&row["line"], &row["col"]), (&json!(6), &json!(19)));
    assert_eq!(row["text"], "DELETE FROM orders WHERE état = 'late'");
    assert!(project.call("describe", &json!({"id": row["symbol_id"]})).to_string().contains("#cancelOrder(Store)"));
    let row = &project.call("code_search", &json!({"query": "customer"}))["results"][0];
    assert_eq!((&row["line"], &row["qualified_name"]), (&json!(4), &json!("Orders#cancelOrder(Store)")));
}

#[test]
fn operators_hold_within_one_token() {
    let project = Project::new(SHOP);
    for (query, found) in [
        ("late", "java:3 java:6"),
        ("late orders", "java:6"),
        ("late AND customer", "java:3 java:4"),
        ("late NOT delete", "java:3"),
        ("late AND NOT (delete OR pays)", ""),
        ("bigint OR late delete", "java:6 sql:1"),
        ("\"late fee\"", "java:3"),
        ("late + fee", "java:3"),
        ("\"fee late\"", ""),
        ("NEAR(cancels pays, 3)", "java:3"),
        ("NEAR(pays cancels, 2)", ""),
        ("NEAR(cancels \"fee back\")", "java:3 java:4"),
        ("order NOT orders", "java:3 java:5 java:7"),
        ("order* NOT orders", "java:3 java:5"),
        ("^orders", "java:2 sql:1"),
        ("store.border(42)", "java:7"),
        ("@RequestMapping(\"/api", "java:1"),
        ("shop.base-url", "yml:2"),
    ] {
        let reply = project.call("code_search", &json!({"query": query}));
        assert_eq!((places(&reply).as_str(), &reply["success"]), (found, &json!(true)), "{query}");
    }
}

#[test]
fn filters_apply_before_paging() {
    let project = Project::new(SHOP);
    for (mut arguments, found, total) in [
        (json!({"kind": "config_value", "limit": 1}), "yml:2", 1),
        (json!({"path_contains": "db/", "limit": 1}), "sql:1", 1),
        (json!({"offset": 3, "limit": 2}), "java:7 yml:2", 6),
        (json!({"offset": 7, "include_tests": true}), "java:1", 8),
    ] {
        arguments["query"] = "orders".into();
        let reply = project.call("code_search", &arguments);
        assert_eq!((places(&reply).as_str(), &reply["total"]), (found, &json!(total)), "{arguments}");
    }
    project.check(
        &["code-search", "bigint", "--kind", "literal"],
        &expect![[r#"
        0 hits [empty_verified, generation 1]
        try: code_search {"query":"bigint"} (1 hit of other kinds)
    "#]],
    );
}

#[test]
fn a_pattern_gives_one_row_for_each_line() {
    let project = Project::new(SHOP);
    project.check(
        &["grep", r"store\.\w+\(|^CREATE"],
        &expect![[r#"
        3 hits [complete, generation 1]
        src/main/java/Orders.java
          Orders#cancelOrder(Store)
            6: store.run("DELETE FROM orders WHERE état = 'late'");
            7: store.border(42); // see /api/v1/orders
        src/main/resources/db/V1.sql
          1: CREATE TABLE orders (id BIGINT);
    "#]],
    );
    let reply = project.call("code_search_regex", &json!({"pattern": r"(?i)/api/v\d", "path_contains": "main"}));
    assert_eq!(strings(&reply["results"], "/text"), ["/api/v1", "/api/v1", "/API/v1"]);
    assert_eq!(strings(&reply["results"], "/kind"), ["annotation_arg", "comment", "config_value"]);
    for pattern in ["^", "$", r"\B", r"\s+", "}", "é?"] {
        assert_eq!(project.call("code_search_regex", &json!({"pattern": pattern}))["outcome"], "complete", "{pattern}");
    }
}

#[test]
fn what_is_malformed_gets_its_position_and_cause() {
    let project = Project::new(SHOP);
    let deep = "(".repeat(5000);
    let queries = [" ", "é \"b", "a AND", "NOT a", "(a OR b", "a) b", "NEAR(a b, x)", "*", &deep];
    let patterns = ["é(b", "a{2,1}", r"\p{Nope}", "(?=a)", r"a\nb", r"(\w{100}){100}"];
    let calls = queries.map(|it| ["code-search", it]).into_iter().chain(patterns.map(|it| ["grep", it]));
    expect![[r#"
        error: `query` is blank. Give the text to find.
        error: `query` is malformed at position 3 (`"b`): this quote is never closed.
        error: `query` is malformed at position 6 (its end): a term is missing. AND, OR and NOT stand between two terms; in double quotes they are text.
        error: `query` is malformed at position 1 (`NOT a`): a term is missing. AND, OR and NOT stand between two terms; in double quotes they are text.
        error: `query` is malformed at position 1 (`(a OR b`): this bracket is never closed.
        error: `query` is malformed at position 2 (`) b`): this `)` closes nothing. To find it, put the text in double quotes.
        error: `query` is malformed at position 11 (`x)`): NEAR takes a number of words after its comma.
        error: `query` is malformed at position 1 (`*`): this term has no text. To find a `*`, put it in double quotes.
        error: `query` is malformed at position 33 (`((((((((((((((((((((…`): brackets nest more than 32 deep.
        error: `pattern` is malformed at position 2 (`(b`): unclosed group.
        error: `pattern` is malformed at position 2 (`{2,1}`): invalid repetition count range, the start must be <= the end.
        error: `pattern` is malformed at position 1 (`\p{Nope}`): Unicode property not found.
        error: `pattern` is malformed at position 1 (`(?=a)`): look-around, including look-ahead and look-behind, is not supported.
        error: `pattern` is malformed at position 2 (`\nb`): a match cannot hold a line break.
        error: `pattern` cannot be compiled: compiled regex exceeds size limit of 10485760. Simplify it, or repeat less.
    "#]].assert_eq(&calls.map(|call| project.text(&call)).collect::<String>());
}

#[test]
fn a_file_that_cannot_be_read_as_it_was_indexed_is_a_gap() {
    let project = Project::new(SHOP);
    let outcome = |arguments| project.call("code_search", &arguments)["outcome"].clone();
    assert_eq!(outcome(json!({"query": "refund"})), "empty_verified");
    project.write("src/main/java/Blob.java", [0_u8, 1, 2, 0, 0, 0, 255, 0, 3]);
    assert_eq!(outcome(json!({"query": "refund"})), "partial");
    assert_eq!(outcome(json!({"query": "refund", "path_contains": "resources"})), "empty_verified");
    project.write("src/main/resources/db/V1.sql", "DROP TABLE refund;");
    project.check(
        &["grep", "refund", "--frozen", "--path-contains", "db"],
        &expect![[r#"
        0 hits [stale, generation 2]
        gaps:
        src/main/resources/db/V1.sql
          1 changed since it was indexed
        note: Only source code, SQL, YAML and properties were searched, and not the values of secret-looking keys.
    "#]],
    );
}

#[test]
fn no_reply_depends_on_a_secret() {
    let replies = |secret: &str| {
        let project = Project::new(&format!(
            "//- application.yml\ndb:\n  password: {secret}\n  private-key: |\n    {secret}\n  host: db\n\
             //- application.properties\ndb.url=mysql://app:{secret}@db/shop\ndb.token={secret}\n"
        ));
        let search = |query| project.call("search", &json!({"query": query, "table": "all", "include_source": true}));
        let code_search = |query| project.call("code_search", &json!({"query": query}));
        let grep = |pattern| project.call("code_search_regex", &json!({"pattern": pattern}));
        let guesses = [search("swordfish"), code_search("swordfish"), grep("swordf"), grep("password: .{9}$")];
        assert!(guesses.iter().all(|reply| reply["total"] == 0), "{guesses:?}");
        json!([guesses, search("db"), code_search("db OR password NOT fish"), grep(".+")]).to_string()
    };
    let shown = replies("swordfish");
    assert_eq!(shown, replies("another-and-longer-one"));
    assert!(
        shown.contains("password: ***") && shown.contains("mysql://***@db/shop") && shown.contains("5:   host: db")
    );
}
