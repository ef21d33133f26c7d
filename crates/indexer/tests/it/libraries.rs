//! Jars as an input: they come, change, break and are hidden, while no file of the tree changes.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use seamline_workspace::Caches;
use tempfile::TempDir;

use crate::project::{Project, pom};

const TIMER: &str = "a/src/main/java/Timer.java";

/// A jar with the class `lib.Clock`, whose one method is `tick`.
fn write_jar(path: &Path, descriptor: &str) {
    let text = |text: &str| [&[1, 0, text.len() as u8], text.as_bytes()].concat();
    let pool =
        [text("lib/Clock"), vec![7, 0, 1], text("java/lang/Object"), vec![7, 0, 3], text("tick"), text(descriptor)];
    let words = |words: &[u16]| words.iter().flat_map(|word| word.to_be_bytes()).collect::<Vec<_>>();
    let (header, method) = (words(&[1, 2, 4, 0, 0]), words(&[1, 1, 5, 6, 0]));
    let class = [words(&[0xCAFE, 0xBABE, 0, 61, 7]), pool.concat(), header, method, words(&[0])].concat();

    let mut archive = rawzip::ZipArchiveWriter::new(File::create(path).expect("a jar"));
    let (mut entry, config) = archive.new_file("lib/Clock.class").start().expect("an entry");
    let mut writer = config.wrap(&mut entry);
    writer.write_all(&class).expect("a write");
    let (_, descriptor) = writer.finish().expect("a checksum");
    entry.finish(descriptor).expect("an entry's end");
    archive.finish().expect("a directory");
}

/// Module `a` uses the library, and `b` does not. Also gives the repository, and the jar's place in it.
fn project() -> (Project, TempDir, PathBuf) {
    let repository = tempfile::tempdir().expect("a temporary folder");
    let folder = repository.path().join("g/clock/1");
    fs::create_dir_all(&folder).and_then(|()| fs::write(folder.join("clock-1.pom"), pom("clock", &[]))).expect("a POM");
    let project = Project::new(&[
        ("a/pom.xml", &pom("a", &["clock"])),
        (TIMER, "class Timer { void run(lib.Clock clock) { clock.tick(1); } }"),
        ("b/pom.xml", &pom("b", &[])),
        ("b/src/main/java/Other.java", "class Other {}"),
    ]);
    let caches = Caches::new(Some(repository.path().to_owned()), None);
    (project.with_caches(caches), repository, folder.join("clock-1.jar"))
}

fn callee(project: &Project) -> String {
    let file = project.snapshot().file(TIMER).expect("a read").expect("a file");
    file.library_nodes().find(|node| node.fqn.contains("#tick")).expect("a callee").fqn.clone()
}

#[test]
fn a_module_is_bound_again_when_its_jar_comes_changes_or_is_hidden() {
    let (project, _repository, jar) = project();
    project.update();
    assert_eq!(callee(&project), "lib.Clock#tick(?)");
    write_jar(&jar, "(J)V");
    assert_eq!(project.changed_files(), [TIMER]);
    assert_eq!((project.update().changed, callee(&project)), (1, "lib.Clock#tick(long)".into()));
    write_jar(&jar, "(Ljava/lang/Object;)V");
    assert_eq!((project.update().changed, callee(&project)), (1, "lib.Clock#tick(Object)".into()));

    let variable = |name: &str| (name == "SEAMLINE_DEPS").then(|| "none".to_owned());
    let project = project.with_caches(Caches::of_user(None, &variable));
    assert_eq!((project.update().changed, callee(&project)), (1, "lib.Clock#tick(?)".into()));
}

#[test]
fn an_unreadable_jar_is_reported_until_it_is_mended() {
    let (project, repository, jar) = project();
    let problems = |project: &Project| {
        let problems = project.snapshot().report().unwrap().problems;
        problems.into_iter().map(|problem| problem.path).collect::<Vec<_>>()
    };
    fs::write(&jar, "half a download").unwrap();
    project.update();
    assert_eq!(problems(&project), ["clock-1.jar"]);

    // Another process, whose update opens no jar.
    let project = project.with_caches(Caches::new(Some(repository.path().to_owned()), None));
    project.write("b/src/main/java/Other.java", "class Other { int size; }");
    project.update();
    assert_eq!(problems(&project), ["clock-1.jar"]);

    write_jar(&jar, "(J)V");
    project.update();
    assert!(problems(&project).is_empty());
}
