//! The names that `resolve` and every id argument take.

use expect_test::expect;
use serde_json::json;

use crate::project::{Project, strings};

const CARTS: &str = "
//- a/pom.xml
<project><groupId>g</groupId><artifactId>a</artifactId><version>1</version></project>
//- a/src/main/java/shop/Cart.java
package shop;
import java.util.*;
public class Cart extends Base {
    int size;
    Cart(String owner) {}
    int size() { return size; }
    void add(String item) {}
    void add(Map<String, Integer> items, int... counts) {}
    long total() {
        return 0;
    }
    static class Line { void drop() {} }
}
class Base { void clear() {} }
class Names extends ArrayList<String> { void fill() { add(\"x\"); } }
class Other { void fill(ArrayList<String> list) { list.add(\"y\"); } }
//- a/src/main/java/shop/Price.java
package shop;
class Price {}
//- a/src/test/java/shop/CartTest.java
package shop;
class CartTest { void total() {} }
//- b/pom.xml
<project><groupId>g</groupId><artifactId>b</artifactId><version>1</version></project>
//- b/src/main/java/shop/Price.java
package shop;
class Price {}
//- b/src/main/java/old/shop/Cart.java
package old.shop;
class Cart {}
";

#[test]
fn names_are_taken_as_people_type_them() {
    let project = Project::new(CARTS);
    for (identifier, fqn) in [
        ("shop.Cart", "shop.Cart"),
        ("b:Cart", "old.shop.Cart"),
        (" Cart#total ", "shop.Cart#total()"),
        ("Cart.total()", "shop.Cart#total()"),
        ("Cart::total", "shop.Cart#total()"),
        ("total", "shop.Cart#total()"),
        ("Cart#size", "shop.Cart#size"),
        ("Cart#size()", "shop.Cart#size()"),
        ("add(java.lang.String)", "shop.Cart#add(String)"),
        ("Cart.add(Map<String, Integer> items, int... counts)", "shop.Cart#add(Map,int[])"),
        ("Cart(String)", "shop.Cart#<init>(String)"),
        ("shop.Cart#<init>(String)", "shop.Cart#<init>(String)"),
        ("Cart.Line", "shop.Cart.Line"),
        ("Cart.Line.drop", "shop.Cart.Line#drop()"),
        ("Cart#clear", "shop.Base#clear()"),
        ("shop/Cart.java:10", "shop.Cart#total()"),
        ("ArrayList#add(E)", "java.util.ArrayList#add(E)"),
        ("shop.CartTest", "shop.CartTest"),
    ] {
        let reply = project.call("resolve", &json!({"identifier": identifier}));
        assert_eq!(reply["node"]["fqn"], fqn, "{identifier}: {reply}");
        assert_eq!(project.call("describe", &json!({"id": reply["node"]["id"]}))["record"]["fqn"], fqn);
    }
}

#[test]
fn a_name_that_fits_several_is_never_picked() {
    let project = Project::new(CARTS);
    project.check(
        &["callers", "Cart#add"],
        &expect![[r#"
            ambiguous: `Cart#add` names 2 nodes. Pass one of them.
            a/src/main/java/shop/Cart.java
              7 Cart#add(String)
              8 Cart#add(Map,int[])
        "#]],
    );
    let reply = project.call("describe", &json!({"fqn": "shop.Price"}));
    assert_eq!(
        (&reply["outcome"], strings(&reply["candidates"], "/node/module")),
        (&json!("ambiguous"), vec!["a", "b"])
    );
    assert_eq!(project.call("resolve", &json!({"identifier": "shop.Price"}))["status"], "many");
}

#[test]
fn every_name_in_the_text_leads_back_to_its_node() {
    let project = Project::new(CARTS);
    let mut ids = Vec::new();
    for row in project.text(&["find", "symbol", "--limit", "100"]).lines().filter_map(|line| line.strip_prefix("  ")) {
        let name = row.split_once(' ').unwrap().1.split(" (").next().unwrap();
        ids.push(project.call("describe", &json!({"id": name}))["record"]["id"].as_str().expect(name).to_owned());
    }
    let listed = project.call("find", &json!({"kind": "symbol", "filter": {}, "limit": 100}));
    let mut listed = strings(&listed["results"], "/id");
    ids.sort();
    listed.sort_unstable();
    assert_eq!(ids, listed);
}

#[test]
fn an_unknown_name_is_an_error_with_near_matches() {
    let project = Project::new(CARTS);
    project.check(
        &["callers", "Cart#totl"],
        &expect![[r#"
            error: Nothing in the index is named `Cart#totl`. Did you mean `Cart#total()`?
            near matches:
            a/src/main/java/shop/Cart.java
              9 Cart#total()
        "#]],
    );
    project.check(
        &["callers", "Cart#add(int)"],
        &expect![[r#"
            error: Nothing in the index is named `Cart#add(int)`. Did you mean `Cart#add(String)`?
            near matches:
            a/src/main/java/shop/Cart.java
              7 Cart#add(String)
              8 Cart#add(Map,int[])
        "#]],
    );
    project.check(
        &["describe", "names"],
        &expect![[r#"
        error: Nothing in the index is named `names`. Did you mean `Names`?
        near matches:
        a/src/main/java/shop/Cart.java
          15 Names
    "#]],
    );
    project.check(
        &["resolve", "Warehouse"],
        &expect![[r#"
        0 matches [empty_verified, generation 1]
        try: search {"query":"Warehouse"} (look for it as text)
    "#]],
    );
    project.check(
        &["resolve", "Car*"],
        &expect![[r#"
        0 matches [empty_verified, generation 1]
        Names take no wildcards. Use `search`, or `find` with a prefix.
    "#]],
    );
}

#[test]
fn the_question_settles_what_a_name_leaves_open() {
    let project = Project::new(CARTS);
    project.check(
        &["callers", "Cart#size"],
        &expect![[r#"
            0 callers of Cart#size() [empty_verified, generation 1]
        "#]],
    );
    project.check(
        &["callers", "Names#add"],
        &expect![[r#"
        1 caller of Names#add(E) [complete, generation 1]
        a/src/main/java/shop/Cart.java
          15 Names#fill() at 15
    "#]],
    );
    assert_eq!(project.call("describe", &json!({"id": "CartTest"}))["record"]["is_test"], true);
    project.check(
        &["resolve", "CartTest"],
        &expect![[r#"
            0 matches [complete, generation 1]
            omitted tests: 1 (set include_tests)
        "#]],
    );
}

#[test]
fn no_identifier_is_too_odd() {
    let project = Project::new(CARTS);
    let long = "é".repeat(20_000);
    for identifier in
        ["#", ".", "(", ")", "()", "#(", "a#b#c", "::", ":", "a:", ":1", "é.ü#ß(ø)", "/", "GET /{", "@", &long]
    {
        let reply = project.call("resolve", &json!({"identifier": identifier}));
        assert!(reply["status"] == "none" && reply.to_string().len() < 10_000, "{identifier}: {reply}");
    }
}
