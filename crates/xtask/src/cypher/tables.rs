//! Makes LadybugDB's tables from the JSON lines of the export. It shares no code with the product's schema, so the
//! comparison checks that too.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::{Map, Value, json};

/// Columns, each a string unless a type follows it.
const EVERY_NODE: &str = "id, kind, qualified_name, file, line INT64, end_line INT64, microservice, module, \
    is_test BOOL, resolved BOOL";
const LABELS: [(&str, &str); 4] = [
    (
        "Symbol",
        "short_name, package, signature, role, declaring_role, entry_point, is_static BOOL, is_abstract BOOL, \
        synthetic BOOL, modifiers STRING[], annotations STRING[]",
    ),
    ("Route", "framework, method, path, path_template, topic"),
    ("Client", "client_kind, target_service, method, path, member_fqn"),
    ("Producer", "producer_kind, topic"),
];
const EVERY_RELATIONSHIP: &str = "line INT64, count INT64, confidence DOUBLE, mechanism, field_or_param";
/// The labels of the two ends, and the types between them.
const TYPES: [(&str, &str, &str); 6] = [
    (
        "Symbol",
        "Symbol",
        "ANNOTATES CALLS CONSTRUCTS DECLARES EXTENDS IMPLEMENTS IMPORTS INJECTS OVERRIDES READS_FIELD REFERENCES \
        RETURNS_TYPE TYPE_OF WRITES_FIELD",
    ),
    ("Symbol", "Route", "EXPOSES"),
    ("Symbol Route", "Client", "DECLARES_CLIENT"),
    ("Symbol", "Producer", "DECLARES_PRODUCER"),
    ("Client", "Route", "HTTP_CALLS"),
    ("Producer", "Route", "ASYNC_CALLS"),
];

/// Rows, by the export's `kind` or `edge_type`.
pub(super) struct Tables(HashMap<String, Vec<Value>>);

impl Tables {
    pub(super) fn read(export: &str) -> Result<Self> {
        let (mut tables, mut calls) = (HashMap::<_, Vec<_>>::new(), BTreeMap::<_, Vec<_>>::new());
        for line in export.lines() {
            let row: Value = serde_json::from_str(line)?;
            match row["edge_type"].as_str() {
                Some("CALLS") => calls.entry([&row["from"], &row["to"]].map(Value::to_string)).or_default().push(row),
                Some(kind) => tables.entry(kind.to_owned()).or_default().push(row),
                None => tables.entry(text(&row["kind"]).to_owned()).or_default().push(node(row)),
            }
        }
        tables.insert("CALLS".to_owned(), calls.values().map(|sites| call(sites)).collect());
        Ok(Self(tables))
    }

    fn rows(&self, table: &str) -> &[Value] {
        self.0.get(table).map_or(&[], Vec::as_slice)
    }

    /// Writes the CSV files, and gives the statements that load them.
    pub(super) fn load(&self, folder: &Path) -> Result<Vec<String>> {
        let mut statements = Vec::new();
        let copy = |name: &str, rows: &[Value], columns: &str, ends: Option<(&str, &str)>| -> Result<_> {
            let file = folder.join(format!("{name}-{}.csv", ends.unwrap_or_default().0));
            fs::write(&file, csv(rows, columns))?;
            let path = json!(file.to_string_lossy().replace('\\', "/"));
            let ends = ends.map(|(from, to)| format!(", from='{from}', to='{to}'")).unwrap_or_default();
            let options = r#"header=false, auto_detect=false, parallel=false, escape='"'"#;
            Ok((!rows.is_empty()).then(|| format!("COPY {name} FROM {path} ({options}{ends})")))
        };
        for (label, own) in LABELS {
            let columns = format!("{EVERY_NODE}, {own}");
            statements.push(format!("CREATE NODE TABLE {label}({}, PRIMARY KEY(id))", declared(&columns)));
            statements.extend(copy(label, self.rows(&label.to_lowercase()), &columns, None)?);
        }
        for (sources, to, kinds) in TYPES {
            let pairs = sources.split(' ').map(|from| format!("FROM {from} TO {to}")).collect::<Vec<_>>().join(", ");
            for kind in kinds.split(' ') {
                statements.push(format!("CREATE REL TABLE {kind}({pairs}, {})", declared(EVERY_RELATIONSHIP)));
                for from in sources.split(' ') {
                    // An id starts with its label, or a part of that.
                    let starts_there = |row: &&Value| text(&row["from"]).starts_with(&from[..3].to_lowercase());
                    let rows: Vec<_> = self.rows(kind).iter().filter(starts_there).cloned().collect();
                    statements.extend(copy(kind, &rows, &format!("from, to, {EVERY_RELATIONSHIP}"), Some((from, to)))?);
                }
            }
        }
        Ok(statements)
    }

