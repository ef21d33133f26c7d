//! A sorted list for each of a range of keys, in one allocation.

use std::ops::Index;

use rayon::slice::ParallelSliceMut;

pub(crate) struct Lists<T> {
    starts: Vec<usize>,
    items: Vec<T>,
}

impl<T: Ord + Send> Lists<T> {
    /// An entry that is given twice is kept once.
    pub(crate) fn new(keys: usize, entries: impl IntoIterator<Item = (u32, T)>) -> Self {
        let mut entries: Vec<_> = entries.into_iter().collect();
        entries.par_sort_unstable();
        entries.dedup();
        let mut starts = vec![0; keys + 1];
        for (key, _) in &entries {
            starts[*key as usize + 1] += 1;
        }
        for key in 0..keys {
            starts[key + 1] += starts[key];
        }
        Self { starts, items: entries.into_iter().map(|(_, item)| item).collect() }
    }
}

impl Lists<u32> {
    /// The neighbours of each node, where each pair joins its two nodes both ways.
    pub(crate) fn undirected(nodes: usize, pairs: impl IntoIterator<Item = (u32, u32)>) -> Self {
        Self::new(nodes, pairs.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]))
    }
}

impl<T> Index<u32> for Lists<T> {
    type Output = [T];

    fn index(&self, key: u32) -> &[T] {
        &self.items[self.starts[key as usize]..self.starts[key as usize + 1]]
    }
}
