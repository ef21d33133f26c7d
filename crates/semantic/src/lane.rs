//! Loads the user's model, and brings an index's vectors up to its generation.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, TryLockError};
use std::time::{Duration, Instant};

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use seamline_embedding::{Choice, Library};
use seamline_model::{Key, Node, SymbolKind};
use seamline_store::{FileEntry, Result, Snapshot, Store};

use crate::Embedder;
use crate::embedder::{Passage, RECIPE};
use crate::space::{Loaded, Space};

/// Gives a file's text, unless that is no longer what was indexed.
pub type Reader<'a> = &'a (dyn Fn(&FileEntry) -> Option<String> + Sync);

const FILES_A_STEP: usize = 128;
const NO_MODEL: &str = "Ranked by words alone. To search by meaning too, run `seamline model pull` (90 MB, once).";
const NOT_READY: &str = "Ranked by words alone, since the vectors are still being made. Ask again shortly.";

pub struct Lane {
    store: Store,
    /// How long a search waits for vectors. Without it, as long as they take.
    patience: Option<Duration>,
    state: Mutex<Option<State>>,
}

struct State {
    choice: Choice,
    loaded: Arc<Loaded>,
    vectors: FxHashMap<Key, Arc<[u8]>>,
}

impl Lane {
    /// Touches nothing until it is used.
    pub fn new(store: Store, patience: Option<Duration>) -> Self {
        Self { store, patience, state: Mutex::default() }
    }

    pub fn has_model() -> bool {
        Library::of_user().is_ok_and(|library| library.choice().is_some())
    }

    /// The vectors to search, or what to tell the user of their absence.
    pub fn space(&self, snapshot: &Snapshot, read: Reader) -> Result<Result<Arc<Space>, String>> {
        self.space_by(snapshot, read, self.patience.map(|patience| Instant::now() + patience))
    }

    /// Makes all the vectors ahead of a search.
    pub fn prepare(&self, snapshot: &Snapshot, read: Reader) -> Result<Result<Arc<Space>, String>> {
        self.space_by(snapshot, read, None)
    }

    fn space_by(
        &self,
        snapshot: &Snapshot,
        read: Reader,
        deadline: Option<Instant>,
    ) -> Result<Result<Arc<Space>, String>> {
        let Some((library, choice)) = Library::of_user().ok().and_then(|it| it.choice().map(|choice| (it, choice)))
        else {
            return Ok(Err(NO_MODEL.to_owned()));
        };
        let Some(mut state) = self.lock(deadline) else { return Ok(Err(NOT_READY.to_owned())) };
        state.take_if(|state| state.choice != choice);
        let state = match &mut *state {
            Some(state) => state,
            None => match library.open(&choice, &|_| {}) {
                Ok(model) => {
                    let loaded = Arc::new(Loaded::new(Embedder::new(model)));
                    state.insert(State { choice, loaded, vectors: FxHashMap::default() })
                }
                Err(error) => return Ok(Err(format!("Ranked by words alone: {error}."))),
            },
        };
        self.fill(state, snapshot, read, deadline).map(|space| Ok(Arc::new(space)))
    }

    fn lock(&self, deadline: Option<Instant>) -> Option<MutexGuard<'_, Option<State>>> {
        let Some(deadline) = deadline else { return Some(self.state.lock().unwrap_or_else(PoisonError::into_inner)) };
        loop {
            match self.state.try_lock() {
                Ok(state) => return Some(state),
                Err(TryLockError::Poisoned(state)) => return Some(state.into_inner()),
                Err(TryLockError::WouldBlock) if Instant::now() >= deadline => return None,
                Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(2)),
            }
        }
    }

    fn fill(&self, state: &mut State, snapshot: &Snapshot, read: Reader, deadline: Option<Instant>) -> Result<Space> {
        let embedder = &state.loaded.embedder;
        let maker = Key(embedder.model.fingerprint()).and(Key(RECIPE)).and(Key::of(env!("CARGO_PKG_VERSION")));
        let key = |file: &FileEntry| maker.and(file.content_hash).and(Key::of(file_name(file)));
        let files: Vec<_> = snapshot.files()?.into_iter().map(|file| (key(&file), file)).collect();
        let mut absent: Vec<_> = files.iter().filter(|(key, _)| !state.vectors.contains_key(key)).collect();
        if !absent.is_empty() {
            let cache = self.store.vector_cache();
            absent.retain(|(key, _)| cache.get(*key).map(|packed| state.vectors.insert(*key, packed.into())).is_none());
            for step in absent.chunks(FILES_A_STEP) {
                let made =
                    step.par_iter().map(|(key, file)| Ok(embed(embedder, snapshot, file, read)?.map(|it| (*key, it))));
                let made: Vec<(Key, Arc<[u8]>)> = made.filter_map(Result::transpose).collect::<Result<_>>()?;
                cache.put(made.iter().map(|(key, packed)| (*key, &**packed)));
                state.vectors.extend(made);
                if deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                    break;
                }
            }
            if !absent.is_empty() {
                let in_use = files.iter().map(|(key, _)| *key).collect();
                cache.trim(&in_use);
                state.vectors.retain(|key, _| in_use.contains(key));
            }
        }
        let all = files.len();
        let files: Vec<_> =
            files.into_iter().filter_map(|(key, file)| Some((file, state.vectors.get(&key)?.clone()))).collect();
        Ok(Space { loaded: state.loaded.clone(), missing: all - files.len(), files })
    }
}

fn file_name(file: &FileEntry) -> &str {
    file.path.rsplit('/').next().unwrap_or(&file.path)
}

/// Absent where the file has changed since it was indexed.
fn embed(embedder: &Embedder, snapshot: &Snapshot, file: &FileEntry, read: Reader) -> Result<Option<Arc<[u8]>>> {
    let chunks = snapshot.chunks(file)?;
    if chunks.is_empty() {
        return Ok(Some(Arc::default()));
    }
    let (Some(text), Some(graph)) = (read(file), snapshot.file(&file.path)?) else { return Ok(None) };
    let name = |node: Option<&Node>| node.and_then(Node::symbol).map(|symbol| symbol.name.clone());
    let names = chunks.iter().map(|(_, id)| {
        let node = id.and_then(|id| graph.node(id));
        let symbol = node.as_deref().and_then(Node::symbol);
        let owner = name(symbol.and_then(|symbol| graph.node(symbol.parent?)).as_deref());
        match symbol {
            Some(symbol) if symbol.kind == SymbolKind::Constructor => (owner, None),
            Some(_) => (name(node.as_deref()), owner),
            None => (None, Some(file_name(file).into())),
        }
    });
    let names: Vec<_> = names.collect();
    let passages = chunks.iter().zip(&names).map(|((extent, _), (name, owner))| Passage {
        name: name.as_deref().unwrap_or_default(),
        owner: owner.as_deref().unwrap_or_default(),
        text: text.get(extent.start_byte as usize..extent.end_byte as usize).unwrap_or_default(),
    });
    Ok(Some(embedder.pack(passages).into()))
}
