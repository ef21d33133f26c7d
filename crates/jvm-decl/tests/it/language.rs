//! What the language itself declares.

use seamline_jvm_decl::{ImportKind, LombokConfig, Unit, declare};

use crate::outline::{assert_lines, outline};

fn unit(source: &str) -> Unit {
    declare("src/Hello.java", source, &LombokConfig::default())
}

#[track_caller]
fn check(source: &str, expected: &str) {
    assert_lines(outline(&unit(source)), expected);
}

#[test]
fn a_class_keeps_its_members_in_source_order() {
    check(
        "public class Shelf<T extends Item & Comparable<T>> extends Store<T> implements a.b.Sized {
            int count, rows[];
            static { count = 1; }
            protected <R> List<? super R> map(Mapper<? extends T, R> mapper, int... at) throws Jam { return null; }
            private class Row { Row(int index) {} }
            protected static class Empty {}
        }",
        "public class Shelf<T extends Item & Comparable<T>> : Store<T>, a.b.Sized
        int count
        int[] rows
        protected <R>List<? super R> map(Mapper<? extends T, R> mapper, int[] at...) throws Jam
        ~ public <init>()
        private class Row
        <init>(int index)
        protected static class Empty
        ~ protected <init>()",
    );
}

#[test]
fn members_of_an_interface_have_implicit_modifiers() {
    check(
        "interface Port {
            int LIMIT = 3;
            void open();
            default void close() {}
            static Port any() { return null; }
            private void log() {}
            class Closed {}
            @interface Named { String value() default \"port\"; }
        }",
        r#"abstract interface Port
        public static final int LIMIT = 3
        public abstract void open()
        public default void close()
        public static Port any()
        private void log()
        public static class Closed
        ~ public <init>()
        public abstract static annotation Named : java.lang.annotation/Annotation
        public abstract String value() default "port""#,
    );
}

#[test]
fn an_enum_gets_its_static_methods() {
    check(
        "enum Size { SMALL(1), LARGE(2) { int cost() { return 9; } }; Size(int weight) {} }
        enum Unit { ONE }",
        "sealed enum Size : java.lang/Enum<Size>
        public static final Size SMALL
        public static final Size LARGE
        private <init>(int weight)
        ~ public static Size[] values()
        ~ public static Size valueOf(java.lang/String name)
        final enum Unit : java.lang/Enum<Unit>
        public static final Unit ONE
        ~ public static Unit[] values()
        ~ public static Unit valueOf(java.lang/String name)
        ~ private <init>()",
    );
}

#[test]
fn a_record_gets_the_members_that_it_does_not_write() {
    check(
        "public record Line(@Named String sku, int... counts) {
            static int made;
            Line(String sku) { this(sku, 1); }
            public String sku() { return sku; }
            public int hashCode() { return 1; }
        }",
        "public final record Line : java.lang/Record
        private final String sku
        private final int[] counts
        static int made
        <init>(String sku)
        public String sku()
        public int hashCode()
        ~ public <init>(@Named String sku, int[] counts...)
        ~ public int[] counts()
        ~ public final java.lang/String toString()
        ~ public final boolean equals(java.lang/Object o)",
    );
}

#[test]
fn a_written_canonical_constructor_is_not_repeated() {
    let constructors = |source| outline(&unit(source)).into_iter().filter(|line| line.contains("<init>"));
    assert_lines(constructors("record Id(List<String> parts) { Id {} }"), "<init>(List<String> parts)");
    assert_lines(
        constructors("record Id(String text) { Id(java.lang.String text) {} }"),
        "<init>(java.lang.String text)",
    );
}

#[test]
fn only_constant_variables_keep_their_values() {
    check(
        r#"interface K {
            String PATH = Api.ROOT + "/a\t" + (1 + 0x10) + 'c';
            long NEGATIVE = -5L;
            double SMALL = 1e-5, PLAIN = -2f;
            boolean ON = true;
            int SHIFTED = 1 << 3;
            String CALLED = "a" + name();
            Size SIZE = Size.SMALL;
        }"#,
        r#"abstract interface K
        public static final String PATH = (Api.ROOT + "/a\t" + (1 + 16) + char 99)
        public static final long NEGATIVE = -5
        public static final double SMALL = 1.0E-5
        public static final double PLAIN = -2.0
        public static final boolean ON = true
        public static final int SHIFTED = other
        public static final String CALLED
        public static final Size SIZE"#,
    );
}

#[test]
fn annotations_keep_their_arguments() {
    check(
        r#"interface A { @web.Get(path = {"/a", B}, on = @Verb(GET), type = int[].class) void f(@Var("id") long id); }"#,
        r#"abstract interface A
        @web.Get(path={"/a", B}, on=@Verb(value=GET), type=int[].class) public abstract void f(@Var(value="id") long id)"#,
    );
}

#[test]
fn a_compact_source_file_is_named_by_its_path() {
    check(
        "void main() {}",
        "final class Hello
        void main()
        ~ <init>()",
    );
}

#[test]
fn a_unit_has_its_package_and_imports() {
    let unit = unit("package a.b; import java.util.*; import static a.B.c; import module java.sql; class C {}");
    let imports: Vec<_> = unit.imports.iter().map(|import| (import.kind, import.path.as_str())).collect();
    assert_eq!(unit.package, "a.b");
    assert_eq!(
        imports,
        [(ImportKind::OnDemand, "java.util"), (ImportKind::StaticSingle, "a.B.c"), (ImportKind::Module, "java.sql")]
    );
}

#[test]
fn generated_members_lie_at_their_origin() {
    let unit = unit("\n@lombok.With\nrecord Point(\n  int x,\n  int y) {}");
    let lines = unit.types[0].methods.iter().map(|method| format!("{} {}", method.name, method.extent.line));
    assert_lines(lines, "<init> 2\nx 4\ny 5\ntoString 2\nequals 2\nhashCode 2\nwithX 4\nwithY 5");
}
