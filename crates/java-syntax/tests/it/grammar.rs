//! The tree that valid Java gives, by topic.

use expect_test::{Expect, expect};
use seamline_java_syntax::Mode;

use crate::{describe, describe_body};

fn file(text: &str, expected: &Expect) {
    expected.assert_eq(describe(text, Mode::Full).trim_end());
}

fn body(statements: &str, expected: &Expect) {
    expected.assert_eq(describe_body(statements).trim_end());
}

fn declarations(text: &str, expected: &Expect) {
    expected.assert_eq(describe(text, Mode::Declarations).trim_end());
}

#[test]
fn compilation_units() {
    file(
        "@A package a.b; import c.D; import static c.D.*; import module e.f; import module.G;",
        &expect![[r#"
        (package a.b @A)
        (single c.D)
        (staticondemand c.D)
        (module e.f)
        (single module.G)"#]],
    );
    file("import a.B; @B open module c.d { requires e; }", &expect!["(single a.B)"]);
    file("int n; class B {} void main() {}", &expect!["(class (field n int) (class B) (method main void block))"]);
    file(
        r"\u0063lass Gr\u00f6\uu00dfe \u007b int \ud835\udc65; // \u000a int y€; }",
        &expect!["(class Größe (field 𝑥 int) (field y€ int))"],
    );
}

#[test]
fn type_declarations() {
    file(
        "sealed interface A<T extends B & C> extends D permits E {} non-sealed class E extends F implements A {}",
        &expect![[r#"
            (interface A [sealed] [(T B C)] (implements D) (permits E))
            (class E [non_sealed] (extends F) (implements A))"#]],
    );
    file(
        "record P<T>(@A T x, int... y) { P {} }",
        &expect!["(record P [T] [(x [@A] T) (...y (array int))] (compactconstructor P void block))"],
    );
    file(
        "enum E { @A X, Y(1) { void f() {} },; E() {} }",
        &expect![
            "(enum E (constant X [@A]) (constant Y [int:1] (anonymous (method f void block))) (constructor E void block))"
        ],
    );
    file(
        "@interface A { int[] v() default {1}; B b() default @B(c = 2); }",
        &expect!["(annotation A (method v (array int) (default ({} int:1))) (method b B (default (@B [c int:2]))))"],
    );
}

#[test]
fn members() {
    file(
        "class A { int a, b[] = {}; static {} <T> @B T f(A this, T... t)[] throws X, Y; A(O O.this) {} }",
        &expect![
            "(class A [(field a int) (field b (array int) {})] (static block) (method f [@B] [T] (array T) [(...t (array T))] (throws X Y)) (constructor A void block))"
        ],
    );
    file(
        "class A { a.@B C<@B ? extends @B D>.E<?> @B [] f(int @B ... x); }",
        &expect!["(class A (method f (array (. a (C (?extends D)) (E ?))) [(...x (array int))]))"],
    );
}

#[test]
fn contextual_keywords_as_names() {
    file(
        "class record { record record; sealed sealed; var var() { yield(1); yield = _ - non-sealed; when when; } }",
        &expect![
            "(class record (field record record) (field sealed sealed) (method var var (block (call yield [int:1]) (= yield [_ subtract non subtract sealed]) (local when when))))"
        ],
    );
}

#[test]
fn precedence() {
    body(
        "x = a || b && c | d ^ e & f == g < h << i + j * -k;",
        &expect![
            "(= x [a or [b and [c bitor [d bitxor [e bitand [f equal [g less [h shiftleft [i add [j multiply (minus k)]]]]]]]]]])"
        ],
    );
    body("x = a - b + c * d - (e - f);", &expect!["(= x [a subtract b add [c multiply d] subtract [e subtract f]])"]);
    body(
        "x >>>= a >> b >= c ? d : e ? f : g;",
        &expect!["(unsignedshiftright= x (?: [[a shiftright b] greaterorequal c] d (?: e f g)))"],
    );
    body(
        "x = !a instanceof B<?> b && c++ > 0;",
        &expect!["(= x [(instanceof (not a) (is (B ?) b)) and [(step c) greater int:0]])"],
    );
}

#[test]
fn angle_brackets() {
    body("a<b, c<d>> e; f(a < b, c > d);", &expect!["(local e (a b (c d))) (call f [[a less b] [c greater d]])"]);
    body(
        "f(a < b, List<C>::new, int[]::clone, a.b::<C>d);",
        &expect!["(call f [[a less b] (::new (type (List C))) (::clone (type (array int))) (::d (.b a) (<> C))])"],
    );
    body("a.<B>c(); new <A>B<>() {};", &expect!["(call c a (<> B)) (new<> (<> A) B anonymous)"]);
}

#[test]
fn casts_and_lambdas() {
    body(
        "f((a) - b, (int) -b, (a) b, (a & b) + c, (A & B) () -> c);",
        &expect![
            "(call f [[a subtract b] (cast int (minus b)) (cast a b) [[a bitand b] add c] (cast (& A B) (-> c))])"
        ],
    );
    body(
        "f(a -> b -> c, (a, _) -> {}, (var a, final int... b) -> c, d ? e -> f : g -> h);",
        &expect![
            "(call f [(-> [(a inferred)] (-> [(b inferred)] c)) (-> [(a inferred) (_ inferred)] block) (-> [(a inferred) (...b [final] (array int))] c) (?: d (-> [(e inferred)] f) (-> [(g inferred)] h))])"
        ],
    );
}

#[test]
fn primaries() {
    body(
        "f(a.B.class, int[].class, B.this.c, B.super.d(), super::e, a.new B(), g[0].h);",
        &expect![
            "(call f [(classof (. a B)) (classof (array int)) (.c (this B)) (call d (super B)) (::e super) (new a B) (.h (index g int:0))])"
        ],
    );
    body("check(); a.super(1); <T>this();", &expect!["(call check) (super() a [int:1]) (this() (<> T))"]);
    body(
        "f(new int[1][], new A[][] {{b}, {}});",
        &expect!["(call f [(new (array (array int)) [int:1]) (new (array (array A)) ({} ({} b) {}))])"],
    );
    body(
        r"f(0xFF, 1_0L, 0x1p-2f, .5, 1e+3, 2f, 0xe+1, '\'', null);",
        &expect![[
            r#"(call f [int:0xFF long:1_0L float:0x1p-2f double:.5 double:1e+3 float:2f [int:0xe add int:1] char:'\'' null:null])"#
        ]],
    );
}

#[test]
fn statements() {
    body(
        "l: for (int i = 0, j; ; i++) for (var x : y) if (a) break l; else continue;",
        &expect![
            "(l: (for [[(local i int int:0) (local j int)]] [(step i)] (each (x inferred) y (if a (break l) continue))))"
        ],
    );
    body(
        "try (var a = b; c.d;) {} catch (final E | F e) {} finally { do ; while (a); }",
        &expect![
            "(try [(local a inferred b) (.d c)] block [(catch (e [final] (| E F)) block)] (finally (block (do ; a))))"
        ],
    );
    body(
        "record R() {} final class C {} enum E {} synchronized (a) { assert b : c; }",
        &expect!["(record R) (class C [final]) (enum E) (synchronized a (block (assert b c)))"],
    );
}

#[test]
fn switches() {
    body(
        "switch (a) { case 1, B: c(); default: } switch (a) { case (int) B -> c(); }",
        &expect![
            "(switch a (case: [int:1 B] [(call c)]) (case: [default])) (switch a (case-> [(cast int B)] [(call c)]))"
        ],
    );
    body(
        "x = switch (a) { case B b when c -> d; case null, default -> { yield (e); } };",
        &expect![
            "(= x (switch a (case-> [(is B b)] (when c) [(yield d)]) (case-> [null:null default] [(block (yield e))])))"
        ],
    );
    body(
        "switch (a) { case P(var b, Q(_), C _) when when(x -> y) -> throw e; }",
        &expect![
            "(switch a (case-> [(unpack P [(is inferred b) (unpack Q [any]) (is C _)])] (when (call when [(-> [(x inferred)] y)])) [(throw e)]))"
        ],
    );
}

#[test]
fn declarations_mode_skips_all_but_constants() {
    declarations(
        "class A { int a = (int) B.C + 1, b = f(), c[] = {1}; M d = new M<K, V>(), e = g < h, i = j > k; }",
        &expect![
            "(class A [(field a int [(cast int (.C B)) add int:1]) (field b int missing) (field c (array int) missing)] [(field d M missing) (field e M [g less h]) (field i M [j greater k])])"
        ],
    );
    declarations(
        "enum E { X(f()) { int y; }; @A(b = {1}) void f() { g(; } static { h(); } }",
        &expect!["(enum E (constant X anonymous) (method f [(@A [b ({} int:1)])] void block) (static block))"],
    );
}
