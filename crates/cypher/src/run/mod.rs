//! Pushes rows through a plan's stages, and keeps the work within its limits.

mod aggregate;
mod evaluate;
mod expand;
pub(crate) mod operators;
mod shortest;
mod sort;
mod stages;

use std::cell::{Cell, RefCell};
use std::ops::ControlFlow;

use regex::Regex;
use rustc_hash::FxHashMap;

use crate::memory::{self, Charge};
use crate::{Answer, Error, Graph, Limits, Problem, Query, Result, Schema, Value};

/// A step is about one value computed, or one relationship followed.
const STEPS_BETWEEN_CLOCKS: usize = 1024;
/// What counting the rows past the limit may cost.
const STEPS_TO_COUNT: usize = 200_000;
const BYTES_PER_STEP: usize = 256;
/// Comparing, printing and dropping a value all recurse.
const MOST_VALUE_DEPTH: usize = 64;

type Row = [Value];
/// `Break` says that no more rows are wanted.
type Flow = Result<ControlFlow<()>>;
type Sink<'s> = &'s mut dyn FnMut(&mut Row) -> Flow;

const MORE: Flow = Ok(ControlFlow::Continue(()));
const ENOUGH: Flow = Ok(ControlFlow::Break(()));

pub(crate) struct Machine<'g> {
    pub(crate) graph: &'g dyn Graph,
    pub(crate) schema: &'g Schema,
    pub(crate) regexes: RefCell<FxHashMap<String, Regex>>,
    most_bytes: usize,
    steps: Cell<usize>,
    next_clock: Cell<usize>,
    /// Set once the answer has all the rows that it can hold.
    last_step: Cell<Option<usize>>,
}

pub(crate) fn answer(query: &Query, graph: &dyn Graph, limits: Limits) -> Result<Answer> {
    let (regexes, steps, next_clock, last_step) = Default::default();
    let (schema, most_bytes) = (query.schema, limits.bytes);
    let machine = Machine { graph, schema, regexes, most_bytes, steps, next_clock, last_step };
    let (mut rows, mut total, mut charge) = (Vec::new(), 0, Charge::default());
    let ended = machine.union(&query.plan, &mut vec![Value::Null; query.slots], &mut |values| {
        total += 1;
        if total <= limits.rows {
            machine.hold(&mut charge, &values)?;
            rows.push(values);
        } else if machine.last_step.get().is_none() {
            machine.last_step.set(Some(machine.steps.get() + STEPS_TO_COUNT));
        }
        MORE
    });
    match ended {
        Err(error) if machine.is_past_last_step() && matches!(*error.problem, Problem::Stopped) => {
            Ok(Answer { rows, total, is_total_exact: false })
        }
        ended => ended.map(|()| Answer { rows, total, is_total_exact: true }),
    }
}

impl Machine<'_> {
    fn is_past_last_step(&self) -> bool {
        self.last_step.get().is_some_and(|last| self.steps.get() > last)
    }

    pub(crate) fn spend(&self, steps: usize) -> Result<()> {
        self.steps.set(self.steps.get() + steps);
        if self.steps.get() < self.next_clock.get() {
            return Ok(());
        }
        self.next_clock.set(self.steps.get() + STEPS_BETWEEN_CLOCKS);
        if self.is_past_last_step() {
            return Err(Problem::Stopped.into());
        }
        self.reserve(0)?;
        self.graph.check_time()
    }

    /// Called before making anything that could be much larger than what it is made from.
    pub(crate) fn reserve(&self, bytes: usize) -> Result<()> {
        if memory::held().saturating_add(bytes) > self.most_bytes { Err(Problem::OutOfMemory.into()) } else { Ok(()) }
    }

    /// Every computed value passes here, and pays for the work that its size can cause.
    fn admit(&self, value: Value) -> Result<Value> {
        let weight = value.weight();
        if weight > self.most_bytes {
            return Err(Problem::OutOfMemory.into());
        }
        if value.depth() > MOST_VALUE_DEPTH {
            return Err(Error::invalid(format!("a list or map is nested over {MOST_VALUE_DEPTH} deep")));
        }
        self.spend(1 + weight / BYTES_PER_STEP)?;
        Ok(value)
    }

    /// For a row that is kept, and that will be compared or printed in full.
    fn hold(&self, charge: &mut Charge, values: &[Value]) -> Result<()> {
        let bytes = values.iter().map(Value::weight).fold(2 * size_of::<Vec<Value>>(), usize::saturating_add);
        self.reserve(bytes)?;
        charge.add(bytes);
        Ok(())
    }
}

/// Stops where `visit` has had enough.
fn each<T>(items: impl IntoIterator<Item = T>, mut visit: impl FnMut(T) -> Flow) -> Flow {
    for item in items {
        if visit(item)?.is_break() {
            return ENOUGH;
        }
    }
    MORE
}
