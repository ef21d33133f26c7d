//! Snapshots outlast rebuilds, damage, kills, git's memory and this release.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use flate2::Compression;
use flate2::write::GzEncoder;

use super::{CART, CART_FILE};
use crate::project::{Project, files_under, strings};

const SNAPSHOTS: &str = ".seamline/snapshots";

/// The fixture is never to be written again: it stands for the snapshots that users have.
#[test]
fn a_snapshot_of_format_1_opens_without_git() {
    let (project, fixture) = (Project::new(""), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/snapshot-format-1"));
    for path in files_under(&fixture) {
        let below = path.strip_prefix(&fixture).expect("a path in the fixture");
        project.write(Path::new(SNAPSHOTS).join(below), fs::read(&path).expect("a file of the fixture"));
    }
    let reply = project.search_at("first-label", "0e958202");
    assert_eq!(reply["outcome"], "complete");
    assert_eq!(strings(&reply["results"], "/qualified_name"), ["shop.Cart#label()"]);
    let export = project.text(&["export", "--commit", "0e958202"]);
    assert!(export.contains("\"CALLS\"") && export.contains("lib/Money.java") && !export.contains("Old"), "{export}");
}

#[test]
fn a_snapshot_outlasts_rebuilds_damaged_graphs_and_its_commit() {
    let project = Project::committed(CART);
    let (sha, export) = (project.sha("HEAD"), project.text(&["export"]));
    fs::remove_dir_all(project.root().join(".git")).expect("no repository");
    project.write(CART_FILE, "class Other {}");
    project.run(&["index", "--full"]);
    for path in files_under(&project.root().join(".seamline")) {
        if path.extension().is_some_and(|it| it == "db") {
            fs::write(path, "damaged").expect("damage");
        }
    }
    assert!(project.text(&["index"]).contains("rebuilt the index"));

    let before = project.contents(".seamline");
    assert_eq!(project.text(&["export", "--commit", &sha[..8], "--frozen"]), export);
    assert!(before == project.contents(".seamline"));
    assert_eq!(project.text(&["export", "--commit", &sha[..8]]), export);
    assert_eq!(project.sha(&sha[..8]), sha);
}

#[test]
fn damage_to_a_snapshot_is_reported_and_mended_by_taking_it_again() {
    let project = Project::committed(CART);
    let sha = project.sha("HEAD");
    for (path, bytes) in project.contents(&format!("{SNAPSHOTS}/sources")) {
        fs::write(path, &bytes[..bytes.len() - 5]).expect("damage");
    }
    let reply = project.search_at("first-label", &sha);
    assert_eq!(reply["outcome"], "partial");
    assert!(strings(&reply["gaps"], "/reason")[0].contains("seamline index --commit"), "{reply}");

    let manifest = format!("{SNAPSHOTS}/{sha}.json.gz");
    project.write(&manifest, "{");
    assert!(project.refusal(&["export", "--commit", &sha]).contains("is damaged"));
    assert!(project.text(&["snapshots"]).contains("is damaged"));
    project.take(&sha);
    assert_eq!(project.search_at("first-label", &sha)["total"], 1);

    let mut newer = GzEncoder::new(Vec::new(), Compression::default());
    newer.write_all(br#"{"format": 2}"#).expect("room");
    project.write(&manifest, newer.finish().expect("room"));
    assert!(project.refusal(&["index", "--commit", &sha]).contains("a newer Seamline wrote"));
}

#[test]
fn processes_may_take_snapshots_at_once_and_be_killed() {
    let project = Project::shop();
    project.commit("");
    let clean = project.text(&["export"]);
    let start = || project.command(&["index", "--commit", "HEAD"]).stdout(Stdio::null()).spawn().expect("a process");
    for milliseconds in [10, 30, 60, 120] {
        let mut child = start();
        std::thread::sleep(Duration::from_millis(milliseconds));
        child.kill().and_then(|()| child.wait()).expect("its end");
        let export = project.text(&["export", "--commit", "HEAD"]);
        assert!(export == clean || export.contains("There is no snapshot"), "{export}");
        project.run(&["snapshots", "remove", "--all"]);
    }
    for mut child in [start(), start(), start()] {
        assert!(child.wait().expect("its end").success());
    }
    assert_eq!(project.text(&["export", "--commit", "HEAD"]), clean);
}

#[test]
fn a_graph_that_made_room_for_others_is_built_again() {
    let project = Project::committed(CART);
    let first = project.sha("HEAD");
    for _ in 0..8 {
        project.commit("");
        project.take("HEAD");
    }
    let graphs = project.root().join(SNAPSHOTS).join("graphs");
    assert_eq!(graphs.read_dir().expect("the graphs").count(), 8);
    assert!(!graphs.join(&first).exists());
    assert_eq!(project.search_at("first-label", &first)["total"], 1);
}
