//! What parses whole, and what an error costs.

use seamline_kotlin_syntax::ast::Declaration;
use seamline_kotlin_syntax::parse;

const VALID: &str = r#"@file:JvmName("All")
package a.`in`.b
import a.b.*; import c.D as E
/* a /* nested */ comment */
typealias Handler<T> = suspend T.(count: Int) -> Unit
class A { fun f() = 1 }
fun interface B<in T, out R> where R : Any { operator fun invoke(it: T): R }
@JvmInline value class C private constructor(@get:[X Y] val raw: UInt = 1u,) : B<Int, Int> by lazy({ 1 }) { init {} }
enum class D(val n: Int) { ONE(1) { override fun f() {} }, @X TWO(2), ; open fun f() {} }
val <T> List<T>?.second: T? get() = this?.get(1)
var count = 0
    private set
context(log: Log) fun (() -> Unit).twice(vararg data: Int, open: Boolean) {
    val (a, _) = "x${ if (a < b) "${'"'}" else """\$c""" }$this" to $$"$a $$b"
    outer@ for (i in 0..<9 step 2) do continue@outer while (i !in a && b >= 1e-3)
    when (val x = f<List<Int>>(*data, open = true) { it!! }) {
        is A, !is B -> if (x) return
        in 1..2 if x > 1 -> { y: Int -> y }
        else -> x[0] += -1
    }
    a
        ?.b()
        ?: try { throw object : E() {} } catch (e: E) { Map<A, B>::size } finally { fun(x: Int) = x as? C }
}
"#;

#[test]
fn valid_code_parses_whole() {
    let file = parse(VALID, false);
    assert_eq!(file.unread, []);
    assert_eq!((file.imports.len(), file.declarations.len()), (2, 8));
}

#[test]
fn an_error_costs_its_statement_or_its_member() {
    let text = "class A {\n  fun a() {\n    x = = 1\n    y()\n  }\n  fun ] b\n  fun c() {}\n}\nfun d() {}";
    let file = parse(text, false);
    let unread: Vec<_> = file.unread.iter().map(|it| &text[it.span.start as usize..it.span.end as usize]).collect();
    assert_eq!(unread, ["x = = 1", "fun ] b"]);
    assert!(matches!(&file.declarations[..], [Declaration::Class(class), _] if class.members.len() == 2));
}

#[test]
fn only_a_script_has_statements_at_the_top() {
    assert_eq!([true, false].map(|is_script| parse("println(1)", is_script).unread.len()), [0, 1]);
}

#[test]
fn any_cut_of_valid_code_leaves_ordered_ranges_within_the_text() {
    let cuts = (0..VALID.len()).flat_map(|at| [VALID[..at].to_owned(), [&VALID[..at], &VALID[at + 1..]].concat()]);
    for text in cuts {
        let ends: Vec<u32> = parse(&text, false).unread.iter().flat_map(|it| [it.span.start, it.span.end]).collect();
        assert!(ends.is_sorted() && ends.iter().all(|end| *end as usize <= text.len()), "{text}");
    }
}

#[test]
fn what_nests_too_deeply_is_left_unread() {
    let check = || {
        for part in ["(", "{", "a<", "a.", "-", "if (a) ", "@A(", "\"${", "a + ", "{ (a"] {
            assert_ne!(parse(&format!("fun f() {{ {} }}", part.repeat(5_000)), false).unread, [], "{part}");
        }
    };
    let thread = std::thread::Builder::new().stack_size(256 << 20).spawn(check).expect("a thread");
    thread.join().expect("no panic");
}
