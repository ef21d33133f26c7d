//! What a build takes, what it leaves, and how the corpus stands to its sources afterwards.

use std::fs::{self, File};

use seamline_table::Reader;
use serde_json::{Value, json};

use super::{Fleet, REPOS, assert_refused, column, reply_of};
use crate::mcp::Session;
use crate::project::{Project, files_under, strings};

fn contents(fleet: &Fleet) -> Vec<(String, Vec<u8>)> {
    let files = files_under(&fleet.artifact("")).into_iter().filter(|path| !path.ends_with("manifest.json"));
    files
        .map(|path| (path.file_name().expect("a name").display().to_string(), fs::read(&path).expect("a file")))
        .collect()
}

fn hotspots(fleet: &Fleet) -> Value {
    fleet.call("ctkr_centrality_query", &json!({"top_k": 1}))
}

#[test]
fn the_same_sources_and_seed_give_the_same_artifacts_anywhere() {
    let (one, other) = (Fleet::built(), Fleet::new());
    let mut reordered = other.command(&["corpus", "build", "zoo", "farm", "./port", "farm"]);
    assert!(reordered.env("RAYON_NUM_THREADS", "1").output().unwrap().status.success());
    assert!(contents(&one) == contents(&other));

    other.build(&["--seed", "7"]);
    let changed: Vec<_> = contents(&one).into_iter().zip(contents(&other)).filter(|(a, b)| a != b).collect();
    assert!(changed.iter().any(|(file, _)| file.0 == "embeddings.parquet"));
    assert!(changed.iter().all(|(file, _)| file.0 != "motifs.parquet"));
}

#[test]
fn a_profile_counts_each_kind_of_edge_in_and_out() {
    let fleet = Fleet::built();
    let profile = |name: &str, place: &str| {
        let manifest: Value = serde_json::from_slice(&fs::read(fleet.artifact("manifest.json")).unwrap()).unwrap();
        let place = strings(&manifest["profile_columns"], "").iter().position(|it| *it == place).unwrap();
        let table = Reader::new(File::open(fleet.artifact("hom_profiles.parquet")).unwrap()).unwrap();
        let names = table.column::<String>("qualified_name").unwrap();
        let row = names.iter().position(|it| it.as_deref() == Some(name)).unwrap();
        table.column::<Vec<u32>>("profile_vec").unwrap()[row].as_ref().unwrap()[place]
    };
    assert_eq!([profile("zoo.Keeper", "INJECTS in"), profile("zoo.Keeper", "INJECTS out")], [1, 1]);
    assert_eq!([profile("zoo.Cage", "CONTAINS out"), profile("zoo.Cage", "INJECTS out")], [2, 0]);
    fleet.build(&["--without-edges", "INJECTS"]);
    assert_eq!([profile("zoo.Keeper", "INJECTS in"), profile("zoo.Cage", "CONTAINS out")], [0, 2]);
}

#[test]
fn one_estate_is_split_into_its_services_and_keeps_their_links() {
    let (fleet, shop) = (Fleet(Project::new("")), Project::shop());
    let build = |flags: &[&str]| fleet.json(&[&["corpus", "build", shop.root().to_str().unwrap()], flags].concat());
    assert_eq!(strings(&build(&[])["repos"], "/name"), ["events", "inventory", "notifications", "orders", "web"]);
    let table = Reader::new(File::open(fleet.artifact("symbols.parquet")).unwrap()).unwrap();
    assert!(table.column::<String>("file").unwrap().iter().flatten().all(|file| !file.contains("/test/")));
    let links = fleet.rows("ctkr_motif_search", &json!({"edge_kinds": ["HTTP_CALLS"], "max_examples": 9}));
    assert!(json!(links).to_string().contains("-HTTP_CALLS-> OrderController#"), "{links:?}");

    assert_eq!(strings(&build(&["--per-source", "--include-tests"])["repos"], "/name").len(), 1);
    assert_eq!(fleet.call("ctkr_role_equivalent", &json!({"qualified_name": "OrderTest"}))["success"], true);
}

