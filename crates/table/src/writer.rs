//! Writes rows, and holds only one group of them at a time.

use std::io::Write;
use std::sync::Arc;

use parquet::basic::Compression;
use parquet::file::properties::WriterProperties;
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::types::Type;

use crate::{Column, Result};

const ROWS_IN_GROUP: usize = 1 << 16;

pub struct Writer<W: Write + Send> {
    file: SerializedFileWriter<W>,
    columns: Vec<Column>,
    held: usize,
}

impl<W: Write + Send> Writer<W> {
    pub fn new(out: W, columns: Vec<Column>) -> Result<Self> {
        let fields = columns.iter().map(|column| column.schema().map(Arc::new)).collect::<Result<_>>()?;
        let schema = Type::group_type_builder("schema").with_fields(fields).build()?;
        let properties = WriterProperties::builder().set_compression(Compression::SNAPPY).build();
        Ok(Self { file: SerializedFileWriter::new(out, Arc::new(schema), Arc::new(properties))?, columns, held: 0 })
    }

    /// `fill` pushes one cell to each column.
    pub fn row(&mut self, fill: impl FnOnce(&mut [Column]) -> Result<()>) -> Result<()> {
        fill(&mut self.columns)?;
        self.held += 1;
        if self.held == ROWS_IN_GROUP { self.flush() } else { Ok(()) }
    }

    pub fn finish(mut self) -> Result<()> {
        if self.held > 0 {
            self.flush()?;
        }
        self.file.close()?;
        Ok(())
    }

    fn flush(&mut self) -> Result<()> {
        let mut group = self.file.next_row_group()?;
        for column in &mut self.columns {
            if let Some(mut out) = group.next_column()? {
                column.flush(&mut out)?;
                out.close()?;
            }
        }
        group.close()?;
        self.held = 0;
        Ok(())
    }
}
