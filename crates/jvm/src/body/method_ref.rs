//! Method references (15.13).

use seamline_java_syntax::ast::{self, MethodRefTarget};
use seamline_jvm_decl::CONSTRUCTOR;
use seamline_model::{CallStrategy, EdgeKind, Key, Modifiers};

use super::argument::{Argument, Inference};
use super::call::{CallSite, Lookup};
use super::name::Meaning;
use super::overload::{Candidates, Choice};
use super::{Checker, Env};
use crate::ty::{ClassTy, Ty};
use crate::types::{Candidate, Context, FunctionType, Sites};
use crate::world::Symbol;

pub(super) struct MethodRef<'a> {
    site: CallSite<'a>,
    env: Env,
    receiver: Ty,
    form: Form,
    type_args: Vec<Ty>,
    candidates: Candidates,
    /// Present where there is only one method, whatever the target (15.13.1).
    pub(super) exact: Option<Exact>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    /// `value::method`
    Bound,
    /// `Type::method`, which is static or takes its receiver as the first argument.
    OfType,
    Constructor,
    /// `Type[]::new`
    Array,
}

pub(super) struct Exact {
    /// The receiver first, where it is passed.
    params: Vec<Ty>,
    pub(super) returns: Ty,
}

impl<'a> Checker<'a> {
    pub(super) fn method_ref(&mut self, syntax: &'a ast::MethodRef<'a>) -> Argument<'a> {
        let (meaning, written) = match syntax.target {
            MethodRefTarget::Expr(target) => (self.receiver(target), Some(target)),
            MethodRefTarget::Type(ty) => (Meaning::Type(self.written_type(&ty)), None),
        };
        let is_new = syntax.name.text == "new";
        let (receiver, form) = match meaning {
            Meaning::Type(ty @ Ty::Array(_)) if is_new => (ty, Form::Array),
            Meaning::Type(ty) => (ty, if is_new { Form::Constructor } else { Form::OfType }),
            Meaning::Value(ty) => (ty, Form::Bound),
            Meaning::Package(_) => (Ty::Unknown, Form::Bound),
        };
        let name = if is_new { CONSTRUCTOR } else { syntax.name.text };
        let site = CallSite { name, at: syntax.name.at, arg_count: None, receiver: written };
        let candidates = match (&receiver, form) {
            (Ty::Class(class), Form::Constructor) => {
                self.record(EdgeKind::Constructs, Symbol::Class(class.id), site.at);
                self.types.constructors(class, self.world.is_raw(class), self.env.class)
            }
            (_, Form::Array | Form::Constructor) => Candidates::new(),
            _ => self.referable(&receiver, &site),
        };
        let type_args = self.written_types(syntax.type_args);
        let mut reference =
            MethodRef { site, env: self.env.clone(), receiver, form, type_args, candidates, exact: None };
        reference.exact = self.exact(&reference);
        Argument::MethodRef(Box::new(reference))
    }

    fn referable(&mut self, receiver: &Ty, site: &CallSite) -> Candidates {
        let sites = Sites { is_super: site.is_super(), ..self.types.sites(receiver) };
        self.types.methods(&sites, Key::of(site.name), self.env.class, |_| true)
    }

    fn is_static(&self, candidate: &Candidate) -> bool {
        self.world.method(candidate.method).modifiers.contains(Modifiers::STATIC)
    }

    /// As in javac, a reference through a raw type is not exact, since the target supplies the type's arguments.
    fn exact(&mut self, reference: &MethodRef) -> Option<Exact> {
        if reference.form == Form::Array {
            return Some(Exact { params: vec![Ty::INT], returns: reference.receiver.clone() });
        }
        let [only] = &reference.candidates[..] else { return None };
        let decl = self.world.method(only.method);
        let is_raw =
            reference.form != Form::Bound && reference.receiver.class().is_some_and(|class| self.world.is_raw(class));
        let is_generic = !decl.type_params.is_empty() && decl.type_params.len() != reference.type_args.len();
        if is_raw || is_generic || decl.modifiers.contains(Modifiers::VARARGS) {
            return None;
        }
        let instance = self.types.instantiate(only, &reference.type_args);
        let receiver = (reference.form == Form::OfType && !self.is_static(only)).then(|| reference.receiver.clone());
        let returns = self.special_result(&reference.site, &reference.receiver).unwrap_or(instance.returns);
        Some(Exact { params: receiver.into_iter().chain(instance.params).collect(), returns })
    }

    /// An inexact reference is judged by its arity alone (15.12.2.1).
    pub(super) fn reference_fits(&mut self, reference: &MethodRef<'a>, target: &Ty) -> bool {
        let (params, returns) = match self.types.function_type(target, None) {
            FunctionType::Known { params, returns } => (params, returns),
            FunctionType::Open => return true,
            FunctionType::Unknown => return self.types.assume_functional(target),
            FunctionType::NotFunctional => return false,
        };
        if let Some(exact) = &reference.exact {
            return self.exact_fits(exact, &params, &returns);
        }
        let takes_them = |candidate: &Candidate| {
            let passes_receiver = reference.form == Form::OfType && !self.is_static(candidate);
            params
                .len()
                .checked_sub(usize::from(passes_receiver))
                .is_some_and(|count| self.takes(candidate.method, count))
        };
        reference.candidates.iter().any(takes_them) || {
            let sites = self.types.sites(&reference.receiver);
            (reference.candidates.is_empty() || !self.is_fully_known(&sites))
                && self.types.assume_functional(&Ty::Unknown)
        }
    }

    fn exact_fits(&mut self, exact: &Exact, params: &[Ty], returns: &Ty) -> bool {
        let unchecked = self.types.unchecked;
        let takes = params.len() == exact.params.len()
            && params.iter().zip(&exact.params).all(|(param, formal)| match self.types.shallow(param) {
                // A variable cannot unbox, so it must be the box.
                Ty::Infer(_) if formal.is_primitive() => self.types.converts(formal, param, Context::Loose),
                _ => self.types.converts(param, formal, Context::Loose),
            });
        let gives = *returns == Ty::Void || {
            let result = self.types.capture(exact.returns.clone());
            self.types.converts(&result, returns, Context::Loose)
        };
        self.types.unchecked = unchecked;
        takes && gives
    }

    pub(super) fn apply_reference(&mut self, reference: &MethodRef<'a>, target: &Ty, inference: &mut Inference<'a>) {
        self.within(reference.env.clone(), |checker| {
            let function = match checker.types.function_type(target, None) {
                FunctionType::Known { params, returns } => Some((params, returns)),
                _ => None,
            };
            let sites = checker.types.sites(&reference.receiver);
            let lookup = Lookup { sites, strategy: CallStrategy::MethodReference, is_static: false };
            match (&reference.exact, function) {
                (None, Some((params, returns))) => {
                    let result = checker.resolve_reference(reference, &params, lookup);
                    if returns == Ty::Void {
                        checker.complete(result);
                    } else {
                        checker.constrain(result, &returns, inference);
                    }
                }
                (exact, function) => {
                    match exact.as_ref().zip(function) {
                        Some((exact, (params, returns))) => checker.exact_fits(exact, &params, &returns),
                        None => checker.types.assume_functional(target),
                    };
                    if reference.form != Form::Array {
                        let choice = Choice::among(&reference.candidates, exact.is_some());
                        checker.record_call(&reference.site, &lookup, &choice, &reference.candidates);
                    }
                }
            }
        });
    }

    /// Searches as if for a call with the function's parameter types, and for `Type::method` again with the first
    /// of them as the receiver.
    fn resolve_reference(&mut self, reference: &MethodRef<'a>, params: &[Ty], mut lookup: Lookup) -> Argument<'a> {
        let params: Vec<Ty> = params.iter().map(|param| self.types.resolved(param)).collect();
        let mut args: Vec<Argument> =
            params.iter().map(|param| Argument::Typed(self.types.capture(param.clone()))).collect();
        let mut candidates = reference.candidates.clone();
        if reference.form == Form::OfType {
            candidates.retain(|candidate| self.is_static(candidate));
        }
        let mut choice = self.choose(&candidates, &args, &reference.type_args);
        let mut receiver = reference.receiver.clone();
        if reference.form == Form::OfType
            && !choice.is_sure()
            && let Some(first) = params.first()
            && let Some(instance) = self.passed_receiver(&reference.receiver, first)
        {
            let mut unbound = self.referable(&instance, &reference.site);
            unbound.retain(|candidate| !self.is_static(candidate));
            let second = self.choose(&unbound, &args[1..], &reference.type_args);
            if second.is_sure() || matches!(choice, Choice::None) {
                args.remove(0);
                lookup.sites = self.types.sites(&instance);
                (choice, receiver) = (second, first.clone());
            } else if !matches!(second, Choice::None) {
                choice = Choice::Several(choice.candidates().iter().chain(second.candidates()).cloned().collect());
            }
        }
        self.record_call(&reference.site, &lookup, &choice, &reference.candidates);
        let result = self.invoke(&choice, args, &reference.type_args);
        self.special_result(&reference.site, &receiver).map_or(result, Argument::Typed)
    }

    /// The type in which to look for an instance method, if `first` can be its receiver.
    fn passed_receiver(&mut self, written: &Ty, first: &Ty) -> Option<Ty> {
        let erased = self.types.erase(written);
        if !self.types.attempt(|types| types.is_subtype(first, &erased)) {
            return None;
        }
        let Some(raw) = written.class().filter(|class| self.world.is_raw(class)) else { return Some(written.clone()) };
        let unknown = || ClassTy::new(raw.id, self.world[raw.id].params.iter().map(|_| Ty::Unknown));
        Some(self.types.as_super(first, raw.id).unwrap_or_else(unknown).into())
    }

    pub(super) fn is_fully_known(&self, sites: &Sites) -> bool {
        !sites.has_unknown && sites.classes.iter().all(|site| self.world.missing_ancestors(site.id).is_empty())
    }
}
