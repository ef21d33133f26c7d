//! Evaluates a body once for each way in which it is called, so that the values handed to it stay paired.

use seamline_model::summary::{Body, Expr, ExprId};
use seamline_model::{NodeId, Str};

use crate::frame::{Caller, Code};
use crate::{Flow, Frame, Invocation};

/// How many calls may lie between a body and its outermost caller.
const MAX_CALLERS: usize = 6;
/// In how many contexts one body is tried.
const MAX_CONTEXTS: usize = 400;
/// How many steps all of them may take together.
const MAX_STEPS: usize = 200_000;
/// Callers this near to the body give the path, and those farther out only its variables. So that the far ones cannot
/// crowd them out, they have `NEAR_SHARES` times the budget.
const NEAR_CALLERS: usize = 3;
const NEAR_SHARES: usize = 3;

struct Search<'r, T> {
    code: Code,
    run: &'r mut dyn FnMut(&Frame) -> T,
    contexts: usize,
    steps: usize,
}

impl Flow<'_> {
    /// Runs once; or once for each caller instead, if the run needed what only callers know. Values must be
    /// evaluated within the run. Results may repeat.
    pub fn in_each_context<T>(&self, body: &Body, mut run: impl FnMut(&Frame) -> T) -> Vec<T> {
        let Some(code) = self.project.code(body.member) else { return Vec::new() };
        self.search(&mut Search { code, run: &mut run, contexts: 0, steps: 0 }, &mut Vec::new())
    }

    /// `calls` leads outwards from the body.
    fn search<T>(&self, search: &mut Search<'_, T>, calls: &mut Vec<(Code, ExprId)>) -> Vec<T> {
        let outermost = calls.last().map_or(&search.code, |(code, _)| code).clone();
        let member = outermost.member();
        self.run.restart(self.supplier.service(member));
        let result = self.descend(outermost, calls, &search.code).map(|frame| (search.run)(&frame));
        search.contexts += 1;
        search.steps += self.run.steps();
        let Some(result) = result else { return Vec::new() };
        if !self.run.wants_callers.get() || calls.len() == MAX_CALLERS {
            return vec![result];
        }

        let callers = self.project.callers(member);
        let mut is_open = callers.has_others;
        let mut results = Vec::new();
        let shares = if calls.len() < NEAR_CALLERS { NEAR_SHARES } else { 1 };
        for site in &callers.sites {
            let is_recursive =
                calls.iter().map(|(code, _)| code).chain([&search.code]).any(|code| code.member() == site.0.member());
            if is_recursive {
                is_open |= !passes_parameters_on(site);
            } else if search.contexts >= MAX_CONTEXTS * shares || search.steps >= MAX_STEPS * shares {
                is_open = true;
            } else {
                calls.push(site.clone());
                results.extend(self.search(search, calls));
                calls.pop();
            }
        }
        if is_open || results.is_empty() {
            results.push(result);
        }
        results
    }

    /// The body's frame, unless one of the calls runs another override.
    fn descend(&self, outermost: Code, calls: &[(Code, ExprId)], body: &Code) -> Option<Frame> {
        let mut frame = self.frame(outermost, Caller::Asked);
        for (index, (_, call)) in calls.iter().enumerate().rev() {
            let callee = index.checked_sub(1).map_or(body, |inner| &calls[inner].0);
            let invocation = frame.invocation(*call)?;
            if !self.may_run(&invocation, callee.member()) {
                return None;
            }
            frame = self.enter(callee.clone(), &invocation, self.this_of(&invocation), true);
        }
        Some(frame)
    }

    /// The service in which a frame runs: its file's, or else the outermost caller's.
    pub fn service(&self, frame: &Frame) -> Option<Str> {
        self.supplier.service(frame.member()).or_else(|| self.service_of_context())
    }

    fn service_of_context(&self) -> Option<Str> {
        let service = self.run.service.borrow().clone();
        if service.is_none() {
            self.run.wants_callers.set(true);
        }
        service
    }

    /// Whether `user`, which uses or overrides a symbol of shared code, belongs to another service than the context.
    pub(crate) fn is_foreign(&self, user: NodeId, symbol: NodeId) -> bool {
        self.supplier.service(symbol).is_none()
            && self
                .supplier
                .service(user)
                .is_some_and(|theirs| self.service_of_context().is_some_and(|ours| ours != theirs))
    }

    /// The calls of a member in the context's service, whoever calls those who make them.
    pub(crate) fn calls_of(&self, member: NodeId) -> Vec<Invocation> {
        let callers = self.project.callers(member);
        let sites = callers.sites.iter().filter(|(code, _)| !self.is_foreign(code.member(), member));
        sites.filter_map(|(code, call)| self.open(code.clone()).invocation(*call)).collect()
    }
}

/// Whether a recursive call, such as a retry, hands on its strings as it got them.
fn passes_parameters_on((code, call): &(Code, ExprId)) -> bool {
    let Expr::Call(call) = &code.file[*call] else { return false };
    call.args.iter().enumerate().all(|(position, arg)| {
        arg.ty.is_none() || matches!(code.file[arg.value], Expr::Param { index, .. } if usize::from(index) == position)
    })
}
