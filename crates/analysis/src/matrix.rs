//! A vector for each node, and the arithmetic on such vectors.

use rayon::prelude::*;

/// A row for each node.
#[derive(Debug, Clone, PartialEq)]
pub struct Matrix<T> {
    /// At least 1.
    pub width: usize,
    pub values: Vec<T>,
}

impl<T> Matrix<T> {
    pub fn row(&self, node: usize) -> &[T] {
        &self.values[node * self.width..][..self.width]
    }

    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[T]> {
        self.values.chunks_exact(self.width)
    }

    pub(crate) fn row_mut(&mut self, node: usize) -> &mut [T] {
        &mut self.values[node * self.width..][..self.width]
    }
}

impl<T: Copy + Default + Send> Matrix<T> {
    pub(crate) fn zeros(rows: usize, width: usize) -> Self {
        let width = width.max(1);
        Self { width, values: vec![T::default(); rows * width] }
    }

    /// Fills rows of zeros, in parallel.
    pub(crate) fn from_rows(rows: usize, width: usize, fill: impl Fn(u32, &mut [T]) + Sync) -> Self {
        let mut matrix = Self::zeros(rows, width);
        matrix.values.par_chunks_mut(matrix.width).enumerate().for_each(|(node, row)| fill(node as u32, row));
        matrix
    }
}

/// From 0 to 2, for vectors of unit length. A vector of zeros is 1 away from all.
pub fn cosine_distance(a: &[f32], b: &[f32]) -> f32 {
    (1.0 - dot(a, b)).clamp(0.0, 2.0)
}

/// Sums in lanes, as the compiler may not reorder one running sum into vector instructions.
pub(crate) fn dot(a: &[f32], b: &[f32]) -> f32 {
    const LANES: usize = 16;
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<LANES>(), b.as_chunks::<LANES>());
    let mut sums = [0.0; LANES];
    for (a, b) in a.iter().zip(b) {
        for lane in 0..LANES {
            sums[lane] += a[lane] * b[lane];
        }
    }
    for half in [8, 4, 2, 1] {
        for lane in 0..half {
            sums[lane] += sums[lane + half];
        }
    }
    sums[0] + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f32>()
}

pub(crate) fn add_scaled(sum: &mut [f32], factor: f32, vector: &[f32]) {
    for (sum, value) in sum.iter_mut().zip(vector) {
        *sum += factor * value;
    }
}

/// A vector of zeros stays as it is.
pub(crate) fn set_length(vector: &mut [f32], length: f32) {
    let present = dot(vector, vector).sqrt();
    if present > 0.0 {
        let factor = length / present;
        for value in vector {
            *value *= factor;
        }
    }
}

/// Makes `mean`, which is zeros, the unit vector that points where these rows do on average.
pub(crate) fn mean_direction(mean: &mut [f32], matrix: &Matrix<f32>, rows: &[u32]) {
    for &row in rows {
        add_scaled(mean, 1.0, matrix.row(row as usize));
    }
    set_length(mean, 1.0);
}
