//! `manifest.json`: the format, and what the corpus was built from.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;
use std::time::SystemTime;

use chrono::{DateTime, SecondsFormat, Utc};
use seamline_model::{EdgeKind, Generation};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Error, Result, folder, symbol};

/// Raised only by a change that an earlier release would misread. Later releases read every earlier format.
pub(crate) const FORMAT: u64 = 1;

const FILE: &str = "manifest.json";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    pub format: u64,
    /// Counts the builds in this folder.
    pub generation: Generation,
    /// When the build began, in RFC 3339.
    pub generated_at: String,
    pub seed: u64,
    pub includes_tests: bool,
    pub without_edges: Vec<EdgeKind>,
    pub sources: Vec<Source>,
    pub repos: Vec<Repo>,
    pub n_symbols: usize,
    pub n_edges: usize,
    pub n_motifs: usize,
    pub n_role_motifs: usize,
    pub n_role_clusters: usize,
    pub n_analogies: usize,
    pub embedding_dim: usize,
    /// What each place of a `profile_vec` counts.
    pub profile_columns: Vec<String>,
    /// The XXH3 of each Parquet file.
    pub checksums: BTreeMap<String, String>,
}

/// A folder that was indexed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Source {
    pub name: String,
    pub root: String,
    /// Of its index.
    pub generation: Generation,
}

/// What is compared with its like: a source, or one service of a source.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Repo {
    pub name: String,
    /// The name of the source to whose root its files are relative.
    pub source: String,
    pub n_symbols: usize,
}

impl Manifest {
    /// `None` where the folder is empty or absent.
    pub(crate) fn read(live: &Path) -> Result<Option<Self>> {
        let path = live.join(FILE);
        let is_ours = || live.join(symbol::FILE).exists();
        let bytes = match std::fs::read(&path) {
            Ok(bytes) => bytes,
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(Error::io(&path)(error)),
            Err(_) if is_ours() => return Err(Error::Missing(path)),
            Err(_) if live.read_dir().is_ok_and(|mut it| it.next().is_some()) => {
                return Err(Error::Foreign(live.to_owned()));
            }
            Err(_) => return Ok(None),
        };
        match serde_json::from_slice::<Value>(&bytes).ok().and_then(|value| value["format"].as_u64()) {
            Some(format) if format > FORMAT => Err(Error::Newer { path, format }),
            None if !is_ours() => Err(Error::Foreign(live.to_owned())),
            _ => serde_json::from_slice(&bytes).map_err(|error| Error::damaged(&path, error)),
        }
    }

    pub(crate) fn write(&self, draft: &Path) -> Result<()> {
        folder::create(&draft.join(FILE), |out| {
            serde_json::to_writer_pretty(&mut *out, self)?;
            writeln!(out)
        })
    }

    /// In nanoseconds since the epoch.
    pub(crate) fn start(&self) -> Option<i64> {
        DateTime::parse_from_rfc3339(&self.generated_at).ok()?.timestamp_nanos_opt()
    }
}

pub(crate) fn now() -> String {
    DateTime::<Utc>::from(SystemTime::now()).to_rfc3339_opts(SecondsFormat::Secs, true)
}
