//! Read-only openCypher over any [`Graph`].
//!
//! A query is parsed, bound against a [`Schema`] into a list of stages, and run by pushing one row through them. Only
//! sorting, grouping and `DISTINCT` hold rows, so a `LIMIT` ends the search.

mod bind;
mod compare;
mod error;
mod functions;
mod graph;
mod memory;
mod plan;
mod run;
mod syntax;
mod value;

pub use error::{Error, Problem, Result};
pub use graph::{Direction, Graph, Label, Node, Property, Relationship, RelationshipType, Schema, Set};
pub use value::{Shared, Text, Value};

/// Parsing, binding and running all recurse. The limits on a query's size keep them well within this.
const STACK_BYTES: usize = 64 << 20;

/// A query that fits its schema, with its parameters in place.
pub struct Query<'s> {
    schema: &'s Schema,
    plan: plan::Union,
    slots: usize,
}

#[derive(Debug, Clone, Copy)]
pub struct Limits {
    /// Further rows are only counted.
    pub rows: usize,
    /// Of the values and rows that are held at one time.
    pub bytes: usize,
}

#[derive(Debug)]
pub struct Answer {
    pub rows: Vec<Vec<Value>>,
    /// With those past the limit, as far as they were counted.
    pub total: usize,
    /// False where counting the rest would have taken long.
    pub is_total_exact: bool,
}

impl<'s> Query<'s> {
    pub fn new(text: &str, parameters: &[(String, Value)], schema: &'s Schema) -> Result<Self> {
        stacker::grow(STACK_BYTES, || {
            let (query, tokens) = syntax::parse(text)?;
            let (plan, slots) = bind::statement(&query, text, &tokens, parameters, schema)?;
            Ok(Self { schema, plan, slots })
        })
    }

    pub fn columns(&self) -> &[String] {
        &self.plan.columns
    }

    pub fn run(&self, graph: &dyn Graph, limits: Limits) -> Result<Answer> {
        stacker::grow(STACK_BYTES, || run::answer(self, graph, limits))
    }
}
