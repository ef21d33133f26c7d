//! What binding a file read and what it offers, from which an update finds the files to bind again.

use serde::{Deserialize, Serialize};

use crate::Key;

/// All keys are of simple names, so a lookup that found nothing is recorded like any other.
///
/// When the fingerprint of an export changes, appears or goes, a file must be bound again if it uses the export's
/// `owner` and, where the export is a member, also uses `member` or `Export::every_member(owner)`. Binding that
/// file may change its own exports in turn. No file needs binding twice, since all declarations are current
/// before the first is bound.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Dependencies {
    /// Sorted and distinct.
    pub uses: Vec<Key>,
    /// Sorted, with one entry for each pair of `owner` and `member`.
    pub exports: Vec<Export>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Export {
    /// A type.
    pub owner: Key,
    /// Its fields and methods of one name; absent for the type's own header.
    pub member: Option<Key>,
    /// Covers everything about it, after resolution, that another file's graph can depend on.
    pub fingerprint: Key,
}

impl Export {
    /// What a file uses when it reads the whole list of a type's members.
    pub const fn every_member(owner: Key) -> Key {
        owner.and(Key::constant("*"))
    }
}
