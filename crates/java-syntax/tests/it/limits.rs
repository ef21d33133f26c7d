//! Very long and very deep input.

use bumpalo::Bump;
use seamline_java_syntax::ast::MAX_DEPTH;
use seamline_java_syntax::{Mode, parse};

use crate::invariants;
use crate::tree::Node;

/// The depth of the tree, and whether all was read.
fn measure(members: &str) -> (usize, bool) {
    fn depth(node: &Node) -> usize {
        // The printed form wraps arguments and parameters in lists, which are no level of the tree.
        usize::from(!node.label.is_empty()) + node.children().iter().map(depth).max().unwrap_or(0)
    }
    let text = format!("class A {{ {members} }}");
    let worker = std::thread::Builder::new().stack_size(256 << 20).spawn(move || {
        invariants::check(&text);
        let arena = Bump::new();
        let unit = parse(&arena, &text, Mode::Full);
        (depth(&Node::of(&unit, &text)), unit.unread.is_empty())
    });
    worker.expect("a thread starts").join().expect("no panic")
}

#[test]
fn long_code_is_read_whole() {
    for statement in [
        format!("a{};", ".b(c)".repeat(2_000)),
        format!("a = b{};", " + c.d()".repeat(5_000)),
        format!("{} c();", "if (a) b(); else ".repeat(2_000)),
        format!("f({}c);", "a < b, ".repeat(20_000)),
    ] {
        assert!(measure(&format!("{{ {statement} }}")).1, "{}", &statement[..30]);
    }
}

#[test]
fn no_tree_is_deeper_than_the_limit() {
    let times = MAX_DEPTH as usize + 500;
    for (before, open, middle, close, after) in [
        ("int a = ", "(", "b", ")", ";"),
        ("int a = ", "- ", "b", "", ";"),
        ("int a = ", "f(", "b", ")", ";"),
        ("int a = ", "", "b", ".c()", ";"),
        ("int a = ", "(", "b", ".c.d.e)", ";"),
        ("int a = ", "b ? c : ", "d", "", ";"),
        ("int a = ", "b -> ", "c", "", ";"),
        ("int a = ", "(B) ", "c", "", ";"),
        ("int a = ", "", "b", " instanceof C", ";"),
        ("int a = ", "{", "b", "}", ";"),
        ("int a = b instanceof ", "C(", "D d", ")", ";"),
        ("", "A<", "B", ">[]", " c;"),
        ("", "", "int", "[]", " a;"),
        ("", "class B {", "", "}", ""),
        ("", "@A(", "1", ")", " int b;"),
        ("{", "if (a) b(); else ", ";", "", "}"),
        ("", "{", "", "}", ""),
        ("", "{", "", "", ""),
    ] {
        let (depth, is_whole) = measure(&[before, &open.repeat(times), middle, &close.repeat(times), after].concat());
        assert!(depth <= MAX_DEPTH as usize && !is_whole, "{open}{middle}{close}: {depth}, {is_whole}");
    }
}
