//! What counts as a change, and of which symbol.

use std::fs;

use expect_test::expect;
use serde_json::json;

use super::{CART, CART_FILE, listing};
use crate::project::{Project, strings};

#[test]
fn each_kind_of_change_is_given_to_its_own_symbol() {
    let project = Project::committed(
        "
//- Order.java
import java.util.List;
class Order {
    int low = 1, high = 2;
    String note;
    void kept() { new Runnable() { public void run() {} }; }
    void inner() { new Runnable() { public void run() { low = 1; } }; }
    void body() { low++; }
    void widened(int by) {}
    void parameter(int old) {}
    void marked() {}
    void gone() {}
    int before() { return low + high; }
    List<String> imported() { return null; }
    static class Line { static { System.gc(); } }
    enum State { NEW, PAID }
}
",
    );
    project.write(
        "Order.java",
        "import java.awt.List;
class Order {
    int low = 1, high = 3;
    CharSequence note;
    void fresh() { new Thread() { }; }
    void inner() { new Runnable() { public void run() { low = 2; } }; }
    void kept() { new Runnable() { public void run() {} }; }
    void body() { low--; }
    void widened(long by) throws Exception {}
    void parameter(final int renamed) {}
    @Deprecated void marked() {}
    int after() { return low + high; }
    List<String> imported() { return null; }
    static class Line { static { System.exit(0); } }
    enum State { PAID, NEW }
}",
    );
    expect![[r#"
        Order#gone(): deleted
        Order#note: signature changed, was String note, now CharSequence note
        Order#widened(long): signature changed, was void widened(int), now void widened(long) throws Exception
        Order#after(): renamed, was before
        Order#marked(): @Deprecated added
        Order#high: body changed
        Order#inner(): body changed
        Order#body(): body changed
        Order#parameter(int): body changed, its parameters have other names
        Order#imported(): body changed, now uses java.awt.List
        Order.Line: body changed
        Order.State: body changed, its constants or fields are in another order
        Order#fresh(): added
    "#]]
    .assert_eq(&listing(&project.risks(), "changes"));
}

#[test]
fn layout_comments_and_line_ends_are_no_change() {
    let project = Project::committed(CART);
    assert_eq!(project.risks()["outcome"], "empty_verified");
    project.swap(CART_FILE, "{ return 1; }", "{\r\n\t// Always.\r\n\treturn /* one */ 1 ;\r\n}");
    project.swap(CART_FILE, "package shop;", "package shop;\nimport java.util.*;");
    let reply = project.risks();
    assert_eq!(reply["outcome"], "empty_verified", "{reply}");
    assert_eq!((&reply["changes"], &reply["risk"]["level"]), (&json!([]), &json!("low")));
}

#[test]
fn a_body_change_has_callers_and_tests_and_breaks_nothing() {
    let test = "//- src/test/java/shop/CartTest.java
package shop;
class CartTest { @org.junit.jupiter.api.Test void sums() { new Cart().total(); } }";
    let project = Project::committed(&format!("{CART}{test}"));
    project.swap(CART_FILE, "return 1", "return 2");
    let reply = project.risks();
    assert_eq!((&reply["outcome"], &reply["breaks"]), (&json!("complete"), &json!([])));
    assert_eq!(strings(&reply["changes"], "/change"), ["body_changed"]);
    assert_eq!(strings(&reply["callers"], "/fqn"), ["shop.Till#pay(Cart)", "shop.CartTest#sums()"]);
    assert_eq!(strings(&reply["tests"], "/fqn"), ["shop.CartTest"]);

    project.swap(CART_FILE, "public int total() { return 2; }", "");
    let reply = project.risks();
    assert_eq!((&reply["outcome"], &reply["risk"]["level"]), (&json!("complete"), &json!("high")), "{reply}");
    assert_eq!(strings(&reply["callers"], "/fqn"), strings(&reply["breaks"], "/fqn"));
    assert_eq!(reply["tests"][0]["reason"], "see breaks, at 2");
    assert_eq!(reply["breaks"][0]["cause"], reply["changes"][0]["evidence_id"]);
    assert_eq!(strings(&reply["tests"], "/fqn"), ["shop.CartTest"]);
}

#[test]
fn a_moved_or_renamed_type_is_one_change() {
    let project = Project::committed(CART);
    project.write("src/main/java/shop/basket/Keep.txt", "");
    project.git_in("", &["mv", CART_FILE, "src/main/java/shop/basket/Cart.java"]);
    project.swap("src/main/java/shop/basket/Cart.java", "package shop;", "package shop.basket;");
    let reply = project.risks();
    expect![[r#"
        shop.basket.Cart: moved, was shop.Cart
        src/main/java/shop/basket/Keep.txt: added
        shop.Till#pay(Cart):3: broken: uses Cart, which is now shop.basket.Cart
    "#]]
    .assert_eq(&(listing(&reply, "changes") + &listing(&reply, "breaks")));
    project.swap("src/main/java/shop/Till.java", "package shop;", "package shop; import shop.basket.Cart;");
    assert_eq!(listing(&project.risks(), "breaks"), "");

    let project = Project::committed(CART);
    fs::rename(project.root().join(CART_FILE), project.root().join("src/main/java/shop/Basket.java")).unwrap();
    project.swap("src/main/java/shop/Basket.java", "class Cart", "class Basket");
    let reply = project.risks();
    expect![[r#"
        shop.Basket: renamed, was Cart
        shop.Till#pay(Cart):3: broken: uses Cart, which is now Basket
    "#]]
    .assert_eq(&(listing(&reply, "changes") + &listing(&reply, "breaks")));
}

#[test]
fn an_abstract_method_is_told_by_its_parameters() {
    let project = Project::committed("//- Store.java\ninterface Store { int find(String key); int size(); }");
    project.write("Store.java", "interface Store { int look(String key); int count(); }");
    let expected = "Store#size(): deleted\nStore#look(String): renamed, was find\nStore#count(): added\n";
    assert_eq!(listing(&project.risks(), "changes"), expected);
}

#[test]
fn a_file_that_is_not_traced_is_a_gap_unless_it_is_prose() {
    let project = Project::committed(CART);
    project.write("README.md", "Carts.");
    assert_eq!(project.risks()["outcome"], "complete");
    project.write("web/cart.php", "total();");
    let reply = project.risks();
    assert_eq!((&reply["outcome"], &reply["confidence"]["level"]), (&json!("partial"), &json!("low")));
    assert_eq!(strings(&reply["gaps"], "/file"), ["web/cart.php"]);
    assert_eq!(listing(&reply, "changes"), "README.md: added\nweb/cart.php: added\n");
}

#[test]
fn paths_narrow_the_changes_and_not_what_they_break() {
    let project = Project::committed(&format!("{CART}//- Other.java\nclass Other {{ int a; }}"));
    project.swap(CART_FILE, "total()", "total(int tax)");
    project.swap("Other.java", "int a", "long a");
    for path in [CART_FILE, "src/main", "Cart.java"] {
        let reply = project.call("get_change_risks", &json!({ "paths": path }));
        assert_eq!(strings(&reply["changes"], "/fqn"), ["shop.Cart#total(int)"]);
        assert_eq!(strings(&reply["breaks"], "/fqn"), ["shop.Till#pay(Cart)"]);
    }
    assert_eq!(project.call("get_change_risks", &json!({ "paths": "Till.java" }))["outcome"], "empty_verified");
    assert_eq!(project.call("get_change_risks", &json!({ "paths": "Tilt.java" }))["outcome"], "error");
    assert_eq!(project.call("get_change_risks", &json!({ "paths": "../Till.java" }))["outcome"], "error");
}

#[test]
fn five_hundred_changed_files_fit_the_budget_and_can_be_paged() {
    let project = Project::new("");
    let write = |member: &str| {
        for at in 0..500 {
            project.write(format!("p/C{at}.java"), format!("package p; class C{at} {{ {member} }}"));
        }
    };
    write("int run() { return 1; }");
    project.commit("");
    write("int run() { return 2; }");
    assert!(project.text(&["call", "get_change_risks", "{}"]).len() < 10_000);
    let (mut seen, mut cursor) = (0, json!(null));
    loop {
        let reply = project.call("get_change_risks", &json!({ "limit": 200, "cursor": cursor }));
        seen += strings(&reply["changes"], "/fqn").len();
        cursor = reply["cursors"]["changes"].clone();
        if cursor.is_null() {
            break;
        }
    }
    assert_eq!(seen, 500);
}
