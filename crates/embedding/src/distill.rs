//! Makes static vectors from a transformer, by having it read each token alone.

use std::io::Write;
use std::path::Path;

use safetensors::Dtype;
use safetensors::tensor::TensorView;

use crate::bert::Encoder;
use crate::table::{ROWS, WEIGHTS};
use crate::{Error, Result, Vector};

/// A token as frequent as this counts half (Arora and others, 2017). Its rank in the vocabulary gives its frequency.
const HALF_WEIGHT_FREQUENCY: f32 = 1e-4;
const TOKENS_A_STEP: usize = 2048;

/// `frame` puts the special tokens around one. The file appears whole or not at all.
pub(crate) fn write(
    encoder: &Encoder,
    frame: impl Fn(u32) -> Vec<u32>,
    path: &Path,
    progress: &dyn Fn(u64, u64),
) -> Result<()> {
    let texts: Vec<_> = (0..encoder.vocabulary_size() as u32).map(frame).collect();
    let mut vectors = Vec::new();
    for step in texts.chunks(TOKENS_A_STEP) {
        progress(vectors.len() as u64, texts.len() as u64);
        vectors.extend(encoder.encode(step));
    }
    // All tokens share a large part, which would make any two texts alike.
    let dimensions = vectors.first().map_or(0, |vector| vector.0.len());
    let (mut mean, mut rows) = (Vector::zero(dimensions), Vec::new());
    for vector in &vectors {
        mean.add(vector, (texts.len() as f32).recip());
    }
    for mut vector in vectors {
        vector.add(&mean, -1.0);
        vector.unit().pack(&mut rows);
    }
    let harmonic_sum = (texts.len() as f32).ln();
    let weight =
        |rank: usize| HALF_WEIGHT_FREQUENCY / (HALF_WEIGHT_FREQUENCY + 1.0 / (harmonic_sum * (rank + 2) as f32));
    let weights: Vec<u8> = (0..texts.len()).flat_map(|rank| weight(rank).to_le_bytes()).collect();

    let fault = |cause| Error::format(path, cause);
    let rows = TensorView::new(Dtype::I8, vec![texts.len(), dimensions], &rows).map_err(fault)?;
    let weights = TensorView::new(Dtype::F32, vec![texts.len()], &weights).map_err(fault)?;
    let bytes = safetensors::serialize([(ROWS, rows), (WEIGHTS, weights)], None).map_err(fault)?;
    let folder = path.parent().unwrap_or(path);
    let saved = std::fs::create_dir_all(folder).and_then(|()| {
        let mut draft = tempfile::NamedTempFile::new_in(folder)?;
        draft.write_all(&bytes)?;
        Ok(draft.persist(path).map(drop)?)
    });
    saved.map_err(Error::io(path))
}
