//! Sequences of calls that one call with other arguments would have replaced.

use std::collections::BTreeMap;

use seamline_query::{HopRun, Reach, Walk};
use serde::Serialize;

use super::Record;

/// Two calls belong to one question only if they are at most this many calls and seconds apart.
const NEAR_CALLS: usize = 10;
const NEAR_SECONDS: u64 = 600;

#[derive(Default, Serialize)]
pub(super) struct Patterns {
    /// Traces that have one in the other direction on the same seed. Both of a pair count.
    pub(super) in_and_out: usize,
    /// Traces that a deeper one on the same seed followed.
    pub(super) deepened: usize,
    pub(super) boundary_stops: usize,
    /// Of those, the ones that a trace from the far side followed.
    pub(super) boundaries_followed: usize,
    /// Long runs of `neighbors` along the same edge types.
    pub(super) hop_runs: usize,
    pub(super) longest_hop_run: usize,
    pub(super) hop_runs_ended_by_trace: usize,
}

impl Patterns {
    pub(super) fn find(records: &[Record]) -> Self {
        let mut sessions: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for record in records {
            sessions.entry(record.server).or_default().push(record);
        }
        let mut patterns = Self::default();
        let sittings = sessions.values().flat_map(|calls| calls.chunk_by(|a, b| a.at.abs_diff(b.at) <= NEAR_SECONDS));
        for calls in sittings {
            patterns.pair_traces(calls);
            patterns.count_runs(calls);
        }
        patterns
    }

    fn pair_traces(&mut self, calls: &[&Record]) {
        let is_opposite =
            |a: &Reach, b: &Reach| matches!((&*a.direction, &*b.direction), ("in", "out") | ("out", "in"));
        for (at, call) in calls.iter().enumerate() {
            let Some(trace) = call.reach() else { continue };
            let is_near = |other: &&&Record| other.at.abs_diff(call.at) <= NEAR_SECONDS;
            let earlier = calls[..at].iter().rev().take(NEAR_CALLS).filter(is_near).filter_map(|it| it.reach());
            let later = calls[at + 1..].iter().take(NEAR_CALLS).filter(is_near).filter_map(|it| it.reach());
            let starts_in = |other: &Reach, ids: &[String]| other.seeds.iter().any(|seed| ids.contains(seed));
            let is_deeper = |it: &Reach| it.direction == trace.direction && it.depth_asked > trace.depth_asked;

            let mut near = earlier.chain(later.clone());
            self.in_and_out += usize::from(near.any(|it| is_opposite(trace, it) && starts_in(it, &trace.seeds)));
            self.deepened += usize::from(later.clone().any(|it| is_deeper(it) && starts_in(it, &trace.seeds)));
            self.boundary_stops += usize::from(!trace.boundaries.is_empty());
            self.boundaries_followed += usize::from(later.clone().any(|it| starts_in(it, &trace.boundaries)));
        }
    }

    fn count_runs(&mut self, calls: &[&Record]) {
        let mut run = HopRun::default();
        for call in calls {
            let before = run.length();
            run.follow(call.walk.as_ref());
            self.hop_runs += usize::from(before < HopRun::LONG && run.length() == HopRun::LONG);
            self.longest_hop_run = self.longest_hop_run.max(run.length());
            self.hop_runs_ended_by_trace += usize::from(before >= HopRun::LONG && call.reach().is_some());
        }
    }
}

impl Record {
    pub(super) fn reach(&self) -> Option<&Reach> {
        if let Some(Walk::Trace(reach)) = &self.walk { Some(reach) } else { None }
    }
}
