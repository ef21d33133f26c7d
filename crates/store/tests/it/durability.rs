//! Damage, other formats, abandoned updates and other users of the same folder.

use std::fs;

use seamline_model::{Edge, EdgeKind, FileGraph, Generation};
use seamline_store::{Direction, Error, Layout, PackedFile, Report, Result, Store};

use crate::fixture::{Index, class, class_id};

/// Where SQLite keeps `user_version`.
const FORMAT_BYTES: std::ops::Range<usize> = 60..64;

fn read_class(index: &Index) -> Result<bool> {
    Ok(Store::open(index.dir.path()).snapshot()?.node(class_id("Marker"))?.is_some())
}

#[test]
fn a_missing_index_is_an_error_and_is_not_created() {
    let dir = tempfile::tempdir().unwrap();
    let absent = dir.path().join("absent");
    assert!(matches!(Store::open(&absent).snapshot(), Err(Error::Missing { .. })));
    assert!(!absent.exists());
}

#[test]
fn damage_is_an_error_that_a_rebuild_cures() -> Result<()> {
    let damages: [fn(&mut Vec<u8>); 4] = [
        |bytes| bytes.clear(),
        |bytes| bytes.truncate(bytes.len() / 2),
        |bytes| bytes.fill(0xAB),
        |bytes| {
            let at = bytes.windows(12).position(|window| window == b"Marker#run()").unwrap();
            bytes[at] = b'W';
        },
    ];
    for damage in damages {
        let index = Index::of(&[class("Marker", &[])])?;
        let (path, mut bytes) = index.database();
        damage(&mut bytes);
        fs::write(path, bytes).unwrap();
        assert!(read_class(&index).unwrap_err().needs_rebuild());
        index.rebuild(&[class("Marker", &[])])?;
        assert!(read_class(&index)?);
    }
    Ok(())
}

#[test]
fn a_newer_format_is_neither_read_nor_replaced() -> Result<()> {
    let index = Index::of(&[])?;
    let (path, mut bytes) = index.database();
    bytes[FORMAT_BYTES].copy_from_slice(&9999u32.to_be_bytes());
    fs::write(path, bytes).unwrap();
    assert!(matches!(read_class(&index), Err(Error::NewerFormat { format: 9999 })));
    assert!(matches!(index.rebuild(&[]), Err(Error::NewerFormat { .. })));
    Ok(())
}

#[test]
fn an_unfinished_update_is_never_seen() -> Result<()> {
    let index = Index::of(&[])?;
    for start in [seamline_store::WriteLock::amend, seamline_store::WriteLock::rebuild] {
        let mut writer = start(index.store.lock()?)?;
        writer.put(PackedFile::new(&class("Marker", &[])))?;
        assert!(!read_class(&index)?);
        drop(writer);
        assert!(!read_class(&index)?);
    }
    Ok(())
}

#[test]
fn a_snapshot_outlives_a_rebuild() -> Result<()> {
    let index = Index::of(&[class("A", &[])])?;
    let other = Store::open(index.dir.path());
    let old = other.snapshot()?;
    assert_eq!(index.rebuild(&[class("B", &[])])?, Generation(2));
    assert_eq!(old.names()?, ["A", "run"]);
    assert_eq!(other.snapshot()?.names()?, ["B", "run"]);
    Ok(())
}

#[test]
fn a_read_only_store_sees_the_log_and_writes_nothing() -> Result<()> {
    let mut index = Index::of(&[class("A", &[])])?;
    for generation in 1..=2 {
        index.store = Store::open(index.dir.path());
        let before = index.contents();
        let frozen = Store::read_only(index.dir.path());
        assert_eq!(frozen.snapshot()?.counts()?.files, generation);
        assert!(matches!(frozen.lock(), Err(Error::ReadOnly)));
        drop(frozen);
        assert!(before == index.contents());
        index.amend(&[], &[class("B", &[])])?;
    }
    Ok(())
}

#[test]
fn readers_see_whole_generations_while_writers_take_turns() -> Result<()> {
    let index = Index::of(&[])?;
    let work = |name: &str| -> Result<()> {
        let store = Store::open(index.dir.path());
        for round in 0..30 {
            let mut writer = store.lock()?.amend()?;
            writer.put(PackedFile::new(&class(&format!("{name}{round}"), &[])))?;
            writer.commit(&seamline_store::Layout::default(), &seamline_store::Report::default())?;
            let snapshot = store.snapshot()?;
            assert_eq!(snapshot.counts()?.files + 1, snapshot.generation().0);
        }
        Ok(())
    };
    std::thread::scope(|scope| {
        let threads = ["A", "B", "C"].map(|name| scope.spawn(move || work(name)));
        threads.into_iter().try_for_each(|thread| thread.join().unwrap())
    })?;
    assert_eq!(index.store.snapshot()?.generation(), Generation(91));
    let size: usize = index.contents().iter().map(|(_, bytes)| bytes.len()).sum();
    assert!(size < 3 << 20, "the log is emptied, yet the folder has {size} bytes");
    Ok(())
}

