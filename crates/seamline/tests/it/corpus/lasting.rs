//! A corpus that an earlier release wrote still opens. `corpus-format-1` is never written again.

use std::fs;
use std::path::Path;

use serde_json::json;

use super::{Fleet, column};
use crate::project::files_under;

#[test]
fn format_1_answers_every_tool_and_its_labels_outlast_a_rebuild() {
    let fleet = Fleet::new();
    for file in files_under(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/corpus-format-1")) {
        fleet.0.write(Path::new("out/ctkr").join(file.file_name().unwrap()), fs::read(&file).unwrap());
    }
    let first = |tool, arguments, key: &str| fleet.rows(tool, &arguments)[0][key].clone();
    let seed = json!({"qualified_name": "Keeper", "cross_repo_only": true});
    assert_eq!(first("ctkr_role_equivalent", seed.clone(), "qualified_name"), "farm.Plough");
    assert_eq!(first("ctkr_nearest_symbols", seed, "repo"), "farm");
    assert_eq!(first("ctkr_shape_distance", json!({"repo_a": "zoo"}), "distance"), 0.0);
    assert_eq!(first("ctkr_centrality_query", json!({"repo": "zoo", "kind": "interface"}), "role"), "REPOSITORY");
    let wiring = json!({"typed_by": "role", "label": "three layers"});
    assert_eq!(first("ctkr_motif_search", wiring.clone(), "support"), 2);
    let labelled = json!({"label_kind": "model"});
    assert_eq!(column(&fleet.rows("ctkr_pattern_search", &labelled), "label"), ["Three layers"]);
    let reply = fleet.json(&["corpus", "status"]);
    assert!(reply["outcome"] == "complete" && reply["advisories"][0].to_string().contains("cannot be read here"));

    fleet.build(&[]);
    assert_eq!(first("ctkr_motif_search", wiring, "support"), 3);
}
