//! The Java platform's own types.

use super::{Meaning, Row, dependency};

pub(super) const ROWS: &[Row] = &[
    dependency("java.util", &["Collection", "List", "Map", "Set"], &[Meaning::Wrapper, Meaning::Collection]),
    dependency("java.util", &["Optional"], &[Meaning::Wrapper]),
];
