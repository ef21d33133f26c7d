//! Follows values through a project's summaries, to learn which URLs and topics it uses. Knows no language's syntax,
//! and no container.
//!
//! A [`Value`] is lazy: an expression, and the [`Frame`] in which to evaluate it. Strings and URIs come out as
//! templates, in which what cannot be known is a hole. A call of a library that `library::table` does not list stays
//! symbolic, so that a framework can read a fluent [`Chain`].

mod calls;
mod chains;
mod contexts;
mod derivation;
mod evaluate;
mod fields;
mod frame;
mod library;
mod project;
mod text;
mod uri;
mod value;

use seamline_model::summary::Member;
use seamline_model::{NodeId, Program, Str};

pub use chains::Chain;
pub use derivation::Derivation;
pub use frame::{Frame, Invocation};
pub use text::Text;
pub use uri::Uri;
pub use value::{Object, Outcome, Shape, Value};

/// The evaluator. It remembers what it read of the program, so make one for each file.
pub struct Flow<'a> {
    project: project::Project<'a>,
    supplier: Box<dyn Supplier + 'a>,
    run: evaluate::Run,
}

impl<'a> Flow<'a> {
    pub fn new(program: &'a dyn Program, supplier: impl Supplier + 'a) -> Self {
        Self { project: project::Project::new(program), supplier: Box::new(supplier), run: evaluate::Run::default() }
    }
}

/// What a container gives the code, which no code shows. `frame` is where the value is wanted.
pub trait Supplier {
    /// The service in which a symbol's code runs. Absent for code that services share.
    fn service(&self, symbol: NodeId) -> Option<Str>;

    /// What is put into a field once its object is built. `key` is the one to which the object is bound.
    fn field(&self, flow: &Flow<'_>, frame: &Frame, field: NodeId, key: Option<&str>) -> Option<Supply>;

    fn parameter(&self, flow: &Flow<'_>, frame: &Frame, member: NodeId, index: usize) -> Option<Value>;

    /// The result of a library's method that `library::table` does not list. The first operand is the receiver, if
    /// there is one.
    fn result(&self, flow: &Flow<'_>, frame: &Frame, method: &Member, operands: &[Value]) -> Option<Value>;

    /// The key of the configuration to which the objects that this method returns are bound.
    fn key(&self, method: NodeId) -> Option<Str>;
}

pub enum Supply {
    Value(Value),
    /// The field's own object, or else a new one of this class, is bound to this key of the configuration.
    Bound {
        class: NodeId,
        key: Str,
    },
}
