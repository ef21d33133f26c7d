//! JVM declarations before any name is resolved. Java, Kotlin and class files all become these, so the
//! resolver has one model to read.
//!
//! A source type is made in three steps: what is written, then what Lombok adds, then what the language adds.

mod constant;
mod generated;
mod implicit;
pub mod kotlin;
mod lombok;
mod lowering;
mod model;
mod type_ref;

pub use lombok::LombokConfig;
pub use lowering::{Lowering, declare};
pub use model::*;
pub use type_ref::type_ref;
