//! Structural embeddings: `DeepWalk`, with the kinds along a walk as its words.
//!
//! Walks never leave a repository, so vectors that predict the nodes on them would not be comparable between two.
//! Here a node's vector predicts *tokens* instead, each the kinds of the edges and nodes of a walk's first steps, which
//! all repositories share. Skip-gram with negative sampling learns the tokens' vectors from a sample of nodes on one
//! thread. They are then held still while each node's vector is fitted alone, so threads cannot change the result.

use std::hash::{BuildHasher, Hash};

use fastrand::Rng;
use rustc_hash::FxBuildHasher;

use crate::graph::{Arm, Graph};
use crate::lists::Lists;
use crate::matrix::{Matrix, add_scaled, dot, set_length};
use crate::units::Units;

const WIDTH: usize = 64;
/// Each step multiplies the tokens, and longer walks found roles no better.
const STEPS: usize = 3;
const NEGATIVE_SAMPLES: usize = 3;
/// A unit has many more kinds of walk than a member.
const WALKS_OF_A_UNIT: usize = 600;
const WALKS_OF_A_MEMBER: usize = 80;
const FITTING_RATE: f32 = 0.05;
/// The tokens are learned from at most this many units, and as many members.
const TRAINING_NODES: usize = 4000;
const TRAINING_WALKS: usize = 2_000_000;
const TRAINING_RATE: f32 = 0.1;
/// Tokens are hashed into this many.
const TOKENS: usize = 1 << 15;
/// A small graph needs no more walks than this for each node.
const MOST_TRAINING_WALKS_A_NODE: usize = 300;
/// How many walks the negative samples are drawn from.
const NOISE_WALKS: usize = 50_000;
/// Where a loose edge leads.
const OUTSIDE: u32 = u32::MAX;

/// Unit vectors, to be compared by [`cosine_distance`](crate::cosine_distance).
/// A node with no edges, or only incidental ones, has zeros.
pub fn embeddings(graph: &Graph, seed: u64) -> Matrix<f32> {
    let graph = &graph.essential();
    let units = Units::new(graph);
    let walker = Walker::new(graph, &units);
    let model = Model::train(graph, &units, &walker, &mut Rng::with_seed(seed));
    Matrix::from_rows(graph.nodes.len(), WIDTH, |node, vector| {
        let mut random = Rng::with_seed(seed ^ u64::from(node).wrapping_mul(0x9E37_79B9_7F4A_7C15));
        let walks = if units.is_unit(node) { WALKS_OF_A_UNIT } else { WALKS_OF_A_MEMBER };
        for walk in 0..walks {
            let rate = FITTING_RATE * (1.0 - walk as f32 / walks as f32);
            for (token, label) in model.examples(&walker, node, &mut random) {
                let token = model.tokens.row(token);
                add_scaled(vector, rate * error(vector, token, label), token);
            }
        }
        set_length(vector, 1.0);
    })
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Step {
    Along(Arm),
    /// From unit to unit, along an edge of a member.
    Lifted(Arm),
    /// Along a loose edge of this kind.
    Loose(u8),
}

struct Walker<'a> {
    graph: &'a Graph,
    steps: Lists<(Step, u32)>,
    /// For each node, where each run of equal steps starts and ends.
    runs: Lists<(u32, u32)>,
}

impl<'a> Walker<'a> {
    fn new(graph: &'a Graph, units: &Units) -> Self {
        let dispatched = units.dispatched(graph);
        let edges = graph.edges.iter().chain(&dispatched);
        let of_members = edges.clone().filter(|edge| !units.is_unit(edge.from) || !units.is_unit(edge.to));
        let along = edges.flat_map(|edge| graph.arms(edge));
        let lifted = of_members.filter_map(|edge| units.lift(edge)).flat_map(|edge| graph.arms(&edge));
        let steps = (along.map(|(near, (arm, far))| (near, (Step::Along(arm), far))))
            .chain(lifted.map(|(near, (arm, far))| (near, (Step::Lifted(arm), far))))
            .chain(graph.loose.iter().map(|edge| (edge.from, (Step::Loose(edge.kind), OUTSIDE))));
        let steps = Lists::new(graph.nodes.len(), steps);
        let runs = graph.indices().flat_map(|node| {
            steps[node].chunk_by(|a, b| a.0 == b.0).scan(0, move |end, run| {
                let start = std::mem::replace(end, *end + run.len() as u32);
                Some((node, (start, *end)))
            })
        });
        Self { graph, runs: Lists::new(graph.nodes.len(), runs), steps }
    }

