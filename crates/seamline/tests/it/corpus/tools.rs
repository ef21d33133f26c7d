//! The six tools, argument by argument.

use expect_test::expect;
use serde_json::{Value, json};

use super::{Fleet, REPOS, assert_refused, column};
use crate::project::strings;

const NEIGHBOURS: [(&str, &str); 2] =
    [("ctkr_role_equivalent", "hom_profile_distance"), ("ctkr_nearest_symbols", "distance")];

fn numbers(rows: &[Value], key: &str) -> Vec<f64> {
    rows.iter().map(|row| row[key].as_f64().expect("a number")).collect()
}

#[test]
fn a_type_finds_its_counterparts_without_names_or_annotations() {
    let fleet = Fleet::new();
    fleet.build(&["--without-edges", "ANNOTATES,INJECTS,EXPOSES"]);
    for (part, name) in REPOS[2].1.iter().enumerate() {
        let rows =
            fleet.rows("ctkr_role_equivalent", &json!({"qualified_name": name, "k": 2, "cross_repo_only": true}));
        let mut found = column(&rows, "qualified_name");
        found.sort_unstable();
        assert_eq!(found, [0, 1].map(|repo| format!("{}.{}", REPOS[repo].0, REPOS[repo].1[part])));
    }
}

#[test]
fn neighbours_are_sorted_and_filtered() {
    let fleet = Fleet::built();
    for (tool, distance) in NEIGHBOURS {
        let reply = fleet.call(tool, &json!({"qualified_name": "zoo.Keeper", "k": 100}));
        let all = reply["results"].as_array().unwrap();
        assert_eq!(all.len(), 11, "every other type");
        assert!(numbers(all, distance).is_sorted());
        let ask = |mut arguments: Value| {
            arguments["symbol_id"] = reply["seed"]["symbol_id"].clone();
            fleet.rows(tool, &arguments)
        };
        assert_eq!(ask(json!({})), all[..10]);
        assert_eq!(ask(json!({"k": 3})), all[..3]);
        let only = |key: &str, keeps: &dyn Fn(&Value) -> bool| {
            all.iter().filter(|it| keeps(&it[key])).cloned().collect::<Vec<_>>()
        };
        assert_eq!(ask(json!({"cross_repo_only": true})), only("repo", &|repo| repo != "zoo"));
        assert_eq!(ask(json!({"in_repo": "port"})), only("repo", &|repo| repo == "port"));
        assert_eq!(ask(json!({"kind": "interface"})), only("kind", &|kind| kind == "interface"));
    }
    let unknown = json!({"qualified_name": "Lion", "embedding_kind": "semantic"});
    assert_refused(&fleet.call("ctkr_nearest_symbols", &unknown), "error", "structural");
}

#[test]
fn an_unknown_or_ambiguous_symbol_fails_closed() {
    let fleet = Fleet::new();
    fleet.add("fork", "zoo", REPOS[2].1);
    fleet.build(&["fork"]);
    for (tool, _) in NEIGHBOURS {
        let ask = |arguments: Value| fleet.call(tool, &arguments);
        let reply = ask(json!({"qualified_name": "zoo.Lion"}));
        assert_refused(&reply, "ambiguous", "`scope`");
        assert_eq!(strings(&reply["candidates"], "/repo"), ["fork", "zoo"]);
        let id = &reply["candidates"][0]["symbol_id"];
        assert_refused(&ask(json!({"symbol_id": id})), "ambiguous", "`scope`");
        assert_eq!(ask(json!({"symbol_id": id, "scope": "fork"}))["seed"]["repo"], "fork");
        assert_refused(&ask(json!({"qualified_name": "add", "scope": "zoo"})), "ambiguous", "longer name");
        for name in ["Crane#add", "Crane.add(String)", "port.Crane::add"] {
            assert_eq!(ask(json!({"qualified_name": name}))["seed"]["qualified_name"], "port.Crane#add(String)");
        }

        let reply = ask(json!({"qualified_name": "Plogh"}));
        assert_refused(&reply, "error", "no symbol `Plogh`");
        assert_eq!(reply["near_matches"][0]["qualified_name"], "farm.Plough");
        for name in ["Crane#add(int)", "rane", "#", "sym:00000000000000"] {
            assert_refused(&ask(json!({"qualified_name": name})), "error", "no symbol");
        }
        assert_refused(&ask(json!({"qualified_name": "Gate", "scope": "port"})), "error", "no symbol");
        assert_refused(&ask(json!({"qualified_name": "Gate", "scope": "farn"})), "error", "Did you mean `farm`?");
        assert_refused(&ask(json!({"qualified_name": "Gate", "symbol_id": id})), "error", "not one symbol");
        assert_refused(&ask(json!({})), "error", "`symbol_id` or `qualified_name`");
        assert_refused(&ask(json!({"qualified_name": "Gate", "k": 0})), "error", "`k`");
    }
}

