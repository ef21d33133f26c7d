//! Takes a fact to each use of its value.

use seamline_model::NodeId;
use seamline_model::summary::{Expr, ExprId};

use crate::code::Use;
use crate::order::position;
use crate::search::{Exit, Fact, Search, Waiter};
use crate::taint::{Part, Taint};
use crate::trail::Step;

impl Search<'_> {
    pub(crate) fn spread(&mut self, fact: &Fact) {
        let code = &fact.code;
        for how in code.uses(fact.expr) {
            let at = match how {
                Use::Within(user) | Use::Joined(user) | Use::Read(user) | Use::Operand(user, _) => user.0,
                Use::Yielded(lambda) => fact.expr.max(*lambda).0,
                Use::Returned(_) => fact.expr.0,
                Use::Written(_, write) => position(write),
                Use::Sent(sending, _) => sending.last.0,
                Use::Overwritten(_) => continue,
            };
            let Some(taint) = self.surviving(fact, at) else { continue };
            let fact = Fact { taint, ..fact.clone() };
            match how {
                Use::Within(user) => self.add(Fact { expr: *user, ..fact }),
                _ if fact.since.is_some_and(|since| !code.can_follow(since, at)) => self.stored_earlier(&fact, how),
                _ => self.follow(&fact, how, at),
            }
        }
    }

    fn follow(&mut self, fact: &Fact, how: &Use, at: u32) {
        let code = &fact.code;
        match how {
            Use::Joined(concat) => {
                let join = code.summary.join_lines.iter().find(|join| (join.0, join.1) == (*concat, fact.expr));
                let told = join.map(|join| self.told(fact, *concat, join.2, "concatenated"));
                self.add(told.as_ref().unwrap_or(fact).on(*concat, fact.taint.flat()));
            }
            Use::Read(read) => {
                if let Expr::Field { field, .. } = &code[*read] {
                    self.give(fact, *read, fact.taint.field(&field.name));
                }
            }
            Use::Operand(call, operand) => self.call(fact, *call, *operand),
            Use::Yielded(lambda) => self.give(fact, *lambda, fact.taint.under(Part::Result)),
            Use::Returned(member) => self.leave(fact, *member, Exit::Returned),
            Use::Written(member, write) => {
                let note = format!("stored in {}", self.project.name(write.field));
                let trail = self.trails.then(fact.trail, Step::new(*member, write.line, note));
                self.write(&Fact { trail, ..fact.clone() }, write.field, write.object, at);
            }
            Use::Sent(sending, carrier) => self.send(fact, sending, carrier),
            Use::Within(_) | Use::Overwritten(_) => {}
        }
    }

    pub(crate) fn give(&mut self, fact: &Fact, expr: ExprId, taint: impl Into<Option<Taint>>) {
        if let Some(taint) = taint.into() {
            self.add(fact.on(expr, taint));
        }
    }

    /// The fact's taint leaves `member`.
    pub(crate) fn leave(&mut self, fact: &Fact, member: NodeId, exit: Exit) {
        let method = self.contexts[fact.context].method;
        let is_own = method.is_none_or(|method| method == member);
        if !is_own || !self.memos.exits.insert((fact.context, member, exit, fact.taint.clone())) {
            return;
        }
        if method.is_some() {
            let context = &mut self.contexts[fact.context];
            context.exits.push((exit, fact.taint.clone(), fact.trail));
            for waiter in context.waiters.clone() {
                self.wake(waiter, exit, fact.taint.clone(), fact.trail);
            }
            return;
        }
        let note = format!("comes from {}", self.project.name(member));
        for (caller, byte) in self.project.callers(member) {
            let Some(code) = self.code_or_gap(caller) else { continue };
            let Some(call) = code.call_at(caller, byte) else { continue };
            let line = code.call(call).map_or(0, |call| call.line);
            let at = self.told(&Fact { code, expr: call, ..fact.clone() }, call, line, note.clone());
            self.resumptions.push_back((Waiter { at, is_remote: false }, exit, fact.taint.clone()));
        }
    }
}
