//! Runs the search, and reads one flow from it for each source and sink.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};
use seamline_model::{NodeId, Str};

use crate::project::Project;
use crate::search::Search;
use crate::sources::{Root, Source};
use crate::taint::Danger;
use crate::trail::Step;

pub struct Flow {
    /// Absent for a sink that the caller named.
    pub danger: Option<Danger>,
    /// From the source to the sink, both included.
    pub steps: Vec<Step>,
    site: (NodeId, u32),
    /// All the parameters of the source that reach the sink. The steps are the first one's.
    parameters: Vec<Str>,
}

/// A place beyond which tainted data was not followed.
#[derive(PartialEq, Eq, Hash)]
pub struct Gap {
    pub member: NodeId,
    /// Absent for the member's declaration.
    pub line: Option<u32>,
    pub reason: String,
}

impl Gap {
    /// The reason where a file has no summary.
    pub const UNREAD: &str = "tainted data may enter code that could not be read";
}

pub struct Findings {
    pub flows: Vec<Flow>,
    pub gaps: Vec<Gap>,
    /// The members that tainted data enters.
    pub visited: Vec<NodeId>,
    /// How many parameters, calls and fields were sources.
    pub sources: usize,
}

/// `dangers` are the kinds of sink in the catalog that count.
pub fn find(project: &mut dyn Project, sources: &[Source], dangers: &[Danger]) -> Findings {
    let mut search = Search::new(project, dangers);
    let mut roots = Vec::new();
    for source in sources {
        roots.push(search.seed(source));
        if !search.run() {
            let reason = "the data from here spreads too far, and was not followed to its end".into();
            search.gaps.insert(Gap { member: source.member(), line: None, reason });
        }
    }
    let leads = search.leading_to_sinks();
    let flows = roots.iter().flat_map(|roots| merged(roots.iter().flat_map(|root| search.flows(root, &leads))));
    Findings {
        flows: flows.collect(),
        sources: roots.iter().map(Vec::len).sum(),
        gaps: search.gaps.into_iter().collect(),
        visited: search.visited.into_iter().collect(),
    }
}

impl Search<'_> {
    /// Whether each context has a hit, or starts one that leads to a hit.
    fn leading_to_sinks(&self) -> Vec<bool> {
        let mut starters = vec![Vec::new(); self.contexts.len()];
        for (at, context) in self.contexts.iter().enumerate() {
            context.onward.iter().for_each(|(next, _)| starters[*next].push(at));
        }
        let mut leads = vec![false; self.contexts.len()];
        let mut pending: Vec<_> = (0..leads.len()).filter(|at| !self.contexts[*at].hits.is_empty()).collect();
        while let Some(at) = pending.pop() {
            if !std::mem::replace(&mut leads[at], true) {
                pending.extend(&starters[at]);
            }
        }
        leads
    }

    /// By the fewest calls.
    fn flows(&self, root: &Root, leads: &[bool]) -> Vec<Flow> {
        let (mut came_from, mut sites, mut flows) = (FxHashMap::default(), FxHashSet::default(), Vec::new());
        let mut pending = VecDeque::from([root.context]);
        while let Some(at) = pending.pop_front() {
            for hit in self.contexts[at].hits.iter().filter(|hit| sites.insert(hit.site)) {
                let mut steps = Vec::new();
                let trails = std::iter::successors(Some((at, hit.trail)), |(at, _)| came_from.get(at).copied());
                trails.for_each(|(_, trail)| self.trails.unwind(trail, 0, &mut steps));
                steps.extend(root.start.iter().rev().cloned());
                steps.reverse();
                flows.push(Flow {
                    danger: hit.danger,
                    steps,
                    site: hit.site,
                    parameters: root.parameter.iter().cloned().collect(),
                });
            }
            for (next, trail) in self.contexts[at].onward.iter().filter(|(next, _)| leads[*next]) {
                came_from.entry(*next).or_insert_with(|| {
                    pending.push_back(*next);
                    (at, *trail)
                });
            }
        }
        flows
    }
}

/// The flows of one source's roots, with one for each sink.
fn merged(found: impl Iterator<Item = Flow>) -> Vec<Flow> {
    let (mut flows, mut passed) = (Vec::<Flow>::new(), FxHashSet::default());
    for flow in found {
        passed.extend(flow.steps.iter().rev().skip(1).filter_map(|step| Some((step.member, step.names_sink?))));
        match flows.iter_mut().find(|known| known.site == flow.site) {
            Some(known) => known.parameters.extend(flow.parameters),
            None => flows.push(flow),
        }
    }
    flows.retain(|flow| !passed.contains(&flow.site));
    for flow in &mut flows {
        if let (Some(source), false) = (flow.steps.first_mut(), flow.parameters.is_empty()) {
            let noun = if flow.parameters.len() == 1 { "parameter" } else { "parameters" };
            let of = if source.note.is_empty() { "" } else { " of " };
            source.note = format!("{noun} {}{of}{}", flow.parameters.join(", "), source.note);
        }
        // Of the steps on one line the last says the most, but the source stays.
        let mut steps = flow.steps.split_off(1.min(flow.steps.len()));
        steps.reverse();
        steps.dedup_by_key(|step| (step.member, step.line));
        flow.steps.extend(steps.into_iter().rev());
    }
    flows
}