#[test]
fn a_reader_that_stays_does_not_make_the_log_grow_without_end() -> Result<()> {
    let index = Index::of(&[class("A", &[])])?;
    let stalled = Store::open(index.dir.path()).snapshot()?;
    for round in 0..10 {
        let mut writer = index.store.lock()?.amend()?;
        writer.set_state(vec![round; (2 << 20) + usize::from(round)])?;
        writer.commit(&Layout::default(), &Report::default())?;
    }
    index.amend(&[], &[class("B", &[])])?;
    let size: usize = index.contents().iter().map(|(_, bytes)| bytes.len()).sum();
    assert!(size < 13 << 20, "the folder has {size} bytes");
    assert_eq!(stalled.names()?, ["A", "run"]);
    assert_eq!(Store::read_only(index.dir.path()).snapshot()?.names()?, ["A", "B", "run"]);
    Ok(())
}

#[test]
fn only_a_folder_of_its_own_is_hidden_from_git() -> Result<()> {
    let dir = tempfile::tempdir().unwrap();
    for (folder, is_hidden) in [(dir.path().join("own"), true), (dir.path().to_owned(), false)] {
        Store::open(&folder).lock()?;
        assert_eq!(folder.join(".gitignore").exists(), is_hidden);
    }
    Ok(())
}

#[cfg(unix)]
#[test]
fn a_link_in_place_of_the_folder_is_refused() {
    let [root, elsewhere] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    std::os::unix::fs::symlink(elsewhere.path(), root.path().join(".seamline")).unwrap();
    assert!(matches!(Store::open(root.path().join(".seamline")).lock(), Err(Error::Link { .. })));
    assert_eq!(elsewhere.path().read_dir().unwrap().count(), 0);
}

#[test]
fn a_writer_alone_sees_its_writes_before_the_commit() -> Result<()> {
    let index = Index::of(&[class("A", &[])])?;
    for is_rebuilt in [false, true] {
        let lock = index.store.lock()?;
        let mut writer = if is_rebuilt { lock.rebuild()? } else { lock.amend()? };
        writer.put(PackedFile::new(&class("Marker", &[])))?;
        let (writer, seen) = writer.preview(Layout::default(), |view| view.node(class_id("Marker")))?;
        assert!(seen?.is_some() && !read_class(&index)?);
        drop(writer);
        assert!(index.store.snapshot()?.node(class_id("Marker"))?.is_none());
    }
    Ok(())
}

#[test]
fn a_seam_layer_makes_a_generation_only_if_it_differs() -> Result<()> {
    let index = Index::of(&[class("A", &[]), class("B", &[])])?;
    let edges = vec![Edge::plain(EdgeKind::HttpCalls, class_id("A"), class_id("B"), 1)];
    let linked = FileGraph { edges, ..FileGraph::default() };
    for (layer, generation) in [(&linked, 2), (&linked, 2), (&FileGraph::default(), 3)] {
        let mut writer = index.store.lock()?.amend()?;
        writer.set_seams("A", layer)?;
        assert_eq!(writer.commit(&Layout::default(), &Report::default())?, Generation(generation));
        let found = index.store.snapshot()?.edges(class_id("B"), Direction::In, &[EdgeKind::HttpCalls])?;
        assert_eq!(found.len(), layer.edges.len());
    }
    Ok(())
}

#[test]
fn a_log_that_ends_after_its_header_is_read_without_a_writer() -> Result<()> {
    let index = Index::of(&[class("Marker", &[])])?;
    index.amend(&[], &[class("Later", &[])])?;
    let killed = tempfile::tempdir().unwrap();
    for entry in fs::read_dir(index.dir.path()).unwrap().map(|entry| entry.unwrap()) {
        let mut bytes = fs::read(entry.path()).unwrap();
        if entry.file_name().to_string_lossy().ends_with("-wal") {
            bytes.drain(32..);
        }
        fs::write(killed.path().join(entry.file_name()), bytes).unwrap();
    }
    assert!(Store::read_only(killed.path()).snapshot()?.node(class_id("Marker"))?.is_some());
    Ok(())
}
