//! A query, as words with weights, and how far other words answer them.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use seamline_semantic::{Space, Vector};
use seamline_text::plain_words;

/// Two words with a lower cosine are unrelated, and two with a higher one the same.
const UNRELATED: f32 = 0.35;
const SAME: f32 = 0.95;
/// A word that the code never uses is the rarest of all, but must not outweigh those that can be found.
const MOST_RARITY: f32 = 6.0;
const MOST_WORDS: usize = 32;

pub(super) struct Question<'a> {
    pub(super) text: &'a str,
    pub(super) space: Option<&'a Space>,
    /// False where meaning alone is to count.
    pub(super) is_lexical: bool,
    words: Vec<Word>,
    /// For each word of the code that was met, how like it is to each of `words`.
    likenesses: RefCell<FxHashMap<String, Rc<[f32]>>>,
}

struct Word {
    stem: String,
    /// Its position among the search terms.
    term: usize,
    /// These add up to 1.
    weight: f32,
    /// A unit vector, and how much the word says in plain language.
    meaning: Option<(Vector, f32)>,
}

fn stem(word: &str) -> Option<String> {
    seamline_text::terms(word).into_iter().next()
}

impl<'a> Question<'a> {
    pub(super) fn new(
        text: &'a str,
        terms: &[String],
        rarities: &[f32],
        space: Option<&'a Space>,
        hybrid: bool,
    ) -> Self {
        let mut words: Vec<Word> = Vec::new();
        for word in plain_words(text).take(MOST_WORDS) {
            let Some(stem) = stem(word).filter(|stem| words.iter().all(|known| known.stem != *stem)) else { continue };
            let Some(term) = terms.iter().position(|term| *term == stem) else { continue };
            let meaning = space.map(|space| space.embedder().word(word)).map(|it| (it.clone().unit(), it.length()));
            words.push(Word { stem, term, weight: rarities[term].min(MOST_RARITY), meaning });
        }
        let total: f32 = words.iter().map(|word| word.weight).sum();
        for word in &mut words {
            word.weight /= total;
        }
        Self { text, space, is_lexical: hybrid || space.is_none(), words, likenesses: RefCell::default() }
    }

    /// One identifier is a name to find, not a question to understand.
    pub(super) fn is_name(&self) -> bool {
        !self.text.trim().contains(' ')
    }

    pub(super) fn seeks_logic(&self) -> bool {
        let first = self.text.split([' ', '\'']).find(|word| !word.is_empty()).unwrap_or_default();
        let asks =
            ["where", "how", "what", "which", "when", "why", "who"].iter().any(|it| first.eq_ignore_ascii_case(it));
        !self.is_name() && (asks || self.text.trim_end().ends_with('?'))
    }

    pub(super) fn vector(&self) -> Option<Vector> {
        let mut sum = Vector::zero(self.space?.embedder().model.dimensions());
        for word in &self.words {
            word.meaning.iter().for_each(|(unit, length)| sum.add(unit, length * word.weight.sqrt()));
        }
        Some(sum.unit())
    }

    /// The share of the question that a chunk with these search terms has.
    pub(super) fn coverage(&self, terms: u64) -> f32 {
        self.words.iter().filter(|word| terms >> word.term & 1 == 1).map(|word| word.weight).sum()
    }

    fn likeness(&self, other: &str) -> Rc<[f32]> {
        if let Some(known) = self.likenesses.borrow().get(other) {
            return known.clone();
        }
        let (stem, vector) = (stem(other), self.space.map(|space| space.embedder().word(other).unit()));
        let like = |word: &Word| match word.meaning.as_ref().zip(vector.as_ref()) {
            _ if stem.as_ref() == Some(&word.stem) => 1.0,
            Some(((own, _), other)) => ((own.dot(other) - UNRELATED) / (SAME - UNRELATED)).clamp(0.0, 1.0),
            None => 0.0,
        };
        let likeness: Rc<[f32]> = self.words.iter().map(like).collect();
        self.likenesses.borrow_mut().insert(other.to_owned(), likeness.clone());
        likeness
    }

    /// The share of the question that `text` says, in the same words or others.
    pub(super) fn share_in(&self, text: &str) -> f32 {
        let mut best = vec![0.0f32; self.words.len()];
        for word in plain_words(text) {
            best.iter_mut().zip(self.likeness(word).iter()).for_each(|(best, like)| *best = best.max(*like));
        }
        best.iter().zip(&self.words).map(|(best, word)| best * word.weight).sum()
    }

    /// The share of a name that the question says.
    pub(super) fn share_of(&self, name: &str) -> f32 {
        let best: Vec<f32> =
            plain_words(name).map(|word| self.likeness(word).iter().copied().fold(0.0, f32::max)).collect();
        best.iter().sum::<f32>() / best.len().max(1) as f32
    }
}
