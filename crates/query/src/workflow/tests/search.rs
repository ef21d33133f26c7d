//! Walks back from the targets, the cheapest chain first, until it arrives in test classes.

use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use seamline_model::{CallStrategy, EdgeAttrs, EdgeKind, EntryPoint, Modifiers, Node, NodeId, NodeKind, SymbolKind};
use seamline_store::{Direction, Select, Stored};

use super::chain::{Chain, Claim, Step};
use super::classes::{has_modifier, holds_tests, is_test_method};
use crate::failure::Result;
use crate::graph::{Graph, enclosing, is_test, is_type, members, parent, sender, simple_name};
use crate::workflow::evidence::Provenance;

/// How many steps a search may take beyond its targets, and more for each of those.
const STEPS: usize = 20_000;
const STEPS_PER_TARGET: usize = 20;
const STEPS_FOR_HOLDERS: usize = 2_000;

/// The annotations of a test that starts the whole application.
const CONTAINER_TESTS: &[&str] =
    &["ContextConfiguration", "QuarkusTest", "SpringBootTest", "SpringJUnitConfig", "SpringJUnitWebConfig"];

#[derive(Default)]
pub(super) struct Found {
    /// Each ends at a test method, or at a type all of whose tests it concerns. The cheapest first.
    pub(super) arrivals: Vec<Rc<Chain>>,
    /// The nearest first.
    pub(super) visited: Vec<Stored<Node>>,
    /// The first chain that the bound kept from being followed.
    pub(super) cut: Option<Rc<Chain>>,
}

pub(super) fn from_targets(graph: &Graph, targets: &[Stored<Node>]) -> Result<Found> {
    let starts = targets.iter().filter(|node| node.file().is_some()).map(|node| Chain::start(node, Claim::Runs));
    run(graph, starts, STEPS + STEPS_PER_TARGET * targets.len())
}

/// The tests that make or are given an instance of a type, or of one around it, which hands out its inner ones.
pub(super) fn holders_of(graph: &Graph, ty: &Stored<Node>) -> Result<Found> {
    let types = enclosing(ty).filter(|node| is_type(node));
    run(graph, types.map(|ty| Chain::start(&ty, Claim::Held)), STEPS_FOR_HOLDERS)
}

fn run(graph: &Graph, starts: impl Iterator<Item = Rc<Chain>>, bound: usize) -> Result<Found> {
    let (queue, costs, found) = Default::default();
    let has_routes = !graph.files_with(Select::Kind(NodeKind::Route))?.is_empty();
    let mut search = Search { graph, queue, costs, found, steps: 0, has_routes, container_tests: None };
    starts.for_each(|start| search.offer(start));
    while let Some((_, chain)) = search.queue.pop_first() {
        if search.costs[&(chain.node.id, chain.claim)] < chain.cost {
            continue;
        }
        // Past the bound, the tests that are already in sight still count.
        if search.steps > bound && !is_test_method(&chain.node) {
            search.found.cut.get_or_insert(chain);
            continue;
        }
        search.expand(&chain)?;
    }
    Ok(search.found)
}

struct Search<'g> {
    graph: &'g Graph<'g>,
    /// By cost, then by the order of discovery, which the store makes the same on every run.
    queue: BTreeMap<(u32, usize), Rc<Chain>>,
    costs: FxHashMap<(NodeId, Claim), u32>,
    found: Found,
    steps: usize,
    has_routes: bool,
    container_tests: Option<Vec<Stored<Node>>>,
}

