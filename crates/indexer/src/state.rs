//! What one update leaves for the next, besides the files.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{self, Read};
use std::sync::LazyLock;

use seamline_model::Key;
use seamline_store::{Coverage, Report, Snapshot, Stamp};
use seamline_workspace::Scan;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::environment::Environment;
use crate::jar_problems::JarProblems;

/// Another build may bind the same text differently, so its index is not amended.
static VERSION: LazyLock<(&str, Option<Key>)> = LazyLock::new(|| (env!("CARGO_PKG_VERSION"), build_id().ok()));

/// Every format of executable has the linker's id or time of the build within this many bytes of its start.
const HEADER_BYTES: u64 = 16 << 10;

/// The same for each copy of one executable.
fn build_id() -> io::Result<Key> {
    let executable = File::open(std::env::current_exe()?)?;
    let (size, mut header) = (executable.metadata()?.len(), Vec::new());
    executable.take(HEADER_BYTES).read_to_end(&mut header)?;
    Ok(Key::of_bytes(&header).and(Key(size)))
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct State {
    pub(crate) environment: Environment,
    /// Of the scan that `environment` was derived from.
    pub(crate) layout_fingerprint: u64,
    /// The files that shape the index without being in it: build files, ignore rules and the like.
    pub(crate) inputs: BTreeMap<String, Input>,
    /// The files that declare an application class, which makes their module a deployable.
    pub(crate) applications: BTreeSet<String>,
    pub(crate) jar_problems: JarProblems,
    /// The tops of the git repositories in the tree.
    pub(crate) repositories: Vec<String>,
    pub(crate) coverage: Vec<Coverage>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Input {
    pub(crate) stamp: Stamp,
    pub(crate) hash: Key,
}

impl State {
    /// Absent if another version of Seamline wrote the index.
    pub(crate) fn load(snapshot: &Snapshot) -> seamline_store::Result<Option<Self>> {
        let bytes = snapshot.state()?;
        bytes.strip_prefix(&*encode(&*VERSION)).map(decode).transpose()
    }

    pub(crate) fn report(&self, scan: &Scan) -> Report {
        let mut report = self.environment.report(scan);
        report.problems.extend(self.jar_problems.list());
        report.scip.clone_from(&self.coverage);
        report
    }

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        encode(&(*VERSION, self))
    }
}

pub(crate) fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("stored types have a known length, and a vector takes any")
}

pub(crate) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> seamline_store::Result<T> {
    postcard::from_bytes(bytes).map_err(seamline_store::Error::damaged)
}
