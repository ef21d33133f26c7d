//! What an index becomes in the graph.

use expect_test::expect;
use serde_json::{Value, json};

use super::{SHOP, SHOP_INDEX, covered, edit, graph, import, index_of, utf16};
use crate::project::{Project, strings};

#[test]
fn brings_in_a_language_for_every_tool() {
    let project = covered(SHOP, SHOP_INDEX);
    expect![[r#"
        src/Cart.cs file 1-7
        src/Cart.cs::Cart class 1-7
        src/Cart.cs::Cart::Total method 3-6
        src/Till.cs file 1-7
        src/Till.cs::Till class 1-7
        src/Till.cs::Till::Pay CALLS src/Cart.cs::Cart::Total (scip)
        src/Till.cs::Till::Pay CALLS system::Console::Log (scip)
        src/Till.cs::Till::Pay REFERENCES src/Cart.cs::Cart
        src/Till.cs::Till::Pay method 3-6
    "#]]
    .assert_eq(&graph(&project));
    project.check(
        &["callers", "src/Cart.cs::Cart::Total"],
        &expect![[r#"
            1 caller of Cart::Total [complete, generation 1]
            src/Till.cs
              3 Till::Pay at 5
        "#]],
    );
    let hits = project.call("search", &json!({"query": "pay"}));
    assert_eq!(strings(&hits["results"], "/fqn")[0], "src/Till.cs::Till::Pay");
    assert!(!project.text(&["status"]).contains("not indexed"));
}

#[test]
fn tells_calls_from_other_uses() {
    let files = "
//- lib.rs
struct Bag { size: u32 }
fn make<T>() {}
fn pass() {}
fn run(bag: Bag) {
    make::<Vec<u8>>();
    keep(pass);
    bag.size += 1;
    // pass() is only named here.
}
fn read(bag: Bag) -> bool { bag.size == 1 }
fn unbound() { pass() }
";
    let marks = "
//- lib.rs
def Bag Bag#
def size Bag#size.
def make make().
def pass pass().
def run run().
ref make make().
lib keep keep().
ref pass pass().
ref size Bag#size.
def read read().
ref size Bag#size.
def unbound unbound().
";
    let project = covered(files, marks);
    expect![[r#"
        lib.rs file 1-11
        lib.rs:11 unresolved pass
        lib.rs::Bag class 1-1
        lib.rs::Bag::size field 1-1
        lib.rs::make function 2-2
        lib.rs::pass function 3-3
        lib.rs::read READS_FIELD lib.rs::Bag::size
        lib.rs::read function 10-10
        lib.rs::run CALLS lib.rs::make (scip)
        lib.rs::run CALLS system::keep (scip)
        lib.rs::run REFERENCES lib.rs::pass
        lib.rs::run WRITES_FIELD lib.rs::Bag::size
        lib.rs::run function 4-9
        lib.rs::unbound function 11-11
    "#]]
    .assert_eq(&graph(&project));
    assert!(project.text(&["callers", "lib.rs::pass"]).contains("[partial"));
}

#[test]
fn keeps_direct_bases_and_dispatches_through_them() {
    let files = "
//- Shapes.cs
interface IShape { int Area(); }
class Box : IShape { int Area() { return 1; } }
class Cube : Box { int Area() { return 6; } }
class Room { int Size(IShape shape) { return shape.Area(); } }
";
    let marks = "
//- Shapes.cs
def IShape IShape#
def Area IShape#Area().
def Box Box# IShape#
def Area Box#Area(). IShape#Area().
def Cube Cube# Box# IShape#
def Area Cube#Area(). Box#Area(). IShape#Area().
def Room Room#
def Size Room#Size().
ref Area IShape#Area().
";
    let project = covered(files, marks);
    expect![[r#"
        Shapes.cs file 1-4
        Shapes.cs::Box IMPLEMENTS Shapes.cs::IShape
        Shapes.cs::Box class 2-2
        Shapes.cs::Box::Area OVERRIDES Shapes.cs::IShape::Area
        Shapes.cs::Box::Area method 2-2
        Shapes.cs::Cube EXTENDS Shapes.cs::Box
        Shapes.cs::Cube class 3-3
        Shapes.cs::Cube::Area OVERRIDES Shapes.cs::Box::Area
        Shapes.cs::Cube::Area method 3-3
        Shapes.cs::IShape interface 1-1
        Shapes.cs::IShape::Area method 1-1
        Shapes.cs::Room class 4-4
        Shapes.cs::Room::Size CALLS Shapes.cs::IShape::Area (scip)
        Shapes.cs::Room::Size method 4-4
    "#]]
    .assert_eq(&graph(&project));
    assert!(project.text(&["callers", "Shapes.cs::Cube::Area"]).contains("Size"));
}

#[test]
fn prefers_an_enclosing_range_to_indentation() {
    let project = Project::new("//- a.c\nint one() {\nreturn two();\n}\nint two() { return 2; }");
    let mut index = index_of(&project, "", "//- a.c\ndef one one().\nref two two().\ndef two two().", utf16);
    index.documents[0].occurrences[0].enclosing_range = vec![0, 0, 2, 1];
    import(&project, &index);
    assert!(graph(&project).contains("a.c::one CALLS a.c::two"));
}

#[test]
fn adds_no_second_symbol_for_an_overload_or_a_quoted_name() {
    let files = "
//- a.ts
function pick(it: string): void;
function pick(it: any) {}
enum Role { 'admin' }
class Box {
  get size() { return 1; }
  set size(it) {}
}
function use(box: any) { pick(box.size); }
";
    let marks = "
//- a.ts
def pick pick().
def pick pick().
def 'admin' Role#`'admin'`.
def size Box#`<get>size`().
def size Box#`<set>size`().
ref pick pick().
ref size Box#`<set>size`().
";
    assert_eq!(graph(&covered(files, marks)), graph(&Project::new(files)));
}

const SPRING: &str = "
//- Api.java
package shop;
import org.springframework.web.bind.annotation.*;
@RestController class Api {
    @GetMapping(\"/pay\") void pay(vendor.Box box, Cart cart) {
        box.open().add(1);
        cart.add(2);
        cart.clear();
    }
}
//- Cart.java
package shop;
class Cart {
    void add(int cents) {}
    void add(long cents) {}
    void clear() {}
}
//- Job.java
package shop;
class Job { void run(Cart cart) { cart.add(3); } }
";

/// It binds a call that the front end cannot, contradicts it on another, and omits the third.
const SPRING_INDEX: &str = "
//- Api.java
def Api shop/Api#
def pay shop/Api#pay().
ref add shop/Cart#add().
ref add shop/Cart#add(+1).
//- Cart.java
def Cart shop/Cart#
def add shop/Cart#add().
def add shop/Cart#add(+1).
";

#[test]
fn wins_over_a_front_end_and_keeps_what_that_adds() {
    let nodes = |project: &Project| {
        let is_declared = |row: &Value| row["fqn"].is_string() && row["file"].is_string();
        project.export().into_iter().filter(is_declared).collect::<Vec<_>>()
    };
    let (project, plain) = (covered(SPRING, SPRING_INDEX), Project::new(SPRING));
    assert_eq!(nodes(&project), nodes(&plain));
    let graph = graph(&project);
    let calls = graph.lines().filter(|line| ["CALLS", "EXPOSES", "unresolved"].iter().any(|it| line.contains(it)));
    expect![[r#"
        shop.Api#pay(Box,Cart) CALLS shop.Cart#add(int) (scip)
        shop.Api#pay(Box,Cart) CALLS shop.Cart#add(long) (scip)
        shop.Api#pay(Box,Cart) CALLS shop.Cart#clear() (import_map)
        shop.Api#pay(Box,Cart) CALLS vendor.Box#open(?) (external_receiver)
        shop.Api#pay(Box,Cart) EXPOSES GET /pay
        shop.Job#run(Cart) CALLS shop.Cart#add(int) (import_map)"#]]
    .assert_eq(&calls.collect::<Vec<_>>().join("\n"));
}

#[test]
fn leaves_calls_into_a_changed_file_to_the_front_end() {
    let (project, plain) = (covered(SPRING, SPRING_INDEX), Project::new(SPRING));
    for project in [&project, &plain] {
        edit(project, "Cart.java", "void add(long cents) {}", "");
    }
    assert_eq!(graph(&project), graph(&plain));
}
