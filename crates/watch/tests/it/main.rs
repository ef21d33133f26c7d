//! A watcher on a folder, edited as people and tools edit one.

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use seamline_indexer::Indexer;
use seamline_model::SymbolKind;
use seamline_store::{Select, Store};
use seamline_watch::{Delay, Method, Request, View, Watcher};
use seamline_workspace::{Caches, Root};
use tempfile::TempDir;

/// Long enough for any machine, so that only a lost edit fails a test.
const PATIENT: Request = Request { patience: Duration::from_mins(2), paths: &[], rebuild: false };

struct Tree {
    folder: TempDir,
    store: Store,
    watcher: Watcher,
}

impl Tree {
    fn watched(method: Method) -> Self {
        Self::prepared(method, |_| ()).0
    }

    fn prepared<T>(method: Method, prepare: impl FnOnce(&Store) -> T) -> (Self, T) {
        let folder = tempfile::tempdir().expect("a folder");
        let root = Root::open(folder.path()).expect("a root").with_index_dir(folder.path().join(".seamline"));
        let store = Store::open(root.index_dir());
        let prepared = prepare(&store);
        let indexer = Indexer::new(root, store.clone()).with_caches(Caches::none());
        (Self { watcher: Watcher::start(Arc::new(indexer), method).expect("a thread"), folder, store }, prepared)
    }

    fn path(&self, path: &str) -> PathBuf {
        self.folder.path().join(path)
    }

    fn write(&self, path: &str, text: &str) {
        fs::create_dir_all(self.path(path).parent().expect("a parent")).expect("its folder");
        fs::write(self.path(path), text).expect("a file");
    }

    fn view(&self, request: Request) -> View {
        self.watcher.view(request).expect("a view")
    }

    /// Each class with its file, from a view that must be current.
    #[track_caller]
    fn classes(&self) -> String {
        let view = self.view(PATIENT);
        assert_eq!((view.delay, view.changed_files), (None, Vec::new()));
        let classes =
            view.snapshot.expect("an index").nodes(Select::SymbolKind(SymbolKind::Class)).expect("its classes");
        classes
            .iter()
            .map(|class| format!("{}:{}", class.holder().entry().path, class.fqn))
            .collect::<Vec<_>>()
            .join(" ")
    }
}

fn with_each_method(test: impl Fn(&Tree) -> std::io::Result<()>) {
    for method in [Method::Events, Method::Scans] {
        test(&Tree::watched(method)).expect("the edits are made");
    }
}

#[test]
fn a_reader_sees_the_save_just_before_it() {
    with_each_method(|tree| {
        for round in 100..200 {
            tree.write("A.java", &format!("class A{round} {{}}"));
            assert_eq!(tree.classes(), format!("A.java:A{round}"));
        }
        Ok(())
    });
}

#[test]
fn an_edit_that_keeps_size_and_time_is_seen() {
    with_each_method(|tree| {
        tree.write("A.java", "class A {}");
        let time = tree.path("A.java").metadata()?.modified()?;
        assert_eq!(tree.classes(), "A.java:A");
        tree.write("A.java", "class B {}");
        fs::File::options().write(true).open(tree.path("A.java"))?.set_modified(time)?;
        assert_eq!(tree.classes(), "A.java:B");
        Ok(())
    });
}

#[test]
fn folders_that_are_made_moved_and_replaced_stay_watched() {
    with_each_method(|tree| {
        assert_eq!(tree.classes(), "");
        for round in 0..10 {
            tree.write("a/b/c/A.java", "class A {}");
            assert_eq!(tree.classes(), "a/b/c/A.java:A");
            fs::rename(tree.path("a"), tree.path("z"))?;
            tree.write("a/b/c/A.java", "class B {}");
            assert_eq!(tree.classes(), "a/b/c/A.java:B z/b/c/A.java:A");
            tree.write("a/b/c/A.java", "class C {}");
            tree.write("z/b/c/A.java", &format!("class D{round} {{}}"));
            assert_eq!(tree.classes(), format!("a/b/c/A.java:C z/b/c/A.java:D{round}"));
            fs::remove_dir_all(tree.path("a"))?;
            fs::remove_dir_all(tree.path("z"))?;
        }
        assert_eq!(tree.classes(), "");
        Ok(())
    });
}

