//! Evaluates expressions, within a budget.

use std::cell::{Cell, RefCell};
use std::iter::successors;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use seamline_model::summary::{Expr, ExprId};
use seamline_model::{NodeId, Part, Str, Template};

use crate::frame::{Activation, Caller, Code};
use crate::value::{Origin, Term, each, merge, unknown, via, without_null};
use crate::{Derivation, Flow, Frame, Object, Outcome, Shape, Value};

/// The name of a record's entry whose own entries are spread into it.
const SPREAD: &str = "...";
/// A record may be spread into itself.
const DEEPEST_SPREAD: u8 = 3;

const MAX_STEPS: usize = 20_000;
/// Keeps the recursion well within a thread's stack.
const MAX_DEPTH: usize = 160;
/// A longer chain of calls or appends is evaluated from its start, so that its length costs no depth.
const LONG_CHAIN: usize = 24;
/// Names the hole that a value leaves where it depends on itself.
const CYCLE: &str = "repeated";

/// The state of the evaluation in one context.
#[derive(Default)]
pub(crate) struct Run {
    steps: Cell<usize>,
    depth: Cell<usize>,
    frames: Cell<u32>,
    /// By frame. While an expression is being evaluated, its value is a hole.
    values: RefCell<FxHashMap<(u32, ExprId), Vec<Outcome>>>,
    open_frames: RefCell<FxHashMap<NodeId, Frame>>,
    /// The fields that are being read, each with its object.
    pub(crate) reading: RefCell<Vec<(NodeId, Object)>>,
    /// That of the outermost caller.
    pub(crate) service: RefCell<Option<Str>>,
    pub(crate) wants_callers: Cell<bool>,
}

impl Run {
    pub(crate) fn restart(&self, service: Option<Str>) {
        self.steps.set(0);
        self.values.borrow_mut().clear();
        self.open_frames.borrow_mut().clear();
        self.service.replace(service);
        self.wants_callers.set(false);
    }

    pub(crate) fn steps(&self) -> usize {
        self.steps.get()
    }

    /// Takes a step one level deeper, if the budget allows.
    pub(crate) fn step<T>(&self, work: impl FnOnce() -> T) -> Option<T> {
        let depth = self.depth.get();
        (self.steps.get() < MAX_STEPS && depth < MAX_DEPTH).then(|| {
            self.steps.set(self.steps.get() + 1);
            self.depth.set(depth + 1);
            let result = work();
            self.depth.set(depth);
            result
        })
    }

    fn frame_id(&self) -> u32 {
        self.frames.replace(self.frames.get().wrapping_add(1))
    }
}

