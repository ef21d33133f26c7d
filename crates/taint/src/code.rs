//! A file's summary, turned round: from each value to its uses.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use seamline_model::NodeId;
use seamline_model::facts::MethodFacts;
use seamline_model::summary::{Body, Call, Expr, ExprId, FieldWrite, OrderedSummary};

use crate::catalog::Carrier;
use crate::order::Nesting;
use crate::project::Sender;
use crate::requests;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Operand {
    Receiver,
    Arg(usize),
}

#[derive(Clone)]
pub(crate) enum Use {
    /// By an expression that is tainted just as it is.
    Within(ExprId),
    Joined(ExprId),
    /// As the object of this field.
    Read(ExprId),
    Operand(ExprId, Operand),
    /// As a result of this lambda.
    Yielded(ExprId),
    Returned(NodeId),
    /// As the value of a write that this member makes.
    Written(NodeId, FieldWrite),
    /// As the object of a write.
    Overwritten(FieldWrite),
    Sent(Rc<Sending>, Carrier),
}

/// A call that sends a request or a message.
pub(crate) struct Sending {
    pub(crate) sender: Sender,
    pub(crate) call: ExprId,
    /// The last call of its chain, whose result is the response.
    pub(crate) last: ExprId,
}

pub(crate) struct Code {
    pub(crate) id: usize,
    pub(crate) summary: Rc<OrderedSummary>,
    pub(crate) nesting: Nesting,
    uses: Vec<Vec<Use>>,
    owners: Vec<Option<NodeId>>,
    /// The `This` and the `Param` expressions of each member.
    selves: FxHashMap<NodeId, Vec<ExprId>>,
    params: FxHashMap<NodeId, Vec<ExprId>>,
}

impl std::ops::Index<ExprId> for Code {
    type Output = Expr;

    fn index(&self, id: ExprId) -> &Expr {
        &self.summary.file[id]
    }
}

/// The expressions that one is made of, each with its use.
fn parts(id: ExprId, expr: &Expr) -> Vec<(ExprId, Option<Use>)> {
    let all = |parts: &[ExprId], how: Option<Use>| parts.iter().map(|part| (*part, how.clone())).collect();
    match expr {
        Expr::Either(parts) | Expr::List(parts) => all(parts, Some(Use::Within(id))),
        Expr::Item(list) => all(&[*list], Some(Use::Within(id))),
        Expr::Concat(parts) => all(parts, Some(Use::Joined(id))),
        Expr::Field { object, .. } => all(object.as_slice(), Some(Use::Read(id))),
        Expr::Lambda { results, .. } => all(results, Some(Use::Yielded(id))),
        Expr::Derived(parts) => all(parts, None),
        Expr::Call(call) => {
            let args = call.args.iter().enumerate().map(|(at, arg)| (arg.value, Operand::Arg(at)));
            let operands = call.receiver.map(|receiver| (receiver, Operand::Receiver)).into_iter().chain(args);
            operands.map(|(value, operand)| (value, Some(Use::Operand(id, operand)))).collect()
        }
        _ => Vec::new(),
    }
}

impl Code {
    pub(crate) fn new(id: usize, summary: Rc<OrderedSummary>, senders: Vec<Sender>) -> Self {
        let (file, (selves, params)) = (&summary.clone().file, Default::default());
        let (uses, owners) = (vec![Vec::new(); file.exprs.len()], vec![None; file.exprs.len()]);
        let mut code = Self { id, nesting: Nesting::new(&summary), summary, uses, owners, selves, params };
        for (expr, id) in file.exprs.iter().zip((0..).map(ExprId)) {
            for (part, how) in parts(id, expr) {
                code.uses[part.0 as usize].extend(how);
            }
            if let Expr::Param { member, .. } = expr {
                code.params.entry(*member).or_default().push(id);
            }
        }
        // A local class comes before the body around it, which owns the values that the two share.
        file.bodies.iter().rev().for_each(|body| code.add_body(body));
        for sender in senders {
            for (value, how) in requests::sent_values(&code, sender) {
                code.uses[value.0 as usize].push(how);
            }
        }
        code
    }

