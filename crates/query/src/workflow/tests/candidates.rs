//! Weighs each chain that arrived in test code, for each class that runs its test.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use seamline_model::{Node, NodeId};
use seamline_store::Stored;

use super::chain::Chain;
use super::classes::{is_disabled, runners, top_level};
use super::mocks;
use super::search::{self, Found};
use crate::failure::Result;
use crate::graph::{Graph, enclosing, is_instance_method, is_type, parent};
use crate::workflow::evidence::Provenance;

/// On the scale of `Step`, where a call costs 10.
const RECEIVER_NOT_SEEN: u32 = 50;

/// For how many classes a search tells which tests make one.
const MAX_RECEIVERS: usize = 8;

/// No cost makes up for a later variant.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Standing {
    Changed,
    Runs,
    /// It only starts a container, which makes the bean as it makes every other.
    Starts,
    Mocked,
    Disabled,
    Named,
}

pub(super) struct Candidate {
    pub(super) class: Stored<Node>,
    pub(super) chain: Rc<Chain>,
    pub(super) standing: Standing,
    pub(super) cost: u32,
    /// A type on the chain of which the test has only a mock.
    pub(super) mocked: Option<Stored<Node>>,
}

pub(super) fn of(graph: &Graph, found: &Found) -> Result<Vec<Candidate>> {
    let (runners, mocks, holders) = Default::default();
    let (mut judge, mut candidates) = (Judge { graph, runners, mocks, holders }, Vec::new());
    for chain in &found.arrivals {
        for runner in judge.runners(&chain.node)?.iter() {
            candidates.extend(judge.candidate(chain, runner)?);
        }
    }
    Ok(candidates)
}

/// Remembers what it looked up.
struct Judge<'g> {
    graph: &'g Graph<'g>,
    runners: FxHashMap<NodeId, Rc<[Stored<Node>]>>,
    mocks: FxHashMap<NodeId, FxHashSet<NodeId>>,
    /// The top-level test classes that come by an instance of each type.
    holders: FxHashMap<NodeId, FxHashSet<NodeId>>,
}

impl Judge<'_> {
    fn runners(&mut self, test: &Stored<Node>) -> Result<Rc<[Stored<Node>]>> {
        // Only an heir can override a test, so without one all the tests of a class have the same runner.
        let owner = parent(test).filter(|_| !is_type(test));
        if let Some(owner) = owner
            && let of_owner = self.runners(&owner)?
            && of_owner.iter().all(|runner| runner.id == owner.id)
        {
            return Ok(of_owner);
        }
        if !self.runners.contains_key(&test.id) {
            self.runners.insert(test.id, runners(self.graph, test)?.into());
        }
        Ok(self.runners[&test.id].clone())
    }

    /// Absent if the target is not on the class's classpath, as where the chain leads through an interface.
    fn candidate(&mut self, chain: &Rc<Chain>, runner: &Stored<Node>) -> Result<Option<Candidate>> {
        let (graph, class) = (self.graph, top_level(runner));
        let (file, home) = (class.holder().entry(), chain.target.holder().entry());
        if chain.link != Provenance::Route && !graph.layout().sees(file, home) {
            // A module that the test's does not compile against may still be there when it runs.
            let builds_on_tested = chain.links().any(|link| {
                let passed = link.node.holder().entry();
                passed.module == file.module && graph.layout().sees(home, passed)
            });
            if builds_on_tested || graph.owner(file) != graph.owner(home) {
                return Ok(None);
            }
        }
        let mocked = self.mocked(chain, runner)?;
        let standing =
            if is_disabled(&chain.node) && !is_type(&chain.node) || enclosing(runner).any(|it| is_disabled(&it)) {
                Standing::Disabled
            } else if chain.link == Provenance::Declaration {
                Standing::Changed
            } else if chain.only_makes_bean() {
                Standing::Starts
            } else if mocked.is_some() {
                Standing::Mocked
            } else {
                Standing::Runs
            };
        if standing == Standing::Disabled && chain.only_makes_bean() {
            return Ok(None);
        }
        let cost = chain.cost + if self.has_receiver(chain, &class)? { 0 } else { RECEIVER_NOT_SEEN };
        Ok(Some(Candidate { class, chain: chain.clone(), standing, cost, mocked }))
    }

    fn mocked(&mut self, chain: &Chain, runner: &Stored<Node>) -> Result<Option<Stored<Node>>> {
        if !self.mocks.contains_key(&runner.id) {
            let bases = self.graph.ancestors(runner)?;
            self.mocks.insert(runner.id, mocks::only_mocked(bases.iter().chain([runner]).map(Stored::holder)));
        }
        let mocks = &self.mocks[&runner.id];
        let owners = chain.links().filter_map(|link| match &link.node {
            node if is_type(node) => Some(node.clone()),
            node => parent(node).filter(|_| is_instance_method(node)),
        });
        Ok(owners.take_while(|_| !mocks.is_empty()).find(|owner| mocks.contains(&owner.id)))
    }

    /// Whether the class is seen to have the instance that the chain's dispatch needs. A container supplies a bean.
    fn has_receiver(&mut self, chain: &Chain, class: &Node) -> Result<bool> {
        let is_made_by_hand = |ty: &&Stored<Node>| ty.symbol().is_some_and(|symbol| symbol.bean.is_none());
        let Some(receiver) = chain.receiver.as_ref().filter(is_made_by_hand) else { return Ok(true) };
        if !self.holders.contains_key(&receiver.id) && self.holders.len() < MAX_RECEIVERS {
            let mut holders = FxHashSet::default();
            for arrival in search::holders_of(self.graph, receiver)?.arrivals {
                // Through dispatch, nearly everything leads to a constructor.
                if arrival.receiver.is_none() {
                    holders.extend(self.runners(&arrival.node)?.iter().map(|runner| top_level(runner).id));
                }
            }
            self.holders.insert(receiver.id, holders);
        }
        Ok(self.holders.get(&receiver.id).is_some_and(|holders| holders.contains(&class.id)))
    }
}