impl Flow<'_> {
    /// What a value may be, one level deep. Never empty.
    pub fn outcomes(&self, value: &Value) -> Vec<Outcome> {
        let outcomes = match &value.0 {
            Term::Ready(outcomes) => Some(outcomes.to_vec()),
            Term::Expr(frame, expr) => self.remembered(frame, *expr),
            Term::AnyOf(values) => self.run.step(|| self.any(values)),
            Term::Applied(function, args) => self.run.step(|| self.applied(function, args)),
        };
        outcomes.filter(|outcomes| !outcomes.is_empty()).unwrap_or_else(|| unknown("unknown"))
    }

    /// What a record holds under a name. Absent where the value is no record that has it.
    pub fn entry(&self, record: &Value, name: &str) -> Option<Value> {
        self.entry_within(record, name, DEEPEST_SPREAD)
    }

    fn entry_within(&self, record: &Value, name: &str, depth: u8) -> Option<Value> {
        let in_one = |outcome: Outcome| {
            let Shape::Map(entries) = outcome.shape else { return None };
            let value = entries.into_iter().rev().find_map(|(key, value)| {
                if self.is_named(&key, SPREAD) {
                    self.entry_within(&value, name, depth.checked_sub(1)?)
                } else {
                    self.is_named(&key, name).then_some(value)
                }
            })?;
            Some(via(&outcome.derivation, self.outcomes(&value)))
        };
        let found = merge(self.present(record).into_iter().filter_map(in_one).flatten());
        (!found.is_empty()).then(|| found.into())
    }

    /// Whether it is a record whose names are all known, so that `entry` can prove one absent.
    pub fn is_whole(&self, record: &Value) -> bool {
        self.is_whole_within(record, DEEPEST_SPREAD)
    }

    fn is_whole_within(&self, record: &Value, depth: u8) -> bool {
        let is_known = |(key, value): &(Value, Value)| {
            !self.is_named(key, SPREAD) || (depth > 0 && self.is_whole_within(value, depth - 1))
        };
        self.present(record).iter().all(|it| matches!(&it.shape, Shape::Map(entries) if entries.iter().all(is_known)))
    }

    fn is_named(&self, key: &Value, name: &str) -> bool {
        self.names(key).iter().flatten().any(|key| key == name)
    }

    pub(crate) fn present(&self, value: &Value) -> Vec<Outcome> {
        without_null(self.outcomes(value))
    }

    pub(crate) fn any(&self, values: &[Value]) -> Vec<Outcome> {
        merge(values.iter().flat_map(|value| self.outcomes(value)))
    }

    pub(crate) fn frame(&self, code: Code, caller: Caller) -> Frame {
        Frame(Rc::new(Activation { id: self.run.frame_id(), code, caller, lambdas: Vec::new() }))
    }

    /// The one frame of a body that stands for all its calls.
    pub(crate) fn open(&self, code: Code) -> Frame {
        let mut frames = self.run.open_frames.borrow_mut();
        frames.entry(code.member()).or_insert_with(|| self.frame(code, Caller::Any)).clone()
    }

    pub(crate) fn within_lambda(&self, frame: &Frame, lambda: ExprId, args: &[Value]) -> Frame {
        let mut activation = Activation { id: self.run.frame_id(), ..(*frame.0).clone() };
        activation.lambdas.push((lambda, args.to_vec()));
        Frame(Rc::new(activation))
    }

    fn remembered(&self, frame: &Frame, expr: ExprId) -> Option<Vec<Outcome>> {
        // A literal is known even when the budget is spent.
        if let Expr::Text(text) = &frame.file()[expr] {
            return Some(Shape::Text(text.as_str().into()).only());
        }
        let key = (frame.0.id, expr);
        if let Some(known) = self.run.values.borrow().get(&key) {
            return Some(known.clone());
        }
        self.run.step(|| {
            self.run.values.borrow_mut().insert(key, unknown(CYCLE));
            self.remember_chain(frame, expr);
            let outcomes = self.evaluate(frame, expr);
            self.run.values.borrow_mut().insert(key, outcomes.clone());
            outcomes
        })
    }

    fn remember_chain(&self, frame: &Frame, end: ExprId) {
        let previous = |link: &ExprId| match &frame.file()[*link] {
            Expr::Concat(parts) => parts.first().copied(),
            Expr::Call(call) => call.receiver,
            Expr::After(call) if let Expr::Call(call) = &frame.file()[*call] => call.receiver,
            _ => None,
        };
        let is_new = |link: &ExprId| !self.run.values.borrow().contains_key(&(frame.0.id, *link));
        let links: Vec<_> = successors(previous(&end), previous).take_while(is_new).take(MAX_STEPS).collect();
        if links.len() > LONG_CHAIN {
            links.into_iter().rev().all(|link| self.remembered(frame, link).is_some());
        }
    }

    fn evaluate(&self, frame: &Frame, expr: ExprId) -> Vec<Outcome> {
        let values = |exprs: &[ExprId]| exprs.iter().map(|expr| frame.value(*expr)).collect::<Vec<_>>();
        match &frame.file()[expr] {
            Expr::Unknown(text) if !text.is_empty() && text.chars().all(char::is_alphanumeric) => unknown(text),
            Expr::Unknown(_) | Expr::Derived(_) => unknown("value"),
            Expr::Null => Shape::Null.only(),
            Expr::Text(text) => Shape::Text(text.as_str().into()).only(),
            Expr::Class(class) => Shape::Class(class.clone()).only(),
            Expr::This => self.this(frame),
            Expr::Param { member, index, name } => self.parameter(frame, *member, usize::from(*index), name),
            Expr::Field { field, object } => self.field(frame, field, object.map(|object| frame.value(object))),
            Expr::Concat(parts) => self.concat(&values(parts)),
            Expr::Either(branches) => close_loop(self.any(&values(branches))),
            Expr::List(items) => Shape::List(values(items)).only(),
            Expr::Record(entries) => {
                Shape::Map(entries.iter().map(|(name, value)| (Value::literal(name), frame.value(*value))).collect())
                    .only()
            }
            Expr::Entry(record, name) => named(
                name,
                self.entry(&frame.value(*record), name).map(|value| self.outcomes(&value)).unwrap_or_default(),
            ),
            Expr::OrDefault(given, default) => {
                let mut known = self.outcomes(&frame.value(*given));
                known.retain(|outcome| !matches!(outcome.shape, Shape::Unknown(_) | Shape::Null));
                if known.is_empty() { self.outcomes(&frame.value(*default)) } else { known }
            }
            Expr::Item(list) => self.item(&frame.value(*list)),
            Expr::Call(_) => frame.invocation(expr).map(|call| self.result(&call)).unwrap_or_default(),
            Expr::After(call) => frame.invocation(*call).map(|call| self.after(&call)).unwrap_or_default(),
            Expr::Lambda { .. } | Expr::MethodRef { .. } => Shape::Function(frame.clone(), expr).only(),
            Expr::LambdaParam { lambda, index, name } => {
                let running = frame.0.lambdas.iter().rfind(|(running, _)| running == lambda);
                let outcomes = match running {
                    Some((_, args)) => args.get(usize::from(*index)).map(|arg| self.outcomes(arg)),
                    None => self.given_to_lambda(frame, *lambda),
                };
                named(name, outcomes.unwrap_or_default())
            }
        }
    }

    pub(crate) fn this(&self, frame: &Frame) -> Vec<Outcome> {
        let origin = match &frame.0.caller {
            Caller::Known { this: Some(this), .. } => return self.outcomes(this),
            Caller::Asked => Origin::Asked,
            Caller::Known { .. } | Caller::Any => Origin::Any,
        };
        let member = frame.member();
        let is_type = self.project.symbol(member).is_some_and(|symbol| symbol.kind.is_type());
        let class = if is_type { Some(member) } else { self.project.parent(member) };
        class.map(|class| Shape::Object(Object::new(class, origin)).only()).unwrap_or_default()
    }

    fn parameter(&self, frame: &Frame, member: NodeId, index: usize, name: &str) -> Vec<Outcome> {
        if frame.member() != member {
            // A local class uses a parameter of the method around it.
            let around = frame.stack().find(|frame| frame.member() == member).cloned();
            let around = around.or_else(|| Some(self.open(self.project.code(member)?)));
            return around.map(|around| self.parameter(&around, member, index, name)).unwrap_or_default();
        }
        let supplied = || self.supplier.parameter(self, frame, member, index).map(|value| self.outcomes(&value));
        let outcomes = match &frame.0.caller {
            Caller::Known { from, args, is_context, .. } => {
                let given = args.get(index).map(|arg| self.outcomes(arg)).unwrap_or_default();
                match &given[..] {
                    // A container hands out the one object that it made with a factory, whatever the arguments.
                    [Outcome { shape: Shape::Null, .. }] => supplied().unwrap_or(given),
                    _ if *is_context => self.given_by(from, given),
                    _ => given,
                }
            }
            Caller::Asked => supplied().unwrap_or_else(|| {
                self.run.wants_callers.set(true);
                Vec::new()
            }),
            Caller::Any => supplied().unwrap_or_else(|| self.given_by_any(frame, index)),
        };
        named(name, outcomes)
    }

    fn given_by(&self, caller: &Frame, outcomes: Vec<Outcome>) -> Vec<Outcome> {
        let step = Derivation::of(format!("from {}()", self.project.qualified_name(caller.member())));
        each(outcomes, |shape| if matches!(shape, Shape::Unknown(_)) { shape.only() } else { via(&step, shape.only()) })
    }

    fn given_by_any(&self, frame: &Frame, index: usize) -> Vec<Outcome> {
        let mut calls = self.calls_of(frame.member());
        if calls.iter().any(|call| self.project.is_reached(call.frame().member())) {
            calls.retain(|call| self.project.is_reached(call.frame().member()));
        }
        let given = |call| self.arguments(frame.member(), call).into_iter().nth(index);
        let mut values: Vec<Value> = calls.iter().filter_map(given).collect();
        if self.project.callers(frame.member()).has_others {
            values.push(Value::unknown("value"));
        }
        self.any(&values)
    }
}

