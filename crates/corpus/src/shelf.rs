//! Follows a corpus's folder from one build to the next.

use std::fs::File;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use crate::folder::Folder;
use crate::{Corpus, Error, Manifest, Result};

pub struct Shelf {
    folder: Folder,
    last: Mutex<Option<Arc<Corpus>>>,
}

/// No build can replace the corpus while this lives, so drop it after each reply.
pub struct Reading {
    corpus: Arc<Corpus>,
    _hold: Option<File>,
}

impl Shelf {
    /// Reads nothing yet.
    pub fn new(folder: PathBuf) -> Self {
        Self { folder: Folder(folder), last: Mutex::default() }
    }

    pub fn folder(&self) -> &Path {
        &self.folder.0
    }

    pub fn read(&self) -> Result<Reading> {
        let hold = self.folder.hold();
        let live = self.folder.live();
        let manifest = Manifest::read(&live)?.ok_or_else(|| Error::NoCorpus(self.folder.0.clone()))?;
        let mut last = self.last.lock().unwrap_or_else(PoisonError::into_inner);
        let corpus = last.take().filter(|last| last.path == live && *last.manifest() == manifest);
        let corpus = corpus.unwrap_or_else(|| Arc::new(Corpus::new(live, manifest)));
        Ok(Reading { corpus: last.insert(corpus).clone(), _hold: hold })
    }
}

impl Deref for Reading {
    type Target = Corpus;

    fn deref(&self) -> &Corpus {
        &self.corpus
    }
}
