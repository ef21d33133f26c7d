//! Identities: of nodes, of names and of index generations.

use std::fmt;

use serde::{Deserialize, Serialize};
use strum::VariantArray;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

vocabulary! { "snake_case",
    pub enum NodeKind { Symbol, Route, Client, Producer }
}

impl NodeKind {
    /// The prefix that ids are written with, and the short one that is also accepted.
    const fn prefixes(self) -> [&'static str; 2] {
        match self {
            Self::Symbol => ["sym", "s"],
            Self::Route => ["route", "r"],
            Self::Client => ["client", "c"],
            Self::Producer => ["producer", "p"],
        }
    }
}

/// A node's kind and 56 bits of hash. The hash covers the root-relative file and a name, never a position, so
/// an id survives edits, clones and moves of the root, and any pass can compute it without a lookup.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct NodeId(u64);

impl NodeId {
    const HASH_BITS: u32 = 56;
    const HASH_MASK: u64 = (1 << Self::HASH_BITS) - 1;

    /// `name` must be unique among the nodes of this kind in `file`. For a symbol it is the FQN.
    pub fn new(kind: NodeKind, file: &str, name: &str) -> Self {
        Self::pack(kind, xxh3_64_with_seed(name.as_bytes(), xxh3_64(file.as_bytes())))
    }

    pub fn symbol(file: &str, fqn: &str) -> Self {
        Self::new(NodeKind::Symbol, file, fqn)
    }

    /// A library's symbol, which has no file.
    pub fn library(fqn: &str) -> Self {
        Self::symbol("", fqn)
    }

    fn pack(kind: NodeKind, hash: u64) -> Self {
        Self((kind as u64) << Self::HASH_BITS | hash & Self::HASH_MASK)
    }

    pub fn kind(self) -> NodeKind {
        NodeKind::VARIANTS[(self.0 >> Self::HASH_BITS) as usize % NodeKind::VARIANTS.len()]
    }

    /// Reads what `Display` writes.
    pub fn parse(text: &str) -> Option<Self> {
        let (prefix, digits) = text.split_once(':')?;
        let kind = NodeKind::VARIANTS.iter().find(|kind| kind.prefixes().contains(&prefix))?;
        let is_hash = digits.len() == 14 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
        u64::from_str_radix(digits, 16).ok().filter(|_| is_hash).map(|hash| Self::pack(*kind, hash))
    }

    /// Fits in 58 bits.
    pub const fn to_bits(self) -> u64 {
        self.0
    }

    pub const fn from_bits(bits: u64) -> Self {
        Self(bits)
    }
}

impl fmt::Display for NodeId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{:014x}", self.kind().prefixes()[0], self.0 & Self::HASH_MASK)
    }
}

impl fmt::Debug for NodeId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A 64-bit hash that stands for a text. It is the same in every process, so names need no shared interner
/// and can be stored as they are.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Key(pub u64);

impl Key {
    pub fn of(text: &str) -> Self {
        Self::of_bytes(text.as_bytes())
    }

    pub fn of_bytes(bytes: &[u8]) -> Self {
        Self(xxh3_64(bytes))
    }

    /// `Key::of`, for constants.
    pub const fn constant(text: &str) -> Self {
        Self(xxhash_rust::const_xxh3::xxh3_64(text.as_bytes()))
    }

    /// The key of an ordered pair.
    pub const fn and(self, other: Self) -> Self {
        let mixed = (self.0.rotate_left(23) ^ other.0).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        Self((mixed ^ mixed >> 29).wrapping_add(self.0))
    }
}

/// Counts an index's commits. Every reply is computed from exactly one.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Generation(pub u64);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_id_reads_back_with_either_prefix() {
        let id = NodeId::new(NodeKind::Route, "a/Api.java", "GET /pets");
        assert_eq!(NodeId::parse(&id.to_string()), Some(id));
        assert_eq!(NodeId::parse(&id.to_string().replace("route:", "r:")), Some(id));
        assert_eq!(id.kind(), NodeKind::Route);
        assert_eq!(NodeId::parse("sym:+1234567890123"), None);
    }

    #[test]
    fn one_name_in_two_files_has_two_ids() {
        assert_ne!(NodeId::symbol("a/T.java", "p.T"), NodeId::symbol("b/T.java", "p.T"));
    }

    #[test]
    fn constant_keys_equal_computed_ones() {
        assert_eq!(Key::constant("java.lang"), Key::of("java.lang"));
        assert_ne!(Key::of("a").and(Key::of("b")), Key::of("b").and(Key::of("a")));
    }
}
