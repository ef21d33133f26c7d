//! One build's artifacts. Each is read when it is first asked for, and then kept.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;
use seamline_model::{Key, NodeId};

use crate::freshness::{Changes, Freshness};
use crate::label::journal;
use crate::measures::{self, Vectors};
use crate::table::Built;
use crate::{Cluster, Distance, Manifest, Metric, Motif, Pattern, Result, Space, Symbol, Typing, Users};
use crate::{motif, pattern, shapes, symbol};

pub struct Corpus {
    pub(crate) path: PathBuf,
    manifest: Manifest,
    parts: Parts,
}

#[derive(Default)]
struct Parts {
    symbols: Lazy<Vec<Symbol>>,
    /// By the name of the repo, and the id.
    rows: Lazy<FxHashMap<(Key, NodeId), usize>>,
    vectors: [Lazy<Vectors>; 2],
    rankings: [Lazy<Vec<(usize, f64)>>; 3],
    clusters: Lazy<Vec<Option<Cluster>>>,
    users: Lazy<Vec<Users>>,
    motifs: [Lazy<Vec<Motif>>; 2],
    distances: Lazy<Vec<Distance>>,
    freshness: Lazy<Arc<Freshness>>,
    /// With the size of the journal that they have the labels of.
    patterns: Mutex<Option<(u64, Arc<[Pattern]>)>>,
}

/// Read by one caller while the others wait. A failure is not kept.
struct Lazy<T>(OnceLock<T>, Mutex<()>);

impl<T> Default for Lazy<T> {
    fn default() -> Self {
        Self(OnceLock::new(), Mutex::default())
    }
}

impl<T> Lazy<T> {
    fn get(&self, read: impl FnOnce() -> Result<T>) -> Result<&T> {
        let _turn = self.1.lock().unwrap_or_else(PoisonError::into_inner);
        match self.0.get() {
            Some(value) => Ok(value),
            None => read().map(|value| self.0.get_or_init(|| value)),
        }
    }
}

impl Corpus {
    pub(crate) fn new(path: PathBuf, manifest: Manifest) -> Self {
        Self { path, manifest, parts: Parts::default() }
    }

    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// By repo, file and position. Everything else names a symbol by its place in this list.
    pub fn symbols(&self) -> Result<&[Symbol]> {
        self.parts.symbols.get(|| symbol::read(self.built())).map(Vec::as_slice)
    }

    pub fn symbol(&self, repo: &str, id: NodeId) -> Result<Option<&Symbol>> {
        let symbols = self.symbols()?;
        let rows =
            self.parts.rows.get(|| Ok(symbols.iter().map(|it| (Key::of(&it.repo), it.id)).zip(0..).collect()))?;
        Ok(rows.get(&(Key::of(repo), id)).map(|&at| &symbols[at]))
    }

    /// The distance from `seed` to each other symbol that `admits` and that has edges. `None` if the seed has none.
    pub fn distances_from(
        &self,
        seed: usize,
        space: Space,
        admits: impl Fn(usize) -> bool + Sync,
    ) -> Result<Option<Vec<(usize, f32)>>> {
        Ok(self.parts.vectors[space as usize].get(|| Vectors::read(self.built(), space))?.distances(seed, admits))
    }

    /// Every symbol with its score, the highest first.
    pub fn ranking(&self, metric: Metric) -> Result<&[(usize, f64)]> {
        self.parts.rankings[metric as usize].get(|| measures::read_ranking(self.built(), metric)).map(Vec::as_slice)
    }

    /// One for each symbol.
    pub fn clusters(&self) -> Result<&[Option<Cluster>]> {
        self.parts.clusters.get(|| measures::read_clusters(self.built())).map(Vec::as_slice)
    }

    /// One for each symbol.
    pub fn users(&self) -> Result<&[Users]> {
        self.parts.users.get(|| measures::read_users(self.built())).map(Vec::as_slice)
    }

    /// Those typed by kind go by their support, and those typed by role by their number of repos.
    pub fn motifs(&self, typing: Typing) -> Result<&[Motif]> {
        self.parts.motifs[typing as usize].get(|| motif::read(self.built(), typing)).map(Vec::as_slice)
    }

    pub fn shape_distances(&self) -> Result<&[Distance]> {
        self.parts.distances.get(|| shapes::read(self.built())).map(Vec::as_slice)
    }

    /// With every label so far, even of a run that is still going.
    pub fn patterns(&self) -> Result<Arc<[Pattern]>> {
        let mut known = self.parts.patterns.lock().unwrap_or_else(PoisonError::into_inner);
        let size = journal::size(&self.path);
        if let Some((_, patterns)) = known.as_ref().filter(|(known, _)| *known == size) {
            return Ok(patterns.clone());
        }
        let patterns = journal::apply(&self.path, pattern::read(&self.path)?)?;
        Ok(known.insert((size, patterns.into())).1.clone())
    }

    /// How the sources differ from what was built.
    pub fn changes(&self) -> Result<Changes> {
        Ok(self.parts.freshness.get(|| Freshness::read(self.built()).map(Arc::new))?.changes())
    }

    fn built(&self) -> Built<'_> {
        Built { path: &self.path, manifest: &self.manifest }
    }
}
