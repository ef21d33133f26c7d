//! Classes from jars: their order, sharing and laziness, and what happens when one is broken.

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use seamline_jvm_library::{Classpath, Jars, TableBuilder};
use tempfile::TempDir;

use crate::class_writer::{Class, PRIVATE, PROTECTED, PUBLIC, STATIC, SYNTHETIC, write_jar};
use crate::outline::{key, outline};

struct Cache {
    folder: TempDir,
    jars: Jars,
}

impl Cache {
    fn new() -> Self {
        Self { folder: TempDir::new().unwrap(), jars: Jars::default() }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn put(&self, name: &str, entries: &[(&str, Vec<u8>)]) -> &Self {
        write_jar(&self.path(name), entries);
        self
    }

    fn classpath(&self, names: &[&str]) -> Classpath {
        let paths = names.iter().map(|name| self.path(name)).collect();
        self.jars.classpath(move || paths)
    }
}

/// A class that is told from its namesakes by its one method.
fn marked(name: &str, method: &str) -> Vec<u8> {
    Class::new(name).method(PUBLIC, method, "()V", None).bytes()
}

fn inner_class() -> Vec<u8> {
    Class::new("p/$Box$Lid")
        .member(PROTECTED, "p/$Box", "Lid")
        .member(PUBLIC | STATIC, "p/$Box$Lid", "Hinge")
        .member(PRIVATE, "p/$Box$Lid", "Secret")
        .string_constant("TEXT", b"a\xC0\x80\xC3\xA9\xED\xA0\xBD\xED\xB8\x80")
        .method(PUBLIC, "<init>", "(Lp/$Box;I)V", None)
        .method(PUBLIC, "<init>", "(Lp/$Box;Ljava/lang/Object;)V", Some("(TT;)V"))
        .method(PUBLIC, "<init>", "(Lp/$Box;Ljava/util/List;)V", Some("(Lp/$Box<TT;>;Ljava/util/List<TT;>;)V"))
        .method(0, "open", "(IJ[Lp/$Box$Lid$Hinge;)Lp/Top$Level;", None)
        .method(PUBLIC, "self", "()Lp/$Box$Lid;", Some("<L:Lp/$Box$Lid;>()Lp/$Box<TL;>.Lid;"))
        .method(PRIVATE, "hidden", "()V", None)
        .method(PUBLIC | SYNTHETIC, "access$0", "()V", None)
        .method(STATIC, "<clinit>", "()V", None)
        .bytes()
}

#[test]
fn a_class_is_declared_as_its_source_was() {
    let cache = Cache::new();
    let classpath = cache.put("a.jar", &[("p/$Box$Lid.class", inner_class())]).classpath(&["a.jar"]);
    assert_eq!(
        outline(&classpath, "p.$Box$Lid"),
        [
            "protected class Lid",
            r#"public static final String TEXT = String("a\0é😀")"#,
            "public void <init>(int)",
            "public void <init>(T)",
            "public void <init>(List<T>)",
            "Top$Level open(int, long, $Box::Lid::Hinge[])",
            "public <L extends $Box::Lid>$Box<L>::Lid self()",
            "member Hinge",
        ]
    );
}

#[test]
fn the_jdk_comes_first_then_jars_in_order_then_the_table() {
    let cache = Cache::new();
    cache.put("a.jar", &[("p/A.class", marked("p/A", "first"))]);
    let entries = ["p/A", "org/slf4j/Logger", "org/w3c/dom/Node"].map(|name| (format!("{name}.class"), name));
    cache.put("b.jar", &entries.each_ref().map(|(path, name)| (path.as_str(), marked(name, "second"))));
    let classpath = cache.classpath(&["a.jar", "b.jar"]);
    assert_eq!(outline(&classpath, "p.A")[1], "public void first()");
    assert_eq!(outline(&classpath, "org.slf4j.Logger")[1], "public void second()");
    assert_eq!(outline(&classpath, "org.w3c.dom.Node")[0], "public abstract interface Node");
    assert_eq!(outline(&classpath, "org.slf4j.Marker")[0], "public abstract interface Marker : Serializable");
    assert!(classpath.find(key("p.Missing")).is_none());
}

#[test]
fn a_class_of_the_jdk_needs_no_jars() {
    let classpath = Jars::default().classpath(|| panic!("the jars were listed"));
    assert_eq!(classpath.find(key("java.util.List")).unwrap().package, "java.util");
}

#[test]
fn classpaths_share_a_jar_until_it_changes() {
    let cache = Cache::new();
    cache.put("a.jar", &[("A.class", marked("A", "old"))]);
    let find = || cache.classpath(&["a.jar"]).find(key("A")).unwrap();
    assert!(Arc::ptr_eq(&find(), &find()));
    cache.put("a.jar", &[("A.class", marked("A", "new")), ("B.class", marked("B", "added"))]);
    assert_eq!(find().decl.methods[0].name, "new");
}

#[test]
fn a_multi_release_jar_gives_its_base_classes_first() {
    let entries = [
        ("META-INF/versions/11/p/A.class", marked("p/A", "versioned")),
        ("p/A.class", marked("p/A", "base")),
        ("META-INF/versions/21/p/A.class", marked("p/A", "versioned")),
        ("META-INF/versions/21/p/B.class", marked("p/B", "versioned")),
        ("BOOT-INF/classes/p/C.class", marked("p/C", "packed")),
    ];
    let cache = Cache::new();
    let classpath = cache.put("a.jar", &entries).classpath(&["a.jar"]);
    assert_eq!(outline(&classpath, "p.A")[1], "public void base()");
    assert_eq!(outline(&classpath, "p.B")[1], "public void versioned()");
    assert!(classpath.find(key("p.C")).or(classpath.find(key("BOOT-INF.classes.p.C"))).is_none());
}

#[test]
fn a_manifest_can_name_a_module() {
    let manifest = b"Manifest-Version: 1.0\r\nAutomatic-Module-Name: com.ven\r\n dor\r\n".to_vec();
    let entries = [("META-INF/MANIFEST.MF", manifest), ("com/vendor/A.class", marked("com/vendor/A", "run"))];
    assert_eq!(Cache::new().put("a.jar", &entries).classpath(&["a.jar"]).module_exports("com.vendor"), ["com.vendor"]);
}

#[test]
fn broken_jars_are_reported_and_passed_over() {
    let cache = Cache::new();
    fs::write(cache.path("1-html.jar"), "<html>Not found</html>").unwrap();
    cache.put("3-class.jar", &[("A.class", b"not a class".to_vec()), ("B.class", marked("B", "intact"))]);
    cache.put("4-good.jar", &[("A.class", marked("A", "good"))]);
    let classpath = cache.classpath(&["1-html.jar", "2-missing.jar", "3-class.jar", "4-good.jar"]);
    assert_eq!(outline(&classpath, "A")[1], "public void good()");
    assert_eq!(outline(&classpath, "B")[1], "public void intact()");
    let problems = cache.jars.problems();
    let paths: Vec<_> = problems.iter().map(|problem| problem.path.clone()).collect();
    assert_eq!(paths, ["1-html.jar", "2-missing.jar", "3-class.jar"].map(|name| cache.path(name)));
    assert!(problems[2].to_string().contains("3-class.jar: not a valid class file"), "{}", problems[2]);
}

#[test]
fn no_damage_to_a_jar_changes_a_class_unnoticed() {
    let cache = Cache::new();
    let intact = outline(&cache.put("a.jar", &[("A.class", marked("A", "run"))]).classpath(&["a.jar"]), "A");
    let bytes = fs::read(cache.path("a.jar")).unwrap();
    for position in 0..bytes.len() {
        let (name, mut damaged) = (format!("{position}.jar"), bytes.clone());
        damaged[position] ^= 0xFF;
        fs::write(cache.path(&name), damaged).unwrap();
        let found = outline(&cache.classpath(&[&name]), "A");
        assert!(found.is_empty() || found == intact, "byte {position}: {found:?}");
    }
}

#[test]
fn a_damaged_class_file_is_an_error_and_never_a_panic() {
    let read = |bytes: &[u8]| TableBuilder::default().add_library(bytes, true);
    let bytes = inner_class();
    for position in 0..bytes.len() {
        assert!(read(&bytes[..position]).is_err());
        for value in [0, 1, 7, b'$', b';', b'<', b'L', 0xC3, 0xFF] {
            let mut damaged = bytes.clone();
            damaged[position] = value;
            _ = read(&damaged);
        }
    }
    let deep = format!("({}I)V", "[".repeat(60_000));
    assert!(read(&Class::new("A").method(PUBLIC, "deep", &deep, None).bytes()).is_err());
}

#[test]
fn a_table_takes_supertypes_along_and_leaves_out_classes_that_lack_one() {
    let mut builder = TableBuilder::default();
    for (name, superclass, is_wanted) in [
        ("java/lang/Object", "java/lang/Object", false),
        ("p/Base", "java/lang/Object", false),
        ("p/Unused", "java/lang/Object", false),
        ("p/Wanted", "p/Base", true),
        ("p/Orphan", "q/Absent", true),
    ] {
        builder.add_library(&Class::extending(name, superclass).bytes(), is_wanted).unwrap();
    }
    let table = builder.finish().unwrap();
    assert_eq!(table.class_count, 3);
    assert_eq!(table.left_out, [("p/Orphan".to_owned(), "q/Absent".to_owned())]);
}
