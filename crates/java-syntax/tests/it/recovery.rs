//! What is kept of broken files, and what is reported as unread.

use expect_test::{Expect, expect};
use seamline_java_syntax::Mode;

use crate::{describe, describe_body};

fn file(text: &str, expected: &Expect) {
    expected.assert_eq(describe(text, Mode::Full).trim_end());
}

fn body(statements: &str, expected: &Expect) {
    expected.assert_eq(describe_body(statements).trim_end());
}

#[test]
fn half_typed_statements() {
    body(
        "a().b().
 int c = d();",
        &expect![[r#"
            (. (call b (call a))) (local c int (call d))
            ! line 1, expected a name: """#]],
    );
    body(
        "a.b(c,
 d();",
        &expect![[r#"
            (call b a [c missing]) (call d)
            ! line 1, expected `)`: "b(c,""#]],
    );
    body(
        "a(b)
 c();",
        &expect![[r#"
            (call a [b]) (call c)
            ! line 1, expected `;`: """#]],
    );
    body(
        "a
 b.c();",
        &expect![[r#"
            a (call c b)
            ! line 1, expected `;`: """#]],
    );
    body(
        "int a = ;
 if (b.) c();",
        &expect![[r#"
            (local a int missing) (if (. b) (call c))
            ! line 1, expected an expression: ""
            ! line 2, expected a name: """#]],
    );
    body(
        "a(b c, d()); e();",
        &expect![[r#"
        (call a [b]) (call e)
        ! line 1, expected `)`: "a(b c, d())""#]],
    );
    body(
        "if (a {
 b(); }",
        &expect![[r#"
            (if a (block (call b)))
            ! line 1, expected `)`: """#]],
    );
    body(
        "List<String a = b();
 c();",
        &expect![[r#"
            [List less String] (call c)
            ! line 1, expected `;`: "a = b();""#]],
    );
    body(
        "switch (a) { case : b(); case 1 c(); default: d(); }",
        &expect![[r#"
        (switch a (case: [missing] [(call b)]) (case: [default] [(call d)]))
        ! line 1, expected an expression: ""
        ! line 1, expected `:` or `->`: "case 1 c();""#]],
    );
}

#[test]
fn half_typed_members() {
    file(
        "class A {
 int a = b(
 String c;
 private D
 void e() {}
}",
        &expect![[r#"
            (class A (field a int (call b [missing])) (field c String) (method e void block))
            ! line 2, expected `)`: "b("
            ! line 4, expected a name: "private D""#]],
    );
    file(
        "class A extends {
 void a(int b, ) { c(); }
 @
 int d
 int e;
}",
        &expect![[r#"
            (class A (method a void [(b int)] (block (call c))) (field d int) (field e int))
            ! line 1, expected a type: "extends"
            ! line 2, expected a type: "(int b,"
            ! line 3, expected a name: "@"
            ! line 4, expected `;`: """#]],
    );
    file(
        "enum E {
 A
 B(1,
 C
 void d() {}
}",
        &expect![[r#"
            (enum E (constant A) (constant B [int:1 missing]) (constant C) (method d void block))
            ! line 3, expected `,` or `;`: "B(1,"
            ! line 4, expected `,` or `;`: """#]],
    );
    file(
        "package a.
import b.;
import c.D
class E {}",
        &expect![[r#"
            (package a)
            (single c.D)
            (class E)
            ! line 1, expected `;`: ".\nimport b.;"
            ! line 3, expected `;`: """#]],
    );
}

#[test]
fn unterminated_literals_and_comments() {
    file(
        r#"class A {
  void a() {
    b("c {);
    d();
  }
  char e = ';
  int f;
}"#,
        &expect![[r#"
            (class A (method a void (block (call b [missing]) (call d))) (field e char missing) (field f int))
            ! line 3, expected `)`: "b(\"c {);"
            ! line 6, unterminated character literal: "';""#]],
    );
    file(
        "class A {
  /** a
   * b
  int c;
}",
        &expect![[r#"
            (class A (field c int))
            ! line 2, unterminated comment: "/** a\n   * b""#]],
    );
    file(
        r#"class A {
  String a = """
  int b;
}"#,
        &expect![[r#"
            (class A (field a String missing) (field b int))
            ! line 2, unterminated text block: "\"\"\"""#]],
    );
}

#[test]
fn a_missing_closing_brace() {
    file(
        "class A {
  void a() {
    if (b) {
      c();
    d();
  }
  void e() {}
}",
        &expect![[r#"
            (class A (method a void (block (if b (block (call c))) (call d))) (method e void block))
            ! line 4, expected `}`: """#]],
    );
    file(
        "class A {
  class B {
    int c;
  int d;
}
class E {}",
        &expect![[r#"
            (class A (class B (field c int)) (field d int))
            (class E)
            ! line 3, expected `}`: """#]],
    );
    file(
        "class A {
  void a() {
    b(() -> {
      c();
    );
  }
  int d;
}",
        &expect![[r#"
            (class A (method a void (block (call b [(-> (block (call c)))]))) (field d int))
            ! line 4, expected `}`: """#]],
    );
    file(
        "class A {
  void a() {
    b();",
        &expect![[r#"
            (class A (method a void (block (call b))))
            ! line 3, expected `}`: """#]],
    );
}

#[test]
fn a_missing_opening_brace() {
    file(
        "class A {
  void a()
    int b = c();
  }
  int d;
}",
        &expect![[r#"
            (class A (method a void (block (local b int (call c)))) (field d int))
            ! line 2, expected `{`: """#]],
    );
}

#[test]
fn a_surplus_brace() {
    file(
        "class A {
  void a() {
    b(); }
    c();
  }
  }
  A() {}
}",
        &expect![[r#"
            (class A (method a void (block (call b) ; (call c))) (constructor A void block))
            ! line 3, unmatched `}`: "}"
            ! line 6, unmatched `}`: "}""#]],
    );
    file(
        "class A {
  int a;
}
}",
        &expect![[r#"
            (class A (field a int))
            ! line 4, unmatched `}`: "}""#]],
    );
}

#[test]
fn bad_indentation_elsewhere_is_not_taken_for_the_mistake() {
    file(
        "class A {\n   void a() {\n  }\n  void b() {\n    c();\n  int d;\n}",
        &expect![[r#"
        (class A (method a void block) (method b void (block (call c))) (field d int))
        ! line 5, expected `}`: """#]],
    );
    file(
        "class A {\n  void a() {\n   }\n  void b() {\n    c(); }\n    d();\n  }\n}",
        &expect![[r#"
        (class A (method a void block) (method b void (block (call c) ; (call d))))
        ! line 5, unmatched `}`: "}""#]],
    );
}

#[test]
fn members_that_may_be_misplaced_are_unread() {
    file(
        "class A { class B { int c; int d; }",
        &expect![[r#"
        (class A (class B (field c int) (field d int)))
        ! line 1, unbalanced braces: "{ class B { int c; int d; }""#]],
    );
    file(
        "class A { void b() {} } void c() {} }",
        &expect![[r#"
        (class A (method b void block))
        ! line 1, unbalanced braces: "class A { void b() {} } void c() {} }""#]],
    );
    file(
        "package a; class B {} void c() { d(); } class E {}",
        &expect![[r#"
            (package a)
            (class B)
            (class E)
            ! line 1, member outside a class: "void c() { d(); } class E {}""#]],
    );
}

#[test]
fn the_first_side_of_a_conflict_is_read() {
    file(
        "class A {
<<<<<<< ours
  void a() {
=======
  void b() {
>>>>>>> theirs
    c();
  }
}",
        &expect![[r#"
            (class A (method a void (block (call c))))
            ! line 2, merge conflict: "<<<<<<< ours"
            ! line 4, merge conflict: "=======\n  void b() {\n>>>>>>> theirs""#]],
    );
    file(
        "class A {
/*
=======
*/
}",
        &expect!["(class A)"],
    );
}

#[test]
fn binary_junk() {
    file(
        "\u{feff}class A {\n  \0\u{1}\u{fffd}`\n  int a;\n}",
        &expect![[r#"
        (class A (field a int))
        ! line 2, expected a type: "\0\u{1}�`""#]],
    );
}