impl Search<'_> {
    fn offer(&mut self, chain: Rc<Chain>) {
        self.steps += 1;
        let known = self.costs.entry((chain.node.id, chain.claim)).or_insert(u32::MAX);
        if chain.cost < *known {
            *known = chain.cost;
            self.queue.insert((chain.cost, self.steps), chain);
        }
    }

    fn follow(&mut self, from: &Rc<Chain>, step: Step, claim: Claim, nodes: impl IntoIterator<Item = Stored<Node>>) {
        for node in nodes {
            if self.costs.get(&(node.id, claim)).is_some_and(|known| *known <= from.cost + step.cost) {
                self.steps += 1;
            } else {
                self.offer(from.then(step, node, claim));
            }
        }
    }

    /// The project's nodes at the other end of some edges.
    fn ends(&self, node: &Node, direction: Direction, kinds: &[EdgeKind]) -> Result<Vec<Stored<Node>>> {
        let mut ends = Vec::new();
        for edge in self.graph.edges(node.id, direction, kinds)? {
            let other = if direction == Direction::In { edge.from } else { edge.to };
            ends.extend(self.graph.node_from(edge.holder(), other)?.filter(|end| end.file().is_some()));
        }
        Ok(ends)
    }

    fn users(&self, node: &Node, kinds: &[EdgeKind]) -> Result<Vec<Stored<Node>>> {
        self.ends(node, Direction::In, kinds)
    }

    fn expand(&mut self, chain: &Rc<Chain>) -> Result<()> {
        self.found.visited.push(chain.node.clone());
        match chain.node.symbol().map(|symbol| symbol.kind) {
            None => self.route(chain),
            Some(kind) if kind.is_callable() => self.callable(chain),
            Some(kind) if !kind.is_type() => self.field(chain),
            Some(_) if holds_tests(self.graph, &chain.node)? => {
                self.found.arrivals.push(chain.clone());
                if chain.node.id == chain.target.id {
                    self.follow(chain, Step::WITHIN, Claim::Runs, members(&chain.node));
                }
                Ok(())
            }
            Some(_) if chain.claim == Claim::Held => self.instances(chain),
            Some(_) => self.type_itself(chain),
        }
    }

    fn callable(&mut self, chain: &Rc<Chain>) -> Result<()> {
        let (method, owner) = (&chain.node, parent(&chain.node));
        let Some(symbol) = method.symbol() else { return Ok(()) };
        if is_test_method(method) {
            self.found.arrivals.push(chain.clone());
            return self.callers(chain).map(drop);
        }
        let is_called = self.callers(chain)?;
        let overridden = self.ends(method, Direction::Out, &[EdgeKind::Overrides])?;
        if is_test(method) {
            // A runner calls what nothing else does. A test's own override serves only the class that has it.
            let is_run_unseen = !is_called || symbol.entry_point.is_some() || !overridden.is_empty();
            let is_constructor = symbol.kind == SymbolKind::Constructor;
            let is_test_class = owner.as_ref().map_or(Ok(false), |owner| holds_tests(self.graph, owner))?;
            if is_test_class && (is_run_unseen || is_constructor) {
                self.follow(chain, Step::WITHIN, Claim::Held, owner);
                return Ok(());
            }
            if !overridden.is_empty() || (is_run_unseen && !is_constructor) {
                self.follow(chain, Step::OVERRIDE, Claim::Held, owner);
                return self.routes_of(chain);
            }
        }
        self.follow(chain, Step::OVERRIDE, Claim::Runs, overridden);
        if chain.distance == 0 && chain.receiver.is_none() && has_modifier(method, Modifiers::ABSTRACT) {
            let overriders = self.users(method, &[EdgeKind::Overrides])?;
            self.follow(chain, Step::OVERRIDE, Claim::Runs, overriders);
        }
        match symbol.entry_point {
            Some(EntryPoint::LibraryOverride) => self.follow(chain, Step::CALLBACK, Claim::Held, owner),
            Some(EntryPoint::Bean | EntryPoint::Lifecycle | EntryPoint::Injection) => self.startup(chain)?,
            // Reflection calls the rest: a serializer's hooks, or the accessors of what is bound from a request.
            None if !is_called && chain.distance == 0 && method.id == chain.target.id => {
                self.follow(chain, Step::CALLBACK, Claim::Held, owner);
            }
            _ => {}
        }
        self.routes_of(chain)
    }

    /// Tells whether there are any.
    fn callers(&mut self, chain: &Rc<Chain>) -> Result<bool> {
        let calls = self.graph.edges(chain.node.id, Direction::In, &[EdgeKind::Calls])?;
        let is_dispatched = chain.step == Step::OVERRIDE;
        for call in &calls {
            let Some(caller) = call.holder().node(call.from) else { continue };
            // Another override that calls `super` does not come to this one.
            let is_super_call = is_dispatched
                && matches!(&call.attrs, EdgeAttrs::Call(it) if it.strategy == CallStrategy::ThisSuper)
                && simple_name(&caller) == simple_name(&chain.node)
                && caller.symbol().map(|it| it.parent) != chain.node.symbol().map(|it| it.parent);
            if !is_super_call {
                self.follow(chain, Step::USE, Claim::Runs, [caller]);
            }
        }
        Ok(!calls.is_empty())
    }

    fn routes_of(&mut self, chain: &Rc<Chain>) -> Result<()> {
        if self.has_routes {
            let routes = self.ends(&chain.node, Direction::Out, &[EdgeKind::Exposes])?;
            self.follow(chain, Step::HANDLER, Claim::Runs, routes);
        }
        Ok(())
    }

    /// A test runs one service. Its request to another is real only if it mocks nothing: else it may be a stub's.
    fn route(&mut self, chain: &Rc<Chain>) -> Result<()> {
        let (graph, home) = (self.graph, chain.node.holder().entry());
        let senders = self.users(&chain.node, &[EdgeKind::HttpCalls, EdgeKind::AsyncCalls])?;
        let is_near = |it: &Stored<Node>| {
            graph.owner(it.holder().entry()) == graph.owner(home)
                || (is_test(it) && super::mocks::only_mocked(std::iter::once(it.holder())).is_empty())
        };
        self.follow(chain, Step::REQUEST, Claim::Runs, senders.iter().filter_map(sender).filter(is_near));
        Ok(())
    }

    /// The field is a target, or its initializer leads to one, or it is injected with what does.
    fn field(&mut self, chain: &Rc<Chain>) -> Result<()> {
        let field = &chain.node;
        let kinds = [EdgeKind::ReadsField, EdgeKind::WritesField];
        let users = self.users(field, if chain.distance == 0 { &kinds } else { &kinds[..1] })?;
        let is_used_in_place = users.iter().any(|user| user.holder().entry().path == field.holder().entry().path);
        self.follow(chain, Step::USE, Claim::Runs, users);
        let Some(owner) = parent(field) else { return Ok(()) };
        if holds_tests(self.graph, &owner)? {
            // A base class injects much that most of its subclasses never touch.
            let is_injected = chain.link == Provenance::Injection;
            let is_shared = || self.users(&owner, &[EdgeKind::Extends]).map(|heirs| !heirs.is_empty());
            if !is_injected || !(is_used_in_place || is_shared()?) {
                self.follow(chain, Step::LOADING, Claim::Held, [owner]);
            }
        } else if chain.distance == 0 {
            self.follow(chain, Step::CALLBACK, Claim::Held, [owner]);
        } else if has_modifier(field, Modifiers::STATIC) {
            self.follow(chain, Step::LOADING, Claim::Runs, [owner]);
        } else {
            self.follow(chain, Step::WITHIN, Claim::Runs, constructors(&owner));
        }
        Ok(())
    }

    /// The type is a target or lies in one, or its initializers lead to one.
    fn type_itself(&mut self, chain: &Rc<Chain>) -> Result<()> {
        let ty = &chain.node;
        if chain.distance > 0 {
            let is_open = |member: &Stored<Node>| !is_type(member) && !has_modifier(member, Modifiers::PRIVATE);
            self.follow(chain, Step::LOADING, Claim::Runs, members(ty).filter(is_open));
            return Ok(());
        }
        self.follow(chain, Step::WITHIN, Claim::Runs, members(ty));
        self.follow(chain, Step::LOADING, Claim::Held, [ty.clone()]);
        let annotated = self.ends(ty, Direction::Out, &[EdgeKind::Annotates])?;
        self.follow(chain, Step::USE, Claim::Runs, annotated);
        let mentions = self.users(ty, &[EdgeKind::References])?;
        self.follow(chain, Step::MENTION, Claim::Runs, mentions.into_iter().filter(|user| !is_type(user)));
        Ok(())
    }

    fn instances(&mut self, chain: &Rc<Chain>) -> Result<()> {
        let ty = &chain.node;
        self.follow(chain, Step::WITHIN, Claim::Runs, constructors(ty));
        let makers = self.users(ty, &[EdgeKind::Constructs])?;
        self.follow(chain, Step::USE, Claim::Runs, makers);
        let heirs = self.users(ty, &[EdgeKind::Extends, EdgeKind::Implements])?;
        self.follow(chain, Step::OVERRIDE, Claim::Held, heirs);
        let suppliers = self.users(ty, &[EdgeKind::ReturnsType])?;
        self.follow(chain, Step::USE, Claim::Runs, suppliers);
        let is_bean = ty.symbol().is_some_and(|symbol| symbol.bean.is_some());
        let supertypes = if is_bean { self.graph.ancestors(ty)? } else { Vec::new() };
        for declared in std::iter::once(ty).chain(&supertypes) {
            for user in self.users(declared, &[EdgeKind::References])?.into_iter().filter(is_test) {
                if super::mocks::is_injected(&user) {
                    self.offer(chain.then(Step::INJECTION, user, Claim::Runs));
                } else if declared.id == ty.id {
                    let claim = if is_type(&user) { Claim::Held } else { Claim::Runs };
                    self.offer(chain.then(Step::MENTION, user, claim));
                }
            }
        }
        Ok(())
    }

    /// What the container calls serves the users of its bean, and can keep any container from starting.
    fn startup(&mut self, chain: &Rc<Chain>) -> Result<()> {
        let mut beans = self.ends(&chain.node, Direction::Out, &[EdgeKind::ReturnsType])?;
        beans.extend(parent(&chain.node));
        self.follow(chain, Step::LOADING, Claim::Held, beans);
        if self.container_tests.is_none() {
            let annotated = CONTAINER_TESTS.iter().map(|name| self.graph.nodes(Select::Annotation(name)));
            self.container_tests = Some(annotated.collect::<Result<Vec<_>>>()?.concat());
        }
        let sees = |test: &&Stored<Node>| self.graph.layout().sees(test.holder().entry(), chain.node.holder().entry());
        let tests: Vec<_> = self.container_tests.iter().flatten().filter(sees).cloned().collect();
        self.follow(chain, Step::STARTUP, Claim::Held, tests);
        Ok(())
    }
}

fn constructors(ty: &Stored<Node>) -> impl Iterator<Item = Stored<Node>> {
    members(ty).filter(|member| member.symbol().is_some_and(|symbol| symbol.kind == SymbolKind::Constructor))
}
