//! Orders test classes, the likeliest to fail first.

use rustc_hash::{FxHashMap, FxHashSet};
use seamline_model::{Node, NodeId};
use seamline_store::Stored;

use super::Recommendation;
use super::candidates::{self, Candidate, Standing};
use super::classes::{runners, top_level};
use super::search::Found;
use crate::failure::Result;
use crate::graph::{Graph, is_type, parent, simple_name};
use crate::workflow::evidence::Provenance;

/// These are on the scale of `Step`, where a call costs 10.
const NAMED_AFTER_TARGET: u32 = 25;
const NAME_HAS_TARGET: u32 = 10;
const PER_DOUBLING_OF_TESTS: u32 = 3;
const MAX_DOUBLINGS: u32 = 5;
const PER_BETTER_TEST_OF_TYPE: u32 = 2;

const TEST_SUFFIXES: &[&str] = &["Test", "Tests", "TestCase", "IT", "ITCase", "IntegrationTest", "IntegrationTests"];

pub(super) fn recommend(graph: &Graph, targets: &[Stored<Node>], found: &Found) -> Result<Vec<Recommendation>> {
    let mut by_class: FxHashMap<NodeId, Vec<Candidate>> = FxHashMap::default();
    for candidate in candidates::of(graph, found)? {
        by_class.entry(candidate.class.id).or_default().push(candidate);
    }
    let namesakes = namesakes(graph, targets)?;
    let mut ranked: Vec<_> = by_class.into_values().filter_map(|ways| merge(ways, &namesakes)).collect();
    for (class, target) in namesakes {
        if ranked.iter().all(|known| known.test.class.id != class.id) {
            let reason = format!("named after {}; no call to it was found", simple_name(&top_level(&target)));
            let test = Recommendation { class, provenance: Provenance::Name, reason };
            ranked.push(Ranked { standing: Standing::Named, cost: 0, target, test });
        }
    }
    sort(&mut ranked);
    // One test for each module shows that its container still starts.
    let mut started = FxHashSet::default();
    ranked
        .retain(|it| it.standing != Standing::Starts || started.insert(it.test.class.holder().entry().module.clone()));
    // Where several types change, the many tests of one must not crowd out the best of another.
    let mut counts: FxHashMap<NodeId, u32> = FxHashMap::default();
    for Ranked { cost, target, .. } in &mut ranked {
        let better = counts.entry(top_level(target).id).or_default();
        *cost += PER_BETTER_TEST_OF_TYPE * *better;
        *better += 1;
    }
    sort(&mut ranked);
    Ok(ranked.into_iter().map(|it| it.test).collect())
}

struct Ranked {
    standing: Standing,
    cost: u32,
    target: Stored<Node>,
    test: Recommendation,
}

fn sort(ranked: &mut [Ranked]) {
    ranked.sort_by_cached_key(|Ranked { standing, cost, test: Recommendation { class, .. }, .. }| {
        (*standing, *cost, class.holder().entry().path.clone(), class.extent.line)
    });
}

/// One class's ways to the targets, as one recommendation.
fn merge(mut ways: Vec<Candidate>, namesakes: &[(Stored<Node>, Stored<Node>)]) -> Option<Ranked> {
    ways.sort_by_key(|way| (way.standing, way.cost));
    let best = ways.first()?;
    let mut seen = FxHashSet::default();
    let alike = ways.iter().filter(|way| way.standing <= best.standing.max(Standing::Runs));
    let mut methods: Vec<_> = alike.map(|way| way.chain.node.clone()).filter(|test| seen.insert(test.id)).collect();
    let doublings = methods.len().ilog2().min(MAX_DOUBLINGS);
    if is_type(&best.chain.node) {
        methods.clear();
    }
    methods.retain(|test| !is_type(test));
    let kinship = if namesakes.iter().any(|(class, _)| class.id == best.class.id) {
        NAMED_AFTER_TARGET
    } else if simple_name(&best.class).contains(subject(&top_level(&best.chain.target))) {
        NAME_HAS_TARGET
    } else {
        0
    };
    let gist = best.chain.gist();
    let reason = match (&best.mocked, best.standing) {
        (_, Standing::Disabled) => format!("{gist}, but is disabled"),
        (Some(mocked), _) => format!("{gist}, but mocks {}", simple_name(mocked)),
        (None, _) => gist,
    };
    let reason = match &methods[..] {
        [] => reason,
        [only] => format!("#{} {reason}", simple_name(only)),
        [first, rest @ ..] => format!("#{} (+{}) {reason}", simple_name(first), rest.len()),
    };
    let cost = best.cost + (NAMED_AFTER_TARGET - kinship) + PER_DOUBLING_OF_TESTS * (MAX_DOUBLINGS - doublings);
    let test = Recommendation { class: best.class.clone(), provenance: best.chain.link, reason };
    Some(Ranked { standing: best.standing, cost, target: best.chain.target.clone(), test })
}

/// The name that a type's tests are likely to carry.
fn subject(ty: &Node) -> &str {
    let name = simple_name(ty);
    name.strip_suffix("Impl").filter(|rest| !rest.is_empty()).unwrap_or(name)
}

/// The runnable classes that are named after a target's type, each with that target.
fn namesakes(graph: &Graph, targets: &[Stored<Node>]) -> Result<Vec<(Stored<Node>, Stored<Node>)>> {
    let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
    for target in targets {
        let ty = top_level(target);
        let Some(home) = ty.file().filter(|file| !file.is_test && seen.insert(ty.id)) else { continue };
        let mut stems = vec![simple_name(&ty), subject(&ty)];
        stems.dedup();
        for stem in stems {
            for name in TEST_SUFFIXES.iter().map(|suffix| format!("{stem}{suffix}")).chain([format!("Test{stem}")]) {
                for class in graph.named(&name)? {
                    let is_near = class.file().is_some_and(|file| file.is_test && graph.layout().sees(file, home));
                    if is_near && parent(&class).is_none() {
                        found.extend(runners(graph, &class)?.iter().map(|it| (top_level(it), target.clone())));
                    }
                }
            }
        }
    }
    Ok(found)
}
