//! Has the vectors ready before the first search.

use std::sync::{Arc, Weak};
use std::time::Duration;

use seamline_indexer::Indexer;
use seamline_semantic::Lane;

/// Makes the vectors in the background, once there is a graph. Whatever this leaves undone, a search does itself.
pub(crate) fn prepare(indexer: Weak<Indexer>, lane: Arc<Lane>) {
    let prepare = move || {
        while let Some(indexer) = indexer.upgrade().filter(|_| Lane::has_model()) {
            if let Ok(snapshot) = indexer.store().snapshot() {
                return drop(lane.prepare(&snapshot, &|file| indexer.source(&snapshot, file)));
            }
            std::thread::sleep(Duration::from_millis(200));
        }
    };
    let _ = std::thread::Builder::new().spawn(prepare);
}
