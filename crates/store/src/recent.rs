//! The answers to recent lookups in one generation. A walk of the graph asks about the same nodes again and again.

use std::hash::Hash;
use std::sync::Mutex;

use rustc_hash::FxHashMap;

use crate::store::guard;

/// A table starts afresh when its answers come to this many items.
const MOST_ITEMS: usize = 1 << 17;

/// Lists, by the question that they answer.
pub struct Recent<K, T>(Mutex<Table<K, T>>);

struct Table<K, T> {
    answers: FxHashMap<K, Box<[T]>>,
    items: usize,
}

impl<K, T> Default for Recent<K, T> {
    fn default() -> Self {
        Self(Mutex::new(Table { answers: FxHashMap::default(), items: 0 }))
    }
}

impl<K: Hash + Eq, T: Clone> Recent<K, T> {
    /// No lock is held while `find` runs, so it may ask the same table.
    pub fn get_or<E>(&self, question: K, find: impl FnOnce() -> Result<Vec<T>, E>) -> Result<Vec<T>, E> {
        if let Some(known) = guard(&self.0).answers.get(&question) {
            return Ok(known.to_vec());
        }
        let answer = find()?;
        if guard(&self.0).items > MOST_ITEMS {
            self.clear();
        }
        let mut table = guard(&self.0);
        table.items += 1 + answer.len();
        table.answers.insert(question, answer.as_slice().into());
        Ok(answer)
    }

    pub(crate) fn clear(&self) {
        let mut table = guard(&self.0);
        table.answers.clear();
        table.items = 0;
    }
}
