//! The values of fields, and of objects' fields.

use crate::project::{check, check_main};

#[test]
fn constants_are_followed_across_files() {
    check_main(
        r#"class A { static final String X = B.Y + "/x"; } //- class B { static String Y; static { Y = "y"; } }"#,
        "Out.send(A.X);",
        "y/x",
    );
}

#[test]
fn each_constant_of_an_enum_has_its_own_fields() {
    let topic = r#"@Getter @AllArgsConstructor enum T { A("a", 1), B("b", 2); final String text; final int n;
        String both() { return text + n; } }"#;
    check_main(topic, "Out.send(T.A.getText(), T.B.name(), T.A);", "a B A");
    check_main(topic, r#"Out.send(T.valueOf("B").both());"#, "b2");
    check_main(topic, "Out.send(T.valueOf(args[0]).both());", "a1 | b2");
    check_main(topic, "for (T t : T.values()) Out.send(t.both());", "a1 | b2");
    let bodies = r#"enum T { A { String f() { return "a"; } }, B; String f() { return "b"; } public String toString() { return "t"; } }"#;
    check_main(bodies, r#"Out.send(T.A.f(), T.B.f(), "" + T.B);"#, "a b t");
}

#[test]
fn only_writes_that_run_count() {
    let client = r#"class C { static String url = "a"; static void set(String u) { url = u; } static void unused() { set("c"); } }"#;
    check_main(client, "Out.send(C.url);", "a");
    check_main(client, r#"C.set("b"); Out.send(C.url);"#, "a | b");
    check_main(client, "C.set(args[0]); Out.send(C.url);", "a | {url}");
    let client = r#"class C { String url = "a"; C() {} C(String u) { url = u; } void set(String u) { url = u; } void go() { Out.send(url); } }"#;
    check_main(client, "new C().go();", "a");
}

#[test]
fn objects_keep_their_fields_apart() {
    let data = "@Data @Builder @AllArgsConstructor class R { String host; String path; } //- record P(String host, String path) {}";
    check_main(data, r#"new P("x", "y"); P p = new P("a", "b"); Out.send(p.host(), p.path());"#, "a b");
    check_main(
        data,
        r#"R o = new R("x", "y"); o.setPath("z"); R r = new R("a", "b"); r.setHost("c"); Out.send(r.getHost(), r.getPath());"#,
        "c b",
    );
    check_main(
        data,
        r#"R.builder().host("x").path("y").build(); R r = R.builder().host("a").build(); Out.send(r.getHost(), r.getPath());"#,
        "a {path}",
    );
}

#[test]
fn a_written_builder_is_followed() {
    let types = r#"class R { final String url; R(B b) { url = b.host + b.path; } }
        class B { String host = "h"; String path; B path(String p) { this.path = p; return this; } R build() { return new R(this); } }"#;
    check_main(types, r#"new B().path("/x"); Out.send(new B().path("/a").build().url);"#, "h/a");
}

#[test]
fn other_code_may_change_an_object() {
    let types = r#"@Data class R { String url = "a"; } class H { static R one = new R(); static R two = new R();
        static void fill(R r) { r.setUrl("c"); } }"#;
    check_main(types, r#"H.one.setUrl("b"); Out.send(H.one.getUrl(), H.two.getUrl());"#, "a a | b a");
    check_main(types, "R r = new R(); H.fill(r); Out.send(r.getUrl());", "a | c");
}

#[test]
fn data_from_outside_is_unknown() {
    let types = r#"@Data class R { String url = "a"; } class H { void handle(R r) { Out.send(r.getUrl()); } }"#;
    check_main(types, r#"new R().setUrl("b");"#, "{url}");
}

#[test]
fn a_subclass_gives_its_base_a_value() {
    check(
        r#"abstract class Base { final String host; Base(String host) { this.host = host; } void get(String path) { Out.send(host + path); } }
        //- class A extends Base { A() { super("a"); } void f() { get("/1"); } }
        //- class B extends Base { B() { super("b"); } void f() { get("/2"); } }"#,
        "a/1 | b/2",
    );
}

#[test]
fn a_map_in_a_field_has_what_is_put_there() {
    let types =
        r#"class H { static Map<String, String> M = new HashMap<>(); static { M.put("a", "1"); M.put("b", "2"); } }"#;
    check_main(types, r#"Out.send(H.M.get("b"));"#, "2");
}
