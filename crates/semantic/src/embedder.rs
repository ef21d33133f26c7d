//! Text to vectors, a word at a time.

use std::sync::{Arc, PoisonError, RwLock};

use rustc_hash::FxHashMap;
use seamline_embedding::{Model, Vector};
use seamline_model::Str;
use seamline_text::plain_words;

/// What a chunk's name, and the name around that, weigh against all of its text.
const NAME_WEIGHT: f32 = 0.8;
const OWNER_WEIGHT: f32 = 0.35;

/// Raise it with any change to how a chunk becomes a vector.
pub(crate) const RECIPE: u64 = 2;

pub struct Embedder {
    pub model: Model,
    /// A code base has few distinct words, and tokenizing them is most of the work.
    tokens: RwLock<FxHashMap<Str, Arc<[u32]>>>,
}

/// What is embedded of a chunk.
pub(crate) struct Passage<'a> {
    pub(crate) name: &'a str,
    pub(crate) owner: &'a str,
    pub(crate) text: &'a str,
}

impl Embedder {
    pub(crate) fn new(model: Model) -> Self {
        Self { model, tokens: RwLock::default() }
    }

    pub fn word(&self, word: &str) -> Vector {
        let known = self.tokens.read().unwrap_or_else(PoisonError::into_inner).get(word).cloned();
        let tokens = known.unwrap_or_else(|| {
            let tokens: Arc<[u32]> = self.model.word_tokens(&word.to_lowercase()).into();
            self.tokens.write().unwrap_or_else(PoisonError::into_inner).insert(word.into(), tokens.clone());
            tokens
        });
        self.model.word(&tokens)
    }

    /// The packed vectors of one file's chunks, which share most of their words.
    pub(crate) fn pack<'a>(&self, passages: impl IntoIterator<Item = Passage<'a>>) -> Vec<u8> {
        let (mut words, mut packed) = (FxHashMap::<&str, Vector>::default(), Vec::new());
        let mut sum = |text: &'a str| {
            let mut counts = FxHashMap::<&str, f32>::default();
            plain_words(text).for_each(|word| *counts.entry(word).or_default() += 1.0);
            let mut sum = Vector::zero(self.model.dimensions());
            for (word, count) in counts {
                sum.add(words.entry(word).or_insert_with(|| self.word(word)), 1.0 + count.ln());
            }
            sum.unit()
        };
        for Passage { name, owner, text } in passages {
            let mut vector = sum(text);
            vector.add(&sum(name), NAME_WEIGHT);
            vector.add(&sum(owner), OWNER_WEIGHT);
            vector.unit().pack(&mut packed);
        }
        packed
    }
}
