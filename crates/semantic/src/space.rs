//! The vectors of one generation.

use std::sync::{Arc, Mutex, PoisonError};

use lru::LruCache;
use rayon::prelude::*;
use seamline_embedding::Vector;
use seamline_model::Key;
use seamline_store::FileEntry;

use crate::Embedder;

/// How many of the transformer's vectors are kept. Searches in one task keep meeting the same code.
const KEPT_ENCODINGS: usize = 20_000;

/// What outlasts generations.
pub(crate) struct Loaded {
    pub(crate) embedder: Embedder,
    encodings: Mutex<LruCache<Key, Vector>>,
}

impl Loaded {
    pub(crate) fn new(embedder: Embedder) -> Self {
        Self { embedder, encodings: Mutex::new(LruCache::unbounded()) }
    }
}

pub struct Space {
    pub(crate) loaded: Arc<Loaded>,
    /// By path, each with the packed vectors of its chunks.
    pub(crate) files: Vec<(Arc<FileEntry>, Arc<[u8]>)>,
    /// How many files have none yet.
    pub missing: usize,
}

impl Space {
    pub fn embedder(&self) -> &Embedder {
        &self.loaded.embedder
    }

    /// By path, the cosine of each chunk with a unit vector.
    pub fn cosines(&self, query: &Vector) -> Vec<(Arc<FileEntry>, Vec<f32>)> {
        let cosines = query.cosines();
        self.files.par_iter().with_min_len(64).map(|(file, packed)| (file.clone(), cosines(packed))).collect()
    }

    /// By the transformer, the cosine of each text with the query. Empty for a model that has none.
    pub fn compare(&self, query: &str, texts: &[String], most_tokens: usize) -> seamline_embedding::Result<Vec<f32>> {
        let model = &self.embedder().model;
        if !model.has_transformer() {
            return Ok(Vec::new());
        }
        let all: Vec<&str> = [query].into_iter().chain(texts.iter().map(String::as_str)).collect();
        let mut kept = self.loaded.encodings.lock().unwrap_or_else(PoisonError::into_inner);
        let new: Vec<&str> = all.iter().copied().filter(|text| kept.get(&Key::of(text)).is_none()).collect();
        for (text, vector) in new.iter().zip(model.encode(&new, most_tokens)?) {
            kept.put(Key::of(text), vector);
        }
        let vectors: Vec<&Vector> = all.iter().filter_map(|text| kept.peek(&Key::of(text))).collect();
        let cosines = vectors.iter().skip(1).map(|vector| vector.dot(vectors[0])).collect();
        while kept.len() > KEPT_ENCODINGS {
            kept.pop_lru();
        }
        Ok(cosines)
    }
}
