//! Unreadable files, damaged indexes, and files that change during an update.

use std::fs;
use std::sync::Once;

use seamline_indexer::{Options, Phase, Progress};
use seamline_model::GapKind;

use crate::project::{Project, indexer};

const CART: (&str, &str) = ("Cart.java", "class Cart { Line first() { return null; } }");
const LINE: (&str, &str) = ("Line.java", "class Line { void price(long quantity) {} }");
const TILL: (&str, &str) = ("Till.java", "class Till { void run(Cart cart) { cart.first().price(1); } }");

fn damage(project: &Project, change: impl Fn(&mut Vec<u8>)) {
    let paths = project.path(".seamline").read_dir().expect("an index").map(|entry| entry.expect("a file").path());
    for path in paths.filter(|path| path.extension().is_some_and(|extension| extension == "db")) {
        let mut bytes = fs::read(&path).expect("a database");
        change(&mut bytes);
        fs::write(path, bytes).expect("a write");
    }
}

#[test]
fn an_unreadable_file_is_a_gap_until_it_is_mended() {
    let project = Project::indexed(&[CART, ("Line.java", "\0\0\0\u{1}\0\u{2}\u{3}\0\0\0\0"), TILL]);
    let gaps = project.snapshot().gaps().unwrap();
    let gaps: Vec<_> = gaps.iter().map(|gap| (gap.holder().entry().path.as_str(), gap.kind)).collect();
    assert_eq!(gaps, [("Line.java", GapKind::Skipped)]);
    assert_eq!(project.update().changed, 0);
    project.write(LINE.0, LINE.1);
    project.update();
    assert_eq!(project.callers(LINE.0, "Line#price(long)"), ["Till#run(Cart)"]);
}

#[test]
fn a_truncated_index_is_rebuilt_with_a_notice() {
    let mut project = Project::indexed(&[CART, LINE, TILL]);
    project.indexer = indexer(project.dir.path(), &project.path(".seamline"));
    damage(&project, |bytes| bytes.truncate(bytes.len() / 2));
    assert!(project.update().notice.unwrap().contains("damaged"));
    assert_eq!(project.update().notice, None);
}

#[test]
fn damage_met_while_binding_is_not_taken_for_a_missing_type() {
    let mut project = Project::indexed(&[CART, LINE, TILL]);
    project.indexer = indexer(project.dir.path(), &project.path(".seamline"));
    // A parameter's name is stored with its length only among the declarations.
    damage(&project, |bytes| {
        let at = bytes.windows(9).position(|window| window == b"\x08quantity").unwrap();
        bytes[at + 1] = b'Q';
    });
    project.write(TILL.0, &TILL.1.replace('1', "22"));
    assert!(project.update().notice.is_some());
    assert_eq!(project.callers(LINE.0, "Line#price(long)"), ["Till#run(Cart)"]);
}

#[test]
fn a_dependent_that_changes_during_the_update_is_read_anew() {
    let project = Project::indexed(&[CART, LINE, TILL]);
    project.write(LINE.0, "class Line { void price(int quantity) {} }");
    let once = Once::new();
    let interfere = |progress: Progress| {
        if progress.phase == Phase::Declaring {
            once.call_once(|| project.write(TILL.0, "class Till { int a; void go(Line line) { line.price(1); } }"));
        }
    };
    project.update_with(&Options { progress: Some(&interfere), ..Options::default() });
    assert_eq!(project.callers(LINE.0, "Line#price(int)"), ["Till#go(Line)"]);
}

#[test]
fn a_fresh_index_is_used_without_waiting_for_the_lock() {
    let project = Project::indexed(&[CART]);
    let _held = project.indexer.store().lock().unwrap();
    assert_eq!(project.update().generation.0, 1);
}
