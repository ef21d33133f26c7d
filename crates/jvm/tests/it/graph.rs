//! Symbols, and the edges other than calls.

use seamline_model::facts::Value;
use seamline_model::{EdgeAttrs, EdgeKind, EntryPoint};

use crate::project::Project;

fn check_edges(kinds: &[EdgeKind], fixture: &str, expected: &[&str]) {
    let project = Project::bind(fixture);
    let edges = project.files.iter().flat_map(|file| &file.bound.graph.edges).filter(|edge| kinds.contains(&edge.kind));
    let mut found: Vec<_> =
        edges.map(|edge| format!("{} {} {}", project.name(edge.from), edge.kind, project.name(edge.to))).collect();
    found.sort();
    assert_eq!(found, expected);
}

fn fqns(fixture: &str) -> Vec<String> {
    Project::bind(fixture).files.iter().flat_map(|file| &file.bound.graph.nodes).map(|node| node.fqn.clone()).collect()
}

#[test]
fn parameters_are_simple_names_unless_they_collide() {
    let fixture = "package p; interface Log<E> {
        void at(java.util.Date day); void at(java.sql.Date day); void at(java.util.List<E> days, int[]... hours);
        <T extends Number> void put(T value); <T extends Runnable> void put(T value); void add(E entry);
    }";
    let expected = [
        "p.Log",
        "p.Log#at(java.util.Date)",
        "p.Log#at(java.sql.Date)",
        "p.Log#at(List,int[][])",
        "p.Log#put(java.lang.Number)",
        "p.Log#put(java.lang.Runnable)",
        "p.Log#add(E)",
    ];
    assert_eq!(fqns(fixture), expected);
}

#[test]
fn anonymous_classes_are_counted_in_source_order_though_lambdas_are_checked_late() {
    let fixture = "interface A { static void run(java.util.function.Consumer<String> later, Object now) {
        run(s -> new Object() { int first; }, new Object() { int second; Object o = new Object() { int nested; }; });
    } }";
    let fields: Vec<_> = fqns(fixture).into_iter().filter(|fqn| fqn.contains(">#")).collect();
    assert_eq!(fields, ["A.<anon:1>#first", "A.<anon:2>#second", "A.<anon:2>#o", "A.<anon:2>.<anon:1>#nested"]);
}

#[test]
fn namesakes_get_distinct_names() {
    let fixture =
        "interface A { int x = 1; int x = 2; static void f() { interface L {} } static void f() { interface L {} } }";
    assert_eq!(fqns(fixture), ["A", "A#x", "A#x~2", "A#f()", "A#f()~2", "A.L", "A.L~2"]);
}

#[test]
fn overriding_goes_through_generics_to_the_nearest_declaration() {
    let fixture = "
        interface Store<T> { void put(T item); <U extends T> void putAll(U[] items); }
        interface Named { void put(String name); }
        abstract class Base<N> implements Store<N> { public void put(N item) {} private void hidden() {} static void shared() {} }
        class Names extends Base<String> implements Named {
            public void put(String name) {}
            public void put(Integer other) {}
            public <V extends String> void putAll(V[] items) {}
            void hidden() {}
            static void shared() {}
        }";
    let expected = [
        "Base#put(N) OVERRIDES Store#put(T)",
        "Names#put(String) OVERRIDES Base#put(N)",
        "Names#put(String) OVERRIDES Named#put(String)",
        "Names#putAll(V[]) OVERRIDES Store#putAll(U[])",
    ];
    check_edges(&[EdgeKind::Overrides], fixture, &expected);
}

#[test]
fn an_inherited_method_can_implement_an_interface() {
    let fixture = "class Base<T> { public void put(T item) {} public void clear() {} }
        interface Names { void put(String name); void clear(); }
        class Both extends Base<String> implements Names { public void clear() {} }";
    let expected = [
        "Base#put(T) OVERRIDES Names#put(String)",
        "Both#clear() OVERRIDES Base#clear()",
        "Both#clear() OVERRIDES Names#clear()",
    ];
    check_edges(&[EdgeKind::Overrides], fixture, &expected);
}

