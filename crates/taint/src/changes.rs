//! Objects that change: taint that is put into one, and taint that is overwritten.

use std::rc::Rc;

use seamline_model::summary::{Expr, ExprId};
use seamline_model::{NodeId, Str};

use crate::calls::Accessor;
use crate::catalog::Effect;
use crate::code::{Code, Operand, Use};
use crate::order::{Since, position};
use crate::project::{Mark, Runs};
use crate::search::{Entry, Exit, Fact, Search};
use crate::taint::{Part, Taint};
use crate::trail::{Step, Trail};

pub(crate) struct Overwrite {
    at: u32,
    /// The field or key. Absent where all of the value is clean afterwards.
    name: Option<Str>,
}

impl Search<'_> {
    /// The fact's value is put into a field, at position `at`.
    pub(crate) fn write(&mut self, fact: &Fact, field: NodeId, object: Option<ExprId>, at: u32) {
        if self.project.is_sink(field) {
            self.reach(fact, (fact.code.owner(fact.expr).unwrap_or(field), at), field);
        }
        match object.filter(|_| !self.project.is_shared(field)) {
            Some(object) => {
                let taint = fact.taint.under(Part::Field(self.project.name(field)));
                self.change(fact, object, taint, at);
            }
            None => self.share(fact.context, fact.trail, field, &fact.taint),
        }
    }

    /// Every read of the field is tainted.
    pub(crate) fn share(&mut self, from: usize, trail: Trail, field: NodeId, taint: &Taint) {
        let (context, true) = self.lead(from, trail, Entry::SharedField(field), taint) else { return };
        let trail = self.trails.then(Trail::default(), Step::new(field, None, "holds it"));
        let readers = self.project.readers(field).into_iter().chain([field]);
        let mut codes: Vec<_> = readers.filter_map(|reader| self.code_or_gap(reader)).collect();
        codes.dedup_by_key(|code| code.id);
        for code in codes {
            let is_read = |id: &ExprId| matches!(&code[*id], Expr::Field { field: it, .. } if it.id == Some(field));
            for expr in code.ids().filter(is_read) {
                self.add(Fact { context, code: code.clone(), expr, taint: taint.clone(), since: None, trail });
            }
        }
    }

    /// From position `at` on, an object is tainted, and so is whatever it was taken from.
    pub(crate) fn change(&mut self, fact: &Fact, object: ExprId, taint: impl Into<Option<Taint>>, at: u32) {
        let code = &fact.code;
        let mut pending: Vec<_> = taint.into().map(|taint| (object, taint)).into_iter().collect();
        while let Some((object, taint)) = pending.pop() {
            let since = Some(Since { at, made: if matches!(code[object], Expr::This) { 0 } else { object.0 } });
            if !self.memos.changes.insert((fact.context, code.id, object, taint.clone(), since)) {
                continue;
            }
            let changed = Fact { since, ..fact.on(object, taint.clone()) };
            match &code[object] {
                Expr::Either(values) => pending.extend(values.iter().map(|value| (*value, taint.clone()))),
                Expr::Item(list) => pending.push((*list, taint)),
                Expr::Field { field, object } => pending.extend(self.holder(&changed, field.id, &field.name, *object)),
                Expr::Call(_) => pending.extend(self.givers(&changed)),
                Expr::Param { member, index, .. } => {
                    self.leave(&changed, *member, Exit::Changed(Operand::Arg(usize::from(*index))));
                }
                Expr::LambdaParam { lambda, .. } => {
                    let takers = code.uses(*lambda).iter().filter_map(|how| match how {
                        Use::Operand(call, Operand::Arg(_)) => code.call(*call).filter(|it| it.callee.id.is_none()),
                        _ => None,
                    });
                    pending.extend(takers.filter_map(|call| Some((call.receiver?, taint.clone()))));
                }
                Expr::This if let Some(member) = code.owner(object) => {
                    code.selves(member).iter().for_each(|expr| self.add(Fact { expr: *expr, ..changed.clone() }));
                    self.leave(&changed, member, Exit::Changed(Operand::Receiver));
                }
                Expr::Null | Expr::Text(_) | Expr::Derived(_) => continue,
                _ => {}
            }
            self.add(changed);
        }
    }

    /// The object whose field holds a changed one.
    fn holder(
        &mut self,
        changed: &Fact,
        field: Option<NodeId>,
        name: &Str,
        object: Option<ExprId>,
    ) -> Option<(ExprId, Taint)> {
        if let Some(field) = field.filter(|field| self.project.is_shared(*field)) {
            self.share(changed.context, changed.trail, field, &changed.taint);
            return None;
        }
        object.zip(changed.taint.under(Part::Field(name.clone())))
    }

    /// The objects that a call took a changed one from.
    fn givers(&mut self, changed: &Fact) -> Vec<(ExprId, Taint)> {
        let (code, taint) = (&changed.code, &changed.taint);
        let Some(call) = code.call(changed.expr) else { return Vec::new() };
        let mut givers = Vec::new();
        for runs in &self.callee(code, changed.expr, self.contexts[changed.context].heir).runs {
            if let Runs::Code { method, .. } = runs
                && let Some(callee) = self.code(*method)
            {
                let returns = callee.body(*method).into_iter().flat_map(|body| &body.returns);
                for origin in returns.flat_map(|value| callee.origins(*value)) {
                    match &callee[origin] {
                        Expr::This => givers.extend(call.receiver.map(|receiver| (receiver, taint.clone()))),
                        Expr::Field { field, object } if object.is_none_or(|it| matches!(callee[it], Expr::This)) => {
                            givers.extend(self.holder(changed, field.id, &field.name, call.receiver));
                        }
                        _ => {}
                    }
                }
            } else if matches!(runs, Runs::Library) {
                givers.extend(match self.effect(code, call) {
                    Some(Effect::Stores | Effect::Selects | Effect::Escapes(_)) => {
                        call.receiver.zip(Some(taint.clone()))
                    }
                    Some(Effect::Gets | Effect::Puts) => {
                        call.receiver.zip(taint.under(Part::Entry(code.key(call).map(Str::from))))
                    }
                    Some(Effect::Wraps) => call.args.first().map(|arg| (arg.value, taint.clone())),
                    _ => None,
                });
            }
        }
        givers
    }

    /// An object that was put into another before one of its fields became tainted is still in there.
    pub(crate) fn stored_earlier(&mut self, fact: &Fact, how: &Use) {
        let code = &fact.code;
        let (Some(Since { at, .. }), Some(Part::Field(_))) = (fact.since, fact.taint.head()) else { return };
        match how {
            Use::Written(_, write) if position(write) < at => self.write(fact, write.field, write.object, at),
            Use::Operand(id, Operand::Arg(_)) if let (Some(call), true) = (code.call(*id), id.0 < at) => {
                if let Some(Accessor::Setter { field, .. }) = self.sole_accessor(code, *id) {
                    self.write(fact, field, call.receiver, at);
                } else if let Some(receiver) = call.receiver.filter(|_| call.callee.id.is_none()) {
                    let taint = match self.effect(code, call) {
                        Some(Effect::Stores) => Some(fact.taint.clone()),
                        Some(Effect::Puts) => fact.taint.under(Part::Entry(code.key(call).map(Str::from))),
                        _ => None,
                    };
                    self.change(fact, receiver, taint, at);
                }
            }
            _ => {}
        }
    }

    /// What is left of a fact's taint at a use.
    pub(crate) fn surviving(&mut self, fact: &Fact, used: u32) -> Option<Taint> {
        let overwrites = self.overwrites(&fact.code, fact.expr);
        let mut sure = overwrites.iter().filter(|overwrite| fact.code.intervenes(fact.since, overwrite.at, used));
        sure.try_fold(fact.taint.clone(), |taint, overwrite| taint.without(overwrite.name.as_ref()?))
    }

    fn overwrites(&mut self, code: &Code, object: ExprId) -> Rc<[Overwrite]> {
        let object = code.original(object);
        let mut names = match (&code[object], code.owner(object)) {
            (Expr::This, Some(member)) => code.selves(member).to_vec(),
            _ => vec![object],
        };
        let key = (code.id, names.first().copied().unwrap_or(object));
        if let Some(known) = self.memos.overwrites.get(&key) {
            return known.clone();
        }
        let mut overwrites = Vec::new();
        while let Some(name) = names.pop() {
            for how in code.uses(name) {
                match how {
                    Use::Within(user) if *user > name && code.original(*user) != *user => names.push(*user),
                    Use::Overwritten(write) => {
                        overwrites.push(Overwrite { at: position(write), name: Some(self.project.name(write.field)) });
                    }
                    Use::Operand(call, operand) => overwrites.extend(self.overwrite(code, *call, *operand)),
                    _ => {}
                }
            }
        }
        self.memos.overwrites.entry(key).or_insert(overwrites.into()).clone()
    }

    fn overwrite(&mut self, code: &Code, id: ExprId, operand: Operand) -> Option<Overwrite> {
        let call = code.call(id)?;
        let name = match operand {
            Operand::Arg(_) => (self.callee(code, id, None).mark == Some(Mark::Validator)).then_some(None)?,
            Operand::Receiver if call.callee.id.is_some() => match self.sole_accessor(code, id)? {
                Accessor::Setter { name, .. } => Some(name),
                Accessor::Getter(_) => return None,
            },
            Operand::Receiver => match (self.effect(code, call)?, &call.args[..]) {
                (Effect::Empties, []) => None,
                (Effect::Empties, [length]) => match &code[length.value] {
                    Expr::Derived(of) if matches!(of[..], [zero] if code.text(zero) == Some("0")) => None,
                    _ => return None,
                },
                (Effect::Puts, _) if call.callee.name == "put" => Some(code.key(call)?.into()),
                _ => return None,
            },
        };
        Some(Overwrite { at: id.0, name })
    }
}