#[test]
fn folders_of_one_name_are_told_apart_by_their_parents() {
    let fleet = Fleet::new();
    fleet.add("old/app", "a", REPOS[0].1);
    fleet.add("new/app", "b", REPOS[1].1);
    let reply = fleet.build(&["old/app", "new/app"]);
    assert_eq!(strings(&reply["repos"], "/name"), ["farm", "new/app", "old/app", "port", "zoo"]);
    let reply = fleet.call("ctkr_shape_distance", &json!({"repo_a": "app"}));
    assert_refused(&reply, "ambiguous", "several repos");
    assert_eq!(strings(&reply["candidates"], "/repo"), ["new/app", "old/app"]);
}

#[test]
fn a_changed_source_makes_replies_stale_until_the_next_build() {
    let fleet = Fleet::built();
    let (lion, cage) = (fleet.0.root().join("zoo/Lion.java"), fleet.0.root().join("zoo/Cage.java"));
    let text = fs::read_to_string(&lion).unwrap();
    fs::write(&lion, &text).unwrap();
    fleet.0.write("zoo/src/test/java/LionTest.java", "class LionTest {}");
    fleet.0.write("zoo/notes.sql", "select 1;");
    assert_eq!(hotspots(&fleet)["outcome"], "complete");

    fs::write(&lion, text.replace("getName", "getFame")).unwrap();
    fs::remove_file(cage).unwrap();
    fleet.0.write("farm/Goat.java", "class Goat {}");
    let reply = hotspots(&fleet);
    assert_eq!((&reply["outcome"], &reply["generation"]), (&json!("stale"), &json!(1)));
    assert_eq!(strings(&reply["gaps"], "/file"), ["farm/Goat.java", "zoo/Lion.java", "zoo/Cage.java"]);

    let reply = fleet.build(&[]);
    assert_eq!(reply["generation"], 2);
    let generations: Vec<_> = reply["sources"].as_array().unwrap().iter().map(|it| &it["generation"]).collect();
    assert_eq!(generations, [2, 1, 2]);
}

#[test]
fn a_server_needs_no_index_and_follows_a_rebuild() {
    let fleet = Fleet::new();
    let mut session = Session::of(&mut fleet.command(&["serve", "--tools", "corpus"]));
    assert_eq!(strings(&session.ask("tools/list", &json!({}))["result"]["tools"], "/name").len(), 6);
    let mut nearest = || session.call("ctkr.shape_distance", &json!({"repo_a": "zoo"}));
    assert_refused(&nearest(), "unsupported", "seamline corpus build");
    fleet.build(&[]);
    assert_eq!(strings(&nearest()["results"], "/repo_b"), ["farm", "port"]);
    fleet.json(&["corpus", "build", "port", "zoo"]);
    assert_eq!(strings(&nearest()["results"], "/repo_b"), ["port"]);
    assert!(!fleet.0.root().join(".seamline").exists());
}

#[test]
fn no_folder_is_guessed_and_the_flag_overrules_the_variable() {
    let fleet = Fleet::built();
    for arguments in [&["corpus", "hotspots"][..], &["corpus", "build", "zoo"], &["corpus", "label"]] {
        let reply =
            reply_of(fleet.command(arguments).args(["--format", "json"]).env_remove("METACODING_CTKR_DATA_DIR"));
        assert_refused(&reply, "unsupported", "--corpus DIR");
    }
    for command in ["hotspots", "label"] {
        assert_refused(&fleet.json(&["corpus", command, "--corpus", "other"]), "unsupported", "seamline corpus build");
    }
    assert!(!fleet.0.root().join("other").exists());
    assert_eq!(fleet.run(&["corpus", "build", "zoo", "--frozen"]).status.code(), Some(2));
}

