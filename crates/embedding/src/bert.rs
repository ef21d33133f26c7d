//! A BERT encoder. Texts are laid end to end, so that no work goes to padding.

use std::ops::Range;
use std::path::Path;

use ndarray::linalg::general_mat_mul;
use ndarray::{Array1, Array2, Axis, AxisDescription, Slice};
use rayon::prelude::*;
use serde::Deserialize;

use crate::tensors::Tensors;
use crate::{Result, Vector};

/// More tokens at once no longer fit the processor's caches.
const BATCH_TOKENS: usize = 768;

#[derive(Deserialize)]
pub(crate) struct Settings {
    hidden_size: usize,
    num_attention_heads: usize,
    num_hidden_layers: usize,
    layer_norm_eps: f32,
    hidden_act: String,
}

#[derive(Clone, Copy, Default, Deserialize)]
pub(crate) struct Pooling {
    /// Otherwise a text is the mean of its tokens.
    #[serde(default)]
    pooling_mode_cls_token: bool,
}

pub(crate) struct Encoder {
    tokens: Array2<f32>,
    /// With the vector of the first segment added.
    positions: Array2<f32>,
    norm: Norm,
    layers: Vec<Layer>,
    heads: usize,
    pooling: Pooling,
}

struct Layer {
    query: Linear,
    key: Linear,
    value: Linear,
    attended: Linear,
    attended_norm: Norm,
    up: Linear,
    down: Linear,
    down_norm: Norm,
}

struct Linear {
    weight: Array2<f32>,
    bias: Array1<f32>,
}

struct Norm {
    weight: Array1<f32>,
    bias: Array1<f32>,
    epsilon: f32,
}

impl Encoder {
    pub(crate) fn read(path: &Path, settings: &Settings, pooling: Pooling) -> Result<Self> {
        Tensors::read(path, |tensors| Self::new(tensors, settings, pooling))
    }

    fn new(tensors: &Tensors, settings: &Settings, pooling: Pooling) -> Result<Self> {
        let &Settings { hidden_size: width, num_attention_heads: heads, layer_norm_eps: epsilon, .. } = settings;
        if heads == 0 || width % heads != 0 || !settings.hidden_act.starts_with("gelu") {
            return Err(tensors.fault(format_args!("it has {heads} heads and uses {}", settings.hidden_act)));
        }
        let prefix = if tensors.has("bert.embeddings.word_embeddings.weight") { "bert." } else { "" };
        let matrix = |name: &str, rows, columns| tensors.matrix(&format!("{prefix}{name}.weight"), rows, Some(columns));
        let list = |name: &str, part, length| tensors.list(&format!("{prefix}{name}.{part}"), Some(length));
        let norm =
            |name: &str| Ok(Norm { weight: list(name, "weight", width)?, bias: list(name, "bias", width)?, epsilon });
        let linear = |name: &str, inputs, outputs| {
            let weight = matrix(name, outputs, inputs)?;
            Ok(Linear { bias: list(name, "bias", weight.nrows())?, weight })
        };
        let layer = |number| {
            let name = |part| format!("encoder.layer.{number}.{part}");
            let up = linear(&name("intermediate.dense"), width, None)?;
            Ok(Layer {
                query: linear(&name("attention.self.query"), width, Some(width))?,
                key: linear(&name("attention.self.key"), width, Some(width))?,
                value: linear(&name("attention.self.value"), width, Some(width))?,
                attended: linear(&name("attention.output.dense"), width, Some(width))?,
                attended_norm: norm(&name("attention.output.LayerNorm"))?,
                down: linear(&name("output.dense"), up.bias.len(), Some(width))?,
                down_norm: norm(&name("output.LayerNorm"))?,
                up,
            })
        };
        let segments = matrix("embeddings.token_type_embeddings", None, width)?;
        Ok(Self {
            tokens: matrix("embeddings.word_embeddings", None, width)?,
            positions: matrix("embeddings.position_embeddings", None, width)? + segments.row(0),
            norm: norm("embeddings.LayerNorm")?,
            layers: (0..settings.num_hidden_layers).map(layer).collect::<Result<_>>()?,
            heads,
            pooling,
        })
    }

    pub(crate) fn vocabulary_size(&self) -> usize {
        self.tokens.nrows()
    }

