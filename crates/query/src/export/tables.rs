//! The export as a table of nodes and one of edges, in Parquet or in the CSV of `neo4j-admin`.

use std::fs::{self, File};
use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};

use seamline_table::{Column, Writer};
use serde::Serialize;
use serde_json::{Map, Value};
use tempfile::TempPath;

use super::columns::{Columns, EDGES, NODES, Type};
use super::{Sink, write_to};
use crate::Host;
use crate::failure::{Failure, Result};
use crate::text::joined;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TableFormat {
    Parquet,
    Csv,
}

/// Writes `nodes` and `edges` into `folder`, and returns the warnings. An earlier export stays until both are whole.
pub fn export_tables(host: &dyn Host, format: TableFormat, folder: &Path) -> Result<Vec<String>, Failure> {
    let create = |name, columns| Table::create(folder, name, format, columns);
    let tables =
        fs::create_dir_all(folder).and_then(|()| Ok(Tables([create("nodes", NODES)?, create("edges", EDGES)?])));
    let mut tables = tables.map_err(|error| Failure::new(format!("cannot write to {}: {error}", folder.display())))?;
    let warnings = write_to(host, &mut tables)?;
    let whole: Vec<_> = tables.0.into_iter().map(Table::finish).collect::<io::Result<_>>()?;
    for (draft, path) in whole {
        draft.persist(path).map_err(io::Error::from)?;
    }
    Ok(warnings)
}

struct Tables([Table; 2]);

impl Sink for Tables {
    fn node(&mut self, record: &impl Serialize) -> io::Result<()> {
        self.0[0].add(record)
    }

    fn edge(&mut self, record: &impl Serialize) -> io::Result<()> {
        self.0[1].add(record)
    }
}

struct Table {
    columns: Columns,
    out: Out,
    draft: TempPath,
    path: PathBuf,
}

enum Out {
    Parquet(Box<Writer<BufWriter<File>>>),
    Csv(Box<csv::Writer<File>>),
}

impl Table {
    fn create(folder: &Path, name: &str, format: TableFormat, columns: Columns) -> io::Result<Self> {
        // Not a temporary file's usual permissions, since others are meant to read it.
        let create = |path: &Path| File::create_new(path);
        let (file, draft) = tempfile::Builder::new().make_in(folder, create)?.into_parts();
        let (out, extension) = match format {
            TableFormat::Parquet => {
                let writer = Writer::new(BufWriter::new(file), columns.iter().map(parquet_column).collect());
                (Out::Parquet(Box::new(writer.map_err(io::Error::other)?)), "parquet")
            }
            TableFormat::Csv => {
                let mut writer = csv::Writer::from_writer(file);
                let label = columns.iter().any(|(name, _)| *name == "kind").then(|| ":LABEL".to_owned());
                writer.write_record(columns.iter().map(neo4j_heading).chain(label))?;
                (Out::Csv(Box::new(writer)), "csv")
            }
        };
        Ok(Self { columns, out, draft, path: folder.join(name).with_extension(extension) })
    }

    fn add(&mut self, record: &impl Serialize) -> io::Result<()> {
        let record = serde_json::to_value(record)?;
        let cells: Vec<_> = self.columns.iter().map(|(name, _)| record.get(*name)).collect();
        if cells.iter().flatten().count() != record.as_object().map_or(0, Map::len) {
            return Err(io::Error::other(format!("a key has no column: {record}")));
        }
        match &mut self.out {
            Out::Parquet(writer) => {
                let mut cells = cells.into_iter().zip(self.columns);
                let fill = |columns: &mut [Column]| {
                    columns.iter_mut().zip(&mut cells).try_for_each(|(column, (cell, (_, ty)))| push(column, *ty, cell))
                };
                writer.row(fill).map_err(io::Error::other)
            }
            Out::Csv(writer) => {
                let label = record.get("kind").and_then(Value::as_str).map(neo4j_label);
                Ok(writer
                    .write_record(cells.into_iter().map(|cell| cell.map(plain).unwrap_or_default()).chain(label))?)
            }
        }
    }

    fn finish(self) -> io::Result<(TempPath, PathBuf)> {
        match self.out {
            Out::Parquet(writer) => writer.finish().map_err(io::Error::other)?,
            Out::Csv(mut writer) => writer.flush()?,
        }
        Ok((self.draft, self.path))
    }
}

fn parquet_column((name, ty): &(&str, Type)) -> Column {
    match ty {
        Type::Text => Column::of::<String>(name),
        Type::Integer => Column::of::<i64>(name),
        Type::Number => Column::of::<f64>(name),
        Type::Boolean => Column::of::<bool>(name),
        Type::Texts => Column::of::<Vec<String>>(name),
    }
}

fn push(column: &mut Column, ty: Type, cell: Option<&Value>) -> seamline_table::Result<()> {
    match ty {
        Type::Text => column.push(cell.map(plain).as_ref()),
        Type::Integer => column.push(cell.and_then(Value::as_i64).as_ref()),
        Type::Number => column.push(cell.and_then(Value::as_f64).as_ref()),
        Type::Boolean => column.push(cell.and_then(Value::as_bool).as_ref()),
        Type::Texts => {
            let items = cell.and_then(Value::as_array).map(|items| items.iter().map(plain).collect::<Vec<_>>());
            column.push(items.as_ref())
        }
    }
}

/// The items of a list are joined by the importer's default delimiter.
fn plain(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => joined(items.iter().map(plain), ";"),
        other => other.to_string(),
    }
}

fn neo4j_heading((name, ty): &(&str, Type)) -> String {
    match (*name, ty) {
        ("id", _) => "id:ID".to_owned(),
        ("edge_type", _) => ":TYPE".to_owned(),
        ("from", _) => ":START_ID".to_owned(),
        ("to", _) => ":END_ID".to_owned(),
        (_, Type::Text) => (*name).to_owned(),
        (_, Type::Integer) => format!("{name}:long"),
        (_, Type::Number) => format!("{name}:double"),
        (_, Type::Boolean) => format!("{name}:boolean"),
        (_, Type::Texts) => format!("{name}:string[]"),
    }
}

/// `unresolved_call_site` becomes `UnresolvedCallSite`.
fn neo4j_label(kind: &str) -> String {
    let words = kind.split('_').filter_map(|word| word.split_at_checked(1));
    words.flat_map(|(first, rest)| [first.to_uppercase(), rest.to_owned()]).collect()
}