#[test]
fn a_missing_or_damaged_artifact_fails_only_the_tools_that_read_it() {
    let fleet = Fleet::built();
    fs::remove_file(fleet.artifact("embeddings.parquet")).unwrap();
    fs::copy(fleet.artifact("symbols.parquet"), fleet.artifact("centrality.parquet")).unwrap();
    fs::write(fleet.artifact("evidence.jsonl"), b"{\xff").unwrap();
    let seed = json!({"qualified_name": "Lion"});
    for (tool, arguments, file) in [
        ("ctkr_nearest_symbols", &seed, "embeddings.parquet"),
        ("ctkr_centrality_query", &json!({}), "centrality.parquet"),
        ("ctkr_pattern_search", &json!({}), "evidence.jsonl"),
    ] {
        let reply = fleet.call(tool, arguments);
        assert_refused(&reply, "unsupported", file);
        assert_refused(&reply, "unsupported", "seamline corpus build");
    }
    assert_eq!(fleet.call("ctkr_role_equivalent", &seed)["success"], true);

    fs::write(fleet.artifact("manifest.json"), "{").unwrap();
    assert_refused(&hotspots(&fleet), "unsupported", "manifest.json");
    fleet.build(&[]);
    assert_eq!(hotspots(&fleet)["outcome"], "complete");
}

#[test]
fn a_build_that_fails_leaves_the_corpus_as_it_was() {
    let fleet = Fleet::built();
    let before = contents(&fleet);
    fleet.0.write("empty/README.md", "");
    assert_refused(&fleet.json(&["corpus", "build", "zoo", "nowhere"]), "error", "nowhere");
    assert_refused(&fleet.json(&["corpus", "build", "zoo/Lion.java"]), "error", "not a folder");
    assert_refused(&fleet.json(&["corpus", "build", "empty"]), "error", "no symbols");
    let lock = File::options().write(true).open(fleet.0.root().join("out/ctkr.write.lock")).unwrap();
    lock.lock().unwrap();
    assert_refused(&fleet.json(&["corpus", "build", "zoo"]), "error", "Another `seamline corpus` command");
    assert!(contents(&fleet) == before);
    assert_eq!(hotspots(&fleet)["generation"], 1);
}

#[test]
fn a_build_that_died_halfway_costs_nothing() {
    let fleet = Fleet::built();
    fleet.0.write("out/ctkr/queries/mine.sql", "select 1;");
    fleet.0.write("out/ctkr.draft/symbols.parquet", "half");
    fs::rename(fleet.0.root().join("out/ctkr"), fleet.0.root().join("out/ctkr.previous")).unwrap();
    assert_eq!(hotspots(&fleet)["outcome"], "complete");
    assert_eq!(fleet.build(&[])["generation"], 2);
    assert_eq!(fs::read_to_string(fleet.artifact("queries/mine.sql")).unwrap(), "select 1;");
    assert!(["draft", "previous"].iter().all(|name| !fleet.0.root().join(format!("out/ctkr.{name}")).exists()));
}

#[test]
fn what_another_program_or_a_later_release_wrote_is_left_alone() {
    let fleet = Fleet::new();
    for (manifest, words) in [(r#"{"n_symbols": 1}"#, "did not write"), (r#"{"format": 2}"#, "later release")] {
        fleet.0.write("out/ctkr/manifest.json", manifest);
        assert_refused(&fleet.json(&["corpus", "build", "zoo"]), "unsupported", words);
        assert_refused(&hotspots(&fleet), "unsupported", words);
        assert_eq!(fs::read_to_string(fleet.artifact("manifest.json")).unwrap(), manifest);
    }
}

#[test]
fn other_languages_are_compared_too() {
    let fleet = Fleet(Project::new(
        "//- a/cart.ts\nexport class Cart { items = 0; add() { this.items += 1; } }\n\
         //- b/bag.py\nclass Bag:\n    def put(self):\n        self.size = 1\n",
    ));
    fleet.json(&["corpus", "build", "a", "b"]);
    let rows = fleet.rows("ctkr_role_equivalent", &json!({"qualified_name": "Cart.add", "cross_repo_only": true}));
    assert_eq!(column(&rows, "qualified_name"), ["bag.py::Bag::put"]);
}