#[test]
fn supertypes_are_those_written() {
    let fixture = "interface I {} interface J extends I {} class A implements J {} enum E implements I { X {} }
        record R() {} class B extends A { Object o = new I() {}; }";
    let expected = [
        "A IMPLEMENTS J",
        "B EXTENDS A",
        "B.<anon:1> IMPLEMENTS I",
        "E IMPLEMENTS I",
        "E.<anon:1> EXTENDS E",
        "J EXTENDS I",
    ];
    check_edges(&[EdgeKind::Extends, EdgeKind::Implements], fixture, &expected);
}

#[test]
fn fields_are_read_and_written_unless_a_local_hides_them() {
    let fixture = "enum Mode { ON } class A { int n; int[] all;
        void set() { n = 1; all[0] = 2; } void step() { this.n++; } void hide(int n) { n = 3; }
        void pick(Mode mode) { switch (mode) { case ON: } } }";
    let expected = [
        "A#pick(Mode) READS_FIELD Mode#ON",
        "A#set() READS_FIELD A#all",
        "A#set() WRITES_FIELD A#n",
        "A#step() READS_FIELD A#n",
        "A#step() WRITES_FIELD A#n",
    ];
    check_edges(&[EdgeKind::ReadsField, EdgeKind::WritesField], fixture, &expected);
}

#[test]
fn uses_of_types() {
    let fixture = "import java.util.List; interface Item {} @interface Mark {}
        interface A { List<Item> items = null; @Mark static Item[] make(@Mark int n) { new Object(); return null; } }";
    let kinds = [
        EdgeKind::TypeOf,
        EdgeKind::ReturnsType,
        EdgeKind::References,
        EdgeKind::Annotates,
        EdgeKind::Constructs,
        EdgeKind::Imports,
    ];
    let expected = [
        "A#items REFERENCES Item",
        "A#items REFERENCES List",
        "A#items TYPE_OF List",
        "A#make(int) CONSTRUCTS Object",
        "A#make(int) REFERENCES Item",
        "A#make(int) REFERENCES Mark",
        "A#make(int) REFERENCES Object",
        "A#make(int) RETURNS_TYPE Item",
        "Item IMPORTS List",
        "Mark ANNOTATES A#make(int)",
    ];
    check_edges(&kinds, fixture, &expected);
}

#[test]
fn an_inherited_library_method_names_the_projects_type() {
    let project =
        Project::bind("interface Tags extends java.util.List<String> { static void f(Tags tags) { tags.clear(); } }");
    let call = project.files[0].bound.graph.edges.iter().find_map(|edge| match &edge.attrs {
        EdgeAttrs::Call(call) => Some((project.name(edge.to), project.name(call.receiver_type?))),
        _ => None,
    });
    assert_eq!(call, Some(("List#clear()", "Tags")));
}

#[test]
fn main_and_library_overrides_are_entry_points() {
    let project = Project::bind(
        "class A implements Runnable { public void run() {} public static void main(String[] args) {} void other() {} }
         class B extends com.vendor.Job { @Override void fire() {} void other() {} }",
    );
    let nodes = project.files[0].bound.graph.nodes.iter();
    let found: Vec<_> = nodes.filter_map(|node| Some((node.fqn.as_str(), node.symbol()?.entry_point?))).collect();
    let expected = [
        ("A#run()", EntryPoint::LibraryOverride),
        ("A#main(String[])", EntryPoint::Main),
        ("B#fire()", EntryPoint::LibraryOverride),
    ];
    assert_eq!(found, expected);
}

#[test]
fn annotation_arguments_are_folded_across_files() {
    let project = Project::bind(
        r#"//- p/Api.java
        package p; import static p.Paths.ROOT;
        @At({ROOT + "/v" + Paths.VERSION, Vendor.PREFIX + "/x", Paths.LOOP}) class Api {}
        //- p/Paths.java
        package p; @interface At { String[] value(); }
        interface Paths { char SLASH = '/'; String ROOT = SLASH + "api"; int VERSION = 1 + 1; String LOOP = LOOP + "x"; }"#,
    );
    let text = |text: &str| Value::Text(text.to_owned());
    let expected = [
        text("/api/v2"),
        Value::Partial(vec![Value::Unknown("Vendor.PREFIX".into()), text("/x")]),
        Value::Unknown("?".into()),
    ];
    assert_eq!(project.files[0].bound.facts[0].annotations[0].value("value").map(Value::items), Some(&expected[..]));
}
