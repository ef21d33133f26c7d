//! `seamline export`.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use seamline_query::{Failure, Host, TableFormat, export, export_tables};

use crate::snapshots::AtCommit;

#[derive(Args)]
pub(crate) struct Command {
    #[arg(long, value_enum, default_value_t = Format::Jsonl)]
    format: Format,
    /// The folder for the two tables, or the file for JSON lines [default: stdout]
    #[arg(long, value_name = "PATH", required_if_eq_any = [("format", "parquet"), ("format", "csv")])]
    out: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) at: AtCommit,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// One JSON object a line
    Jsonl,
    /// nodes.parquet and edges.parquet
    Parquet,
    /// nodes.csv and edges.csv, for `neo4j-admin database import`
    Csv,
}

impl Command {
    /// Returns the warnings.
    pub(crate) fn run(&self, host: &dyn Host) -> Result<Vec<String>, Failure> {
        let out: Box<dyn Write> = match (self.format, &self.out) {
            (Format::Parquet, Some(folder)) => return export_tables(host, TableFormat::Parquet, folder),
            (Format::Csv, Some(folder)) => return export_tables(host, TableFormat::Csv, folder),
            (Format::Jsonl, Some(file)) => Box::new(
                File::create(file)
                    .map_err(|error| Failure::new(format!("cannot write {}: {error}", file.display())))?,
            ),
            (_, None) => Box::new(io::stdout().lock()),
        };
        export(host, &mut BufWriter::with_capacity(1 << 16, out))
    }
}
