//! The contexts in which facts hold, and the list of facts that have yet to spread.

use std::collections::VecDeque;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use seamline_model::summary::ExprId;
use seamline_model::{NodeId, Str};

use crate::calls::Accessor;
use crate::catalog::Effect;
use crate::changes::Overwrite;
use crate::code::{Code, Operand};
use crate::flows::Gap;
use crate::order::Since;
use crate::project::{Callee, Project};
use crate::taint::{Danger, Taint};
use crate::trail::{Step, Trail, Trails};

/// How many facts one source may add.
const MAX_FACTS_OF_SOURCE: usize = 200_000;
/// How many all of them may, which bounds the memory.
const MAX_FACTS: usize = 2_000_000;

#[derive(Clone)]
pub(crate) struct Fact {
    pub(crate) context: usize,
    pub(crate) code: Rc<Code>,
    pub(crate) expr: ExprId,
    pub(crate) taint: Taint,
    /// Absent for a value that is tainted from the start.
    pub(crate) since: Option<Since>,
    pub(crate) trail: Trail,
}

impl Fact {
    /// The fact that follows from this one for a new value.
    pub(crate) fn on(&self, expr: ExprId, taint: Taint) -> Self {
        Self { context: self.context, code: self.code.clone(), expr, taint, since: None, trail: self.trail }
    }
}

/// What starts a context, besides a taint.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Entry {
    /// `input` is a parameter, of the method or of a lambda in it, or else the method's object.
    Method {
        method: NodeId,
        heir: Option<NodeId>,
        input: Option<ExprId>,
    },
    SharedField(NodeId),
}

/// How taint leaves a method.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Exit {
    Returned,
    Changed(Operand),
    /// It is an argument of the function that the method was given as a parameter.
    Called {
        param: usize,
        arg: usize,
    },
}

/// A call that gets what leaves a context.
#[derive(Clone)]
pub(crate) struct Waiter {
    /// Its `expr` is the call.
    pub(crate) at: Fact,
    /// Only a result comes back from another service.
    pub(crate) is_remote: bool,
}

pub(crate) struct Hit {
    /// The member and the offset of the call, or the sink's own declaration.
    pub(crate) site: (NodeId, u32),
    /// Absent for a sink that the caller named.
    pub(crate) danger: Option<Danger>,
    /// Its last step is the sink.
    pub(crate) trail: Trail,
}

#[derive(Default)]
pub(crate) struct Context {
    /// Absent where no call is known to have led here, so that taint leaves a method for all its callers.
    pub(crate) method: Option<NodeId>,
    pub(crate) heir: Option<NodeId>,
    pub(crate) exits: Vec<(Exit, Taint, Trail)>,
    pub(crate) waiters: Vec<Waiter>,
    /// The contexts that it starts, each with the trail up to there.
    pub(crate) onward: Vec<(usize, Trail)>,
    pub(crate) hits: Vec<Hit>,
}

/// A context, a file, an expression, and what is known of it.
type FactKey = (usize, usize, ExprId, Taint, Option<Since>);

#[derive(Default)]
pub(crate) struct Memos {
    codes: FxHashMap<NodeId, Option<Rc<Code>>>,
    files: FxHashMap<String, Rc<Code>>,
    pub(crate) callees: FxHashMap<(usize, ExprId, Option<NodeId>), Rc<Callee>>,
    pub(crate) accessors: FxHashMap<NodeId, Option<Accessor>>,
    pub(crate) overwrites: FxHashMap<(usize, ExprId), Rc<[Overwrite]>>,
    pub(crate) effects: FxHashMap<(Str, Str), Option<Effect>>,
    /// The objects whose change was traced back.
    pub(crate) changes: FxHashSet<FactKey>,
    /// The exits that were taken, by context and member.
    pub(crate) exits: FxHashSet<(usize, NodeId, Exit, Taint)>,
}

pub(crate) struct Search<'p> {
    pub(crate) project: &'p mut dyn Project,
    pub(crate) dangers: &'p [Danger],
    pub(crate) contexts: Vec<Context>,
    pub(crate) trails: Trails,
    pub(crate) memos: Memos,
    pub(crate) gaps: FxHashSet<Gap>,
    /// The members that tainted data enters.
    pub(crate) visited: FxHashSet<NodeId>,
    /// Exits that have yet to reach a call. They wait here, so that no chain of calls deepens the stack.
    pub(crate) resumptions: VecDeque<(Waiter, Exit, Taint)>,
    entries: FxHashMap<(Entry, Taint), usize>,
    known: FxHashSet<FactKey>,
    pending: VecDeque<Fact>,
}