#[test]
fn motifs_are_filtered_before_they_are_cut() {
    let fleet = Fleet::new();
    fleet.0.write(
        "zoo/Zebra.java",
        "class Zebra extends Horse {} class Mule extends Horse {} class Pony extends Horse {} class Horse {}",
    );
    fleet.build(&[]);
    let all = fleet.rows("ctkr_motif_search", &json!({"limit": 1000, "max_examples": 0}));
    assert!(numbers(&all, "support").iter().rev().is_sorted());
    let herd = all.iter().find(|it| it["signature"] == "W  class -EXTENDS-> class ; class -EXTENDS-> class").unwrap();
    assert_eq!((&herd["support"], &herd["repo_coverage"]), (&json!(3), &json!(["zoo"])));

    let check = |mut arguments: Value, keeps: &dyn Fn(&Value) -> bool| {
        let kept: Vec<_> = all.iter().filter(|row| keeps(row)).cloned().collect();
        assert!((2..all.len()).contains(&kept.len()), "{arguments} tells nothing apart");
        (arguments["limit"], arguments["max_examples"]) = (json!(2), json!(0));
        let reply = fleet.call("ctkr_motif_search", &arguments);
        assert_eq!((&reply["results"], &reply["total"]), (&json!(kept[..2]), &json!(kept.len())), "{arguments}");
    };
    let has = |row: &Value, key: &str, text: &str| row[key].to_string().contains(text);
    check(json!({"min_support": 7}), &|row| row["support"].as_u64() >= Some(7));
    check(json!({"repo_coverage_min": 3}), &|row| row["repo_coverage"].as_array().unwrap().len() == 3);
    check(json!({"repo": "farm"}), &|row| has(row, "repo_coverage", "farm"));
    check(json!({"edge_kinds": ["EXTENDS", "INJECTS"]}), &|row| {
        has(row, "edge_kinds", "EXTENDS") || has(row, "edge_kinds", "INJECTS")
    });
    check(json!({"edge_kinds": "DECLARES"}), &|row| has(row, "edge_kinds", "CONTAINS"));
    check(json!({"label": "INJECTS Repos"}), &|row| has(row, "label", "injects repos"));
}

