//! Takes a fact into the project's methods, and what leaves them back to the call.

use std::rc::Rc;

use seamline_model::summary::{Call, Expr, ExprId};
use seamline_model::{NodeId, Str};

use crate::catalog::{pastes, takes_function};
use crate::code::{Code, Operand, label};
use crate::order::position;
use crate::project::{Callee, Mark, Runs};
use crate::search::{Entry, Exit, Fact, Hit, Search, Waiter};
use crate::taint::{Danger, Part, Taint};
use crate::trail::Trail;

/// A method that does nothing but read or write a field of its object. A call of it counts as that read or write.
#[derive(Clone)]
pub(crate) enum Accessor {
    Getter(Str),
    Setter { field: NodeId, name: Str, is_fluent: bool },
}

/// The parameter that takes an argument.
pub(crate) fn parameter(call: &Call, arg: usize) -> usize {
    let count = call.param_types.as_ref().filter(|_| call.is_spread).map(Vec::len);
    count.map_or(arg, |count| arg.min(count.saturating_sub(1)))
}

impl Search<'_> {
    pub(crate) fn callee(&mut self, code: &Code, id: ExprId, heir: Option<NodeId>) -> Rc<Callee> {
        let (Some(call), Some(member)) = (code.call(id), code.owner(id)) else { return Rc::default() };
        let find = || {
            let constructor = |origin| code.call(origin).filter(|it| it.callee.name == "<init>")?.callee.id;
            let origins = call.receiver.map(|receiver| code.origins(receiver)).unwrap_or_default();
            let made_by: Option<Vec<_>> = origins.into_iter().map(constructor).collect();
            Rc::new(self.project.callee(member, heir, call, &made_by.unwrap_or_default()))
        };
        self.memos.callees.entry((code.id, id, heir)).or_insert_with(find).clone()
    }

    /// The fact's value is an operand of a call.
    pub(crate) fn call(&mut self, fact: &Fact, id: ExprId, operand: Operand) {
        let code = &fact.code;
        let (Some(call), Some(member)) = (code.call(id), code.owner(id)) else { return };
        let callee = self.callee(code, id, self.contexts[fact.context].heir);
        let is_input = operand != Operand::Receiver || call.args.is_empty();
        match callee.mark {
            Some(Mark::Sanitizer | Mark::Validator) => return,
            Some(Mark::Sink(declaration)) if is_input => {
                let (told, site) = (self.passed(fact, id), (member, call.byte));
                match declaration {
                    Some(sink) => self.reach(&told, site, sink),
                    None => self.contexts[fact.context].hits.push(Hit { site, danger: None, trail: told.trail }),
                }
            }
            _ => {}
        }
        let is_applied = callee.is_abstract && self.apply(fact, id, operand);
        for runs in &callee.runs {
            match runs {
                Runs::Code { method, heir } => self.run_code(fact, id, operand, *method, *heir),
                Runs::Library => self.library(fact, id, operand),
                Runs::Query if call.callee.name.starts_with("save") => self.give(fact, id, fact.taint.clone()),
                Runs::Query => {}
                Runs::Statement(method) => self.run_statement(fact, id, operand, *method),
                Runs::Mapping => self.give(fact, id, fact.taint.clone()),
                Runs::Request { method, sender } => self.request(fact, id, operand, *method, sender),
                Runs::Unknown(_) if is_applied || callee.mark.is_some() => {}
                Runs::Unknown(reason) => {
                    self.gap(code, id, format!("tainted data reaches {}, {reason}", label(call)));
                    self.give(fact, id, fact.taint.clone());
                }
            }
        }
    }

    pub(crate) fn passed(&mut self, fact: &Fact, id: ExprId) -> Fact {
        let Some(call) = fact.code.call(id) else { return fact.clone() };
        self.told(fact, id, call.line, format!("passed to {}", label(call)))
    }

    fn run_statement(&mut self, fact: &Fact, id: ExprId, operand: Operand, method: NodeId) {
        let (Operand::Arg(arg), Some(call)) = (operand, fact.code.call(id)) else { return };
        let Some(code) = self.code_or_gap(method) else { return };
        match code.facts(method).and_then(|facts| pastes(facts, parameter(call, arg), &fact.taint)) {
            Some(true) => drop(self.hit(fact, id, Danger::Sql, false)),
            None if self.dangers.contains(&Danger::Sql) => {
                self.gap(&fact.code, id, format!("tainted data reaches {}, whose statement is not read", label(call)));
            }
            _ => {}
        }
    }

    fn run_code(&mut self, fact: &Fact, id: ExprId, operand: Operand, method: NodeId, heir: Option<NodeId>) {
        let (Some(call), Some(code)) = (fact.code.call(id), self.code_or_gap(method)) else { return };
        let input = match (self.accessor(method), operand) {
            (Some(Accessor::Getter(name)), _) => return self.give(fact, id, fact.taint.field(&name)),
            (Some(Accessor::Setter { name, is_fluent, .. }), Operand::Receiver) => {
                return self.give(fact, id, fact.taint.clone().without(&name).filter(|_| is_fluent));
            }
            (Some(Accessor::Setter { field, name, is_fluent }), Operand::Arg(_)) => {
                let told = self.told(fact, id, call.line, format!("stored in {name}"));
                self.write(&told, field, call.receiver, id.0);
                return self.give(&told, id, fact.taint.under(Part::Field(name)).filter(|_| is_fluent));
            }
            // One that is generated has no body to follow.
            (None, Operand::Receiver) if call.callee.name == "toString" && code.selves(method).is_empty() => {
                let is_generated = |value: &ExprId| matches!(code[*value], Expr::Unknown(_));
                let is_generated = code.body(method).is_some_and(|body| body.returns.iter().any(is_generated));
                return self.give(fact, id, is_generated.then(|| fact.taint.flat()));
            }
            (None, Operand::Receiver) => None,
            (None, Operand::Arg(arg)) => match code.params(method).get(parameter(call, arg)) {
                Some(param) => Some(*param),
                None => return,
            },
        };
        let at = self.passed(fact, id).on(id, fact.taint.clone());
        self.enter(Waiter { at, is_remote: false }, &code, Entry::Method { method, heir, input });
    }

    /// Follows the waiter's taint through a method, unless that has been done.
    pub(crate) fn enter(&mut self, waiter: Waiter, code: &Rc<Code>, entry: Entry) {
        let context = self.start(waiter.at.context, waiter.at.trail, code, entry, &waiter.at.taint);
        for (exit, taint, trail) in self.contexts[context].exits.clone() {
            self.wake(waiter.clone(), exit, taint, trail);
        }
        self.contexts[context].waiters.push(waiter);
    }

    pub(crate) fn start(&mut self, from: usize, trail: Trail, code: &Rc<Code>, entry: Entry, taint: &Taint) -> usize {
        let (context, is_new) = self.lead(from, trail, entry, taint);
        if let (Entry::Method { method, input, .. }, true) = (entry, is_new) {
            for &expr in if input.is_some() { input.as_slice() } else { code.selves(method) } {
                let (code, taint) = (code.clone(), taint.clone());
                self.add(Fact { context, code, expr, taint, since: None, trail: Trail::default() });
            }
        }
        context
    }

    /// `inner` is the trail within the callee.
    pub(crate) fn wake(&mut self, mut waiter: Waiter, exit: Exit, taint: Taint, inner: Trail) {
        waiter.at.trail = self.trails.through(waiter.at.trail, inner);
        self.resumptions.push_back((waiter, exit, taint));
    }

    pub(crate) fn resume(&mut self, waiter: &Waiter, exit: Exit, taint: Taint) {
        let (fact, id) = (&waiter.at, waiter.at.expr);
        let Some(call) = fact.code.call(id) else { return };
        match (exit, call.receiver) {
            (Exit::Returned, _) => self.give(fact, id, taint),
            _ if waiter.is_remote => {}
            (Exit::Changed(Operand::Receiver), None) => self.give(fact, id, taint),
            (Exit::Changed(Operand::Receiver), Some(receiver)) => self.change(fact, receiver, taint, id.0),
            (Exit::Changed(Operand::Arg(at)), _) if let Some(arg) = call.args.get(at) => {
                self.change(fact, arg.value, taint, id.0);
            }
            (Exit::Called { param, arg }, _) if let Some(function) = call.args.get(param) => {
                let is_known = self.feed(&fact.on(id, taint), function.value, Some(arg));
                if !is_known && takes_function(call, param) {
                    self.gap(
                        &fact.code,
                        id,
                        format!("{} gives tainted data to a function that is not known", label(call)),
                    );
                }
            }
            _ => {}
        }
    }

    /// The call may be that of a function's one method. False if its receiver is not known to be a function.
    pub(crate) fn apply(&mut self, fact: &Fact, id: ExprId, operand: Operand) -> bool {
        match (operand, fact.code.call(id).and_then(|call| call.receiver)) {
            (Operand::Arg(arg), Some(function)) => self.feed(fact, function, Some(arg)),
            (Operand::Receiver, _) if fact.taint.head() == Some(&Part::Result) => {
                self.give(fact, id, fact.taint.inner());
                true
            }
            _ => false,
        }
    }

    /// Gives the fact's taint to a function as one argument, or as all. False if the function is not known.
    pub(crate) fn feed(&mut self, fact: &Fact, function: ExprId, arg: Option<usize>) -> bool {
        let mut is_known = true;
        for origin in fact.code.origins(function) {
            match (&fact.code[origin], arg) {
                (Expr::Lambda { params, .. }, _) => {
                    let fed = params.iter().enumerate().filter(|(at, _)| arg.is_none_or(|arg| arg == *at));
                    fed.for_each(|(_, param)| self.give(fact, *param, fact.taint.clone()));
                }
                (Expr::Param { member, index, .. }, _) => {
                    self.leave(fact, *member, Exit::Called { param: usize::from(*index), arg: arg.unwrap_or(0) });
                }
                _ => is_known = false,
            }
        }
        is_known
    }

    /// Of a call that can run just one method.
    pub(crate) fn sole_accessor(&mut self, code: &Code, id: ExprId) -> Option<Accessor> {
        let [Runs::Code { method, .. }] = self.callee(code, id, None).runs[..] else { return None };
        self.accessor(method)
    }

    fn accessor(&mut self, method: NodeId) -> Option<Accessor> {
        if let Some(known) = self.memos.accessors.get(&method) {
            return known.clone();
        }
        let accessor = self.code(method).and_then(|code| self.read_accessor(&code, method));
        self.memos.accessors.entry(method).or_insert(accessor).clone()
    }

    fn read_accessor(&mut self, code: &Code, method: NodeId) -> Option<Accessor> {
        let body = code.body(method).filter(|body| body.calls.is_empty())?;
        let is_this = |id: &ExprId| matches!(code[code.original(*id)], Expr::This);
        match (code.params(method), &body.writes[..], &body.returns[..]) {
            ([], [], [value]) => match &code[code.original(*value)] {
                Expr::Field { field, object: Some(object) } if is_this(object) => {
                    Some(Accessor::Getter(field.name.clone()))
                }
                _ => None,
            },
            ([param], [write], returns) => {
                let is_plain = code.original(write.value) == *param
                    && write.object.as_ref().is_some_and(is_this)
                    && returns.iter().all(is_this)
                    && code.is_straight(param.0, position(write))
                    && self.project.name(method) != "<init>";
                let (field, is_fluent) = (write.field, !returns.is_empty());
                is_plain.then(|| Accessor::Setter { field, name: self.project.name(field), is_fluent })
            }
            _ => None,
        }
    }
}
