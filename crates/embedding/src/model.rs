//! One model, loaded from its folder.

use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use serde::de::DeserializeOwned;
use tokenizers::Tokenizer;
use xxhash_rust::xxh3::Xxh3;

use crate::bert::{Encoder, Pooling, Settings};
use crate::table::Table;
use crate::{Error, Result, Vector, distill};

pub(crate) const CONFIG: &str = "config.json";
pub(crate) const TOKENIZER: &str = "tokenizer.json";
pub(crate) const WEIGHTS: &str = "model.safetensors";
pub(crate) const POOLING: &str = "1_Pooling/config.json";

pub struct Model {
    fingerprint: u64,
    tokenizer: Tokenizer,
    table: Table,
    transformer: Option<Transformer>,
}

/// Its weights are read when they are first needed.
struct Transformer {
    weights: PathBuf,
    settings: Settings,
    pooling: Pooling,
    encoder: OnceLock<Encoder>,
}

impl Transformer {
    fn of(folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(CONFIG);
        let config: serde_json::Value = if path.exists() { json(&path)? } else { serde_json::Value::Null };
        match config["model_type"].as_str() {
            None | Some("model2vec") => Ok(None),
            Some("bert") => {
                let pooling = Some(folder.join(POOLING)).filter(|path| path.exists());
                let pooling = pooling.map(|path| json(&path)).transpose()?.unwrap_or_default();
                Ok(Some(Self {
                    weights: folder.join(WEIGHTS),
                    settings: json(&path)?,
                    pooling,
                    encoder: OnceLock::new(),
                }))
            }
            Some(other) => Err(Error::format(&path, format_args!("its type is `{other}`"))),
        }
    }

    fn encoder(&self) -> Result<&Encoder> {
        if let Some(encoder) = self.encoder.get() {
            return Ok(encoder);
        }
        let encoder = Encoder::read(&self.weights, &self.settings, self.pooling)?;
        Ok(self.encoder.get_or_init(|| encoder))
    }
}

impl Model {
    /// A transformer's static vectors are kept in `distilled`, and made if they are not there.
    pub(crate) fn open(folder: &Path, distilled: &Path, progress: &dyn Fn(u64, u64)) -> Result<Self> {
        let (transformer, weights) = (Transformer::of(folder)?, folder.join(WEIGHTS));
        let fingerprint = fingerprint(&weights).map_err(Error::io(&weights))?;
        let tokenizer = tokenizer(&folder.join(TOKENIZER))?;
        let table = match &transformer {
            None => Table::read(&weights)?,
            Some(transformer) => {
                let path = distilled.join(format!("{fingerprint:016x}.safetensors"));
                Table::read(&path).or_else(|_| {
                    let frame = tokens(&tokenizer, "", true);
                    let (before, after) = frame.split_at(frame.len().min(1));
                    distill::write(
                        transformer.encoder()?,
                        |token| [before, &[token], after].concat(),
                        &path,
                        progress,
                    )?;
                    Table::read(&path)
                })?
            }
        };
        Ok(Self { fingerprint, tokenizer, table, transformer })
    }

    /// Tells this model's vectors from another's.
    pub fn fingerprint(&self) -> u64 {
        self.fingerprint
    }

    pub fn dimensions(&self) -> usize {
        self.table.dimensions()
    }

    /// What [`Self::word`] takes. It is the costly half, and small enough to keep.
    pub fn word_tokens(&self, word: &str) -> Vec<u32> {
        let unknown = ["[UNK]", "<unk>"].map(|name| self.tokenizer.token_to_id(name));
        tokens(&self.tokenizer, word, false).into_iter().filter(|token| !unknown.contains(&Some(*token))).collect()
    }

    /// A word's static vector: of length 1, or less for one so common that it says little.
    pub fn word(&self, tokens: &[u32]) -> Vector {
        self.table.word(tokens)
    }

    pub fn has_transformer(&self) -> bool {
        self.transformer.is_some()
    }

    /// The transformer's unit vector for the start of each text. Empty for a model that has none.
    pub fn encode(&self, texts: &[&str], most_tokens: usize) -> Result<Vec<Vector>> {
        let Some(transformer) = &self.transformer else { return Ok(Vec::new()) };
        let start = |text: &&str| {
            let mut tokens = tokens(&self.tokenizer, &text[..text.floor_char_boundary(most_tokens * 16)], true);
            let last = tokens.len().saturating_sub(1);
            tokens.drain(most_tokens.saturating_sub(1).min(last)..last);
            tokens
        };
        Ok(transformer.encoder()?.encode(&texts.iter().map(start).collect::<Vec<_>>()))
    }
}

fn tokens(tokenizer: &Tokenizer, text: &str, is_framed: bool) -> Vec<u32> {
    tokenizer.encode_fast(text, is_framed).map(|encoding| encoding.get_ids().to_vec()).unwrap_or_default()
}

fn tokenizer(path: &Path) -> Result<Tokenizer> {
    let bytes = fs::read(path).map_err(Error::io(path))?;
    let mut tokenizer = Tokenizer::from_bytes(bytes).map_err(|cause| Error::format(path, cause))?;
    tokenizer.with_padding(None).with_truncation(None).map_err(|cause| Error::format(path, cause))?;
    Ok(tokenizer)
}

fn json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    serde_json::from_slice(&fs::read(path).map_err(Error::io(path))?).map_err(|cause| Error::format(path, cause))
}

/// Samples suffice, since training changes every weight.
fn fingerprint(weights: &Path) -> std::io::Result<u64> {
    let (mut file, mut hash, mut sample) = (File::open(weights)?, Xxh3::new(), Vec::new());
    let length = file.metadata()?.len();
    for eighth in 0..8 {
        file.seek(SeekFrom::Start(length / 8 * eighth))?;
        file.by_ref().take(4096).read_to_end(&mut sample)?;
    }
    hash.update(&length.to_le_bytes());
    hash.update(&sample);
    Ok(hash.digest())
}