    /// A unit vector for each text, given as its tokens. All cores take a share.
    pub(crate) fn encode(&self, texts: &[Vec<u32>]) -> Vec<Vector> {
        let total: usize = texts.iter().map(Vec::len).sum();
        let batches = total.div_ceil(BATCH_TOKENS).max(1).next_multiple_of(rayon::current_num_threads());
        let size = texts.len().div_ceil(batches).max(1);
        texts.par_chunks(size).flat_map_iter(|batch| self.encode_batch(batch)).collect()
    }

    fn encode_batch(&self, texts: &[Vec<u32>]) -> Vec<Vector> {
        let (mut spans, mut inputs) = (Vec::new(), Vec::new());
        for text in texts {
            let (known, start) = (text.iter().filter(|&&token| (token as usize) < self.tokens.nrows()), inputs.len());
            inputs.extend(known.zip(self.positions.rows()));
            spans.push(start..inputs.len());
        }
        let mut states = Array2::zeros((inputs.len(), self.tokens.ncols()));
        for (mut state, (&token, position)) in states.rows_mut().into_iter().zip(inputs) {
            state.assign(&(&self.tokens.row(token as usize) + &position));
        }
        states = self.norm.apply(states);
        for layer in &self.layers {
            let attended = layer.attended.apply(&layer.attend(&states, &spans, self.heads));
            states = layer.attended_norm.apply(attended + &states);
            states = layer.down_norm.apply(layer.down.apply(&layer.up.apply(&states).mapv_into(gelu)) + &states);
        }
        let pool = |Range { start, end }: Range<usize>| {
            let end = if self.pooling.pooling_mode_cls_token { end.min(start + 1) } else { end };
            Vector(states.slice_axis(Axis(0), (start..end).into()).sum_axis(Axis(0)).to_vec()).unit()
        };
        spans.into_iter().map(pool).collect()
    }
}

impl Layer {
    fn attend(&self, states: &Array2<f32>, spans: &[Range<usize>], heads: usize) -> Array2<f32> {
        let [queries, keys, values] = [&self.query, &self.key, &self.value].map(|linear| linear.apply(states));
        let (mut mixed, width) = (Array2::zeros(states.dim()), states.ncols() / heads);
        for span in spans {
            let mut scores = Array2::<f32>::zeros((span.len(), span.len()));
            for head in 0..heads {
                let ranges = [span.clone(), head * width..(head + 1) * width];
                let part = |axis: AxisDescription| Slice::from(ranges[axis.axis.index()].clone());
                general_mat_mul(
                    (width as f32).sqrt().recip(),
                    &queries.slice_each_axis(part),
                    &keys.slice_each_axis(part).t(),
                    0.0,
                    &mut scores,
                );
                for mut row in scores.rows_mut() {
                    let most = row.fold(f32::MIN, |most, &score| most.max(score));
                    row.mapv_inplace(|score| (score - most).exp());
                    row *= row.sum().recip();
                }
                general_mat_mul(1.0, &scores, &values.slice_each_axis(part), 0.0, &mut mixed.slice_each_axis_mut(part));
            }
        }
        mixed
    }
}

impl Linear {
    fn apply(&self, inputs: &Array2<f32>) -> Array2<f32> {
        let mut outputs = Array2::zeros((inputs.nrows(), self.bias.len()));
        general_mat_mul(1.0, inputs, &self.weight.t(), 0.0, &mut outputs);
        outputs + &self.bias
    }
}

impl Norm {
    fn apply(&self, mut states: Array2<f32>) -> Array2<f32> {
        for mut row in states.rows_mut() {
            row -= row.sum() / row.len() as f32;
            row *= (row.dot(&row) / row.len() as f32 + self.epsilon).sqrt().recip();
        }
        states * &self.weight + &self.bias
    }
}

/// With the error function of Abramowitz and Stegun's formula 7.1.28, which needs no exponential and errs by 3e-7.
fn gelu(x: f32) -> f32 {
    const TERMS: [f32; 7] = [4.306_38e-5, 2.765_672e-4, 1.520_143e-4, 9.270_527e-3, 4.228_201e-2, 7.052_308e-2, 1.0];
    let z = x.abs() * std::f32::consts::FRAC_1_SQRT_2;
    let base = TERMS.iter().fold(0.0, |sum, term| sum * z + term);
    let power = (0..4).fold(base, |power: f32, _| power * power);
    0.5 * (x + x.abs() * (1.0 - power.recip()))
}
