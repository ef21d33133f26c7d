//! The tools, on code whose symbols are named by their file.

use expect_test::expect;
use serde_json::json;

use crate::project::{Project, strings};

const SHOP: &str = "
//- pyproject.toml
[project]
name = 'shop'
//- shop/__init__.py
//- shop/cart.py
class Cart:
    def add(self, price):
        return rounded(price)

def rounded(price):
    return price

def unused():
    pass

def handed_on(price):
    pass
//- shop/views.py
from shop.cart import Cart, handed_on

def buy():
    Cart().add(1)
    sorted([], key=handed_on)
//- tests/test_views.py
from shop.views import buy

def test_buy():
    buy()
";

#[test]
fn a_symbol_goes_by_many_names() {
    let project = Project::new(SHOP);
    for name in [
        "shop/cart.py::Cart::add",
        "cart.py::Cart::add",
        "Cart::add",
        "Cart.add",
        "Cart#add(x)",
        "shop.cart.Cart.add",
        "add",
    ] {
        assert_eq!(
            project.call("resolve", &json!({"identifier": name}))["node"]["fqn"],
            "shop/cart.py::Cart::add",
            "{name}"
        );
    }
    assert_eq!(project.call("resolve", &json!({"identifier": "shop/cart.py"}))["node"]["symbol_kind"], "file");
    assert_eq!(project.call("resolve", &json!({"identifier": "views.rounded"}))["status"], "none");
}

#[test]
fn no_callers_is_proven_or_flagged() {
    let project = Project::new(SHOP);
    let outcome = |id| {
        project.call("neighbors", &json!({"ids": id, "direction": "in", "edge_types": "CALLS"}))["outcome"].clone()
    };
    assert_eq!(
        [outcome("Cart.add"), outcome("unused"), outcome("handed_on")],
        ["complete", "empty_verified", "partial"]
    );
    project.write("shop/loose.py", "def fill(anything):\n    anything.add(1, 2)\n");
    assert_eq!(outcome("Cart.add"), "partial");
}

#[test]
fn a_plan_names_the_test_files_and_their_command() {
    let reply = Project::new(SHOP).call("get_edit_plan", &json!({"symbols": "rounded"}));
    assert_eq!(strings(&reply["callers"], "/fqn"), ["shop/cart.py::Cart::add"]);
    assert_eq!(strings(&reply["tests"], "/file"), ["tests/test_views.py"]);
    assert_eq!(reply["test_commands"], json!(["python -m pytest ./tests/test_views.py"]));
}

#[test]
fn a_review_tells_symbols_apart() {
    let project = Project::committed(SHOP);
    let cart = "class Cart:\n  def add(self, price, count):  # more\n    return rounded(price)\n\ndef rounded(price):\n  return price + 1\n\ndef unused():\n  pass\n";
    project.write("shop/cart.py", cart);
    let reply = project.call("get_change_risks", &json!({}));
    let changed = ["shop/cart.py::handed_on", "shop/cart.py::Cart::add", "shop/cart.py::rounded"];
    assert_eq!(strings(&reply["changes"], "/fqn"), changed);
    assert_eq!(strings(&reply["breaks"], "/effect"), ["broken", "may_break"]);
    assert_eq!(strings(&reply["breaks"], "/fqn"), ["shop/views.py::buy"; 2]);
}

#[test]
fn one_trace_leads_from_the_shops_page_to_a_repository() {
    Project::shop().check(&["trace", "showOrder", "--cross-service"], &expect![[r#"
        15 steps out of showOrder [complete, generation 1]
        showOrder web/src/order-page.ts:3
          OrdersApi::find web/src/orders.ts:9 at 4
            HTTP [orders] GET /orders/{id} at 10
              OrderController#find(long) orders/src/main/java/com/example/shop/orders/OrderController.java:31
                OrderResponse#from(Order) orders/src/main/java/com/example/shop/orders/OrderResponse.java:7 at 33
                  Order#total() orders/src/main/java/com/example/shop/orders/Order.java:39 at 8
                DefaultOrderService#find(long) orders/src/main/java/com/example/shop/orders/DefaultOrderService.java:31 at 33; via OrderService
                  OrderRepository#findById(ID) (REPOSITORY) orders/src/main/java/com/example/shop/orders/OrderRepository.java:6 at 33
          OrdersApi::cancel orders.ts:14 at 7
            HTTP [orders] DELETE /orders/{id} at 15
              OrderController#cancel(long) OrderController.java:41
                DefaultOrderService#cancel(long) DefaultOrderService.java:41 at 44; via OrderService; also DefaultOrderService#find(long)
                  Order#cancel() Order.java:43 at 45
                  InventoryClient#release(String,int) orders/src/main/java/com/example/shop/orders/InventoryClient.java:18 at 46
                    HTTP [inventory] DELETE /stock/{sku}/reservations at 18
                      StockController#release(String,int) inventory/src/main/java/com/example/shop/inventory/StockController.java:34; +1 deeper
        omitted deeper nodes: 1 (raise max_depth, or trace from a leaf)
        omitted minor calls: 14 (include accessors, logging, library)
    "#]]);
}

#[test]
fn a_library_that_is_not_followed_is_a_gap() {
    let project = Project::new("//- urls.py\nfrom django.urls import path\npatterns = [path('carts/', None)]");
    let reply = project.call("find", &json!({"kind": "route", "filter": {}}));
    assert_eq!(strings(&reply["gaps"], "/reason"), ["a route of django.urls is not followed"]);
}

#[test]
fn a_request_whose_url_or_library_is_lost_is_a_gap() {
    let project = Project::new(
        "//- api.ts
        import axios, { AxiosStatic } from 'axios';
        export const usual = axios.create();
        export function typed(send: AxiosStatic, url: string) { return send({ url }); }
        export function untyped(options: any, url: string) { return options.send({ url }); }",
    );
    let reply = project.call("find", &json!({"kind": "client", "filter": {}}));
    assert_eq!(strings(&reply["results"], "/client_kind"), ["axios"]);
    assert!(strings(&reply["gaps"], "/reason").contains(&"an unresolved call with a `url` is not followed"), "{reply}");
}

#[test]
fn a_helper_among_the_tests_is_not_run() {
    let project = Project::new(
        "
//- package.json
{}
//- src/cart.ts
export function total() { return 1; }
//- test/helpers/carts.ts
import { total } from '../../src/cart';
export function filled() { return total(); }
//- test/setup.ts
import { total } from '../src/cart';
total();
//- test/cart.ts
import { filled } from './helpers/carts';
filled();
",
    );
    let plan = project.call("get_edit_plan", &json!({"symbols": ["total"]}));
    assert_eq!(plan["test_commands"], json!(["npm test -- ./test/cart.ts"]));
}
