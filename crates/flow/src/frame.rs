//! One run of a body, and the calls that it makes.

use std::rc::Rc;
use std::sync::Arc;

use seamline_model::NodeId;
use seamline_model::summary::{Body, Call, Expr, ExprId, FileSummary};

use crate::Value;
use crate::value::Term;

/// A body, in the file that holds it.
#[derive(Clone)]
pub(crate) struct Code {
    pub(crate) file: Arc<FileSummary>,
    pub(crate) index: usize,
}

impl Code {
    pub(crate) fn body(&self) -> &Body {
        &self.file.bodies[self.index]
    }

    pub(crate) fn member(&self) -> NodeId {
        self.body().member
    }
}

/// A body, and what is known of how it was called.
#[derive(Clone)]
pub struct Frame(pub(crate) Rc<Activation>);

#[derive(Clone)]
pub(crate) struct Activation {
    pub(crate) id: u32,
    pub(crate) code: Code,
    pub(crate) caller: Caller,
    /// The arguments of the lambdas that are running.
    pub(crate) lambdas: Vec<(ExprId, Vec<Value>)>,
}

#[derive(Clone)]
pub(crate) enum Caller {
    /// The frame is the outermost of a context, which is tried again for each caller if that matters.
    Asked,
    /// A parameter has the values that any caller gives it.
    Any,
    Known {
        from: Frame,
        this: Option<Value>,
        args: Vec<Value>,
        /// Whether the call was found by going out from the callee.
        is_context: bool,
    },
}

impl Frame {
    pub fn value(&self, expr: ExprId) -> Value {
        Value(Term::Expr(self.clone(), expr))
    }

    pub fn file(&self) -> &FileSummary {
        &self.0.code.file
    }

    pub(crate) fn body(&self) -> &Body {
        self.0.code.body()
    }

    pub(crate) fn member(&self) -> NodeId {
        self.0.code.member()
    }

    pub(crate) fn invocation(&self, expr: ExprId) -> Option<Invocation> {
        matches!(self.file()[expr], Expr::Call(_)).then(|| Invocation { frame: self.clone(), expr })
    }

    pub(crate) fn invocations(&self) -> impl Iterator<Item = Invocation> {
        self.body().calls.iter().filter_map(|call| self.invocation(*call))
    }

    /// This frame and its known callers.
    pub(crate) fn stack(&self) -> impl Iterator<Item = &Frame> {
        std::iter::successors(Some(self), |frame| match &frame.0.caller {
            Caller::Known { from, .. } => Some(from),
            Caller::Asked | Caller::Any => None,
        })
    }
}

/// A call, in the frame that makes it.
#[derive(Clone)]
pub struct Invocation {
    frame: Frame,
    expr: ExprId,
}

impl PartialEq for Invocation {
    fn eq(&self, other: &Self) -> bool {
        self.frame.0.id == other.frame.0.id && self.expr == other.expr
    }
}

impl Invocation {
    pub fn frame(&self) -> &Frame {
        &self.frame
    }

    pub fn call(&self) -> &Call {
        match &self.frame.file()[self.expr] {
            Expr::Call(call) => call,
            _ => unreachable!("`Frame::invocation` makes one of a call only"),
        }
    }

    pub fn name(&self) -> &str {
        &self.call().callee.name
    }

    pub fn owner(&self) -> &str {
        &self.call().callee.owner
    }

    pub fn receiver(&self) -> Option<Value> {
        self.call().receiver.map(|receiver| self.frame.value(receiver))
    }

    pub fn arg(&self, index: usize) -> Option<Value> {
        self.call().args.get(index).map(|arg| self.frame.value(arg.value))
    }

    /// As written: those of a variable parameter are not gathered.
    pub fn args(&self) -> Vec<Value> {
        self.call().args.iter().map(|arg| self.frame.value(arg.value)).collect()
    }

    pub(crate) fn is_new(&self) -> bool {
        self.name() == "<init>" && self.call().receiver.is_none()
    }

    pub(crate) fn is_on_this(&self) -> bool {
        self.call().receiver.is_some_and(|receiver| self.frame.file()[receiver] == Expr::This)
    }

    /// The place in the code, whatever the frame.
    pub fn site(&self) -> (NodeId, ExprId) {
        (self.frame.member(), self.expr)
    }
}
