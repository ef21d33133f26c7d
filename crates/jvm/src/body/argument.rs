//! Expressions whose type depends on their target (15.2), and the inference that joins them to it (18.5.2).
//!
//! Each expression is visited once. What needs no target is done at once, and the rest waits in an `Argument`.
//! Overload resolution then tries the argument against each candidate in terms of types alone, so nesting never
//! multiplies the work.

use seamline_java_syntax::ast;
use seamline_model::EdgeKind;

use super::lambda::Lambda;
use super::method_ref::MethodRef;
use super::{Checker, Env};
use crate::ty::Ty;
use crate::types::{Context, FunctionType, InferIds};
use crate::world::Symbol;

pub(super) enum Argument<'a> {
    Typed(Ty),
    /// A call whose result mentions variables that the target may help to infer.
    Open(Ty, Box<Inference<'a>>),
    /// Of a conditional or a switch.
    Branches(Vec<Argument<'a>>),
    Lambda(Box<Lambda<'a>>),
    MethodRef(Box<MethodRef<'a>>),
}

/// What is left to do for a call and for the generic calls among its arguments.
#[derive(Default)]
pub(super) struct Inference<'a> {
    pub(super) variables: InferIds,
    /// Lambdas and method references that wait for their parameter types, each with its target.
    pub(super) waiting: Vec<(Argument<'a>, Ty)>,
    /// The bodies of `new C<>() {...}`, which wait for their supertype.
    pub(super) class_bodies: Vec<(&'a ast::ClassBody<'a>, Ty, Env)>,
}

impl<'a> Checker<'a> {
    /// Whether an argument is compatible with a formal type, as far as that bears on applicability (15.12.2.2).
    pub(super) fn fits(&mut self, argument: &Argument<'a>, target: &Ty, context: Context) -> bool {
        match argument {
            Argument::Typed(ty) => self.types.converts(ty, target, context),
            Argument::Open(ty, _) => self.types.result_converts(ty, target, context),
            Argument::Branches(branches) => branches.iter().all(|branch| self.fits(branch, target, context)),
            Argument::Lambda(lambda) => self.lambda_fits(lambda, target),
            Argument::MethodRef(reference) => self.reference_fits(reference, target),
        }
    }

    /// Adds for good what an argument tells about its target's variables.
    pub(super) fn constrain(&mut self, argument: Argument<'a>, target: &Ty, inference: &mut Inference<'a>) {
        match argument {
            Argument::Typed(ty) => {
                if !inference.variables.is_empty() {
                    self.types.converts(&ty, target, Context::Assignment);
                }
            }
            Argument::Open(ty, inner) => {
                self.types.result_converts(&ty, target, Context::Assignment);
                inference.variables.extend(inner.variables);
                inference.waiting.extend(inner.waiting);
                inference.class_bodies.extend(inner.class_bodies);
            }
            Argument::Branches(branches) => {
                for branch in branches {
                    self.constrain(branch, target, inference);
                }
            }
            Argument::Lambda(_) | Argument::MethodRef(_) => {
                if is_pertinent(&argument) && !matches!(self.types.shallow(target), Ty::Infer(_)) {
                    self.apply_function(argument, target, inference);
                } else {
                    inference.waiting.push((argument, target.clone()));
                }
            }
        }
    }

    fn apply_function(&mut self, function: Argument<'a>, target: &Ty, inference: &mut Inference<'a>) {
        match function {
            Argument::Lambda(lambda) => self.apply_lambda(*lambda, target, inference),
            Argument::MethodRef(reference) => self.apply_reference(&reference, target, inference),
            _ => {}
        }
    }

    /// The type of an expression that has no target.
    pub(super) fn complete(&mut self, argument: Argument<'a>) -> Ty {
        match argument {
            Argument::Typed(ty) => ty,
            Argument::Open(ty, inference) => {
                self.finish(*inference);
                self.types.capture(self.types.resolved(&ty))
            }
            Argument::Branches(branches) => {
                let types: Vec<Ty> = branches.into_iter().map(|branch| self.complete(branch)).collect();
                self.common_type(&types)
            }
            Argument::Lambda(_) | Argument::MethodRef(_) => {
                self.complete_against(argument, &Ty::Unknown);
                Ty::Unknown
            }
        }
    }

    pub(super) fn complete_against(&mut self, argument: Argument<'a>, target: &Ty) {
        if !matches!(argument, Argument::Typed(_)) {
            let mut inference = Inference::default();
            self.constrain(argument, target, &mut inference);
            self.finish(inference);
        }
    }

    /// Checks the waiting functions, each as late as it can learn more, and then assigns every variable (18.5.2.2).
    pub(super) fn finish(&mut self, mut inference: Inference<'a>) {
        while !inference.waiting.is_empty() {
            self.types.refuel();
            let (function, target) = inference.waiting.remove(self.next_function(&inference.waiting));
            // Assigning a bare variable reveals a function type, whose parameters are the next inputs.
            for _ in 0..2 {
                let (inputs, _) = self.inputs_and_outputs(&function, &target);
                self.types.solve(&inputs);
            }
            self.apply_function(function, &target, &mut inference);
        }
        self.types.solve(&inference.variables);
        for (body, ty, env) in inference.class_bodies {
            let Ty::Class(supertype) = self.types.resolved(&ty) else { continue };
            self.within(env, |checker| {
                let class = checker.anonymous_class(body, supertype);
                checker.record(EdgeKind::Constructs, Symbol::Class(class), body.span.start);
            });
        }
    }

    /// The first function that needs no variable, or else none that another's result could decide.
    fn next_function(&mut self, waiting: &[(Argument<'a>, Ty)]) -> usize {
        /// Keeps a call with hundreds of lambdas from taking cubic time.
        const LOOKAHEAD: usize = 16;
        let mut variables = Vec::new();
        for (at, (function, target)) in waiting.iter().take(LOOKAHEAD).enumerate() {
            let (inputs, outputs) = self.inputs_and_outputs(function, target);
            if inputs.is_empty() {
                return at;
            }
            variables.push((self.types.dependencies(&inputs), outputs));
        }
        let is_independent = |at: &usize| {
            let mut others = variables.iter().enumerate().filter(|(other, _)| other != at);
            others.all(|(_, (_, outputs))| !outputs.iter().any(|output| variables[*at].0.contains(output)))
        };
        (0..variables.len()).find(is_independent).unwrap_or(0)
    }

    /// The open variables that a function needs before it can be checked, and those that it can tell about.
    fn inputs_and_outputs(&mut self, function: &Argument<'a>, target: &Ty) -> (InferIds, InferIds) {
        let (mut inputs, mut outputs) = (InferIds::new(), InferIds::new());
        if self.types.is_proper(target) {
            return (inputs, outputs);
        }
        match self.types.function_type(target, None) {
            FunctionType::Open => self.types.open_variables(target, &mut inputs),
            FunctionType::Known { params, returns } => {
                if !is_pertinent(function) {
                    for param in &params {
                        self.types.open_variables(param, &mut inputs);
                    }
                }
                self.types.open_variables(&returns, &mut outputs);
                outputs.retain(|output| !inputs.contains(output));
            }
            FunctionType::Unknown | FunctionType::NotFunctional => {}
        }
        (inputs, outputs)
    }
}

/// Whether a function can be checked without knowing its parameter types from its target.
pub(super) fn is_pertinent(function: &Argument) -> bool {
    match function {
        Argument::Lambda(lambda) => lambda.explicit.is_some(),
        Argument::MethodRef(reference) => reference.exact.is_some(),
        _ => true,
    }
}
