//! Reads the arrays of a `.safetensors` file.

use std::path::Path;

use half::{bf16, f16};
use ndarray::{Array1, Array2};
use safetensors::{Dtype, SafeTensors};

use crate::{Error, Result};

pub(crate) struct Tensors<'a> {
    path: &'a Path,
    all: SafeTensors<'a>,
}

impl Tensors<'_> {
    pub(crate) fn read<T>(path: &Path, take: impl FnOnce(&Tensors) -> Result<T>) -> Result<T> {
        let bytes = std::fs::read(path).map_err(Error::io(path))?;
        take(&Tensors { path, all: SafeTensors::deserialize(&bytes).map_err(|cause| Error::format(path, cause))? })
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.all.tensor(name).is_ok()
    }

    pub(crate) fn fault(&self, cause: impl std::fmt::Display) -> Error {
        Error::format(self.path, cause)
    }

    fn values(&self, name: &str) -> Result<(Vec<usize>, Vec<f32>)> {
        fn each<const SIZE: usize>(data: &[u8], value: impl Fn([u8; SIZE]) -> f32) -> Vec<f32> {
            data.as_chunks().0.iter().map(|&bytes| value(bytes)).collect()
        }
        let tensor = self.all.tensor(name).map_err(|_| self.fault(format_args!("it has no `{name}`")))?;
        let data = tensor.data();
        let values = match tensor.dtype() {
            Dtype::F32 => each(data, f32::from_le_bytes),
            Dtype::F16 => each(data, |bytes| f16::from_le_bytes(bytes).to_f32()),
            Dtype::BF16 => each(data, |bytes| bf16::from_le_bytes(bytes).to_f32()),
            Dtype::F64 => each(data, |bytes| f64::from_le_bytes(bytes) as f32),
            Dtype::I8 => each(data, |bytes| i8::from_le_bytes(bytes).into()),
            Dtype::I32 => each(data, |bytes| i32::from_le_bytes(bytes) as f32),
            Dtype::I64 => each(data, |bytes| i64::from_le_bytes(bytes) as f32),
            other => return Err(self.fault(format_args!("`{name}` holds {other:?}"))),
        };
        Ok((tensor.shape().to_vec(), values))
    }

    /// A size that is absent may be any but zero.
    pub(crate) fn matrix(&self, name: &str, rows: Option<usize>, columns: Option<usize>) -> Result<Array2<f32>> {
        let (shape, values) = self.values(name)?;
        let fits = |wanted: Option<usize>, size| size > 0 && wanted.is_none_or(|wanted| wanted == size);
        match shape[..] {
            [height, width] if fits(rows, height) && fits(columns, width) => {
                Array2::from_shape_vec((height, width), values).map_err(|cause| self.fault(cause))
            }
            _ => Err(self.fault(format_args!("`{name}` has the shape {shape:?}"))),
        }
    }

    pub(crate) fn list(&self, name: &str, length: Option<usize>) -> Result<Array1<f32>> {
        match self.values(name)? {
            (shape, values) if shape.len() == 1 && length.is_none_or(|it| it == values.len()) => Ok(values.into()),
            (shape, _) => Err(self.fault(format_args!("`{name}` has the shape {shape:?}"))),
        }
    }
}
