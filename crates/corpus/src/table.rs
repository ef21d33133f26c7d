//! Writes and reads one Parquet artifact, whose checksum is in the manifest.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::{Mutex, PoisonError};

use seamline_model::Key;
use seamline_table::{Column, Field, Reader, Writer};

use crate::manifest::FORMAT;
use crate::{Error, Manifest, Result, folder};

type Fill<'a, R> = Box<dyn Fn(&mut Column, &R) -> seamline_table::Result<()> + 'a>;

/// The columns of a table whose rows are `R`.
pub(crate) struct Columns<'a, R>(Vec<(Column, Fill<'a, R>)>);

impl<'a, R> Columns<'a, R> {
    pub(crate) fn new() -> Self {
        Self(Vec::new())
    }

    pub(crate) fn with<F: Field>(self, name: &str, cell: impl Fn(&R) -> F + 'a) -> Self {
        self.with_nullable(name, move |row| Some(cell(row)))
    }

    pub(crate) fn with_nullable<F: Field>(mut self, name: &str, cell: impl Fn(&R) -> Option<F> + 'a) -> Self {
        self.0.push((Column::of::<F>(name), Box::new(move |column, row| column.push(cell(row).as_ref()))));
        self
    }
}

/// The folder of a build, and the checksums of the tables in it so far.
pub(crate) struct Draft {
    pub(crate) path: PathBuf,
    checksums: Mutex<BTreeMap<String, String>>,
}

impl Draft {
    pub(crate) fn new(path: PathBuf) -> Self {
        Self { path, checksums: Mutex::default() }
    }

    pub(crate) fn write<R>(&self, name: &str, columns: Columns<R>, rows: impl IntoIterator<Item = R>) -> Result<()> {
        let path = self.path.join(name);
        let (columns, fills): (Vec<_>, Vec<_>) =
            columns.with("schema_version", |_| FORMAT as u32).0.into_iter().unzip();
        folder::create(&path, |out| {
            let written = Writer::new(out, columns).and_then(|mut writer| {
                for row in rows {
                    writer.row(|cells| cells.iter_mut().zip(&fills).try_for_each(|(cell, fill)| fill(cell, &row)))?;
                }
                writer.finish()
            });
            written.map_err(io::Error::other)
        })?;
        let checksum = checksum(&path)?;
        self.checksums.lock().unwrap_or_else(PoisonError::into_inner).insert(name.to_owned(), checksum);
        Ok(())
    }

    pub(crate) fn checksums(&self) -> BTreeMap<String, String> {
        self.checksums.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

/// The artifacts of one finished build.
#[derive(Clone, Copy)]
pub(crate) struct Built<'a> {
    pub(crate) path: &'a Path,
    pub(crate) manifest: &'a Manifest,
}

impl Built<'_> {
    /// The checksum also vouches that the table's rows are in step with those of the others.
    pub(crate) fn open(self, name: &str) -> Result<Table> {
        let path = self.path.join(name);
        if self.manifest.checksums.get(name) != Some(&checksum(&path)?) {
            return Err(Error::damaged(&path, "it is not the file that the build wrote"));
        }
        let file = File::open(&path).map_err(Error::reading(&path))?;
        Ok(Table { reader: Reader::new(file).map_err(|error| Error::damaged(&path, error))?, path })
    }
}

pub(crate) struct Table {
    reader: Reader,
    path: PathBuf,
}

impl Table {
    pub(crate) fn nullable<F: Field>(&self, name: &str) -> Result<Vec<Option<F>>> {
        self.reader.column(name).map_err(|error| self.damaged(error))
    }

    pub(crate) fn column<F: Field>(&self, name: &str) -> Result<Vec<F>> {
        let cells: Option<_> = self.nullable(name)?.into_iter().collect();
        cells.ok_or_else(|| self.damaged(format_args!("`{name}` has a null")))
    }

    /// A column of terms, such as kinds.
    pub(crate) fn parsed<T: FromStr>(&self, name: &str) -> Result<Vec<T>> {
        let parse = |word: &String| word.parse().map_err(|_| self.damaged(format_args!("`{name}` has `{word}`")));
        self.column::<String>(name)?.iter().map(parse).collect()
    }

    pub(crate) fn damaged(&self, cause: impl std::fmt::Display) -> Error {
        Error::damaged(&self.path, cause)
    }
}

fn checksum(path: &Path) -> Result<String> {
    Ok(format!("{:016x}", Key::of_bytes(&fs::read(path).map_err(Error::reading(path))?).0))
}