    fn add_body(&mut self, body: &Body) {
        let mut pending = [&body.calls[..], &body.returns].concat();
        for value in &body.returns {
            self.uses[value.0 as usize].push(Use::Returned(body.member));
        }
        for write in &body.writes {
            self.uses[write.value.0 as usize].push(Use::Written(body.member, write.clone()));
            if let Some(object) = write.object {
                self.uses[object.0 as usize].push(Use::Overwritten(write.clone()));
            }
            pending.extend(write.object.into_iter().chain([write.value]));
        }
        while let Some(id) = pending.pop() {
            if self.owners[id.0 as usize].is_none() {
                self.owners[id.0 as usize] = Some(body.member);
                if matches!(self[id], Expr::This) {
                    self.selves.entry(body.member).or_default().push(id);
                }
                pending.extend(parts(id, &self[id]).into_iter().map(|(part, _)| part));
            }
        }
    }

    pub(crate) fn uses(&self, id: ExprId) -> &[Use] {
        &self.uses[id.0 as usize]
    }

    /// Absent for an expression on which no call, write or result depends.
    pub(crate) fn owner(&self, id: ExprId) -> Option<NodeId> {
        self.owners[id.0 as usize]
    }

    pub(crate) fn selves(&self, member: NodeId) -> &[ExprId] {
        self.selves.get(&member).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn params(&self, member: NodeId) -> &[ExprId] {
        self.params.get(&member).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn body(&self, member: NodeId) -> Option<&Body> {
        self.summary.file.body(member)
    }

    pub(crate) fn facts(&self, method: NodeId) -> Option<&MethodFacts> {
        self.summary.file.types.iter().flat_map(|ty| &ty.methods).find(|it| it.id == method)
    }

    pub(crate) fn call(&self, id: ExprId) -> Option<&Call> {
        if let Expr::Call(call) = &self[id] { Some(call) } else { None }
    }

    pub(crate) fn call_at(&self, member: NodeId, byte: u32) -> Option<ExprId> {
        self.summary.file.calls(self.body(member)?).find(|(_, call)| call.byte == byte).map(|(id, _)| id)
    }

    pub(crate) fn ids(&self) -> impl Iterator<Item = ExprId> + use<> {
        (0..self.uses.len() as u32).map(ExprId)
    }

    /// The expression that this one only repeats.
    pub(crate) fn original(&self, mut id: ExprId) -> ExprId {
        while let Expr::Either(values) = &self[id]
            && let [only] = values[..]
            && only < id
        {
            id = only;
        }
        id
    }

    /// The expressions whose value this one may have.
    pub(crate) fn origins(&self, id: ExprId) -> Vec<ExprId> {
        let (mut pending, mut seen, mut origins) = (vec![id], FxHashSet::default(), Vec::new());
        while let Some(id) = pending.pop() {
            match &self[id] {
                Expr::Either(values) => pending.extend(values.iter().filter(|value| seen.insert(**value))),
                _ => origins.push(id),
            }
        }
        origins
    }

    pub(crate) fn text(&self, id: ExprId) -> Option<&str> {
        if let Expr::Text(text) = &self[self.original(id)] { Some(text) } else { None }
    }

    /// The first argument, if it is a literal.
    pub(crate) fn key(&self, call: &Call) -> Option<&str> {
        self.text(call.args.first()?.value)
    }
}

/// `Statement#execute`, `new File`.
pub(crate) fn label(call: &Call) -> String {
    let (owner, name) = (call.callee.owner.rsplit('.').next().unwrap_or_default(), &call.callee.name);
    match (owner, name.as_str()) {
        ("", _) => name.to_string(),
        (_, "<init>") => format!("new {owner}"),
        _ => format!("{owner}#{name}"),
    }
}
