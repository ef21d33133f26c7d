//! What the search asks about the program.

use std::rc::Rc;

use seamline_model::summary::{Call, OrderedSummary};
use seamline_model::{NodeId, Str};

pub trait Project {
    /// Of the file that declares a symbol. The same file gives the same pointer. Absent if it cannot be read.
    fn summary(&mut self, symbol: NodeId) -> Option<Rc<OrderedSummary>>;

    /// `heir` is the class of the caller's own object, where that only inherits the caller. `made_by` are the
    /// constructors that made the receiver, where all are known.
    fn callee(&mut self, caller: NodeId, heir: Option<NodeId>, call: &Call, made_by: &[NodeId]) -> Callee;

    /// The calls that can run a method, each as its caller and its offset.
    fn callers(&mut self, method: NodeId) -> Vec<(NodeId, u32)>;

    /// The members that read a field.
    fn readers(&mut self, field: NodeId) -> Vec<NodeId>;

    /// Whether all code sees one value of a field: it is static, or belongs to a bean.
    fn is_shared(&mut self, field: NodeId) -> bool;

    fn name(&mut self, symbol: NodeId) -> Str;

    /// The calls that send a request or a message, in the file that declares a symbol.
    fn senders(&mut self, symbol: NodeId) -> Vec<Sender>;

    /// Whether the caller named this method or field as a sink.
    fn is_sink(&mut self, symbol: NodeId) -> bool;

    /// Whether the project's own code supplies a handler's parameters of this type, or with this annotation.
    fn supplies(&mut self, ty: NodeId) -> bool;

    /// Whether the search must end at once.
    fn is_stopped(&mut self) -> bool;
}

#[derive(Default)]
pub struct Callee {
    pub runs: Vec<Runs>,
    pub mark: Option<Mark>,
    /// Whether it is an abstract method of the project's, for which a lambda may stand.
    pub is_abstract: bool,
}

/// One thing that a call can do.
pub enum Runs {
    Code {
        method: NodeId,
        heir: Option<NodeId>,
    },
    Library,
    /// A query that a framework writes, with its arguments bound.
    Query,
    /// A statement that the project writes for this method of a mapper.
    Statement(NodeId),
    /// A conversion that a framework writes.
    Mapping,
    /// The request of a declared client's method.
    Request {
        method: NodeId,
        sender: Sender,
    },
    /// With the reason, which follows the callee's name.
    Unknown(&'static str),
}

/// What the caller said of a method.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    /// With its declaration, if that is the project's.
    Sink(Option<NodeId>),
    /// Its result is clean.
    Sanitizer,
    /// A sanitizer without a result: its arguments are clean once it has returned.
    Validator,
}

/// A client or a producer.
#[derive(Clone)]
pub struct Sender {
    pub byte: u32,
    pub is_http: bool,
    pub routes: Vec<Route>,
    /// Whether it could also reach a route that is not among them.
    pub is_open: bool,
}

/// A route, with one of its handlers.
#[derive(Clone)]
pub struct Route {
    /// `GET /orders/{id}`, `kafka orders`.
    pub name: String,
    pub is_http: bool,
    pub handler: NodeId,
    /// Where it is declared. A call there is given the code that handles it.
    pub byte: u32,
    /// Whether the handler is a bean method, which returns that code.
    pub is_factory: bool,
}
