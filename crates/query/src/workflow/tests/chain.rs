//! A way from some code to a target, and what each kind of step along it costs.

use std::rc::Rc;

use seamline_model::{Node, SymbolKind};
use seamline_store::Stored;

use crate::graph::{is_type, parent, simple_name};
use crate::workflow::evidence::Provenance;

/// What a chain says of its node.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Claim {
    /// Running this member, or this type's initializers, may run the target.
    Runs,
    /// Whoever holds an instance of this type may run the target, by a call that has no edge.
    Held,
}

/// One step away from the target. The less sure it is that the step is taken, the more it costs.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Step {
    pub(super) cost: u32,
    link: Provenance,
    /// False where the step stays within one type, or goes to another name for the same code.
    is_hop: bool,
}

impl Step {
    /// Through a call, or the use of a field.
    pub(super) const USE: Self = Self { cost: 10, link: Provenance::Call, is_hop: true };
    /// To code that only names a type.
    pub(super) const MENTION: Self = Self { cost: 30, ..Self::USE };
    /// From a type to its members, or from an initializer to what runs it.
    pub(super) const WITHIN: Self = Self { cost: 0, link: Provenance::Declaration, is_hop: false };
    /// From a static initializer to the members whose first use runs it.
    pub(super) const LOADING: Self = Self { cost: 15, ..Self::WITHIN };
    /// From a method to one that it overrides, or the reverse.
    pub(super) const OVERRIDE: Self = Self { cost: 4, link: Provenance::Dispatch, is_hop: false };
    /// From a method that a library or the compiler calls, to the instances that have it.
    pub(super) const CALLBACK: Self = Self { cost: 20, ..Self::OVERRIDE };
    /// From a type to a member that is handed an instance.
    pub(super) const INJECTION: Self = Self { cost: 25, link: Provenance::Injection, is_hop: true };
    /// From what a container runs as it starts, to a test that starts one.
    pub(super) const STARTUP: Self = Self { cost: 70, ..Self::INJECTION };
    pub(super) const HANDLER: Self = Self { cost: 0, link: Provenance::Route, is_hop: false };
    pub(super) const REQUEST: Self = Self { cost: 10, link: Provenance::Route, is_hop: true };
}

pub(super) struct Chain {
    pub(super) node: Stored<Node>,
    pub(super) claim: Claim,
    pub(super) cost: u32,
    pub(super) distance: u32,
    /// The latest variant among its steps.
    pub(super) link: Provenance,
    pub(super) target: Stored<Node>,
    /// The class of the first overriding method on the way. Only an instance of it leads to the target.
    pub(super) receiver: Option<Stored<Node>>,
    /// The one from `next` to this.
    pub(super) step: Step,
    /// One step nearer to the target.
    next: Option<Rc<Chain>>,
}

impl Chain {
    pub(super) fn start(target: &Stored<Node>, claim: Claim) -> Rc<Self> {
        let (node, target) = (target.clone(), target.clone());
        Rc::new(Self {
            node,
            claim,
            cost: 0,
            distance: 0,
            link: Provenance::Declaration,
            target,
            receiver: None,
            step: Step::WITHIN,
            next: None,
        })
    }

    pub(super) fn then(self: &Rc<Self>, step: Step, node: Stored<Node>, claim: Claim) -> Rc<Self> {
        let is_dispatch = step.link == Provenance::Dispatch && claim == Claim::Runs;
        Rc::new(Self {
            node,
            claim,
            cost: self.cost + step.cost,
            distance: self.distance + u32::from(step.is_hop),
            link: self.link.max(step.link),
            target: self.target.clone(),
            receiver: self.receiver.clone().or_else(|| parent(&self.node).filter(|_| is_dispatch)),
            step,
            next: Some(self.clone()),
        })
    }

    /// From this end to the target.
    pub(super) fn links(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |chain| chain.next.as_deref())
    }

    /// The first production code or route that the test touches, and where that leads.
    pub(super) fn gist(&self) -> String {
        let is_outside_test = |link: &&Self| link.node.file().is_some_and(|file| !file.is_test);
        // Of a type that is a target, the member is more telling.
        let end = self.links().filter(|link| link.distance == 0 && !is_type(&link.node)).last();
        let end = end.or_else(|| self.links().last()).unwrap_or(self);
        let first = self.links().find(is_outside_test).unwrap_or(end);
        let verb = match first.node.symbol().map(|symbol| symbol.kind) {
            _ if self.link == Provenance::Declaration => return "is changed".to_owned(),
            None => "requests",
            Some(_) if self.step == Step::STARTUP => "starts a container with",
            Some(kind) if kind.is_type() && self.link == Provenance::Injection => "injects",
            Some(kind) if kind.is_callable() => "calls",
            Some(_) => "uses",
        };
        let (first, end) = (label(&first.node), label(&end.node));
        if first == end { format!("{verb} {end}") } else { format!("{verb} {first} → {end}") }
    }

    pub(super) fn only_makes_bean(&self) -> bool {
        let made = self.next.as_ref().and_then(|next| next.node.symbol());
        self.step == Step::STARTUP && made.is_some_and(|symbol| symbol.kind == SymbolKind::Constructor)
    }
}

/// A chain may be as long as the search is large, so it is not dropped by recursion.
impl Drop for Chain {
    fn drop(&mut self) {
        let mut next = self.next.take();
        while let Some(mut link) = next.and_then(Rc::into_inner) {
            next = link.next.take();
        }
    }
}

/// `Cart`, `Cart.add`, `new Cart`, `GET /carts`.
fn label(node: &Stored<Node>) -> String {
    let owner = parent(node).filter(|_| !is_type(node));
    match (node.symbol(), owner) {
        (None, _) => node.fqn.clone(),
        (Some(symbol), None) => symbol.name.to_string(),
        (Some(symbol), Some(owner)) if symbol.kind == SymbolKind::Constructor => format!("new {}", simple_name(&owner)),
        (Some(symbol), Some(owner)) => format!("{}.{}", simple_name(&owner), symbol.name),
    }
}
