//! A column's values in Parquet's own form, and the Rust types that go in and come out.

use std::any::Any;
use std::sync::Arc;

use parquet::basic::{LogicalType, Repetition};
use parquet::data_type::{BoolType, ByteArray, ByteArrayType, DataType, DoubleType, FloatType, Int32Type, Int64Type};
use parquet::file::writer::SerializedColumnWriter;
use parquet::schema::types::Type;

use crate::{Error, Result};

/// What one cell of a column, or one item of a list, can be.
pub trait Scalar: Sized + 'static {
    #[doc(hidden)]
    type Physical: DataType;

    #[doc(hidden)]
    fn logical() -> Option<LogicalType> {
        None
    }

    #[doc(hidden)]
    fn store(&self) -> Stored<Self>;

    #[doc(hidden)]
    fn load(stored: Stored<Self>) -> Self;
}

pub(crate) type Stored<S> = <<S as Scalar>::Physical as DataType>::T;

macro_rules! stored_as_they_are {
    ($($ty:ty: $physical:ty),*) => {$(
        impl Scalar for $ty {
            type Physical = $physical;

            fn store(&self) -> Self {
                *self
            }

            fn load(stored: Self) -> Self {
                stored
            }
        }
    )*};
}

stored_as_they_are!(bool: BoolType, i64: Int64Type, f32: FloatType, f64: DoubleType);

impl Scalar for u32 {
    type Physical = Int32Type;

    fn logical() -> Option<LogicalType> {
        Some(LogicalType::integer(32, false))
    }

    fn store(&self) -> i32 {
        self.cast_signed()
    }

    fn load(stored: i32) -> Self {
        stored.cast_unsigned()
    }
}

impl Scalar for String {
    type Physical = ByteArrayType;

    fn logical() -> Option<LogicalType> {
        Some(LogicalType::String)
    }

    fn store(&self) -> ByteArray {
        self.as_str().into()
    }

    fn load(stored: ByteArray) -> Self {
        Self::from_utf8_lossy(stored.data()).into_owned()
    }
}

/// A cell that is not null: a scalar, or a list of them.
pub trait Field: Sized {
    type Item: Scalar;
    const IS_LIST: bool;

    fn items(&self) -> &[Self::Item];

    fn from_items(items: impl Iterator<Item = Self::Item>) -> Option<Self>;
}

impl<S: Scalar> Field for S {
    type Item = S;
    const IS_LIST: bool = false;

    fn items(&self) -> &[S] {
        std::slice::from_ref(self)
    }

    fn from_items(mut items: impl Iterator<Item = S>) -> Option<Self> {
        items.next()
    }
}

impl<S: Scalar> Field for Vec<S> {
    type Item = S;
    const IS_LIST: bool = true;

    fn items(&self) -> &[S] {
        self
    }

    fn from_items(items: impl Iterator<Item = S>) -> Option<Self> {
        Some(items.collect())
    }
}

/// The cells that have not been written yet. Any of them may be null.
pub struct Column {
    name: String,
    is_list: bool,
    values: Box<dyn Values>,
    definitions: Vec<i16>,
    repetitions: Vec<i16>,
}

trait Values: Any {
    fn leaf(&self, name: &str, repetition: Repetition) -> Result<Type>;

    fn flush(&mut self, out: &mut SerializedColumnWriter, definitions: &[i16], repetitions: &[i16]) -> Result<()>;
}

struct Typed<S: Scalar>(Vec<Stored<S>>);

impl<S: Scalar> Values for Typed<S> {
    fn leaf(&self, name: &str, repetition: Repetition) -> Result<Type> {
        let builder = Type::primitive_type_builder(name, S::Physical::get_physical_type());
        Ok(builder.with_repetition(repetition).with_logical_type(S::logical()).build()?)
    }

    fn flush(&mut self, out: &mut SerializedColumnWriter, definitions: &[i16], repetitions: &[i16]) -> Result<()> {
        out.typed::<S::Physical>().write_batch(&self.0, Some(definitions), Some(repetitions))?;
        self.0.clear();
        Ok(())
    }
}

impl Column {
    pub fn of<F: Field>(name: &str) -> Self {
        let values = Box::new(Typed::<F::Item>(Vec::new()));
        Self { name: name.to_owned(), is_list: F::IS_LIST, values, definitions: Vec::new(), repetitions: Vec::new() }
    }

    /// Adds the next row's cell, which must be of the column's type.
    pub fn push<F: Field>(&mut self, cell: Option<&F>) -> Result<()> {
        let values = (self.values.as_mut() as &mut dyn Any).downcast_mut::<Typed<F::Item>>();
        let values =
            values.filter(|_| F::IS_LIST == self.is_list).ok_or_else(|| Error::WrongType(self.name.clone()))?;
        let items = cell.map_or(&[][..], F::items);
        values.0.extend(items.iter().map(Scalar::store));
        // Parquet's levels: 0 is null, 1 a scalar or an empty list, and 2 an item. Repetition 0 starts a row.
        let definition = i16::from(cell.is_some()) + i16::from(F::IS_LIST && !items.is_empty());
        for position in 0..items.len().max(1) {
            self.definitions.push(definition);
            self.repetitions.push(i16::from(position > 0));
        }
        Ok(())
    }

    pub(crate) fn schema(&self) -> Result<Type> {
        if !self.is_list {
            return self.values.leaf(&self.name, Repetition::OPTIONAL);
        }
        let group = |name, repetition, field| {
            Type::group_type_builder(name).with_repetition(repetition).with_fields(vec![Arc::new(field)])
        };
        let list = group("list", Repetition::REPEATED, self.values.leaf("element", Repetition::REQUIRED)?).build()?;
        Ok(group(&self.name, Repetition::OPTIONAL, list).with_logical_type(Some(LogicalType::List)).build()?)
    }

    pub(crate) fn flush(&mut self, out: &mut SerializedColumnWriter) -> Result<()> {
        self.values.flush(out, &self.definitions, &self.repetitions)?;
        self.definitions.clear();
        self.repetitions.clear();
        Ok(())
    }
}
