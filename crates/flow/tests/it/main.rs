//! The evaluator, on Java projects.

mod budget;
mod calls;
mod fields;
mod project;
mod strings;
