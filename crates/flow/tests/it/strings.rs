//! What libraries do with strings, URIs and collections.

use crate::project::{check, sent};

/// `id` is a parameter of which nothing is known.
#[track_caller]
fn check_each(cases: &[(&str, &str)]) {
    for (code, expected) in cases {
        let body = if code.contains("Out.send") { (*code).to_owned() } else { format!("Out.send({code});") };
        check(&format!("class A {{ void f(String id, List<String> ids) throws Exception {{ {body} }} }}"), expected);
    }
}

#[test]
fn strings_are_joined_and_formatted() {
    check_each(&[
        (r#""http://a:" + 80 + "/" + id"#, "http://a:80/{id}"),
        (r#"String.format("/%s/%d/%1$s/100%%", "a", 2)"#, "/a/2/a/100%"),
        (r#"String.format(Locale.ROOT, "/%s/%03d", id, 7)"#, "/{id}/{value}"),
        (r#""/%s".formatted(id).concat("/b")"#, "/{id}/b"),
        (r#"java.text.MessageFormat.format("/{1}/{0}", id, "a")"#, "/a/{id}"),
        (r#"String.join("/", "a", id) + String.join(".", List.of("b", "c"))"#, "a/{id}b.c"),
        (r#"String.join("/", ids)"#, "{ids}"),
        (r#""/a/{x}/b".replace("{x}", id)"#, "/a/{id}/b"),
        (r#""http://a//".replaceAll("/+$", "") + " Ab ".trim().toUpperCase()"#, "http://aAB"),
        (r#""a.b".replaceAll(".", "-")"#, "{replaceAll}"),
        (r#""/a/" + "abc".substring(1)"#, "/a/{substring}"),
        (r#"(Out.flag() ? "a" : "b") + String.valueOf(1)"#, "a1 | b1"),
    ]);
}

#[test]
fn a_builder_keeps_what_statements_append() {
    check_each(&[
        (r#"new StringBuilder(16).append("/a/").append(id).toString()"#, "/a/{id}"),
        (
            r#"var s = new StringBuilder("/a"); s.append("/").append(id); s.insert(0, "x"); s.length(); Out.send(s);"#,
            "x/a/{id}",
        ),
        (r#"var s = new StringBuilder("/a"); if (Out.flag()) s.append("/b"); Out.send(s.toString());"#, "/a | /a/b"),
        (r#"var s = new StringBuilder("/a"); s.setLength(1); Out.send(s);"#, "{text}"),
        (r#"String s = "/a"; s.concat("/b"); Out.send(s);"#, "/a"),
    ]);
}

#[test]
fn a_loop_that_appends_leaves_a_hole() {
    check_each(&[
        (r#"String s = "/a"; for (String each : ids) s += "/" + each; Out.send(s);"#, "/a | /a{more}"),
        (
            r#"var s = new StringBuilder("/a"); for (String each : ids) s.append("/").append(each); Out.send(s);"#,
            "/a | /a{more}",
        ),
        (r#"String s = "/a"; for (String each : ids) s = "/b" + s; Out.send(s);"#, "/a | /b{repeated}"),
        (
            r#"var b = UriComponentsBuilder.fromPath("/a"); for (String each : ids) b.queryParam("q", each); Out.send(b.toUriString());"#,
            "/a | /a?{more}",
        ),
    ]);
}

#[test]
fn uris_are_built() {
    check_each(&[
        (r#"URI.create("http://a/b/c").resolve("d").toURL()"#, "http://a/b/d"),
        (r#"new URI("http://a/b/c").resolve("/d/" + id)"#, "http://a/d/{id}"),
        (r#"new URL("http", "a", 81, "/b")"#, "http://a:81/b"),
        (r#"new URI("http", null, "a", 81, "/b", null, null)"#, "http://a:81/b"),
        (
            r#"UriComponentsBuilder.newInstance().scheme("https").host("a").port(81).path("b/").path("/c").pathSegment("d", id)
                .queryParam("q", id).build().toUri()"#,
            "https://a:81/b/c/d/{id}?q={q}",
        ),
        (
            r#"UriComponentsBuilder.fromUriString("http://a/{x}/{y}").buildAndExpand("b", id).toUriString()"#,
            "http://a/b/{y}",
        ),
        (r#"UriComponentsBuilder.fromHttpUrl("http://a/{x}").build(Map.of("x", "b"))"#, "http://a/b"),
        (r#"UriComponentsBuilder.fromUriString(id).path("/b").toUriString()"#, "{id}/b"),
        (r#"javax.ws.rs.core.UriBuilder.fromUri("http://a/b").path("c").path("{x}").build(1)"#, "http://a/b/c/1"),
    ]);
}

#[test]
fn credentials_are_left_out() {
    check_each(&[(r#""http://me:p@ss" + id + "@a/b@c""#, "http://a/b@c")]);
}

#[test]
fn collections_and_optionals_give_their_items() {
    check_each(&[
        (r#"List.of("a", "b").get(1)"#, "b"),
        (r#"for (String s : Arrays.asList("a", "b")) Out.send(s);"#, "a | b"),
        (r#"List.of("a", "b").stream().map(s -> "/" + s).forEach(s -> Out.send(s));"#, "/a | /b"),
        (r#"Map.of("a", "1", "b", "2").get("b")"#, "2"),
        (r#"Map.of("a", "1").getOrDefault(id, "2")"#, "1 | 2"),
        (r#"var m = new HashMap<String, String>(); m.put("a", "1"); m.put(id, id); Out.send(m.get("a"));"#, "1 | {id}"),
        (r#"Optional.ofNullable(id).orElse("a")"#, "a | {id}"),
        (r#"Objects.requireNonNull(Optional.of("a").orElse("b"))"#, "a"),
    ]);
}

#[test]
fn a_lambda_is_given_a_builder() {
    let code = r#"class A { void f(String id) { Function<UriBuilder, URI> f = b -> b.path("/a/{x}").build(id); Out.send(f); } }"#;
    let urls = sent(code, |flow, args| {
        let url = flow.apply(&args[0], &[seamline_flow::Value::uri_builder("http://h/base".into())]);
        flow.texts(&url).iter().map(|text| text.template.to_string()).collect()
    });
    assert_eq!(urls, ["http://h/base/a/{x}"]);
}
