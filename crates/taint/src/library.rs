//! Takes a fact through a call of a library, by what the catalog says of it.

use seamline_model::Str;
use seamline_model::summary::{Call, Expr, ExprId};

use crate::catalog::{self, Effect, takes_function};
use crate::code::{Code, Operand, Use, label};
use crate::search::{Fact, Hit, Search};
use crate::taint::{Danger, Part, Taint};
use crate::trail::Step;

/// How far up a chain of unresolved calls its library is looked for.
const MAX_CHAIN: usize = 16;

impl Search<'_> {
    /// An unresolved call on what a library gave is taken for that library's, if the catalog lists it there.
    pub(crate) fn effect(&mut self, code: &Code, call: &Call) -> Option<Effect> {
        let chain = std::iter::successors(Some(call), |call| code.call(code.original(call.receiver?)));
        let known = chain.take(MAX_CHAIN).find(|call| !call.callee.owner.is_empty())?;
        let (owner, name) = (&known.callee.owner, &call.callee.name);
        let slot = self.memos.effects.entry((owner.clone(), name.clone()));
        let effect = slot.or_insert_with(|| catalog::effect(owner, name)).filter(|_| known.callee.id.is_none())?;
        (!call.callee.owner.is_empty() || matches!(effect, Effect::Sink(..) | Effect::Clean)).then_some(effect)
    }

    pub(crate) fn library(&mut self, fact: &Fact, id: ExprId, operand: Operand) {
        let (code, taint) = (&fact.code, &fact.taint);
        let Some(call) = code.call(id) else { return };
        let is_receiver = operand == Operand::Receiver;
        let is_result = taint.head() == Some(&Part::Result) && !is_receiver;
        match self.effect(code, call) {
            Some(Effect::Sink(danger, operands)) if operands.include(call, operand) => {
                self.hit(fact, id, danger, false);
            }
            Some(Effect::Names(danger)) => {
                let told =
                    if is_only_inspected(self, code, id, danger) { None } else { self.hit(fact, id, danger, true) };
                self.give(told.as_ref().unwrap_or(fact), id, taint.flat());
            }
            Some(Effect::Sink(..) | Effect::Clean | Effect::Empties) => {}
            Some(Effect::Reads) => self.give(fact, id, (is_receiver && taint.head().is_none()).then(|| taint.flat())),
            Some(Effect::Escapes(danger)) if !is_receiver => self.give(fact, id, taint.escaped(danger)),
            Some(Effect::Strips(danger)) => self.give(fact, id, taint.escaped(danger)),
            Some(Effect::Unescapes(danger)) => self.give(fact, id, taint.unescaped(danger)),
            Some(Effect::Stores) if !is_receiver => self.store(fact, id, Some(taint.clone())),
            Some(Effect::Puts) if !is_receiver && call.args.len() == 1 => self.store(fact, id, Some(taint.clone())),
            Some(Effect::Puts) if !is_receiver => {
                let part = match operand {
                    Operand::Arg(0) => Part::Keys,
                    _ => Part::Entry(code.key(call).map(Str::from)),
                };
                let value = if is_result { taint.inner() } else { taint.clone() };
                self.store(fact, id, value.under(part));
            }
            Some(Effect::Gets | Effect::Puts) if is_receiver => self.give(fact, id, taint.entry(code.key(call))),
            Some(Effect::Gets) => self.give(fact, id, (operand != Operand::Arg(0)).then(|| taint.clone())),
            Some(Effect::Pairs) if let Operand::Arg(at) = operand => {
                let key = at.checked_sub(1).and_then(|at| code.text(call.args[at].value)).map(Str::from);
                self.give(fact, id, taint.under(if at % 2 == 0 { Part::Keys } else { Part::Entry(key) }));
            }
            Some(Effect::Keys) => {
                self.give(fact, id, matches!(taint.head(), None | Some(Part::Keys)).then(|| taint.flat()));
            }
            Some(Effect::Entries) => self.give(fact, id, taint.clone()),
            Some(Effect::Selects) if !is_receiver => {}
            Some(Effect::Maps) if is_receiver => {
                let is_followed = self.feed_arguments(fact, call);
                self.give(fact, id, (!is_followed).then(|| taint.clone()));
            }
            Some(Effect::Copies { from, to }) if from == operand => {
                if let Some(target) = call.args.get(to) {
                    let told = self.passed(fact, id);
                    self.change(&told, target.value, taint.clone(), id.0);
                }
            }
            Some(Effect::Envelops) if let Operand::Arg(at) = operand => {
                let is_headers = call.args[at].ty.as_ref().is_some_and(|ty| ty.fqn.ends_with(".HttpHeaders"));
                self.give(fact, id, if is_headers { taint.flat().under(Part::Headers) } else { Some(taint.clone()) });
            }
            Some(Effect::Applies) => {
                if !self.apply(fact, id, operand) && !is_receiver {
                    self.gap(code, id, format!("tainted data reaches {}, whose code is not known", label(call)));
                    self.give(fact, id, taint.clone());
                }
            }
            _ if is_result => self.give(fact, id, taint.inner()),
            _ => self.pass(fact, id, call, is_receiver),
        }
    }

    /// What holds for most methods: the result is made from the operands, and lambdas are given them.
    fn pass(&mut self, fact: &Fact, id: ExprId, call: &Call, is_receiver: bool) {
        if call.callee.owner.is_empty() && !matches!(call.callee.name.as_str(), "equals" | "hashCode" | "toString") {
            self.gap(&fact.code, id, format!("tainted data reaches the unresolved call {}", label(call)));
        }
        self.feed_arguments(fact, call);
        let taint = match fact.taint.head() {
            Some(Part::Headers) if is_receiver => call.callee.name.contains("Header").then(|| fact.taint.inner()),
            Some(Part::Entry(_)) if is_receiver => Some(fact.taint.inner()),
            Some(Part::Keys) if is_receiver => (call.callee.name != "values").then(|| fact.taint.inner()),
            _ => Some(fact.taint.clone()),
        };
        let is_told = !is_receiver && matches!(call.callee.name.as_str(), "format" | "formatted" | "concat" | "join");
        let told = is_told.then(|| self.passed(fact, id));
        self.give(told.as_ref().unwrap_or(fact), id, taint);
    }

    /// False if one of the functions is not known.
    fn feed_arguments(&mut self, fact: &Fact, call: &Call) -> bool {
        let (code, mut are_known) = (&fact.code, true);
        let (taint, arg) = match fact.taint.head() {
            Some(Part::Keys) => (fact.taint.inner(), Some(0)),
            Some(Part::Entry(_)) => (fact.taint.inner(), (call.callee.name == "forEach").then_some(1)),
            _ => (fact.taint.clone(), None),
        };
        for (at, given) in call.args.iter().enumerate().filter(|(_, given)| given.value != fact.expr) {
            // A collector or a comparator holds its lambdas.
            let held = code.call(given.value).filter(|it| it.callee.id.is_none() && it.receiver.is_none());
            for function in held.iter().flat_map(|it| &it.args).chain([given]).map(|arg| arg.value) {
                if takes_function(call, at) || matches!(code[code.original(function)], Expr::Lambda { .. }) {
                    are_known &= self.feed(&fact.on(fact.expr, taint.clone()), function, arg);
                }
            }
        }
        are_known
    }

    /// The receiver now holds the taint, and may be the result.
    fn store(&mut self, fact: &Fact, id: ExprId, taint: Option<Taint>) {
        let told = self.passed(fact, id);
        if let Some(receiver) = fact.code.call(id).and_then(|call| call.receiver) {
            self.change(&told, receiver, taint.clone(), id.0);
        }
        self.give(&told, id, taint);
    }

    /// Gives the fact with the sink as its last step, if it is one for this taint.
    pub(crate) fn hit(&mut self, fact: &Fact, id: ExprId, danger: Danger, only_names: bool) -> Option<Fact> {
        let (call, member) = (fact.code.call(id)?, fact.code.owner(id)?);
        if !self.dangers.contains(&danger) || !fact.taint.threatens(danger) {
            return None;
        }
        let step = Step::new(member, call.line, format!("passed to {}", label(call)));
        let trail = self.trails.then(fact.trail, Step { names_sink: only_names.then_some(call.byte), ..step });
        self.contexts[fact.context].hits.push(Hit { site: (member, call.byte), danger: Some(danger), trail });
        Some(Fact { trail, ..fact.clone() })
    }
}

/// `new File(name).getName()` opens no file, and `new URL(text).getHost()` no connection.
fn is_only_inspected(search: &mut Search, code: &Code, id: ExprId, danger: Danger) -> bool {
    let mut inspects = |how: &Use| match how {
        Use::Operand(user, _) if let Some(call) = code.call(*user) => match search.effect(code, call) {
            Some(Effect::Strips(stripped)) => stripped == danger,
            effect => matches!(effect, Some(Effect::Selects)) && danger == Danger::Url,
        },
        _ => false,
    };
    !code.uses(id).is_empty() && code.uses(id).iter().all(&mut inspects)
}
