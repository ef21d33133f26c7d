//! Calls of libraries: those that the table lists are evaluated, and the rest stay symbolic.

mod collections;
mod strings;
mod table;
mod uris;

use seamline_model::summary::{Call, ExprId, Member};

use crate::value::{each, unknown};
use crate::{Flow, Frame, Invocation, Outcome, Shape, Value};
use collections::CollectionOp;
use table::{FAMILIES, Family, Kind, Op};

/// A call or a method reference, as the operations see it.
struct Operands<'c> {
    name: &'c str,
    /// The receiver, if there is one, and then the arguments.
    values: Vec<Value>,
    has_receiver: bool,
    call: Option<&'c Call>,
}

impl<'c> Operands<'c> {
    fn of(invocation: &'c Invocation) -> Self {
        let values = invocation.receiver().into_iter().chain(invocation.args()).collect();
        let call = invocation.call();
        Self { name: invocation.name(), values, has_receiver: call.receiver.is_some(), call: Some(call) }
    }

    fn args(&self) -> &[Value] {
        &self.values[usize::from(self.has_receiver)..]
    }

    /// Whether a parameter has one of these types.
    fn takes(&self, index: usize, types: &[&str]) -> bool {
        self.call.is_some_and(|call| {
            let declared = call.param_types.as_ref().and_then(|params| params.get(index));
            let given = || call.args.get(index)?.ty.as_ref().map(|ty| &ty.fqn);
            declared.or_else(given).is_some_and(|ty| types.contains(&ty.as_str()))
        })
    }
}

impl Family {
    fn of(owner: &str) -> Option<&'static Self> {
        let twin = owner.strip_prefix("javax.");
        let is_owner = |ty: &&str| *ty == owner || twin.is_some() && twin == ty.strip_prefix("jakarta.");
        FAMILIES.iter().find(|family| family.types.iter().any(is_owner))
    }

    fn op(&self, method: &str) -> Option<Op> {
        self.methods.iter().find(|(names, _)| names.contains(&method)).map(|(_, op)| *op)
    }
}

fn op(method: &Member) -> Option<Op> {
    Family::of(&method.owner)?.op(&method.name)
}

/// Adds to a collection what a call on it puts there, if anything.
pub(crate) fn add(invocation: &Invocation, collection: &mut Shape) {
    if matches!(op(&invocation.call().callee), Some(Op::Collection(CollectionOp::Add))) {
        collections::add(&Operands::of(invocation), collection);
    }
}

impl Flow<'_> {
    pub(crate) fn library_result(&self, invocation: &Invocation) -> Vec<Outcome> {
        let operands = Operands::of(invocation);
        let listed = self.listed(&invocation.call().callee, &operands).and_then(|(_, op)| self.perform(op, &operands));
        listed.unwrap_or_else(|| self.supplied_result(invocation))
    }

    /// Of a method with no body in the project.
    pub(crate) fn supplied_result(&self, invocation: &Invocation) -> Vec<Outcome> {
        let operands = Operands::of(invocation).values;
        let value = self.supplier.result(self, invocation.frame(), &invocation.call().callee, &operands);
        value.map_or_else(|| Shape::Call(invocation.clone()).only(), |value| self.outcomes(&value))
    }

    pub(crate) fn library_reference(
        &self,
        frame: &Frame,
        method: &Member,
        receiver: Option<Value>,
        args: &[Value],
    ) -> Vec<Outcome> {
        let has_receiver = receiver.is_some();
        let values = receiver.into_iter().chain(args.iter().cloned()).collect();
        let operands = Operands { name: &method.name, values, has_receiver, call: None };
        let listed = self.listed(method, &operands).and_then(|(_, op)| self.perform(op, &operands));
        let supplied =
            || self.supplier.result(self, frame, method, &operands.values).map(|value| self.outcomes(&value));
        listed.or_else(supplied).unwrap_or_else(|| unknown(&method.name))
    }

    pub(crate) fn library_after(&self, invocation: &Invocation, receiver: &Value) -> Vec<Outcome> {
        let operands = Operands::of(invocation);
        let listed = self.listed(&invocation.call().callee, &operands);
        match (listed, Family::of(invocation.owner()).map(|family| family.kind)) {
            (Some((Kind::StringBuilder | Kind::UriBuilder, op)), _) if !matches!(op, Op::Uri(uris::UriOp::Build)) => {
                self.library_result(invocation)
            }
            (None, Some(Kind::StringBuilder))
                if !matches!(operands.name, "charAt" | "indexOf" | "isEmpty" | "length") =>
            {
                unknown("text")
            }
            (None, Some(Kind::UriBuilder)) => unknown("uri"),
            (_, kind) => each(self.present(receiver), |mut shape| {
                if kind.is_none() && matches!(shape, Shape::Call(_) | Shape::Unknown(_)) {
                    return Shape::Call(invocation.clone()).only();
                }
                add(invocation, &mut shape);
                shape.only()
            }),
        }
    }

    /// Where the method's type is not known, as in a chain on a missing library, its receiver tells.
    fn listed(&self, method: &Member, operands: &Operands<'_>) -> Option<(Kind, Op)> {
        let listed = |family: &Family| Some((family.kind, family.op(&method.name)?));
        if !method.owner.is_empty() {
            return Family::of(&method.owner).and_then(listed);
        }
        FAMILIES.iter().find_map(listed)?;
        let kinds: &[Kind] = match self.present(operands.values.first()?).first()?.shape {
            Shape::Uri(_) => &[Kind::UriBuilder, Kind::Plain],
            Shape::Text(_) => &[Kind::Plain],
            Shape::List(_) => &[Kind::Collection],
            _ => return None,
        };
        kinds.iter().find_map(|kind| FAMILIES.iter().filter(|family| family.kind == *kind).find_map(listed))
    }

    /// Absent for an overload that is not understood.
    fn perform(&self, op: Op, operands: &Operands<'_>) -> Option<Vec<Outcome>> {
        match (op, &operands.values[..]) {
            (Op::Same, [value, ..]) => Some(self.present(value)),
            (Op::Choose, values) => Some(self.any(values)),
            (Op::Ambient, [_, default]) => Some(self.any(&[default.clone(), Value::unknown("property")])),
            (Op::Same | Op::Ambient, _) => None,
            (Op::String(op), _) => self.string_op(op, operands),
            (Op::Uri(op), _) => self.uri_op(op, operands),
            (Op::Collection(op), _) => self.collection_op(op, operands),
        }
    }

    /// What a collection hands to a lambda that visits it.
    pub(crate) fn given_to_lambda(&self, frame: &Frame, lambda: ExprId) -> Option<Vec<Outcome>> {
        let takes_lambda = |call: &Invocation| call.call().args.first().is_some_and(|arg| arg.value == lambda);
        let call = frame.invocations().find(takes_lambda)?;
        let visits = matches!(op(&call.call().callee)?, Op::Collection(CollectionOp::Visit | CollectionOp::Map));
        call.receiver().filter(|_| visits && call.name() != "sorted").map(|collection| self.item(&collection))
    }

    /// The values of a variable parameter, which may have been given as one array.
    fn gathered(&self, values: &[Value]) -> Vec<Value> {
        if let [only] = values
            && let [Outcome { shape: Shape::List(items), .. }] = &self.present(only)[..]
        {
            return items.clone();
        }
        values.to_vec()
    }
}