/// A hole takes the name by which the code nearest to its use knows it.
pub(crate) fn named(name: &str, mut outcomes: Vec<Outcome>) -> Vec<Outcome> {
    for outcome in &mut outcomes {
        if let Shape::Unknown(old) = &mut outcome.shape {
            *old = name.into();
        }
    }
    if outcomes.is_empty() { unknown(name) } else { outcomes }
}

/// A loop that appends to a string leaves the string's start as it was.
fn close_loop(outcomes: Vec<Outcome>) -> Vec<Outcome> {
    let appended = |outcome: &Outcome| {
        let template = match &outcome.shape {
            Shape::Text(template) => template.clone(),
            Shape::Uri(uri) => uri.template(),
            _ => return None,
        };
        match template.parts() {
            [Part::Hole(name), next, ..] if name == CYCLE => Some(next.clone()),
            _ => None,
        }
    };
    let additions: Vec<Part> = outcomes.iter().filter_map(appended).collect();
    if additions.is_empty() || additions.len() == outcomes.len() {
        return outcomes;
    }
    let is_query = additions.iter().all(|part| matches!(part, Part::Text(text) if text.starts_with(['?', '&'])));
    let starts = outcomes.into_iter().filter(|outcome| appended(outcome).is_none()).collect();
    each(starts, |start| {
        let mut longer = start.clone();
        match &mut longer {
            Shape::Text(text) if is_query => text.extend([Part::Text("?".into()), Part::Hole("more".into())]),
            Shape::Text(text) => text.push(Part::Hole("more".into())),
            Shape::Uri(uri) if is_query => uri.add_query(&Template::hole("more")),
            Shape::Uri(uri) => uri.path.push(Part::Hole("more".into())),
            _ => longer = Shape::Unknown("more".into()),
        }
        [start.only(), longer.only()].concat()
    })
}