    /// Those that the file of queries describes.
    pub(super) fn parameters(&self) -> Result<Map<String, Value>> {
        let symbols: HashMap<_, _> = self.rows("symbol").iter().map(|symbol| (text(&symbol["id"]), symbol)).collect();
        let busiest = |end: &str| {
            let mut counts = BTreeMap::<_, usize>::new();
            for call in self.rows("CALLS") {
                *counts.entry(text(&call[end])).or_default() += 1;
            }
            let counted = counts.into_iter().filter_map(|(id, count)| Some((*symbols.get(id)?, count)));
            let methods = counted
                .filter(|(it, _)| it["kind"] == "method" && it["parent_id"].is_string() && it["resolved"] == true);
            methods.max_by_key(|&(_, count)| count).map(|(method, _)| method).context("the project has no calls")
        };
        let (target, caller) = (busiest("to")?, busiest("from")?);
        let ty = symbols.get(text(&target["parent_id"])).context("a method has no type")?;
        let parameters = [
            ("id", &target["id"]),
            ("method", &target["fqn"]),
            ("name", &target["name"]),
            ("file", &target["file"]),
            ("type", &ty["fqn"]),
            ("caller", &caller["fqn"]),
        ];
        Ok(parameters.into_iter().map(|(name, value)| (name.to_owned(), value.clone())).collect())
    }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn node(mut row: Value) -> Value {
    row["qualified_name"] = row["fqn"].clone();
    if row["kind"] == "symbol" {
        (row["kind"], row["short_name"]) = (row["symbol_kind"].clone(), row["name"].clone());
        for modifier in ["static", "abstract"] {
            let has = row["modifiers"].as_array().is_some_and(|all| all.contains(&modifier.into()));
            row[format!("is_{modifier}")] = has.into();
        }
    }
    row
}

fn call(sites: &[Value]) -> Value {
    json!({
        "from": sites[0]["from"],
        "to": sites[0]["to"],
        "count": sites.len(),
        "line": sites.iter().filter_map(|site| site["call_site_line"].as_u64()).min(),
        "confidence": sites.iter().filter_map(|site| site["confidence"].as_f64()).reduce(f64::max),
    })
}

fn typed(columns: &str) -> impl Iterator<Item = (&str, &str)> {
    columns.split(", ").map(|column| column.split_once(' ').unwrap_or((column, "STRING")))
}

fn declared(columns: &str) -> String {
    typed(columns).map(|(name, ty)| format!("`{name}` {ty}")).collect::<Vec<_>>().join(", ")
}

/// The export leaves out what is false or empty.
fn csv(rows: &[Value], columns: &str) -> String {
    let cell = |value: &Value, ty| match (value, ty) {
        (_, "BOOL") => (*value == true).to_string(),
        (_, "STRING[]") => {
            format!("\"[{}]\"", value.as_array().into_iter().flatten().map(text).collect::<Vec<_>>().join(","))
        }
        (Value::Null, _) => String::new(),
        (Value::String(text), _) => format!("\"{}\"", text.replace('"', "\"\"")),
        _ => value.to_string(),
    };
    let line = |row: &Value| typed(columns).map(|(name, ty)| cell(&row[name], ty)).collect::<Vec<_>>().join(",") + "\n";
    rows.iter().map(line).collect()
}
