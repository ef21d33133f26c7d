//! The tables of the export hold what its lines do.

use std::fs::{self, File};

use seamline_table::Reader;
use serde_json::Value;

use crate::project::Project;

/// The shop, with a gap, an unresolved call, and text that CSV has to quote.
fn project() -> Project {
    let project = Project::shop();
    let code = "import org.springframework.web.bind.annotation.*;\n\
        @RestController class Odd { @GetMapping(\"/a,\\\"b\\\"\\n=c\") void odd() { nowhere.go(\"x\").on(); } }";
    project.write("orders/src/main/java/Odd.java", code);
    project.write("orders/src/main/java/Broken.java", "class Broken { void m() { int = ; } }");
    project
}

fn tables(project: &Project, format: &str) -> (tempfile::TempDir, [(&'static str, Vec<Value>); 2]) {
    let folder = tempfile::tempdir().expect("a folder");
    let out = &*folder.path().to_string_lossy();
    assert!(project.run(&["export", "--format", format, "--out", out]).status.success());
    assert_eq!(fs::read_dir(out).into_iter().flatten().count(), 2);
    let (edges, nodes) = project.export().into_iter().partition(|record| record.get("edge_type").is_some());
    (folder, [("nodes", nodes), ("edges", edges)])
}

fn keys(records: &[Value]) -> Vec<(&String, &Value)> {
    let mut keys: Vec<_> = records.iter().filter_map(Value::as_object).flatten().collect();
    keys.sort_by_key(|(key, _)| *key);
    keys.dedup_by_key(|(key, _)| *key);
    keys
}

#[test]
fn parquet_has_every_key_of_every_line() {
    fn cells<F: seamline_table::Field + Into<Value>>(reader: &Reader, key: &str) -> Vec<Value> {
        reader.column::<F>(key).unwrap().into_iter().map(Value::from).collect()
    }
    let (folder, tables) = tables(&project(), "parquet");
    for (name, records) in tables {
        let reader = Reader::new(File::open(folder.path().join(format!("{name}.parquet"))).unwrap()).unwrap();
        for (key, sample) in keys(&records) {
            let cells = match sample {
                Value::String(_) => cells::<String>(&reader, key),
                Value::Bool(_) => cells::<bool>(&reader, key),
                Value::Array(_) => cells::<Vec<String>>(&reader, key),
                number if number.is_f64() => cells::<f64>(&reader, key),
                _ => cells::<i64>(&reader, key),
            };
            assert_eq!(cells, records.iter().map(|record| record[key].clone()).collect::<Vec<_>>(), "{key}");
        }
    }
}

#[test]
fn csv_keeps_text_as_text_under_the_importers_headings() {
    let (folder, [(_, nodes), (_, edges)]) = tables(&project(), "csv");
    let column = |table: &str, heading: &str| -> Vec<String> {
        let mut reader = csv::Reader::from_path(folder.path().join(table)).unwrap();
        let position = reader.headers().unwrap().iter().position(|it| it == heading).unwrap();
        reader.records().map(|record| record.unwrap()[position].to_owned()).collect()
    };
    let texts = |records: &[Value], key| -> Vec<String> {
        records.iter().map(|record| record[key].as_str().unwrap_or_default().to_owned()).collect()
    };
    assert_eq!(column("nodes.csv", "id:ID"), texts(&nodes, "id"));
    assert_eq!(column("nodes.csv", "path"), texts(&nodes, "path"));
    assert!(texts(&nodes, "path").iter().any(|path| path.contains(",\"b\"\n=c")));
    assert_eq!(column("edges.csv", ":END_ID"), texts(&edges, "to"));
    assert_eq!(column("edges.csv", ":TYPE"), texts(&edges, "edge_type"));
    assert!(column("nodes.csv", "modifiers:string[]").contains(&"private;final".to_owned()));
    let mut labels = column("nodes.csv", ":LABEL");
    labels.sort();
    labels.dedup();
    assert_eq!(labels, ["Client", "Gap", "Producer", "Route", "Symbol", "UnresolvedCallSite"]);
}

#[test]
fn tables_need_a_folder_that_can_be_written() {
    let project = Project::of(vec![("A.java", "class A {}".to_owned())]);
    assert_eq!(project.run(&["export", "--format", "parquet"]).status.code(), Some(2));
    let file = project.root().join("A.java");
    let output = project.run(&["export", "--format", "csv", "--out", file.to_str().unwrap()]);
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write to"));
    assert_eq!((output.status.code(), fs::read_to_string(file).unwrap().as_str()), (Some(1), "class A {}"));
}
