//! Finds what each item of an older list has become in a newer one.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;
use seamline_model::Key;

/// Items are paired in rounds, from the surest likeness to the weakest.
pub(crate) struct Pairing<T> {
    pairs: Vec<(T, T)>,
    old: Vec<T>,
    new: Vec<T>,
}

impl<T> Pairing<T> {
    pub(crate) fn new(old: Vec<T>, new: Vec<T>) -> Self {
        Self { pairs: Vec::new(), old, new }
    }

    /// Pairs those that are left and have the same key, in order.
    pub(crate) fn by(self, key: impl Fn(&T) -> Option<Key>) -> Self {
        self.across(&key, &key)
    }

    pub(crate) fn across(mut self, old_key: impl Fn(&T) -> Option<Key>, new_key: impl Fn(&T) -> Option<Key>) -> Self {
        if self.old.is_empty() || self.new.is_empty() {
            return self;
        }
        let mut places: FxHashMap<Key, VecDeque<usize>> = FxHashMap::default();
        for (at, key) in self.new.iter().enumerate().filter_map(|(at, item)| Some((at, new_key(item)?))) {
            places.entry(key).or_default().push_back(at);
        }
        let mut new: Vec<Option<T>> = self.new.into_iter().map(Some).collect();
        for old in std::mem::take(&mut self.old) {
            match old_key(&old).and_then(|key| new[places.get_mut(&key)?.pop_front()?].take()) {
                Some(partner) => self.pairs.push((old, partner)),
                None => self.old.push(old),
            }
        }
        Self { new: new.into_iter().flatten().collect(), ..self }
    }

    /// Each pair, then what is gone, then what is new.
    pub(crate) fn finish(self) -> impl Iterator<Item = (Option<T>, Option<T>)> {
        let pairs = self.pairs.into_iter().map(|(old, new)| (Some(old), Some(new)));
        let gone = self.old.into_iter().map(|old| (Some(old), None));
        pairs.chain(gone).chain(self.new.into_iter().map(|new| (None, Some(new))))
    }
}
