//! What a host may learn of a call besides its reply. Only the ids in a [`Walk`] come from the user's code.

use serde::{Deserialize, Serialize};

#[derive(Debug, Default)]
pub struct Facts {
    /// Absent where the call named no tool that is served.
    pub tool: Option<&'static str>,
    pub outcome: String,
    /// The names of the arguments that the call itself gave.
    pub arguments: Vec<&'static str>,
    /// Whether the reply was cut to fit its budget.
    pub was_shrunk: bool,
    pub walk: Option<Walk>,
}

/// Where `neighbors` or `trace` went.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Walk {
    Hop {
        /// Joined by commas.
        edge_types: String,
        is_first_page: bool,
    },
    Trace(Reach),
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Reach {
    pub seeds: Vec<String>,
    /// `in`, `out` or `both`.
    pub direction: String,
    pub depth_asked: usize,
    pub depth_reached: usize,
    pub nodes: usize,
    pub pruned_by_role: usize,
    pub pruned_by_fan_out: usize,
    pub collapsed: usize,
    /// Whether `max_depth` ended a branch that goes on.
    pub hit_depth: bool,
    /// Whether `max_nodes_discovered` ended the walk.
    pub hit_budget: bool,
    /// The ids from which a trace would go on where this one stopped at a service boundary.
    pub boundaries: Vec<String>,
}

impl Reach {
    /// Further seeds and boundaries are left out, to keep a record short.
    pub(crate) const MOST_IDS: usize = 20;
}

/// Calls of `neighbors` along the same edge types, with no other call between them.
#[derive(Debug, Clone, Default)]
pub struct HopRun {
    edge_types: String,
    length: usize,
}

impl HopRun {
    /// From this length on, one `trace` would have served better.
    pub const LONG: usize = 3;

    /// Takes in the next call. Turning a page is not a further hop.
    pub fn follow(&mut self, walk: Option<&Walk>) {
        match walk {
            Some(Walk::Hop { is_first_page: false, .. }) => {}
            Some(Walk::Hop { edge_types, .. }) if *edge_types == self.edge_types => self.length += 1,
            Some(Walk::Hop { edge_types, .. }) => *self = Self { edge_types: edge_types.clone(), length: 1 },
            _ => *self = Self::default(),
        }
    }

    pub fn length(&self) -> usize {
        self.length
    }
}