#[test]
fn patterns_are_filtered_and_carry_their_evidence() {
    let fleet = Fleet::built();
    let search = |arguments: Value| fleet.rows("ctkr_pattern_search", &arguments);
    let all = search(json!({"limit": 1000}));
    assert!(numbers(&all, "confidence").iter().rev().is_sorted());
    assert!(column(&all, "label_kind").iter().all(|kind| *kind == "derived"));
    for kind in ["motif", "role-cluster", "analogy"] {
        let rows = search(json!({"source_kind": kind, "limit": 1000}));
        assert!(!rows.is_empty() && rows.iter().eq(all.iter().filter(|row| row["source_kind"] == kind)), "{kind}");
    }
    let sure = search(json!({"min_confidence": 0.7, "limit": 1000}));
    assert!(!sure.is_empty() && sure.iter().eq(all.iter().filter(|row| row["confidence"].as_f64() >= Some(0.7))));
    assert_refused(&fleet.call("ctkr_pattern_search", &json!({"min_confidence": 70})), "error", "from 0 to 1");
    assert_eq!(fleet.call("ctkr_pattern_search", &json!({"label": "no such"}))["outcome"], "empty_verified");

    let rows = search(json!({"label": "Entity classes", "instances_in_repo": "port", "source_kind": "role-cluster"}));
    let evidence = &rows[0]["evidence"][0];
    assert_eq!([&evidence["repo"], &evidence["file"], &evidence["context"]], ["port", "Crate.java", "port.Crate"]);
    assert_eq!(evidence["line_range"], json!({"start": 2, "end": 7}));
    assert!(evidence["snippet"].as_str().unwrap().contains("public class Crate {"));
    let whole = search(json!({"source_ref": rows[0]["source_ref"]}));
    assert_eq!(strings(&whole[0]["symbols"], "/role"), ["ENTITY"; 3]);
    let analogies = search(json!({"source_kind": "analogy", "instances_in_repo": "zoo"}));
    assert!(!analogies.is_empty() && column(&analogies, "label").iter().all(|label| label.contains("zoo")));

    let default = fleet.call("ctkr_pattern_search", &json!({}));
    assert!(default.to_string().len() <= 10_000);
    assert_eq!(search(json!({"offset": default["next_offset"]}))[0], all[default["results"].as_array().unwrap().len()]);
}

#[test]
fn shapes_are_compared_in_pairs_or_ranked() {
    let fleet = Fleet::new();
    let ring = (0..9).map(|at| format!("class C{at} {{ C{} next; }}\n", (at + 1) % 9));
    fleet.0.write("ring/Ring.java", ring.collect::<Vec<_>>().concat());
    fleet.0.write("tiny/One.java", "class One {}");
    fleet.build(&["ring", "tiny"]);
    let ask = |arguments: Value| fleet.rows("ctkr_shape_distance", &arguments);
    let ranked = ask(json!({"repo_a": "zoo"}));
    assert_eq!(column(&ranked, "repo_b"), ["farm", "port", "ring"]);
    assert!(ranked[1]["distance"] == 0.0 && ranked[2]["distance"].as_f64() > Some(0.0));
    assert!(ranked[1]["shared_motifs"] == 1.0 && ranked[2]["shared_motifs"].as_f64() < Some(0.2));
    assert!(
        numbers(&ask(json!({"repo_a": "ring", "rank_by": "shared_motifs"})), "shared_motifs").iter().rev().is_sorted()
    );
    assert_eq!(ask(json!({"repo_a": "zoo", "k_nearest": 1})), ranked[..1]);
    assert_eq!(ask(json!({"repo_a": "zoo", "repo_b": "ring", "k_nearest": 3})), ranked[2..]);
    assert_eq!(ask(json!({"repo_a": "ring", "repo_b": "zoo"}))[0]["distance"], ranked[2]["distance"]);
    assert_eq!(ask(json!({"repo_a": "zoo", "repo_b": "tiny"}))[0]["distance"], -1.0);
    assert_refused(
        &fleet.call("ctkr_shape_distance", &json!({"repo_a": "zoo", "repo_b": "sea"})),
        "error",
        "farm, port",
    );
}

#[test]
fn centrality_is_filtered_before_it_is_cut() {
    let fleet = Fleet::built();
    let mut leaders = Vec::new();
    for metric in ["pagerank", "betweenness", "eigenvector"] {
        let all = fleet.rows("ctkr_centrality_query", &json!({"metric": metric, "top_k": 1000}));
        assert!(numbers(&all, "score").iter().rev().is_sorted());
        assert!(all[0]["cluster_id"].is_u64() && all[0]["cluster_size"].as_u64() > Some(1));
        for (key, value) in [("kind", "field"), ("repo", "port"), ("role", "SERVICE")] {
            let rows = fleet.rows("ctkr_centrality_query", &json!({"metric": metric, key: value, "top_k": 4}));
            assert!(rows.len() == 4 && rows.iter().eq(all.iter().filter(|row| row[key] == value).take(4)), "{key}");
        }
        leaders.push(all[0]["score"].clone());
    }
    assert!(leaders[0] != leaders[1] && leaders[1] != leaders[2]);
}