impl<'p> Search<'p> {
    pub(crate) fn new(project: &'p mut dyn Project, dangers: &'p [Danger]) -> Self {
        let (contexts, trails, memos, gaps, visited, resumptions, entries, known, pending) = Default::default();
        Self { project, dangers, contexts, trails, memos, gaps, visited, resumptions, entries, known, pending }
    }

    /// Spreads the facts until none is new. False if the budget ended first.
    pub(crate) fn run(&mut self) -> bool {
        let limit = MAX_FACTS.min(self.known.len() + MAX_FACTS_OF_SOURCE);
        while self.known.len() < limit && !self.project.is_stopped() {
            if let Some(fact) = self.pending.pop_front() {
                self.spread(&fact);
            } else if let Some((waiter, exit, taint)) = self.resumptions.pop_front() {
                self.resume(&waiter, exit, taint);
            } else {
                return true;
            }
        }
        self.pending.clear();
        self.resumptions.clear();
        false
    }

    pub(crate) fn add(&mut self, fact: Fact) {
        if self.known.insert((fact.context, fact.code.id, fact.expr, fact.taint.clone(), fact.since)) {
            self.pending.push_back(fact);
        }
    }

    /// Of the file that declares a symbol.
    pub(crate) fn code(&mut self, symbol: NodeId) -> Option<Rc<Code>> {
        if let Some(known) = self.memos.codes.get(&symbol) {
            return known.clone();
        }
        let code = self.project.summary(symbol).map(|summary| {
            let id = self.memos.files.len();
            let slot = self.memos.files.entry(summary.file.path.clone());
            slot.or_insert_with(|| Rc::new(Code::new(id, summary, self.project.senders(symbol)))).clone()
        });
        self.memos.codes.insert(symbol, code.clone());
        code
    }

    /// The same, where tainted data goes there.
    pub(crate) fn code_or_gap(&mut self, symbol: NodeId) -> Option<Rc<Code>> {
        self.visited.insert(symbol);
        let code = self.code(symbol);
        if code.is_none() {
            self.gaps.insert(Gap { member: symbol, line: None, reason: Gap::UNREAD.into() });
        }
        code
    }

    pub(crate) fn new_context(&mut self) -> usize {
        self.contexts.push(Context::default());
        self.contexts.len() - 1
    }

    /// Leads from one context to that of an entry, which is also told if it is new.
    pub(crate) fn lead(&mut self, from: usize, trail: Trail, entry: Entry, taint: &Taint) -> (usize, bool) {
        let next = self.contexts.len();
        let context = *self.entries.entry((entry, taint.clone())).or_insert(next);
        if context == next {
            self.contexts.push(match entry {
                Entry::Method { method, heir, .. } => Context { method: Some(method), heir, ..Context::default() },
                Entry::SharedField(_) => Context::default(),
            });
        }
        self.contexts[from].onward.push((context, trail));
        (context, context == next)
    }

    /// The fact, with one more step in the member that holds `at`.
    pub(crate) fn told(&mut self, fact: &Fact, at: ExprId, line: u32, note: impl Into<String>) -> Fact {
        let step = fact.code.owner(at).map(|member| Step::new(member, line, note));
        Fact { trail: step.map_or(fact.trail, |step| self.trails.then(fact.trail, step)), ..fact.clone() }
    }

    pub(crate) fn gap(&mut self, code: &Code, call: ExprId, reason: String) {
        let line = code.call(call).map(|call| call.line);
        self.gaps.extend(code.owner(call).map(|member| Gap { member, line, reason }));
    }

    /// The data reaches a method or a field that the caller named as a sink.
    pub(crate) fn reach(&mut self, fact: &Fact, site: (NodeId, u32), sink: NodeId) {
        let trail = self.trails.then(fact.trail, Step::new(sink, None, "receives it"));
        self.contexts[fact.context].hits.push(Hit { site, danger: None, trail });
    }
}
