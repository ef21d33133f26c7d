//! What tells, without reading a file, that it has changed.

use std::fs::Metadata;
use std::time::UNIX_EPOCH;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Stamp {
    pub size: u64,
    /// Nanoseconds since the epoch. Where the system records a change time, which no tool can set back, the later
    /// of that and the modification time.
    pub modified: i64,
}

impl Stamp {
    pub fn of(metadata: &Metadata) -> Self {
        let since_epoch = metadata.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
        let modified = since_epoch.map_or(0, |duration| duration.as_nanos() as i64);
        #[cfg(unix)]
        let modified = {
            use std::os::unix::fs::MetadataExt;
            modified.max(metadata.ctime().saturating_mul(1_000_000_000).saturating_add(metadata.ctime_nsec()))
        };
        Self { size: metadata.len(), modified }
    }
}
