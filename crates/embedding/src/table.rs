//! A static vector for each token, in `Model2Vec`'s format.

use std::path::Path;

use ndarray::{Array1, Array2};

use crate::tensors::Tensors;
use crate::{Result, Vector};

pub(crate) const ROWS: &str = "embeddings";
/// The same array, as sentence-transformers saves it.
const OTHER_ROWS: &str = "embedding.weight";
pub(crate) const WEIGHTS: &str = "weights";
const MAPPING: &str = "mapping";

pub(crate) struct Table {
    rows: Array2<f32>,
    /// For each token, a factor and a row, where tokens share rows.
    weights: Option<Array1<f32>>,
    mapping: Option<Array1<f32>>,
    /// That of a token which is rare enough to count in full.
    full_length: f32,
}

impl Table {
    pub(crate) fn read(path: &Path) -> Result<Self> {
        Tensors::read(path, |tensors| {
            let optional = |name| tensors.has(name).then(|| tensors.list(name, None)).transpose();
            let rows = tensors.matrix(if tensors.has(OTHER_ROWS) { OTHER_ROWS } else { ROWS }, None, None)?;
            let table = Self { rows, weights: optional(WEIGHTS)?, mapping: optional(MAPPING)?, full_length: 1.0 };
            let tokens = table.mapping.as_ref().map_or(table.rows.nrows(), Array1::len).max(1);
            let sample = (0..tokens).step_by(tokens.div_ceil(500));
            let mut lengths: Vec<f32> = sample.map(|token| table.sum(&[token as u32]).length()).collect();
            lengths.sort_by(f32::total_cmp);
            Ok(Self { full_length: lengths[lengths.len() * 3 / 4], ..table })
        })
    }

    pub(crate) fn dimensions(&self) -> usize {
        self.rows.ncols()
    }

    fn sum(&self, tokens: &[u32]) -> Vector {
        let mut sum = Array1::zeros(self.dimensions());
        for token in tokens.iter().map(|&token| token as usize) {
            #[expect(clippy::cast_sign_loss, reason = "a negative row is row 0, in a file that is broken anyway")]
            let row = self.mapping.as_ref().map_or(Some(token), |rows| rows.get(token).map(|&row| row as usize));
            if let Some(row) = row.filter(|&row| row < self.rows.nrows()) {
                let weight = self.weights.as_ref().and_then(|weights| weights.get(token));
                sum.scaled_add(weight.copied().unwrap_or(1.0), &self.rows.row(row));
            }
        }
        Vector(sum.to_vec())
    }

    /// Of length 1, or less for a word so common that it says little.
    pub(crate) fn word(&self, tokens: &[u32]) -> Vector {
        let sum = self.sum(tokens);
        let length = (sum.length() / self.full_length).min(1.0);
        sum.with_length(length)
    }
}
