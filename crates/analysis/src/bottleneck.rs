//! The bottleneck distance between two persistence diagrams.
//!
//! The diagram of a repository has very many points in few places, so equal points are matched together, as a flow.

use std::collections::VecDeque;

/// The least `d` for which the points can be paired at most `d` apart in each coordinate, where a point within `d` of
/// the diagonal may stay single. Points that are not finite, or not above the diagonal, are ignored.
pub fn bottleneck(a: &[(f64, f64)], b: &[(f64, f64)]) -> f64 {
    let (a, b) = (piles(a), piles(b));
    let (mut low, mut high) = (0.0, a.iter().chain(&b).map(Pile::to_diagonal).fold(0.0, f64::max));
    while low < high {
        let middle = f64::midpoint(low, high);
        let mut trial = Trial { limit: if middle < high { middle } else { low }, below: 0.0, above: f64::INFINITY };
        // If each side's far points can be matched, then both can at once: the Mendelsohn-Dulmage theorem.
        if trial.covers(&a, &b) && trial.covers(&b, &a) {
            high = trial.below;
        } else {
            low = trial.above;
        }
    }
    high
}

struct Pile {
    birth: f64,
    death: f64,
    points: usize,
}

impl Pile {
    fn to_diagonal(&self) -> f64 {
        self.death / 2.0 - self.birth / 2.0
    }

    fn distance(&self, other: &Self) -> f64 {
        (self.birth - other.birth).abs().max((self.death - other.death).abs())
    }
}

fn piles(diagram: &[(f64, f64)]) -> Vec<Pile> {
    let mut points = diagram.to_vec();
    points.retain(|(birth, death)| birth.is_finite() && death.is_finite() && birth < death);
    points.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
    let pile = |same: &[(f64, f64)]| Pile { birth: same[0].0, death: same[0].1, points: same.len() };
    points.chunk_by(PartialEq::eq).map(pile).collect()
}

/// A test of one limit. It would end the same for any from `below` up to just under `above`, which are the nearest
/// distances that it looked at; so bisection ends on the exact answer.
struct Trial {
    limit: f64,
    below: f64,
    above: f64,
}

impl Trial {
    fn allows(&mut self, distance: f64) -> bool {
        if distance <= self.limit {
            self.below = self.below.max(distance);
        } else {
            self.above = self.above.min(distance);
        }
        distance <= self.limit
    }

    /// Whether each point of `left` that is far from the diagonal can have its own point of `right`.
    fn covers(&mut self, left: &[Pile], right: &[Pile]) -> bool {
        let spare = right.iter().map(|pile| pile.points).collect();
        let mut matching = Matching { choices: Vec::new(), spare, taken: vec![Vec::new(); right.len()] };
        left.iter().all(|pile| {
            self.allows(pile.to_diagonal()) || {
                let near = (0..right.len()).filter(|&other| self.allows(pile.distance(&right[other])));
                matching.add(near.collect(), pile.points)
            }
        })
    }
}

struct Matching {
    /// For each pile on the left, those on the right that are near enough.
    choices: Vec<Vec<usize>>,
    /// For each pile on the right, how many of its points are single, and which piles on the left have how many.
    spare: Vec<usize>,
    taken: Vec<Vec<(usize, usize)>>,
}

/// A pile on the left takes points. Unless it is the newest, it gives up as many from this place in `taken`.
#[derive(Clone, Copy)]
struct Move {
    left: usize,
    gives_up: Option<(usize, usize)>,
}

impl Matching {
    fn add(&mut self, choices: Vec<usize>, mut points: usize) -> bool {
        self.choices.push(choices);
        while points > 0 {
            let Some(path) = self.augmenting_path() else { return false };
            let given_up = path.iter().filter_map(|(_, step)| step.gives_up);
            let amount = given_up.map(|(right, at)| self.taken[right][at].1).fold(points, usize::min);
            let amount = amount.min(self.spare[path[0].0]);
            self.spare[path[0].0] -= amount;
            points -= amount;
            for (right, Move { left, gives_up }) in path {
                match self.taken[right].iter_mut().find(|(taker, _)| *taker == left) {
                    Some((_, held)) => *held += amount,
                    None => self.taken[right].push((left, amount)),
                }
                if let Some((right, at)) = gives_up {
                    self.taken[right][at].1 -= amount;
                }
            }
        }
        true
    }

    /// The fewest moves that make room for the newest pile, each with the pile that it takes from, the spare one first.
    fn augmenting_path(&self) -> Option<Vec<(usize, Move)>> {
        let newest = self.choices.len() - 1;
        let (mut reached_by, mut is_queued) = (vec![None; self.spare.len()], vec![false; self.choices.len()]);
        is_queued[newest] = true;
        let mut queue = VecDeque::from([Move { left: newest, gives_up: None }]);
        while let Some(step) = queue.pop_front() {
            for &right in &self.choices[step.left] {
                if reached_by[right].is_some() {
                    continue;
                }
                reached_by[right] = Some(step);
                if self.spare[right] > 0 {
                    let before = |(_, step): &(usize, Move)| {
                        step.gives_up.and_then(|(right, _)| Some((right, reached_by[right]?)))
                    };
                    return Some(std::iter::successors(Some((right, step)), before).collect());
                }
                for (at, &(left, held)) in self.taken[right].iter().enumerate() {
                    if held > 0 && !std::mem::replace(&mut is_queued[left], true) {
                        queue.push_back(Move { left, gives_up: Some((right, at)) });
                    }
                }
            }
        }
        None
    }
}
