//! Two judgements that are kept apart: how much an edit could break, and how well that is known.

use std::fmt;

use serde::Serialize;

use super::evidence::{Provenance, few};
use super::impact::Impact;
use crate::graph::Graph;
use crate::notes::Notes;
use crate::spelling::count;

/// From this many callers on, an edit is of high risk.
const MANY_CALLERS: usize = 8;
const MANY_ROUTES: usize = 10;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Level {
    Low,
    Medium,
    High,
}

#[derive(Serialize)]
pub(crate) struct Assessment {
    pub(super) level: Level,
    pub(super) reasons: Vec<String>,
}

impl Assessment {
    /// That of the worst factor. `factors` are those that the caller knows of, beside the impact's.
    pub(crate) fn of_risk(impact: &Impact, mut factors: Vec<(Level, String)>) -> Self {
        let graded = |number, many| if number >= many { Level::High } else { Level::Medium };
        let callers = impact.callers.rows.iter().filter(|caller| !caller.is_test()).count();
        if callers > 0 {
            factors.push((graded(callers, MANY_CALLERS), count(callers, "caller")));
        }
        if let routes @ 1.. = impact.routes.len() {
            factors.push((graded(routes, MANY_ROUTES), count(routes, "route")));
        }
        if !impact.services.is_empty() {
            let services = count(impact.services.len(), "other service");
            factors.push((Level::High, format!("reached from {services}: {}", few(&impact.services))));
        }
        if factors.is_empty() {
            factors.push((Level::Low, "no other production code is known to use it".to_owned()));
        } else if impact.tests.iter().all(|test| test.provenance == Provenance::Name) {
            factors.push((Level::Low, "no test is known to reach it".to_owned()));
        }
        factors.sort_by_key(|(level, _)| std::cmp::Reverse(*level));
        Self::of_first(factors)
    }

    /// That of the weakest ground. It is to be taken once `notes` has all the gaps.
    pub(crate) fn of_confidence(graph: &Graph, impact: &Impact, uncovered: &[String], notes: &mut Notes) -> Self {
        let mut grounds = Vec::new();
        if let changed @ 1.. = graph.view.changed_files.len() {
            grounds.push((Level::Low, format!("the index is behind on {}", count(changed, "file"))));
        }
        if !uncovered.is_empty() {
            grounds.push((Level::Low, format!("not covered: {}", few(uncovered))));
        }
        notes.gaps.sort();
        notes.gaps.dedup();
        if let gaps @ 1.. = notes.gaps.iter().filter(|gap| !uncovered.contains(&gap.file)).count() {
            grounds.push((Level::Medium, format!("{} could add to this", count(gaps, "gap"))));
        }
        if !impact.tests.is_empty() && impact.tests.iter().all(|test| test.provenance == Provenance::Name) {
            grounds.push((Level::Medium, "the tests are matched by name alone".to_owned()));
        }
        if grounds.is_empty() {
            grounds.push((Level::High, "a fresh index, with no gap that bears on this".to_owned()));
        }
        Self::of_first(grounds)
    }

    fn of_first(findings: Vec<(Level, String)>) -> Self {
        let level = findings.first().map_or(Level::Low, |(level, _)| *level);
        Self { level, reasons: findings.into_iter().map(|(_, reason)| reason).collect() }
    }
}

impl fmt::Display for Assessment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.level, self.reasons.join("; "))
    }
}