    /// A token for each step of one walk. It picks a kind of step and then an edge, so that the one `EXTENDS` of a
    /// class is not lost among its hundred members.
    fn walk(&self, start: u32, mut random: Rng) -> impl Iterator<Item = usize> {
        let (mut at, mut path) = (start, mix(0, self.graph.node(start).kind));
        (0..STEPS).map_while(move |_| {
            let runs = (at != OUTSIDE).then(|| &self.runs[at])?;
            let &(first, end) = random.choice(runs)?;
            let (step, next) = self.steps[at][random.u32(first..end) as usize];
            (at, path) = (next, mix(path, step));
            Some((path % TOKENS as u64) as usize)
        })
    }
}

fn mix(path: u64, step: impl Hash) -> u64 {
    FxBuildHasher.hash_one((path, step))
}

struct Model {
    tokens: Matrix<f32>,
    /// Tokens as often as walks meet them.
    noise: Vec<usize>,
}

impl Model {
    fn train(graph: &Graph, units: &Units, walker: &Walker, random: &mut Rng) -> Self {
        let (mut owners, mut members): (Vec<u32>, Vec<u32>) =
            graph.indices().filter(|&node| !walker.runs[node].is_empty()).partition(|&node| units.is_unit(node));
        for nodes in [&mut owners, &mut members] {
            random.shuffle(nodes);
            nodes.truncate(TRAINING_NODES);
        }
        let sample = [owners, members].concat();
        let mut model = Self { tokens: Matrix::zeros(TOKENS, WIDTH), noise: Vec::new() };
        let walks = TRAINING_WALKS.min(MOST_TRAINING_WALKS_A_NODE * sample.len());
        for &node in sample.iter().cycle().take(NOISE_WALKS.min(walks)) {
            model.noise.extend(walker.walk(node, random.fork()));
        }
        let mut vectors = Matrix::zeros(sample.len(), WIDTH);
        vectors.values.fill_with(|| (random.f32() - 0.5) / 4.0);
        let mut examples = Vec::new();
        for walk in 0..walks {
            let (at, rate) = (walk % sample.len(), TRAINING_RATE * (1.0 - walk as f32 / walks as f32));
            examples.extend(model.examples(walker, sample[at], random));
            let vector = vectors.row_mut(at);
            for (token, label) in examples.drain(..) {
                let token = model.tokens.row_mut(token);
                let step = rate * error(vector, token, label);
                for (ours, theirs) in vector.iter_mut().zip(token) {
                    (*ours, *theirs) = (*ours + step * *theirs, *theirs + step * *ours);
                }
            }
        }
        model
    }

    /// The tokens of one walk with the label 1, each followed by tokens of other walks with the label 0.
    fn examples(&self, walker: &Walker, node: u32, random: &mut Rng) -> impl Iterator<Item = (usize, f32)> {
        let mut draws = random.fork();
        walker.walk(node, random.fork()).flat_map(move |token| {
            let mut draws = draws.fork();
            let noise = (0..NEGATIVE_SAMPLES).filter_map(move |_| draws.choice(&self.noise));
            std::iter::once((token, 1.0)).chain(noise.map(|&token| (token, 0.0)))
        })
    }
}

/// The label less the predicted chance that the token is on a walk of the node.
fn error(node: &[f32], token: &[f32], label: f32) -> f32 {
    label - 1.0 / (1.0 + (-dot(node, token)).exp())
}
