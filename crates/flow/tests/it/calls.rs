//! Methods that return a value, and methods that are handed one.

use seamline_flow::Chain;

use crate::project::{check, check_main, sent};

#[test]
fn a_method_returns_what_its_arguments_make() {
    let urls = r#"class U { static String of(String s) { return "http://" + s; } static String path(String... p) { return String.join("/", p); } }"#;
    check_main(urls, r#"U.of("x"); Out.send(U.of("a") + U.path("", "b", "c"));"#, "http://a/b/c");
}

#[test]
fn values_handed_to_a_method_stay_paired() {
    check(
        r#"class C { void send(String verb, String path, int tries) { Out.send(verb, path); send(verb, path, tries - 1); }
            void get(String path) { send("GET", "/api" + path, 3); } }
        //- class A { void f(C c, String id) { c.get("/a"); c.send("PUT", "/b/" + id, 1); } }"#,
        "GET /api/a | PUT /b/{id}",
    );
}

#[test]
fn an_unseen_caller_leaves_a_hole() {
    let types = "class C { static void go(String path) { Out.send(path); } }";
    check_main(types, "", "{path}");
    check_main(types, r#"C.go("a"); Consumer<String> other = C::go;"#, "a | {path}");
}

#[test]
fn a_known_receiver_picks_its_override() {
    let types = r#"interface I { String url(); } class A implements I { public String url() { return "a"; } }
        class B extends A { public String url() { return super.url() + "b"; } }"#;
    check_main(types, "I i = new B(); Out.send(i.url());", "ab");
    check_main(types, r#"I i = () -> "c"; Out.send(i.url());"#, "c");
    check(&format!("{types} class C {{ void f(I i) {{ Out.send(i.url()); }} }}"), "a | ab");
}

#[test]
fn a_template_method_is_paired_with_its_subclass() {
    check(
        r#"abstract class Base { abstract String host(); void get(String path) { Out.send(host() + path); } }
        class A extends Base { String host() { return "a"; } void f() { get("/1"); } }
        class B extends Base { String host() { return "b"; } void f() { get("/2"); } }"#,
        "a/1 | b/2",
    );
}

#[test]
fn a_call_through_an_interface_reaches_only_its_receiver() {
    let types = r#"interface I { void go(String s); } class A implements I { public void go(String s) { Out.send("a" + s); } }
        class B implements I { public void go(String s) { Out.send("b" + s); } }"#;
    check_main(types, r#"I a = new A(), b = new B(); a.go("1"); b.go("2");"#, "a1 | b2");
}

#[test]
fn a_derivation_names_what_the_value_came_through() {
    let code = r#"class A { static String HOST = "h"; String url(String p) { return HOST + p; }
        void get(String p) { Out.send(url(p)); Out.send("x"); } void f() { get("/a"); } }"#;
    let derivations =
        sent(code, |flow, args| flow.texts(&args[0]).iter().map(|text| text.derivation.to_string()).collect());
    assert_eq!(derivations, ["literal", "url(), A.HOST, from A.f()"]);
}

#[test]
fn a_chain_is_read_through_fields_and_methods() {
    let code = r#"class A { final lib.Client client; A() { client = make("a"); }
        static lib.Client make(String url) { lib.Builder b = lib.Client.builder(); b.base(url); return b.build(); }
        void f() { lib.Spec spec = client.get(); while (Out.flag()) spec = spec.header(); Out.send(spec); } }"#;
    let chains = sent(code, |flow, args| {
        let call = |call: &seamline_flow::Invocation| {
            let arg = call.arg(0).map(|arg| flow.texts(&arg)[0].template.to_string());
            format!("{}({})", call.name(), arg.unwrap_or_default())
        };
        flow.chains(&args[0])
            .iter()
            .map(|chain: &Chain| chain.calls.iter().map(call).collect::<Vec<_>>().join(" "))
            .collect()
    });
    assert_eq!(chains, ["get() build() base(a) builder()", "header() get() build() base(a) builder()"]);
}
