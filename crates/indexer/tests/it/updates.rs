//! What each kind of edit makes an update do. Every update here is also compared with a fresh index.

use std::fs::{self, File};
use std::time::{Duration, SystemTime};

use seamline_indexer::{Options, Update};
use seamline_model::Generation;

use crate::project::{Project, indexer, pom};

const FILES: [(&str, &str); 4] = [
    ("Cart.java", "class Cart { void add(long n) {} void clear() {} }"),
    ("Adder.java", "class Adder { void run(Cart cart) { cart.add(1); } }"),
    ("Clearer.java", "class Clearer { void run(Cart cart) { cart.clear(); } }"),
    ("schema.sql", "CREATE TABLE run (id INT);"),
];

/// Changed, removed and rebound files.
fn work(update: &Update) -> [usize; 3] {
    [update.changed, update.removed, update.rebound]
}

fn set_time(project: &Project, path: &str, time: SystemTime) {
    let file = File::options().write(true).open(project.path(path));
    file.and_then(|file| file.set_modified(time)).expect("a new time");
}

#[test]
fn a_body_edit_binds_one_file() {
    let project = Project::indexed(&FILES);
    project.write("Cart.java", "class Cart {\n void add(long n) { clear(); }\n void clear() {} }");
    assert_eq!(project.changed_files(), ["Cart.java"]);
    assert_eq!(work(&project.update()), [1, 0, 0]);
    assert_eq!(project.callers("Cart.java", "Cart#clear()"), ["Cart#add(long)", "Clearer#run(Cart)"]);
    assert!(project.changed_files().is_empty());
}

#[test]
fn a_new_overload_binds_only_the_users_of_its_name() {
    let project = Project::indexed(&FILES);
    project.write("Cart.java", "class Cart { void add(long n) {} void add(int n) {} void clear() {} }");
    assert_eq!(work(&project.update()), [1, 0, 1]);
    assert_eq!(project.callers("Cart.java", "Cart#add(int)"), ["Adder#run(Cart)"]);
}

#[test]
fn a_type_that_goes_and_comes_back_takes_its_edges_along() {
    let project = Project::indexed(&FILES);
    project.remove("Cart.java");
    assert_eq!(work(&project.update()), [0, 1, 2]);
    assert!(project.callers("Cart.java", "Cart#clear()").is_empty());
    project.write("Cart.java", FILES[0].1);
    assert_eq!(work(&project.update()), [1, 0, 2]);
    assert_eq!(project.callers("Cart.java", "Cart#clear()"), ["Clearer#run(Cart)"]);
}

#[test]
fn an_unchanged_tree_is_not_written_to() {
    let project = Project::new(&FILES);
    for (path, _) in FILES {
        // Far from now, so that the stamps can be trusted. A time in the past would yield to the time of change.
        set_time(&project, path, SystemTime::now() + Duration::from_mins(1));
    }
    project.update();
    let log_size = || {
        let files = project.path(".seamline").read_dir().unwrap().map(Result::unwrap);
        files.map(|file| file.metadata().unwrap().len()).sum::<u64>()
    };
    let before = log_size();
    assert_eq!(project.update(), Update { generation: Generation(1), ..Update::default() });
    assert_eq!(log_size(), before);
    project.write("Cart.java", FILES[0].1);
    assert_eq!(project.update(), Update { generation: Generation(1), ..Update::default() });
}

#[test]
fn an_edit_that_keeps_size_and_time_is_seen_if_it_is_recent_or_named() {
    let whole_seconds = SystemTime::now().duration_since(SystemTime::UNIX_EPOCH).unwrap().as_secs();
    let coarse_now = SystemTime::UNIX_EPOCH + Duration::from_secs(whole_seconds + 1);
    let named = ["A.java".to_owned()];
    for (time, touched) in [(coarse_now, &[][..]), (coarse_now + Duration::from_mins(1), &named[..])] {
        let project = Project::new(&[("A.java", "class A { int a; }")]);
        set_time(&project, "A.java", time);
        project.update();
        project.write("A.java", "class A { int b; }");
        set_time(&project, "A.java", time);
        assert_eq!(project.update_with(&Options { touched, ..Options::default() }).changed, 1);
    }
}

#[test]
fn a_module_is_bound_again_when_it_gains_a_dependency() {
    let cart = "a/src/main/java/Cart.java";
    let project = Project::indexed(&[
        ("a/pom.xml", &pom("a", &[])),
        (cart, FILES[0].1),
        ("b/pom.xml", &pom("b", &[])),
        ("b/src/main/java/Clearer.java", FILES[2].1),
    ]);
    project.write(cart, "class Cart { void clear(int... all) {} }");
    assert_eq!(work(&project.update()), [1, 0, 0]);
    project.write("b/pom.xml", &pom("b", &["a"]));
    assert_eq!(project.changed_files(), ["b/pom.xml"]);
    assert_eq!(work(&project.update()), [1, 0, 0]);
    assert_eq!(project.callers(cart, "Cart#clear(int[])"), ["Clearer#run(Cart)"]);
}

#[test]
fn lombok_settings_and_ignore_rules_take_effect() {
    let project = Project::indexed(&[
        ("model/Cart.java", "@lombok.Getter class Cart { int size; }"),
        ("Sizer.java", "class Sizer { int run(Cart cart) { return cart.size(); } }"),
    ]);
    project.write("model/lombok.config", "lombok.accessors.fluent = true");
    assert_eq!(work(&project.update()), [1, 0, 1]);
    assert_eq!(project.callers("model/Cart.java", "Cart#size()"), ["Sizer#run(Cart)"]);
    project.write(".gitignore", "model/");
    assert_eq!(work(&project.update()), [0, 1, 1]);
}

#[test]
fn an_application_class_makes_its_module_a_service() {
    let project = Project::indexed(&[("pom.xml", &pom("a", &[])), ("src/main/java/Cart.java", FILES[0].1)]);
    let service = || project.snapshot().layout().module(".").unwrap().service.clone();
    assert_eq!(service(), None);
    let application = "@org.springframework.boot.autoconfigure.SpringBootApplication class App {}";
    project.write("src/main/java/App.java", application);
    assert_eq!(work(&project.update()), [1, 0, 0]);
    assert_eq!(service().as_deref(), Some("a"));
}

#[test]
fn a_moved_root_keeps_its_index() {
    let project = Project::indexed(&FILES);
    let parent = tempfile::tempdir().unwrap();
    let moved = parent.path().join("moved");
    let Project { dir, indexer: first, .. } = project;
    drop(first);
    fs::rename(dir.path(), &moved).unwrap();
    let update = indexer(&moved, &moved.join(".seamline")).update(&Options::default()).unwrap();
    assert_eq!(work(&update), [0, 0, 0]);
}

#[test]
fn source_is_given_only_while_it_is_what_was_indexed() {
    let project = Project::indexed(&FILES);
    let snapshot = project.snapshot();
    let entry = snapshot.entry("Cart.java").unwrap().unwrap();
    assert_eq!(project.indexer.source(&snapshot, &entry).as_deref(), Some(FILES[0].1));
    project.write("Cart.java", "class Cart {}");
    assert_eq!(project.indexer.source(&snapshot, &entry), None);
}
