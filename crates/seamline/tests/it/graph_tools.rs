//! The typed queries of the `graph` set.

use expect_test::expect;
use serde_json::{Value, json};

use crate::project::{Project, strings};

fn project() -> Project {
    Project::new(
        "//- src/main/java/p/A.java
package p;
interface Port { void send(); }
interface Wide extends Port {}
class Mail implements Port { int sent; public void send() { sent++; log(); } void log() {} }
class Fax implements Wide { public void send() {} }
class Shop {
    Port port = new Mail();
    void buy() { left(); right(); }
    void left() { pay(); pay(); }
    void right() { pay(); }
    void pay() { port.send(); }
    void idle() { Integer.parseInt(\"1\"); }
    public static void main(String[] arguments) { new Shop().buy(); }
}
//- src/test/java/p/ShopTest.java
package p;
class ShopTest { void pays() { new Shop().pay(); } }
",
    )
}

fn names(reply: &Value) -> Vec<&str> {
    strings(&reply["results"], "/symbol/short_name")
}

fn paths(reply: &Value) -> Vec<String> {
    let paths = reply["results"].as_array().unwrap_or_else(|| panic!("{reply}"));
    paths.iter().map(|path| strings(&path["steps"], "/short_name").join(" ")).collect()
}

#[test]
fn a_row_has_the_symbol_its_edge_and_the_direction() {
    let reply = project().call("graph_callers", &json!({"symbol": "p.Shop#pay()"}));
    let mut row = reply["results"][0].clone();
    assert!(row["symbol"].as_object_mut().unwrap().shift_remove("id").is_some());
    let symbol = json!({
        "kind": "method", "language": "java", "qualified_name": "p.Shop#left()", "short_name": "left",
        "file": "src/main/java/p/A.java", "line": 9,
    });
    assert_eq!(row, json!({"symbol": symbol, "edge": {"kind": "CALLS", "count": 2, "lines": [9]}, "direction": "in"}));
    assert_eq!((names(&reply), &reply["omitted"][0]["what"]), (vec!["left", "right"], &json!("tests")));
}

#[test]
fn callers_include_dispatch_and_the_uses_of_types_and_fields() {
    let project = project();
    let callers = |symbol| project.call("graph_callers", &json!({"symbol": symbol}));
    let reply = callers("Mail#send");
    assert_eq!((names(&reply), &reply["results"][0]["row_kind"]), (vec!["pay"], &json!("dispatch")));
    assert_eq!(names(&callers("Mail")), ["port"]);
    assert_eq!(names(&callers("Mail#sent")), ["send"]);
    assert_eq!(callers("Shop#idle")["outcome"], "empty_verified");
    assert_eq!(callers("Shop#main")["entry_point"], "main");
    assert_eq!((&callers("Shop#pey")["outcome"], &callers("send")["outcome"]), (&json!("error"), &json!("ambiguous")));
    project.write("src/main/java/p/B.java", "package p; class B { void m(Unknown it) { it.shop().idle(); } }");
    assert_eq!(callers("Shop#idle")["outcome"], "partial");
}

#[test]
fn neighbors_go_by_kind_of_edge_and_out_before_in() {
    let project = project();
    let reply = project.call("graph_neighbors", &json!({"symbol": "Mail#send", "direction": "both"}));
    let kinds = ["CONTAINS", "OVERRIDES", "CALLS", "CALLS", "READS_FIELD", "WRITES_FIELD"];
    assert_eq!(strings(&reply["results"], "/edge/kind"), kinds);
    assert_eq!(names(&reply), ["Mail", "send", "log", "pay", "sent", "sent"]);
    let members = project.call("graph_neighbors", &json!({"symbol": "Shop", "edge_kinds": "DECLARES", "limit": 2}));
    assert_eq!((names(&members), &members["next_offset"]), (vec!["<init>", "port"], &json!(2)));
    assert_eq!(names(&project.call("graph_callees", &json!({"symbol": "Shop#buy"}))), ["left", "right"]);
}

#[test]
fn implementers_further_down_are_counted_or_listed() {
    let project = project();
    project.check(
        &["implementers", "Port"],
        &expect![[r#"
        2 implementers of Port [complete, generation 1]
        IMPLEMENTS in:
        src/main/java/p/A.java
          4 Mail
        EXTENDS in:
        src/main/java/p/A.java
          3 Wide (interface)
        omitted indirect: 1 (set transitive)
    "#]],
    );
    let all = project.call("graph_implementers", &json!({"symbol": "Port", "transitive": true}));
    assert_eq!((names(&all), &all["results"][2]["row_kind"]), (vec!["Mail", "Wide", "Fax"], &json!("indirect")));
    assert_eq!(names(&project.call("graph_implementers", &json!({"symbol": "Port#send"}))), ["send", "send"]);
}

#[test]
fn every_shortest_path_is_found_through_dispatch() {
    let project = project();
    let ask = |from, to, more: Value| {
        let mut arguments = json!({"from": from, "to": to});
        arguments.as_object_mut().unwrap().extend(more.as_object().cloned().unwrap_or_default());
        project.call("graph_path", &arguments)
    };
    let between = |from, to| paths(&ask(from, to, Value::Null));
    assert_eq!(between("Shop#buy", "Mail#log"), ["buy left pay send log", "buy right pay send log"]);
    assert_eq!(paths(&ask("Shop#buy", "Mail#log", json!({"offset": 1}))), ["buy right pay send log"]);
    assert_eq!(between("Shop#pay", "Port#send"), ["pay send"]);
    assert_eq!(between("Shop", "Fax"), ["Shop pay send"]);
    assert_eq!(between("Shop#idle", "java.lang.Integer#parseInt(String)"), ["idle parseInt"]);
    assert_eq!(between("Shop#pay", "Shop#pay"), ["pay"]);
    assert_eq!(paths(&ask("Fax", "Port", json!({"edge_kinds": ["IMPLEMENTS", "EXTENDS"]}))), ["Fax Wide Port"]);
    assert_eq!(ask("Mail#log", "Shop#buy", Value::Null)["outcome"], "empty_verified");
    let short = ask("Shop#buy", "Mail#log", json!({"max_depth": 3}));
    assert_eq!((&short["outcome"], &short["omitted"][0]["what"]), (&json!("complete"), &json!("nodes_at_max_depth")));
    project.write("src/main/java/p/B.java", "package p; class B { void m(Unknown it) { it.shop().idle(); } }");
    assert_eq!(ask("B#m", "Shop#idle", Value::Null)["outcome"], "partial");
}

#[test]
fn a_path_crosses_services() {
    Project::shop().check(&["path", "POST /orders", "StockRepository"], &expect![[r#"
        1 shortest path from POST /orders to StockRepository [complete, generation 1]
        POST /orders orders/src/main/java/com/example/shop/orders/OrderController.java:25
          EXPOSES: OrderController#place(PlaceOrderRequest) orders/src/main/java/com/example/shop/orders/OrderController.java:25
          CALLS at 28 through OrderService#place(PlaceOrderRequest): DefaultOrderService#place(PlaceOrderRequest) orders/src/main/java/com/example/shop/orders/DefaultOrderService.java:16
          CALLS at 19: InventoryClient#reserve(String,int) orders/src/main/java/com/example/shop/orders/InventoryClient.java:15
          HTTP_CALLS at 15: POST /stock/{sku}/reservations inventory/src/main/java/com/example/shop/inventory/StockController.java:29
          EXPOSES: StockController#reserve(String,int) inventory/src/main/java/com/example/shop/inventory/StockController.java:29
          CALLS at 31: StockService#reserve(String,int) inventory/src/main/java/com/example/shop/inventory/StockService.java:18
          CALLS at 19: StockService#item(String) inventory/src/main/java/com/example/shop/inventory/StockService.java:28
          CALLS at 29: StockRepository#findById(ID)
    "#]]);
}