#[test]
fn the_commands_read_well() {
    let fleet = Fleet::built();
    let commands = [
        &["status"][..],
        &["wiring", "zoo", "--limit", "2"],
        &["equivalents", "Keeper", "--in-repo", "farm", "--k", "1"],
        &["equivalents", "Keepr"],
        &["hotspots", "zoo", "--kind", "interface"],
        &["shapes", "zoo", "port"],
        &["patterns", "service injects repository", "--limit", "1"],
        &["patterns", "serve a route", "--limit", "1"],
        &["patterns", "--source-kind", "analogy", "--limit", "1"],
    ];
    let replies = commands.map(|command| fleet.text(&[&["corpus"], command].concat()));
    expect![[r#"
        3 repos, 54 symbols, 147 edges [complete, generation 1]
        motifs: 95, role clusters: 16, analogies: 3, labels by a model: 0
        farm (18 symbols)
        port (18 symbols)
        zoo (18 symbols)
        3 motifs [complete, generation 1]
        path  CONTROLLER -INJECTS-> SERVICE -INJECTS-> REPOSITORY: 3 times in 3 repos (farm, port, zoo)
          zoo Kiosk -INJECTS-> Keeper -INJECTS-> Cage
        path  CONTROLLER -INJECTS-> SERVICE -CONSTRUCTS-> ENTITY: 3 times in 3 repos (farm, port, zoo)
          zoo Kiosk -INJECTS-> Keeper -CONSTRUCTS-> Lion
        1 more: set offset=2, or a higher limit
        1 symbol with the role of zoo Keeper (SERVICE) Keeper.java:2 [complete, generation 1]
        0.000 farm Plough (SERVICE) Plough.java:2
        error: The corpus has no symbol `Keepr`. Libraries are not in it, nor by default are tests.
        near matches:
        zoo Keeper (SERVICE) Keeper.java:2
        1 symbol by pagerank [complete, generation 1]
        2.81e-2 zoo Cage (interface, REPOSITORY) Cage.java:2, used by 3, cluster 0 (18)
        1 repo compared with zoo [complete, generation 1]
        0.000 port (18 symbols), 100% of motifs shared
        1 pattern [complete, generation 1]
        service injects repository and constructs entity (motif m:912212032ab3, derived, 0.60)
          `V  SERVICE -INJECTS-> REPOSITORY ; SERVICE -CONSTRUCTS-> ENTITY` occurs 3 times in 3 repos.
          farm Plough -INJECTS-> Barn ; Plough -CONSTRUCTS-> Sheep at Plough.java:2
        1 pattern [complete, generation 1]
        controller methods that serve a route and call others (role-cluster 768310e3f1840ba1, derived, 0.75)
          6 symbols with like edges, in 3 repos: controller method 6.
          farm Gate#one(long) has edges in: CONTAINS 1; out: CALLS 1, EXPOSES 1, REFERENCES 1, ANNOTATES 1, READS_FIELD 1, RETURNS_TYPE 1 at Gate.java:7
        3 patterns [complete, generation 1]
        Gate in farm is wired like Quay in port (analogy 4e34cd5855629a1b, derived, 0.67)
          4 pairs correspond, and share 16 edges: Gate = Quay, Plough = Crane, Barn = Depot, Sheep = Crate.
          farm Gate corresponds to Quay in port at Gate.java:3
        2 more: set offset=1, or a higher limit
    "#]]
    .assert_eq(&replies.concat());
}
