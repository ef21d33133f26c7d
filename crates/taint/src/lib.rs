//! Finds where data from outside a program reaches a call that must not get it. Knows no syntax and no storage.
//!
//! A fact says that a part of an expression's value is tainted. Facts spread forward along the uses in a file's ordered
//! summary. A method is followed once for each tainted input, in a context of its own, and what comes out of that
//! context goes back only to the calls that gave it this input.
//!
//! - `search` holds the contexts and the work list, and `flows` reads the answer from them.
//! - `spread`, `calls`, `library` and `seams` take a fact one use further, and `changes` back to the object's origin.
//! - `catalog` is all that is known of libraries and frameworks.

mod calls;
mod catalog;
mod changes;
mod code;
mod flows;
mod library;
mod order;
mod project;
mod requests;
mod seams;
mod search;
mod sources;
mod spread;
mod taint;
mod trail;

pub use catalog::{is_request_read, request_reads};
pub use flows::{Findings, Flow, Gap, find};
pub use project::{Callee, Mark, Project, Route, Runs, Sender};
pub use sources::Source;
pub use taint::Danger;
pub use trail::Step;