#[test]
fn a_folder_that_is_no_longer_ignored_is_watched() {
    with_each_method(|tree| {
        tree.write(".gitignore", "gen/\n");
        tree.write("gen/deep/A.java", "class A {}");
        assert_eq!(tree.classes(), "");
        tree.write(".gitignore", "");
        assert_eq!(tree.classes(), "gen/deep/A.java:A");
        tree.write("gen/deep/A.java", "class B {}");
        assert_eq!(tree.classes(), "gen/deep/A.java:B");
        Ok(())
    });
}

#[cfg(target_os = "linux")]
#[test]
fn an_ignored_folder_has_no_watch() -> std::io::Result<()> {
    use std::os::unix::fs::MetadataExt;

    let tree = Tree::watched(Method::Events);
    let is_watched = |folder: &str| -> std::io::Result<bool> {
        let inode = format!(" ino:{:x} ", tree.path(folder).metadata()?.ino());
        let open_files = fs::read_dir("/proc/self/fdinfo")?.flatten();
        Ok(open_files.filter_map(|file| fs::read_to_string(file.path()).ok()).any(|about| about.contains(&inode)))
    };
    tree.write(".gitignore", "gen/\n");
    tree.write("gen/A.java", "class A {}");
    tree.write("src/B.java", "class B {}");
    assert_eq!(tree.classes(), "src/B.java:B");
    assert_eq!((is_watched("gen")?, is_watched("src")?), (false, true));
    tree.write(".gitignore", "src/\n");
    assert_eq!(tree.classes(), "gen/A.java:A");
    assert_eq!((is_watched("gen")?, is_watched("src")?), (true, false));
    Ok(())
}

#[test]
fn an_index_that_is_deleted_comes_back() {
    with_each_method(|tree| {
        for round in 0..4 {
            tree.write("A.java", &format!("class A{round} {{}}"));
            assert_eq!(tree.classes(), format!("A.java:A{round}"));
            fs::rename(tree.path(".seamline"), tempfile::tempdir_in(tree.path(".."))?.path().join("gone"))?;
        }
        Ok(())
    });
}

#[test]
fn more_events_than_the_system_queues() -> std::io::Result<()> {
    let tree = Tree::watched(Method::Events);
    assert_eq!(tree.classes(), "");
    for at in 0..12_000 {
        fs::write(tree.path(&format!("{at}.log")), "x")?;
    }
    tree.write("late/A.java", "class A {}");
    assert_eq!(tree.classes(), "late/A.java:A");
    tree.write("late/A.java", "class B {}");
    assert_eq!(tree.classes(), "late/A.java:B");
    Ok(())
}

#[test]
fn while_another_process_writes_a_reader_is_told_what_it_lacks() {
    let hasty = Request { patience: Duration::from_millis(50), ..PATIENT };
    let (tree, lock) = Tree::prepared(Method::Events, |store| store.lock().expect("the lock"));
    tree.write("A.java", "class A {}");
    let first = tree.view(hasty);
    assert!(first.snapshot.is_none() && matches!(first.delay, Some(Delay::Updating(_))));
    drop(lock);
    assert_eq!(tree.classes(), "A.java:A");

    let lock = tree.store.lock().expect("the lock");
    tree.write("A.java", "class B {}");
    let behind = tree.view(hasty);
    assert!(behind.snapshot.is_some() && matches!(behind.delay, Some(Delay::Updating(_))));
    assert_eq!(behind.changed_files, ["A.java"]);
    drop((lock, behind));
    assert_eq!(tree.classes(), "A.java:B");
}

#[test]
fn a_broken_configuration_is_an_error_until_it_is_mended() {
    with_each_method(|tree| {
        assert_eq!(tree.classes(), "");
        tree.write("seamline.toml", "no such = ");
        let error = tree.watcher.view(PATIENT).err().expect("an error").to_string();
        assert!(error.contains("seamline.toml"), "{error}");
        tree.write("new/A.java", "class A {}");
        tree.write("seamline.toml", "");
        assert_eq!(tree.classes(), "new/A.java:A");
        tree.write("new/A.java", "class B {}");
        assert_eq!(tree.classes(), "new/A.java:B");
        Ok(())
    });
}
