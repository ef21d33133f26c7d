//! Reads a file a column at a time, so that a column that is not asked for costs nothing.

use std::fs::File;

use parquet::data_type::DataType;
use parquet::file::reader::{FileReader, SerializedFileReader};

use crate::{Error, Field, Result, Scalar};

type Physical<F> = <<F as Field>::Item as Scalar>::Physical;

pub struct Reader(SerializedFileReader<File>);

impl Reader {
    pub fn new(file: File) -> Result<Self> {
        Ok(Self(SerializedFileReader::new(file)?))
    }

    /// One cell for each row.
    pub fn column<F: Field>(&self, name: &str) -> Result<Vec<Option<F>>> {
        let leaves = self.0.metadata().file_metadata().schema_descr().columns();
        let position = leaves.iter().position(|leaf| leaf.path().parts().first().is_some_and(|top| top == name));
        let position = position.ok_or_else(|| Error::NoColumn(name.to_owned()))?;
        let wrong_type = || Error::WrongType(name.to_owned());
        let leaf = &leaves[position];
        if leaf.max_rep_level() != i16::from(F::IS_LIST) || leaf.max_def_level() == 0 {
            return Err(wrong_type());
        }
        let mut cells = Vec::new();
        for group in 0..self.0.num_row_groups() {
            let column = self.0.get_row_group(group)?.get_column_reader(position)?;
            let mut column = Physical::<F>::get_column_reader(column).ok_or_else(wrong_type)?;
            let (mut definitions, mut repetitions, mut values) = (Vec::new(), Vec::new(), Vec::new());
            while column.read_records(1 << 12, Some(&mut definitions), Some(&mut repetitions), &mut values)?.2 > 0 {}
            let (mut values, mut start) = (values.into_iter().map(F::Item::load), 0);
            while start < definitions.len() {
                let more = repetitions.iter().skip(start + 1).take_while(|level| **level > 0).count();
                let levels = definitions.get(start..=start + more).ok_or_else(wrong_type)?;
                let present = levels.iter().filter(|level| **level == leaf.max_def_level()).count();
                cells.push(F::from_items(values.by_ref().take(present)).filter(|_| levels[0] > 0));
                start += levels.len();
            }
        }
        Ok(cells)
    }
}
