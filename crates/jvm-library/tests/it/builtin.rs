//! The built-in table, which also shows how the class files of a real compiler are read.

use seamline_jvm_library::Classpath;

use crate::outline::outline;

#[track_caller]
fn check(class: &str, expected: &[&str]) {
    let lines = outline(&Classpath::builtin(), class);
    for line in expected {
        assert!(lines.iter().any(|known| known == line), "no `{line}` in\n{}", lines.join("\n"));
    }
}

fn count(class: &str, text: &str) -> usize {
    outline(&Classpath::builtin(), class).iter().filter(|line| line.contains(text)).count()
}

#[test]
fn generic_signatures() {
    check("java.util.Map", &["public abstract Set<Map::Entry<K, V>> entrySet()", "member Entry"]);
    check("java.util.Map$Entry", &["public abstract static interface Entry<K, V>"]);
    check(
        "java.util.List",
        &["public static <E>List<E> of(E[]...)", "public default void sort(Comparator<? super E>)"],
    );
    check("java.util.Optional", &["public <X extends Throwable>T orElseThrow(Supplier<? extends X>) throws X"]);
    check("java.nio.file.Files", &["public static List<String> readAllLines(Path) throws IOException"]);
    check(
        "java.util.Collections",
        &["public static <T extends Object, Comparable<? super T>>T max(Collection<? extends T>)"],
    );
}

#[test]
fn constants() {
    check("java.lang.Long", &["public static final long MAX_VALUE = Integer(9223372036854775807)"]);
    check("java.lang.Character", &["public static final char MAX_VALUE = Char(65535)"]);
    check("java.lang.Math", &[r#"public static final double PI = Printed("3.141592653589793")"#]);
    check(
        "java.lang.Float",
        &[
            r#"public static final float MAX_VALUE = Printed("3.4028235E38")"#,
            r#"public static final float NEGATIVE_INFINITY = Printed("-Infinity")"#,
        ],
    );
    check(
        "org.springframework.http.MediaType",
        &[r#"public static final String APPLICATION_JSON_VALUE = String("application/json")"#],
    );
}

#[test]
fn enums_records_and_inner_classes() {
    check("java.time.DayOfWeek", &["enum DayOfWeek MONDAY", "public static DayOfWeek[] values()"]);
    let record = outline(&Classpath::builtin(), "jdk.net.UnixDomainPrincipal");
    assert_eq!(
        record[..3],
        [
            "public final record UnixDomainPrincipal : Record",
            "private final UserPrincipal user",
            "private final GroupPrincipal group"
        ]
    );
    check("java.util.concurrent.locks.AbstractQueuedSynchronizer$ConditionObject", &["public void <init>()"]);
}

#[test]
fn a_hidden_superclass_stands_in_for_bridges() {
    assert_eq!(count("java.lang.StringBuilder", " length()"), 0);
    assert_eq!(count("java.lang.StringBuilder", " append(char)"), 1);
    check("java.lang.AbstractStringBuilder", &["public int length()"]);
}

#[test]
fn only_exported_classes_are_there() {
    assert_eq!(count("jdk.internal.misc.Unsafe", ""), 0);
    assert_eq!(count("java.util.HashMap", "member Node"), 0);
    check("sun.misc.Unsafe", &["public final class Unsafe"]);
}

#[test]
fn older_releases_add_what_was_dropped() {
    check("java.lang.Thread", &["public final void suspend()", "public final boolean isVirtual()"]);
    check("java.lang.Compiler", &["public static void enable()"]);
    check("org.springframework.data.repository.CrudRepository", &["public default T findOne(ID)"]);
    assert_eq!(count("org.springframework.data.repository.PagingAndSortingRepository", "CrudRepository<T, ID>"), 1);
    assert_eq!(count("org.springframework.web.util.UriComponentsBuilder", " fromHttpUrl(String)"), 1);
    let adapter = "org.springframework.security.config.annotation.web.configuration.WebSecurityConfigurerAdapter";
    check(adapter, &["protected void configure(HttpSecurity) throws Exception"]);
    check("javax.persistence.EntityManager", &["public abstract <T>T find(Class<T>, Object)"]);
}

#[test]
fn an_older_overload_never_takes_a_call_from_a_newer_one() {
    assert_eq!(count("org.springframework.http.ResponseEntity", " status(HttpStatusCode)"), 1);
    assert_eq!(count("org.springframework.http.ResponseEntity", " status(HttpStatus)"), 0);
    assert_eq!(count("org.springframework.data.repository.CrudRepository", " save(S)"), 1);
}

#[test]
fn a_module_exports_what_it_requires_transitively() {
    let packages = Classpath::builtin().module_exports("java.sql");
    let has = |package: &str| packages.iter().any(|known| known == package);
    assert!(has("java.sql") && has("java.util.logging") && has("org.w3c.dom"));
    assert!(!has("java.util") && !has("com.sun.org.apache.xpath.internal"));
    assert!(Classpath::builtin().module_exports("no.such.module").is_empty());
}
