//! Applies a chosen callee to its arguments, and infers the result.

use seamline_jvm_decl::CONSTRUCTOR;
use seamline_kotlin_syntax::ast::Ident;
use seamline_model::EdgeKind;

use super::Checker;
use super::name::Meaning;
use super::overload::{Argument, Fit, Value};
use super::record::Site;
use crate::ty::{ClassId, ClassTy, Ty};
use crate::types::{Context, InferIds, Rules};
use crate::world::{Symbol, known};

impl<'a> Checker<'a> {
    pub(super) fn construct(
        &mut self,
        site: &Site<'a>,
        class: ClassId,
        fits: &[Fit],
        args: &[Argument<'a>],
        expected: &Ty,
    ) -> Ty {
        let world = self.world;
        self.record(EdgeKind::References, Symbol::Class(class), site.name.at);
        if let ([function], true) = (args, world[class].is_interface()) {
            // `Runnable { ... }`
            let variables: InferIds = world[class].params.iter().map(|_| self.types.fresh()).collect();
            let open: Ty = ClassTy::new(class, variables.iter().copied().map(Ty::Infer)).into();
            self.apply_type_args(site, &open);
            self.hint(&open, expected);
            self.pass(function, site.name.text, &open, false);
            self.types.solve_known(&variables);
            return self.types.resolved(&open);
        }
        self.record(EdgeKind::Constructs, Symbol::Class(class), site.name.at);
        let site = Site { name: Ident { text: CONSTRUCTOR, ..site.name }, ..*site };
        let ty = self.conclude(&site, Some(&Meaning::Class(class)), fits, args, expected);
        if ty == Ty::Unknown { ClassTy::new(class, world[class].params.iter().map(|_| Ty::Unknown)).into() } else { ty }
    }

    fn apply_type_args(&mut self, site: &Site<'a>, created: &Ty) {
        let written = self.type_args(site);
        for (open, written) in created.parts().iter().rev().zip(written.iter().rev()) {
            self.types.is_same(open, written);
        }
    }

    fn type_args(&mut self, site: &Site<'a>) -> Vec<Ty> {
        let resolve = |ty| match self.written_type(ty) {
            Ty::Unbounded => Ty::Unknown,
            ty => self.boxed(&ty),
        };
        site.type_args.iter().map(resolve).collect()
    }

    fn hint(&mut self, result: &Ty, expected: &Ty) {
        if *expected != Ty::Unknown && *expected != Ty::Void && !self.types.is_proper(result) {
            let expected = self.boxed(expected);
            self.types.attempt(|types| types.is_subtype(result, &expected));
        }
    }

    /// Records the call, checks what waited for its callee, and gives its result.
    pub(super) fn conclude(
        &mut self,
        site: &Site<'a>,
        target: Option<&Meaning>,
        fits: &[Fit],
        args: &[Argument<'a>],
        expected: &Ty,
    ) -> Ty {
        self.record_call(site, target, fits, Some(args));
        // Overloads that agree on their result and on their functions' types are all one to what follows.
        let outline = |this: &Self, fit: &Fit| {
            let signature = this.world.signature(fit.offer.candidate.method);
            let functions = args.iter().zip(&fit.params).filter(|(arg, _)| matches!(arg.value, Value::Lambda(_)));
            let types = functions.map(|(_, at)| &signature.params[*at]).chain([&signature.returns]);
            (fit.offer.candidate.method.class, types.cloned().collect::<Vec<_>>())
        };
        match fits {
            [only] => self.invoke(site, only, args, expected),
            [first, rest @ ..]
                if !outline(self, first).1.contains(&Ty::Unknown)
                    && rest.iter().all(|fit| outline(self, fit) == outline(self, first)) =>
            {
                self.invoke(site, first, args, expected)
            }
            _ => {
                self.type_args(site);
                for arg in args {
                    self.pass(arg, site.name.text, &Ty::Unknown, true);
                }
                match (site.name.text, args) {
                    ("toString", []) => self.types.known(known::STRING).into(),
                    _ => Ty::Unknown,
                }
            }
        }
    }

    pub(super) fn invoke(&mut self, site: &Site<'a>, fit: &Fit, args: &[Argument<'a>], expected: &Ty) -> Ty {
        let (world, candidate) = (self.world, &fit.offer.candidate);
        let is_constructor = world.method(candidate.method).name == CONSTRUCTOR;
        let type_args = if is_constructor { Vec::new() } else { self.type_args(site) };
        self.types.refuel();
        self.types.rules = Rules::KotlinWithResults;
        let instance = self.types.instantiate(candidate, &type_args);
        self.types.rules = Rules::Kotlin;
        if is_constructor {
            self.apply_type_args(site, &instance.returns);
        }
        if let (Some(receiver), Some(formal)) = (&fit.offer.extended, instance.params.first()) {
            self.accepts(&receiver.ty, formal);
        }
        // A class file does not show which of its function types have a receiver.
        let owner = &world[candidate.method.class];
        let is_compiled = !owner.is_source() && !owner.is_prelude();
        for is_late in [false, true] {
            for (at, arg) in args.iter().enumerate() {
                if matches!(arg.value, Value::Lambda(_) | Value::Reference(_)) == is_late {
                    let formal = self.formal(fit, &instance, at, arg);
                    let is_blind = is_compiled && self.function_parts(formal).is_some();
                    self.pass(arg, site.label, formal, is_blind);
                }
            }
            if !is_late {
                self.hint(&instance.returns, expected);
            }
        }
        self.types.solve_known(&instance.variables);
        self.types.resolved(&instance.returns)
    }

    /// Adds what an argument tells of its parameter's variables.
    pub(super) fn pass(&mut self, arg: &Argument<'a>, label: &'a str, formal: &Ty, is_blind: bool) {
        let ty = match &arg.value {
            Value::Typed(ty) => ty.clone(),
            Value::Integer => Ty::INT,
            Value::Lambda(lambda) => self.lambda(lambda, label, formal, is_blind),
            Value::Reference(reference) => self.expect(reference, formal),
        };
        if !self.types.is_proper(formal) {
            let (from, to) = (self.boxed(&ty), self.boxed(formal));
            self.types.attempt(|types| types.converts(&from, &to, Context::Loose));
        }
    }
}
