//! What a body returns and writes, with its locals gone.

use seamline_model::summary::{Expr, ExprId, FileSummary};

use crate::project::Project;

/// `…` stands where an expression contains itself.
fn show(summary: &FileSummary, id: ExprId, open: &[ExprId]) -> String {
    if open.contains(&id) {
        return "…".to_owned();
    }
    let open = [open, &[id]].concat();
    let one = |id: &ExprId| show(summary, *id, &open);
    let all = |ids: &[ExprId], separator| ids.iter().map(one).collect::<Vec<_>>().join(separator);
    let dotted = |object: &Option<ExprId>| object.iter().map(|object| one(object) + ".").collect::<String>();
    match &summary[id] {
        Expr::Unknown(text) => format!("?{text}"),
        Expr::Null => "null".to_owned(),
        Expr::This => "this".to_owned(),
        Expr::Text(text) => format!("'{text}'"),
        Expr::Class(class) => format!("{}.class", class.fqn),
        Expr::Param { name, .. } | Expr::LambdaParam { name, .. } => format!("${name}"),
        Expr::Field { field, object } => format!("{}{}", dotted(object), field.name),
        Expr::Concat(parts) => all(parts, "+"),
        Expr::Either(values) if values.len() == 1 => one(&values[0]),
        Expr::Either(values) => format!("({})", all(values, "|")),
        Expr::List(items) => format!("[{}]", all(items, ",")),
        Expr::Item(list) => format!("item({})", one(list)),
        Expr::After(call) => format!("after({})", one(call)),
        Expr::Lambda { results, .. } => format!("->{}", all(results, "|")),
        Expr::MethodRef { method, receiver } => format!("{}::{}", dotted(receiver), method.name),
        Expr::Derived(operands) => format!("op({})", all(operands, ",")),
        Expr::Record(_) | Expr::Entry(..) | Expr::OrDefault(..) => unreachable!("Java has none"),
        Expr::Call(call) => {
            let args: Vec<ExprId> = call.args.iter().map(|arg| arg.value).collect();
            format!("{}{}({})", dotted(&call.receiver), call.callee.name, all(&args, ","))
        }
    }
}

/// The writes and then the results of the member with this name.
fn outline(fixture: &str, member: &str) -> String {
    let project = Project::bind(fixture);
    let summary = &project.files[0].summary;
    let body = summary.bodies.iter().find(|body| project.name(body.member) == member).expect("the member has a body");
    let writes =
        body.writes.iter().map(|write| format!("{}={}", project.name(write.field), show(summary, write.value, &[])));
    writes.chain(body.returns.iter().map(|value| show(summary, *value, &[]))).collect::<Vec<_>>().join("; ")
}

fn check(body: &str, expected: &str) {
    let fixture =
        format!("class A {{ static String BASE; String own; Object f(String p, int n, boolean b) {{ {body} }} }}");
    assert_eq!(outline(&fixture, "A#f(String,int,boolean)"), expected);
}

#[test]
fn a_local_is_its_last_value() {
    check(r#"String u = "a"; u = BASE; u += "/" + own; return u + p;"#, "BASE+'/'+this.own+$p");
    check(r#"return n + 1 + "x" + 2;"#, "op($n,'1')+'x'+'2'");
    check(
        r#"own = p; A.BASE = "b"; return java.util.jar.JarFile.MANIFEST_NAME;"#,
        "A#own=$p; A#BASE='b'; 'META-INF/MANIFEST.MF'",
    );
}

#[test]
fn paths_that_join_give_either_value() {
    check(r#"String u = "a"; if (b) u = "b"; return u;"#, "('b'|'a')");
    check(r#"String u = "a"; if (b) { u = "b"; throw new Error(); } return u;"#, "'a'");
    check(r#"String u = "a"; switch (n) { case 1: u = "b"; break; default: u = "c"; } return u;"#, "('b'|'c')");
    check(r#"return switch (n) { case 1 -> "a"; default -> { String u = "b"; yield u; } };"#, "('a'|'b')");
    check(r#"String u; try { u = p; } catch (Error e) { u = "b"; } return u;"#, "($p|'b')");
}

#[test]
fn a_loop_feeds_back_only_what_it_assigns() {
    check(r#"String u = "a"; while (b) u += "x"; return u;"#, "('a'|…+'x')");
    check(
        r#"String u = "a"; for (String s : new String[] {"x", "y"}) own = u + s; return u;"#,
        "A#own='a'+item(['x','y']); 'a'",
    );
}

#[test]
fn a_call_that_stands_alone_changes_its_receiver() {
    check(
        r#"var s = new StringBuilder(); s.append("a").append(p); return s;"#,
        "after(<init>().append('a').append($p))",
    );
    check("p.chars().count(); return p;", "$p");
}

#[test]
fn lambdas_and_local_classes_see_the_locals_around_them() {
    check(r#"String u = "a"; return (java.util.function.UnaryOperator<String>) x -> u + x;"#, "->'a'+$x");
    let fixture = r#"class A { Object f() { String u = "a"; return new Object() { String g() { return u; } }; } }"#;
    assert_eq!(outline(fixture, "A.<anon:1>#g()"), "'a'");
}

#[test]
fn generated_members_have_bodies() {
    let fixture = r#"enum E { X("x"); E(String s) {} } record R(String url) { R { url = url + "/"; } }
        @lombok.Data @lombok.Builder class L { String url; }"#;
    for (member, expected) in [
        ("E#X", "E#X=<init>('x')"),
        ("R#<init>(String)", "R#url=$url+'/'"),
        ("R#url()", "this.url"),
        ("L#<init>(String)", "L#url=$url"),
        ("L#setUrl(String)", "L#url=$url"),
        ("L#builder()", "<init>()"),
        ("L.LBuilder#url(String)", "L#url=$url; this"),
        ("L.LBuilder#build()", "this"),
    ] {
        assert_eq!(outline(fixture, member), expected, "{member}");
    }
}
