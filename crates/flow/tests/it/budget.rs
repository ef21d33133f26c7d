//! Code that cannot be followed to its end gives holes, and no more values than are of use.

use crate::project::{check_main, texts};

/// A class with a member for each level.
fn levels(count: usize, member: impl Fn(usize, usize) -> String, rest: &str) -> String {
    format!("class A {{ {} {rest} }}", (0..count).map(|level| member(level, level + 1)).collect::<String>())
}

#[track_caller]
fn assert_open(code: &str, most: usize) {
    let texts = texts(code);
    assert!(texts.len() <= most, "{} values", texts.len());
    assert!(texts.iter().any(|text| text.contains('{')), "{texts:?}");
    assert!(texts.iter().all(|text| text.len() < 4000));
}

#[test]
fn cycles_are_holes() {
    check_main(r#"class A { static String X = A.Y + "x", Y = A.X + "y"; }"#, "Out.send(A.X);", "{X}yx");
    let recursive = r#"class A { static String f(String s) { return Out.flag() ? s : f(s + "x"); } }"#;
    check_main(recursive, r#"Out.send(A.f("a"));"#, "a | ax | {f}");
    check_main(r#"class A { String s = "a"; A() { s += "b"; } }"#, "Out.send(new A().s);", "a | {s}b");
}

#[test]
fn deep_methods_end_in_a_hole() {
    let member = |n, next| format!(r#"String f{n}(String s) {{ return f{next}(s + "x"); }}"#);
    assert_open(&levels(500, member, r#"String f500(String s) { return s; } void go() { Out.send(f0("")); }"#), 1);
}

#[test]
fn a_doubling_string_ends_in_a_hole() {
    let member = |n, next| format!("String f{n}() {{ return f{next}() + f{next}(); }}");
    assert_open(&levels(40, member, r#"String f40() { return "x"; } void go() { Out.send(f0()); }"#), 1);
}

#[test]
fn many_branches_end_in_a_hole() {
    let branches = r#"if (Out.flag()) s += "a"; else s += "b";"#.repeat(30);
    assert_open(&format!(r#"class A {{ void go() {{ String s = ""; {branches} Out.send(s); }} }}"#), 33);
}

#[test]
fn many_callers_end_in_a_hole() {
    let member = |n, next| {
        format!(
            "void f{next}(String s) {{ {} }}",
            (0..8).map(|i| format!("f{n}(s + {i});")).collect::<Vec<_>>().concat()
        )
    };
    assert_open(&levels(12, member, "void f0(String s) { Out.send(s); }"), 1_300);
}

#[test]
fn far_callers_do_not_crowd_out_near_ones() {
    let member = |n, next| format!("void f{next}(String s) {{ {} }}", format!("f{n}(s);").repeat(8));
    let ends = r#"void f0(String s) { Out.send(s); } void last() { f0("last"); }"#;
    assert!(texts(&levels(12, member, ends)).iter().any(|text| text == "last"));
}
