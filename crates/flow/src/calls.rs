//! Calls of the project's own methods and lambdas: which code runs, and what it returns.

use std::rc::Rc;

use seamline_model::summary::Expr;
use seamline_model::{Modifiers, NodeId, SymbolKind};

use crate::frame::{Caller, Code};
use crate::value::{Origin, Term, each, merge, objects, unknown, via};
use crate::{Derivation, Flow, Frame, Invocation, Object, Outcome, Shape, Value};

/// How often a method may be on the stack: a wrapper can call another of its kind.
const MAX_RECURSION: usize = 2;

impl Flow<'_> {
    /// The result of a lambda or a method reference.
    pub fn apply(&self, function: &Value, args: &[Value]) -> Value {
        self.applied(function, args).into()
    }

    /// What a method returns when a container calls it.
    pub fn result_of(&self, method: NodeId) -> Value {
        let mut outcomes =
            self.project.code(method).map(|code| self.returned(&self.open(code), None)).unwrap_or_default();
        objects(&mut outcomes).for_each(|object| object.is_shared = true);
        outcomes.into()
    }

    pub(crate) fn result(&self, invocation: &Invocation) -> Vec<Outcome> {
        if let Some(object) = self.this_of(invocation).filter(|_| invocation.is_new()) {
            return self.outcomes(&object);
        }
        let Some(callee) = invocation.call().callee.id else { return self.library_result(invocation) };
        let args = self.arguments(callee, invocation);
        self.call(invocation.frame(), callee, invocation.receiver(), &args, Some(invocation))
    }

    /// The receiver of a call, once the call has run.
    pub(crate) fn after(&self, invocation: &Invocation) -> Vec<Outcome> {
        let Some(receiver) = invocation.receiver() else { return Vec::new() };
        if invocation.call().callee.id.is_none() {
            return self.library_after(invocation, &receiver);
        }
        let mut outcomes = self.present(&receiver);
        objects(&mut outcomes).for_each(|object| object.updates.push(invocation.clone()));
        outcomes
    }

    pub(crate) fn lazily_applied(function: &Value, arg: Value) -> Value {
        Value(Term::Applied(Rc::new(function.clone()), Rc::new([arg])))
    }

    pub(crate) fn applied(&self, function: &Value, args: &[Value]) -> Vec<Outcome> {
        each(self.present(function), |shape| {
            let Shape::Function(frame, expr) = shape else { return unknown("result") };
            match &frame.file()[expr] {
                Expr::Lambda { results, .. } => {
                    let frame = self.within_lambda(&frame, expr, args);
                    self.any(&results.iter().map(|result| frame.value(*result)).collect::<Vec<_>>())
                }
                Expr::MethodRef { method, receiver } => {
                    let receiver = receiver.map(|receiver| frame.value(receiver));
                    let Some(id) = method.id else { return self.library_reference(&frame, method, receiver, args) };
                    match args {
                        _ if method.name == "<init>" => unknown("result"),
                        [first, rest @ ..] if receiver.is_none() && !self.project.has(id, Modifiers::STATIC) => {
                            self.call(&frame, id, Some(first.clone()), rest, None)
                        }
                        _ => self.call(&frame, id, receiver, args, None),
                    }
                }
                _ => unknown("result"),
            }
        })
    }

    fn call(
        &self,
        from: &Frame,
        callee: NodeId,
        receiver: Option<Value>,
        args: &[Value],
        invocation: Option<&Invocation>,
    ) -> Vec<Outcome> {
        let unimplemented = || invocation.map_or_else(|| unknown("result"), |call| self.supplied_result(call));
        let run = |code: Code, this: Option<Value>| {
            if from.stack().filter(|frame| frame.member() == code.member()).count() >= MAX_RECURSION {
                return unknown(&self.project.name(callee));
            }
            let known = Caller::Known { from: from.clone(), this, args: args.to_vec(), is_context: false };
            self.returned(&self.frame(code, known), invocation)
        };
        let Some(receiver) = receiver else {
            let written = || self.project.code(callee).map(|code| run(code, None));
            return self.enum_method(callee, args).or_else(written).unwrap_or_else(unimplemented);
        };
        each(self.receivers(&receiver, callee), |shape| {
            if matches!(shape, Shape::Function(..)) && self.project.has(callee, Modifiers::ABSTRACT) {
                return self.applied(&shape.into(), args);
            }
            let targets = self.targets(invocation, callee, &shape);
            if targets.is_empty() {
                return unimplemented();
            }
            merge(targets.into_iter().flat_map(|code| run(code, Some(shape.clone().into()))))
        })
    }

    fn returned(&self, frame: &Frame, invocation: Option<&Invocation>) -> Vec<Outcome> {
        let mut outcomes = merge(frame.body().returns.iter().flat_map(|result| {
            let mut outcomes = self.outcomes(&frame.value(*result));
            if frame.file()[*result] == Expr::This {
                objects(&mut outcomes).for_each(|object| object.updates.extend(invocation.cloned()));
            }
            outcomes
        }));
        let method = frame.member();
        if objects(&mut outcomes).next().is_some() {
            let key = self.supplier.key(method);
            objects(&mut outcomes).filter(|_| key.is_some()).for_each(|object| object.key.clone_from(&key));
            return outcomes;
        }
        let is_accessor =
            matches!(frame.body().returns[..], [result] if matches!(frame.file()[result], Expr::Field { .. }));
        if is_accessor { outcomes } else { via(&Derivation::of(format!("{}()", self.project.name(method))), outcomes) }
    }

    /// The objects whose member is used. An unknown constant of an enum is each of them.
    pub(crate) fn receivers(&self, receiver: &Value, member: NodeId) -> Vec<Outcome> {
        let enumeration = self.project.parent(member).filter(|class| self.project.is(*class, SymbolKind::Enum));
        each(self.present(receiver), |shape| match (enumeration, &shape) {
            (Some(class), Shape::Unknown(_) | Shape::Call(_) | Shape::Text(_)) => self.constant_named(class, shape),
            _ => shape.only(),
        })
    }

    fn constants(&self, class: NodeId) -> impl Iterator<Item = NodeId> {
        self.project.members(class).filter(|member| self.project.is(*member, SymbolKind::EnumConstant))
    }

    /// Any constant, if the name is not known.
    fn constant_named(&self, class: NodeId, name: Shape) -> Vec<Outcome> {
        let name = if let Shape::Text(name) = name { name.known().map(str::to_owned) } else { None };
        let is_named = |constant: &NodeId| {
            name.as_ref().is_none_or(|name| self.project.name(*constant).eq_ignore_ascii_case(name))
        };
        merge(self.constants(class).filter(is_named).flat_map(|constant| self.static_field(constant)))
    }

    /// The two static methods that every enum has.
    fn enum_method(&self, method: NodeId, args: &[Value]) -> Option<Vec<Outcome>> {
        let class = self.project.parent(method).filter(|class| self.project.is(*class, SymbolKind::Enum))?;
        Some(match (self.project.name(method).as_str(), args) {
            ("values", []) => {
                Shape::List(self.constants(class).map(|constant| self.static_field(constant).into()).collect()).only()
            }
            ("valueOf", [name]) => each(self.present(name), |name| self.constant_named(class, name)),
            _ => return None,
        })
    }

    /// The bodies that a call on this receiver may run.
    pub(crate) fn targets(&self, invocation: Option<&Invocation>, callee: NodeId, receiver: &Shape) -> Vec<Code> {
        let project = &self.project;
        let mut methods = project.with_overriders(callee).to_vec();
        let object = if let Shape::Object(object) = receiver { Some(object) } else { None };
        let object = object
            .filter(|object| project.parent(callee).is_some_and(|owner| project.is_subclass(object.class, owner)));
        if methods.len() > 1 {
            if invocation.is_some_and(|call| self.is_through_super(call, &methods[1..])) {
                methods = vec![callee];
            } else if let Some(object) = object {
                methods = self.overrides_for(object, &methods);
            }
            methods.retain(|method| !self.is_foreign(*method, callee));
        }
        methods.retain(|method| !project.has(*method, Modifiers::ABSTRACT));
        if methods.len() > 1 && object.is_some_and(|object| object.origin == Origin::Asked) {
            self.run.wants_callers.set(true);
        }
        methods.into_iter().filter_map(|method| project.code(method)).collect()
    }

    /// Only `super` lets a class call, on itself, a method that it overrides.
    fn is_through_super(&self, invocation: &Invocation, overriders: &[NodeId]) -> bool {
        let class = self.project.parent(invocation.frame().member());
        invocation.is_on_this() && overriders.iter().any(|method| self.project.parent(*method) == class)
    }

    fn overrides_for(&self, object: &Object, methods: &[NodeId]) -> Vec<NodeId> {
        let project = &self.project;
        let in_body_of_constant = |method: &&NodeId| {
            object.constant.is_some()
                && project.parent(**method).and_then(|class| project.parent(class)) == object.constant
        };
        let declared_by = |class: &NodeId| methods.iter().find(|method| project.parent(**method) == Some(*class));
        let own = methods.iter().find(in_body_of_constant);
        let own = own.or_else(|| project.with_ancestors(object.class).iter().find_map(declared_by));
        let in_subclass = |method: &&NodeId| {
            let is_below = |class| class != object.class && project.is_subclass(class, object.class);
            !object.has_exact_class() && project.parent(**method).is_some_and(is_below)
        };
        own.into_iter().chain(methods.iter().filter(in_subclass)).copied().collect()
    }

    /// Whether a call of a method, or of one that it overrides, may run this very method.
    pub(crate) fn may_run(&self, invocation: &Invocation, method: NodeId) -> bool {
        let (Some(callee), Some(receiver)) = (invocation.call().callee.id, invocation.receiver()) else { return true };
        self.project.with_overriders(callee).len() == 1
            || self.present(&receiver).iter().any(|receiver| {
                self.targets(Some(invocation), callee, &receiver.shape).iter().any(|code| code.member() == method)
            })
    }

    /// The receiver, or the object that is being made.
    pub(crate) fn this_of(&self, invocation: &Invocation) -> Option<Value> {
        if !invocation.is_new() {
            return invocation.receiver();
        }
        // A generated builder and what it builds are one object, of the class whose method makes the builder.
        let maker = invocation.frame().member();
        let is_generated = self.project.is(maker, SymbolKind::Method) && self.project.has(maker, Modifiers::SYNTHETIC);
        let class = self.project.parent(if is_generated { maker } else { invocation.call().callee.id? })?;
        Some(Shape::Object(Object::new(class, Origin::Made(invocation.clone()))).into())
    }

    pub(crate) fn enter(&self, code: Code, invocation: &Invocation, this: Option<Value>, is_context: bool) -> Frame {
        let args = self.arguments(code.member(), invocation);
        self.frame(code, Caller::Known { from: invocation.frame().clone(), this, args, is_context })
    }

    /// One for each parameter.
    pub(crate) fn arguments(&self, callee: NodeId, invocation: &Invocation) -> Vec<Value> {
        let mut args = invocation.args();
        if let Some(symbol) = self.project.symbol(callee).filter(|_| invocation.call().is_spread) {
            let rest = args.split_off(usize::from(symbol.arity).saturating_sub(1).min(args.len()));
            args.push(Shape::List(rest).into());
        }
        args
    }
}
